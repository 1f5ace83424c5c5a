//! What a loader gave while a version was read, so that any change which could matter is noticed: also a
//! missing file that is made, and a new file that takes the place of a bundled set.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use crate::lang::{Loader, Memory};

#[derive(Default)]
pub struct Reading {
    /// By the path and the most bytes that were asked for, a hash of the contents. Contents are compared,
    /// since a file's time can be too coarse to show a second save.
    files: FxHashMap<(PathBuf, usize), Option<u128>>,
    folders: FxHashMap<PathBuf, Vec<String>>,
}

/// A loader that notes what another gives.
pub struct Recorder<'a> {
    loader: &'a dyn Loader,
    reading: RefCell<Reading>,
    copies: RefCell<Memory>,
}

impl Reading {
    /// Whether a loader would give just the same.
    pub fn is_current(&self, loader: &dyn Loader) -> bool {
        self.files.iter().all(|((path, most), known)| hash(&loader.bytes(path, *most)) == *known)
            && self.folders.iter().all(|(folder, known)| sorted_names(loader, folder) == *known)
    }
}

impl<'a> Recorder<'a> {
    pub fn new(loader: &'a dyn Loader) -> Self {
        Self { loader, reading: RefCell::default(), copies: RefCell::default() }
    }

    /// Also gives the files that were read.
    pub fn finish(self) -> (Reading, Memory) {
        (self.reading.into_inner(), self.copies.into_inner())
    }
}

impl Loader for Recorder<'_> {
    fn bytes(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let bytes = self.loader.bytes(path, most);
        self.reading.borrow_mut().files.entry((path.to_owned(), most)).or_insert_with(|| hash(&bytes));
        bytes.inspect(|bytes| self.copies.borrow_mut().insert(path, bytes.clone()))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let folders = &mut self.reading.borrow_mut().folders;
        folders.entry(folder.to_owned()).or_insert_with(|| sorted_names(self.loader, folder)).clone()
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.loader.identity(path)
    }
}

fn hash(bytes: &io::Result<Vec<u8>>) -> Option<u128> {
    bytes.as_deref().ok().map(xxh3_128)
}

fn sorted_names(loader: &dyn Loader, folder: &Path) -> Vec<String> {
    let mut names = loader.names_in(folder);
    names.sort_unstable();
    names
}
