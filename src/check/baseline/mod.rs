//! A sweep's odds as they were last accepted, in a CSV file that reads well in a diff.
//!
//! ```text
//! # Oddsmith baseline,format 1
//! # cells,2
//! # checksum,x5f1c0e7a9b3d2c41
//! # const,bonus,2
//! # rule,contest hit,measure hit = d20 + skill + bonus >= 15 }
//! # axis,skill
//! skill,hit
//! 1,0.45
//! 2,50112 of 100000
//! ```
//!
//! Every later release must read this format, and work its checksum out in the same way.

mod checksum;
mod field;
mod read;
mod write;

pub use read::Unread;

use super::Subject;
use super::outline::Outline;
use crate::engine::Tally;
use crate::error::{Error, Result};
use crate::format::count;
use crate::results::Description;
use crate::stats::{Estimate, Metric};
use crate::sweep::Sweep;

/// The version of the format that this release writes.
pub const FORMAT: u32 = 1;
pub const MAX_CELLS: usize = 100_000;
/// Cells times metrics. Two baselines of this size, and the text of one, fit in 1 GB.
const MAX_FIGURES: usize = 4_000_000;

const MARK: &str = "# Oddsmith baseline";
/// How the rows of settings begin.
const SUBJECTS: [(&str, Subject); 6] = [
    ("# sweep", Subject::Sweep),
    ("# const", Subject::Const),
    ("# input", Subject::Input),
    ("# case", Subject::Case),
    ("# measure", Subject::Measure),
    ("# method", Subject::Method),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Baseline {
    pub(super) outline: Outline,
    /// For each of the outline's metrics, every cell in the order of its axes.
    columns: Vec<Vec<Option<Estimate>>>,
}

impl Baseline {
    /// Fails if a sweep is too big to have a baseline.
    pub(super) fn make_room(sweep: &Sweep) -> Result<()> {
        let cells = sweep.grid().cells();
        let figures = cells * sweep.metrics().iter().filter(|metric| metric.is_testable()).count();
        let (what, has, limit) = match (cells > MAX_CELLS, figures > MAX_FIGURES) {
            (true, _) => ("cells", cells, MAX_CELLS),
            (_, true) => ("rates and means over all its cells", figures, MAX_FIGURES),
            _ => return Ok(()),
        };
        let (name, has, limit) = (&sweep.source().name, count(has), count(limit));
        Err(Error::new(format!("{name} has {has} {what}, and the limit for a baseline is {limit}"))
            .remedy("check a coarser grid, or compare two runs of this one with `oddsmith diff`"))
    }

    /// With no cells yet.
    pub(super) fn begin(description: &Description) -> Self {
        let outline = Outline::of(description);
        let columns = outline.metrics.iter().map(|_| Vec::with_capacity(outline.cells())).collect();
        Self { outline, columns }
    }

    /// Adds the next cell. `metrics` are all of the sweep's.
    pub(super) fn add(&mut self, metrics: &[Metric], tally: &Tally) {
        let testable = metrics.iter().filter(|metric| metric.is_testable());
        for (column, metric) in self.columns.iter_mut().zip(testable) {
            column.push(metric.estimate(tally));
        }
    }

    /// A metric in every cell; empty if the baseline lacks it.
    pub fn column(&self, metric: &str) -> &[Option<Estimate>] {
        self.outline.metrics.iter().position(|name| name == metric).map_or(&[], |index| &self.columns[index])
    }
}
