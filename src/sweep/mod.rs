//! Sweep files: a contest, a grid of situations to play it in, and questions to ask of the results.

mod document;
mod file;
mod grid;
mod layout;
mod method;
mod questions;
mod scope;
mod single;
mod validation;
mod values;
mod written_questions;

use std::path::Path;
use std::sync::Arc;

pub use grid::{Axis, CASE, Grid, Point};
pub use method::{DEFAULT_TRIALS, Effort, EngineChoice, MAX_TRIALS, Method, Overrides, read_count};
pub use questions::{AxisPosition, CellSet, Claim, Expectation, Find, Goal, Questions};
pub use validation::column_key;

use self::file::SweepFile;
use self::layout::{Change, Layout};
use self::values::ValueList;
use crate::error::{Error, Place, Result, Source, suggest};
use crate::format::shell_word;
use crate::lang::{Contest, ParameterId, Rules, Setting, Situation};
use crate::stats::Metric;
use crate::value::{Kind, Value};

pub const MAX_CELLS: usize = 10_000_000;

/// A sweep file, checked. Cheap to clone.
#[derive(Clone)]
pub struct Sweep {
    /// Change it freely, for other trials, another seed or another engine.
    pub method: Method,
    file: Arc<SweepFile>,
    changes: Vec<Change>,
    layout: Arc<Layout>,
    questions: Arc<Questions>,
    tunables: Arc<[Tunable]>,
}

/// A parameter's setting in `[set]`, a case or an override.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub setting: Setting,
    /// The value as written.
    pub place: Place,
}

/// A named situation.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub assignments: Vec<Assignment>,
}

