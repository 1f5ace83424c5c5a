//! Two numbers that tell exact distributions apart, however many values they have.
//!
//! A hash of the chances would change with their last digits, and with how far a tail was followed.
//! These are sums over the values, each of `ln(1 + chance ÷ floor)` times a pseudo-random number that the
//! value fixes. They move smoothly, so what rounding and an unfollowed tail can do to them has a bound.
//! Baselines hold them, so every later release must work them out in the same way.

use xxhash_rust::xxh3::xxh3_64;

/// The fine sum's floor, as a multiple of the chance left unfollowed.
const FLOOR: f64 = 1e7;
/// The share of itself by which another order of sums may move a chance.
const NOISE: f64 = 1e-11;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fingerprint {
    /// With a floor of 1, to nine decimals. It serves when the later run leaves more unfollowed.
    pub coarse: f64,
    /// With the lowest floor that means anything, to seven decimals. A rare value counts as much as a common one.
    pub fine: f64,
}

impl Fingerprint {
    /// Of values and their chances. `unfollowed` is that of the earlier run, and above 0.
    pub(super) fn of(values: &[(f64, f64)], unfollowed: f64) -> Self {
        let floor = fine_floor(unfollowed);
        values.iter().fold(Self { coarse: 0.0, fine: 0.0 }, |sums, &(value, chance)| {
            let factor = (xxh3_64(&value.to_le_bytes()) >> 11) as f64 / (1_u64 << 52) as f64 - 1.0;
            Self {
                coarse: sums.coarse + factor * chance.ln_1p(),
                fine: sums.fine + factor * (chance / floor).ln_1p(),
            }
        })
    }

    pub(super) fn rounded(self) -> Self {
        Self { coarse: (self.coarse * 1e9).round() / 1e9 + 0.0, fine: (self.fine * 1e7).round() / 1e7 + 0.0 }
    }

    /// Whether `later` is of the same distribution. Each run left some chance unfollowed.
    pub(super) fn matches(self, later: &[(f64, f64)], unfollowed: f64, later_unfollowed: f64) -> bool {
        let Self { coarse, fine } = Self::of(later, unfollowed);
        // What is unfollowed is missing from some values, and was shared out among the others.
        let astray = 2.0 * (unfollowed + later_unfollowed);
        (coarse - self.coarse).abs() <= 1e-9 + astray
            && (fine - self.fine).abs() <= 1e-7 + NOISE * later.len() as f64 + astray / fine_floor(unfollowed)
    }
}

fn fine_floor(unfollowed: f64) -> f64 {
    (FLOOR * unfollowed).min(1.0)
}
