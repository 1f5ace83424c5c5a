//! Reading an `[[expect]]`, and fitting it to the grid.

use super::document::{Content, Item, TomlTable};
use super::layout::Layout;
use super::question_keys::{Reader, average_over, axes_averaged, long_axis};
use super::scope::Scope;
use super::values::Constants;
use super::{CellSet, Claim, Expectation, Grid};
use crate::error::{Error, Place, Result};

const CLAIMS: [&str; 5] = ["between", "at_least", "at_most", "rises_with", "falls_with"];

pub struct WrittenExpectation {
    pub name: String,
    metric: usize,
    claim: WrittenClaim,
    pub scope: Scope,
    average_over: Vec<Place>,
}

enum WrittenClaim {
    Within { low: Option<f64>, high: Option<f64> },
    Trend { axis: Place, rises: bool },
}

impl WrittenExpectation {
    pub fn read(reader: &Reader, root: &TomlTable, table: &TomlTable) -> Result<Self> {
        table.allow_only(
            "an expectation",
            &[&["name", "metric", "where", "average_over"][..], &CLAIMS].concat(),
        )?;
        let metric = reader.required_metric(table)?;
        let bound = |item: Option<&Item>| item.map(|item| reader.bound(metric, item)).transpose();
        let trend =
            |item: &Item, rises| item.text().map(|_| WrittenClaim::Trend { axis: item.place.clone(), rises });
        let claim = match CLAIMS.map(|key| table.get(key)) {
            [Some(item), None, None, None, None] => match &item.content {
                Content::List(ends) if ends.len() == 2 => {
                    WrittenClaim::Within { low: bound(ends.first())?, high: bound(ends.last())? }
                }
                _ => return Err(item.should_be("two bounds, such as [0.4, 0.6]")),
            },
            [None, low, high, None, None] if low.or(high).is_some() => {
                WrittenClaim::Within { low: bound(low)?, high: bound(high)? }
            }
            [None, None, None, Some(item), None] => trend(item, true)?,
            [None, None, None, None, Some(item)] => trend(item, false)?,
            _ => {
                let cause = "an expectation needs one of `between`, `at_least`, `at_most`, `rises_with` and `falls_with`";
                return Err(Error::at(&table.place, cause).remedy("give each claim an [[expect]] of its own"));
            }
        };
        if matches!(claim, WrittenClaim::Within { low: Some(low), high: Some(high) } if low > high) {
            let place = table.get("between").map_or(&table.place, |item| &item.place);
            return Err(Error::at(place, "these bounds run backward: the lower one is above the upper"));
        }
        let scope = Scope::read(reader.contest, root, table.get("where"))?;
        Ok(Self {
            name: reader.name(table, metric, &CLAIMS, String::new())?,
            metric,
            claim,
            scope,
            average_over: axes_averaged(table)?,
        })
    }

    /// The metric that it holds within bounds, unless it claims a trend.
    pub fn bounded_metric(&self) -> Option<usize> {
        matches!(self.claim, WrittenClaim::Within { .. }).then_some(self.metric)
    }

    pub fn fit(&self, layout: &Layout, constants: &Constants<'_>) -> Result<Expectation> {
        let cells = self.scope.cells(layout, constants)?;
        let claim = match &self.claim {
            &WrittenClaim::Within { low, high } => Claim::Within { low, high },
            WrittenClaim::Trend { axis: name, rises } => {
                let axis = long_axis(&layout.grid, name)?;
                if !has_pair_along(&layout.grid, &cells, axis) {
                    return Err(Error::at(
                        name,
                        format!("`where` leaves no two cells that differ only in `{}`", name.text()),
                    ));
                }
                if *rises { Claim::RisesWith(axis) } else { Claim::FallsWith(axis) }
            }
        };
        let along = match claim {
            Claim::Within { .. } => None,
            Claim::RisesWith(axis) | Claim::FallsWith(axis) => Some(axis),
        };
        Ok(Expectation {
            average_over: average_over(&layout.grid, &self.average_over, along)?,
            name: self.name.clone(),
            metric: self.metric,
            claim,
            scope: self.scope.to_string(),
            cells,
        })
    }
}

fn has_pair_along(grid: &Grid, cells: &CellSet, axis: usize) -> bool {
    let (stride, count) = (grid.stride(axis), grid.axes[axis].count());
    grid.lines(axis)
        .any(|first| (0..count).filter(|position| cells.contains(first + position * stride)).nth(1).is_some())
}
