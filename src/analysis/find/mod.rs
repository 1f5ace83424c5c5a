//! `[[find]]`: the break-even point or the best choice along an axis.

mod words;

use super::loop_limits::LimitReached;
use super::played_rules::auto_would_solve;
use super::readings::{Reading, Readings, confidence_for};
use crate::error::Result;
use crate::results::{Answer, Description, Results, Status};
use crate::stats::{compare, equal};
use crate::sweep::{Find, Goal, Grid, combinations};

/// One find's answers.
#[derive(Clone, Debug)]
pub struct Found {
    /// A position among the sweep's finds.
    pub find: usize,
    /// Whether some cell that mattered had no interval, so that more trials may not help.
    lacks_intervals: bool,
    /// Whether no cell was simulated.
    is_exact: bool,
    /// Whether `--engine auto` is known to work out some cell that left an answer undecided.
    auto_helps: bool,
    /// The parameters of the limit that [`Unmet::Stalls`] is about.
    limit: Vec<String>,
    /// The axes that it is neither along nor averaged over.
    others: Vec<usize>,
    /// For each combination of those, in the grid's order.
    verdicts: Vec<Verdict>,
}

/// Positions are along the find's axis.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    At(u32),
    Never(Unmet),
    /// The answer is among `first..=last`; with no `last` it may also be never. `likeliest` is what
    /// the figures say if they are taken as exact.
    Undecided {
        likeliest: Option<u32>,
        first: u32,
        last: Option<u32>,
    },
}

/// Why a line has no answer.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Unmet {
    /// No value that was tried meets the goal.
    InRange,
    /// So too, and at some of them most contests run a loop to its limit.
    Stalls,
    /// No contest reached the measure.
    NoValue,
}

/// Answers every find of the sweep.
pub fn answer_finds(results: &Results) -> Result<Vec<Found>> {
    let Description { grid, questions, .. } = results.description();
    let tests = |find: &Find| match find.goal {
        Goal::Reaches(_) | Goal::FallsTo(_) => grid.cells(),
        Goal::Highest | Goal::Lowest => grid.cells() * (grid.axes[find.along].count() / 2).max(1),
    };
    let confidence = confidence_for(results, questions.finds.iter().map(tests).sum());
    let answer = |(index, find): (usize, &Find)| {
        let readings = Readings::of(results, find.metric, confidence)?;
        let (stride, count) = (grid.stride(find.along), grid.axes[find.along].count());
        let (mut lacks_intervals, mut open_cell) = (false, None);
        let others = other_axes(grid, find);
        let reading = |cell: usize| match find.average_over.is_empty() {
            true => readings[cell],
            false => Reading::average(find.average_over.members(grid, cell).map(|member| readings[member])),
        };
        let mut line = Vec::with_capacity(count);
        let verdicts = combinations(grid, &others, 0).map(|first| {
            line.clear();
            line.extend((0..count).map(|position| reading(first + position * stride)));
            let line = line.iter().copied();
            let verdict = decide(find.goal, line.clone());
            if let Verdict::Undecided { first: open, .. } = verdict {
                lacks_intervals |= line
                    .clone()
                    .any(|cell| cell.is_left_open() || !cell.is_missing() && !cell.has_interval());
                open_cell.get_or_insert(first + open as usize * stride);
            }
            verdict
        });
        let verdicts = verdicts.collect();
        let is_exact = results.totals().simulated_cells == 0;
        let auto_helps =
            !is_exact && open_cell.is_some_and(|cell| auto_would_solve(results.description(), cell));
        Ok(Found { find: index, lacks_intervals, is_exact, auto_helps, limit: Vec::new(), others, verdicts })
    };
    let mut all = questions.finds.iter().enumerate().map(answer).collect::<Result<Vec<Found>>>()?;
    if all.iter().any(|found| found.verdicts.contains(&Verdict::Never(Unmet::InRange))) {
        let limits = LimitReached::all(results)?;
        all.iter_mut().for_each(|found| found.note_stalls(results.description(), &limits));
    }
    Ok(all)
}

fn other_axes(grid: &Grid, find: &Find) -> Vec<usize> {
    (0..grid.axes.len()).filter(|axis| *axis != find.along && !find.average_over.0.contains(axis)).collect()
}

