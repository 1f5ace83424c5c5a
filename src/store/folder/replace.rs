//! Replacing a single file, such as a baseline.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Error, Result};

/// Replaces one file whole or not at all, also on a kill or a full disk. The hidden draft that a kill
/// can leave beside it goes when the file is next written.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    let replace = || -> io::Result<()> {
        // Through a link, it is the file linked to that is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::IsADirectory)?;
        // The name itself could make the draft's too long.
        let prefix = format!(".oddsmith-{:016x}-", xxh3_64(name.as_encoded_bytes()));
        for entry in fs::read_dir(folder)?.flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()) {
                // One that stays costs only room.
                let _ = fs::remove_file(entry.path());
            }
        }
        let mut file =
            tempfile::Builder::new().prefix(&prefix).make_in(folder, |path| File::create_new(path))?;
        if let Ok(earlier) = fs::metadata(&path) {
            file.as_file().set_permissions(earlier.permissions())?;
        }
        file.as_file_mut().write_all(contents)?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    replace().map_err(|error| Error::file("write", path, error))
}
