//! An output folder, whose files are replaced all together or not at all.
//!
//! New files are written under `.oddsmith/staged`. The moment at which `.oddsmith/next`, their list,
//! appears is the commit: before it the old files are untouched, and after it whoever next opens the
//! folder finishes moving the new ones in, should this process be killed. If a file cannot be moved, the
//! commit is taken back.

mod lock;
mod manifest;
mod replace;
mod swap;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use replace::replace_file;

use self::lock::Lock;
use self::manifest::{Manifest, is_table};
use self::swap::Swap;
use crate::error::{Error, Result};

const PRIVATE: &str = ".oddsmith";
const STAGED: &str = "staged";
/// The list of the files that Oddsmith wrote.
const FILES: &str = "files";
/// A copy that version control leaves alone, for when it restores the list but not every file.
const WRITTEN: &str = "written";
const NEXT: &str = "next";
const SOON: Duration = Duration::from_secs(10);

/// An output folder, locked against other runs. Write new files under [`Folder::staging`] with plain
/// file calls; [`Folder::commit`] then puts them all in place.
pub struct Folder {
    path: PathBuf,
    private: PathBuf,
    staging: PathBuf,
    lock: Lock,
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
        Self::claim_within(path, Duration::ZERO)
    }

    /// For a folder that others hold only for a moment: it waits for its turn.
    pub fn claim_soon(path: &Path) -> Result<Self> {
        Self::claim_within(path, SOON)
    }

    fn claim_within(path: &Path, timeout: Duration) -> Result<Self> {
        let failed = |error| Error::file("write to the folder", path, error);
        let private = path.join(PRIVATE);
        fs::create_dir_all(&private).map_err(failed)?;
        // Files will be moved into the folder itself, which may be closed although its inside is open.
        tempfile::tempfile_in(path).map_err(failed)?;
        let started = Instant::now();
        let lock = loop {
            match Lock::take(&private).map_err(failed)? {
                Some(lock) => break lock,
                None if started.elapsed() < timeout => std::thread::sleep(Duration::from_millis(10)),
                None => return Err(in_use(path)),
            }
        };
        let folder = Self { path: path.to_owned(), staging: private.join(STAGED), private, lock };
        if folder.private.join(NEXT).exists() {
            folder.move_in(&mut folder.swap())?;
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

    /// Writes a file under [`Folder::staging`]. Its name may lead through folders.
    pub fn stage(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.staging.join(name);
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| fs::write(&path, bytes)).map_err(|error| Error::file("write", &path, error))
    }

    /// Where a run may keep files of its own between one process and the next.
    pub fn private(&self) -> &Path {
        &self.private
    }

    /// Whether a folder has this file as Oddsmith left it. Nothing is locked or made.
    pub fn has_own(path: &Path, name: &str) -> Result<bool> {
        Ok(path.join(name).exists() && earlier(path)?.owns(path, name))
    }

    /// Fails if another run has taken the folder over, as one can where there are no locks.
    pub fn make_sure_of_lock(&self) -> Result<()> {
        if self.lock.is_lost() { Err(in_use(&self.path)) } else { Ok(()) }
    }

    /// Fails now if files of these names could not be committed later.
    pub fn make_sure_of<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let earlier = earlier(&self.path)?;
        let mut refused =
            names.into_iter().filter_map(|name| Some((name, earlier.may_write(&self.path, name).err()?)));
        let Some((_, error)) = refused.next() else { return Ok(()) };
        let others: Vec<&str> = refused.map(|(name, _)| name).collect();
        Err(if others.is_empty() {
            error
        } else {
            error.note(format!("also in the way: {}", others.join(", ")))
        })
    }

    /// Fails, and changes nothing, if it would overwrite a file that Oddsmith did not write, or if any
    /// file cannot be put in place.
    pub fn commit(&self, stale: Stale) -> Result<()> {
        self.make_sure_of_lock()?;
        let mut next = Manifest::of_all_in(&self.staging)?;
        self.make_sure_of(next.names())?;
        next.copy_into_pages(&self.staging)?;
        let mut swap = self.swap();
        next.names().try_for_each(|name| swap.prepare(name))?;
        next.inherit(earlier(&self.path)?, |name| match stale {
            Stale::All => false,
            Stale::AllButTables => is_table(name),
            Stale::None => true,
        });
        replace_file(&self.private.join(NEXT), next.to_string().as_bytes())?;
        self.move_in(&mut swap).inspect_err(|_| {
            // If it cannot be taken back either, it stands, and the next claim finishes it.
            let _ = swap.undo().and_then(|()| fs::remove_file(self.private.join(NEXT)));
        })?;
        self.empty_staging()
    }

    fn swap(&self) -> Swap<'_> {
        Swap::new(&self.path, &self.staging)
    }

    /// The second half of a commit. Any part of it may have been done before.
    fn move_in(&self, swap: &mut Swap<'_>) -> Result<()> {
        let (earlier, next) = (earlier(&self.path)?, Manifest::read(&self.private.join(NEXT))?);
        next.names().try_for_each(|name| swap.prepare(name))?;
        let mut coming: Vec<&str> = next.names().filter(|name| swap.is_waiting(name)).collect();
        coming.iter().try_for_each(|name| earlier.may_write(&self.path, name))?;
        let stale = earlier.names().filter(|name| !next.lists(name) && earlier.owns(&self.path, name));
        let mut going: Vec<&str> =
            coming.iter().copied().filter(|name| self.path.join(name).exists()).chain(stale).collect();
        // No new file is ever beside an old one, and the tables are away for the shortest time.
        going.sort_by_key(|name| is_table(name));
        coming.sort_by_key(|name| !is_table(name));
        going.iter().try_for_each(|name| swap.set_aside(name))?;
        coming.iter().try_for_each(|name| swap.move_in(name))?;
        fs::copy(self.private.join(NEXT), self.private.join(WRITTEN))
            .and_then(|_| fs::rename(self.private.join(NEXT), self.private.join(FILES)))
            .map_err(|error| Error::file("write", &self.private, error))
    }

    fn empty_staging(&self) -> Result<()> {
        let emptied = self.swap().tidy().and_then(|()| fs::create_dir(&self.staging));
        emptied.map_err(|error| Error::file("write to the folder", &self.path, error))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if !self.private.join(NEXT).exists() && !self.lock.is_lost() {
            // What is left is cleared by the next claim.
            let _ = self.swap().tidy();
        }
    }
}

/// The files that Oddsmith wrote in a folder.
fn earlier(path: &Path) -> Result<Manifest> {
    let list = path.join(PRIVATE).join(FILES);
    let mut earlier = if list.exists() { Manifest::read(&list)? } else { Manifest::within_pages(path) };
    earlier.update(&Manifest::read(&path.join(PRIVATE).join(WRITTEN))?, path);
    Ok(earlier)
}

fn in_use(path: &Path) -> Error {
    Error::new(format!("the folder {} is in use by another run", path.display()))
        .remedy("wait for that run to end, or give this one another folder with --out")
}

/// Finishes a commit that was cut off, so that a reader sees the files of one run.
pub(super) fn finish_commit(path: &Path) -> Result<()> {
    if path.join(PRIVATE).join(NEXT).exists() { Folder::claim(path).map(drop) } else { Ok(()) }
}
