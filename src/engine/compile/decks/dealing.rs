//! A deck that is only drawn from, as its size and what finds a drawn card's place among all that it started with.

use std::rc::Rc;

use indexmap::IndexMap;

use super::DeckLayout;
use crate::engine::compile::Compiler;
use crate::engine::compile::expressions::constant;
use crate::engine::compile::graph::Graph;
use crate::engine::compile::scalar::Scalar;
use crate::engine::compile::symbol::Symbol;
use crate::engine::kernel::{Action, Arithmetic, PileOp};
use crate::engine::span::Span;
use crate::lang::program::{Bits, Comparison, DeckOp, Site, Slot};

/// After so many, going through the earlier draws takes longer than dealing from a pile.
const MOST_DRAWS: usize = 40;

#[derive(Default)]
pub struct Dealing {
    /// For the deck in each slot. A pile's number is its position here.
    cards: IndexMap<Slot, Rc<[Symbol]>>,
    /// Which memory holds a contest's piles, if it has any.
    seat: Option<Scalar>,
}

impl Compiler<'_> {
    pub(super) fn dealt_deck(
        &mut self,
        slot: Slot,
        layout: DeckLayout,
        op: DeckOp,
        given: &Symbol,
        site: Site,
    ) -> Option<Symbol> {
        let held = self.first_slot + slot;
        let (result, size, draws) = match op {
            DeckOp::Put | DeckOp::Kinds => return self.start_again_with(slot, DeckLayout::Counts),
            DeckOp::Size => return Some(self.state[held].entries()[0].clone()),
            // A pile stays as it is, since a card is drawn from any place in it alike.
            DeckOp::Fill => {
                if !self.dealing.cards.contains_key(&slot) {
                    self.start_dealing(slot, layout, given);
                }
                (Symbol::Unset, Scalar::constant(self.dealing.cards[&slot].len() as Bits), Vec::new())
            }
            DeckOp::Draw { .. } => {
                let [size, draws] = self.state[held].entries() else {
                    unreachable!("a deck is filled first")
                };
                let (size, mut draws) = (self.graph.plain(size.scalar()), draws.entries().to_vec());
                if layout == DeckLayout::Draws && (self.loops.cycles > 0 || draws.len() >= MOST_DRAWS) {
                    return self.start_again_with(slot, DeckLayout::Pile);
                }
                let (pile, _, cards) = self.dealing.cards.get_full(&slot).expect("a deck is filled first");
                let cards = Rc::clone(cards);
                let (size, side) = self.side_for_a_card(size, cards.len() as Bits, site)?;
                let everywhere = Span::new(0, cards.len() as Bits - 1);
                let place = if let (DeckLayout::Pile, Some(seat)) = (layout, self.dealing.seat) {
                    let deal = PileOp::Deal { pile: pile as u16, cards: cards.len() as u16 };
                    let inputs = [self.mask, seat, side, size].into_iter().map(Scalar::operand);
                    Scalar::new(self.graph.add(Action::Pile(deal), inputs.collect()), everywhere)
                } else {
                    let place = self.graph.place_after(&draws, side);
                    draws.push(Symbol::Scalar(side));
                    Scalar::new(place.node, place.span.overlap(everywhere)?)
                };
                let card =
                    self.pick(&cards[place.span.low as usize..=place.span.high as usize], place.into());
                (card, self.graph.arithmetic(Arithmetic::Subtract, size, Scalar::TRUE), draws)
            }
        };
        self.state[held] = Symbol::List([Symbol::Scalar(size), Symbol::List(draws.into())].into());
        Some(result)
    }

    /// A deck is first filled as a contest starts.
    fn start_dealing(&mut self, slot: Slot, layout: DeckLayout, given: &Symbol) {
        let cards = self.graph.cards_of(given);
        self.dealing.cards.insert(slot, cards.iter().map(constant).collect());
        self.cards.entry(slot).or_default().extend(cards);
        if layout == DeckLayout::Pile && self.dealing.seat.is_none() {
            let seat =
                self.graph.add(Action::Pile(PileOp::Take), [self.mask.operand()].into_iter().collect());
            self.dealing.seat = Some(Scalar::new(seat, Span::NARROW));
        }
    }

    /// At the end of a contest.
    pub(in crate::engine::compile) fn return_piles(&mut self) {
        if let Some(seat) = self.dealing.seat {
            self.graph.add(Action::Pile(PileOp::Return), [self.mask.operand(), seat.operand()].into());
        }
    }
}

impl Graph {
    /// The place of the card that `side` comes to after some draws, found by putting those back from the last (a Lehmer
    /// code).
    fn place_after(&mut self, draws: &[Symbol], side: Scalar) -> Scalar {
        let number = draws.iter().rev().map(Symbol::place).fold(side, |number, (is_drawn, earlier)| {
            let earlier = self.plain(earlier.scalar());
            let comes_before = self.compare(Comparison::AtMost, earlier, number);
            let moves = self.and(is_drawn, comes_before);
            self.arithmetic(Arithmetic::Add, number, moves)
        });
        self.arithmetic(Arithmetic::Subtract, number, Scalar::TRUE)
    }
}
