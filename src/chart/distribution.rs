//! The distribution of a number or distance in one situation, led by its median and 90th percentile.

use super::colour::{BAR, INK, MARK};
use super::drawing::{Area, Drawing};
use super::layout::{Layout, legend, step_middle, swatch, value_title};
use super::text::{Align, Font};
use super::value_axis::{ValueAxis, extent, tick_label};
use crate::format::{Scale, brief};
use crate::value::round_steps;

#[derive(Clone, Debug)]
pub struct Distribution {
    pub measure: String,
    pub unit: Scale,
    /// Each value with its share of the contests, rising.
    pub values: Vec<(f64, f64)>,
    pub median: f64,
    pub p90: f64,
}

const MOST_BARS: usize = 60;

/// How values are gathered into bars, which are numbered upwards.
#[derive(Clone, Copy)]
enum Bins {
    /// A bar for each half of a power of ten, around 1, 3, 10, 30 and so on; 0 has the bar before.
    Log { zero: i64 },
    /// Bars of one width. The last also holds what lies past it.
    Linear { width: f64, last: i64 },
}

impl Distribution {
    pub(super) fn how_to_read(&self) -> String {
        let bars = match self.bins() {
            Bins::Log { .. } => {
                "Each bar is the share of contests with the values in its label, about three times those of the bar before."
            }
            Bins::Linear { .. } => "Each bar is the share of contests with the values in its label.",
        };
        format!(
            "{bars} At least half are at or below the median, and nine in ten at or below the 90th percentile."
        )
    }

    pub(super) fn lay_out(&self, drawing: &mut Drawing) {
        let bins = self.bins();
        let [first, last] =
            [self.values.first(), self.values.last()].map(|end| end.map_or(0, |end| bins.bar(end.0)));
        let mut shares = vec![0.0; (last - first + 1) as usize];
        let step = |value: f64| (bins.bar(value).clamp(first, last) - first) as usize;
        for &(value, share) in &self.values {
            shares[step(value)] += share;
        }
        let mut labels: Vec<String> = (first..=last).map(|bar| bins.label(bar)).collect();
        for held in self.values.chunk_by(|a, b| step(a.0) == step(b.0)) {
            let [least, most] = [held[0].0, held[held.len() - 1].0];
            let is_tail = matches!(bins, Bins::Linear { width, last } if most >= (last + 1) as f64 * width);
            labels[step(least)] = match [least, most].map(|value| tick_label(value, Scale::Number)) {
                [least, _] if is_tail => least + "+",
                [only, _] if held.len() == 1 => only,
                [least, most] if least == most => format!("about {least}"),
                [least, most] => format!("{least} to {most}"),
            };
        }

        let marks = [("median", self.median), ("90th percentile", self.p90)];
        let names = marks.map(|(name, value)| format!("{name} {}", self.unit.show(value)));
        legend(drawing, "", &[&names[0], &names[1], "share of contests"], |drawing, entry, at| match entry {
            0 | 1 => pointer(drawing, (at.0, at.1 + 5.0), entry),
            _ => swatch(drawing, at, BAR),
        });
        let tallest = extent(shares.iter().copied()).1;
        let scale = ValueAxis::linear([(tallest * 1.25).min(1.0)]);
        drawing.row(if tallest > 0.8 { 30.0 } else { 0.0 });
        let layout = Layout {
            x_title: &value_title(&self.measure, self.unit, matches!(bins, Bins::Log { .. })),
            y_title: "share of contests",
            x_labels: &labels,
            y_label_width: scale.label_width(Scale::Rate),
            plot_width: (1.0, (shares.len() as f64 * 90.0).max(300.0)),
        };
        let plot = layout.draw(drawing, &[""], |_| 220.0)[0];
        scale.draw_grid(drawing, plot, Scale::Rate);
        let tops = draw_bars(drawing, &shares, scale, plot);
        for (mark, &(_, value)) in marks.iter().enumerate() {
            let shared = if step(self.median) == step(self.p90) { mark as f64 * 12.0 - 6.0 } else { 0.0 };
            let x = step_middle(step(value), shares.len(), plot) + shared;
            pointer(drawing, (x, tops[step(value)] - 3.0), mark);
        }
    }

