//! The errors that only some contests reach.

use std::ops::RangeInclusive;

use super::Bits;
use crate::error::Error;
use crate::format::count;
use crate::value::Distance;

/// The most dice that one roll may sum or count.
pub const MAX_DICE: Bits = 10_000;
/// The most dice that a pool may keep apart.
pub const MAX_KEPT: Bits = 256;
pub const MAX_SIDES: Bits = 1_000_000;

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
            Self::KeptCount => 0..=Bits::MAX,
            Self::PoolSize => 0..=MAX_KEPT,
            Self::NthPastEnd => Bits::MIN..=0,
            Self::Passes(limit) => 0..=limit.into(),
            Self::NotFinite | Self::DivisionByZero | Self::NoResult => 1..=1,
        }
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
