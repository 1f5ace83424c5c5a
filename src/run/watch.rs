//! Following a run, and cancelling it.

use std::sync::atomic::{AtomicBool, Ordering};

/// How a caller follows or cancels a run. The default neither listens nor cancels.
#[derive(Clone, Copy, Default)]
pub struct Watch<'a> {
    /// Once this is true the call soon ends with an error.
    pub cancel: Option<&'a AtomicBool>,
    /// Called several times a second, and at the end.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// Counting the finished part of cells that are under way.
    pub cells_done: f64,
    pub cells: usize,
    /// Simulated so far by this call.
    pub contests: u64,
}

impl Watch<'_> {
    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed))
    }

    pub(crate) fn report(&self, progress: Progress) {
        if let Some(listener) = self.progress {
            listener(progress);
        }
    }
}
