//! Opening an .xlsx or .ods archive, and choosing its sheet.

use std::io::{self, Cursor, Read};

use calamine::{SheetType, SheetVisible};
use zip::ZipArchive;

use super::grid::{Content, Grid};
use super::workbook::{Workbook, too_large, unreadable};
use super::{ods, xlsx};
use crate::error::{Error, Result, suggest};

const MAX_UNPACKED_BYTES: u64 = 64 << 20;
const ZIP: &[u8] = b"PK\x03\x04";
/// The start of an .xls file, and of an .xlsx that has a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

pub fn read(file: &str, bytes: &[u8], sheet: Option<&str>) -> Result<Grid> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Err(unreadable(file, "it is in the old .xls format, or has a password"));
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| unreadable(file, error))?;
    // The sizes that an archive states may be false, so its parts are unpacked and counted.
    let (mut room, mut ods_content) = (MAX_UNPACKED_BYTES, None);
    for index in 0..archive.len() {
        let is_ods_content = archive.index_for_name("content.xml") == Some(index);
        let mut part = archive.by_index(index).map_err(|error| unreadable(file, error))?.take(room + 1);
        let unpacked = match is_ods_content {
            true => io::copy(&mut part, ods_content.insert(Vec::new())),
            false => io::copy(&mut part, &mut io::sink()),
        };
        let unpacked = unpacked.map_err(|error| unreadable(file, error))?;
        room = room.checked_sub(unpacked).ok_or_else(|| too_large(file, "64 MB"))?;
    }
    match ods_content {
        Some(content) => chosen(file, &mut ods::Book::open(file, bytes, &content)?, sheet),
        None => chosen(file, &mut xlsx::Book::open(file, bytes)?, sheet),
    }
}

/// The sheet with this name; or else the only one that is filled and not hidden.
fn chosen(file: &str, book: &mut impl Workbook, wanted: Option<&str>) -> Result<Grid> {
    let mut sheets = book.sheets();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let names = || sheets.iter().map(|sheet| sheet.name.as_str());
    if let Some(wanted) = wanted {
        let key = |name: &str| Content::of_text(name).text().to_lowercase();
        let alike = || names().find(|name| key(name) == key(wanted));
        return match names().find(|name| *name == wanted).or_else(alike) {
            Some(name) => book.grid(name),
            None => {
                Err(Error::new(format!("{file} has no sheet \"{wanted}\"")).remedy(suggest(wanted, names())))
            }
        };
    }
    let mut filled = Vec::new();
    for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        if book.is_filled(&sheet.name)? {
            filled.push(sheet.name.as_str());
        }
    }
    match filled[..] {
        [] => Ok(Grid::new(file, None)),
        [only] => book.grid(only),
        [first, ..] => Err(Error::new(format!("{file} has several sheets: \"{}\"", filled.join("\", \"")))
            .remedy(format!("say which after the file's name, as in `sheet \"{first}\"`"))),
    }
}
