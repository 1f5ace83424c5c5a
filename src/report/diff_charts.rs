//! Difference heatmaps: for each metric that moved, a cut through the cell where it moved most.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::views::{Cut, Shows, View, steps};
use super::words::metric_title;
use crate::analysis::Space;
use crate::chart::{Chart, Heatmap, Plot, Shading};
use crate::check::{Diff, MetricDiff, Side};
use crate::error::Result;
use crate::results::Results;

const MOST_CHARTS: usize = 6;
const MOST_PANELS: usize = 6;

pub fn heatmaps(diff: &Diff, before: &Results, after: &Results) -> Result<Vec<Chart>> {
    let space = Space::of(&diff.description);
    let moved = diff.metrics.iter().filter(|metric| metric.changed() > 0 && !space.dimensions.is_empty());
    let chart = |metric: &MetricDiff| {
        let view = view_through(&space, metric);
        let mut cells = view.cells(&space);
        cells.sort_unstable();
        let changes = diff.steps(Side::Results(before), Side::Results(after), metric.metric, &cells)?;
        Ok(heatmap(diff, metric, &space, &view, &cells.into_iter().zip(changes).collect()))
    };
    moved.take(MOST_CHARTS).map(chart).collect()
}

/// The longest axis heads the columns. Next comes the one along which the largest changes gather
/// most, since that is where the edit bites.
fn view_through(space: &Space, metric: &MetricDiff) -> View {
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
    let cut = |rank: usize, most| order.get(rank).map(|&dimension| Cut::around(space, dimension, most, cell));
    let (along, across) = (cut(0, Heatmap::MOST_COLUMNS), cut(1, Heatmap::MOST_ROWS));
    View { shows: Shows::Heatmap, through: cell, along, across, panels: cut(2, MOST_PANELS) }
}

fn heatmap(
    diff: &Diff,
    metric: &MetricDiff,
    space: &Space,
    view: &View,
    changes: &FxHashMap<usize, Option<f64>>,
) -> Chart {
    let about = diff.about(metric);
    let shown: Vec<usize> = view.cuts().map(|cut| space.dimensions[cut.dimension].index).collect();
    let held = space.with(view.through, &shown);
    let held =
        held.strip_prefix(" with").map_or(String::new(), |held| format!("With{held}, where it moved most. "));
    Chart {
        title: format!("{}: after less before", metric_title(&diff.description, about)),
        subtitle: format!("{held}A change that could be chance is shown as 0."),
        plot: Plot::Heatmap(Heatmap {
            metric: about.name.clone(),
            unit: about.scale,
            shading: Shading::Diverging,
            columns: steps(space, view.along.as_ref()),
            rows: steps(space, view.across.as_ref()),
            panels: view.panels(space, |cell| changes[&cell]),
        }),
    }
}
