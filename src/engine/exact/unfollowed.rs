//! The account of what the exact engine leaves unfollowed: its chance, and what it could have given.

use super::magnitudes::largest_counted;
use super::stepping::share;
use crate::engine::compile::bounds;
use crate::engine::dice::Depth;
use crate::engine::intervals::Start;
use crate::engine::kernel::{Kernel, Readout};
use crate::engine::span::{Bounds, Span};
use crate::engine::states::{StateId, States};
use crate::engine::tally::Histogram;
use crate::lang::program::{Bits, Type};
use crate::value::Distance;

/// The weight of all contests together. A power of two changes no digit of a chance, and this one
/// leaves room below for chances down to [`Depth::MOST`].
pub const CERTAIN: f64 = (1u128 << 127) as f64;

pub struct Unfollowed {
    depth: Depth,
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
        Self {
            depth,
            weight: 0.0,
            allowance: depth.share_of(CERTAIN),
            starts: Vec::new(),
            is_anywhere: false,
        }
    }

    /// Rounded up, so that it is 0 only if everything was followed.
    pub fn chance(&self) -> f64 {
        if self.weight > 0.0 { (self.weight / CERTAIN).next_up() } else { 0.0 }
    }

    /// Whether loops were cut short, and nothing else.
    pub fn is_only_in_loops(&self) -> bool {
        self.weight > 0.0 && !self.is_anywhere
    }

    /// Takes note of a share of some weight, which may be none.
    #[inline]
    pub fn add_share(&mut self, weight: f64, chance: f64) {
        if chance > 0.0 {
            self.weight += share(weight, chance);
            self.is_anywhere = true;
        }
    }

    /// The share of its weight that a cycle may leave, if it is too tangled to be solved outright.
    pub fn negligible(&self) -> f64 {
        self.depth.share_of(1e-5)
    }

    /// The weight that loops may leave at one time. It is a small share of what they may still leave,
    /// so that no number of times can use that up.
    pub fn may_leave(&self) -> f64 {
        self.allowance / 256.0
    }

    /// The least of some weights at the start of a loop's pass that must be followed, if only `caution`
    /// times the usual may be left. The others are allowed for, and may be given to [`Self::leave`].
    pub fn least_followed(
        &mut self,
        weights: impl ExactSizeIterator<Item = f64> + Clone,
        caution: f64,
    ) -> f64 {
        let (most, total) = (self.may_leave() * caution, weights.clone().sum::<f64>());
        let least = if total <= most { f64::INFINITY } else { most / weights.len() as f64 };
        self.allowance -= weights.filter(|&weight| weight < least).sum::<f64>();
        least
    }

    /// For weight that was allowed for, and is followed after all.
    pub fn take_back(&mut self, weight: f64) {
        self.allowance += weight;
    }

    /// Leaves weight at some states at the start of a block. `shifts` are variables, with what they lack in `states`.
    pub fn leave(
        &mut self,
        block: usize,
        states: &States,
        left: &[(StateId, f64)],
        shifts: impl IntoIterator<Item = (usize, Bits)>,
    ) {
        if left.is_empty() {
            return;
        }
        self.weight += left.iter().map(|&(_, weight)| weight).sum::<f64>();
        let span = |variable| Span::around(states.values(variable, left.iter().map(|&(state, _)| state)));
        let mut spans: Vec<_> = (0..states.width()).map(span).collect();
        shifts.into_iter().for_each(|(variable, by)| spans[variable] = spans[variable].plus(Span::only(by)));
        match self.starts.iter_mut().find(|start| start.0 == block) {
            Some((_, known)) => {
                known.iter_mut().zip(spans).for_each(|(known, span)| *known = known.hull(span))
            }
            None => self.starts.push((block, spans)),
        }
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
