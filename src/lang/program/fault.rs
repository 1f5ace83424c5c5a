//! The errors that only some contests reach.

use std::ops::RangeInclusive;

use super::{Bits, MAX_CHOSEN_DICE};
use crate::error::Error;
use crate::format::count;
use crate::value::Distance;

/// The most dice that one roll may sum or count.
pub const MAX_DICE: Bits = 10_000;
/// The most dice that a pool may keep apart.
pub const MAX_KEPT: Bits = 256;
pub const MAX_SIDES: Bits = 1_000_000;
/// The most entries of a list, and cards of a deck.
const MAX_ENTRIES: Bits = 100_000;
/// The most places that a list may gain in a loop that is not written out pass by pass.
pub const MAX_GROWTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    Overflow,
    TooFar,
    NotFinite,
    DivisionByZero,
    /// An index into a list of this length.
    Index(u32),
    /// What `step` found in a list of this length.
    PastTable(u32),
    DiceCount,
    Sides,
    /// How many of a die's faces end its explosion.
    EndlessDie,
    KeptCount,
    PoolSize,
    NthBelowOne,
    /// How far `nth` looks past the pool's last die.
    NthPastEnd,
    /// The size of a `for` loop's step.
    ZeroStep,
    /// The loop passes of a contest, with their limit.
    Passes(u32),
    NoResult,
    /// How many of a die's faces do not add a new die.
    EndlessPool,
    /// Whether no die that explodes by itself also adds a new die.
    ExplodesTwice,
    /// Whether unrolled dice have nothing but dice to add.
    NotAPool,
    NegativePower,
    NotReal,
    /// The count before `of`, or of cards drawn.
    Copies,
    ListLength,
    /// The length of a list whose length the dice decide.
    RolledLength,
    /// The lengths of the lists that are being gone through, one within another, multiplied.
    Nested,
    /// Whether a list that grows in a loop has a place free.
    Crowded,
    /// How far an index lies past the last entry of a list whose length the dice decide.
    PastEnd,
    /// The dice that a player chooses among.
    DiceToChoose,
    NoHabit,
    /// Whether a strategy has an option for the situation at hand.
    Unforeseen,
    // These seven are of how many there are to choose from.
    Empty,
    NoSuchName,
    Blank,
    EmptyDeck,
    UnlistedCard,
    NoOption,
    NotOffered,
}

impl Fault {
    /// The values that do not cause it, for a fault that is a matter of range.
    pub fn allowed(self) -> RangeInclusive<Bits> {
        match self {
            Self::Overflow => i32::MIN.into()..=i32::MAX.into(),
            Self::TooFar => -Distance::MAX.0..=Distance::MAX.0,
            Self::Index(length) | Self::PastTable(length) => 0..=Bits::from(length) - 1,
            Self::DiceCount => 0..=MAX_DICE,
            Self::Sides => 1..=MAX_SIDES,
            Self::EndlessDie | Self::NthBelowOne | Self::ZeroStep => 1..=Bits::MAX,
            Self::EndlessPool
            | Self::Empty
            | Self::NoSuchName
            | Self::Blank
            | Self::EmptyDeck
            | Self::UnlistedCard
            | Self::NoOption
            | Self::NotOffered => 1..=Bits::MAX,
            Self::DiceToChoose => 0..=MAX_CHOSEN_DICE,
            Self::NoHabit | Self::Unforeseen => 1..=1,
            Self::ExplodesTwice | Self::NotAPool | Self::Crowded | Self::NotReal => 1..=1,
            Self::KeptCount | Self::Copies | Self::NegativePower => 0..=Bits::MAX,
            Self::PoolSize | Self::RolledLength => 0..=MAX_KEPT,
            Self::ListLength => Bits::MIN..=MAX_ENTRIES,
            Self::Nested => 0..=40 * MAX_ENTRIES,
            Self::NthPastEnd | Self::PastEnd => Bits::MIN..=0,
            Self::Passes(limit) => Bits::MIN..=limit.into(),
            Self::NotFinite | Self::DivisionByZero | Self::NoResult => 1..=1,
        }
    }

    /// Whether it means that a choice cannot be made as written, and so that no value of the game is right.
    pub fn is_of_a_choice(self) -> bool {
        matches!(self, Self::NoOption | Self::NotOffered | Self::DiceToChoose)
    }

    #[inline]
    pub fn check(self, value: Bits) -> Result<Bits, Self> {
        if self.allowed().contains(&value) { Ok(value) } else { Err(self) }
    }

