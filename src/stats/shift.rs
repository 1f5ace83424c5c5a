//! Whether a distribution has moved, and where.
//!
//! The earlier distribution's groups, the gaps between them and the tails beyond their ends are each a
//! range of values, and the chance of each range is compared as a rate. That assumes nothing of the
//! values' sizes, so it holds for rare and heavy-tailed ones. The ranges share the error (Bonferroni).

use std::ops::Range;

use super::Estimate;
use super::frequencies::{CHANCE_ROUNDING, Frequencies, Grouped, Weights, tails};

/// Exact figures that agree only to within more than this have not been tested.
pub const MOST_DOUBT: f64 = 1e-6;
/// A range is shown as part of a shift if its own p-value, after sharing, is this low.
const WORTH_SHOWING: f64 = 1e-4;

/// What a comparison came to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    Untested,
    /// Both sides are exact.
    Same,
    Different,
    /// The chance of a difference this large between samples of one distribution.
    PValue(f64),
}

/// How a distribution differs from an earlier one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shift {
    pub evidence: Evidence,
    /// The range that gained most chance and the one that lost most. Exact chances may differ although
    /// neither is given, if they moved only inside the groups.
    pub gain: Option<MovedRange>,
    pub loss: Option<MovedRange>,
    /// Before and after.
    pub means: [f64; 2],
    pub sds: [Option<f64>; 2],
    /// The contests that reached the measure, before and after; `None` if exact.
    pub contests: [Option<u64>; 2],
    /// How many ranges shared the error.
    pub ranges: usize,
}

/// Some values, and their chance among the contests that reach the measure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MovedRange {
    /// The least and greatest that either side has in the range; infinite at the open end of a tail.
    pub low: f64,
    pub high: f64,
    pub before: Estimate,
    pub after: Estimate,
}

impl MovedRange {
    pub fn step(&self) -> f64 {
        self.after.value() - self.before.value()
    }
}

impl Shift {
    pub fn between(before: &Grouped, after: &Frequencies) -> Self {
        let pair = Pair::new(before, after, 0.0);
        let ranges = pair.ranges();
        let tested: Vec<(f64, &Values)> =
            ranges.iter().map(|values| (pair.p_value(values), values)).collect();
        let least = tested.iter().fold(1.0, |least, &(p_value, _)| p_value.min(least));
        let shown = least.max(WORTH_SHOWING / ranges.len() as f64).min(0.5);
        let (mut gain, mut loss) = (None::<MovedRange>, None::<MovedRange>);
        for (_, values) in tested.iter().filter(|&&(p_value, _)| p_value <= shown) {
            let moved = pair.moved(values);
            let most = if moved.step() > 0.0 { &mut gain } else { &mut loss };
            // Tails come last, and take the place of a narrower range only if they moved clearly more.
            if most.is_none_or(|most| moved.step().abs() > 1.01 * most.step().abs()) {
                *most = Some(moved);
            }
        }
        let (early, late) = (before.weights.unfollowed(), after.weights.unfollowed());
        let evidence = match pair.contests {
            [None, None] if least == 0.0 => Evidence::Different,
            [None, None] => match before.fingerprint {
                Some(fingerprint) if !fingerprint.matches(&after.values, early, late) => Evidence::Different,
                _ if early + late > MOST_DOUBT => Evidence::Untested,
                _ => Evidence::Same,
            },
            _ => Evidence::PValue((least * ranges.len() as f64).min(1.0)),
        };
        let (mean, sd) = after.mean_and_sd();
        let (means, sds) = ([before.mean, mean], [before.sd, sd]);
        Self { evidence, gain, loss, means, sds, contests: pair.contests, ranges: ranges.len() }
    }

    /// The most chance that a range gained or lost.
    pub fn size(&self) -> f64 {
        self.gain.iter().chain(&self.loss).fold(0.0, |most, range| range.step().abs().max(most))
    }

    /// Whether the sd or the mean moved by `share` of its size, or a chance of `share` went to values
    /// that differ by more than that share. `before` and `after` are what this was made of.
    pub fn is_at_least(&self, share: f64, before: &Grouped, after: &Frequencies) -> bool {
        let ([mean, new_mean], [Some(sd), Some(new_sd)]) = (self.means, self.sds) else { return true };
        let is_moved = |old: f64, new: f64, size: f64| (new - old).abs() > share * size;
        if share == 0.0 || is_moved(sd, new_sd, sd) || is_moved(mean, new_mean, mean.abs().max(sd)) {
            return true;
        }
        let pair = Pair::new(before, after, share);
        pair.ranges().iter().any(|values| {
            let [earlier, later] = pair.nearest_weights(values);
            (later / pair.totals[1] - earlier / pair.totals[0]).abs() >= share * (1.0 - CHANCE_ROUNDING)
        })
    }
}

/// A range of values with both its ends, and the earlier distribution's groups that lie in it.
struct Values {
    low: f64,
    high: f64,
    groups: Range<usize>,
}

/// Two distributions; every pair of figures is before and after.
struct Pair<'a> {
    before: &'a Grouped,
    after: &'a Frequencies,
    contests: [Option<u64>; 2],
    totals: [f64; 2],
    tails: [(Vec<f64>, Vec<f64>); 2],
    /// Values within this share of each other may be the same.
    blur: f64,
}

