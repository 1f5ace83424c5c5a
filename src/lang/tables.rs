//! Tables, and parameters that are records. Each column is declared as a parameter of its own, a
//! list, so that nothing after the checker needs to know of tables.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::cells::read_column;
use super::declarations::Declarations;
use super::syntax::ast::{self, Doc, Expr, ExprKind, Fields, Name};
use super::{Loader, ParameterId, Role, RulesFile};
use crate::error::{Error, Place, Result};
use crate::spreadsheet::{MAX_BYTES, Spreadsheet};
use crate::value::Value;

/// A spreadsheet that a table or a deck was read from.
#[derive(Clone, Debug)]
pub struct TableFile {
    pub path: PathBuf,
    pub bytes: Arc<[u8]>,
}

pub struct Table {
    pub name: Name,
    /// The names of its rows; none for a record, whose fields are single values.
    pub rows: Arc<[Arc<str>]>,
    /// The column of those names.
    pub names: Option<ParameterId>,
    pub columns: Vec<TableColumn>,
}

pub struct TableColumn {
    pub field: Arc<str>,
    /// Its parameter, or why its cells cannot be read.
    pub cells: Result<ParameterId>,
    /// The row of each entry of that list, which leaves out blanks.
    pub rows: Vec<usize>,
    /// Where each entry is in a spreadsheet, if it is in one.
    pub locations: Vec<crate::spreadsheet::Location>,
}

impl Table {
    pub fn column(&self, field: &str) -> Option<&TableColumn> {
        self.columns.iter().find(|column| &*column.field == field)
    }

    pub fn parameters(&self) -> impl Iterator<Item = ParameterId> {
        self.columns.iter().filter_map(|column| column.cells.as_ref().ok().copied())
    }

    pub fn is_record(&self) -> bool {
        self.names.is_none()
    }

    /// The row of this name, whatever its letter case.
    pub fn row(&self, name: &str) -> Option<usize> {
        let folded = name.to_lowercase();
        let exact = self.rows.iter().position(|row| &**row == name);
        exact.or_else(|| self.rows.iter().position(|row| row.to_lowercase() == folded))
    }
}

impl RulesFile {
    /// Reads the spreadsheet that this file names, and adds it to `read`. Only cards may share a name.
    pub(super) fn spreadsheet(
        &self,
        loader: &dyn Loader,
        (path, sheet): (&Place, Option<&Place>),
        holds_cards: bool,
        read: &mut Vec<TableFile>,
    ) -> Result<Spreadsheet> {
        let mut open = || {
            let path = self.path_to(loader, path.text())?;
            if !read.iter().any(|file| file.path == path) {
                let bytes = loader.at_most(&path, MAX_BYTES);
                let bytes =
                    bytes.map_err(|error| error.or_remedy("give the path from this file's folder"))?;
                read.push(TableFile { path: path.clone(), bytes: bytes.into() });
            }
            let file = read.iter().find(|file| file.path == path).expect("it has been read");
            let reader = if holds_cards { Spreadsheet::read_cards } else { Spreadsheet::read };
            reader(
                &path.display().to_string(),
                &file.bytes,
                sheet.map(|sheet| sheet.text().trim_matches('"')),
            )
        };
        open().map_err(|error| error.or_at(path))
    }
}

impl Declarations {
    fn declare_column(
        &mut self,
        table: &Name,
        field: &str,
        role: Role,
        doc: &Doc,
        default: Expr,
    ) -> ParameterId {
        let name = Place::whole("", &format!("{}.{field}", table.text()));
        self.parameters.push(ast::Parameter { name, role, doc: doc.clone(), default, limits: None });
        ParameterId(self.parameters.len() - 1)
    }

    /// `const goblin = { hp: 7 }`
    pub(super) fn record(&mut self, name: Name, role: Role, doc: &Doc, fields: Fields) -> Table {
        let column = |(field, value): (Name, Expr)| TableColumn {
            field: field.text().into(),
            cells: Ok(self.declare_column(&name, field.text(), role, doc, value)),
            rows: Vec::new(),
            locations: Vec::new(),
        };
        let columns = fields.into_iter().map(column).collect();
        Table { name, rows: Arc::new([]), names: None, columns }
    }

