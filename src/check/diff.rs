//! Which figures differ between two runs by more than chance.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::holm::{ERROR, Holm};
use super::join::Join;
use super::outline::Outline;
use super::{Baseline, Cause, Reshaping};
use crate::error::Result;
use crate::format::Scale;
use crate::results::{Description, Results};
use crate::stats::{Confidence, Difference, Estimate, compare, equal};

/// Of each metric, this many changes are kept to be listed. The rest are counted.
pub(super) const MOST_LISTED: usize = 1_000;
/// The chance of missing a change of the smallest size that is said to be seen.
const MISS: f64 = 0.01;

/// Either of the two things compared.
#[derive(Clone, Copy)]
pub enum Side<'a> {
    Baseline(&'a Baseline),
    Results(&'a Results),
}

/// Cells and metrics are numbered as in the later run.
pub struct Diff {
    /// Of the later run.
    pub description: Description,
    pub causes: Vec<Cause>,
    pub reshapings: Vec<Reshaping>,
    pub shared_cells: usize,
    pub new_cells: usize,
    pub lost_cells: usize,
    /// The shared cells in which some metric changed.
    pub changed_cells: usize,
    /// Those that both runs have and that can be tested. The most changed come first, led by the headline.
    pub metrics: Vec<MetricDiff>,
    /// Sds, percentiles and extremes, in the shared cells.
    pub untestable: usize,
    join: Join,
    /// The highest p-value that is significant.
    threshold: f64,
}

#[derive(Default)]
pub struct MetricDiff {
    pub metric: usize,
    pub tested: usize,
    /// Cells where a mean has no interval, or only one run reached the measure.
    pub untested: usize,
    pub rose: usize,
    pub fell: usize,
    /// Significant, but under the sweep's `ignore_below`.
    pub ignored: usize,
    /// The largest first.
    pub largest: Vec<Change>,
    /// A change this large is seen 99 times in 100, even in the noisiest cell. It is 0 if all are exact.
    pub smallest_seen: f64,
    /// The largest value in either run.
    size: f64,
    noisiest: Option<(f64, Change)>,
}

/// One metric in one cell, in both runs.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub cell: usize,
    pub before: Estimate,
    pub after: Estimate,
}

impl<'a> Side<'a> {
    fn outline(self) -> Cow<'a, Outline> {
        match self {
            Self::Baseline(baseline) => Cow::Borrowed(&baseline.outline),
            Self::Results(results) => Cow::Owned(Outline::of(results.description())),
        }
    }

    fn column(self, metric: &str) -> Result<Cow<'a, [Option<Estimate>]>> {
        Ok(match self {
            Self::Baseline(baseline) => Cow::Borrowed(baseline.column(metric)),
            Self::Results(results) => {
                Cow::Owned(results.estimates(results.description().metric_named(metric)?)?)
            }
        })
    }

    fn each(self, metric: &str, mut visit: impl FnMut(usize, Option<Estimate>)) -> Result<()> {
        match self {
            Self::Baseline(baseline) => {
                baseline
                    .column(metric)
                    .iter()
                    .enumerate()
                    .for_each(|(cell, &estimate)| visit(cell, estimate));
                Ok(())
            }
            Self::Results(results) => {
                results.each_estimate(results.description().metric_named(metric)?, visit)
            }
        }
    }
}

impl Change {
    /// With its 95% interval.
    pub fn difference(&self) -> Difference {
        self.after.minus(&self.before, Confidence::NINETY_FIVE)
    }

    pub fn is_exact(&self) -> bool {
        self.before.is_exact() && self.after.is_exact()
    }

    fn step(&self) -> f64 {
        self.after.value() - self.before.value()
    }

    fn p_value(&self) -> Option<f64> {
        match self.is_exact() {
            true => Some(f64::from(equal(self.before.value(), self.after.value()))),
            false => self.after.p_value(&self.before),
        }
    }

    fn is_at_least(&self, ignore_below: f64, scale: Scale) -> bool {
        let size = if scale == Scale::Rate { 1.0 } else { self.before.value().abs() };
        compare(self.step().abs(), ignore_below * size).is_ge()
    }
}

impl Diff {
    /// `description` is of `after`.
    pub fn of(before: Side<'_>, after: Side<'_>, description: Description) -> Result<Self> {
        let (old, new) = (before.outline(), after.outline());
        let join = Join::of(&old, &new);
        let shared_cells = join.cells();
        let known: FxHashMap<&str, usize> = old.metrics.iter().map(String::as_str).zip(0..).collect();
        let shared = description
            .metrics
            .iter()
            .enumerate()
            .filter(|(_, one)| one.is_testable() && known.contains_key(&*one.name));
        let metrics = shared.map(|(metric, _)| MetricDiff { metric, ..MetricDiff::default() }).collect();
        let mut diff = Self {
            causes: Cause::all_between(&old, &new),
            reshapings: Reshaping::all_between(&old, &new),
            shared_cells,
            new_cells: new.cells() - shared_cells,
            lost_cells: old.cells().saturating_sub(shared_cells),
            changed_cells: 0,
            metrics,
            untestable: shared_cells * (description.metrics.len() - new.metrics.len()),
            description,
            join,
            threshold: 0.0,
        };
        diff.test(before, after)?;
        diff.rank();
        Ok(diff)
    }

