//! What a run was: all that it takes to read its tables, report on them and repeat it.
//!
//! This is stored as JSON in every table. Stored results must open in every later release, so a
//! field here, or in a type that it holds, is never renamed, and a new one needs a default.

use std::path::{MAIN_SEPARATOR, Path};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{TableEdit, TableInfo};
use crate::error::{Error, Place, Result, Source, suggest};
use crate::format::shell_word;
use crate::host;
use crate::lang::{Allowed, Assumption, Measure, Parameter, ParameterId, Role, RulesFile, Situation};
use crate::stats::Metric;
use crate::sweep::{Assignment, Case, Grid, Method, Questions, Sweep};
use crate::value::{Kind, Value};

const RUN: &str = "oddsmith run";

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
    /// The tables of the rules, and the cards that decks have from files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<TableInfo>,
    pub contest: String,
    pub contest_doc: String,
    pub method: Method,
    pub grid: Grid,
    /// In the order of the axis `case`.
    pub cases: Vec<CaseInfo>,
    /// The parameters that some case sets. Each has a column, after the axes.
    pub case_columns: Vec<CaseColumn>,
    /// Those that matter to the run, axes included. Of a table, only what is set.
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
    /// The rows of a table are not repeated here.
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
        let rules = sweep.rules();
        let mut situation = Situation::new(rules);
        sweep.enter(0, &mut situation)?;
        let text = |assignment: &Assignment| {
            (rules.parameter(assignment.parameter()).name.clone(), assignment.place.text().to_owned())
        };
        let case = |case: &Case| CaseInfo {
            name: case.name.clone(),
            settings: case.assignments.iter().map(text).collect(),
        };
        let case_column = |parameter: &Parameter| CaseColumn {
            name: parameter.name.clone(),
            kind: parameter.default.kind(),
        };
        let rules_text = |file: &RulesFile| RulesText {
            name: without_folder(&file.source.name),
            bundled: file.path.is_none(),
            text: file.source.text.clone(),
        };
        Ok(Self {
            program_version: env!("CARGO_PKG_VERSION").to_owned(),
            name: sweep.name().to_owned(),
            title: sweep.title().to_owned(),
            command: command(sweep),
            sweep: Arc::unwrap_or_clone(Source::new(
                without_folder(&sweep.source().name),
                &sweep.source().text,
            )),
            rules: rules.files().iter().map(rules_text).collect(),
            tables: (rules.tables().iter())
                .filter(|table| !table.is_record())
                .map(|table| TableInfo::of(sweep, table))
                .collect(),
            contest: sweep.contest().name().to_owned(),
            contest_doc: sweep.contest().doc().to_owned(),
            method: sweep.method,
            grid: sweep.grid().clone(),
            cases: sweep.cases().iter().map(case).collect(),
            case_columns: sweep
                .case_parameters()
                .iter()
                .map(|&id| case_column(rules.parameter(id)))
                .collect(),
            parameters: (sweep.parameters().iter().map(|&id| rules.parameter(id)))
                .filter(|parameter| parameter.column.is_none() || origin(sweep, parameter) != Origin::Default)
                .map(|parameter| ParameterInfo::of(sweep, parameter, &situation))
                .collect(),
            assumptions: sweep.contest().assumptions().to_vec(),
            measures: sweep.contest().measures().to_vec(),
            metrics: sweep.metrics().to_vec(),
            questions: sweep.questions().clone(),
        })
    }

    /// What sets this run apart from another, in words; `None` if their tables must be the same.
    /// The folder that a sweep was read from does not count.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let texts =
            |description: &Self| description.rules.iter().map(|file| file.text.clone()).collect::<Vec<_>>();
        let tables = match &TableInfo::edits(&self.tables, &other.tables)[..] {
            [] => "another table".to_owned(),
            edits => format!("another table ({})", TableEdit::in_brief(edits)),
        };
        let differences = [
            (self.program_version != other.program_version, "another version of Oddsmith"),
            (self.sweep.text != other.sweep.text, "another sweep file"),
            (texts(self) != texts(other), "other rules"),
            (self.table_texts().ne(other.table_texts()), &tables),
            (self.method.seed != other.method.seed, "another seed"),
            (self.method.effort != other.method.effort, "other trials or another precision"),
            (self.method != other.method, "another engine"),
            (self.questions.headline != other.questions.headline, "another headline"),
            (
                self.grid != other.grid || self.cases != other.cases || self.parameters != other.parameters,
                "other settings",
            ),
        ];
        differences.into_iter().find_map(|(differs, what)| differs.then(|| what.to_owned()))
    }

    /// A hash of all that decides the tallies.
    pub fn fingerprint(&self) -> u64 {
        let texts: Vec<&str> = self.rules.iter().map(|file| file.text.as_str()).collect();
        let input = (
            &self.program_version,
            &self.sweep.text,
            texts,
            self.method,
            &self.grid,
            &self.cases,
            &self.parameters,
        );
        let hash = xxh3_64(&serde_json::to_vec(&input).expect("a description has only text keys"));
        self.table_texts().fold(hash, |hash, text| xxh3_64_with_seed(text.as_bytes(), hash))
    }

    fn table_texts(&self) -> impl Iterator<Item = &String> {
        let columns = self.tables.iter().flat_map(|table| &table.columns);
        columns.flat_map(|column| [&column.field].into_iter().chain(&column.cells))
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

    /// The sweep file as the command names it.
    pub fn sweep_path(&self) -> &str {
        let words = self.command.strip_prefix(RUN).unwrap_or_default().trim_start();
        let (words, end) = match words.chars().next() {
            Some(quote @ ('"' | '\'')) => (&words[1..], quote),
            _ => (words, ' '),
        };
        words.split(end).next().unwrap_or_default()
    }

    pub fn headline(&self) -> &Metric {
        &self.metrics[self.questions.headline]
    }
}

