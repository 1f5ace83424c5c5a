//! `[[find]]`: the break-even point or the best choice along an axis.

use super::digest::Digest;
use super::pivot::Pivot;
use super::readings::{Reading, Readings, confidence_for};
use super::space::Space;
use crate::error::Result;
use crate::results::{Answer, Description, Results, Status};
use crate::stats::{compare, equal};
use crate::sweep::{Axis, Find, Goal};

/// One find's answers.
#[derive(Clone, Debug)]
pub struct Found {
    /// A position among the sweep's finds.
    pub find: usize,
    /// Whether some cell that mattered had no interval, so that more trials may not help.
    pub lacks_intervals: bool,
    /// For each line along its axis, in the grid's order.
    verdicts: Vec<Verdict>,
}

/// Positions are along the find's axis.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    At(u32),
    Never,
    /// The answer is among `first..=last`; with no `last` it may also be never. `likeliest` is what
    /// the figures say if they are taken as exact.
    Undecided {
        likeliest: Option<u32>,
        first: u32,
        last: Option<u32>,
    },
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
        let mut lacks_intervals = false;
        let verdicts = grid.lines(find.along).map(|first| {
            let line = (0..count).map(|position| readings[first + position * stride]);
            let verdict = decide(find.goal, line.clone());
            if matches!(verdict, Verdict::Undecided { .. }) {
                lacks_intervals |= line.clone().any(|cell| !cell.is_missing() && !cell.has_interval());
            }
            verdict
        });
        let verdicts = verdicts.collect();
        Ok(Found { find: index, lacks_intervals, verdicts })
    };
    questions.finds.iter().enumerate().map(answer).collect()
}

fn decide(goal: Goal, line: impl Iterator<Item = Reading> + Clone) -> Verdict {
    let line = (0..).zip(line).filter(|(_, cell)| !cell.is_missing());
    match goal {
        Goal::Reaches(bound) => first_meeting(line, |cell| Meets {
            surely: cell.is_at_least(bound),
            seemingly: compare(cell.value, bound).is_ge(),
            possibly: !cell.is_under(bound),
        }),
        Goal::FallsTo(bound) => first_meeting(line, |cell| Meets {
            surely: cell.is_at_most(bound),
            seemingly: compare(cell.value, bound).is_le(),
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
        (None, _) => Verdict::Never,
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
        if higher.value > lower.value && !equal(higher.value, lower.value) { next } else { best }
    });
    let Some((at, leader)) = leading else { return Verdict::Never };
    let mut open = line.filter(|&(position, cell)| {
        let (higher, lower) = turn(leader, cell);
        position == at || higher.minus(lower).sign().is_none()
    });
    match (open.next(), open.last()) {
        (Some((first, _)), Some((last, _))) => {
            Verdict::Undecided { likeliest: Some(at), first, last: Some(last) }
        }
        _ => Verdict::At(at),
    }
}

impl Found {
    pub fn answers(&self, description: &Description) -> impl Iterator<Item = Answer> {
        let lines = description.grid.lines(description.questions.finds[self.find].along);
        lines.zip(&self.verdicts).map(|(line, verdict)| {
            let (position, status) = match *verdict {
                Verdict::At(at) => (Some(at), Status::Found),
                Verdict::Never => (None, Status::Never),
                Verdict::Undecided { likeliest, .. } => (likeliest, Status::Undecided),
            };
            Answer { find: self.find, line, position: position.map(|at| at as usize), status }
        })
    }

    pub fn name<'a>(&self, description: &'a Description) -> &'a str {
        &description.questions.finds[self.find].name
    }

    /// The question in a sentence.
    pub fn question(&self, description: &Description) -> String {
        let find = &description.questions.finds[self.find];
        let (metric, axis) = (&description.metrics[find.metric], &description.grid.axes[find.along].name);
        let show = |bound| metric.scale.show(bound).replace(".0%", "%");
        let (which, is) = match find.goal {
            Goal::Reaches(bound) => ("first ", format!("at least {}", show(bound))),
            Goal::FallsTo(bound) => ("first ", format!("at most {}", show(bound))),
            Goal::Highest => ("", "highest".to_owned()),
            Goal::Lowest => ("", "lowest".to_owned()),
        };
        format!("The {which}`{axis}` at which `{}` is {is}.", metric.name)
    }

    /// The answers as a short table.
    pub fn table(&self, description: &Description) -> Pivot {
        let (grid, find) = (&description.grid, &description.questions.finds[self.find]);
        let (axis, stride) = (&grid.axes[find.along], grid.stride(find.along));
        let at_first = format!("{}{}", axis.text(0), beyond_first(axis, find.goal));
        let text = |at: u32| axis.text(at as usize);
        let ordered = axis.value(0).number().is_some();
        let entry = |cell: usize| match self.verdicts[cell / (stride * axis.count()) * stride + cell % stride]
        {
            Verdict::At(0) => at_first.clone(),
            Verdict::At(at) => text(at),
            Verdict::Never => "never".to_owned(),
            Verdict::Undecided { first, last: Some(last), .. } if ordered => {
                let word = if last == first + 1 { "or" } else { "to" };
                format!("undecided ({} {word} {})", text(first), text(last))
            }
            Verdict::Undecided { .. } => "undecided".to_owned(),
        };
        let space = &Space::of(description);
        let entry_width = at_first.len().max(if self.is_ever_undecided() { "undecided".len() } else { 0 });
        Digest { space, except: &[find.along], through: space.home, entry_width }.fill(&axis.name, entry)
    }

    fn is_ever_undecided(&self) -> bool {
        self.verdicts.iter().any(|verdict| matches!(verdict, Verdict::Undecided { .. }))
    }

    /// What "never" and "undecided" mean here, for those that occur.
    pub fn notes(&self, description: &Description) -> Vec<String> {
        let axis = &description.grid.axes[description.questions.finds[self.find].along];
        let mut notes = Vec::new();
        if self.verdicts.contains(&Verdict::Never) {
            let (first, last) = (axis.text(0), axis.text(axis.count() - 1));
            notes.push(format!("never: at no `{}` that was tried, from {first} to {last}.", axis.name));
        }
        if self.is_ever_undecided() {
            notes.push(match self.lacks_intervals {
                true => "undecided: simulation puts no interval on some of these figures. Use `--engine exact`.",
                false => "undecided: too close to call from these trials. Raise `--trials`, or use `--engine exact`.",
            }.to_owned());
        }
        notes
    }
}

/// A threshold that is met at the first value may be met before it too.
fn beyond_first(axis: &Axis, goal: Goal) -> &'static str {
    let mut numbers = axis.values().map(|value| value.number());
    match (goal, numbers.next().flatten()) {
        (Goal::Highest | Goal::Lowest, _) | (_, None) => "",
        (_, first) => {
            match numbers.fold((true, true), |(least, most), n| (least && n > first, most && n < first)) {
                (true, _) => " or less",
                (_, true) => " or more",
                _ => "",
            }
        }
    }
}