    /// `value` is the one that was not allowed.
    pub fn error(self, value: Bits) -> Error {
        let (cause, remedy): (String, &str) = match self {
            Self::Overflow => (
                "overflow: this goes past the whole numbers, which end at ±2,147,483,647".into(),
                "cap it with `min`, or work in decimals (`1.0 * x`)",
            ),
            Self::TooFar => {
                ("this distance goes past the limit of 100 billion miles".into(), "cap it with `min`")
            }
            Self::NotFinite => ("this decimal is too large to be finite".into(), "cap it with `min`"),
            Self::DivisionByZero => ("division by zero".into(), "test the divisor with `if` first"),
            Self::Index(0) => (
                format!("index {value} is out of range: the list is empty"),
                "test `len(list)` with `if` first",
            ),
            Self::PastEnd => (
                "this index is out of range: it is past the last entry".into(),
                "lists count from 0; test `len(list)` with `if` first",
            ),
            Self::EndlessPool => (
                "every face of this die adds a new die, so it would explode for ever".into(),
                "change the comparison so that some face fails it",
            ),
            Self::ExplodesTwice => {
                ("a die with `!` cannot also explode into new dice".into(), "remove the `!`")
            }
            Self::NotAPool => (
                "these dice add or subtract something, so they make a sum and not a pool".into(),
                "keep the bonus apart from the dice, or use the roll only as a number",
            ),
            Self::NegativePower => (
                "a whole number to a negative power is a fraction".into(),
                "make it a decimal: `power(1.0 * x, n)`",
            ),
            Self::NotReal => ("a negative number has no root".into(), "keep it at 0 or more: `max(x, 0)`"),
            Self::Copies => {
                (format!("there cannot be {value} of something"), "keep the count at 0 or more: `max(n, 0)`")
            }
            Self::ListLength => (
                format!("a list of {} is past the limit of 100,000 entries", count(value)),
                "make it shorter",
            ),
            Self::RolledLength => (
                format!("a rolled count of {value} is past the limit of {MAX_KEPT} that are kept apart"),
                "cap it with `min`",
            ),
            Self::Nested => (
                "these lists, one within another, come to more than 4,000,000 entries".into(),
                "make them shorter, or work the inner one out first with `let`",
            ),
            Self::Crowded => (
                format!("a list or group has grown by more than {MAX_GROWTH} in this loop"),
                "drop those that are done with, by `keep`; or hold cards in a deck of their own",
            ),
            Self::Empty => ("there is none to choose from".into(), "test `len(…) > 0` with `if` first"),
            Self::NoSuchName => (
                "there is no piece of that name here".into(),
                "test for it first, as in `count(party == \"wizard\") > 0`",
            ),
            Self::Blank => (
                "this field is blank in that piece's row".into(),
                "fill in the cell, or read it only for pieces that have it",
            ),
            Self::EmptyDeck => (
                "the deck has too few cards left".into(),
                "test `len(deck)` first, and `reshuffle` it or `put` cards back",
            ),
            Self::UnlistedCard => (
                "this card could be any of too many, and is none that a deck lists".into(),
                "list each card that may be put in among the deck's own, as in `0 of card`",
            ),
            Self::NoOption => (
                "there is no option to choose here".into(),
                "offer one that has no `if`, or test with `if` before the choice",
            ),
            Self::NotOffered => (
                "this habit is not among the options on offer".into(),
                "have it give one that is offered in every situation that it meets",
            ),
            Self::NoHabit => (
                "this player is set to \"habit\", but this choice has none".into(),
                "add a rule of thumb as its last value, as in `choose(hero, [\"roll\", \"bank\"], if pot >= 20 { \"bank\" } else { \"roll\" })`",
            ),
            Self::DiceToChoose => (
                format!("a choice among {value} dice is past the limit of {MAX_CHOSEN_DICE}"),
                "choose a number instead, as in `highest(p, choose(hero, [0..len(p)]))`",
            ),
            Self::Unforeseen => (
                "Oddsmith has a fault of its own: best play did not foresee this situation".into(),
                "report it with these rules; meanwhile, give what stands before the choice a name with `let`",
            ),
            Self::Index(length) => (
                format!("index {value} is out of range: the list's entries are 0 to {}", length - 1),
                "lists count from 0; keep the index in range with `min` and `max`",
            ),
            Self::PastTable(_) => (
                "no entry of the list is at or above this value".into(),
                "add a higher entry, or cap the value with `min`",
            ),
            Self::DiceCount if value < 0 => (
                format!("cannot roll a negative number of dice ({value})"),
                "keep the count at 0 or more: `(max(n, 0))d6`",
            ),
            Self::DiceCount => {
                (format!("{} dice are past the limit of 10,000 in one roll", count(value)), "roll fewer dice")
            }
            Self::Sides => {
                (format!("a die cannot have {value} sides"), "a die has from 1 to 1,000,000 sides")
            }
            Self::EndlessDie => (
                "this die always shows its top face, so it would explode for ever".into(),
                "remove the `!`, or give the die a lower face",
            ),
            Self::KeptCount => (
                format!("cannot keep a negative number of dice ({value})"),
                "keep the count at 0 or more: `max(k, 0)`",
            ),
            Self::PoolSize => (
                format!("a pool of {value} dice is past the limit of {MAX_KEPT} kept"),
                "a roll that is only summed, or counted once, may have up to 10,000 dice",
            ),
            Self::NthBelowOne => {
                (format!("there is no die number {value}"), "`nth` counts from 1, the highest die")
            }
            Self::NthPastEnd => {
                ("`nth` looks past the last die of the pool".into(), "test `len(p)` with `if` first")
            }
            Self::ZeroStep => ("a loop cannot count by 0".into(), "count by a whole number above or below 0"),
            Self::Passes(limit) => (
                format!("a contest took more than {} loop passes, so this loop may never end", count(limit)),
                "see that it ends, or raise `max_passes` in the sweep",
            ),
            Self::NoResult => {
                ("this function ended without returning a value".into(), "add a `return` after its last loop")
            }
        };
        Error::new(cause).remedy(remedy)
    }
}
