//! From the graph to a kernel's blocks: for the live nodes of each block, instruction
//! scheduling and register allocation, where the registers are columns.

use std::collections::BTreeSet;

use super::Target;
use super::allocation::Allocator;
use super::graph::{BlockId, Graph};
use super::liveness::{Liveness, passed};
use super::scalar::NodeId;
use crate::engine::kernel::{Action, Block, Effect, Exit};

/// The `reached` blocks, the uniforms that they read, and how many columns they use. The
/// `needless` checks are left out.
pub fn blocks(
    graph: &Graph,
    reached: &[BlockId],
    needless: &[NodeId],
    target: Target,
) -> (Vec<Block>, Vec<usize>, usize) {
    let liveness = Liveness::find(graph, reached, needless);
    let mut nodes = vec![Vec::new(); graph.blocks.len()];
    let mut uniforms = Vec::new();
    for (id, node) in graph.nodes.iter().enumerate().filter(|&(id, _)| liveness.is_live[id]) {
        if node.action == Action::Uniform { uniforms.push(id) } else { nodes[node.block].push(id) }
    }
    let mut scheduler = Scheduler {
        graph,
        target,
        uniforms: &uniforms,
        inputs: liveness.inputs,
        reached,
        notes: vec![0; graph.nodes.len()],
        allocator: Allocator::new(graph, uniforms.len()),
    };
    let blocks =
        reached.iter().map(|&block| scheduler.block(block, std::mem::take(&mut nodes[block]))).collect();
    (
        blocks,
        uniforms.iter().map(|&uniform| graph.uniforms[uniform].0).collect(),
        scheduler.allocator.most_columns,
    )
}

struct Scheduler<'a> {
    graph: &'a Graph,
    target: Target,
    uniforms: &'a [usize],
    inputs: Vec<BTreeSet<usize>>,
    reached: &'a [BlockId],
    /// For each node of the block at hand: its place in the order.
    notes: Vec<usize>,
    allocator: Allocator<'a>,
}

impl Scheduler<'_> {
    fn block(&mut self, block: BlockId, mut nodes: Vec<usize>) -> Block {
        let graph = self.graph;
        self.uniforms.iter().chain(&self.inputs[block]).for_each(|&input| self.notes[input] = 0);
        nodes.sort_by_key(|&id| graph.priorities.get(id));
        if self.target.is_exact() {
            self.order_by_rolls(&nodes)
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
        let held: Vec<_> = self.uniforms.iter().chain(&self.inputs[block]).copied().collect();
        let round = graph.blocks[block].exits.iter().position(|edge| edge.target == block);
        let round = round.filter(|_| !self.target.is_exact());
        let instructions = self.allocator.allocate(&held, &nodes, &mut exits, round);
        let inputs = self.inputs[block].len();
        Block { inputs, instructions, exits, is_open_ended: graph.blocks[block].is_open_ended }
    }

    /// Puts each node before the next roll if it can go there. Then a die that is only counted is
    /// no longer held when the next one is rolled, which keeps the exact engine's states few.
    fn order_by_rolls(&mut self, nodes: &[usize]) {
        let (mut rolls, mut last_check, mut last_choice) = (0, 0, 0);
        for &id in nodes {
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
        /// With more, their columns and the code that reads them would outgrow the nearest caches.
        const MOST_DRAWN_AHEAD: usize = 8;
        let (mut run, mut earliest, mut drawn, mut last_check) = (1, 0, 0, 0);
        for &id in nodes {
            let node = &self.graph.nodes[id];
            let effect = node.action.effect();
            if effect == Effect::Random {
                if drawn >= MOST_DRAWN_AHEAD {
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
            } else if node.action == Action::Put {
                // After all that reads what it overwrites.
                run + 1
            } else {
                ready.next_multiple_of(2).max(earliest)
            };
            // Its run will be short, and its lanes wide.
            if node.action.is_slow() {
                drawn = MOST_DRAWN_AHEAD;
            }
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
}
