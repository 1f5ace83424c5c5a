//! Decimals as on paper.

/// The powers of ten that an `f64` holds exactly.
pub const POWERS_OF_TEN: [f64; 23] = {
    let mut powers = [1.0; 23];
    let mut i = 1;
    while i < powers.len() {
        powers[i] = powers[i - 1] * 10.0;
        i += 1;
    }
    powers
};

/// Rounds to 12 significant digits, which removes binary noise: `3 * 0.1` becomes `0.3`.
/// It uses no logarithm, whose last bit may differ between machines.
pub fn on_paper(number: f64) -> f64 {
    let size = number.abs();
    if size == 0.0 {
        return 0.0;
    }
    if !(1e-10..1e12).contains(&size) {
        return format!("{number:.11e}").parse().unwrap_or(number);
    }
    // The binary exponent tells the place, or falls short of it by one or two.
    let exponent = |number: f64| (number.to_bits() >> 52) as usize;
    let least = (exponent(1e11).saturating_sub(exponent(size) + 1) * usize::from(SumPlaces::SLOPE)) >> 12;
    let is_short = |place: usize| usize::from(size * POWERS_OF_TEN[place] < 1e11);
    let scale = POWERS_OF_TEN[least + is_short(least) + is_short(least + 1)];
    // This is `round`, which is a slow call on processors that the program must also run on.
    let scaled = number * scale;
    (scaled + 0.5f64.next_down().copysign(scaled)) as i64 as f64 / scale
}

/// Adds, dropping what lies past the 15th digit of the larger term. Noise there would otherwise
/// lead the result when the terms cancel: `0.3 - 0.1 - 0.2` must be 0.
pub fn sum_on_paper(a: f64, b: f64) -> f64 {
    let scale = POWERS_OF_TEN.get(SumPlaces::of(a.abs().max(b.abs())));
    scale.map_or(a + b, |scale| ((a + b) * scale).round_ties_even() / scale)
}

/// The decimal places that a sum keeps. They follow from the top 16 bits of its larger term, which are
/// all but a logarithm, so that vector units find them in two steps. A term that starts with 8 or 9 may keep 14 digits.
pub struct SumPlaces;

impl SumPlaces {
    /// The top bits of the largest numbers that are sure to be below 10¹⁵.
    pub const START: u16 = 17_162;
    /// Over 4,096, it is just under log₁₀ 2.
    pub const SLOPE: u16 = 1_233;

    #[inline(always)]
    pub fn of(size: f64) -> usize {
        (usize::from(Self::START.saturating_sub((size.to_bits() >> 48) as u16)) * usize::from(Self::SLOPE))
            >> 16
    }
}

/// 1, 2 and 5 times each power of ten, rising from the first that is at least `least`.
pub fn round_steps(least: f64) -> impl Iterator<Item = f64> {
    let (least, power) = (on_paper(least), least.log10().floor().clamp(-300.0, 300.0) as i32);
    let steps =
        (power..308).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| on_paper(digit * 10_f64.powi(power))));
    steps.skip_while(move |&step| step < least)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binary_noise_goes_and_real_digits_stay() {
        assert_eq!(on_paper(3.0 * 0.1), 0.3);
        assert_eq!(on_paper(45.0 * 1.4), 63.0);
        assert_eq!(on_paper(-1.000_000_000_01), -1.000_000_000_01);
        assert_eq!(on_paper(3e-20 * 0.1), 3e-21);
        assert!(on_paper(-0.0).is_sign_positive());
    }

    #[test]
    fn twelve_digits_stay_at_every_size() {
        for (power, lead) in (-12..14).flat_map(|power| (100..1000).map(move |lead| (power, lead))) {
            let number = |rest: &str| format!("0.{lead}{rest}e{power}").parse::<f64>().unwrap();
            assert_eq!(on_paper(number("0000000073")), number("000000007"));
        }
    }

    #[test]
    fn round_steps_start_at_the_least_that_will_do() {
        assert_eq!(round_steps(0.1 * 0.2).take(4).collect::<Vec<_>>(), [0.02, 0.05, 0.1, 0.2]);
        assert_eq!([1e-6, 5.1, 1_000.0].map(|least| round_steps(least).next()), [1e-6, 10.0, 1e3].map(Some));
    }

    #[test]
    fn a_sum_keeps_fifteen_digits_or_very_nearly() {
        let tops = (1e-7f64.to_bits() >> 48)..(9e14f64.to_bits() >> 48);
        for size in tops.flat_map(|top| [top << 48, ((top + 1) << 48) - 1]).map(f64::from_bits) {
            let units = size * POWERS_OF_TEN[SumPlaces::of(size)];
            assert!((8e13..1e15).contains(&units), "{size}");
        }
    }

    #[test]
    fn terms_that_cancel_leave_no_noise() {
        assert_eq!(sum_on_paper(sum_on_paper(0.3, -0.1), -0.2), 0.0);
        assert_eq!(sum_on_paper(1_000_000.1, -1_000_000.0), 0.1);
    }
}
