//! From the graph to a kernel's blocks: drops what nothing needs, finds what each block must be
//! handed, orders its nodes and gives them columns.

use std::collections::BTreeSet;

use super::graph::{BlockId, Edge, Graph};
use super::val::NodeId;
use crate::engine::kernel::{Action, Block, Exit, Inputs, Instruction, Operand};

/// The `reached` blocks, the givens that they read, and how many columns they use. The `needless` checks are left out.
pub fn blocks(graph: &Graph, reached: &[BlockId], needless: &[NodeId]) -> (Vec<Block>, Vec<usize>, usize) {
    let mut entrances: Vec<Vec<(BlockId, &Edge)>> = vec![Vec::new(); graph.blocks.len()];
    for &block in reached {
        graph.blocks[block].exits.iter().for_each(|edge| entrances[edge.target].push((block, edge)));
    }
    let needs = Needs::find(graph, &entrances, needless);
    let mut nodes = vec![Vec::new(); graph.blocks.len()];
    let mut givens = Vec::new();
    for (id, node) in graph.nodes.iter().enumerate().filter(|&(id, _)| needs.is_needed[id]) {
        if node.action == Action::Given { givens.push(id) } else { nodes[node.block].push(id) }
    }
    let unset = vec![0; graph.nodes.len()];
    let mut layout = Layout {
        graph,
        givens: &givens,
        inputs: needs.inputs,
        reached,
        notes: unset.clone(),
        columns: unset,
        most_columns: 1,
    };
    let blocks =
        reached.iter().map(|&block| layout.block(block, std::mem::take(&mut nodes[block]))).collect();
    (blocks, givens.iter().map(|&given| graph.givens[given].0).collect(), layout.most_columns)
}

struct Needs {
    is_needed: Vec<bool>,
    /// For each block: its own arrivals, and the nodes of earlier blocks that it or a later one reads.
    inputs: Vec<BTreeSet<usize>>,
}

impl Needs {
    fn find(graph: &Graph, entrances: &[Vec<(BlockId, &Edge)>], needless: &[NodeId]) -> Self {
        let mut needs = Self {
            is_needed: vec![false; graph.nodes.len()],
            inputs: vec![BTreeSet::new(); graph.blocks.len()],
        };
        let is_reached = |block: BlockId| block == 0 || !entrances[block].is_empty();
        // Each is a value, and a block that reads it.
        let mut reads: Vec<(Operand, BlockId)> =
            entrances.iter().flatten().map(|&(from, edge)| (edge.mask, from)).collect();
        for (id, node) in (0..).zip(&graph.nodes) {
            let has_effect = matches!(
                node.action,
                Action::Check(..) | Action::Raise(_) | Action::Apply(..) | Action::Tally(_)
            );
            if has_effect && is_reached(node.block) && needless.binary_search(&id).is_err() {
                reads.push((Operand::Column(id), node.block));
            }
        }
        while let Some((value, block)) = reads.pop() {
            let Some(id) = value.column() else { continue };
            let node = &graph.nodes[id];
            if node.action == Action::Given {
                needs.is_needed[id] = true;
            } else if node.block != block || node.action == Action::Arrive {
                if needs.inputs[block].insert(id) {
                    reads
                        .extend(entrances[block].iter().map(|&(from, edge)| (handed(graph, edge, id), from)));
                }
            } else if !std::mem::replace(&mut needs.is_needed[id], true) {
                reads.extend(node.inputs.iter().map(|&input| (input, block)));
            }
        }
        needs
    }
}

/// What an edge hands over as one of its target's inputs.
fn handed(graph: &Graph, edge: &Edge, input: usize) -> Operand {
    if graph.nodes[input].block != edge.target {
        return Operand::Column(input as NodeId);
    }
    edge.arrivals[edge.arrivals.partition_point(|&(arrival, _)| (arrival as usize) < input)].1
}

struct Layout<'a> {
    graph: &'a Graph,
    givens: &'a [usize],
    inputs: Vec<BTreeSet<usize>>,
    reached: &'a [BlockId],
    /// A number for each node of the block at hand: first its turn, then its last reader.
    notes: Vec<usize>,
    columns: Vec<usize>,
    most_columns: usize,
}

impl Layout<'_> {
    fn block(&mut self, block: BlockId, mut nodes: Vec<usize>) -> Block {
        const KEPT_TO_THE_END: usize = usize::MAX;
        let graph = self.graph;
        self.order(block, &mut nodes);
        let mut exits: Vec<Exit> = (graph.blocks[block].exits.iter())
            .map(|edge| Exit {
                mask: edge.mask,
                target: self.reached.partition_point(|&other| other < edge.target),
                values: self.inputs[edge.target].iter().map(|&input| handed(graph, edge, input)).collect(),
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
        let kept = leaving.filter_map(|value| value.column()).chain(self.givens.iter().copied());
        kept.for_each(|read| self.notes[read] = KEPT_TO_THE_END);

        let inputs = self.inputs[block].len();
        let held = self.givens.iter().chain(&self.inputs[block]);
        held.zip(0..).for_each(|(&input, column)| self.columns[input] = column);
        let (mut free, mut used) = (Vec::new(), self.givens.len() + inputs);
        let mut instructions = Vec::with_capacity(nodes.len());
        for (position, &id) in nodes.iter().enumerate() {
            let node = &graph.nodes[id];
            let output = free.pop().unwrap_or(used);
            used = used.max(output + 1);
            self.columns[id] = output;
            let mut inputs = Inputs::from_slice(&node.inputs);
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
    /// no longer held when the next one falls, which keeps the exact engine's states few.
    fn order(&mut self, block: BlockId, nodes: &mut [usize]) {
        self.givens.iter().chain(&self.inputs[block]).for_each(|&input| self.notes[input] = 0);
        nodes.sort_by_key(|&id| self.graph.turns.get(id));
        let (mut rolls, mut last_check) = (0, 0);
        for &id in nodes.iter() {
            let node = &self.graph.nodes[id];
            let ready = node
                .inputs
                .iter()
                .filter_map(|input| input.column())
                .map(|read| self.notes[read])
                .max()
                .unwrap_or(0);
            self.notes[id] = match node.action {
                Action::Draw(_) | Action::Roll(_) | Action::Rolls(_) => {
                    rolls += 1;
                    rolls
                }
                // What can fail keeps its order, since a later one may fail only because an earlier one did.
                Action::Check(..) | Action::Raise(_) | Action::Apply(..) => {
                    last_check = last_check.max(ready);
                    last_check
                }
                _ => ready,
            };
        }
        nodes.sort_by_key(|&id| self.notes[id]);
    }

    fn placed(&self, operand: Operand) -> Operand {
        operand.column().map_or(operand, |node| Operand::Column(self.columns[node] as u32))
    }
}
