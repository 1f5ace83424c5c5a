//! Faults of a sweep that show only once all of it is read.

use rustc_hash::FxHashMap;

use super::Questions;
use super::file::SweepFile;
use super::layout::Layout;
use crate::error::{Error, Place, Result, nearest};
use crate::lang::ParameterId;

/// The columns that every `cells.parquet` has, and those of `answers.parquet`.
const CELL_COLUMNS: [&str; 4] = ["cell", "engine", "trials", "unresolved"];
const ANSWER_COLUMNS: [&str; 2] = ["find", "status"];

/// Refuses a line that sets a parameter on which no result depends.
pub fn refuse_unread(
    file: &SweepFile,
    read: &[ParameterId],
    parameter: ParameterId,
    key: &Place,
) -> Result<()> {
    let parameter = file.rules.holder(parameter);
    if read.contains(&parameter) {
        return Ok(());
    }
    let name = |id: ParameterId| file.rules.parameter(id).name.as_str();
    let remedy = match nearest(name(parameter), read.iter().map(|&id| name(id))) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "`oddsmith describe` lists what a contest reads".to_owned(),
    };
    Err(Error::at(key, format!("the contest `{}` never reads `{}`", file.contest.name(), name(parameter)))
        .remedy(remedy))
}

/// What tells columns apart in DuckDB, SQLite and a spreadsheet's look-ups, which ignore letter case.
pub fn column_key(name: &str) -> String {
    name.to_lowercase()
}

/// Refuses a sweep in whose tables two columns would have one name, in any letter case.
pub fn refuse_colliding_columns(file: &SweepFile, layout: &Layout, questions: &Questions) -> Result<()> {
    let own = "Oddsmith itself".to_owned();
    let fixed = CELL_COLUMNS.map(|name| (name.to_owned(), own.clone()));
    let axes =
        || layout.grid.axes.iter().map(|axis| (axis.name.clone(), format!("the axis `{}`", axis.name)));
    let cases = layout.case_parameters.iter().map(|&id| {
        let name = &file.rules.parameter(id).name;
        (name.clone(), format!("the cases' `{name}`"))
    });
    let metrics = file.metrics.iter().flat_map(|metric| {
        let owner = format!("the measure `{}`", file.contest.measures()[metric.measure].name);
        metric.columns().map(move |column| (column, owner.clone()))
    });
    let changes = (!questions.compare.is_empty()).then(|| questions.change_columns(&file.metrics));
    let changes = changes.into_iter().flatten().map(|column| (column, "`compare`".to_owned()));
    distinct(file, fixed.into_iter().chain(axes()).chain(cases).chain(metrics).chain(changes))?;
    if !questions.finds.is_empty() {
        distinct(file, ANSWER_COLUMNS.map(|name| (name.to_owned(), own.clone())).into_iter().chain(axes()))?;
    }
    Ok(())
}

/// Each column is a name and its owner, in words.
fn distinct(file: &SweepFile, columns: impl Iterator<Item = (String, String)>) -> Result<()> {
    let mut owners = FxHashMap::default();
    for (column, owner) in columns {
        let key = if file.has_tables { column_key(&column) } else { column.clone() };
        if let Some((first, first_owner)) = owners.insert(key, (column.clone(), owner.clone())) {
            let error = if first == column {
                Error::new(format!(
                    "two columns of the results would be named `{column}`: one for {first_owner}, and one for {owner}"
                ))
            } else {
                Error::new(format!(
                    "two columns of the results would differ only in letter case: `{first}` for {first_owner}, and `{column}` for {owner}"
                ))
                .note("DuckDB and spreadsheets would give one's figures for the other")
            };
            let error = error.remedy("rename one of them");
            return Err(
                match file.named.iter().rfind(|(_, key)| [&*first, &*column].contains(&key.text())) {
                    Some((_, key)) => error.or_at(key),
                    None => error.note(format!(
                        "in the contest `{}` of {}",
                        file.contest.name(),
                        file.rules.files()[0].source.name
                    )),
                },
            );
        }
    }
    Ok(())
}
