//! Comparing a sweep with its baseline, a cell at a time as it is played.

use super::cell_odds::CellOdds;
use super::comparison::Comparison;
use super::join::Join;
use super::outline::Outline;
use super::{Baseline, Diff, Figure};
use crate::results::Description;
use crate::stats::Grouped;

pub struct AgainstBaseline<'a> {
    comparison: Comparison,
    join: Join,
    /// For each slot of the comparison, the sweep's metric or measure and the baseline's column of it.
    figures: Vec<(usize, &'a [Option<Figure>])>,
    distributions: Vec<(usize, &'a [Option<Grouped>])>,
}

impl<'a> AgainstBaseline<'a> {
    pub fn new(baseline: &'a Baseline, description: Description) -> Self {
        let outline = Outline::of(&description);
        let join = Join::of(&baseline.outline, &outline);
        let comparison =
            Comparison::new(&baseline.outline, &outline, &join, description.clone(), baseline.format);
        let figures = |metric: usize| (metric, baseline.figures(&description.metrics[metric].name));
        let distributions =
            |measure: usize| (measure, baseline.distributions(&description.measures[measure].name));
        Self {
            figures: comparison.metrics().into_iter().map(figures).collect(),
            distributions: comparison.measures().into_iter().map(distributions).collect(),
            comparison,
            join,
        }
    }

    pub fn add(&mut self, cell: usize, odds: &CellOdds) {
        let Some(earlier) = self.join.earlier(cell) else { return };
        for (slot, &(metric, column)) in self.figures.iter().enumerate() {
            self.comparison.add_figures(slot, cell, column[earlier], odds.figures[metric]);
        }
        for (slot, &(measure, column)) in self.distributions.iter().enumerate() {
            let before = column.get(earlier).and_then(Option::as_ref);
            self.comparison.add_distributions(slot, cell, before, odds.distributions[measure].as_ref());
        }
    }

    pub fn finish(self) -> Diff {
        self.comparison.finish()
    }
}
