//! One metric in every cell, with intervals that all hold at once. Whatever is concluded from
//! them is therefore wrong by chance no more often than they are.

use std::cmp::Ordering;
use std::ops::Index;

use crate::error::Result;
use crate::format::{Scale, short_of_certain};
use crate::results::Results;
use crate::stats::{
    Confidence, Difference, Estimate, FIRST_LOOK, Interval, LAST_LOOK, Statistic, equal, mean_of,
};
use crate::sweep::Effort;

/// The chance that an analysis states anything that is only noise.
const ERROR: f64 = 0.01;

/// The confidence at which `tests` intervals hold together. A run to a precision could have stopped
/// at any of its looks, so each of those counts.
pub fn confidence_for(results: &Results, tests: usize) -> Confidence {
    confidence_with(results.description().method.effort, tests)
}

/// The same, for cells that are played with this effort.
pub fn confidence_with(effort: Effort, tests: usize) -> Confidence {
    let looks = match effort {
        Effort::Trials(_) => 1,
        Effort::Precision(_) => (LAST_LOOK / FIRST_LOOK).ilog2() as usize + 2,
    };
    Confidence::shared(ERROR, tests.saturating_mul(looks))
}

/// A value and how far the truth may lie from it, kept small because there is one for every cell.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// Not a number if no contest reached the measure.
    pub value: f64,
    /// Infinite if it has no interval.
    below: f32,
    above: f32,
    /// See [`Estimate::reach_in_average`].
    reach: f32,
}

pub struct Readings {
    pub metric: usize,
    pub name: String,
    pub scale: Scale,
    /// The lowest and highest values; `None` if no cell has one.
    pub extent: Option<(f64, f64)>,
    cells: Vec<Reading>,
}

impl Reading {
    const MISSING: Self = Self::within(f64::NAN, f32::INFINITY);

    /// Missing too, but because the exact engine left it open: it may be anything.
    const OPEN: Self = Self::within(f64::NAN, f32::NAN);

    const fn within(value: f64, reach: f32) -> Self {
        Self { value, below: reach, above: reach, reach }
    }

    fn of(estimate: Estimate, confidence: Confidence) -> Self {
        let value = estimate.value();
        let Some(interval) = estimate.interval_at(confidence) else {
            return Self::within(value, f32::INFINITY);
        };
        let small =
            |reach: f64| if reach > 0.0 { (reach as f32).max(f32::MIN_POSITIVE) } else { reach as f32 };
        let (below, above) = (small(value - interval.low), small(interval.high - value));
        Self { value, below, above, reach: small(estimate.reach_in_average(interval, confidence)) }
    }

    /// The average of independent readings; missing if there are none, or any is.
    pub fn average(readings: impl IntoIterator<Item = Self>) -> Self {
        let mut sums = [0.0; 4];
        let value = mean_of(readings.into_iter().map(|one| {
            let terms = [1.0, one.below.into(), one.above.into(), f64::from(one.reach).powi(2)];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            one.value
        }));
        let [count, below, above, squares] = sums;
        if count == 0.0 {
            return Self::MISSING;
        }
        // It also lies within the average of the readings' own intervals, since those all hold.
        let reach = squares.sqrt();
        let [below, above, reach] =
            [below.min(reach), above.min(reach), reach].map(|sum| (sum / count) as f32);
        Self { value, below, above, reach }
    }

    pub fn negated(self) -> Self {
        Self { value: -self.value, below: self.above, above: self.below, ..self }
    }

    /// Its value, unless it is missing.
    pub fn known(self) -> Option<f64> {
        (!self.is_missing()).then_some(self.value)
    }

    /// A rate that no contest gave, or every one, is shown by its bound.
    pub fn show(self, scale: Scale) -> String {
        self.interval().unwrap_or(Interval::point(self.value)).show(self.value, scale)
    }

    /// Its value for a chart, where a rate that was never seen otherwise is no certainty.
    pub fn charted(self, scale: Scale) -> Option<f64> {
        let is_open = scale == Scale::Rate && self.low() < self.high();
        self.known().map(|value| if is_open { short_of_certain(value) } else { value })
    }

    pub fn interval(self) -> Option<Interval> {
        self.has_interval().then(|| Interval { low: self.low(), high: self.high() })
    }

    pub fn is_missing(self) -> bool {
        self.value.is_nan()
    }

    pub fn is_left_open(self) -> bool {
        self.reach.is_nan()
    }

    pub fn has_interval(self) -> bool {
        self.reach.is_finite()
    }

    pub fn low(self) -> f64 {
        self.value - f64::from(self.below)
    }

    pub fn high(self) -> f64 {
        self.value + f64::from(self.above)
    }

    pub fn is_under(self, bound: f64) -> bool {
        self.has_interval() && self.high() < bound && !equal(self.high(), bound)
    }

    pub fn is_over(self, bound: f64) -> bool {
        self.has_interval() && self.low() > bound && !equal(self.low(), bound)
    }

