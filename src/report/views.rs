//! What a chart shows, and of which cells.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::analysis::{Space, spread};
use crate::chart::{Panel, Steps};
use crate::results::Description;

/// A chart to be drawn: some cells around `through`, and what to show of them.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub shows: Shows,
    pub through: usize,
    pub along: Option<Cut>,
    /// A heatmap's rows, or the series of curves.
    pub across: Option<Cut>,
    pub panels: Option<Cut>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shows {
    /// The headline metric.
    Heatmap,
    /// The headline metric.
    Curves,
    /// A curve for each of some rates.
    Rates(Vec<usize>),
    /// A measure's median and 90th percentile.
    Spread(usize),
    /// The shares of a measure's labels.
    Outcomes(usize),
    /// A measure's values in one cell.
    Distribution(usize),
}

/// Some steps of a dimension.
#[derive(Clone, Debug, PartialEq)]
pub struct Cut {
    pub dimension: usize,
    pub steps: Vec<usize>,
}

impl View {
    pub fn of(shows: Shows, through: usize) -> Self {
        Self { shows, through, along: None, across: None, panels: None }
    }

    /// For its files and its anchor.
    pub fn name(&self, description: &Description, space: &Space) -> String {
        let (headline, measures) = (&*description.headline().name, &description.measures);
        let (kind, subject) = match self.shows {
            Shows::Heatmap => ("heatmap", headline),
            Shows::Curves => ("curves", headline),
            Shows::Rates(_) => ("rates", ""),
            Shows::Spread(measure) => ("spread", &*measures[measure].name),
            Shows::Outcomes(measure) => ("outcomes", &*measures[measure].name),
            Shows::Distribution(measure) => ("distribution", &*measures[measure].name),
        };
        let by = self
            .panels
            .as_ref()
            .map(|cut| &*description.grid.axes[space.dimensions[cut.dimension].index].name);
        file_name(&[kind, subject, by.unwrap_or_default()])
    }

    pub fn cuts(&self) -> impl Iterator<Item = &Cut> {
        [&self.along, &self.across, &self.panels].into_iter().flatten()
    }

    pub fn cells(&self, space: &Space) -> Vec<usize> {
        self.cuts().fold(vec![self.through], |cells, cut| {
            cells.into_iter().flat_map(|cell| cut.cells(space, cell)).collect()
        })
    }

    /// As a heatmap's panels, each with its cells' values row by row.
    pub fn panels<T>(&self, space: &Space, value: impl Fn(usize) -> T) -> Vec<Panel<Vec<T>>> {
        let panel = |(label, cell): (String, usize)| {
            let title = self
                .panels
                .as_ref()
                .map(|cut| format!("{} = {label}", space.dimensions[cut.dimension].name()));
            let rows = cells_of(space, self.across.as_ref(), cell).into_iter();
            let cells = rows.flat_map(|row| cells_of(space, self.along.as_ref(), row));
            Panel { title: title.unwrap_or_default(), data: cells.map(&value).collect() }
        };
        split(space, self.panels.as_ref(), self.through).into_iter().map(panel).collect()
    }
}

/// With no cut, there is one step and it has no name.
pub fn steps(space: &Space, cut: Option<&Cut>) -> Steps {
    let Some(cut) = cut else {
        return Steps { title: String::new(), labels: vec![String::new()], ordered: false };
    };
    let dimension = &space.dimensions[cut.dimension];
    let labels = cut.steps.iter().map(|&step| dimension.text(step)).collect();
    Steps { title: dimension.name().to_owned(), labels, ordered: dimension.ordered }
}

/// Each step's cell.
pub fn cells_of(space: &Space, cut: Option<&Cut>, through: usize) -> Vec<usize> {
    cut.map_or_else(|| vec![through], |cut| cut.cells(space, through))
}

/// Each step's value as written, and its cell.
pub fn split(space: &Space, cut: Option<&Cut>, through: usize) -> Vec<(String, usize)> {
    steps(space, cut).labels.into_iter().zip(cells_of(space, cut, through)).collect()
}

impl Cut {
    /// Up to `most` steps of a dimension, with that of `cell` among them.
    pub fn around(space: &Space, dimension: usize, most: usize, cell: usize) -> Self {
        Self::including(space, dimension, most, &[cell])
    }

    /// The same with those of several cells, or of the first `most` of them.
    pub fn including(space: &Space, dimension: usize, most: usize, cells: &[usize]) -> Self {
        let along = &space.dimensions[dimension];
        let wanted: Vec<usize> = cells.iter().take(most).map(|&cell| along.step_of(cell)).collect();
        let mut steps = spread(along.steps(), most);
        for &step in &wanted {
            let spare = steps.iter_mut().filter(|own| **own == step || !wanted.contains(own));
            if let Some(nearest) = spare.min_by_key(|own| own.abs_diff(step)) {
                *nearest = step;
            }
        }
        steps.sort_unstable();
        Self { dimension, steps }
    }

    pub fn cells(&self, space: &Space, through: usize) -> Vec<usize> {
        self.steps.iter().map(|&step| space.dimensions[self.dimension].cell(through, step)).collect()
    }
}

/// A name that is safe in any file system and address, whatever the designer's words hold.
pub fn file_name(parts: &[&str]) -> String {
    const MOST_BYTES: usize = 80;
    let is_gap = |letter: char| !letter.is_alphanumeric() && !is_combining_mark(letter);
    let words = parts.iter().flat_map(|part| part.split(is_gap)).filter(|word| !word.is_empty());
    let mut name: String = words.collect::<Vec<_>>().join("-").to_lowercase().nfc().collect();
    name.truncate(name.floor_char_boundary(MOST_BYTES));
    name
}
