//! From the graph to a kernel's blocks: liveness analysis and dead code elimination, then for each
//! block instruction scheduling and register allocation, where the registers are columns.

use std::collections::BTreeSet;

use super::Target;
use super::graph::{BlockId, Edge, Graph};
use super::scalar::NodeId;
use crate::engine::kernel::{Action, Block, Effect, Exit, Inputs, Instruction, Operand};

/// The `reached` blocks, the uniforms that they read, and how many columns they use. The
/// `needless` checks are left out.
pub fn blocks(
    graph: &Graph,
    reached: &[BlockId],
    needless: &[NodeId],
    target: Target,
) -> (Vec<Block>, Vec<usize>, usize) {
    let mut entrances: Vec<Vec<(BlockId, &Edge)>> = vec![Vec::new(); graph.blocks.len()];
    for &block in reached {
        graph.blocks[block].exits.iter().for_each(|edge| entrances[edge.target].push((block, edge)));
    }
    let liveness = Liveness::find(graph, &entrances, needless);
    let mut nodes = vec![Vec::new(); graph.blocks.len()];
    let mut uniforms = Vec::new();
    for (id, node) in graph.nodes.iter().enumerate().filter(|&(id, _)| liveness.is_live[id]) {
        if node.action == Action::Uniform { uniforms.push(id) } else { nodes[node.block].push(id) }
    }
    let unset = vec![0; graph.nodes.len()];
    let mut allocator = Allocator {
        graph,
        target,
        uniforms: &uniforms,
        inputs: liveness.inputs,
        reached,
        notes: unset.clone(),
        columns: unset,
        most_columns: 1,
    };
    let blocks =
        reached.iter().map(|&block| allocator.block(block, std::mem::take(&mut nodes[block]))).collect();
    (blocks, uniforms.iter().map(|&uniform| graph.uniforms[uniform].0).collect(), allocator.most_columns)
}

struct Liveness {
    is_live: Vec<bool>,
    /// For each block: its own phis, and the nodes of earlier blocks that it or a later one reads.
    inputs: Vec<BTreeSet<usize>>,
}

impl Liveness {
    fn find(graph: &Graph, entrances: &[Vec<(BlockId, &Edge)>], needless: &[NodeId]) -> Self {
        let mut liveness = Self {
            is_live: vec![false; graph.nodes.len()],
            inputs: vec![BTreeSet::new(); graph.blocks.len()],
        };
        let is_reached = |block: BlockId| block == 0 || !entrances[block].is_empty();
        // Each is a value, and a block that reads it.
        let mut reads: Vec<(Operand, BlockId)> =
            entrances.iter().flatten().map(|&(from, edge)| (edge.mask, from)).collect();
        for (id, node) in (0..).zip(&graph.nodes) {
            if node.action.effect().is_observable()
                && is_reached(node.block)
                && needless.binary_search(&id).is_err()
            {
                reads.push((Operand::Column(id), node.block));
            }
        }
        while let Some((value, block)) = reads.pop() {
            let Some(id) = value.column() else { continue };
            let node = &graph.nodes[id];
            if node.action == Action::Uniform {
                liveness.is_live[id] = true;
            } else if node.block != block || node.action == Action::Phi {
                if liveness.inputs[block].insert(id) {
                    reads
                        .extend(entrances[block].iter().map(|&(from, edge)| (passed(graph, edge, id), from)));
                }
            } else if !std::mem::replace(&mut liveness.is_live[id], true) {
                reads.extend(node.inputs.iter().map(|&input| (input, block)));
            }
        }
        liveness
    }
}

/// What an edge hands over as one of its target's inputs.
fn passed(graph: &Graph, edge: &Edge, input: usize) -> Operand {
    if graph.nodes[input].block != edge.target {
        return Operand::Column(input as NodeId);
    }
    edge.phis[edge.phis.partition_point(|&(phi, _)| (phi as usize) < input)].1
}

struct Allocator<'a> {
    graph: &'a Graph,
    target: Target,
    uniforms: &'a [usize],
    inputs: Vec<BTreeSet<usize>>,
    reached: &'a [BlockId],
    /// A number for each node of the block at hand: first its place in the order, then its last reader.
    notes: Vec<usize>,
    columns: Vec<usize>,
    most_columns: usize,
}

