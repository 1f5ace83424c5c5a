//! The identities of pieces, and changes to their fields. Identities are mostly constants, so that a
//! change touches only the places that may hold its piece.

use super::Compiler;
use super::lists::NO_SITE;
use super::scalar::Scalar;
use super::symbol::{Symbol, places};
use crate::engine::kernel::Arithmetic;
use crate::lang::program::{Bits, Change, Comparison, Expr, IDENTITY, Op};

const IS_SAME: Op = Op::Compare(Comparison::Equal);

fn identities(value: &Symbol, depth: usize, all: &mut Vec<Scalar>) {
    match depth {
        0 => all.push(value.entries()[IDENTITY].scalar()),
        _ => places(value.entries()).for_each(|(_, entry)| identities(entry, depth - 1, all)),
    }
}

impl Compiler<'_> {
    /// With what `change` makes of the entries of each piece, which lie `depth` lists deep.
    fn with_pieces(
        &mut self,
        value: &Symbol,
        depth: usize,
        change: &mut dyn FnMut(&mut Self, &mut [Symbol]) -> Option<()>,
    ) -> Option<Symbol> {
        let mut entries = value.entries().to_vec();
        if depth == 0 {
            change(self, &mut entries)?;
        }
        for entry in entries.iter_mut().filter(|_| depth > 0) {
            let (present, inner) = entry.place();
            *entry = Symbol::maybe(present, self.with_pieces(inner, depth - 1, change)?);
        }
        Some(Symbol::List(entries.into()))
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
            piece[IDENTITY] = Symbol::Scalar(compiler.graph.choose(is_new, last, own));
            Some(())
        })
    }

    pub(super) fn change(&mut self, change: &Change) -> Option<()> {
        let (identity, value) = (self.scalar(&change.identity)?, self.evaluate(&change.value)?);
        for holding in &change.holdings {
            let new = if holding.may_be_blank { Symbol::List([value.clone()].into()) } else { value.clone() };
            let held = self.first_slot + holding.slot;
            self.state[held] =
                self.with_pieces(&self.state[held].clone(), holding.depth, &mut |compiler, piece| {
                    let is_it = compiler.apply(IS_SAME, piece[IDENTITY].scalar(), identity, NO_SITE)?;
                    if !is_it.is(false) {
                        piece[holding.field] =
                            compiler.replaced(&piece[holding.field], &[], is_it, &new, NO_SITE)?;
                    }
                    Some(())
                })?;
        }
        Some(())
    }
}
