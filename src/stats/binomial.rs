//! Intervals and tests for "so many of so many".
//!
//! The tests use the signed root of the likelihood ratio, whose normal tail at k and at k + 1 events
//! brackets the binomial's (Zubkov and Serov 2013). Moving the count by a half therefore comes close
//! to the exact test, also far out in the tails, at the cost of two logarithms.

use super::Interval;

#[derive(Clone, Copy, Debug)]
pub(super) struct Binomial {
    count: f64,
    n: f64,
}

impl Binomial {
    pub fn new(count: u64, n: u64) -> Self {
        Self { count: count as f64, n: n as f64 }
    }

    fn rate(self) -> f64 {
        self.count / self.n
    }

    fn plus(self, events: f64) -> Self {
        Self { count: self.count + events, ..self }
    }

    /// Wilson's score interval (1927).
    pub fn wilson(self, z: f64) -> Interval {
        let Self { count, n } = self;
        let centre = count + z * z / 2.0;
        let reach = z * (count * (n - count) / n + z * z / 4.0).sqrt();
        Interval {
            low: if count == 0.0 { 0.0 } else { (centre - reach) / (n + z * z) },
            high: if count == n { 1.0 } else { (centre + reach) / (n + z * z) },
        }
    }

    /// The rates that [`Self::z_against_rate`] puts within `z`.
    pub fn likelihood_interval(self, z: f64) -> Interval {
        let failures = Self { count: self.n - self.count, ..self };
        Interval { low: self.lowest_rate(z), high: 1.0 - failures.lowest_rate(z) }
    }

    fn lowest_rate(self, z: f64) -> f64 {
        if self.count == 0.0 {
            return 0.0;
        }
        let moved = self.plus(-0.5);
        let Self { count, n } = moved;
        if z <= 0.0 {
            return moved.rate();
        }
        // The deviance is convex in the log-odds, so Newton's method closes in from any start below.
        let mut log_odds = (count / (n - count)).ln() - z * (n / (count * (n - count))).sqrt();
        let rate = |log_odds: f64| (1.0 / (1.0 + (-log_odds).exp())).max(1e-300);
        for _ in 0..50 {
            let step = (moved.deviance(rate(log_odds)) - z * z) / (2.0 * (n * rate(log_odds) - count));
            log_odds -= step;
            if step.abs() < 1e-9 {
                break;
            }
        }
        rate(log_odds)
    }

    /// How many standard errors, as it were, the count lies from a known rate.
    pub fn z_against_rate(self, rate: f64) -> f64 {
        // The exact engine may leave a very rare event unfollowed, and report it as impossible.
        let rate = rate.clamp(1e-12, 1.0 - 1e-12);
        let excess = self.count - rate * self.n;
        if excess.abs() <= 0.5 { 0.0 } else { self.plus(-0.5 * excess.signum()).deviance(rate).sqrt() }
    }

    /// The same for two counts of one unknown rate: the G-test with Yates's correction.
    pub fn z_against(self, other: Self) -> f64 {
        let pooled = (self.count + other.count) / (self.n + other.n);
        let excess = self.count - pooled * self.n;
        if excess.abs() <= 0.5 {
            return 0.0;
        }
        let half = 0.5 * excess.signum();
        (self.plus(-half).deviance(pooled) + other.plus(half).deviance(pooled)).sqrt()
    }

    /// Twice the log of the likelihood ratio between the rate seen and `rate`.
    fn deviance(self, rate: f64) -> f64 {
        let excess = self.count - self.n * rate;
        let term = |seen: f64, expected: f64, excess: f64| {
            if seen > 0.0 { seen * (excess / expected).ln_1p() } else { 0.0 }
        };
        let events = term(self.count, self.n * rate, excess);
        let others = term(self.n - self.count, self.n * (1.0 - rate), -excess);
        (2.0 * (events + others)).max(0.0)
    }
}
