//! From what a page asks for to the cells that it shows.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexMap;

use super::files::Version;
use super::stops;
use super::wish::Wish;
use crate::analysis::{Space, fineness};
use crate::chart::{Curves, Heatmap};
use crate::error::{Error, Place, Result};
use crate::lang::{Parameter, Situation};
use crate::report::{Cut, Shows, View};
use crate::results::Description;
use crate::run::Watch;
use crate::sweep::{Axis, Overrides, Sweep};
use crate::value::{Kind, Value};

/// A version's sweep with the page's changes.
pub struct Edited {
    pub version: Arc<Version>,
    pub sweep: Sweep,
    /// Those that were made: each a name, and a value as typed.
    pub changes: Vec<(String, String)>,
    /// Those that could not be. A saved file can spoil a change, and the rest must still show.
    pub refused: Vec<Refused>,
}

pub struct Refused {
    pub name: String,
    pub text: String,
    pub error: Error,
}

pub struct Scene {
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

impl Edited {
    pub fn new(version: Arc<Version>, changes: &IndexMap<String, String>, watch: Watch<'_>) -> Result<Self> {
        let with = |set: &[(String, String)]| {
            version.sweep.with(&Overrides { set: set.into(), ..Overrides::default() })
        };
        let all: Vec<(String, String)> = changes.clone().into_iter().collect();
        if let Ok(sweep) = with(&all) {
            return Ok(Self { version, sweep, changes: all, refused: Vec::new() });
        }
        let (mut sweep, mut changes, mut refused) = (version.sweep.clone(), Vec::new(), Vec::new());
        for (name, text) in all {
            super::workers::go_on(watch)?;
            changes.push((name.clone(), text.clone()));
            match with(&changes) {
                Ok(changed) => sweep = changed,
                Err(error) => {
                    changes.pop();
                    refused.push(Refused { name, text, error });
                }
            }
        }
        Ok(Self { version, sweep, changes, refused })
    }

    /// The axis with this name, if it has more than one value.
    pub fn long_axis(&self, name: &str) -> Option<&Axis> {
        self.sweep.grid().axes.iter().find(|axis| axis.name == name && axis.count() > 1)
    }

    /// A parameter that matters and could be made an axis.
    pub fn spreadable(&self, name: &str) -> Option<&Parameter> {
        let parameter = self.sweep.rules().parameter_named(name)?;
        let varies = parameter.default.kind() != Kind::List && !stops::is_fixed(parameter);
        (varies && self.sweep.parameters().contains(&parameter.id)).then_some(parameter)
    }

    /// What is wished for, if it still exists; or else the finest axes.
    fn names_to_plot(&self, wish: &Wish) -> Vec<String> {
        let mut axes: Vec<&Axis> = self.sweep.grid().axes.iter().filter(|axis| axis.count() > 1).collect();
        axes.sort_by_key(|axis| Reverse(fineness(axis)));
        let exists = |name: &&str| {
            name.is_empty() || self.long_axis(name).is_some() || self.spreadable(name).is_some()
        };
        let [x, y] = [&wish.x, &wish.y].map(|name| name.as_deref().filter(exists));
        let mut usual =
            axes.iter().map(|axis| axis.name.as_str()).filter(|&name| Some(name) != x && Some(name) != y);
        let mut names = Vec::from([x.or_else(|| usual.next()), y.or_else(|| usual.next())]);
        names.dedup();
        names.into_iter().flatten().filter(|name| !name.is_empty()).map(str::to_owned).collect()
    }
}

impl Scene {
    pub fn new(edited: Edited, wish: &Wish) -> Result<Self> {
        let names = edited.names_to_plot(wish);
        let (mut sweep, mut at) = (edited.sweep.clone(), wish.now.at.clone());
        let lacking = names.iter().filter(|name| edited.long_axis(name).is_none());
        for parameter in lacking.filter_map(|name| edited.spreadable(name)) {
            let value = usual_value(&edited.sweep, parameter)?;
            let values = stops::axis(parameter, &value);
            sweep = sweep.with_axis(parameter.id, &values)?;
            if !values.iter().any(|own| at.get(&parameter.name) == Some(&own.to_string())) {
                at.insert(parameter.name.clone(), value.to_string());
            }
        }
        let mut scene = Self::of(edited, sweep, &names, &at)?;
        if let Some(metric) = wish.metric.as_ref().and_then(|name| scene.description.metric_named(name).ok())
        {
            scene.description.questions.headline = metric;
        }
        Ok(scene)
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
                Some(grid.moved(
                    cell,
                    index,
                    (0..axis.count()).find(|&position| axis.text(position) == *text)?,
                ))
            });
            moved.unwrap_or(cell)
        });
        let plotted = plotted.iter().filter_map(|name| grid.axis_named(name)).collect();
        let mut situation = Situation::new(sweep.rules());
        sweep.enter(cell, &mut situation)?;
        Ok(Self { edited, sweep, description, plotted, cell, situation })
    }

    pub fn axis(&self, index: usize) -> &Axis {
        &self.sweep.grid().axes[index]
    }

    /// The value that a cell has on an axis, as written.
    pub fn text(&self, cell: usize, axis: usize) -> String {
        self.axis(axis).text(self.sweep.grid().position(cell, axis))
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

/// A parameter's value in a sweep's most ordinary cell.
fn usual_value(sweep: &Sweep, parameter: &Parameter) -> Result<Value> {
    let mut situation = Situation::new(sweep.rules());
    sweep.enter(Space::of(&Description::of(sweep)?).home, &mut situation)?;
    Ok(situation.value(parameter.id))
}
