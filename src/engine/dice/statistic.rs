//! The figures of a roll that can be drawn in one step, without rolling its dice one by one.
//!
//! A pool function needs no statistic: one only makes it faster. All that the engines know of a
//! statistic is in this file.

#![deny(clippy::wildcard_enum_match_arm)]

use std::ops::RangeInclusive;

use super::distribution::{Distribution, Meter, NEGLIGIBLE, OverBudget, binomial};
use crate::engine::span::Span;
use crate::lang::program::{Bits, Comparison, End};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Statistic {
    Sum,
    /// The sum of as many dice from this end as the one extra argument says.
    Best(End),
    /// How many dice meet the comparison with any of the extra arguments.
    Count(Comparison),
    /// The die that the one extra argument numbers, from the highest.
    Nth,
    /// How many dice show the most common face.
    LargestSet,
    /// How many dice show the first face, given that no set is larger than the first extra argument, and
    /// that one is so large if the second is true. The faces are equally likely.
    FirstSet,
}

/// What is known of a roll's dice while compiling.
#[derive(Clone, Copy)]
pub struct RollSpans {
    pub count: Span,
    /// Of its number of sides, or of all its listed faces.
    pub faces: Span,
    pub is_listed: bool,
    pub explodes: bool,
}

/// How a statistic is drawn when it has no table.
pub enum Sampling {
    /// It is a sum over the dice, so they can be drawn in groups.
    Additive,
    /// The dice are sorted from this end, and the first are summed.
    Sorted(End),
}

impl Statistic {
    /// How many extra arguments it takes.
    pub fn extras(self) -> RangeInclusive<usize> {
        match self {
            Self::Sum | Self::LargestSet => 0..=0,
            Self::Best(_) | Self::Nth => 1..=1,
            Self::FirstSet => 2..=2,
            Self::Count(_) => 1..=usize::MAX,
        }
    }

    /// `None` if a simulation can draw it only from a table.
    pub fn sampling(self) -> Option<Sampling> {
        match self {
            Self::Sum | Self::Count(_) => Some(Sampling::Additive),
            Self::Best(end) => Some(Sampling::Sorted(end)),
            Self::Nth | Self::LargestSet | Self::FirstSet => None,
        }
    }

    /// Its value for a roll of `count` dice that all show `face`.
    pub(super) fn of_alike(self, face: Bits, count: Bits, extras: &[Bits]) -> Bits {
        match self {
            Self::Sum => face * count,
            Self::Nth => face,
            Self::Best(_) => face * extras[0].min(count),
            Self::Count(comparison) => {
                count * Bits::from(extras.iter().any(|&target| comparison.holds(face, target)))
            }
            Self::LargestSet => count,
            Self::FirstSet => count * Bits::from(face == 1),
        }
    }

    /// All faces above this one count alike.
    pub(super) fn last_told_apart(self, extras: &[Bits]) -> Bits {
        match self {
            Self::Count(_) => extras.iter().copied().max().unwrap_or(Bits::MAX),
            Self::Sum | Self::Best(_) | Self::Nth | Self::LargestSet | Self::FirstSet => Bits::MAX,
        }
    }

    /// For `count` dice like `die`. Chances below `least` may be dropped.
    pub(super) fn distribution(
        self,
        die: &Distribution,
        count: Bits,
        extras: &[Bits],
        least: f64,
        meter: &mut Meter,
    ) -> Result<Distribution, OverBudget> {
        match self {
            Self::Count(_) => {
                meter.charge((die.values.len() * extras.len()) as u64)?;
                let share = |counted| {
                    let faces = die.outcomes().filter(|&(face, _)| self.of_alike(face, 1, extras) == counted);
                    faces.map(|(_, chance)| chance).sum()
                };
                Ok(Distribution::dense(0, binomial(count, share(1), share(0), meter)?, NEGLIGIBLE))
            }
            Self::Best(end) if extras[0] < count => die.best(count, end, extras[0], least, meter),
            Self::Sum | Self::Best(_) => die.times(count, least, meter),
            Self::Nth => die.nth(count, extras[0], least, meter),
            Self::LargestSet => die.largest_set(count, meter),
            Self::FirstSet => die.first_set(count, extras[0], extras[1] != 0, meter),
        }
    }

    /// Holds all that it can be. `extra` gives the span of an extra argument.
    pub fn span(self, roll: RollSpans, extra: impl Fn(usize) -> Span) -> Span {
        let RollSpans { count, faces, .. } = roll;
        let face = if roll.is_listed { faces } else { Span::new(1, faces.high) };
        let die = if roll.explodes { face.times(Span::new(1, Bits::MAX)) } else { face };
        match self {
            Self::Count(_) | Self::LargestSet | Self::FirstSet => Span::new(0, count.high),
            Self::Nth => die,
            Self::Sum => count.times(die),
            Self::Best(_) => {
                Span::new(extra(0).low.clamp(0, count.low), extra(0).high.clamp(0, count.high)).times(die)
            }
        }
    }

    /// An extra argument outside this span acts as the nearer end of it does.
    pub fn extras_that_matter(self, roll: RollSpans) -> Option<Span> {
        let sides = roll.faces;
        match self {
            Self::Best(_) => Some(Span::new(0, roll.count.high)),
            Self::Count(_) if roll.is_listed => None,
            // So deep an explosion is rarer than 2⁻⁴⁸.
            Self::Count(_) if roll.explodes => {
                Some(Span::new(0, sides.high * (1 + 48 / Bits::from(sides.low.max(2).ilog2()))))
            }
            Self::Count(_) => Some(Span::new(0, sides.high + 1)),
            Self::Sum | Self::Nth | Self::LargestSet | Self::FirstSet => None,
        }
    }
}
