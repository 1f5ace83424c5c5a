//! The `table` command's tables: every cell, or a game master's look-up table of one metric.

use std::io::Write;

use rustc_hash::FxHashMap;

use super::csv::{failed, write_csv};
use super::sheet::{Format, Sheet, write_sheet};
use super::spreadsheet;
use crate::analysis::{Layout, Pivot, aligned, combinations};
use crate::error::{Error, Result};
use crate::format;
use crate::report::words::{main_metrics, metric_title};
use crate::results::{Results, Row};
use crate::sweep::{Axis, Grid, column_key};
use crate::value::Kind;

/// One look-up table is held in memory whole, so it has at most this many entries.
const MOST_ENTRIES: usize = 1_000_000;
/// Every cell is listed in tables of this many rows.
const ROWS_A_TABLE: usize = 1_000;

/// Axes are named by their positions. With neither, all of them are laid out in one table; else
/// there is a table for each combination of the others.
#[derive(Clone, Copy, Debug)]
pub struct Lookup {
    pub rows: Option<usize>,
    pub columns: Option<usize>,
}

pub fn write_cells(results: &Results, format: Format, out: impl Write) -> Result<()> {
    if format == Format::Csv {
        return write_csv(results, out);
    }
    let description = &results.description().for_readers();
    let (grid, metrics) = (&description.grid, main_metrics(description));
    let line = |row: Row| {
        let headings = grid.axes.iter().zip(grid.positions(row.cell)).map(|(axis, at)| axis.text(at));
        let show = |&metric: &usize| {
            row.estimates[metric].map_or("–".to_owned(), |one| one.show(description.metrics[metric].scale))
        };
        (headings.collect(), metrics.iter().map(show).collect())
    };
    let mut rows = results.rows().peekable();
    let tables = std::iter::from_fn(|| {
        rows.peek()?;
        let rows: Result<_> = rows.by_ref().take(ROWS_A_TABLE).map(|row| row.map(line)).collect();
        let row_axes = grid.axes.iter().map(|axis| axis.name.clone()).collect();
        let columns = metrics.iter().map(|&metric| description.metrics[metric].name.clone()).collect();
        Some(rows.map(|rows| {
            (String::new(), Pivot { row_axes, column_axis: None, columns, rows, left_out: None })
        }))
    });
    let subject = "Every situation.".to_owned();
    write_sheet(
        Sheet { description, totals: results.totals(), subject, notes: Vec::new() },
        tables,
        format,
        out,
    )
}

impl Lookup {
    pub fn write_metric(
        self,
        results: &Results,
        metric: usize,
        format: Format,
        out: impl Write,
    ) -> Result<()> {
        let for_readers = results.description().for_readers();
        let description = if format == Format::Csv { results.description() } else { &for_readers };
        let (grid, values, metric) =
            (&description.grid, results.estimates(metric)?, &description.metrics[metric]);
        let shown = aligned(metric.scale, &values);
        let entry = |cell: usize| match (format, values[cell]) {
            (Format::Csv, Some(estimate)) => spreadsheet::figure(Some(estimate.value())),
            _ => shown(cell),
        };
        let (layout, others) = self.layout(grid, &[], 6)?;
        let tables = tables(grid, &layout, &others, &metric.name, entry);
        if format == Format::Csv {
            return write_as_one(grid, tables, out);
        }
        let subject = format!("{}.", metric_title(description, metric));
        let sheet = Sheet { description, totals: results.totals(), subject, notes: Vec::new() };
        write_sheet(sheet, tables.map(captioned), format, out)
    }

