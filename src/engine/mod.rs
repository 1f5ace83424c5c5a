//! The engines: from a contest and its settings to a [`Tally`].
//!
//! ```text
//! contest ─ fixed ─▶ cell ─ compile ─▶ kernel ─┬─ simulate ─▶ tally
//!    │                                         └─ exact ────▶ tally
//!    └─ explain ─▶ story
//! ```

mod cache;
mod cell;
mod compile;
mod dice;
mod exact;
mod explain;
mod fixed;
mod kernel;
mod lanes;
mod simulate;
mod tally;

use std::ops::Range;
use std::sync::Arc;

pub use explain::{Dice, Step, Story};
pub use lanes::InstructionSet;
pub use tally::{Basis, Bin, Bounds, Histogram, MAX_BINS, Tally};

use self::cache::Cache;
use self::cell::Cell;
use self::compile::{Target, compile};
use self::dice::{DiceBox, Meter};
use self::exact::{Solver, Unsolved};
use self::kernel::Kernel;
use self::lanes::Halt;
use self::simulate::Simulator;
use crate::error::{Error, Result};
pub use crate::lang::DEFAULT_MAX_PASSES;
use crate::lang::{Contest, Setting, Situation};

/// Contests are simulated in batches of this many, each with random streams of its own.
pub const BATCH: u64 = 16_384;

/// How much work the exact engine may spend on a cell. It counts operations, never time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Budget {
    /// Some milliseconds' worth: what `auto` tries before it simulates.
    Quick,
    /// A few seconds' worth, and a million states.
    Full,
}

impl Budget {
    fn operations(self) -> u64 {
        match self {
            Self::Quick => 20_000_000,
            Self::Full => 2_000_000_000,
        }
    }
}

/// The exact engine's answer.
#[derive(Clone, Debug)]
pub enum Exact {
    Solved(Tally),
    /// Past the budget. The error says which limit was met, for a caller that cannot simulate instead.
    TooBig(Error),
}

/// One thread's means of playing a contest. It keeps tables and compiled cells between calls, so
/// keep one for as many cells as possible; its answers never depend on what it did before.
pub struct Engine {
    contest: Contest,
    max_passes: u32,
    cell: Cell,
    dice: DiceBox,
    /// Both by the key of the cell's fixed parts.
    kernels: Cache<(u128, Target), Arc<Kernel>>,
    answers: Cache<(u128, Budget), Exact>,
    simulator: Simulator,
    solver: Solver,
}

impl Engine {
    /// Fails if `ODDSMITH_SIMD` names an instruction set that this machine lacks.
    pub fn new(contest: &Contest, max_passes: u32) -> Result<Self> {
        Ok(Self::with_instruction_set(contest, max_passes, InstructionSet::chosen()?))
    }

    pub fn with_instruction_set(contest: &Contest, max_passes: u32, set: InstructionSet) -> Self {
        Self {
            contest: contest.clone(),
            max_passes,
            cell: Cell::new(contest, max_passes),
            dice: DiceBox::default(),
            kernels: Cache::default(),
            answers: Cache::default(),
            simulator: Simulator::new(set.level),
            solver: Solver::new(set.level),
        }
    }

    /// Moves to another cell. Errors from this and later calls do not name the cell.
    pub fn set<'a>(&mut self, settings: impl IntoIterator<Item = &'a Setting>) -> Result<()> {
        self.cell.set(&self.contest, settings, self.max_passes)
    }

    pub fn situation(&self) -> &Situation {
        &self.cell.situation
    }

    /// Plays the cell's contests numbered `trials`, whose start is a multiple of [`BATCH`]. The draws
    /// depend only on the seed, the parameters' names and values, and the batch, so the tallies of
    /// adjoining ranges add up to the tally of the whole.
    pub fn simulate(&mut self, seed: u64, mut trials: Range<u64>) -> Result<Tally> {
        assert!(trials.start.is_multiple_of(BATCH), "a range of trials starts with a batch");
        let kernel = self.kernel(Target::Simulate)?;
        let stream = self.cell.stream(seed);
        let mut play = |trials: &mut Range<u64>| -> Result<Tally> {
            let played = self.simulator.play(&kernel, &mut self.dice, stream, trials.clone());
            let played = played.map_err(|halt| self.error(halt))?;
            trials.start += played;
            let measures = tally::histograms(&kernel, self.contest.measure_types(), MAX_BINS, |counter| {
                self.simulator.counted(counter)
            });
            Ok(Tally { basis: Basis::Simulated { trials: played }, measures })
        };
        let mut tally = play(&mut trials)?;
        while !trials.is_empty() {
            tally.add(&play(&mut trials)?);
        }
        Ok(tally)
    }

    pub fn exact(&mut self, budget: Budget) -> Result<Exact> {
        let key = (self.cell.fixed.key(), budget);
        if let Some(known) = self.answers.get(&key) {
            return Ok(known);
        }
        let answer = self.solve(false, &mut Meter::new(budget.operations()))?;
        let bytes = match &answer {
            Exact::Solved(tally) => {
                tally.measures.iter().map(|histogram| size_of_val(&*histogram.bins) + 96).sum()
            }
            Exact::TooBig(_) => 256,
        };
        Ok(self.answers.keep(key, answer, bytes))
    }

    /// Plays one contest of the cell, step by step.
    pub fn explain(&mut self, dice: &Dice) -> Result<Story> {
        explain::story(&self.contest, &self.cell, dice, self.max_passes)
    }

    fn solve(&mut self, counts_passes: bool, meter: &mut Meter) -> Result<Exact> {
        let kernel = self.kernel(Target::Exact { counts_passes })?;
        let limit = match self.solver.solve(&kernel, &mut self.dice, meter) {
            Ok(solution) => {
                let measures =
                    tally::histograms(&kernel, self.contest.measure_types(), usize::MAX, |counter| {
                        solution.counted(counter)
                    });
                return Ok(Exact::Solved(Tally {
                    basis: Basis::Exact { unresolved: solution.unresolved },
                    measures,
                }));
            }
            Err(Unsolved::Halted(halt)) => return Err(self.error(halt)),
            Err(Unsolved::Overran) => return self.solve(true, meter),
            Err(Unsolved::TooMuchWork) => "it takes more work than the exact engine's budget",
            Err(Unsolved::TooManyStates) => "it has more states than the exact engine's limit of a million",
        };
        let cause = format!("`{}` is too big for exact odds: {limit}", self.contest.name());
        Ok(Exact::TooBig(
            Error::new(cause)
                .remedy("use `--engine simulate`, or `--engine auto` to simulate only where needed"),
        ))
    }

    fn kernel(&mut self, target: Target) -> Result<Arc<Kernel>> {
        let key = (self.cell.fixed.key(), target);
        if let Some(kernel) = self.kernels.get(&key) {
            return Ok(kernel);
        }
        let kernel = compile(&self.contest, &self.cell.fixed, &mut self.dice, target, self.max_passes)?;
        let bytes = kernel.bytes();
        Ok(self.kernels.keep(key, Arc::new(kernel), bytes))
    }

    fn error(&self, halt: Halt) -> Error {
        match halt {
            Halt::Fault(fault, value, site) => self.contest.program().error(fault, value, site),
            Halt::Raised(part) => {
                self.cell.fixed.values[part].clone().expect_err("only a failed part is raised")
            }
            Halt::TooNarrow => unreachable!("wide lanes hold every value"),
        }
    }
}
