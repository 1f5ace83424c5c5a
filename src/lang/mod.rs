//! The rules language: from text to a checked [`Contest`].
#![allow(unused)]

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Place, Result, Source};
use crate::value::{Kind, Value};

/// The rule sets built into the program: each one's name and text.
pub const BUNDLED: [(&str, &str); 0] = [];

/// A rules file and all that it uses, checked. Cheap to clone.
#[derive(Clone)]
pub struct Rules;

/// One file of a rule set.
#[derive(Clone, Debug)]
pub struct RulesFile {
    pub source: Arc<Source>,
    /// Where it was read; `None` for a bundled file.
    pub path: Option<PathBuf>,
}

impl Rules {
    /// Reads a bundled rule set by name, or a path ending in `.rules`, taken from `folder`.
    pub fn load(name: &str, folder: &Path) -> Result<Self> {
        todo!()
    }
    /// Rules from a text, which may `use` the bundled sets.
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        todo!()
    }
    /// The file that was asked for, then those it uses.
    pub fn files(&self) -> &[RulesFile] {
        todo!()
    }
    pub fn contest_names(&self) -> Vec<&str> {
        todo!()
    }
    /// An unknown name is an error that has the nearest name but no place.
    pub fn contest(&self, name: &str) -> Result<Contest> {
        todo!()
    }
    /// The contest with a sweep's own measures after its own: each a name and its expression.
    pub fn contest_with(&self, name: &str, measures: &[(String, Place)]) -> Result<Contest> {
        todo!()
    }
    /// Every const and input, in the order of their ids.
    pub fn parameters(&self) -> &[Parameter] {
        todo!()
    }
    pub fn parameter(&self, id: ParameterId) -> &Parameter {
        todo!()
    }
    pub fn parameter_named(&self, name: &str) -> Option<&Parameter> {
        todo!()
    }
    /// Reads an expression over consts and inputs, with no dice: `attacker_skill == defender_skill + 4`.
    pub fn formula(&self, text: &Place) -> Result<Formula> {
        todo!()
    }
    /// Reads what a designer typed for a parameter: a bare label, `12`, `TRUE`, `1,000 miles`,
    /// `heavy_material` or `attacker_skill - 4`. Text that names no parameter gives a
    /// [`Given::Value`], of the parameter's kind and within its range.
    pub fn setting(&self, parameter: ParameterId, text: &Place) -> Result<Setting> {
        todo!()
    }
}

/// A position in [`Rules::parameters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ParameterId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A rule that a designer tunes.
    Const,
    /// Part of a situation.
    Input,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub id: ParameterId,
    pub name: String,
    pub role: Role,
    /// Its value when nothing is set. This gives its kind.
    pub default: Value,
    pub allowed: Allowed,
    /// Its `##` lines, less the assumption.
    pub doc: String,
    /// The text after `## Assumed:`.
    pub assumed: Option<String>,
    /// Where its default is written.
    pub place: Place,
}

/// What `in` lets a parameter be. A label always has a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Allowed {
    Any,
    Range(Value, Value),
    OneOf(Vec<Value>),
}

impl Parameter {
    /// `value` as this parameter's kind, or an error (with no place) if it cannot be or is not allowed.
    pub fn admit(&self, value: Value) -> Result<Value> {
        todo!()
    }
}

/// A checked expression over parameters. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Formula;

impl Formula {
    pub fn kind(&self) -> Kind {
        todo!()
    }
    /// The parameters that it reads, also through their defaults.
    pub fn parameters(&self) -> &[ParameterId] {
        todo!()
    }
    pub fn place(&self) -> &Place {
        todo!()
    }
}

/// What replaces a parameter's default. Of two settings of one parameter, the later counts.
#[derive(Clone, Debug)]
pub struct Setting {
    pub parameter: ParameterId,
    pub given: Given,
}

#[derive(Clone, Debug)]
pub enum Given {
    Value(Value),
    /// Worked out afresh for each situation.
    Formula(Formula),
}

/// The values of all parameters under some settings. Keep one and call [`Situation::set`] for each
/// cell: it works out again only what changed.
#[derive(Clone)]
pub struct Situation;

impl Situation {
    /// Every parameter at its default.
    pub fn new(rules: &Rules) -> Self {
        todo!()
    }
    /// Replaces all settings. Fails if a value is out of range or formulas go in a circle.
    pub fn set<'a>(&mut self, settings: impl IntoIterator<Item = &'a Setting>) -> Result<()> {
        todo!()
    }
    pub fn value(&self, parameter: ParameterId) -> Value {
        todo!()
    }
    pub fn evaluate(&self, formula: &Formula) -> Result<Value> {
        todo!()
    }
}

/// A contest, checked and with its functions inlined. Cheap to clone.
#[derive(Clone)]
pub struct Contest;

impl Contest {
    pub fn name(&self) -> &str {
        todo!()
    }
    pub fn doc(&self) -> &str {
        todo!()
    }
    pub fn rules(&self) -> &Rules {
        todo!()
    }
    /// The consts and inputs that it can reach, in the order of their ids.
    pub fn parameters(&self) -> &[ParameterId] {
        todo!()
    }
    pub fn measures(&self) -> &[Measure] {
        todo!()
    }
    /// Every `## Assumed:` line that it can reach, those of its parameters included.
    pub fn assumptions(&self) -> &[Assumption] {
        todo!()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    pub name: String,
    /// Never a list.
    pub kind: Kind,
    /// Every label that it can take; empty for other kinds.
    pub labels: Vec<String>,
    /// Whether every path through the contest reaches it.
    pub always: bool,
    /// The `##` lines before it, or the expression of a sweep's own measure.
    pub doc: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assumption {
    /// The parameter, function or contest that it stands before or in.
    pub subject: String,
    pub text: String,
    /// The file's name, without its folder.
    pub file: String,
    pub line: usize,
}
