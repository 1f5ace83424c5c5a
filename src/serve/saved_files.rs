//! A workbench that follows the files on disk. Nothing here writes.

use std::sync::Mutex;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use crate::error::Result;
use crate::lang::Disk;
use crate::run::lock;
use crate::workbench::{Subject, Workbench};

/// An editor may empty or move a file before it writes it. That is no mistake if it is over this soon.
const SAVING: Duration = Duration::from_millis(80);

pub struct SavedFiles {
    pub workbench: Workbench,
    subject: Subject,
    stamp: Mutex<String>,
}

impl SavedFiles {
    pub fn open(subject: Subject) -> Result<Self> {
        let workbench = Workbench::default();
        let stamp = Mutex::new(workbench.read(&Disk, &subject)?);
        Ok(Self { workbench, subject, stamp })
    }

    /// Reads what has been saved, and gives a word that changes whenever the files do.
    pub fn refresh(&self) -> String {
        let read = || {
            let read = self.workbench.read(&Disk, &self.subject);
            read.map_err(|mistake| format!("mistake-{:x}", xxh3_64(mistake.to_string().as_bytes())))
        };
        let mut stamp = lock(&self.stamp);
        *stamp = read().unwrap_or_else(|mistake| {
            if mistake != *stamp {
                std::thread::sleep(SAVING);
            }
            read().unwrap_or_else(|mistake| mistake)
        });
        stamp.clone()
    }
}
