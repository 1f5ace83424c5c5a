//! Tables for the terminal.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// Columns that line up in any script. `Display` indents each line and ends it with a newline.
#[derive(Clone, Debug, Default)]
pub struct TextTable {
    aligns: Vec<Align>,
    rows: Vec<Vec<String>>,
}

impl TextTable {
    /// Columns past the end of `aligns` are aligned right, as figures are.
    pub fn new(aligns: impl IntoIterator<Item = Align>) -> Self {
        Self { aligns: aligns.into_iter().collect(), rows: Vec::new() }
    }

    /// Adds a row; headings are a row like any other.
    pub fn row(&mut self, entries: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        self.rows.push(entries.into_iter().map(|entry| printable(entry.as_ref())).collect());
        self
    }

    #[cfg(target_arch = "wasm32")]
    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    fn widths(&self) -> Vec<usize> {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let widest = |column| {
            self.rows.iter().filter_map(|row| row.get(column)).map(|entry: &String| entry.width()).max()
        };
        (0..columns).map(|column| widest(column).unwrap_or(0)).collect()
    }
}

impl fmt::Display for TextTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths = self.widths();
        for row in &self.rows {
            let mut line = String::new();
            for (column, entry) in row.iter().enumerate() {
                let padding = " ".repeat(widths[column] - entry.width());
                match self.aligns.get(column) {
                    Some(Align::Left) => line.extend(["  ", entry, &padding]),
                    _ => line.extend(["  ", &padding, entry]),
                }
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
