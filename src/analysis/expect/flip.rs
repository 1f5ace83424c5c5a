//! The verdicts that a change turns round.

use std::fmt;

use serde::Serialize;

use super::Verdict;

/// An expectation that held and now fails, or the reverse, with its later verdict.
#[derive(Clone, Debug, Serialize)]
pub struct Flip(pub Verdict);

impl Flip {
    /// An expectation that was itself edited is another expectation, and has not flipped.
    pub fn all_between(before: &[Verdict], after: &[Verdict]) -> Vec<Self> {
        let has_flipped = |later: &&Verdict| {
            let earlier =
                before.iter().find(|earlier| earlier.name == later.name && earlier.claim == later.claim);
            earlier.is_some_and(|earlier| earlier.holds() != later.holds())
        };
        after.iter().filter(has_flipped).cloned().map(Self).collect()
    }
}

/// `"An even match is no sure thing" now fails in 3 of 60 cells`
impl fmt::Display for Flip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\" now {}", self.0.name, self.0.summary)
    }
}
