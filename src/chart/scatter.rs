//! Score against cost, with the trend.

use super::colour::{LINES, MARK, MUTED};
use super::drawing::{Area, Drawing, Position};
use super::layout::{Layout, legend, value_title};
use super::text::{Align, Font};
use super::value_axis::ValueAxis;
use crate::format::Scale;

#[derive(Clone, Debug)]
pub struct Scatter {
    pub cost: String,
    pub metric: String,
    pub unit: Scale,
    /// The first have the first claim on room for a label.
    pub dots: Vec<Dot>,
    /// Costs and scores, by rising cost. It is empty if there is no trend.
    pub trend: Vec<(f64, f64)>,
}

#[derive(Clone, Debug)]
pub struct Dot {
    pub label: String,
    /// Its cost and score.
    pub place: (f64, f64),
    pub stands_out: bool,
}

impl Scatter {
    /// Of more options, only those that stand out are named.
    const MOST_NAMED: usize = 30;

    pub(super) fn how_to_read(&self) -> String {
        let named = if self.dots.len() > Self::MOST_NAMED { "Those off the trend are" } else { "They are" };
        let trend = if self.trend.is_empty() {
            ""
        } else {
            " The line is the trend: the score that is usual at each cost."
        };
        format!("Each mark is an option. {named} named where there is room.{trend}")
    }

    pub(super) fn lay_out(&self, drawing: &mut Drawing) {
        if self.dots.iter().any(|dot| dot.stands_out) {
            legend(drawing, "", &["near the trend", "off it"], |drawing, entry, at| {
                mark(drawing, at, entry == 1)
            });
        }
        let (costs, scores) =
            (self.dots.iter().map(|dot| dot.place.0), self.dots.iter().map(|dot| dot.place.1));
        let across = ValueAxis::log(costs.clone()).unwrap_or_else(|| ValueAxis::linear(costs));
        let up = match self.unit {
            Scale::Rate if scores.clone().any(|score| score > 0.35) => ValueAxis::RATE,
            _ => ValueAxis::linear(scores),
        };
        let layout = Layout {
            x_title: &value_title(&self.cost, Scale::Number, across.is_log()),
            y_title: &value_title(&self.metric, self.unit, false),
            x_labels: &[],
            y_label_width: up.label_width(self.unit),
            plot_width: (1.0, f64::INFINITY),
        };
        let plot = layout.draw(drawing, &[""], |width| (width * 0.5).clamp(280.0, 380.0))[0];
        up.draw_grid(drawing, plot, self.unit);
        across.draw_upright_grid(drawing, plot, Scale::Number);
        let at = |(cost, score): (f64, f64)| (across.across(cost, plot), up.height(score, plot));
        let is_inside = |point: &&(f64, f64)| up.place(point.1) > 0.0 && up.place(point.1) < 1.0;
        let trend: Vec<Position> = self.trend.iter().filter(is_inside).copied().map(at).collect();
        if trend.len() > 1 {
            drawing.line(trend, MUTED, 1.5);
        }
        self.dots.iter().rev().for_each(|dot| mark(drawing, at(dot.place), dot.stands_out));
        self.draw_names(drawing, plot, at);
    }

    /// Each name goes to the first side of its mark on which it covers nothing.
    fn draw_names(&self, drawing: &mut Drawing, plot: Area, at: impl Fn((f64, f64)) -> Position) {
        let named: Vec<&Dot> =
            self.dots.iter().filter(|dot| dot.stands_out || self.dots.len() <= Self::MOST_NAMED).collect();
        let labels: Vec<&str> = named.iter().map(|dot| &*dot.label).collect();
        let around = |(x, y): Position| Area { x: x - 4.0, y: y - 4.0, width: 8.0, height: 8.0 };
        let mut taken: Vec<Area> = self.dots.iter().map(|dot| around(at(dot.place))).collect();
        for (dot, lines) in named.iter().zip(Font::TICK.wrap_apart(&labels, (plot.width * 0.4).min(200.0), 4))
        {
            let ((x, y), width, height) =
                (at(dot.place), Font::TICK.widest(&lines), lines.len() as f64 * Font::TICK.leading());
            let corners = [
                (x + 7.0, y - height / 2.0),
                (x - 7.0 - width, y - height / 2.0),
                (x - width / 2.0, y - 6.0 - height),
                (x - width / 2.0, y + 6.0),
                (x + 3.0, y + 5.0),
                (x - 3.0 - width, y - 5.0 - height),
            ];
            let is_free = |own: &Area| {
                let overlaps = |other: &Area| {
                    own.x < other.right()
                        && other.x < own.right()
                        && own.y < other.bottom()
                        && other.y < own.bottom()
                };
                let is_inside = own.x >= plot.x
                    && own.right() <= plot.right() + 8.0
                    && own.y >= plot.y - 8.0
                    && own.bottom() <= plot.bottom() + 5.0;
                is_inside && !taken.iter().any(overlaps)
            };
            if let Some(area) = corners.map(|(x, y)| Area { x, y, width, height }).into_iter().find(is_free) {
                drawing.lines(
                    &lines,
                    area.middle(),
                    Font::TICK.coloured(if dot.stands_out { MARK } else { MUTED }),
                    Align::Centre,
                );
                taken.push(area);
            }
        }
    }
}

/// A square, or a larger diamond for what stands out.
fn mark(drawing: &mut Drawing, (x, y): Position, stands_out: bool) {
    match stands_out {
        true => drawing.polygon(vec![(x, y - 5.5), (x + 5.5, y), (x, y + 5.5), (x - 5.5, y)], MARK, 1.0),
        false => drawing.block(Area { x: x - 2.5, y: y - 2.5, width: 5.0, height: 5.0 }, LINES[0]),
    }
}
