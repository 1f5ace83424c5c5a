//! The functions of pools, and what each means. The engines' compiled forms are tested against this.

#![deny(clippy::wildcard_enum_match_arm)]

use super::pool::best;
use super::{Bits, Comparison, Datum, Die, End, Face, Fault, chosen_dice};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoolOp {
    Sum,
    Len,
    LargestSet,
    LongestRun,
    Nth,
    /// What the die at this end shows.
    Extreme(End),
    Best(End),
    Drop(End),
    /// Each die shows at least the number.
    Floor,
    /// The dice that the number is the [code](super::Choice) of.
    Chosen,
    /// A die passes if the comparison holds with the number, or with any entry of the list.
    Count(Comparison),
    Keep(Comparison),
    Reroll(Comparison),
    Explode(Comparison),
}

impl PoolOp {
    /// Whether it rolls dice of its own.
    pub fn is_random(self) -> bool {
        match self {
            Self::Reroll(_) | Self::Explode(_) => true,
            Self::Sum
            | Self::Len
            | Self::LargestSet
            | Self::LongestRun
            | Self::Nth
            | Self::Extreme(_)
            | Self::Best(_)
            | Self::Drop(_)
            | Self::Floor
            | Self::Chosen
            | Self::Count(_)
            | Self::Keep(_) => false,
        }
    }

    pub fn gives_pool(self) -> bool {
        match self {
            Self::Best(_)
            | Self::Drop(_)
            | Self::Floor
            | Self::Chosen
            | Self::Keep(_)
            | Self::Reroll(_)
            | Self::Explode(_) => true,
            Self::Sum
            | Self::Len
            | Self::LargestSet
            | Self::LongestRun
            | Self::Nth
            | Self::Extreme(_)
            | Self::Count(_) => false,
        }
    }

    /// Whether its argument decides how it is compiled.
    pub fn is_shaped_by_argument(self) -> bool {
        match self {
            Self::Nth | Self::Best(_) | Self::Drop(_) | Self::Explode(_) => true,
            Self::Sum
            | Self::Len
            | Self::LargestSet
            | Self::LongestRun
            | Self::Extreme(_)
            | Self::Floor
            | Self::Chosen
            | Self::Count(_)
            | Self::Keep(_)
            | Self::Reroll(_) => false,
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
            Self::LongestRun => {
                let mut shown: Vec<_> =
                    best(faces, End::Lowest, Bits::MAX).iter().map(|face| face.shown).collect();
                shown.dedup();
                Datum::One(shown.chunk_by(|a, b| a + 1 == *b).map(|run| run.len() as Bits).max().unwrap_or(0))
            }
            Self::Extreme(end) => {
                check(Fault::Empty, faces.len() as Bits)?;
                Datum::One(best(faces, end, 1)[0].shown)
            }
            Self::Drop(end) => {
                let kept = faces.len() as Bits - check(Fault::KeptCount, argument.bits())?;
                Datum::Pool(best(faces, end.opposite(), kept.max(0)))
            }
            Self::Chosen => Datum::Pool(chosen_dice(&best(faces, End::Highest, Bits::MAX), argument.bits())),
            Self::Floor => {
                faces.iter_mut().for_each(|face| face.shown = face.shown.max(argument.bits()));
                Datum::Pool(faces)
            }
            Self::Explode(test) => {
                let (given, mut tested) = (faces.len(), 0);
                while tested < faces.len() {
                    let passing = faces[tested..].iter().filter(|face| face.passes(test, argument));
                    let dice: Vec<_> = passing.filter_map(|face| face.die.clone()).collect();
                    for die in dice.iter().filter(|_| tested == 0) {
                        check(Fault::ExplodesTwice, (!die.explodes).into())?;
                        let fails = |side| !Face { shown: die.face(side), die: None }.passes(test, argument);
                        check(Fault::EndlessPool, (0..die.sides).any(fails).into())?;
                    }
                    tested = faces.len();
                    faces.extend(roll(dice)?);
                    check(Fault::DiceCount, (faces.len() - given) as Bits)?;
                }
                Datum::Pool(faces)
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
