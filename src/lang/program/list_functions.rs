//! Lists whose length may vary, and what each function of them means. Groups are such lists.

use std::cmp::Ordering;

use super::{Bits, Datum, Expr, Fault, Op, Site, Slot};

/// Works out `body` for each entry of `list`, and gives the list of the results.
#[derive(Clone, Debug)]
pub struct Each {
    /// It holds the list, and the next slot the entry. The entry is taken from it as its turn comes,
    /// and so shows a [`Change`](super::Change) made in an earlier turn.
    pub slot: Slot,
    pub list: Expr,
    pub body: Expr,
    /// Whether it gives instead the entries for which `body` is true.
    pub keeps: bool,
    /// If `body` has a choice: the number under which the results so far are [remembered](Expr::Remember).
    pub progress: Option<usize>,
    pub site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListOp {
    /// Of a first and a last number: all from the one to the other.
    Range,
    /// Of lists: all their entries.
    Flatten,
    Length,
    /// The fault is that of an empty list.
    First(Fault),
    /// Of pairs of a key and a value: the first value whose key no other beats, by this comparison.
    Best(Op),
    /// Of such pairs: each value, before those whose keys it beats. Equals keep their order.
    Sorted(Op),
}

impl ListOp {
    /// `check` gives a value back if the fault allows it.
    pub(super) fn apply<E>(
        self,
        list: &[Datum],
        check: impl Fn(Fault, Bits) -> Result<Bits, E>,
    ) -> Result<Datum, E> {
        let beats =
            |op: Op, a: &Datum, b: &Datum| op.apply(a.entries()[0].bits(), b.entries()[0].bits()) == Ok(1);
        let value = |pair: &Datum| pair.entries()[1].clone();
        Ok(match self {
            Self::Range => {
                let (first, last) = (list[0].bits(), list[1].bits());
                check(Fault::ListLength, last - first + 1)?;
                Datum::List((first..=last).map(Datum::One).collect())
            }
            Self::Flatten => {
                check(Fault::ListLength, list.iter().map(|inner| inner.entries().len() as Bits).sum())?;
                Datum::List(list.iter().flat_map(Datum::entries).cloned().collect())
            }
            Self::Length => Datum::One(list.len() as Bits),
            Self::First(fault) => {
                check(fault, list.len() as Bits)?;
                list[0].clone()
            }
            Self::Best(op) => {
                check(Fault::Empty, list.len() as Bits)?;
                value(
                    list.iter().fold(&list[0], |best, pair| if beats(op, pair, best) { pair } else { best }),
                )
            }
            Self::Sorted(op) => {
                let mut pairs: Vec<_> = list.iter().collect();
                pairs.sort_by(|a, b| -> Ordering { beats(op, b, a).cmp(&beats(op, a, b)) });
                Datum::List(pairs.into_iter().map(value).collect())
            }
        })
    }
}
