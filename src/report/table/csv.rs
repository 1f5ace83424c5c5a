//! Every cell as CSV, with the columns of `cells.parquet`.

use std::io::Write;

use crate::analysis::Comparison;
use crate::engine::Basis;
use crate::error::{Error, Result};
use crate::results::{Description, Results, Row};
use crate::stats::{Difference, Metric};
use crate::value::Value;

/// If the sweep has a `compare`, three more columns hold the headline's difference and its interval.
pub fn write_csv(results: &Results, out: impl Write) -> Result<()> {
    let description = results.description();
    let comparison = Comparison::of(results)?;
    let mut writer = csv::Writer::from_writer(out);
    writer
        .write_record(headings(description, comparison.is_some()).map(|name| text(&name)))
        .map_err(failed)?;
    for row in results.rows() {
        let row = row?;
        let mut record = record(description, &row);
        if let Some(comparison) = &comparison {
            let difference = comparison.difference(description, row.cell);
            let interval = difference.and_then(|Difference { interval, .. }| interval);
            let figures =
                [difference.map(|one| one.value), interval.map(|one| one.low), interval.map(|one| one.high)];
            record.extend(figures.map(figure));
        }
        writer.write_record(record).map_err(failed)?;
    }
    writer.flush().map_err(failed)
}

fn headings(description: &Description, compares: bool) -> impl Iterator<Item = String> {
    let axes = description.grid.axes.iter().map(|axis| axis.name.clone());
    let cases = description.case_columns.iter().map(|column| column.name.clone());
    let changes = ["", "_low", "_high"].map(|end| format!("{}_change{end}", description.headline().name));
    (["cell".to_owned()].into_iter().chain(axes).chain(cases))
        .chain(["engine", "trials", "unresolved"].map(String::from))
        .chain(description.metrics.iter().flat_map(Metric::columns))
        .chain(changes.into_iter().filter(move |_| compares))
}

fn record(description: &Description, row: &Row) -> Vec<String> {
    let grid = &description.grid;
    let mut record = vec![row.cell.to_string()];
    record.extend(grid.axes.iter().zip(grid.positions(row.cell)).map(|(axis, at)| field(&axis.value(at))));
    record.extend(row.case_values.iter().map(field));
    record.extend(match row.basis {
        Basis::Simulated { trials } => ["simulate".to_owned(), trials.to_string(), String::new()],
        Basis::Exact { unresolved } => ["exact".to_owned(), String::new(), figure(Some(unresolved))],
    });
    for (metric, estimate) in description.metrics.iter().zip(&row.estimates) {
        record.push(figure(estimate.map(|estimate| estimate.value())));
        if metric.has_interval_columns() {
            let interval = estimate.and_then(|estimate| estimate.interval());
            record.extend([interval.map(|ends| ends.low), interval.map(|ends| ends.high)].map(figure));
        }
    }
    record
}

/// A number that reads back exactly, or nothing.
pub fn figure(number: Option<f64>) -> String {
    match number {
        Some(number) if number.fract() == 0.0 && number.abs() < 1e15 => number.to_string(),
        Some(number) => format!("{number:?}"),
        None => String::new(),
    }
}

/// A parameter's value. Distances are in miles.
pub fn field(value: &Value) -> String {
    value.number().map_or_else(|| text(&value.to_string()), |number| figure(Some(number)))
}

/// Text that a spreadsheet will not take for a formula.
pub fn text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_formula || text.starts_with(['\t', '\r']) { format!("'{text}") } else { text.to_owned() }
}

/// Fields as one line, without its end.
pub fn csv_line(fields: impl IntoIterator<Item = String>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(fields).expect("writing to memory cannot fail");
    let line = writer.into_inner().unwrap_or_default();
    String::from_utf8_lossy(line.strip_suffix(b"\n").unwrap_or(&line)).into_owned()
}

pub fn failed(error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot write the table: {error}"))
}
