//! CSV, with commas, semicolons or tabs.

use csv::{ReaderBuilder, StringRecord};

use super::grid::{Content, Grid, TOP_ROWS};
use crate::error::{Error, Result};

/// Of those that fit a file equally well the last is taken, since cells often hold a comma and seldom a tab.
const SEPARATORS: [u8; 3] = *b",;\t";
/// A row put after the text. The reader ends an open quote silently, and then this is no row of its own.
const END: &str = "\0";

pub fn read(file: &str, bytes: &[u8]) -> Result<Grid> {
    // This follows a byte-order mark to UTF-16. Other bytes that are not UTF-8 become a fault of their cell.
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    if text.contains(END) {
        return Err(Error::new(format!("{file} is neither UTF-8 text nor a workbook"))
            .remedy("save it as \"CSV UTF-8\", .xlsx or .ods"));
    }
    let text = format!("{}\n{END}", text.replace("\r\n", "\n").replace('\r', "\n"));
    let separator = SEPARATORS.into_iter().max_by_key(|&separator| fit(&text, separator)).unwrap_or(b',');
    let mut grid = Grid::new(file, None);
    grid.separator = Some(separator);
    for (row, record) in rows(&text, separator) {
        let width = record.len() as u32;
        match record.iter().next_back() {
            Some(END) if width == 1 => break,
            Some(last) if last.ends_with(END) => {
                let error = grid.location(row, width).error("this cell opens a quote that is never closed");
                return Err(error.remedy("close it, or remove it"));
            }
            _ => {}
        }
        if is_filled(&record) {
            grid.widths.insert(row, width);
        }
        for (column, text) in (1..).zip(&record).filter(|(_, text)| !text.is_empty()) {
            grid.put(row, column, Content::of_text(text))?;
        }
    }
    Ok(grid)
}

fn is_filled(record: &StringRecord) -> bool {
    record.iter().any(|text| !text.trim().is_empty())
}

/// Each with the number that a spreadsheet gives it: an empty line counts, and a break within a cell does not.
pub fn rows(text: &str, separator: u8) -> impl Iterator<Item = (u32, StringRecord)> {
    let reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    // Reading UTF-8 from memory, with rows of any length, has no way to fail.
    reader.into_records().map_while(Result::ok).scan(0, |row, record| {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        *row += 1 + text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count() as u32;
        Some((*row, record))
    })
}

/// How well a separator makes a table of the first rows: the longest run of rows that it splits,
/// and then the most rows of one width.
fn fit(text: &str, separator: u8) -> (usize, usize) {
    let records = rows(text, separator)
        .map(|(_, record)| record)
        .filter(|record| record.len() > 1 || is_filled(record));
    let mut widths: Vec<usize> = records.take(2 * TOP_ROWS).map(|record| record.len()).collect();
    let run = widths.split(|&width| width == 1).map(<[_]>::len).max();
    widths.retain(|&width| width > 1);
    widths.sort_unstable();
    (run.unwrap_or(0), widths.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0))
}
