//! A sweep's odds as they were last accepted, in a CSV file that reads well in a diff.
//!
//! ```text
//! # Oddsmith baseline,format 2
//! # cells,2
//! # checksum,x5f1c0e7a9b3d2c41
//! # const,bonus,2
//! # table,foes,name,armour
//! # row,foes,Ogre,11
//! # rule,contest hit,measure harm = bonus * int(d20 + skill >= 15) }
//! # axis,skill
//! skill,harm_mean,values of harm
//! 1,0.7,chances 0:0.65 2:0.35 sd 0.953939 sums 0.204613879 91.0551327
//! 2,mean 0.8 sd 0.98 of 1000 from 0.74 to 0.86,counts 0:600 2:400 sd 0.979796
//! ```
//!
//! Format 1 has no distributions or tables, and exact figures to nine decimals. Every later release must read
//! both formats, and work their checksums out in the same way.

mod checksum;
mod distribution_field;
mod figure_field;
mod read;
mod rows;
mod text_field;
mod write;

pub use read::Unread;

use super::Subject;
use super::cell_odds::CellOdds;
use super::figure::Figure;
use super::join::Join;
use super::outline::{Outline, means};
use crate::error::{Error, Result};
use crate::format::count;
use crate::results::Description;
use crate::stats::{Grouped, Metric};
use crate::sweep::Sweep;

/// The version of the format that this release writes.
pub const FORMAT: u32 = 2;
pub const MAX_CELLS: usize = 100_000;
/// Cells times metrics.
const MAX_FIGURES: usize = 4_000_000;
/// Cells times the measures that have distributions.
const MAX_DISTRIBUTIONS: usize = 500_000;
/// More than the most figures and distributions take, at their longest.
pub const MAX_BYTES: u64 = 1_000_000_000;
/// A distribution of more values than this is kept in groups.
const MOST_VALUES: usize = 20;

const MARK: &str = "# Oddsmith baseline";
/// How the heading of a measure's distributions begins, as no axis or metric can.
const VALUES_OF: &str = "values of ";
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
    pub(super) format: u32,
    pub(super) outline: Outline,
    /// For each of the outline's metrics, every cell in the order of its axes.
    figures: Vec<Vec<Option<Figure>>>,
    /// Likewise for each of its distributions.
    distributions: Vec<Vec<Option<Grouped>>>,
}

impl Baseline {
    /// Fails if a sweep is too big to be held against a baseline or, with `to_record`, to become one.
    pub fn make_room(sweep: &Sweep, to_record: bool) -> Result<()> {
        let cells = sweep.grid().cells();
        let figures = cells * sweep.metrics().iter().filter(|metric| metric.is_testable()).count();
        let distributions = if to_record { cells * means(sweep.metrics()).count() } else { 0 };
        let sizes = [
            ("cells", cells, MAX_CELLS),
            ("rates and means over all its cells", figures, MAX_FIGURES),
            ("distributions over all its cells", distributions, MAX_DISTRIBUTIONS),
        ];
        let Some((what, has, limit)) = sizes.into_iter().find(|(_, has, limit)| has > limit) else {
            return Ok(());
        };
        let (name, has, limit) = (&sweep.source().name, count(has), count(limit));
        Err(Error::new(format!("{name} has {has} {what}, and the limit for a baseline is {limit}"))
            .remedy("check a coarser grid, or compare two runs of this one with `oddsmith diff`"))
    }

    /// How many of its cells a sweep lacks.
    pub fn cells_outside(&self, sweep: &Sweep) -> Result<usize> {
        let join = Join::of(&self.outline, &Outline::of(&Description::of(sweep)?));
        Ok(self.outline.cells().saturating_sub(join.cells()))
    }

    /// With no cells yet.
    pub(super) fn begin(outline: Outline) -> Self {
        let figures = vec![Vec::new(); outline.metrics.len()];
        let distributions = vec![Vec::new(); outline.distributions.len()];
        Self { format: FORMAT, outline, figures, distributions }
    }

    /// Adds the next cell. `metrics` are all of the sweep's.
    pub(super) fn add(&mut self, metrics: &[Metric], odds: &CellOdds) {
        let testable = metrics.iter().zip(&odds.figures).filter(|(metric, _)| metric.is_testable());
        self.figures.iter_mut().zip(testable).for_each(|(column, (_, &figure))| column.push(figure));
        for (column, mean) in self.distributions.iter_mut().zip(means(metrics)) {
            column.push(odds.distributions[mean.measure].as_ref().map(|all| all.grouped(MOST_VALUES)));
        }
    }

    /// A metric in every cell; empty if the baseline lacks it.
    pub fn figures(&self, metric: &str) -> &[Option<Figure>] {
        self.outline.metrics.iter().position(|name| name == metric).map_or(&[], |index| &self.figures[index])
    }

    /// A measure's distribution in every cell; empty if the baseline lacks it.
    pub fn distributions(&self, measure: &str) -> &[Option<Grouped>] {
        let index = self.outline.distributions.iter().position(|name| name == measure);
        index.map_or(&[], |index| &self.distributions[index])
    }
}
