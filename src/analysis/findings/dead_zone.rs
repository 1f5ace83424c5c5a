//! Dead zones: values of an axis among which it makes no difference.
//!
//! That no difference was seen is not enough, since few trials see none. The intervals must also
//! rule out any difference that would matter.

use super::foregone::is_foregone;
use super::{Candidate, Claim, Stretches, Subject};
use crate::analysis::effects::Effect;
use crate::analysis::space::Dimension;
use crate::format::Scale;
use crate::stats::{Difference, equal};

/// The shares of the scale that a difference is held under: in any one line, and on average.
const IN_A_LINE: f64 = 0.06;
const ON_AVERAGE: f64 = 0.03;

/// Steps `first..=last`.
#[derive(Clone, Copy)]
struct Zone {
    first: usize,
    last: usize,
}

pub(super) fn find(subject: &Subject, effect: &Effect) -> Option<Candidate> {
    let dimension = &subject.space.dimensions[effect.dimension];
    let steps = dimension.steps();
    let is_whole = |zone: &Zone| zone.last - zone.first + 1 == steps && !effect.is_real();
    let mut zones: Vec<Zone> = zones(subject, effect)
        .filter(|zone| is_whole(zone) || (dimension.ordered && stands_out(subject, effect, zone)))
        .collect();
    let longest = (0..zones.len()).rev().max_by_key(|&at| zones[at].last - zones[at].first)?;
    zones[..=longest].rotate_right(1);
    let parts = zones.iter().map(|zone| dimension.stretch(subject.space.home, zone.first, zone.last));
    Some(Candidate {
        claim: Claim::DeadZone {
            zones: Stretches { axis: dimension.index, parts: parts.collect() },
            missed: zones.iter().map(|zone| widest_gap(subject, dimension, zone)).fold(0.0, f64::max),
        },
        size: zones.iter().map(|zone| zone.last - zone.first).sum::<usize>() as f64 / (steps - 1) as f64,
    })
}

/// The longest runs of steps that cannot be told from their first.
fn zones(subject: &Subject, effect: &Effect) -> impl Iterator<Item = Zone> {
    let dimension = &subject.space.dimensions[effect.dimension];
    let mut zones = vec![Zone { first: 0, last: 0 }];
    for step in 1..dimension.steps() {
        let zone = zones.last_mut().expect("there is always a zone");
        if are_alike(subject, dimension, effect, [zone.first, step]) {
            zone.last = step;
        } else {
            zones.push(Zone { first: step, last: step });
        }
    }
    zones.into_iter().filter(|zone| zone.first < zone.last)
}

/// Whether two steps are the same as far as can be told, and could not differ by much.
fn are_alike(subject: &Subject, dimension: &Dimension, effect: &Effect, steps: [usize; 2]) -> bool {
    let readings = subject.readings;
    let is_within = |difference: Difference, share: f64| {
        (difference.interval)
            .is_some_and(|gap| gap.holds(0.0) && gap.high.max(-gap.low) <= share * readings.span())
    };
    is_within(effect.averages[steps[0]].minus(effect.averages[steps[1]]), ON_AVERAGE)
        && dimension.lines().all(|line| {
            let [a, b] = steps.map(|step| readings[dimension.cell(line, step)]);
            (a.is_missing() && b.is_missing()) || is_within(a.minus(b), IN_A_LINE)
        })
}

/// The most that any two of a zone's steps can differ by in a line.
fn widest_gap(subject: &Subject, dimension: &Dimension, zone: &Zone) -> f64 {
    let gap = |line| {
        let readings = (zone.first..=zone.last).map(|step| subject.readings[dimension.cell(line, step)]);
        let high = readings.clone().map(|reading| reading.high()).fold(f64::NAN, f64::max);
        let low = readings.map(|reading| reading.low()).fold(f64::NAN, f64::min);
        if equal(high, low) { 0.0 } else { high - low }
    };
    dimension.lines().map(gap).fold(0.0, f64::max)
}

/// Whether a zone is more than a stretch of a gentle slope, or of a contest that is already decided.
fn stands_out(subject: &Subject, effect: &Effect, zone: &Zone) -> bool {
    let (readings, dimension) = (subject.readings, &subject.space.dimensions[effect.dimension]);
    let is_decided = |line| {
        let reading = readings[dimension.cell(line, zone.first)];
        let is_nothing = reading.value.abs() < 0.002 * readings.span();
        reading.is_missing() || if readings.scale == Scale::Rate { is_foregone(reading) } else { is_nothing }
    };
    // A step next to the zone must move the metric by more than the whole zone can.
    let [first, last] = [zone.first, zone.last].map(|step| effect.averages[step]);
    let drift = last.minus(first).interval.map_or(f64::INFINITY, |drift| drift.high.max(-drift.low));
    let before = zone.first.checked_sub(1).map(|step| (effect.averages[step], first));
    let after = effect.averages.get(zone.last + 1).map(|&next| (next, last));
    let moves = before.into_iter().chain(after).any(|(next, end)| {
        (next.exceeds(end) || end.exceeds(next)) && (next.value - end.value).abs() > 2.0 * drift
    });
    moves && !dimension.lines().all(is_decided)
}
