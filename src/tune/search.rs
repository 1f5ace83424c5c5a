//! The search for the smallest change that meets some expectations.
//!
//! Candidates are screened in batches, side by side, and what they show is taken in only between
//! batches and in order. So the answer is the same on any number of threads.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::domain::{Combination, Domain, Size, combinations, values};
use super::evaluation::{Evaluation, Evaluator, FailingCells};
use super::shortlist::{Entry, Shortlist};
use super::smallest_first::SmallestFirst;
use super::{Coverage, Listener, Progress, Stage, differential_evolution};
use crate::error::{Error, Result};
use crate::host;
use crate::lang::ParameterId;
use crate::run::Runner;
use crate::sweep::Sweep;
use crate::value::Value;

/// Every combination is considered if there are at most this many,
const MOST_COMBINATIONS: f64 = 100_000.0;
/// and they have at most this many cells between them.
const MOST_CELLS: f64 = 20_000_000.0;
/// Otherwise this share of those limits goes to the smallest changes, before a local search.
const SHARE_FOR_THE_SMALLEST: f64 = 0.05;
const LARGEST_BATCH: usize = 128;
/// How often a range with no step is made ten times as fine, while nothing meets everything.
const MOST_REFINEMENTS: usize = 3;
const BEST_FEW: usize = 5;

/// What all the searches of one tuning share.
pub struct Tuner<'a> {
    pub sweep: &'a Sweep,
    pub runner: &'a Runner,
    listener: Listener<'a>,
    failing_cells: FailingCells,
    /// By a hash of a candidate's values: the expectations that it surely fails, and their misses.
    failures: FxHashMap<u128, Vec<(usize, f64)>>,
}

/// One search, at one resolution of the domains.
pub struct Search<'a, 'b> {
    tuner: &'a mut Tuner<'b>,
    wanted: &'a [usize],
    stage: Stage,
    coverage: &'a mut Coverage,
    pub domains: &'a [Domain],
    pub shortlist: Shortlist<'a>,
}

/// The domains are those that the entries' positions are on.
pub struct Found {
    pub domains: Vec<Domain>,
    pub entries: Vec<Entry>,
    pub coverage: Coverage,
}

impl<'a> Tuner<'a> {
    pub fn new(sweep: &'a Sweep, runner: &'a Runner, listener: Listener<'a>) -> Self {
        Self {
            sweep,
            runner,
            listener,
            failing_cells: FailingCells::default(),
            failures: FxHashMap::default(),
        }
    }

    /// The sweep with some values set. It has all of the expectations, in the same order.
    pub fn candidate(&self, values: &[(ParameterId, Value)]) -> Result<Sweep> {
        let candidate = self.sweep.with_values(values)?;
        let (before, after) = (&self.sweep.questions().expectations, &candidate.questions().expectations);
        match before.iter().map(|one| &one.name).eq(after.iter().map(|one| &one.name)) {
            true => Ok(candidate),
            false => Err(Error::new("the `where` of an expectation matches no cell")),
        }
    }

    /// The best few for the `wanted` expectations. In a search for a conflict, any that meets them will do.
    pub fn search(&mut self, domains: &[Domain], wanted: &[usize], stage: Stage) -> Found {
        let mut coverage =
            Coverage { combinations: combinations(domains), is_exhaustive: true, ..Coverage::default() };
        let entries = Search::run(self, domains, wanted, stage, &mut coverage);
        let nearest = entries.first().filter(|best| !best.is_met() && can_be_refined(domains));
        let (mut finer, mut around) = (domains.to_vec(), nearest.map(|best| best.combination.clone()));
        for _ in 0..MOST_REFINEMENTS {
            let Some(middle) = around else { break };
            finer = finer.iter().zip(middle).map(|(domain, at)| domain.finer_around(at)).collect();
            coverage.combinations += combinations(&finer);
            let entries = Search::run(self, &finer, wanted, stage, &mut coverage);
            if entries.first().is_some_and(Entry::is_met) {
                return Found { domains: finer, entries, coverage };
            }
            around = entries.into_iter().next().map(|best| best.combination);
        }
        Found { domains: domains.to_vec(), entries, coverage }
    }
}

fn can_be_refined(domains: &[Domain]) -> bool {
    domains.iter().any(|domain| domain.resolution().is_some())
}

impl<'a, 'b> Search<'a, 'b> {
    fn run(
        tuner: &'a mut Tuner<'b>,
        domains: &'a [Domain],
        wanted: &'a [usize],
        stage: Stage,
        coverage: &'a mut Coverage,
    ) -> Vec<Entry> {
        let (all, affordable) =
            (combinations(domains), MOST_COMBINATIONS.min(MOST_CELLS / tuner.sweep.grid().cells() as f64));
        let allowance = if all <= affordable { all } else { (affordable * SHARE_FOR_THE_SMALLEST).ceil() };
        let shortlist = match stage {
            // Near misses are needed only as places to search on from.
            Stage::Conflicts => Shortlist::new(domains, 1, allowance < all || can_be_refined(domains)),
            _ => Shortlist::new(domains, BEST_FEW, true),
        };
        let mut search = Self { tuner, wanted, stage, coverage, domains, shortlist };
        if !search.try_smallest_first(allowance as usize) {
            search.coverage.is_exhaustive = false;
            differential_evolution::run(&mut search);
        }
        search.shortlist.entries
    }

