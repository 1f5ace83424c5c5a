//! Interval analysis: the span of what each action gives from the spans of its inputs.
//!
//! The compiler applies these rules to each node as it makes it, since spans decide what it makes
//! next. [`counted_spans`] applies them to a kernel that cells share, for one cell's closer bounds.

mod fixed_point;

use std::sync::Arc;

pub use self::fixed_point::{Start, counted_spans};
use super::dice::AliasTable;
use super::kernel::{Action, Arithmetic, Pair};
use super::lanes::Lookup;
use super::span::Span;
use crate::lang::program::{Bits, Op};

/// Of what an action gives, from the span of each of its inputs. A draw from a table that is not
/// among `tables` can be anything.
pub fn of_action(
    action: Action,
    lookups: &[Lookup],
    tables: &[Arc<AliasTable>],
    input: impl Fn(usize) -> Span,
) -> Span {
    // One side of `and` or `or` may be nonsense that is no truth at all.
    let truth = |index: usize| input(index).overlap(Span::TRUTH).unwrap_or(Span::TRUTH);
    match action {
        Action::Arithmetic(op @ (Arithmetic::And | Arithmetic::Or)) => of_arithmetic(op, truth(0), truth(1)),
        Action::Arithmetic(op) | Action::Guarded(op) => of_arithmetic(op, input(0), input(1)),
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
        Action::Apply(op, _) => of_op(op, input(1), input(2)),
        Action::Draw(table) => {
            tables.get(table as usize).map_or(Span::ANY, |table| table.span_of_rows(input(0)))
        }
        Action::Die(sides) => Span::new(1, sides.into()),
        Action::Face => Span::new(1, input(0).high.max(1)),
        Action::Roll(shape) => shape.span(|index| input(1 + index)),
        Action::Rolls(Pair { shapes: [first, second], split, subtracts }) => {
            let other = second.span(|index| input(1 + split as usize + index));
            first.span(|index| input(1 + index)).plus(if subtracts { other.negated() } else { other })
        }
        Action::Pick
        | Action::Put
        | Action::RandomBits
        | Action::Phi
        | Action::Uniform
        | Action::Check(..)
        | Action::Raise(_)
        | Action::Pile(_)
        | Action::Decide(_)
        | Action::Choose(_)
        | Action::Earn(_)
        | Action::Tally(_) => Span::ANY,
    }
}

/// Of the result of an operation on two values that have nothing to do with each other.
#[inline]
pub fn of_arithmetic(op: Arithmetic, x: Span, y: Span) -> Span {
    use Arithmetic::{Add, And, AtMost, Equal, Less, Max, Min, Multiply, NotEqual, Or, Subtract};
    let truth = |surely: bool, never: bool| Span::new(surely.into(), (!never).into());
    let (are_one, apart) = (x == y && x.known().is_some(), x.overlap(y).is_none());
    match op {
        Add => x.plus(y),
        Subtract => x.plus(y.negated()),
        Multiply => x.times(y),
        Min | And => Span::new(x.low.min(y.low), x.high.min(y.high)),
        Max | Or => Span::new(x.low.max(y.low), x.high.max(y.high)),
        Less => truth(x.high < y.low, x.low >= y.high),
        AtMost => truth(x.high <= y.low, x.low > y.high),
        Equal => truth(are_one, apart),
        NotEqual => truth(apart, are_one),
    }
}

/// Of an operation that is applied a lane at a time.
pub fn of_op(op: Op, a: Span, b: Span) -> Span {
    let over = |end: Bits, divisor: Bits| {
        if end == Bits::MIN || end == Bits::MAX { end } else { end.div_euclid(divisor) }
    };
    match op {
        _ if let (Some(a), Some(b)) = (a.known(), b.known()) => op.apply(a, b).map_or(Span::ANY, Span::only),
        Op::DecimalCompare(_) => Span::TRUTH,
        Op::Mod if b.low >= 0 && b.high > 0 => {
            Span::new(0, if b.high == Bits::MAX { b.high } else { b.high - 1 })
        }
        Op::Divide if b.low >= 0 && b.high > 0 => Span::around(
            [a.low, a.high].into_iter().flat_map(|end| [over(end, b.low.max(1)), over(end, b.high)]),
        ),
        Op::Divide => a.hull(a.negated()),
        _ => Span::ANY,
    }
}

/// The entries that some indexes come to, where the first has the index `first`.
pub fn reached(values: &[Bits], first: Bits, indexes: Span) -> &[Bits] {
    let inside = indexes.overlap(Span::new(first, first + (values.len() - 1) as Bits));
    inside.map_or(&[], |Span { low, high }| &values[(low - first) as usize..=(high - first) as usize])
}
