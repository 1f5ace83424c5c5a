//! What one cell shows of a metric. An expectation may name any metric, so each gets an interval here.

use std::f64::consts::LN_2;

use crate::results::Bar;
use crate::stats::{Confidence, Estimate, Interval, Statistic, mean_of};

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub value: f64,
    pub interval: Interval,
    pub kind: IntervalKind,
    /// Whether it has no sampling error.
    pub is_exact: bool,
    /// Its share in the interval of an average, if its error is near a bell curve.
    reach: Option<f64>,
}

/// What an interval rests on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IntervalKind {
    /// It is exact, or its error is near enough a bell curve.
    Sound,
    /// The ranks of the values seen, so that it moves in jumps.
    Ranks,
    /// The least or greatest value that was seen or followed. The true one lies from there to `bound`,
    /// which the rules prove, and which is infinite if they prove none.
    Extreme { bound: f64 },
    /// The usual formula for a mean, on too few rare events to be relied on.
    Rough,
    /// Nothing: contests that the exact engine left unfollowed could move it by any amount.
    Open,
}

impl Observation {
    pub const OPEN: Self = Self {
        value: 0.0,
        interval: Interval { low: f64::MIN, high: f64::MAX },
        kind: IntervalKind::Open,
        is_exact: true,
        reach: None,
    };

    /// `bars` is the measure's histogram, which is read only for an [`Estimate::Seen`].
    pub fn of(estimate: Estimate, statistic: Statistic, bars: &[Bar], confidence: Confidence) -> Self {
        let (value, z) = (estimate.value(), confidence.z());
        let around = |reach: f64| Interval { low: value - reach, high: value + reach };
        let (interval, kind) = match (estimate, statistic) {
            (Estimate::RoughMean { sd, n, .. }, _) => {
                (around(z * sd / (n as f64).sqrt()), IntervalKind::Rough)
            }
            (Estimate::Seen { .. }, Statistic::Percentile(percent)) => {
                (percentile(bars, f64::from(percent) / 100.0, confidence), IntervalKind::Ranks)
            }
            (Estimate::Seen { .. }, _) => (around(reach_of_sd(bars, value, z)), IntervalKind::Sound),
            _ => (sound(estimate, confidence), IntervalKind::Sound),
        };
        let is_bell = kind != IntervalKind::Ranks && !matches!(estimate, Estimate::Bounded { .. });
        let reach = is_bell.then(|| estimate.reach_in_average(interval, confidence));
        Self { value, interval, kind, is_exact: estimate.is_exact(), reach }
    }

    /// The average of independent observations, of which there is at least one.
    pub fn average(all: &[Self]) -> Self {
        let has = |test: fn(IntervalKind) -> bool| all.iter().any(|one| test(one.kind));
        let count = all.len() as f64;
        let mean = |of: &dyn Fn(&Self) -> f64| match all.iter().map(of).sum::<f64>() {
            sum if sum.is_finite() => sum / count,
            _ => all.iter().map(|one| of(one) / count).sum(),
        };
        let bound =
            |one: &Self| if let IntervalKind::Extreme { bound } = one.kind { bound } else { one.value };
        let kind = if has(|kind| kind == IntervalKind::Open) {
            return Self::OPEN;
        } else if has(|kind| matches!(kind, IntervalKind::Extreme { .. })) {
            IntervalKind::Extreme { bound: mean(&bound) }
        } else {
            all.iter()
                .map(|one| one.kind)
                .find(|&kind| kind != IntervalKind::Sound)
                .unwrap_or(IntervalKind::Sound)
        };
        // Sampling errors partly cancel, and other doubts add up. The cells' own intervals all hold too.
        let squares: f64 = all.iter().filter_map(|one| one.reach).map(|reach| reach * reach).sum();
        let value = mean_of(all.iter().map(|one| one.value));
        let end = |end: fn(Interval) -> f64, side: f64| {
            let joined = mean(&|one| if one.reach.is_some() { 0.0 } else { end(one.interval) - one.value });
            [
                value + mean(&|one| end(one.interval) - one.value),
                value + joined + side * squares.sqrt() / count,
            ]
        };
        let ([low, joined_low], [high, joined_high]) = (end(|own| own.low, -1.0), end(|own| own.high, 1.0));
        Self {
            value,
            interval: Interval { low: low.max(joined_low), high: high.min(joined_high) },
            kind,
            is_exact: all.iter().all(|one| one.is_exact),
            reach: None,
        }
    }

