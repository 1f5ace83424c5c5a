//! Liveness analysis: the nodes that something observable needs, and those that each block must be given.

use std::collections::BTreeSet;

use super::graph::{BlockId, Edge, Graph};
use super::scalar::NodeId;
use crate::engine::kernel::{Action, Operand};

pub struct Liveness {
    pub is_live: Vec<bool>,
    /// For each block: its own phis, and the nodes of earlier blocks that it or a later one reads.
    pub inputs: Vec<BTreeSet<usize>>,
}

impl Liveness {
    /// The `needless` checks are not live.
    pub fn find(graph: &Graph, reached: &[BlockId], needless: &[NodeId]) -> Self {
        let mut entrances: Vec<Vec<(BlockId, &Edge)>> = vec![Vec::new(); graph.blocks.len()];
        for &block in reached {
            graph.blocks[block].exits.iter().for_each(|edge| entrances[edge.target].push((block, edge)));
        }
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
pub fn passed(graph: &Graph, edge: &Edge, input: usize) -> Operand {
    if graph.nodes[input].block != edge.target {
        return Operand::Column(input as NodeId);
    }
    edge.phis[edge.phis.partition_point(|&(phi, _)| (phi as usize) < input)].1
}
