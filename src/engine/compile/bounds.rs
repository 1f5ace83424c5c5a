//! What the rules prove of a measure in one cell, from the span of what is counted for it.

use smallvec::SmallVec;

use super::operations::span_of;
use crate::engine::kernel::{Action, Arithmetic, Kernel, Operand, Readout};
use crate::engine::lanes::Lookup;
use crate::engine::span::Span;
use crate::engine::tally::{Bounds, on_scale};
use crate::lang::program::{Bits, Type};

/// Once a block has been played this often, an input that still grows is taken to have no bound.
const PATIENCE: usize = 2;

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

/// The entries that some indexes come to, where the first has the index `first`.
fn reached(values: &[Bits], first: Bits, indexes: Span) -> &[Bits] {
    let inside = indexes.overlap(Span::new(first, first + (values.len() - 1) as Bits));
    inside.map_or(&[], |Span { low, high }| &values[(low - first) as usize..=(high - first) as usize])
}

/// For each measure, the bounds in one of the cells that share a kernel. The kernel's own hold for
/// them all, and following this cell's `givens` through it often gives closer ones.
pub fn in_cell(kernel: &Kernel, givens: &[Bits], types: &[Type]) -> impl Iterator<Item = Bounds> {
    let counted = counted_spans(kernel, givens);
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
fn counted_spans(kernel: &Kernel, givens: &[Bits]) -> Vec<Option<Span>> {
    let mut columns = vec![Span::ANY; kernel.columns];
    columns.iter_mut().zip(givens).for_each(|(column, &given)| *column = Span::only(given));
    let mut counted = vec![None; kernel.counters];
    let mut entrances: Vec<_> = kernel.blocks.iter().map(|_| Entrance::default()).collect();
    entrances[0].is_waiting = true;
    let mut from = 0;
    while let Some(here) = (from..entrances.len()).find(|&block| entrances[block].is_waiting) {
        let (block, entrance) = (&kernel.blocks[here], &mut entrances[here]);
        (entrance.is_waiting, entrance.visits, from) = (false, entrance.visits + 1, here);
        columns[givens.len()..][..block.inputs].copy_from_slice(&entrance.inputs);
        for instruction in &block.instructions {
            let input = |index: usize| span_in(&columns, instruction.inputs[index]);
            match instruction.action {
                Action::Tally(_) if input(0).high == 0 => {}
                Action::Tally(counter) => counted[counter as usize] = Some(input(1)),
                Action::Draw(table) => {
                    columns[instruction.output] = kernel.tables[table as usize].span_of_rows(input(0))
                }
                action => columns[instruction.output] = span_after(action, &kernel.lookups, input),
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
struct Entrance {
    inputs: SmallVec<[Span; 8]>,
    is_waiting: bool,
    visits: usize,
}

impl Entrance {
    fn admit(&mut self, values: impl Iterator<Item = Span>) {
        if self.visits == 0 && !self.is_waiting {
            (self.inputs, self.is_waiting) = (values.collect(), true);
            return;
        }
        for (input, value) in
            self.inputs.iter_mut().zip(values).filter(|(input, value)| !value.is_within(**input))
        {
            let both = input.hull(value);
            *input = if self.visits < PATIENCE { both } else { input.widened(both) };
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

/// Of what an action gives, from the span of each of its inputs.
pub(super) fn span_after(action: Action, lookups: &[Lookup], input: impl Fn(usize) -> Span) -> Span {
    // One side of `and` or `or` may be nonsense that is no truth at all.
    let truth = |index: usize| input(index).overlap(Span::TRUTH).unwrap_or(Span::TRUTH);
    match action {
        Action::Arithmetic(op @ (Arithmetic::And | Arithmetic::Or)) => Span::after(op, truth(0), truth(1)),
        Action::Arithmetic(op) | Action::Guarded(op) => Span::after(op, input(0), input(1)),
        Action::Select => match input(0) {
            Span { high: 0, .. } => input(2),
            Span { low: 1, .. } => input(1),
            _ => input(1).hull(input(2)),
        },
        Action::Lookup(lookup) => {
            let lookup = &lookups[lookup as usize];
            match reached(&lookup.values, lookup.first, input(0)) {
                [] => Span::ANY,
                entries => Span::around(entries.iter().copied()),
            }
        }
        Action::Apply(op, _) => span_of(op, input(1), input(2)),
        _ => Span::ANY,
    }
}
