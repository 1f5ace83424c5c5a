//! What becomes of lanes that arrive at a roll or a choice.

use std::ops::Range;
use std::sync::Arc;

use super::landing::{Landing, inputs};
use super::{Explorer, Known};
use crate::engine::best_play::graph::Graph;
use crate::engine::best_play::queue::{Queue, Tag};
use crate::engine::best_play::unsolved::Unsolved;
use crate::engine::exact::distributions::{Distributions, Roll};
use crate::engine::lanes::Input;

/// A roll with more outcomes gets a node, since several branches may come to the same one.
const MOST_TAKEN_IN: usize = 20;

impl Explorer<'_> {
    /// Gives the queue back, unless some of its lanes are to land.
    pub(super) fn arrive(&mut self, stage: usize, lanes: Queue) -> Result<Option<Queue>, Unsolved> {
        let stages = Arc::clone(&self.stages);
        if stages[stage].roll.is_none() {
            lanes.batches().try_for_each(|batch| self.play_as_they_are(stage, &lanes, batch))?;
            return Ok(Some(lanes));
        }
        let (is_choice, mut lands) = (self.decision(stage).is_some(), Vec::new());
        for batch in lanes.batches() {
            let tags = &lanes.tags()[batch.clone()];
            if is_choice {
                if let mask @ (Input::Each(_) | Input::All(0)) =
                    inputs(&stages[stage], &lanes, batch.start)[0]
                {
                    for (at, &tag) in tags.iter().enumerate().filter(|&(at, _)| mask.at(at) == 0) {
                        self.fan.push(batch.start + at, 0, Tag::of(tag));
                    }
                }
            } else {
                for (at, distribution) in self.rolls(stage, &lanes, batch.clone())?.into_iter().enumerate() {
                    let (lane, tag) = (batch.start + at, Tag::of(tags[at]));
                    if distribution == Distributions::NO_ROLL {
                        self.fan.push(lane, 0, tag);
                    } else if tag.edge == Tag::UNROLLED
                        && self.distributions[distribution].values.len() <= MOST_TAKEN_IN
                    {
                        self.roll(lane, tag.branch, distribution);
                    } else {
                        lands.resize(lanes.len, 0);
                        lands[lane] = 1;
                    }
                }
            }
            self.play_fan(stage, &lanes)?;
        }
        if !is_choice && lands.is_empty() {
            return Ok(Some(lanes));
        }
        self.landings.push(Landing { stage, lanes, lands });
        Ok(None)
    }

    /// The distribution of each lane's roll.
    pub(super) fn rolls(
        &mut self,
        stage: usize,
        queue: &Queue,
        batch: Range<usize>,
    ) -> Result<Vec<usize>, Unsolved> {
        let own = &self.stages[stage];
        let roll =
            Roll::new(own.roll.expect("the stage starts with a roll"), stage, &own.state, &queue.columns);
        let mut rolls = Vec::with_capacity(batch.len());
        for lane in batch {
            rolls.push(self.distributions.find(&roll, lane, self.dice, &mut self.meter)?);
        }
        let Graph { distributions, chances, has_lost_outcomes, .. } = &mut *self.graph;
        for new in distributions.len()..=rolls.iter().copied().max().unwrap_or(0) {
            let (start, new) = (chances.len() as u32, &self.distributions[new]);
            chances.extend_from_slice(&new.chances);
            distributions.push(start..chances.len() as u32);
            *has_lost_outcomes |= new.lost > 0.0;
        }
        Ok(rolls)
    }

    /// Gives a branch an edge, and a lane of the fan, for each outcome.
    #[inline(always)]
    pub(super) fn roll(&mut self, lane: usize, branch: u32, distribution: usize) {
        let (outcomes, first) = (&self.distributions[distribution].values, self.rolled_edges as u32);
        let own = &mut self.graph.branches[branch as usize];
        (own.first, own.distribution) = (first, distribution as u32);
        self.rolled_edges += outcomes.len();
        self.fan.sources.extend(outcomes.iter().map(|_| lane as u32));
        self.fan.outcomes.extend(outcomes.iter().copied());
        self.fan.tags.extend((first..first + outcomes.len() as u32).map(|edge| Tag { branch, edge }.bits()));
    }

    /// The menu of each node at a choice.
    pub(super) fn menus(&mut self, stage: usize, nodes: &Queue, batch: Range<usize>) -> Vec<u32> {
        let (decision, decisions) =
            (self.decision(stage).expect("it starts with one"), &self.kernel.decisions);
        let inputs = inputs(&self.stages[stage], nodes, batch.start);
        let offered = &inputs[decision.first_of_options..];
        let Known { rows, numbers } =
            self.stops[stage].offered.get_or_insert_with(|| Known::new(offered.len()));
        let (mut menus, before) = (vec![0; batch.len()], rows.bytes());
        rows.insert(Input::All(1), offered, batch.len(), &mut self.scratch, |lane, row, _| {
            if row as usize == numbers.len() {
                let options = decisions.value(&decision.options, &|index| inputs[index].at(lane));
                numbers.push(self.graph.menus.add(decision.choice, options));
            }
            menus[lane] = numbers[row as usize];
        });
        self.bytes += rows.bytes() - before;
        menus
    }
}
