//! A copy of a sheet as CSV, with some cells changed.

use csv::{Terminator, WriterBuilder};

use super::grid::Grid;
use super::{Location, archive, delimited};
use crate::error::Result;

const UTF8_MARK: &[u8] = "\u{feff}".as_bytes();

/// Every cell keeps its row and column. A file of text also keeps its separator, decimal mark and line
/// ends, and the text of its other cells; of a workbook, the copy has the sheet's values.
pub fn with_cells_changed(
    file: &str,
    bytes: &[u8],
    sheet: Option<&str>,
    cells: &[(&Location, &str)],
) -> Result<Vec<u8>> {
    let is_workbook = archive::is_workbook(bytes);
    let grid = if is_workbook { archive::read(file, bytes, sheet)? } else { delimited::read(file, bytes)? };
    let separator = grid.separator.unwrap_or(b',');
    let (decoded, encoding, _) = encoding_rs::UTF_8.decode(if is_workbook { &[] } else { bytes });
    let is_utf8 = encoding == encoding_rs::UTF_8;
    let mut rows = match is_workbook {
        true => values_of(&grid),
        false if is_utf8 => fields_of(bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes), separator),
        false => fields_of(decoded.as_bytes(), separator),
    };
    for &(location, text) in cells {
        let (row, column) = (location.row as usize - 1, location.column as usize - 1);
        let has_mark = |mark: u8| {
            let cells = rows.iter().filter_map(|row| row.get(column));
            cells.flat_map(|cell| cell.windows(2)).any(|pair| pair[0].is_ascii_digit() && pair[1] == mark)
        };
        let is_comma = text.starts_with(|sign: char| sign.is_ascii_digit() || sign == '-')
            && separator != b','
            && !has_mark(b'.')
            && (has_mark(b',') || separator == b';');
        rows[row][column] = if is_comma { text.replace('.', ",") } else { text.to_owned() }.into_bytes();
    }
    let has_mark = is_workbook || !is_utf8 || bytes.starts_with(UTF8_MARK);
    let mut copy = if has_mark { UTF8_MARK.to_vec() } else { Vec::new() };
    let (terminator, line_end) =
        if decoded.contains("\r\n") { (Terminator::CRLF, "\r\n") } else { (Terminator::Any(b'\n'), "\n") };
    for row in rows {
        if row.is_empty() {
            copy.extend(line_end.bytes());
            continue;
        }
        let mut writer =
            WriterBuilder::new().delimiter(separator).terminator(terminator).from_writer(&mut copy);
        writer.write_record(row).expect("writing to memory cannot fail");
    }
    Ok(copy)
}

/// An empty line has no fields.
type Rows = Vec<Vec<Vec<u8>>>;

/// Each byte passes for a character, so that those which are not UTF-8 come through as they were.
fn fields_of(bytes: &[u8], separator: u8) -> Rows {
    let text: String = bytes.iter().copied().map(char::from).collect();
    let mut rows = Vec::new();
    for (row, record) in delimited::rows(&text.replace("\r\n", "\n").replace('\r', "\n"), separator) {
        rows.resize(row as usize - 1, Vec::new());
        rows.push(record.iter().map(|field| field.chars().map(|sign| sign as u8).collect()).collect());
    }
    rows
}

fn values_of(grid: &Grid) -> Rows {
    let width =
        grid.lines().filter_map(|(_, line)| line.keys().next_back().copied()).max().unwrap_or_default();
    let mut rows = Vec::new();
    for (row, line) in grid.lines() {
        rows.resize(row as usize - 1, Vec::new());
        rows.push(
            (1..=width).map(|column| line.get(&column).map_or("", |cell| cell.text()).into()).collect(),
        );
    }
    rows
}
