//! Lines that turn: a best value inside an axis's range, and inversions, which go against its grain.

use super::{Evidence, Finding, FindingKind, Subject};
use crate::analysis::effects::{Effect, sure_extremes};
use crate::analysis::readings::Reading;
use crate::analysis::space::Dimension;

/// A move of less than this share of the scale is nothing at the table.
const LEAST: f64 = 0.005;

/// A sure rise or fall between two steps of a line.
#[derive(Clone, Copy)]
struct Move {
    line: usize,
    from: usize,
    to: usize,
    size: f64,
}

/// The highest or lowest step of a line that goes only towards it and then only away.
#[derive(Clone, Copy)]
struct Turn {
    line: usize,
    step: usize,
    /// How far it lies from the nearer end.
    size: f64,
}

/// 1 for upwards and −1 for downwards.
type Sense = f64;

pub(super) fn find(subject: &Subject, effect: &Effect) -> Vec<Finding> {
    let Subject { space, readings, .. } = *subject;
    let dimension = &space.dimensions[effect.dimension];
    let least = LEAST * readings.span();
    let ends = |line| [0, dimension.steps() - 1].map(|step| readings[dimension.cell(line, step)].value);
    let trend: f64 =
        dimension.lines().map(ends).map(|[first, last]| last - first).filter(|gap| !gap.is_nan()).sum();
    let grain: Sense = if trend < 0.0 { -1.0 } else { 1.0 };

    let (mut peaks, mut troughs, mut against) = (Vec::new(), Vec::new(), Vec::new());
    let mut values = Vec::new();
    for line in dimension.lines() {
        values.clear();
        values.extend(dimension.cells(line).map(|cell| readings[cell]));
        let Some(contrary) = largest_move(line, &values, -grain, least) else { continue };
        match (turn(line, &values, 1.0, least), turn(line, &values, -1.0, least)) {
            (Some(peak), _) => peaks.push(peak),
            (_, Some(trough)) => troughs.push(trough),
            _ => against.push(contrary),
        }
    }
    // Where lines mostly turn, one that never does has its best value at an end, and is no inversion.
    if (peaks.len() + troughs.len()) * 3 >= dimension.lines().len() {
        against.retain(|contrary| {
            let values: Vec<Reading> = dimension.cells(contrary.line).map(|cell| readings[cell]).collect();
            largest_move(contrary.line, &values, grain, least).is_some()
        });
    }
    let line = Line { subject, dimension, index: effect.dimension };
    [line.best(&peaks, 1.0), line.best(&troughs, -1.0), line.inversion(&against, grain)]
        .into_iter()
        .flatten()
        .collect()
}

fn largest_move(line: usize, values: &[Reading], sense: Sense, least: f64) -> Option<Move> {
    // How far in this sense a reading may lie.
    let outer = |reading: Reading| (sense * reading.low()).max(sense * reading.high());
    let mut known = values.iter().copied().enumerate().filter(|(_, reading)| reading.has_interval());
    let (mut start, mut largest) = (known.next()?, None::<Move>);
    for (step, reading) in known {
        let size = sense * (reading.value - start.1.value);
        let is_sure = || reading.exceeds(start.1) || start.1.exceeds(reading);
        if size >= largest.map_or(least, |largest| largest.size + 1e-12) && is_sure() {
            largest = Some(Move { line, from: start.0, to: step, size });
        }
        if outer(reading) <= outer(start.1) + 1e-12 {
            start = (step, reading);
        }
    }
    largest
}

fn turn(line: usize, values: &[Reading], sense: Sense, least: f64) -> Option<Turn> {
    let (low, high) = sure_extremes(values.iter().copied())?;
    let step = if sense > 0.0 { high } else { low };
    let (before, after) = (&values[..=step], &values[step..]);
    let sides =
        [largest_move(line, before, sense, least)?.size, largest_move(line, after, -sense, least)?.size];
    let wavers =
        largest_move(line, before, -sense, least).or(largest_move(line, after, sense, least)).is_some();
    let size = sides[0].min(sides[1]);
    // A shallow dip in a line that mostly rises or falls is an inversion.
    let is_dip = sense < 0.0 && size < sides[0].max(sides[1]) / 4.0;
    (!wavers && !is_dip).then_some(Turn { line, step, size })
}

struct Line<'a> {
    subject: &'a Subject<'a>,
    dimension: &'a Dimension<'a>,
    index: usize,
}

impl Line<'_> {
    fn best(&self, turns: &[Turn], sense: Sense) -> Option<Finding> {
        let Self { subject: &Subject { readings, .. }, dimension, index } = *self;
        let turn = turns.iter().max_by(|a, b| a.size.total_cmp(&b.size))?;
        let (best, last) = (dimension.cell(turn.line, turn.step), dimension.steps() - 1);
        let rivals = (0..=last).filter(|&step| {
            let (own, other) = (readings[best], readings[dimension.cell(best, step)]);
            other.has_interval() && !(if sense > 0.0 { own.exceeds(other) } else { other.exceeds(own) })
        });
        let extreme = if sense > 0.0 { "highest" } else { "lowest" };
        let at = match (rivals.clone().min()?, rivals.max()?) {
            (first, last) if first == last => format!("at {} = {}", dimension.name(), dimension.text(first)),
            (first, last) => {
                format!(
                    "at `{}` from {} to {}",
                    dimension.name(),
                    dimension.text(first),
                    dimension.text(last)
                )
            }
        };
        let ends = [0, last].map(|step| (dimension.cell(best, step), step));
        let ends = ends.iter().filter(|&&(cell, _)| !readings[cell].is_missing());
        let ends: Vec<String> = ends
            .map(|&(cell, step)| format!("{} at {}", readings.show(cell), dimension.text(step)))
            .collect();
        Some(Finding {
            kind: FindingKind::BestInside,
            size: turn.size / readings.span(),
            claim: self.subject.on_line(
                index,
                best,
                &format!("`{}` is {extreme} {at}, not at either end.", readings.name),
            ),
            figures: format!(
                "It is {} there, against {}.{}",
                readings.show(best),
                ends.join(" and "),
                self.subject.how_widely(
                    index,
                    &format!("The {extreme} value lies inside the range"),
                    turns.len()
                ),
            ),
            evidence: Evidence::Line { dimension: index, cell: best },
        })
    }

    fn inversion(&self, moves: &[Move], grain: Sense) -> Option<Finding> {
        let Self { subject: &Subject { space, readings, .. }, dimension, index } = *self;
        let worst = moves.iter().max_by(|a, b| a.size.total_cmp(&b.size))?;
        let [from, to] = [worst.from, worst.to].map(|step| dimension.cell(worst.line, step));
        let (usually, here) = if grain > 0.0 { ("raises", "lower") } else { ("lowers", "raise") };
        Some(Finding {
            kind: FindingKind::Inversion,
            size: worst.size / readings.span(),
            claim: format!(
                "On the whole more `{}` {usually} `{}`, but going from {} to {} can {here} it.",
                dimension.name(),
                readings.name,
                dimension.text(worst.from),
                dimension.text(worst.to),
            ),
            figures: format!(
                "It goes from {} to {}{}.{}",
                readings.show(from),
                readings.show(to),
                space.with(to, &[dimension.index]),
                self.subject.how_widely(index, "There is such a reversal", moves.len()),
            ),
            evidence: Evidence::Line { dimension: index, cell: to },
        })
    }
}
