//! The line or the cell that a designer changes to make a tuned value the rule.

use std::ops::Range;
use std::path::Path;

use serde::Serialize;
use serde_json::Value as Json;

use crate::analysis::value_json;
use crate::error::{Error, Place, Result};
use crate::format::direct;
use crate::lang::{Parameter, Role, Rules, TableFile};
use crate::spreadsheet::{Location, with_cells_changed};
use crate::sweep::{Sweep, Tunable, set_option};
use crate::value::Value;

#[derive(Clone, Debug, Serialize)]
pub struct Edit {
    pub name: String,
    pub value: Json,
    /// `--set action_penalty=-1`, quoted for a shell.
    pub flag: String,
    pub file: String,
    /// `None` for a cell, and for a new line, which goes under the sweep's `[set]`.
    pub line: Option<usize>,
    /// Where it is in a spreadsheet, if it is in one.
    pub cell: Option<Location>,
    /// The line, or the cell's value.
    pub old: Option<String>,
    /// A line has every edit that falls in it.
    pub new: String,
}

/// What is to stand in a stretch of a rules or sweep file.
struct Replacement {
    place: Place,
    text: String,
}

impl Edit {
    pub fn all(sweep: &Sweep, values: &[(&Parameter, Value)]) -> Vec<Self> {
        let replacements: Vec<_> =
            values.iter().map(|(parameter, value)| Replacement::of(sweep, parameter, value)).collect();
        let edit = |((parameter, value), replacement): (&(&Parameter, Value), &Option<Replacement>)| {
            let edit = Self::new(sweep, parameter, value);
            let Some(own) = replacement else { return edit };
            let (source, lines) = (own.place.source(), own.lines());
            let mut beside: Vec<&Replacement> = replacements.iter().flatten().collect();
            beside.retain(|other| other.place.source() == source && other.lines() == lines);
            beside.sort_by_key(|other| other.place.span().start);
            let mut new = source.text[lines.clone()].to_owned();
            for Replacement { place, text } in beside.into_iter().rev() {
                new.replace_range(place.span().start - lines.start..place.span().end - lines.start, text);
            }
            let (file, old) = (direct(Path::new(&source.name)), Some(source.text[lines].to_owned()));
            Self { file, line: Some(own.place.line()), cell: None, old, new, ..edit }
        };
        values.iter().zip(&replacements).map(edit).collect()
    }

    /// For what no line holds. An entry is changed in its spreadsheet. An input belongs to the sweep's
    /// situation, and bundled rules cannot be edited, so those go under `[set]`.
    fn new(sweep: &Sweep, parameter: &Parameter, value: &Value) -> Self {
        let name = &parameter.name;
        let is_bare = name.chars().all(|sign| sign.is_ascii_alphanumeric() || "_.".contains(sign));
        let key = if is_bare { name.clone() } else { toml::Value::from(&**name).to_string() };
        let edit = Self {
            name: name.clone(),
            value: value_json(value),
            flag: set_option(name, &value.to_string()),
            file: sweep.source().name.clone(),
            line: None,
            cell: None,
            old: None,
            new: format!("{key} = {}", in_a_sweep(value)),
        };
        let Some(cell) = location(sweep.rules(), parameter) else { return edit };
        let (file, old) = (direct(Path::new(cell.file())), Some(parameter.default.to_string()));
        Self { file, cell: Some(cell.clone()), old, new: value.to_string(), ..edit }
    }
}

impl Replacement {
    /// A const is changed in the rules, unless the sweep sets it.
    fn of(sweep: &Sweep, parameter: &Parameter, value: &Value) -> Option<Self> {
        let setting = sweep.fixed().iter().find(|one| one.parameter() == parameter.id);
        let mut files = sweep.rules().files().iter();
        let is_editable = files.any(|file| file.path.is_some() && file.source == *parameter.place.source());
        match setting.map(|setting| &setting.place) {
            Some(place) if place.source() == sweep.source() => {
                let (text, Range { start, end }) = (&place.source().text, place.span());
                let quotes = ['"', '\''];
                let quoted = text[..start].trim_end_matches(quotes).len()
                    ..text.len() - text[end..].trim_start_matches(quotes).len();
                Some(Self { place: Place::new(place.source(), quoted), text: in_a_sweep(value) })
            }
            None if parameter.role == Role::Const && is_editable => {
                let text = if parameter.is_dice { value.to_string() } else { in_rules(value) };
                Some(Self { place: parameter.place.clone(), text })
            }
            _ => None,
        }
    }

    /// The whole lines that it lies in.
    fn lines(&self) -> Range<usize> {
        let (text, span) = (&self.place.source().text, self.place.span());
        let start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
        start..text[span.end..].find('\n').map_or(text.len(), |length| span.end + length)
    }
}

/// Where a parameter is in a spreadsheet, if it is an entry of one.
fn location<'a>(rules: &'a Rules, parameter: &Parameter) -> Option<&'a Location> {
    let entry = parameter.entry.as_ref()?;
    let mut columns = rules.tables().iter().flat_map(|table| &table.columns);
    columns
        .find(|column| column.cells.as_ref().is_ok_and(|&list| list == entry.list))?
        .locations
        .get(entry.position)
}

/// The file and the sheet that hold the tuned entries. It fails unless there is just one.
pub fn table_to_copy<'a>(sweep: &'a Sweep, tunables: &[Tunable]) -> Result<(&'a TableFile, Option<&'a str>)> {
    let rules = sweep.rules();
    let mut cells = tunables.iter().filter_map(|tunable| location(rules, rules.parameter(tunable.parameter)));
    let file = |cell: &Location| {
        rules.table_files().iter().find(|file| file.path.display().to_string() == cell.file())
    };
    let Some((first, file)) = cells.next().and_then(|first| Some((first, file(first)?))) else {
        return Err(Error::new("there is no table to copy: [tune] names no entry of a spreadsheet")
            .remedy("leave out --out, or add a line such as \"units.*.points\" = \"1..400\""));
    };
    match cells.find(|other| (other.file(), other.sheet()) != (first.file(), first.sheet())) {
        Some(other) => {
            Err(Error::new(format!("--out writes one table, and [tune] changes two: {first}, and {other}"))
                .remedy("leave out --out, and make the changes that are printed"))
        }
        None => Ok((file, first.sheet())),
    }
}

/// That table as CSV, with these edits to its cells.
pub fn changed_copy((file, sheet): (&TableFile, Option<&str>), edits: &[Edit]) -> Result<Vec<u8>> {
    let cells: Vec<_> = edits.iter().filter_map(|edit| Some((edit.cell.as_ref()?, &*edit.new))).collect();
    with_cells_changed(&file.path.display().to_string(), &file.bytes, sheet, &cells)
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