fn decide(goal: Goal, line: impl Iterator<Item = Reading> + Clone) -> Verdict {
    let line = (0..).zip(line).filter(|(_, cell)| !cell.is_missing() || cell.is_left_open());
    match goal {
        _ if line.clone().next().is_none() => Verdict::Never(Unmet::NoValue),
        Goal::Reaches(bound) => first_meeting(line, |cell| Meets {
            surely: cell.is_at_least(bound),
            seemingly: !cell.is_missing() && compare(cell.value, bound).is_ge(),
            possibly: !cell.is_under(bound),
        }),
        Goal::FallsTo(bound) => first_meeting(line, |cell| Meets {
            surely: cell.is_at_most(bound),
            seemingly: !cell.is_missing() && compare(cell.value, bound).is_le(),
            possibly: !cell.is_over(bound),
        }),
        Goal::Highest => best(line, |a, b| (a, b)),
        Goal::Lowest => best(line, |a, b| (b, a)),
    }
}

struct Meets {
    surely: bool,
    seemingly: bool,
    possibly: bool,
}

fn first_meeting(
    line: impl Iterator<Item = (u32, Reading)> + Clone,
    meets: impl Fn(Reading) -> Meets,
) -> Verdict {
    let first = |how: fn(Meets) -> bool| line.clone().find(|&(_, cell)| how(meets(cell))).map(|(at, _)| at);
    match (first(|meets| meets.possibly), first(|meets| meets.surely)) {
        (None, _) => Verdict::Never(Unmet::InRange),
        (Some(at), last) if last == Some(at) => Verdict::At(at),
        (Some(at), last) => Verdict::Undecided { likeliest: first(|meets| meets.seemingly), first: at, last },
    }
}

/// `turn` orders a pair so that the first is the better if it is the higher.
fn best(
    line: impl Iterator<Item = (u32, Reading)> + Clone,
    turn: impl Fn(Reading, Reading) -> (Reading, Reading),
) -> Verdict {
    let leading = line.clone().reduce(|best, next| {
        let (higher, lower) = turn(next.1, best.1);
        if best.1.is_missing() || higher.value > lower.value && !equal(higher.value, lower.value) {
            next
        } else {
            best
        }
    });
    let Some((at, leader)) = leading else { return Verdict::Never(Unmet::NoValue) };
    let mut open = line.filter(|&(position, cell)| {
        let (higher, lower) = turn(leader, cell);
        position == at || higher.minus(lower).sign().is_none()
    });
    match (open.next(), open.last()) {
        (Some((first, _)), Some((last, _))) => {
            Verdict::Undecided { likeliest: (!leader.is_missing()).then_some(at), first, last: Some(last) }
        }
        _ if leader.is_missing() => Verdict::Undecided { likeliest: None, first: at, last: Some(at) },
        _ => Verdict::At(at),
    }
}

impl Found {
    /// The position among the verdicts of a cell's line.
    fn line_of(&self, description: &Description, cell: usize) -> usize {
        let grid = &description.grid;
        self.others.iter().fold(0, |line, &axis| line * grid.axes[axis].count() + grid.position(cell, axis))
    }

    /// Marks the lines with no answer that stall at the first limit at which any does.
    fn note_stalls(&mut self, description: &Description, limits: &[LimitReached]) {
        for limit in limits.iter().filter(|limit| description.measures[limit.measure].always) {
            for stalled in limit.cells.iter().filter(|one| one.share_over >= 0.5) {
                let line = self.line_of(description, stalled.cell);
                if let Verdict::Never(why @ Unmet::InRange) = &mut self.verdicts[line] {
                    *why = Unmet::Stalls;
                }
            }
            if self.verdicts.contains(&Verdict::Never(Unmet::Stalls)) {
                return self.limit.clone_from(&limit.parameters);
            }
        }
    }

    pub fn answers(&self, description: &Description) -> impl Iterator<Item = Answer> {
        let lines = combinations(&description.grid, &self.others, 0);
        lines.zip(&self.verdicts).map(|(line, verdict)| {
            let (position, status) = match *verdict {
                Verdict::At(at) => (Some(at), Status::Found),
                Verdict::Never(_) => (None, Status::Never),
                Verdict::Undecided { likeliest, .. } => (likeliest, Status::Undecided),
            };
            Answer { find: self.find, line, position: position.map(|at| at as usize), status }
        })
    }

    /// The axes that it has an answer for each combination of.
    pub fn others(&self) -> &[usize] {
        &self.others
    }

    pub fn is_decided(&self, description: &Description, cell: usize) -> bool {
        !matches!(self.verdicts[self.line_of(description, cell)], Verdict::Undecided { .. })
    }
}
