//! A metric's value in one cell, with all that it takes to put sampling error on it.

use std::cmp::Ordering;
use std::f64::consts::SQRT_2;

use serde::{Deserialize, Serialize};
use statrs::function::erf::{erfc, erfc_inv};

use super::binomial::Binomial;
use crate::engine::SETTLED;
use crate::format::{self, Scale};

/// The standard errors each way of a 95% interval.
pub(super) const Z_95: f64 = 1.959_963_984_540_054;

/// Whether two exact values are the same but for rounding: within 1e-9 of their size, and of their
/// distance from 1. So a rare event is not an impossible one, and a near certainty is not a certainty.
pub fn equal(a: f64, b: f64) -> bool {
    const LAST_DIGITS: f64 = 1e-14;
    let (gap, size, short_of_one) =
        ((a - b).abs(), a.abs().max(b.abs()), (1.0 - a).abs().max((1.0 - b).abs()));
    a == b || gap < SETTLED * size.min(short_of_one) || gap < LAST_DIGITS * size && a != 1.0 && b != 1.0
}

/// The mean of some values, which is 0 if they cancel but for rounding.
pub fn mean_of(values: impl Iterator<Item = f64>) -> f64 {
    const ROUNDING: f64 = 1e-13;
    let (count, sum, size) = values
        .fold((0.0, 0.0, 0.0), |(count, sum, size), value| (count + 1.0, sum + value, size + value.abs()));
    if f64::abs(sum) < ROUNDING * size { 0.0 } else { sum / count }
}

