//! What all plots share: the grid of panels, axis titles, the labels of steps, and the legend.

use super::colour::Colour;
use super::drawing::{Area, Drawing, Position};
use super::text::{Align, Font};
use crate::format::Scale;

const GAP: f64 = 22.0;
/// How far the last label below a plot may reach past it.
const OVERHANG: f64 = 8.0;
const TITLE_ROOM: f64 = 20.0;
const PANEL_TITLE_ROOM: f64 = 22.0;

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
        let above = if titles.iter().all(|title| title.is_empty()) { 8.0 } else { PANEL_TITLE_ROOM + 4.0 };

        let mut plots = Vec::new();
        for titles in titles.chunks(columns) {
            let row = drawing.row(above + height + labels.height + TITLE_ROOM + 6.0);
            let y_title = Font::LABEL.clip(self.y_title, row.height);
            let middle = (row.y + above + height / 2.0).max(row.y + Font::LABEL.width(&y_title) / 2.0);
            drawing.upright_text(y_title, (row.x + 7.0, middle), Font::LABEL, Align::Centre);
            for (column, title) in titles.iter().enumerate() {
                let left = TITLE_ROOM + column as f64 * (self.y_label_width + width + GAP);
                let plot = Area { x: row.x + left + self.y_label_width, y: row.y + above, width, height };
                if !title.is_empty() {
                    // A long title starts over the labels to the left.
                    let title = Font::PANEL.clip(title, width + self.y_label_width);
                    let x = plot.x.min(plot.right() - Font::PANEL.width(&title));
                    drawing.text(title, (x, row.y + PANEL_TITLE_ROOM / 2.0), Font::PANEL, Align::Left);
                }
                labels.draw(drawing, plot);
                let below = (plot.middle().0, plot.bottom() + labels.height + 8.0);
                drawing.text(Font::LABEL.clip(self.x_title, width), below, Font::LABEL, Align::Centre);
                plots.push(plot);
            }
        }
        plots
    }
}

/// Labels below a plot: level if they fit on a few lines, else thinned if they are many and short, else upright.
struct StepLabels {
    /// Each label's lines.
    labels: Vec<Vec<String>>,
    stride: usize,
    upright: bool,
    height: f64,
}

impl StepLabels {
    const LONGEST_UPRIGHT: f64 = 150.0;
    const LINE: f64 = 13.0;

    fn fit(labels: &[String], width: f64) -> Self {
        let room = width / labels.len().max(1) as f64;
        let broken: Option<Vec<_>> = labels.iter().map(|label| Self::broken(label, room - 4.0)).collect();
        if let Some(labels) = broken {
            let lines = labels.iter().map(Vec::len).fold(1, usize::max);
            return Self { labels, stride: 1, upright: false, height: lines as f64 * Self::LINE + 9.0 };
        }
        let widest = Font::TICK.widest(labels);
        let upright = labels.len() <= 12 || widest > 48.0;
        let (across, down) =
            if upright { (Self::LINE, widest.min(Self::LONGEST_UPRIGHT)) } else { (widest + 4.0, 12.0) };
        let labels = labels.iter().map(|label| vec![Font::TICK.clip(label, Self::LONGEST_UPRIGHT)]).collect();
        Self { labels, stride: (across / room).ceil().max(1.0) as usize, upright, height: down + 10.0 }
    }

    /// A label on up to three lines, broken after spaces and underscores.
    fn broken(label: &str, room: f64) -> Option<Vec<String>> {
        let fits = |line: &str| Font::TICK.width(line.trim_end()) <= room;
        let mut lines: Vec<String> = Vec::new();
        for word in label.split_inclusive([' ', '_']) {
            let is_full = lines.len() == 3;
            match lines.last_mut() {
                Some(line) if fits(&format!("{line}{word}")) => line.push_str(word),
                _ if is_full || !fits(word) => return None,
                _ => lines.push(word.to_owned()),
            }
        }
        Some(lines)
    }

    fn draw(&self, drawing: &mut Drawing, plot: Area) {
        for (step, lines) in self.labels.iter().enumerate().step_by(self.stride) {
            let x = step_middle(step, self.labels.len(), plot);
            for (line, text) in lines.iter().enumerate() {
                if self.upright {
                    drawing.upright_text(text, (x, plot.bottom() + 6.0), Font::TICK, Align::Right);
                } else {
                    let y = plot.bottom() + 12.0 + line as f64 * Self::LINE;
                    drawing.text(text.trim_end(), (x, y), Font::TICK, Align::Centre);
                }
            }
        }
    }
}

/// The middle of one of `count` equal steps across a plot.
pub fn step_middle(step: usize, count: usize, plot: Area) -> f64 {
    plot.x + plot.width * (step as f64 + 0.5) / count as f64
}

/// The labels to the left of a plot's equal rows, from the top.
pub struct RowLabels(Vec<String>);

impl RowLabels {
    pub fn fit<'a>(labels: impl IntoIterator<Item = &'a String>, drawing: &Drawing) -> Self {
        let most = (drawing.inner_width() * 0.4).min(200.0);
        Self(labels.into_iter().map(|label| Font::TICK.clip(label, most)).collect())
    }

    pub fn width(&self) -> f64 {
        Font::TICK.widest(&self.0) + 8.0
    }

    pub fn draw(&self, drawing: &mut Drawing, plot: Area) {
        let height = plot.height / self.0.len() as f64;
        for (row, label) in self.0.iter().enumerate().step_by((13.0 / height).ceil().max(1.0) as usize) {
            let at = (plot.x - 6.0, plot.y + height * (row as f64 + 0.5));
            drawing.text(label, at, Font::TICK, Align::Right);
        }
    }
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
    let mut row = drawing.row(22.0);
    let mut x = row.x;
    if !title.is_empty() {
        let title = Font::PANEL.clip(title, row.width);
        x += Font::PANEL.width(&title) + 12.0;
        drawing.text(title, (row.x, row.middle().1), Font::PANEL, Align::Left);
    }
    for (entry, name) in names.iter().enumerate() {
        let name = Font::LABEL.clip(name, row.width - SYMBOL_ROOM);
        let width = SYMBOL_ROOM + Font::LABEL.width(&name);
        if x + width > row.right() && x > row.x {
            row = drawing.row(20.0);
            x = row.x;
        }
        symbol(drawing, entry, (x + 11.0, row.middle().1));
        drawing.text(name, (x + SYMBOL_ROOM, row.middle().1), Font::LABEL, Align::Left);
        x += width + 14.0;
    }
    drawing.row(4.0);
}

/// A legend's symbol for a filled area.
pub fn swatch(drawing: &mut Drawing, (x, y): Position, colour: Colour) {
    drawing.block(Area { x: x - 9.0, y: y - 6.0, width: 20.0, height: 12.0 }, colour);
}
