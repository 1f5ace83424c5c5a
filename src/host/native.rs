//! A host with an operating system. Work is spread over the current [rayon] thread pool.

use std::path::{Component, Path, PathBuf};
use std::time::{Duration, Instant};

use rayon::prelude::*;
pub use rayon::{current_num_threads as threads, join};

pub const HAS_CLOCK: bool = true;

#[derive(Clone, Copy)]
pub struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn elapsed(self) -> Duration {
        self.0.elapsed()
    }
}

/// For items that are each much work. The results are in the items' order.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    items.par_iter().with_max_len(1).map(work).collect()
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

/// The way to a file from the working folder, if it lies within that: `rules/a.rules` for
/// `sweeps/../rules/a.rules`, where that is the same file.
pub fn within_working_folder(path: &Path) -> Option<PathBuf> {
    let (path, here) = match path.components().any(|part| part == Component::ParentDir) {
        true => (path.canonicalize().ok()?, Path::new(".").canonicalize().ok()?),
        false => (path.to_owned(), std::env::current_dir().ok()?),
    };
    Some(path.strip_prefix(here).ok()?.to_owned())
}
