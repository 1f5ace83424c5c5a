//! The rows of a baseline, however it was saved.

use csv::StringRecord;

use super::MARK;
use super::text_field::read_text;
use crate::format::printable;

/// What is wrong with a file, in words.
pub type Fault = String;

/// The rows that are not blank, one at a time.
pub struct Rows<'a> {
    reader: csv::Reader<&'a [u8]>,
    row: StringRecord,
}

impl<'a> Rows<'a> {
    pub fn of(bytes: &'a [u8]) -> Result<Self, Fault> {
        let text = str::from_utf8(bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            format!("line {line} is not UTF-8 text")
        })?;
        if let Some(line) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
            return Err(format!("line {} starts a merge conflict", line + 1));
        }
        let text = text.trim_start_matches('\u{feff}');
        let (_, after) = text.split_once(MARK).unwrap_or_default();
        // Spreadsheets choose the separator by country, and the first row shows which this file has.
        let separator = after.bytes().find(|byte| b",;\t|".contains(byte)).unwrap_or(b',');
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator);
        Ok(Self { reader: builder.from_reader(text.as_bytes()), row: StringRecord::new() })
    }

    pub fn advance(&mut self) -> Result<bool, Fault> {
        while self.reader.read_record(&mut self.row).map_err(|error| error.to_string())? {
            if !self.row.as_slice().trim().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn width(&self) -> usize {
        self.row.len()
    }

    pub fn field(&self, column: usize) -> &str {
        self.row.get(column).unwrap_or_default()
    }

    pub fn text(&self, column: usize) -> String {
        read_text(self.field(column)).into_owned()
    }

    pub fn fault(&self, what: &str) -> Fault {
        format!("line {} {}", self.row.position().map_or(0, csv::Position::line), printable(what))
    }

    /// Reads as far as the mark, past anything that was put above it.
    pub fn format(&mut self) -> Result<u32, Fault> {
        while self.advance()? && self.field(0).trim() != MARK {}
        let format = self.field(1).trim().strip_prefix("format ").and_then(|number| number.parse().ok());
        format
            .filter(|&format| format > 0)
            .ok_or_else(|| "its first row does not say which format it has".to_owned())
    }
}
