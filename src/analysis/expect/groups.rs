//! `average_over`: gathering cells into the groups whose averages an expectation is about.

use std::collections::BTreeMap;

use super::FURTHER_LOOKS;
use super::observation::Observation;
use crate::sweep::{Expectation, Grid};

/// Cells to play for longer, since their average straddles a bound.
pub struct OpenGroup {
    pub expectation: usize,
    pub cells: Vec<usize>,
    /// The most that any of them has had.
    pub trials: u64,
}

/// A group counts once all its cells are in, so that their order does not matter.
#[derive(Default)]
pub struct Groups {
    gathering: BTreeMap<usize, Gathering>,
    averages: BTreeMap<usize, Option<Observation>>,
    /// How often each group has been handed out to be played for longer.
    looks: BTreeMap<usize, usize>,
    /// The simulated groups that were completed since [`Self::take_open`], and their trials.
    fresh: Vec<(usize, u64)>,
}

struct Gathering {
    wanted: usize,
    trials: u64,
    cells: BTreeMap<usize, Option<Observation>>,
}

impl Groups {
    /// `trials` is 0 for a cell that more trials would not help. A group that is added again is replaced.
    pub fn add(
        &mut self,
        grid: &Grid,
        about: &Expectation,
        cell: usize,
        seen: Option<Observation>,
        trials: u64,
    ) {
        let group = about.average_over.group_of(grid, cell);
        let new = || Gathering { wanted: about.members(grid, group).count(), trials, cells: BTreeMap::new() };
        let gathering = self.gathering.entry(group).or_insert_with(new);
        gathering.cells.insert(cell, seen);
        gathering.trials = gathering.trials.max(trials);
        if gathering.cells.len() == gathering.wanted {
            let all: Option<Vec<Observation>> = gathering.cells.values().copied().collect();
            self.averages.insert(group, all.map(|all| Observation::average(&all)));
            self.fresh.extend((gathering.trials > 0).then_some((group, gathering.trials)));
            self.gathering.remove(&group);
        }
    }

    pub fn averages(&self) -> impl Iterator<Item = (usize, Option<Observation>)> {
        self.averages.iter().map(|(&group, &average)| (group, average))
    }

    /// The groups that are due another look, with their trials. It counts that look.
    pub fn take_open(&mut self, is_open: impl Fn(Option<Observation>) -> bool) -> Vec<(usize, u64)> {
        let mut open = std::mem::take(&mut self.fresh);
        open.retain(|(group, _)| {
            is_open(self.averages[group]) && {
                let looks = self.looks.entry(*group).or_default();
                *looks += 1;
                *looks <= FURTHER_LOOKS
            }
        });
        open
    }
}
