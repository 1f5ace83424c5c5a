//! A diff in the making: it is given each figure and distribution of both runs, in any order.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::diff::{CellShift, Change, Counts, Diff, DistributionDiff, MetricDiff};
use super::figure::Figure;
use super::holm::{ERROR, Holm};
use super::join::Join;
use super::outline::{Outline, means};
use super::{Cause, Reshaping};
use crate::format::Scale;
use crate::results::Description;
use crate::stats::{Confidence, Difference, Estimate, Evidence, Frequencies, Grouped, Shift};

/// The chance of missing a change of the smallest size that is said to be seen.
const MISS: f64 = 0.01;

/// A `slot` is a position among the diff's metrics, or among its distributions.
pub struct Comparison {
    diff: Diff,
    holm: Holm<Candidate>,
    is_changed: Vec<bool>,
    /// For each metric, its largest value in either run.
    sizes: Vec<f64>,
    noisiest_figures: Vec<Noisiest>,
    noisiest_distributions: Vec<Noisiest>,
}

/// What would count as a change if it is significant.
struct Candidate {
    slot: usize,
    is_large: bool,
    moved: Moved,
}

enum Moved {
    Figure(Change),
    Distribution(Box<CellShift>),
}

/// The pair of estimates with the most sampling error, and the most tests that shared one's p-value.
#[derive(Clone, Copy, Default)]
struct Noisiest {
    variance: f64,
    pair: Option<[Estimate; 2]>,
    tests: usize,
}

impl Comparison {
    /// `description` is of the later run, and `format` that of the earlier.
    pub fn new(old: &Outline, new: &Outline, join: &Join, description: Description, format: u32) -> Self {
        let shared_cells = join.cells();
        let known: FxHashSet<&String> = old.metrics.iter().collect();
        let all = &description.metrics;
        let metrics = (0..all.len()).filter(|&at| all[at].is_testable() && known.contains(&all[at].name));
        let metrics: Vec<_> = metrics.map(|metric| MetricDiff { metric, ..MetricDiff::default() }).collect();
        let distributions: Vec<_> = means(all)
            .filter(|mean| known.contains(&mean.name))
            .map(|mean| DistributionDiff { measure: mean.measure, ..DistributionDiff::default() })
            .collect();
        Self {
            holm: Holm::new(shared_cells * (metrics.len() + distributions.len())),
            is_changed: vec![false; new.cells()],
            sizes: vec![0.0; all.len()],
            noisiest_figures: vec![Noisiest::default(); metrics.len()],
            noisiest_distributions: vec![Noisiest::default(); distributions.len()],
            diff: Diff {
                causes: Cause::all_between(old, new),
                reshapings: Reshaping::all_between(old, new),
                shared_cells,
                new_cells: new.cells() - shared_cells,
                lost_cells: old.cells().saturating_sub(shared_cells),
                changed_cells: 0,
                metrics,
                distributions,
                description,
                format,
                threshold: 0.0,
            },
        }
    }

    /// The later run's metrics that are compared, by slot.
    pub fn metrics(&self) -> Vec<usize> {
        self.diff.metrics.iter().map(|one| one.metric).collect()
    }

    /// The later run's measures whose distributions are compared, by slot.
    pub fn measures(&self) -> Vec<usize> {
        self.diff.distributions.iter().map(|one| one.measure).collect()
    }

    pub fn add_figures(&mut self, slot: usize, cell: usize, before: Option<Figure>, after: Option<Figure>) {
        let Diff { description, metrics, format, .. } = &mut self.diff;
        let MetricDiff { metric, counts, .. } = &mut metrics[slot];
        let (Some(before), Some(after)) = (before, after) else {
            return counts.untested += usize::from(before.or(after).is_some());
        };
        let about = &description.metrics[*metric];
        let evidence = before.against(after, about.statistic, *format);
        if counts.note(evidence) {
            let change = Change { cell, before: before.estimate, after: after.estimate };
            let size = change.before.value().abs().max(change.after.value().abs());
            self.sizes[*metric] = self.sizes[*metric].max(size);
            self.noisiest_figures[slot].note([change.before, change.after], 1);
            let is_large = change.is_at_least(description.questions.ignore_below, about.scale);
            self.test(evidence, Candidate { slot, is_large, moved: Moved::Figure(change) });
        }
    }

