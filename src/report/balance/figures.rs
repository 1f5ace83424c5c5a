//! A report's figures, each under a name of its own.

use rustc_hash::FxHashMap;

use super::plan::Plan;
use crate::analysis::Space;
use crate::error::Result;
use crate::report::charts::{ChartMaker, Figure};
use crate::report::views::Shows;
use crate::results::{Results, Row};

/// A figure for each view; `None` where it would show nothing. `rows` has the cells of them all.
pub fn figures(
    results: &Results,
    space: &Space,
    plan: &Plan,
    rows: &FxHashMap<usize, Row>,
) -> Result<Vec<Option<Figure>>> {
    let distributions = plan.views.iter().filter(|view| matches!(view.shows, Shows::Distribution(_)));
    let mut cells: Vec<usize> = distributions.map(|view| view.through).collect();
    cells.sort_unstable();
    cells.dedup();
    let histograms = cells.iter().copied().zip(results.histograms(&cells)?).collect();
    let maker = ChartMaker { description: results.description(), space, rows, histograms };
    let mut figures: Vec<Option<Figure>> = Vec::new();
    for (at, view) in plan.views.iter().enumerate() {
        let is_taken = |name: &String| figures.iter().flatten().any(|figure| figure.name == *name);
        let figure =
            if plan.evidence.contains(&Some(at)) { maker.evidence(view) } else { maker.figure(view) };
        let figure = figure.map(|Figure { name, chart }| {
            let numbered = (2..).map(|number| format!("{name}-{number}"));
            let name =
                [name.clone()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default();
            Figure { name, chart }
        });
        figures.push(figure);
    }
    Ok(figures)
}
