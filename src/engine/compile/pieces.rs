//! The identities of pieces, and changes to their fields. Identities are mostly constants, so that a
//! change touches only the places that may hold its piece.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Compiler;
use super::lists::NO_SITE;
use super::scalar::Scalar;
use super::symbol::{Symbol, places};
use crate::engine::kernel::Arithmetic;
use crate::lang::program::{Bits, Change, Comparison, Expr, Holding, IDENTITY, Op};

const IS_SAME: Op = Op::Compare(Comparison::Equal);

/// From a piece's entries: the place and value of the one that changes, if any does.
type Edit<'e, C> = dyn FnMut(&mut C, &[Symbol]) -> Option<Option<(usize, Symbol)>> + 'e;

fn identities(value: &Symbol, depth: usize, all: &mut Vec<Scalar>) {
    match depth {
        0 => all.push(value.entries()[IDENTITY].scalar()),
        _ => places(value.entries()).for_each(|(_, entry)| identities(entry, depth - 1, all)),
    }
}

impl Compiler<'_> {
    /// With what `change` makes of each piece, which lie `depth` lists deep. What it leaves alone stays shared.
    fn with_pieces(&mut self, value: &Symbol, depth: usize, change: &mut Edit<Self>) -> Option<Symbol> {
        let Symbol::List(old) = value else { return Some(value.clone()) };
        let mut new = Rc::clone(old);
        if depth == 0 {
            change(self, old)?.into_iter().for_each(|(at, entry)| Rc::make_mut(&mut new)[at] = entry);
        }
        for (at, entry) in old.iter().enumerate().filter(|_| depth > 0) {
            let (present, inner) = entry.place();
            let changed = self.with_pieces(inner, depth - 1, change)?;
            if !changed.is_shared_with(inner) {
                Rc::make_mut(&mut new)[at] = Symbol::maybe(present, changed);
            }
        }
        Some(Symbol::List(new))
    }

    pub(super) fn identify(&mut self, values: &[(Expr, usize)]) -> Option<Symbol> {
        let (value, depth) = (self.evaluate(&values[0].0)?, values[0].1);
        let mut taken = Vec::new();
        identities(&value, depth, &mut taken);
        if taken.iter().all(|&identity| self.graph.span(identity).low > 0) {
            return Some(value);
        }
        for (other, depth) in &values[1..] {
            identities(&self.evaluate(other)?, *depth, &mut taken);
        }
        // A bound does as well as the last identity itself. There is none where a loop keeps its new pieces.
        let mut last = taken.into_iter().fold(Scalar::FALSE, |last, identity| {
            let bound = match self.graph.span(identity).high {
                Bits::MAX => self.graph.plain(identity),
                high => Scalar::constant(high),
            };
            self.graph.arithmetic(Arithmetic::Max, last, bound)
        });
        self.with_pieces(&value, depth, &mut |compiler, piece| {
            let own = piece[IDENTITY].scalar();
            let is_new = compiler.apply(IS_SAME, own, Scalar::FALSE, NO_SITE)?;
            last = compiler.graph.arithmetic(Arithmetic::Add, last, Scalar::TRUE);
            Some(Some((IDENTITY, Symbol::Scalar(compiler.graph.choose(is_new, last, own)))))
        })
    }

    pub(super) fn change(&mut self, change: &Change) -> Option<()> {
        let (identity, value) = (self.scalar(&change.identity)?, self.evaluate(&change.value)?);
        let indexes = self.indexes_of(identity);
        // Variables that hold the very same list go on doing so.
        let mut done: Vec<(&Holding, Symbol, Symbol)> = Vec::new();
        for holding in &change.holdings {
            let new = if holding.may_be_blank { Symbol::List([value.clone()].into()) } else { value.clone() };
            let (held, form) =
                (self.first_slot + holding.slot, |one: &Holding| (one.depth, one.field, one.may_be_blank));
            let old = self.state[held].clone();
            if let Some((.., changed)) =
                done.iter().find(|one| form(one.0) == form(holding) && one.1.is_shared_with(&old))
            {
                self.state[held] = changed.clone();
                continue;
            }
            self.state[held] = self.with_pieces(&old, holding.depth, &mut |compiler, piece| {
                let own = piece[IDENTITY].scalar();
                let is_it = match indexes.as_ref().zip(own.known()).map(|(indexes, own)| indexes.get(&own)) {
                    Some(Some(&at)) => {
                        compiler.graph.compare(Comparison::Equal, identity.index(), Scalar::constant(at))
                    }
                    Some(None) => Scalar::FALSE,
                    None => compiler.apply(IS_SAME, own, identity, NO_SITE)?,
                };
                if is_it.is(false) {
                    return Some(None);
                }
                Some(Some((
                    holding.field,
                    compiler.replaced(&piece[holding.field], &[], is_it, &new, NO_SITE)?,
                )))
            })?;
            done.push((holding, old, self.state[held].clone()));
        }
        Some(())
    }

    /// For an identity that is read from a table in which none comes twice: the index of each.
    fn indexes_of(&self, identity: Scalar) -> Option<FxHashMap<Bits, Bits>> {
        let entries = self.graph.entries(identity)?;
        let indexes: FxHashMap<_, _> = entries.iter().copied().zip(identity.span.low..).collect();
        (indexes.len() == entries.len()).then_some(indexes)
    }
}
