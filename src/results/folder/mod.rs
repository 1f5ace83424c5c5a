//! An output folder, whose files are replaced all together or not at all.
//!
//! New files are written under `.oddsmith/staged`. The moment at which `.oddsmith/next`, their list,
//! appears is the commit: before it the old files are untouched, and after it whoever next opens the
//! folder finishes moving the new ones in, should this process be killed.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::manifest::{Manifest, is_table};
use crate::error::{Error, Result};

const PRIVATE: &str = ".oddsmith";
const STAGED: &str = "staged";
/// The list of the files that Oddsmith wrote.
const FILES: &str = "files";
/// A copy that version control leaves alone, for when it restores the list but not every file.
const WRITTEN: &str = "written";
const NEXT: &str = "next";

/// An output folder, locked against other runs. Write new files under [`Folder::staging`] with plain
/// file calls; [`Folder::commit`] then puts them all in place.
pub struct Folder {
    path: PathBuf,
    private: PathBuf,
    staging: PathBuf,
    /// The system releases it however the process ends.
    _lock: File,
}

/// Which of the files that Oddsmith wrote earlier go, if nothing replaces them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stale {
    All,
    AllButTables,
    None,
}

impl Folder {
    /// Makes the folder if need be. Fails if it is in use or cannot be written.
    pub fn claim(path: &Path) -> Result<Self> {
        let failed = |error| Error::file("write to the folder", path, error);
        let private = path.join(PRIVATE);
        fs::create_dir_all(&private).map_err(failed)?;
        // Files will be moved into the folder itself, which may be closed although its inside is open.
        tempfile::tempfile_in(path).map_err(failed)?;
        let lock = File::options().create(true).append(true).open(private.join("lock")).map_err(failed)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                return Err(Error::new(format!("the folder {} is in use by another run", path.display()))
                    .remedy("wait for that run to end, or give this one another folder with --out"));
            }
            Err(TryLockError::Error(error)) => return Err(Error::file("lock the folder", path, error)),
        }
        let folder = Self { path: path.to_owned(), staging: private.join(STAGED), private, _lock: lock };
        if folder.private.join(NEXT).exists() {
            folder.move_in()?;
        }
        fs::write(folder.private.join(".gitignore"), format!("*\n!{FILES}\n")).map_err(failed)?;
        folder.empty_staging()?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// An empty folder at first.
    pub fn staging(&self) -> &Path {
        &self.staging
    }

    /// Where a run may keep files of its own between one process and the next.
    pub fn private(&self) -> &Path {
        &self.private
    }

    /// Fails now if files of these names could not be committed later.
    pub fn make_sure_of<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let earlier = self.earlier()?;
        names.into_iter().try_for_each(|name| earlier.may_write(&self.path, name))
    }

    /// Fails, and changes nothing, if it would overwrite a file that Oddsmith did not write.
    pub fn commit(&self, stale: Stale) -> Result<()> {
        let mut next = Manifest::of_all_in(&self.staging)?;
        self.make_sure_of(next.names())?;
        next.inherit(self.earlier()?, |name| match stale {
            Stale::All => false,
            Stale::AllButTables => is_table(name),
            Stale::None => true,
        });
        replace_file(&self.private.join(NEXT), next.to_string().as_bytes())?;
        self.move_in()?;
        self.empty_staging()
    }

    fn earlier(&self) -> Result<Manifest> {
        let mut earlier = Manifest::read(&self.private.join(FILES))?;
        earlier.update(&Manifest::read(&self.private.join(WRITTEN))?, &self.path);
        Ok(earlier)
    }

    /// The second half of a commit. Any part of it may have been done before.
    fn move_in(&self) -> Result<()> {
        let (earlier, next) = (self.earlier()?, Manifest::read(&self.private.join(NEXT))?);
        for name in next.names().filter(|name| self.staging.join(name).exists()) {
            earlier.may_write(&self.path, name)?;
            let target = self.path.join(name);
            fs::create_dir_all(target.parent().unwrap_or(&self.path))
                .and_then(|()| fs::rename(self.staging.join(name), &target))
                .map_err(|error| Error::file("write", &target, error))?;
        }
        for name in earlier.names().filter(|name| !next.lists(name) && earlier.owns(&self.path, name)) {
            let target = self.path.join(name);
            fs::remove_file(&target).map_err(|error| Error::file("remove", &target, error))?;
            if let Some((inner, _)) = name.rsplit_once('/') {
                // This succeeds only if it is empty.
                let _ = fs::remove_dir(self.path.join(inner));
            }
        }
        fs::copy(self.private.join(NEXT), self.private.join(WRITTEN))
            .and_then(|_| fs::rename(self.private.join(NEXT), self.private.join(FILES)))
            .map_err(|error| Error::file("write", &self.private, error))
    }

    fn empty_staging(&self) -> Result<()> {
        match fs::remove_dir_all(&self.staging) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => fs::create_dir(&self.staging),
        }
        .map_err(|error| Error::file("write to the folder", &self.path, error))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if !self.private.join(NEXT).exists() {
            // What is left is cleared by the next claim.
            let _ = fs::remove_dir_all(&self.staging);
        }
    }
}

/// Finishes a commit that was cut off, so that a reader sees the files of one run.
pub(super) fn settle(path: &Path) -> Result<()> {
    if path.join(PRIVATE).join(NEXT).exists() { Folder::claim(path).map(drop) } else { Ok(()) }
}

/// Replaces one file whole or not at all, also on a kill or a full disk.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    let replace = || -> io::Result<()> {
        // Through a link, it is the file linked to that is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
        let mut file =
            tempfile::Builder::new().prefix(".oddsmith-").make_in(folder, |path| File::create_new(path))?;
        if let Ok(earlier) = fs::metadata(&path) {
            file.as_file().set_permissions(earlier.permissions())?;
        }
        file.as_file_mut().write_all(contents)?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    replace().map_err(|error| Error::file("write", path, error))
}
