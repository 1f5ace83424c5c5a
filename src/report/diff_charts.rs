//! Difference heatmaps: for each metric and distribution that moved, a cut through the cell where it moved most.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::views::{Cut, Shows, View, steps};
use super::words::metric_title;
use crate::analysis::{Space, thinning};
use crate::chart::{Chart, Heatmap, Plot, Shading};
use crate::check::{Diff, Runs};
use crate::error::Result;
use crate::format::Scale;
use crate::results::Description;

const MOST_CHARTS: usize = 6;
const MOST_DISTRIBUTIONS: usize = 3;
const MOST_PANELS: usize = 6;
/// A heatmap has only as many panels as keep it within this, and a page has no more charts once it is past it.
const MOST_SQUARES: usize = 5_000;

/// What a heatmap is of.
struct Topic<'a> {
    title: String,
    name: &'a str,
    scale: Scale,
    shading: Shading,
    /// The cells in which it moved most, the largest change first.
    largest: Vec<usize>,
}

/// In the words of `description`.
pub fn heatmaps(diff: &Diff, runs: &Runs, description: &Description) -> Result<Vec<Chart>> {
    let space = Space::of(description);
    if space.dimensions.is_empty() {
        return Ok(Vec::new());
    }
    let metrics = diff.metrics.iter().filter(|one| one.counts.changed > 0).take(MOST_CHARTS).map(|one| {
        let about = &description.metrics[one.metric];
        let title = format!("{}: after less before", metric_title(description, about));
        let largest = one.largest.iter().map(|change| change.cell).collect();
        let topic =
            Topic { title, name: &about.name, scale: about.scale, shading: Shading::Diverging, largest };
        heatmap(diff, &space, topic, |cells| runs.steps(diff, one.metric, cells))
    });
    let shifted =
        diff.distributions.iter().filter(|one| one.largest.iter().any(|one| one.shift.size() > 0.0));
    let distributions = shifted.take(MOST_DISTRIBUTIONS).map(|one| {
        let name = &description.measures[one.measure].name;
        let title =
            format!("The distribution of {name}: the most chance that a range of values gained or lost");
        let largest = one.largest.iter().map(|shift| shift.cell).collect();
        let topic = Topic { title, name, scale: Scale::Rate, shading: Shading::Level, largest };
        heatmap(diff, &space, topic, |cells| runs.shift_sizes(diff, one.measure, cells))
    });
    let (mut charts, mut squares) = (Vec::new(), 0);
    for chart in metrics.chain(distributions) {
        let chart = chart?;
        if let Plot::Heatmap(heatmap) = &chart.plot {
            squares += heatmap.panels.iter().map(|panel| panel.data.len()).sum::<usize>();
        }
        charts.push(chart);
        if squares > MOST_SQUARES {
            break;
        }
    }
    Ok(charts)
}

/// The longest axis heads the columns, or if it has names the rows. Next comes the one along which the
/// largest changes gather most, since that is where the edit bites.
fn view_through(space: &Space, largest: &[usize]) -> View {
    let cell = largest[0];
    let mut order: Vec<usize> = (0..space.dimensions.len()).collect();
    order.sort_by_key(|&index| Reverse(space.dimensions[index].steps()));
    let gathering = |&index: &usize| {
        let dimension = &space.dimensions[index];
        let mut counts: FxHashMap<usize, usize> = FxHashMap::default();
        for &cell in &largest[..largest.len().div_ceil(4)] {
            *counts.entry(space.grid.position(cell, dimension.index)).or_default() += 1;
        }
        Reverse(dimension.steps() * counts.values().map(|count| count * count).sum::<usize>())
    };
    order[1..].sort_by_cached_key(gathering);
    let cut = |rank: usize, most| order.get(rank).map(|&dimension| Cut::around(space, dimension, most, cell));
    let side = |rank: usize, most| cut(rank, space.dimensions[*order.get(rank)?].most_shown(most));
    let (along, across) = match space.dimensions[order[0]].ordered {
        true => (side(0, Heatmap::MOST_COLUMNS), side(1, Heatmap::MOST_ROWS)),
        false => (side(1, Heatmap::MOST_COLUMNS), side(0, Heatmap::MOST_ROWS)),
    };
    let squares: usize = along.iter().chain(&across).map(|cut| cut.steps.len()).product();
    let panels = cut(2, (MOST_SQUARES / squares).min(MOST_PANELS)).filter(|_| 2 * squares <= MOST_SQUARES);
    View { shows: Shows::Heatmap, through: cell, along, across, panels }
}

/// `changes` is given cells in rising order.
fn heatmap(
    diff: &Diff,
    space: &Space,
    topic: Topic,
    changes: impl FnOnce(&[usize]) -> Result<Vec<Option<f64>>>,
) -> Result<Chart> {
    let view = view_through(space, &topic.largest);
    let mut cells = view.cells(space);
    cells.sort_unstable();
    let changes: FxHashMap<usize, Option<f64>> = cells.iter().copied().zip(changes(&cells)?).collect();
    let shown: Vec<usize> = view.cuts().map(|cut| space.dimensions[cut.dimension].index).collect();
    let held = space.with(view.through, &shown);
    let sentences = [
        held.strip_prefix(" with").map(|held| format!("With{held}, where it moved most.")),
        thinning(view.cuts().map(|cut| (space.dimensions[cut.dimension].axis, cut.steps.len()))),
        diff.is_sampled().then(|| "A change that could be chance is shown as 0.".to_owned()),
        (diff.description.questions.ignore_below > 0.0)
            .then(|| "An ignored change is shown as 0.".to_owned()),
        changes.values().any(Option::is_none).then(|| "A grey square was not tested.".to_owned()),
    ];
    Ok(Chart {
        title: topic.title,
        subtitle: sentences.into_iter().flatten().collect::<Vec<_>>().join(" "),
        plot: Plot::Heatmap(Heatmap {
            metric: topic.name.to_owned(),
            unit: topic.scale,
            shading: topic.shading,
            columns: steps(space, view.along.as_ref()),
            rows: steps(space, view.across.as_ref()),
            panels: view.panels(space, |cell| changes[&cell]),
        }),
    })
}
