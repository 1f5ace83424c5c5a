//! The rows of a table of numbers or distances: one for each value, or for a range of them.

use crate::results::Bar;
use crate::value::{Distance, Kind, Unit, on_paper, round_steps};

/// A d100 still gets a row for each face.
const MOST_ROWS: usize = 100;
/// The rows into which more values than that are grouped.
const GROUPS: f64 = 30.0;
/// Values past the point where less than this is left share one row, in a table of over [`FEW_ROWS`].
const TAIL: f64 = 1e-4;
const FEW_ROWS: usize = 24;

pub struct Rows {
    kind: Kind,
    /// Each row's least and greatest value, rising. A tail's outer end is infinite.
    ranges: Vec<(f64, f64)>,
}

impl Rows {
    /// `bars` rise by value, and there is at least one.
    pub fn of(kind: Kind, bars: &[Bar]) -> Self {
        let tail = |from_the_end: &mut dyn Iterator<Item = &Bar>| {
            let totals = from_the_end.scan(0.0, |total, bar| {
                *total += bar.probability;
                Some(*total)
            });
            Some(totals.take_while(|&total| total < TAIL).count())
                .filter(|&count| count > 1 && bars.len() > FEW_ROWS)
        };
        let (low, rest) = bars.split_at(tail(&mut bars.iter()).unwrap_or(0));
        let (middle, high) = rest.split_at(rest.len() - tail(&mut rest.iter().rev()).unwrap_or(0));

        let first = middle[0].value;
        let width = round_steps((middle[middle.len() - 1].value - first) / GROUPS).next().unwrap_or(f64::MAX);
        let group =
            |bar: &Bar| if middle.len() > MOST_ROWS { (bar.value / width).floor() } else { bar.value };
        let groups = middle
            .chunk_by(|a, b| group(a) == group(b))
            .map(|bars| (bars[0].value, bars[bars.len() - 1].value));
        let below = low.last().map(|bar| (f64::NEG_INFINITY, bar.value));
        let above = high.first().map(|bar| (bar.value, f64::INFINITY));
        Self { kind, ranges: below.into_iter().chain(groups).chain(above).collect() }
    }

    pub fn headings(&self) -> impl Iterator<Item = String> {
        self.ranges.iter().map(|&range| match range {
            (f64::NEG_INFINITY, high) => format!("{} or less", self.value(high)),
            (low, f64::INFINITY) => format!("{} or more", self.value(low)),
            (low, high) if low == high => self.value(low),
            (low, high) => format!("{} to {}", self.value(low), self.value(high)),
        })
    }

    /// Each row's least value, of which `least` is the first's.
    pub fn thresholds(&self, least: f64) -> impl Iterator<Item = String> {
        self.ranges.iter().map(move |&(low, _)| self.value(low.max(least)))
    }

    /// Each row's share of a histogram.
    pub fn chances(&self, bars: &[Bar]) -> impl Iterator<Item = f64> {
        self.ranges.iter().map(|&(low, high)| {
            let within =
                bars.partition_point(|bar| bar.value < low)..bars.partition_point(|bar| bar.value <= high);
            bars[within].iter().fold(0.0, |sum, bar| sum + bar.probability)
        })
    }

    /// A value in full, since two rows must never look alike.
    fn value(&self, value: f64) -> String {
        match self.kind {
            Kind::Distance => {
                Distance::new(value, Unit::Mile).map_or_else(String::new, |far| far.to_string())
            }
            _ => on_paper(value).to_string(),
        }
    }
}