    pub fn add_distributions(
        &mut self,
        slot: usize,
        cell: usize,
        before: Option<&Grouped>,
        after: Option<&Frequencies>,
    ) {
        let counts = &mut self.diff.distributions[slot].counts;
        let (Some(before), Some(after)) = (before, after) else {
            return counts.untested += usize::from(before.is_some() || after.is_some());
        };
        let shift = Shift::between(before, after);
        if counts.note(shift.evidence) {
            // A range with half of the contests has the most sampling error.
            let half = |n: u64| Estimate::Rate { count: n / 2, n };
            let halves = shift.contests.map(|contests| contests.map_or(Estimate::Exact(0.5), half));
            self.noisiest_distributions[slot].note(halves, shift.ranges);
            let is_large = shift.evidence != Evidence::Same
                && shift.is_at_least(self.diff.description.questions.ignore_below, before, after);
            let moved = Moved::Distribution(Box::new(CellShift { cell, shift }));
            self.test(shift.evidence, Candidate { slot, is_large, moved });
        }
    }

    fn test(&mut self, evidence: Evidence, candidate: Candidate) {
        // Exact odds cannot differ by chance, so they take no share of the error.
        let significant = match evidence {
            Evidence::PValue(p_value) => self.holm.add(p_value, candidate),
            exact => (exact == Evidence::Different).then_some(candidate),
        };
        if let Some(candidate) = significant {
            candidate.record(&mut self.diff, &mut self.is_changed);
        }
    }

    pub fn finish(self) -> Diff {
        let Self { mut diff, holm, mut is_changed, sizes, noisiest_figures, noisiest_distributions } = self;
        let tests = holm.tests();
        let (threshold, significant) = holm.finish();
        significant.for_each(|candidate| candidate.record(&mut diff, &mut is_changed));
        diff.threshold = threshold;
        diff.changed_cells = is_changed.into_iter().filter(|&changed| changed).count();
        for (metric, noisiest) in diff.metrics.iter_mut().zip(noisiest_figures) {
            metric.keep_largest();
            metric.smallest_seen = noisiest.smallest_seen(tests);
        }
        for (distribution, noisiest) in diff.distributions.iter_mut().zip(noisiest_distributions) {
            distribution.keep_largest();
            distribution.smallest_seen = noisiest.smallest_seen(tests).min(1.0);
        }
        let description = &diff.description;
        diff.metrics.sort_by_key(|one| {
            let is_rate = description.metrics[one.metric].scale == Scale::Rate;
            let share =
                |largest: &Change| largest.step().abs() / if is_rate { 1.0 } else { sizes[one.metric] };
            let largest = one.largest.first().map_or(0.0, share);
            Reverse((
                one.counts.changed > 0,
                one.metric == description.questions.headline,
                is_rate,
                largest.to_bits(),
            ))
        });
        diff.distributions
            .sort_by_key(|one| Reverse(one.largest.first().map(|one| one.shift.size().to_bits())));
        diff
    }
}

impl Candidate {
    fn record(self, diff: &mut Diff, is_changed: &mut [bool]) {
        let (counts, cell) = match &self.moved {
            Moved::Figure(change) => (&mut diff.metrics[self.slot].counts, change.cell),
            Moved::Distribution(shift) => (&mut diff.distributions[self.slot].counts, shift.cell),
        };
        if !self.is_large {
            return counts.ignored += 1;
        }
        counts.changed += 1;
        is_changed[cell] = true;
        match self.moved {
            Moved::Figure(change) => diff.metrics[self.slot].add(change),
            Moved::Distribution(shift) => diff.distributions[self.slot].add(*shift),
        }
    }
}

impl Counts {
    /// Counts a cell, and says whether it was tested.
    fn note(&mut self, evidence: Evidence) -> bool {
        let is_tested = evidence != Evidence::Untested;
        *(if is_tested { &mut self.tested } else { &mut self.untested }) += 1;
        self.sampled += usize::from(matches!(evidence, Evidence::PValue(_)));
        is_tested
    }
}

impl Noisiest {
    fn note(&mut self, pair: [Estimate; 2], tests: usize) {
        let variance =
            pair.iter().map(|estimate| estimate.standard_error().unwrap_or_default().powi(2)).sum();
        self.tests = self.tests.max(tests);
        if variance > self.variance {
            (self.variance, self.pair) = (variance, Some(pair));
        }
    }

    /// How far a change must go to be seen, in a sweep of so many tests.
    fn smallest_seen(self, tests: usize) -> f64 {
        let Some([before, after]) = self.pair else { return 0.0 };
        let z = Confidence::shared(ERROR, tests * self.tests).z() + Confidence::with_error(2.0 * MISS).z();
        let Difference { value, interval } = after.minus(&before, Confidence::with_z(z));
        interval.map_or(0.0, |ends| (value - ends.low).max(ends.high - value))
    }
}
