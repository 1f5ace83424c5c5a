//! Fusing two rolls of which only the sum or the difference is looked at, as in an opposed test.

use crate::engine::compile::graph::{Graph, Node};
use crate::engine::kernel::{Action, Arithmetic, Operand, Pair};

/// With more variables among its arguments, a pair's distribution could not be looked up again quickly.
const MOST_VARIABLES: usize = 4;

impl Graph {
    /// The rolls that are fused are then read by nothing, and drop out of the kernel.
    pub fn fuse_rolls(&mut self) {
        let mut reads = vec![0; self.nodes.len()];
        let edges = self.blocks.iter().flat_map(|block| &block.exits);
        let passed = edges.flat_map(|edge| edge.phis.iter().map(|(_, value)| value).chain([&edge.mask]));
        let operands = self.nodes.iter().flat_map(|node| &node.inputs).chain(passed);
        operands.filter_map(|operand| operand.column()).for_each(|node| reads[node] += 1);
        for node in 0..self.nodes.len() {
            if let Some(fused) = self.fused(node, &reads) {
                self.nodes[node] = fused;
            }
        }
    }

    fn fused(&self, node: usize, reads: &[usize]) -> Option<Node> {
        let block = self.nodes[node].block;
        let (op @ (Arithmetic::Add | Arithmetic::Subtract), a, b) =
            self.arithmetic_of(Operand::Column(node as u32))?
        else {
            return None;
        };
        let roll = |operand: Operand| {
            let node = &self.nodes[operand.column().filter(|&node| reads[node] == 1)?];
            let Action::Roll(shape) = node.action else { return None };
            (node.block == block).then_some((shape, &node.inputs))
        };
        let ((first, own), (second, others)) = (roll(a)?, roll(b)?);
        let variables =
            own[1..].iter().chain(&others[1..]).filter(|operand| operand.column().is_some()).count();
        (own[0] == others[0] && variables <= MOST_VARIABLES).then(|| Node {
            suits_bytes: true,
            action: Action::Rolls(Pair {
                shapes: [first, second],
                split: own.len() as u32 - 1,
                subtracts: op == Arithmetic::Subtract,
            }),
            inputs: own.iter().chain(&others[1..]).copied().collect(),
            block,
        })
    }
}
