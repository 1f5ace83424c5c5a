//! Shortening live ranges, so that fewer values cross from block to block. Moving a column of
//! simulated contests to another block's queue costs as much as several operations on it.

use crate::engine::compile::graph::Graph;
use crate::engine::compile::scalar::NodeId;
use crate::engine::kernel::{Action, Operand};

impl Graph {
    pub fn shorten_live_ranges(&mut self, needless: &[NodeId]) {
        self.tally_early();
        // A cell's bounds are found from which of a shared kernel's masks can hold.
        if self.uniforms.is_empty() {
            self.merge_blocks(needless);
            self.unmask_last_exits();
        }
    }

    /// Contests end only in the current block, so any other's last exit takes whoever is left.
    fn unmask_last_exits(&mut self) {
        let end = self.block;
        for (_, block) in self.blocks.iter_mut().enumerate().filter(|&(block, _)| block != end) {
            block.exits.last_mut().into_iter().for_each(|exit| exit.mask = Operand::TRUE);
        }
    }

    /// Counts a measure in the block that works it out. Since that value is the one at the end, every
    /// contest passes that block, and outside a loop it does so once.
    fn tally_early(&mut self) {
        for tally in 0..self.nodes.len() {
            if let (Action::Tally(_), &[Operand::TRUE, Operand::Column(value)]) =
                (self.nodes[tally].action, &self.nodes[tally].inputs[..])
                && let block = self.nodes[value as usize].block
                && !self.blocks[block].is_sealed
            {
                self.nodes[tally].block = block;
            }
        }
    }
}
