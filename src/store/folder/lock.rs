//! Keeping two runs from writing to one folder.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

pub enum Lock {
    /// The system releases it however the process ends.
    Held { _file: File },
    /// Some network disks have no locks, and there a live run cannot be told from a killed one. So the
    /// later run takes the folder by writing its own token, and the earlier one finds that and stops.
    Token { path: PathBuf, token: String },
}

impl Lock {
    /// `None` if another process holds it.
    pub fn take(private: &Path) -> io::Result<Option<Self>> {
        // Windows cannot lock a file that is open only to append.
        let file = File::options().write(true).create(true).truncate(false).open(private.join("lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self::Held { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            // Each such file system has an error of its own for it.
            Err(TryLockError::Error(_)) => {
                let (path, token) =
                    (private.join("token"), RandomState::new().hash_one(std::process::id()).to_string());
                fs::write(&path, &token)?;
                Ok(Some(Self::Token { path, token }))
            }
        }
    }

    pub fn is_lost(&self) -> bool {
        matches!(self, Self::Token { path, token } if fs::read(path).ok().as_deref() != Some(token.as_bytes()))
    }
}
