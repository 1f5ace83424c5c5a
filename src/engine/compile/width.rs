//! Which of a kernel's blocks hold something that is known to be too large for 16-bit lanes.

use crate::engine::kernel::{Action, Arithmetic, Block, Instruction, Kernel, Operand, Width};
use crate::engine::span::Span;

pub fn needed(kernel: &Kernel) -> Width {
    let fits = |bits| Span::only(bits).is_within(Span::NARROW);
    let operand_fits =
        |operand: &Operand| if let Operand::Constant(bits) = *operand { fits(bits) } else { true };
    let instruction_fits = |Instruction { action, inputs, .. }: &Instruction| match *action {
        // The ends of a lane compare with its values as any larger constant would.
        Action::Arithmetic(
            Arithmetic::Less | Arithmetic::AtMost | Arithmetic::Equal | Arithmetic::NotEqual,
        ) => true,
        Action::Arithmetic(op @ (Arithmetic::Min | Arithmetic::Max)) => {
            let never_wins = |input: &Operand| matches!(*input, Operand::Constant(bits) if (bits > 0) == (op == Arithmetic::Min));
            inputs.iter().all(|input| operand_fits(input) || never_wins(input))
        }
        Action::Arithmetic(_) | Action::Guarded(_) | Action::Select => inputs.iter().all(operand_fits),
        Action::Lookup(lookup) => kernel.lookups[lookup as usize].values.iter().all(|&value| fits(value)),
        Action::Draw(table) => {
            fits(kernel.tables[table as usize].first) && fits(kernel.tables[table as usize].last)
        }
        Action::Apply(op, _) => !op.gives_decimal(),
        Action::Check(..)
        | Action::Raise(_)
        | Action::Roll(_)
        | Action::Rolls(_)
        | Action::Tally(_)
        | Action::Phi
        | Action::Uniform => true,
    };
    let block_fits = |block: &Block| {
        block.instructions.iter().all(instruction_fits)
            && block.exits.iter().flat_map(|exit| &exit.values).all(operand_fits)
    };
    kernel
        .blocks
        .iter()
        .filter(|block| !block_fits(block))
        .map(Block::wide_from)
        .max()
        .unwrap_or(Width::Narrow)
}
