//! A table of the rules as text, and what was edited in it between two runs.

use std::fmt;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::format::{count, counted};
use crate::lang::{Table, entry_name};
use crate::spreadsheet::Spreadsheet;
use crate::sweep::Sweep;
use crate::value::Value;

/// As its file or the rules have it, whatever a sweep sets. It is the same for every way to save the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableInfo {
    pub name: String,
    /// At least one. The first names the rows.
    pub columns: Vec<ColumnInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnInfo {
    pub field: String,
    /// Whether the odds may depend on it.
    pub is_read: bool,
    /// One for each row, and empty for a blank.
    pub cells: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TableEdit {
    /// `bestiary.Ogre.hp`; for a whole row `bestiary.Ogre`, and for the order of rows `bestiary`.
    pub name: String,
    pub change: TableChange,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TableChange {
    /// Before and after.
    Entry(String, String),
    NewRow,
    LostRow,
    Order,
}

impl TableInfo {
    pub(super) fn of(sweep: &Sweep, table: &Table) -> Self {
        let columns = table.columns.iter().filter_map(|column| {
            let list = sweep.rules().parameter(*column.cells.as_ref().ok()?);
            let Value::List(values) = &list.default else { return None };
            let mut cells = vec![String::new(); table.rows.len()];
            column.rows.iter().zip(values.iter()).for_each(|(&row, value)| cells[row] = Self::cell(value));
            let is_read = sweep.parameters().binary_search(&list.id).is_ok();
            Some(ColumnInfo { field: column.field.to_string(), is_read, cells })
        });
        Self { name: table.name.text().to_owned(), columns: columns.collect() }
    }

    /// A value as text that reads back the same, also in kind.
    fn cell(value: &Value) -> String {
        if let Value::Decimal(number) = value { format!("{number:?}") } else { value.to_string() }
    }

    /// A cell without its `.0`. One decimal makes a whole column decimals, which is no edit to the rest.
    pub fn plain(cell: &str) -> &str {
        cell.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(cell)
    }

    pub fn rows(&self) -> &[String] {
        &self.columns[0].cells
    }

    pub fn spreadsheet(&self) -> Spreadsheet {
        Spreadsheet::of_columns(
            &self.name,
            self.columns.iter().map(|column| (&*column.field, &*column.cells)),
        )
    }

    /// The edits to the tables and columns that both have.
    pub fn edits(before: &[Self], after: &[Self]) -> Vec<TableEdit> {
        let edits = |new: &Self| Some(before.iter().find(|old| old.name == new.name)?.edits_to(new));
        after.iter().filter_map(edits).flatten().collect()
    }

    fn edits_to(&self, after: &Self) -> Vec<TableEdit> {
        let (old_rows, new_rows) = (self.rows_by_name(), after.rows_by_name());
        let columns: Vec<_> = (after.columns[1..].iter())
            .filter_map(|new| Some((self.columns.iter().find(|old| old.field == new.field)?, new)))
            .collect();
        let of_row = |row: &str, change| {
            let name = entry_name(&self.name, row, "");
            TableEdit { name: name.trim_end_matches('.').to_owned(), change }
        };
        let mut edits = Vec::new();
        for (key @ (name, _), &row) in &new_rows {
            let Some(&old_row) = old_rows.get(key) else {
                edits.push(of_row(name, TableChange::NewRow));
                continue;
            };
            for (old, new) in &columns {
                let [was, is] = [&old.cells[old_row], &new.cells[row]].map(|cell| shown(cell));
                if was != is {
                    let change = TableChange::Entry(was.to_owned(), is.to_owned());
                    edits.push(TableEdit { name: entry_name(&self.name, name, &new.field), change });
                }
            }
        }
        let lost = old_rows.keys().filter(|&key| !new_rows.contains_key(key));
        edits.extend(lost.map(|(name, _)| of_row(name, TableChange::LostRow)));
        if !new_rows.keys().filter_map(|key| old_rows.get(key)).is_sorted() {
            edits.push(TableEdit { name: self.name.clone(), change: TableChange::Order });
        }
        edits
    }

    /// Cards may share a name, so each comes with how many before it have that name.
    fn rows_by_name(&self) -> IndexMap<(&str, usize), usize> {
        let mut seen: FxHashMap<&str, usize> = FxHashMap::default();
        let rows = self.rows().iter().zip(0..);
        rows.map(|(name, row)| ((&**name, *seen.entry(name).and_modify(|n| *n += 1).or_default()), row))
            .collect()
    }
}

fn shown(cell: &str) -> &str {
    if cell.is_empty() { "blank" } else { TableInfo::plain(cell) }
}

/// `bestiary (25 rows)`
impl fmt::Display for TableInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, counted(self.rows().len(), "row"))
    }
}

impl TableEdit {
    /// The first few, and a count of the rest.
    pub fn in_brief(edits: &[Self]) -> String {
        const SHOWN: usize = 4;
        let shown = edits.iter().take(SHOWN).map(ToString::to_string);
        let rest = (edits.len() > SHOWN).then(|| format!("and {} more", count(edits.len() - SHOWN)));
        shown.chain(rest).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for TableEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match &self.change {
            TableChange::Entry(before, after) => write!(f, "{name} {before} → {after}"),
            TableChange::NewRow => write!(f, "the row {name} is new"),
            TableChange::LostRow => write!(f, "the row {name} is gone"),
            TableChange::Order => write!(f, "the rows of {name} are in another order"),
        }
    }
}
