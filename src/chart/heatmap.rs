//! Heatmaps: a metric over two axes, with its values and the 50% line.

use super::colour::{Colour, GRID, MARK, MUTED, PAPER, legible_on, shade};
use super::drawing::{Area, Drawing, Position, Spot};
use super::labels::{NAME_ROOM, RowLabels};
use super::layout::{Layout, runs, value_title};
use super::text::{Align, Font};
use super::value_axis::{ValueAxis, tick_label};
use super::{Panel, Steps};
use crate::analysis::spread;
use crate::format::{Scale, brief, brief_change};

#[derive(Clone, Debug)]
pub struct Heatmap {
    /// What the values are, for the legend.
    pub metric: String,
    pub unit: Scale,
    pub shading: Shading,
    pub columns: Steps,
    /// From the top.
    pub rows: Steps,
    /// Each panel's values, row by row; `None` where there is none.
    pub panels: Vec<Panel<Vec<Option<f64>>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shading {
    /// Darker is more. A rate's scale is always 0 to 100%.
    Level,
    /// The same, with the 50% line, for a rate that lies on both sides of it.
    AcrossHalf,
    /// Values are differences: orange below 0 and blue above, with their signs.
    Diverging,
    /// Rows against columns. A rate is orange under 50% and blue over.
    Matchup,
}

const SMALLEST_FIGURES: f64 = 9.0;

/// How values become shades.
#[derive(Clone, Copy)]
enum Key {
    Level(ValueAxis),
    AboutHalf,
    /// The size of difference that gets the darkest shade.
    Diverging(f64),
}

impl Heatmap {
    /// Of longer axes, only evenly spaced values are drawn.
    pub const MOST_COLUMNS: usize = 51;
    pub const MOST_ROWS: usize = 31;

    /// An axis of names has no values that are evenly spaced, so more of them are drawn.
    pub const MOST_NAMES: usize = 64;
    /// Up to this many squares in a panel, each is given room for its figure.
    const MOST_FIGURES: usize = 1_000;

    pub(super) fn how_to_read(&self) -> String {
        let mut text = match (self.shading, self.unit) {
            (Shading::Level | Shading::AcrossHalf, _) => "Each square is one situation; darker means more.",
            (Shading::Diverging, _) => "Each square is a difference: blue for a rise, orange for a fall.",
            (Shading::Matchup, Scale::Rate) => {
                "Each square is how its row does against its column: blue over 50%, orange under."
            }
            (Shading::Matchup, _) => "Each square is how its row does against its column; darker means more.",
        }
        .to_owned();
        let [columns, rows] = self.drawn();
        if self.crosses_half() {
            text += " The orange line runs where it crosses 50%.";
        }
        if columns.len() * rows.len() > Self::MOST_FIGURES {
            text += " With so many squares, there may be no room for their figures.";
        } else if self.values().any(|value| self.spares(value)) {
            text += " Rates that round to 0 or 100% are not written in.";
        }
        if self.panels.iter().any(|panel| panel.data.contains(&None)) {
            text += " A grey square has no value.";
        }
        if columns.len() < self.columns.labels.len() || rows.len() < self.rows.labels.len() {
            text += " Only evenly spaced values of the longer axes are drawn.";
        }
        text
    }

    /// The columns and the rows that are drawn.
    fn drawn(&self) -> [Vec<usize>; 2] {
        [(&self.columns, Self::MOST_COLUMNS), (&self.rows, Self::MOST_ROWS)].map(|(steps, most)| {
            spread(steps.labels.len(), if steps.ordered { most } else { Self::MOST_NAMES })
        })
    }

    /// Columns that have no room beside each other go on below.
    pub(super) fn lay_out(&self, drawing: &mut Drawing) {
        let [columns, rows] = self.drawn();
        let y_labels = RowLabels::fit(rows.iter().map(|&at| &self.rows.labels[at]), drawing);
        self.draw_key(drawing, self.key());
        let room = if columns.len() * rows.len() <= Self::MOST_FIGURES {
            least_room(SMALLEST_FIGURES, self.values().map(|value| self.figure(value, 0.0)))
        } else if self.columns.ordered {
            0.0
        } else {
            NAME_ROOM
        };
        for columns in runs(&columns, room, y_labels.width(), drawing) {
            self.draw_run(drawing, columns, &rows, &y_labels, room);
        }
    }

    /// `room` is the least width of a square.
    fn draw_run(
        &self,
        drawing: &mut Drawing,
        columns: &[usize],
        rows: &[usize],
        y_labels: &RowLabels,
        room: f64,
    ) {
        let x_labels: Vec<String> = columns.iter().map(|&at| self.columns.labels[at].clone()).collect();
        let widest_square = (Font::TICK.widest(&x_labels) + 10.0).clamp(76.0, 150.0);
        let layout = Layout {
            x_title: &self.columns.title,
            y_title: &self.rows.title,
            x_labels: &x_labels,
            y_label_width: y_labels.width(),
            plot_width: (
                (columns.len() as f64 * room.max(26.0)).max(170.0),
                columns.len() as f64 * widest_square,
            ),
        };
        let titles: Vec<&str> = self.panels.iter().map(|panel| &*panel.title).collect();
        let row_height =
            |width: f64| (width / columns.len() as f64 * 0.7).min(32.0).max(y_labels.height()).round();
        let plots = layout.draw(drawing, &titles, |width| (rows.len() as f64 * row_height(width)).max(72.0));
        for (panel, plot) in plots.into_iter().enumerate() {
            y_labels.draw(drawing, plot);
            let squares = Squares { heatmap: self, panel, plot, columns, rows };
            squares.draw(drawing, self.key());
            if self.crosses_half() {
                squares.draw_half_line(drawing);
            }
        }
    }

