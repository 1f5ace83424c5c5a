//! The functions of pools, and what each means. The engines' compiled forms are tested against this.

#![deny(clippy::wildcard_enum_match_arm)]

use super::pool::best;
use super::{Bits, Comparison, Datum, Die, End, Face, Fault};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoolOp {
    Sum,
    Len,
    LargestSet,
    Nth,
    Best(End),
    /// A die passes if the comparison holds with the number, or with any entry of the list.
    Count(Comparison),
    Keep(Comparison),
    Reroll(Comparison),
}

impl PoolOp {
    /// Whether it rolls dice of its own.
    pub fn is_random(self) -> bool {
        match self {
            Self::Reroll(_) => true,
            Self::Sum
            | Self::Len
            | Self::LargestSet
            | Self::Nth
            | Self::Best(_)
            | Self::Count(_)
            | Self::Keep(_) => false,
        }
    }

    /// Whether its argument says how many dice to sort out, and so decides how it is compiled.
    pub fn takes_a_rank(self) -> bool {
        match self {
            Self::Nth | Self::Best(_) => true,
            Self::Sum | Self::Len | Self::LargestSet | Self::Count(_) | Self::Keep(_) | Self::Reroll(_) => {
                false
            }
        }
    }

    /// `check` gives a value back if the fault allows it, and `roll` rolls dice.
    pub(super) fn apply<E>(
        self,
        mut faces: Vec<Face>,
        argument: &Datum,
        check: impl Fn(Fault, Bits) -> Result<Bits, E>,
        mut roll: impl FnMut(Vec<Die>) -> Result<Vec<Face>, E>,
    ) -> Result<Datum, E> {
        Ok(match self {
            Self::Sum => Datum::One(check(Fault::Overflow, Datum::Pool(faces).bits())?),
            Self::Len => Datum::One(faces.len() as Bits),
            Self::LargestSet => {
                let sorted = best(faces, End::Lowest, Bits::MAX);
                let sets = sorted.chunk_by(|a, b| a.shown == b.shown);
                Datum::One(sets.map(|set| set.len() as Bits).max().unwrap_or(0))
            }
            Self::Nth => {
                let nth = check(Fault::NthBelowOne, argument.bits())?;
                check(Fault::NthPastEnd, nth - faces.len() as Bits)?;
                Datum::One(best(faces, End::Highest, nth)[nth as usize - 1].shown)
            }
            Self::Best(end) => Datum::Pool(best(faces, end, check(Fault::KeptCount, argument.bits())?)),
            Self::Count(test) => {
                Datum::One(faces.iter().filter(|face| face.passes(test, argument)).count() as Bits)
            }
            Self::Keep(test) => {
                Datum::Pool(faces.into_iter().filter(|face| face.passes(test, argument)).collect())
            }
            Self::Reroll(test) => {
                let again = faces.extract_if(.., |face| face.die.is_some() && face.passes(test, argument));
                let dice = again.filter_map(|face| face.die).collect();
                faces.extend(roll(dice)?);
                Datum::Pool(faces)
            }
        })
    }
}
