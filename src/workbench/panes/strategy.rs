//! Best play in the chosen cell.

use maud::html;

use super::Pane;
use super::notices::message;
use crate::report::strategy::markup;
use crate::strategy::{Depth, Game, Guide};
use crate::workbench::scene::Form;

pub fn strategy(form: &Form) -> Pane {
    let (sweep, cell) = (&form.chosen.sweep, form.chosen.cell);
    let game = Game {
        contest: sweep.contest(),
        settings: &sweep.settings(cell),
        max_passes: sweep.method.max_passes,
    };
    let markup = html! {
        @if !sweep.grid().axes.is_empty() { p.note { "With " (sweep.grid().describe(cell)) "." } }
        @match Guide::of(game, Depth::Whole) {
            Ok(guide) => (markup(&guide, &str::to_owned).0),
            Err(error) => (message(&error)),
        }
    };
    ("strategy", markup)
}
