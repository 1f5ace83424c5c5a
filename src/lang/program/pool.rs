//! Dice, before and after they are rolled.

use std::sync::Arc;

use super::{Bits, Comparison, Datum};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Highest,
    Lowest,
}

impl End {
    pub fn opposite(self) -> Self {
        if self == Self::Highest { Self::Lowest } else { Self::Highest }
    }
}

/// A kind of die.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Die {
    pub sides: Bits,
    /// Its faces, if they are not 1 to `sides`.
    pub custom: Option<Arc<[Bits]>>,
    pub explodes: bool,
}

impl Die {
    pub fn plain(sides: Bits, explodes: bool) -> Self {
        Self { sides, custom: None, explodes }
    }

    pub fn custom(faces: Arc<[Bits]>, explodes: bool) -> Self {
        Self { sides: faces.len() as Bits, custom: Some(faces), explodes }
    }

    /// What side `index`, from 0, shows.
    pub fn face(&self, index: Bits) -> Bits {
        self.custom.as_ref().map_or(index + 1, |faces| faces[index as usize])
    }

    /// Its lowest and its top face.
    pub fn extremes(&self) -> (Bits, Bits) {
        let Some(faces) = &self.custom else { return (1, self.sides) };
        faces.iter().fold((Bits::MAX, Bits::MIN), |(low, top), &face| (low.min(face), top.max(face)))
    }

    /// Rolls it, with `below(n)` giving an even choice from `0..n`.
    pub fn roll(&self, mut below: impl FnMut(Bits) -> Bits) -> Bits {
        let (mut total, top) = (0, self.explodes.then(|| self.extremes().1));
        loop {
            let face = self.face(below(self.sides));
            total += face;
            if Some(face) != top {
                return total;
            }
        }
    }

    /// Of two dice that show the same, the one of higher rank counts as higher.
    pub fn rank(&self) -> Bits {
        2 * self.sides + Bits::from(self.explodes)
    }
}

/// A die as it was rolled, or a number that has joined a pool.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Face {
    pub shown: Bits,
    pub die: Option<Die>,
}

impl Face {
    pub fn passes(&self, comparison: Comparison, against: &Datum) -> bool {
        against.entries().iter().any(|target| comparison.holds(self.shown, target.bits()))
    }
}

pub fn best(mut faces: Vec<Face>, end: End, count: Bits) -> Vec<Face> {
    faces.sort_by_key(|face| (face.shown, face.die.as_ref().map_or(0, Die::rank)));
    if end == End::Highest {
        faces.reverse();
    }
    faces.truncate(count as usize);
    faces
}
