//! Figures short enough for a square of a heatmap.

use super::{Scale, number};

/// `62%`, `<1%`, `3.25`, `12.5k`; the legend gives the miles.
pub fn brief(scale: Scale, value: f64) -> String {
    let large = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let size = value.abs();
    match large.into_iter().find(|&(least, _)| size >= least * 0.9995 && size < 1e15) {
        _ if scale == Scale::Rate => match value * 100.0 {
            f64::MIN_POSITIVE..=0.5 => "<1%".to_owned(),
            99.5..=100.0 if value < 1.0 => ">99%".to_owned(),
            percent => format!("{:.0}%", percent.abs()),
        },
        Some((least, letter)) => format!("{}{letter}", number(value / least)),
        None if (1e-9..0.005).contains(&size) => (if value < 0.0 { ">-0.01" } else { "<0.01" }).to_owned(),
        None if size < 1.0 => number((value * 100.0).round() / 100.0),
        None => number(value),
    }
}

/// A rate that only trials put at 0 or 1, moved off that end so that [`brief`] gives `<1%` or `>99%`.
pub fn short_of_certain(rate: f64) -> f64 {
    rate.clamp(f64::MIN_POSITIVE, 1.0_f64.next_down())
}

/// A difference with its sign. A rate's is in percentage points, and a distance's has its unit.
pub fn brief_change(scale: Scale, change: f64) -> String {
    let size = match (scale, change.abs()) {
        (Scale::Rate, size @ 0.095..) => number((size * 100.0).round()),
        (Scale::Rate, size) => number((size * 1000.0).round() / 10.0),
        (Scale::Miles, size) if size >= 1.0 => format!("{} mi", brief(scale, size)),
        (Scale::Miles, size) if size > 0.0 => scale.show(size),
        (_, size @ ..1.0) => number(size),
        (_, size) => brief(scale, size),
    };
    match change < 0.0 {
        _ if size == "0" => size,
        true => format!("−{size}"),
        false => format!("+{size}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_certainty_reads_as_one() {
        let shown = [0.0, 0.001, 0.005, 0.624, 0.999, 1.0].map(|rate| brief(Scale::Rate, rate));
        assert_eq!(shown, ["0%", "<1%", "<1%", "62%", ">99%", "100%"]);
    }

    #[test]
    fn amounts_stay_short() {
        let shown = [0.0, 0.001, 0.123, 12.34, 12_500.0].map(|miles| brief(Scale::Miles, miles));
        assert_eq!(shown, ["0", "<0.01", "0.12", "12.3", "12.5k"]);
    }

    #[test]
    fn a_change_too_small_to_show_has_no_sign() {
        let shown = [0.12, -0.004, -0.000_01].map(|change| brief_change(Scale::Rate, change));
        assert_eq!(shown, ["+12", "−0.4", "0"]);
    }
}
