//! Playing a sweep's cells on every core.

mod delegate;
#[cfg(feature = "store")]
mod forecast;
mod round;
mod schedule;
mod verdicts;
mod watch;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use delegate::DELEGATE;
#[cfg(feature = "store")]
pub use forecast::Forecast;
pub use round::bins;
pub use schedule::{Schedule, Start};
pub use watch::{Progress, Watch};

use self::schedule::RoundOutput;
use crate::engine::{Engine, Engines, InstructionSet};
use crate::error::{Error, ErrorKind, Result};
use crate::host;
use crate::results::{Played, Results};
use crate::sweep::{Effort, EngineChoice, Sweep};
use crate::value::Value;

/// A sweep with the engines that play it.
///
/// Each `with_` method gives another runner, which shares the cells that this one has compiled or solved.
/// It is cheap to clone, and may be called from several threads at once, or from within a rayon task.
#[derive(Clone)]
pub struct Runner {
    sweep: Sweep,
    pool: Arc<EnginePool>,
}

struct EnginePool {
    engines: Engines,
    set: InstructionSet,
    idle: Mutex<Vec<Engine>>,
    /// The seconds that a contest has lately taken. It sizes the pieces of work, and no result depends on it.
    pace: Mutex<Option<f64>>,
}

impl Runner {
    /// Fails if `ODDSMITH_SIMD` names an instruction set that this machine lacks.
    pub fn new(sweep: Sweep) -> Result<Self> {
        Ok(Self::using(sweep, InstructionSet::chosen()?))
    }

    fn using(sweep: Sweep, set: InstructionSet) -> Self {
        let engines = Engines::new(sweep.contest(), sweep.method.max_passes, set);
        Self {
            sweep,
            pool: Arc::new(EnginePool { engines, set, idle: Mutex::default(), pace: Mutex::default() }),
        }
    }

    pub fn sweep(&self) -> &Sweep {
        &self.sweep
    }

    /// For any sweep. One that was not derived from this one gets engines of its own.
    pub fn with_sweep(&self, sweep: Sweep) -> Self {
        match sweep.shares_contest_with(&self.sweep)
            && sweep.method.max_passes == self.sweep.method.max_passes
        {
            true => Self { sweep, pool: Arc::clone(&self.pool) },
            false => Self::using(sweep, self.pool.set),
        }
    }

    /// With a const or an input set. If it is an axis, that is pinned to the value.
    pub fn with_value(&self, name: &str, value: impl Into<Value>) -> Result<Self> {
        self.with_axis(name, [value])
    }

    /// With a const or an input as an axis: in place of its axis, or after the others.
    pub fn with_axis(&self, name: &str, values: impl IntoIterator<Item: Into<Value>>) -> Result<Self> {
        let values: Vec<Value> = values.into_iter().map(Into::into).collect();
        Ok(self.with_sweep(self.sweep.with_named(name, &values)?))
    }

    /// With so many contests in each simulated cell.
    pub fn with_trials(&self, trials: u64) -> Self {
        let mut runner = self.clone();
        runner.sweep.method.effort = Effort::Trials(trials);
        runner
    }

    pub fn with_seed(&self, seed: u64) -> Self {
        let mut runner = self.clone();
        runner.sweep.method.seed = seed;
        runner
    }

    pub fn with_engine(&self, engine: EngineChoice) -> Self {
        let mut runner = self.clone();
        runner.sweep.method.engine = engine;
        runner
    }

    /// Plays every cell, into memory.
    pub fn run(&self) -> Result<Results> {
        self.run_watched(Watch::default())
    }

    pub fn run_watched(&self, watch: Watch<'_>) -> Result<Results> {
        Results::of(&self.sweep, self.collect((0..self.sweep.grid().cells()).map(Start::fresh), watch)?)
    }

    /// Plays these cells, and gives them in the same order.
    pub fn cells(&self, cells: &[usize], watch: Watch<'_>) -> Result<Vec<Played>> {
        if let Some(cell) = cells.iter().find(|&&cell| cell >= self.sweep.grid().cells()) {
            let cause = format!("there is no cell {cell}: the grid has {}", self.sweep.grid().cells());
            return Err(Error::new(cause).or_kind(ErrorKind::Setting));
        }
        self.collect(cells.iter().copied().map(Start::fresh), watch)
    }

