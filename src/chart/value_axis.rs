//! Scales of values: where a value lies, and which ones to mark.

use super::colour::{Colour, GRID, RULE};
use super::drawing::{Area, Drawing};
use super::text::{Align, Font};
use crate::format::{Scale, brief};
use crate::value::round_steps;

/// Always finite, with `low` below `high`.
#[derive(Clone, Copy, Debug)]
pub struct ValueAxis {
    low: f64,
    high: f64,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Linear,
    /// The ends are powers of ten. If there is a zero, it stands in for the lowest.
    Log {
        zero: bool,
    },
}

impl ValueAxis {
    pub const RATE: Self = Self { low: 0.0, high: 1.0, kind: Kind::Linear };

    /// A linear scale that holds 0 and all of `values`, and ends on round figures.
    pub fn linear(values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values.into_iter().chain([0.0]));
        let high = if high - low < 1e-12 { low + 1.0 } else { high };
        // A wider scale may get coarser ticks, which must then reach its ends too.
        Self { low, high, kind: Kind::Linear }.widened_to_ticks().widened_to_ticks()
    }

    fn widened_to_ticks(self) -> Self {
        let [first, second, ..] = self.ticks()[..] else { return self };
        let step = second - first;
        Self {
            low: (self.low / step + 1e-9).floor() * step,
            high: (self.high / step - 1e-9).ceil() * step,
            ..self
        }
    }

    /// A logarithmic scale for `values`, or `None` unless they span a factor of 30 with none below 0.
    pub fn log(values: impl IntoIterator<Item = f64> + Clone) -> Option<Self> {
        const MOST_DECADES: f64 = 9.0;
        let least = extent(values.clone()).0;
        let (low, high) = extent(values.into_iter().filter(|&value| value > 0.0));
        if least < 0.0 || high < low * 30.0 {
            return None;
        }
        let high = (high.log10() - 1e-9).ceil();
        let low = (low.log10() + 1e-9).floor().max(high - MOST_DECADES);
        let zero = least == 0.0;
        Some(Self { low: low - f64::from(u8::from(zero)), high, kind: Kind::Log { zero } })
    }

    pub fn is_log(self) -> bool {
        self.kind != Kind::Linear
    }

    /// Where `value` lies, from 0 at the low end to 1 at the high end.
    pub fn place(self, value: f64) -> f64 {
        let value = if self.is_log() { value.max(f64::MIN_POSITIVE).log10() } else { value };
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// The height of `value` in a plot.
    pub fn height(self, value: f64, plot: Area) -> f64 {
        plot.bottom() - self.place(value) * plot.height
    }

    pub fn ticks(self) -> Vec<f64> {
        match self.kind {
            Kind::Linear if (self.low, self.high) == (0.0, 1.0) => vec![0.0, 0.25, 0.5, 0.75, 1.0],
            Kind::Linear => {
                const MOST_GAPS: f64 = 6.0;
                let step =
                    round_steps((self.high - self.low) / MOST_GAPS * (1.0 - 1e-9)).next().unwrap_or(f64::MAX);
                let (first, last) =
                    ((self.low / step - 1e-9).ceil() as i64, (self.high / step + 1e-9).floor() as i64);
                (first..=last).map(|tick| tick as f64 * step).collect()
            }
            Kind::Log { zero } => (self.low as i32..=self.high as i32)
                .map(|power| if zero && power == self.low as i32 { 0.0 } else { 10_f64.powi(power) })
                .collect(),
        }
    }

    /// The room that [`ValueAxis::draw_grid`] needs to the left of a plot.
    pub fn label_width(self, unit: Scale) -> f64 {
        Font::TICK.widest(self.ticks().into_iter().map(|tick| tick_label(tick, unit))) + 8.0
    }

    /// Rules a plot, and labels the rules on its left.
    pub fn draw_grid(self, drawing: &mut Drawing, plot: Area, unit: Scale) {
        for tick in self.ticks() {
            let y = self.height(tick, plot);
            let rule = Area { y: y - 0.5, height: 1.0, ..plot };
            drawing.block(rule, rule_colour(tick, unit));
            drawing.text(tick_label(tick, unit), (plot.x - 6.0, y), Font::TICK, Align::Right);
        }
    }

    /// How far across a plot `value` lies.
    pub fn across(self, value: f64, plot: Area) -> f64 {
        plot.x + self.place(value) * plot.width
    }

    /// Rules a plot from top to bottom, and labels the rules below it.
    pub fn draw_upright_grid(self, drawing: &mut Drawing, plot: Area, unit: Scale) {
        let ticks = self.ticks();
        let widest = Font::TICK.widest(ticks.iter().map(|&tick| tick_label(tick, unit))) + 6.0;
        let stride = (widest * (ticks.len() as f64 - 1.0) / plot.width).ceil().max(1.0) as usize;
        for tick in ticks.into_iter().step_by(stride) {
            let (x, label) = (self.across(tick, plot), tick_label(tick, unit));
            drawing.block(Area { x: x - 0.5, width: 1.0, ..plot }, rule_colour(tick, unit));
            let x = x.min(plot.right() + 8.0 - Font::TICK.width(&label) / 2.0);
            drawing.text(label, (x, plot.bottom() + 10.0), Font::TICK, Align::Centre);
        }
    }
}

fn rule_colour(tick: f64, unit: Scale) -> Colour {
    if tick == 0.0 || (unit == Scale::Rate && tick == 0.5) { RULE } else { GRID }
}

/// A tick's value; the axis's title gives the miles.
pub fn tick_label(tick: f64, unit: Scale) -> String {
    match unit {
        Scale::Rate => format!("{}%", Scale::Number.show(tick * 100.0)),
        _ if tick.abs() >= 1e6 => brief(Scale::Number, tick),
        _ => Scale::Number.show(tick),
    }
}

/// The least and greatest finite values; infinities the wrong way round if there are none.
pub fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
}