    pub(super) fn written_table(&mut self, name: Name, doc: &Doc, rows: Expr) -> Result<Table> {
        let misshapen = |place: &Place| {
            Error::at(place, "a table is a list of records").remedy(format!(
                "write `table {} = [{{ name: \"fighter\", hp: 44 }}, …]`, or read a file with `from \"file.csv\"`",
                name.text()
            ))
        };
        let ExprKind::List(records) = rows.kind else { return Err(misshapen(&rows.place)) };
        let mut cells: IndexMap<Arc<str>, (Vec<usize>, Vec<Expr>)> = IndexMap::new();
        let (mut names, mut seen) = (Vec::new(), FxHashSet::default());
        for (row, record) in records.into_iter().enumerate() {
            let ExprKind::Record(fields) = record.kind else { return Err(misshapen(&record.place)) };
            for (field, value) in fields {
                let (rows, values) = cells.entry(field.text().into()).or_default();
                rows.push(row);
                values.push(value);
            }
            let (field, (_, first)) = cells.first().expect("a record has a field");
            let Some(Expr { kind: ExprKind::Literal(own), place }) = first.get(row) else {
                return Err(Error::at(
                    &record.place,
                    format!("this row has no plain `{field}`, which names the rows"),
                )
                .remedy("start each row with its name, as in `{ name: \"fighter\", … }`"));
            };
            if !seen.insert(own.to_string().to_lowercase()) {
                return Err(Error::at(place, format!("two rows are called `{own}`"))
                    .remedy("the first field names the rows, so give each its own"));
            }
            names.push(Arc::from(own.to_string()));
        }
        let first_holds_names =
            cells[0].1.iter().all(|cell| matches!(cell.kind, ExprKind::Literal(Value::Label(_))));
        let column = |(field, (own, values)): (Arc<str>, (Vec<usize>, Vec<Expr>))| {
            let list = Expr { kind: ExprKind::List(values), place: rows.place.clone() };
            let cells = Ok(self.declare_column(&name, &field, Role::Const, doc, list));
            TableColumn { field, cells, rows: own, locations: Vec::new() }
        };
        let columns = cells.into_iter().map(column).collect();
        Ok(self.with_names(Table { name, rows: names.into(), names: None, columns }, first_holds_names))
    }

    /// A label is spelt in all spreadsheets as it is first, with the names of rows before other cells.
    pub(super) fn spelt_once(&mut self, label: &str) -> Arc<str> {
        Arc::clone(self.spreadsheet_labels.entry(label.to_lowercase()).or_insert_with(|| label.into()))
    }

    /// `place` is where the rules name the file.
    pub(super) fn read_table(&mut self, name: Name, doc: &Doc, sheet: &Spreadsheet, place: &Place) -> Table {
        let rows: Arc<[_]> = sheet.rows.iter().map(|row| self.spelt_once(&row.name)).collect();
        let mut first_holds_names = false;
        let mut columns = Vec::new();
        for (position, column) in sheet.columns.iter().enumerate() {
            let cells = || sheet.rows.iter().map(|row| &row.cells[position]);
            let read = read_column(cells(), &column.heading).and_then(|read| match cells().next() {
                Some(cell) if read.values.is_empty() => Err(cell
                    .error(format!("the column {} is blank in every row", column.heading))
                    .remedy("fill in the cells that the rules read")),
                _ => Ok(read),
            });
            let are_plain =
                |values: &[Value]| values.len() == rows.len() && !matches!(values[0], Value::Label(_));
            let (kind, own) = match read {
                _ if position == 0 && !read.as_ref().is_ok_and(|read| are_plain(&read.values)) => {
                    first_holds_names = true;
                    (Ok(as_cells(&rows)), (0..rows.len()).collect())
                }
                Ok(mut read) => {
                    if column.field == "copies" {
                        read.drop_empty_decimals();
                    }
                    for value in read.values.iter_mut().filter(|_| !read.are_dice) {
                        if let Value::Label(label) = value {
                            *label = self.spelt_once(label);
                        }
                    }
                    (Ok(ExprKind::Cells(read.values, read.are_dice)), read.rows)
                }
                Err(error) => (Err(error), Vec::new()),
            };
            let list = kind.map(|kind| Expr { kind, place: place.clone() });
            columns.push(TableColumn {
                field: column.field.as_str().into(),
                cells: list.map(|list| self.declare_column(&name, &column.field, Role::Const, doc, list)),
                locations: own
                    .iter()
                    .map(|&row| sheet.rows[row].cells[position].location().clone())
                    .collect(),
                rows: own,
            });
        }
        self.with_names(Table { name, rows, names: None, columns }, first_holds_names)
    }

    /// A first column of numbers stays one, and the names get a column beside it.
    fn with_names(&mut self, mut table: Table, first_holds_names: bool) -> Table {
        if !first_holds_names {
            let free =
                (0..).map(|tries| "row_".repeat(tries) + "name").find(|field| table.column(field).is_none());
            let field = free.expect("a table has only so many columns");
            let list = Expr { kind: as_cells(&table.rows), place: table.name.clone() };
            let cells = Ok(self.declare_column(&table.name, &field, Role::Const, &Doc::default(), list));
            let rows = (0..table.rows.len()).collect();
            table.columns.insert(0, TableColumn { field: field.into(), cells, rows, locations: Vec::new() });
        }
        table.names = table.columns[0].cells.as_ref().ok().copied();
        table
    }
}

pub fn as_cells(names: &[Arc<str>]) -> ExprKind {
    ExprKind::Cells(names.iter().cloned().map(Value::Label).collect(), false)
}

/// `bestiary.Ogre.hp`, or `bestiary."Brown Bear".hp`.
pub fn entry_name(table: &str, row: &str, field: &str) -> String {
    let is_word = row.starts_with(char::is_alphabetic)
        && row.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if is_word { format!("{table}.{row}.{field}") } else { format!("{table}.\"{row}\".{field}") }
}
