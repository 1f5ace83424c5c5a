//! Every cell as CSV, with the columns of `cells.parquet`: the one file that `table` prints and that
//! the report and the workbench offer to download.

use std::io::Write;

use super::spreadsheet::{self, figure};
use crate::analysis::Comparison;
use crate::engine::Basis;
use crate::error::{Error, Result};
use crate::results::{Description, Results, Row};
use crate::stats::{Difference, Metric};
use crate::value::{Kind, Value};

/// A run's cells as lines of CSV. If the sweep has a `compare`, three more columns hold the
/// headline's difference and its interval.
#[derive(Clone, Copy)]
pub struct CellsCsv<'a> {
    pub description: &'a Description,
    pub comparison: Option<&'a Comparison>,
}

pub fn write_csv(results: &Results, mut out: impl Write) -> Result<()> {
    let (description, comparison) = (results.description(), Comparison::of(results)?);
    let csv = CellsCsv { description, comparison: comparison.as_ref() };
    // Only the rows tell which labels the cases come to.
    let mut cases_are_ascii = true;
    if description.case_columns.iter().any(|column| matches!(column.kind, Kind::Label | Kind::List)) {
        for row in results.rows() {
            cases_are_ascii &= row?.case_values.iter().all(|value| value.to_string().is_ascii());
        }
    }
    let labelled = description.grid.axes.iter().filter(|axis| axis.value(0).number().is_none());
    let is_ascii = cases_are_ascii
        && csv.headings().all(|name| name.is_ascii())
        && labelled.flat_map(|axis| axis.values()).all(|value| value.to_string().is_ascii());
    out.write_all(spreadsheet::byte_order_mark(is_ascii)).map_err(failed)?;
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(csv.headings()).map_err(failed)?;
    for row in results.rows() {
        writer.write_record(csv.record(&row?)).map_err(failed)?;
    }
    writer.flush().map_err(failed)
}

impl CellsCsv<'_> {
    pub fn headings(self) -> impl Iterator<Item = String> {
        let description = self.description;
        let axes = description.grid.axes.iter().map(|axis| axis.name.clone());
        let cases = description.case_columns.iter().map(|column| column.name.clone());
        let changes = self.comparison.map(|_| description.questions.change_columns(&description.metrics));
        (["cell".to_owned()].into_iter().chain(axes).chain(cases))
            .chain(["engine", "trials", "unresolved"].map(String::from))
            .chain(description.metrics.iter().flat_map(Metric::columns))
            .chain(changes.into_iter().flatten())
            .map(|name| spreadsheet::text(&name))
    }

    /// From `engine` on, no field needs quotes.
    pub fn record(self, row: &Row) -> Vec<String> {
        let (description, grid) = (self.description, &self.description.grid);
        let mut record = vec![row.cell.to_string()];
        record
            .extend(grid.axes.iter().zip(grid.positions(row.cell)).map(|(axis, at)| field(&axis.value(at))));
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
        if let Some(comparison) = self.comparison {
            let difference = comparison.difference(description, row.cell);
            let interval = difference.and_then(|Difference { interval, .. }| interval);
            let figures =
                [difference.map(|one| one.value), interval.map(|one| one.low), interval.map(|one| one.high)];
            record.extend(figures.map(figure));
        }
        record
    }
}

/// A parameter's value. Distances are in miles.
pub fn field(value: &Value) -> String {
    match (value, value.number()) {
        (Value::Truth(truth), _) => truth.to_string(),
        (_, None) => spreadsheet::text(&value.to_string()),
        (_, number) => figure(number),
    }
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
