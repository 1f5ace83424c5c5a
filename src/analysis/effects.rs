//! What matters most: how far each axis moves a metric.

use super::readings::{Reading, Readings};
use super::space::{Dimension, Space};
use crate::stats::{compare, equal};

pub struct Effect {
    /// A position among the space's dimensions.
    pub dimension: usize,
    /// The metric at each step, averaged over the lines that have an interval at every step.
    pub averages: Vec<Reading>,
    /// How many lines those are.
    pub lines: usize,
    /// The steps with the lowest and the highest average, if those differ by more than chance.
    pub swing: Option<(usize, usize)>,
    /// The largest difference within one line that is more than chance.
    pub most: Option<f64>,
}

impl Effect {
    /// Every axis's effect, the largest first.
    pub fn all(space: &Space, readings: &Readings) -> Vec<Self> {
        let of = |(index, dimension)| Self::of(index, dimension, readings);
        let mut effects: Vec<Self> = space.dimensions.iter().enumerate().map(of).collect();
        let most = |effect: &Self| effect.most.unwrap_or_default();
        effects.sort_by(|a, b| b.size().total_cmp(&a.size()).then(most(b).total_cmp(&most(a))));
        effects
    }

    fn of(index: usize, dimension: &Dimension, readings: &Readings) -> Self {
        let is_whole = |&line: &usize| dimension.cells(line).all(|cell| readings[cell].has_interval());
        let whole: Vec<usize> = dimension.lines().filter(is_whole).collect();
        let at = |step| Reading::average(whole.iter().map(|&line| readings[dimension.cell(line, step)]));
        let averages: Vec<Reading> = (0..dimension.steps()).map(at).collect();
        let gaps = dimension.lines().filter_map(|line| {
            let (low, high) = sure_extremes(dimension.cells(line).map(|cell| readings[cell]))?;
            Some(readings[dimension.cell(line, high)].value - readings[dimension.cell(line, low)].value)
        });
        let (swing, most) = (sure_extremes(averages.iter().copied()), gaps.reduce(f64::max));
        Self { dimension: index, averages, lines: whole.len(), swing, most }
    }

    /// Whether the axis is known to move the metric at all.
    pub fn is_real(&self) -> bool {
        self.swing.is_some() || self.most.is_some()
    }

    /// From the lowest average to the highest; 0 if that may be chance.
    pub fn size(&self) -> f64 {
        self.swing.map_or(0.0, |(low, high)| self.averages[high].value - self.averages[low].value)
    }

    /// The most that the averages can truly differ by; infinite if they have no intervals.
    pub fn limit(&self) -> f64 {
        let highest = self.averages.iter().map(|average| average.high()).fold(f64::NAN, f64::max);
        let lowest = self.averages.iter().map(|average| average.low()).fold(f64::NAN, f64::min);
        match highest - lowest {
            gap if gap.is_nan() => f64::INFINITY,
            _ if equal(highest, lowest) => 0.0,
            gap => gap,
        }
    }
}

/// The positions of the lowest and the highest reading, if they differ by more than chance. Of
/// equals, the first.
pub(super) fn sure_extremes(readings: impl Iterator<Item = Reading> + Clone) -> Option<(usize, usize)> {
    let known = readings.enumerate().filter(|(_, reading)| reading.has_interval());
    let low = known
        .clone()
        .reduce(|best, next| if compare(next.1.high(), best.1.high()).is_lt() { next } else { best })?;
    let high =
        known.reduce(|best, next| if compare(next.1.low(), best.1.low()).is_gt() { next } else { best })?;
    high.1.exceeds(low.1).then_some((low.0, high.0))
}
