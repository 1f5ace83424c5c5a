//! Following spans through a finished kernel.

use smallvec::SmallVec;

use super::of_action;
use crate::engine::kernel::{Action, Kernel, Operand};
use crate::engine::span::Span;
use crate::lang::program::Bits;

/// Once a block has been played this often, an input that still grows is taken to have no bound.
const WIDENING_DELAY: usize = 2;

/// Contests at the start of a block, with the span of each of its inputs.
pub type Start = (usize, Vec<Span>);

/// The span of what each counter counts from `starts` on, in the cell with these `uniforms`.
///
/// It plays the kernel with a span in each column, until no block's inputs grow. It learns nothing from
/// conditions that the dice decide, which is what makes it far quicker than compiling.
pub fn counted_spans(kernel: &Kernel, uniforms: &[Bits], starts: &[Start]) -> Vec<Option<Span>> {
    let mut columns = vec![Span::ANY; kernel.columns];
    columns.iter_mut().zip(uniforms).for_each(|(column, &uniform)| *column = Span::only(uniform));
    let mut counted = vec![None; kernel.counters];
    let mut entrances: Vec<_> = kernel.blocks.iter().map(|_| BlockEntry::default()).collect();
    starts.iter().for_each(|(block, inputs)| entrances[*block].admit(inputs.iter().copied()));
    let mut from = 0;
    while let Some(here) = (from..entrances.len()).find(|&block| entrances[block].is_waiting) {
        let (block, entry) = (&kernel.blocks[here], &mut entrances[here]);
        (entry.is_waiting, entry.visits, from) = (false, entry.visits + 1, here);
        columns[uniforms.len()..][..block.inputs].copy_from_slice(&entry.inputs);
        for instruction in &block.instructions {
            let input = |index: usize| span_in(&columns, instruction.inputs[index]);
            match instruction.action {
                Action::Tally(_) if input(0).high == 0 => {}
                Action::Tally(counter) => counted[counter as usize] = Some(input(1)),
                Action::Put => {
                    let value = input(2);
                    let entries = instruction.inputs[3..].iter().filter_map(|entry| entry.column());
                    entries.for_each(|entry| columns[entry] = columns[entry].hull(value));
                }
                action => {
                    columns[instruction.output] = of_action(action, &kernel.lookups, &kernel.tables, input)
                }
            }
        }
        for exit in block.exits.iter().filter(|exit| span_in(&columns, exit.mask).high != 0) {
            entrances[exit.target].admit(exit.values.iter().map(|&value| span_in(&columns, value)));
            from = from.min(exit.target);
        }
    }
    counted
}

#[derive(Default)]
struct BlockEntry {
    inputs: SmallVec<Span, 8>,
    is_waiting: bool,
    visits: usize,
}

impl BlockEntry {
    fn admit(&mut self, values: impl Iterator<Item = Span>) {
        if self.visits == 0 && !self.is_waiting {
            (self.inputs, self.is_waiting) = (values.collect(), true);
            return;
        }
        for (input, value) in
            self.inputs.iter_mut().zip(values).filter(|(input, value)| !value.is_within(**input))
        {
            let both = input.hull(value);
            *input = if self.visits < WIDENING_DELAY { both } else { input.widened(both) };
            self.is_waiting = true;
        }
    }
}

fn span_in(columns: &[Span], operand: Operand) -> Span {
    match operand {
        Operand::Constant(bits) => Span::only(bits),
        Operand::Column(column) => columns[column as usize],
    }
}
