//! The search for the smallest change that meets some expectations.
//!
//! Candidates are screened in batches, side by side, and what they teach is taken in only between
//! batches and in order. So the answer is the same on any number of threads.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::dial::{Combination, Dial, Size, combinations, values};
use super::hearing::{Heard, Hearing, Suspects};
use super::outward::Outward;
use super::shortlist::{Entry, Shortlist};
use super::{Effort, Listener, Progress, Stage, roam};
use crate::error::{Error, Result};
use crate::lang::ParameterId;
use crate::run::Player;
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
pub struct Bench<'a> {
    pub sweep: &'a Sweep,
    pub player: &'a Player,
    listener: Listener<'a>,
    suspects: Suspects,
    /// By a hash of a candidate's values: the expectations that it surely fails, and their misses.
    failures: FxHashMap<u128, Vec<(usize, f64)>>,
}

/// One search, on one setting of the dials' fineness.
pub struct Search<'a, 'b> {
    bench: &'a mut Bench<'b>,
    wanted: &'a [usize],
    stage: Stage,
    effort: &'a mut Effort,
    pub dials: &'a [Dial],
    pub shortlist: Shortlist<'a>,
}

/// The dials are those that the entries' positions are on.
pub struct Found {
    pub dials: Vec<Dial>,
    pub entries: Vec<Entry>,
    pub effort: Effort,
}

impl<'a> Bench<'a> {
    pub fn new(sweep: &'a Sweep, player: &'a Player, listener: Listener<'a>) -> Self {
        Self { sweep, player, listener, suspects: Suspects::default(), failures: FxHashMap::default() }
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
    pub fn search(&mut self, dials: &[Dial], wanted: &[usize], stage: Stage) -> Found {
        let mut effort =
            Effort { combinations: combinations(dials), is_exhaustive: true, ..Effort::default() };
        let entries = Search::run(self, dials, wanted, stage, &mut effort);
        let nearest = entries.first().filter(|best| !best.is_met() && has_grain(dials));
        let (mut finer, mut around) = (dials.to_vec(), nearest.map(|best| best.combination.clone()));
        for _ in 0..MOST_REFINEMENTS {
            let Some(middle) = around else { break };
            finer = finer.iter().zip(middle).map(|(dial, at)| dial.finer_around(at)).collect();
            effort.combinations += combinations(&finer);
            let entries = Search::run(self, &finer, wanted, stage, &mut effort);
            if entries.first().is_some_and(Entry::is_met) {
                return Found { dials: finer, entries, effort };
            }
            around = entries.into_iter().next().map(|best| best.combination);
        }
        Found { dials: dials.to_vec(), entries, effort }
    }
}

fn has_grain(dials: &[Dial]) -> bool {
    dials.iter().any(|dial| dial.grain().is_some())
}

impl<'a, 'b> Search<'a, 'b> {
    fn run(
        bench: &'a mut Bench<'b>,
        dials: &'a [Dial],
        wanted: &'a [usize],
        stage: Stage,
        effort: &'a mut Effort,
    ) -> Vec<Entry> {
        let (all, affordable) =
            (combinations(dials), MOST_COMBINATIONS.min(MOST_CELLS / bench.sweep.grid().cells() as f64));
        let allowance = if all <= affordable { all } else { (affordable * SHARE_FOR_THE_SMALLEST).ceil() };
        let shortlist = match stage {
            // Near misses are needed only as places to search on from.
            Stage::Conflicts => Shortlist::new(dials, 1, allowance < all || has_grain(dials)),
            _ => Shortlist::new(dials, BEST_FEW, true),
        };
        let mut search = Self { bench, wanted, stage, effort, dials, shortlist };
        if !search.go_outward(allowance as usize) {
            search.effort.is_exhaustive = false;
            roam::roam(&mut search);
        }
        search.shortlist.entries
    }

    /// Tries up to `allowance` combinations, the smallest first. It is true if no other can be better.
    fn go_outward(&mut self, allowance: usize) -> bool {
        let (mut outward, mut done) = (Outward::new(self.dials), 0);
        while done < allowance && !self.is_over() {
            let batch = done.clamp(1, LARGEST_BATCH).min(allowance - done);
            self.try_all(&outward.by_ref().take(batch).map(|next| (next, 0.0)).collect::<Vec<_>>());
            done += batch;
            self.report(self.stage, done, allowance);
            if outward.reach().is_none_or(|steps| steps > self.shortlist.horizon()) {
                return true;
            }
        }
        self.shortlist.winner().is_some()
    }

