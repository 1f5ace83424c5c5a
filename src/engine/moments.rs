//! A histogram's mean, spread and skew, and how far unfollowed contests can move the first two.
//! Sums go in the order of the bins, so they repeat exactly.

use super::tally::Histogram;

/// An exact mean or sd is settled once it is known to this share of its size, or of 1 if that is more.
pub const SETTLED: f64 = 1e-9;
/// Rounding moves a mean by less than this share of the mean size of its values: a measured decimal has 12 digits.
const ROUNDING: f64 = 5e-12;

#[derive(Clone, Copy)]
pub struct Moments {
    pub mean: f64,
    pub sd: f64,
    pub skew: f64,
}

impl Moments {
    /// Of a histogram that has some bins, which weigh `weight` together.
    pub fn of(histogram: &Histogram, weight: f64) -> Self {
        let bins = &histogram.bins;
        if let [only] = bins[..] {
            return Self { mean: only.value(), sd: 0.0, skew: 0.0 };
        }
        // Values are scaled by a power of two, which loses nothing, so that their cubes stay finite.
        let largest = bins[0].low.abs().max(bins[bins.len() - 1].high.abs());
        let scale = f64::from_bits(largest.to_bits() >> 52 << 52).max(f64::MIN_POSITIVE);
        let shrink = 1.0 / scale;
        let terms = bins.iter().map(|bin| bin.value() * shrink * bin.weight);
        let (sum, size) = terms.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()));
        let mean = sum / weight;
        let (squares, cubes) = bins.iter().fold((0.0, 0.0), |(squares, cubes), bin| {
            let away = bin.value() * shrink - mean;
            (squares + away * away * bin.weight, cubes + away * away * away * bin.weight)
        });
        let (sd, noise) = ((squares / weight).sqrt(), ROUNDING * size / weight * scale);
        Self {
            mean: whole_within(mean * scale, noise),
            sd: whole_within(sd * scale, ROUNDING * sd * scale),
            skew: cubes / weight / (sd * sd * sd),
        }
    }

    /// The least and greatest that the mean can be, if up to `share` of the contests that reach the
    /// measure were left unfollowed, and gave anything from `low` to `high`.
    pub fn mean_range(&self, share: f64, (low, high): (f64, f64)) -> (f64, f64) {
        let drawn_to = |end: f64| self.mean + (share * end - share * self.mean);
        (drawn_to(low).min(self.mean), drawn_to(high).max(self.mean))
    }

    /// How far they can move the sd.
    pub fn sd_doubt(&self, share: f64, (low, high): (f64, f64)) -> f64 {
        let far = (self.mean - low).abs().max((high - self.mean).abs());
        (self.sd * self.sd + share * far * far).sqrt() - self.sd * (1.0 - share).sqrt()
    }
}

/// Terms that cancel leave noise, which would make a mean of 0 read as a very small one.
fn whole_within(number: f64, noise: f64) -> f64 {
    let whole = number.round() + 0.0;
    if (number - whole).abs() <= noise { whole } else { number }
}
