//! Results go to stdout, and messages to stderr. Neither minds a reader that has gone.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use serde::Serialize;

use crate::error::{Error, Result};

/// Standard output, on which a closed pipe is no error: what follows is dropped, so that a command
/// still finishes its files and gives its own exit status.
pub struct Stdout {
    out: BufWriter<StdoutLock<'static>>,
    closed: bool,
}

impl Stdout {
    pub fn lock() -> Self {
        Self { out: BufWriter::new(io::stdout().lock()), closed: false }
    }

    fn unless_closed(&mut self, act: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        if self.closed {
            return Ok(());
        }
        act(&mut self.out).or_else(|error| {
            self.closed = error.kind() == ErrorKind::BrokenPipe;
            if self.closed { Ok(()) } else { Err(error) }
        })
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|out| out.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(|out| out.flush())
    }
}

/// The error for a failed write to [`Stdout`].
pub fn failed(error: impl Display) -> Error {
    Error::new(format!("cannot write the output: {error}"))
}

/// Prints text as it is, adding no newline.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = Stdout::lock();
    write!(out, "{text}").and_then(|()| out.flush()).map_err(failed)
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    let mut out = Stdout::lock();
    serde_json::to_writer_pretty(&mut out, value).map_err(failed)?;
    writeln!(out).and_then(|()| out.flush()).map_err(failed)
}

/// A line on stderr, which keeps its colours only where they are wanted and can be shown.
pub fn message(text: impl Display) {
    // With stderr gone there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn error(error: &Error) {
    message(error.render(true));
}
