//! Playing a sweep's cells on every core.

mod forecast;
mod job;
mod journal;
mod packing;
mod round;
mod schedule;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use forecast::Forecast;
pub use job::Job;
pub(crate) use round::bins;

use self::schedule::{RoundOutput, Schedule, Start};
use crate::engine::{Engine, Engines, InstructionSet};
use crate::error::{Error, Result};
use crate::results::{Played, Results};
use crate::sweep::Sweep;

/// Plays one sweep, and any sweep derived from it. It keeps its engines between calls, and can be
/// shared: calls may come from several threads at once, or from within a rayon task.
pub struct Player {
    engines: Engines,
    idle: Mutex<Vec<Engine>>,
    /// The seconds that a contest has lately taken. It sizes the pieces of work, and no result depends on it.
    pace: Mutex<Option<f64>>,
}

/// How a caller follows or cancels a run. The default neither listens nor cancels.
#[derive(Clone, Copy, Default)]
pub struct Watch<'a> {
    /// Once this is true the call soon ends with an error.
    pub cancel: Option<&'a AtomicBool>,
    /// Called several times a second, and at the end.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// Counting the finished part of cells that are under way.
    pub cells_done: f64,
    pub cells: usize,
    /// Simulated so far by this call.
    pub contests: u64,
}

impl Watch<'_> {
    fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed))
    }

    fn report(&self, progress: Progress) {
        if let Some(listener) = self.progress {
            listener(progress);
        }
    }
}

impl Player {
    pub fn new(sweep: &Sweep) -> Result<Self> {
        let engines = Engines::new(sweep.contest(), sweep.method.max_passes, InstructionSet::chosen()?);
        Ok(Self { engines, idle: Mutex::default(), pace: Mutex::new(None) })
    }

    /// Plays every cell by `sweep.method`, into memory.
    pub fn results(&self, sweep: &Sweep, watch: Watch<'_>) -> Result<Results> {
        Results::of(sweep, self.collect(sweep, (0..sweep.grid().cells()).map(Start::fresh), watch)?)
    }

    /// Plays these cells by `sweep.method`, and gives them in the same order.
    pub fn cells(&self, sweep: &Sweep, cells: &[usize], watch: Watch<'_>) -> Result<Vec<Played>> {
        self.collect(sweep, cells.iter().copied().map(Start::fresh), watch)
    }

    /// Brings simulated cells up to the effort of `sweep.method`, just as if they had been played so
    /// from the start. Only what was played in whole batches is saved. Exact cells stay as they are.
    pub fn more(&self, sweep: &Sweep, played: Vec<Played>, watch: Watch<'_>) -> Result<Vec<Played>> {
        self.collect(
            sweep,
            played.into_iter().map(|played| Start { cell: played.cell, tally: Some(played.tally) }),
            watch,
        )
    }

    /// Hands on every cell in order, some at a time, so that none need be kept.
    pub fn stream(
        &self,
        sweep: &Sweep,
        watch: Watch<'_>,
        mut take: impl FnMut(Vec<Played>) -> Result<()> + Send,
    ) -> Result<()> {
        let cells = sweep.grid().cells();
        self.play_rounds(Schedule::new(sweep, (0..cells).map(Start::fresh), 0, cells), watch, |output| {
            take(output.finished)
        })
    }

    fn collect(
        &self,
        sweep: &Sweep,
        starts: impl ExactSizeIterator<Item = Start>,
        watch: Watch<'_>,
    ) -> Result<Vec<Played>> {
        let cells = starts.len();
        let mut played = Vec::with_capacity(cells);
        self.play_rounds(Schedule::new(sweep, starts, 0, cells), watch, |output| {
            played.extend(output.finished);
            Ok(())
        })?;
        Ok(played)
    }

    /// Plays round after round. What one round finished is handed over while the next is played, so
    /// that writing it keeps no core waiting.
    fn play_rounds(
        &self,
        mut schedule: Schedule<'_, impl Iterator<Item = Start>>,
        watch: Watch<'_>,
        mut take: impl FnMut(RoundOutput) -> Result<()> + Send,
    ) -> Result<()> {
        let mut waiting: Option<RoundOutput> = None;
        loop {
            let round = schedule.plan(*lock(&self.pace));
            let play = || round.play(self, watch);
            let result = match waiting.take() {
                Some(output) => {
                    let (taken, result) = rayon::join(|| take(output), play);
                    taken.and(result)?
                }
                None => play()?,
            };
            if watch.is_cancelled() {
                return Err(Error::new("the run was cancelled"));
            }
            if let Some(pace) = result.pace() {
                *lock(&self.pace) = Some(pace);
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
    fn with_engine<T>(&self, work: impl FnOnce(&mut Engine) -> Result<T>) -> Result<T> {
        let idle = lock(&self.idle).pop();
        let mut engine = idle.unwrap_or_else(|| self.engines.another());
        let done = work(&mut engine)?;
        lock(&self.idle).push(engine);
        Ok(done)
    }
}

/// Nothing under these locks can be left half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
