//! What becomes of lanes that arrive at a roll or a choice.

use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Explorer, Known};
use crate::engine::best_play::graph::{Found, Graph};
use crate::engine::best_play::menus::Menus;
use crate::engine::best_play::queue::{Queue, Tag};
use crate::engine::best_play::unsolved::Unsolved;
use crate::engine::exact::components::Node;
use crate::engine::exact::distributions::{Distributions, Roll};
use crate::engine::exact::stages::Stage;
use crate::engine::kernel::{Operand, Shape};
use crate::engine::lanes::{Input, LANES};
use crate::lang::program::Bits;

/// A roll with more outcomes gets a node, since several branches may come to the same one.
const MOST_TAKEN_IN: usize = 20;

type Inputs<'q> = SmallVec<Input<'q, Bits>, 16>;

/// The inputs of a stage's roll or choice, from one lane of a queue on.
fn inputs<'q>(stage: &Stage, queue: &'q Queue, start: usize) -> Inputs<'q> {
    let input = |operand: &Operand| match *operand {
        Operand::Constant(bits) => Input::All(bits),
        Operand::Column(column) => Input::Each(
            &queue.columns[stage.state.partition_point(|&other| other < column as usize)][start..],
        ),
    };
    stage.roll.into_iter().flat_map(|roll| &roll.inputs).map(input).collect()
}

impl Explorer<'_> {
    pub(super) fn arrive(&mut self, stage: usize, lanes: &Queue) -> Result<(), Unsolved> {
        let stages = Rc::clone(&self.stages);
        if stages[stage].roll.is_none() {
            return lanes.batches().try_for_each(|batch| self.play_as_they_are(stage, lanes, batch));
        }
        for batch in lanes.batches() {
            let (inputs, tags) = (inputs(&stages[stage], lanes, batch.start), &lanes.tags()[batch.clone()]);
            if self.decision(stage).is_some() {
                for (at, &tag) in tags.iter().enumerate().filter(|&(at, _)| inputs[0].at(at) == 0) {
                    self.fan.push(batch.start + at, 0, Tag::of(tag));
                }
                self.land(stage, lanes, batch, inputs[0], &inputs)?;
            } else {
                let (mut lands, mut any_lands) = ([0; LANES], false);
                for (at, distribution) in self.rolls(stage, lanes, batch.clone())?.into_iter().enumerate() {
                    let (lane, tag) = (batch.start + at, Tag::of(tags[at]));
                    if distribution == Distributions::NO_ROLL {
                        self.fan.push(lane, 0, tag);
                    } else if tag.edge == Tag::UNROLLED
                        && self.distributions[distribution].values.len() <= MOST_TAKEN_IN
                    {
                        self.roll(lane, tag.branch, distribution);
                    } else {
                        (lands[at], any_lands) = (1, true);
                    }
                }
                if any_lands {
                    self.land(stage, lanes, batch, Input::Each(&lands), &inputs)?;
                }
            }
            self.play_fan(stage, lanes)?;
        }
        Ok(())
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
        let (outcomes, first) = (&self.distributions[distribution].values, self.graph.targets.len() as u32);
        let own = &mut self.graph.branches[branch as usize];
        (own.first, own.distribution) = (first, distribution as u32);
        self.graph.targets.extend(outcomes.iter().map(|_| 0));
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

    /// Leads the edge of each lane that `mask` chooses to the node of its state, which is added if it is new.
    fn land(
        &mut self,
        stage: usize,
        lanes: &Queue,
        batch: Range<usize>,
        mask: Input<Bits>,
        inputs: &[Input<Bits>],
    ) -> Result<(), Unsolved> {
        let (decision, decisions) = (self.decision(stage), &self.kernel.decisions);
        let Graph { nodes, branches, targets, situations, situation_nodes, .. } = &mut *self.graph;
        let (tags, state) = lanes.columns.split_last().expect("there are tags");
        let state: Inputs = state.iter().map(|column| Input::Each(&column[batch.start..])).collect();
        // For each lane: its node if that is new, and else 0.
        let (mut new, before) = ([0; LANES], nodes.len());
        let mut add = |lane: usize| {
            nodes.push(Found { first_branch: 0, menu: Menus::UNPLAYED });
            new[lane] = nodes.len() as Bits - 1;
            nodes.len() as Node - 1
        };
        let mut link = |lane: usize, node: Node| match Tag::of(tags[batch.start + lane]) {
            Tag { branch, edge: Tag::UNROLLED } => branches[branch as usize].first = node,
            Tag { edge, .. } => targets[edge as usize] = node,
        };
        let (stop, scratch) = (&mut self.stops[stage], &mut self.scratch);
        if let Some(decision) = decision.filter(|decision| decision.is_plain) {
            let input = |shape: &Shape| {
                if let Shape::Input(index) = shape { inputs[*index] } else { Input::All(shape.bits(&|_| 0)) }
            };
            let (row, known): (Inputs, _) =
                (decision.situation.iter().map(input).collect(), &mut situation_nodes[decision.choice]);
            situations[decision.choice].rows.insert(mask, &row, batch.len(), scratch, |lane, row, _| {
                if row as usize == known.len() {
                    known.push(add(lane));
                }
                link(lane, known[row as usize]);
            });
        } else {
            let row = decision.map_or(&state[..], |decision| &inputs[1..decision.first_of_options]);
            let Known { rows, numbers } = stop.landed.get_or_insert_with(|| Known::new(row.len()));
            let (bytes, mut for_one) = (rows.bytes(), None);
            rows.insert(mask, row, batch.len(), scratch, |lane, row, _| {
                if row as usize == numbers.len() {
                    let Some(decision) = decision else {
                        numbers.push(add(lane));
                        return link(lane, numbers[row as usize]);
                    };
                    let (situations, known) =
                        (&mut situations[decision.choice], &mut situation_nodes[decision.choice]);
                    let values = decisions.situation(decision, &|index| inputs[index].at(lane));
                    let situation = situations.add(values, for_one.get_or_insert_default()) as usize;
                    if situation == known.len() {
                        known.push(add(lane));
                    }
                    numbers.push(known[situation]);
                }
                link(lane, numbers[row as usize]);
            });
            self.bytes += rows.bytes() - bytes;
        }
        let added = nodes.len() - before;
        if added > 0 {
            let values = state.iter().copied().chain([Input::Each(&new)]);
            stop.unplayed.append(self.columns.level, Input::Each(&new), batch.len(), values);
            self.unfinished.insert(stage);
            self.bytes += 8 * added * lanes.columns.len();
        }
        Ok(self.meter.charge(((20 + state.len()) * batch.len() + 100 * added) as u64)?)
    }
}
