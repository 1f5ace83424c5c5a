//! Writing a table a row group at a time. Encoding is spread over the cores; its bytes depend only on
//! the rows and on where the groups are cut.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use polars::prelude::{PolarsError, PolarsResult};
use polars_arrow::datatypes::ArrowSchema;
use polars_parquet::write::{
    CompressedPage, CompressionOptions, DynIter, DynStreamingIterator, FileWriter, KeyValue, ParquetType,
    StatisticsOptions, Version, WriteOptions, array_to_columns, compress, fallible_streaming_iterator,
};
use rayon::prelude::*;

use super::{CHECKSUM_KEY, Column, FORMAT, FORMAT_KEY, checksum};
use crate::error::{Error, Result};

pub struct Writer {
    path: PathBuf,
    file: FileWriter<BufWriter<File>>,
}

impl Writer {
    /// `columns` is any row group of the table, such as an empty one.
    pub fn create(path: &Path, columns: &[Column]) -> Result<Self> {
        let schema = ArrowSchema::from_iter(columns.iter().map(|column| column.field.clone()));
        let options = WriteOptions {
            statistics: StatisticsOptions::default(),
            version: Version::V1,
            compression: CompressionOptions::Snappy,
            data_page_size: None,
        };
        let file = File::options().read(true).write(true).create(true).truncate(true).open(path);
        let file =
            BufWriter::with_capacity(1 << 16, file.map_err(|error| Error::file("write", path, error))?);
        let file =
            FileWriter::try_new(file, schema, options).map_err(|error| Error::file("write", path, error))?;
        Ok(Self { path: path.to_owned(), file })
    }

    /// Writes a row group for each of `groups`, which `columns` turns into columns of one length.
    pub fn write<G: Send>(
        &mut self,
        groups: Vec<G>,
        columns: impl Fn(G) -> Vec<Column> + Sync,
    ) -> Result<()> {
        let (kinds, options) = (self.file.parquet_schema().fields(), self.file.options());
        let encode_group = |group: G| {
            let columns = columns(group);
            let pages = columns.par_iter().zip(kinds).map(|(column, kind)| encode(column, kind, options));
            Ok((columns[0].array.len(), pages.collect::<PolarsResult<Vec<_>>>()?))
        };
        let failed = |error: PolarsError| Error::file("write", &self.path, error);
        for (rows, columns) in
            groups.into_par_iter().map(encode_group).collect::<PolarsResult<Vec<_>>>().map_err(failed)?
        {
            let columns = columns.iter().map(|pages| {
                Ok(DynStreamingIterator::new(fallible_streaming_iterator::convert(
                    pages.iter().map(PolarsResult::Ok),
                )))
            });
            self.file.write(rows as u64, DynIter::new(columns)).map_err(failed)?;
        }
        Ok(())
    }

    /// Ends the file with this metadata, its format and its checksum.
    pub fn finish(mut self, metadata: Vec<(&str, String)>) -> Result<()> {
        let entries = [(FORMAT_KEY, FORMAT.to_string())]
            .into_iter()
            .chain(metadata)
            .chain([(CHECKSUM_KEY, checksum::blank())]);
        let entries = entries.map(|(key, value)| KeyValue { key: key.to_owned(), value: Some(value) });
        self.file.end(Some(entries.collect())).map_err(|error| Error::file("write", &self.path, error))?;
        let file = self.file.into_inner().into_inner().map_err(std::io::IntoInnerError::into_error);
        file.and_then(|file| checksum::fill_in(&file))
            .map_err(|error| Error::file("write", &self.path, error))
    }
}

fn encode(column: &Column, kind: &ParquetType, options: WriteOptions) -> PolarsResult<Vec<CompressedPage>> {
    let pages = array_to_columns(&column.array, kind.clone(), options, &[column.encoding])?;
    pages.into_iter().flatten().map(|page| Ok(compress(page?, Vec::new(), options.compression)?)).collect()
}