impl ParameterInfo {
    /// Also of an entry that is not set. `situation` is any cell of the sweep.
    pub(crate) fn if_read(sweep: &Sweep, parameter: &Parameter, situation: &Situation) -> Option<Self> {
        let is_read = sweep.parameters().contains(&sweep.rules().holder(parameter.id));
        is_read.then(|| Self::of(sweep, parameter, situation))
    }

    fn of(sweep: &Sweep, parameter: &Parameter, situation: &Situation) -> Self {
        let fixed = sweep.fixed().iter().find(|assignment| assignment.parameter() == parameter.id);
        let origin = origin(sweep, parameter);
        let is_varying = |id: &ParameterId| sweep.varying().contains(id);
        let follows_varying = || {
            let itself = sweep.rules().formula(&Place::whole("", &parameter.name));
            itself.is_ok_and(|formula| formula.parameters().iter().any(is_varying))
        };
        let varies = is_varying(&parameter.id) || origin == Origin::Default && follows_varying();
        let text = match fixed {
            _ if origin == Origin::Axis => String::new(),
            Some(assignment) => assignment.place.text().to_owned(),
            None if parameter.table.is_some() && !varies => situation.value(parameter.id).to_string(),
            None => parameter.place.text().to_owned(),
        };
        Self {
            name: parameter.name.clone(),
            role: parameter.role,
            doc: parameter.doc.clone(),
            assumed: parameter.assumed.clone(),
            allowed: if parameter.table.is_some() { Allowed::Any } else { parameter.allowed.clone() },
            default: parameter.default.clone(),
            origin,
            value: (!varies).then(|| situation.value(parameter.id)),
            text,
        }
    }
}

fn origin(sweep: &Sweep, parameter: &Parameter) -> Origin {
    let sets_it = |assignment: &Assignment| assignment.parameter() == parameter.id;
    if sweep.grid().axis_named(&parameter.name).is_some() {
        Origin::Axis
    } else if sweep.cases().iter().flat_map(|case| &case.assignments).any(sets_it) {
        Origin::Case
    } else if sweep.fixed().iter().any(sets_it) {
        Origin::Set
    } else {
        Origin::Default
    }
}

/// Results are mailed and committed, so they name no folder outside the one that the run started in.
fn command(sweep: &Sweep) -> String {
    let from_here = sweep.path().filter(|path| path.has_root()).and_then(host::within_working_folder);
    let path = match from_here.as_deref().or(sweep.path()) {
        Some(path) if !path.has_root() => path.display().to_string().replace(MAIN_SEPARATOR, "/"),
        _ => without_folder(&sweep.source().name),
    };
    [vec![RUN.to_owned(), shell_word(&path)], sweep.options()].concat().join(" ")
}

fn without_folder(path: &str) -> String {
    Path::new(path).file_name().map_or(path.into(), |name| name.to_string_lossy()).into_owned()
}
