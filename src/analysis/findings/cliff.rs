//! Cliffs: one step of an axis that changes much.

use super::{Evidence, Finding, FindingKind, Subject};
use crate::analysis::effects::Effect;
use crate::analysis::space::Dimension;
use crate::format::Scale;

/// A cliff is at least this share of the scale, and this many times the steps beside it.
const LEAST: f64 = 0.2;
const TIMES: f64 = 3.0;
/// At an end of the axis one side is unknown, and may be the start of a steep curve.
const TIMES_AT_AN_END: f64 = 6.0;
/// A rate's step of this much is a cliff whatever lies beside it.
const SHEER: f64 = 0.4;

pub(super) fn find(subject: &Subject, effect: &Effect) -> Option<Finding> {
    let Subject { space, readings, .. } = *subject;
    let dimension = &space.dimensions[effect.dimension];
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
    let highest = |a: &(usize, usize), b: &(usize, usize)| height(a).total_cmp(&height(b));
    let cliffs: Vec<(usize, usize)> = (dimension.lines())
        .filter_map(|line| {
            (1..dimension.steps())
                .filter(|&step| is_cliff(line, step))
                .map(|step| (line, step))
                .max_by(highest)
        })
        .collect();
    let (line, step) = cliffs.iter().copied().max_by(highest)?;
    let (from, to, change) =
        (dimension.cell(line, step - 1), dimension.cell(line, step), change(line, step).value);
    let is_alone = dimension.lines().len() == 1;
    Some(Finding {
        kind: FindingKind::Cliff,
        size: change.abs() / readings.span(),
        claim: format!(
            "One step of `{}`, from {} to {}, {} `{}` by {}.",
            dimension.name(),
            dimension.text(step - 1),
            dimension.text(step),
            match (change > 0.0, is_alone) {
                (true, true) => "raises",
                (true, false) => "can raise",
                (false, true) => "lowers",
                (false, false) => "can lower",
            },
            readings.name,
            readings.show_gap(change),
        ),
        figures: format!(
            "It goes from {} to {}{}.{}",
            readings.show(from),
            readings.show(to),
            space.with(line, &[dimension.index]),
            subject.how_widely(effect.dimension, "There is such a step", cliffs.len()),
        ),
        evidence: Evidence::Line { dimension: effect.dimension, cell: to },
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
