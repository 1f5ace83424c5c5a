//! Sweep files: a contest, a grid of situations to play it in, and questions to ask of the results.
#![allow(unused)]

mod grid;
mod method;
mod questions;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use grid::{Axis, CASE, Grid, Point};
pub use method::{DEFAULT_TRIALS, Effort, EngineChoice, MAX_TRIALS, Method, Overrides, read_count};
pub use questions::{AxisPosition, CellSet, Claim, Expectation, Find, Goal, Questions};

use crate::error::{Place, Result, Source};
use crate::lang::{Contest, ParameterId, Rules, Setting};
use crate::stats::Metric;
use crate::value::Value;

pub const MAX_CELLS: usize = 10_000_000;

/// A sweep file, checked. Cheap to clone.
#[derive(Clone)]
pub struct Sweep {
    /// Change it freely, for other trials, another seed or another engine.
    pub method: Method,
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
pub struct Knob {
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
        todo!()
    }
    /// A sweep from a text. Paths in it are taken from `folder`.
    pub fn from_text(name: &str, text: &str, folder: &Path) -> Result<Self> {
        todo!()
    }
    /// This sweep with more overrides, which come after those it has. No file is read again.
    pub fn with(&self, overrides: &Overrides) -> Result<Self> {
        todo!()
    }
    /// This sweep with these parameters set, as by `--set`, but with no text to read.
    pub fn with_values(&self, values: &[(ParameterId, Value)]) -> Result<Self> {
        todo!()
    }
    /// This sweep with a parameter as an axis of these values, in place of its axis or after the others.
    pub fn with_axis(&self, parameter: ParameterId, values: &[Value]) -> Result<Self> {
        todo!()
    }
    /// The file's name without `.toml`.
    pub fn name(&self) -> &str {
        todo!()
    }
    /// The file's `title`, or else its name.
    pub fn title(&self) -> &str {
        todo!()
    }
    /// Where it was read, if it was.
    pub fn path(&self) -> Option<&Path> {
        todo!()
    }
    pub fn source(&self) -> &Arc<Source> {
        todo!()
    }
    pub fn rules(&self) -> &Rules {
        todo!()
    }
    /// With the sweep's own measures.
    pub fn contest(&self) -> &Contest {
        todo!()
    }
    pub fn metrics(&self) -> &[Metric] {
        todo!()
    }
    /// A pinned axis is still there, with one value.
    pub fn grid(&self) -> &Grid {
        todo!()
    }
    pub fn questions(&self) -> &Questions {
        todo!()
    }
    pub fn knobs(&self) -> &[Knob] {
        todo!()
    }
    /// `[set]`, less what is overridden, and then the overrides that pin no axis.
    pub fn fixed(&self) -> &[Assignment] {
        todo!()
    }
    /// In the order of the axis [`CASE`].
    pub fn cases(&self) -> &[Case] {
        todo!()
    }
    /// The parameters that matter: the contest's, and those that its settings' expressions name.
    pub fn parameters(&self) -> &[ParameterId] {
        todo!()
    }
    /// All that is set in a cell, for `Engine::set` or `Situation::set`.
    pub fn settings(&self, cell: usize) -> Vec<Setting> {
        todo!()
    }
}
