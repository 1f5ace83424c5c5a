//! Pools whose dice must be told apart: a few values for each die that the pool may hold.

mod exploding;
mod face_counts;
mod functions;
mod rolling;
mod sorting;
mod variables;

use std::rc::Rc;

use super::graph::Graph;
use super::rolls::PendingRoll;
use super::scalar::Scalar;
use super::symbol::Symbol;
use crate::engine::span::Span;
use crate::lang::program::{Bits, End, MAX_KEPT};

#[derive(Clone, Debug)]
pub struct Pool {
    pub parts: Vec<Part>,
    /// The end from which its dice are sorted, if they are. Absent ones then come last.
    pub order: Option<End>,
    /// In the layout of face counts: how many dice it has, if that is known without adding them up.
    pub size: Option<Scalar>,
}

#[derive(Clone, Debug)]
pub enum Part {
    Pending(PendingRoll),
    Rolled(Rolled),
}

/// A place in a pool, for one die or for a [group](face_counts) of like ones.
/// None of its values has a table.
#[derive(Clone, Copy, Debug)]
pub struct Rolled {
    pub face: Scalar,
    /// How many dice are here.
    pub copies: Scalar,
    /// As [`Die::rank`](crate::lang::program::Die::rank); 0 for a number.
    pub rank: Scalar,
    /// For listed faces, the kind's place among the compiler's from 1, or [`UNREPEATABLE`]; else 0.
    pub custom: Scalar,
}

/// The kind of a die whose faces were themselves rolled.
pub const UNREPEATABLE: Bits = -1;

impl Pool {
    pub fn of_numbers(numbers: impl Iterator<Item = Scalar>) -> Self {
        Self::of(
            numbers.map(|face| Rolled {
                face,
                copies: Scalar::TRUE,
                rank: Scalar::FALSE,
                custom: Scalar::FALSE,
            }),
            None,
        )
    }

    pub fn of(dice: impl IntoIterator<Item = Rolled>, order: Option<End>) -> Self {
        Self { order, ..Self::of_parts(dice.into_iter().map(Part::Rolled).collect()) }
    }

    pub fn pending(pending: PendingRoll) -> Self {
        Self::of_parts(vec![Part::Pending(pending)])
    }

    pub fn of_parts(parts: Vec<Part>) -> Self {
        Self { parts, order: None, size: None }
    }

    pub fn rolled(&self) -> impl Iterator<Item = Rolled> {
        self.parts.iter().filter_map(|part| if let Part::Rolled(die) = part { Some(*die) } else { None })
    }

    pub fn is_all_rolled(&self) -> bool {
        self.parts.iter().all(|part| matches!(part, Part::Rolled(_)))
    }
}

impl Symbol {
    /// Whether it has a value wherever `other` has one, and no more.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Pool(a), Self::Pool(b)) => (a.parts.len(), a.order) == (b.parts.len(), b.order),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// A pool that has grown since `before` gets twice the places, so that few iterations find its size.
    pub fn with_room_to_grow(self, before: &Self) -> Self {
        match (&self, before) {
            (Self::Pool(pool), Self::Pool(before)) if pool.parts.len() > before.parts.len().max(4) => {
                let mut pool = Pool::clone(pool);
                let last = pool.parts[pool.parts.len() - 1].clone();
                pool.parts.resize((2 * pool.parts.len()).min(MAX_KEPT as usize), last);
                Self::Pool(Rc::new(pool))
            }
            _ => self,
        }
    }
}

impl Graph {
    /// [`Graph::zip`] for pools whose dice are all rolled. The shorter is filled up with absent dice.
    pub fn zip_pools(
        &mut self,
        a: &Pool,
        b: &Pool,
        pair: &mut dyn FnMut(&mut Self, Scalar, Scalar) -> Scalar,
    ) -> Pool {
        let (mut left, mut right) = (a.rolled(), b.rolled());
        let mut dice = Vec::new();
        loop {
            let absent = |like: Rolled| {
                let [face, rank, custom] =
                    [like.face, like.rank, like.custom].map(|scalar| self.sample(scalar));
                Rolled { face, copies: Scalar::FALSE, rank, custom }
            };
            let (x, y) = match (left.next(), right.next()) {
                (Some(x), Some(y)) => (x, y),
                (Some(x), None) => (x, absent(x)),
                (None, Some(y)) => (absent(y), y),
                (None, None) => return Pool::of(dice, a.order.filter(|_| a.order == b.order)),
            };
            let pairs = [(x.face, y.face), (x.copies, y.copies), (x.rank, y.rank), (x.custom, y.custom)];
            let [face, copies, rank, custom] = pairs.map(|(x, y)| pair(self, x, y));
            dice.push(Rolled { face, copies, rank, custom });
        }
    }

    /// A form for a loop's next iteration. In a large pool, any place is taken to hold whatever one of them
    /// may (array smashing), since otherwise each iteration would find that out for just one more.
    pub fn smashed(&self, form: Symbol) -> Symbol {
        const MOST_TOLD_APART: usize = 16;
        let Symbol::Pool(pool) = &form else { return form };
        if pool.parts.len() <= MOST_TOLD_APART {
            return form;
        }
        let any = |value: fn(Rolled) -> Scalar| {
            let span = pool.rolled().map(|die| self.span(value(die))).reduce(Span::hull);
            Scalar::new(Scalar::PHI, span.unwrap_or(Span::ANY))
        };
        let die = Rolled {
            face: any(|die| die.face),
            copies: any(|die| die.copies),
            rank: any(|die| die.rank),
            custom: any(|die| die.custom),
        };
        Symbol::Pool(Rc::new(Pool::of(vec![die; pool.parts.len()], pool.order)))
    }
}
