//! Matching the cells and metrics of two runs by name and value, whatever their order.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::outline::{AxisKeys, Outline};
use crate::format::count;

/// A way in which the table's shape differs, whatever its figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Reshaping {
    NewAxis { axis: String },
    LostAxis { axis: String },
    NewValues { axis: String, values: Vec<String> },
    LostValues { axis: String, values: Vec<String> },
    NewMetric { metric: String },
    LostMetric { metric: String },
}

/// For each cell of the later run, the same cell of the earlier.
pub struct Join {
    /// For each value of each later axis, what it adds to the earlier cell's number.
    offsets: Vec<Vec<Option<usize>>>,
    /// What the axes that only the earlier run has add.
    base: Option<usize>,
}

impl Join {
    /// An axis that only one run has is matched at the value that the other run gave its parameter.
    pub fn of(before: &Outline, after: &Outline) -> Self {
        let stride = |name: &str| -> usize {
            let later = before.axes.iter().rev().take_while(|axis| axis.name != name);
            later.map(|axis| axis.values.len()).product()
        };
        let offsets = |axis: &AxisKeys| match before.axis(&axis.name) {
            // Two runs that pin an axis at different values are there to be held against each other.
            Some(earlier) if earlier.values.len() == 1 && axis.values.len() == 1 => vec![Some(0)],
            Some(earlier) => {
                let offsets = (0..).step_by(stride(&axis.name));
                let known: FxHashMap<&String, usize> = earlier.values.iter().zip(offsets).collect();
                axis.values.iter().map(|value| known.get(value).copied()).collect()
            }
            None => {
                let fixed = before.value_of(&axis.name);
                axis.values.iter().map(|value| (Some(value.as_str()) == fixed).then_some(0)).collect()
            }
        };
        let lost = before.axes.iter().filter(|axis| after.axis(&axis.name).is_none()).map(|axis| {
            let fixed = after.value_of(&axis.name)?;
            Some(axis.values.iter().position(|value| value == fixed)? * stride(&axis.name))
        });
        Self { offsets: after.axes.iter().map(offsets).collect(), base: lost.sum() }
    }

    /// How many cells both runs have.
    pub fn cells(&self) -> usize {
        self.base.map_or(0, |_| self.offsets.iter().map(|axis| axis.iter().flatten().count()).product())
    }

    pub fn earlier(&self, mut cell: usize) -> Option<usize> {
        self.offsets.iter().rev().try_fold(self.base?, |earlier, axis| {
            let offset = axis[cell % axis.len()]?;
            cell /= axis.len();
            Some(earlier + offset)
        })
    }
}

impl Reshaping {
    pub(super) fn all_between(before: &Outline, after: &Outline) -> Vec<Self> {
        let lost = before.axes.iter().filter(|axis| after.axis(&axis.name).is_none());
        let mut all: Vec<Self> = lost.map(|axis| Self::LostAxis { axis: axis.name.clone() }).collect();
        for AxisKeys { name, values } in &after.axes {
            let Some(earlier) = before.axis(name) else {
                all.push(Self::NewAxis { axis: name.clone() });
                continue;
            };
            let some = |values: Vec<String>| (!values.is_empty()).then(|| (name.clone(), values));
            let (new, lost) = (only_in(values, &earlier.values), only_in(&earlier.values, values));
            all.extend(some(new).map(|(axis, values)| Self::NewValues { axis, values }));
            all.extend(some(lost).map(|(axis, values)| Self::LostValues { axis, values }));
        }
        all.extend(
            only_in(&after.metrics, &before.metrics).into_iter().map(|metric| Self::NewMetric { metric }),
        );
        all.extend(
            only_in(&before.metrics, &after.metrics).into_iter().map(|metric| Self::LostMetric { metric }),
        );
        all
    }
}

impl fmt::Display for Reshaping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 8;
        let listed = |values: &[String]| match values.len().saturating_sub(SHOWN) {
            0 => values.join(", "),
            more => format!("{} and {} more", values[..SHOWN].join(", "), count(more)),
        };
        match self {
            Self::NewAxis { axis } => write!(f, "the grid has a new axis, {axis}"),
            Self::LostAxis { axis } => write!(f, "the grid has lost the axis {axis}"),
            Self::NewValues { axis, values } => write!(f, "the grid has gained {axis} = {}", listed(values)),
            Self::LostValues { axis, values } => write!(f, "the grid has lost {axis} = {}", listed(values)),
            Self::NewMetric { metric } => write!(f, "the metric {metric} is new"),
            Self::LostMetric { metric } => write!(f, "the metric {metric} is gone"),
        }
    }
}

fn only_in(these: &[String], others: &[String]) -> Vec<String> {
    let others: FxHashSet<&String> = others.iter().collect();
    these.iter().filter(|one| !others.contains(one)).cloned().collect()
}
