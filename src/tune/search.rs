//! The search for the smallest change that meets some expectations.
//!
//! Candidates are screened in batches, side by side, and what they show is taken in only between
//! batches and in order. So the answer is the same on any number of threads.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::budget::Budget;
use super::conditions::{Conditions, Reading};
use super::domain::{Combination, Domain, Size, combinations, values};
use super::evaluation::{Evaluation, Evaluator, FailingCells};
use super::played_cells::{Fresh, PlayedCells};
use super::shortlist::{Entry, Shortlist};
use super::smallest_first::SmallestFirst;
use super::{Best, Coverage, Listener, Progress, Stage, descent};
use crate::error::{Error, ErrorKind, Result};
use crate::host;
use crate::lang::ParameterId;
use crate::run::{Runner, Watch};
use crate::sweep::Sweep;
use crate::value::Value;

/// Every combination is considered if there are at most this many,
const MOST_COMBINATIONS: f64 = 100_000.0;
/// and they have at most this many cells between them.
const MOST_CELLS: f64 = 20_000_000.0;
/// Otherwise this share of those limits goes to the smallest changes, before a local search.
const SHARE_FOR_THE_SMALLEST: f64 = 0.05;
/// Each that is tried queues some for every tuned value, and each of those holds a position for every one.
const MOST_QUEUED: f64 = 2_000_000.0;
const LARGEST_BATCH: usize = 128;
/// How often a range with no step is made ten times as fine, while nothing meets everything.
const MOST_REFINEMENTS: usize = 3;
const BEST_FEW: usize = 5;

/// What all the searches of one tuning share.
pub struct Tuner<'a> {
    pub sweep: &'a Sweep,
    pub runner: &'a Runner,
    listener: Listener<'a>,
    pub watch: Watch<'a>,
    pub played: PlayedCells,
    failing_cells: FailingCells,
    /// By a hash of a candidate's values: the expectations that it surely fails, and their misses.
    failures: FxHashMap<u128, Vec<(usize, f64)>>,
}

/// One search, at one resolution of the domains.
pub struct Search<'a, 'b> {
    tuner: &'a mut Tuner<'b>,
    pub wanted: &'a [usize],
    stage: Stage,
    /// Whether one that surely misses goes without its full trials, as it does on the way to a local search.
    is_sparing: bool,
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
    pub fn new(sweep: &'a Sweep, runner: &'a Runner, listener: Listener<'a>, watch: Watch<'a>) -> Self {
        Self {
            sweep,
            runner,
            listener,
            watch,
            played: PlayedCells::new(sweep.method.effort),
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
            let Some(middle) = around.filter(|_| !self.watch.is_cancelled()) else { break };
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
        let mut search = Self { tuner, wanted, stage, is_sparing: false, coverage, domains, shortlist };
        if allowance == all {
            search.try_smallest_first(allowance as usize, f64::INFINITY);
        } else {
            search.tuner.played.is_on = true;
            let budget = Budget::of(search.tuner, domains, wanted);
            let allowance = allowance.min(MOST_QUEUED / (domains.len() as f64).powi(2));
            search.is_sparing = true;
            if !search.try_smallest_first(allowance as usize, budget.for_the_smallest) {
                search.coverage.is_exhaustive = false;
                let spent = if budget.is_sparse { 0.0 } else { search.work() - budget.from };
                descent::run(&mut search, Budget { until: budget.until + spent, ..budget });
            }
        }
        search.coverage.is_exhaustive &= !search.tuner.watch.is_cancelled();
        search.shortlist.entries
    }

    /// Tries up to `allowance` combinations, the smallest first, until the work has come to `until`.
    /// It is true if no other can be better.
    fn try_smallest_first(&mut self, allowance: usize, until: f64) -> bool {
        let (mut queue, mut done) = (SmallestFirst::new(self.domains), 0);
        let largest = if until.is_finite() { LARGEST_BATCH / 8 } else { LARGEST_BATCH };
        while done < allowance && !self.is_over() && self.work() <= until {
            let batch = done.clamp(1, largest).min(allowance - done);
            self.try_all(&queue.by_ref().take(batch).collect::<Vec<_>>());
            done += batch;
            let best =
                self.shortlist.entries.first().map(|best| (best.evaluation.miss, &best.combination[..]));
            self.report(self.stage, done, allowance, best);
            if queue.next_steps().is_none_or(|steps| steps > self.shortlist.most_steps()) {
                return true;
            }
        }
        self.shortlist.winner().is_some()
    }

    pub fn is_over(&self) -> bool {
        self.stage == Stage::Conflicts && self.shortlist.winner().is_some() || self.tuner.watch.is_cancelled()
    }

    pub fn sweep(&self) -> &'b Sweep {
        self.tuner.sweep
    }

