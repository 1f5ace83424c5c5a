//! What is asked of a roll.

use smallvec::SmallVec;

use super::Depth;
use super::distribution::{Distribution, Meter, NEGLIGIBLE, OverBudget};
use super::statistic::{RollSpans, Statistic};
use crate::engine::span::Span;
use crate::lang::program::{Bits, Die, MAX_DICE};

/// The part of a query that the rules' text fixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct QueryShape {
    /// How many faces are listed; 0 for a numbered die.
    pub listed: u32,
    pub explodes: bool,
    pub statistic: Statistic,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    pub shape: QueryShape,
    /// The number of dice; the number of sides, or each listed face; then the statistic's extras.
    pub arguments: SmallVec<Bits, 4>,
}

impl Query {
    pub fn count(&self) -> Bits {
        self.arguments[0]
    }

    pub fn die(&self) -> Die {
        match self.shape.listed as usize {
            0 => Die::plain(self.arguments[1], self.shape.explodes),
            listed => Die::custom(self.arguments[1..=listed].into(), self.shape.explodes),
        }
    }

    pub fn extras(&self) -> &[Bits] {
        &self.arguments[1 + self.shape.listed.max(1) as usize..]
    }

    pub(super) fn distribution(&self, depth: Depth, meter: &mut Meter) -> Result<Distribution, OverBudget> {
        let budget = meter.left();
        let (count, extras, statistic) = (self.count(), self.extras(), self.shape.statistic);
        let cut = if self.shape.explodes { depth.of_one_die() } else { 0.0 };
        let mut die = Distribution::of_die(&self.die(), cut, statistic.last_told_apart(extras), meter)?;
        let exploded = std::mem::take(&mut die.lost);
        // Deep explosions of many dice make long tails, which are cut too.
        let least = if exploded > 0.0 { cut * 1e-3 } else { NEGLIGIBLE };
        let mut distribution = statistic.distribution(&die, count, extras, least, meter)?;
        die.lost = exploded;
        distribution.account_for_negligible(&die, count, |face| statistic.of_alike(face, count, extras));
        distribution.lost += exploded * count as f64;
        Ok(Distribution { cost: budget - meter.left(), ..distribution })
    }
}

impl QueryShape {
    /// From the span of each of a query's arguments.
    pub fn roll_spans(self, argument: impl Fn(usize) -> Span) -> RollSpans {
        // Any other number of dice or sides has stopped the run.
        let Span { low, high } = argument(0);
        let count = Span::new(low.clamp(0, MAX_DICE), high.clamp(0, MAX_DICE));
        let listed = (1..=self.listed as usize).map(&argument).reduce(Span::hull);
        let faces = listed.unwrap_or_else(|| Span::new(argument(1).low.max(1), argument(1).high.max(1)));
        RollSpans { count, faces, is_listed: self.listed > 0, explodes: self.explodes }
    }

    /// Holds every answer to such a query, however unlikely.
    pub fn span(self, argument: impl Fn(usize) -> Span) -> Span {
        let extra = |index| argument(1 + self.listed.max(1) as usize + index);
        self.statistic.span(self.roll_spans(&argument), extra)
    }

    /// Whether a query of this shape can have so many arguments.
    pub fn takes(self, arguments: usize) -> bool {
        let extras = arguments.checked_sub(1 + self.listed.max(1) as usize);
        extras.is_some_and(|extras| self.statistic.extras().contains(&extras))
    }
}
