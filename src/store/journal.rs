//! What an unfinished run has played, kept so that the same command can go on from there.
//!
//! Finished cells are appended to one file, and a snapshot of the cells under way replaces another.
//! Both are made of records with a checksum, so whatever a kill or a power cut tore is simply played
//! again, and nothing needs to wait for the disk.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::Shard;
use super::packing::{pack, unpack};
use crate::error::{Error, Result};
use crate::results::{Description, Played, TableInfo};

/// A record starts with its content's length and hash.
const HEADER: usize = 16;

pub struct Journal {
    folder: PathBuf,
    /// The tables of the run that last began a journal here, until any run finishes.
    latest: PathBuf,
}

impl Journal {
    /// Each input has a journal of its own, so a run neither resumes nor destroys another's.
    pub fn within(private: &Path, description: &Description, shard: Shard) -> Self {
        let name =
            format!("unfinished-{:016x}-{}-of-{}", description.fingerprint(), shard.number(), shard.of());
        Self { folder: private.join(name), latest: private.join("latest-tables.json") }
    }

    /// The tables of the run that was last cut off here, unless this one has a journal to go on from.
    pub fn earlier_tables(&self) -> Option<Vec<TableInfo>> {
        serde_json::from_slice(&fs::read(&self.latest).ok()?).ok().filter(|_| !self.folder.exists())
    }

    fn finished_path(&self) -> PathBuf {
        self.folder.join("finished")
    }

    fn snapshot_path(&self) -> PathBuf {
        self.folder.join("under-way")
    }

    /// Hands on the finished cells, which are the first so many of `due`, and cuts off whatever follows
    /// the last sound record.
    pub fn replay(
        &self,
        mut due: impl Iterator<Item = usize>,
        mut take: impl FnMut(Vec<Played>) -> Result<()>,
    ) -> Result<()> {
        let path = self.finished_path();
        let Ok(file) = File::options().read(true).write(true).open(&path) else { return Ok(()) };
        let mut reader = BufReader::new(&file);
        let mut sound = 0;
        while let Some((cells, length)) = read_record(&mut reader)
            && cells.iter().all(|played| due.next() == Some(played.cell))
        {
            take(cells)?;
            sound += length;
        }
        file.set_len(sound).map_err(|error| Error::file("write", &path, error))
    }

    pub fn under_way(&self) -> Vec<Played> {
        File::open(self.snapshot_path())
            .ok()
            .and_then(|mut file| read_record(&mut file))
            .map_or(Vec::new(), |(cells, _)| cells)
    }

    pub fn save(&self, tables: &[TableInfo], finished: &[Played], snapshot: Option<&[Played]>) -> Result<()> {
        let save = || -> io::Result<()> {
            if !self.folder.exists() {
                fs::write(&self.latest, serde_json::to_vec(tables)?)?;
                fs::create_dir_all(&self.folder)?;
            }
            if !finished.is_empty() {
                write_record(
                    File::options().create(true).append(true).open(self.finished_path())?,
                    finished,
                )?;
            }
            if let Some(snapshot) = snapshot {
                let draft = self.folder.join("under-way.new");
                write_record(File::create(&draft)?, snapshot)?;
                fs::rename(draft, self.snapshot_path())?;
            }
            Ok(())
        };
        save().map_err(|error| Error::file("write to the folder", &self.folder, error))
    }

    /// One that is left behind costs only room.
    pub fn discard(&self) {
        let _ = fs::remove_dir_all(&self.folder);
        let _ = fs::remove_file(&self.latest);
    }
}

fn write_record(mut file: File, cells: &[Played]) -> io::Result<()> {
    let content = pack(cells);
    file.write_all([content.len() as u64, xxh3_64(&content)].map(u64::to_le_bytes).as_flattened())?;
    file.write_all(&content)
}

/// The next record's cells and its length, if it is sound.
fn read_record(reader: &mut impl Read) -> Option<(Vec<Played>, u64)> {
    let mut header = [[0; HEADER / 2]; 2];
    reader.read_exact(header.as_flattened_mut()).ok()?;
    let [length, hash] = header.map(u64::from_le_bytes);
    let mut content = Vec::new();
    // No record is nearly this long; a damaged length must not be taken at its word.
    reader.take(length.min(1 << 29)).read_to_end(&mut content).ok()?;
    (xxh3_64(&content) == hash).then(|| Some((unpack(&content)?, HEADER as u64 + length)))?
}
