//! What is asked of a roll.

use smallvec::SmallVec;

use crate::lang::program::{Bits, Comparison, Die, End};

/// The part of a question that the rules' text fixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form {
    /// How many faces are listed; 0 for a numbered die.
    pub listed: u32,
    pub explodes: bool,
    pub reading: Reading,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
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
pub struct Question {
    pub form: Form,
    /// The number of dice; the number of sides, or each listed face; then the reading's extras.
    pub arguments: SmallVec<[Bits; 4]>,
}

impl Question {
    pub fn count(&self) -> Bits {
        self.arguments[0]
    }

    pub fn die(&self) -> Die {
        match self.form.listed as usize {
            0 => Die::plain(self.arguments[1], self.form.explodes),
            listed => Die::custom(self.arguments[1..=listed].into(), self.form.explodes),
        }
    }

    pub fn extras(&self) -> &[Bits] {
        &self.arguments[1 + self.form.listed.max(1) as usize..]
    }

    pub fn passes(&self, face: Bits) -> bool {
        let Reading::Count(comparison) = self.form.reading else { return false };
        self.extras().iter().any(|&target| comparison.holds(face, target))
    }
}
