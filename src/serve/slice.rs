//! The slice of the grid that a page shows: up to two axes, through a chosen cell.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::address::Address;
use super::edited::Edited;
use super::stops::{self, MOST_STOPS};
use crate::analysis::{Space, fineness};
use crate::chart::{Curves, Heatmap};
use crate::error::{Place, Result, nearest};
use crate::lang::{Parameter, Situation};
use crate::report::{Cut, Shows, View};
use crate::results::{Description, ParameterInfo};
use crate::sweep::{Axis, Overrides, Sweep};
use crate::value::{Kind, Value};

pub struct Slice {
    pub edited: Edited,
    /// The edited sweep, with a further axis for each plotted parameter that had none.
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
    pub fn new(edited: Edited, address: &Address) -> Result<Self> {
        let names = names_to_plot(&edited, address);
        let (mut sweep, mut at) = (edited.sweep.clone(), address.now.at.clone());
        let lacking = names.iter().filter(|name| edited.long_axis(name).is_none());
        for parameter in lacking.filter_map(|name| edited.plottable(name)) {
            let value = usual_value(&edited.sweep, parameter)?;
            let values = stops::axis(parameter, &value);
            sweep = sweep.with_axis(parameter.id, &values)?;
            if !values.iter().any(|own| at.get(&parameter.name) == Some(&own.to_string())) {
                at.insert(parameter.name.clone(), value.to_string());
            }
        }
        let mut slice = Self::of(edited, sweep, &names, &at)?;
        if let Some(metric) =
            address.metric.as_ref().and_then(|name| slice.description.metric_named(name).ok())
        {
            slice.description.questions.headline = metric;
        }
        Ok(slice)
    }

    /// `at` has values as written. On an axis that it lacks, the chosen cell is the most ordinary.
    pub fn of(
        edited: Edited,
        sweep: Sweep,
        plotted: &[String],
        at: &IndexMap<String, String>,
    ) -> Result<Self> {
        let description = Description::of(&sweep)?;
        let grid = sweep.grid();
        let cell = at.iter().fold(Space::of(&description).home, |cell, (name, text)| {
            let moved = grid.axis_named(name).and_then(|index| {
                let axis = &grid.axes[index];
                Some(grid.moved(cell, index, position_named(axis, text)?))
            });
            moved.unwrap_or(cell)
        });
        let plotted = plotted.iter().filter_map(|name| grid.axis_named(name)).collect();
        let mut situation = Situation::new(sweep.rules());
        sweep.enter(cell, &mut situation)?;
        Ok(Self { edited, sweep, description, plotted, cell, situation })
    }

    /// The sweep that the copied command and the downloads play: as plotted, and led by the plotted metric.
    /// `sweep` itself keeps its headline, so that its cached odds serve every metric.
    pub fn exported(&self) -> Result<Sweep> {
        if self.description.questions.headline == self.sweep.questions().headline {
            return Ok(self.sweep.clone());
        }
        let headline = Some(self.description.headline().name.clone());
        self.sweep.with(&Overrides { headline, ..Overrides::default() })
    }

    pub fn axis(&self, index: usize) -> &Axis {
        &self.sweep.grid().axes[index]
    }

    /// The value that a cell has on an axis, as written.
    pub fn text(&self, cell: usize, axis: usize) -> String {
        self.axis(axis).text(self.sweep.grid().position(cell, axis))
    }

    /// Of a parameter that matters, which may be an entry that is not set.
    pub fn info(&self, name: &str) -> Option<ParameterInfo> {
        ParameterInfo::if_read(&self.sweep, self.sweep.rules().settable(name)?, &self.situation)
    }

    /// Whether a setting is an expression that follows other parameters.
    pub fn names_parameters(&self, text: &str) -> bool {
        let formula = self.sweep.rules().formula(&Place::whole("", text));
        formula.is_ok_and(|formula| !formula.parameters().is_empty())
    }

    /// The heatmap and the curves. With no axis plotted they hold only the chosen cell.
    pub fn views(&self, space: &Space) -> [View; 2] {
        let cut = |which: usize, most| {
            let axis = self.plotted.get(which)?;
            let dimension = space.dimensions.iter().position(|dimension| dimension.index == *axis)?;
            Some(Cut::around(space, dimension, most, self.cell))
        };
        [(Shows::Heatmap, Heatmap::MOST_ROWS), (Shows::Curves, Curves::MOST_SERIES)].map(|(shows, rows)| {
            View { along: cut(0, Heatmap::MOST_COLUMNS), across: cut(1, rows), ..View::of(shows, self.cell) }
        })
    }
}

/// On an axis too long to pick from, a label is typed, so the nearest will do.
fn position_named(axis: &Axis, text: &str) -> Option<usize> {
    let texts = || (0..axis.count()).map(|position| axis.text(position));
    texts().position(|own| own == text).or_else(|| {
        let labels: Vec<String> =
            (axis.kind() == Kind::Label && axis.count() > MOST_STOPS).then(|| texts().collect())?;
        let meant = nearest(text, labels.iter().map(String::as_str))?;
        labels.iter().position(|label| label == meant)
    })
}

/// A parameter's value in a sweep's most ordinary cell.
fn usual_value(sweep: &Sweep, parameter: &Parameter) -> Result<Value> {
    let mut situation = Situation::new(sweep.rules());
    sweep.enter(Space::of(&Description::of(sweep)?).home, &mut situation)?;
    Ok(situation.value(parameter.id))
}

/// The axes that the address names, if they still exist; or else the finest axes.
fn names_to_plot(edited: &Edited, address: &Address) -> Vec<String> {
    let mut axes: Vec<&Axis> = edited.sweep.grid().axes.iter().filter(|axis| axis.count() > 1).collect();
    axes.sort_by_key(|axis| Reverse(fineness(axis)));
    let exists =
        |name: &&str| name.is_empty() || edited.long_axis(name).is_some() || edited.plottable(name).is_some();
    let [x, y] = [&address.x, &address.y].map(|name| name.as_deref().filter(exists));
    let mut usual =
        axes.iter().map(|axis| axis.name.as_str()).filter(|&name| Some(name) != x && Some(name) != y);
    let mut names = Vec::from([x.or_else(|| usual.next()), y.or_else(|| usual.next())]);
    names.dedup();
    names.into_iter().flatten().filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
