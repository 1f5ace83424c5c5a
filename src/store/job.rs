//! A run whose tables go to disk, and which can be killed and taken up again.

use rustc_hash::FxHashMap;

use super::journal::Journal;
use super::provenance::Provenance;
use super::{Folder, Shard, Stale, TABLES, TableWriter};
use crate::engine::Basis;
use crate::error::Result;
use crate::results::{Description, TableEdit, TableInfo, Totals};
use crate::run::{Forecast, Progress, Runner, Schedule, Start, Watch};
use crate::sweep::{Effort, Sweep};

/// A sweep, or one shard of it, on its way into a folder: [`Job::play`], then [`Job::commit`].
pub struct Job<'a> {
    sweep: &'a Sweep,
    shard: Shard,
    folder: &'a Folder,
    description: Description,
    journal: Journal,
    runner: Runner,
}

impl<'a> Job<'a> {
    /// Fails, before anything is played, if the tables could not be put in place.
    pub fn new(sweep: &'a Sweep, shard: Shard, folder: &'a Folder) -> Result<Self> {
        folder.make_sure_of(TABLES)?;
        let description = Description::of(sweep)?;
        let journal = Journal::within(folder.private(), &description, shard);
        Ok(Self { sweep, shard, folder, description, journal, runner: Runner::new(sweep.clone())? })
    }

    pub fn sweep(&self) -> &'a Sweep {
        self.sweep
    }

    pub fn description(&self) -> &Description {
        &self.description
    }

    fn provenance(&self) -> Option<Provenance<'_>> {
        Some(Provenance { folder: self.folder, path: self.sweep.path()?, description: &self.description })
    }

    /// The results that this would replace, if they came from another sweep file.
    pub fn other_sweep(&self) -> Option<Description> {
        self.provenance()?.other_sweep()
    }

    pub fn cells(&self) -> usize {
        self.shard.cells(self.sweep.grid().cells()).count()
    }

    pub fn forecast(&self) -> Result<Forecast> {
        self.runner.forecast(self.cells())
    }

    /// The edits to tables that keep this from going on from the last run to be cut off here.
    pub fn edits_since_cut_off(&self) -> Vec<TableEdit> {
        TableInfo::edits(&self.journal.earlier_tables().unwrap_or_default(), &self.description.tables)
    }

    /// Writes the two tables into the folder's staging place. If an earlier run of the same input
    /// was cut off this goes on from there, and first tells `resuming` how far that had come.
    pub fn play(&self, watch: Watch<'_>, resuming: impl FnOnce(Progress)) -> Result<Totals> {
        let (sweep, cells) = (self.sweep, self.cells());
        let mut tables = TableWriter::create(self.folder.staging(), &self.description, self.shard)?;
        let mut done = 0;
        self.journal.replay(self.shard.cells(sweep.grid().cells()), |played| {
            done += played.len();
            tables.add(sweep, played)
        })?;
        let mut left = self.shard.cells(sweep.grid().cells()).skip(done).peekable();
        let next = left.peek().copied().unwrap_or(usize::MAX);
        let under_way = self.journal.under_way().into_iter().filter(|played| played.cell >= next);
        let mut under_way: FxHashMap<_, _> = under_way.map(|played| (played.cell, played.tally)).collect();
        if done > 0 || !under_way.is_empty() {
            let part = |basis| match (basis, sweep.method.effort) {
                (Basis::Simulated { trials }, Effort::Trials(wanted)) => trials as f64 / wanted as f64,
                (Basis::Simulated { .. }, Effort::Precision(_)) => 0.0,
                (Basis::Exact { .. }, _) => 1.0,
            };
            let parts: f64 = under_way.values().map(|tally| part(tally.basis)).sum();
            resuming(Progress { cells_done: done as f64 + parts, cells, contests: 0 });
        }
        let starts = left.map(|cell| Start { cell, tally: under_way.remove(&cell) });
        self.runner.play_rounds(
            Schedule::new(sweep, starts, done, cells).with_snapshots(),
            watch,
            |output| {
                self.folder.make_sure_of_lock()?;
                if !output.is_last {
                    self.journal.save(
                        &self.description.tables,
                        &output.finished,
                        output.snapshot.as_deref(),
                    )?;
                }
                tables.add(sweep, output.finished)
            },
        )?;
        tables.finish()
    }

    /// Puts all that is staged in place of the folder's earlier results.
    pub fn commit(self) -> Result<()> {
        self.folder.commit(Stale::All)?;
        self.journal.discard();
        self.provenance().map_or(Ok(()), Provenance::record)
    }
}
