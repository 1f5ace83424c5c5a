//! What is asked of a roll.

use smallvec::SmallVec;

use crate::lang::program::{Bits, Comparison, Die, End};

/// The part of a query that the rules' text fixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct QueryShape {
    /// How many faces are listed; 0 for a numbered die.
    pub listed: u32,
    pub explodes: bool,
    pub statistic: Statistic,
}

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

    pub fn passes(&self, face: Bits) -> bool {
        let Statistic::Count(comparison) = self.shape.statistic else { return false };
        self.extras().iter().any(|&target| comparison.holds(face, target))
    }
}
