//! The file beside a sweep in which its baseline is kept.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use crate::check::{Baseline, MAX_BYTES, Unread};
use crate::error::{Error, Result};
use crate::store::replace_file;
use crate::sweep::Sweep;

pub struct BaselineFile(PathBuf);

impl BaselineFile {
    pub fn of(sweep: &Sweep) -> Self {
        let name = format!("{}.baseline.csv", sweep.name());
        Self(sweep.path().map_or_else(|| PathBuf::from(&name), |path| path.with_file_name(&name)))
    }

    /// A broken link counts, so that it is reported and not taken for no baseline.
    pub fn is_there(&self) -> bool {
        self.0.symlink_metadata().is_ok()
    }

    pub fn read(&self) -> Result<Option<Baseline>, Unread> {
        if !self.is_there() {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        File::open(&self.0)
            .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
            .map_err(|error| Unread::OutOfReach(Error::file("read the baseline", &self.0, error)))?;
        Baseline::parse(&bytes, &self.to_string()).map(Some)
    }

    /// Whole or not at all.
    pub fn replace(&self, baseline: Baseline) -> Result<()> {
        replace_file(&self.0, &baseline.into_bytes())
    }
}

impl fmt::Display for BaselineFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}
