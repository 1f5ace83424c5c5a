//! The engines: from a contest and its settings to a [`Tally`].
#![allow(unused)]

mod tally;

use std::ops::Range;

pub use tally::{Basis, Bin, Bounds, Histogram, MAX_BINS, Tally};

use crate::error::Result;
use crate::lang::{Contest, Setting, Situation};

/// Contests are simulated in batches of this many, each with random streams of its own.
pub const BATCH: u64 = 16_384;

/// The loop passes that one contest may take, unless a sweep says otherwise.
pub const DEFAULT_MAX_PASSES: u32 = 100_000;

/// How much work the exact engine may spend on a cell. It counts operations, never time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Budget {
    /// Some milliseconds' worth: what `auto` tries before it simulates.
    Quick,
    /// A few seconds' worth, and a million states.
    Full,
}

/// The exact engine's answer.
#[derive(Clone, Debug)]
pub enum Exact {
    Solved(Tally),
    /// Past the budget. The error says which limit was met, for a caller that cannot simulate instead.
    TooBig(crate::Error),
}

/// One thread's means of playing a contest. It keeps tables and compiled cells between calls, so
/// keep one for as many cells as possible; its answers never depend on what it did before.
pub struct Engine;

impl Engine {
    /// Fails if `ODDSMITH_SIMD` names an instruction set that this machine lacks.
    pub fn new(contest: &Contest, max_passes: u32) -> Result<Self> {
        todo!()
    }
    /// Moves to another cell. Errors from this and later calls do not name the cell.
    pub fn set<'a>(&mut self, settings: impl IntoIterator<Item = &'a Setting>) -> Result<()> {
        todo!()
    }
    pub fn situation(&self) -> &Situation {
        todo!()
    }
    /// Plays the cell's contests numbered `trials`, whose start is a multiple of [`BATCH`]. The draws
    /// depend only on the seed, the parameters' names and values, and the batch, so the tallies of
    /// adjoining ranges add up to the tally of the whole.
    pub fn simulate(&mut self, seed: u64, trials: Range<u64>) -> Result<Tally> {
        todo!()
    }
    pub fn exact(&mut self, budget: Budget) -> Result<Exact> {
        todo!()
    }
    /// Plays one contest of the cell, step by step.
    pub fn explain(&mut self, dice: &Dice) -> Result<Story> {
        todo!()
    }
}

/// Where an explained contest gets its rolls.
pub enum Dice {
    Seeded(u64),
}

/// One contest as it was played. `Display` gives it as an example of play, a step on each line.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Story {
    pub steps: Vec<Step>,
    /// The measures that were reached, with their values.
    pub measures: Vec<(String, crate::value::Value)>,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Step {
    /// How many calls and loops it lies within.
    pub depth: usize,
    /// `rolls 3d6: 2+5+1 = 8`
    pub text: String,
    pub file: String,
    pub line: usize,
}
