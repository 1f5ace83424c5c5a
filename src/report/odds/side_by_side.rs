//! Several rolls in one table, and one or more in a chart.

use super::bars::{Section, chance};
use super::rows::Rows;
use crate::chart::{Chart, Curves, Panel, Plot, Point, Series, Steps};
use crate::error::{Error, Result};
use crate::format::{Align, Scale, TextTable};
use crate::results::Bar;
use crate::stats::Statistic;
use crate::value::Kind;

/// Whole numbers that span no more than this are all charted, whether or not they can come up.
const MOST_FILLED: f64 = 10_000.0;

/// Each roll as it was written, and its odds.
pub type Roll<'a> = (&'a str, Section<'a>);

/// The chance of each row for each roll.
pub struct SideBySide<'a> {
    rolls: &'a [Roll<'a>],
    is_at_least: bool,
    are_numbers: bool,
    headings: Vec<String>,
    /// `[roll][row]`
    chances: Vec<Vec<f64>>,
}

impl<'a> SideBySide<'a> {
    /// Among numbers, true is 1 and false is 0. With `fills_gaps`, the rows are evenly spaced where they can be.
    pub fn of(rolls: &'a [Roll<'a>], is_at_least: bool, fills_gaps: bool) -> Result<Self> {
        if rolls.is_empty() {
            return Err(Error::new("the contest measures nothing, so there is nothing to draw"));
        }
        let has = |kind| rolls.iter().find(|(_, roll)| roll.measure.kind == kind);
        for (kind, what) in [(Kind::Label, "a label"), (Kind::Distance, "a distance")] {
            if let Some(((one, _), (other, _))) =
                has(kind).zip(rolls.iter().find(|(_, roll)| roll.measure.kind != kind))
            {
                return Err(Error::new(format!(
                    "`{one}` gives {what} and `{other}` does not, so they share no table"
                )));
            }
        }
        if let Some((name, _)) = rolls.iter().find(|(_, roll)| roll.bars.is_empty()) {
            return Err(Error::new(format!("no contest reached `{name}`, so it has no odds to show")));
        }
        let kind = [Kind::Distance, Kind::Decimal, Kind::Whole].into_iter().find(|&kind| has(kind).is_some());
        let (headings, chances) = match (kind, is_at_least) {
            (Some(kind), _) => by_number(rolls, kind, is_at_least, fills_gaps),
            (None, false) => by_label(rolls),
            (None, true) => {
                return Err(Error::new(format!(
                    "`--at-least` is for numbers, and `{}` gives none",
                    rolls[0].0
                )));
            }
        };
        Ok(Self { rolls, is_at_least, are_numbers: kind.is_some(), headings, chances })
    }

    pub fn table(&self) -> TextTable {
        let mut table = TextTable::new([if self.are_numbers { Align::Right } else { Align::Left }]);
        let corner = if self.is_at_least { "at least" } else { "" };
        table.row([corner].into_iter().chain(self.rolls.iter().map(|&(name, _)| name)));
        for (row, heading) in self.headings.iter().enumerate() {
            let entry = |chances: &Vec<f64>| match chances[row] {
                0.0 => "–".to_owned(),
                1.0 => "100%".to_owned(),
                some => chance(some),
            };
            table.row([heading.clone()].into_iter().chain(self.chances.iter().map(entry)));
        }
        let figures =
            [("mean", Statistic::Mean), ("sd", Statistic::Sd), ("median", Statistic::Percentile(50))];
        for (at, (name, statistic)) in figures.into_iter().enumerate().filter(|_| self.are_numbers) {
            if at == 0 {
                table.row([""]);
            }
            let figure = |(_, roll): &Roll| {
                if roll.measure.kind == Kind::Truth { String::new() } else { roll.shown(statistic) }
            };
            table.row([name.to_owned()].into_iter().chain(self.rolls.iter().map(figure)));
        }
        table
    }

    pub fn chart(&self, subtitle: String) -> Chart {
        let series = |(&(name, _), chances): (&Roll, &Vec<f64>)| Series {
            name: name.to_owned(),
            points: chances.iter().map(|&value| Some(Point { value, interval: None })).collect(),
        };
        let (title, along) = match self.is_at_least {
            true => ("The chance to reach each value", "at least"),
            false => ("The chance of each value", "value"),
        };
        let curves = Curves {
            metric: "chance".to_owned(),
            unit: Scale::Rate,
            steps: Steps {
                title: along.to_owned(),
                labels: self.headings.clone(),
                ordered: self.are_numbers,
            },
            legend: String::new(),
            panels: vec![Panel {
                title: String::new(),
                data: self.rolls.iter().zip(&self.chances).map(series).collect(),
            }],
        };
        Chart { title: title.to_owned(), subtitle, plot: Plot::Curves(curves) }
    }
}

