//! Break-even points: where a rate crosses 50%.

use super::{Evidence, Finding, FindingKind, Subject, listed, so_many};
use crate::analysis::readings::Readings;
use crate::analysis::space::Dimension;
use crate::format::Scale;
use crate::stats::equal;

/// A line's nearest steps that surely lie on either side of 50%.
#[derive(Clone, Copy)]
struct Crossing {
    line: usize,
    before: usize,
    after: usize,
}

/// Along the finest axis that has one.
pub(super) fn find(subject: &Subject) -> Option<Finding> {
    let dimensions = &subject.space.dimensions;
    let mut ordered: Vec<usize> = subject.effects.iter().map(|effect| effect.dimension).collect();
    ordered.retain(|&index| dimensions[index].ordered && subject.readings.scale == Scale::Rate);
    ordered.sort_by_key(|&index| std::cmp::Reverse(dimensions[index].steps()));
    ordered.into_iter().find_map(|index| along(subject, index))
}

fn along(subject: &Subject, index: usize) -> Option<Finding> {
    let Subject { space, readings, .. } = *subject;
    let dimension = &space.dimensions[index];
    let crossings: Vec<Crossing> =
        dimension.lines().filter_map(|line| crossing(dimension, readings, line)).collect();
    let Crossing { line, before, after } =
        *crossings.iter().min_by_key(|crossing| space.away(crossing.line))?;
    let (name, from, to) = (dimension.name(), dimension.text(before), dimension.text(after));
    let at = |step| format!("{} at {}", readings.show(dimension.cell(line, step)), dimension.text(step));
    let even = (before..=after).find(|&step| equal(readings[dimension.cell(line, step)].value, 0.5));
    let (place, steps) = match (even, after - before) {
        (_, 2) => (format!("near {name} = {}", dimension.text(before + 1)), vec![before, before + 1, after]),
        (Some(step), 1) => (format!("at {name} = {}", dimension.text(step)), vec![before, after]),
        _ => (format!("between `{name}` {from} and {to}"), vec![before, after]),
    };
    let mut figures = format!("It is {}.", listed(&steps.into_iter().map(at).collect::<Vec<_>>(), "and"));
    if dimension.lines().len() > 1 {
        let earliest = crossings.iter().map(|crossing| crossing.before).min()?;
        let latest = crossings.iter().map(|crossing| crossing.after).max()?;
        figures += &format!(
            " It crosses in {} combinations of the other axes, {} between {} and {}.",
            so_many(crossings.len(), dimension.lines().len()),
            if (earliest, latest) == (before, after) { "always" } else { "somewhere" },
            dimension.text(earliest),
            dimension.text(latest),
        );
    }
    let values = dimension.cells(line).map(|cell| readings[cell].value);
    Some(Finding {
        kind: FindingKind::BreakEven,
        size: values.clone().fold(0.0, f64::max) - values.fold(1.0, f64::min),
        claim: subject.on_line(index, line, &format!("`{}` crosses 50% {place}.", readings.name)),
        figures,
        evidence: Evidence::Line { dimension: index, cell: dimension.cell(line, after) },
    })
}

fn crossing(dimension: &Dimension, readings: &Readings, line: usize) -> Option<Crossing> {
    let sides = dimension.cells(line).enumerate().filter_map(|(step, cell)| {
        let is_under = readings[cell].is_under(0.5);
        (is_under || readings[cell].is_at_least(0.5)).then_some((step, is_under))
    });
    let ((before, _), (after, _)) = sides.clone().zip(sides.skip(1)).find(|(one, next)| one.1 != next.1)?;
    Some(Crossing { line, before, after })
}
