//! What the name to the left of `=` means: a const, an input, or an entry of a table or a list.

use super::file::SETTINGS;
use crate::error::{Error, Place, Result, nearest, suggest};
use crate::lang::{Contest, Parameter, ParameterId, Rules};

impl Rules {
    /// The const, input or entry that can be set by this name.
    pub(crate) fn settable(&self, name: &str) -> Option<&Parameter> {
        self.parameter_named(name).or_else(|| self.entry_named(name)?.ok())
    }

    pub(crate) fn entry_at(&self, list: ParameterId, position: usize) -> Option<&Parameter> {
        let first = self.entries(list).next()?;
        Some(self.parameter(ParameterId(first.id.0 + position)))
    }

    /// What rules and formulas read of a parameter: itself, or the list of which it is an entry.
    pub(crate) fn holder(&self, id: ParameterId) -> ParameterId {
        self.parameter(id).entry.as_ref().map_or(id, |entry| entry.list)
    }
}

/// The parameter that a key names. The error has the nearest of the contest's, or else of all.
pub fn parameter_at<'a>(contest: &'a Contest, key: &Place) -> Result<&'a Parameter> {
    let (rules, name) = (contest.rules(), key.text());
    match rules.parameter_named(name).map(Ok).or_else(|| rules.entry_named(name)) {
        Some(found) => found.map_err(|error| error.or_at(key)),
        None => Err(unknown(contest, key)),
    }
}

/// The same, where `units.*.points` is every row's.
pub fn parameters_at<'a>(contest: &'a Contest, key: &Place) -> Result<Vec<&'a Parameter>> {
    match contest.rules().entries_named(key.text()).filter(|_| key.text().contains('*')) {
        Some(found) => found.map_err(|error| error.or_at(key)),
        None => Ok(vec![parameter_at(contest, key)?]),
    }
}

/// Whether two spellings are of one entry: its row may be in quotes, and in any letter case.
pub fn is_same_entry(a: &str, b: &str) -> bool {
    let folded = |name: &str| name.replace(['"', '\''], "").to_lowercase();
    a.contains('.') && folded(a) == folded(b)
}

fn unknown(contest: &Contest, key: &Place) -> Error {
    let (rules, name) = (contest.rules(), key.text());
    let (start, rest) = name.split_once('.').unwrap_or((name, ""));
    let row = rules.parameter_named(start).and_then(|row| Some((row.table.as_ref()?, &row.default)));
    if let Some((table, row)) = row {
        return Error::at(key, format!("`{name}` is read from a row of `{table}`, so it cannot be set"))
            .remedy(format!(
                "name the row, as in `{}`",
                crate::lang::entry_name(table, &row.to_string(), rest)
            ));
    }
    let own = || contest.parameters().iter().map(|&id| rules.parameter(id).name.as_str());
    let all = rules.parameters().iter().map(|parameter| parameter.name.as_str());
    let tables = rules.tables().iter().map(|table| table.name.text());
    let remedy = if SETTINGS.contains(&name) {
        format!(
            "`{name}` is a setting of the sweep: put it at the top of the file, above the first [section]"
        )
    } else if let Some(row) = rules.parameters().iter().find(|row| row.table.as_deref() == Some(name)) {
        format!("`{name}` is a table; under [grid], `{} = \"{name}\"` is every row of it", row.name)
    } else if let Some(table) = nearest(start, tables).filter(|_| !rest.is_empty()) {
        format!("did you mean `{table}.{rest}`?")
    } else if let (None, Some(other)) = (nearest(name, own()), nearest(name, all)) {
        format!("did you mean `{other}`?")
    } else {
        suggest(name, own())
    };
    Error::at(key, format!("the rules have no const or input `{name}`")).remedy(remedy)
}
