//! Lists: a value for each entry, chosen between where an index is rolled.

use super::Compiler;
use super::scalar::Scalar;
use super::symbol::Symbol;
use crate::engine::kernel::Arithmetic;
use crate::lang::program::{Bits, Comparison, Expr, Fault, Op, Site};

/// Comparisons never fail, so no error can point here.
const NO_SITE: Site = Site(0);

impl Compiler<'_> {
    pub(super) fn entry(&mut self, entries: &[Symbol], index: Scalar, site: Site) -> Option<Symbol> {
        let index = self.check(Fault::Index(entries.len() as u32), index, site)?;
        Some(self.pick(&entries[index.span.low as usize..=index.span.high as usize], index))
    }

    /// `entries` has one for each value in the span of `index`.
    pub(super) fn pick(&mut self, entries: &[Symbol], index: Scalar) -> Symbol {
        match entries {
            [only] => return only.clone(),
            [Symbol::List(first), ..] => {
                let across = |position: usize| {
                    entries.iter().map(|list| list.entries()[position].clone()).collect::<Vec<_>>()
                };
                return Symbol::List(
                    (0..first.len()).map(|position| self.pick(&across(position), index)).collect(),
                );
            }
            _ => {}
        }
        if let Some(values) = entries.iter().map(|entry| entry.scalar().known()).collect() {
            return Symbol::Scalar(self.graph.tabled(index, values));
        }
        let picked =
            (index.span.low..).zip(entries).skip(1).fold(entries[0].scalar(), |others, (position, entry)| {
                let is_here = self.graph.compare(Comparison::Equal, index, Scalar::constant(position));
                self.graph.choose(is_here, entry.scalar(), others)
            });
        Symbol::Scalar(picked)
    }

    /// `old`, with `value` at `indexes` in the lanes where `wanted` holds.
    pub(super) fn replaced(
        &mut self,
        old: &Symbol,
        indexes: &[Scalar],
        wanted: Scalar,
        value: &Symbol,
        site: Site,
    ) -> Option<Symbol> {
        let [index, deeper @ ..] = indexes else {
            return Some(match wanted.known() {
                Some(_) => value.clone(),
                None => self.graph.zip(value, old, &mut |graph, new, old| graph.choose(wanted, new, old)),
            });
        };
        let mut entries = old.entries().to_vec();
        let index = self.check(Fault::Index(entries.len() as u32), *index, site)?;
        for position in index.span.low..=index.span.high {
            let is_here = self.graph.compare(Comparison::Equal, index, Scalar::constant(position));
            let (wanted, entry) = (self.graph.and(wanted, is_here), &mut entries[position as usize]);
            *entry = self.replaced(entry, deeper, wanted, value, site)?;
        }
        Some(Symbol::List(entries.into()))
    }

    pub(super) fn among(&mut self, value: &Expr, test: Op, list: &Expr) -> Option<Scalar> {
        let (value, list) = (self.scalar(value)?, self.evaluate(list)?);
        list.entries().iter().try_fold(Scalar::FALSE, |any, entry| {
            let holds = self.apply(test, value, entry.scalar(), NO_SITE)?;
            Some(self.graph.or(any, holds))
        })
    }

    pub(super) fn step(&mut self, list: &Expr, test: Op, value: &Expr, site: Site) -> Option<Scalar> {
        let (list, value) = (self.evaluate(list)?, self.scalar(value)?);
        let entries = list.entries();
        let known: Option<Vec<Bits>> = entries.iter().map(|entry| entry.scalar().known()).collect();
        let before = |known: &[Bits], value| {
            known.iter().take_while(|&&entry| test.apply(entry, value) != Ok(1)).count() as Bits
        };
        let index =
            match known.and_then(|known| self.graph.mapped(value, |value| Some(before(&known, value)))) {
                Some(folded) => folded,
                None => {
                    // It is the number of entries that come before any that is found.
                    let (mut found, mut index) = (Scalar::FALSE, Scalar::constant(entries.len() as Bits));
                    for entry in entries {
                        let holds = self.apply(test, entry.scalar(), value, site)?;
                        found = self.graph.or(found, holds);
                        index = self.graph.arithmetic(Arithmetic::Subtract, index, found);
                    }
                    index
                }
            };
        self.check(Fault::PastTable(entries.len() as u32), index, site)
    }
}
