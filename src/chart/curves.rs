//! Curves: a metric along one axis, with its intervals.

use std::f64::consts::TAU;

use super::colour::{Colour, LINES, PAPER};
use super::drawing::{Area, Drawing, Position};
use super::labels::NAME_ROOM;
use super::layout::{Layout, legend, runs, step_middle, value_title};
use super::value_axis::{ValueAxis, extent};
use super::{Panel, Steps};
use crate::analysis::spread;
use crate::format::Scale;

#[derive(Clone, Debug)]
pub struct Curves {
    pub metric: String,
    pub unit: Scale,
    pub steps: Steps,
    /// What tells the series apart, for the legend.
    pub legend: String,
    /// Every panel has the same series, in the same order.
    pub panels: Vec<Panel<Vec<Series>>>,
}

#[derive(Clone, Debug)]
pub struct Series {
    /// A lone series needs no name.
    pub name: String,
    /// One for each step; `None` leaves a gap.
    pub points: Vec<Option<Point>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

impl Curves {
    /// Past this many series, colours and markers repeat.
    pub const MOST_SERIES: usize = LINES.len();
    /// Of a longer axis, only evenly spaced values are drawn.
    pub const MOST_STEPS: usize = 201;

    pub(super) fn how_to_read(&self) -> String {
        let mut text = match self.steps.ordered {
            true => format!("The steeper a line, the more a step of {} changes.", self.steps.title),
            false => "Each mark is one situation.".to_owned(),
        };
        if self.points().any(|point| point.interval.is_some_and(|(low, high)| low < high)) {
            let shape = if self.steps.ordered { "band" } else { "bar" };
            text += &format!(" The {shape} is the 95% interval, and may be too small to see.");
        }
        if self.scale().is_log() {
            text += " The scale is logarithmic: each line of the grid is ten times the last.";
        }
        text
    }

    pub(super) fn lay_out(&self, drawing: &mut Drawing) {
        let names: Vec<&str> =
            self.panels.iter().take(1).flat_map(|panel| &panel.data).map(|s| &*s.name).collect();
        if names.iter().any(|name| !name.is_empty()) {
            legend(drawing, &self.legend, &names, |drawing, series, (x, y)| {
                drawing.line([(x - 11.0, y), (x + 11.0, y)], colour(series), 2.0);
                marker(drawing, series, (x, y));
            });
        }
        let scale = self.scale();
        let steps = spread(self.steps.labels.len(), Self::MOST_STEPS);
        let room = if self.steps.ordered { 0.0 } else { NAME_ROOM };
        for steps in runs(&steps, room, scale.label_width(self.unit), drawing) {
            self.draw_run(drawing, steps, scale);
        }
    }

    fn draw_run(&self, drawing: &mut Drawing, steps: &[usize], scale: ValueAxis) {
        let x_labels: Vec<String> = steps.iter().map(|&step| self.steps.labels[step].clone()).collect();
        let layout = Layout {
            x_title: &self.steps.title,
            y_title: &value_title(&self.metric, self.unit, scale.is_log()),
            x_labels: &x_labels,
            y_label_width: scale.label_width(self.unit),
            plot_width: (220.0, (steps.len() as f64 * 160.0).max(320.0)),
        };
        let titles: Vec<&str> = self.panels.iter().map(|panel| &*panel.title).collect();
        let plots = layout.draw(drawing, &titles, |width| (width * 0.6).clamp(190.0, 280.0));
        for (panel, plot) in self.panels.iter().zip(plots) {
            scale.draw_grid(drawing, plot, self.unit);
            for (index, series) in panel.data.iter().enumerate() {
                let points: Vec<Option<Point>> = (steps.iter())
                    .map(|&step| series.points.get(step).copied().flatten().filter(|p| p.value.is_finite()))
                    .collect();
                let curve = Curve { index, points, plot, scale };
                if self.steps.ordered {
                    curve.draw_line(drawing)
                } else {
                    curve.draw_marks(drawing, panel.data.len())
                }
            }
        }
    }

    fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        self.panels.iter().flat_map(|panel| &panel.data).flat_map(|series| series.points.iter().flatten())
    }

    fn scale(&self) -> ValueAxis {
        let values = self.points().map(|point| point.value);
        let ends = self.points().filter_map(|point| point.interval).flat_map(<[f64; 2]>::from);
        let linear = || ValueAxis::linear(values.clone().chain(ends.clone()));
        match self.unit {
            Scale::Rate if extent(values.clone()).1 > 0.35 => ValueAxis::RATE,
            Scale::Miles => ValueAxis::log(values.clone()).unwrap_or_else(linear),
            _ => linear(),
        }
    }
}

/// One series in one plot.
struct Curve {
    index: usize,
    points: Vec<Option<Point>>,
    plot: Area,
    scale: ValueAxis,
}

impl Curve {
    fn at(&self, step: usize, value: f64) -> Position {
        (step_middle(step, self.points.len(), self.plot), self.scale.height(value, self.plot))
    }

    /// The unbroken stretches of steps for which `part` gives something.
    fn stretches<T: Copy>(&self, part: impl Fn(Point) -> Option<T>) -> Vec<Vec<(usize, T)>> {
        let parts: Vec<_> =
            self.points.iter().enumerate().map(|(step, &p)| Some((step, part(p?)?))).collect();
        let stretches =
            parts.split(Option::is_none).map(|stretch| stretch.iter().flatten().copied().collect());
        stretches.filter(|stretch: &Vec<_>| !stretch.is_empty()).collect()
    }

    fn draw_line(&self, drawing: &mut Drawing) {
        for stretch in self.stretches(|point| point.interval) {
            if stretch.iter().any(|&(step, (low, high))| self.at(step, low).1 - self.at(step, high).1 > 2.0) {
                let lows = stretch.iter().map(|&(step, (low, _))| self.at(step, low));
                let highs = stretch.iter().rev().map(|&(step, (_, high))| self.at(step, high));
                drawing.polygon(lows.chain(highs).collect(), colour(self.index), 0.2);
            }
        }
        let stride = (self.points.len() as f64 * 14.0 / self.plot.width).ceil().max(1.0) as usize;
        for stretch in self.stretches(|point| Some(point.value)) {
            let line: Vec<Position> = stretch.into_iter().map(|(step, value)| self.at(step, value)).collect();
            drawing.line(line.clone(), colour(self.index), 2.0);
            for &at in line.iter().step_by(stride) {
                marker(drawing, self.index, at);
            }
        }
    }

    /// Sets the marks of all `series` side by side within each step.
    fn draw_marks(&self, drawing: &mut Drawing, series: usize) {
        let apart = (self.plot.width / self.points.len() as f64 / (series + 1) as f64).min(14.0);
        let shift = (self.index as f64 - (series as f64 - 1.0) / 2.0) * apart;
        for (step, point) in self.stretches(Some).into_iter().flatten() {
            let at = |value| (self.at(step, value).0 + shift, self.at(step, value).1);
            if let Some((low, high)) = point.interval {
                drawing.line([at(low), at(high)], colour(self.index), 2.0);
            }
            marker(drawing, self.index, at(point.value));
        }
    }
}

fn colour(series: usize) -> Colour {
    LINES[series % LINES.len()]
}

/// A disc, a square, a triangle or a diamond; then the same again, hollow.
fn marker(drawing: &mut Drawing, series: usize, (x, y): Position) {
    let (corners, turn, radius) = [(12, 0.0, 3.6), (4, 0.5, 4.6), (3, 0.0, 5.2), (4, 0.0, 4.8)][series % 4];
    let outline = |radius: f64| {
        let angles = (0..corners).map(|corner| (f64::from(corner) + turn) * TAU / f64::from(corners));
        angles.map(|angle| (x + radius * angle.sin(), y - radius * angle.cos())).collect()
    };
    drawing.polygon(outline(radius), colour(series), 1.0);
    if series % LINES.len() >= 4 {
        drawing.polygon(outline(radius * 0.55), PAPER, 1.0);
    }
}
