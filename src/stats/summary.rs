//! A cell's metrics, from its histograms. Sums go in the order of the bins, so they repeat exactly.

use super::estimate::{Z_95, standard_error};
use super::{Estimate, Interval, Metric, Statistic};
use crate::engine::{Basis, Bin, Histogram, Tally};

/// A mean has an interval only with this many values off the mode,
const FEWEST_OFF_MODE: f64 = 100.0;
/// and this many values for each unit of squared skew (Cochran's rule).
const VALUES_PER_SKEW_SQUARED: f64 = 25.0;
/// An event never seen in n trials may yet have a chance of this ÷ n (the rule of three).
const UNSEEN: f64 = 3.0;

/// Every metric of a cell; `None` where no contest reached the measure.
pub fn summarise(metrics: &[Metric], tally: &Tally) -> Vec<Option<Estimate>> {
    let mut estimates = Vec::with_capacity(metrics.len());
    for metrics in metrics.chunk_by(|a, b| a.measure == b.measure) {
        let mut sample = Sample::new(tally, metrics[0].measure);
        estimates.extend(metrics.iter().map(|metric| sample.estimate(metric.statistic)));
    }
    estimates
}

/// One measure in one cell.
pub(super) struct Sample<'a> {
    basis: Basis,
    histogram: &'a Histogram,
    weight: f64,
    moments: Option<Moments>,
}

#[derive(Clone, Copy)]
struct Moments {
    mean: f64,
    sd: f64,
    skew: f64,
}

impl<'a> Sample<'a> {
    pub fn new(tally: &'a Tally, measure: usize) -> Self {
        let histogram = &tally.measures[measure];
        Self { basis: tally.basis, histogram, weight: histogram.weight(), moments: None }
    }

    pub fn estimate(&mut self, statistic: Statistic) -> Option<Estimate> {
        let bins = &self.histogram.bins;
        let value = match statistic {
            Statistic::Share => return Some(self.share()),
            _ if bins.is_empty() => return None,
            Statistic::Rate(value) => return Some(self.rate_of(value as f64)),
            Statistic::Mean => return Some(self.mean()),
            Statistic::Sd => self.moments().sd,
            Statistic::Min => bins[0].low,
            Statistic::Percentile(percent) => self.percentile(percent),
            Statistic::Max => bins[bins.len() - 1].high,
        };
        let approximate = self.histogram.is_binned() && matches!(statistic, Statistic::Percentile(_));
        Some(match self.basis {
            Basis::Exact { .. } => Estimate::Exact(value),
            Basis::Simulated { .. } => Estimate::Seen { value, approximate },
        })
    }

    fn share(&self) -> Estimate {
        match self.basis {
            Basis::Exact { unresolved } => Estimate::Exact((self.weight / (1.0 - unresolved)).min(1.0)),
            Basis::Simulated { trials } => Estimate::Rate { count: self.weight as u64, n: trials },
        }
    }

    fn rate_of(&self, value: f64) -> Estimate {
        let bins = &self.histogram.bins;
        let weight =
            bins.binary_search_by(|bin| bin.low.total_cmp(&value)).map_or(0.0, |found| bins[found].weight);
        match self.basis {
            Basis::Exact { .. } => Estimate::Exact(weight / self.weight),
            Basis::Simulated { .. } => Estimate::Rate { count: weight as u64, n: self.weight as u64 },
        }
    }

    fn mean(&mut self) -> Estimate {
        let Moments { mean, sd, skew } = self.moments();
        if matches!(self.basis, Basis::Exact { .. }) {
            return Estimate::Exact(mean);
        }
        let (n, bounds) = (self.weight as u64, self.histogram.bounds);
        if bounds.low.is_some() && bounds.low == bounds.high {
            return Estimate::Mean { mean, sd, n, interval: Interval::point(mean) };
        }
        let mode = self.histogram.bins.iter().fold(0.0, |most, bin| bin.weight.max(most));
        if self.weight - mode < FEWEST_OFF_MODE || self.weight < VALUES_PER_SKEW_SQUARED * skew * skew {
            return Estimate::RoughMean { mean, sd, n };
        }
        let reach = |bound: Option<f64>| {
            Z_95 * standard_error(sd, n)
                + bound.map_or(0.0, |bound| UNSEEN * (bound - mean).abs() / self.weight)
        };
        let interval = Interval { low: mean - reach(bounds.low), high: mean + reach(bounds.high) };
        Estimate::Mean { mean, sd, n, interval }
    }

    fn moments(&mut self) -> Moments {
        *self.moments.get_or_insert_with(|| Moments::of(&self.histogram.bins, self.weight))
    }

    /// The lowest value whose cumulative share reaches `percent`.
    fn percentile(&self, percent: u8) -> f64 {
        let wanted = (f64::from(percent) / 100.0 - 1e-9) * self.weight;
        let mut so_far = 0.0;
        let bins = &self.histogram.bins;
        let reaching = bins.iter().find(|bin| {
            so_far += bin.weight;
            so_far >= wanted
        });
        reaching.unwrap_or(&bins[bins.len() - 1]).value()
    }
}

impl Moments {
    fn of(bins: &[Bin], weight: f64) -> Self {
        if let [only] = bins {
            return Self { mean: only.value(), sd: 0.0, skew: 0.0 };
        }
        // Values are scaled by a power of two, which loses nothing, so that their cubes stay finite.
        let largest = bins[0].low.abs().max(bins[bins.len() - 1].high.abs());
        let scale = f64::from_bits(largest.to_bits() >> 52 << 52).max(f64::MIN_POSITIVE);
        let shrink = 1.0 / scale;
        let mean = bins.iter().fold(0.0, |sum, bin| sum + bin.value() * shrink * bin.weight) / weight;
        let (squares, cubes) = bins.iter().fold((0.0, 0.0), |(squares, cubes), bin| {
            let away = bin.value() * shrink - mean;
            (squares + away * away * bin.weight, cubes + away * away * away * bin.weight)
        });
        let sd = (squares / weight).sqrt();
        Self { mean: mean * scale, sd: sd * scale, skew: cubes / weight / (sd * sd * sd) }
    }
}