    pub fn is_over(&self) -> bool {
        self.stage == Stage::Conflicts && self.shortlist.winner().is_some()
    }

    pub fn seed(&self) -> u64 {
        self.bench.sweep.method.seed
    }

    pub fn report(&self, stage: Stage, done: usize, of: usize) {
        let stage = if self.stage == Stage::Conflicts { self.stage } else { stage };
        (self.bench.listener)(Progress { stage, done, of });
    }

    /// Offers each combination to the shortlist, and gives its miss. That is `None` for one that is
    /// found to be under neither the shortlist's bar nor the bar that it comes with.
    pub fn try_all(&mut self, batch: &[(Combination, f64)]) -> Vec<Option<f64>> {
        let suspects = self.bench.suspects.cells();
        let screen = |(combination, bar): &(Combination, f64)| self.screen(combination, &suspects, *bar);
        let screened: Vec<_> = batch.par_iter().with_max_len(1).map(screen).collect();
        let settle = |((combination, _), screened): (&(Combination, f64), Option<Result<Heard>>)| {
            let miss = screened?.and_then(|heard| self.settle(combination, heard));
            self.effort.tried += 1;
            miss.unwrap_or_else(|error| {
                let values = self.describe(combination);
                self.effort.unplayable += 1;
                self.effort.first_error.get_or_insert((values, error));
                None
            })
        };
        batch.iter().zip(screened).map(settle).collect()
    }

    /// `None` if it is known not to be under `bar` or the shortlist's.
    fn screen(&self, combination: &[usize], suspects: &[usize], bar: f64) -> Option<Result<Heard>> {
        let bar = bar.max(self.shortlist.bar(combination, Size::of(self.dials, combination)));
        let values = values(self.dials, combination);
        let failures = self.bench.failures.get(&key(&values)).into_iter().flatten();
        let known: f64 =
            failures.filter(|(index, _)| self.wanted.contains(index)).map(|(_, miss)| miss).sum();
        let hearing = Hearing { player: self.bench.player, wanted: self.wanted, suspects, bar };
        (known < bar).then(|| hearing.screen(&self.bench.candidate(&values)?))
    }

    /// Gives a screened candidate its full trials if it may be among the best, and offers it to the
    /// shortlist. Gives its miss, unless it was dropped.
    fn settle(&mut self, combination: &[usize], mut heard: Heard) -> Result<Option<f64>> {
        let (size, values) = (Size::of(self.dials, combination), values(self.dials, combination));
        let bar = self.shortlist.bar(combination, size);
        if !heard.is_thorough && heard.least_miss() < bar {
            heard.worst_cells.sort_unstable();
            heard.worst_cells.dedup();
            let hearing =
                Hearing { player: self.bench.player, wanted: self.wanted, suspects: &heard.worst_cells, bar };
            heard = hearing.judge(&self.bench.candidate(&values)?)?;
        }
        if !heard.failures.is_empty() {
            self.bench.suspects.blame(&heard.worst_cells);
            let known = self.bench.failures.entry(key(&values)).or_default();
            known.retain(|(index, _)| !self.wanted.contains(index));
            known.extend(&heard.failures);
        }
        if heard.verdicts.is_none() {
            self.effort.dropped_early += 1;
            return Ok(None);
        }
        let miss = heard.miss;
        self.shortlist.offer(Entry { combination: combination.to_vec(), size, heard });
        Ok(Some(miss))
    }

    fn describe(&self, combination: &[usize]) -> String {
        let rules = self.bench.sweep.rules();
        let setting = |(id, value): (ParameterId, Value)| format!("{} = {value}", rules.parameter(id).name);
        values(self.dials, combination).into_iter().map(setting).collect::<Vec<_>>().join(", ")
    }
}

fn key(values: &[(ParameterId, Value)]) -> u128 {
    xxh3_128(values.iter().map(|(_, value)| format!("{value}\n")).collect::<String>().as_bytes())
}
