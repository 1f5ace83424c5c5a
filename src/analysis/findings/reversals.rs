//! Lines that change direction: a best value inside an axis's range, and inversions, which go against
//! the axis's usual direction.

use super::claim::decided;
use super::{Candidate, Change, Claim, Count, Extreme, Stretches, Subject, is_higher};
use crate::analysis::effects::sure_extremes;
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
struct TurningPoint {
    line: usize,
    step: usize,
    /// How far it lies from the nearer end.
    size: f64,
}

/// 1 for upwards and −1 for downwards.
type Direction = f64;

pub(super) fn find(subject: &Subject, dimension: &Dimension) -> Vec<Candidate> {
    let lines = Lines { subject, dimension, least: LEAST * subject.readings.span() };
    let usual = lines.usual_direction();
    let (mut peaks, mut troughs, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for line in dimension.lines() {
        let values = lines.readings(line);
        let is_contrary = |direction: Direction| {
            usual != Some(direction) && largest_move(line, &values, direction, lines.least).is_some()
        };
        if !is_contrary(1.0) && !is_contrary(-1.0) {
            continue;
        }
        match [1.0, -1.0].map(|direction| turning_point(line, &values, direction, lines.least)) {
            [Some(peak), _] => peaks.push(peak),
            [_, Some(trough)] => troughs.push(trough),
            _ => others.push(line),
        }
    }
    // Where lines mostly turn, one that never does has its best value at an end, and is no inversion.
    if (peaks.len() + troughs.len()) * 3 >= dimension.lines().len() {
        others.retain(|&line| [1.0, -1.0].iter().all(|&way| lines.largest_move(&[line], way).is_some()));
    }
    [lines.best(&peaks, 1.0), lines.best(&troughs, -1.0), lines.inversion(&others, usual)]
        .into_iter()
        .flatten()
        .collect()
}

fn largest_move(line: usize, values: &[Reading], direction: Direction, least: f64) -> Option<Move> {
    // How far in this direction a reading may lie.
    let outer = |reading: Reading| (direction * reading.low()).max(direction * reading.high());
    let mut known = values.iter().copied().enumerate().filter(|(_, reading)| reading.has_interval());
    let (mut start, mut largest) = (known.next()?, None::<Move>);
    for (step, reading) in known {
        let size = direction * (reading.value - start.1.value);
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

fn turning_point(line: usize, values: &[Reading], direction: Direction, least: f64) -> Option<TurningPoint> {
    let (low, high) = sure_extremes(values.iter().copied())?;
    let step = if direction > 0.0 { high } else { low };
    let (before, after) = (&values[..=step], &values[step..]);
    let sides = [
        largest_move(line, before, direction, least)?.size,
        largest_move(line, after, -direction, least)?.size,
    ];
    let wavers = largest_move(line, before, -direction, least)
        .or(largest_move(line, after, direction, least))
        .is_some();
    let size = sides[0].min(sides[1]);
    // A shallow dip in a line that mostly rises or falls is an inversion.
    let is_dip = direction < 0.0 && size < sides[0].max(sides[1]) / 4.0;
    (!wavers && !is_dip).then_some(TurningPoint { line, step, size })
}

/// The lines along one axis.
struct Lines<'a> {
    subject: &'a Subject<'a>,
    dimension: &'a Dimension<'a>,
    least: f64,
}

impl Lines<'_> {
    fn readings(&self, line: usize) -> Vec<Reading> {
        self.dimension.cells(line).map(|cell| self.subject.readings[cell]).collect()
    }

    /// The way that the average surely goes from the first step to the last.
    fn usual_direction(&self) -> Option<Direction> {
        let at = |line, step| self.subject.readings[self.dimension.cell(line, step)];
        let ends = self.dimension.lines().map(|line| [at(line, 0), at(line, self.dimension.steps() - 1)]);
        let known = ends.filter(|ends| ends.iter().all(|end| !end.is_missing()));
        let [first, last] = [0, 1].map(|end| Reading::average(known.clone().map(|ends| ends[end])));
        decided(last.exceeds(first), first.exceeds(last)).map(|rises| if rises { 1.0 } else { -1.0 })
    }

    /// With its size as a share of the scale.
    fn largest_move(&self, lines: &[usize], direction: Direction) -> Option<(Change, f64)> {
        let moves =
            lines.iter().filter_map(|&line| largest_move(line, &self.readings(line), direction, self.least));
        let largest = moves.max_by(|a, b| a.size.total_cmp(&b.size))?;
        let [from, to] = [largest.from, largest.to].map(|step| self.dimension.cell(largest.line, step));
        let change = Change { axis: self.dimension.index, from, to, rises: direction > 0.0 };
        Some((change, largest.size / self.subject.readings.span()))
    }

    fn inversion(&self, lines: &[usize], usual: Option<Direction>) -> Option<Candidate> {
        let Some(usual) = usual else {
            let ((rise, up), (fall, down)) =
                (self.largest_move(lines, 1.0)?, self.largest_move(lines, -1.0)?);
            return Some(Candidate { claim: Claim::BothWays { rise, fall }, size: up.min(down) });
        };
        let (against, size) = self.largest_move(lines, -usual)?;
        let lines = self.subject.lines_like(self.dimension, against);
        Some(Candidate { claim: Claim::Inversion { against, lines }, size })
    }

    fn best(&self, points: &[TurningPoint], direction: Direction) -> Option<Candidate> {
        let (dimension, readings) = (self.dimension, self.subject.readings);
        let is_beyond = |one: usize, other: usize| {
            let (one, other) = (readings[one], readings[other]);
            if direction > 0.0 { is_higher(one, other) } else { is_higher(other, one) }
        };
        let known = |line| dimension.cells(line).filter(|&cell| !readings[cell].is_missing());
        let ends = |line| Some([known(line).next()?, known(line).next_back()?]);
        let passes = |cell, ends: [usize; 2]| ends.iter().all(|&end| is_beyond(cell, end) == Some(true));
        let is_inside = |line| {
            let Some(ends) = ends(line) else { return Some(false) };
            let falls_short =
                |cell| ends.iter().any(|&end| cell == end || is_beyond(cell, end) == Some(false));
            decided(known(line).any(|cell| passes(cell, ends)), known(line).all(falls_short))
        };
        let sure = points.iter().filter_map(|point| {
            let (best, ends) = (dimension.cell(point.line, point.step), ends(point.line)?);
            passes(best, ends).then_some((best, ends, point.size))
        });
        let (best, ends, size) = sure.max_by(|a, b| a.2.total_cmp(&b.2))?;
        let is_rival = |cell: usize| !readings[cell].is_missing() && is_beyond(best, cell) != Some(true);
        let parts = dimension.stretches(best, |step| is_rival(dimension.cell(best, step)));
        let mut rivals = dimension.cells(best).filter(|&cell| cell != best && is_rival(cell));
        Some(Candidate {
            claim: Claim::BestInside {
                extreme: if direction > 0.0 { Extreme::Highest } else { Extreme::Lowest },
                among: Stretches { axis: dimension.index, parts },
                best,
                is_tie: rivals.all(|cell| is_beyond(cell, best) == Some(false)),
                ends,
                lines: Count::of(dimension.lines().map(is_inside)),
            },
            size: size / readings.span(),
        })
    }
}
