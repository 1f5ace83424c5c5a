//! Difference heatmaps: for each metric that moved, a cut through the cell where it moved most.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::views::Cut;
use super::words::metric_title;
use crate::analysis::Space;
use crate::chart::{Chart, Heatmap, Panel, Plot, Shading, Steps};
use crate::check::{Diff, MetricDiff, Side};
use crate::error::Result;
use crate::results::Results;

const MOST_CHARTS: usize = 6;
const MOST_PANELS: usize = 6;

pub fn heatmaps(diff: &Diff, before: &Results, after: &Results) -> Result<Vec<Chart>> {
    let space = Space::of(&diff.description);
    let moved = diff.metrics.iter().filter(|metric| metric.changed() > 0 && !space.dimensions.is_empty());
    let chart = |metric: &MetricDiff| {
        let slice = Slice::through(&space, metric);
        let mut cells: Vec<usize> = slice.panels().into_iter().flat_map(|(_, cells)| cells).collect();
        cells.sort_unstable();
        let steps = diff.steps(Side::Results(before), Side::Results(after), metric.metric, &cells)?;
        Ok(slice.chart(diff, metric, &cells.into_iter().zip(steps).collect()))
    };
    moved.take(MOST_CHARTS).map(chart).collect()
}

struct Slice<'a> {
    space: &'a Space<'a>,
    cell: usize,
    columns: Cut,
    rows: Option<Cut>,
    panels: Option<Cut>,
}

impl<'a> Slice<'a> {
    /// The longest axis heads the columns. Next comes the one along which the largest changes
    /// gather most, since that is where the edit bites.
    fn through(space: &'a Space<'a>, metric: &MetricDiff) -> Self {
        let cell = metric.largest[0].cell;
        let mut order: Vec<usize> = (0..space.dimensions.len()).collect();
        order.sort_by_key(|&index| Reverse(space.dimensions[index].steps()));
        let gathering = |&index: &usize| {
            let dimension = &space.dimensions[index];
            let mut counts: FxHashMap<usize, usize> = FxHashMap::default();
            for change in &metric.largest[..metric.largest.len().div_ceil(4)] {
                *counts.entry(space.grid.position(change.cell, dimension.index)).or_default() += 1;
            }
            Reverse(dimension.steps() * counts.values().map(|count| count * count).sum::<usize>())
        };
        order[1..].sort_by_cached_key(gathering);
        let cut =
            |rank: usize, most| order.get(rank).map(|&dimension| Cut::around(space, dimension, most, cell));
        let columns = Cut::around(space, order[0], Heatmap::MOST_COLUMNS, cell);
        Self { space, cell, columns, rows: cut(1, Heatmap::MOST_ROWS), panels: cut(2, MOST_PANELS) }
    }

    fn steps(&self, cut: Option<&Cut>) -> Steps {
        let Some(cut) = cut else {
            return Steps { title: String::new(), labels: vec![String::new()], ordered: false };
        };
        let dimension = &self.space.dimensions[cut.dimension];
        let labels = cut.steps.iter().map(|&step| dimension.text(step)).collect();
        Steps { title: dimension.name().to_owned(), labels, ordered: dimension.ordered }
    }

    /// Each panel's title, and its cells row by row.
    fn panels(&self) -> Vec<(String, Vec<usize>)> {
        let split =
            |cut: &Option<Cut>, cell| cut.as_ref().map_or(vec![cell], |cut| cut.cells(self.space, cell));
        let Steps { title, labels, .. } = self.steps(self.panels.as_ref());
        let panel = |(label, cell): (String, usize)| {
            let cells =
                split(&self.rows, cell).into_iter().flat_map(|row| self.columns.cells(self.space, row));
            (if title.is_empty() { label } else { format!("{title} = {label}") }, cells.collect())
        };
        labels.into_iter().zip(split(&self.panels, self.cell)).map(panel).collect()
    }

    fn chart(&self, diff: &Diff, metric: &MetricDiff, steps: &FxHashMap<usize, Option<f64>>) -> Chart {
        let about = diff.about(metric);
        let cuts = [Some(&self.columns), self.rows.as_ref(), self.panels.as_ref()].into_iter().flatten();
        let shown: Vec<usize> = cuts.map(|cut| self.space.dimensions[cut.dimension].index).collect();
        let held = self.space.with(self.cell, &shown);
        let held = held
            .strip_prefix(" with")
            .map_or(String::new(), |held| format!("With{held}, where it moved most. "));
        let panel = |(title, cells): (String, Vec<usize>)| Panel {
            title,
            data: cells.iter().map(|cell| steps[cell]).collect(),
        };
        Chart {
            title: format!("{}: after less before", metric_title(&diff.description, about)),
            subtitle: format!("{held}A change that could be chance is shown as 0."),
            plot: Plot::Heatmap(Heatmap {
                metric: about.name.clone(),
                unit: about.scale,
                shading: Shading::Diverging,
                columns: self.steps(Some(&self.columns)),
                rows: self.steps(self.rows.as_ref()),
                panels: self.panels().into_iter().map(panel).collect(),
            }),
        }
    }
}
