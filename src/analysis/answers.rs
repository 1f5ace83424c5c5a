//! The answers to a sweep's own questions.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json, json};

use super::compare::{Comparison, alternative_name};
use super::find::{Found, answer_finds};
use super::played_rules::auto_would_solve;
use super::rank::Ranking;
use crate::error::Result;
use crate::results::{Answer, Description, Results};
use crate::stats::{Estimate, Metric, Statistic};
use crate::sweep::Grid;
use crate::value::Value;

/// It serialises as `ranks`, `finds` and `compare`, a row at a time.
pub struct Answers<'a> {
    pub results: &'a Results,
    pub rankings: Vec<Ranking>,
    pub finds: Vec<Found>,
    pub comparison: Option<Comparison>,
    /// Whether `--engine auto` is known to work out some cell in which a mean has no interval.
    pub auto_helps_means: bool,
}

impl<'a> Answers<'a> {
    pub fn of(results: &'a Results) -> Result<Self> {
        let auto_helps_means =
            rough_cell(results)?.is_some_and(|cell| auto_would_solve(results.description(), cell));
        Ok(Self {
            results,
            rankings: Ranking::all_of(results)?,
            finds: answer_finds(results)?,
            comparison: Comparison::of(results)?,
            auto_helps_means,
        })
    }

    /// Every answer of every find.
    pub fn rows(&self) -> impl Iterator<Item = Answer> {
        self.finds.iter().flat_map(|found| found.answers(self.results.description()))
    }
}

/// A cell in which some mean has no interval.
fn rough_cell(results: &Results) -> Result<Option<usize>> {
    let is_rough =
        |one: &Metric| one.statistic == Statistic::Mean && results.totals().rough_means[one.measure] > 0;
    let mut found = None;
    if let Some(metric) = results.description().metrics.iter().position(is_rough) {
        results.each_estimate(metric, |cell, estimate| {
            found = found.or(matches!(estimate, Some(Estimate::RoughMean { .. })).then_some(cell));
        })?;
    }
    Ok(found)
}

impl Serialize for Answers<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let description = self.results.description();
        let finds = Each(|| self.rows().map(|answer| answer_json(description, answer)));
        let compare = self.comparison.as_ref().map(|comparison| Compared {
            reference: &comparison.reference,
            summary: Each(|| {
                comparison.summaries.iter().map(|summary| {
                    let mut row = json!(summary);
                    row["instead"] = alternative_name(description, summary.alternative).into();
                    row
                })
            }),
            metric: &description.headline().name,
            cells: Each(|| {
                (0..description.grid.cells()).filter_map(|cell| {
                    let difference = comparison.difference(description, cell)?;
                    let (low, high) =
                        difference.interval.map(|interval| (interval.low, interval.high)).unzip();
                    let axes = axes_json(&description.grid, cell);
                    Some(json!({ "axes": axes, "difference": difference.value, "low": low, "high": high }))
                })
            }),
        });
        let mut map = serializer.serialize_map(Some(3))?;
        map.serialize_entry(
            "ranks",
            &Each(|| self.rankings.iter().map(|ranking| ranking.json(description))),
        )?;
        map.serialize_entry("finds", &finds)?;
        map.serialize_entry("compare", &compare)?;
        map.end()
    }
}

#[derive(Serialize)]
struct Compared<'a, Summary, Cells> {
    reference: &'a str,
    summary: Summary,
    metric: &'a str,
    cells: Cells,
}

/// A list that is made as it is written.
struct Each<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = Json>> Serialize for Each<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

fn answer_json(description: &Description, answer: Answer) -> Json {
    let find = &description.questions.finds[answer.find];
    let along = &description.grid.axes[find.along];
    let mut axes = axes_json(&description.grid, answer.line);
    for name in find.average_over.names(&description.grid).chain([&*along.name]) {
        axes.shift_remove(name);
    }
    let value = answer.position.map(|position| value_json(&along.value(position)));
    json!({ "find": find.name, "axes": axes, "along": along.name, "answer": value, "status": answer.status })
}

/// Where a cell lies, by the axes' names.
pub fn axes_json(grid: &Grid, cell: usize) -> Map<String, Json> {
    let axes = grid.axes.iter().zip(grid.positions(cell));
    axes.map(|(axis, position)| (axis.name.clone(), value_json(&axis.value(position)))).collect()
}

/// As in the tables: distances are in miles.
pub fn value_json(value: &Value) -> Json {
    match *value {
        Value::Whole(number) => number.into(),
        Value::Truth(truth) => truth.into(),
        _ => value.number().map_or_else(|| value.to_string().into(), Json::from),
    }
}
