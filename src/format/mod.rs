//! Figures as a designer reads them, the same in the terminal, in charts and on pages.

mod brief;
mod shell;
mod text_table;

use std::path::{Component, Path};
use std::time::Duration;

pub use brief::{brief, brief_change, short_of_certain};
pub use shell::shell_word;
pub use text_table::{Align, TextTable};

use crate::host;
use crate::value::{Kind, on_paper};

/// `1,234,567`
pub fn count(count: impl TryInto<u128>) -> String {
    grouped(&count.try_into().unwrap_or_default().to_string())
}

/// `1 cell`, `2,000 cells`
pub fn counted(number: impl TryInto<u128>, noun: &str) -> String {
    match number.try_into().unwrap_or_default() {
        1 => format!("1 {noun}"),
        number => format!("{} {noun}s", count(number)),
    }
}

/// `950`, `12.5 million`, `3 billion`
pub fn large(number: f64) -> String {
    [(1e12, "trillion"), (1e9, "billion"), (1e6, "million")]
        .into_iter()
        .find(|&(size, _)| number >= size)
        .map_or_else(
            || self::number(number.round()),
            |(size, word)| format!("{} {word}", self::number(number / size)),
        )
}

/// Three significant digits, or all of the whole part: `0.0123`, `4.5`, `12,500`.
pub fn number(number: f64) -> String {
    let size = number.abs();
    if size == 0.0 {
        return "0".to_owned();
    }
    if !(1e-6..1e15).contains(&size) {
        return format!("{number:.2e}");
    }
    let decimals = (2.0 - size.log10().floor()).max(0.0) as usize;
    let digits = format!("{size:.decimals$}");
    let digits = if decimals == 0 { &digits } else { digits.trim_end_matches('0').trim_end_matches('.') };
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    format!("{}{}{fraction}", if number < 0.0 { "-" } else { "" }, grouped(whole))
}

/// `42.5%`, `0.013%`, `1 in 60.5 million`. Only what never happens is `0%`, and only what always
/// happens is `100%`.
pub fn percent(rate: f64) -> String {
    /// Rarer events are given as odds.
    const RARE: f64 = 1e-5;
    let rest = on_paper(rate.min(1.0 - rate));
    let decimals = (1.0 - (rest * 100.0).log10().floor()) as usize;
    match (rest, rate < 0.5) {
        (..=0.0, is_rare) => (if is_rare { "0%" } else { "100%" }).to_owned(),
        (..RARE, true) => one_in(rate),
        // A rate holds only so many nines.
        (..1e-12, false) => "all but certain".to_owned(),
        (..RARE, false) => format!("all but {}", one_in(rest)),
        (..0.000_995, _) => format!("{:.decimals$}%", on_paper(rate * 100.0)),
        _ => format!("{:.1}%", on_paper(rate * 100.0)),
    }
}

/// `1 in 7,776`
pub fn one_in(rate: f64) -> String {
    match 1.0 / rate.max(f64::MIN_POSITIVE) {
        odds @ 1e15.. => format!("1 in {odds:.1e}"),
        odds => format!("1 in {}", large(odds)),
    }
}

/// The bound on a rate, short enough for a table: `<0.004%`.
pub fn under(bound: f64) -> String {
    format!("<{}%", rounded_up(bound * 100.0))
}

/// `>99.996%`
pub fn over(bound: f64) -> String {
    format!(">{}%", on_paper(100.0 - rounded_up((1.0 - bound) * 100.0)))
}

/// To one digit, of at most six decimals.
fn rounded_up(percent: f64) -> f64 {
    let unit = 10_f64.powf(percent.log10().floor().clamp(-6.0, 0.0));
    on_paper(on_paper(percent / unit).ceil() * unit)
}

/// A distance given in miles: `200 yd` under a quarter of a mile, else `3.5 mi`.
pub fn miles(miles: f64) -> String {
    const YARDS_IN_A_MILE: f64 = 1760.0;
    if miles != 0.0 && miles.abs() < 0.25 {
        format!("{} yd", number(miles * YARDS_IN_A_MILE))
    } else {
        format!("{} mi", number(miles))
    }
}

