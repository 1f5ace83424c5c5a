//! Pools whose dice must be told apart: a few values for each die that the pool may hold.

use std::rc::Rc;

use super::graph::Graph;
use super::rolls::Handful;
use super::val::{Sym, Val};
use crate::engine::span::Span;
use crate::lang::program::{Bits, End, MAX_KEPT};

#[derive(Clone, Debug)]
pub struct Pool {
    pub parts: Vec<Part>,
    /// The end from which its dice are sorted, if they are. Absent ones then come last.
    pub order: Option<End>,
    /// In the layout of heaps: how many dice it has, if that is known without adding them up.
    pub size: Option<Val>,
}

#[derive(Clone, Debug)]
pub enum Part {
    Handful(Handful),
    Fallen(Fallen),
}

/// A place in a pool, for one die or for a [heap](super::heaps) of like ones. None of its values has a table.
#[derive(Clone, Copy, Debug)]
pub struct Fallen {
    pub face: Val,
    /// How many dice are here.
    pub copies: Val,
    /// As [`Die::rank`](crate::lang::program::Die::rank); 0 for a number.
    pub rank: Val,
    /// For listed faces, the kind's place among the compiler's from 1, or [`UNREPEATABLE`]; else 0.
    pub custom: Val,
}

/// The kind of a die whose faces were themselves rolled.
pub const UNREPEATABLE: Bits = -1;

impl Pool {
    pub fn of_numbers(numbers: impl Iterator<Item = Val>) -> Self {
        Self::of(
            numbers.map(|face| Fallen { face, copies: Val::TRUE, rank: Val::FALSE, custom: Val::FALSE }),
            None,
        )
    }

    pub fn of(dice: impl IntoIterator<Item = Fallen>, order: Option<End>) -> Self {
        Self { order, ..Self::of_parts(dice.into_iter().map(Part::Fallen).collect()) }
    }

    pub fn in_hand(handful: Handful) -> Self {
        Self::of_parts(vec![Part::Handful(handful)])
    }

    pub fn of_parts(parts: Vec<Part>) -> Self {
        Self { parts, order: None, size: None }
    }

    pub fn fallen(&self) -> impl Iterator<Item = Fallen> {
        self.parts.iter().filter_map(|part| if let Part::Fallen(die) = part { Some(*die) } else { None })
    }

    pub fn has_all_fallen(&self) -> bool {
        self.parts.iter().all(|part| matches!(part, Part::Fallen(_)))
    }
}

impl Sym {
    /// Whether it has a value wherever `other` has one, and no more.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Pool(a), Self::Pool(b)) => (a.parts.len(), a.order) == (b.parts.len(), b.order),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// A pool that has grown since `before` gets twice the places, so that few trials find its size.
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
    /// [`Graph::zip`] for pools whose dice have all fallen. The shorter is filled up with absent dice.
    pub fn zip_pools(
        &mut self,
        a: &Pool,
        b: &Pool,
        pair: &mut dyn FnMut(&mut Self, Val, Val) -> Val,
    ) -> Pool {
        let (mut left, mut right) = (a.fallen(), b.fallen());
        let mut dice = Vec::new();
        loop {
            let absent = |like: Fallen| {
                let [face, rank, custom] = [like.face, like.rank, like.custom].map(|val| self.sample(val));
                Fallen { face, copies: Val::FALSE, rank, custom }
            };
            let (x, y) = match (left.next(), right.next()) {
                (Some(x), Some(y)) => (x, y),
                (Some(x), None) => (x, absent(x)),
                (None, Some(y)) => (absent(y), y),
                (None, None) => return Pool::of(dice, a.order.filter(|_| a.order == b.order)),
            };
            let pairs = [(x.face, y.face), (x.copies, y.copies), (x.rank, y.rank), (x.custom, y.custom)];
            let [face, copies, rank, custom] = pairs.map(|(x, y)| pair(self, x, y));
            dice.push(Fallen { face, copies, rank, custom });
        }
    }

    /// A form for a loop's next trial. In a large pool, any place is taken to hold whatever one of them
    /// may, since otherwise each trial would find that out for just one more.
    pub fn levelled(&self, form: Sym) -> Sym {
        const MOST_TOLD_APART: usize = 16;
        let Sym::Pool(pool) = &form else { return form };
        if pool.parts.len() <= MOST_TOLD_APART {
            return form;
        }
        let any = |value: fn(Fallen) -> Val| {
            let span = pool.fallen().map(|die| self.span(value(die))).reduce(Span::hull);
            Val::new(Val::PENDING, span.unwrap_or(Span::ANY))
        };
        let die = Fallen {
            face: any(|die| die.face),
            copies: any(|die| die.copies),
            rank: any(|die| die.rank),
            custom: any(|die| die.custom),
        };
        Sym::Pool(Rc::new(Pool::of(vec![die; pool.parts.len()], pool.order)))
    }
}
