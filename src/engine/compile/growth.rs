//! Lists that grow in a loop, such as a hand that gains a card on each pass. A block needs a fixed
//! number of places, so such a list gets [`MAX_GROWTH`] more than it came with, and is packed into them.

use super::Compiler;
use super::graph::Graph;
use super::scalar::Scalar;
use super::symbol::Symbol;
use crate::engine::span::Span;
use crate::lang::program::{Fault, MAX_GROWTH, Site};

impl Compiler<'_> {
    /// At the end of a pass. `entry` is the state with which the loop was entered.
    pub(super) fn pack_lists(&mut self, entry: &[Symbol], site: Site) -> Option<()> {
        for (variable, first) in entry.iter().enumerate() {
            let (Symbol::List(first), Some(Symbol::List(list))) = (first, self.state.get(variable)) else {
                continue;
            };
            if list.len() > first.len() + MAX_GROWTH {
                let mut list = list.to_vec();
                while list.len() > first.len() + MAX_GROWTH {
                    list = self.without_a_gap(&list, site)?;
                }
                self.state[variable] = Symbol::List(list.into());
            }
        }
        Some(())
    }

    /// With one place fewer: in each lane, the entries after the first absent one move up.
    fn without_a_gap(&mut self, list: &[Symbol], site: Site) -> Option<Vec<Symbol>> {
        self.require_room(list.len())?;
        let (mut has_gap, mut shorter) = (Scalar::FALSE, Vec::new());
        for (at, own) in list.iter().enumerate() {
            let is_absent = self.graph.not(own.place().0);
            has_gap = self.graph.or(has_gap, is_absent);
            if let Some(next) = list.get(at + 1) {
                shorter.push(self.graph.zip_places(Some(next), Some(own), &mut |graph, next, own| {
                    graph.choose(has_gap, next, own)
                }));
            }
        }
        self.check(Fault::Crowded, has_gap, site).map(|_| shorter)
    }
}

impl Graph {
    /// A form for a loop's next iteration. A list that has grown a second time gets all of its room
    /// at once, and any place is taken to hold whatever one of them may.
    pub fn with_all_room(&mut self, form: Symbol, before: &Symbol, entry: &Symbol) -> Symbol {
        let (Symbol::List(list), Symbol::List(before), Symbol::List(entry)) = (&form, before, entry) else {
            return form;
        };
        let room = entry.len() + MAX_GROWTH;
        if before.len() == entry.len() || (list.len() == before.len() && list.len() < room) {
            return form;
        }
        let any = list
            .iter()
            .fold(list[0].place().1.clone(), |any, other| self.zip(&any, other.place().1, &mut Self::either));
        Symbol::List(vec![Symbol::maybe(Scalar::new(Scalar::PHI, Span::TRUTH), any); room].into())
    }
}
