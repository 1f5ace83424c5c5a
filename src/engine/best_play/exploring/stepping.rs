//! Taking lanes through a stage's instructions, and on along its routes.

use std::ops::Range;
use std::sync::Arc;

use super::Explorer;
use crate::engine::best_play::graph::Graph;
use crate::engine::best_play::queue::{Queue, Tag};
use crate::engine::best_play::unsolved::Unsolved;
use crate::engine::kernel::{Action, Instruction, Operand};
use crate::engine::lanes::{Input, LANES};
use crate::lang::program::Reward;

impl Explorer<'_> {
    /// For a stage that starts with neither a roll nor a choice.
    pub(super) fn play_as_they_are(
        &mut self,
        stage: usize,
        lanes: &Queue,
        batch: Range<usize>,
    ) -> Result<(), Unsolved> {
        for (&column, values) in
            self.stages[stage].state.iter().chain([&self.kernel.columns]).zip(&lanes.columns)
        {
            self.columns.column(column)[..batch.len()].copy_from_slice(&values[batch.clone()]);
        }
        self.step(stage, batch.len())
    }

    /// Empties the fan, whose lanes come from `queue`.
    pub(super) fn play_fan(&mut self, stage: usize, queue: &Queue) -> Result<(), Unsolved> {
        let (stages, mut fan) = (Arc::clone(&self.stages), std::mem::take(&mut self.fan));
        let output = stages[stage].roll.expect("a fan comes of a roll or a choice").output;
        for (sources, (outcomes, tags)) in
            fan.sources.chunks(LANES).zip(fan.outcomes.chunks(LANES).zip(fan.tags.chunks(LANES)))
        {
            for (&column, values) in stages[stage].state.iter().zip(&queue.columns) {
                let lanes = self.columns.column(column).iter_mut().zip(sources);
                lanes.for_each(|(lane, &source)| *lane = values[source as usize]);
            }
            self.columns.column(output)[..tags.len()].copy_from_slice(outcomes);
            self.columns.column(self.kernel.columns)[..tags.len()].copy_from_slice(tags);
            self.step(stage, tags.len())?;
        }
        fan.sources.clear();
        fan.outcomes.clear();
        fan.tags.clear();
        self.fan = fan;
        Ok(())
    }

    /// A lane that takes no route has ended, which is where its edge leads until it lands.
    fn step(&mut self, stage: usize, lanes: usize) -> Result<(), Unsolved> {
        let (stages, tags) = (Arc::clone(&self.stages), Operand::Column(self.kernel.columns as u32));
        let stage = &stages[stage];
        let per_lane = 1 + (stage.instructions.len() + 2 * stage.state.len()) / 4;
        self.meter.charge((per_lane * lanes + 12 * stage.instructions.len() + 200) as u64)?;
        self.columns.lanes = lanes;
        let mut instructions = stage.instructions;
        while let [earn, rest @ ..] = self.columns.run(self.kernel, instructions).map_err(Unsolved::Halted)? {
            self.earn(earn, tags);
            instructions = rest;
        }
        for route in &stage.routes {
            let (arrived, columns) = (&mut self.stops[route.target].arrived, &self.columns);
            let values = route.values.iter().chain([&tags]).map(|&value| columns.input(value));
            arrived.append(columns.level, columns.input(route.mask), lanes, values);
            self.busy.extend((arrived.len > 0).then_some(route.target));
        }
        Ok(())
    }

    fn earn(&mut self, instruction: &Instruction, tags: Operand) {
        let Action::Earn(reward) = instruction.action else {
            unreachable!("a stage has no roll or choice inside it")
        };
        let [mask, values, tags] =
            [instruction.inputs[0], instruction.inputs[1], tags].map(|input| self.columns.input(input));
        let Graph { branches, distributions, chances, misses, .. } = &mut *self.graph;
        let lanes = self.columns.lanes;
        if matches!(values, Input::Each(values) if values[..lanes].iter().fold(0, |any, value| any | value) == 0)
        {
            return;
        }
        for lane in (0..lanes).filter(|&lane| (mask.at(lane) != 0) & (values.at(lane) != 0)) {
            let tag = Tag::of(tags.at(lane));
            let branch = &mut branches[tag.branch as usize];
            let chance = match tag.edge {
                Tag::UNROLLED => 1.0,
                edge => {
                    chances
                        [(distributions[branch.distribution as usize].start + (edge - branch.first)) as usize]
                }
            };
            match self.kernel.decisions.rewards[reward as usize] {
                Reward::Adds(scale) => branch.reward += chance * scale.of(values.at(lane)),
                Reward::GoalMissed => misses.push((tag.branch, chance)),
            }
        }
    }
}
