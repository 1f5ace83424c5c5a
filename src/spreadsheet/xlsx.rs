//! Excel's workbooks, which are read a cell at a time.

use std::io::Cursor;

use calamine::{DataRef, Reader, Sheet, Xlsx};

use super::grid::Grid;
use super::workbook::{Workbook, bare_formula, content, unreadable};
use crate::error::Result;

pub struct Book<'a> {
    file: &'a str,
    xlsx: Xlsx<Cursor<&'a [u8]>>,
}

impl<'a> Book<'a> {
    pub fn open(file: &'a str, bytes: &'a [u8]) -> Result<Self> {
        Ok(Self { file, xlsx: Xlsx::new(Cursor::new(bytes)).map_err(|error| unreadable(file, error))? })
    }
}

impl Workbook for Book<'_> {
    fn sheets(&self) -> Vec<Sheet> {
        self.xlsx.sheets_metadata().to_vec()
    }

    fn is_filled(&mut self, sheet: &str) -> Result<bool> {
        let damaged = |error| unreadable(self.file, error);
        let mut cells = self.xlsx.worksheet_cells_reader(sheet).map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            if *cell.get_value() != DataRef::Empty {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The library gives a cell with its style or with its formula, so the sheet is read twice.
    fn grid(&mut self, sheet: &str) -> Result<Grid> {
        let damaged = |error| unreadable(self.file, error);
        let mut grid = Grid::new(self.file, Some(sheet));
        let mut cells = self.xlsx.worksheet_cells_reader(sheet).map_err(damaged)?;
        let formats = cells.styles().iter().map(|style| style.number_format.as_ref());
        let percentages: Vec<bool> =
            formats.map(|format| format.is_some_and(|format| is_percentage(&format.format_code))).collect();
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let ((row, column), value) = (cell.get_position(), cell.get_value().clone().into());
            grid.put(row + 1, column + 1, content(&value, percentages.get(style) == Some(&true)))?;
        }
        drop(cells);
        let mut cells = self.xlsx.worksheet_cells_reader(sheet).map_err(damaged)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                grid.put(cell.pos.0 + 1, cell.pos.1 + 1, bare_formula())?;
            }
        }
        Ok(grid)
    }
}

/// A `%` in quotes or after a backslash is only printed, and does not scale the number.
fn is_percentage(format: &str) -> bool {
    format.replace("\\%", "").split('"').step_by(2).any(|unquoted| unquoted.contains('%'))
}
