//! The report's section on best play, from its most ordinary situation.

use maud::{Html, html};

use crate::analysis::{Dimension, PlayedRules, Space};
use crate::lang::Way;
use crate::report::charts::Figure;
use crate::report::page::prose;
use crate::report::strategy::markup;
use crate::results::Description;
use crate::strategy::{Depth, Game, Guide};

/// It solves one cell again, from the rules that the results store. It is empty unless someone there plays best.
pub fn best_play(typed: &Description, description: &Description, space: &Space) -> (Html, Vec<Figure>) {
    let may_choose = typed.rules.iter().any(|file| file.text.to_lowercase().contains("choose"));
    let played = may_choose.then(|| PlayedRules::of(typed)).flatten();
    let Some(played) = played.filter(|played| played.contest.goal().is_some()) else {
        return Default::default();
    };
    let (contest, max_passes) = (&played.contest, typed.method.max_passes);
    let best_players = |cell: usize| {
        let ways = Game { contest, settings: &played.settings(cell), max_passes }.ways().unwrap_or_default();
        ways.iter().filter(|&&way| way == Way::Best).count()
    };
    // Where an axis says how someone plays, it is the cell in which most play best.
    let says_how = |dimension: &&Dimension| {
        let axis = &typed.grid.axes[dimension.index];
        axis.is_case() || contest.players().iter().any(|player| player.name == axis.name)
    };
    let cell = space.dimensions.iter().filter(says_how).fold(space.home, |cell, dimension| {
        dimension.cells(cell).rev().chain([cell]).max_by_key(|&cell| best_players(cell)).unwrap_or(cell)
    });
    if best_players(cell) == 0 {
        return Default::default();
    }
    let game = Game { contest, settings: &played.settings(cell), max_passes };
    let (body, figures) = match Guide::of(game, Depth::Whole) {
        Ok(guide) => markup(&guide, &|name| description.words_for(name)),
        Err(error) => (html! { p { "It cannot be shown: " (prose(error.cause())) "." } }, Vec::new()),
    };
    let markup = html! {
        @if let Some(held) = space.holding(cell, &[]) {
            p.note { (held) " In other situations best play may differ; " code { "oddsmith strategy" } " gives any of them." }
        }
        (body)
    };
    (markup, figures)
}
