//! All that the core takes from the machine: threads, a clock, fonts and the environment. Without the
//! feature `native` it has one thread and none of the rest, and gives the same results.

#[cfg_attr(feature = "native", path = "native.rs")]
#[cfg_attr(not(feature = "native"), path = "bare.rs")]
mod system;

pub use system::{HAS_CLOCK, Stopwatch, join, map, render_svg, threads, variable, within_working_folder};

/// Whether work may be shared out. A thread that waits for its share takes on any other job meanwhile, so work that
/// those may wait for must keep to one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Threads {
    One,
    All,
}

impl Threads {
    pub fn join<A: Send, B: Send>(
        self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self == Self::All { join(first, second) } else { (first(), second()) }
    }

    pub fn map<T: Sync, U: Send>(self, items: &[T], each: impl Fn(&T) -> U + Send + Sync) -> Vec<U> {
        if self == Self::All { map(items, each) } else { items.iter().map(each).collect() }
    }
}