    /// For each of these cells, the game that it plays. A change that leaves that alone leaves its odds alone.
    pub(crate) fn games(&self, cells: &[usize]) -> Result<Vec<u128>> {
        self.lend_engine(|engine| {
            let game = |&cell: &usize| {
                let set = engine.set(&self.sweep.settings(cell));
                set.map(|()| engine.game()).map_err(|error| self.sweep.grid().note_cell(cell, error))
            };
            cells.iter().map(game).collect()
        })
    }

    /// Brings simulated cells up to this sweep's effort, just as if they had been played so
    /// from the start. Only what was played in whole batches is saved. Exact cells stay as they are.
    pub fn more(&self, played: Vec<Played>, watch: Watch<'_>) -> Result<Vec<Played>> {
        self.collect(
            played.into_iter().map(|played| Start { cell: played.cell, tally: Some(played.tally) }),
            watch,
        )
    }

    /// Hands on every cell in order, some at a time, so that none need be kept.
    pub fn stream(
        &self,
        watch: Watch<'_>,
        mut take: impl FnMut(Vec<Played>) -> Result<()> + Send,
    ) -> Result<()> {
        let cells = self.sweep.grid().cells();
        if DELEGATE.get().is_some() {
            return take(self.collect((0..cells).map(Start::fresh), watch)?);
        }
        self.play_rounds(
            Schedule::new(&self.sweep, (0..cells).map(Start::fresh), 0, cells),
            watch,
            |output| take(output.finished),
        )
    }

    fn collect(&self, starts: impl ExactSizeIterator<Item = Start>, watch: Watch<'_>) -> Result<Vec<Played>> {
        match DELEGATE.get() {
            Some(delegate) => delegate(self, starts.collect(), watch),
            None => self.play_here(starts, watch),
        }
    }

    /// Plays cells on this host's threads.
    pub(crate) fn play_here(
        &self,
        starts: impl ExactSizeIterator<Item = Start>,
        watch: Watch<'_>,
    ) -> Result<Vec<Played>> {
        let cells = starts.len();
        let mut played = Vec::with_capacity(cells);
        self.play_rounds(Schedule::new(&self.sweep, starts, 0, cells), watch, |output| {
            played.extend(output.finished);
            Ok(())
        })?;
        Ok(played)
    }

    /// Plays round after round. What one round finished is handed over while the next is played, so
    /// that writing it keeps no core waiting.
    pub(crate) fn play_rounds(
        &self,
        mut schedule: Schedule<'_, impl Iterator<Item = Start>>,
        watch: Watch<'_>,
        mut take: impl FnMut(RoundOutput) -> Result<()> + Send,
    ) -> Result<()> {
        self.sweep.method.check()?;
        let mut waiting: Option<RoundOutput> = None;
        loop {
            let round = schedule.plan(*lock(&self.pool.pace));
            let play = || round.play(self, watch);
            let result = match waiting.take() {
                Some(output) => {
                    let (taken, result) = host::join(|| take(output), play);
                    taken.and(result)?
                }
                None => play()?,
            };
            if watch.is_cancelled() {
                return Err(Error::new("the run was cancelled").or_kind(ErrorKind::Cancelled));
            }
            if let Some(pace) = result.pace() {
                *lock(&self.pool.pace) = Some(pace);
            }
            let output = schedule.record(result);
            watch.report(schedule.progress());
            if output.is_last {
                return take(output);
            }
            waiting = Some(output);
        }
    }

    /// Lends an idle engine, or a new one.
    fn lend_engine<T>(&self, work: impl FnOnce(&mut Engine) -> Result<T>) -> Result<T> {
        let idle = lock(&self.pool.idle).pop();
        let mut engine = idle.unwrap_or_else(|| self.pool.engines.engine());
        let done = work(&mut engine)?;
        lock(&self.pool.idle).push(engine);
        Ok(done)
    }
}

/// Nothing under these locks can be left half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
