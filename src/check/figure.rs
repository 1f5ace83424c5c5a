//! A rate, a share or a mean in one cell, and whether two of them differ.

use crate::engine::Basis;
use crate::stats::{Estimate, Evidence, MOST_DOUBT, Metric, Statistic};

/// Above this, a baseline keeps the digits of what a figure lacks of 1.
pub const NEARLY_ONE: f64 = 0.9999;
/// What a rate can lack of 1 by rounding alone.
pub const NOISE_AT_ONE: f64 = 1e-15;
/// Results of version 0.2.0 give no bounds on a mean. So unfollowed values are allowed, beside any
/// bounds, to average this many times the largest that was followed.
const TAIL_REACH: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub estimate: Estimate,
    /// How far an exact figure may move when its tails are followed further.
    pub doubt: f64,
}

/// What the exact engine left unfollowed, as it bears on one measure in one cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unfollowed {
    of_all: f64,
    /// As a share of the contests that reach the measure.
    pub of_reaching: f64,
    largest_value: f64,
}

impl Unfollowed {
    /// For each measure. `estimates` has one for each of `metrics`, which are all of a sweep's.
    pub fn all_of(metrics: &[Metric], basis: Basis, estimates: &[Option<Estimate>]) -> Vec<Self> {
        let of_all = if let Basis::Exact { unresolved, .. } = basis { unresolved } else { 0.0 };
        let measures = metrics.iter().map(|metric| metric.measure + 1).max().unwrap_or(0);
        let mut all = vec![Self { of_all, of_reaching: of_all, largest_value: 0.0 }; measures];
        for (metric, estimate) in metrics.iter().zip(estimates) {
            let (own, value) = (&mut all[metric.measure], estimate.map_or(0.0, |estimate| estimate.value()));
            match metric.statistic {
                Statistic::Share if value > 0.0 => own.of_reaching = of_all / value,
                Statistic::Mean | Statistic::Min | Statistic::Percentile(_) | Statistic::Max
                    if value.is_finite() =>
                {
                    own.largest_value = own.largest_value.max(value.abs());
                }
                _ => {}
            }
        }
        all
    }

    pub fn figure(self, statistic: Statistic, estimate: Estimate) -> Figure {
        let doubt = match statistic {
            Statistic::Share => self.of_all,
            Statistic::Mean => self.of_reaching * self.largest_value * TAIL_REACH,
            _ => self.of_reaching,
        };
        let (value, bounds) = (estimate.value(), estimate.is_exact().then(|| estimate.interval()).flatten());
        let reach = bounds.map_or(0.0, |bounds| (value - bounds.low).max(bounds.high - value));
        Figure { estimate, doubt: doubt.max(reach) }
    }
}

impl Figure {
    /// An exact figure is given the benefit of its doubt.
    fn nearest_to(self, other: Self) -> Estimate {
        let value = self.estimate.value();
        match self.estimate.is_exact() {
            true => Estimate::Exact(other.estimate.value().max(value - self.doubt).min(value + self.doubt)),
            false => self.estimate,
        }
    }

    /// Holds a later figure against this one, which has the digits that a baseline of `format` keeps.
    pub fn against(self, later: Self, statistic: Statistic, format: u32) -> Evidence {
        if !(self.estimate.is_exact() && later.estimate.is_exact()) {
            return later
                .nearest_to(self)
                .p_value(&self.nearest_to(later))
                .map_or(Evidence::Untested, Evidence::PValue);
        }
        let (before, after) = (self.estimate.value(), later.estimate.value());
        let size = before.abs().max(after.abs());
        let decimals = 1e-9 * size.max(1.0);
        let rounding = match statistic {
            _ if format == 1 => decimals,
            Statistic::Rate(_) if before > NEARLY_ONE => 1e-5 * (1.0 - before) + 2.0 * NOISE_AT_ONE,
            // Values of both signs leave noise in a mean that is not in proportion to it.
            Statistic::Mean => decimals.min(1e-8 * size + 1e-13),
            _ => decimals.min(1e-8 * size),
        };
        match self.doubt + later.doubt {
            doubt if (after - before).abs() > rounding + doubt => Evidence::Different,
            doubt if doubt > MOST_DOUBT * size.max(1.0) => Evidence::Untested,
            _ => Evidence::Same,
        }
    }
}
