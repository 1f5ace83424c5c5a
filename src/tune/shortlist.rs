//! The best few candidates so far, and what another must beat to join them.

use super::dial::{Combination, Dial, Size};
use super::hearing::Heard;

/// Misses this close are equal.
pub const HAIR: f64 = 1e-9;
/// The bar that only a candidate which meets everything is under.
pub const NO_MISS: f64 = f64::MIN_POSITIVE;

pub struct Entry {
    pub combination: Combination,
    pub size: Size,
    pub heard: Heard,
}

/// It holds either candidates that meet everything, the smallest change first, or else the nearest misses.
pub struct Shortlist<'a> {
    dials: &'a [Dial],
    most: usize,
    takes_misses: bool,
    pub entries: Vec<Entry>,
}

impl Entry {
    pub fn is_met(&self) -> bool {
        self.heard.miss == 0.0
    }

    /// The lower the better.
    fn rank(&self) -> impl PartialOrd + use<> {
        (rank(self.heard.miss, self.size), -self.heard.room)
    }
}

pub fn rank(miss: f64, size: Size) -> impl PartialOrd {
    (miss > 0.0, (miss / HAIR).round(), size)
}

impl<'a> Shortlist<'a> {
    pub fn new(dials: &'a [Dial], most: usize, takes_misses: bool) -> Self {
        Self { dials, most, takes_misses, entries: Vec::new() }
    }

    /// The smallest change that meets everything.
    pub fn winner(&self) -> Option<&Entry> {
        self.entries.first().filter(|best| best.is_met())
    }

    /// The most steps that a newcomer may have. A change far larger than the winner is no alternative to it.
    pub fn horizon(&self) -> f64 {
        match (self.winner(), self.entries.get(self.most - 1)) {
            (None, _) => f64::INFINITY,
            (Some(_), Some(last)) => last.size.steps,
            (Some(winner), None) => Self::horizon_of(winner),
        }
    }

    fn horizon_of(winner: &Entry) -> f64 {
        if winner.size.edits == 0 { 0.0 } else { 2.0 * winner.size.steps + 2.0 }
    }

    /// A combination gets in only if it misses by less than this. At 0 it need not be played.
    pub fn bar(&self, combination: &[usize], size: Size) -> f64 {
        if size.steps > self.horizon() {
            return 0.0;
        }
        let open = if self.takes_misses && self.winner().is_none() { f64::INFINITY } else { NO_MISS };
        let last = self.entries.get(self.most - 1).map(|last| match size <= last.size {
            true => last.heard.miss + HAIR,
            false => below(last, last.heard.miss),
        });
        let included = self.entries.iter().filter_map(|entry| self.bar_set_by(entry, combination, size));
        included.chain(last).fold(open, f64::min)
    }

    /// A combination that makes an entry's changes and more besides must be surely nearer than it.
    fn bar_set_by(&self, entry: &Entry, combination: &[usize], size: Size) -> Option<f64> {
        let mut pairs = self.dials.iter().zip(combination.iter().zip(&entry.combination));
        let includes = size >= entry.size && pairs.all(|(dial, (&other, &own))| dial.includes(other, own));
        includes.then(|| below(entry, entry.heard.sure_miss))
    }

    pub fn offer(&mut self, new: Entry) {
        if new.heard.miss >= self.bar(&new.combination, new.size) {
            return;
        }
        let mut entries = std::mem::take(&mut self.entries);
        entries.retain(|old| {
            let is_outdone = new.is_met() && (!old.is_met() || old.size.steps > Self::horizon_of(&new));
            !is_outdone
                && self.bar_set_by(&new, &old.combination, old.size).is_none_or(|bar| old.heard.miss < bar)
        });
        entries.insert(entries.partition_point(|old| old.rank() <= new.rank()), new);
        entries.truncate(self.most);
        self.entries = entries;
    }
}

/// The bar for doing better than an entry that misses by `miss`. Meeting everything beats any miss.
fn below(entry: &Entry, miss: f64) -> f64 {
    if entry.is_met() { 0.0 } else { (miss - HAIR).max(NO_MISS) }
}