    pub fn work(&self) -> f64 {
        self.tuner.played.work
    }

    /// `best` is a miss, and the combination that has it.
    fn report(&self, stage: Stage, done: usize, of: usize, best: Option<(f64, &[usize])>) {
        let stage = if self.stage == Stage::Conflicts { self.stage } else { stage };
        let named = |(id, value)| (self.tuner.sweep.rules().parameter(id).name.clone(), value);
        let best = best.map(|(miss, combination)| Best {
            miss,
            changes: self.describe(combination, true),
            values: values(self.domains, combination).into_iter().map(named).collect(),
        });
        (self.tuner.listener)(Progress { stage, done, of, best });
    }

    pub fn report_descent(&self, budget: Budget, best: Option<(f64, &[usize])>) {
        let [done, of] = [self.work(), budget.until].map(|work| (work - budget.from) as usize);
        self.report(Stage::Descending, done.min(of), of, best);
    }

    /// A combination's readings at so many trials; `None` if it cannot be played. `usual` are the
    /// conditions of the sweep as it stands.
    pub fn read(&mut self, combination: &[usize], usual: &Conditions, trials: u64) -> Option<Vec<Reading>> {
        let (tuner, mut fresh) = (&*self.tuner, Fresh::default());
        let readings = tuner.candidate(&values(self.domains, combination)).and_then(|sweep| {
            let is_usual = std::ptr::eq(sweep.questions(), tuner.sweep.questions());
            let conditions = if is_usual { usual } else { &Conditions::of(&sweep, self.wanted) };
            let runner = tuner.runner.with_sweep(sweep).with_trials(trials);
            let played = tuner.played.play(&runner, &conditions.cells, tuner.watch, &mut fresh)?;
            Ok(conditions.read(runner.sweep(), &played))
        });
        self.tuner.played.keep(fresh);
        self.count(combination, readings)
    }

    /// Offers a combination to the shortlist, and says whether anything there meets everything. Once
    /// the search is stopped, it is offered as it was screened.
    pub fn judge(&mut self, combination: &[usize]) -> bool {
        self.is_sparing = false;
        self.try_all(&[combination.to_vec()]);
        if self.tuner.watch.is_cancelled() && self.shortlist.winner().is_none() {
            let evaluator = Evaluator { watch: Watch::default(), ..self.evaluator(&[], f64::INFINITY) };
            let candidate = self.tuner.candidate(&values(self.domains, combination));
            if let Ok(evaluation) =
                candidate.and_then(|sweep| evaluator.screen(&sweep, &mut Fresh::default()))
            {
                let size = Size::of(self.domains, combination);
                self.shortlist.offer(Entry { combination: combination.to_vec(), size, evaluation });
            }
        }
        self.shortlist.winner().is_some()
    }

    /// Offers each combination to the shortlist.
    fn try_all(&mut self, batch: &[Combination]) {
        let failing_cells = self.tuner.failing_cells.cells();
        let screened: Vec<_> = host::map(batch, |combination| self.screen(combination, &failing_cells));
        for (combination, screened) in batch.iter().zip(screened) {
            let Some((evaluation, fresh)) = screened else { continue };
            self.tuner.played.keep(fresh);
            let confirmed = evaluation.and_then(|evaluation| self.confirm(combination, evaluation));
            self.count(combination, confirmed);
        }
    }

