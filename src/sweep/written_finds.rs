//! Reading a `[[find]]`, and fitting it to the grid.

use super::document::TomlTable;
use super::question_keys::{Reader, average_over, axes_averaged, long_axis};
use super::{Best, Find, Goal, Grid};
use crate::error::{Error, Place, Result};

const GOALS: [&str; 3] = ["reaches", "falls_to", "best"];

pub struct WrittenFind {
    pub name: String,
    metric: usize,
    along: Place,
    goal: Goal,
    average_over: Vec<Place>,
}

impl WrittenFind {
    pub fn read(reader: &Reader, table: &TomlTable) -> Result<Self> {
        table.allow_only("a find", &[&["name", "metric", "along", "average_over"][..], &GOALS].concat())?;
        let metric = reader.required_metric(table)?;
        let along = table.require("along", "\"skill\"")?;
        let goal = match GOALS.map(|key| table.get(key)) {
            [Some(item), None, None] => Goal::Reaches(reader.bound(metric, item)?),
            [None, Some(item), None] => Goal::FallsTo(reader.bound(metric, item)?),
            [None, None, Some(item)] => match Best::read(item)? {
                Best::Highest => Goal::Highest,
                Best::Lowest => Goal::Lowest,
            },
            _ => {
                return Err(Error::at(
                    &table.place,
                    "a find needs exactly one of `reaches`, `falls_to` and `best`",
                ));
            }
        };
        let name = reader.name(table, metric, &GOALS, format!(" along {}", along.text()?))?;
        Ok(Self { name, metric, along: along.place.clone(), goal, average_over: axes_averaged(table)? })
    }

    pub fn fit(&self, grid: &Grid) -> Result<Find> {
        let along = long_axis(grid, &self.along)?;
        let average_over = average_over(grid, &self.average_over, Some(along))?;
        Ok(Find { name: self.name.clone(), metric: self.metric, along, goal: self.goal, average_over })
    }
}
