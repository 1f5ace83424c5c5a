//! An expectation's `where`: the cells that it is about.

use std::fmt;

use super::document::{Content, Item, TomlTable};
use super::layout::Layout;
use super::question_keys::axis_at;
use super::values::{Constants, ValueList};
use super::{CASE, CellSet};
use crate::error::{Error, Place, Result, suggest};
use crate::lang::{Contest, Formula, ParameterId, Rules, Situation};
use crate::value::{Kind, Value};

pub enum Scope {
    Everywhere,
    /// `{ skill = "14..16", range = "1 mi" }`
    Values(Place, Vec<Selector>),
    /// `"attacker_skill == defender_skill + 4"`
    Condition(Formula),
}

/// An axis, a parameter that cases set or a field of a row, and the values of it that are meant.
pub struct Selector {
    pub key: Place,
    pub place: Place,
    values: Selected,
}

enum Selected {
    Cases(Vec<Value>),
    Of(ValueList),
    /// `foe.cr`, and values of that column.
    Field(Formula, ValueList),
    /// The key names nothing, which is found out against the grid.
    Unknown,
}

pub enum Filter {
    Between(f64, f64),
    /// Sorted.
    Numbers(Vec<f64>),
    Among(Vec<Value>),
}

impl Selector {
    pub fn read(contest: &Contest, root: &TomlTable, key: &Place, item: &Item) -> Result<Self> {
        let values = match contest.rules().settable(key.text()) {
            _ if key.text() == CASE && root.get(CASE).is_some() => Selected::Cases(case_names(root, item)?),
            Some(parameter) => Selected::Of(ValueList::read(contest.rules(), parameter, item)?),
            None => field(contest.rules(), key, item)?.unwrap_or(Selected::Unknown),
        };
        Ok(Self { key: key.clone(), place: item.place.clone(), values })
    }

    pub fn reads(&self, parameter: ParameterId) -> bool {
        match &self.values {
            Selected::Of(list) => list.parameter == parameter || list.reads().contains(&parameter),
            Selected::Field(field, list) => {
                field.parameters().contains(&parameter) || list.reads().contains(&parameter)
            }
            Selected::Cases(_) | Selected::Unknown => false,
        }
    }

    pub fn filter(&self, constants: &Constants<'_>) -> Result<Filter> {
        let list = match &self.values {
            Selected::Of(list) | Selected::Field(_, list) => list,
            Selected::Cases(names) => return Ok(Filter::Among(names.clone())),
            Selected::Unknown => return Ok(Filter::Among(Vec::new())),
        };
        if let Some((Some(low), Some(high))) =
            list.ends(constants)?.map(|(low, high)| (low.number(), high.number()))
        {
            return Ok(Filter::Between(low, high));
        }
        let axis = list.axis(constants)?;
        Ok(match axis.values().map(|value| value.number()).collect::<Option<Vec<f64>>>() {
            Some(mut numbers) => {
                numbers.sort_by(f64::total_cmp);
                Filter::Numbers(numbers)
            }
            None => Filter::Among(axis.values().collect()),
        })
    }
}

/// `None` unless the key starts with a parameter that names a row.
fn field(rules: &Rules, key: &Place, item: &Item) -> Result<Option<Selected>> {
    let row = key.text().split_once('.').and_then(|(row, field)| Some((rules.parameter_named(row)?, field)));
    let Some((table, field)) = row.and_then(|(row, field)| Some((row.table.as_ref()?, field))) else {
        return Ok(None);
    };
    let formula = rules.formula(key)?;
    let entry =
        rules.parameter_named(&format!("{table}.{field}")).and_then(|column| rules.entry_at(column.id, 0));
    entry.map(|entry| Ok(Selected::Field(formula, ValueList::read(rules, entry, item)?))).transpose()
}

fn case_names(root: &TomlTable, item: &Item) -> Result<Vec<Value>> {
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

impl Filter {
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
    pub fn read(contest: &Contest, root: &TomlTable, item: Option<&Item>) -> Result<Self> {
        let Some(item) = item else { return Ok(Self::Everywhere) };
        match &item.content {
            Content::Table(table) => {
                let selectors =
                    table.entries.iter().map(|(key, item)| Selector::read(contest, root, key, item));
                Ok(Self::Values(item.place.clone(), selectors.collect::<Result<_>>()?))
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
            Self::Values(_, selectors) => selectors.iter().any(|selector| selector.reads(parameter)),
            Self::Condition(formula) => formula.parameters().contains(&parameter),
        }
    }

    pub fn cells(&self, layout: &Layout, constants: &Constants<'_>) -> Result<CellSet> {
        let grid = &layout.grid;
        let mut situation = Situation::new(constants.rules);
        let (place, cells) = match self {
            Self::Everywhere => return Ok(CellSet::all(grid.cells())),
            Self::Values(place, selectors) => {
                (place, matching(selectors, layout, constants, &mut situation)?)
            }
            Self::Condition(formula) => {
                let holds = |cell| {
                    layout.enter(cell, &mut situation)?;
                    let value = situation.evaluate(formula).map_err(|error| grid.note_cell(cell, error))?;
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
    selectors: &[Selector],
    layout: &Layout,
    constants: &Constants<'_>,
    situation: &mut Situation,
) -> Result<CellSet> {
    let grid = &layout.grid;
    let (mut on_axes, mut on_cases, mut on_fields) = (Vec::new(), Vec::new(), Vec::new());
    for selector in selectors {
        match &selector.values {
            Selected::Of(list) if layout.case_parameters.contains(&list.parameter) => {
                on_cases.push((list.parameter, selector.filter(constants)?));
            }
            Selected::Field(field, _) => on_fields.push((field, selector.filter(constants)?)),
            _ => {
                let (axis, filter) = (axis_at(grid, &selector.key)?, selector.filter(constants)?);
                let admitted: Vec<bool> =
                    grid.axes[axis].values().map(|value| filter.admits(&value)).collect();
                on_axes.push((grid.stride(axis), admitted));
            }
        }
    }
    CellSet::passing(grid.cells(), |cell| {
        if !on_axes.iter().all(|(stride, admitted)| admitted[cell / stride % admitted.len()]) {
            return Ok(false);
        }
        if !on_cases.is_empty() || !on_fields.is_empty() {
            layout.enter(cell, situation)?;
        }
        for (field, filter) in &on_fields {
            if !filter.admits(&situation.evaluate(field).map_err(|error| grid.note_cell(cell, error))?) {
                return Ok(false);
            }
        }
        Ok(on_cases.iter().all(|(parameter, filter)| filter.admits(&situation.value(*parameter))))
    })
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Everywhere => Ok(()),
            Self::Condition(formula) => f.write_str(formula.place().text()),
            Self::Values(_, selectors) => {
                let written = |selector: &Selector| {
                    format!("{} = {}", selector.key.text(), selector.place.text().replace('"', ""))
                };
                f.write_str(&selectors.iter().map(written).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
