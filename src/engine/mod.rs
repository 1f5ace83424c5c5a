//! The engines: from a contest and its settings to a [`Tally`].
//!
//! ```text
//! contest ─ fixed ─▶ cell ─ compile ─▶ kernel ─┬─ simulate ─▶ tally
//!    │                                         └─ exact ────▶ tally
//!    └─ explain ─▶ story
//! ```
//!
//! Where a player is set to play best, `best_play` first finds the policy that all three follow.

mod best_play;
mod cell;
mod choosing;
mod columns;
mod compile;
mod deciding;
mod dice;
mod exact;
mod explain;
mod fixed;
mod intervals;
mod kernel;
mod lanes;
mod moments;
mod policy;
mod settling;
mod simulate;
mod simulating;
mod solving;
mod span;
mod states;
mod tally;

use std::sync::Arc;

pub use best_play::{BestPlay, Restricted, SolvedChoice, Variable};
pub use explain::{Detail, Dice, Step, Story};
pub use lanes::InstructionSet;
pub use moments::{Moments, SETTLED};
pub use simulate::BATCH;
pub use solving::{Budget, Exact};
pub use span::Bounds;
pub use tally::{Basis, Bin, Histogram, MAX_BINS, Tally};

use self::cell::Cell;
use self::choosing::Strategies;
use self::columns::Halt;
use self::compile::{Choices, Target, compile};
use self::dice::DiceCache;
use self::exact::Solver;
use self::kernel::{Kernel, Listing, PoolLayout};
use self::simulate::Simulator;
use crate::cache::SharedCache;
use crate::error::{Error, Result};
pub use crate::lang::DEFAULT_MAX_PASSES;
use crate::lang::{Contest, Setting, Situation};

/// Makes a contest's engines, one for each thread. They share the cells that they have compiled or solved.
#[derive(Clone)]
pub struct Engines {
    contest: Contest,
    max_passes: u32,
    set: InstructionSet,
    /// All by the key of the cell's fixed parts.
    kernels: Arc<SharedCache<KernelKey, Result<Arc<Kernel>>>>,
    answers: Arc<SharedCache<(u128, Budget), Exact>>,
    strategies: Arc<Strategies>,
}

type KernelKey = (u128, Target);

/// What the caches of one kind may hold together, over all of a contest's engines.
const CACHE_BYTES: usize = 96 << 20;
/// Roughly what an error in a cache holds.
const ERROR_BYTES: usize = 256;

impl Engines {
    pub fn new(contest: &Contest, max_passes: u32, set: InstructionSet) -> Self {
        Self {
            contest: contest.clone(),
            max_passes,
            set,
            kernels: Arc::new(SharedCache::new(CACHE_BYTES)),
            answers: Arc::new(SharedCache::new(CACHE_BYTES)),
            strategies: Arc::default(),
        }
    }

    pub fn engine(&self) -> Engine {
        Engine {
            shared: self.clone(),
            cell: Cell::new(&self.contest, self.max_passes),
            dice: DiceCache::new(self.bytes_for_each()),
            last_kernel: None,
            simulator: Simulator::new(self.set.level),
            solver: Solver::new(self.set.level),
        }
    }

    /// One engine's part of [`CACHE_BYTES`]. Each engine holds a clone of `self`, and so does their maker.
    fn bytes_for_each(&self) -> usize {
        CACHE_BYTES / (Arc::strong_count(&self.kernels) - 1).max(2)
    }
}

/// One thread's means of playing a contest. It keeps tables and compiled cells between calls, so
/// keep one for as many cells as possible; its answers never depend on what it did before.
pub struct Engine {
    shared: Engines,
    cell: Cell,
    dice: DiceCache,
    /// A long cell is played in slices, and the shared cache may not hold its kernel.
    last_kernel: Option<(KernelKey, Arc<Kernel>)>,
    simulator: Simulator,
    solver: Solver,
}

impl Engine {
    /// Fails if `ODDSMITH_SIMD` names an instruction set that this machine lacks.
    pub fn new(contest: &Contest, max_passes: u32) -> Result<Self> {
        Ok(Engines::new(contest, max_passes, InstructionSet::chosen()?).engine())
    }

    /// Moves to another cell. Errors from this and later calls do not name the cell.
    pub fn set<'a>(&mut self, settings: impl IntoIterator<Item = &'a Setting>) -> Result<()> {
        self.dice.resize(self.shared.bytes_for_each());
        self.cell.set(&self.shared.contest, settings, self.shared.max_passes)
    }

    pub fn situation(&self) -> &Situation {
        &self.cell.situation
    }

    /// Equal for two cells if they play the same game, whatever parameters make it so.
    pub fn game(&self) -> u128 {
        self.cell.fixed.key()
    }

    /// Plays one contest of the cell, step by step.
    pub fn explain(&mut self, dice: &Dice) -> Result<Story> {
        self.explain_in(Detail::Full, dice)
    }

    pub fn explain_in(&mut self, detail: Detail, dice: &Dice) -> Result<Story> {
        let best_play = if self.has_best_player() { Some(self.best_play()?) } else { None };
        explain::story(
            &self.shared.contest,
            &self.cell,
            best_play.as_ref(),
            dice,
            detail,
            self.shared.max_passes,
        )
    }

    /// For developers: the kernel that simulates so many trials of the cell, as text.
    pub fn simulated_kernel_text(&mut self, trials: u64) -> Result<String> {
        let kernel = self.kernel_for(trials)?;
        Ok(Listing { kernel: &kernel, contest: &self.shared.contest }.to_string())
    }

    /// For developers: the kernel that the exact engine tries first, as text.
    pub fn exact_kernel_text(&mut self) -> Result<String> {
        let target = |pools| Target::Exact { counts_passes: false, pools };
        let single_dice = self.kernel(target(PoolLayout::SingleDice))?;
        let kernel = self.kernel(target(single_dice.layouts[0])).unwrap_or(single_dice);
        Ok(Listing { kernel: &kernel, contest: &self.shared.contest }.to_string())
    }

    fn kernel(&mut self, target: Target) -> Result<Arc<Kernel>> {
        let fixed = &self.cell.fixed;
        let key = (if target == Target::Neighbours { fixed.neighbour_key() } else { fixed.key() }, target);
        let last = self.last_kernel.take().filter(|(last, _)| *last == key).map(|(_, kernel)| Ok(kernel));
        let kernel = last.or_else(|| self.shared.kernels.get(&key)).unwrap_or_else(|| {
            let strategy = self.strategy()?;
            let choices =
                strategy.as_ref().map(|strategy| Choices::Decided(&strategy.body, &strategy.policy));
            let Engines { contest, max_passes, kernels, .. } = &self.shared;
            let kernel = compile(contest, &self.cell.fixed, &mut self.dice, target, choices, *max_passes);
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
                self.cell.fixed.values[part].value.clone().expect_err("only a failed part is raised")
            }
            Halt::TooNarrow => unreachable!("wide lanes hold every value"),
        }
    }
}
