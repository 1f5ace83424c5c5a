//! Drawing a card: a die with a side for each card that is left, in the order of their kinds.

use super::{Deck, at_least_zero};
use crate::engine::compile::Compiler;
use crate::engine::compile::expressions::constant;
use crate::engine::compile::graph::Graph;
use crate::engine::compile::rolls::PendingRoll;
use crate::engine::compile::scalar::Scalar;
use crate::engine::compile::symbol::Symbol;
use crate::engine::dice::Statistic;
use crate::engine::kernel::Arithmetic;
use crate::engine::span::Span;
use crate::lang::program::{Bits, Comparison, Fault, Site, Slot};

/// With fewer kinds, going through their counts is as quick as looking a card up.
const FEWEST_KINDS_TO_DEFER: usize = 24;

impl Compiler<'_> {
    pub(super) fn draw_card(&mut self, slot: Slot, deck: &mut Deck, site: Site) -> Option<Symbol> {
        let size = self.check(Fault::EmptyDeck, deck.size, site)?;
        let most = deck.counts.iter().fold(0, |most: Bits, count| most.saturating_add(count.span.high));
        let size = Scalar::new(size.node, size.span.overlap(Span::new(1, most))?);
        let side =
            self.draw(&PendingRoll::plain(Scalar::TRUE, size, site), Statistic::Sum, &[], Scalar::TRUE);
        let side = self.graph.plain(side);
        // The order of the draws would multiply the exact engine's states.
        let kinds = deck.held().len();
        let defers = !self.target.is_exact()
            && kinds >= FEWEST_KINDS_TO_DEFER.max(deck.deferred.len())
            && deck.counts.iter().all(|count| count.known().is_some());
        if !defers {
            self.graph.settle(deck);
        }
        let held = deck.held();
        let position = if defers { self.graph.defer(deck, side) } else { self.graph.take_card(deck, side) };
        deck.size = self.graph.arithmetic(Arithmetic::Subtract, size, Scalar::TRUE);
        let drawn = &held[position.span.low as usize..=position.span.high as usize];
        let cards: Vec<_> = drawn.iter().map(|&kind| constant(&self.cards[&slot][kind])).collect();
        Some(self.pick(&cards, position.into()))
    }
}

impl Deck {
    /// The kinds that some lane may have.
    fn held(&self) -> Vec<usize> {
        (0..self.counts.len()).filter(|&kind| self.counts[kind].span.high > 0).collect()
    }
}

impl Graph {
    pub(super) fn settle(&mut self, deck: &mut Deck) {
        for side in std::mem::take(&mut deck.deferred) {
            self.take_card(deck, side);
        }
    }

    /// Takes a card from the kind whose stretch of sides holds `side`, and gives its position among those held.
    fn take_card(&mut self, deck: &mut Deck, side: Scalar) -> Scalar {
        let held = deck.held();
        let mut is_reached = self.compare(Comparison::Greater, side, Scalar::FALSE);
        let (mut sides, mut position) = (Scalar::FALSE, Scalar::FALSE);
        for (order, &kind) in held.iter().enumerate() {
            sides = self.arithmetic(Arithmetic::Add, sides, deck.counts[kind]);
            let is_last = order + 1 == held.len();
            let is_passed =
                if is_last { Scalar::FALSE } else { self.compare(Comparison::Greater, side, sides) };
            let is_drawn = at_least_zero(self.arithmetic(Arithmetic::Subtract, is_reached, is_passed));
            deck.counts[kind] =
                at_least_zero(self.arithmetic(Arithmetic::Subtract, deck.counts[kind], is_drawn));
            (is_reached, position) = (is_passed, self.arithmetic(Arithmetic::Add, position, is_passed));
        }
        position
    }

    /// Gives what [`Self::take_card`] would, in steps for each earlier draw and not for each kind. The counts are constants,
    /// and stay so. Putting the earlier cards back, from the last, tells which of all the cards this is (a Lehmer code).
    fn defer(&mut self, deck: &mut Deck, side: Scalar) -> Scalar {
        let card = deck.deferred.iter().rev().fold(side, |card, &earlier| {
            let is_drawn = self.compare(Comparison::Greater, earlier, Scalar::FALSE);
            let comes_before = self.compare(Comparison::AtMost, earlier, card);
            let moves = self.and(is_drawn, comes_before);
            self.arithmetic(Arithmetic::Add, card, moves)
        });
        deck.deferred.push(side);
        let counts = deck.counts.iter().map(|count| count.span.high as usize).filter(|&count| count > 0);
        let positions: Vec<Bits> =
            (0..).zip(counts).flat_map(|(position, count)| std::iter::repeat_n(position, count)).collect();
        let high = card.span.high.min(positions.len() as Bits);
        let card = Scalar::new(card.node, Span::new(card.span.low.clamp(1, high), high));
        let position = self.tabled(card, positions[card.span.low as usize - 1..high as usize].to_vec());
        self.plain(position)
    }
}
