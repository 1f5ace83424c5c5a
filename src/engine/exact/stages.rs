//! Cutting a kernel at its rolls, since those are where states fan out and so should merge first.

use std::collections::BTreeSet;

use crate::engine::dice::{Meter, OverBudget};
use crate::engine::kernel::{Block, Effect, Instruction, Kernel, Operand};

/// The work charged for each variable of each stage. It is this high to bound the room that they take.
const PER_VARIABLE: u64 = 500;

pub struct Stage<'k> {
    /// The columns that hold a state as the stage starts.
    pub state: Vec<usize>,
    /// The roll that starts it, unless it starts a block.
    pub roll: Option<&'k Instruction>,
    pub instructions: &'k [Instruction],
    /// The state of the next stage in its block.
    pub next_state: Vec<Operand>,
    /// Its block, if it is the last stage of that.
    pub ends: Option<&'k Block>,
    /// Its block, if it starts a pass of a loop whose length the dice decide.
    pub open_ended: Option<usize>,
}

/// All stages in order, and the first of each block.
pub fn stages<'k>(kernel: &'k Kernel, meter: &mut Meter) -> Result<(Vec<Stage<'k>>, Vec<usize>), OverBudget> {
    let (mut stages, mut starts) = (Vec::new(), Vec::new());
    for block in &kernel.blocks {
        let start = stages.len();
        let leaving = block.exits.iter().flat_map(|exit| exit.values.iter().chain([&exit.mask]));
        let mut live: BTreeSet<usize> = leaving.filter_map(|operand| operand.column()).collect();
        let (mut end, mut ends) = (block.instructions.len(), Some(block));
        let mut next_state = Vec::new();
        for (index, instruction) in block.instructions.iter().enumerate().rev() {
            live.remove(&instruction.output);
            live.extend(instruction.inputs.iter().filter_map(|operand| operand.column()));
            if instruction.action.effect() == Effect::Random {
                meter.charge(PER_VARIABLE * live.len() as u64)?;
                let instructions = &block.instructions[index + 1..end];
                let state = live.iter().copied().collect();
                let next_state = std::mem::replace(
                    &mut next_state,
                    live.iter().map(|&column| Operand::Column(column as u32)).collect(),
                );
                stages.push(Stage {
                    state,
                    roll: Some(instruction),
                    instructions,
                    next_state,
                    ends: ends.take(),
                    open_ended: None,
                });
                end = index;
            }
        }
        let (state, instructions) = ((0..block.inputs).collect(), &block.instructions[..end]);
        stages.push(Stage {
            state,
            roll: None,
            instructions,
            next_state,
            ends,
            open_ended: block.is_open_ended.then_some(starts.len()),
        });
        stages[start..].reverse();
        starts.push(start);
    }
    Ok((stages, starts))
}
