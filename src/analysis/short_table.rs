//! A table that is short enough to read, whatever the size of the grid.

use super::pivot::{Layout, Pivot, ROOM, heading_width};
use super::space::{Space, thinning};

/// What fits a tall terminal. On a page, a longer table would bury what follows it.
pub(super) const MOST_ROWS: usize = 30;

/// All of a table if that is short. Else its shortest axes are held still and its longest thinned, so
/// that it still spans the grid, which its first rows would not.
pub struct ShortTable<'a> {
    pub space: &'a Space<'a>,
    /// Axes that the entries do not depend on.
    pub except: &'a [usize],
    /// The cell whose values the held axes keep.
    pub through: usize,
    pub entry_width: usize,
}

impl ShortTable<'_> {
    /// As [`Layout::fill`].
    pub fn fill(&self, heading: &str, entry: impl Fn(usize) -> String) -> Pivot {
        let (grid, layout) = (self.space.grid, self.layout());
        let placed = || layout.rows.iter().copied().chain(layout.columns);
        let free: Vec<usize> = placed().chain(self.except.iter().copied()).collect();
        let thinning = thinning(placed().map(|axis| (&grid.axes[axis], layout.shown(grid, axis).len())));
        let notes: Vec<String> =
            self.space.holding(self.through, &free).into_iter().chain(thinning).collect();
        Pivot {
            left_out: (!notes.is_empty()).then(|| notes.join(" ")),
            ..layout.fill(grid, self.through, heading, entry)
        }
    }

    fn layout(&self) -> Layout {
        let grid = self.space.grid;
        let count = |axis: usize| grid.axes[axis].count();
        let mut layout = Layout::fitting(grid, self.except, self.entry_width);
        while layout.rows.iter().map(|&axis| count(axis)).product::<usize>() > MOST_ROWS {
            let shortest = (0..layout.rows.len()).rev().min_by_key(|&at| count(layout.rows[at]));
            let Some(shortest) = shortest.filter(|_| layout.rows.len() > 1) else {
                let dimension = &self.space.dimensions[self.space.dimension_of(layout.rows[0])];
                layout.limits.push((dimension.index, dimension.most_shown(MOST_ROWS)));
                break;
            };
            let axis = layout.rows.remove(shortest);
            if layout.columns.is_none() {
                let widths = (0..count(axis)).map(|at| heading_width(&grid.axes[axis].text(at)));
                layout.limits.push((axis, ROOM / (widths.fold(self.entry_width, usize::max) + 2)));
                layout.columns = Some(axis);
            }
        }
        layout
    }
}
