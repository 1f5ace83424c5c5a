//! Decks. Any can be held as counts, but then a draw goes through all its kinds of card. So a simulation holds one of
//! many kinds in another way, if it is only drawn from.

mod counts;
mod dealing;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

pub use self::dealing::Dealing;
use super::Compiler;
use super::rolls::PendingRoll;
use super::scalar::Scalar;
use super::symbol::Symbol;
use crate::engine::dice::Statistic;
use crate::engine::span::Span;
use crate::lang::program::{Bits, Datum, DeckOp, Expr, Fault, Site, Slot};

/// With fewer kinds, or more copies of each, counts are as quick.
const FEWEST_KINDS_DEALT: usize = 32;
const MOST_COPIES_DEALT: usize = 8;

/// Each allows more than the one before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeckLayout {
    /// The sides that have been rolled for its draws, which are few and in no loop.
    Draws,
    /// Its cards' order, in memory that each contest has to itself.
    Pile,
    Counts,
}

/// A layout is tried until the rules do what it does not allow. Then the contest is compiled again with the next.
#[derive(Clone, Default)]
pub struct DeckLayouts {
    by_slot: BTreeMap<Slot, DeckLayout>,
    pub have_changed: bool,
}

impl Compiler<'_> {
    pub(super) fn deck(&mut self, slot: Slot, op: DeckOp, given: &Expr, site: Site) -> Option<Symbol> {
        let given = self.evaluate(given)?;
        if !self.deck_layouts.by_slot.contains_key(&slot) {
            let is_dealt =
                op == DeckOp::Fill && !self.target.is_exact() && suits_dealing(&self.graph.cards_of(&given));
            self.deck_layouts
                .by_slot
                .insert(slot, if is_dealt { DeckLayout::Draws } else { DeckLayout::Counts });
        }
        match self.deck_layouts.by_slot[&slot] {
            _ if self.deck_layouts.have_changed => None,
            DeckLayout::Counts => self.counted_deck(slot, op, &given, site),
            layout => self.dealt_deck(slot, layout, op, &given, site),
        }
    }

    fn start_again_with<T>(&mut self, slot: Slot, layout: DeckLayout) -> Option<T> {
        self.deck_layouts.by_slot.insert(slot, layout);
        self.deck_layouts.have_changed = true;
        None
    }

    /// Rolls a die with a side for each card that is left, of the `most` that there can be. Also gives how many that is.
    fn side_for_a_card(&mut self, size: Scalar, most: Bits, site: Site) -> Option<(Scalar, Scalar)> {
        let size = self.check(Fault::EmptyDeck, size, site)?;
        let size = Scalar::new(size.node, size.span.overlap(Span::new(1, most))?);
        let side =
            self.draw(&PendingRoll::plain(Scalar::TRUE, size, site), Statistic::Sum, &[], Scalar::TRUE);
        Some((size, self.graph.plain(side)))
    }
}

fn suits_dealing(cards: &[Datum]) -> bool {
    let kinds = cards.iter().collect::<FxHashSet<_>>().len();
    kinds >= FEWEST_KINDS_DEALT && cards.len() <= MOST_COPIES_DEALT * kinds
}
