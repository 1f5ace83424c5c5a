//! Joining shards into the tables that one run would have written.

use std::path::{Path, PathBuf};

use super::stored::Stored;
use super::{Shard, TableWriter};
use crate::error::{Error, Result};
use crate::results::{CellSource, Description};

/// Every shard of one run.
pub struct Shards {
    description: Description,
    /// In order, from shard 1.
    shards: Vec<Stored>,
}

impl Shards {
    /// Refuses a set of folders with a shard that is missing, repeated or of another run.
    pub fn open(folders: &[PathBuf]) -> Result<Self> {
        let Some(first_folder) = folders.first() else {
            return Err(Error::new("there are no shards to merge"));
        };
        let (mut description, first) = Stored::open(first_folder)?;
        let of = first.shard.of();
        let mut found: Vec<Option<(&Path, Stored)>> = (0..of).map(|_| None).collect();
        let number = first.shard.number();
        found[number - 1] = Some((first_folder, first));
        for folder in &folders[1..] {
            let (own, mut stored) = Stored::open(folder)?;
            stored.close_files();
            let split = (stored.shard.of() != of).then(|| "another number of shards".to_owned());
            if let Some(what) = description.difference(&own).or(split) {
                let cause = format!(
                    "{} does not match {}: it was run with {what}",
                    folder.display(),
                    first_folder.display()
                );
                return Err(Error::new(cause).remedy("run every shard with the same files and options"));
            }
            let shard = stored.shard;
            if let Some((earlier, _)) = found[shard.number() - 1].replace((folder, stored)) {
                return Err(Error::new(format!(
                    "shard {shard} is repeated: in {} and in {}",
                    earlier.display(),
                    folder.display()
                )));
            }
            // Shards may have named the sweep by different paths; the order of merging must not show.
            if shard.number() == 1 {
                description = own;
            }
        }
        let missing: Vec<usize> = (1..=of).filter(|number| found[number - 1].is_none()).collect();
        if !missing.is_empty() {
            return Err(missing_shards(&description, &missing, of));
        }
        Ok(Self { description, shards: found.into_iter().flatten().map(|(_, stored)| stored).collect() })
    }

    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Writes the whole tables into a folder. `progress` is told the share that is done.
    pub fn join(self, folder: &Path, progress: impl Fn(f64)) -> Result<()> {
        let description = &self.description;
        let mut rows: Vec<_> = self.shards.iter().map(|shard| shard.rows(description)).collect();
        let mut bars: Vec<_> =
            self.shards.iter().map(|shard| shard.distributions(description).peekable()).collect();
        let mut tables = TableWriter::create(folder, description, Shard::WHOLE)?;
        let cells = description.grid.cells();
        for cell in 0..cells {
            let owner = self.shards[0].shard.owner(cell);
            let row = rows[owner].next().transpose()?.filter(|row| row.cell == cell);
            let row = row.ok_or_else(|| {
                Error::new(format!("shard {} is damaged: it lacks cell {cell}", self.shards[owner].shard))
            })?;
            let distribution = bars[owner].next_if(|next| !next.as_ref().is_ok_and(|next| next.cell != cell));
            tables.push(row, distribution.transpose()?);
            if tables.waiting() >= rayon::current_num_threads().min(16) {
                tables.write_full()?;
                progress(cell as f64 / cells as f64);
            }
        }
        tables.finish().map(drop)
    }
}

fn missing_shards(description: &Description, missing: &[usize], of: usize) -> Error {
    const SHOWN: usize = 20;
    let shown: Vec<String> = missing.iter().take(SHOWN).map(|number| format!("{number}/{of}")).collect();
    let cause = match missing.len() {
        1 => format!("shard {} is missing", shown[0]),
        count if count > SHOWN => {
            format!("shards {} and {} more are missing", shown.join(", "), count - SHOWN)
        }
        _ => format!("shards {} are missing", shown.join(", ")),
    };
    Error::new(cause)
        .remedy(format!("name its folder too, or make it: {} --shard {}", description.command, shown[0]))
}
