//! Decks. The interpreter holds one as the list of its cards, and the compiler as a count of each kind.

use super::Datum;
use crate::error::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeckOp {
    /// Makes it hold just these cards, which need no dice.
    Fill,
    Draw {
        has_numbers: bool,
    },
    /// Of a pair of a card and how many of it.
    Put,
    Size,
    /// Pairs of a card and how many of it there are, at least one. A card may be in several.
    Kinds,
}

/// A card to be taken from among some. There is at least one.
pub struct DrawRequest<'a> {
    pub cards: &'a [Datum],
    /// Whether the cards are whole numbers.
    pub has_numbers: bool,
    pub place: &'a Place,
}
