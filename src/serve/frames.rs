//! The answer to one state of the page: a frame as soon as there is anything to see, and another
//! each time that the odds get sharper.

use indexmap::IndexMap;
use maud::Markup;
use serde::Serialize;

use super::files::Files;
use super::odds::Sheet;
use super::page::{self, Picture};
use super::pin::Pin;
use super::scene::{Edited, Scene};
use super::whole;
use super::wish::Wish;
use crate::analysis::Space;
use crate::engine::{Dice, Engine, Story};
use crate::error::{Error, Result};
use crate::run::Watch;

#[derive(Serialize)]
pub struct Frame {
    stage: Stage,
    /// The state of the files that it was made from.
    stamp: Option<String>,
    /// New content for some of the page's elements, by their ids.
    panes: IndexMap<&'static str, String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    /// No odds are known yet.
    Begun,
    Rough,
    /// The odds on show are final, and only the verdicts are still to come.
    Sharp,
    Done,
    /// Nothing more will come.
    Failed,
}

impl Frame {
    fn new(stage: Stage, panes: impl IntoIterator<Item = (&'static str, Markup)>) -> Self {
        Self {
            stage,
            stamp: None,
            panes: panes.into_iter().map(|(id, markup)| (id, markup.into_string())).collect(),
        }
    }

    pub fn failed(error: &Error) -> Self {
        Self::new(Stage::Failed, page::failure(error))
    }

    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("a frame has only text keys") + "\n"
    }
}

pub fn answer(files: &Files, wish: &Wish, watch: Watch<'_>, send: impl Fn(Frame)) -> Result<()> {
    let look = files.look();
    let edited = Edited::new(look.version.clone(), &wish.now.changes, watch)?;
    let kept = wish.pin.as_ref().map(|name| files.pinned(name, &look.version));
    let notices = page::notices(look.mistake.as_ref(), &edited, matches!(kept, Some(None)));
    send(Frame { stamp: Some(look.stamp()), ..Frame::new(Stage::Begun, notices) });

    let scene = Scene::new(edited, wish)?;
    let space = Space::of(&scene.description);
    let views = scene.views(&space);
    let cells: Vec<usize> = views.iter().flat_map(|view| view.cells(&space)).collect();
    let pinned = kept.map(|version| version.unwrap_or_else(|| look.version.clone()));
    let pin = pinned.map(|version| Pin::new(version, &wish.pinned, &scene, &cells, watch)).transpose();
    // A pin that fails must still be there to take off.
    send(Frame::new(
        Stage::Begun,
        page::desk(&scene, &space, pin.as_ref().ok().and_then(Option::as_ref), wish),
    ));
    let in_the_pin = |error: Error| error.note("in the pinned state");
    let pin = pin.map_err(in_the_pin)?;
    let mut then =
        pin.as_ref().map(|pin| Sheet::new(&pin.scene, pin.under.values().copied().collect())).transpose()?;
    let mut now = Sheet::new(&scene, cells)?;
    let mut story = Some(page::story(wish.roll.map(|roll| (roll, play_out(&scene, roll)))));
    let mut known =
        whole::known_verdicts(&scene.edited).map(|verdicts| page::verdicts(&scene.edited, Ok(verdicts)));
    let is_judged = known.is_some();
    loop {
        now.sharpen(watch)?;
        then.iter_mut().try_for_each(|sheet| sheet.sharpen(watch)).map_err(in_the_pin)?;
        let is_sharp = now.is_sharp() && then.as_ref().is_none_or(Sheet::is_sharp);
        let pinned = pin.as_ref().zip(then.as_ref());
        let picture =
            Picture { scene: &scene, space: &space, views: &views, now: &now, pinned, wish, is_sharp };
        let panes = picture.panes(look.mistake.is_some()).into_iter().chain(story.take());
        let stage = match (is_sharp, is_judged) {
            (false, _) => Stage::Rough,
            (true, false) => Stage::Sharp,
            (true, true) => Stage::Done,
        };
        send(Frame::new(stage, panes.chain(known.take().into_iter().flatten())));
        if is_sharp {
            break;
        }
    }
    if !is_judged {
        send(Frame::new(Stage::Done, page::verdicts(&scene.edited, whole::verdicts(&scene.edited, watch))));
    }
    Ok(())
}

/// One contest of the chosen cell.
fn play_out(scene: &Scene, seed: u64) -> Result<Story> {
    let mut engine = Engine::new(scene.sweep.contest(), scene.sweep.method.max_passes)?;
    engine.set(&scene.sweep.settings(scene.cell))?;
    engine.explain(&Dice::Seeded(seed))
}