    /// For a square that is `room` wide.
    fn figure(&self, value: f64, room: f64) -> String {
        match self.shading {
            Shading::Diverging => brief_change(self.unit, value),
            _ if self.spares(value) => String::new(),
            _ if room < 44.0 => brief(self.unit, value).replace('%', ""),
            _ => brief(self.unit, value),
        }
    }

    fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.panels.iter().flat_map(|panel| panel.data.iter().flatten().copied())
    }

    fn crosses_half(&self) -> bool {
        self.shading == Shading::AcrossHalf
    }

    /// Across many columns, rows of 0 and 100 would crowd out the figures of the contests that are live.
    fn spares(&self, value: f64) -> bool {
        const CROWDED: usize = 20;
        let is_decided = |rate: f64| rate <= 0.005 || rate >= 0.995;
        self.crosses_half() && self.columns.labels.len() > CROWDED && is_decided(value)
    }

    fn key(&self) -> Key {
        match (self.shading, self.unit) {
            (Shading::Diverging, _) => {
                let least = if self.unit == Scale::Rate { 0.01 } else { 1e-9 };
                Key::Diverging(self.values().map(f64::abs).fold(least, f64::max))
            }
            (Shading::Matchup, Scale::Rate) => Key::AboutHalf,
            (_, Scale::Rate) => Key::Level(ValueAxis::RATE),
            (_, Scale::Miles) => {
                Key::Level(ValueAxis::log(self.values()).unwrap_or_else(|| ValueAxis::linear(self.values())))
            }
            (_, Scale::Number) => Key::Level(ValueAxis::linear(self.values())),
        }
    }

    fn draw_key(&self, drawing: &mut Drawing, key: Key) {
        const SHADES: usize = 40;
        let (title, ticks): (String, Vec<(f64, String)>) = match key {
            Key::Level(scale) => (
                value_title(&self.metric, self.unit, scale.is_log()),
                scale
                    .ticks()
                    .into_iter()
                    .map(|tick| (scale.place(tick), tick_label(tick, self.unit)))
                    .collect(),
            ),
            Key::AboutHalf => {
                (self.metric.clone(), [0.0, 0.5, 1.0].map(|rate| (rate, tick_label(rate, self.unit))).into())
            }
            Key::Diverging(most) => (
                format!(
                    "{}{}",
                    self.metric,
                    if self.unit == Scale::Rate { " (percentage points)" } else { "" }
                ),
                [-1.0, 0.0, 1.0]
                    .map(|side| (f64::midpoint(side, 1.0), brief_change(self.unit, side * most)))
                    .into(),
            ),
        };
        drawing.paragraph(&title, Font::PANEL);
        let row = drawing.row(34.0);
        let bar =
            Area { x: row.x + 14.0, y: row.y + 3.0, width: (row.width - 130.0).min(280.0), height: 10.0 };
        for step in 0..SHADES {
            let (place, width) = ((step as f64 + 0.5) / SHADES as f64, bar.width / SHADES as f64);
            let depth = if matches!(key, Key::Level(_)) { place } else { place * 2.0 - 1.0 };
            let x = bar.x + step as f64 * width;
            drawing.block(Area { x, width: bar.right() - x, ..bar }, shade(depth));
        }
        let stride = ((Font::TICK.widest(ticks.iter().map(|tick| &tick.1)) + 4.0)
            * (ticks.len() as f64 - 1.0)
            / bar.width)
            .ceil();
        for (place, label) in ticks.into_iter().step_by((stride as usize).max(1)) {
            drawing.text(label, (bar.x + place * bar.width, bar.bottom() + 10.0), Font::TICK, Align::Centre);
        }
        if self.crosses_half() {
            let (x, y) = (bar.right() + 28.0, bar.middle().1);
            drawing.line([(x, y), (x + 20.0, y)], MARK, 2.5);
            drawing.text("50% line", (x + 26.0, y), Font::LABEL, Align::Left);
        }
    }
}

impl Key {
    fn colour(self, value: f64) -> Colour {
        match self {
            Self::Level(scale) => shade(scale.place(value)),
            Self::AboutHalf => shade(value * 2.0 - 1.0),
            Self::Diverging(most) => shade(value / most),
        }
    }
}

/// The width that a square needs for any of some figures, at a size of type.
fn least_room(size: f64, figures: impl Iterator<Item = impl AsRef<str>>) -> f64 {
    // Figures are all of one width, so the longest are the widest.
    let longest = figures.max_by_key(|figure| figure.as_ref().chars().count());
    (Font { size, ..Font::LABEL }.widest(longest) + 2.0).max(size * 1.5)
}

pub fn reaches_half(rate: f64) -> bool {
    rate >= 0.5 - 1e-9
}

/// The squares of one panel. Their columns and rows are those drawn.
struct Squares<'a> {
    heatmap: &'a Heatmap,
    panel: usize,
    plot: Area,
    columns: &'a [usize],
    rows: &'a [usize],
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

    fn draw(&self, drawing: &mut Drawing, key: Key) {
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
    fn draw_half_line(&self, drawing: &mut Drawing) {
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
