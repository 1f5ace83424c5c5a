//! A run's results, in memory or stored as Parquet tables in a folder.

mod answers;
mod cells;
mod description;
mod distributions;
mod folder;
mod merge;
mod parquet;
mod provenance;
mod record;
mod shard;
mod stored;
mod writer;

use std::path::Path;

pub use answers::{Answer, Status, write_answers};
pub use description::{CaseColumn, CaseInfo, Description, Origin, ParameterInfo, RulesText};
pub use folder::{Folder, Stale, replace_file};
pub use merge::Shards;
pub use parquet::FORMAT;
pub use provenance::Provenance;
pub use record::{Bar, Played, Row, Totals};
pub use shard::Shard;
pub use writer::TableWriter;

use self::stored::Stored;
use crate::error::{Error, Result};
use crate::stats::{Estimate, Metric, Statistic};
use crate::sweep::Sweep;

/// The tables that every run writes.
pub const TABLES: [&str; 2] = [cells::FILE, distributions::FILE];
/// The table of a sweep with finds.
pub const ANSWERS: &str = answers::FILE;

/// Every cell of a sweep. Metrics and measures are named by their positions in the description.
pub struct Results {
    description: Description,
    cells: Cells,
}

enum Cells {
    InMemory { sweep: Sweep, played: Vec<Played>, totals: Totals },
    Stored(Stored),
}

impl Results {
    /// Opens the tables in a folder. Newer formats, damaged files and single shards are refused.
    pub fn open(folder: &Path) -> Result<Self> {
        let (description, stored) = Stored::open(folder)?;
        if stored.shard != Shard::WHOLE {
            return Err(Error::new(format!(
                "{} holds only shard {} of its sweep",
                folder.display(),
                stored.shard
            ))
            .remedy("join all the shards first, with `oddsmith merge DIR... --out DIR`"));
        }
        Ok(Self { description, cells: Cells::Stored(stored) })
    }

    /// From every cell of a sweep, in order.
    pub fn of(sweep: &Sweep, played: Vec<Played>) -> Result<Self> {
        let description = Description::of(sweep)?;
        assert!(
            played.iter().map(|played| played.cell).eq(0..sweep.grid().cells()),
            "results hold every cell, in order"
        );
        let mut totals = Totals::new(&description);
        let mut situation = None;
        for played in &played {
            totals.add(&description, &played.row(sweep, &mut situation)?);
        }
        Ok(Self { description, cells: Cells::InMemory { sweep: sweep.clone(), played, totals } })
    }

    pub fn description(&self) -> &Description {
        &self.description
    }

    pub fn totals(&self) -> &Totals {
        match &self.cells {
            Cells::InMemory { totals, .. } => totals,
            Cells::Stored(stored) => &stored.totals,
        }
    }

    /// A metric in every cell, in order. It takes 48 bytes a cell.
    pub fn estimates(&self, metric: usize) -> Result<Vec<Option<Estimate>>> {
        let mut estimates = Vec::with_capacity(self.description.grid.cells());
        self.each_estimate(metric, |_, estimate| estimates.push(estimate))?;
        Ok(estimates)
    }

    /// Streams a metric: each cell in order, with its estimate.
    pub fn each_estimate(&self, metric: usize, mut visit: impl FnMut(usize, Option<Estimate>)) -> Result<()> {
        match &self.cells {
            Cells::InMemory { played, .. } => {
                let metric = &self.description.metrics[metric];
                played.iter().for_each(|played| visit(played.cell, metric.estimate(&played.tally)));
                Ok(())
            }
            Cells::Stored(stored) => stored.each_estimate(&self.description, metric, visit),
        }
    }

    /// The cells in which a metric has no value although its measure is reached, since contests that
    /// the exact engine left unfollowed could move it.
    pub fn cells_left_open(&self, metric: usize) -> Result<Vec<usize>> {
        let (metrics, mut open) = (&self.description.metrics, Vec::new());
        if self.totals().most_unresolved > 0.0 {
            self.each_estimate(metric, |cell, estimate| open.extend(estimate.is_none().then_some(cell)))?;
        }
        let is_share =
            |other: &Metric| (other.measure, other.statistic) == (metrics[metric].measure, Statistic::Share);
        if let Some(share) = metrics.iter().position(is_share).filter(|_| !open.is_empty()) {
            let shares = self.estimates(share)?;
            open.retain(|&cell| shares[cell].is_some_and(|share| share.value() > 0.0));
        }
        Ok(open)
    }

    /// Streams every row, in order.
    pub fn rows(&self) -> Box<dyn Iterator<Item = Result<Row>> + '_> {
        match &self.cells {
            Cells::InMemory { sweep, played, .. } => {
                let mut situation = None;
                Box::new(played.iter().map(move |played| played.row(sweep, &mut situation)))
            }
            Cells::Stored(stored) => Box::new(stored.rows(&self.description)),
        }
    }

    /// For each of `cells`, a histogram of each measure, by rising value: `[cell][measure][bar]`.
    pub fn histograms(&self, cells: &[usize]) -> Result<Vec<Vec<Vec<Bar>>>> {
        match &self.cells {
            Cells::InMemory { played, .. } => {
                Ok(cells.iter().map(|&cell| played[cell].histograms()).collect())
            }
            Cells::Stored(stored) => stored.histograms(&self.description, cells),
        }
    }
}