fn by_number(
    rolls: &[Roll],
    kind: Kind,
    is_at_least: bool,
    fills_gaps: bool,
) -> (Vec<String>, Vec<Vec<f64>>) {
    let mut all: Vec<Bar> = rolls.iter().flat_map(|(_, roll)| roll.bars).copied().collect();
    all.sort_by(|a, b| a.value.total_cmp(&b.value));
    let (least, span) = (all[0].value, all[all.len() - 1].value - all[0].value);
    if fills_gaps && kind == Kind::Whole && span <= MOST_FILLED {
        all.extend((0..span as u32).map(|step| Bar {
            value: least + f64::from(step),
            probability: 0.0,
            count: None,
        }));
        all.sort_by(|a, b| a.value.total_cmp(&b.value));
    }
    let pooled = |same: &[Bar]| Bar { probability: same.iter().map(|bar| bar.probability).sum(), ..same[0] };
    let rows = Rows::of(kind, &all.chunk_by(|a, b| a.value == b.value).map(pooled).collect::<Vec<_>>());
    let chances_of = |(_, roll): &Roll| {
        let each: Vec<f64> = rows.chances(roll.bars).collect();
        let is_nothing = |rest: &[f64]| rest.iter().all(|&chance| chance == 0.0);
        // Only what has no exception is certain, however the sum rounds.
        let total = |row: usize| {
            let end = if is_at_least { each.len() } else { row + 1 };
            match is_nothing(&each[..row]) && is_nothing(&each[end..]) {
                true => 1.0,
                false => each[row..end].iter().sum::<f64>().min(1.0_f64.next_down()),
            }
        };
        (0..each.len()).map(total).collect()
    };
    let headings = if is_at_least { rows.thresholds(least).collect() } else { rows.headings().collect() };
    (headings, rolls.iter().map(chances_of).collect())
}

fn by_label(rolls: &[Roll]) -> (Vec<String>, Vec<Vec<f64>>) {
    let labels_of = |roll: &Section| -> Vec<(String, f64)> {
        match roll.measure.kind {
            Kind::Truth => vec![("true".to_owned(), 1.0), ("false".to_owned(), 0.0)],
            _ => roll.measure.labels.iter().cloned().zip((0..).map(f64::from)).collect(),
        }
    };
    let headings: indexmap::IndexSet<String> =
        rolls.iter().flat_map(|(_, roll)| labels_of(roll)).map(|(label, _)| label).collect();
    let chances_of = |(_, roll): &Roll| {
        let labels = labels_of(roll);
        let chance = |heading: &String| {
            let (_, value) = labels.iter().find(|(label, _)| label == heading)?;
            let bar = roll.bars.iter().find(|bar| bar.value == *value)?;
            Some(if roll.bars.len() == 1 { 1.0 } else { bar.probability.min(1.0_f64.next_down()) })
        };
        headings.iter().map(|heading| chance(heading).unwrap_or(0.0)).collect()
    };
    let chances = rolls.iter().map(chances_of).collect();
    (headings.into_iter().collect(), chances)
}