/// The order of two values, of which [`equal`] ones are equal.
pub fn compare(a: f64, b: f64) -> Ordering {
    if equal(a, b) { Ordering::Equal } else { a.total_cmp(&b) }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Estimate {
    /// A figure that the exact engine settled, or a bound that the rules prove.
    Exact(f64),
    /// A figure of the exact engine that unfollowed contests could move, but only within `interval`.
    Bounded { value: f64, interval: Interval },
    /// A rate or a share: `count` of `n` contests, where `n` is above 0.
    Rate { count: u64, n: u64 },
    /// A mean of `n` contests. Its 95% interval includes the widening towards the measure's bounds,
    /// and has no width if the rules prove the measure constant.
    Mean { mean: f64, sd: f64, n: u64, interval: Interval },
    /// A mean that rests on too few rare events for any interval to hold.
    RoughMean { mean: f64, sd: f64, n: u64 },
    /// A simulated sd, extreme or percentile, which has no interval. It is `approximate` if it is a
    /// percentile of a binned histogram.
    Seen { value: f64, approximate: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// One estimate less another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub value: f64,
    /// `None` if either estimate has none.
    pub interval: Option<Interval>,
}

/// How often an interval may miss the truth. Make one for a whole family of tests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confidence {
    z: f64,
}

impl Confidence {
    pub const NINETY_FIVE: Self = Self { z: Z_95 };

    /// Intervals that miss with chance `error`, half of it on each side.
    pub fn with_error(error: f64) -> Self {
        Self { z: SQRT_2 * erfc_inv(error.clamp(f64::MIN_POSITIVE, 1.0)) }
    }

    /// `tests` intervals that all hold, but for a chance of `error` (Bonferroni).
    pub fn shared(error: f64, tests: usize) -> Self {
        Self::with_error(error / tests.max(1) as f64)
    }

    pub fn with_z(z: f64) -> Self {
        Self { z }
    }

    /// The standard errors each way.
    pub fn z(self) -> f64 {
        self.z
    }
}

impl Interval {
    pub fn point(value: f64) -> Self {
        Self { low: value, high: value }
    }

    /// Where the interval lies against `bound`: wholly above, wholly below, or (with no width) on
    /// it. `None` if it straddles the bound.
    pub fn side_of(self, bound: f64) -> Option<Ordering> {
        let (low, high) = (compare(self.low, bound), compare(self.high, bound));
        (low == high).then_some(low)
    }

    pub fn holds(self, value: f64) -> bool {
        compare(self.low, value).is_le() && compare(self.high, value).is_ge()
    }

    /// A value that lies in it. A rate that no contest gave, or every one, is shown by its bound.
    pub fn show(self, value: f64, scale: Scale) -> String {
        match (value, scale) {
            (0.0, Scale::Rate) if self.high > 0.0 => format::under(self.high),
            (1.0, Scale::Rate) if self.low < 1.0 => format::over(self.low),
            _ => scale.show(value),
        }
    }

    pub fn half_width(self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

impl Difference {
    /// Above, below or exactly at zero; `None` if sampling error leaves it open.
    pub fn sign(self) -> Option<Ordering> {
        self.interval?.side_of(0.0)
    }
}

impl Estimate {
    /// A figure of the exact engine that surely lies within an interval.
    pub fn within(value: f64, interval: Interval) -> Self {
        if equal(interval.low, interval.high) {
            Self::Exact(value)
        } else {
            Self::Bounded { value, interval }
        }
    }

    /// A share of all contests, of which `unresolved` were left unfollowed.
    pub fn share(value: f64, unresolved: f64) -> Self {
        let (low, high) = (value * (1.0 - unresolved), (value + unresolved).min(1.0));
        Self::within(value, Interval { low, high })
    }

    /// As a table shows it.
    pub fn show(&self, scale: Scale) -> String {
        self.interval()
            .map_or_else(|| scale.show(self.value()), |interval| interval.show(self.value(), scale))
    }

    pub fn value(&self) -> f64 {
        match *self {
            Self::Rate { count, n } => count as f64 / n as f64,
            Self::Exact(value)
            | Self::Bounded { value, .. }
            | Self::Mean { mean: value, .. }
            | Self::RoughMean { mean: value, .. }
            | Self::Seen { value, .. } => value,
        }
    }

    /// Its value as a chart takes it, where a rate that was never seen otherwise is no certainty.
    pub fn charted(&self) -> f64 {
        if matches!(self, Self::Rate { .. }) { format::short_of_certain(self.value()) } else { self.value() }
    }

    /// Whether it has no sampling error.
    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Exact(_) | Self::Bounded { .. })
    }

    /// The 95% interval that tables and charts show: Wilson's for a rate.
    pub fn interval(&self) -> Option<Interval> {
        match *self {
            Self::Rate { count, n } => Some(Binomial::new(count, n).wilson(Z_95)),
            _ => self.interval_at(Confidence::NINETY_FIVE),
        }
    }

    /// The interval to decide by. A rate's comes from the likelihood ratio, which unlike Wilson's
    /// also holds for a handful of events at a high confidence.
    pub fn interval_at(&self, confidence: Confidence) -> Option<Interval> {
        match *self {
            Self::Exact(value) => Some(Interval::point(value)),
            Self::Bounded { interval, .. } => Some(interval),
            Self::Rate { count, n } => Some(Binomial::new(count, n).likelihood_interval(confidence.z)),
            Self::Mean { sd, n, interval, .. } => {
                let further = (confidence.z - Z_95) * standard_error(sd, n);
                Some(Interval { low: interval.low - further, high: interval.high + further })
            }
            Self::RoughMean { .. } | Self::Seen { .. } => None,
        }
    }

    /// Its share in the interval of an average of independent estimates, which joins these in quadrature.
    /// For a rate of a few events it is more than its own interval reaches, which stops at 0 and 1.
    pub fn reach_in_average(&self, interval: Interval, confidence: Confidence) -> f64 {
        match *self {
            // Agresti and Coull's rate, which is drawn towards a half.
            Self::Rate { count, n } => {
                let z = confidence.z;
                let rate = (count as f64 + z * z / 2.0) / (n as f64 + z * z);
                z * (rate * (1.0 - rate) / n as f64).sqrt()
            }
            _ => (self.value() - interval.low).max(interval.high - self.value()),
        }
    }

    /// `None` where there is no interval. A rate of 0 or 1 has some too.
    pub fn standard_error(&self) -> Option<f64> {
        match *self {
            Self::Exact(_) | Self::Bounded { .. } => Some(0.0),
            Self::Rate { .. } => Some(self.interval()?.half_width() / Z_95),
            Self::Mean { sd, n, .. } => Some(standard_error(sd, n)),
            Self::RoughMean { .. } | Self::Seen { .. } => None,
        }
    }

    /// This estimate less an independent one. The interval joins theirs in quadrature (Newcombe
    /// 1998, method 10). Exact values that are [`equal`] differ by 0.
    pub fn minus(&self, other: &Self, confidence: Confidence) -> Difference {
        let (a, b) = (self.value(), other.value());
        let value = if equal(a, b) { 0.0 } else { a - b };
        let interval =
            self.interval_at(confidence).zip(other.interval_at(confidence)).map(|(mine, theirs)| Interval {
                low: value - (a - mine.low).hypot(theirs.high - b),
                high: value + (mine.high - a).hypot(b - theirs.low),
            });
        Difference { value, interval }
    }

    /// The two-sided chance of a difference this large between independent estimates of one true
    /// value: a likelihood-ratio test for rates. `None` if either has no interval.
    pub fn p_value(&self, other: &Self) -> Option<f64> {
        let z = match (*self, *other) {
            (Self::Rate { count, n }, Self::Rate { count: other_count, n: other_n }) => {
                Binomial::new(count, n).z_against(Binomial::new(other_count, other_n))
            }
            (Self::Rate { count, n }, known) | (known, Self::Rate { count, n }) if known.is_exact() => {
                Binomial::new(count, n).z_against_rate(known.value())
            }
            _ => {
                // With no standard errors each way, only the widening towards the bounds is left.
                let gap = self.minus(other, Confidence { z: 0.0 }).interval?;
                let error = self.standard_error()?.hypot(other.standard_error()?);
                if gap.holds(0.0) { 0.0 } else { gap.low.max(-gap.high) / error }
            }
        };
        Some(erfc(z / SQRT_2))
    }
}

/// Of a mean, from the population's sd.
pub(super) fn standard_error(sd: f64, n: u64) -> f64 {
    sd / (n.max(2) as f64 - 1.0).sqrt()
}
