//! Making sure that contests stay within the limit on loop passes, where the kernel does not count them.
//!
//! Rounds that are followed one by one are counted. Those of a cycle that is solved outright have no
//! end, so Chernoff's bound is used: if each round multiplies a contest's weight by `tilt`, then the
//! chance of `n` rounds or more is at most the mean of that growth, over `tilt` to the power `n`.

use super::Unsolved;
use crate::engine::dice::Depth;

/// `tilt` to the power of the safe rounds is about e to this. Much less would be too little for
/// [`Depth::LEAST`], and much more would make the mean infinite for long contests.
const EXPONENT: f64 = 40.0;

/// How often some contests can have gone back to the start of a loop.
#[derive(Clone, Copy)]
pub struct Rounds {
    /// How many more are safe, if all are followed one by one.
    left: u64,
    pub tilt: f64,
    /// How much more the tilted weights may grow.
    headroom: f64,
    has_solved_cycles: bool,
}

impl Rounds {
    /// `safe` is the kernel's.
    pub fn new(safe: Option<u64>) -> Self {
        let Some(left) = safe else {
            return Self { left: u64::MAX, tilt: 1.0, headroom: f64::INFINITY, has_solved_cycles: false };
        };
        let tilt = 1.0 + EXPONENT / left.max(1) as f64;
        // By squaring, since `powi` may differ between machines.
        let square = |power: f64, bit| power * power * if left >> bit & 1 == 1 { tilt } else { 1.0 };
        let headroom = Depth::LEAST.share_of((0..u64::BITS).rev().fold(1.0, square) / 10.0);
        Self { left, tilt, headroom, has_solved_cycles: false }
    }

    pub fn count_one(&mut self) -> Result<(), Unsolved> {
        (self.left, self.headroom) = (self.left.saturating_sub(1), self.headroom / self.tilt);
        self.check()
    }

    /// Takes note of cycles through which no tilted weight has grown by more than `growth`.
    pub fn count_cycles(&mut self, growth: f64) -> Result<(), Unsolved> {
        (self.headroom, self.has_solved_cycles) = (self.headroom / growth, true);
        self.check()
    }

    pub fn has_solved_cycles(self) -> bool {
        self.has_solved_cycles
    }

    /// For the contests of both.
    pub fn either(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            headroom: self.headroom.min(other.headroom),
            has_solved_cycles: self.has_solved_cycles || other.has_solved_cycles,
            ..self
        }
    }

    pub fn check(self) -> Result<(), Unsolved> {
        match self.has_solved_cycles {
            true if self.headroom < 1.0 => Err(Unsolved::NotByGraph),
            false if self.left == 0 => Err(Unsolved::Overran),
            _ => Ok(()),
        }
    }
}
