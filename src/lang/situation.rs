//! The values of all parameters under some settings.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::program::Datum;
use super::{Allowed, Entry, Formula, Given, Parameter, ParameterId, Rules, Setting};
use crate::error::{Error, Result};
use crate::value::Value;

/// Keep one and call [`Situation::set`] for each cell: it works out again only what may have changed.
#[derive(Clone)]
pub struct Situation {
    rules: Rules,
    /// Kept, since a table's column takes long to read again.
    defaults: Arc<[Datum]>,
    values: Vec<Datum>,
    origins: Vec<Origin>,
}

/// Where a value came from, so that the same setting again costs only a comparison.
#[derive(Clone, PartialEq)]
enum Origin {
    /// A default that names no other parameter.
    Default,
    Set(Value),
    /// Such a default, with these entries set.
    Entries(Vec<(ParameterId, Value)>),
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
        let defaults: Arc<[Datum]> = rules
            .parameters()
            .iter()
            .map(|parameter| rules.declared().labels.datum(&parameter.default, parameter.is_dice))
            .collect();
        Self {
            rules: rules.clone(),
            values: defaults.to_vec(),
            defaults,
            origins: vec![Origin::Default; rules.parameters().len()],
        }
    }

    /// Replaces all settings. Fails if a value is out of range or formulas go in a circle.
    pub fn set<'a>(&mut self, settings: impl IntoIterator<Item = &'a Setting>) -> Result<()> {
        let mut given = vec![None; self.values.len()];
        let mut entries = BTreeMap::new();
        for setting in settings {
            match self.rules.parameter(setting.parameter).entry {
                Some(Entry { list, position }) => drop(entries.insert((list, position), setting)),
                None => given[setting.parameter.0] = Some(&setting.given),
            }
        }
        let Self { rules, defaults, values, origins } = self;
        let labels = &rules.declared().labels;
        let (mut formulas, mut settled) = (Vec::new(), Vec::new());
        for (parameter, given) in rules.parameters().iter().zip(given) {
            let (value, origin) = (&mut values[parameter.id.0], &mut origins[parameter.id.0]);
            let own_entries = entries.range((parameter.id, 0)..=(parameter.id, usize::MAX));
            let entries: Vec<_> = own_entries.map(|(_, &setting)| setting).collect();
            match given {
                _ if !entries.is_empty() => {
                    let job = Job { parameter, given, entries };
                    let plain = job.plain_entries().map(Origin::Entries);
                    if plain.as_ref() != Some(origin) {
                        *origin = Origin::WorkedOut;
                        settled.extend(plain.map(|plain| (parameter.id, plain)));
                        formulas.push(job);
                    }
                }
                Some(Given::Value(set)) if matches!(origin, Origin::Set(last) if last == set) => {}
                Some(Given::Value(set)) => {
                    *value = labels.datum(&parameter.admit(set.clone())?, parameter.is_dice);
                    *origin = Origin::Set(set.clone());
                }
                None if parameter.formula.named().is_empty() => {
                    if *origin != Origin::Default {
                        (*value, *origin) = (defaults[parameter.id.0].clone(), Origin::Default);
                    }
                }
                None | Some(Given::Formula(_)) => {
                    *origin = Origin::WorkedOut;
                    formulas.push(Job { parameter, given, entries });
                }
            }
        }
        work_out(rules, &formulas, defaults, values)?;
        for (parameter, origin) in settled {
            origins[parameter.0] = origin;
        }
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
        let (labels, types) = (&self.rules.declared().labels, self.rules.types());
        let Some(Entry { list, position }) = self.rules.parameter(parameter).entry else {
            return labels.value(&self.values[parameter.0], &types[parameter.0]);
        };
        // A list of any length may be too short for it in this situation.
        let entry = self.values[list.0].entries().get(position).zip(types[list.0].entry());
        entry.map_or_else(
            || self.rules.parameter(parameter).default.clone(),
            |(datum, ty)| labels.value(datum, ty),
        )
    }

    pub fn evaluate(&self, formula: &Formula) -> Result<Value> {
        Ok(self.rules.declared().labels.value(&formula.evaluate(&self.values)?, formula.ty()))
    }

    /// By id.
    pub(crate) fn data(&self) -> &[Datum] {
        &self.values
    }
}

