//! One cell's results, from the engine's tally to the rows of the tables.

use serde::{Deserialize, Serialize};

use super::Description;
use crate::engine::{Basis, Histogram, Tally};
use crate::error::Result;
use crate::lang::Situation;
use crate::stats::{Estimate, Metric, Statistic, is_precise, summarise};
use crate::sweep::{Effort, Sweep};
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
    /// One for each of the description's `case_columns`. Read from a table, a list is a label of its text.
    pub case_values: Vec<Value>,
    pub basis: Basis,
    /// One for each metric; `None` where no contest reached its measure, or unfollowed ones leave it open.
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

/// One answer of a find: a row of `answers.parquet`.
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
    /// For each measure, in how many cells contests left unfollowed keep its mean from being given.
    #[serde(default)]
    pub open_means: Vec<usize>,
    /// For each measure, the cells in which its histogram is binned and its percentiles approximate.
    pub binned: Vec<Vec<usize>>,
    /// The cells that stopped short of the sweep's `precision`.
    pub imprecise: Vec<usize>,
}

impl Played {
    /// `situation` is scratch space, which only a sweep with cases needs.
    pub(crate) fn row(&self, sweep: &Sweep, situation: &mut Option<Situation>) -> Result<Row> {
        let mut case_values = Vec::new();
        if !sweep.case_parameters().is_empty() {
            let situation = situation.get_or_insert_with(|| Situation::new(sweep.rules()));
            sweep.enter(self.cell, situation)?;
            case_values.extend(sweep.case_parameters().iter().map(|&parameter| situation.value(parameter)));
        }
        let estimates = summarise(sweep.metrics(), &self.tally);
        Ok(Row { cell: self.cell, case_values, basis: self.tally.basis, estimates })
    }

    /// The bars of each measure.
    pub fn histograms(&self) -> Vec<Vec<Bar>> {
        let is_counted = matches!(self.tally.basis, Basis::Simulated { .. });
        let bars = |histogram: &Histogram| {
            let whole = histogram.weight();
            let bars = histogram.bins.iter().map(|bin| Bar {
                value: bin.value(),
                count: is_counted.then_some(bin.weight as u64),
                probability: bin.weight / whole,
            });
            bars.collect()
        };
        self.tally.measures.iter().map(bars).collect()
    }
}

impl Row {
    /// Whether any contest that was played or followed reached a measure.
    pub fn reaches(&self, metrics: &[Metric], measure: usize) -> bool {
        let share =
            metrics.iter().position(|one| (one.measure, one.statistic) == (measure, Statistic::Share));
        share.and_then(|share| self.estimates[share]).is_none_or(|share| share.value() > 0.0)
    }
}

impl Totals {
    pub(crate) fn new(description: &Description) -> Self {
        let measures = description.measures.len();
        Self {
            rough_means: vec![0; measures],
            open_means: vec![0; measures],
            binned: vec![Vec::new(); measures],
            ..Self::default()
        }
    }

    /// Rows come in order.
    pub(crate) fn add(&mut self, description: &Description, row: &Row) {
        let trials = match row.basis {
            Basis::Simulated { trials } => trials,
            Basis::Exact { unresolved } => {
                self.exact_cells += 1;
                self.most_unresolved = self.most_unresolved.max(unresolved);
                for (metric, estimate) in description.metrics.iter().zip(&row.estimates) {
                    let is_absent = metric.statistic == Statistic::Mean && estimate.is_none();
                    self.open_means[metric.measure] +=
                        usize::from(is_absent && row.reaches(&description.metrics, metric.measure));
                }
                return;
            }
        };
        self.simulated_cells += 1;
        self.contests += trials;
        for (metric, estimate) in description.metrics.iter().zip(&row.estimates) {
            match estimate {
                Some(Estimate::RoughMean { .. }) => self.rough_means[metric.measure] += 1,
                Some(Estimate::Seen { approximate: true, .. })
                    if self.binned[metric.measure].last() != Some(&row.cell) =>
                {
                    self.binned[metric.measure].push(row.cell);
                }
                _ => {}
            }
        }
        if matches!(description.method.effort, Effort::Precision(precision) if !is_precise(&row.estimates, trials, precision))
        {
            self.imprecise.push(row.cell);
        }
    }
}
