//! Findings: what a designer would want pointed out, in plain sentences. Each is concluded from
//! intervals that hold together, and is large enough to matter at the table.

mod break_even;
mod cap;
mod cliff;
mod dead_zone;
mod foregone;
mod options;
mod turns;

use serde::Serialize;

use super::effects::Effect;
use super::readings::Readings;
use super::space::Space;
use crate::error::Result;
use crate::format;
use crate::results::Results;
use crate::stats::Confidence;

/// More than this are not read in five minutes.
const MOST: usize = 8;

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: FindingKind,
    /// From 0 to 1: the share of the metric's scale, of the axis or of the contests that it concerns.
    pub size: f64,
    /// What was found, in one sentence. Names stand between backticks.
    pub claim: String,
    /// The figures behind it.
    pub figures: String,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    Foregone,
    Live,
    BreakEven,
    DeadZone,
    Cliff,
    Inversion,
    BestInside,
    NeverBetter,
    Cap,
}

/// What a chart must show to bear a finding out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// The headline metric over the grid.
    Overview,
    /// The headline metric along a dimension, through a cell.
    Line { dimension: usize, cell: usize },
    /// All the values of a measure in a cell.
    Measure { measure: usize, cell: usize },
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Foregone => "Foregone conclusion",
            Self::Live => "Live contest",
            Self::BreakEven => "Break-even",
            Self::DeadZone => "Dead zone",
            Self::Cliff => "Cliff",
            Self::Inversion => "Inversion",
            Self::BestInside => "Best value",
            Self::NeverBetter => "Never better",
            Self::Cap => "Turn cap",
        }
    }
}

/// What each analysis looks at.
struct Subject<'a> {
    space: &'a Space<'a>,
    readings: &'a Readings,
    /// The largest first.
    effects: &'a [Effect],
}

/// The findings, the largest first. If there are too many, the first of each kind stays.
pub(super) fn all(
    results: &Results,
    space: &Space,
    readings: &Readings,
    effects: &[Effect],
    confidence: Confidence,
) -> Result<Vec<Finding>> {
    let subject = &Subject { space, readings, effects };
    let mut found = Vec::from_iter(cap::find(results, space, confidence)?);
    found.extend(foregone::find(subject).into_iter().chain(break_even::find(subject)));
    for effect in effects {
        found.extend(dead_zone::find(subject, effect));
        if space.dimensions[effect.dimension].ordered {
            found.extend(cliff::find(subject, effect).into_iter().chain(turns::find(subject, effect)));
        } else {
            found.extend(options::find(subject, effect));
        }
    }
    found.sort_by(|a, b| b.size.total_cmp(&a.size));
    while found.len() > MOST {
        let repeats = |&at: &usize| found[..at].iter().any(|larger| larger.kind == found[at].kind);
        found.remove((0..found.len()).rfind(repeats).unwrap_or(found.len() - 1));
    }
    Ok(found)
}

impl Subject<'_> {
    /// A claim about one line, led by where that line is.
    fn on_line(&self, dimension: usize, cell: usize, claim: &str) -> String {
        match self.space.with(cell, &[self.space.dimensions[dimension].index]).strip_prefix(" with") {
            Some(settings) => format!("With{settings}, {claim}"),
            None => claim.to_owned(),
        }
    }

    /// ` That holds in 3 of 20 combinations of the other axes.`, or nothing if there are no others.
    fn how_widely(&self, dimension: usize, what: &str, lines: usize) -> String {
        match self.space.dimensions[dimension].lines().len() {
            1 => String::new(),
            all => format!(" {what} in {} combinations of the other axes.", so_many(lines, all)),
        }
    }
}

/// `3 of 20`, or `all 20`.
pub(super) fn so_many(some: usize, all: usize) -> String {
    match (some == all, all) {
        (true, 2) => "both".to_owned(),
        (true, _) => format!("all {}", format::count(all)),
        (false, _) => format!("{} of {}", format::count(some), format::count(all)),
    }
}

/// `a, b and c`
pub(super) fn listed(items: &[String], and: &str) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} {and} {last}", first.join(", ")),
        _ => items.concat(),
    }
}
