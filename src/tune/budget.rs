//! How much a search may play where it cannot try everything. Work is in cells at the sweep's own trials.

use super::conditions::Conditions;
use super::domain::Domain;
use super::search::Tuner;

/// Where a change reaches few cells, the search has this many runs of the sweep, and the smallest
/// changes these of them.
const RUNS_IF_SPARSE: f64 = 36.0;
const RUNS_FOR_THE_SMALLEST: f64 = 2.0;
/// Otherwise it has this many for each tuned value.
const RUNS_FOR_EACH: f64 = 300.0;
/// If it fails, it has this many more for showing what no values can meet.
pub const RUNS_FOR_BOUNDS: f64 = 6.0;

/// Each figure is a total of all the work of a tuning.
#[derive(Clone, Copy)]
pub struct Budget {
    /// Whether a value reaches under half of the cells on average, as a row's does in a roster.
    pub is_sparse: bool,
    pub from: f64,
    pub for_the_smallest: f64,
    pub until: f64,
}

impl Budget {
    pub fn of(tuner: &Tuner, domains: &[Domain], wanted: &[usize]) -> Self {
        let conditions = Conditions::of(tuner.sweep, wanted);
        let cells = &conditions.cells;
        let reached = |domain: &Domain| {
            let [first, last] = [0, domain.count() - 1].map(|position| {
                let sweep = tuner.candidate(&[(domain.parameter, domain.value(position))]).ok();
                let sweep = sweep.filter(|sweep| sweep.grid() == tuner.sweep.grid())?;
                tuner.runner.with_sweep(sweep).games(cells).ok()
            });
            let usual = || tuner.runner.games(cells).ok();
            let (first, last) = first.clone().zip(last.clone()).or_else(|| first.or(last).zip(usual()))?;
            Some(first.iter().zip(&last).filter(|(first, last)| first != last).count())
        };
        let reached: usize = domains.iter().map(|domain| reached(domain).unwrap_or(cells.len())).sum();
        let is_sparse = 2 * reached < domains.len() * cells.len();
        let (from, run) = (tuner.played.work, conditions.run());
        let (for_the_smallest, until) = match is_sparse {
            true => (RUNS_FOR_THE_SMALLEST, RUNS_IF_SPARSE),
            false => (f64::INFINITY, RUNS_FOR_EACH * domains.len() as f64),
        };
        Self { is_sparse, from, for_the_smallest: from + for_the_smallest * run, until: from + until * run }
    }
}
