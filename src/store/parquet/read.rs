//! Reading a table a row group at a time.

use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use polars::prelude::{DataFrame, ParallelStrategy, ParquetReader, PolarsResult, SerReader};
use polars_parquet::read::{FileMetadata, read_metadata};
use serde::de::DeserializeOwned;

use super::{FORMAT, FORMAT_KEY, checksum};
use crate::error::{Error, Result};

pub struct Reader {
    path: PathBuf,
    /// While this is held, a run that replaces the table does not disturb the reading.
    file: Option<File>,
    layout: Arc<FileMetadata>,
}

/// Some columns of a row group.
pub struct RowGroup<'a> {
    reader: &'a Reader,
    frame: DataFrame,
}

/// `None` if the footer is damaged, on some kinds of which the parser panics.
fn layout_of(file: &File) -> Option<FileMetadata> {
    std::panic::catch_unwind(|| read_metadata(&mut &*file)).ok()?.ok()
}

fn entry<'a>(layout: &'a FileMetadata, key: &str) -> Option<&'a str> {
    layout.key_value_metadata.as_ref()?.iter().find(|entry| entry.key == key)?.value.as_deref()
}

fn damaged(path: &Path, cause: impl Display) -> Error {
    Error::new(format!("{} is damaged: {cause}", path.display())).remedy("run the sweep again")
}

/// Whether Oddsmith wrote this table, rather than a program that saved it again with its metadata.
/// `None` if it cannot be read as a table at all.
pub fn is_own(path: &Path) -> Option<bool> {
    let layout = layout_of(&File::open(path).ok()?)?;
    Some(entry(&layout, FORMAT_KEY).is_some() && layout.created_by.as_deref() == Some("Polars"))
}

/// An entry of a table's metadata, for which the table is neither read nor checked.
pub fn metadata(path: &Path, key: &str) -> Option<String> {
    entry(&layout_of(&File::open(path).ok()?)?, key).map(str::to_owned)
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| Error::file("read", path, error))?;
        let layout =
            layout_of(&file).ok_or_else(|| damaged(path, "it is cut short, or is not a Parquet file"))?;
        let Some(format) = entry(&layout, FORMAT_KEY) else {
            return Err(Error::new(format!(
                "{} is damaged, or Oddsmith did not write it: it has no format version",
                path.display()
            )));
        };
        if format.parse::<u64>().is_ok_and(|format| format > u64::from(FORMAT)) {
            let cause = format!(
                "{} has the newer format {format}, and this Oddsmith reads up to format {FORMAT}",
                path.display()
            );
            return Err(Error::new(cause).remedy("update Oddsmith"));
        }
        if !checksum::is_intact(&file).map_err(|error| Error::file("read", path, error))? {
            return Err(damaged(path, "its checksum does not match, so it has changed since it was written"));
        }
        Ok(Self { path: path.to_owned(), file: Some(file), layout: Arc::new(layout) })
    }

    /// Closes the file, and opens it for each read instead: a process may hold only so many.
    pub fn close_file(&mut self) {
        self.file = None;
    }

    pub fn damaged(&self, cause: impl Display) -> Error {
        damaged(&self.path, cause)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        entry(&self.layout, key)
    }

    /// An entry of the metadata that holds JSON. A missing one reads as `null`.
    pub fn json<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        serde_json::from_str(self.text(key).unwrap_or("null"))
            .map_err(|error| self.damaged(format!("{key}: {error}")))
    }

    pub fn groups(&self) -> usize {
        self.layout.row_groups.len()
    }

    /// These columns of a row group, or all.
    pub fn read(&self, group: usize, columns: Option<Vec<String>>) -> Result<RowGroup<'_>> {
        let file = self.file.as_ref().map_or_else(|| File::open(&self.path), File::try_clone);
        let mut reader = ParquetReader::new(file.map_err(|error| Error::file("read", &self.path, error))?);
        reader.set_metadata(Arc::clone(&self.layout));
        let groups = &self.layout.row_groups;
        let rows = (groups[..group].iter().map(|group| group.num_rows()).sum(), groups[group].num_rows());
        let reader =
            reader.read_parallel(ParallelStrategy::None).with_columns(columns).with_slice(Some(rows));
        Ok(RowGroup { reader: self, frame: reader.finish().map_err(|error| self.damaged(error))? })
    }
}

impl RowGroup<'_> {
    fn get<'a, T>(
        &'a self,
        name: &str,
        read: impl FnOnce(&'a polars::prelude::Column) -> PolarsResult<T>,
    ) -> Result<T> {
        self.frame.column(name).and_then(read).map_err(|error| self.damaged(error))
    }

    pub fn damaged(&self, cause: impl Display) -> Error {
        self.reader.damaged(cause)
    }

    pub fn rows(&self) -> usize {
        self.frame.height()
    }

    pub fn wholes(&self, name: &str) -> Result<Vec<Option<i64>>> {
        self.get(name, |column| Ok(column.i64()?.iter().collect()))
    }

    pub fn decimals(&self, name: &str) -> Result<Vec<Option<f64>>> {
        self.get(name, |column| Ok(column.f64()?.iter().collect()))
    }

    pub fn truths(&self, name: &str) -> Result<Vec<Option<bool>>> {
        self.get(name, |column| Ok(column.bool()?.iter().collect()))
    }

    pub fn texts(&self, name: &str) -> Result<Vec<Option<&str>>> {
        self.get(name, |column| Ok(column.str()?.iter().collect()))
    }
}
