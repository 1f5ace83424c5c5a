//! When a cell has been played enough for a sweep's `precision`.

use super::Estimate;
use super::estimate::Z_95;
use crate::engine::BATCH;

/// Precision is tested at this many trials and at each doubling,
pub const FIRST_LOOK: u64 = BATCH;
/// and last at this many.
pub const LAST_LOOK: u64 = 1_000_000_000;

/// Rates of a measure that fewer contests than this reach are not waited for.
const LEAST_SHARE: f64 = 0.01;

/// Whether every rate's 95% interval is within ± `precision` of it, in a cell of `trials` contests.
pub fn is_precise(estimates: &[Option<Estimate>], trials: u64, precision: f64) -> bool {
    covered_rates(estimates, trials).all(|(rate, _)| {
        let value = rate.value();
        rate.interval().is_none_or(|interval| (value - interval.low).max(interval.high - value) <= precision)
    })
}

/// The look at which a cell is likely to stop, judging by its first `trials` contests.
pub fn trials_needed(estimates: &[Option<Estimate>], trials: u64, precision: f64) -> u64 {
    let needed = |(rate, share): (Estimate, f64)| {
        let spread = rate.value() * (1.0 - rate.value());
        Z_95 * Z_95 * (spread + precision) / (precision * precision) / share
    };
    let most = covered_rates(estimates, trials).map(needed).fold(0.0, f64::max);
    (most.min(LAST_LOOK as f64) as u64).next_power_of_two().clamp(FIRST_LOOK, LAST_LOOK)
}

/// Each simulated rate that precision covers, with the share of contests that it is over.
fn covered_rates(estimates: &[Option<Estimate>], trials: u64) -> impl Iterator<Item = (Estimate, f64)> {
    let with_share = move |&estimate: &Estimate| match estimate {
        Estimate::Rate { n, .. } => Some((estimate, n as f64 / trials as f64)),
        _ => None,
    };
    estimates.iter().flatten().filter_map(with_share).filter(|&(_, share)| share >= LEAST_SHARE)
}
