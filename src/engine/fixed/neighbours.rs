//! Which cells share a kernel when each is played so briefly that compiling it would be most of the work.
//!
//! Cells are neighbours if their fixed parts are equal, except for whole numbers that lie in the same
//! small bucket. Their kernel knows only the buckets, and is given a cell's numbers as it is played.
//! Buckets depend on nothing but the number, so a cell plays alike whatever else is in the grid.

use crate::engine::span::Span;
use crate::lang::program::{Bits, Expr, Heading, ListOp, Op};

/// Buckets stay small, since they loosen the bounds of measures and add rows to tables.
const LARGEST_BUCKET: Bits = 8;
/// What is larger may be a distance or the bits of a decimal, whose neighbours never occur.
const LARGEST: Bits = 2_047;

/// Of 0, 1, 2, 3, 4-5, 6-7, 8-11, 12-15, 16-23, 24-31, 32-39 and so on, or their negatives.
pub fn bucket_of(number: Bits) -> Span {
    let size = number.saturating_abs();
    if !(4..=LARGEST).contains(&size) {
        return Span::only(number);
    }
    let length = LARGEST_BUCKET.min(1 << (size.ilog2() - 1));
    let least = size / length * length;
    let bucket = Span::new(least, least + length - 1);
    if number > 0 { bucket } else { bucket.negated() }
}

/// Calls `pin` with each fixed part that decides how the contest is laid out, or that must be known
/// for an operation to become a table. Neighbours agree on those.
pub fn each_pinned(expr: &mut Expr, pin: &mut dyn FnMut(usize)) {
    let is_cheap =
        |op: Op| matches!(op, Op::Add | Op::Subtract | Op::Multiply | Op::Min | Op::Max | Op::Compare(_));
    let pinned: Vec<&Expr> = match &*expr {
        Expr::Chain(first, links) => {
            let start = links.first().filter(|link| !is_cheap(link.op)).map(|_| &**first);
            links.iter().filter(|link| !is_cheap(link.op)).map(|link| &link.right).chain(start).collect()
        }
        Expr::Check(_, count, _) => vec![count],
        Expr::OfList(ends, ListOp::Range, _) if let Expr::List(ends) = &**ends => ends.iter().collect(),
        Expr::Entry(_, index, _) => vec![index],
        Expr::Assign { indexes, .. } => indexes.iter().collect(),
        Expr::Roll(roll) => roll.keep.iter().map(|(_, kept)| kept).chain([&roll.faces]).collect(),
        Expr::Pool(_, op, rank, _) if op.is_shaped_by_argument() => vec![rank],
        Expr::Loop(repeat) => match &repeat.heading {
            Heading::For { ends: [.., by], .. } if repeat.ends_early => vec![by],
            Heading::For { ends, .. } => ends.iter().collect(),
            Heading::While(_) => Vec::new(),
        },
        // Leaving a part unpinned can cost speed, but changes no odds.
        _ => Vec::new(),
    };
    for operand in pinned {
        if let Expr::Fixed(lifted) = operand {
            pin(lifted.part);
        }
    }
    expr.each_part(&mut |part| each_pinned(part, pin));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_number_of_a_bucket_has_that_bucket() {
        for number in (-LARGEST - 20..LARGEST + 20).chain([Bits::MIN, Bits::MAX]) {
            let bucket @ Span { low, high } = bucket_of(number);
            assert!((low..=high).contains(&number));
            assert!((low..=high).all(|other| bucket_of(other) == bucket), "{number}");
        }
        assert_eq!(
            [1, 5, 12, -12, 100].map(bucket_of),
            [(1, 1), (4, 5), (12, 15), (-15, -12), (96, 103)].map(|(low, high)| Span::new(low, high))
        );
    }
}
