//! The report's table of cells. The page holds its data, and `cells.js` draws it.

use maud::{Html, html};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use crate::analysis::Comparison;
use crate::format;
use crate::report::table::csv::{CellsCsv, csv_line};
use crate::report::words::main_metrics;
use crate::results::{Description, Row};
use crate::stats::{Estimate, equal};

const SCRIPT: &str = include_str!("cells.js");

/// The table's rows take at most about this much, which keeps a page under 5 MB.
const MOST_BYTES: usize = 3_000_000;
const BYTES_OF_A_FIGURE: usize = 20;
const MOST_METRICS: usize = 40;
/// An axis with more values than this among the rows has no filter.
const MOST_CHOICES: usize = 500;
/// Longer values are cut short.
const LONGEST_TEXT: usize = 200;

/// The cells that the page has room for, and the metrics that it shows of them.
pub struct Excerpt<'a> {
    /// Rising.
    pub cells: Vec<usize>,
    metrics: Vec<usize>,
    comparison: Option<&'a Comparison>,
}

impl<'a> Excerpt<'a> {
    pub fn of(description: &Description) -> Self {
        let mut metrics = main_metrics(description);
        metrics.truncate(MOST_METRICS);
        let all = description.grid.cells();
        let most = (MOST_BYTES / bytes_of_a_row(description)).max(1);
        // A stride that shares no factor with the count of cells meets every value of every axis.
        let is_coprime =
            |&stride: &usize| (2..=stride).all(|factor| stride % factor != 0 || !all.is_multiple_of(factor));
        let stride = (all.div_ceil(most)..).find(is_coprime).unwrap_or(1);
        Self { cells: (0..all).step_by(stride).collect(), metrics, comparison: None }
    }

    /// The download then has the comparison's columns.
    pub fn comparing(self, comparison: Option<&'a Comparison>) -> Self {
        Self { comparison, ..self }
    }

