//! A checksum within a table's own metadata, since Parquet readers would take a changed bit on trust.
//!
//! It is the last entry, and covers every byte before its digits: the data, the layout and the rest
//! of the metadata.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use xxhash_rust::xxh3::Xxh3;

const MARK: &str = "xxh3:";
const DIGITS: usize = 16;

/// What follows the checksum is a few bytes for each column, so it lies within this many of the end.
const TAIL: u64 = 1 << 20;

/// The entry's value until [`fill_in`] has been called.
pub fn blank() -> String {
    format!("{MARK}{:0DIGITS$}", 0)
}

pub fn fill_in(mut file: &File) -> io::Result<()> {
    let digits = digits_of(file)?.ok_or(io::ErrorKind::InvalidData)?;
    file.write_all(digits.as_bytes())
}

pub fn is_intact(mut file: &File) -> io::Result<bool> {
    let Some(digits) = digits_of(file)? else { return Ok(false) };
    let mut stored = Vec::new();
    Read::take(&mut file, DIGITS as u64).read_to_end(&mut stored)?;
    Ok(stored == digits.as_bytes())
}

/// The digits that the file should have, leaving it at the place where they belong.
fn digits_of(mut file: &File) -> io::Result<Option<String>> {
    let start = file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
    let mut buffer = Vec::new();
    file.read_to_end(&mut buffer)?;
    let Some(mark) = buffer.windows(MARK.len()).rposition(|window| window == MARK.as_bytes()) else {
        return Ok(None);
    };
    file.rewind()?;
    let mut covered = file.take(start + (mark + MARK.len()) as u64);
    let mut hasher = Xxh3::new();
    loop {
        match covered.read(&mut buffer)? {
            0 => return Ok(Some(format!("{:0DIGITS$x}", hasher.digest()))),
            length => hasher.update(&buffer[..length]),
        }
    }
}
