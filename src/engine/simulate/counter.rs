//! Counting how often each value comes up.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rustc_hash::FxHashMap;

use crate::engine::lanes::{Lane, count_each, extremes};
use crate::engine::tally::MAX_BINS;
use crate::lang::program::Bits;

/// The widest stretch of values that gets a count for each.
const MOST_IN_A_ROW: Bits = 1 << 17;

#[derive(Default)]
pub struct Counter {
    /// The counts of the values from `first` on.
    row: Vec<u64>,
    first: Bits,
    /// Values that came to all of a block's lanes.
    constants: FxHashMap<Bits, u64>,
    /// Those that lie too far apart for the row, each as often as it came up.
    scattered: Vec<Bits>,
}

impl Counter {
    pub fn clear(&mut self) {
        self.row.clear();
        self.constants.clear();
        self.scattered.clear();
    }

    /// Whether it should be emptied into a histogram, which bins, before it grows further.
    pub fn is_crowded(&self) -> bool {
        self.scattered.len() > 4 * MAX_BINS
    }

    /// Brings equal values together, so that [`Self::counts`] gives few.
    pub fn sort(&mut self) {
        self.scattered.sort_unstable();
    }

    /// In no order; a value may come twice.
    pub fn counts(&self) -> impl Iterator<Item = (Bits, u64)> {
        let row = self.row.iter().enumerate().map(|(index, &count)| (self.first + index as Bits, count));
        let scattered = self.scattered.chunk_by(Bits::eq).map(|same| (same[0], same.len() as u64));
        row.chain(self.constants.iter().map(|(&value, &count)| (value, count)))
            .chain(scattered)
            .filter(|&(_, count)| count > 0)
    }

    pub fn add(&mut self, value: Bits, count: u64) {
        *self.constants.entry(value).or_default() += count;
    }

    pub fn add_all<L: Lane>(&mut self, level: Level, values: &[L]) {
        if !values.is_empty() {
            dispatch!(level, simd => self.add_with(simd, values));
        }
    }

    #[inline(always)]
    fn add_with<S: Simd, L: Lane>(&mut self, simd: S, values: &[L]) {
        let (low, high) = extremes(simd, values);
        let (low, high) = (low.into(), high.into());
        let Some(row) = self.row_for(low, high) else {
            return self.scattered.extend(values.iter().map(|&value| value.into()));
        };
        if row.len() <= 3 * S::u8s::LEN / 2 {
            // Comparing a vector of lanes with each value then beats adding lane by lane.
            count_each(simd, values, low, row);
        } else {
            values.iter().for_each(|&value| row[(value.into() - low) as usize] += 1);
        }
    }

    /// The counts of `low..=high`, unless the row would grow too long.
    fn row_for(&mut self, low: Bits, high: Bits) -> Option<&mut [u64]> {
        if self.row.is_empty() {
            self.first = low;
        }
        let first = self.first.min(low);
        let end = (self.first + self.row.len() as Bits).max(high.checked_add(1)?);
        let length = end.checked_sub(first).filter(|&length| length <= MOST_IN_A_ROW)?;
        if first < self.first {
            self.row.splice(..0, std::iter::repeat_n(0, (self.first - first) as usize));
            self.first = first;
        }
        self.row.resize(length as usize, 0);
        Some(&mut self.row[(low - first) as usize..=(high - first) as usize])
    }
}
