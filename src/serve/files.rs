//! The sweep and its rules, read again whenever they are saved. Nothing here writes.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use super::version::Version;
use crate::error::{Error, Result};
use crate::run::lock;
use crate::sweep::Overrides;

/// An editor may empty or move a file before it writes it. That is no mistake if it is over this soon.
const SAVING: Duration = Duration::from_millis(80);
const MOST_PINNED: usize = 4;

pub struct Files {
    path: PathBuf,
    overrides: Overrides,
    /// With the rules files that there were when they were last read.
    latest: Mutex<(Status, Vec<PathBuf>)>,
    /// The least lately wanted first.
    pinned: Mutex<VecDeque<Arc<Version>>>,
}

/// The files as they stand.
#[derive(Clone)]
pub struct Status {
    /// The last that could be read.
    pub version: Arc<Version>,
    /// What is wrong with them now.
    pub mistake: Option<Error>,
}

impl Files {
    pub fn open(path: &Path, overrides: Overrides) -> Result<Self> {
        let version = Version::read(path, &overrides)?;
        let listing = version.rules_beside();
        let latest = Mutex::new((Status { version, mistake: None }, listing));
        Ok(Self { path: path.to_owned(), overrides, latest, pinned: Mutex::default() })
    }

    /// After a mistake they are read at every call, since its remedy may be a file that is not yet known.
    pub fn status(&self) -> Status {
        let (latest, listed) = &mut *lock(&self.latest);
        // Listed before they are read, so that a file made in between is noticed next time.
        let listing = latest.version.rules_beside();
        if latest.mistake.is_some() || listing != *listed || !latest.version.is_on_disk() {
            *listed = listing;
            let read = || Version::read(&self.path, &self.overrides);
            let is_known = |error: &Error| {
                latest.mistake.as_ref().is_some_and(|old| old.to_string() == error.to_string())
            };
            let version = read().or_else(|error| {
                if is_known(&error) {
                    return Err(error);
                }
                std::thread::sleep(SAVING);
                read()
            });
            match version {
                Ok(version) => *latest = Status { version, mistake: None },
                Err(error) => latest.mistake = Some(error),
            }
        }
        latest.clone()
    }

    /// The version with this name. Asking for the present one keeps it for after the files change.
    pub fn pinned(&self, name: &str, present: &Arc<Version>) -> Option<Arc<Version>> {
        let mut pinned = lock(&self.pinned);
        let kept = pinned.iter().position(|version| version.name == name).and_then(|at| pinned.remove(at));
        let version = if present.name == name { Arc::clone(present) } else { kept? };
        if pinned.len() == MOST_PINNED {
            pinned.pop_front();
        }
        pinned.push_back(Arc::clone(&version));
        Some(version)
    }
}

impl Status {
    pub fn stamp(&self) -> String {
        match &self.mistake {
            Some(error) => format!("{}-{:x}", self.version.name, xxh3_64(error.to_string().as_bytes())),
            None => self.version.name.clone(),
        }
    }
}
