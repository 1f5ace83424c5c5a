//! What a run was: all that it takes to read its tables, report on them and repeat it.
//!
//! This is stored as JSON in every table. Stored results must open in every later release, so a
//! field here, or in a type that it holds, is never renamed, and a new one needs a default.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, Source, suggest};
use crate::lang::{Allowed, Assumption, Measure, Role};
use crate::stats::Metric;
use crate::sweep::{Grid, Method, Questions, Sweep};
use crate::value::{Kind, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub program_version: String,
    /// The sweep file's name without `.toml`.
    pub name: String,
    pub title: String,
    /// The command that repeats the run.
    pub command: String,
    /// Named without its folder.
    pub sweep: Source,
    /// The file that the sweep names, then those it uses.
    pub rules: Vec<RulesText>,
    pub contest: String,
    pub contest_doc: String,
    pub method: Method,
    pub grid: Grid,
    /// In the order of the axis `case`.
    pub cases: Vec<CaseInfo>,
    /// The parameters that some case sets. Each has a column, after the axes.
    pub case_columns: Vec<CaseColumn>,
    /// Those that matter to the run, axes included.
    pub parameters: Vec<ParameterInfo>,
    pub assumptions: Vec<Assumption>,
    pub measures: Vec<Measure>,
    pub metrics: Vec<Metric>,
    pub questions: Questions,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RulesText {
    /// Without its folder.
    pub name: String,
    pub bundled: bool,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseInfo {
    pub name: String,
    /// Each parameter that it sets, and the value as written.
    pub settings: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseColumn {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ParameterInfo {
    pub name: String,
    pub role: Role,
    pub doc: String,
    /// The text after `## Assumed:`.
    pub assumed: Option<String>,
    pub allowed: Allowed,
    /// Its value when nothing is set.
    pub default: Value,
    pub origin: Origin,
    /// `None` if it may differ from cell to cell.
    pub value: Option<Value>,
    /// Its setting as written, or else its default: `12`, `attacker_skill - 4`. Empty for an axis.
    pub text: String,
}

/// What gives a parameter its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Default,
    /// `[set]` or `--set`.
    Set,
    /// At least one case.
    Case,
    Axis,
}

impl Description {
    pub fn of(sweep: &Sweep) -> Result<Self> {
        todo!()
    }

    /// The position of a metric. The error has the nearest name.
    pub fn metric_named(&self, name: &str) -> Result<usize> {
        let names = || self.metrics.iter().map(|metric| metric.name.as_str());
        let unknown = || Error::new(format!("there is no metric `{name}`")).remedy(suggest(name, names()));
        names().position(|known| known == name).ok_or_else(unknown)
    }

    /// The position of an axis. The error has the nearest name.
    pub fn axis_named(&self, name: &str) -> Result<usize> {
        let names = self.grid.axes.iter().map(|axis| axis.name.as_str());
        let unknown = || Error::new(format!("there is no axis `{name}`")).remedy(suggest(name, names));
        self.grid.axis_named(name).ok_or_else(unknown)
    }

    pub fn headline(&self) -> &Metric {
        &self.metrics[self.questions.headline]
    }
}