/// A line of `[tune]`. It is never an axis.
#[derive(Clone, Debug)]
pub struct Tunable {
    pub parameter: ParameterId,
    pub choices: Choices,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Choices {
    /// A list, or a range with a step.
    Among(Axis),
    /// Any decimal or distance from the first to the second: a range with no `by`.
    Between(Value, Value),
}

impl Sweep {
    /// Reads a sweep file and its rules. `usual` is the engine if neither file nor overrides name one.
    pub fn load(path: &Path, usual: EngineChoice, overrides: &Overrides) -> Result<Self> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rules")) {
            return Err(Error::new(format!(
                "{} holds rules, and this takes a sweep: a .toml file",
                path.display()
            ))
            .remedy("for one situation, try `oddsmith odds RULES CONTEST`"));
        }
        let source = Source::read(path)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let file = SweepFile::read(&name, source, path.parent().unwrap_or(Path::new("")))?;
        let mut sweep = Self::as_written(SweepFile { path: Some(path.to_owned()), ..file })?;
        if !sweep.file.names_engine {
            sweep.method.engine = usual;
        }
        sweep.with(overrides)
    }

    /// A sweep from a text. Paths in it are taken from `folder`.
    pub fn from_text(name: &str, text: &str, folder: &Path) -> Result<Self> {
        let file = SweepFile::read(name, Source::new(format!("{name}.toml"), text), folder)?;
        Self::as_written(file)?.with(&Overrides::default())
    }

    fn as_written(file: SweepFile) -> Result<Self> {
        let layout = Layout::new(&file, &[])?;
        for (parameter, key) in &file.named {
            validation::refuse_unread(&file, &layout.parameters, *parameter, key)?;
        }
        let questions = file.questions.fit(&layout, &file.rules, true)?;
        let constants = layout.constants(&file.rules)?;
        let tunable = |list: &ValueList| {
            let choices = match list.ends(&constants)? {
                Some((low, high)) if low.kind() != Kind::Whole => Choices::Between(low, high),
                _ => Choices::Among(list.axis(&constants)?),
            };
            Ok(Tunable { parameter: list.parameter, choices, place: list.place.clone() })
        };
        let tunables = file.tunables.iter().map(tunable).collect::<Result<_>>()?;
        let (layout, questions) = (Arc::new(layout), Arc::new(questions));
        Ok(Self {
            method: file.method,
            file: Arc::new(file),
            changes: Vec::new(),
            layout,
            questions,
            tunables,
        })
    }

    /// This sweep with more overrides, which come after those it has. No file is read again.
    pub fn with(&self, overrides: &Overrides) -> Result<Self> {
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
                let parameter = file::parameter_at(self.contest(), &key)?;
                changes.push(Change::Values(ValueList::typed(self.rules(), parameter, &value)?));
                keys.push((parameter.id, key));
            }
        }
        let mut sweep = self.changed(changes)?;
        let read = [self.parameters(), sweep.parameters()].concat();
        for (parameter, key) in &keys {
            validation::refuse_unread(&self.file, &read, *parameter, key)?;
        }
        if let Some(name) = &overrides.headline {
            let names = || self.metrics().iter().map(|metric| metric.name.as_str());
            let unknown =
                || Error::new(format!("the contest has no metric `{name}`")).remedy(suggest(name, names()));
            Arc::make_mut(&mut sweep.questions).headline =
                names().position(|known| known == name).ok_or_else(unknown)?;
        }
        validation::refuse_colliding_columns(&sweep.file, &sweep.layout, &sweep.questions)?;
        sweep.layout.check_expressions(self.rules())?;
        sweep.method.effort = overrides.trials.map_or(self.method.effort, Effort::Trials);
        sweep.method.seed = overrides.seed.unwrap_or(self.method.seed);
        sweep.method.engine = overrides.engine.unwrap_or(self.method.engine);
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
        if values.is_empty() {
            return Err(Error::new(format!(
                "the axis `{}` has no values",
                self.rules().parameter(parameter).name
            )));
        }
        self.changed(vec![self.change(parameter, values)?])
    }

    fn change(&self, parameter: ParameterId, values: &[Value]) -> Result<Change> {
        let values =
            values.iter().map(|value| Assignment::of_value(self.rules().parameter(parameter), value));
        Ok(Change::Values(ValueList::of(parameter, values.collect::<Result<_>>()?)))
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
        self.file.questions.reads(*parameter)
            || self.layout.assignments().any(|assignment| assignment.reads().contains(parameter))
    }

    /// The file's name without `.toml`.
    pub fn name(&self) -> &str {
        &self.file.name
    }

    /// The file's `title`, or else its name.
    pub fn title(&self) -> &str {
        &self.file.title
    }

    /// Where it was read, if it was.
    pub fn path(&self) -> Option<&Path> {
        self.file.path.as_deref()
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.file.source
    }

    pub fn rules(&self) -> &Rules {
        &self.file.rules
    }

    /// With the sweep's own measures.
    pub fn contest(&self) -> &Contest {
        &self.file.contest
    }

    pub fn metrics(&self) -> &[Metric] {
        &self.file.metrics
    }

    /// A pinned axis is still there, with one value.
    pub fn grid(&self) -> &Grid {
        &self.layout.grid
    }

    pub fn questions(&self) -> &Questions {
        &self.questions
    }

    pub fn tunables(&self) -> &[Tunable] {
        &self.tunables
    }

    /// `[set]`, less what is overridden, and then the overrides that pin no axis.
    pub fn fixed(&self) -> &[Assignment] {
        &self.layout.fixed
    }

    /// In the order of the axis [`CASE`].
    pub fn cases(&self) -> &[Case] {
        &self.layout.cases
    }

    /// The parameters that the file's cases set.
    pub fn case_parameters(&self) -> &[ParameterId] {
        &self.layout.case_parameters
    }

    /// The parameters that matter: the contest's, and those that its settings' expressions name.
    pub fn parameters(&self) -> &[ParameterId] {
        &self.layout.parameters
    }

    /// The axes, the parameters that cases set, and the settings that follow either.
    pub fn varying(&self) -> &[ParameterId] {
        &self.layout.varying
    }

    /// All that is set in a cell, for `Engine::set` or `Situation::set`.
    pub fn settings(&self, cell: usize) -> Vec<Setting> {
        self.layout.settings(cell)
    }

    /// Moves a situation to a cell. An error names the cell.
    pub fn enter(&self, cell: usize, situation: &mut Situation) -> Result<()> {
        self.layout.enter(cell, situation)
    }

    /// The options with which `run` makes this sweep of its file, quoted for a shell.
    pub fn options(&self) -> Vec<String> {
        let set =
            |name: &str, value: &Place| format!("--set {}", shell_word(&format!("{name}={}", value.text())));
        let changes = self.changes.iter().map(|change| match change {
            Change::Values(list) => set(&self.rules().parameter(list.parameter).name, &list.place),
            Change::Case(name) => set(CASE, name),
        });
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
}