    /// Counts a combination as tried, and as one that cannot be played if that is what came of it.
    fn count<T>(&mut self, combination: &[usize], played: Result<T>) -> Option<T> {
        match played {
            Err(error) if error.kind() == ErrorKind::Cancelled => return None,
            Err(ref error) => {
                let values = self.describe(combination, false);
                self.coverage.unplayable += 1;
                self.coverage.first_error.get_or_insert_with(|| (values, error.clone()));
            }
            Ok(_) => {}
        }
        self.coverage.tried += 1;
        played.ok()
    }

    fn evaluator<'e>(&'e self, failing_cells: &'e [usize], cutoff: f64) -> Evaluator<'e> {
        let Tuner { runner, played, watch, .. } = &*self.tuner;
        Evaluator { runner, played, watch: *watch, wanted: self.wanted, failing_cells, cutoff }
    }

    /// `None` if it is known not to be under the shortlist's cutoff.
    fn screen(&self, combination: &[usize], failing_cells: &[usize]) -> Option<(Result<Evaluation>, Fresh)> {
        let cutoff = self.shortlist.cutoff(combination, Size::of(self.domains, combination));
        let values = values(self.domains, combination);
        let failures = self.tuner.failures.get(&key(&values)).into_iter().flatten();
        let known: f64 =
            failures.filter(|(index, _)| self.wanted.contains(index)).map(|(_, miss)| miss).sum();
        (known < cutoff).then(|| {
            let (evaluator, mut fresh) = (self.evaluator(failing_cells, cutoff), Fresh::default());
            (self.tuner.candidate(&values).and_then(|sweep| evaluator.screen(&sweep, &mut fresh)), fresh)
        })
    }

    /// Gives a screened candidate its full trials if it may be among the best, and offers it to the shortlist.
    fn confirm(&mut self, combination: &[usize], mut evaluation: Evaluation) -> Result<()> {
        let (size, values) = (Size::of(self.domains, combination), values(self.domains, combination));
        let cutoff = self.shortlist.cutoff(combination, size);
        self.tuner.played.is_on |= evaluation.is_simulated;
        let is_far = self.is_sparing && evaluation.sure_miss > 0.0 && evaluation.verdicts.is_some();
        if !evaluation.is_thorough && evaluation.least_miss() < cutoff && !is_far {
            evaluation.worst_cells.sort_unstable();
            evaluation.worst_cells.dedup();
            let (evaluator, mut fresh) = (self.evaluator(&evaluation.worst_cells, cutoff), Fresh::default());
            let judged = evaluator.judge(&self.tuner.candidate(&values)?, &mut fresh);
            self.tuner.played.keep(fresh);
            evaluation = judged?;
        }
        if !evaluation.failures.is_empty() {
            self.tuner.failing_cells.record(&evaluation.worst_cells);
            let known = self.tuner.failures.entry(key(&values)).or_default();
            known.retain(|(index, _)| !self.wanted.contains(index));
            known.extend(&evaluation.failures);
        }
        if evaluation.verdicts.is_none() {
            self.coverage.dropped_early += 1;
        } else {
            self.shortlist.offer(Entry { combination: combination.to_vec(), size, evaluation });
        }
        Ok(())
    }

    fn describe(&self, combination: &[usize], only_changes: bool) -> String {
        let rules = self.tuner.sweep.rules();
        let all = self.domains.iter().zip(combination);
        let told = all.filter(|&(domain, &at)| !(only_changes && domain.is_present(at)));
        let setting = |(domain, &at): (&Domain, _)| {
            format!("{} = {}", rules.parameter(domain.parameter).name, domain.value(at))
        };
        told.map(setting).collect::<Vec<_>>().join(", ")
    }
}

fn key(values: &[(ParameterId, Value)]) -> u128 {
    xxh3_128(values.iter().map(|(_, value)| format!("{value}\n")).collect::<String>().as_bytes())
}
