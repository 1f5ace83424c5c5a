//! One contest of the chosen cell, step by step.

use maud::{Markup, html};

use super::notices::message;
use super::{Pane, change};
use crate::engine::Story;
use crate::error::Result;
use crate::format::counted;

const MOST_STEPS: usize = 500;
const DEEPEST: usize = 8;

/// `played` is a seed and the contest that it gave.
pub fn one_contest(played: Option<(u64, Result<Story>)>) -> Pane {
    let roll = |seed: Option<&str>| change([("roll".to_owned(), seed)]);
    let markup = html! {
        @if let Some((seed, story)) = &played {
            .top {
                h3 { "One contest, step by step" }
                button.link #roll type="button" data-change=(roll(Some(&seed.wrapping_add(1).to_string()))) { "Play another" }
                button.link type="button" data-change=(roll(None)) data-then="show-story" { "Hide" }
            }
            @match story {
                Ok(story) => (steps(story)),
                Err(error) => (message(error)),
            }
        }
    };
    ("story", markup)
}

fn steps(story: &Story) -> Markup {
    let untold = story.untold_steps + story.steps.len().saturating_sub(MOST_STEPS);
    html! {
        p.chips { @for (name, value) in &story.measures { span.tag { (name) " = " (value) } } }
        ol.steps tabindex="0" aria-label="The steps" {
            @for step in story.steps.iter().take(MOST_STEPS) {
                li style={ "--depth:" (step.depth.min(DEEPEST)) } {
                    span { (step.text) } small { (step.file) ":" (step.line) }
                }
            }
            @if untold > 0 { li.faint { "… and " (counted(untold, "more step")) } }
        }
    }
}
