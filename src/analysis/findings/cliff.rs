//! Cliffs: one step of an axis that changes much.

use super::claim::decided;
use super::{Candidate, Change, Claim, Count, Subject};
use crate::analysis::space::Dimension;
use crate::format::Scale;
use crate::stats::compare;

/// A cliff is at least this share of the scale, and this many times the steps beside it.
const LEAST: f64 = 0.2;
const TIMES: f64 = 3.0;
/// At an end of the axis one side is unknown, and may be the start of a steep curve.
const TIMES_AT_AN_END: f64 = 6.0;
/// A rate's step of this much is a cliff whatever lies beside it.
const SHEER: f64 = 0.4;

pub(super) fn find(subject: &Subject, dimension: &Dimension) -> Option<Candidate> {
    let readings = subject.readings;
    if dimension.steps() < 3 {
        return None;
    }
    let change = |line: usize, step: usize| {
        let [from, to] = [step - 1, step].map(|step| readings[dimension.cell(line, step)]);
        to.minus(from)
    };
    let is_cliff = |line: usize, step: usize| {
        let Some(interval) = change(line, step).interval else { return false };
        let least = interval.low.max(-interval.high);
        let beside = [step - 1, step + 1].into_iter().filter(|&step| (1..dimension.steps()).contains(&step));
        let beside = || beside.map(|step| change(line, step).value.abs()).fold(0.0, f64::max);
        let times = if step == 1 || step + 1 == dimension.steps() { TIMES_AT_AN_END } else { TIMES };
        least >= LEAST * readings.span()
            && ((readings.scale == Scale::Rate && least >= SHEER) || least >= times * beside())
            && !is_leap(dimension, step)
    };
    let height = |&(line, step): &(usize, usize)| change(line, step).value.abs();
    let steps = dimension.lines().flat_map(|line| (1..dimension.steps()).map(move |step| (line, step)));
    let cliffs = steps.filter(|&(line, step)| is_cliff(line, step));
    let (line, step) = cliffs.max_by(|a, b| height(a).total_cmp(&height(b)))?;
    let (rises, least) = (change(line, step).value > 0.0, LEAST * readings.span());
    let is_as_steep = |line| {
        let change = change(line, step);
        let Some(ends) = change.interval else { return change.value.is_nan().then_some(false) };
        let (low, high) = if rises { (ends.low, ends.high) } else { (-ends.high, -ends.low) };
        decided(compare(low, least).is_ge(), compare(high, least).is_lt())
    };
    let [from, to] = [step - 1, step].map(|step| dimension.cell(line, step));
    Some(Candidate {
        claim: Claim::Cliff {
            step: Change { axis: dimension.index, from, to, rises },
            least,
            lines: Count::of(dimension.lines().map(is_as_steep)),
        },
        size: height(&(line, step)) / readings.span(),
    })
}

/// Whether the axis itself jumps to this step, by difference and by ratio, as in 1, 2, 3, 50.
fn is_leap(dimension: &Dimension, step: usize) -> bool {
    let beside = [step - 1, step + 1].into_iter().filter(|&step| (1..dimension.steps()).contains(&step));
    [(|value| value) as fn(f64) -> f64, f64::ln].into_iter().all(|measure| {
        let width = |step: usize| measure(dimension.number(step)) - measure(dimension.number(step - 1));
        !beside.clone().any(|other| width(other).is_finite() && width(step) <= 2.01 * width(other))
    })
}
