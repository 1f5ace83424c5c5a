//! What the rules prove of a measure in one cell, from the span of what is counted for it.

use crate::engine::intervals::{counted_spans, reached};
use crate::engine::kernel::{Kernel, Readout};
use crate::engine::span::Span;
use crate::engine::tally::{Bounds, on_scale};
use crate::lang::program::{Bits, Type};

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
/// them all, and following this cell's `uniforms` through it often gives closer ones.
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
