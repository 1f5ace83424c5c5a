//! Which contests of which cells are played next.
//!
//! Work goes in rounds of about a tenth of a second. A round is a list of tasks, each a whole small
//! cell or a slice of a big one, and the threads take them in order until its time is up. So what has
//! been played of a cell is always its first so many trials, which is all that resuming has to know,
//! and since tallies add up in any order, no result depends on where rounds or slices end.

use std::collections::VecDeque;
use std::time::Duration;

use super::Progress;
use super::round::{MOST_BINS, Round, RoundResult, Task, bins};
use crate::engine::{BATCH, Basis, Tally};
use crate::host::{self, Stopwatch};
use crate::results::Played;
use crate::stats::{FIRST_LOOK, LAST_LOOK, is_precise, summarise, trials_needed};
use crate::sweep::{Effort, EngineChoice, Sweep};

/// A slice should take about this many seconds: long beside moving to a cell, short beside a round.
const SLICE_SECONDS: f64 = 0.002;
/// A slice has at least this many trials for each bin that its cell has so far.
const TRIALS_FOR_A_BIN: u64 = 4;
const TASKS_FOR_A_THREAD: usize = 8_192;
const MOST_TASKS: usize = 65_536;
const BETWEEN_SNAPSHOTS: Duration = Duration::from_millis(200);

/// A cell to play, and what has been played of it before.
pub struct Start {
    pub cell: usize,
    pub tally: Option<Tally>,
}

impl Start {
    pub fn fresh(cell: usize) -> Self {
        Self { cell, tally: None }
    }
}

/// What a round leaves for the caller.
pub struct RoundOutput {
    /// The next cells, in order.
    pub finished: Vec<Played>,
    /// Now and then, if asked for: all that has been played of later cells.
    pub snapshot: Option<Vec<Played>>,
    pub is_last: bool,
}

/// A cell that has been admitted and not yet handed over.
struct Slot {
    cell: usize,
    tally: Option<Tally>,
    /// The trials at which it is finished, or its precision is next tested.
    target: u64,
    /// The trials at which it is likely to be finished.
    expected: u64,
}

pub struct Schedule<'a, I: Iterator> {
    sweep: &'a Sweep,
    starts: std::iter::Peekable<I>,
    open: VecDeque<Slot>,
    handed_over: usize,
    cells: usize,
    contests: u64,
    /// No round has been planned yet.
    is_fresh: bool,
    last_snapshot: Option<Stopwatch>,
}

impl Slot {
    fn new(Start { cell, tally }: Start, sweep: &Sweep) -> Self {
        let target = match sweep.method.effort {
            Effort::Trials(trials) => trials,
            Effort::Precision(_) => FIRST_LOOK,
        };
        let mut slot = Self { cell, tally, target, expected: target };
        if matches!(sweep.method.effort, Effort::Precision(_)) {
            slot.target = slot.trials().next_power_of_two().clamp(FIRST_LOOK, LAST_LOOK);
        }
        let can_go_on = slot.trials() == slot.target
            || slot.trials() < slot.target && slot.trials().is_multiple_of(BATCH);
        if !can_go_on {
            // An empty tally, rather than none, says that the exact engine has been tried.
            slot.tally = Some(Tally { basis: Basis::Simulated { trials: 0 }, measures: Vec::new() });
        }
        slot.test_precision(sweep);
        slot
    }

    fn trials(&self) -> u64 {
        match self.tally {
            Some(Tally { basis: Basis::Simulated { trials }, .. }) => trials,
            _ => 0,
        }
    }

    fn is_finished(&self) -> bool {
        matches!(self.tally, Some(Tally { basis: Basis::Exact { .. }, .. })) || self.trials() == self.target
    }

    fn share_done(&self) -> f64 {
        if self.is_finished() { 1.0 } else { self.trials() as f64 / self.expected as f64 }
    }

    fn add(&mut self, more: Tally) {
        match &mut self.tally {
            Some(tally) if !tally.measures.is_empty() => tally.add(&more),
            _ => self.tally = Some(more),
        }
    }

    /// Tests the precision of a cell that has reached its target, and raises the target if that falls short.
    fn test_precision(&mut self, sweep: &Sweep) {
        let trials = self.trials();
        if let (Effort::Precision(precision), Some(tally)) = (sweep.method.effort, &self.tally)
            && trials == self.target
        {
            let estimates = summarise(sweep.metrics(), tally);
            if !is_precise(&estimates, trials, precision) {
                self.target = (2 * trials).min(LAST_LOOK);
                self.expected = trials_needed(&estimates, trials, precision);
            }
        }
        self.expected = self.expected.max(self.target);
    }
}

