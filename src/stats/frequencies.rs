//! A measure's distribution in one cell: whole, and grouped into a few ranges to be kept.

use super::fingerprint::Fingerprint;
use crate::engine::{Basis, Tally};
use crate::value::on_paper;

/// The exact engine may drop smaller chances without counting them as unfollowed.
const LEAST_CHANCE: f64 = 1e-140;
/// A grouped chance has six digits, so a sum of them is right to this share of itself.
pub(super) const CHANCE_ROUNDING: f64 = 1e-5;
/// Each tail is cut this many times, in equal ratios, from a quarter of the contests down to
const CUTS_IN_A_TAIL: i32 = 6;
/// this many of them: about the fewest whose loss a large sweep can tell from chance.
const FEWEST_IN_A_TAIL: f64 = 24.0;
/// An exact distribution is cut to suit a simulated run of this many contests.
const USUAL_CONTESTS: f64 = 100_000.0;

/// What the weights of a distribution are, and how far they can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weights {
    /// Counts of contests. If the histogram was binned, a value may be off by `blur` times itself.
    Counts { blur: f64 },
    /// Chances among the contests that reach the measure. Together they may be off by `unfollowed`.
    Chances { unfollowed: f64 },
}

/// Every value of a measure, rising, with its weight. There is at least one.
#[derive(Clone, Debug)]
pub struct Frequencies {
    pub(super) weights: Weights,
    pub(super) values: Vec<(f64, f64)>,
}

/// A distribution in a bounded size, with all that it takes to test another against it.
#[derive(Clone, Debug, PartialEq)]
pub struct Grouped {
    pub weights: Weights,
    /// Rising and apart. There is at least one.
    pub groups: Vec<Group>,
    pub mean: f64,
    /// `None` if what was left unfollowed could move it.
    pub sd: Option<f64>,
    /// Of exact chances of more than one value.
    pub fingerprint: Option<Fingerprint>,
}

/// Neighbouring values, from the least of them to the greatest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Group {
    pub low: f64,
    pub high: f64,
    pub weight: f64,
}

impl Weights {
    pub(super) fn blur(self) -> f64 {
        if let Self::Counts { blur } = self { blur } else { 0.0 }
    }

    pub(super) fn unfollowed(self) -> f64 {
        if let Self::Chances { unfollowed } = self { unfollowed.max(LEAST_CHANCE) } else { 0.0 }
    }
}

impl Frequencies {
    /// `None` if no contest reached the measure.
    pub fn of(tally: &Tally, measure: usize) -> Option<Self> {
        let histogram = &tally.measures[measure];
        let (bins, whole) = (histogram.bins.iter(), histogram.weight());
        match tally.basis {
            Basis::Simulated { .. } => {
                Self::counted(bins.map(|bin| (bin.value(), bin.weight)), histogram.is_binned())
            }
            Basis::Exact { unresolved, .. } => {
                Self::exact(bins.map(|bin| (bin.value(), bin.weight / whole)), unresolved / whole)
            }
        }
    }

    /// From rising values and their counts. The values of a binned histogram are its bins' middles.
    pub fn counted(values: impl Iterator<Item = (f64, f64)>, is_binned: bool) -> Option<Self> {
        let values = on_paper_values(values)?;
        // A whole bin lies between any two middles but one, and no bin is twice as wide for its size as another.
        let widths = values.windows(3).map(|three| 2.0 * (three[2].0 - three[0].0) / three[1].0.abs());
        let blur = if is_binned { rounded_up(widths.fold(1.0, f64::min)) } else { 0.0 };
        Some(Self { weights: Weights::Counts { blur }, values })
    }

    /// From rising values and their chances, which add up to 1.
    pub fn exact(values: impl Iterator<Item = (f64, f64)>, unfollowed: f64) -> Option<Self> {
        let weights = Weights::Chances { unfollowed: rounded_up(unfollowed) };
        Some(Self { weights, values: on_paper_values(values)? })
    }

