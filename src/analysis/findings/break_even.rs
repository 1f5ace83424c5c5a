//! Break-even points: where a rate crosses 50%. One that only touches it does not cross.

use super::claim::decided;
use super::{Candidate, Claim, Count, Subject};
use crate::analysis::readings::{Reading, Readings};
use crate::analysis::space::{Dimension, Stretch};
use crate::format::Scale;

const EVEN: f64 = 0.5;

/// Along the finest axis that has one.
pub(super) fn find(subject: &Subject) -> Option<Candidate> {
    let dimensions = subject.effects.iter().map(|effect| &subject.space.dimensions[effect.dimension]);
    let mut ordered: Vec<&Dimension> =
        dimensions.filter(|one| one.ordered && subject.readings.scale == Scale::Rate).collect();
    ordered.sort_by_key(|dimension| std::cmp::Reverse(dimension.steps()));
    ordered.into_iter().find_map(|dimension| along(subject, dimension))
}

fn along(subject: &Subject, dimension: &Dimension) -> Option<Candidate> {
    let Subject { space, readings, .. } = *subject;
    let crosses = |line: usize| {
        let rates = || rates(dimension, readings, line).map(|(_, rate)| rate);
        decided(
            rates().any(|rate| rate.is_under(EVEN)) && rates().any(|rate| rate.is_over(EVEN)),
            rates().all(|rate| rate.is_at_least(EVEN)) || rates().all(|rate| rate.is_at_most(EVEN)),
        )
    };
    let crossing = dimension.lines().filter(|&line| crosses(line) == Some(true));
    let line = crossing.min_by_key(|&line| space.away(line))?;
    let stretch = |(first, last)| dimension.stretch(line, first, last);

    let sure = rates(dimension, readings, line).filter(|(_, rate)| side(*rate).is_some());
    let crossings: Vec<Stretch> = changes_of_side(sure).map(stretch).collect();
    let possible = (dimension.lines().filter(|&line| crosses(line) != Some(false)))
        .flat_map(|line| changes_of_side(rates(dimension, readings, line)));
    let within = possible.reduce(|(first, last), (from, to)| (first.min(from), last.max(to)))?;

    let values = || rates(dimension, readings, line).map(|(_, rate)| rate.value);
    Some(Candidate {
        claim: Claim::BreakEven {
            axis: dimension.index,
            crossings,
            lines: Count::of(dimension.lines().map(crosses)),
            within: stretch(within),
        },
        size: values().fold(0.0, f64::max) - values().fold(1.0, f64::min),
    })
}

/// The steps of a line that have a rate.
fn rates(
    dimension: &Dimension,
    readings: &Readings,
    line: usize,
) -> impl Iterator<Item = (usize, Reading)> + Clone {
    dimension.cells(line).map(|cell| readings[cell]).enumerate().filter(|(_, rate)| !rate.is_missing())
}

/// Whether a rate is over 50%, if it is surely over or under.
fn side(rate: Reading) -> Option<bool> {
    decided(rate.is_over(EVEN), rate.is_under(EVEN))
}

/// The neighbouring steps that are not surely on one side.
fn changes_of_side(
    rates: impl Iterator<Item = (usize, Reading)> + Clone,
) -> impl Iterator<Item = (usize, usize)> {
    let pairs = rates.clone().zip(rates.skip(1));
    let changes = pairs.filter(|(one, next)| side(one.1).is_none() || side(one.1) != side(next.1));
    changes.map(|(one, next)| (one.0, next.0))
}
