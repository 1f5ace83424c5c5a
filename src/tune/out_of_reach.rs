//! After a local search has failed: the cells and averages that are shown to miss their bounds whatever the values.
//!
//! Each cell is played with all combinations of the few values that reach it, or else of their ends. An average
//! can come no nearer than the average of its cells' nearest.

use indexmap::IndexMap;

use super::budget::RUNS_FOR_BOUNDS;
use super::conditions::{Bounded, Conditions};
use super::domain::{Domain, values};
use super::evaluation::screening_trials;
use super::played_cells::Fresh;
use super::search::Tuner;
use crate::results::Played;
use crate::run::Runner;
use crate::stats::{Confidence, Metric};

/// Only so many of the worst misses are looked into,
const MOST_MISSES: usize = 5;
/// and none with more tuned values than this: finding what each reaches takes time in their square.
const MOST_VALUES: usize = 256;
/// The chance that the interval of one simulated cell misses.
const ERROR: f64 = 1e-4;

pub struct OutOfReach {
    /// By position.
    pub expectation: usize,
    /// `unit = Giant`; empty if the expectation has only one cell or average.
    pub place: String,
    pub metric: Metric,
    /// The figure is at most this if it is too low, and else at least this.
    pub nearest: f64,
    pub is_too_low: bool,
    /// The tuned values that reach it, by position.
    pub reached_by: Vec<usize>,
    /// Whether all that they may be was played, and not only the ends of their ranges.
    pub is_every_value: bool,
}

struct Prober<'s, 'a> {
    tuner: &'s mut Tuner<'a>,
    domains: &'s [Domain],
    best: &'s [usize],
    /// The cells that may still be played.
    allowance: f64,
}

/// `best` is the combination that came nearest.
pub fn find(tuner: &mut Tuner, domains: &[Domain], best: &[usize], wanted: &[usize]) -> Vec<OutOfReach> {
    let (sweep, conditions) = (tuner.sweep, Conditions::of(tuner.sweep, wanted));
    let mut prober = Prober { tuner, domains, best, allowance: RUNS_FOR_BOUNDS * conditions.run() };
    let played = (domains.len() <= MOST_VALUES).then(|| prober.play(best, &conditions.cells)).flatten();
    let misses = played.map(|played| conditions.misses(sweep, &played)).unwrap_or_default();
    misses.iter().take(MOST_MISSES).filter_map(|miss| prober.bound(miss)).collect()
}

impl Prober<'_, '_> {
    /// `None` if the values are refused, or change the cells that the questions are about.
    fn runner(&self, combination: &[usize]) -> Option<Runner> {
        let (usual, sweep) =
            (self.tuner.sweep, self.tuner.candidate(&values(self.domains, combination)).ok()?);
        (sweep.grid() == usual.grid() && sweep.questions().expectations == usual.questions().expectations)
            .then(|| self.tuner.runner.with_sweep(sweep).with_trials(screening_trials(usual)))
    }

    fn play(&mut self, combination: &[usize], cells: &[usize]) -> Option<Vec<Played>> {
        let mut fresh = Fresh::default();
        let played = self.tuner.played.play(&self.runner(combination)?, cells, self.tuner.watch, &mut fresh);
        self.tuner.played.keep(fresh);
        played.ok()
    }

    /// The positions that stand for all of a domain's.
    fn ends(&self, index: usize) -> Vec<usize> {
        let domain = &self.domains[index];
        match domain.count() {
            count @ 3.. if domain.is_ordered() => vec![0, count - 1],
            count => (0..count).collect(),
        }
    }

    /// The cells, by the values that change their games. One value may hide another, as a factor of 0 does, so
    /// each is moved with the rest at their best, at their first and at their last.
    fn by_reach(&self, cells: &[usize]) -> Option<IndexMap<Vec<usize>, Vec<usize>>> {
        let games = |combination: &[usize]| self.runner(combination)?.games(cells).ok();
        let last = self.domains.iter().map(|domain| domain.count() - 1).collect();
        let mut reaches = vec![vec![false; self.domains.len()]; cells.len()];
        for base in [self.best.to_vec(), vec![0; self.domains.len()], last] {
            let usual = games(&base)?;
            for (index, domain) in self.domains.iter().enumerate() {
                let mut moved = base.clone();
                for position in self.ends(index).into_iter().chain([domain.count() / 2]) {
                    moved[index] = position;
                    for ((reach, game), usual) in reaches.iter_mut().zip(games(&moved)?).zip(&usual) {
                        reach[index] |= game != *usual;
                    }
                }
            }
        }
        let mut groups: IndexMap<Vec<usize>, Vec<usize>> = IndexMap::new();
        for (&cell, reach) in cells.iter().zip(reaches) {
            groups.entry((0..reach.len()).filter(|&index| reach[index]).collect()).or_default().push(cell);
        }
        Some(groups)
    }

    /// `None` unless it is shown to be out of reach.
    fn bound(&mut self, miss: &Bounded) -> Option<OutOfReach> {
        let (sweep, groups) = (self.tuner.sweep, self.by_reach(&miss.cells)?);
        let work = |count: &dyn Fn(usize) -> usize| -> f64 {
            let of_group = |(reach, cells): (&Vec<usize>, &Vec<usize>)| {
                cells.len() as f64 * reach.iter().map(|&index| count(index) as f64).product::<f64>()
            };
            groups.iter().map(of_group).sum()
        };
        let (for_all, for_ends) =
            (work(&|index| self.domains[index].count()), work(&|index| self.ends(index).len()));
        let plays_all = for_all <= self.allowance;
        self.allowance -=
            Some(if plays_all { for_all } else { for_ends }).filter(|&work| work <= self.allowance)?;

        let (metric, sign) = (&sweep.metrics()[miss.metric], if miss.is_too_low { 1.0 } else { -1.0 });
        let mut total = 0.0;
        for (reach, cells) in &groups {
            let positions = |&index: &usize| match plays_all {
                true => (0..self.domains[index].count()).collect(),
                false => self.ends(index),
            };
            let positions: Vec<Vec<usize>> = reach.iter().map(positions).collect();
            let mut nearest = vec![f64::NEG_INFINITY; cells.len()];
            for mut number in 0..positions.iter().map(Vec::len).product() {
                let mut combination = self.best.to_vec();
                for (&index, own) in reach.iter().zip(&positions) {
                    (combination[index], number) = (own[number % own.len()], number / own.len());
                }
                for (nearest, played) in nearest.iter_mut().zip(self.play(&combination, cells)?) {
                    let ends = metric.estimate(&played.tally)?.interval_at(Confidence::with_error(ERROR))?;
                    *nearest = nearest.max(sign * ends.low).max(sign * ends.high);
                }
            }
            total += nearest.iter().sum::<f64>();
        }
        let nearest = sign * total / miss.cells.len() as f64;
        let mut reached_by: Vec<usize> = groups.keys().flatten().copied().collect();
        reached_by.sort_unstable();
        reached_by.dedup();
        crate::stats::compare(sign * nearest, sign * miss.bound).is_lt().then(|| OutOfReach {
            expectation: miss.expectation,
            place: miss.place(sweep),
            metric: metric.clone(),
            nearest,
            is_too_low: miss.is_too_low,
            is_every_value: plays_all && reached_by.iter().all(|&at| self.domains[at].resolution().is_none()),
            reached_by,
        })
    }
}
