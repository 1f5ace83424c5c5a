//! Where a cell is, as a spreadsheet program shows it.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::error::Error;

/// A file, and the sheet in it if it is a workbook.
#[derive(Debug)]
pub(super) struct Origin {
    pub file: String,
    pub sheet: Option<String>,
}

/// `Display` gives `game.xlsx, sheet "Units", row 4, column C`.
#[derive(Clone, Debug)]
pub struct Location {
    pub(super) origin: Arc<Origin>,
    /// From 1.
    pub row: u32,
    /// From 1.
    pub column: u32,
}

impl Location {
    pub fn file(&self) -> &str {
        &self.origin.file
    }

    pub fn sheet(&self) -> Option<&str> {
        self.origin.sheet.as_deref()
    }

    /// The column as a spreadsheet heads it.
    pub fn letters(&self) -> String {
        letters(self.column)
    }

    pub(super) fn error(&self, cause: impl fmt::Display) -> Error {
        Error::new(format!("{self}: {cause}"))
    }
}

/// `A` for column 1, and `AA` for 27.
pub(super) fn letters(column: u32) -> String {
    match column.checked_sub(1) {
        Some(before) => format!("{}{}", letters(before / 26), char::from(b'A' + (before % 26) as u8)),
        None => String::new(),
    }
}

impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::json!({ "sheet": self.sheet(), "row": self.row, "column": self.letters() })
            .serialize(serializer)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.sheet {
            Some(sheet) => write!(f, "{}, sheet \"{sheet}\"", self.file),
            None => f.write_str(&self.file),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, row {}, column {}", self.origin, self.row, letters(self.column))
    }
}
