//! What the rules prove of a measure in one cell, from the span of what is counted for it.

use crate::engine::intervals::{Start, counted_spans, reached};
use crate::engine::kernel::{Kernel, Readout};
use crate::engine::span::{Bounds, Span};
use crate::engine::tally::on_scale;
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

/// For each measure, the bounds of what contests can give from `starts` on; `None` if they cannot
/// reach it. The kernel's own hold for all its cells from their first block, and these are often closer.
pub fn onward(kernel: &Kernel, uniforms: &[Bits], starts: &[Start], types: &[Type]) -> Vec<Option<Bounds>> {
    let counted = counted_spans(kernel, uniforms, starts);
    let bounds = move |readout: &Readout, ty| {
        let own = of(counted[readout.counter]?, readout.table.as_ref(), ty);
        Some(Bounds {
            low: own.low.into_iter().chain(readout.bounds.low).reduce(f64::max),
            high: own.high.into_iter().chain(readout.bounds.high).reduce(f64::min),
        })
    };
    let readouts = kernel.readouts.iter().zip(types);
    readouts.map(move |(readout, ty)| readout.as_ref().and_then(|own| bounds(own, ty))).collect()
}
