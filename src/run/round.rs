//! One round of work, shared out among the threads.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::Duration;

use super::{Progress, Runner, Watch};
use crate::engine::{Basis, Budget, Engine, Exact, Tally};
use crate::error::{Error, ErrorKind, Result};
use crate::host::{self, Stopwatch};
use crate::sweep::{EngineChoice, Sweep};

/// A round ends early once its tallies hold this many bins, which is about 50 MB.
pub const MOST_BINS: usize = 1 << 21;

/// Threads wait for each other at a round's end, for up to a task. So a round lasts for this many of
/// its longest task, within bounds that keep what a kill can lose small. The first is always short:
/// its slices are cut before the contests' pace is known.
const TASKS_LONG: u32 = 20;
const SHORTEST: Duration = Duration::from_millis(100);
const LONGEST: Duration = Duration::from_secs(20);
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

pub fn bins(tally: &Tally) -> usize {
    tally.measures.iter().map(|histogram| histogram.bins.len() + 2).sum()
}

pub struct Task {
    /// The cell's position among the schedule's open cells.
    pub slot: usize,
    pub cell: usize,
    pub trials: Range<u64>,
    /// The trials are simulated only if the exact engine gives up.
    pub tries_exact: bool,
}

pub struct Round<'a> {
    sweep: &'a Sweep,
    /// Each with the run's progress just before it.
    tasks: Vec<(Task, Progress)>,
    progress_after: Progress,
    is_first: bool,
}

/// What was played. It covers the round's first so many tasks, with no gap.
#[derive(Default)]
pub struct RoundResult {
    /// Each for the slot that it names; a slot may have several.
    pub tallies: Vec<(usize, Tally)>,
    pub contests: u64,
    simulating: Duration,
    /// The first task that failed.
    failure: Option<(usize, Error)>,
}

/// What the threads of a round share.
struct Shared {
    started: Stopwatch,
    most_time: Duration,
    next: AtomicUsize,
    bins: AtomicUsize,
    longest_task_nanos: AtomicU64,
    is_over: AtomicBool,
}

impl RoundResult {
    /// The seconds that a simulated contest took.
    pub fn pace(&self) -> Option<f64> {
        (self.contests > 0 && host::HAS_CLOCK).then(|| self.simulating.as_secs_f64() / self.contests as f64)
    }

    fn join(mut self, other: Self) -> Self {
        self.tallies.extend(other.tallies);
        self.contests += other.contests;
        self.simulating += other.simulating;
        self.failure = self.failure.into_iter().chain(other.failure).min_by_key(|(task, _)| *task);
        self
    }

    /// Gives how many bins it has added.
    fn add(&mut self, slot: usize, tally: Tally, took: Duration) -> usize {
        if let Basis::Simulated { trials } = tally.basis {
            self.contests += trials;
            self.simulating += took;
        }
        match self.tallies.last_mut() {
            Some((last, sum)) if *last == slot => {
                sum.add(&tally);
                0
            }
            _ => bins(&self.tallies.push_mut((slot, tally)).1),
        }
    }
}

impl<'a> Round<'a> {
    pub fn new(sweep: &'a Sweep, progress: Progress, is_first: bool) -> Self {
        Self { sweep, tasks: Vec::new(), progress_after: progress, is_first }
    }

    pub fn tasks(&self) -> usize {
        self.tasks.len()
    }

    /// Adds a task, which is `share` of its cell's work.
    pub fn push(&mut self, task: Task, share: f64) {
        let before = self.progress_after;
        self.progress_after.cells_done += share;
        if !task.tries_exact {
            self.progress_after.contests += task.trials.end - task.trials.start;
        }
        self.tasks.push((task, before));
    }

    pub fn play(&self, runner: &Runner, watch: Watch<'_>) -> Result<RoundResult> {
        let shared = Shared {
            started: Stopwatch::start(),
            most_time: if self.is_first { SHORTEST } else { LONGEST },
            next: AtomicUsize::new(0),
            bins: AtomicUsize::new(0),
            longest_task_nanos: AtomicU64::new(0),
            is_over: AtomicBool::new(false),
        };
        let work = |_: &()| runner.lend_engine(|engine| Ok(self.work(engine, &shared, watch)));
        let workers = vec![(); host::threads().min(self.tasks.len())];
        let parts = host::map(&workers, work).into_iter().collect::<Result<Vec<_>>>()?;
        let mut result = parts.into_iter().reduce(RoundResult::join).unwrap_or_default();
        result.failure.take().map_or(Ok(result), |(_, error)| Err(error))
    }

    /// One thread's part: the next task, and the next, until the round is over.
    fn work(&self, engine: &mut Engine, shared: &Shared, watch: Watch<'_>) -> RoundResult {
        let mut result = RoundResult::default();
        let mut engine_cell = None;
        let mut now = shared.started.elapsed();
        let mut reported = now;
        while !shared.is_over.load(Relaxed) && !watch.is_cancelled() {
            let number = shared.next.fetch_add(1, Relaxed);
            let Some((task, progress)) = self.tasks.get(number) else { break };
            if now - reported >= BETWEEN_REPORTS || !host::HAS_CLOCK {
                reported = now;
                watch.report(*progress);
            }
            let is_there = engine_cell.replace(task.cell) == Some(task.cell);
            let played = task.play(self.sweep, engine, is_there);
            let took = shared.started.elapsed() - now;
            now += took;
            let bins = match played {
                Ok(tally) => result.add(task.slot, tally, took),
                Err(error) => {
                    result.failure = Some((number, error));
                    shared.is_over.store(true, Relaxed);
                    break;
                }
            };
            shared.count(took, bins, now);
        }
        result
    }
}

impl Shared {
    /// Takes note of a finished task, and ends the round if its time or room is used up.
    fn count(&self, took: Duration, bins: usize, now: Duration) {
        let mut longest = Duration::from_nanos(self.longest_task_nanos.load(Relaxed));
        if took > longest {
            longest = took;
            self.longest_task_nanos.fetch_max(took.as_nanos() as u64, Relaxed);
        }
        let is_full = self.bins.fetch_add(bins, Relaxed) + bins > MOST_BINS;
        if is_full || now > (longest * TASKS_LONG).clamp(SHORTEST, self.most_time) {
            self.is_over.store(true, Relaxed);
        }
    }
}

impl Task {
    /// `is_there` says that the engine is set to the task's cell already. An error names the cell.
    pub fn play(&self, sweep: &Sweep, engine: &mut Engine, is_there: bool) -> Result<Tally> {
        let mut play = || {
            if !is_there {
                engine.set(&sweep.settings(self.cell))?;
            }
            if self.tries_exact {
                let must = sweep.method.engine == EngineChoice::Exact;
                // A sweep that is tuned is played for many candidates.
                let is_one_situation = sweep.grid().cells() == 1 && sweep.tunables().is_empty();
                let worth = if is_one_situation { Budget::Patient } else { Budget::Quick };
                match engine.exact(if must { Budget::Full } else { worth })? {
                    Exact::Solved(tally) => return Ok(tally),
                    Exact::TooBig(error) if must => return Err(error),
                    Exact::TooBig(_) => {}
                }
            }
            let mut tally = engine.simulate(sweep.method.seed, self.trials.clone())?;
            for metric in sweep.metrics().iter().rev().take_while(|metric| metric.is_bound()) {
                tally.measures[metric.measure].bounds = engine.bounds(metric.measure);
            }
            Ok(tally)
        };
        play().map_err(|error| sweep.grid().note_cell(self.cell, error).or_kind(ErrorKind::Play))
    }
}