impl<'a> Pair<'a> {
    fn new(before: &'a Grouped, after: &'a Frequencies, more_blur: f64) -> Self {
        let tails = [
            tails(before.groups.iter().map(|group| group.weight)),
            tails(after.values.iter().map(|&(_, weight)| weight)),
        ];
        let contests =
            [(before.weights, &tails[0]), (after.weights, &tails[1])].map(|(weights, (_, above))| {
                matches!(weights, Weights::Counts { .. }).then_some(above[0] as u64)
            });
        let totals = contests.map(|contests| contests.map_or(1.0, |contests| contests as f64));
        let blur = before.weights.blur() + after.weights.blur() + more_blur;
        Self { before, after, contests, totals, tails, blur }
    }

    /// The groups, the gaps, and then the thinner tail from each end of a group.
    fn ranges(&self) -> Vec<Values> {
        let (groups, (below, above)) = (&self.before.groups, &self.tails[0]);
        let all = groups.len();
        let after_group = |at: usize| if at == 0 { f64::NEG_INFINITY } else { groups[at - 1].high.next_up() };
        let before_group = |at: usize| groups.get(at).map_or(f64::INFINITY, |group| group.low.next_down());
        let mut ranges: Vec<Values> = (0..all)
            .map(|at| Values { low: groups[at].low, high: groups[at].high, groups: at..at + 1 })
            .chain((0..=all).map(|at| Values {
                low: after_group(at),
                high: before_group(at),
                groups: at..at,
            }))
            .collect();
        for at in 1..all {
            ranges.extend(match below[at] <= above[at] {
                true => [groups[at - 1].high, before_group(at)].map(|high| Values {
                    low: f64::NEG_INFINITY,
                    high,
                    groups: 0..at,
                }),
                false => [groups[at].low, after_group(at)].map(|low| Values {
                    low,
                    high: f64::INFINITY,
                    groups: at..all,
                }),
            });
        }
        ranges
    }

    /// The later values in a range whose ends are moved out by a share of themselves.
    fn later(&self, range: &Values, share: f64) -> Range<usize> {
        let reach = |end: f64| if end.is_finite() { share * end.abs() } else { 0.0 };
        let (low, high) = (range.low - reach(range.low), range.high + reach(range.high));
        let start = self.after.values.partition_point(|&(value, _)| value < low);
        start..self.after.values.partition_point(|&(value, _)| value <= high).max(start)
    }

    fn weight(&self, side: usize, part: Range<usize>) -> f64 {
        let (below, above) = &self.tails[side];
        match side {
            _ if part.start == 0 => below[part.end],
            _ if part.end + 1 == above.len() => above[part.start],
            0 => self.before.groups[part].iter().map(|group| group.weight).sum(),
            _ => self.after.values[part].iter().map(|&(_, weight)| weight).sum(),
        }
    }

    /// A range's weights, as near to each other as blurred values allow.
    fn nearest_weights(&self, range: &Values) -> [f64; 2] {
        let earlier = self.weight(0, range.groups.clone());
        let [least, most] = [-self.blur, self.blur].map(|share| self.weight(1, self.later(range, share)));
        let alike = earlier / self.totals[0] * self.totals[1];
        [earlier, if self.contests[1].is_some() { alike.round() } else { alike }.max(least).min(most)]
    }

    /// It is 0 or 1 if both sides are exact.
    fn p_value(&self, range: &Values) -> f64 {
        let mut weights = self.nearest_weights(range);
        let chances = [0, 1].map(|side| weights[side] / self.totals[side]);
        let gap = chances[1] - chances[0];
        let rounding = if self.contests[0].is_none() { CHANCE_ROUNDING * chances[0] } else { 0.0 };
        let doubt = rounding + self.before.weights.unfollowed() + self.after.weights.unfollowed();
        if gap.abs() <= doubt {
            return 1.0;
        }
        match self.contests {
            [None, None] => return 0.0,
            [None, _] => weights[0] += doubt.copysign(gap),
            [_, None] => weights[1] -= doubt.copysign(gap),
            _ => {}
        }
        // The range ends at a value of the earlier sample, which is therefore no evidence of being in it.
        if self.contests[0].is_some() && gap < 0.0 {
            weights[0] -= 1.0;
            if weights[0] / self.totals[0] <= weights[1] / self.totals[1] {
                return 1.0;
            }
        }
        self.estimate(1, weights[1]).p_value(&self.estimate(0, weights[0])).unwrap_or(1.0)
    }

    fn estimate(&self, side: usize, weight: f64) -> Estimate {
        match self.contests[side] {
            Some(n) => Estimate::Rate { count: weight as u64, n },
            None => Estimate::Exact(weight.clamp(0.0, 1.0) + 0.0),
        }
    }

    fn moved(&self, range: &Values) -> MovedRange {
        let later = self.later(range, 0.0);
        let (groups, values) = (&self.before.groups[range.groups.clone()], &self.after.values[later.clone()]);
        let lows = groups.first().map(|group| group.low).into_iter().chain(values.first().map(|one| one.0));
        let highs = groups.last().map(|group| group.high).into_iter().chain(values.last().map(|one| one.0));
        let (low, high) = (lows.fold(f64::INFINITY, f64::min), highs.fold(f64::NEG_INFINITY, f64::max));
        let open = |end: f64, seen: f64| if end.is_infinite() && low < high { end } else { seen };
        MovedRange {
            low: open(range.low, low),
            high: open(range.high, high),
            before: self.estimate(0, self.weight(0, range.groups.clone())),
            after: self.estimate(1, self.weight(1, later)),
        }
    }
}
