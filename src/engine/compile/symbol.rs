//! What the compiler knows of any value: a single one, a list or a pool.

use std::rc::Rc;

use super::graph::Graph;
use super::pools::Pool;
use super::scalar::Scalar;

/// Anything that an expression can give or a slot can hold.
#[derive(Clone, Debug)]
pub enum Symbol {
    /// No value, or one that no lane will look at.
    Unset,
    Scalar(Scalar),
    List(Rc<[Symbol]>),
    Pool(Rc<Pool>),
}

impl Symbol {
    pub fn scalar(&self) -> Scalar {
        match self {
            Self::Scalar(scalar) => *scalar,
            Self::Unset => Scalar::FALSE,
            Self::List(_) | Self::Pool(_) => {
                unreachable!("the checker sums pools, and lets no list stand for one value")
            }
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

impl Graph {
    /// [`Self::zip`], where a value that is paired with itself stays as it is.
    pub fn zip_unless_shared(
        &mut self,
        a: &Symbol,
        b: &Symbol,
        pair: &mut dyn FnMut(&mut Self, Scalar, Scalar) -> Scalar,
    ) -> Symbol {
        match (a, b) {
            (Symbol::List(x), Symbol::List(y)) if Rc::ptr_eq(x, y) => a.clone(),
            (Symbol::Pool(x), Symbol::Pool(y)) if Rc::ptr_eq(x, y) => a.clone(),
            _ => self.zip(a, b, pair),
        }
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
            (Symbol::List(x), Symbol::List(y)) => {
                Symbol::List(x.iter().zip(y.iter()).map(|(a, b)| self.zip(a, b, pair)).collect())
            }
            (Symbol::Pool(x), Symbol::Pool(y)) => Symbol::Pool(Rc::new(self.zip_pools(x, y, pair))),
            _ => a.clone(),
        }
    }
}
