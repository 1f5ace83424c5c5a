//! Dead zones: values of an axis among which it makes no difference.
//!
//! That no difference was seen is not enough, since few trials see none. The intervals must also
//! rule out any difference that would matter.

use super::foregone::is_foregone;
use super::{Evidence, Finding, FindingKind, Subject};
use crate::analysis::effects::Effect;
use crate::analysis::space::Dimension;
use crate::format::Scale;
use crate::stats::Difference;

/// The shares of the scale that a difference is held under: in any one line, and on average.
const IN_A_LINE: f64 = 0.06;
const ON_AVERAGE: f64 = 0.03;

/// Steps `first..=last`, and how much of a difference among them the trials could have missed.
#[derive(Clone, Copy)]
struct Zone {
    first: usize,
    last: usize,
    missed: f64,
}

pub(super) fn find(subject: &Subject, effect: &Effect) -> Option<Finding> {
    let Subject { space, readings, .. } = *subject;
    let dimension = &space.dimensions[effect.dimension];
    let (steps, name, metric) = (dimension.steps(), dimension.name(), &readings.name);
    let is_whole = |zone: &Zone| zone.last - zone.first + 1 == steps && !effect.is_real();
    let zones: Vec<Zone> = zones(subject, effect)
        .filter(|zone| is_whole(zone) || (dimension.ordered && stands_out(subject, effect, zone)))
        .collect();
    let zone = *zones.iter().rev().max_by_key(|zone| zone.last - zone.first)?;
    let (from, to) = (dimension.text(zone.first), dimension.text(zone.last));
    let claim = match zone {
        _ if is_whole(&zone) => format!("`{name}` makes no difference to `{metric}`."),
        Zone { last, .. } if last + 1 == steps => format!("Past {from}, more `{name}` changes nothing."),
        _ => format!("From {from} to {to}, `{name}` changes nothing."),
    };
    let among =
        if dimension.ordered { format!("from {from} to {to}") } else { "for each of its values".to_owned() };
    let others = if dimension.lines().len() > 1 { ", whatever the other axes are" } else { "" };
    let mut figures = format!("`{metric}` is the same {among}{others}");
    figures += &match zone.missed {
        0.0 => ".".to_owned(),
        missed => format!(", to within the {} that these trials could miss.", readings.show_gap(missed)),
    };
    let more = zones.iter().filter(|other| other.first != zone.first).take(3);
    let more: Vec<String> = more
        .map(|zone| format!("from {} to {}", dimension.text(zone.first), dimension.text(zone.last)))
        .collect();
    if !more.is_empty() {
        figures += &format!(" It also stands still {}.", super::listed(&more, "and"));
    }
    Some(Finding {
        kind: FindingKind::DeadZone,
        size: zones.iter().map(|zone| zone.last - zone.first).sum::<usize>() as f64 / (steps - 1) as f64,
        claim,
        figures,
        evidence: Evidence::Line { dimension: effect.dimension, cell: space.home },
    })
}

/// The longest runs of steps that cannot be told from their first.
fn zones(subject: &Subject, effect: &Effect) -> impl Iterator<Item = Zone> {
    let dimension = &subject.space.dimensions[effect.dimension];
    let mut zones = vec![Zone { first: 0, last: 0, missed: 0.0 }];
    for step in 1..dimension.steps() {
        let zone = zones.last_mut().expect("there is always a zone");
        match sameness(subject, dimension, effect, zone.first, step) {
            Some(missed) => *zone = Zone { last: step, missed: zone.missed.max(missed), ..*zone },
            None if zone.first == zone.last => *zone = Zone { first: step, last: step, missed: 0.0 },
            None => zones.push(Zone { first: step, last: step, missed: 0.0 }),
        }
    }
    zones.into_iter().filter(|zone| zone.first < zone.last)
}

/// The most that two steps can differ by in a line, if they are the same as far as can be told.
fn sameness(subject: &Subject, dimension: &Dimension, effect: &Effect, a: usize, b: usize) -> Option<f64> {
    let readings = subject.readings;
    let within = |difference: Difference, share: f64| {
        let interval = difference.interval.filter(|interval| interval.holds(0.0))?;
        Some(interval.high.max(-interval.low)).filter(|&most| most <= share * readings.span())
    };
    within(effect.averages[a].minus(effect.averages[b]), ON_AVERAGE)?;
    dimension.lines().try_fold(0.0, |most: f64, line| {
        let [a, b] = [a, b].map(|step| readings[dimension.cell(line, step)]);
        if a.is_missing() && b.is_missing() {
            Some(most)
        } else {
            Some(most.max(within(a.minus(b), IN_A_LINE)?))
        }
    })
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
