//! One contest of the chosen cell, step by step.

use maud::{Html, html};

use super::notices::message;
use super::{Pane, change, change_of};
use crate::engine::{Dice, Engine, Story};
use crate::error::Result;
use crate::format::counted;
use crate::workbench::scene::Form;
use crate::workbench::slice::Slice;

/// More than this are shown only on request, since they are sent again at every change.
const FIRST_STEPS: usize = 500;
const DEEPEST: usize = 8;

pub fn one_contest(form: &Form) -> Pane {
    let markup = html! {
        @if let Some(seed) = form.address.roll() {
            .top {
                h3 { "One contest, step by step" }
                label { "Seed " input #seed type="text" inputmode="numeric" value=(seed) autocomplete="off" data-key="roll"; }
                button.link #roll type="button" data-change=(change_of("roll", Some(&seed.wrapping_add(1).to_string()))) { "Play another" }
                button.link type="button" data-change=(change(["roll", "steps"].map(|key| (key.to_owned(), None))))
                    data-then="show-story" { "Hide" }
            }
            @match play(&form.chosen, seed) {
                Ok(story) => (steps(&story, form.address.get("steps") == Some("all"))),
                Err(error) => (message(&error)),
            }
        }
    };
    ("story", markup)
}

fn play(slice: &Slice, seed: u64) -> Result<Story> {
    let mut engine = Engine::new(slice.sweep.contest(), slice.sweep.method.max_passes)?;
    engine.set(&slice.sweep.settings(slice.cell))?;
    engine.explain(&Dice::Seeded(seed))
}

fn steps(story: &Story, wants_all: bool) -> Html {
    let (told, rest) =
        story.steps.split_at(story.steps.len().min(if wants_all { usize::MAX } else { FIRST_STEPS }));
    html! {
        p.chips { @for (name, value) in &story.measures { span.tag { (name) " = " (value) } } }
        ol.steps #steps tabindex="0" aria-label="The steps" {
            @for step in told {
                li style={ "--depth:" (step.depth.min(DEEPEST)) } {
                    span { (step.text) } small { (step.file) ":" (step.line) }
                }
            }
            @if rest.is_empty() && story.untold_steps > 0 { li.faint { "… and " (counted(story.untold_steps, "more step")) } }
        }
        @if !rest.is_empty() {
            button.link type="button" data-change=(change_of("steps", Some("all"))) data-then="steps" {
                "Show " (counted(rest.len(), "more step"))
            }
        }
    }
}
