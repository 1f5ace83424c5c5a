//! The account of what the exact engine leaves unfollowed: its chance, and what it could have given.

use super::magnitudes::largest_counted;
use super::states::States;
use crate::engine::compile::bounds;
use crate::engine::dice::Depth;
use crate::engine::intervals::Start;
use crate::engine::kernel::{Kernel, Readout};
use crate::engine::span::{Bounds, Span};
use crate::engine::tally::Histogram;
use crate::lang::program::Type;
use crate::value::Distance;

/// The weight of all contests together. A power of two changes no digit of a chance, and this one
/// leaves room below for chances down to [`Depth::MOST`].
pub const CERTAIN: f64 = (1u128 << 127) as f64;

pub struct Unfollowed {
    weight: f64,
    /// The weight that loops may still leave.
    allowance: f64,
    /// For each block at which states were left, the spans of their values.
    starts: Vec<Start>,
    /// Whether some were left within a block, so that they are known only as contests from the start.
    is_anywhere: bool,
}

impl Unfollowed {
    pub fn new(depth: Depth) -> Self {
        Self { weight: 0.0, allowance: depth.share_of(CERTAIN), starts: Vec::new(), is_anywhere: false }
    }

    /// Rounded up, so that it is 0 only if everything was followed.
    pub fn chance(&self) -> f64 {
        if self.weight > 0.0 { (self.weight / CERTAIN).next_up() } else { 0.0 }
    }

    /// Whether loops were cut short, and nothing else.
    pub fn is_only_in_loops(&self) -> bool {
        self.weight > 0.0 && !self.is_anywhere
    }

    pub fn add(&mut self, weight: f64) {
        self.weight += weight.max(f64::MIN_POSITIVE);
        self.is_anywhere = true;
    }

    /// Leaves the unlikeliest states at the start of a loop's pass, and gives the least weight of the others.
    pub fn prune(&mut self, block: usize, states: &States) -> f64 {
        // Each drop takes a small share of what is left, so no number of them can use it up.
        let share = self.allowance / 256.0;
        let total: f64 = states.weights.iter().sum();
        let least = if total <= share { f64::INFINITY } else { share / states.len() as f64 };
        let left: Vec<usize> = (0..states.len()).filter(|&state| states.weights[state] < least).collect();
        if !left.is_empty() {
            let weight: f64 = left.iter().map(|&state| states.weights[state]).sum();
            (self.allowance, self.weight) = (self.allowance - weight, self.weight + weight);
            let spans =
                states.columns.iter().map(|column| Span::around(left.iter().map(|&state| column[state])));
            match self.starts.iter_mut().find(|start| start.0 == block) {
                Some((_, known)) => {
                    known.iter_mut().zip(spans).for_each(|(known, span)| *known = known.hull(span))
                }
                None => self.starts.push((block, spans.collect())),
            }
        }
        least
    }

    /// Tells each histogram what these contests could have given, and so what its bounds are.
    pub fn account_in(&self, histograms: &mut [Histogram], kernel: &Kernel, types: &[Type], max_passes: u32) {
        let onward: Vec<Option<Bounds>> = match self.is_anywhere {
            true => kernel.readouts.iter().map(|readout| Some(readout.as_ref()?.bounds)).collect(),
            false => bounds::onward(kernel, &[], &self.starts, types),
        };
        let ranges = ranges(&onward, kernel, types, max_passes);
        for ((histogram, onward), range) in histograms.iter_mut().zip(onward).zip(ranges) {
            let followed = histogram.bins.first().zip(histogram.bins.last());
            let followed =
                followed.map(|(first, last)| Bounds { low: Some(first.low), high: Some(last.high) });
            let either = |a: Bounds, b: Bounds| Bounds {
                low: a.low.zip(b.low).map(|(a, b)| a.min(b)),
                high: a.high.zip(b.high).map(|(a, b)| a.max(b)),
            };
            histogram.bounds = followed.into_iter().chain(onward).reduce(either).unwrap_or_default();
            histogram.unfollowed = range;
        }
    }
}

/// Each measure's bounds, with the limits of its kind where the rules set none. Past those, a
/// contest ends in an error and gives nothing.
pub fn ranges(
    bounds: &[Option<Bounds>],
    kernel: &Kernel,
    types: &[Type],
    max_passes: u32,
) -> Vec<Option<(f64, f64)>> {
    let decimals = std::cell::LazyCell::new(|| largest_counted(kernel, max_passes));
    let limit = |readout: &Readout, ty: &Type| match ty {
        Type::Decimal => decimals[readout.counter],
        Type::Distance => Distance::MAX.miles(),
        _ => -f64::from(i32::MIN),
    };
    let range = |((bounds, readout), ty): ((&Option<Bounds>, &Option<Readout>), _)| {
        let (Bounds { low, high }, readout) = ((*bounds)?, readout.as_ref()?);
        Some((low.unwrap_or_else(|| -limit(readout, ty)), high.unwrap_or_else(|| limit(readout, ty))))
    };
    bounds.iter().zip(&kernel.readouts).zip(types).map(range).collect()
}
