//! The slice of the grid that a page shows: up to two axes, through a chosen cell.

use std::rc::Rc;

use indexmap::IndexMap;

use super::address::{Address, Tab};
use super::edited::Edited;
use super::stops::MOST_STOPS;
use crate::analysis::Space;
use crate::chart::{Curves, Heatmap};
use crate::error::{Place, Result, nearest};
use crate::lang::{Given, Situation};
use crate::report::{Cut, Shows, View};
use crate::results::{Description, ParameterInfo};
use crate::sweep::{Axis, Overrides, Sweep};
use crate::value::{Kind, Value};

pub struct Slice {
    pub edited: Rc<Edited>,
    /// The edited sweep, perhaps with further axes.
    pub sweep: Sweep,
    /// Of `sweep`. Its headline is the chosen metric.
    pub description: Description,
    /// The axes across and down, by their positions in the grid. There may be fewer than two.
    pub plotted: Vec<usize>,
    /// The chosen cell, through which the plots go.
    pub cell: usize,
    /// The parameters' values in that cell.
    pub situation: Situation,
}

impl Slice {
    /// Of the edited sweep as it is, at the address's cell and metric. Those of `plotted` that are no axes of
    /// it are passed over.
    pub fn chosen(edited: Rc<Edited>, plotted: &[String], address: &Address) -> Result<Self> {
        let sweep = edited.sweep.clone();
        let mut slice = Self::of(edited, sweep, plotted, &address.under("at."))?;
        if let Some(Ok(metric)) = address.get("metric").map(|name| slice.description.metric_named(name)) {
            slice.description.questions.headline = metric;
        }
        Ok(slice)
    }

    /// `at` has values as written. On an axis that it lacks, the chosen cell is the most ordinary.
    pub fn of(
        edited: Rc<Edited>,
        sweep: Sweep,
        plotted: &[String],
        at: &IndexMap<String, String>,
    ) -> Result<Self> {
        let description = Description::of(&sweep)?;
        let grid = sweep.grid();
        let cell = at.iter().fold(Space::of(&description).home, |cell, (name, text)| {
            let moved = grid.axis_named(name).and_then(|index| {
                Some(grid.moved(cell, index, position_named(&sweep, &grid.axes[index], text)?))
            });
            moved.unwrap_or(cell)
        });
        let plotted = plotted.iter().filter_map(|name| grid.axis_named(name));
        let plotted = plotted.filter(|&axis| grid.axes[axis].count() > 1).collect();
        let mut situation = Situation::new(sweep.rules());
        sweep.enter(cell, &mut situation)?;
        Ok(Self { edited, sweep, description, plotted, cell, situation })
    }

    /// The sweep that the copied command and the downloads play: as plotted, and led by the plotted metric.
    /// `sweep` itself keeps its headline, so that its cached odds serve every metric.
    pub fn exported(&self) -> Result<Sweep> {
        self.led(&self.sweep)
    }

    /// Another sweep of the same version, with the plotted metric as its headline.
    pub fn led(&self, sweep: &Sweep) -> Result<Sweep> {
        let headline = Some(self.description.headline().name.clone());
        sweep.with(&Overrides { headline, ..Overrides::default() })
    }

    pub fn axis(&self, index: usize) -> &Axis {
        &self.sweep.grid().axes[index]
    }

    /// The value that a cell has on an axis, as written.
    pub fn text(&self, cell: usize, axis: usize) -> String {
        self.axis(axis).text(self.sweep.grid().position(cell, axis))
    }

    /// The chosen cell's place on each axis that has several values.
    pub fn place(&self) -> IndexMap<String, String> {
        let long = self.sweep.grid().axes.iter().enumerate().filter(|(_, axis)| axis.count() > 1);
        long.map(|(index, axis)| (axis.name.clone(), self.text(self.cell, index))).collect()
    }

    /// Of a parameter that matters, which may be an entry that is not set.
    pub fn info(&self, name: &str) -> Option<ParameterInfo> {
        ParameterInfo::if_read(&self.sweep, self.sweep.rules().settable(name)?, &self.situation)
    }

    pub fn tab(&self, address: &Address) -> Tab {
        let is_open = |tab: &Tab| address.get("view") == Some(tab.name());
        self.edited.tabs().into_iter().find(is_open).unwrap_or(Tab::Odds)
    }

    /// The heatmap and the curves. With no axis plotted they hold only the chosen cell.
    pub fn views(&self, space: &Space) -> [View; 2] {
        let cut = |which: usize, most| {
            Some(Cut::around(space, space.dimension_of(*self.plotted.get(which)?), most, self.cell))
        };
        [(Shows::Heatmap, Heatmap::MOST_ROWS), (Shows::Curves, Curves::MOST_SERIES)].map(|(shows, rows)| {
            View { along: cut(0, Heatmap::MOST_COLUMNS), across: cut(1, rows), ..View::of(shows, self.cell) }
        })
    }

    /// Those of both views.
    pub fn cells_on_show(&self) -> Vec<usize> {
        let space = Space::of(&self.description);
        self.views(&space).iter().flat_map(|view| view.cells(&space)).collect()
    }
}

/// Where a value lies on an axis, however it is spelt. On an axis too long to pick from, a label is typed,
/// so the nearest will do.
pub fn position_named(sweep: &Sweep, axis: &Axis, text: &str) -> Option<usize> {
    let texts = || (0..axis.count()).map(|position| axis.text(position));
    let by_value = || axis.position_of(&plain_value(sweep, &axis.name, text)?);
    texts().position(|own| own == text).or_else(by_value).or_else(|| {
        let labels: Vec<String> =
            (axis.kind() == Kind::Label && axis.count() > MOST_STOPS).then(|| texts().collect())?;
        let meant = nearest(text, labels.iter().map(String::as_str))?;
        labels.iter().position(|label| label == meant)
    })
}

/// What a text sets a parameter to, if that is one value which follows no other parameter.
pub fn plain_value(sweep: &Sweep, name: &str, text: &str) -> Option<Value> {
    let rules = sweep.rules();
    match rules.setting(rules.settable(name)?.id, &Place::whole("", text)).ok()?.given {
        Given::Value(value) => Some(value),
        Given::Formula(_) => None,
    }
}
