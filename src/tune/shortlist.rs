//! The best few candidates so far, and what another must beat to join them.

use super::domain::{Combination, Domain, Size};
use super::evaluation::Evaluation;

/// Misses this close are equal.
pub const TOLERANCE: f64 = 1e-9;
/// The cutoff that only a candidate which meets everything is under.
pub const NO_MISS: f64 = f64::MIN_POSITIVE;

pub struct Entry {
    pub combination: Combination,
    pub size: Size,
    pub evaluation: Evaluation,
}

/// It holds either candidates that meet everything, the smallest change first, or else the nearest misses.
pub struct Shortlist<'a> {
    domains: &'a [Domain],
    most: usize,
    takes_misses: bool,
    pub entries: Vec<Entry>,
}

impl Entry {
    pub fn is_met(&self) -> bool {
        self.evaluation.miss == 0.0
    }

    /// The lower the better.
    fn rank(&self) -> impl PartialOrd + use<> {
        (rank(self.evaluation.miss, self.size), -self.evaluation.room)
    }
}

pub fn rank(miss: f64, size: Size) -> impl PartialOrd {
    (miss > 0.0, (miss / TOLERANCE).round(), size)
}

impl<'a> Shortlist<'a> {
    pub fn new(domains: &'a [Domain], most: usize, takes_misses: bool) -> Self {
        Self { domains, most, takes_misses, entries: Vec::new() }
    }

    /// The smallest change that meets everything.
    pub fn winner(&self) -> Option<&Entry> {
        self.entries.first().filter(|best| best.is_met())
    }

    /// The most steps that a newcomer may have. A change far larger than the winner is no alternative to it.
    pub fn most_steps(&self) -> f64 {
        match (self.winner(), self.entries.get(self.most - 1)) {
            (None, _) => f64::INFINITY,
            (Some(_), Some(last)) => last.size.steps,
            (Some(winner), None) => Self::most_steps_beside(winner),
        }
    }

    fn most_steps_beside(winner: &Entry) -> f64 {
        if winner.size.edits == 0 { 0.0 } else { 2.0 * winner.size.steps + 2.0 }
    }

    /// A combination gets in only if it misses by less than this. At 0 it need not be played.
    pub fn cutoff(&self, combination: &[usize], size: Size) -> f64 {
        if size.steps > self.most_steps() {
            return 0.0;
        }
        let open = if self.takes_misses && self.winner().is_none() { f64::INFINITY } else { NO_MISS };
        let last = self.entries.get(self.most - 1).map(|last| match size <= last.size {
            true => last.evaluation.miss + TOLERANCE,
            false => below(last, last.evaluation.miss),
        });
        let included = self.entries.iter().filter_map(|entry| self.cutoff_set_by(entry, combination, size));
        included.chain(last).fold(open, f64::min)
    }

    /// A combination that makes an entry's changes and more besides must be surely nearer than it.
    fn cutoff_set_by(&self, entry: &Entry, combination: &[usize], size: Size) -> Option<f64> {
        let mut pairs = self.domains.iter().zip(combination.iter().zip(&entry.combination));
        let includes =
            size >= entry.size && pairs.all(|(domain, (&other, &own))| domain.includes(other, own));
        includes.then(|| below(entry, entry.evaluation.sure_miss))
    }

    pub fn offer(&mut self, new: Entry) {
        if new.evaluation.miss >= self.cutoff(&new.combination, new.size) {
            return;
        }
        let mut entries = std::mem::take(&mut self.entries);
        entries.retain(|old| {
            let is_outdone =
                new.is_met() && (!old.is_met() || old.size.steps > Self::most_steps_beside(&new));
            !is_outdone
                && self
                    .cutoff_set_by(&new, &old.combination, old.size)
                    .is_none_or(|cutoff| old.evaluation.miss < cutoff)
        });
        entries.insert(entries.partition_point(|old| old.rank() <= new.rank()), new);
        entries.truncate(self.most);
        self.entries = entries;
    }
}

/// The cutoff for doing better than an entry that misses by `miss`. Meeting everything beats any miss.
fn below(entry: &Entry, miss: f64) -> f64 {
    if entry.is_met() { 0.0 } else { (miss - TOLERANCE).max(NO_MISS) }
}
