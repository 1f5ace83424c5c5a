//! One measure as a table with bars.

use std::fmt;

use super::rows::Rows;
use crate::format::{self, Align, Scale, TextTable, printable};
use crate::lang::Measure;
use crate::results::Bar;
use crate::stats::{Estimate, Interval, Statistic};
use crate::value::{Kind, on_paper};

const LONGEST_BAR: f64 = 32.0;

pub struct Section<'a> {
    pub measure: &'a Measure,
    pub bars: &'a [Bar],
    pub figures: Vec<(Statistic, Estimate)>,
}

impl Section<'_> {
    fn figure(&self, wanted: Statistic) -> Option<Estimate> {
        self.figures.iter().find(|(statistic, _)| *statistic == wanted).map(|&(_, estimate)| estimate)
    }

    fn labels(&self) -> TextTable {
        let rows: Vec<(&str, f64)> = match self.measure.kind {
            Kind::Truth => vec![("true", 1.0), ("false", 0.0)],
            _ => self.measure.labels.iter().map(String::as_str).zip((0..).map(f64::from)).collect(),
        };
        let likeliest = self.bars.iter().map(|bar| bar.probability).fold(0.0, f64::max);
        let mut table = TextTable::new([Align::Left, Align::Right, Align::Left, Align::Left]);
        for (label, value) in rows {
            let probability =
                self.bars.iter().find(|bar| bar.value == value).map_or(0.0, |bar| bar.probability);
            let position = if self.measure.kind == Kind::Truth { 1 } else { value as usize };
            let rate = self.figure(Statistic::Rate(position));
            // The other side of a truth has the same interval, turned round.
            let is_turned = self.measure.kind == Kind::Truth && value == 0.0;
            let ends = rate.and_then(|rate| rate.interval()).map_or((0.0, 0.0), |Interval { low, high }| {
                match is_turned {
                    true => (1.0 - high, 1.0 - low),
                    false => (low, high),
                }
            });
            let (shown, error) = match (self.bars.len(), probability, ends) {
                (_, 0.0, (_, high)) if high > 0.0 => (format!("under {}", odds(high)), String::new()),
                (1, 1.0, (low, _)) if low < 1.0 => (format::over(low.min(1.0 - 1e-6)), String::new()),
                (1, 1.0, _) => ("100%".to_owned(), String::new()),
                _ => (
                    chance(probability),
                    margin(rate, |half| format!("{:.*}%", if half < 5e-5 { 4 } else { 2 }, 100.0 * half)),
                ),
            };
            table.row([label, &shown, error.trim(), &bar(probability / likeliest)]);
        }
        table
    }

    fn numbers(&self) -> TextTable {
        let values = Rows::of(self.measure.kind, self.bars);
        let rows: Vec<(String, f64)> = values.headings().zip(values.chances(self.bars)).collect();
        let likeliest = rows.iter().map(|row| row.1).fold(0.0, f64::max);
        let mut table = TextTable::new([Align::Right, Align::Right, Align::Right, Align::Right, Align::Left]);
        table.row(["", "chance", "at least", "at most"]);
        let total = |some: &[(String, f64)]| match some.len() == rows.len() {
            true => "100%".to_owned(),
            false => chance(some.iter().map(|row| row.1).sum()),
        };
        for (position, (name, probability)) in rows.iter().enumerate() {
            let (at_least, at_most) = (total(&rows[position..]), total(&rows[..=position]));
            table.row([
                name,
                &total(&rows[position..=position]),
                &at_least,
                &at_most,
                &bar(probability / likeliest),
            ]);
        }
        table
    }

    /// A figure of a number or distance, as its summary gives it.
    pub fn shown(&self, statistic: Statistic) -> String {
        let Some(value) = self.figure(statistic).map(|estimate| estimate.value()) else {
            return "not known".to_owned();
        };
        match Scale::of(self.measure.kind) {
            Scale::Number if (1.0..1e3).contains(&value.abs()) => {
                on_paper((value * 100.0).round() / 100.0).to_string()
            }
            scale => scale.show(value),
        }
    }

    fn summary(&self) -> String {
        let scale = Scale::of(self.measure.kind);
        let error = match self.figure(Statistic::Mean) {
            Some(Estimate::RoughMean { .. }) => {
                " (rough: it rests on too few rare events for an interval)".to_owned()
            }
            mean => margin(mean, |half| scale.show(half)),
        };
        let is_binned =
            matches!(self.figure(Statistic::Percentile(50)), Some(Estimate::Seen { approximate: true, .. }));
        let about = if is_binned { "about " } else { "" };
        let [mean, sd, median, high] =
            [Statistic::Mean, Statistic::Sd, Statistic::Percentile(50), Statistic::Percentile(90)]
                .map(|statistic| self.shown(statistic));
        let is_open =
            [Statistic::Mean, Statistic::Sd].into_iter().any(|figure| self.figure(figure).is_none());
        let why = if is_open {
            "\n  Contests too unlikely to follow could move what is not known by any amount."
        } else {
            ""
        };
        format!("  mean {mean}{error}, sd {sd}, median {about}{median}, 90th percentile {about}{high}{why}")
    }
}

impl fmt::Display for Section<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Measure { name, doc, kind, .. } = self.measure;
        writeln!(f, "{}", printable(&if doc.is_empty() { name.clone() } else { format!("{name}: {doc}") }))?;
        if self.bars.is_empty() {
            return match self.figure(Statistic::Share).and_then(|share| share.interval()) {
                Some(Interval { high, .. }) if high > 0.0 => {
                    writeln!(f, "  No contest reached it; its chance is under {}.", odds(high))
                }
                _ => writeln!(f, "  No contest reached it."),
            };
        }
        if let Some(share) =
            self.figure(Statistic::Share).map(|share| share.value()).filter(|&share| share < 1.0)
        {
            writeln!(f, "  Of the {} of contests that reach it:", chance(share))?;
        }
        match kind {
            Kind::Truth | Kind::Label => write!(f, "{}", self.labels()),
            _ => writeln!(f, "{}{}", self.numbers(), self.summary()),
        }
    }
}

/// ` ± 0.3`, or nothing for a figure that is right to the digits shown.
fn margin(estimate: Option<Estimate>, show: impl Fn(f64) -> String) -> String {
    let is_open = |estimate: &Estimate| {
        !estimate.is_exact() || estimate.interval().is_some_and(|ends| ends.half_width() > 1e-6)
    };
    let interval = estimate.filter(is_open).and_then(|estimate| estimate.interval());
    interval.map_or_else(String::new, |interval| format!(" ± {}", show(interval.half_width())))
}

/// A percentage to two places. What is rarer than they can show is given as odds. It is of
/// something that has an exception, so it is never 100%.
pub fn chance(probability: f64) -> String {
    match on_paper(probability) {
        0.0 => "0%".to_owned(),
        ..1e-12 => format!("under {}", odds(probability)),
        ..5e-5 => format::one_in(probability),
        0.99995.. => ">99.99%".to_owned(),
        _ => format!("{:.2}%", 100.0 * probability),
    }
}

/// A bound on a chance, rounded to the safe side: `1 in 26,000`.
fn odds(bound: f64) -> String {
    let unit = 10_f64.powf(((1.0 / bound).log10().floor() - 1.0).max(0.0));
    match (1.0 / bound / unit).floor() * unit {
        _ if bound < 1e-12 => "1 in a trillion".to_owned(),
        contests => format::one_in(1.0 / contests),
    }
}

fn bar(share: f64) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (share * LONGEST_BAR * 8.0).round() as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}
