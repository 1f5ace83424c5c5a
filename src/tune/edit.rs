//! The line that a designer changes to make a tuned value the rule.

use std::path::Path;

use serde::Serialize;
use serde_json::Value as Json;

use crate::analysis::value_json;
use crate::error::Place;
use crate::format::{direct, shell_word};
use crate::lang::{Parameter, Role};
use crate::sweep::Sweep;
use crate::value::Value;

#[derive(Clone, Debug, Serialize)]
pub struct Edit {
    pub name: String,
    pub value: Json,
    /// `--set action_penalty=-1`, quoted for a shell.
    pub flag: String,
    pub file: String,
    /// `None` for a new line, which goes under the sweep's `[set]`.
    pub line: Option<usize>,
    pub old: Option<String>,
    pub new: String,
}

impl Edit {
    /// A const is changed in the rules. An input belongs to the sweep's situation, and bundled
    /// rules cannot be edited, so those go under `[set]`, as does whatever is there already.
    pub fn new(sweep: &Sweep, parameter: &Parameter, value: &Value) -> Self {
        let (name, default) = (&parameter.name, &parameter.place);
        let setting = sweep.fixed().iter().find(|one| one.parameter() == parameter.id);
        let is_editable =
            sweep.rules().files().iter().any(|file| file.path.is_some() && file.source == *default.source());
        let edit = Self {
            name: name.clone(),
            value: value_json(value),
            flag: format!("--set {}", shell_word(&format!("{name}={value}"))),
            file: sweep.source().name.clone(),
            line: None,
            old: None,
            new: format!("{name} = {}", in_a_sweep(value)),
        };
        match setting.map(|setting| &setting.place) {
            Some(place) if place.source() == sweep.source() => edit.at(place, &in_a_sweep(value), true),
            None if parameter.role == Role::Const && is_editable => edit.at(default, &in_rules(value), false),
            _ => edit,
        }
    }

    /// Puts `text` for what is at `place`, and for the quotes around that if it `may_be_quoted`.
    fn at(self, place: &Place, text: &str, may_be_quoted: bool) -> Self {
        let (source, span) = (place.source(), place.span());
        let head = source.text[..span.start].rsplit('\n').next().unwrap_or_default();
        let tail = source.text[span.end..].split('\n').next().unwrap_or_default();
        let quotes: &[char] = if may_be_quoted { &['"', '\''] } else { &[] };
        Self {
            file: direct(Path::new(&source.name)),
            line: Some(place.line()),
            old: Some(format!("{head}{}{tail}", place.text())),
            new: format!("{}{text}{}", head.trim_end_matches(quotes), tail.trim_start_matches(quotes)),
            ..self
        }
    }
}

/// A default gives its parameter's type, so a decimal keeps its point.
fn in_rules(value: &Value) -> String {
    match value {
        Value::Decimal(_) if !value.to_string().contains('.') => format!("{value}.0"),
        Value::Label(label) => format!("\"{label}\""),
        Value::List(entries) => format!("[{}]", entries.iter().map(in_rules).collect::<Vec<_>>().join(", ")),
        _ => value.to_string(),
    }
}

fn in_a_sweep(value: &Value) -> String {
    match value {
        Value::Whole(_) | Value::Decimal(_) | Value::Truth(_) => in_rules(value),
        Value::Distance(_) | Value::Label(_) => toml::Value::from(value.to_string()).to_string(),
        Value::List(entries) => {
            format!("[{}]", entries.iter().map(in_a_sweep).collect::<Vec<_>>().join(", "))
        }
    }
}
