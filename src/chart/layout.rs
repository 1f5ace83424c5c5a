//! What all plots share: the grid of panels, axis titles and the legend.

use std::ops::Range;

use super::colour::Colour;
use super::drawing::{Area, Drawing, Position};
use super::labels::StepLabels;
use super::text::{Align, Font};
use crate::format::Scale;

const GAP: f64 = 22.0;
/// How far the last label below a plot may reach past it.
const OVERHANG: f64 = 8.0;
const TITLE_ROOM: f64 = 20.0;
/// With its legend and labels, it fits a sheet of paper.
pub const TALLEST_PLOT: f64 = 1_010.0;

/// Equal plots in rows, each with its labels and titles around it.
pub struct Layout<'a> {
    pub x_title: &'a str,
    pub y_title: &'a str,
    /// The labels below each plot, which share its width evenly.
    pub x_labels: &'a [String],
    /// The room for labels to the left of each plot.
    pub y_label_width: f64,
    /// Panels go on to a new row rather than be narrower than the first; none is wider than the second.
    pub plot_width: (f64, f64),
}

impl Layout<'_> {
    /// Draws all but the plots and the labels to their left, and returns where the plots go.
    pub fn draw(&self, drawing: &mut Drawing, titles: &[&str], height: impl Fn(f64) -> f64) -> Vec<Area> {
        let inner = drawing.inner_width() - TITLE_ROOM - OVERHANG;
        let fitting = ((inner + GAP) / (self.y_label_width + self.plot_width.0 + GAP)) as usize;
        let rows = titles.len().div_ceil(fitting.max(1)).max(1);
        let columns = titles.len().div_ceil(rows).max(1);
        let width = ((inner + GAP) / columns as f64 - GAP - self.y_label_width).clamp(1.0, self.plot_width.1);
        let (height, labels) = (height(width), StepLabels::fit(self.x_labels, width));
        let has_titles = titles.iter().any(|title| !title.is_empty());
        let titles = Font::PANEL.wrap_apart(titles, width + self.y_label_width, 3);
        let title_height =
            titles.iter().map(Vec::len).fold(1, usize::max) as f64 * Font::PANEL.leading() + 8.0;
        let above = if has_titles { title_height + 4.0 } else { 8.0 };
        let x_title = Font::LABEL.wrap(self.x_title, width, 4);
        let below = labels.height + 12.0 + x_title.len().max(1) as f64 * Font::LABEL.leading();
        // A title too long to stand beside a plot goes above them all.
        let is_y_title_beside = Font::LABEL.width(self.y_title) <= above + height + below;
        if !is_y_title_beside {
            drawing.paragraph(self.y_title, Font::LABEL);
        }

        let mut plots = Vec::new();
        for titles in titles.chunks(columns) {
            let row = drawing.row(above + height + below);
            drawing.breaks.push(row.bottom().floor());
            if is_y_title_beside {
                let middle =
                    (row.y + above + height / 2.0).max(row.y + Font::LABEL.width(self.y_title) / 2.0);
                drawing.upright_text(self.y_title, (row.x + 7.0, middle), Font::LABEL, Align::Centre);
            }
            for (column, title) in titles.iter().enumerate() {
                let left = TITLE_ROOM + column as f64 * (self.y_label_width + width + GAP);
                let plot = Area { x: row.x + left + self.y_label_width, y: row.y + above, width, height };
                if has_titles {
                    // A long title starts over the labels to the left.
                    let x = plot.x.min(plot.right() - Font::PANEL.widest(title));
                    drawing.lines(title, (x, row.y + title_height / 2.0), Font::PANEL, Align::Left);
                }
                labels.draw(drawing, plot);
                let y = plot.bottom() + labels.height + 8.0 - Font::LABEL.offset(0, x_title.len());
                drawing.lines(&x_title, (plot.middle().0, y), Font::LABEL, Align::Centre);
                plots.push(plot);
            }
        }
        plots
    }
}

/// Some steps in as few equal runs as give each step `room`, when every run is a plot of its own.
pub fn runs<'a>(
    steps: &'a [usize],
    room: f64,
    y_label_width: f64,
    drawing: &Drawing,
) -> std::slice::Chunks<'a, usize> {
    steps.chunks(length_of_runs(
        steps.len(),
        (drawing.inner_width() - TITLE_ROOM - OVERHANG - y_label_width) / room,
    ))
}

/// So many rows in as few equal runs as fit a sheet of paper each, when a row takes `room`.
pub fn runs_of_rows(rows: usize, room: f64) -> impl Iterator<Item = Range<usize>> {
    let each = length_of_runs(rows, TALLEST_PLOT / room);
    (0..rows).step_by(each).map(move |first| first..rows.min(first + each))
}

fn length_of_runs(all: usize, most: f64) -> usize {
    all.div_ceil(all.div_ceil((most as usize).max(1)).max(1)).max(1)
}

/// The middle of one of `count` equal steps across a plot.
pub fn step_middle(step: usize, count: usize, plot: Area) -> f64 {
    plot.x + plot.width * (step as f64 + 0.5) / count as f64
}

/// An axis's title with its unit and scale.
pub fn value_title(title: &str, unit: Scale, is_log: bool) -> String {
    match (unit == Scale::Miles, is_log) {
        (true, true) => format!("{title} (miles, log scale)"),
        (true, false) => format!("{title} (miles)"),
        (false, true) => format!("{title} (log scale)"),
        (false, false) => title.to_owned(),
    }
}

/// Draws a legend in as many rows as it takes. `symbol` draws an entry's, around a position.
pub fn legend(
    drawing: &mut Drawing,
    title: &str,
    names: &[&str],
    symbol: impl Fn(&mut Drawing, usize, Position),
) {
    const SYMBOL_ROOM: f64 = 28.0;
    let is_title_beside = Font::PANEL.width(title) < drawing.inner_width() / 2.0;
    if !is_title_beside {
        drawing.paragraph(title, Font::PANEL);
    }
    let mut row = drawing.row(22.0);
    let mut x = row.x;
    if is_title_beside && !title.is_empty() {
        x += Font::PANEL.width(title) + 12.0;
        drawing.text(title, (row.x, row.middle().1), Font::PANEL, Align::Left);
    }
    for (entry, lines) in Font::LABEL.wrap_apart(names, row.width - SYMBOL_ROOM, 3).iter().enumerate() {
        let width = if lines.len() > 1 { row.width } else { SYMBOL_ROOM + Font::LABEL.widest(lines) };
        if x + width > row.right() && x > row.x {
            row = drawing.row(20.0);
            x = row.x;
        }
        symbol(drawing, entry, (x + 11.0, row.middle().1));
        drawing.lines(
            lines,
            (x + SYMBOL_ROOM, row.middle().1 - Font::LABEL.offset(0, lines.len())),
            Font::LABEL,
            Align::Left,
        );
        drawing.row((lines.len() - 1) as f64 * Font::LABEL.leading());
        x += width + 14.0;
    }
    drawing.row(4.0);
}

/// A legend's symbol for a filled area.
pub fn swatch(drawing: &mut Drawing, (x, y): Position, colour: Colour) {
    drawing.block(Area { x: x - 9.0, y: y - 6.0, width: 20.0, height: 12.0 }, colour);
}
