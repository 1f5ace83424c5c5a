//! Playing a sweep's cells on every core.
#![allow(unused)]

use std::sync::atomic::AtomicBool;

use crate::error::Result;
use crate::results::{Played, Results};
use crate::sweep::Sweep;

/// Plays one sweep, and any sweep derived from it. It keeps its engines between calls, and can be
/// shared: calls may come from several threads at once, or from within a rayon task.
pub struct Player;

/// A caller's hold on a run. The default neither listens nor cancels.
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

impl Player {
    pub fn new(sweep: &Sweep) -> Result<Self> {
        todo!()
    }
    /// Plays every cell by `sweep.method`, into memory.
    pub fn results(&self, sweep: &Sweep, watch: Watch<'_>) -> Result<Results> {
        todo!()
    }
    /// Plays these cells by `sweep.method`, and gives them in the same order.
    pub fn cells(&self, sweep: &Sweep, cells: &[usize], watch: Watch<'_>) -> Result<Vec<Played>> {
        todo!()
    }
    /// Brings simulated cells up to the effort of `sweep.method`, just as if they had been played so
    /// from the start. Only what was played in whole batches is saved. Exact cells stay as they are.
    pub fn more(&self, sweep: &Sweep, played: Vec<Played>, watch: Watch<'_>) -> Result<Vec<Played>> {
        todo!()
    }
    /// Hands on every cell in order, some at a time, so that none need be kept.
    pub fn stream(
        &self,
        sweep: &Sweep,
        watch: Watch<'_>,
        take: impl FnMut(Vec<Played>) -> Result<()> + Send,
    ) -> Result<()> {
        todo!()
    }
}
