//! Finding the variables by which a loop goes through a list. While those are constants, an unrolled
//! pass reads its entry directly, where a block would have to choose among them all.

use super::Compiler;
use super::symbol::Symbol;
use crate::lang::program::{Expr, Heading, Loop, Slot};

impl Compiler<'_> {
    /// The places of the longest list in a variable.
    pub(super) fn longest_list(&self) -> usize {
        fn longest(symbol: &Symbol) -> usize {
            let Symbol::List(entries) = symbol else { return 0 };
            entries.first().map_or(0, longest).max(entries.len())
        }
        self.state.iter().map(longest).max().unwrap_or(0)
    }
}

/// Those of the first `slots` that the loop changes, and from which it finds an index into a variable's list.
pub fn walking_slots(repeat: &Loop, slots: usize) -> Vec<Slot> {
    let mut search = Search { sources: (0..slots).map(|slot| vec![slot]).collect(), ..Search::default() };
    match &repeat.heading {
        Heading::While(condition) => search.visit(&mut condition.clone()),
        Heading::For { slot, .. } => search.changed.push(*slot),
    }
    search.visit(&mut repeat.body.clone());
    (0..slots).filter(|slot| search.changed.contains(slot) && search.indexing.contains(slot)).collect()
}

#[derive(Default)]
struct Search {
    /// For each slot: those from outside the loop that its value comes from.
    sources: Vec<Vec<Slot>>,
    /// Those that have been read so far, in order.
    read: Vec<Slot>,
    changed: Vec<Slot>,
    indexing: Vec<Slot>,
}

impl Search {
    fn visit(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Local(slot) => self.read.extend(self.sources.get(*slot).into_iter().flatten()),
            Expr::Let { slot, value, .. } => {
                let mut sources = self.sources_of(value);
                sources.sort_unstable();
                sources.dedup();
                self.sources.resize(*slot, Vec::new());
                self.sources.push(sources);
            }
            Expr::Entry(list, index, _) => {
                let (is_variable, sources) = (!self.sources_of(list).is_empty(), self.sources_of(index));
                self.indexing.extend(sources.into_iter().filter(|_| is_variable));
            }
            Expr::Assign { slot, indexes, value, .. } => {
                self.changed.push(*slot);
                for index in indexes {
                    let sources = self.sources_of(index);
                    self.indexing.extend(sources);
                }
                self.visit(value);
            }
            _ => expr.each_part(&mut |part| self.visit(part)),
        }
    }

    /// They count as read only for this expression.
    fn sources_of(&mut self, expr: &mut Expr) -> Vec<Slot> {
        let before = self.read.len();
        self.visit(expr);
        self.read.split_off(before)
    }
}
