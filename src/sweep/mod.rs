//! Sweep files: a contest, a grid of situations to play it in, and questions to ask of the results.

mod changes;
mod document;
mod file;
mod grid;
mod keys;
mod layout;
mod method;
mod names;
mod question_keys;
mod questions;
mod range;
mod scope;
mod single;
mod validation;
mod values;
mod written_expectations;
mod written_finds;
mod written_questions;
mod written_ranks;

use std::path::Path;
use std::sync::Arc;

pub use changes::{ChangesKey, set_option};
#[cfg(target_arch = "wasm32")]
pub use file::{SECTIONS, SETTINGS};
pub use grid::{Axis, CASE, Grid, Point};
pub use method::{DEFAULT_TRIALS, Effort, EngineChoice, MAX_TRIALS, Method, Overrides, read_count};
pub use questions::{
    AverageOver, AxisPosition, Best, CellSet, Claim, Costs, Expectation, Find, Goal, Questions, Rank,
    combinations,
};
pub use validation::column_key;
pub use values::in_brackets;

use self::file::SweepFile;
use self::layout::{Change, Layout};
use self::values::ValueList;
use crate::error::{Error, ErrorKind, Place, Result, Source};
use crate::lang::{Contest, Loader, ParameterId, Rules, Setting, Situation, host_files};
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
    /// [`Sweep::load_from`] the machine's own files.
    pub fn load(path: &Path, usual: EngineChoice, overrides: &Overrides) -> Result<Self> {
        Self::load_from(&host_files(), path, usual, overrides)
    }

    /// Reads a sweep file and its rules. `usual` is the engine if neither file nor overrides name one.
    pub fn load_from(
        loader: &dyn Loader,
        path: &Path,
        usual: EngineChoice,
        overrides: &Overrides,
    ) -> Result<Self> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rules")) {
            return Err(Error::new(format!(
                "{} holds rules, and this takes a sweep: a .toml file",
                path.display()
            ))
            .remedy("for one situation, try `oddsmith odds RULES CONTEST`")
            .or_kind(ErrorKind::Sweep));
        }
        let source = loader.source(path)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let file = SweepFile::read(loader, &name, source, path.parent().unwrap_or(Path::new("")));
        let mut sweep = Self::checked(file.map(|file| SweepFile { path: Some(path.to_owned()), ..file }))?;
        if !sweep.file.names_engine {
            sweep.method.engine = usual;
        }
        sweep.with(overrides)
    }

    /// A sweep from a text. Paths in it are taken from `folder`.
    pub fn from_text(name: &str, text: &str, folder: &Path) -> Result<Self> {
        let source = Source::new(format!("{name}.toml"), text);
        Self::checked(SweepFile::read(&host_files(), name, source, folder))?.with(&Overrides::default())
    }

    fn checked(file: Result<SweepFile>) -> Result<Self> {
        file.and_then(Self::as_written).map_err(|error| error.or_kind(ErrorKind::Sweep))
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

    /// The parameters that give the axes' values, and so cannot be axes themselves.
    pub(crate) fn grid_reads(&self) -> &[ParameterId] {
        &self.layout.grid_reads
    }

    /// All that is set in a cell, for `Engine::set` or `Situation::set`.
    pub fn settings(&self, cell: usize) -> Vec<Setting> {
        self.layout.settings(cell)
    }

    /// Moves a situation to a cell. An error names the cell.
    pub fn enter(&self, cell: usize, situation: &mut Situation) -> Result<()> {
        self.layout.enter(cell, situation)
    }
}
