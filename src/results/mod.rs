//! A run's results, as every analysis reads them, wherever they are kept.

mod description;
mod in_memory;
mod record;
mod table;

pub use description::{CaseColumn, CaseInfo, Description, Origin, ParameterInfo, RulesText};
pub use record::{Answer, Bar, Played, Row, Status, Totals};
pub use table::{ColumnInfo, TableChange, TableEdit, TableInfo};

use crate::error::Result;
use crate::stats::{Estimate, Metric, Statistic};

/// Every cell of a sweep. Metrics and measures are named by their positions in the description.
pub struct Results {
    description: Description,
    source: Box<dyn CellSource>,
}

/// Where the cells are kept: in memory, or in Parquet tables. Each method serves its namesake in [`Results`].
pub trait CellSource: Send + Sync {
    fn totals(&self) -> &Totals;

    fn each_estimate(
        &self,
        description: &Description,
        metric: usize,
        visit: &mut dyn FnMut(usize, Option<Estimate>),
    ) -> Result<()>;

    fn rows<'a>(&'a self, description: &'a Description) -> Box<dyn Iterator<Item = Result<Row>> + 'a>;

    fn histograms(&self, description: &Description, cells: &[usize]) -> Result<Vec<Vec<Vec<Bar>>>>;
}

impl Results {
    pub(crate) fn new(description: Description, source: impl CellSource + 'static) -> Self {
        Self { description, source: Box::new(source) }
    }

    pub fn description(&self) -> &Description {
        &self.description
    }

    pub fn totals(&self) -> &Totals {
        self.source.totals()
    }

    /// A metric in every cell, in order, by the name of its column.
    pub fn metric(&self, name: &str) -> Result<Vec<Option<Estimate>>> {
        self.estimates(self.description.metric_named(name)?)
    }

    /// A metric in every cell, in order. It takes 48 bytes a cell.
    pub fn estimates(&self, metric: usize) -> Result<Vec<Option<Estimate>>> {
        let mut estimates = Vec::with_capacity(self.description.grid.cells());
        self.each_estimate(metric, |_, estimate| estimates.push(estimate))?;
        Ok(estimates)
    }

    /// Streams a metric: each cell in order, with its estimate.
    pub fn each_estimate(&self, metric: usize, mut visit: impl FnMut(usize, Option<Estimate>)) -> Result<()> {
        self.source.each_estimate(&self.description, metric, &mut visit)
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
        self.source.rows(&self.description)
    }

    /// For each of `cells`, a histogram of each measure, by rising value: `[cell][measure][bar]`.
    pub fn histograms(&self, cells: &[usize]) -> Result<Vec<Vec<Vec<Bar>>>> {
        self.source.histograms(&self.description, cells)
    }
}
