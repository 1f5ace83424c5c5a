//! The workbench, for any host: controls whose charts follow them and the files.
//!
//! ```text
//! state + proposal ─ address ─┐
//! files ───────────── version ┴─▶ edited ─ slice ─ scene ─ panes ─▶ updates ─▶ script
//! ```
//!
//! There is one state, which the script keeps in the page's address. What a designer does is a *proposal*,
//! and becomes part of the state only once it has been played. An answer depends on nothing but the request
//! and the versions of the files, so a host may throw a workbench away at any time and make another.

mod address;
mod edited;
mod export;
mod files;
mod full_grid;
mod panes;
mod pin;
mod plotted;
mod proposal;
mod reading;
mod refinement;
mod scene;
mod slice;
mod stale;
mod stops;
mod sweep_text;
mod tuning;
mod update;
mod updates;
mod version;

pub use update::Update;
pub use version::Subject;

use self::files::Files;
use crate::error::{Error, ErrorKind, Result};
use crate::lang::Loader;
use crate::run::Watch;

/// The versions of some files, and the odds that were lately worked out from them.
#[derive(Default)]
pub struct Workbench {
    files: Files,
}

/// What the script asks for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// `updates`, `export`, `report`, `csv` or `tune`.
    pub kind: &'a str,
    pub query: &'a [(String, String)],
    pub send: &'a (dyn Fn(Update) + Sync),
    /// Its `progress` is not called: progress is told in updates.
    pub watch: Watch<'a>,
}

impl Workbench {
    /// Makes these the present files, which costs little if they have not changed. It gives the name of
    /// their version, or their mistake.
    pub fn read(&self, files: &dyn Loader, subject: &Subject) -> Result<String> {
        self.files.read(files, subject).map(|version| version.name.clone())
    }

    /// Takes earlier files, for a request that names their version under `pin` or `good`.
    pub fn keep(&self, files: &dyn Loader, subject: &Subject) -> Result<String> {
        self.files.keep(files, subject).map(|version| version.name.clone())
    }

    pub fn holds(&self, version: &str) -> bool {
        self.files.named(version).is_some()
    }

    /// The last version that was played to the end, for a request that does not say which is `good`.
    pub fn last_good(&self) -> Option<String> {
        self.files.last_good().map(|version| version.name.clone())
    }

    /// Fails only if it is cancelled. Any other error is its last update.
    pub fn answer(&self, request: &Request<'_>) -> Result<()> {
        let answered = match request.kind {
            "updates" => updates::answer(&self.files, request),
            "export" => export::texts(&self.files, request),
            "report" => export::report(&self.files, request),
            "csv" => export::csv(&self.files, request),
            "tune" => tuning::answer(&self.files, request),
            other => Err(Error::new(format!("the workbench answers no request for `{other}`"))),
        };
        if let Err(error) = unless_cancelled(answered)? {
            (request.send)(Update::failed(&error));
        }
        Ok(())
    }
}

impl Request<'_> {
    fn get(&self, key: &str) -> Option<&str> {
        self.query.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }
}

/// Sets a cancelling, which must end the request, apart from any other error.
fn unless_cancelled<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
        other => Ok(other),
    }
}

fn check_cancelled(watch: Watch<'_>) -> Result<()> {
    match watch.is_cancelled() {
        true => Err(Error::new("the work was cancelled").or_kind(ErrorKind::Cancelled)),
        false => Ok(()),
    }
}
