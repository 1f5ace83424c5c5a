//! Finding the node of each lane's state, which is added if it is new. It touches nothing that stepping does, so the
//! two go on side by side.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;
use smallvec::SmallVec;

use super::Known;
use crate::engine::best_play::graph::Choices;
use crate::engine::best_play::queue::{Queue, Tag};
use crate::engine::exact::components::Node;
use crate::engine::exact::stages::Stage;
use crate::engine::kernel::{Action, Decision, Kernel, Operand, Shape};
use crate::engine::lanes::{Input, LANES};
use crate::engine::states::Scratch;
use crate::lang::program::Bits;

type Inputs<'q> = SmallVec<Input<'q, Bits>, 16>;

/// Lanes that have come to a stage's roll or choice.
pub struct Landing {
    pub stage: usize,
    pub lanes: Queue,
    /// At a roll: whether each lands. At a choice those do that it is for.
    pub lands: Vec<Bits>,
}

pub struct Lander<'a> {
    kernel: &'a Kernel,
    stages: Arc<[Stage<'a>]>,
    level: Level,
    /// For each stage: the states that have landed as they are, unless its choice has a plain situation.
    landed: Vec<Option<Known>>,
    /// For each stage: its new nodes.
    pub unplayed: Vec<Queue>,
    /// The stages that have come to have some.
    pub unfinished: Vec<usize>,
    /// The branch of each lane that has landed with no roll, and its node.
    pub links: Vec<(u32, Node)>,
    /// How many the graph has.
    pub nodes: Node,
    /// What it has taken, in room and in work, since those were last charged.
    pub bytes: usize,
    pub work: u64,
    scratch: Scratch,
}

/// The inputs of a stage's roll or choice, from one lane of a queue on.
pub fn inputs<'q>(stage: &Stage, queue: &'q Queue, start: usize) -> Inputs<'q> {
    let input = |operand: &Operand| match *operand {
        Operand::Constant(bits) => Input::All(bits),
        Operand::Column(column) => Input::Each(
            &queue.columns[stage.state.partition_point(|&other| other < column as usize)][start..],
        ),
    };
    stage.roll.into_iter().flat_map(|roll| &roll.inputs).map(input).collect()
}

/// The one that starts a stage, if a choice does.
pub fn decision<'a>(kernel: &'a Kernel, stage: &Stage) -> Option<&'a Decision> {
    match stage.roll?.action {
        Action::Choose(decision) => Some(&kernel.decisions.list[decision as usize]),
        _ => None,
    }
}

impl<'a> Lander<'a> {
    pub fn new(kernel: &'a Kernel, stages: Arc<[Stage<'a>]>, level: Level, nodes: usize) -> Self {
        let (unfinished, links, bytes, work, scratch) = Default::default();
        let (landed, unplayed) = stages.iter().map(|_| (None, Queue::default())).collect();
        Self {
            kernel,
            stages,
            level,
            landed,
            unplayed,
            unfinished,
            links,
            nodes: nodes as Node,
            bytes,
            work,
            scratch,
        }
    }

    pub fn land(&mut self, landings: &[Landing], choices: &mut Choices, targets: &mut [Node]) {
        for landing in landings {
            landing.lanes.batches().for_each(|batch| self.land_batch(landing, batch, choices, targets));
        }
    }

    fn land_batch(
        &mut self,
        landing: &Landing,
        batch: Range<usize>,
        choices: &mut Choices,
        targets: &mut [Node],
    ) {
        let (Landing { stage, lanes, lands }, decisions) = (landing, &self.kernel.decisions);
        let (decision, inputs) =
            (decision(self.kernel, &self.stages[*stage]), inputs(&self.stages[*stage], lanes, batch.start));
        let mask = if decision.is_some() { inputs[0] } else { Input::Each(&lands[batch.start..]) };
        let (tags, state) = lanes.columns.split_last().expect("there are tags");
        let state: Inputs = state.iter().map(|column| Input::Each(&column[batch.start..])).collect();
        // For each lane: its node if that is new, and else 0.
        let (mut new, before) = ([0; LANES], self.nodes);
        let mut add = |lane: usize| {
            new[lane] = self.nodes.into();
            self.nodes += 1;
            self.nodes - 1
        };
        let tags = &tags[batch.clone()];
        let mut link = |lane: usize, node: Node| match Tag::of(tags[lane]) {
            Tag { branch, edge: Tag::UNROLLED } => self.links.push((branch, node)),
            Tag { edge, .. } => targets[edge as usize] = node,
        };
        let (Choices { situations, nodes: situation_nodes }, scratch) = (choices, &mut self.scratch);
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
            let Known { rows, numbers } = self.landed[*stage].get_or_insert_with(|| Known::new(row.len()));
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
        let added = (self.nodes - before) as usize;
        if added > 0 {
            self.unfinished.extend((self.unplayed[*stage].len == 0).then_some(*stage));
            let values = state.iter().copied().chain([Input::Each(&new)]);
            self.unplayed[*stage].append(self.level, Input::Each(&new), batch.len(), values);
            self.bytes += 8 * added * lanes.columns.len();
        }
        self.work += ((20 + state.len()) * batch.len() + 100 * added) as u64;
    }
}
