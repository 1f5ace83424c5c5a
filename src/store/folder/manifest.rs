//! The list of the files that Oddsmith wrote in a folder: the only ones that it replaces or deletes.
//!
//! Uploads and copies often drop hidden folders, so each page ends with a copy of the list, as a comment.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Component, Path};

use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Error, Result};
use crate::store::parquet;

const COPY_STARTS: &str = "\n<!--oddsmith.files\n";
const COPY_ENDS: &str = "-->\n";

/// Each file's name within the folder, with `/` between its parts, and a hash by which to tell
/// whether it has been edited since.
#[derive(Default)]
pub struct Manifest(BTreeMap<String, u64>);

pub fn is_table(name: &str) -> bool {
    name.ends_with(".parquet")
}

fn is_page(name: &str) -> bool {
    name.ends_with(".html")
}

/// A file without its carriage returns, which git adds to a committed report on some systems.
fn contents(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = fs::read(path)?;
    bytes.retain(|&byte| byte != b'\r');
    Ok(bytes)
}

/// A page without the copy of the list that it ends with, and that copy.
fn split_page(page: &[u8]) -> Option<(&str, &str)> {
    let (body, rest) = str::from_utf8(page).ok()?.rsplit_once(COPY_STARTS)?;
    rest.split_once(COPY_ENDS).and_then(|(copy, after)| after.is_empty().then_some((body, copy)))
}

/// Tables say for themselves who wrote them, and are too big to hash twice.
fn hash(folder: &Path, name: &str) -> io::Result<u64> {
    if is_table(name) {
        return Ok(0);
    }
    let bytes = contents(&folder.join(name))?;
    Ok(xxh3_64(split_page(&bytes).filter(|_| is_page(name)).map_or(&bytes, |(body, _)| body.as_bytes())))
}

impl Manifest {
    /// A missing list is empty.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| Error::file("read", path, error))?,
        };
        Ok(Self::parse(&String::from_utf8_lossy(&bytes)))
    }

    /// Lines that make no sense, or lead out of the folder, give no rights.
    fn parse(text: &str) -> Self {
        let entry = |line: &str| {
            let (hash, name) = line.split_once(' ')?;
            let is_inside = !name.is_empty()
                && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            is_inside.then_some((name.to_owned(), u64::from_str_radix(hash, 16).ok()?))
        };
        Self(text.lines().filter_map(entry).collect())
    }

    /// What the copies in a folder's pages say of the files that are there.
    pub fn within_pages(folder: &Path) -> Self {
        let mut manifest = Self::default();
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let pages =
            entries.filter(|entry| entry.file_name().to_str().is_some_and(is_page) && entry.path().is_file());
        for page in pages.filter_map(|page| contents(&page.path()).ok()) {
            if let Some((_, copy)) = split_page(&page) {
                manifest.update(&Self::parse(copy), folder);
            }
        }
        manifest
    }

    /// Ends each listed page with the list, less the tables: a page is the same whether or not they came with it.
    pub fn copy_into_pages(&self, folder: &Path) -> Result<()> {
        let copy = Self(self.0.clone().into_iter().filter(|(name, _)| !is_table(name)).collect());
        let ending = format!("{COPY_STARTS}{copy}{COPY_ENDS}");
        self.names().filter(|name| is_page(name)).map(|name| folder.join(name)).try_for_each(|path| {
            let append = || {
                let mut file = File::options().write(true).open(&path)?;
                file.seek(SeekFrom::End(0))?;
                file.write_all(ending.as_bytes())?;
                file.sync_data()
            };
            append().map_err(|error| Error::file("write", &path, error))
        })
    }

    /// Lists a folder's files, and has each written through to the disk.
    pub fn of_all_in(folder: &Path) -> Result<Self> {
        let mut manifest = Self::default();
        manifest.add_all(folder, "").map_err(|error| Error::file("write to the folder", folder, error))?;
        Ok(manifest)
    }

    fn add_all(&mut self, folder: &Path, prefix: &str) -> io::Result<()> {
        for entry in fs::read_dir(folder.join(prefix))? {
            let entry = entry?;
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if entry.file_type()?.is_dir() {
                self.add_all(folder, &format!("{name}/"))?;
            } else {
                File::options().write(true).open(entry.path())?.sync_data()?;
                self.0.insert(name.clone(), hash(folder, &name)?);
            }
        }
        Ok(())
    }

    /// Takes over the entries of an earlier list that are to be kept and are not replaced.
    pub fn inherit(&mut self, earlier: Self, keep: impl Fn(&str) -> bool) {
        for (name, hash) in earlier.0.into_iter().filter(|(name, _)| keep(name)) {
            self.0.entry(name).or_insert(hash);
        }
    }

    /// Takes over the entries of another list that tell a file as it is now.
    pub fn update(&mut self, other: &Self, folder: &Path) {
        for (name, &hash) in &other.0 {
            if self.0.get(name) != Some(&hash) && other.owns(folder, name) {
                self.0.insert(name.clone(), hash);
            }
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn lists(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Whether a file is there as Oddsmith left it. A listed table that is past reading counts.
    pub fn owns(&self, folder: &Path, name: &str) -> bool {
        let path = folder.join(name);
        if !path.symlink_metadata().is_ok_and(|file| file.is_file()) {
            return false;
        }
        if is_table(name) {
            return parquet::is_own(&path).unwrap_or(self.lists(name));
        }
        self.0.get(name).is_some_and(|&listed| hash(folder, name).is_ok_and(|hash| hash == listed))
    }

    pub fn may_write(&self, folder: &Path, name: &str) -> Result<()> {
        let path = folder.join(name);
        let why = match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            Err(error) => return Err(Error::file("write", &path, error)),
            Ok(_) if self.owns(folder, name) => return Ok(()),
            Ok(_) if self.lists(name) => "it has been changed since Oddsmith wrote it",
            Ok(_) => "Oddsmith has no record of writing it",
        };
        Err(Error::new(format!("{} is in the way, and will not be overwritten: {why}", path.display()))
            .remedy("move or delete that file, or choose another folder with --out"))
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, hash)| writeln!(f, "{hash:016x} {name}"))
    }
}