impl<'a, I: Iterator<Item = Start>> Schedule<'a, I> {
    /// `starts` are what is left of `cells`, of which `done` need no playing.
    pub fn new(sweep: &'a Sweep, starts: I, done: usize, cells: usize) -> Self {
        let (starts, open) = (starts.peekable(), VecDeque::new());
        Self {
            sweep,
            starts,
            open,
            handed_over: done,
            cells,
            contests: 0,
            is_fresh: true,
            last_snapshot: None,
        }
    }

    pub fn with_snapshots(self) -> Self {
        Self { last_snapshot: Some(Stopwatch::start()), ..self }
    }

    pub fn progress(&self) -> Progress {
        let cells_done = self.handed_over as f64 + self.open.iter().map(Slot::share_done).sum::<f64>();
        Progress { cells_done, cells: self.cells, contests: self.contests }
    }

    /// `pace` is the seconds that a contest takes, if that is known.
    pub fn plan(&mut self, pace: Option<f64>) -> Round<'a> {
        let threads = host::threads();
        let most_tasks = (TASKS_FOR_A_THREAD * threads).min(MOST_TASKS);
        // Finished cells wait for those before them, and must not pile up meanwhile.
        let holds_too_much =
            self.open.iter().filter_map(|slot| slot.tally.as_ref()).map(bins).sum::<usize>() > MOST_BINS;
        let mut round = Round::new(self.sweep, self.progress(), std::mem::take(&mut self.is_fresh));
        for position in 0..MOST_TASKS {
            if position == self.open.len() {
                let Some(start) = self.starts.next() else { break };
                self.open.push_back(Slot::new(start, self.sweep));
            }
            let slot = &self.open[position];
            if round.tasks() >= most_tasks || holds_too_much && slot.tally.is_none() && round.tasks() > 0 {
                break;
            }
            if slot.is_finished() {
                continue;
            }
            // Adding a slice's tally to the cell's costs as much as that has bins.
            let least =
                (TRIALS_FOR_A_BIN * slot.tally.as_ref().map_or(0, bins) as u64).next_multiple_of(BATCH);
            let slice = self.slice(slot.target - slot.trials(), pace, threads).max(least);
            let tries_exact = slot.tally.is_none() && self.sweep.method.engine != EngineChoice::Simulate;
            let slices = if tries_exact { 1 } else { most_tasks - round.tasks() };
            for first in (slot.trials()..slot.target).step_by(slice as usize).take(slices) {
                let trials = first..(first + slice).min(slot.target);
                let share = if self.sweep.method.engine == EngineChoice::Exact {
                    1.0
                } else {
                    (trials.end - first) as f64 / slot.expected as f64
                };
                round.push(Task { slot: position, cell: slot.cell, trials, tries_exact }, share);
            }
        }
        round
    }

    /// The trials in a task: whole batches, and few enough that every thread has some to do.
    fn slice(&self, trials: u64, pace: Option<f64>, threads: usize) -> u64 {
        let for_time = pace.map_or(8.0, |pace| SLICE_SECONDS / pace / BATCH as f64).min(4096.0) as u64;
        let cells_left = (self.cells - self.handed_over) as u64;
        let for_sharing = trials.div_ceil(BATCH).saturating_mul(cells_left).div_ceil(4 * threads as u64 - 3);
        for_time.min(for_sharing).max(1) * BATCH
    }

    pub fn record(&mut self, result: RoundResult) -> RoundOutput {
        self.contests += result.contests;
        let touched = result.tallies.iter().map(|(slot, _)| slot + 1).max().unwrap_or(0);
        for (slot, tally) in result.tallies {
            self.open[slot].add(tally);
        }
        for slot in self.open.iter_mut().take(touched) {
            slot.test_precision(self.sweep);
        }
        let ready = self.open.iter().take_while(|slot| slot.is_finished()).count();
        self.handed_over += ready;
        let finished = self
            .open
            .drain(..ready)
            .filter_map(|slot| Some(Played { cell: slot.cell, tally: slot.tally? }))
            .collect();
        let is_due = self.last_snapshot.is_some_and(|last| last.elapsed() >= BETWEEN_SNAPSHOTS);
        let snapshot = is_due.then(|| {
            self.last_snapshot = Some(Stopwatch::start());
            self.open
                .iter()
                .filter_map(|slot| Some(Played { cell: slot.cell, tally: slot.tally.clone()? }))
                .collect()
        });
        RoundOutput { finished, snapshot, is_last: self.open.is_empty() && self.starts.peek().is_none() }
    }
}
