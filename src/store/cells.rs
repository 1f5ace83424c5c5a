//! The columns of `cells.parquet`, both ways. An estimate is stored as the figures that a reader
//! wants, and its counts are worked out again from them.

use super::parquet::{Column, RowGroup};
use crate::engine::Basis;
use crate::error::Result;
use crate::format::Scale;
use crate::results::{CaseColumn, Description, Row, Totals};
use crate::stats::{Estimate, Interval, Metric, Statistic};
use crate::value::{Distance, Kind, Unit, Value};

pub const FILE: &str = "cells.parquet";

pub fn columns(description: &Description, rows: &[Row]) -> Vec<Column> {
    let grid = &description.grid;
    let mut columns = vec![Column::wholes("cell", rows.iter().map(|row| Some(row.cell as i64)))];
    for (i, axis) in grid.axes.iter().enumerate() {
        let (stride, count) = (grid.stride(i), axis.count());
        let values = rows.iter().map(|row| Some(axis.value(row.cell / stride % count)));
        columns.push(Column::values(&axis.name, axis.kind(), values));
    }
    for (i, CaseColumn { name, kind }) in description.case_columns.iter().enumerate() {
        columns.push(Column::values(name, *kind, rows.iter().map(|row| Some(row.case_values[i].clone()))));
    }
    let basis = |row: &Row| match row.basis {
        Basis::Simulated { trials } => (0, Some(trials as i64), None),
        Basis::Exact { unresolved } => (1, None, Some(unresolved)),
    };
    columns.push(Column::choices(
        "engine",
        &["simulate", "exact"],
        rows.iter().map(|row| Some(basis(row).0)),
    ));
    columns.push(Column::wholes("trials", rows.iter().map(|row| basis(row).1)));
    columns.push(Column::decimals("unresolved", rows.iter().map(|row| basis(row).2)));
    for (i, metric) in description.metrics.iter().enumerate() {
        let estimates = || rows.iter().map(|row| row.estimates[i].as_ref());
        columns.push(Column::decimals(&metric.name, estimates().map(|estimate| Some(estimate?.value()))));
        if let Some([low, high]) = metric.interval_columns() {
            let intervals: Vec<_> = estimates().map(|estimate| estimate?.interval()).collect();
            columns
                .push(Column::decimals(&low, intervals.iter().map(|interval| Some(interval.as_ref()?.low))));
            columns.push(Column::decimals(
                &high,
                intervals.iter().map(|interval| Some(interval.as_ref()?.high)),
            ));
        }
    }
    columns
}

/// The columns that hold distances.
pub fn in_miles(description: &Description) -> Vec<String> {
    let axes = description.grid.axes.iter().map(|axis| (&axis.name, axis.kind()));
    let parameters = axes.chain(description.case_columns.iter().map(|column| (&column.name, column.kind)));
    let metrics = description.metrics.iter().filter(|metric| metric.scale == Scale::Miles);
    let parameters = parameters.filter(|(_, kind)| *kind == Kind::Distance).map(|(name, _)| name.clone());
    parameters.chain(metrics.flat_map(Metric::columns)).collect()
}

/// Another metric of the same measure.
fn sibling<'a>(description: &'a Description, metric: &Metric, statistic: Statistic) -> Option<&'a Metric> {
    description.metrics.iter().find(|other| other.measure == metric.measure && other.statistic == statistic)
}

/// The columns that [`estimates`] reads.
pub fn needed_for(description: &Description, metric: &Metric) -> Vec<String> {
    let mut columns = vec!["cell".to_owned(), "trials".to_owned()];
    columns.extend(metric.columns());
    if metric.statistic == Statistic::Share {
        columns.push("unresolved".to_owned());
    }
    if metric.statistic == Statistic::Mean {
        columns.extend(sibling(description, metric, Statistic::Sd).map(|sd| sd.name.clone()));
    }
    if metric.has_interval_columns() {
        columns.extend(sibling(description, metric, Statistic::Share).map(|share| share.name.clone()));
    }
    columns
}

pub fn cells(group: &RowGroup<'_>) -> Result<Vec<usize>> {
    Ok(group.wholes("cell")?.into_iter().map(|cell| cell.unwrap_or_default() as usize).collect())
}

