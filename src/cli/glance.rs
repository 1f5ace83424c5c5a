//! Something to read in the terminal for a sweep that asks no question, and whose headline does not
//! make a small table: the odds of a lone cell, or a cut through a large grid.

use rustc_hash::FxHashMap;

use super::answers::MOST_CELLS;
use crate::analysis::{Answers, Dimension, Space, spread};
use crate::error::Result;
use crate::format::{Align, Table, printable};
use crate::report::metric_title;
use crate::results::Results;
use crate::stats::{Estimate, Statistic};

const MOST_ROWS: usize = 25;
const MOST_COLUMNS: usize = 9;

/// Empty, or ending with an empty line.
pub fn render(answers: &Answers<'_>) -> Result<String> {
    match answers.results.description().grid.cells() {
        1 => lone_cell(answers.results),
        cells if cells > MOST_CELLS && answers.finds.is_empty() && answers.comparison.is_none() => {
            cut(answers.results)
        }
        _ => Ok(String::new()),
    }
}

/// The headline, and every rate, mean and median.
fn lone_cell(results: &Results) -> Result<String> {
    let description = results.description();
    let mut table = Table::new([Align::Left, Align::Right, Align::Left]);
    for row in results.rows() {
        let metrics = description.metrics.iter().zip(row?.estimates);
        let shown = metrics.filter(|&(metric, _)| {
            metric.is_testable()
                || metric.statistic == Statistic::Percentile(50)
                || metric == description.headline()
        });
        for (metric, estimate) in shown.take(2 * MOST_ROWS) {
            let show = |value| metric.scale.show(value);
            let interval =
                estimate.filter(|estimate| !estimate.is_exact()).as_ref().and_then(Estimate::interval);
            table.row([
                metric.name.clone(),
                estimate.map_or("not reached".to_owned(), |estimate| show(estimate.value())),
                interval.map_or(String::new(), |interval| {
                    format!("({} to {})", show(interval.low), show(interval.high))
                }),
            ]);
        }
    }
    Ok(format!("{table}\n"))
}

/// The headline over the two longest axes, with the others at their most ordinary values.
fn cut(results: &Results) -> Result<String> {
    let description = results.description();
    let space = Space::of(description);
    let mut axes: Vec<&Dimension<'_>> = space.dimensions.iter().collect();
    axes.sort_by_key(|axis| std::cmp::Reverse(axis.steps()));
    let (down, across) = (axes[0], axes.get(1));
    let rows = spread(down.steps(), MOST_ROWS);
    let columns = across.map_or(vec![0], |across| spread(across.steps(), MOST_COLUMNS));
    let cell = |row: usize, column: usize| {
        down.cell(across.map_or(space.home, |across| across.cell(space.home, column)), row)
    };

    let metric = description.headline();
    let wanted = rows.iter().flat_map(|&row| columns.iter().map(move |&column| (row, column)));
    let mut entries: FxHashMap<usize, String> =
        wanted.map(|(row, column)| (cell(row, column), "–".to_owned())).collect();
    results.each_estimate(description.questions.headline, |cell, estimate| {
        if let (Some(entry), Some(estimate)) = (entries.get_mut(&cell), estimate) {
            *entry = metric.scale.show(estimate.value());
        }
    })?;

    let mut table = Table::new([Align::Left]);
    let corner =
        across.map_or(down.name().to_owned(), |across| format!("{} \\ {}", down.name(), across.name()));
    let heading = |&column: &usize| across.map_or(metric.name.clone(), |across| across.text(column));
    table.row([corner].into_iter().chain(columns.iter().map(heading)));
    for &row in &rows {
        table.row(
            [down.text(row)]
                .into_iter()
                .chain(columns.iter().map(|&column| entries[&cell(row, column)].clone())),
        );
    }
    let shown: Vec<usize> = axes.iter().take(2).map(|axis| axis.index).collect();
    let title =
        printable(&format!("{}{}", metric_title(description, metric), space.with(space.home, &shown)));
    Ok(format!("{title}\n{table}\n"))
}
