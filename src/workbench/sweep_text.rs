//! A sweep's file with the page's changes written into it. Its comments and order stay as they are.

use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, Item, TableLike, Value as Toml};

use super::slice::Slice;
use super::version::Version;
use crate::error::{Error, Result};
use crate::lang::{Allowed, Parameter, Rules};
use crate::sweep::{Axis, CASE, Effort, EngineChoice, Overrides, Sweep, in_brackets};
use crate::value::{Kind, Value};

/// Where the file belongs: in place of the sweep's, or beside rules that have none.
pub fn path(version: &Version) -> PathBuf {
    match version.subject.is_rules() {
        true => version.subject.path.with_file_name(format!("{}.toml", version.sweep.name())),
        false => version.subject.path.clone(),
    }
}

/// It is read back, so it fails unless the text loads.
pub fn with_changes(slice: &Slice) -> Result<String> {
    let (version, sweep) = (&slice.edited.version, &slice.sweep);
    let mut file: DocumentMut = sweep.source().text.parse().map_err(|error: toml_edit::TomlError| {
        Error::new(format!("{} is not strict TOML: {}", sweep.source().name, error.message()))
    })?;
    if version.subject.is_rules() {
        let rules = version.subject.path.file_name().unwrap_or_default().to_string_lossy();
        file["rules"] = (*rules).into();
        file["contest"] = sweep.contest().name().into();
        file["engine"] = sweep.method.engine.name().into();
    }
    write_method(&mut file, &version.subject.overrides, sweep);
    for (name, text) in sweep.changes() {
        match sweep.rules().settable(name).filter(|_| name != CASE || sweep.cases().is_empty()) {
            Some(parameter) => write_change(&mut file, sweep, parameter, text),
            None => keep_case(&mut file, text),
        }
    }
    let (text, path) = (file.to_string(), path(version));
    load(version, &path, &text).map(|_| text)
}

fn load(version: &Version, path: &Path, text: &str) -> Result<Sweep> {
    let mut files = version.files.clone();
    files.insert(path, text);
    Sweep::load_from(&files, path, EngineChoice::Auto, &Overrides::default())
}

fn write_method(file: &mut DocumentMut, overrides: &Overrides, sweep: &Sweep) {
    let count = |count: u64| i64::try_from(count).map_or_else(|_| count.to_string().into(), Item::from);
    if let (Some(_), Effort::Trials(trials)) = (overrides.trials, sweep.method.effort) {
        file.remove("precision");
        file["trials"] = count(trials);
    }
    if let Some(seed) = overrides.seed {
        file["seed"] = count(seed);
    }
    if let Some(engine) = overrides.engine {
        file["engine"] = engine.name().into();
    }
}

fn keep_case(file: &mut DocumentMut, name: &str) {
    if let Some(cases) = file.get_mut(CASE).and_then(Item::as_array_of_tables_mut) {
        cases.retain(|case| case.get("name").and_then(Item::as_str).map(str::trim) == Some(name));
    }
}

/// The parameter's own line gets the value, and every other line that gives it one goes.
fn write_change(file: &mut DocumentMut, sweep: &Sweep, parameter: &Parameter, text: &str) {
    let rules = sweep.rules();
    let axis = sweep.grid().axis_named(&parameter.name).map(|axis| &sweep.grid().axes[axis]);
    let (section, value) = match axis {
        Some(axis) => ("grid", values(parameter, axis, text)),
        None => ("set", plain(&parameter.default, text)),
    };
    for case in
        file.get_mut(CASE).and_then(Item::as_array_of_tables_mut).into_iter().flat_map(|all| all.iter_mut())
    {
        remove_lines(case, "", rules, parameter, "name");
    }
    for (name, kept) in [("set", section == "set"), ("grid", section == "grid"), ("tune", false)] {
        let is_in_the_way = name != "tune" || axis.is_some();
        if let Some(lines) = file.get_mut(name).and_then(Item::as_table_like_mut).filter(|_| is_in_the_way) {
            remove_lines(lines, "", rules, parameter, if kept { &parameter.name } else { "" });
        }
    }
    let line = &mut file.entry(section).or_insert_with(toml_edit::table)[&parameter.name];
    let comment = line.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *line = value.into();
    *line.as_value_mut().expect("it was just given a value").decor_mut() = comment;
}

/// Removes the lines that set a parameter or an entry of it, however they spell it, but for the key `kept`.
/// `start` is the part of a dotted key that leads to these lines.
fn remove_lines(lines: &mut dyn TableLike, start: &str, rules: &Rules, parameter: &Parameter, kept: &str) {
    let keys: Vec<String> = lines.iter().map(|(key, _)| key.to_owned()).filter(|key| key != kept).collect();
    for key in keys {
        let name = format!("{start}{key}");
        let is_own = |own: &Parameter| [own.id, rules.holder(own.id)].contains(&parameter.id);
        if let Some(inner) = lines.get_mut(&key).and_then(Item::as_table_like_mut) {
            remove_lines(inner, &format!("{name}."), rules, parameter, "");
        } else if rules.settable(&name).is_some_and(is_own) {
            lines.remove(&key);
        }
    }
}

/// Several values as `--set` takes them: `8..20`, `[1 mi, 3 mi]` or `bestiary`.
pub fn spread_text(parameter: &Parameter, values: &[Value]) -> String {
    if let (Some(table), Allowed::OneOf(rows)) = (&parameter.table, &parameter.allowed)
        && rows.len() == values.len()
    {
        return table.clone();
    }
    let follows =
        |pair: &[Value]| matches!(pair, [Value::Whole(a), Value::Whole(b)] if a.checked_add(1) == Some(*b));
    match values {
        [first, .., last] if values.windows(2).all(follows) => format!("{first}..{last}"),
        _ => {
            let texts: Vec<String> = values.iter().map(Value::to_string).collect();
            in_brackets(texts.iter().map(String::as_str), parameter.default.kind())
        }
    }
}

fn values(parameter: &Parameter, axis: &Axis, text: &str) -> Toml {
    let is_range = axis.kind() != Kind::Label && text.contains("..") && !text.starts_with('[');
    if is_range || parameter.table.as_deref() == Some(text) {
        return text.into();
    }
    Array::from_iter((0..axis.count()).map(|at| plain(&axis.value(at), &axis.text(at)))).into()
}

/// Numbers and truths go bare, and all else in quotes. `like` is a value of the same kind.
fn plain(like: &Value, text: &str) -> Toml {
    let bare = match like {
        Value::Whole(_) | Value::Decimal(_) => {
            let decimal = || text.parse::<f64>().ok().filter(|number| number.is_finite()).map(Toml::from);
            text.parse::<i64>().map(Toml::from).ok().or_else(decimal)
        }
        Value::Truth(_) => text.parse::<bool>().map(Toml::from).ok(),
        _ => None,
    };
    bare.unwrap_or_else(|| text.into())
}
