//! The grid of cells, which is never laid out in memory.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::keys::is_same_entry;
use crate::error::Error;
use crate::value::{Distance, Kind, Unit, Value, on_paper};

/// The name of the axis that a sweep's cases make.
pub const CASE: &str = "case";

/// Every combination of the axes' values. Cells are numbered from 0, the last axis fastest; with no
/// axis there is one cell. Cases, if there are any, are the first axis.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub axes: Vec<Axis>,
}

/// A parameter, or [`CASE`], and the distinct values that it takes. There is at least one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub name: String,
    pub(super) values: Values,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Values {
    Listed(Arc<[Point]>),
    /// `first` and `step` are whole numbers, decimals or distances, both alike. Distances are shown in `unit`.
    Stepped {
        first: Value,
        step: Value,
        count: usize,
        unit: Option<String>,
    },
}

/// A value and the designer's spelling of it: `200 yd`, `heavy_material`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub value: Value,
    pub text: String,
}

impl Axis {
    pub fn listed(name: impl Into<String>, points: impl IntoIterator<Item = Point>) -> Self {
        Self { name: name.into(), values: Values::Listed(points.into_iter().collect()) }
    }

    /// How many values it has.
    pub fn count(&self) -> usize {
        match &self.values {
            Values::Listed(points) => points.len(),
            Values::Stepped { count, .. } => *count,
        }
    }

    pub fn kind(&self) -> Kind {
        self.value(0).kind()
    }

    pub fn is_case(&self) -> bool {
        self.name == CASE
    }

    pub fn value(&self, position: usize) -> Value {
        let steps = position as i64;
        match &self.values {
            Values::Listed(points) => points[position].value.clone(),
            Values::Stepped { first, step, .. } => match (first, step) {
                (&Value::Whole(first), &Value::Whole(step)) => {
                    Value::Whole((i64::from(first) + steps * i64::from(step)) as i32)
                }
                (Value::Distance(first), Value::Distance(step)) => {
                    Value::Distance(Distance(first.0 + steps * step.0))
                }
                (&Value::Decimal(first), &Value::Decimal(step)) => {
                    Value::Decimal(decimal_step(first, step, position))
                }
                _ => first.clone(),
            },
        }
    }

    /// The value as the designer wrote it.
    pub fn text(&self, position: usize) -> String {
        match (&self.values, self.value(position)) {
            (Values::Listed(points), _) => points[position].text.clone(),
            (Values::Stepped { unit: Some(unit), .. }, Value::Distance(distance)) => Unit::named(unit)
                .map_or_else(
                    || distance.to_string(),
                    |named| format!("{} {unit}", on_paper(distance.amount(named))),
                ),
            (_, value) => value.to_string(),
        }
    }

    pub fn point(&self, position: usize) -> Point {
        Point { value: self.value(position), text: self.text(position) }
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = Value> + '_ {
        (0..self.count()).map(|position| self.value(position))
    }

    pub fn position_of(&self, value: &Value) -> Option<usize> {
        self.values().position(|own| own == *value)
    }

    /// Its positions from the lowest value to the highest; as written, if its values lie on no scale.
    pub fn rising(&self) -> Vec<usize> {
        let mut positions: Vec<usize> = (0..self.count()).collect();
        let number = |position: usize| self.value(position).number().unwrap_or_default();
        positions.sort_by(|&a, &b| number(a).total_cmp(&number(b)));
        positions
    }
}

/// `first + steps × step` as on paper, also where the two nearly cancel: `-0.3 + 3 × 0.1` is 0.
fn decimal_step(first: f64, step: f64, steps: usize) -> f64 {
    let decimals = |number: f64| number.to_string().split_once('.').map_or(0, |(_, digits)| digits.len());
    let sum = first + step * steps as f64;
    if sum.abs() * 100.0 > first.abs() {
        return on_paper(sum);
    }
    let decimals = decimals(first).max(decimals(step));
    on_paper(format!("{sum:.decimals$}").parse().unwrap_or(sum))
}

impl Grid {
    pub fn cells(&self) -> usize {
        self.axes.iter().map(Axis::count).product()
    }

    /// The position among the axes of the one with this name.
    pub fn axis_named(&self, name: &str) -> Option<usize> {
        self.axes.iter().position(|axis| axis.name == name || is_same_entry(&axis.name, name))
    }

    /// How many cells lie between neighbours along an axis.
    pub fn stride(&self, axis: usize) -> usize {
        self.axes[axis + 1..].iter().map(Axis::count).product()
    }

    /// Where a cell lies along one axis.
    pub fn position(&self, cell: usize, axis: usize) -> usize {
        cell / self.stride(axis) % self.axes[axis].count()
    }

    pub fn positions(&self, cell: usize) -> Vec<usize> {
        (0..self.axes.len()).map(|axis| self.position(cell, axis)).collect()
    }

    pub fn cell(&self, positions: &[usize]) -> usize {
        self.axes.iter().zip(positions).fold(0, |cell, (axis, position)| cell * axis.count() + position)
    }

    /// The cell that differs from `cell` only in lying at `position` along `axis`.
    pub fn moved(&self, cell: usize, axis: usize, position: usize) -> usize {
        let stride = self.stride(axis);
        cell - self.position(cell, axis) * stride + position * stride
    }

    /// The first cell of each line along `axis`, one for each combination of the other axes.
    pub fn lines(&self, axis: usize) -> impl ExactSizeIterator<Item = usize> + use<> {
        let (stride, count) = (self.stride(axis), self.axes[axis].count());
        (0..self.cells() / count).map(move |line| line / stride * stride * count + line % stride)
    }

    /// `attacker_skill = 12, range = 1 mi`; empty if there is no axis.
    pub fn describe(&self, cell: usize) -> String {
        let axes = self.axes.iter().enumerate();
        let settings = axes.map(|(i, axis)| format!("{} = {}", axis.name, axis.text(self.position(cell, i))));
        settings.collect::<Vec<_>>().join(", ")
    }

    /// An error with a note of the cell in which it arose.
    pub fn note_cell(&self, cell: usize, error: Error) -> Error {
        if self.axes.is_empty() { error } else { error.note(format!("in the cell {}", self.describe(cell))) }
    }
}
