//! Look-up tables: an entry for each cell, under the values as the designer wrote them.

use unicode_width::UnicodeWidthStr;

use super::space::spread;
use crate::format::Scale;
use crate::stats::{Estimate, equal};
use crate::sweep::Grid;

/// A table in words, ready for the terminal, Markdown or a page.
#[derive(Clone, Debug, PartialEq)]
pub struct Pivot {
    /// The names of the axes whose values head the rows.
    pub row_axes: Vec<String>,
    /// The name of the axis whose values head the columns, if one does.
    pub column_axis: Option<String>,
    pub columns: Vec<String>,
    /// Each row's headings, and its entries.
    pub rows: Vec<(Vec<String>, Vec<String>)>,
    /// Which part of the whole table this is, in a sentence or two, if it is not all of it.
    pub left_out: Option<String>,
}

/// Which axes go where.
#[derive(Clone, Debug)]
pub struct Layout {
    pub rows: Vec<usize>,
    pub columns: Option<usize>,
    /// Axes that show only so many evenly spread values.
    pub(super) limits: Vec<(usize, usize)>,
}

/// The letters across a terminal that columns of entries may take.
pub(super) const ROOM: usize = 84;

/// A longer heading of a column goes on several lines.
const HEADING: usize = 19;

/// A column's heading, broken between its words.
fn heading_lines(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.width() + word.width() < HEADING) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

pub(super) fn heading_width(text: &str) -> usize {
    heading_lines(text).iter().map(|line| line.width()).max().unwrap_or(0)
}

impl Layout {
    pub fn new(rows: Vec<usize>, columns: Option<usize>) -> Self {
        Self { rows, columns, limits: Vec::new() }
    }

    /// Lays out every axis that varies, but for `except`. The longest that fits across a terminal,
    /// with entries `entry_width` wide, heads the columns.
    pub fn fitting(grid: &Grid, except: &[usize], entry_width: usize) -> Self {
        let free = |&axis: &usize| grid.axes[axis].count() > 1 && !except.contains(&axis);
        let mut rows: Vec<usize> = (0..grid.axes.len()).filter(free).collect();
        let fits = |&axis: &usize| {
            let axis = &grid.axes[axis];
            let widths =
                (0..axis.count().min(ROOM)).map(|at| heading_width(&axis.text(at)).max(entry_width) + 2);
            widths.sum::<usize>() <= ROOM
        };
        let columns = rows.iter().copied().filter(fits).max_by_key(|&axis| grid.axes[axis].count());
        let columns = columns.filter(|_| rows.len() > 1);
        rows.retain(|&axis| Some(axis) != columns);
        Self::new(rows, columns)
    }

    /// The positions that an axis shows.
    pub(super) fn shown(&self, grid: &Grid, axis: usize) -> Vec<usize> {
        let limit = self.limits.iter().find(|&&(own, _)| own == axis);
        spread(grid.axes[axis].count(), limit.map_or(usize::MAX, |&(_, most)| most))
    }

    /// Axes that are in neither place keep the values that they have in `through`. Rows and columns for
    /// which `entry` has nothing are dropped. `heading` goes over the entries if no axis does.
    pub fn fill(&self, grid: &Grid, through: usize, heading: &str, entry: impl Fn(usize) -> String) -> Pivot {
        let cells = |axes: &[usize], through: usize| {
            axes.iter().fold(vec![through], |cells, &axis| {
                let shown = self.shown(grid, axis);
                cells
                    .iter()
                    .flat_map(|&cell| shown.iter().map(move |&at| grid.moved(cell, axis, at)))
                    .collect()
            })
        };
        let row = |cell: usize| {
            let entries: Vec<String> = cells(self.columns.as_slice(), cell).into_iter().map(&entry).collect();
            let headings = self.rows.iter().map(|&axis| grid.axes[axis].text(grid.position(cell, axis)));
            entries.iter().any(|entry| !entry.is_empty()).then(|| (headings.collect(), entries))
        };
        let mut pivot = Pivot {
            row_axes: self.rows.iter().map(|&axis| grid.axes[axis].name.clone()).collect(),
            column_axis: self.columns.map(|axis| grid.axes[axis].name.clone()),
            columns: match self.columns {
                Some(axis) => self.shown(grid, axis).into_iter().map(|at| grid.axes[axis].text(at)).collect(),
                None => vec![heading.to_owned()],
            },
            rows: cells(&self.rows, through).into_iter().filter_map(row).collect(),
            left_out: None,
        };
        pivot.drop_empty_columns();
        pivot
    }
}

