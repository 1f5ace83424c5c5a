//! A sweep with something changed from its file: by overrides as they are typed, or by values.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::keys::parameter_at;
use super::layout::{Change, Layout};
use super::values::ValueList;
use super::{CASE, Effort, Overrides, Questions, Sweep, validation};
use crate::error::{Error, ErrorKind, Place, Result, suggest};
use crate::format::shell_word;
use crate::lang::ParameterId;
use crate::value::Value;

/// Equal for sweeps of one file that have had the same changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChangesKey(u128);

/// `--set name=value`, quoted for a shell. A row's name needs no quotes of its own there.
pub fn set_option(name: &str, value: &str) -> String {
    let name = if name.matches('"').count() == 2 { &name.replace('"', "") } else { name };
    format!("--set {}", shell_word(&format!("{name}={value}")))
}

impl Sweep {
    /// This sweep with more overrides, which come after those it has. No file is read again.
    pub fn with(&self, overrides: &Overrides) -> Result<Self> {
        self.overridden(overrides).map_err(|error| error.or_kind(ErrorKind::Setting))
    }

    fn overridden(&self, overrides: &Overrides) -> Result<Self> {
        let mut changes = Vec::new();
        let mut keys = Vec::new();
        for (name, value) in &overrides.set {
            let whole = Place::whole("--set", &format!("{name}={value}"));
            let equals = whole.text().find('=').unwrap_or_default();
            let key = Place::new(whole.source(), 0..equals);
            let value = Place::new(whole.source(), equals + 1..whole.text().len());
            if key.text() == CASE && !self.file.cases.is_empty() {
                changes.push(Change::Case(value));
            } else {
                let parameter = parameter_at(self.contest(), &key)?;
                changes.push(Change::Values(ValueList::typed(self.rules(), parameter, &value)?));
                keys.push((parameter.id, key));
            }
        }
        let mut sweep = self.changed_by_name(changes, &keys)?;
        if let Some(name) = &overrides.headline {
            let names = || self.metrics().iter().map(|metric| metric.name.as_str());
            let unknown =
                || Error::new(format!("the contest has no metric `{name}`")).remedy(suggest(name, names()));
            Arc::make_mut(&mut sweep.questions).headline =
                names().position(|known| known == name).ok_or_else(unknown)?;
        }
        sweep.method.effort = overrides.trials.map_or(self.method.effort, Effort::Trials);
        sweep.method.seed = overrides.seed.unwrap_or(self.method.seed);
        sweep.method.engine = overrides.engine.unwrap_or(self.method.engine);
        Ok(sweep)
    }

    /// This sweep with a parameter set to one value, or made an axis of several.
    pub fn with_named(&self, name: &str, values: &[Value]) -> Result<Self> {
        let key = Place::whole("the name", name);
        let changed = parameter_at(self.contest(), &key).and_then(|parameter| {
            self.changed_by_name(vec![self.change(parameter.id, values)?], &[(parameter.id, key.clone())])
        });
        changed.map_err(|error| error.or_kind(ErrorKind::Setting))
    }

    /// With all the checks that a name from outside needs. `keys` are the names as they were given.
    fn changed_by_name(&self, changes: Vec<Change>, keys: &[(ParameterId, Place)]) -> Result<Self> {
        let sweep = self.changed(changes)?;
        let read = [self.parameters(), sweep.parameters()].concat();
        for (parameter, key) in keys {
            validation::refuse_unread(&self.file, &read, *parameter, key)?;
        }
        validation::refuse_colliding_columns(&sweep.file, &sweep.layout, &sweep.questions)?;
        sweep.layout.check_expressions(self.rules())?;
        Ok(sweep)
    }

    /// This sweep with these parameters set, as by `--set`, but with no text to read.
    pub fn with_values(&self, values: &[(ParameterId, Value)]) -> Result<Self> {
        let change =
            |(parameter, value): &(ParameterId, Value)| self.change(*parameter, std::slice::from_ref(value));
        self.changed(values.iter().map(change).collect::<Result<_>>()?)
    }

    /// This sweep with a parameter as an axis of two values or more, in place of its axis or after the others.
    pub fn with_axis(&self, parameter: ParameterId, values: &[Value]) -> Result<Self> {
        self.changed(vec![self.change(parameter, values)?])
    }

    fn change(&self, parameter: ParameterId, values: &[Value]) -> Result<Change> {
        let name = &self.rules().parameter(parameter).name;
        if values.is_empty() {
            return Err(Error::new(format!("the axis `{name}` has no values")));
        }
        if values.iter().filter_map(Value::number).any(|number| !number.is_finite()) {
            return Err(Error::new(format!("`{name}` cannot be set to a number that is not finite")));
        }
        ValueList::of(self.rules().parameter(parameter), values).map(Change::Values)
    }

    fn changed(&self, more: Vec<Change>) -> Result<Self> {
        let mut sweep = self.clone();
        if !more.is_empty() {
            let is_asked_about = more.iter().any(|change| self.is_asked_about(change));
            sweep.changes.extend(more);
            sweep.layout = Arc::new(Layout::new(&self.file, &sweep.changes)?);
            // Fitting visits every cell, which a search through thousands of values cannot afford.
            if is_asked_about || sweep.grid() != self.grid() || sweep.varying() != self.varying() {
                let fitted = self.file.questions.fit(&sweep.layout, self.rules(), false)?;
                sweep.questions = Arc::new(Questions { headline: self.questions.headline, ..fitted });
            }
        }
        Ok(sweep)
    }

    /// Whether a change may alter which cells the questions are about, although the grid stays.
    fn is_asked_about(&self, change: &Change) -> bool {
        let Change::Values(ValueList { parameter, .. }) = change else { return true };
        [*parameter, self.rules().holder(*parameter)].iter().any(|read| {
            self.file.questions.reads(*read)
                || self.layout.assignments().any(|assignment| assignment.reads().contains(read))
        })
    }

    /// Each as `--set` takes it, in the order in which they were made.
    pub(crate) fn changes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.changes.iter().map(|change| match change {
            Change::Values(list) => (&*self.rules().parameter(list.parameter).name, list.place.text()),
            Change::Case(name) => (CASE, name.text()),
        })
    }

    /// The options with which `run` makes this sweep of its file, quoted for a shell.
    pub fn options(&self) -> Vec<String> {
        let changes = self.changes().map(|(name, value)| set_option(name, value));
        let (own, file) = (self.method, self.file.method);
        let trials = match own.effort {
            Effort::Trials(trials) if own.effort != file.effort => Some(format!("--trials {trials}")),
            _ => None,
        };
        let seed = (own.seed != file.seed).then(|| format!("--seed {}", own.seed));
        let engine = (own.engine != file.engine).then(|| format!("--engine {}", own.engine));
        let headline = (self.questions.headline != self.file.questions.headline)
            .then(|| format!("--headline {}", shell_word(&self.metrics()[self.questions.headline].name)));
        changes.chain(trials).chain(seed).chain(engine).chain(headline).collect()
    }

    pub fn changes_key(&self) -> ChangesKey {
        let changes = self.changes.iter().map(|change| match change {
            Change::Values(list) => (Some(list.parameter.0), list.place.text()),
            Change::Case(name) => (None, name.text()),
        });
        let key = (changes.collect::<Vec<_>>(), self.method, self.questions.headline);
        ChangesKey(xxh3_128(&serde_json::to_vec(&key).expect("a key has no maps")))
    }

    /// Whether two sweeps come from one reading of a file, and so play the same contest.
    pub fn shares_contest_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file)
    }
}