pub fn estimates(
    description: &Description,
    totals: &Totals,
    metric: &Metric,
    group: &RowGroup<'_>,
) -> Result<Vec<Option<Estimate>>> {
    let column =
        |name: Option<&String>| name.map_or(Ok(vec![None; group.rows()]), |name| group.decimals(name));
    let is_mean = metric.statistic == Statistic::Mean;
    let beside = |statistic, wanted: bool| {
        column(sibling(description, metric, statistic).filter(|_| wanted).map(|other| &other.name))
    };
    let ends = metric.interval_columns();
    let unresolved = column((metric.statistic == Statistic::Share).then_some(&"unresolved".to_owned()))?;
    let (lows, highs) =
        (column(ends.as_ref().map(|ends| &ends[0]))?, column(ends.as_ref().map(|ends| &ends[1]))?);
    let (shares, sds) =
        (beside(Statistic::Share, metric.has_interval_columns())?, beside(Statistic::Sd, is_mean)?);
    let (cells, trials, values) = (cells(group)?, group.wholes("trials")?, group.decimals(&metric.name)?);
    let estimate = |row: usize| {
        let value = values[row]?;
        let Some(trials) = trials[row] else {
            return Some(match (lows[row].zip(highs[row]), unresolved[row]) {
                (Some((low, high)), _) => Estimate::within(value, Interval { low, high }),
                (None, Some(unresolved)) => Estimate::share(value, unresolved),
                (None, None) => Estimate::Exact(value),
            });
        };
        // Counts are at most 10^12, so rounding undoes a division exactly.
        let n = (shares[row].unwrap_or(1.0) * trials as f64).round() as u64;
        Some(match (metric.statistic, lows[row].zip(highs[row])) {
            (Statistic::Rate(_) | Statistic::Share, _) => {
                Estimate::Rate { count: (value * n as f64).round() as u64, n }
            }
            (Statistic::Mean, Some((low, high))) => {
                Estimate::Mean { mean: value, sd: sds[row]?, n, interval: Interval { low, high } }
            }
            (Statistic::Mean, None) => Estimate::RoughMean { mean: value, sd: sds[row]?, n },
            (Statistic::Percentile(_), _) => Estimate::Seen {
                value,
                approximate: totals.binned[metric.measure].binary_search(&cells[row]).is_ok(),
            },
            (Statistic::LowerBound | Statistic::UpperBound, _) => Estimate::Exact(value),
            (Statistic::Sd | Statistic::Min | Statistic::Max, _) => {
                Estimate::Seen { value, approximate: false }
            }
        })
    };
    Ok((0..group.rows()).map(estimate).collect())
}

pub fn rows(description: &Description, totals: &Totals, group: &RowGroup<'_>) -> Result<Vec<Row>> {
    let bases =
        group.wholes("trials")?.into_iter().zip(group.decimals("unresolved")?).map(|basis| match basis {
            (Some(trials), _) => Basis::Simulated { trials: trials as u64 },
            (None, unresolved) => Basis::Exact { unresolved: unresolved.unwrap_or_default() },
        });
    let row = |(cell, basis)| Row {
        cell,
        case_values: Vec::new(),
        basis,
        estimates: Vec::with_capacity(description.metrics.len()),
    };
    let mut rows: Vec<Row> = cells(group)?.into_iter().zip(bases).map(row).collect();
    for column in &description.case_columns {
        rows.iter_mut().zip(values(column, group)?).for_each(|(row, value)| row.case_values.push(value));
    }
    for metric in &description.metrics {
        let estimates = estimates(description, totals, metric, group)?;
        rows.iter_mut().zip(estimates).for_each(|(row, estimate)| row.estimates.push(estimate));
    }
    Ok(rows)
}

fn values(CaseColumn { name, kind }: &CaseColumn, group: &RowGroup<'_>) -> Result<Vec<Value>> {
    fn all<T: Default>(column: Vec<Option<T>>, value: impl Fn(T) -> Value) -> Vec<Value> {
        column.into_iter().map(|entry| value(entry.unwrap_or_default())).collect()
    }
    let distance = |miles| Value::Distance(Distance::new(miles, Unit::Mile).unwrap_or(Distance::MAX));
    Ok(match kind {
        Kind::Whole => all(group.wholes(name)?, |whole| Value::Whole(whole as i32)),
        Kind::Decimal => all(group.decimals(name)?, Value::Decimal),
        Kind::Distance => all(group.decimals(name)?, distance),
        Kind::Truth => all(group.truths(name)?, Value::Truth),
        Kind::Label | Kind::List => all(group.texts(name)?, |text| Value::Label(text.into())),
    })
}
