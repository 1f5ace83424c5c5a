//! Foregone conclusions, and where the contest is live.

use super::{Evidence, Finding, FindingKind, Subject, listed, so_many};
use crate::analysis::readings::Reading;
use crate::analysis::space::Dimension;
use crate::format::{self, Scale};

const HOPELESS: f64 = 0.05;
const CERTAIN: f64 = 0.95;

pub(super) fn is_foregone(rate: Reading) -> bool {
    rate.is_under(HOPELESS) || rate.is_over(CERTAIN)
}

fn is_live(rate: Reading) -> bool {
    rate.is_at_least(HOPELESS) && rate.is_at_most(CERTAIN)
}

pub(super) fn find(subject: &Subject) -> Option<Finding> {
    let readings = subject.readings;
    let (least, most) = readings.extent.filter(|_| readings.scale == Scale::Rate)?;
    let count = |test: fn(Reading) -> bool| readings.iter().filter(|&rate| test(rate)).count();
    let all = count(|rate| !rate.is_missing());
    let (under, over) = (count(|rate| rate.is_under(HOPELESS)), count(|rate| rate.is_over(CERTAIN)));
    let name = &readings.name;
    let range = match [least, most].map(format::percent) {
        [least, most] if least == most => format!("`{name}` is {least}."),
        [least, most] => format!("`{name}` runs from {least} to {most}."),
    };
    let situations =
        |some| if all == 1 { String::new() } else { format!(" in {} situations", so_many(some, all)) };
    if count(is_live) == all {
        let claim = format!("The contest is live{}: between 5% and 95%.", situations(all));
        return Some(Finding {
            kind: FindingKind::Live,
            size: most - least,
            claim,
            figures: range,
            evidence: Evidence::Overview,
        });
    }
    let sides = [(under, "under 5%"), (over, "over 95%")].into_iter().filter(|&(some, _)| some > 0);
    let sides: Vec<String> = sides.map(|(some, side)| format!("{side} in {}", format::count(some))).collect();
    let figures = match under + over {
        0 => return None,
        _ if under.max(over) == all => range,
        _ => {
            format!("`{name}` is {}.{}{}", listed(&sides, "and"), everywhere(subject), live_stretch(subject))
        }
    };
    Some(Finding {
        kind: FindingKind::Foregone,
        size: (under + over) as f64 / all as f64,
        claim: format!("The result is a foregone conclusion{}.", situations(under + over)),
        figures,
        evidence: Evidence::Overview,
    })
}

/// The values of an axis that settle the contest whatever the others are.
fn everywhere(subject: &Subject) -> String {
    let Subject { space, readings, effects } = *subject;
    let settled = |dimension: &Dimension, side: &str, test: fn(Reading) -> bool| {
        let settles =
            |&step: &usize| dimension.lines().all(|line| test(readings[dimension.cell(line, step)]));
        let steps: Vec<usize> = (0..dimension.steps()).filter(settles).collect();
        let (&first, &last) = (steps.first()?, steps.last()?);
        let is_run = dimension.ordered && steps.len() > 1 && last - first + 1 == steps.len();
        let values = match (is_run, first) {
            (true, 0) => format!("{} or less", dimension.text(last)),
            (true, _) if last + 1 == dimension.steps() => format!("{} or more", dimension.text(first)),
            (true, _) => format!("{} to {}", dimension.text(first), dimension.text(last)),
            _ => listed(&steps.iter().take(4).map(|&step| dimension.text(step)).collect::<Vec<_>>(), "or"),
        };
        Some(format!(" It is always {side} where `{}` is {values}.", dimension.name()))
    };
    let dimensions = effects.iter().map(|effect| &space.dimensions[effect.dimension]);
    let sentences = dimensions.flat_map(|dimension| {
        [
            settled(dimension, "under 5%", |rate| rate.is_under(HOPELESS)),
            settled(dimension, "over 95%", |rate| rate.is_over(CERTAIN)),
        ]
    });
    sentences.flatten().take(2).collect()
}

/// Where the most ordinary line that is live at all is live.
fn live_stretch(subject: &Subject) -> String {
    let Subject { space, readings, .. } = *subject;
    let live = (0..space.grid.cells()).filter(|&cell| is_live(readings[cell]));
    let Some(cell) = live.min_by_key(|&cell| space.away(cell)) else { return String::new() };
    let Some(dimension) = space.dimensions.iter().filter(|one| one.ordered).max_by_key(|one| one.steps())
    else {
        return format!(" The contest is live{}.", space.with(cell, &[]));
    };
    let (step, still) =
        (dimension.step_of(cell), |&step: &usize| is_live(readings[dimension.cell(cell, step)]));
    let first = (0..=step).rev().take_while(still).last().unwrap_or(step);
    let last = (step..dimension.steps()).take_while(still).last().unwrap_or(step);
    let (name, with) = (dimension.name(), space.with(cell, &[dimension.index]));
    match first == last {
        true => format!(" The contest is live at {name} = {}{with}.", dimension.text(first)),
        false => format!(
            " The contest is live for `{name}` from {} to {}{with}.",
            dimension.text(first),
            dimension.text(last)
        ),
    }
}
