//! What the rules prove of a measure in one cell, from the span of what is counted for it.

use smallvec::SmallVec;

use crate::engine::intervals::{self, reached};
use crate::engine::kernel::{Action, Kernel, Operand, Readout};
use crate::engine::span::Span;
use crate::engine::tally::{Bounds, on_scale};
use crate::lang::program::{Bits, Type};

/// Once a block has been played this often, an input that still grows is taken to have no bound.
const WIDENING_DELAY: usize = 2;

/// `table` is a [`Readout`]'s.
pub fn of(counted: Span, table: Option<&(Bits, Vec<Bits>)>, ty: &Type) -> Bounds {
    let Span { low, high } = counted;
    match table {
        // A label's place on its scale says nothing, and its span may hold other measures' labels.
        _ if matches!(ty, Type::Label(_)) => Bounds::default(),
        Some((first, values)) => {
            let values = reached(values, *first, counted).iter().map(|&bits| on_scale(bits, ty));
            Bounds { low: values.clone().reduce(f64::min), high: values.reduce(f64::max) }
        }
        // The span of a decimal's bits is not a span of decimals.
        None if *ty == Type::Decimal && low < high => Bounds::default(),
        None => Bounds {
            low: (low > Bits::MIN).then(|| on_scale(low, ty)),
            high: (high < Bits::MAX).then(|| on_scale(high, ty)),
        },
    }
}

/// For each measure, the bounds in one of the cells that share a kernel. The kernel's own hold for
/// them all, and derivations this cell's `uniforms` through it often gives closer ones.
pub fn in_cell(kernel: &Kernel, uniforms: &[Bits], types: &[Type]) -> impl Iterator<Item = Bounds> {
    let counted = counted_spans(kernel, uniforms);
    let bounds = move |readout: &Readout, ty| {
        let own = of(counted[readout.counter]?, readout.table.as_ref(), ty);
        Some(Bounds {
            low: own.low.into_iter().chain(readout.bounds.low).reduce(f64::max),
            high: own.high.into_iter().chain(readout.bounds.high).reduce(f64::min),
        })
    };
    let readouts = kernel.readouts.iter().zip(types);
    readouts.map(move |(readout, ty)| readout.as_ref().and_then(|own| bounds(own, ty)).unwrap_or_default())
}

/// Plays the kernel with a span in each column, until no block's inputs grow. It learns nothing from
/// conditions that the dice decide, which is what makes it far quicker than compiling.
fn counted_spans(kernel: &Kernel, uniforms: &[Bits]) -> Vec<Option<Span>> {
    let mut columns = vec![Span::ANY; kernel.columns];
    columns.iter_mut().zip(uniforms).for_each(|(column, &uniform)| *column = Span::only(uniform));
    let mut counted = vec![None; kernel.counters];
    let mut entrances: Vec<_> = kernel.blocks.iter().map(|_| BlockEntry::default()).collect();
    entrances[0].is_waiting = true;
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
                Action::Draw(table) => {
                    columns[instruction.output] = kernel.tables[table as usize].span_of_rows(input(0))
                }
                action => columns[instruction.output] = intervals::of_action(action, &kernel.lookups, input),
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
    inputs: SmallVec<[Span; 8]>,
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
