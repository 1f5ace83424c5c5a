//! How big a run is, and about how long it will take, from a few cells spread over its grid.

use std::time::{Duration, Instant};

use super::Runner;
use super::round::Task;
use crate::engine::{BATCH, Basis, Engine};
use crate::error::Result;
use crate::stats::{summarise, trials_needed};
use crate::sweep::{Effort, EngineChoice, Sweep};

const MOST_SAMPLES: usize = 128;
/// Sampling may add about one part in this many to a short run.
const CELLS_FOR_A_SAMPLE: usize = 25;
const LONGEST_SAMPLING: Duration = Duration::from_millis(250);
/// What summarising a cell and writing its rows takes, roughly.
const SECONDS_TO_STORE_A_CELL: f64 = 6e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    pub cells: usize,
    /// To be simulated. Unless the sweep gives its trials and simulates every cell, this is a guess.
    pub contests: f64,
    pub is_guess: bool,
    /// `None` where finding out would take much of the run itself: a few cells for the exact engine.
    pub time: Option<Duration>,
}

impl Runner {
    /// For playing `cells` of the sweep's cells.
    pub(crate) fn forecast(&self, cells: usize) -> Result<Forecast> {
        let (sweep, method) = (&self.sweep, self.sweep.method);
        let is_guess = method.engine == EngineChoice::Auto || matches!(method.effort, Effort::Precision(_));
        if method.engine == EngineChoice::Exact && cells < CELLS_FOR_A_SAMPLE {
            return Ok(Forecast { cells, contests: 0.0, is_guess, time: None });
        }
        let is_big = matches!(method.effort, Effort::Trials(trials) if trials > 1_000 * BATCH);
        let wanted = if is_big { cells } else { cells.div_ceil(CELLS_FOR_A_SAMPLE) }.clamp(1, MOST_SAMPLES);
        let started = Instant::now();
        let samples = self.lend_engine(|engine| {
            // Steps of the golden ratio spread evenly over every axis, however soon they stop.
            let spread = (0..wanted).map(|i| {
                ((0.5 + i as f64 * 0.618_033_988_749_895).fract() * sweep.grid().cells() as f64) as usize
            });
            let in_time =
                spread.enumerate().take_while(|&(i, _)| i == 0 || started.elapsed() < LONGEST_SAMPLING);
            in_time.map(|(_, cell)| sample(sweep, engine, cell)).collect::<Result<Vec<_>>>()
        })?;
        // The first few also fill the engine's caches, which most cells of a big grid find full.
        let samples = &samples
            [if samples.len() == MOST_SAMPLES && cells > 4 * MOST_SAMPLES { MOST_SAMPLES / 2 } else { 0 }..];
        let scaled = |sum: f64| sum / samples.len() as f64 * cells as f64;
        let seconds = scaled(samples.iter().map(|(_, seconds)| seconds + SECONDS_TO_STORE_A_CELL).sum());
        let cores =
            std::thread::available_parallelism().map_or(1, usize::from).min(rayon::current_num_threads());
        let time = Duration::try_from_secs_f64(seconds / cores as f64).ok();
        Ok(Forecast {
            cells,
            contests: scaled(samples.iter().map(|&(trials, _)| trials as f64).sum()),
            is_guess,
            time,
        })
    }
}

/// The trials and the seconds that a cell will take.
fn sample(sweep: &Sweep, engine: &mut Engine, cell: usize) -> Result<(u64, f64)> {
    let first = match sweep.method.effort {
        Effort::Trials(trials) => trials.min(BATCH),
        Effort::Precision(_) => BATCH,
    };
    let mut task =
        Task { slot: 0, cell, trials: 0..first, tries_exact: sweep.method.engine != EngineChoice::Simulate };
    let started = Instant::now();
    let tally = task.play(sweep, engine, false)?;
    let opening = started.elapsed();
    let trials = match (tally.basis, sweep.method.effort) {
        (Basis::Exact { .. }, _) => return Ok((0, opening.as_secs_f64())),
        (_, Effort::Trials(trials)) => trials,
        (_, Effort::Precision(precision)) => {
            trials_needed(&summarise(sweep.metrics(), &tally), first, precision)
        }
    };
    // The first batch also paid for setting the cell up, which the rest will not.
    let mut batch = opening;
    if trials > first && opening < LONGEST_SAMPLING {
        task.tries_exact = false;
        let started = Instant::now();
        task.play(sweep, engine, true)?;
        batch = started.elapsed();
    }
    Ok((trials, opening.as_secs_f64() + batch.as_secs_f64() * (trials - first) as f64 / first as f64))
}
