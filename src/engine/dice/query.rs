//! What is asked of a roll.

use smallvec::SmallVec;

use super::distribution::{Distribution, EXPLOSION_CUT, Meter, NEGLIGIBLE, OverBudget};
use super::statistic::Statistic;
use crate::lang::program::{Bits, Die};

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
    pub arguments: SmallVec<[Bits; 4]>,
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

    pub(super) fn distribution(&self, meter: &mut Meter) -> Result<Distribution, OverBudget> {
        let budget = meter.left;
        let count = self.count();
        let die = Distribution::of_die(&self.die(), meter)?;
        // Deep explosions of many dice make long tails that nobody could tell from none.
        let least = if die.lost > 0.0 { EXPLOSION_CUT * 1e-3 } else { NEGLIGIBLE };
        let distribution = self.shape.statistic.distribution(&die, count, self.extras(), least, meter)?;
        Ok(Distribution { lost: die.lost * count as f64, cost: budget - meter.left, ..distribution })
    }
}

impl QueryShape {
    /// Whether a query of this shape can have so many arguments.
    pub fn takes(self, arguments: usize) -> bool {
        let extras = arguments.checked_sub(1 + self.listed.max(1) as usize);
        extras.is_some_and(|extras| self.statistic.extras().contains(&extras))
    }
}
