//! The values of all parameters under some settings.

use super::program::Datum;
use super::{Allowed, Formula, Given, Parameter, ParameterId, Rules, Setting};
use crate::error::{Error, Result};
use crate::value::Value;

/// Keep one and call [`Situation::set`] for each cell: it works out again only what may have changed.
#[derive(Clone)]
pub struct Situation {
    rules: Rules,
    values: Vec<Datum>,
    origins: Vec<Origin>,
}

/// Where a value came from, so that the same setting again costs only a comparison.
#[derive(Clone, PartialEq)]
enum Origin {
    /// A default that names no other parameter.
    Default,
    Set(Value),
    WorkedOut,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    Open,
    Done,
}

impl Situation {
    /// Every parameter at its default.
    pub fn new(rules: &Rules) -> Self {
        let values =
            rules.parameters().iter().map(|parameter| rules.declared().labels.datum(&parameter.default));
        Self {
            rules: rules.clone(),
            values: values.collect(),
            origins: vec![Origin::Default; rules.parameters().len()],
        }
    }

    /// Replaces all settings. Fails if a value is out of range or formulas go in a circle.
    pub fn set<'a>(&mut self, settings: impl IntoIterator<Item = &'a Setting>) -> Result<()> {
        let mut given = vec![None; self.values.len()];
        for setting in settings {
            given[setting.parameter.0] = Some(&setting.given);
        }
        let Self { rules, values, origins } = self;
        let labels = &rules.declared().labels;
        let mut formulas = Vec::new();
        for (parameter, given) in rules.parameters().iter().zip(given) {
            let (value, origin) = (&mut values[parameter.id.0], &mut origins[parameter.id.0]);
            match given {
                Some(Given::Value(set)) if matches!(origin, Origin::Set(last) if last == set) => {}
                Some(Given::Value(set)) => {
                    *value = labels.datum(&parameter.admit(set.clone())?);
                    *origin = Origin::Set(set.clone());
                }
                None if parameter.formula.named().is_empty() => {
                    if *origin != Origin::Default {
                        (*value, *origin) = (labels.datum(&parameter.default), Origin::Default);
                    }
                }
                None | Some(Given::Formula(_)) => {
                    *origin = Origin::WorkedOut;
                    formulas.push((
                        parameter.id,
                        if let Some(Given::Formula(set)) = given { set } else { &parameter.formula },
                    ));
                }
            }
        }
        work_out(rules, &formulas, values)?;
        self.rules.parameters().iter().try_for_each(|parameter| self.check_moving_limits(parameter))
    }

    fn check_moving_limits(&self, parameter: &Parameter) -> Result<()> {
        let Some(formula) = &parameter.moving_limits else { return Ok(()) };
        let Value::List(limits) = self.evaluate(formula)? else {
            unreachable!("limits are checked to be a list")
        };
        let allowed = match parameter.allowed {
            Allowed::Range(..) => Allowed::Range(limits[0].clone(), limits[1].clone()),
            _ => Allowed::OneOf(limits.to_vec()),
        };
        let admitted = parameter.admit_like(self.value(parameter.id), &parameter.default, &allowed);
        admitted.map(drop).map_err(|error| error.or_at(formula.place()))
    }

    pub fn value(&self, parameter: ParameterId) -> Value {
        self.rules.declared().labels.value(&self.values[parameter.0], &self.rules.types()[parameter.0])
    }

    pub fn evaluate(&self, formula: &Formula) -> Result<Value> {
        Ok(self.rules.declared().labels.value(&formula.evaluate(&self.values)?, formula.ty()))
    }

    /// By id.
    pub(crate) fn data(&self) -> &[Datum] {
        &self.values
    }
}

/// Evaluates each formula after those that it reads. `formulas` is sorted by id.
fn work_out(rules: &Rules, formulas: &[(ParameterId, &Formula)], values: &mut [Datum]) -> Result<()> {
    let labels = &rules.declared().labels;
    let mut progress = vec![Progress::Waiting; formulas.len()];
    let mut stack: Vec<usize> = (0..formulas.len()).rev().collect();
    while let Some(&next) = stack.last() {
        let (id, formula) = formulas[next];
        let parameter = rules.parameter(id);
        if progress[next] == Progress::Waiting {
            progress[next] = Progress::Open;
            for read in formula
                .named()
                .iter()
                .filter_map(|read| formulas.binary_search_by_key(read, |other| other.0).ok())
            {
                if progress[read] == Progress::Open {
                    return Err(Error::at(
                        formula.place(),
                        format!("the value of `{}` depends on itself", parameter.name),
                    )
                    .remedy("give one parameter in the circle a plain value"));
                }
                stack.push(read);
            }
            continue;
        }
        if progress[next] == Progress::Open {
            let value = labels.value(&formula.evaluate(values)?, formula.ty());
            values[id.0] =
                labels.datum(&parameter.admit(value).map_err(|error| error.or_at(formula.place()))?);
            progress[next] = Progress::Done;
        }
        stack.pop();
    }
    Ok(())
}
