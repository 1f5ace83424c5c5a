//! Comparing the results of two runs, which may be too large to hold at once.

use super::comparison::Comparison;
use super::figure::{Figure, Unfollowed};
use super::join::Join;
use super::outline::Outline;
use super::{Change, Diff, FORMAT};
use crate::error::Result;
use crate::results::{Bar, Results};
use crate::stats::{Frequencies, Grouped, Shift};

/// An earlier distribution of more values than this is tested in groups, as a baseline's is.
const MOST_VALUES: usize = 1_000;
/// Histograms are read for as many cells at a time as are likely to have this many bars.
const BARS_AT_A_TIME: usize = 4_000_000;

pub struct Runs<'a> {
    before: Run<'a>,
    after: Run<'a>,
    join: Join,
}

struct Run<'a> {
    results: &'a Results,
    outline: Outline,
    /// For each measure of each cell; empty if the run left nothing unfollowed.
    unfollowed: Vec<Unfollowed>,
}

impl<'a> Runs<'a> {
    pub fn new(before: &'a Results, after: &'a Results) -> Result<Self> {
        let (before, after) = (Run::of(before)?, Run::of(after)?);
        Ok(Self { join: Join::of(&before.outline, &after.outline), before, after })
    }

    pub fn before(&self) -> &'a Results {
        self.before.results
    }

    pub fn after(&self) -> &'a Results {
        self.after.results
    }

    pub fn diff(&self) -> Result<Diff> {
        let (old, new, description) = (&self.before.outline, &self.after.outline, self.after().description());
        let mut comparison = Comparison::new(old, new, &self.join, description.clone(), FORMAT);
        for (slot, metric) in comparison.metrics().into_iter().enumerate() {
            self.each_figure(metric, |cell, before, after| {
                comparison.add_figures(slot, cell, before, after)
            })?;
        }
        self.each_distribution(&comparison.measures(), 0..new.cells(), |slot, cell, before, after| {
            comparison.add_distributions(slot, cell, before.as_ref(), after.as_ref());
        })?;
        Ok(comparison.finish())
    }

    /// A metric's change in each of some cells, given in rising order: 0 where `diff` found none, and
    /// `None` where it was not tested.
    pub fn steps(&self, diff: &Diff, metric: usize, cells: &[usize]) -> Result<Vec<Option<f64>>> {
        let (about, mut steps) = (&diff.description.metrics[metric], vec![None; cells.len()]);
        self.each_figure(metric, |cell, before, after| {
            let (Ok(at), Some(before), Some(after)) = (cells.binary_search(&cell), before, after) else {
                return;
            };
            let change = Change { cell, before: before.estimate, after: after.estimate };
            let is_large = change.is_at_least(diff.description.questions.ignore_below, about.scale);
            let is_significant = diff.is_significant(before.against(after, about.statistic, FORMAT));
            steps[at] = is_significant.map(|is| if is && is_large { change.step() } else { 0.0 });
        })?;
        Ok(steps)
    }

    /// The same of a measure's distribution: the most chance that a range of its values gained or lost.
    pub fn shift_sizes(&self, diff: &Diff, measure: usize, cells: &[usize]) -> Result<Vec<Option<f64>>> {
        let mut sizes = vec![None; cells.len()];
        self.each_distribution(&[measure], cells.iter().copied(), |_, cell, before, after| {
            let (Ok(at), Some(before), Some(after)) = (cells.binary_search(&cell), before, after) else {
                return;
            };
            let shift = Shift::between(&before, &after);
            let is_large = shift.is_at_least(diff.description.questions.ignore_below, &before, &after);
            sizes[at] =
                diff.is_significant(shift.evidence).map(|is| if is && is_large { shift.size() } else { 0.0 });
        })?;
        Ok(sizes)
    }

    /// Visits each shared cell, with one of the later run's metrics before and after.
    fn each_figure(
        &self,
        metric: usize,
        mut visit: impl FnMut(usize, Option<Figure>, Option<Figure>),
    ) -> Result<()> {
        let about = &self.after().description().metrics[metric];
        let old_metric = self.before().description().metric_named(&about.name)?;
        let old_measure = self.before().description().metrics[old_metric].measure;
        let column = self.before().estimates(old_metric)?;
        self.after().each_estimate(metric, |cell, after| {
            let Some(earlier) = self.join.earlier(cell) else { return };
            let (old, new) =
                (self.before.unfollowed(earlier, old_measure), self.after.unfollowed(cell, about.measure));
            visit(
                cell,
                column[earlier].map(|before| old.figure(about.statistic, before)),
                after.map(|after| new.figure(about.statistic, after)),
            );
        })
    }

    /// Visits those of `cells` that are shared, once for each position among the later run's `measures`.
    fn each_distribution(
        &self,
        measures: &[usize],
        cells: impl Iterator<Item = usize>,
        mut visit: impl FnMut(usize, usize, Option<Grouped>, Option<Frequencies>),
    ) -> Result<()> {
        let (old, new) = (&self.before().description().measures, &self.after().description().measures);
        let old_measure = |&measure: &usize| old.iter().position(|one| one.name == new[measure].name);
        let old_measures: Vec<Option<usize>> = measures.iter().map(old_measure).collect();
        let mut shared = cells.filter_map(|cell| Some((self.join.earlier(cell)?, cell)));
        let mut at_a_time = if measures.is_empty() { 0 } else { 16 };
        loop {
            let (earlier, later): (Vec<usize>, Vec<usize>) = shared.by_ref().take(at_a_time).unzip();
            if later.is_empty() {
                return Ok(());
            }
            let (before, after) = (self.before().histograms(&earlier)?, self.after().histograms(&later)?);
            for (at, &cell) in later.iter().enumerate() {
                for (slot, (&measure, old_measure)) in measures.iter().zip(&old_measures).enumerate() {
                    let old = old_measure
                        .and_then(|old| self.before.frequencies(earlier[at], old, &before[at][old]));
                    let new = self.after.frequencies(cell, measure, &after[at][measure]);
                    visit(slot, cell, old.map(|old| old.grouped(MOST_VALUES)), new);
                }
            }
            let bars: usize = before.iter().chain(&after).flatten().map(|bars| bars.len() + 1).sum();
            at_a_time = (at_a_time * BARS_AT_A_TIME / bars).clamp(1, 16 * at_a_time);
        }
    }
}

impl<'a> Run<'a> {
    fn of(results: &'a Results) -> Result<Self> {
        let (description, mut unfollowed) = (results.description(), Vec::new());
        if results.totals().most_unresolved > 0.0 {
            for row in results.rows() {
                let row = row?;
                unfollowed.extend(Unfollowed::all_of(&description.metrics, row.basis, &row.estimates));
            }
        }
        Ok(Self { results, outline: Outline::of(description), unfollowed })
    }

    fn unfollowed(&self, cell: usize, measure: usize) -> Unfollowed {
        let measures = self.results.description().measures.len();
        self.unfollowed.get(cell * measures + measure).copied().unwrap_or_default()
    }

    fn frequencies(&self, cell: usize, measure: usize, bars: &[Bar]) -> Option<Frequencies> {
        let values =
            bars.iter().map(|bar| (bar.value, bar.count.map_or(bar.probability, |count| count as f64)));
        match bars.first()?.count {
            Some(_) => Frequencies::counted(
                values,
                self.results.totals().binned[measure].binary_search(&cell).is_ok(),
            ),
            None => Frequencies::exact(values, self.unfollowed(cell, measure).of_reaching),
        }
    }
}
