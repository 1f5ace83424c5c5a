//! Figures as people read them.

use serde::Serialize;

/// What a metric's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// A share from 0 to 1.
    Rate,
    Number,
    Miles,
}

impl Unit {
    /// A value for a sentence or a chart: `62%`, `<1%`, `3.25`, `1,000 mi`. A rate reads 0% or 100%
    /// only if it is.
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Rate => percent(value, 0),
            Self::Number => figure(value),
            Self::Miles => format!("{} mi", figure(value)),
        }
    }

    /// As [`Unit::show`], with a tenth of a percent.
    pub fn precise(self, value: f64) -> String {
        match self {
            Self::Rate => percent(value, 1),
            _ => self.show(value),
        }
    }

    /// The size of a difference: `12 points`, `0.4 points`, `3 mi`.
    pub fn gap(self, difference: f64) -> String {
        match self {
            Self::Rate => {
                let points = points(difference.abs());
                format!("{points} point{}", if points == "1" { "" } else { "s" })
            }
            _ => self.show(difference.abs()),
        }
    }

    /// A difference with its sign, for a table: `+12`, `−0.4` (percentage points), `+3 mi`.
    pub fn change(self, difference: f64) -> String {
        let size = if self == Self::Rate { points(difference.abs()) } else { self.show(difference.abs()) };
        let is_nothing = !size.contains(|digit| ('1'..='9').contains(&digit));
        match (is_nothing, difference < 0.0) {
            (true, _) => size,
            (false, true) => format!("−{size}"),
            (false, false) => format!("+{size}"),
        }
    }

    /// As [`Unit::show`] in five characters or so, without the miles: `62%`, `3.25`, `12k`.
    pub fn brief(self, value: f64) -> String {
        let short = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
        match short.into_iter().find(|&(size, _)| value.abs() >= size * 0.9995) {
            _ if self == Self::Rate => percent(value, 0),
            Some((size, letter)) if value.abs() < 1e15 => format!("{}{letter}", figure(value / size)),
            _ => figure(value),
        }
    }
}

/// A count with its thousands set apart: `1,000,000`.
pub fn grouped(count: u64) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

fn percent(rate: f64, decimals: usize) -> String {
    const EXACTLY: f64 = 1e-9;
    let (percent, step) = (rate * 100.0, 0.1_f64.powi(decimals as i32));
    if rate.min(1.0 - rate) < EXACTLY {
        format!("{:.0}%", percent.abs())
    } else if percent <= step / 2.0 {
        format!("<{step:.decimals$}%")
    } else if percent >= 100.0 - step / 2.0 {
        format!(">{:.decimals$}%", 100.0 - step)
    } else {
        format!("{percent:.decimals$}%")
    }
}

fn points(difference: f64) -> String {
    trimmed(difference * 100.0, usize::from(difference < 0.095))
}

/// Three significant digits, or all the whole ones.
fn figure(value: f64) -> String {
    let size = value.abs();
    let digits = if size < 1e-12 {
        return "0".to_owned();
    } else if !(1e-4..1e15).contains(&size) {
        format!("{size:.1e}")
    } else if size >= 99.95 {
        grouped(size.round() as u64)
    } else {
        trimmed(size, (2.0 - size.log10().floor()) as usize)
    };
    if value < 0.0 { format!("−{digits}") } else { digits }
}

fn trimmed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

#[cfg(test)]
mod tests {
    use super::Unit::{Miles, Number, Rate};

    #[test]
    fn only_a_certainty_reads_as_one() {
        let shown = [0.0, 0.001, 0.005, 0.624, 0.999, 1.0].map(|rate| Rate.show(rate));
        assert_eq!(shown, ["0%", "<1%", "<1%", "62%", ">99%", "100%"]);
        assert_eq!([0.0001, 0.999].map(|rate| Rate.precise(rate)), ["<0.1%", "99.9%"]);
    }

    #[test]
    fn numbers_keep_three_digits_and_all_whole_ones() {
        let shown = [-0.012_34, 3.0, 12.34, 99.99, 12_345.6].map(|number| Number.show(number));
        assert_eq!(shown, ["−0.0123", "3", "12.3", "100", "12,346"]);
        assert_eq!(Miles.show(0.5), "0.5 mi");
        assert_eq!(Miles.brief(12_500.0), "12.5k");
    }

    #[test]
    fn a_change_too_small_to_show_has_no_sign() {
        assert_eq!([0.12, -0.004, -0.000_01].map(|change| Rate.change(change)), ["+12", "−0.4", "0"]);
        assert_eq!(Rate.gap(-0.01), "1 point");
    }
}