    pub fn is_at_least(self, bound: f64) -> bool {
        self.has_interval() && (self.low() > bound || equal(self.low(), bound))
    }

    pub fn is_at_most(self, bound: f64) -> bool {
        self.has_interval() && (self.high() < bound || equal(self.high(), bound))
    }

    /// As [`Estimate::minus`], from intervals that are already worked out.
    pub fn minus(self, other: Self) -> Difference {
        let value = if equal(self.value, other.value) { 0.0 } else { self.value - other.value };
        let join = |a: f32, b: f32| (f64::from(a).powi(2) + f64::from(b).powi(2)).sqrt();
        let interval = (self.has_interval() && other.has_interval()).then(|| Interval {
            low: value - join(self.below, other.above),
            high: value + join(self.above, other.below),
        });
        Difference { value, interval }
    }

    /// Whether this is higher than `other` by more than chance.
    pub fn exceeds(self, other: Self) -> bool {
        self.value > other.value && self.minus(other).sign() == Some(Ordering::Greater)
    }
}

impl Readings {
    pub fn of(results: &Results, metric: usize, confidence: Confidence) -> Result<Self> {
        let description = results.description();
        let mut cells = Vec::with_capacity(description.grid.cells());
        let mut rough = Vec::new();
        let mut has_sound_mean = false;
        results.each_estimate(metric, |cell, estimate| {
            match estimate {
                Some(Estimate::RoughMean { sd, n, .. }) => rough.push((cell, sd as f32, n as f32)),
                Some(Estimate::Mean { sd, .. }) => has_sound_mean |= sd > 0.0,
                _ => {}
            }
            cells.push(estimate.map_or(Reading::MISSING, |estimate| Reading::of(estimate, confidence)));
        })?;
        if cells.iter().any(|cell| cell.is_missing()) {
            results.cells_left_open(metric)?.into_iter().for_each(|cell| cells[cell] = Reading::OPEN);
        }
        if has_sound_mean && !rough.is_empty() {
            let (z, range) = (confidence.z() as f32, range_seen(results, metric)? as f32);
            for (cell, sd, n) in rough {
                // Maurer and Pontil's bound (2009) needs no bell curve, only the range of the values.
                // Cells with sound means show that range where this cell's rare events do not.
                let reach = z * sd / (n - 1.0).sqrt() + 7.0 / 6.0 * z * z * range / (n - 1.0);
                cells[cell] = Reading::within(cells[cell].value, if n > 1.0 { reach } else { f32::INFINITY });
            }
        }
        let values = cells.iter().filter(|cell| !cell.is_missing()).map(|cell| (cell.value, cell.value));
        let extent = values.reduce(|(low, high), (value, _)| (low.min(value), high.max(value)));
        let about = &description.metrics[metric];
        Ok(Self { metric, name: about.name.clone(), scale: about.scale, extent, cells })
    }

    /// What counts as the whole scale: 0 to 1 for a rate, or else the size of the values.
    pub fn span(&self) -> f64 {
        match self.extent {
            Some((low, high)) if self.scale != Scale::Rate => (high.max(0.0) - low.min(0.0)).max(1e-9),
            _ => 1.0,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Reading> + Clone {
        self.cells.iter().copied()
    }

    pub fn show(&self, cell: usize) -> String {
        self[cell].show(self.scale)
    }

    /// The lowest and highest values in a sentence; `None` if no cell has one.
    pub fn range(&self) -> Option<String> {
        let (least, most) = self.extent?;
        let least_sure = |value: f64| {
            let at_it = self.iter().filter(|reading| reading.value == value);
            at_it.max_by(|a, b| (a.high() - a.low()).total_cmp(&(b.high() - b.low())))
        };
        Some(match [least_sure(least)?, least_sure(most)?].map(|reading| reading.show(self.scale)) {
            [least, most] if least == most => format!("`{}` is {least}.", self.name),
            [least, most] => format!("`{}` runs from {least} to {most}.", self.name),
        })
    }

    /// The size of a difference: `3.2 points`, `12 mi`.
    pub fn show_gap(&self, gap: f64) -> String {
        self.scale.show_change(gap.abs()).trim_start_matches('+').to_owned()
    }
}

impl Index<usize> for Readings {
    type Output = Reading;

    fn index(&self, cell: usize) -> &Reading {
        &self.cells[cell]
    }
}

/// From the least to the greatest value that a mean's measure took in any cell.
fn range_seen(results: &Results, mean: usize) -> Result<f64> {
    let metrics = &results.description().metrics;
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for (index, metric) in metrics.iter().enumerate() {
        if metric.measure == metrics[mean].measure
            && matches!(metric.statistic, Statistic::Min | Statistic::Max)
        {
            results.each_estimate(index, |_, estimate| {
                if let Some(estimate) = estimate {
                    (low, high) = (low.min(estimate.value()), high.max(estimate.value()));
                }
            })?;
        }
    }
    Ok(high - low)
}
