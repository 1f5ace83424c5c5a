//! A host with no operating system, such as a page in a browser.

use std::path::{Path, PathBuf};
use std::time::Duration;

pub const HAS_CLOCK: bool = false;

/// It stands still. Time only ever decides how work is cut up and how often progress is told.
#[derive(Clone, Copy)]
pub struct Stopwatch;

impl Stopwatch {
    pub fn start() -> Self {
        Self
    }

    pub fn elapsed(self) -> Duration {
        Duration::ZERO
    }
}

pub fn threads() -> usize {
    1
}

pub fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}

pub fn map<T, U>(items: &[T], work: impl Fn(&T) -> U) -> Vec<U> {
    items.iter().map(work).collect()
}

pub fn variable(_name: &str) -> Option<String> {
    None
}

pub fn within_working_folder(_path: &Path) -> Option<PathBuf> {
    None
}

pub fn render_svg(_svg: &str, _fonts: [&'static [u8]; 2], _picture: &mut tiny_skia::Pixmap) -> bool {
    false
}
