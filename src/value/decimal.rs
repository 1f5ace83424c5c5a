//! Decimals as on paper.

/// The powers of ten that an `f64` holds exactly.
const POWERS_OF_TEN: [f64; 23] = {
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
    let scale = POWERS_OF_TEN[POWERS_OF_TEN.partition_point(|power| size * power < 1e11)];
    (number * scale).round() / scale
}

#[cfg(test)]
mod tests {
    use super::on_paper;

    #[test]
    fn binary_noise_goes_and_real_digits_stay() {
        assert_eq!(on_paper(3.0 * 0.1), 0.3);
        assert_eq!(on_paper(45.0 * 1.4), 63.0);
        assert_eq!(on_paper(-1.000_000_000_01), -1.000_000_000_01);
        assert_eq!(on_paper(3e-20 * 0.1), 3e-21);
        assert!(on_paper(-0.0).is_sign_positive());
    }
}
