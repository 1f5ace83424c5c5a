//! Which figures and distributions differ between two runs by more than chance.

use std::cmp::Reverse;

use super::{Cause, Reshaping};
use crate::format::Scale;
use crate::lang::Measure;
use crate::results::Description;
use crate::stats::{Confidence, Difference, Estimate, Evidence, Interval, Metric, Shift};

/// Of each metric and distribution, this many changes are kept to be listed. The rest are counted.
const MOST_LISTED: usize = 1_000;

/// Cells, metrics and measures are numbered as in the later run.
pub struct Diff {
    /// Of the later run.
    pub description: Description,
    pub causes: Vec<Cause>,
    pub reshapings: Vec<Reshaping>,
    pub shared_cells: usize,
    pub new_cells: usize,
    pub lost_cells: usize,
    /// The shared cells in which some metric or distribution changed.
    pub changed_cells: usize,
    /// The rates, shares and means that both runs have. The most changed come first, led by the headline.
    pub metrics: Vec<MetricDiff>,
    /// One for each number and distance that both runs measure. The most changed come first.
    pub distributions: Vec<DistributionDiff>,
    /// The format of a baseline that keeps what the earlier run holds.
    pub(super) format: u32,
    /// The highest p-value that is significant.
    pub(super) threshold: f64,
}

/// Of one metric or distribution, numbers of cells. One that neither run reached is in none of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub tested: usize,
    pub untested: usize,
    /// Those of the tested in which either run was simulated.
    pub sampled: usize,
    pub changed: usize,
    /// Significant, but under the sweep's `ignore_below`.
    pub ignored: usize,
}

#[derive(Default)]
pub struct MetricDiff {
    pub metric: usize,
    pub counts: Counts,
    /// The other changes are falls.
    pub rose: usize,
    /// The largest first.
    pub largest: Vec<Change>,
    /// A change this large is seen 99 times in 100, even in the noisiest cell. It is 0 if all are exact.
    pub smallest_seen: f64,
}

#[derive(Default)]
pub struct DistributionDiff {
    pub measure: usize,
    pub counts: Counts,
    /// The largest first.
    pub largest: Vec<CellShift>,
    /// As of a metric, for the chance of a range of values that is tested.
    pub smallest_seen: f64,
}

/// One metric in one cell, in both runs.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub cell: usize,
    pub before: Estimate,
    pub after: Estimate,
}

/// One distribution in one cell, in both runs.
#[derive(Clone, Copy, Debug)]
pub struct CellShift {
    pub cell: usize,
    pub shift: Shift,
}

impl Diff {
    pub fn about(&self, metric: &MetricDiff) -> &Metric {
        &self.description.metrics[metric.metric]
    }

    pub fn measure(&self, distribution: &DistributionDiff) -> &Measure {
        &self.description.measures[distribution.measure]
    }

    /// A count over all the metrics, and over all the distributions.
    pub fn sums(&self, part: fn(&Counts) -> usize) -> [usize; 2] {
        [
            self.metrics.iter().map(|one| part(&one.counts)).sum(),
            self.distributions.iter().map(|one| part(&one.counts)).sum(),
        ]
    }

    pub fn sum(&self, part: fn(&Counts) -> usize) -> usize {
        self.sums(part).iter().sum()
    }

    pub fn is_changed(&self) -> bool {
        self.changed_cells > 0 || !self.reshapings.is_empty()
    }

    /// Whether chance has a part in any test.
    pub fn is_sampled(&self) -> bool {
        self.sum(|counts| counts.sampled) > 0
    }

    /// `None` if there was no test.
    pub(super) fn is_significant(&self, evidence: Evidence) -> Option<bool> {
        match evidence {
            Evidence::Untested => None,
            Evidence::PValue(p_value) => Some(p_value <= self.threshold),
            exact => Some(exact == Evidence::Different),
        }
    }
}

impl Change {
    /// With its 95% interval.
    pub fn difference(&self) -> Difference {
        match self.before.is_exact() && self.after.is_exact() {
            true => Difference { value: self.step(), interval: Some(Interval::point(self.step())) },
            false => self.after.minus(&self.before, Confidence::NINETY_FIVE),
        }
    }

    pub(super) fn step(&self) -> f64 {
        self.after.value() - self.before.value()
    }

    pub(super) fn is_at_least(&self, ignore_below: f64, scale: Scale) -> bool {
        let size = if scale == Scale::Rate { 1.0 } else { self.before.value().abs() };
        // The earlier figure may have been rounded, which must not decide a change of just that size.
        self.step().abs() >= ignore_below * size * (1.0 - 1e-6)
    }
}

impl MetricDiff {
    pub(super) fn add(&mut self, change: Change) {
        self.rose += usize::from(change.step() > 0.0);
        self.largest.push(change);
        if self.largest.len() >= 8 * MOST_LISTED {
            self.keep_largest();
        }
    }

    pub(super) fn keep_largest(&mut self) {
        keep_largest(&mut self.largest, |change| (change.step().abs(), change.cell));
    }
}

impl DistributionDiff {
    pub(super) fn add(&mut self, shift: CellShift) {
        self.largest.push(shift);
        if self.largest.len() >= 8 * MOST_LISTED {
            self.keep_largest();
        }
    }

    pub(super) fn keep_largest(&mut self) {
        keep_largest(&mut self.largest, |one| (one.shift.size(), one.cell));
    }
}

/// Changes that differ only in their last digits are listed in the order of their cells.
fn keep_largest<T>(changes: &mut Vec<T>, size_and_cell: fn(&T) -> (f64, usize)) {
    changes.sort_by_cached_key(|change| {
        let (size, cell) = size_and_cell(change);
        (Reverse((size as f32).to_bits()), cell)
    });
    changes.truncate(MOST_LISTED);
}