    /// One table's layout, and the axes that have a table for each of their combinations. The entries do
    /// not depend on `except`.
    pub(super) fn layout(
        self,
        grid: &Grid,
        except: &[usize],
        entry_width: usize,
    ) -> Result<(Layout, Vec<usize>)> {
        let layout = match (self.rows, self.columns) {
            (None, None) => Layout::fitting(grid, except, entry_width),
            (Some(rows), Some(columns)) if rows == columns => {
                let cause = format!("`{}` cannot head both the rows and the columns", grid.axes[rows].name);
                return Err(Error::new(cause));
            }
            (rows, columns) => Layout::new(rows.into_iter().collect(), columns),
        };
        let is_placed = |axis: &usize| layout.rows.contains(axis) || layout.columns == Some(*axis);
        let (placed, mut others): (Vec<usize>, Vec<usize>) = (0..grid.axes.len()).partition(is_placed);
        others.retain(|axis| grid.axes[*axis].count() > 1 && !except.contains(axis));
        if combinations(grid, &placed, 0).len() > MOST_ENTRIES {
            let cause = format!("a look-up table has a limit of {} entries", format::count(MOST_ENTRIES));
            return Err(
                Error::new(cause).remedy("choose shorter axes with --rows and --columns, or list every cell")
            );
        }
        Ok((layout, others))
    }
}

/// A table for each combination of `others`.
pub(super) fn tables<'a>(
    grid: &'a Grid,
    layout: &Layout,
    others: &[usize],
    heading: &str,
    entry: impl Fn(usize) -> String,
) -> impl Iterator<Item = (Held<'a>, Pivot)> {
    combinations(grid, others, 0).map(move |through| {
        let held = others
            .iter()
            .map(|&axis| (&grid.axes[axis].name, grid.axes[axis].text(grid.position(through, axis))));
        (held.collect(), layout.fill(grid, through, heading, &entry))
    })
}

pub(super) fn captioned((held, table): (Held, Pivot)) -> Result<(String, Pivot)> {
    Ok((held.iter().map(|(name, text)| format!("{name} = {text}")).collect::<Vec<_>>().join(", "), table))
}

/// The name and value of each axis that is the same throughout a table.
pub(super) type Held<'a> = Vec<(&'a String, String)>;

/// A spreadsheet wants one table, so what tells the tables apart becomes its first columns.
fn write_as_one<'a>(
    grid: &Grid,
    tables: impl Iterator<Item = (Held<'a>, Pivot)>,
    mut out: impl Write,
) -> Result<()> {
    let mut tables = tables.peekable();
    let Some((held, first)) = tables.peek() else { return Ok(()) };
    let names: Vec<String> = held.iter().map(|&(name, _)| name).chain(&first.row_axes).cloned().collect();
    refuse_alike(names.iter().chain(&first.columns))?;
    let axis_named = |name: &String| grid.axis_named(name).map(|axis| &grid.axes[axis]);
    let (side, top) = (
        Vec::from_iter(names.iter().filter_map(axis_named)),
        first.column_axis.as_ref().and_then(axis_named),
    );
    let mut headings: Vec<String> = names.iter().map(|name| spreadsheet::text(name)).collect();
    headings.extend(first.columns.iter().map(|text| as_written(top.map_or(Kind::Label, Axis::kind), text)));
    let is_ascii = headings.iter().all(|heading| heading.is_ascii())
        && side.iter().all(|axis| (0..axis.count()).all(|at| axis.text(at).is_ascii()));
    out.write_all(spreadsheet::byte_order_mark(is_ascii)).map_err(failed)?;
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(headings).map_err(failed)?;
    for (held, table) in tables {
        for (headings, entries) in table.rows {
            let headings = held.iter().map(|(_, text)| text).chain(&headings);
            let headings = headings.zip(&side).map(|(text, axis)| as_written(axis.kind(), text));
            let entries = entries.into_iter().map(|entry| if entry == "–" { String::new() } else { entry });
            writer.write_record(headings.chain(entries)).map_err(failed)?;
        }
    }
    writer.flush().map_err(failed)
}

/// An axis's value in the designer's spelling, which is text unless it is a plain number or truth.
pub(super) fn as_written(kind: Kind, text: &str) -> String {
    let is_plain = text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
    if is_plain && kind != Kind::Label { text.to_owned() } else { spreadsheet::text(text) }
}

fn refuse_alike<'a>(columns: impl Iterator<Item = &'a String>) -> Result<()> {
    let mut seen = FxHashMap::default();
    for column in columns {
        if let Some(first) = seen.insert(column_key(column), column) {
            return Err(Error::new(format!(
                "the columns `{first}` and `{column}` would be one to a program that ignores letter case"
            ))
            .remedy("put that axis down the side, with --rows"));
        }
    }
    Ok(())
}
