//! The report's table of cells. The page holds its data, and `cells.js` draws it.

use maud::{Markup, PreEscaped, html};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use crate::format;
use crate::report::table::csv::{csv_line, field, text};
use crate::report::words::main_metrics;
use crate::results::{Description, Row};
use crate::stats::{Estimate, Metric, equal};

const SCRIPT: &str = include_str!("cells.js");

/// The table holds about this many figures, which keeps a page well under 5 MB.
const MOST_FIGURES: usize = 140_000;
const MOST_METRICS: usize = 40;
/// An axis with more values than this among the rows has no filter.
const MOST_CHOICES: usize = 500;
/// Longer values are cut short.
const LONGEST_TEXT: usize = 200;

/// The cells and metrics that the page has room for.
pub struct Excerpt {
    /// Rising.
    pub cells: Vec<usize>,
    metrics: Vec<usize>,
}

impl Excerpt {
    pub fn of(description: &Description) -> Self {
        let mut metrics = main_metrics(description);
        metrics.truncate(MOST_METRICS);
        let all = description.grid.cells();
        let most = MOST_FIGURES / (3 * metrics.len() + 4 * description.grid.axes.len());
        // A stride that shares no factor with the count of cells meets every value of every axis.
        let is_coprime =
            |&stride: &usize| (2..=stride).all(|factor| stride % factor != 0 || !all.is_multiple_of(factor));
        let stride = (all.div_ceil(most)..).find(is_coprime).unwrap_or(1);
        Self { cells: (0..all).step_by(stride).collect(), metrics }
    }

    pub fn table(mut self, description: &Description, rows: &FxHashMap<usize, Row>) -> Markup {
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
        let data = self.data(description, &used, rows).to_string().replace('<', "\\u003c");
        let is_rough = |row: &Row| {
            self.metrics.iter().any(|&at| matches!(row.estimates[at], Some(Estimate::RoughMean { .. })))
        };
        let has_rough_means = rows.values().any(is_rough);
        html! {
            p.note {
                @if self.cells.len() < grid.cells() {
                    "This table has " (format::count(self.cells.len())) " of the " (format::count(grid.cells()))
                    " situations, evenly spread. The rest are in cells.parquet, with every other metric. "
                } @else { "Metrics that never vary, and further percentiles, are left to cells.parquet. " }
                span.on-screen { "Click a heading to sort; point at a figure for its 95% interval. " }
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
            .scroll { table.figures.full #cells {
                thead { tr {
                    @for axis in &grid.axes { th.words { button { (breakable(&axis.name)) } } }
                    @for &metric in &self.metrics { th { button { (breakable(&description.metrics[metric].name)) } } }
                } }
                tbody #cells-rows {}
            } }
            noscript { p { "The table needs JavaScript." } }
            .controls {
                button.button #cells-previous { "Previous" }
                button.button #cells-next { "Next" }
                output #cells-count {}
                button.button #cells-download { "Download these rows as CSV" }
            }
            script #cells-data type="application/json" { (PreEscaped(data)) }
            script type="module" { (PreEscaped(SCRIPT)) }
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

    fn data(&self, description: &Description, used: &[Vec<usize>], rows: &FxHashMap<usize, Row>) -> Json {
        let grid = &description.grid;
        let metrics = || self.metrics.iter().map(|&metric| &description.metrics[metric]);
        let axes = grid.axes.iter().zip(used).map(|(axis, used)| {
            let labels: Vec<String> = used.iter().map(|&position| short(axis.text(position))).collect();
            let fields: Vec<String> =
                used.iter().map(|&position| csv_line([field(&axis.value(position))])).collect();
            json!({ "name": axis.name, "labels": labels, "fields": fields })
        });
        let ranks: Vec<FxHashMap<usize, usize>> =
            used.iter().map(|used| used.iter().copied().zip(0..).collect()).collect();
        let rows = self.cells.iter().filter_map(|cell| rows.get(cell)).map(|row| {
            let ranks: Vec<usize> =
                grid.positions(row.cell).iter().zip(&ranks).map(|(at, ranks)| ranks[at]).collect();
            let figures =
                self.metrics.iter().zip(metrics()).map(|(&at, metric)| figures(metric, row.estimates[at]));
            json!([ranks, figures.collect::<Vec<_>>()])
        });
        let names = grid.axes.iter().map(|axis| axis.name.clone()).chain(metrics().flat_map(Metric::columns));
        let about = |metric: &Metric| json!({ "name": metric.name, "unit": metric.scale, "width": metric.columns().count() });
        json!({
            "file": format!("{}.csv", description.name),
            "heading": csv_line(names.map(|name| text(&name))),
            "axes": axes.collect::<Vec<_>>(),
            "metrics": metrics().map(about).collect::<Vec<_>>(),
            "rows": rows.collect::<Vec<_>>(),
        })
    }
}

/// A value and, if the metric has them, its interval's ends, each to six digits.
fn figures(metric: &Metric, estimate: Option<Estimate>) -> Vec<Option<f64>> {
    let interval = estimate.and_then(|estimate| estimate.interval());
    let all =
        [estimate.map(|one| one.value()), interval.map(|ends| ends.low), interval.map(|ends| ends.high)];
    let rounded = all.into_iter().map(|figure| format!("{:.5e}", figure?).parse().ok());
    rounded.take(metric.columns().count()).collect()
}

fn short(mut text: String) -> String {
    text.truncate(text.floor_char_boundary(LONGEST_TEXT));
    text
}

/// A name that a narrow column may break after its underscores.
fn breakable(name: &str) -> Markup {
    html! { @for part in name.split_inclusive('_') { (part) wbr; } }
}
