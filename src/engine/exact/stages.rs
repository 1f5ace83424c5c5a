//! Cutting a kernel at its rolls, since those are where states fan out and so should merge first.

use std::collections::BTreeSet;

use crate::engine::dice::{Meter, OverBudget};
use crate::engine::kernel::{Instruction, Kernel, Operand};

/// The work charged for each variable of each stage. It is this high to bound the room that they take.
const PER_VARIABLE: u64 = 500;

pub struct Stage<'k> {
    /// The columns that hold a state as the stage starts.
    pub state: Vec<usize>,
    /// The roll or the open choice that starts it, unless it starts a block.
    pub roll: Option<&'k Instruction>,
    pub instructions: &'k [Instruction],
    /// Each lane takes one, unless its contest ends here.
    pub routes: Vec<Route>,
    pub block: usize,
    /// Whether it starts a pass of a loop whose length the dice decide.
    pub is_open_ended: bool,
    /// Whether it ends a pass of a loop, so that a route leads back.
    pub leads_back: bool,
}

/// A way on to another stage.
pub struct Route {
    pub mask: Operand,
    pub target: usize,
    /// The target's state.
    pub values: Vec<Operand>,
}

/// All stages in order, and the first of each block followed by their number.
pub fn stages<'k>(kernel: &'k Kernel, meter: &mut Meter) -> Result<(Vec<Stage<'k>>, Vec<usize>), OverBudget> {
    let is_roll = |instruction: &&Instruction| instruction.action.effect().forks();
    let mut starts = vec![0];
    for block in &kernel.blocks {
        starts.push(starts[starts.len() - 1] + 1 + block.instructions.iter().filter(is_roll).count());
    }
    let mut stages = Vec::with_capacity(starts[kernel.blocks.len()]);
    for (here, block) in kernel.blocks.iter().enumerate() {
        let leaving = block.exits.iter().flat_map(|exit| exit.values.iter().chain([&exit.mask]));
        let mut live: BTreeSet<usize> = leaving.filter_map(|operand| operand.column()).collect();
        let mut routes: Vec<_> = (block.exits.iter())
            .map(|exit| Route { mask: exit.mask, target: starts[exit.target], values: exit.values.clone() })
            .collect();
        let stage = |state, roll: Option<_>, instructions, routes: Vec<Route>| Stage {
            state,
            roll,
            instructions,
            block: here,
            is_open_ended: block.is_open_ended && roll.is_none(),
            leads_back: routes.iter().any(|route| route.target <= starts[here]),
            routes,
        };
        let (mut end, mut target) = (block.instructions.len(), starts[here + 1]);
        for (index, instruction) in block.instructions.iter().enumerate().rev() {
            live.remove(&instruction.output);
            live.extend(instruction.inputs.iter().filter_map(|operand| operand.column()));
            if is_roll(&instruction) {
                meter.charge(PER_VARIABLE * live.len() as u64)?;
                target -= 1;
                let values = live.iter().map(|&column| Operand::Column(column as u32)).collect();
                let own = std::mem::replace(&mut routes, vec![Route { mask: Operand::TRUE, target, values }]);
                let instructions = &block.instructions[index + 1..end];
                stages.push(stage(live.iter().copied().collect(), Some(instruction), instructions, own));
                end = index;
            }
        }
        stages.push(stage((0..block.inputs).collect(), None, &block.instructions[..end], routes));
        stages[starts[here]..].reverse();
    }
    Ok((stages, starts))
}
