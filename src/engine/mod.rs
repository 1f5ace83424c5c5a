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
mod neighbours;
mod simulate;
mod span;
mod tally;

use std::ops::Range;
use std::sync::Arc;

pub use explain::{Dice, Step, Story};
pub use lanes::InstructionSet;
pub use tally::{Basis, Bin, Bounds, Histogram, MAX_BINS, Tally};

use self::cache::SharedCache;
use self::cell::Cell;
use self::compile::{Target, bounds, compile};
use self::dice::{DiceBox, Meter};
use self::exact::{Solver, Unsolved};
use self::kernel::{Kernel, Pools};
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

/// Makes a contest's engines, one for each thread. They share the cells that they have compiled or solved.
#[derive(Clone)]
pub struct Engines {
    contest: Contest,
    max_passes: u32,
    set: InstructionSet,
    /// Both by the key of the cell's fixed parts.
    kernels: Arc<SharedCache<KernelKey, Result<Arc<Kernel>>>>,
    answers: Arc<SharedCache<(u128, Budget), Exact>>,
}

type KernelKey = (u128, Target);

/// Roughly what an error in a cache holds.
const ERROR_BYTES: usize = 256;

impl Engines {
    pub fn new(contest: &Contest, max_passes: u32, set: InstructionSet) -> Self {
        Self { contest: contest.clone(), max_passes, set, kernels: Arc::default(), answers: Arc::default() }
    }

    pub fn another(&self) -> Engine {
        Engine {
            shared: self.clone(),
            cell: Cell::new(&self.contest, self.max_passes),
            dice: DiceBox::default(),
            last_kernel: None,
            simulator: Simulator::new(self.set.level),
            solver: Solver::new(self.set.level),
        }
    }
}

/// One thread's means of playing a contest. It keeps tables and compiled cells between calls, so
/// keep one for as many cells as possible; its answers never depend on what it did before.
pub struct Engine {
    shared: Engines,
    cell: Cell,
    dice: DiceBox,
    /// A long cell is played in slices, and the shared cache may not hold its kernel.
    last_kernel: Option<(KernelKey, Arc<Kernel>)>,
    simulator: Simulator,
    solver: Solver,
}

impl Engine {
    /// Fails if `ODDSMITH_SIMD` names an instruction set that this machine lacks.
    pub fn new(contest: &Contest, max_passes: u32) -> Result<Self> {
        Ok(Engines::new(contest, max_passes, InstructionSet::chosen()?).another())
    }

