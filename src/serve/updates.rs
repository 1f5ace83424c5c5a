//! The answer to one state of the page: an update as soon as there is anything to see, and another
//! each time that the odds are refined.

use indexmap::IndexMap;
use maud::Markup;
use serde::Serialize;

use super::address::Address;
use super::edited::Edited;
use super::files::Files;
use super::full_grid;
use super::page::{self, Shown};
use super::pin::Pin;
use super::refinement::Refinement;
use super::slice::Slice;
use crate::analysis::Space;
use crate::engine::{Dice, Engine, Story};
use crate::error::{Error, Result};
use crate::run::Watch;

#[derive(Serialize)]
pub struct Update {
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
    Judging,
    Done,
    /// Nothing more will come.
    Failed,
}

impl Update {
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
        serde_json::to_string(self).expect("an update has only text keys") + "\n"
    }
}

pub fn answer(files: &Files, address: &Address, watch: Watch<'_>, send: impl Fn(Update)) -> Result<()> {
    let status = files.status();
    let edited = Edited::new(status.version.clone(), &address.now.changes, watch)?;
    let kept = address.pin.as_ref().map(|name| files.pinned(name, &status.version));
    let notices = page::notices(status.mistake.as_ref(), &edited, matches!(kept, Some(None)));
    send(Update { stamp: Some(status.stamp()), ..Update::new(Stage::Begun, notices) });

    let slice = Slice::new(edited, address)?;
    let space = Space::of(&slice.description);
    let views = slice.views(&space);
    let cells: Vec<usize> = views.iter().flat_map(|view| view.cells(&space)).collect();
    let pinned = kept.map(|version| version.unwrap_or_else(|| status.version.clone()));
    let pin = pinned.map(|version| Pin::new(version, &address.pinned, &slice, &cells, watch)).transpose();
    // A pin that fails must still be there to take off.
    send(Update::new(
        Stage::Begun,
        page::form(&slice, &space, pin.as_ref().ok().and_then(Option::as_ref), address),
    ));
    let in_the_pin = |error: Error| error.note("in the pinned state");
    let pin = pin.map_err(in_the_pin)?;
    let mut then = pin
        .as_ref()
        .map(|pin| Refinement::new(&pin.slice, pin.counterparts.values().copied().collect()))
        .transpose()?;
    let mut now = Refinement::new(&slice, cells)?;
    let mut story = Some(page::one_contest(address.roll.map(|roll| (roll, play_one_contest(&slice, roll)))));
    let mut known =
        full_grid::known_verdicts(&slice.edited).map(|verdicts| page::verdicts(&slice.edited, Ok(verdicts)));
    let is_judged = known.is_some();
    loop {
        now.refine(watch)?;
        then.iter_mut().try_for_each(|refinement| refinement.refine(watch)).map_err(in_the_pin)?;
        let is_final = now.is_final() && then.as_ref().is_none_or(Refinement::is_final);
        let pinned = pin.as_ref().zip(then.as_ref());
        let shown =
            Shown { slice: &slice, space: &space, views: &views, now: &now, pinned, address, is_final };
        let panes = shown.panes(status.mistake.is_some()).into_iter().chain(story.take());
        let stage = match (is_final, is_judged) {
            (false, _) => Stage::Rough,
            (true, false) => Stage::Judging,
            (true, true) => Stage::Done,
        };
        send(Update::new(stage, panes.chain(known.take().into_iter().flatten())));
        if is_final {
            break;
        }
    }
    if !is_judged {
        send(Update::new(
            Stage::Done,
            page::verdicts(&slice.edited, full_grid::verdicts(&slice.edited, watch)),
        ));
    }
    Ok(())
}

/// One contest of the chosen cell.
fn play_one_contest(slice: &Slice, seed: u64) -> Result<Story> {
    let mut engine = Engine::new(slice.sweep.contest(), slice.sweep.method.max_passes)?;
    engine.set(&slice.sweep.settings(slice.cell))?;
    engine.explain(&Dice::Seeded(seed))
}