/// A parameter whose value must be worked out for each situation.
struct Job<'a> {
    parameter: &'a Parameter,
    given: Option<&'a Given>,
    /// The settings of single entries, which apply on top.
    entries: Vec<&'a Setting>,
}

impl Job<'_> {
    fn formula(&self) -> Option<&Formula> {
        match self.given {
            Some(Given::Formula(formula)) => Some(formula),
            Some(Given::Value(_)) => None,
            None => Some(&self.parameter.formula).filter(|default| !default.named().is_empty()),
        }
    }

    /// Its entries' values, if nothing else has a part in it but its default.
    fn plain_entries(&self) -> Option<Vec<(ParameterId, Value)>> {
        let plain = |entry: &&Setting| match &entry.given {
            Given::Value(value) => Some((entry.parameter, value.clone())),
            Given::Formula(_) => None,
        };
        (self.given.is_none() && self.formula().is_none())
            .then(|| self.entries.iter().map(plain).collect())?
    }

    /// Each parameter that must be known first, with the formula that reads it. An entry may read the rest of its list.
    fn reads(&self) -> impl Iterator<Item = (ParameterId, &Formula)> {
        fn named(formula: &Formula) -> impl Iterator<Item = (ParameterId, &Formula)> {
            formula.named().iter().map(move |&read| (read, formula))
        }
        let of_entries = self.entries.iter().filter_map(|entry| {
            if let Given::Formula(formula) = &entry.given { Some(formula) } else { None }
        });
        self.formula()
            .into_iter()
            .flat_map(named)
            .chain(of_entries.flat_map(named).filter(|(read, _)| *read != self.parameter.id))
    }

    fn run(&self, rules: &Rules, defaults: &[Datum], values: &mut [Datum]) -> Result<()> {
        let (labels, own) = (&rules.declared().labels, self.parameter.id.0);
        let admitted = |parameter: &Parameter, given: Result<&Formula, &Value>, values: &[Datum]| {
            let value = match given {
                Ok(formula) => parameter
                    .admit(labels.value(&formula.evaluate(values)?, formula.ty()))
                    .map_err(|error| error.or_at(formula.place()))?,
                Err(value) => parameter.admit(value.clone())?,
            };
            Ok::<_, Error>(labels.datum(&value, parameter.is_dice))
        };
        values[own] = match (self.formula(), self.given) {
            (Some(formula), _) => admitted(self.parameter, Ok(formula), values)?,
            (None, Some(Given::Value(value))) => admitted(self.parameter, Err(value), values)?,
            (None, _) => defaults[own].clone(),
        };
        if self.entries.is_empty() {
            return Ok(());
        }
        let mut list: Arc<[Datum]> = values[own].entries().into();
        for setting in &self.entries {
            let entry = rules.parameter(setting.parameter);
            let Some(held) = entry.entry.and_then(|entry| Arc::make_mut(&mut list).get_mut(entry.position))
            else {
                return Err(Error::new(format!("`{}` is past the end of its list here", entry.name))
                    .remedy("set the whole list instead"));
            };
            *held = match &setting.given {
                Given::Formula(formula) => admitted(entry, Ok(formula), values)?,
                Given::Value(value) => admitted(entry, Err(value), values)?,
            };
        }
        values[own] = Datum::List(list);
        Ok(())
    }
}

/// Runs each job after those whose parameters it reads. `jobs` is sorted by id.
fn work_out(rules: &Rules, jobs: &[Job], defaults: &[Datum], values: &mut [Datum]) -> Result<()> {
    let mut progress = vec![Progress::Waiting; jobs.len()];
    let mut stack: Vec<usize> = (0..jobs.len()).rev().collect();
    while let Some(&next) = stack.last() {
        let job = &jobs[next];
        if progress[next] == Progress::Waiting {
            progress[next] = Progress::Open;
            for (read, formula) in job.reads() {
                let Ok(read) = jobs.binary_search_by_key(&read, |other| other.parameter.id) else { continue };
                if progress[read] == Progress::Open {
                    return Err(Error::at(
                        formula.place(),
                        format!("the value of `{}` depends on itself", job.parameter.name),
                    )
                    .remedy("give one parameter in the circle a plain value"));
                }
                stack.push(read);
            }
            continue;
        }
        if progress[next] == Progress::Open {
            job.run(rules, defaults, values)?;
            progress[next] = Progress::Done;
        }
        stack.pop();
    }
    Ok(())
}
