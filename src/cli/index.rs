//! Keeping `index.html` true to the reports in the folders beside it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::report::{INDEX_FILE, IndexEntry, REPORT_FILE, index_page};
use crate::store::{Folder, Stale};

/// Fails now if an index could not be written later.
pub fn make_sure_of(root: &Path) -> Result<()> {
    Folder::claim_soon(root)?.make_sure_of([INDEX_FILE])
}

/// Lists every report that is now in a folder of `root`.
pub fn write(root: &Path) -> Result<()> {
    // Of runs that end together, the last to hold the folder sees the reports of all.
    let folder = Folder::claim_soon(root)?;
    let inside = fs::read_dir(root).map_err(|error| Error::file("read", root, error))?;
    let mut names: Vec<String> =
        inside.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    names.sort();
    let entry = |name: String| {
        let report = fs::read_to_string(root.join(&name).join(REPORT_FILE)).ok()?;
        Some((name, IndexEntry::within(&report)?))
    };
    let entries: Vec<_> = names.into_iter().filter_map(entry).collect();
    let page = folder.staging().join(INDEX_FILE);
    fs::write(&page, index_page(&entries)).map_err(|error| Error::file("write", &page, error))?;
    folder.commit(Stale::None)
}

/// After a folder's report has changed or gone: rewrites the index beside it, if Oddsmith's is there.
pub fn refresh_beside(folder: &Path) -> Result<()> {
    let root = match folder.file_name().and(folder.parent()) {
        Some(parent) if parent == Path::new("") => PathBuf::from("."),
        Some(parent) => parent.to_owned(),
        None => folder.join(".."),
    };
    if Folder::has_own(&root, INDEX_FILE)? { write(&root) } else { Ok(()) }
}
