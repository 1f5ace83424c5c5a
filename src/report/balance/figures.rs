//! A report's figures, each under a name of its own.

use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::Plan;
use crate::analysis::Space;
use crate::error::Result;
use crate::report::charts::{ChartMaker, Figure};
use crate::report::views::{Shows, View};
use crate::results::{Description, Results, Row};

/// A figure for each view; `None` where it would show nothing. `rows` has the cells of them all.
/// Charts are in the words of `description`, and their files go by the names that are typed.
pub fn figures(
    results: &Results,
    description: &Description,
    space: &Space,
    plan: &Plan,
    rows: &FxHashMap<usize, Row>,
) -> Result<Vec<Option<Figure>>> {
    let distributions = plan.views.iter().filter(|view| matches!(view.shows, Shows::Distribution(_)));
    let mut cells: Vec<usize> = distributions.map(|view| view.through).collect();
    cells.sort_unstable();
    cells.dedup();
    let histograms = cells.iter().copied().zip(results.histograms(&cells)?).collect();
    let maker = ChartMaker { description, space, rows, histograms };
    let figure = |(at, view): (usize, &View)| {
        let figure =
            if plan.evidence.contains(&Some(at)) { maker.evidence(view) } else { maker.figure(view) };
        figure.map(|figure| Figure { name: view.name(results.description(), space), ..figure })
    };
    Ok(plan.views.iter().enumerate().map(figure).collect())
}

/// Numbers each figure whose name an earlier one has.
pub fn name_apart<'a>(figures: impl Iterator<Item = &'a mut Figure>) {
    let mut taken = FxHashSet::default();
    for Figure { name, .. } in figures {
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        *name = [name.clone()]
            .into_iter()
            .chain(numbered)
            .find(|name| taken.insert(name.clone()))
            .unwrap_or_default();
    }
}
