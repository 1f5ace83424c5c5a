//! Text that a designer wrote, and places in it.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{Error, Result};

/// The most that a rules or sweep file may hold.
pub const MAX_FILE_BYTES: usize = 1 << 20;

/// A named text. It has no byte-order mark, its lines end in `\n` and its accents are composed,
/// so that two savings of one file are equal.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The offset of each `\n`, once a line's number has been asked for.
    #[serde(skip)]
    line_ends: OnceLock<Vec<usize>>,
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.text) == (&other.name, &other.text)
    }
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str) -> Arc<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let text = if text.is_ascii() { text } else { text.nfc().collect() };
        Arc::new(Self { name: name.into(), text, line_ends: OnceLock::new() })
    }

    /// The text of the file at `path`.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Arc<Self>> {
        let not_text = |offset: usize| {
            let line = bytes[..offset].split(|&byte| byte == b'\n').count();
            Error::file("read", path, format!("line {line} is not UTF-8 text"))
                .remedy("save the file again as plain text, with the encoding UTF-8")
        };
        let text = str::from_utf8(bytes).map_err(|error| not_text(error.valid_up_to()))?;
        // Plain letters saved as UTF-16 pass for UTF-8, with a zero after each.
        text.find('\0')
            .map_or_else(|| Ok(Self::new(path.display().to_string(), text)), |zero| Err(not_text(zero)))
    }
}

/// A stretch of a source, for an error to mark. Its ends lie on character boundaries.
#[derive(Clone, Debug)]
pub struct Place {
    source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Place {
    pub fn new(source: &Arc<Source>, span: Range<usize>) -> Self {
        let start = source.text.floor_char_boundary(span.start);
        let end = source.text.ceil_char_boundary(span.end.max(start));
        Self { source: Arc::clone(source), start: start as u32, end: end as u32 }
    }

    /// All of a text that is in no file, such as a command-line argument.
    pub fn whole(name: &str, text: &str) -> Self {
        let source = Source::new(name, text);
        Self::new(&source, 0..source.text.len())
    }

    /// A place whose text is `text`: inside this one where it stands there letter for letter, as
    /// the content of a TOML string does unless it has escapes.
    pub fn quoting(&self, text: &str) -> Self {
        match self.text().find(text) {
            Some(offset) => {
                let start = self.start as usize + offset;
                Self::new(&self.source, start..start + text.len())
            }
            None => Self::whole(&format!("{}, line {}", self.source.name, self.line()), text),
        }
    }

    /// From the start of this place to the end of `last`, which is later in the same source.
    pub fn through(&self, last: &Self) -> Self {
        Self { end: last.end.max(self.start), ..self.clone() }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span()]
    }

    /// The source's name without its folders.
    pub fn file_name(&self) -> &str {
        self.source.name.rsplit(std::path::is_separator).next().unwrap_or_default()
    }

    /// The character of its line at which the place starts, from 1.
    pub fn column(&self) -> usize {
        self.source.text[..self.start as usize].chars().rev().take_while(|&letter| letter != '\n').count() + 1
    }

    /// The line on which the place starts, from 1.
    pub fn line(&self) -> usize {
        let Source { text, line_ends, .. } = &*self.source;
        let ends = line_ends.get_or_init(|| text.match_indices('\n').map(|(offset, _)| offset).collect());
        ends.partition_point(|&end| end < self.start as usize) + 1
    }
}
