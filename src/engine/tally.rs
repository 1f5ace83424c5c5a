//! What an engine hands on: a histogram for each measure.

use serde::{Deserialize, Serialize};

use super::kernel::{Kernel, Readout};
use super::span::Bounds;
use crate::lang::program::{Bits, Type, decimal};
use crate::value::Distance;

/// Past this many distinct values, a simulated histogram joins neighbours into bins.
pub const MAX_BINS: usize = 65_536;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub basis: Basis,
    /// In the order of the contest's measures.
    pub measures: Vec<Histogram>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Basis {
    /// Weights are counts of contests, which an `f64` holds exactly up to the limit on trials.
    Simulated { trials: u64 },
    /// Weights are probabilities, and `unresolved` is what was left unfollowed.
    Exact { unresolved: f64 },
}

/// The values of one measure over the contests that reached it. False and true are 0 and 1, a
/// label is its index among the measure's labels, and distances are in miles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    /// Rising, not overlapping, and each with a weight above 0.
    pub bins: Vec<Bin>,
    /// The low bits of a value's mantissa that do not tell bins apart; 0 until it is binned.
    pub blurred_bits: u32,
    /// In a simulation, they leave out what is too rare to be drawn.
    pub bounds: Bounds,
    /// The least and greatest that the contests left unfollowed by the exact engine can give, which
    /// may be the limits of the measure's kind. `None` if none of them can reach it.
    pub unfollowed: Option<(f64, f64)>,
}

/// The least and greatest values seen in a bin, which are equal unless the histogram is binned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    pub low: f64,
    pub high: f64,
    pub weight: f64,
}

impl Bin {
    pub fn value(&self) -> f64 {
        self.low.midpoint(self.high)
    }
}

impl Tally {
    /// Adds more simulated contests of the same cell. The order of adding makes no difference.
    pub fn add(&mut self, other: &Self) {
        match (&mut self.basis, other.basis) {
            (Basis::Simulated { trials }, Basis::Simulated { trials: more }) => *trials += more,
            _ => unreachable!("an exact tally is whole, and is never added to"),
        }
        for (histogram, more) in self.measures.iter_mut().zip(&other.measures) {
            histogram.blurred_bits = histogram.blurred_bits.max(more.blurred_bits);
            histogram.bins.extend_from_slice(&more.bins);
            histogram.tidy(MAX_BINS);
        }
    }
}

impl Histogram {
    /// The count or probability of the contests that reached the measure.
    pub fn weight(&self) -> f64 {
        self.bins.iter().fold(0.0, |sum, bin| sum + bin.weight)
    }

    pub fn is_binned(&self) -> bool {
        self.blurred_bits > 0
    }

    /// Sorts the bins and joins equal ones, blurring no more than it takes to leave `most`. Each
    /// blur's bins are unions of the last one's, so the result is the same however it was reached.
    pub(super) fn tidy(&mut self, most: usize) {
        self.bins.sort_by(|a, b| a.low.total_cmp(&b.low));
        self.join_equals();
        let excess = self.bins.len().saturating_sub(most);
        if excess == 0 {
            return;
        }
        // For each blur: the neighbours that it is the least to join.
        let mut joined = [0; u64::BITS as usize + 1];
        for [one, next] in self.bins.array_windows() {
            joined[(u64::BITS - (one.low.to_bits() ^ next.low.to_bits()).leading_zeros()) as usize] += 1;
        }
        let totals = joined.iter().scan(0, |total, more| {
            *total += more;
            Some(*total)
        });
        self.blurred_bits = totals.take_while(|&total| total < excess).count() as u32;
        self.join_equals();
    }

    fn join_equals(&mut self) {
        let blurred = self.blurred_bits;
        self.bins.dedup_by(|next, kept| {
            let same = next.low.to_bits() >> blurred == kept.low.to_bits() >> blurred;
            if same {
                kept.high = kept.high.max(next.high);
                kept.weight += next.weight;
            }
            same
        });
    }
}

/// A measure's value as its histogram holds it.
pub(super) fn on_scale(bits: Bits, ty: &Type) -> f64 {
    match ty {
        Type::Decimal => decimal(bits),
        Type::Distance => Distance(bits).miles(),
        Type::Label(set) => {
            set.labels.get_index_of(&bits).expect("a measure's type has all of its labels") as f64
        }
        _ => bits as f64,
    }
}

/// A histogram for each measure, of at most `most_bins`, from what the kernel's counters hold.
pub(super) fn histograms<I: Iterator<Item = (Bits, f64)>>(
    kernel: &Kernel,
    types: &[Type],
    most_bins: usize,
    counted: impl Fn(usize) -> I,
) -> Vec<Histogram> {
    let histogram = |(readout, ty): (&Option<Readout>, &Type)| {
        let Some(readout) = readout else { return Histogram::default() };
        let bins = counted(readout.counter).map(|(counted, weight)| {
            let value = on_scale(readout.value(counted), ty);
            Bin { low: value, high: value, weight }
        });
        let mut histogram =
            Histogram { bins: bins.collect(), bounds: readout.bounds, ..Histogram::default() };
        histogram.tidy(most_bins);
        histogram
    };
    kernel.readouts.iter().zip(types).map(histogram).collect()
}
