//! What a sweep asks of its results. Metrics and axes are named by their positions.

use serde::{Deserialize, Serialize};

use super::Grid;
use super::names::Names;
use crate::stats::Metric;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Questions {
    /// The metric that summaries and charts lead with.
    pub headline: usize,
    /// Each cell is compared with the one that has these values instead. Empty if nothing is compared.
    pub compare: Vec<AxisPosition>,
    pub finds: Vec<Find>,
    pub expectations: Vec<Expectation>,
    /// Smaller changes of a rate, or than this share of a mean, do not fail a check.
    pub ignore_below: f64,
    /// A sentence for each question of the file that an override has left without its cells.
    pub set_aside: Vec<String>,
    #[serde(default)]
    pub ranks: Vec<Rank>,
    #[serde(default)]
    pub names: Names,
    /// The axes whose numbers only stand for names, so that they lie in no order.
    #[serde(default)]
    pub enumerated: Vec<usize>,
}

impl Questions {
    /// The columns that a `compare` adds to the cells' CSV: the headline's difference and its interval.
    pub fn change_columns(&self, metrics: &[Metric]) -> [String; 3] {
        ["", "_low", "_high"].map(|end| format!("{}_change{end}", metrics[self.headline].name))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AxisPosition {
    pub axis: usize,
    pub position: usize,
}

/// A question that is answered for each combination of the other axes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Find {
    pub name: String,
    pub metric: usize,
    pub along: usize,
    pub goal: Goal,
    #[serde(default)]
    pub average_over: AverageOver,
}

/// The axes over which a question takes its metric's average. A *group* is the cells that differ
/// only along them, and is named by the first of those. With no axis, each cell is a group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AverageOver(pub Vec<usize>);

impl AverageOver {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn group_of(&self, grid: &Grid, cell: usize) -> usize {
        self.0.iter().fold(cell, |cell, &axis| grid.moved(cell, axis, 0))
    }

    /// The cells of a cell's group.
    pub fn members(&self, grid: &Grid, cell: usize) -> impl ExactSizeIterator<Item = usize> {
        combinations(grid, &self.0, cell)
    }

    pub fn names<'a>(&self, grid: &'a Grid) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|&axis| grid.axes[axis].name.as_str())
    }
}

/// The cells that differ from `through` only along `axes`, the last of them fastest.
pub fn combinations(grid: &Grid, axes: &[usize], through: usize) -> impl ExactSizeIterator<Item = usize> {
    let count: usize = axes.iter().map(|&axis| grid.axes[axis].count()).product();
    (0..count).map(move |combination| {
        let moved = axes.iter().rev().fold((through, combination), |(cell, rest), &axis| {
            let count = grid.axes[axis].count();
            (grid.moved(cell, axis, rest % count), rest / count)
        });
        moved.0
    })
}

/// Thresholds are on the metric's scale: rates from 0 to 1, distances in miles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// The first value where the metric is at least this.
    Reaches(f64),
    /// The first value where it is at most this.
    FallsTo(f64),
    Highest,
    Lowest,
}

/// The values of an axis, to be put in order of a metric's average over all other axes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rank {
    pub name: String,
    pub of: usize,
    /// Another axis with the same values, in any order.
    pub against: Option<usize>,
    /// `None` for the headline.
    pub metric: Option<usize>,
    pub best: Best,
    pub costs: Option<Costs>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Best {
    Highest,
    Lowest,
}

/// What the designer says that each option is worth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Costs {
    pub formula: String,
    /// In the order of the axis.
    pub values: Vec<f64>,
    /// Whether the contest reads a value that they are worked out from, so that a cost moves its score.
    #[serde(default)]
    pub are_played: bool,
}

/// A designer's intent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    pub name: String,
    pub metric: usize,
    pub claim: Claim,
    /// Its `where` in words, as `attacker_skill = 14..16, range = 1 mi`; empty if it has none.
    pub scope: String,
    /// Never empty.
    pub cells: CellSet,
    /// An average takes in only those of its group that are among `cells`.
    #[serde(default)]
    pub average_over: AverageOver,
}

impl Expectation {
    /// The cells that are averaged with a cell, itself included.
    pub fn members(&self, grid: &Grid, cell: usize) -> impl Iterator<Item = usize> {
        self.average_over.members(grid, cell).filter(|&member| self.cells.contains(member))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    /// `between`, `at_least` or `at_most`, on the metric's scale. It has at least one end.
    Within {
        low: Option<f64>,
        high: Option<f64>,
    },
    /// Along this axis, in the order of [`Axis::rising`](super::Axis::rising). Flat is allowed.
    RisesWith(usize),
    FallsWith(usize),
}

/// Some of a grid's cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellSet {
    /// The cells of the whole grid.
    of: usize,
    /// A bit for each cell, or `None` for all cells.
    bits: Option<Vec<u32>>,
}

impl CellSet {
    pub fn all(of: usize) -> Self {
        Self { of, bits: None }
    }

    /// The cells, of a grid with `of`, that pass a test.
    pub fn passing<E>(of: usize, mut test: impl FnMut(usize) -> Result<bool, E>) -> Result<Self, E> {
        let mut bits = vec![0; of.div_ceil(32)];
        for cell in 0..of {
            bits[cell / 32] |= u32::from(test(cell)?) << (cell % 32);
        }
        Ok(Self { of, bits: Some(bits) })
    }

    pub fn contains(&self, cell: usize) -> bool {
        cell < self.of && self.bits.as_ref().is_none_or(|bits| bits[cell / 32] >> (cell % 32) & 1 == 1)
    }

    pub fn count(&self) -> usize {
        self.bits.as_ref().map_or(self.of, |bits| bits.iter().map(|word| word.count_ones() as usize).sum())
    }

    /// In rising order.
    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.of).filter(|&cell| self.contains(cell))
    }
}
