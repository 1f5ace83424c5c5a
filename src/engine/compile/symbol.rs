//! What the compiler knows of any value: a single one, a list or a pool.

use std::rc::Rc;

use super::graph::Graph;
use super::pools::Pool;
use super::scalar::Scalar;
use crate::engine::span::Span;

/// Anything that an expression can give or a slot can hold.
#[derive(Clone, Debug)]
pub enum Symbol {
    /// No value, or one that no lane will look at.
    Unset,
    Scalar(Scalar),
    List(Rc<[Symbol]>),
    Pool(Rc<Pool>),
    /// An entry of a list that only some lanes have: a truth that says which, and the entry. So a
    /// selection from a list is a mask over its places. In the other lanes the entry is nonsense.
    Maybe(Scalar, Rc<Symbol>),
}

impl Symbol {
    pub fn scalar(&self) -> Scalar {
        match self {
            Self::Scalar(scalar) => *scalar,
            Self::Unset => Scalar::FALSE,
            Self::List(_) | Self::Pool(_) | Self::Maybe(..) => {
                unreachable!("the checker sums pools, and lets no list stand for one value")
            }
        }
    }

    /// An entry of a list for the lanes where `present` holds.
    pub fn maybe(present: Scalar, entry: Self) -> Self {
        match present.span.overlap(Span::TRUTH) {
            _ if present.is(true) => entry,
            // Widening may have taken a truth for a number that keeps growing.
            span => Self::Maybe(Scalar { span: span.unwrap_or(Span::TRUTH), ..present }, Rc::new(entry)),
        }
    }

    /// Of an entry of a list: the lanes that have it, and what it is there.
    pub fn place(&self) -> (Scalar, &Self) {
        match self {
            Self::Maybe(present, entry) => (*present, entry),
            sure => (Scalar::TRUE, sure),
        }
    }

    /// Whether the two are one list or pool, and not just alike.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(x), Self::List(y)) => Rc::ptr_eq(x, y),
            (Self::Pool(x), Self::Pool(y)) => Rc::ptr_eq(x, y),
            _ => false,
        }
    }

    /// A list's entries; a single value is a list of itself.
    pub fn entries(&self) -> &[Self] {
        match self {
            Self::List(entries) => entries,
            single => std::slice::from_ref(single),
        }
    }
}

/// The places of a list that some lane has.
pub fn places(entries: &[Symbol]) -> impl Iterator<Item = (Scalar, &Symbol)> {
    entries.iter().map(Symbol::place).filter(|(present, _)| !present.is(false))
}

impl Graph {
    /// [`Self::zip`], where a value that is paired with itself stays as it is.
    pub fn zip_unless_shared(
        &mut self,
        a: &Symbol,
        b: &Symbol,
        pair: &mut dyn FnMut(&mut Self, Scalar, Scalar) -> Scalar,
    ) -> Symbol {
        if a.is_shared_with(b) { a.clone() } else { self.zip(a, b, pair) }
    }

    /// Combines two values of one type, single value by single value.
    pub fn zip(
        &mut self,
        a: &Symbol,
        b: &Symbol,
        pair: &mut dyn FnMut(&mut Self, Scalar, Scalar) -> Scalar,
    ) -> Symbol {
        match (a, b) {
            (Symbol::Scalar(a), Symbol::Scalar(b)) => Symbol::Scalar(pair(self, *a, *b)),
            (Symbol::Scalar(a), Symbol::Unset) => Symbol::Scalar(pair(self, *a, self.sample(*a))),
            (Symbol::Unset, Symbol::Scalar(b)) => Symbol::Scalar(pair(self, self.sample(*b), *b)),
            (Symbol::List(x), Symbol::List(y)) => Symbol::List(
                (0..x.len().max(y.len())).map(|at| self.zip_places(x.get(at), y.get(at), pair)).collect(),
            ),
            (Symbol::Pool(x), Symbol::Pool(y)) => Symbol::Pool(Rc::new(self.zip_pools(x, y, pair))),
            _ => a.clone(),
        }
    }

    /// Past the end of the shorter list, its places are absent.
    pub fn zip_places(
        &mut self,
        a: Option<&Symbol>,
        b: Option<&Symbol>,
        pair: &mut dyn FnMut(&mut Self, Scalar, Scalar) -> Scalar,
    ) -> Symbol {
        let filler;
        let ((in_a, a), (in_b, b)) = match (a, b) {
            (Some(a @ Symbol::Maybe(..)), Some(b)) | (Some(a), Some(b @ Symbol::Maybe(..))) => {
                (a.place(), b.place())
            }
            (Some(a), Some(b)) => return self.zip(a, b, pair),
            (Some(only), None) | (None, Some(only)) => {
                let place = only.place();
                filler = self.zip(place.1, place.1, &mut |graph, scalar, _| graph.sample(scalar));
                if a.is_some() {
                    (place, (Scalar::FALSE, &filler))
                } else {
                    ((Scalar::FALSE, &filler), place)
                }
            }
            (None, None) => return Symbol::Unset,
        };
        let present = pair(self, in_a, in_b);
        Symbol::maybe(present, self.zip(a, b, pair))
    }
}
