//! Foregone conclusions, and where the contest is live.

use super::claim::decided;
use super::{Candidate, Claim, Count, Stretches, Subject};
use crate::analysis::readings::Reading;
use crate::format::Scale;

const HOPELESS: f64 = 0.05;
const CERTAIN: f64 = 0.95;

pub(super) fn is_foregone(rate: Reading) -> bool {
    rate.is_under(HOPELESS) || rate.is_over(CERTAIN)
}

fn is_live(rate: Reading) -> bool {
    rate.is_at_least(HOPELESS) && rate.is_at_most(CERTAIN)
}

pub(super) fn find(subject: &Subject) -> Option<Candidate> {
    let readings = subject.readings;
    let (least, most) = readings.extent.filter(|_| readings.scale == Scale::Rate)?;
    let count = |holds: fn(Reading) -> Option<bool>| {
        Count::of(readings.iter().filter(|rate| !rate.is_missing()).map(holds))
    };
    let either = count(|rate| decided(is_foregone(rate), is_live(rate)));
    match (either.sure, either.open) {
        (0, 0) => Some(Candidate { claim: Claim::Live { cells: either.of }, size: most - least }),
        (0, _) => None,
        _ => Some(Candidate {
            claim: Claim::Foregone {
                under: count(|rate| decided(rate.is_under(HOPELESS), rate.is_at_least(HOPELESS))),
                over: count(|rate| decided(rate.is_over(CERTAIN), rate.is_at_most(CERTAIN))),
                either,
                always_under: in_every_line(subject, |rate| rate.is_under(HOPELESS)),
                always_over: in_every_line(subject, |rate| rate.is_over(CERTAIN)),
                live: live_stretches(subject),
            },
            size: either.sure as f64 / either.of as f64,
        }),
    }
}

/// The values of each axis at which a test holds whatever the other axes are.
fn in_every_line(subject: &Subject, test: fn(Reading) -> bool) -> Vec<Stretches> {
    let Subject { space, readings, effects, .. } = *subject;
    let dimensions = effects.iter().map(|effect| &space.dimensions[effect.dimension]);
    let each = dimensions.map(|dimension| {
        let holds = |step| dimension.lines().all(|line| test(readings[dimension.cell(line, step)]));
        Stretches { axis: dimension.index, parts: dimension.stretches(space.home, holds) }
    });
    each.filter(|stretches| !stretches.parts.is_empty()).collect()
}

/// Where the most ordinary line that is live at all is live.
fn live_stretches(subject: &Subject) -> Option<Stretches> {
    let Subject { space, readings, .. } = *subject;
    let live = (0..space.grid.cells()).filter(|&cell| is_live(readings[cell]));
    let line = live.min_by_key(|&cell| space.away(cell))?;
    let dimension = space.dimensions.iter().max_by_key(|one| (one.ordered, one.steps()))?;
    let parts = dimension.stretches(line, |step| is_live(readings[dimension.cell(line, step)]));
    Some(Stretches { axis: dimension.index, parts })
}