    pub fn changes(&self) -> usize {
        self.metrics.iter().map(MetricDiff::changed).sum()
    }

    pub fn is_changed(&self) -> bool {
        self.changed_cells > 0 || !self.reshapings.is_empty()
    }

    /// A metric's change in each of some cells, given in rising order: 0 where it did not change,
    /// and `None` where it was not tested. The sides are those that this was made of.
    pub fn steps(
        &self,
        before: Side<'_>,
        after: Side<'_>,
        metric: usize,
        cells: &[usize],
    ) -> Result<Vec<Option<f64>>> {
        let (about, mut steps) = (&self.description.metrics[metric], vec![None; cells.len()]);
        self.join.each(before, after, &about.name, |cell, change| {
            if let (Ok(at), Some(change)) = (cells.binary_search(&cell), change) {
                let is_large = change.is_at_least(self.description.questions.ignore_below, about.scale);
                let step = |p_value| if p_value <= self.threshold && is_large { change.step() } else { 0.0 };
                steps[at] = change.p_value().map(step);
            }
        })?;
        Ok(steps)
    }

    fn test(&mut self, before: Side<'_>, after: Side<'_>) -> Result<()> {
        let Self { description, metrics, join, .. } = self;
        let mut holm = Holm::new(self.shared_cells * metrics.len());
        let mut is_changed = vec![false; description.grid.cells()];
        let mut record = |metric: &mut MetricDiff, change: Change| {
            if change
                .is_at_least(description.questions.ignore_below, description.metrics[metric.metric].scale)
            {
                is_changed[change.cell] = true;
                metric.add(change);
            } else {
                metric.ignored += 1;
            }
        };
        for (index, metric) in metrics.iter_mut().enumerate() {
            join.each(before, after, &description.metrics[metric.metric].name, |_, change| {
                let Some((change, p_value)) = change.and_then(|change| Some((change, change.p_value()?)))
                else {
                    return metric.untested += 1;
                };
                metric.note(change);
                // Exact figures cannot differ by chance, so they take no share of the error.
                let is_significant = if change.is_exact() {
                    p_value == 0.0
                } else {
                    holm.add(p_value, (index, change)).is_some()
                };
                if is_significant {
                    record(metric, change);
                }
            })?;
        }
        let needed = Confidence::shared(ERROR, holm.tests()).z() + Confidence::with_error(2.0 * MISS).z();
        let (threshold, significant) = holm.finish();
        significant.for_each(|(index, change)| record(&mut metrics[index], change));
        metrics.iter_mut().for_each(|metric| metric.finish(Confidence::with_z(needed)));
        self.changed_cells = is_changed.into_iter().filter(|&changed| changed).count();
        self.threshold = threshold;
        Ok(())
    }

    fn rank(&mut self) {
        let description = &self.description;
        let key = |one: &MetricDiff| {
            let is_rate = description.metrics[one.metric].scale == Scale::Rate;
            let share = |largest: &Change| largest.step().abs() / if is_rate { 1.0 } else { one.size };
            let largest = one.largest.first().map_or(0.0, share);
            (one.changed() > 0, one.metric == description.questions.headline, is_rate, largest.to_bits())
        };
        self.metrics.sort_by_key(|one| std::cmp::Reverse(key(one)));
    }
}

impl Join {
    /// Visits each shared cell in which either run reached a metric, with `None` if only one did.
    fn each(
        &self,
        before: Side<'_>,
        after: Side<'_>,
        metric: &str,
        mut visit: impl FnMut(usize, Option<Change>),
    ) -> Result<()> {
        let column = before.column(metric)?;
        after.each(metric, |cell, after| match (self.earlier(cell).map(|earlier| column[earlier]), after) {
            (None, _) | (Some(None), None) => {}
            (Some(before), after) => {
                visit(cell, before.zip(after).map(|(before, after)| Change { cell, before, after }))
            }
        })
    }
}

impl MetricDiff {
    pub fn changed(&self) -> usize {
        self.rose + self.fell
    }

    fn note(&mut self, change: Change) {
        self.tested += 1;
        self.size = self.size.max(change.before.value().abs()).max(change.after.value().abs());
        let variance = |estimate: Estimate| estimate.standard_error().unwrap_or_default().powi(2);
        let noise = variance(change.before) + variance(change.after);
        if noise > self.noisiest.map_or(0.0, |(most, _)| most) {
            self.noisiest = Some((noise, change));
        }
    }

    fn add(&mut self, change: Change) {
        *(if change.step() > 0.0 { &mut self.rose } else { &mut self.fell }) += 1;
        self.largest.push(change);
        if self.largest.len() >= 8 * MOST_LISTED {
            self.keep_largest();
        }
    }

    fn keep_largest(&mut self) {
        // Changes that differ only in their last digits are listed in the order of their cells.
        self.largest.sort_by_cached_key(|change| {
            (std::cmp::Reverse((change.step().abs() as f32).to_bits()), change.cell)
        });
        self.largest.truncate(MOST_LISTED);
    }

    /// At `confidence`, an interval reaches as far as a change must go to be seen.
    fn finish(&mut self, confidence: Confidence) {
        self.keep_largest();
        if let Some((_, Change { before, after, .. })) = self.noisiest {
            let Difference { value, interval } = after.minus(&before, confidence);
            self.smallest_seen = interval.map_or(0.0, |ends| (value - ends.low).max(ends.high - value));
        }
    }
}
