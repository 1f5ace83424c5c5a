//! The lanes that a kernel's blocks need for what is known to be large.

use crate::engine::kernel::{Action, Arithmetic, Instruction, Kernel, Operand, Width};
use crate::engine::lanes::LaneSize;
use crate::lang::program::{Bits, Fault};

pub fn needed(kernel: &Kernel) -> Width {
    // Cells that share a kernel are too brief to repay trying bytes, and their numbers may not fit.
    let least = Width {
        lanes: if kernel.uniforms.is_empty() { LaneSize::Byte } else { LaneSize::Narrow },
        ..Width::default()
    };
    kernel.blocks.iter().enumerate().fold(least, |width, (index, block)| {
        let leaving = of_values(constants(block.exits.iter().flat_map(|exit| &exit.values)));
        let sizes = block.instructions.iter().map(|instruction| of_instruction(kernel, instruction));
        width.with(sizes.fold(leaving, LaneSize::max), &kernel.blocks, index)
    })
}

fn constants<'a>(operands: impl IntoIterator<Item = &'a Operand>) -> impl Iterator<Item = Bits> {
    operands
        .into_iter()
        .filter_map(|operand| if let Operand::Constant(bits) = *operand { Some(bits) } else { None })
}

fn of_values(values: impl IntoIterator<Item = Bits>) -> LaneSize {
    values.into_iter().map(LaneSize::of).max().unwrap_or_default()
}

fn of_instruction(kernel: &Kernel, Instruction { action, inputs, .. }: &Instruction) -> LaneSize {
    match *action {
        // The ends of a lane compare with its values as any larger constant would.
        Action::Arithmetic(
            Arithmetic::Less | Arithmetic::AtMost | Arithmetic::Equal | Arithmetic::NotEqual,
        ) => LaneSize::Byte,
        Action::Arithmetic(op @ (Arithmetic::Min | Arithmetic::Max)) => {
            let can_win = |bits: &Bits| (*bits > 0) != (op == Arithmetic::Min);
            of_values(constants(inputs).filter(can_win))
        }
        Action::Arithmetic(_)
        | Action::Guarded(_)
        | Action::Select
        | Action::Face
        | Action::Pick
        | Action::Put => of_values(constants(inputs)),
        Action::Lookup(lookup) => of_values(kernel.lookups[lookup as usize].values.iter().copied()),
        Action::Draw(table) => {
            of_values([kernel.tables[table as usize].first, kernel.tables[table as usize].last])
        }
        Action::Apply(op, _) if op.gives_decimal() => LaneSize::Wide,
        Action::Pile(_) => LaneSize::Narrow,
        Action::Die(sides) => LaneSize::of(sides.into()),
        // A count of passes that has wrapped must still be within the limit.
        Action::Check(Fault::Passes(limit), _) if LaneSize::Byte.fits(limit.into()) => LaneSize::Narrow,
        Action::Apply(..)
        | Action::Check(..)
        | Action::Raise(_)
        | Action::Decide(_)
        | Action::Choose(_)
        | Action::Earn(_)
        | Action::RandomBits
        | Action::Roll(_)
        | Action::Rolls(_)
        | Action::Tally(_)
        | Action::Phi
        | Action::Uniform => LaneSize::Byte,
    }
}