    /// Up to `most_values` stay apart. More are joined into at most 16 groups, which narrow towards the ends.
    pub fn grouped(&self, most_values: usize) -> Grouped {
        let zones = (self.values.len() > most_values).then(|| self.zones());
        let mut groups: Vec<Group> = Vec::new();
        for (at, &(value, weight)) in self.values.iter().enumerate() {
            match groups.last_mut() {
                Some(group) if zones.as_ref().is_some_and(|zones| zones[at] == zones[at - 1]) => {
                    (group.high, group.weight) = (value, group.weight + weight);
                }
                _ => groups.push(Group { low: value, high: value, weight }),
            }
        }
        let is_exact = matches!(self.weights, Weights::Chances { .. });
        if is_exact {
            groups.iter_mut().for_each(|group| group.weight = to_digits(group.weight, 6));
        }
        let (mean, sd) = self.mean_and_sd();
        let fingerprint = (is_exact && self.values.len() > 1)
            .then(|| Fingerprint::of(&self.values, self.weights.unfollowed()).rounded());
        Grouped { weights: self.weights, groups, mean, sd: sd.map(|sd| to_digits(sd, 6)), fingerprint }
    }

    fn total(&self) -> f64 {
        self.values.iter().map(|&(_, weight)| weight).sum()
    }

    /// The sd is not given if the chance left unfollowed, at the farthest value, would show in it.
    pub(super) fn mean_and_sd(&self) -> (f64, Option<f64>) {
        let total = self.total();
        let mean: f64 = self.values.iter().map(|&(value, weight)| value * (weight / total)).sum();
        let parts = self.values.iter().map(|&(value, weight)| (value - mean) * (weight / total).sqrt());
        let sd = parts.fold(0.0, f64::hypot);
        let farthest = self.values.iter().fold(0.0, |most, &(value, _)| (value - mean).abs().max(most));
        (mean, (sd.is_finite() && farthest * self.weights.unfollowed().sqrt() <= 0.01 * sd).then_some(sd))
    }

    /// For each value, its side of the median and how many cuts lie beyond it. Cuts go by rank alone,
    /// so that a test at them stays fair although the sample chose them.
    fn zones(&self) -> Vec<(bool, usize)> {
        let total = self.total();
        let contests = if matches!(self.weights, Weights::Counts { .. }) { total } else { USUAL_CONTESTS };
        let outermost = (FEWEST_IN_A_TAIL / contests).min(1.0 / 64.0);
        let ratio = (0.25 / outermost).powf(1.0 / f64::from(CUTS_IN_A_TAIL - 1));
        // The cut at 0 sets the least and the greatest value apart. The others are drawn in a little,
        // so that rounding does not decide the side of a tail that equals one.
        let cuts = (0..CUTS_IN_A_TAIL).map(|cut| 0.999_999 * total * outermost * ratio.powi(cut));
        let cuts: Vec<f64> = [0.0].into_iter().chain(cuts).collect();
        let (below, above) = tails(self.values.iter().map(|&(_, weight)| weight));
        let zone = |at: usize| {
            let (below, above) = (below[at], above[at + 1]);
            (below > 1.000_001 * above, cuts.partition_point(|&cut| cut < below.min(above)))
        };
        (0..self.values.len()).map(zone).collect()
    }
}

/// For each place between weights, their sums below and above it. Each is added up from its own end,
/// which keeps the digits of a thin tail.
pub(super) fn tails(weights: impl DoubleEndedIterator<Item = f64> + Clone) -> (Vec<f64>, Vec<f64>) {
    let add = |sum: &mut f64, weight: f64| {
        *sum += weight;
        Some(*sum)
    };
    let below = [0.0].into_iter().chain(weights.clone()).scan(0.0, add).collect();
    let mut above: Vec<f64> = [0.0].into_iter().chain(weights.rev()).scan(0.0, add).collect();
    above.reverse();
    (below, above)
}

/// Decimals that differ only by binary noise are one value. `None` if there are no values.
fn on_paper_values(values: impl Iterator<Item = (f64, f64)>) -> Option<Vec<(f64, f64)>> {
    let plain = |value: f64| if value.fract() == 0.0 { value + 0.0 } else { on_paper(value) };
    let mut values: Vec<(f64, f64)> = values.map(|(value, weight)| (plain(value), weight)).collect();
    values.dedup_by(|next, kept| {
        let is_same = next.0 <= kept.0;
        if is_same {
            kept.1 += next.1;
        }
        is_same
    });
    (!values.is_empty()).then_some(values)
}

/// Rounds to so many significant digits.
pub fn to_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// A bound in one digit, which is no less than it was.
pub fn rounded_up(bound: f64) -> f64 {
    to_digits(1.5 * bound, 1).min(f64::MAX)
}
