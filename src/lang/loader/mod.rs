//! Where the files of a rule set come from.

#[cfg(feature = "native")]
mod disk;
mod memory;

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

#[cfg(feature = "native")]
pub use disk::Disk;
pub use memory::Memory;

use crate::error::{Error, MAX_FILE_BYTES, Result, Source, nearest};

/// Gives files by their paths.
pub trait Loader {
    /// A file's bytes. It may stop after the first `most`.
    fn bytes(&self, path: &Path, most: usize) -> io::Result<Vec<u8>>;

    /// The names of the files and folders in a folder; none if it cannot be listed.
    fn names_in(&self, folder: &Path) -> Vec<String>;

    /// A path that is equal for all ways to one file.
    fn identity(&self, path: &Path) -> PathBuf;
}

/// The disk; or no files at all, on a host that has none.
pub fn host_files() -> impl Loader {
    #[cfg(feature = "native")]
    return Disk;
    #[cfg(not(feature = "native"))]
    Memory::default()
}

impl dyn Loader + '_ {
    /// Reads a rules or sweep file.
    pub fn source(&self, path: &Path) -> Result<Arc<Source>> {
        Source::decode(path, &self.at_most(path, MAX_FILE_BYTES)?)
    }

    /// The bytes of a file that is within `limit`, a number of whole megabytes.
    pub(super) fn at_most(&self, path: &Path, limit: usize) -> Result<Vec<u8>> {
        let bytes = self.bytes(path, limit + 1).map_err(|error| self.unreadable(path, &error))?;
        if bytes.len() > limit {
            return Err(Error::file("read", path, format!("it is over the limit of {} MB", limit >> 20)));
        }
        Ok(bytes)
    }

    /// The path that `typed` leads to from `folder`, in the letter case of the files themselves, so
    /// that it means the same on every system. A part that names nothing stays as typed.
    pub(super) fn spelt(&self, folder: &Path, typed: &Path) -> Result<PathBuf> {
        typed.components().try_fold(folder.to_owned(), |path, part| {
            let name = match (part, part.as_os_str().to_str()) {
                (Component::Normal(_), Some(name)) => self.name_like(&path, name)?,
                _ => None,
            };
            Ok(name.map_or_else(|| path.join(part), |name| path.join(name)))
        })
    }

    /// The name in a folder that is `typed`, or else the only one that is but for letter case.
    pub(super) fn name_like(&self, folder: &Path, typed: &str) -> Result<Option<String>> {
        let folded = |name: &str| name.nfc().flat_map(char::to_lowercase).collect::<String>();
        let (mut names, wanted) = (self.names_in(folder), folded(typed));
        names.retain(|name| folded(name) == wanted);
        names.sort();
        match &names[..] {
            _ if names.iter().any(|name| name == typed) => Ok(Some(typed.to_owned())),
            [first, second, ..] => Err(Error::new(format!("`{typed}` could be `{first}` or `{second}`"))
                .remedy(
                    "rename one of them: most systems cannot hold two names that differ only in letter case",
                )),
            _ => Ok(names.pop()),
        }
    }

    /// The names beside `path`, in order.
    pub(super) fn names_beside(&self, path: &Path) -> Vec<String> {
        let mut names = self.names_in(path.parent().unwrap_or(Path::new("")));
        names.sort();
        names
    }

    /// For a missing file, it offers one with a like name, or with a further ending, as Notepad adds `.txt`.
    fn unreadable(&self, path: &Path, cause: &io::Error) -> Error {
        if cause.kind() != io::ErrorKind::NotFound {
            return Error::file("read", path, cause);
        }
        let error = Error::file("read", path, "there is no such file");
        let (typed, others) =
            (path.file_name().unwrap_or_default().to_string_lossy(), self.names_beside(path));
        let ending = path.extension().map_or(".toml".to_owned(), |ending| format!(".{}", ending.display()));
        let stems = others.iter().filter_map(|other| other.strip_suffix(&ending));
        if others.contains(&format!("{typed}.txt")) {
            error.remedy(format!("there is a `{typed}.txt`: rename it, without the `.txt`"))
        } else if let Some(stem) = nearest(typed.trim_end_matches(&ending), stems) {
            error.remedy(format!(
                "did you mean `{}`?",
                path.with_file_name(format!("{stem}{ending}")).display()
            ))
        } else {
            error
        }
    }
}