impl Allocator<'_> {
    fn block(&mut self, block: BlockId, mut nodes: Vec<usize>) -> Block {
        const KEPT_TO_THE_END: usize = usize::MAX;
        let graph = self.graph;
        self.uniforms.iter().chain(&self.inputs[block]).for_each(|&input| self.notes[input] = 0);
        if self.target.is_exact() {
            self.order_by_rolls(&mut nodes)
        } else {
            self.order_in_runs(&nodes)
        }
        nodes.sort_by_key(|&id| self.notes[id]);
        let mut exits: Vec<Exit> = (graph.blocks[block].exits.iter())
            .map(|edge| Exit {
                mask: edge.mask,
                target: self.reached.partition_point(|&other| other < edge.target),
                values: self.inputs[edge.target].iter().map(|&input| passed(graph, edge, input)).collect(),
            })
            .collect();
        for (position, &id) in nodes.iter().enumerate() {
            self.notes[id] = position;
            graph.nodes[id]
                .inputs
                .iter()
                .filter_map(|input| input.column())
                .for_each(|read| self.notes[read] = position);
        }
        let leaving = exits.iter().flat_map(|exit| exit.values.iter().chain([&exit.mask]));
        let kept = leaving.filter_map(|value| value.column()).chain(self.uniforms.iter().copied());
        kept.for_each(|read| self.notes[read] = KEPT_TO_THE_END);

        let inputs = self.inputs[block].len();
        let held = self.uniforms.iter().chain(&self.inputs[block]);
        held.zip(0..).for_each(|(&input, column)| self.columns[input] = column);
        let (mut free, mut used) = (Vec::new(), self.uniforms.len() + inputs);
        let mut instructions = Vec::with_capacity(nodes.len());
        for (position, &id) in nodes.iter().enumerate() {
            let node = &graph.nodes[id];
            let output = free.pop().unwrap_or(used);
            used = used.max(output + 1);
            self.columns[id] = output;
            let mut inputs = node.inputs.clone();
            inputs.iter_mut().for_each(|input| *input = self.placed(*input));
            instructions.push(Instruction { action: node.action, inputs, output });
            for done in node.inputs.iter().filter_map(|input| input.column()).chain([id]) {
                if self.notes[done] == position {
                    self.notes[done] = KEPT_TO_THE_END;
                    free.push(self.columns[done]);
                }
            }
        }
        for value in exits.iter_mut().flat_map(|exit| exit.values.iter_mut().chain([&mut exit.mask])) {
            *value = self.placed(*value);
        }
        self.most_columns = self.most_columns.max(used);
        Block { inputs, instructions, exits, is_open_ended: graph.blocks[block].is_open_ended }
    }

    /// Puts each node before the next roll if it can go there. Then a die that is only counted is
    /// no longer held when the next one is rolled, which keeps the exact engine's states few.
    fn order_by_rolls(&mut self, nodes: &mut [usize]) {
        nodes.sort_by_key(|&id| self.graph.priorities.get(id));
        let (mut rolls, mut last_check, mut last_choice) = (0, 0, 0);
        for &id in nodes.iter() {
            let ready = self.ready(id);
            self.notes[id] = match self.graph.nodes[id].action.effect() {
                Effect::Random => {
                    rolls += 1;
                    rolls
                }
                Effect::MayStop => {
                    last_check = last_check.max(ready);
                    last_check
                }
                Effect::Chooses => {
                    rolls += 1;
                    last_choice = rolls;
                    rolls
                }
                Effect::Counts => ready.max(last_choice),
                Effect::None => ready,
            };
        }
    }

    /// Puts draws and the like as early as they can go, so that what can be fused comes in long runs.
    /// The runs take the odd places in the order, and the rest the even ones.
    fn order_in_runs(&mut self, nodes: &[usize]) {
        /// More columns of draws would be out of the nearest cache before they were read.
        const MOST_DRAWN_AHEAD: usize = 16;
        let (mut run, mut earliest, mut drawn, mut last_check) = (1, 0, 0, 0);
        for &id in nodes {
            let node = &self.graph.nodes[id];
            let effect = node.action.effect();
            if effect == Effect::Random {
                if drawn == MOST_DRAWN_AHEAD {
                    (earliest, run, drawn) = (run + 1, run + 2, 0);
                }
                drawn += 1;
            }
            // A roll with no table relies on the checks of its arguments.
            let follows_checks = effect == Effect::MayStop || matches!(node.action, Action::Roll(_));
            let ready = self.ready(id).max(if follows_checks { last_check } else { 0 });
            self.notes[id] = if node.action.is_fusible(&node.inputs, &self.graph.lookups) {
                run = run.max(ready | 1);
                run
            } else {
                ready.next_multiple_of(2).max(earliest)
            };
            if effect == Effect::MayStop {
                last_check = self.notes[id];
            }
        }
    }

    /// The latest place of a node's inputs.
    fn ready(&self, id: usize) -> usize {
        let reads = self.graph.nodes[id].inputs.iter().filter_map(|input| input.column());
        reads.map(|read| self.notes[read]).max().unwrap_or(0)
    }

    fn placed(&self, operand: Operand) -> Operand {
        operand.column().map_or(operand, |node| Operand::Column(self.columns[node] as u32))
    }
}
