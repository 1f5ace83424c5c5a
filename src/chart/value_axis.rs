//! Scales of values: where a value lies, and which ones to mark.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::colour::{GRID, RULE};
use super::drawing::{Area, Drawing};
use super::figures::brief;
use super::text::{Align, Font};
use crate::format::Scale;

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
            Kind::Linear => RangedCoordf64::from(self.low..self.high).key_points(7),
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
            let stands_out = tick == 0.0 || (unit == Scale::Rate && tick == 0.5);
            let rule = Area { y: y - 0.5, height: 1.0, ..plot };
            drawing.block(rule, if stands_out { RULE } else { GRID });
            drawing.text(tick_label(tick, unit), (plot.x - 6.0, y), Font::TICK, Align::Right);
        }
    }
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
