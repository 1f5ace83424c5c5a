//! Heatmaps: a metric over two axes, with its values and the 50% line.

mod squares;

use std::ops::Range;

use self::squares::Squares;
use super::colour::{Colour, MARK, shade};
use super::drawing::{Area, Drawing};
use super::labels::RowLabels;
use super::layout::{Layout, TALLEST_PLOT, runs, runs_of_rows, value_title};
use super::text::{Align, Font};
use super::value_axis::{ValueAxis, tick_label};
use super::{Panel, Steps};
use crate::analysis::{MOST_NAMES, spread};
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
/// The room for a numbered column.
const TWO_DIGITS: f64 = 17.0;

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

    /// Up to this many squares in a panel, or under names, each is given room for its figure.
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
        if !self.has_room_for_figures() {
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
        [(&self.columns, Self::MOST_COLUMNS), (&self.rows, Self::MOST_ROWS)]
            .map(|(steps, most)| spread(steps.labels.len(), if steps.ordered { most } else { MOST_NAMES }))
    }

    fn has_room_for_figures(&self) -> bool {
        let [columns, rows] = self.drawn();
        !self.columns.ordered || columns.len() * rows.len() <= Self::MOST_FIGURES
    }

    pub(super) fn lay_out(&self, drawing: &mut Drawing) {
        const FEW: usize = 8;
        const LONG: f64 = 200.0;
        self.draw_key(drawing, self.key());
        let names = &self.rows.labels;
        let repeats_long_names = !self.rows.ordered
            && *names == self.columns.labels
            && (FEW..=MOST_NAMES).contains(&names.len())
            && Font::TICK.widest(names) > LONG;
        if repeats_long_names { self.lay_out_numbered(drawing) } else { self.draw_runs(drawing) }
    }

    /// With the names numbered, and only their numbers on the columns. Where they would crowd out the
    /// squares, the rows too have numbers, and the names follow.
    fn lay_out_numbered(&self, drawing: &mut Drawing) {
        let numbers: Vec<String> = (1..=self.rows.labels.len()).map(|number| number.to_string()).collect();
        let names: Vec<String> =
            numbers.iter().zip(&self.rows.labels).map(|(number, name)| format!("{number}. {name}")).collect();
        let is_crowded = RowLabels::fit(&names, drawing).lines() > 2;
        let columns = Steps {
            title: format!("{}, by number", self.columns.title),
            labels: numbers.clone(),
            ordered: false,
        };
        let rows = Steps { labels: if is_crowded { numbers } else { names.clone() }, ..self.rows.clone() };
        Self { columns, rows, ..self.clone() }.draw_runs(drawing);
        for name in names.iter().filter(|_| is_crowded) {
            drawing.paragraph(name, Font::TICK);
        }
    }

    /// Columns that have no room beside each other go on below, and so do rows that have none on a sheet of paper.
    fn draw_runs(&self, drawing: &mut Drawing) {
        let [columns, rows] = self.drawn();
        let y_labels = RowLabels::fit(rows.iter().map(|&at| &self.rows.labels[at]), drawing);
        let room = match self.has_room_for_figures() {
            true => least_room(SMALLEST_FIGURES, self.values().map(|value| self.figure(value, 0.0))),
            false => 0.0,
        };
        let room = if self.columns.ordered { room } else { room.max(TWO_DIGITS) };
        for columns in runs(&columns, room, y_labels.width(), drawing) {
            for run in runs_of_rows(rows.len(), y_labels.height()) {
                self.draw_run(drawing, columns, (&rows, run), &y_labels, room);
            }
        }
    }

    /// It has a run of the rows that are drawn. `room` is the least width of a square.
    fn draw_run(
        &self,
        drawing: &mut Drawing,
        columns: &[usize],
        (rows, run): (&[usize], Range<usize>),
        y_labels: &RowLabels,
        room: f64,
    ) {
        let rows = &rows[run.clone()];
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
        let tallest = (TALLEST_PLOT / rows.len() as f64).min(32.0);
        let row_height =
            |width: f64| (width / columns.len() as f64 * 0.7).min(tallest).max(y_labels.height()).round();
        let plots = layout.draw(drawing, &titles, |width| (rows.len() as f64 * row_height(width)).max(72.0));
        for (panel, plot) in plots.into_iter().enumerate() {
            y_labels.draw_some(run.clone(), drawing, plot);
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
