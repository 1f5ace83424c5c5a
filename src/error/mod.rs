//! The one error type: a cause, the marked text, and a remedy.

mod source;
mod spelling;

use std::fmt;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

pub use source::{MAX_FILE_BYTES, Place, Source};
pub use spelling::{nearest, suggest};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something that a designer can mend. `Display` gives the whole message, marked line included.
#[derive(Clone)]
pub struct Error(Box<Details>);

/// What an error is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    File,
    /// The rules are refused as they are written.
    Rules,
    /// The sweep is refused as it is written.
    Sweep,
    /// A value that was set is refused, or the name that it was set for.
    Setting,
    /// A contest met a fault in play, such as a division by zero.
    Play,
    /// Best play never ends.
    Endless,
    /// Exact odds were asked for, and are too much work.
    TooBig,
    Cancelled,
    Other,
}

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    cause: String,
    place: Option<Place>,
    notes: Vec<String>,
    remedy: Option<String>,
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind: ErrorKind::Other,
            cause: cause.into(),
            place: None,
            notes: Vec::new(),
            remedy: None,
        }))
    }

    pub fn at(place: &Place, cause: impl Into<String>) -> Self {
        Self::new(cause).or_at(place)
    }

    /// A failed file operation: `Error::file("read", path, error)`.
    pub fn file(verb: &str, path: &Path, error: impl fmt::Display) -> Self {
        Self::new(format!("cannot {verb} {}: {error}", path.display())).or_kind(ErrorKind::File)
    }

    /// Marks `place`, unless the error already marks a more exact one.
    pub fn or_at(mut self, place: &Place) -> Self {
        self.0.place.get_or_insert_with(|| place.clone());
        self
    }

    /// Gives a kind, unless the error already has a more exact one.
    pub fn or_kind(mut self, kind: ErrorKind) -> Self {
        if self.0.kind == ErrorKind::Other {
            self.0.kind = kind;
        }
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.0.remedy = Some(remedy.into());
        self
    }

    /// Gives a remedy, unless the error already has a more exact one.
    pub fn or_remedy(mut self, remedy: impl Into<String>) -> Self {
        self.0.remedy.get_or_insert_with(|| remedy.into());
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// More about where or when it arose, such as the cell.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// What the designer can do about it.
    pub fn remedy_text(&self) -> Option<&str> {
        self.0.remedy.as_deref()
    }

    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The whole message, with terminal colours if `coloured`.
    pub fn render(&self, coloured: bool) -> String {
        let details = &*self.0;
        let mut group = Group::with_title(Level::ERROR.primary_title(&details.cause));
        if let Some(place) = &details.place {
            let marked = AnnotationKind::Primary.span(place.span());
            let source = place.source();
            group = group.element(Snippet::source(&source.text).path(&source.name).annotation(marked));
        }
        let group = group
            .elements(details.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(details.remedy.iter().map(|remedy| Level::HELP.message(remedy)));
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
