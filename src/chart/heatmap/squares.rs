//! The squares of one panel of a heatmap.

use super::{Heatmap, Key, SMALLEST_FIGURES, least_room, reaches_half};
use crate::chart::colour::{GRID, MARK, MUTED, PAPER, legible_on};
use crate::chart::drawing::{Area, Drawing, Position, Spot};
use crate::chart::text::{Align, Font};

/// Their columns and rows are those drawn.
pub struct Squares<'a> {
    pub heatmap: &'a Heatmap,
    pub panel: usize,
    pub plot: Area,
    pub columns: &'a [usize],
    pub rows: &'a [usize],
}

impl Squares<'_> {
    fn all(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.rows.len()).flat_map(|row| (0..self.columns.len()).map(move |column| (column, row)))
    }

    fn value(&self, column: usize, row: usize) -> Option<f64> {
        let index = self.rows.get(row)? * self.heatmap.columns.labels.len() + self.columns.get(column)?;
        self.heatmap.panels[self.panel].data.get(index).copied().flatten().filter(|value| value.is_finite())
    }

    /// The top left corner of a square.
    fn corner(&self, column: usize, row: usize) -> Position {
        let Area { x, y, width, height } = self.plot;
        let across = width * column as f64 / self.columns.len() as f64;
        ((x + across).round(), (y + height * row as f64 / self.rows.len() as f64).round())
    }

    pub(super) fn draw(&self, drawing: &mut Drawing, key: Key) {
        let room = self.plot.width / self.columns.len() as f64;
        let label = |(column, row)| {
            self.value(column, row).map_or("–".to_owned(), |value| self.heatmap.figure(value, room))
        };
        let labels: Vec<String> = self.all().map(label).collect();
        let size = [12.0, 11.0, 10.0, SMALLEST_FIGURES]
            .into_iter()
            .find(|&size| least_room(size, labels.iter()) <= room + 0.01);
        let font = size.map(|size| Font { size, ..Font::LABEL });
        for ((column, row), label) in self.all().zip(&labels) {
            let ((x, y), (right, bottom)) = (self.corner(column, row), self.corner(column + 1, row + 1));
            let area = Area { x, y, width: right - x, height: bottom - y };
            let value = self.value(column, row);
            let colour = value.map_or(GRID, |value| key.colour(value));
            let gap = if room < 10.0 { 0.0 } else { 1.0 };
            drawing.block(Area { width: area.width - gap, height: area.height - 1.0, ..area }, colour);
            if let Some(font) = font.filter(|_| !label.is_empty()) {
                let ink = if value.is_some() { legible_on(colour) } else { MUTED };
                drawing.text(label, area.middle(), font.coloured(ink), Align::Centre);
            }
            drawing.spots.push(Spot {
                panel: self.panel,
                column: self.columns[column],
                row: self.rows[row],
                area,
            });
        }
    }

    /// Follows the edges between squares that lie on different sides of 50%.
    pub fn draw_half_line(&self, drawing: &mut Drawing) {
        let mut edges = Vec::new();
        for (column, row) in self.all() {
            let side = self.value(column, row).map(reaches_half);
            for (next_column, next_row) in [(column + 1, row), (column, row + 1)] {
                if side.zip(self.value(next_column, next_row).map(reaches_half)).is_some_and(|(a, b)| a != b)
                {
                    edges.push((self.corner(next_column, next_row), self.corner(column + 1, row + 1)));
                }
            }
        }
        for (colour, reach) in [(PAPER, 2.0), (MARK, 1.0)] {
            for &((x, y), (right, bottom)) in &edges {
                let (width, height) = (right - x + 2.0 * reach + 0.5, bottom - y + 2.0 * reach + 0.5);
                drawing.block(Area { x: x - reach - 0.75, y: y - reach - 0.75, width, height }, colour);
            }
        }
    }
}
