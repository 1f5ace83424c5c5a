//! The filled cells of one sheet, whatever its format, within the limits.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::cell::Fault;
use super::location::{Location, Origin};
use crate::error::{Error, Result};

/// Below the headings, and not counting empty ones.
pub const MAX_ROWS: usize = 20_000;
/// The headings are among this many of the first rows that hold anything.
pub const TOP_ROWS: usize = 50;
const MAX_CELLS: usize = 1_000_000;
/// A workbook can name one long text in any number of cells.
const MAX_TEXT_BYTES: usize = 32 << 20;

pub enum Content {
    /// Text, in which a number is spelled as its writer spells them.
    Typed(String),
    /// A number or a truth that a workbook holds as such, in our spelling.
    Stored(String),
    Faulty(String, Fault),
}

/// A row's filled cells, by column.
pub type Line = BTreeMap<u32, Content>;

/// Rows and columns count from 1.
pub struct Grid {
    origin: Arc<Origin>,
    lines: BTreeMap<u32, Line>,
    cells: usize,
    text_bytes: usize,
    /// What parts the cells, in a file of text.
    pub separator: Option<u8>,
    /// How many cells each row has in a file of text, blanks included.
    pub widths: BTreeMap<u32, u32>,
}

impl Content {
    pub fn of_text(text: &str) -> Self {
        let words: Vec<&str> = text.split_whitespace().collect();
        let text: String =
            words.join(" ").nfc().filter(|sign| !matches!(sign, '\u{200b}' | '\u{feff}')).collect();
        if text.contains(char::REPLACEMENT_CHARACTER) {
            Self::Faulty(text, Fault::NotUtf8)
        } else if matches!(&*text, "#DIV/0!" | "#N/A" | "#NAME?" | "#NULL!" | "#NUM!" | "#REF!" | "#VALUE!") {
            Self::Faulty(text, Fault::FormulaFailed)
        } else {
            Self::Typed(text)
        }
    }

    pub fn text(&self) -> &str {
        let (Self::Typed(text) | Self::Stored(text) | Self::Faulty(text, _)) = self;
        text
    }

    pub fn typed(&self) -> Option<&str> {
        if let Self::Typed(text) = self { Some(text) } else { None }
    }
}

impl Grid {
    pub fn new(file: &str, sheet: Option<&str>) -> Self {
        Self {
            origin: Arc::new(Origin { file: file.to_owned(), sheet: sheet.map(str::to_owned) }),
            lines: BTreeMap::new(),
            cells: 0,
            text_bytes: 0,
            separator: None,
            widths: BTreeMap::new(),
        }
    }

    /// Fails as soon as a limit is passed.
    pub fn put(&mut self, row: u32, column: u32, content: Content) -> Result<()> {
        if content.typed() == Some("") {
            return Ok(());
        }
        self.cells += 1;
        self.text_bytes += content.text().len();
        self.lines.entry(row).or_default().insert(column, content);
        if self.text_bytes > MAX_TEXT_BYTES {
            return Err(self.past_limit("32 MB of text"));
        }
        self.check(self.lines.len().saturating_sub(TOP_ROWS), self.cells)
    }

    /// Of the table that the grid holds, whose blanks count too.
    pub fn check_size(&self, rows: usize, columns: usize) -> Result<()> {
        self.check(rows, rows.saturating_mul(columns))
    }

    fn check(&self, rows: usize, cells: usize) -> Result<()> {
        if rows > MAX_ROWS {
            Err(self.past_limit("20,000 rows"))
        } else if cells > MAX_CELLS {
            Err(self.past_limit("1,000,000 cells"))
        } else {
            Ok(())
        }
    }

    fn past_limit(&self, limit: &str) -> Error {
        self.error(format!("the table is over the limit of {limit}"))
            .remedy("keep only the rows and columns that the rules use")
    }

    /// A separator inside a cell that lacks its quotes moves every later cell under the wrong heading.
    pub fn check_widths(&self, heading_row: u32) -> Result<()> {
        let Some(&width) = self.widths.get(&heading_row) else { return Ok(()) };
        let past_headings = |(&row, line): (&u32, &Line)| Some((row, *line.range(width + 1..).next()?.0));
        match self.lines.range(heading_row..).find_map(past_headings) {
            Some((row, column)) => Err(self
                .location(row, column)
                .error(format!("this row has more cells than the {width} headings in row {heading_row}"))
                .remedy(
                    "put double quotes around a cell that holds the separator, or add the missing heading",
                )),
            None => Ok(()),
        }
    }

    /// The rows that hold anything, from the top.
    pub fn lines(&self) -> impl Iterator<Item = (u32, &Line)> {
        self.lines.iter().map(|(&row, line)| (row, line))
    }

    pub fn location(&self, row: u32, column: u32) -> Location {
        Location { origin: Arc::clone(&self.origin), row, column }
    }

    /// An error of the whole sheet.
    pub fn error(&self, cause: impl Display) -> Error {
        Error::new(format!("{}: {cause}", self.origin))
    }
}
