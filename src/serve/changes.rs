//! The changes from the sweep file, written so that a designer can keep them.

use toml::Value as Toml;

use super::edited::Edited;
use crate::format::shell_word;
use crate::lang::{Allowed, Parameter};
use crate::sweep::{Axis, CASE, Sweep, in_brackets};
use crate::value::{Kind, Value};

/// `--set a=1 --set 'b=2 mi'`, the command line's own included.
pub fn flags(edited: &Edited) -> String {
    let sets = edited.sweep.options().into_iter().filter(|option| option.starts_with("--set "));
    sets.collect::<Vec<_>>().join(" ")
}

/// The `run` command whose numbers are the page's.
pub fn command(sweep: &Sweep) -> String {
    let path = sweep.path().map(|path| shell_word(&path.display().to_string()));
    ["oddsmith run".to_owned()].into_iter().chain(path).chain(sweep.options()).collect::<Vec<_>>().join(" ")
}

/// Lines for `[set]` and `[grid]`, after a comment for each line of the file that must make way.
pub fn lines(edited: &Edited) -> String {
    let (before, sweep) = (&edited.version.sweep, &edited.sweep);
    let (mut comments, mut set, mut grid) = (String::new(), toml::Table::new(), toml::Table::new());
    for (name, text) in
        edited.version.overrides.set.iter().chain(&edited.changes).filter(|(name, _)| name != CASE)
    {
        let Some(parameter @ &Parameter { id, .. }) = sweep.rules().settable(name) else { continue };
        let axis = sweep.grid().axis_named(name).map(|axis| &sweep.grid().axes[axis]);
        match axis {
            Some(axis) => grid.insert(name.clone(), values(parameter, axis, text)),
            None => set.insert(name.clone(), plain(&parameter.default, text)),
        };
        if before.case_parameters().contains(&id) {
            comments += &format!("# Remove {name} from every [[case]].\n");
        }
        if axis.is_some() && before.fixed().iter().any(|fixed| fixed.parameter() == id) {
            comments += &format!("# Remove {name} from [set].\n");
        }
    }
    let sections = [("set", set), ("grid", grid)].into_iter().filter(|(_, lines)| !lines.is_empty());
    comments + &sections.map(|(name, lines)| format!("[{name}]\n{lines}")).collect::<Vec<_>>().join("\n")
}

/// An axis's values as `--set` takes them: `8..20`, `[1 mi, 3 mi]` or `bestiary`.
pub fn spread_text(parameter: &Parameter, axis: &Axis) -> String {
    if let (Some(table), Allowed::OneOf(rows)) = (&parameter.table, &parameter.allowed)
        && rows.len() == axis.count()
    {
        return table.clone();
    }
    let texts: Vec<String> = (0..axis.count()).map(|position| axis.text(position)).collect();
    let wholes: Option<Vec<i64>> =
        texts.iter().map(|text| text.parse().ok().filter(|_| axis.kind() != Kind::Label)).collect();
    match wholes {
        Some(wholes) if wholes.windows(2).all(|pair| pair[1] == pair[0] + 1) => {
            format!("{}..{}", texts[0], texts[texts.len() - 1])
        }
        _ => in_brackets(texts.iter().map(String::as_str), axis.kind()),
    }
}

fn values(parameter: &Parameter, axis: &Axis, text: &str) -> Toml {
    if text.contains("..") && !text.starts_with('[') || parameter.table.as_deref() == Some(text) {
        return text.into();
    }
    Toml::Array(
        (0..axis.count()).map(|position| plain(&axis.value(position), &axis.text(position))).collect(),
    )
}

/// Numbers and truths go bare, and all else in quotes. `like` is a value of the same kind.
fn plain(like: &Value, text: &str) -> Toml {
    let bare = match like {
        Value::Whole(_) | Value::Decimal(_) => {
            text.parse().map(Toml::Integer).ok().or_else(|| text.parse().map(Toml::Float).ok())
        }
        Value::Truth(_) => text.parse().map(Toml::Boolean).ok(),
        _ => None,
    };
    bare.unwrap_or_else(|| text.into())
}
