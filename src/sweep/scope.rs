//! An expectation's `where`: the cells that it is about.

use std::fmt;

use super::asked::axis_at;
use super::document::{Content, Item, Table};
use super::layout::Layout;
use super::values::{Constants, Spread};
use super::{CASE, CellSet};
use crate::error::{Error, Place, Result, suggest};
use crate::lang::{Contest, Formula, ParameterId, Situation};
use crate::value::{Kind, Value};

pub enum Scope {
    Everywhere,
    /// `{ skill = "14..16", range = "1 mi" }`
    Values(Place, Vec<Wanted>),
    /// `"attacker_skill == defender_skill + 4"`
    Condition(Formula),
}

/// An axis, or a parameter that cases set, and the values of it that are meant.
pub struct Wanted {
    pub key: Place,
    pub place: Place,
    values: WantedValues,
}

enum WantedValues {
    Cases(Vec<Value>),
    Of(Spread),
    /// The key names nothing, which is found out against the grid.
    Unknown,
}

pub enum Test {
    Between(f64, f64),
    /// Sorted.
    Numbers(Vec<f64>),
    Among(Vec<Value>),
}

impl Wanted {
    pub fn read(contest: &Contest, root: &Table, key: &Place, item: &Item) -> Result<Self> {
        let values = match contest.rules().parameter_named(key.text()) {
            _ if key.text() == CASE && root.get(CASE).is_some() => {
                WantedValues::Cases(case_names(root, item)?)
            }
            Some(parameter) => WantedValues::Of(Spread::read(contest.rules(), parameter, item)?),
            None => WantedValues::Unknown,
        };
        Ok(Self { key: key.clone(), place: item.place.clone(), values })
    }

    pub fn reads(&self, parameter: ParameterId) -> bool {
        matches!(&self.values, WantedValues::Of(spread) if spread.parameter == parameter || spread.reads().contains(&parameter))
    }

    pub fn test(&self, constants: &Constants<'_>) -> Result<Test> {
        let spread = match &self.values {
            WantedValues::Of(spread) => spread,
            WantedValues::Cases(names) => return Ok(Test::Among(names.clone())),
            WantedValues::Unknown => return Ok(Test::Among(Vec::new())),
        };
        if let Some((Some(low), Some(high))) =
            spread.ends(constants)?.map(|(low, high)| (low.number(), high.number()))
        {
            return Ok(Test::Between(low, high));
        }
        let axis = spread.axis(constants)?;
        Ok(match axis.values().map(|value| value.number()).collect::<Option<Vec<f64>>>() {
            Some(mut numbers) => {
                numbers.sort_by(f64::total_cmp);
                Test::Numbers(numbers)
            }
            None => Test::Among(axis.values().collect()),
        })
    }
}

fn case_names(root: &Table, item: &Item) -> Result<Vec<Value>> {
    let cases = root.sections(CASE)?;
    let known: Vec<&str> = cases.iter().filter_map(|case| case.get("name")?.text().ok()).collect();
    let name = |item: &Item| match item.text()? {
        name if known.contains(&name) => Ok(Value::Label(name.into())),
        name => Err(Error::at(&item.place, format!("the sweep has no case `{name}`"))
            .remedy(suggest(name, known.iter().copied()))),
    };
    match &item.content {
        Content::List(items) => items.iter().map(name).collect(),
        _ => Ok(vec![name(item)?]),
    }
}

impl Test {
    pub fn admits(&self, value: &Value) -> bool {
        match (self, value.number()) {
            (Self::Between(low, high), Some(number)) => (low..=high).contains(&&number),
            (Self::Numbers(numbers), Some(number)) => {
                numbers.get(numbers.partition_point(|&own| own < number)) == Some(&number)
            }
            (Self::Among(values), _) => values.contains(value),
            (_, None) => false,
        }
    }
}

impl Scope {
    pub fn read(contest: &Contest, root: &Table, item: Option<&Item>) -> Result<Self> {
        let Some(item) = item else { return Ok(Self::Everywhere) };
        match &item.content {
            Content::Table(table) => {
                let wanted = table.entries.iter().map(|(key, item)| Wanted::read(contest, root, key, item));
                Ok(Self::Values(item.place.clone(), wanted.collect::<Result<_>>()?))
            }
            Content::Text => match contest.rules().formula(&item.place)? {
                formula if formula.kind() == Kind::Truth => Ok(Self::Condition(formula)),
                _ => Err(item.should_be("a condition, such as \"skill >= 12\"")),
            },
            _ => Err(item.should_be("{ axis = values } or a condition in quotes")),
        }
    }

    pub fn reads(&self, parameter: ParameterId) -> bool {
        match self {
            Self::Everywhere => false,
            Self::Values(_, wanted) => wanted.iter().any(|wanted| wanted.reads(parameter)),
            Self::Condition(formula) => formula.parameters().contains(&parameter),
        }
    }

    pub fn cells(&self, layout: &Layout, constants: &Constants<'_>) -> Result<CellSet> {
        let grid = &layout.grid;
        let mut situation = Situation::new(constants.rules);
        let (place, cells) = match self {
            Self::Everywhere => return Ok(CellSet::all(grid.cells())),
            Self::Values(place, wanted) => (place, matching(wanted, layout, constants, &mut situation)?),
            Self::Condition(formula) => {
                let holds = |cell| {
                    layout.enter(cell, &mut situation)?;
                    let value = situation.evaluate(formula).map_err(|error| grid.blame(cell, error))?;
                    Ok::<_, Error>(value == Value::Truth(true))
                };
                (formula.place(), CellSet::passing(grid.cells(), holds)?)
            }
        };
        if cells.count() == 0 {
            return Err(Error::at(place, format!("`where` matches no cell: none has {self}")));
        }
        Ok(cells)
    }
}

fn matching(
    wanted: &[Wanted],
    layout: &Layout,
    constants: &Constants<'_>,
    situation: &mut Situation,
) -> Result<CellSet> {
    let grid = &layout.grid;
    let (mut on_axes, mut on_cases) = (Vec::new(), Vec::new());
    for wanted in wanted {
        match &wanted.values {
            WantedValues::Of(spread) if layout.case_parameters.contains(&spread.parameter) => {
                on_cases.push((spread.parameter, wanted.test(constants)?));
            }
            _ => {
                let (axis, test) = (axis_at(grid, &wanted.key)?, wanted.test(constants)?);
                let admitted: Vec<bool> = grid.axes[axis].values().map(|value| test.admits(&value)).collect();
                on_axes.push((grid.stride(axis), admitted));
            }
        }
    }
    CellSet::passing(grid.cells(), |cell| {
        if !on_axes.iter().all(|(stride, admitted)| admitted[cell / stride % admitted.len()]) {
            return Ok(false);
        }
        if !on_cases.is_empty() {
            layout.enter(cell, situation)?;
        }
        Ok(on_cases.iter().all(|(parameter, test)| test.admits(&situation.value(*parameter))))
    })
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Everywhere => Ok(()),
            Self::Condition(formula) => f.write_str(formula.place().text()),
            Self::Values(_, wanted) => {
                let written = |wanted: &Wanted| {
                    format!("{} = {}", wanted.key.text(), wanted.place.text().replace('"', ""))
                };
                f.write_str(&wanted.iter().map(written).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