    fn bins(&self) -> Bins {
        let values = self.values.iter().map(|&(value, _)| value);
        if self.unit == Scale::Miles && ValueAxis::log(values.clone()).is_some() {
            let least = values.clone().find(|&value| value > 0.0).unwrap_or(1.0);
            return Bins::Log { zero: half_decade(least) - 1 };
        }
        // The rarest thousandth shares the last bar, or an exploding die's tail would take most of the chart.
        let mut beyond = 0.0;
        let tail = self.values.iter().rev().find(|&&(_, share)| {
            beyond += share;
            beyond > 0.001
        });
        let (low, high) = (values.clone().next().unwrap_or(0.0), tail.map_or(0.0, |&(value, _)| value));
        let are_whole = values.clone().all(|value| value.fract() == 0.0);
        // Values in even steps, such as quarters, would fall unevenly into bars of a round width.
        let gap = self.values.windows(2).map(|pair| pair[1].0 - pair[0].0).reduce(f64::min);
        let step = gap.filter(|gap| {
            !are_whole && values.clone().all(|value| (value / gap - (value / gap).round()).abs() < 1e-9)
        });
        let mut widths = step.into_iter().chain(round_steps(if are_whole { 1.0 } else { 1e-6 }));
        let width = widths.find(|width| (high - low) / width < MOST_BARS as f64).unwrap_or(f64::MAX);
        Bins::Linear { width, last: Bins::Linear { width, last: i64::MAX - 1 }.bar(high.max(low)) }
    }
}

/// The median's solid arrowhead, or the 90th percentile's hollow one, with its tip at a position.
fn pointer(drawing: &mut Drawing, (x, y): (f64, f64), mark: usize) {
    let corners = [(x, y), (x - 5.0, y - 10.0), (x + 5.0, y - 10.0)];
    match mark {
        0 => drawing.polygon(corners.into(), INK, 1.0),
        _ => drawing.line([corners[0], corners[1], corners[2], corners[0]], MARK, 1.5),
    }
}

/// Draws the bars, with their shares where there is room, and returns how high each reaches.
fn draw_bars(drawing: &mut Drawing, shares: &[f64], scale: ValueAxis, plot: Area) -> Vec<f64> {
    let room = plot.width / shares.len() as f64;
    let draw = |(step, &share): (usize, &f64)| {
        let (x, y) = (step_middle(step, shares.len(), plot), scale.height(share, plot));
        drawing.block(Area { x: x - room * 0.42, y, width: room * 0.84, height: plot.bottom() - y }, BAR);
        if room < 28.0 || share == 0.0 {
            return y;
        }
        drawing.text(brief(Scale::Rate, share), (x, y - 8.0), Font::TICK, Align::Centre);
        y - 14.0
    };
    shares.iter().enumerate().map(draw).collect()
}

impl Bins {
    fn bar(self, value: f64) -> i64 {
        match self {
            Self::Log { zero } if value <= 0.0 => zero,
            Self::Log { .. } => half_decade(value),
            Self::Linear { width, last } => ((value / width + 1e-9).floor() as i64).min(last),
        }
    }

    /// For a bar that holds nothing.
    fn label(self, bar: i64) -> String {
        let value = match self {
            Self::Log { zero } if bar == zero => 0.0,
            Self::Log { .. } => 10_f64.powi(bar.div_euclid(2) as i32) * if bar % 2 == 0 { 1.0 } else { 3.0 },
            Self::Linear { width, .. } => bar as f64 * width,
        };
        tick_label(value, Scale::Number)
    }
}

fn half_decade(value: f64) -> i64 {
    (value.log10() * 2.0).round() as i64
}
