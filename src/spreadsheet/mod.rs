//! Tables as designers save them: the bytes of a CSV, .xlsx or .ods file, as headings and rows of text.
//!
//! ```text
//! bytes ─ delimited, or archive with xlsx or ods ─▶ grid ─ headings, numbers, dates, totals ─▶ Spreadsheet
//! ```
//!
//! Every way to save one table gives the same text in its cells. What that text means is for the
//! caller, who also knows which cells are read: so a cell's fault is kept with it, and not raised.

mod archive;
mod cell;
mod copy;
mod dates;
mod delimited;
mod grid;
mod guard;
mod headings;
mod location;
mod numbers;
mod ods;
mod totals;
mod workbook;
mod xlsx;

use rustc_hash::FxHashMap;

pub use cell::Cell;
pub use copy::with_cells_changed;
pub use grid::MAX_ROWS;
pub use guard::needs_guard;
pub use headings::field_name;
pub use location::Location;

use self::cell::Fault;
use self::grid::{Content, Grid, Line};
use self::numbers::Marks;
use crate::error::{Error, Result};

/// The most that a file may hold.
pub const MAX_BYTES: usize = 16 << 20;

#[derive(Clone, Debug)]
pub struct Spreadsheet {
    /// At least one, each with a field of its own. The first names the rows.
    pub columns: Vec<Column>,
    /// At least one. Unless they are cards, their names differ in more than letter case.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Column {
    /// `Hit Points`
    pub heading: String,
    /// `hit_points`
    pub field: String,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub name: String,
    /// One for each column.
    pub cells: Vec<Cell>,
}

impl Spreadsheet {
    /// The bytes tell the format, and `file` is only for messages. `sheet` is needed if a workbook has several.
    pub fn read(file: &str, bytes: &[u8], sheet: Option<&str>) -> Result<Self> {
        let table = Self::read_cards(file, bytes, sheet)?;
        let mut named = FxHashMap::default();
        for cell in table.rows.iter().map(|row| &row.cells[0]) {
            let name = cell.text()?;
            if name.is_empty() {
                return Err(cell
                    .error("this row has no name")
                    .remedy("the first column names the rows: name it here, or remove the row"));
            }
            if let Some(earlier) = named.insert(name.to_lowercase(), cell.location().row) {
                let cause = format!("`{name}` is the name of row {earlier} too");
                return Err(cell
                    .error(cause)
                    .remedy("the first column names the rows, so give each a name of its own there"));
            }
        }
        Ok(table)
    }

    /// As [`Self::read`], but the first column is like any other, since cards need no names of their own.
    pub fn read_cards(file: &str, bytes: &[u8], sheet: Option<&str>) -> Result<Self> {
        if bytes.len() > MAX_BYTES {
            return Err(Error::new(format!("{file} is over the limit of 16 MB for a table"))
                .remedy("save only the sheet that the rules use, as CSV"));
        }
        let grid = match sheet {
            _ if archive::is_workbook(bytes) => archive::read(file, bytes, sheet)?,
            None => delimited::read(file, bytes)?,
            Some(sheet) => {
                return Err(Error::new(format!("{file} is plain text, so it has no sheet \"{sheet}\""))
                    .remedy("leave the sheet's name out"));
            }
        };
        Self::of(&grid)
    }

    /// From each column's field and its cells, whose text is clean already.
    pub fn of_columns<'a>(name: &str, columns: impl Iterator<Item = (&'a str, &'a [String])>) -> Self {
        let (grid, (fields, columns)): (_, (Vec<_>, Vec<_>)) = (Grid::new(name, None), columns.unzip());
        let row = |(row, name): (usize, &String)| {
            let cell = |(cells, column): (&&[String], u32)| {
                Cell::new(cells[row].clone(), None, grid.location(row as u32 + 2, column))
            };
            Row { name: name.clone(), cells: columns.iter().zip(1..).map(cell).collect() }
        };
        let column = |field: &str| Column { heading: field.to_owned(), field: field.to_owned() };
        Self {
            rows: columns[0].iter().enumerate().map(row).collect(),
            columns: fields.into_iter().map(column).collect(),
        }
    }

    fn of(grid: &Grid) -> Result<Self> {
        let (heading_row, headed) = headings::find(grid)?;
        let has_entry = |line: &Line| headed.iter().any(|own| line.contains_key(&own.position));
        let lines: Vec<(u32, &Line)> =
            grid.lines().filter(|&(row, line)| row > heading_row && has_entry(line)).collect();
        if lines.is_empty() {
            return Err(grid.error(format!("there are no rows below the headings in row {heading_row}")));
        }
        grid.check_size(lines.len(), headed.len())?;
        grid.check_widths(heading_row)?;

        let marks_in =
            |position| Marks::seen(lines.iter().filter_map(|(_, line)| line.get(&position)?.typed()));
        let marks: Vec<Marks> = headed.iter().map(|own| marks_in(own.position)).collect();
        let decimal_marks = numbers::decimal_marks(&marks, grid.separator);

        let mut rows = Vec::new();
        for (row, line) in lines {
            let cell = |(own, &mark): (&headings::Headed, _)| {
                let (text, fault) = match line.get(&own.position) {
                    None => (String::new(), None),
                    Some(Content::Stored(text)) => (text.clone(), None),
                    Some(Content::Faulty(text, fault)) => (text.clone(), Some(fault.clone())),
                    Some(Content::Typed(text)) if dates::is_date(text) => (text.clone(), Some(Fault::Date)),
                    Some(Content::Typed(text)) => match numbers::plain(text, mark) {
                        Ok(plain) => (plain, None),
                        Err(fault) => (text.clone(), Some(fault)),
                    },
                };
                Cell::new(text, own.fault.clone().or(fault), grid.location(row, own.position))
            };
            let cells: Vec<Cell> = headed.iter().zip(&decimal_marks).map(cell).collect();
            rows.push(Row { name: cells[0].written().to_owned(), cells });
        }
        totals::remove(&mut rows);
        Ok(Self { columns: headed.into_iter().map(|own| own.column).collect(), rows })
    }
}
