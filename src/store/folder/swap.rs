//! Exchanging a folder's old files for the staged ones, by renames that can be undone.
//!
//! A rename cannot cross disks, and `charts` may be a link to another. So each folder that has a file
//! to exchange gets a hidden one within it, where new files wait and old ones are set aside.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

const HIDDEN: &str = ".oddsmith-swap";
const NEW: &str = "new";
const OLD: &str = "old";

/// Files are named as in a manifest.
pub struct Swap<'a> {
    folder: &'a Path,
    staging: &'a Path,
    /// The renames so far, each from and to.
    done: Vec<(PathBuf, PathBuf)>,
}

impl<'a> Swap<'a> {
    pub fn new(folder: &'a Path, staging: &'a Path) -> Self {
        Self { folder, staging, done: Vec::new() }
    }

    fn hidden(&self, side: &str, name: &str) -> PathBuf {
        let (inner, file) = name.rsplit_once('/').unwrap_or(("", name));
        self.folder.join(inner).join(HIDDEN).join(side).join(file)
    }

    /// Makes the hidden folder for a file. Its folder's twin in the staging place is how [`Self::tidy`] finds it.
    fn make_room(&self, side: &str, name: &str) -> io::Result<PathBuf> {
        let hidden = self.hidden(side, name);
        [&self.staging.join(name), &hidden]
            .iter()
            .filter_map(|path| path.parent())
            .try_for_each(fs::create_dir_all)?;
        Ok(hidden)
    }

    /// Has a file wait on the disk of its place, if it is still staged.
    pub fn prepare(&self, name: &str) -> Result<()> {
        let staged = self.staging.join(name);
        let prepare = || {
            let waiting = self.make_room(NEW, name)?;
            match fs::rename(&staged, &waiting) {
                Err(error) if error.kind() == ErrorKind::CrossesDevices => {
                    fs::copy(&staged, &waiting)?;
                    File::options().write(true).open(&waiting)?.sync_data()?;
                    fs::remove_file(&staged)
                }
                moved => moved,
            }
        };
        if staged.exists() { prepare().map_err(|error| self.failed("write", name, error)) } else { Ok(()) }
    }

    pub fn is_waiting(&self, name: &str) -> bool {
        self.hidden(NEW, name).exists()
    }

    pub fn set_aside(&mut self, name: &str) -> Result<()> {
        let moved = self.make_room(OLD, name).and_then(|aside| self.rename(self.folder.join(name), aside));
        moved.map_err(|error| {
            self.failed("replace", name, error).remedy("if another program has it open, close it")
        })
    }

    pub fn move_in(&mut self, name: &str) -> Result<()> {
        self.rename(self.hidden(NEW, name), self.folder.join(name))
            .map_err(|error| self.failed("write", name, error))
    }

    fn rename(&mut self, from: PathBuf, to: PathBuf) -> io::Result<()> {
        fs::rename(&from, &to).map(|()| self.done.push((from, to)))
    }

    fn failed(&self, verb: &str, name: &str, error: io::Error) -> Error {
        Error::file(verb, &self.folder.join(name), error)
    }

    /// Goes back through the states that it came by, so the exchange can be finished from any of them.
    pub fn undo(self) -> io::Result<()> {
        self.done.iter().rev().try_for_each(|(from, to)| fs::rename(to, from))
    }

    /// Removes the staging place, the hidden folders, and any inner folder that this leaves empty.
    pub fn tidy(&self) -> io::Result<()> {
        self.tidy_within(Path::new(""))?;
        remove_all(self.staging)
    }

    fn tidy_within(&self, inner: &Path) -> io::Result<()> {
        for entry in fs::read_dir(self.staging.join(inner)).into_iter().flatten().flatten() {
            let (inner, is_folder) = (inner.join(entry.file_name()), entry.file_type()?.is_dir());
            let place = self.folder.join(&inner);
            if is_folder && place.is_dir() {
                self.tidy_within(&inner)?;
                if !place.is_symlink() {
                    // This succeeds only if it is empty.
                    let _ = fs::remove_dir(place);
                }
            }
        }
        remove_all(&self.folder.join(inner).join(HIDDEN))
    }
}

fn remove_all(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