impl Pivot {
    /// A page breaks a text of more letters, if need be within a word.
    pub const UNBROKEN: usize = 20;

    /// The rows' headings with those that repeat the row above left blank, as in a printed table.
    pub fn sparse_rows(&self) -> impl Iterator<Item = (Vec<&str>, &[String])> {
        self.rows.iter().enumerate().map(|(row, (headings, entries))| {
            let above = row.checked_sub(1).map_or(&[][..], |above| &self.rows[above].0);
            let same = headings.iter().zip(above).take_while(|(own, above)| own == above).count();
            let shown =
                headings.iter().enumerate().map(|(axis, text)| if axis < same { "" } else { &**text });
            (shown.collect(), &entries[..])
        })
    }

    /// The headings over the rows' own, for a table with one line of headings: `skill \ range`.
    pub fn corner(&self) -> Vec<String> {
        let mut corner = self.row_axes.clone();
        if let (Some(last), Some(axis)) = (corner.last_mut(), &self.column_axis) {
            *last = format!("{last} \\ {axis}");
        }
        corner
    }

    /// The lines of headings for a terminal, which breaks none by itself.
    pub fn heading_rows(&self) -> Vec<Vec<String>> {
        let broken =
            |text: &String| if self.column_axis.is_some() { heading_lines(text) } else { vec![text.clone()] };
        let corner = self.corner().into_iter().map(|text| vec![text]);
        let columns: Vec<Vec<String>> = corner.chain(self.columns.iter().map(broken)).collect();
        let from_the_bottom = |above: usize| {
            columns.iter().map(|lines| lines.iter().nth_back(above).cloned().unwrap_or_default()).collect()
        };
        (0..columns.iter().map(Vec::len).fold(1, usize::max)).rev().map(from_the_bottom).collect()
    }

    /// The table in pieces at most `room` letters wide, each with the rows' headings and at least one column.
    pub fn pieces(&self, room: usize) -> Vec<Self> {
        let widest = |heading: &String, texts: &mut dyn Iterator<Item = &String>| {
            let words = heading.split(' ').map(str::width).chain([heading.width() / 4]);
            words.chain(texts.map(|text| text.width())).max().map(|width| width.min(Self::UNBROKEN) + 2)
        };
        let of_heading = |at: usize| widest(&self.row_axes[at], &mut self.rows.iter().map(|row| &row.0[at]));
        let of_column = |at: usize| widest(&self.columns[at], &mut self.rows.iter().map(|row| &row.1[at]));
        let room = room.saturating_sub((0..self.row_axes.len()).filter_map(of_heading).sum());
        let mut pieces = Vec::new();
        let mut first = 0;
        while first < self.columns.len() {
            let reaches = (first..self.columns.len()).filter_map(of_column).scan(0, |reach, width| {
                *reach += width;
                Some(*reach)
            });
            let part = first..first + reaches.take_while(|&reach| reach <= room).count().max(1);
            first = part.end;
            pieces.push(Self {
                row_axes: self.row_axes.clone(),
                column_axis: self.column_axis.clone(),
                columns: self.columns[part.clone()].to_vec(),
                rows: self.rows.iter().map(|row| (row.0.clone(), row.1[part.clone()].to_vec())).collect(),
                left_out: self.left_out.clone().filter(|_| first == self.columns.len()),
            });
        }
        pieces
    }

    pub(super) fn drop_empty_columns(&mut self) {
        let is_used = |column: usize| self.rows.iter().any(|(_, entries)| !entries[column].is_empty());
        let used: Vec<bool> = (0..self.columns.len()).map(is_used).collect();
        for texts in self.rows.iter_mut().map(|(_, entries)| entries).chain([&mut self.columns]) {
            let mut used = used.iter();
            texts.retain(|_| used.next() == Some(&true));
        }
    }
}

/// Shows a cell's value, of one for each cell. Numbers get the same decimals, so that they line up.
pub fn aligned(scale: Scale, values: &[Option<Estimate>]) -> impl Fn(usize) -> String {
    let (largest, are_whole) =
        values.iter().flatten().map(Estimate::value).fold((0.0_f64, true), |(largest, are_whole), value| {
            (largest.max(value.abs()), are_whole && equal(value, value.round()))
        });
    let decimals = (2.0 - largest.log10().floor()).max(1.0) as usize;
    let is_aligned = scale == Scale::Number && !are_whole && (1e-4..1e3).contains(&largest);
    move |cell| match values[cell] {
        Some(estimate) if is_aligned => format!("{:.decimals$}", estimate.value()),
        Some(estimate) => estimate.show(scale),
        None => "–".to_owned(),
    }
}