    /// An extreme that is not known exactly; `None` if no contest reached the measure. Its interval is
    /// for holding it against the same extreme of another cell.
    pub fn extreme(
        statistic: Statistic,
        bars: &[Bar],
        bound: Option<f64>,
        confidence: Confidence,
    ) -> Option<Self> {
        let (first, last, z) = (bars.first()?.value, bars.last()?.value, confidence.z());
        let (value, interval, open) = match (statistic, bars[0].count) {
            (Statistic::Min, Some(_)) => {
                (first, Interval { low: first, high: well_attested(bars.iter(), z) }, f64::NEG_INFINITY)
            }
            (_, Some(_)) => {
                (last, Interval { low: well_attested(bars.iter().rev(), z), high: last }, f64::INFINITY)
            }
            (Statistic::Min, None) => (first, Interval { low: f64::MIN, high: first }, f64::NEG_INFINITY),
            (_, None) => (last, Interval { low: last, high: f64::MAX }, f64::INFINITY),
        };
        Some(Self {
            value,
            interval,
            kind: IntervalKind::Extreme { bound: bound.unwrap_or(open) },
            is_exact: bars[0].count.is_none(),
            reach: None,
        })
    }

    pub fn is_rough(self) -> bool {
        self.kind == IntervalKind::Rough
    }

    /// The same with its sign turned, so that falling becomes rising.
    pub fn negated(self) -> Self {
        let interval = Interval { low: -self.interval.high, high: -self.interval.low };
        Self { value: -self.value, interval, ..self }
    }

    /// The least by which this must lie above an independent `other`.
    pub fn least_lead(self, other: Self) -> f64 {
        let (mine, theirs) = (self.value - self.interval.low, other.interval.high - other.value);
        let is_sound = self.kind == IntervalKind::Sound && other.kind == IntervalKind::Sound;
        self.value - other.value - if is_sound { mine.hypot(theirs) } else { mine + theirs }
    }
}

fn sound(estimate: Estimate, confidence: Confidence) -> Interval {
    // One event disproves "never".
    const SEEN: f64 = 1e-15;
    let value = estimate.value();
    let Interval { low, high } = estimate.interval_at(confidence).unwrap_or(Interval::point(value));
    match estimate {
        Estimate::Rate { .. } => {
            Interval { low: low.max(value.min(SEEN)), high: high.min(value.max(1.0 - SEEN)) }
        }
        _ => Interval { low, high },
    }
}

fn count(bar: &Bar) -> u64 {
    bar.count.unwrap_or_default()
}

/// From the first value whose cumulative share may reach `share` to the first whose share must.
fn percentile(bars: &[Bar], share: f64, confidence: Confidence) -> Interval {
    let cumulative = bars.iter().scan(0, |sum, bar| {
        *sum += count(bar);
        Some(*sum)
    });
    let cumulative: Vec<u64> = cumulative.collect();
    let n = cumulative.last().copied().unwrap_or_default();
    let first = |end: fn(Interval) -> f64| {
        let is_short = |&count: &u64| end(sound(Estimate::Rate { count, n }, confidence)) < share;
        bars[cumulative.partition_point(is_short).min(bars.len() - 1)].value
    };
    Interval { low: first(|shares| shares.high), high: first(|shares| shares.low) }
}

/// The most extreme value that so many contests reached that a like cell would have seen it too.
/// Of k events, all fall in one of two like cells with a chance of 2⁻ᵏ.
fn well_attested<'a>(from_the_end: impl Iterator<Item = &'a Bar>, z: f64) -> f64 {
    let (mut wanted, mut value) = (z * z / 2.0 / LN_2 + 1.0, 0.0);
    for bar in from_the_end {
        (wanted, value) = (wanted - count(bar) as f64, bar.value);
        if wanted <= 0.0 {
            break;
        }
    }
    value
}

/// By the delta method, with a second-order term for two-valued measures, where the first vanishes.
fn reach_of_sd(bars: &[Bar], sd: f64, z: f64) -> f64 {
    if sd == 0.0 {
        return 0.0;
    }
    let n = bars.iter().map(count).sum::<u64>() as f64;
    let mean: f64 = bars.iter().map(|bar| bar.value * bar.probability).sum();
    let kurtosis: f64 = bars.iter().map(|bar| ((bar.value - mean) / sd).powi(4) * bar.probability).sum();
    sd * (z * ((kurtosis - 1.0).max(0.0) / n).sqrt() / 2.0 + z * z * kurtosis / n)
}
