//! Merging a small block into the one before it. Working it out in every lane there, under a mask, is
//! quicker than moving the lanes that it is for.

use rustc_hash::FxHashMap;

use super::cost::{self, OF_A_BLOCK};
use crate::engine::compile::graph::{Edge, Graph};
use crate::engine::compile::liveness::Liveness;
use crate::engine::compile::scalar::NodeId;
use crate::engine::kernel::{Action, Arithmetic, Operand};

/// Each exit of a block is a further pass over its columns.
const MOST_EXITS: usize = 3;

/// The nodes that have been made again in another block, and what they have become.
#[derive(Default)]
struct Moved(FxHashMap<usize, Operand>);

impl Moved {
    fn now(&self, operand: Operand) -> Operand {
        operand.column().and_then(|node| self.0.get(&node)).copied().unwrap_or(operand)
    }

    fn update(&self, edge: &mut Edge) {
        let values = edge.phis.iter_mut().map(|(_, value)| value);
        values.chain([&mut edge.mask]).for_each(|value| *value = self.now(*value));
    }
}

impl Graph {
    /// Every exit must still have its own mask.
    pub fn merge_blocks(&mut self, needless: &[NodeId]) {
        let (reached, end) = (self.reached_blocks(), self.block);
        if reached.len() <= 2 {
            return;
        }
        let liveness = Liveness::find(self, &reached, needless);
        let mut nodes = vec![Vec::new(); self.blocks.len()];
        for (id, node) in self.nodes.iter().enumerate() {
            if liveness.is_live[id] && node.action != Action::Uniform {
                nodes[node.block].push(id);
            }
        }
        let mut entrances = vec![0; self.blocks.len()];
        reached
            .iter()
            .flat_map(|&block| &self.blocks[block].exits)
            .for_each(|edge| entrances[edge.target] += 1);
        let mut moved = Moved::default();
        for block in reached {
            self.block = block;
            loop {
                self.blocks[block].exits.iter_mut().for_each(|edge| moved.update(edge));
                self.merge_exits(&mut entrances);
                // Contests end in one block only.
                if let ([only], false) = (&mut self.blocks[block].exits[..], block == end) {
                    only.mask = Operand::TRUE;
                }
                let exits = &self.blocks[block].exits;
                let is_worth_it = |Edge { target, mask, .. }: &Edge| {
                    let work: usize = nodes[*target].iter().map(|&id| cost::of(self.nodes[id].action)).sum();
                    let onward = self.blocks[*target].exits.len();
                    let is_cheap = work <= OF_A_BLOCK + cost::of_moving(liveness.inputs[*target].len());
                    let is_few = onward == 1 || exits.len() - 1 + onward <= MOST_EXITS;
                    entrances[*target] == 1
                        && onward > 0
                        && *target != end
                        && (*mask == Operand::TRUE || is_cheap && is_few)
                };
                let Some(exit) = exits.iter().position(is_worth_it) else { break };
                let edge = self.blocks[block].exits.remove(exit);
                let onward = self.take_in(&edge, &nodes[edge.target], &mut moved);
                self.blocks[block].exits.splice(exit..exit, onward);
            }
        }
        if !moved.0.is_empty() {
            let inputs = self.nodes.iter_mut().flat_map(|node| &mut node.inputs);
            inputs.for_each(|input| *input = moved.now(*input));
            self.blocks.iter_mut().flat_map(|block| &mut block.exits).for_each(|edge| moved.update(edge));
        }
        self.block = end;
    }

    /// Makes one of the current block's exits to each target.
    fn merge_exits(&mut self, entrances: &mut [usize]) {
        let mut merged: Vec<Edge> = Vec::new();
        for edge in std::mem::take(&mut self.blocks[self.block].exits) {
            let Some(earlier) = merged.iter_mut().find(|earlier| earlier.target == edge.target) else {
                merged.push(edge);
                continue;
            };
            for ((_, value), (_, other)) in earlier.phis.iter_mut().zip(edge.phis) {
                if *value != other {
                    *value = Operand::Column(self.add(Action::Select, [earlier.mask, *value, other].into()));
                }
            }
            earlier.mask = self.of_truths(Arithmetic::Or, earlier.mask, edge.mask);
            entrances[edge.target] -= 1;
        }
        self.blocks[self.block].exits = merged;
    }

    /// Makes the `nodes` of an edge's target again in the current block, and gives that target's exits.
    fn take_in(&mut self, edge: &Edge, nodes: &[usize], moved: &mut Moved) -> Vec<Edge> {
        for &(phi, mut value) in &edge.phis {
            // Some instructions cannot take a constant.
            if value.column().is_none() {
                let add = Action::Arithmetic(Arithmetic::Add);
                value = Operand::Column(self.add(add, [value, Operand::Constant(0)].into()));
            }
            moved.0.insert(phi as usize, value);
        }
        for &id in nodes {
            let (action, mut inputs) = (self.nodes[id].action, self.nodes[id].inputs.clone());
            inputs.iter_mut().for_each(|input| *input = moved.now(*input));
            if action.has_mask() {
                inputs[0] = self.of_truths(Arithmetic::And, edge.mask, inputs[0]);
            }
            let again = self.add(action, inputs);
            self.nodes[again as usize].suits_bytes = self.nodes[id].suits_bytes;
            moved.0.insert(id, Operand::Column(again));
        }
        let mut onward = std::mem::take(&mut self.blocks[edge.target].exits);
        for exit in &mut onward {
            moved.update(exit);
            exit.mask = self.of_truths(Arithmetic::And, edge.mask, exit.mask);
        }
        onward
    }

    fn of_truths(&mut self, op: Arithmetic, a: Operand, b: Operand) -> Operand {
        match (op, a, b) {
            (Arithmetic::And, Operand::TRUE, other) | (Arithmetic::And, other, Operand::TRUE) => other,
            _ => Operand::Column(self.value_numbered(Action::Arithmetic(op), [a, b].into())),
        }
    }
}