    /// It is in the words of `description`, and its download has the names of `typed`.
    pub fn table(
        mut self,
        description: &Description,
        typed: &Description,
        rows: &FxHashMap<usize, Row>,
    ) -> Html {
        let values = |metric: usize| {
            self.cells.iter().map(move |cell| rows[cell].estimates[metric].map(|one| one.value()))
        };
        let varies = |metric: usize| {
            values(metric).zip(values(metric).skip(1)).any(|pair| match pair {
                (Some(one), Some(next)) => !equal(one, next),
                (one, next) => one != next,
            })
        };
        let is_shown = |&metric: &usize| {
            metric == description.questions.headline || self.cells.len() == 1 || varies(metric)
        };
        self.metrics = self.metrics.iter().copied().filter(is_shown).collect();
        let grid = &description.grid;
        let used: Vec<Vec<usize>> =
            (0..grid.axes.len()).map(|axis| self.positions(description, axis)).collect();
        let data = self.data(description, typed, &used, rows).to_string().replace('<', "\\u003c");
        let is_rough = |row: &Row| {
            self.metrics.iter().any(|&at| matches!(row.estimates[at], Some(Estimate::RoughMean { .. })))
        };
        let has_rough_means = rows.values().any(is_rough);
        let has_intervals =
            rows.values().flat_map(|row| row.estimates.iter().flatten()).any(|one| !one.is_exact());
        html! {
            p.note {
                @if self.cells.len() < grid.cells() {
                    "This table has " (format::count(self.cells.len())) " of the " (format::count(grid.cells()))
                    " situations, evenly spread. The rest are in cells.parquet. The download has every metric. "
                } @else { "Metrics that never vary, and further percentiles, are left to the download and cells.parquet. " }
                span.on-screen { "Click a heading to sort" @if has_intervals { "; point at a figure for its 95% interval" } ". " }
                @if has_rough_means { "A mean marked ~ rests on too few rare events to have an interval." }
            }
            .controls #cells-filters {
                @for (index, (axis, used)) in grid.axes.iter().zip(&used).enumerate() {
                    @if (2..=MOST_CHOICES).contains(&used.len()) {
                        label { (axis.name) select name=(index) {
                            option value="" { "all" }
                            @for (at, &position) in used.iter().enumerate() { option value=(at) { (short(axis.text(position))) } }
                        } }
                    }
                }
            }
            .scroll.on-screen { table.figures.full #cells {
                thead { tr {
                    @for (axis, typed) in grid.axes.iter().zip(&typed.grid.axes) { th.words title=(typed.name) { button { (axis.name) } } }
                    @for &metric in &self.metrics { th title=(typed.metrics[metric].name) { button { (description.metrics[metric].name) } } }
                } }
                tbody #cells-rows {}
            } }
            #cells-paper {}
            noscript { p { "The table needs JavaScript." } }
            .controls.on-screen {
                button.button #cells-previous { "Previous" }
                button.button #cells-next { "Next" }
                output #cells-count {}
                button.button #cells-download { "Download these rows as CSV" }
            }
            script #cells-data type="application/json" { (Html::from_already_escaped(data)) }
            script type="module" { (Html::from_already_escaped_const(SCRIPT)) }
        }
    }

    /// The positions on an axis that some row has, from the lowest value.
    fn positions(&self, description: &Description, axis: usize) -> Vec<usize> {
        let mut is_used = vec![false; description.grid.axes[axis].count()];
        for &cell in &self.cells {
            is_used[description.grid.position(cell, axis)] = true;
        }
        description.grid.axes[axis].rising().into_iter().filter(|&position| is_used[position]).collect()
    }

    fn data(
        &self,
        description: &Description,
        typed: &Description,
        used: &[Vec<usize>],
        rows: &FxHashMap<usize, Row>,
    ) -> Json {
        let grid = &description.grid;
        let csv = CellsCsv { description: typed, comparison: self.comparison };
        let axes = grid.axes.iter().zip(used).map(|(axis, used)| {
            let labels: Vec<String> = used.iter().map(|&position| short(axis.text(position))).collect();
            json!({ "name": axis.name, "labels": labels })
        });
        let ranks: Vec<FxHashMap<usize, usize>> =
            used.iter().map(|used| used.iter().copied().zip(0..).collect()).collect();
        let rows = self.cells.iter().filter_map(|cell| rows.get(cell)).map(|row| {
            let ranks: Vec<usize> =
                grid.positions(row.cell).iter().zip(&ranks).map(|(at, ranks)| ranks[at]).collect();
            json!([ranks, csv_line(csv.record(row))])
        });
        let changes = if self.comparison.is_some() { 3 } else { 0 };
        let about = |&at: &usize| {
            let onward = description.metrics[at..].iter().map(|metric| metric.columns().count());
            let (metric, from_end) = (&description.metrics[at], onward.sum::<usize>() + changes);
            json!({ "name": metric.name, "unit": metric.scale, "width": metric.columns().count(), "fromEnd": from_end })
        };
        json!({
            "file": format!("{}.csv", description.name),
            "isSample": self.cells.len() < grid.cells(),
            "heading": csv_line(csv.headings()),
            "axes": axes.collect::<Vec<_>>(),
            "metrics": self.metrics.iter().map(about).collect::<Vec<_>>(),
            "rows": rows.collect::<Vec<_>>(),
        })
    }
}

/// About the most that a row takes in the page, with every column of the CSV.
fn bytes_of_a_row(description: &Description) -> usize {
    let figures = CellsCsv { description, comparison: None }.headings().count() + description.grid.axes.len();
    let labelled = description.grid.axes.iter().filter(|axis| axis.value(0).number().is_none());
    let labels = labelled.filter_map(|axis| axis.values().map(|value| value.to_string().len()).max());
    let settings =
        description.cases.iter().map(|case| case.settings.iter().map(|(_, text)| text.len()).sum());
    BYTES_OF_A_FIGURE * figures + labels.sum::<usize>() + settings.max().unwrap_or(0)
}

fn short(mut text: String) -> String {
    text.truncate(text.floor_char_boundary(LONGEST_TEXT));
    text
}