    /// Tries up to `allowance` combinations, the smallest first. It is true if no other can be better.
    fn try_smallest_first(&mut self, allowance: usize) -> bool {
        let (mut queue, mut done) = (SmallestFirst::new(self.domains), 0);
        while done < allowance && !self.is_over() {
            let batch = done.clamp(1, LARGEST_BATCH).min(allowance - done);
            self.try_all(&queue.by_ref().take(batch).map(|next| (next, 0.0)).collect::<Vec<_>>());
            done += batch;
            self.report(self.stage, done, allowance);
            if queue.next_steps().is_none_or(|steps| steps > self.shortlist.most_steps()) {
                return true;
            }
        }
        self.shortlist.winner().is_some()
    }

    pub fn is_over(&self) -> bool {
        self.stage == Stage::Conflicts && self.shortlist.winner().is_some()
    }

    pub fn seed(&self) -> u64 {
        self.tuner.sweep.method.seed
    }

    pub fn report(&self, stage: Stage, done: usize, of: usize) {
        let stage = if self.stage == Stage::Conflicts { self.stage } else { stage };
        (self.tuner.listener)(Progress { stage, done, of });
    }

    /// Offers each combination to the shortlist, and gives its miss. That is `None` for one that is
    /// found to be under neither the shortlist's cutoff nor the cutoff that it comes with.
    pub fn try_all(&mut self, batch: &[(Combination, f64)]) -> Vec<Option<f64>> {
        let failing_cells = self.tuner.failing_cells.cells();
        let screen =
            |(combination, cutoff): &(Combination, f64)| self.screen(combination, &failing_cells, *cutoff);
        let screened: Vec<_> = host::map(batch, screen);
        let confirm = |((combination, _), screened): (&(Combination, f64), Option<Result<Evaluation>>)| {
            let miss = screened?.and_then(|evaluation| self.confirm(combination, evaluation));
            self.coverage.tried += 1;
            miss.unwrap_or_else(|error| {
                let values = self.describe(combination);
                self.coverage.unplayable += 1;
                self.coverage.first_error.get_or_insert((values, error));
                None
            })
        };
        batch.iter().zip(screened).map(confirm).collect()
    }

    /// `None` if it is known not to be under `cutoff` or the shortlist's.
    fn screen(
        &self,
        combination: &[usize],
        failing_cells: &[usize],
        cutoff: f64,
    ) -> Option<Result<Evaluation>> {
        let cutoff = cutoff.max(self.shortlist.cutoff(combination, Size::of(self.domains, combination)));
        let values = values(self.domains, combination);
        let failures = self.tuner.failures.get(&key(&values)).into_iter().flatten();
        let known: f64 =
            failures.filter(|(index, _)| self.wanted.contains(index)).map(|(_, miss)| miss).sum();
        let evaluator = Evaluator { runner: self.tuner.runner, wanted: self.wanted, failing_cells, cutoff };
        (known < cutoff).then(|| evaluator.screen(&self.tuner.candidate(&values)?))
    }

    /// Gives a screened candidate its full trials if it may be among the best, and offers it to the
    /// shortlist. Gives its miss, unless it was dropped.
    fn confirm(&mut self, combination: &[usize], mut evaluation: Evaluation) -> Result<Option<f64>> {
        let (size, values) = (Size::of(self.domains, combination), values(self.domains, combination));
        let cutoff = self.shortlist.cutoff(combination, size);
        if !evaluation.is_thorough && evaluation.least_miss() < cutoff {
            evaluation.worst_cells.sort_unstable();
            evaluation.worst_cells.dedup();
            let evaluator = Evaluator {
                runner: self.tuner.runner,
                wanted: self.wanted,
                failing_cells: &evaluation.worst_cells,
                cutoff,
            };
            evaluation = evaluator.judge(&self.tuner.candidate(&values)?)?;
        }
        if !evaluation.failures.is_empty() {
            self.tuner.failing_cells.record(&evaluation.worst_cells);
            let known = self.tuner.failures.entry(key(&values)).or_default();
            known.retain(|(index, _)| !self.wanted.contains(index));
            known.extend(&evaluation.failures);
        }
        if evaluation.verdicts.is_none() {
            self.coverage.dropped_early += 1;
            return Ok(None);
        }
        let miss = evaluation.miss;
        self.shortlist.offer(Entry { combination: combination.to_vec(), size, evaluation });
        Ok(Some(miss))
    }

    fn describe(&self, combination: &[usize]) -> String {
        let rules = self.tuner.sweep.rules();
        let setting = |(id, value): (ParameterId, Value)| format!("{} = {value}", rules.parameter(id).name);
        values(self.domains, combination).into_iter().map(setting).collect::<Vec<_>>().join(", ")
    }
}

fn key(values: &[(ParameterId, Value)]) -> u128 {
    xxh3_128(values.iter().map(|(_, value)| format!("{value}\n")).collect::<String>().as_bytes())
}
