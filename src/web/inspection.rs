//! What the editor is told of a file: its first mistake, or the names that it may use.

use std::ops::Range;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::error::{Error, Result};
use crate::lang::{Loader, Memory, Role, Rules};
use crate::spreadsheet::{MAX_BYTES, Spreadsheet};
use crate::sweep::{EngineChoice, Overrides, Sweep};

pub fn inspect(files: &Memory, path: &Path) -> Json {
    match names(files, path) {
        Ok(names) => json!({ "names": names }),
        Err(error) => json!({ "mistake": mistake(&error) }),
    }
}

/// In the shape of the workbench's. One with no place has no file.
pub fn mistake(error: &Error) -> Json {
    let Range { start, end } = error.place().map_or(0..0, |place| place.span());
    json!({
        "file": error.place().map(|place| &place.source().name),
        "start": start,
        "end": end,
        "cause": error.cause(),
        "remedy": error.remedy_text(),
    })
}

fn names(files: &Memory, path: &Path) -> Result<Vec<Json>> {
    let typed = path.to_string_lossy();
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("rules") => Ok(declared(&Rules::load_from(files, &typed, Path::new(""))?)),
        Some("toml") => {
            let sweep = Sweep::load_from(files, path, EngineChoice::Auto, &Overrides::default())?;
            let metrics = sweep.metrics().iter().filter(|metric| !metric.is_bound());
            let metrics = metrics.map(|metric| name(&metric.name, "metric", ""));
            Ok(declared(sweep.rules()).into_iter().chain(metrics).collect())
        }
        _ => {
            let bytes = files.bytes(path, MAX_BYTES + 1).map_err(|error| Error::file("read", path, error))?;
            Spreadsheet::read_cards(&typed, &bytes, None).map(|_| Vec::new())
        }
    }
}

fn declared(rules: &Rules) -> Vec<Json> {
    let is_named =
        |parameter: &&crate::lang::Parameter| parameter.column.is_none() && parameter.entry.is_none();
    let parameters = rules.parameters().iter().filter(is_named).map(|parameter| {
        let kind = if parameter.role == Role::Const { "const" } else { "input" };
        name(&parameter.name, kind, &parameter.doc)
    });
    let fields =
        rules.tables().iter().flat_map(|table| &table.columns).map(|column| name(&column.field, "field", ""));
    let contests = rules.contest_names().into_iter().map(|contest| name(contest, "contest", ""));
    parameters.chain(fields).chain(contests).collect()
}

fn name(name: &str, kind: &str, doc: &str) -> Json {
    json!({ "name": name, "kind": kind, "doc": doc })
}