/// `40 ms`, `3.2 s`, `12 min`, `2.5 h`, `3 days`
pub fn duration(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds @ ..1.0 => format!("{:.0} ms", seconds * 1e3),
        seconds @ ..10.0 => format!("{seconds:.1} s"),
        seconds @ ..120.0 => format!("{seconds:.0} s"),
        seconds @ ..7_200.0 => format!("{:.0} min", seconds / 60.0),
        seconds @ ..172_800.0 => format!("{:.1} h", seconds / 3_600.0),
        seconds => format!("{} days", count((seconds / 86_400.0).round() as u64)),
    }
}

/// What a metric's figures are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    /// From 0 to 1.
    Rate,
    Number,
    Miles,
}

impl Scale {
    /// The scale of a measure's mean.
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Truth | Kind::Label => Self::Rate,
            Kind::Distance => Self::Miles,
            Kind::Whole | Kind::Decimal | Kind::List => Self::Number,
        }
    }

    pub fn show(self, value: f64) -> String {
        match self {
            Self::Rate => percent(value),
            Self::Number => number(value),
            Self::Miles => miles(value),
        }
    }

    /// A difference, with its sign: `+3.2 points`, `-0.5`, `+12 mi`.
    pub fn show_change(self, change: f64) -> String {
        let sign = if change > 0.0 { "+" } else { "" };
        match self {
            Self::Rate if change != 0.0 && change.abs() < 0.001 => {
                format!("{sign}{} points", number(change * 100.0))
            }
            Self::Rate => format!("{sign}{:.1} points", change * 100.0),
            Self::Number | Self::Miles => format!("{sign}{}", self.show(change)),
        }
    }

    /// A change where a heading or a note says that a rate's is in points.
    pub fn show_bare_change(self, change: f64) -> String {
        self.show_change(change).trim_end_matches(" points").to_owned()
    }
}

/// `rules/a.rules` for `sweeps/../rules/a.rules`, where that is the same file.
pub fn direct(path: &Path) -> String {
    let is_roundabout = path.components().any(|part| part == Component::ParentDir);
    let from_here = is_roundabout.then(|| host::within_working_folder(path)).flatten();
    from_here.as_deref().unwrap_or(path).display().to_string()
}

/// A designer's text with nothing in it that a terminal would act on.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn grouped(digits: &str) -> String {
    let mut grouped = String::new();
    for (i, digit) in digits.chars().enumerate() {
        if i > 0 && (digits.len() - i).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits_and_their_whole_part() {
        let shown = [0.012_345, 4.5, -99.96, 999.6, 12_500.4, 0.0].map(number);
        assert_eq!(shown, ["0.0123", "4.5", "-100", "1,000", "12,500", "0"]);
    }

    #[test]
    fn a_rare_event_is_not_shown_as_impossible() {
        assert_eq!(
            [0.0, 1e-7, 0.425, 0.9999, 1.0].map(percent),
            ["0%", "1 in 10 million", "42.5%", "99.990%", "100%"]
        );
    }

    #[test]
    fn rare_is_told_from_rarer() {
        let shown = [1.0 / 1_296.0, 1.0 / 7_776.0, 1.0 / 46_656.0, 1e-20, 1.0 - 4e-7].map(percent);
        assert_eq!(shown, ["0.077%", "0.013%", "0.0021%", "1 in 1.0e20", "all but 1 in 2.5 million"]);
        assert_eq!(
            [under(3.84e-5), under(1e-20), over(1.0 - 3.84e-5)],
            ["<0.004%", "<0.000001%", ">99.996%"]
        );
    }

    #[test]
    fn short_distances_are_in_yards() {
        assert_eq!([0.0, 200.0 / 1760.0, 0.5].map(miles), ["0 mi", "200 yd", "0.5 mi"]);
    }
}
