//! The numbers that a value can be.

use serde::{Deserialize, Serialize};

use crate::lang::program::Bits;

/// No value in a 16-bit lane is larger, or its negative smaller. The ends of the type stay free to
/// show overflow, and to stand for any larger constant in a comparison.
pub const NARROW_LIMIT: Bits = i16::MAX as Bits - 1;

/// From one number to another, both included. The ends of `i64` mean that there is no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub low: Bits,
    pub high: Bits,
}

impl Span {
    pub const ANY: Self = Self::new(Bits::MIN, Bits::MAX);
    pub const TRUTH: Self = Self::new(0, 1);
    pub const NARROW: Self = Self::new(-NARROW_LIMIT, NARROW_LIMIT);

    pub const fn new(low: Bits, high: Bits) -> Self {
        Self { low, high }
    }

    pub const fn only(number: Bits) -> Self {
        Self::new(number, number)
    }

    /// Its one number, if it has no other.
    pub fn known(self) -> Option<Bits> {
        (self.low == self.high).then_some(self.low)
    }

    /// Of at least one value.
    pub fn around(values: impl IntoIterator<Item = Bits>) -> Self {
        values.into_iter().fold(Self::new(Bits::MAX, Bits::MIN), |span, value| span.hull(Self::only(value)))
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        Some(Self::new(self.low.max(other.low), self.high.min(other.high)))
            .filter(|span| span.low <= span.high)
    }

    pub fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn count(self) -> Bits {
        self.high.saturating_sub(self.low).saturating_add(1)
    }

    pub fn plus(self, other: Self) -> Self {
        let end =
            |a: Bits, b: Bits, open: Bits| if a == open || b == open { open } else { a.saturating_add(b) };
        Self::new(end(self.low, other.low, Bits::MIN), end(self.high, other.high, Bits::MAX))
    }

    pub fn negated(self) -> Self {
        let negated = |end: Bits| if end == Bits::MAX { Bits::MIN } else { end.saturating_neg() };
        Self::new(negated(self.high), negated(self.low))
    }

    pub fn times(self, other: Self) -> Self {
        let product = |a: Bits, b: Bits| {
            Some(a.saturating_mul(b)).filter(|&product| product != -Bits::MAX).unwrap_or(Bits::MIN)
        };
        Self::around(
            [self.low, self.high].into_iter().flat_map(|a| [product(a, other.low), product(a, other.high)]),
        )
    }

    /// This span, with no bound at each end where `grown` reaches farther.
    pub fn widened(self, grown: Self) -> Self {
        Self::new(
            if grown.low < self.low { Bits::MIN } else { grown.low },
            if grown.high > self.high { Bits::MAX } else { grown.high },
        )
    }
}

/// What the rules prove of a measure in one cell, whatever the dice. Equal bounds prove it constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Bounds {
    /// The one value that they allow, if they allow no other.
    pub fn only(self) -> Option<f64> {
        self.low.filter(|_| self.low == self.high)
    }
}
