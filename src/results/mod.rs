//! A run's results, in memory or stored as Parquet tables in a folder.
#![allow(unused)]

mod description;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use description::{CaseColumn, CaseInfo, Description, Origin, ParameterInfo, RulesText};

use crate::engine::{Basis, Tally};
use crate::error::Result;
use crate::stats::Estimate;
use crate::value::Value;

/// A cell as an engine left it.
#[derive(Clone, Debug, PartialEq)]
pub struct Played {
    pub cell: usize,
    pub tally: Tally,
}

/// A row of `cells.parquet`. The axes' values follow from `cell`.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub cell: usize,
    /// One for each of the description's `case_columns`.
    pub case_values: Vec<Value>,
    pub basis: Basis,
    /// One for each metric; `None` where no contest reached its measure.
    pub estimates: Vec<Option<Estimate>>,
}

/// One value of a measure in one cell. False and true are 0 and 1, a label is its position among the
/// measure's labels, and distances are in miles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bar {
    pub value: f64,
    /// `None` in an exact cell.
    pub count: Option<u64>,
    /// Among the contests that reached the measure.
    pub probability: f64,
}

/// What a run came to, over all its cells.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub exact_cells: usize,
    pub simulated_cells: usize,
    pub contests: u64,
    /// The most probability that the exact engine left unfollowed in a cell.
    pub most_unresolved: f64,
    /// For each measure, in how many cells its mean has no interval.
    pub rough_means: Vec<usize>,
    /// For each measure, the cells in which its histogram is binned and its percentiles approximate.
    pub binned: Vec<Vec<usize>>,
    /// The cells that stopped short of the sweep's `precision`.
    pub imprecise: Vec<usize>,
}

/// Every cell of a sweep. Metrics and measures are named by their positions in the description.
pub struct Results;

impl Results {
    /// Opens the tables in a folder. Newer formats, damaged files and single shards are refused.
    pub fn open(folder: &Path) -> Result<Self> {
        todo!()
    }
    /// From every cell of a sweep, in order.
    pub fn of(sweep: &crate::sweep::Sweep, cells: Vec<Played>) -> Result<Self> {
        todo!()
    }
    pub fn description(&self) -> &Description {
        todo!()
    }
    pub fn totals(&self) -> &Totals {
        todo!()
    }
    /// A metric in every cell, in order. It takes 48 bytes a cell.
    pub fn estimates(&self, metric: usize) -> Result<Vec<Option<Estimate>>> {
        todo!()
    }
    /// Streams a metric: each cell in order, with its estimate.
    pub fn each_estimate(&self, metric: usize, visit: impl FnMut(usize, Option<Estimate>)) -> Result<()> {
        todo!()
    }
    /// Streams every row, in order.
    pub fn rows(&self) -> Box<dyn Iterator<Item = Result<Row>> + '_> {
        todo!()
    }
    /// For each of `cells`, a histogram of each measure, by rising value: `[cell][measure][bar]`.
    pub fn histograms(&self, cells: &[usize]) -> Result<Vec<Vec<Vec<Bar>>>> {
        todo!()
    }
}

/// A row of `answers.parquet`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// A position among the sweep's finds.
    pub find: usize,
    /// Any cell of the line that was searched; it gives the other axes' values.
    pub line: usize,
    /// The answer, as a position along the find's axis.
    pub position: Option<usize>,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Found,
    Never,
    Undecided,
}

/// Writes `answers.parquet` into a folder.
pub fn write_answers(
    folder: &Path,
    description: &Description,
    answers: impl IntoIterator<Item = Answer>,
) -> Result<()> {
    todo!()
}

/// An output folder, locked against other runs. Write new files under [`Folder::staging`] with plain
/// file calls; [`Folder::commit`] then puts them all in place.
pub struct Folder;

/// Which of the files that Oddsmith wrote earlier go, if nothing replaces them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stale {
    All,
    AllButTables,
    None,
}

impl Folder {
    /// Makes the folder if need be. Fails if it is in use or cannot be written.
    pub fn claim(path: &Path) -> Result<Self> {
        todo!()
    }
    /// An empty folder at first.
    pub fn staging(&self) -> &Path {
        todo!()
    }
    /// Fails, and changes nothing, if it would overwrite a file that Oddsmith did not write.
    pub fn commit(&self, stale: Stale) -> Result<()> {
        todo!()
    }
}

/// Replaces one file whole or not at all, also on a kill or a full disk.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    todo!()
}
