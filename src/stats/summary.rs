//! A cell's metrics, from its histograms.

use super::estimate::{Z_95, standard_error};
use super::{Estimate, Interval, Metric, Statistic};
use crate::engine::{Basis, Histogram, Moments, SETTLED, Tally};

/// A mean has an interval only with this many values off the mode,
const FEWEST_OFF_MODE: f64 = 100.0;
/// and this many values for each unit of squared skew (Cochran's rule).
const VALUES_PER_SKEW_SQUARED: f64 = 25.0;
/// An event never seen in n trials may yet have a chance of this ÷ n (the rule of three).
const UNSEEN: f64 = 3.0;
/// An exact mean is given only if unfollowed contests could move it by less than this share of its size.
const WIDEST_BOUNDS: f64 = 1e-3;
/// Chances that add up to 1 come this close to it.
const ROUNDING: f64 = 1e-13;

/// Every metric of a cell; `None` where no contest reached the measure, or unfollowed ones leave it open.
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

impl<'a> Sample<'a> {
    pub fn new(tally: &'a Tally, measure: usize) -> Self {
        let histogram = &tally.measures[measure];
        Self { basis: tally.basis, histogram, weight: histogram.weight(), moments: None }
    }

    pub fn estimate(&mut self, statistic: Statistic) -> Option<Estimate> {
        let Histogram { bins, bounds, .. } = self.histogram;
        let (unfollowed, range) = self.unfollowed();
        let (value, is_settled) = match statistic {
            Statistic::Share => return Some(self.share()),
            _ if bins.is_empty() => return None,
            Statistic::LowerBound => return bounds.low.map(Estimate::Exact),
            Statistic::UpperBound => return bounds.high.map(Estimate::Exact),
            Statistic::Rate(value) => return Some(self.rate_of(value as f64)),
            Statistic::Mean if matches!(self.basis, Basis::Exact { .. }) => return self.exact_mean(),
            Statistic::Mean => return Some(self.simulated_mean()),
            Statistic::Sd => {
                let moments = self.moments();
                let is_settled = || moments.sd_doubt(unfollowed, range) <= SETTLED * moments.sd.max(1.0);
                (moments.sd, unfollowed == 0.0 || is_settled())
            }
            Statistic::Min => (bins[0].low, unfollowed == 0.0 || bounds.low == Some(bins[0].low)),
            Statistic::Max => {
                let most = bins[bins.len() - 1].high;
                (most, unfollowed == 0.0 || bounds.high == Some(most))
            }
            Statistic::Percentile(percent) => {
                let share = f64::from(percent) / 100.0;
                let value = self.percentile(share);
                // The unfollowed contests may all lie below it, or all above.
                let holds_with = |below: f64| {
                    let among_followed = (share - below) / (1.0 - unfollowed);
                    (0.0..=1.0).contains(&among_followed) && self.percentile(among_followed) == value
                };
                (value, unfollowed < SETTLED || holds_with(0.0) && holds_with(unfollowed))
            }
        };
        let approximate = self.histogram.is_binned() && matches!(statistic, Statistic::Percentile(_));
        match self.basis {
            Basis::Exact { .. } => is_settled.then_some(Estimate::Exact(value)),
            Basis::Simulated { .. } => Some(Estimate::Seen { value, approximate }),
        }
    }

    /// The most of the contests that reach the measure that can have been left unfollowed, as a share
    /// of them, and the least and greatest that those can give.
    fn unfollowed(&self) -> (f64, (f64, f64)) {
        match (self.basis, self.histogram.unfollowed) {
            (Basis::Exact { unresolved }, Some(range)) => (unresolved / (self.weight + unresolved), range),
            _ => (0.0, (0.0, 0.0)),
        }
    }

    fn share(&self) -> Estimate {
        match self.basis {
            Basis::Exact { unresolved } => {
                let share = self.weight / (1.0 - unresolved);
                Estimate::share(if share > 1.0 - ROUNDING { 1.0 } else { share }, unresolved)
            }
            Basis::Simulated { trials } => Estimate::Rate { count: self.weight as u64, n: trials },
        }
    }

    fn rate_of(&self, value: f64) -> Estimate {
        let bins = &self.histogram.bins;
        let weight =
            bins.binary_search_by(|bin| bin.low.total_cmp(&value)).map_or(0.0, |found| bins[found].weight);
        if let Basis::Simulated { .. } = self.basis {
            return Estimate::Rate { count: weight as u64, n: self.weight as u64 };
        }
        // Rounding must not make a certainty of what has an exception.
        let short_of_one =
            |rate: f64, has_exception| if has_exception { rate.min(1.0_f64.next_down()) } else { rate };
        let rate = short_of_one(weight / self.weight, bins.len() > 1);
        let (unfollowed, (least, most)) = self.unfollowed();
        let can_fall = unfollowed > 0.0 && (least, most) != (value, value);
        let low = short_of_one(if can_fall { rate * (1.0 - unfollowed) } else { rate }, can_fall);
        let high = if (least..=most).contains(&value) { rate + unfollowed * (1.0 - rate) } else { rate };
        Estimate::within(rate, Interval { low, high })
    }

    fn exact_mean(&mut self) -> Option<Estimate> {
        let (moments, (unfollowed, range)) = (self.moments(), self.unfollowed());
        let (low, high) = moments.mean_range(unfollowed, range);
        let is_close = high - low <= (WIDEST_BOUNDS * moments.mean.abs()).max(SETTLED);
        is_close.then(|| Estimate::within(moments.mean, Interval { low, high }))
    }

    fn simulated_mean(&mut self) -> Estimate {
        let Moments { mean, sd, skew } = self.moments();
        let (n, bounds) = (self.weight as u64, self.histogram.bounds);
        if bounds.only().is_some() {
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
        *self.moments.get_or_insert_with(|| Moments::of(self.histogram, self.weight))
    }

    /// The lowest value whose cumulative share reaches `share`.
    fn percentile(&self, share: f64) -> f64 {
        let wanted = (share - SETTLED) * self.weight;
        let mut so_far = 0.0;
        let bins = &self.histogram.bins;
        let reaching = bins.iter().find(|bin| {
            so_far += bin.weight;
            so_far >= wanted
        });
        reaching.unwrap_or(&bins[bins.len() - 1]).value()
    }
}
