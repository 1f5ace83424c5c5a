//! Text that a designer wrote, and places in it.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{Error, Result};

/// The most that a rules or sweep file may hold.
pub const MAX_FILE_BYTES: usize = 1 << 20;

/// A named text. It has no byte-order mark, its lines end in `\n` and its accents are composed,
/// so that two savings of one file are equal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str) -> Arc<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let text = if text.is_ascii() { text } else { text.nfc().collect() };
        Arc::new(Self { name: name.into(), text })
    }

    /// Reads a rules or sweep file.
    pub fn read(path: &Path) -> Result<Arc<Self>> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::file("read", path, error))?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Error::file("read", path, "it is over the limit of 1 MB"));
        }
        let text = str::from_utf8(&bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            Error::file("read", path, format!("line {line} is not UTF-8 text"))
                .remedy("save the file again with the encoding UTF-8")
        })?;
        Ok(Self::new(path.display().to_string(), text))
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

    /// The line on which the place starts, from 1.
    pub fn line(&self) -> usize {
        self.source.text[..self.start as usize].matches('\n').count() + 1
    }
}