    /// Moves to another cell. Errors from this and later calls do not name the cell.
    pub fn set<'a>(&mut self, settings: impl IntoIterator<Item = &'a Setting>) -> Result<()> {
        self.cell.set(&self.shared.contest, settings, self.shared.max_passes)
    }

    pub fn situation(&self) -> &Situation {
        &self.cell.situation
    }

    /// Plays the cell's contests numbered `trials`, whose start is a multiple of [`BATCH`]. A batch's
    /// draws depend only on the seed, the parameters' names and values, and its number and size, so the
    /// tallies of adjoining ranges add up to the tally of the whole.
    pub fn simulate(&mut self, seed: u64, mut trials: Range<u64>) -> Result<Tally> {
        assert!(trials.start.is_multiple_of(BATCH), "a range of trials starts with a batch");
        let kernel = self.kernel_for(trials.end)?;
        let stream = self.cell.stream(seed);
        let givens: Vec<_> = kernel.givens.iter().filter_map(|&part| self.cell.fixed.number(part)).collect();
        let mut play = |trials: &mut Range<u64>| -> Result<Tally> {
            let played = self.simulator.play(&kernel, &givens, &mut self.dice, stream, trials.clone());
            let played = played.map_err(|halt| self.error(halt))?;
            trials.start += played;
            let measures =
                tally::histograms(&kernel, self.shared.contest.measure_types(), MAX_BINS, |counter| {
                    self.simulator.counted(counter)
                });
            Ok(Tally { basis: Basis::Simulated { trials: played }, measures })
        };
        let mut tally = play(&mut trials)?;
        while !trials.is_empty() {
            tally.add(&play(&mut trials)?);
        }
        if !givens.is_empty() {
            let bounds = bounds::in_cell(&kernel, &givens, self.shared.contest.measure_types());
            tally.measures.iter_mut().zip(bounds).for_each(|(histogram, bounds)| histogram.bounds = bounds);
        }
        Ok(tally)
    }

    pub fn exact(&mut self, budget: Budget) -> Result<Exact> {
        let key = (self.cell.fixed.key(), budget);
        if let Some(known) = self.shared.answers.get(&key) {
            return Ok(known);
        }
        let answer = self.solve(budget)?;
        let bytes = match &answer {
            Exact::Solved(tally) => {
                tally.measures.iter().map(|histogram| size_of_val(&*histogram.bins) + 96).sum()
            }
            Exact::TooBig(_) => ERROR_BYTES,
        };
        Ok(self.shared.answers.keep(key, answer, bytes))
    }

    /// Plays one contest of the cell, step by step.
    pub fn explain(&mut self, dice: &Dice) -> Result<Story> {
        explain::story(&self.shared.contest, &self.cell, dice, self.shared.max_passes)
    }

    /// Each layout has a budget of its own. Both have a quick one before either has more, since one
    /// is often a thousand times faster than the other.
    fn solve(&mut self, budget: Budget) -> Result<Exact> {
        let target = |pools| Target::Exact { counts_passes: false, pools };
        let layouts = self.kernel(target(Pools::SingleDice))?.layouts;
        let first = (budget == Budget::Full && layouts.len() > 1).then_some(Budget::Quick);
        let mut answer = None;
        for budget in first.into_iter().chain([budget]) {
            for &pools in layouts {
                if !matches!(answer, Some(Exact::Solved(_))) && self.kernel(target(pools)).is_ok() {
                    answer = Some(self.solve_as(pools, false, &mut Meter::new(budget.operations()))?);
                }
            }
        }
        Ok(answer.expect("single dice are among the layouts"))
    }

    fn solve_as(&mut self, pools: Pools, counts_passes: bool, meter: &mut Meter) -> Result<Exact> {
        let kernel = self.kernel(Target::Exact { counts_passes, pools })?;
        let limit = match self.solver.solve(&kernel, &mut self.dice, meter) {
            Ok(solution) => {
                let measures =
                    tally::histograms(&kernel, self.shared.contest.measure_types(), usize::MAX, |counter| {
                        solution.counted(counter)
                    });
                return Ok(Exact::Solved(Tally {
                    basis: Basis::Exact { unresolved: solution.unresolved },
                    measures,
                }));
            }
            Err(Unsolved::Halted(halt)) => return Err(self.error(halt)),
            Err(Unsolved::Overran) => return self.solve_as(pools, true, meter),
            Err(Unsolved::TooMuchWork) => "it takes more work than the exact engine's budget",
            Err(Unsolved::TooManyStates) => "it has more states than the exact engine's limit of a million",
        };
        let cause = format!("`{}` is too big for exact odds: {limit}", self.shared.contest.name());
        Ok(Exact::TooBig(
            Error::new(cause)
                .remedy("use `--engine simulate`, or `--engine auto` to simulate only where needed"),
        ))
    }

    /// For a cell that is simulated so many times. From about a batch on, what a kernel of the cell's
    /// own saves in play outweighs compiling it.
    fn kernel_for(&mut self, trials: u64) -> Result<Arc<Kernel>> {
        // The stretches alone may make a contest too large to compile, or a roll too large for a table.
        if trials < BATCH
            && let Ok(shared) = self.kernel(Target::Neighbours)
            && (shared.givens.is_empty() || !shared.rolls_singly())
        {
            return Ok(shared);
        }
        self.kernel(Target::Simulate)
    }

    fn kernel(&mut self, target: Target) -> Result<Arc<Kernel>> {
        let fixed = &self.cell.fixed;
        let key = (if target == Target::Neighbours { fixed.rough_key() } else { fixed.key() }, target);
        let Engines { contest, max_passes, kernels, .. } = &self.shared;
        let last = self.last_kernel.take().filter(|(last, _)| *last == key).map(|(_, kernel)| Ok(kernel));
        let kernel = last.or_else(|| kernels.get(&key)).unwrap_or_else(|| {
            let kernel = compile(contest, fixed, &mut self.dice, target, *max_passes);
            let bytes = kernel.as_ref().map_or(ERROR_BYTES, Kernel::bytes);
            kernels.keep(key, kernel.map(Arc::new), bytes)
        })?;
        self.last_kernel = Some((key, Arc::clone(&kernel)));
        Ok(kernel)
    }

    fn error(&self, halt: Halt) -> Error {
        match halt {
            Halt::Fault(fault, value, site) => self.shared.contest.program().error(fault, value, site),
            Halt::Raised(part) => {
                self.cell.fixed.values[part].clone().expect_err("only a failed part is raised")
            }
            Halt::TooNarrow => unreachable!("wide lanes hold every value"),
        }
    }
}
