//! The odds as they stand, with all that it takes to draw them.

use maud::{Html, html};

use super::{Pane, Room, cell, plots};
use crate::analysis::Space;
use crate::chart::{Chart, Drawing};
use crate::engine::Basis;
use crate::format::{self, counted};
use crate::report::{ChartMaker, View};
use crate::stats::{Confidence, Difference, Estimate};
use crate::workbench::address::Address;
use crate::workbench::pin::{Pin, Since};
use crate::workbench::plotted::AddedAxis;
use crate::workbench::refinement::Refinement;
use crate::workbench::scene::Scene;
use crate::workbench::slice::Slice;

/// The chance that any difference which is shown as real is only noise.
const ERROR: f64 = 0.01;

pub struct Shown<'a> {
    pub slice: &'a Slice,
    pub space: &'a Space<'a>,
    /// The heatmap's and the curves'.
    pub views: &'a [View; 2],
    pub now: &'a Refinement,
    pub pinned: Option<(&'a Pin, &'a Refinement)>,
    pub address: &'a Address,
    pub added: &'a [AddedAxis],
    pub room: Room,
    pub is_final: bool,
}

impl Shown<'_> {
    /// `is_superseded` says that the files have since been saved with a mistake.
    pub fn panes(scene: &Scene, address: &Address, room: Room, is_superseded: bool) -> [Pane; 5] {
        let Scene { slice, added, now, pinned } = scene;
        let space = &Space::of(&slice.description);
        let (views, pinned) = (&slice.views(space), pinned.as_ref().map(|(pin, odds)| (pin, odds)));
        Shown { slice, space, views, now, pinned, address, added, room, is_final: scene.is_final() }
            .draw(is_superseded)
    }

    fn draw(&self, is_superseded: bool) -> [Pane; 5] {
        let (odds, chosen) = (self.now.odds(), self.slice.cell);
        let rows = odds.iter().map(|(&cell, odds)| (cell, odds.row.clone())).collect();
        let histograms = odds[&chosen].histograms.iter().map(|bars| (chosen, bars.clone())).collect();
        let charts =
            ChartMaker { description: &self.slice.description, space: self.space, rows: &rows, histograms };
        let [heatmap, curves] = plots::plots(self, &charts);
        let [cell, metrics] = cell::cell(self, &charts);
        [("quality", self.quality(is_superseded)), heatmap, curves, cell, metrics]
    }

    /// Whether there is a pin, and anything has changed since.
    pub(super) fn compares(&self) -> bool {
        self.pinned.is_some_and(|(pin, _)| matches!(pin.since, Since::Changed(_)))
    }

    /// Whether it does, and the pinned rules have the plotted metric.
    pub(super) fn compares_plotted(&self) -> bool {
        let name = &self.slice.description.headline().name;
        self.compares()
            && self.pinned.is_some_and(|(pin, _)| pin.slice.description.metric_named(name).is_ok())
    }

    /// What a metric was in a cell when it was pinned.
    pub(super) fn then(&self, cell: usize, metric: usize) -> Option<Estimate> {
        let (pin, refinement) = self.pinned?;
        let metric = pin.slice.description.metric_named(&self.slice.description.metrics[metric].name).ok()?;
        refinement.estimate(*pin.counterparts.get(&cell)?, metric)
    }

    /// The intervals of all that one page compares hold together.
    pub(super) fn difference(&self, cell: usize, metric: usize) -> Option<Difference> {
        let confidence =
            Confidence::shared(ERROR, self.now.odds().len() + self.slice.description.metrics.len());
        Some(self.now.estimate(cell, metric)?.minus(&self.then(cell, metric)?, confidence))
    }

    pub(super) fn rough_tag(&self) -> Html {
        html! { @if !self.is_final { " " span.tag.rough { "rough" } } }
    }

    /// A chart under its title. `over` lies on top of it.
    pub(super) fn figure(&self, chart: &Chart, drawing: &Drawing, over: &Html) -> Html {
        html! {
            figure {
                figcaption { h3 { (chart.title) (self.rough_tag()) } p.note { (chart.subtitle) } }
                .stage { .chart role="img" aria-label=(chart.title) { (Html::from_already_escaped(drawing.svg())) } (over) }
                p.reading { (chart.plot.how_to_read()) }
            }
        }
    }

    fn quality(&self, is_superseded: bool) -> Html {
        let simulated = self.now.odds().values().filter_map(|odds| match odds.row.basis {
            Basis::Simulated { trials } => Some(trials),
            Basis::Exact { .. } => None,
        });
        let (cells, simulated): (usize, Vec<u64>) = (self.now.odds().len(), simulated.collect());
        let effort = simulated.iter().min().zip(simulated.iter().max()).map(|(&least, &most)| {
            let at_least = if least < most { "at least " } else { "" };
            match simulated.len() {
                all if all == cells => format!("{at_least}{} a cell", counted(least, "contest")),
                some => format!(
                    "{at_least}{} in {} of {cells} cells",
                    counted(least, "contest"),
                    format::count(some)
                ),
            }
        });
        html! {
            @if is_superseded { span.tag.bad { "Last good version" } " " }
            @match (self.is_final, effort) {
                (false, effort) => { span.tag.rough { "Rough" } " " (effort.unwrap_or_default()) " and refining…" }
                (true, Some(effort)) => { span.tag { "Simulated" } " " (effort) }
                (true, None) => span.tag.good { "Exact odds" },
            }
        }
    }
}
