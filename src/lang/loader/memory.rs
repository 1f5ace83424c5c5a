//! Files that are held in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Component, Path, PathBuf};

use super::Loader;

/// Files by their paths, for a host with no file system. Collect it from pairs of a path and its contents.
#[derive(Clone, Debug, Default)]
pub struct Memory(BTreeMap<PathBuf, Vec<u8>>);

impl Memory {
    pub fn insert(&mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        self.0.insert(self.identity(path.as_ref()), contents.into());
    }
}

impl<P: AsRef<Path>, C: Into<Vec<u8>>> FromIterator<(P, C)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let mut memory = Self::default();
        files.into_iter().for_each(|(path, contents)| memory.insert(path, contents));
        memory
    }
}

impl Loader for Memory {
    fn bytes(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let bytes = self.0.get(&self.identity(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(bytes[..most.min(bytes.len())].to_vec())
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let folder = self.identity(folder);
        let names = self.0.keys().filter_map(|path| path.strip_prefix(&folder).ok()?.iter().next()?.to_str());
        names.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let mut direct = PathBuf::new();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if direct.file_name().is_some() => drop(direct.pop()),
                other => direct.push(other),
            }
        }
        direct
    }
}
