//! A sweep's grid as the analyses walk it: the axes that vary, and a cell to hold the others at.

use super::wording::{as_name, listed};
use crate::format;
use crate::results::Description;
use crate::sweep::{Axis, Grid};

/// No name stands for those beside it, as a number does. So charts and tables show all of up to this many.
pub const MOST_NAMES: usize = 64;

pub struct Space<'a> {
    pub grid: &'a Grid,
    /// The axes that have more than one value.
    pub dimensions: Vec<Dimension<'a>>,
    /// The most ordinary cell: each axis at the rules' default if it has that, or else in the middle.
    pub home: usize,
}

/// An axis that varies. Its *steps* are its values from the lowest, or as written if they have no
/// order; a *line* is the cells that differ only in this axis, and any of them names it.
pub struct Dimension<'a> {
    /// Its position among the grid's axes.
    pub index: usize,
    pub axis: &'a Axis,
    pub ordered: bool,
    /// Each step's position on the axis.
    positions: Vec<usize>,
    stride: usize,
    cells: usize,
}

/// The cells of a line from one step to the same or a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub first: usize,
    pub last: usize,
}

impl<'a> Space<'a> {
    pub fn of(description: &'a Description) -> Self {
        let grid = &description.grid;
        let varying = grid.axes.iter().enumerate().filter(|(_, axis)| axis.count() > 1);
        let dimensions: Vec<Dimension> = varying
            .map(|(index, axis)| Dimension {
                index,
                axis,
                ordered: axis.value(0).number().is_some()
                    && !description.questions.enumerated.contains(&index),
                positions: axis.rising(),
                stride: grid.stride(index),
                cells: grid.cells(),
            })
            .collect();
        let home = dimensions.iter().map(|dimension| dimension.usual(description) * dimension.stride).sum();
        Self { grid, dimensions, home }
    }

    /// The position among the dimensions of an axis that varies.
    pub fn dimension_of(&self, axis: usize) -> usize {
        self.dimensions.iter().position(|one| one.index == axis).expect("the axis varies")
    }

    /// ` with range = 1 mi, actions = 2`: where a cell lies on all but some axes. It may be empty.
    pub fn with(&self, cell: usize, except: &[usize]) -> String {
        let held = self.dimensions.iter().filter(|dimension| !except.contains(&dimension.index));
        let settings: Vec<String> =
            held.map(|held| format!("{} = {}", held.name(), held.said_at(cell))).collect();
        if settings.is_empty() { String::new() } else { format!(" with {}", settings.join(", ")) }
    }

    /// `With range = 1 mi, actions = 2.`, if there are any axes but these.
    pub fn holding(&self, cell: usize, except: &[usize]) -> Option<String> {
        self.with(cell, except).strip_prefix(" with").map(|held| format!("With{held}."))
    }

    /// How many axes a cell differs from `home` in.
    pub fn away(&self, cell: usize) -> usize {
        self.dimensions.iter().filter(|axis| axis.position(cell) != axis.position(self.home)).count()
    }
}

impl Dimension<'_> {
    pub fn name(&self) -> &str {
        &self.axis.name
    }

    pub fn steps(&self) -> usize {
        self.positions.len()
    }

    /// How many of its steps a chart or table may show, if that is `numbers` of an ordered axis.
    pub fn most_shown(&self, numbers: usize) -> usize {
        if self.ordered { numbers } else { MOST_NAMES }
    }

    pub fn lines(&self) -> impl ExactSizeIterator<Item = usize> + Clone + use<> {
        let (stride, steps) = (self.stride, self.steps());
        (0..self.cells / steps).map(move |line| line / stride * stride * steps + line % stride)
    }

    /// The cell at a step of a line.
    pub fn cell(&self, line: usize, step: usize) -> usize {
        line - self.position(line) * self.stride + self.positions[step] * self.stride
    }

    /// The cells of a line, step by step.
    pub fn cells(&self, line: usize) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone {
        let first = line - self.position(line) * self.stride;
        self.positions.iter().map(move |position| first + position * self.stride)
    }

    pub fn stretch(&self, line: usize, first: usize, last: usize) -> Stretch {
        Stretch { first: self.cell(line, first), last: self.cell(line, last) }
    }

    /// The longest stretches of a line for whose steps a test holds. Steps with no order stand alone.
    pub fn stretches(&self, line: usize, holds: impl Fn(usize) -> bool) -> Vec<Stretch> {
        let steps: Vec<usize> = (0..self.steps()).filter(|&step| holds(step)).collect();
        let runs = steps.chunk_by(|step, next| self.ordered && step + 1 == *next);
        runs.map(|run| self.stretch(line, run[0], run[run.len() - 1])).collect()
    }

    pub fn step_of(&self, cell: usize) -> usize {
        let own = self.position(cell);
        self.positions.iter().position(|&position| position == own).unwrap_or_default()
    }

    /// A step's value as the designer wrote it.
    pub fn text(&self, step: usize) -> String {
        self.axis.text(self.positions[step])
    }

    pub fn text_at(&self, cell: usize) -> String {
        self.axis.text(self.position(cell))
    }

    /// A cell's value, for a sentence.
    pub fn said_at(&self, cell: usize) -> String {
        as_name(self.text_at(cell))
    }

    /// A step's value, if the axis is ordered.
    pub fn number(&self, step: usize) -> f64 {
        self.axis.value(self.positions[step]).number().unwrap_or_default()
    }

    fn position(&self, cell: usize) -> usize {
        cell / self.stride % self.steps()
    }

    fn usual(&self, description: &Description) -> usize {
        let parameter = description.parameters.iter().find(|parameter| parameter.name == self.axis.name);
        let compared = description.questions.compare.iter().find(|reference| reference.axis == self.index);
        (parameter.and_then(|parameter| self.axis.position_of(&parameter.default)))
            .or(compared.map(|reference| reference.position))
            .unwrap_or(if self.ordered { self.positions[(self.steps() - 1) / 2] } else { 0 })
    }
}

/// `It shows 6 of the 20 values of armour.`, for those axes of which fewer values are shown than there are.
pub fn thinning<'a>(shown: impl Iterator<Item = (&'a Axis, usize)>) -> Option<String> {
    let thinned: Vec<String> = (shown.filter(|&(axis, some)| some < axis.count()))
        .map(|(axis, some)| format!("{some} of the {} values of {}", format::count(axis.count()), axis.name))
        .collect();
    (!thinned.is_empty()).then(|| format!("It shows {}.", listed(&thinned, "and")))
}

/// How good a side of a picture an axis makes: numbers before labels, and then the more values the better.
pub fn fineness(axis: &Axis) -> impl Ord + use<> {
    (axis.value(0).number().is_some() && axis.count() > 2, axis.count().min(40))
}

/// Up to `most` of `count` positions, a fixed stride apart from the first, and the last.
pub fn spread(count: usize, most: usize) -> Vec<usize> {
    if count <= most {
        return (0..count).collect();
    }
    let stride = (count - 1).div_ceil(most.max(2) - 1);
    (0..count - 1).step_by(stride).chain([count - 1]).collect()
}
