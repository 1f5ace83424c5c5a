//! OpenDocument workbooks, as LibreOffice saves them.

use std::io::Cursor;

use calamine::{Data, Ods, Reader, Sheet};
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashSet;

use super::grid::Grid;
use super::workbook::{Workbook, bare_formula, content, too_large, unreadable};
use crate::error::Result;

/// The library lays out every sheet whole, with each repeated row and cell copied, and may take this much for it.
const MAX_LAID_OUT_BYTES: u64 = 256 << 20;
/// A value and a formula.
const CELL_BYTES: u64 = (size_of::<Data>() + size_of::<String>()) as u64;

pub struct Book<'a> {
    file: &'a str,
    ods: Ods<Cursor<&'a [u8]>>,
    /// The sheet, row and column of each, from 0. The library gives them as plain numbers.
    percentages: FxHashSet<[u64; 3]>,
}

impl<'a> Book<'a> {
    /// `content` is the archive's `content.xml`.
    pub fn open(file: &'a str, bytes: &'a [u8], content: &[u8]) -> Result<Self> {
        let percentages = survey(file, content)?;
        Ok(Self {
            file,
            ods: Ods::new(Cursor::new(bytes)).map_err(|error| unreadable(file, error))?,
            percentages,
        })
    }
}

impl Workbook for Book<'_> {
    fn sheets(&self) -> Vec<Sheet> {
        self.ods.sheets_metadata().to_vec()
    }

    fn is_filled(&mut self, sheet: &str) -> Result<bool> {
        Ok(!self.ods.worksheet_range(sheet).map_err(|error| unreadable(self.file, error))?.is_empty())
    }

    fn grid(&mut self, sheet: &str) -> Result<Grid> {
        let damaged = |error| unreadable(self.file, error);
        let index = self.ods.sheets_metadata().iter().take_while(|own| own.name != sheet).count() as u64;
        let mut grid = Grid::new(self.file, Some(sheet));
        let values = self.ods.worksheet_range(sheet).map_err(damaged)?;
        let (top, left) = values.start().unwrap_or_default();
        for (row, column, value) in values.used_cells() {
            let (row, column) = (top + row as u32, left + column as u32);
            let is_percentage = self.percentages.contains(&[index, row.into(), column.into()]);
            grid.put(row + 1, column + 1, content(value, is_percentage))?;
        }
        let formulas = self.ods.worksheet_formula(sheet).map_err(damaged)?;
        let (top, left) = formulas.start().unwrap_or_default();
        for (row, column, _) in formulas.used_cells() {
            let (row, column) = (top + row as u32, left + column as u32);
            if values.get_value((row, column)).is_none_or(|value| *value == Data::Empty) {
                grid.put(row + 1, column + 1, bare_formula())?;
            }
        }
        Ok(grid)
    }
}

/// Finds the percentages, and refuses a few bytes that stand for a vast sheet before it is laid out.
fn survey(file: &str, content: &[u8]) -> Result<FxHashSet<[u64; 3]>> {
    let mut reader = quick_xml::Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;
    let mut percentages = FxHashSet::default();
    let (mut sheet, mut row, mut column, mut row_repeats) = (0, 0, 0, 1);
    // The bytes so far, and the rows and columns that this sheet fills, which are still to be added.
    let (mut bytes, mut height, mut width) = (0_u64, 0_u64, 0_u64);
    // A run of blanks is laid out only if a cell follows it.
    let mut blanks = 0;
    loop {
        let start = reader.buffer_position();
        match reader.read_event().map_err(|error| unreadable(file, error))? {
            Event::Start(tag) if tag.name().0 == "table:table-row" => {
                (row_repeats, column, blanks) = (count(&tag, "table:number-rows-repeated"), 0, 0);
            }
            Event::Start(tag) if matches!(tag.name().0, "table:table-cell" | "table:covered-table-cell") => {
                let repeats = count(&tag, "table:number-columns-repeated");
                let spaces = spaces_within(&mut reader).map_err(|error| unreadable(file, error))?;
                let is_value = |key: &str| {
                    key.starts_with("office:") || key.starts_with("calcext:") || key == "table:formula"
                };
                bytes += std::mem::take(&mut blanks) * CELL_BYTES;
                if tag.attributes().flatten().any(|attribute| is_value(attribute.key.0)) {
                    let each = CELL_BYTES + reader.buffer_position() - start + spaces;
                    bytes = bytes.saturating_add(each.saturating_mul(repeats * row_repeats));
                    (height, width) = (row + row_repeats, width.max(column + repeats));
                } else {
                    blanks = repeats;
                }
                if bytes.saturating_add(height.saturating_mul(width).saturating_mul(CELL_BYTES))
                    > MAX_LAID_OUT_BYTES
                {
                    return Err(too_large(file, "256 MB in memory"));
                }
                if attribute(&tag, "office:value-type").is_some_and(|kind| kind == "percentage") {
                    let columns = |row| (column..column + repeats).map(move |column| [sheet, row, column]);
                    percentages.extend((row..row + row_repeats).flat_map(columns));
                }
                column += repeats;
            }
            Event::End(tag) if tag.name().0 == "table:table-row" => row += row_repeats,
            Event::End(tag) if tag.name().0 == "table:table" => {
                bytes += height * width * CELL_BYTES;
                (sheet, row, height, width) = (sheet + 1, 0, 0, 0);
            }
            Event::Eof => return Ok(percentages),
            _ => {}
        }
    }
}

/// Reads to the end of the open element, and counts the spaces that its text holds as numbers.
fn spaces_within(reader: &mut quick_xml::Reader<&[u8]>) -> quick_xml::Result<u64> {
    let (mut depth, mut spaces) = (1, 0);
    while depth > 0 {
        match reader.read_event()? {
            Event::Start(tag) => {
                depth += 1;
                spaces += if tag.name().0 == "text:s" { count(&tag, "text:c") } else { 0 };
            }
            Event::End(_) => depth -= 1,
            Event::Eof => break,
            _ => {}
        }
    }
    Ok(spaces)
}

fn attribute(tag: &BytesStart<'_>, key: &str) -> Option<String> {
    Some(tag.try_get_attribute(key).ok()??.value.into_owned())
}

/// 1 if it is not given. It is kept small enough to multiply, and one that cannot be read counts as the most.
fn count(tag: &BytesStart<'_>, key: &str) -> u64 {
    const MOST: u64 = 1 << 24;
    attribute(tag, key).map_or(1, |text| text.parse().unwrap_or(MOST).clamp(1, MOST))
}
