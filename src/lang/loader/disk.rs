//! Files on disk. Nothing else in `lang` or `error` needs a file system.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Loader;
use crate::error::{Result, Source};

/// The computer's own files.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Loader for Disk {
    fn bytes(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

impl Source {
    /// Reads a rules or sweep file from the disk.
    pub fn read(path: &Path) -> Result<Arc<Self>> {
        <dyn Loader>::source(&Disk, path)
    }
}
