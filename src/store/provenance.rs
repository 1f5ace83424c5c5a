//! Which sweep file a folder's results came from, so that another file of that name does not replace them.
//!
//! Results name no folder outside the project, so their command cannot always tell. A private note
//! holds a hash of the way from the folder to the file, which stays true when the project is moved.

use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::writer::RUN_KEY;
use super::{Folder, cells, parquet, replace_file};
use crate::error::Result;
use crate::results::Description;

const NOTE: &str = "sweep";

/// A run of the sweep file at `path`, into a folder.
#[derive(Clone, Copy)]
pub struct Provenance<'a> {
    pub folder: &'a Folder,
    pub path: &'a Path,
    pub description: &'a Description,
}

impl Provenance<'_> {
    /// The folder's results, if they came from another sweep file.
    pub fn other_sweep(self) -> Option<Description> {
        let stored = parquet::metadata(&self.folder.path().join(cells::FILE), RUN_KEY)?;
        let earlier: Description = serde_json::from_str(&stored).ok()?;
        let note = fs::read_to_string(self.folder.private().join(NOTE)).unwrap_or_default();
        let named = Path::new(earlier.sweep_path());
        let is_same_file = match note.strip_prefix(&stamp(&earlier)) {
            Some(route) => route == self.route(),
            // The folder was merged or copied, and its command is all there is to go by.
            None if named.exists() => named.canonicalize().ok() == self.path.canonicalize().ok(),
            None => earlier.sweep_path() == self.description.sweep_path(),
        };
        let has_moved = !named.exists()
            && (&earlier.sweep, &earlier.rules) == (&self.description.sweep, &self.description.rules);
        (!is_same_file && !has_moved).then_some(earlier)
    }

    /// Call it once the run's results are in place.
    pub fn record(self) -> Result<()> {
        replace_file(&self.folder.private().join(NOTE), (stamp(self.description) + &self.route()).as_bytes())
    }

    fn route(self) -> String {
        let [from, to] = [self.folder.path(), self.path]
            .map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        let down: Vec<_> = to.iter().skip(shared).map(|part| part.to_string_lossy()).collect();
        format!("{} {:016x}", from.iter().count() - shared, xxh3_64(down.join("/").as_bytes()))
    }
}

/// Ties a note to the results that it was written for.
fn stamp(description: &Description) -> String {
    format!("{:016x} ", description.fingerprint())
}
