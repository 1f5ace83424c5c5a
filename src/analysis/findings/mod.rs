//! Findings: what a designer would want pointed out. Each is concluded from intervals that hold
//! together, and is large enough to matter at the table.
//!
//! A file for each kind makes a [`Claim`], and `sentences` puts the claims into words.

mod break_even;
mod claim;
mod cliff;
mod dead_zone;
mod foregone;
mod options;
mod reversals;
mod sentences;
mod turn_cap;

use std::cmp::Ordering;

pub use self::claim::{Change, Claim, Count, Evidence, Extreme, FindingKind, Stretches};
use super::effects::Effect;
use super::readings::{Reading, Readings};
use super::space::{Dimension, Space};
use crate::error::Result;
use crate::results::{Description, Results};
use crate::stats::Confidence;
use crate::sweep::Questions;

/// More than this are not read in five minutes.
const MOST: usize = 8;

#[derive(Clone, Debug)]
pub struct Finding {
    pub claim: Claim,
    /// From 0 to 1: the share of the metric's scale, of the axis or of the contests that it concerns.
    pub size: f64,
    /// The claim in one sentence, which is true by itself. Names stand between backticks.
    pub statement: String,
    /// The figures behind it.
    pub figures: String,
}

/// A finding that has no words yet.
struct Candidate {
    claim: Claim,
    size: f64,
}

/// What each kind of finding is looked for in.
pub(super) struct Subject<'a> {
    pub description: &'a Description,
    pub space: &'a Space<'a>,
    pub readings: &'a Readings,
    /// The largest first.
    pub effects: &'a [Effect],
}

impl Subject<'_> {
    /// The findings, the largest first, and how many more there are. The first of each kind stays.
    pub fn findings(&self, results: &Results, confidence: Confidence) -> Result<(Vec<Finding>, usize)> {
        let mut found = Vec::from_iter(turn_cap::find(results, confidence)?);
        found.extend(foregone::find(self).into_iter().chain(break_even::find(self)));
        for effect in self.effects {
            let dimension = &self.space.dimensions[effect.dimension];
            found.extend(dead_zone::find(self, effect));
            if dimension.ordered {
                found
                    .extend(cliff::find(self, dimension).into_iter().chain(reversals::find(self, dimension)));
            } else if !self.is_ranked(dimension) {
                found.extend(options::find(self, effect));
            }
        }
        found.sort_by(|a, b| b.size.total_cmp(&a.size));
        let left_out = found.len().saturating_sub(MOST);
        for _ in 0..left_out {
            let kind = |at: usize| found[at].claim.kind();
            let repeats = |&at: &usize| (0..at).any(|larger| kind(larger) == kind(at));
            found.remove((0..found.len()).rfind(repeats).unwrap_or(found.len() - 1));
        }
        let worded = found.into_iter().map(|Candidate { claim, size }| {
            let [statement, figures] = self.sentences(&claim);
            Finding { claim, size, statement, figures }
        });
        Ok((worded.collect(), left_out))
    }

    /// Whether a ranking has said already which of its values are never better.
    fn is_ranked(&self, dimension: &Dimension) -> bool {
        let Questions { ranks, headline, .. } = &self.description.questions;
        let mut by_headline =
            ranks.iter().filter(|rank| rank.metric.is_none_or(|metric| metric == *headline));
        by_headline.any(|rank| rank.of == dimension.index || rank.against == Some(dimension.index))
    }

    /// The lines that go the way of a change between its two values.
    fn lines_like(&self, dimension: &Dimension, change: Change) -> Count {
        let steps = [change.from, change.to].map(|cell| dimension.step_of(cell));
        Count::of(dimension.lines().map(|line| {
            let [from, to] = steps.map(|step| self.readings[dimension.cell(line, step)]);
            if change.rises { is_higher(to, from) } else { is_higher(from, to) }
        }))
    }
}

/// `None` if sampling error leaves it open.
fn is_higher(one: Reading, other: Reading) -> Option<bool> {
    if one.is_missing() || other.is_missing() {
        return Some(false);
    }
    one.minus(other).sign().map(Ordering::is_gt)
}
