//! Which measures show that a loop ran to its limit, by abstract interpretation of a contest's program.
//!
//! A loop has a *limit* if it stops after a number of passes that the parameters fix, and can also end
//! sooner. What cannot be proved is unknown, so a limit may be missed but is never made up.

mod conditions;
mod known;
mod loops;
mod term;
mod walker;

use self::known::Known;
pub use self::term::Term;
use self::walker::Walker;
use super::{Contest, ParameterId};
use crate::value::{Kind, Value};

/// A value that a measure takes only in contests that ran a loop to its limit.
pub struct LoopLimit {
    /// Those that the number of passes is worked out from.
    pub parameters: Vec<ParameterId>,
    pub measure: usize,
    pub sign: LimitSign,
}

pub enum LimitSign {
    /// The measure counts passes, and this is the most that it can be. It shows nothing unless it is over 1.
    Count(Term),
    /// A label, or true.
    Outcome(Value),
}

impl Contest {
    pub fn loop_limits(&self) -> Vec<LoopLimit> {
        let mut walker =
            Walker { measures: vec![Known::Nothing; self.measures().len()], ..Walker::default() };
        walker.walk(&mut self.program().body.clone());
        let mut limits = Vec::new();
        for (measure, known) in walker.measures.into_iter().enumerate() {
            match (known, self.measures()[measure].kind) {
                (Known::Passes { most, limit }, Kind::Whole) => {
                    limits.push(LoopLimit { parameters: limit, measure, sign: LimitSign::Count(most) });
                }
                (Known::Among(values), kind @ (Kind::Label | Kind::Truth)) => {
                    let values = values.into_iter().filter(|&(bits, _)| kind == Kind::Label || bits == 1);
                    limits.extend(values.filter_map(|(bits, limit)| {
                        let sign = LimitSign::Outcome(self.measured(measure, bits));
                        Some(LoopLimit { parameters: limit?, measure, sign })
                    }));
                }
                _ => {}
            }
        }
        limits
    }
}
