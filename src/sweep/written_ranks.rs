//! Reading a `[[rank]]`, and fitting it to the grid.

use super::document::{Item, TomlTable};
use super::layout::Layout;
use super::question_keys::{Reader, long_axis};
use super::{Axis, Best, Costs, Grid, Rank};
use crate::error::{Error, Place, Result};
use crate::format::count;
use crate::lang::{Formula, Rules, Situation};
use crate::value::Kind;

/// The work grows with the square of the options, and in a matchup with their cube.
const MOST_OPTIONS: usize = 1_000;
const MOST_IN_A_MATCHUP: usize = 400;

pub struct WrittenRank {
    pub name: String,
    of: Place,
    against: Option<Place>,
    /// The headline, if it names none.
    metric: Option<usize>,
    best: Best,
    cost: Option<Formula>,
    is_cost_played: bool,
}

impl WrittenRank {
    pub fn read(reader: &Reader, table: &TomlTable) -> Result<Self> {
        table.allow_only("a ranking", &["name", "of", "against", "metric", "best", "cost"])?;
        let axis = |item: &Item| item.text().map(|_| item.place.clone());
        let of = axis(table.require("of", "\"unit\"")?)?;
        let cost = |item: &Item| {
            let wrong = || {
                item.should_be(&format!(
                    "a number for each option, in quotes, such as \"{}.points\"",
                    of.text()
                ))
            };
            item.text().map_err(|_| wrong())?;
            Some(reader.contest.rules().formula(&item.place)?)
                .filter(|formula| matches!(formula.kind(), Kind::Whole | Kind::Decimal))
                .ok_or_else(wrong)
        };
        let cost = table.get("cost").map(cost).transpose()?;
        let read =
            cost.iter().flat_map(Formula::parameters).filter(|id| reader.contest.parameters().contains(id));
        let mut read = read.map(|&id| reader.contest.rules().parameter(id)).filter(|parameter| {
            parameter.table.is_none() && !parameter.column.as_ref().is_some_and(|column| column.holds_names)
        });
        let is_cost_played = read.any(|parameter| parameter.name != of.text());
        Ok(Self {
            name: table.get("name").map_or(Ok(of.text()), Item::text)?.to_owned(),
            against: table.get("against").map(axis).transpose()?,
            metric: table.get("metric").map(|item| reader.metric(item)).transpose()?,
            best: table.get("best").map_or(Ok(Best::Highest), Best::read)?,
            cost,
            is_cost_played,
            of,
        })
    }

    pub fn has_cost(&self) -> bool {
        self.cost.is_some()
    }

    pub fn fit(&self, layout: &Layout, rules: &Rules) -> Result<Rank> {
        let grid = &layout.grid;
        let of = long_axis(grid, &self.of)?;
        let (most, what) = match self.against {
            Some(_) => (MOST_IN_A_MATCHUP, "a matchup"),
            None => (MOST_OPTIONS, "a ranking"),
        };
        if grid.axes[of].count() > most {
            let (name, values) = (self.of.text(), count(grid.axes[of].count()));
            let cause = format!("`{name}` has {values} values, and {what} has a limit of {}", count(most));
            return Err(Error::at(&self.of, cause).remedy("share them out among sweeps"));
        }
        let costs = |formula: &Formula| {
            let values = costs(formula, layout, rules, of)?;
            Ok::<_, Error>(Costs {
                formula: formula.place().text().to_owned(),
                values,
                are_played: self.is_cost_played,
            })
        };
        Ok(Rank {
            name: self.name.clone(),
            of,
            against: self.against.as_ref().map(|name| opposing_axis(grid, of, name)).transpose()?,
            metric: self.metric,
            best: self.best,
            costs: self.cost.as_ref().map(costs).transpose()?,
        })
    }
}

impl Best {
    pub(super) fn read(item: &Item) -> Result<Self> {
        Ok([Self::Highest, Self::Lowest][item.choice("a kind of best", &["highest", "lowest"])?])
    }
}

fn opposing_axis(grid: &Grid, of: usize, name: &Place) -> Result<usize> {
    let against = long_axis(grid, name)?;
    if against == of {
        let cause = format!("`{}` cannot be played against itself", name.text());
        return Err(Error::at(name, cause).remedy("give the other side an input and an axis of its own"));
    }
    let lacking = |has: &Axis, lacks: &Axis| {
        let position =
            (0..has.count()).find(|&position| lacks.position_of(&has.value(position)).is_none())?;
        Some(format!("`{}` has {}, and `{}` has not", has.name, has.text(position), lacks.name))
    };
    match lacking(&grid.axes[of], &grid.axes[against])
        .or_else(|| lacking(&grid.axes[against], &grid.axes[of]))
    {
        None => Ok(against),
        Some(gap) => Err(Error::at(name, format!("a matchup needs the same values on both sides: {gap}"))
            .remedy("without `against`, each option is ranked by its average over the other axes")),
    }
}

fn costs(formula: &Formula, layout: &Layout, rules: &Rules, of: usize) -> Result<Vec<f64>> {
    /// Of each other axis, so many values are tried to see that the cost does not follow it.
    const TRIED: usize = 16;
    let (grid, mut situation) = (&layout.grid, Situation::new(rules));
    let mut cost_in = |cell: usize| {
        layout.enter(cell, &mut situation)?;
        let value = situation.evaluate(formula).map_err(|error| grid.note_cell(cell, error))?;
        Ok::<_, Error>(value.number().unwrap_or_default())
    };
    let mut values = Vec::new();
    for cell in (0..grid.axes[of].count()).map(|option| grid.moved(0, of, option)) {
        let cost = cost_in(cell)?;
        for (other, axis) in grid.axes.iter().enumerate().filter(|&(other, _)| other != of) {
            for position in (1..axis.count()).rev().step_by(axis.count().div_ceil(TRIED)) {
                if cost_in(grid.moved(cell, other, position))? != cost {
                    let cause = format!(
                        "this changes with `{}`, and each `{}` needs one cost",
                        axis.name, grid.axes[of].name
                    );
                    return Err(Error::at(formula.place(), cause));
                }
            }
        }
        values.push(cost);
    }
    Ok(values)
}
