//! What is assumed of a loop's variables at the start of a pass. A variable's *form* is its symbol there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::branches::Path;
use super::graph::{BlockId, Graph};
use super::scalar::{NodeId, Scalar};
use super::symbol::Symbol;
use crate::engine::kernel::{Arithmetic, Operand};
use crate::engine::span::Span;
use crate::lang::program::Bits;

/// Entries of lists that enter a loop as one value, as the copies of a piece do. They are taken to
/// stay one, and go round as one, until a pass shows otherwise.
#[derive(Default)]
pub struct Copies {
    /// For each phi: the node with which it enters.
    sources: FxHashMap<NodeId, NodeId>,
    /// The nodes whose copies have been seen to part.
    parted: FxHashSet<NodeId>,
}

impl Copies {
    /// Gives the copies in `start` one phi.
    pub fn join(&mut self, graph: &mut Graph, start: &mut Path, entry: &Path) {
        let mut phis = FxHashMap::default();
        self.sources.clear();
        let lists =
            start.state.iter_mut().zip(&entry.state).filter(|(form, _)| matches!(form, Symbol::List(_)));
        for (list, first) in lists {
            *list = graph.zip_unless_shared(list, first, &mut |graph, form, first| {
                let is_plain = form.table.is_none() && first.table.is_none() && first.known().is_none();
                if !is_plain || !graph.is_phi(form, start.block) || self.parted.contains(&first.node) {
                    return form;
                }
                let node = *phis.entry((first.node, form.span.low, form.span.high)).or_insert(form.node);
                self.sources.insert(node, first.node);
                Scalar { node, ..form }
            });
        }
    }

    /// Whether any that `start` has as one come `back` as two.
    pub fn part(&mut self, graph: &mut Graph, start: &Path, back: &Path) -> bool {
        let (mut values, before) = (FxHashMap::default(), self.parted.len());
        for (form, value) in start.state.iter().zip(&back.state).filter(|_| !self.sources.is_empty()) {
            graph.zip(form, value, &mut |_, form, value| {
                if let Some(&source) = self.sources.get(&form.node)
                    && !values.entry(form.node).or_insert(value).is_same(value)
                {
                    self.parted.insert(source);
                }
                form
            });
        }
        self.parted.len() > before
    }
}

impl Graph {
    /// A value at the start of a loop's block as a form for the next iteration.
    fn form_of(&self, scalar: Scalar, block: BlockId) -> Scalar {
        if self.is_phi(scalar, block) { Scalar { node: Scalar::PHI, ..scalar } } else { scalar }
    }

    /// Forms that cover more, if those of `start` do not cover `back`.
    pub fn widened(&mut self, start: &Path, entry: &Path, back: &Path) -> Option<Vec<Symbol>> {
        let mut any_has_grown = false;
        let mut forms = Vec::new();
        for ((before, first), after) in start.state.iter().zip(&entry.state).zip(&back.state) {
            let mut has_grown = false;
            let form = self.zip(before, after, &mut |graph, before, after| {
                let is_carried = graph.is_phi(before, start.block);
                let form = graph.form_of(before, start.block);
                let is_covered = (is_carried || before.known().is_some()) && graph.covers(form, after);
                if is_covered || !is_carried && before.is_same(after) {
                    return form;
                }
                has_grown = true;
                let both = graph.either(form, after);
                // One step from a constant to a constant is most likely the first of many.
                let keeps_growing = is_carried || (before.known().is_some() && after.known().is_some());
                if !keeps_growing || graph.span(both) == Span::TRUTH && is_carried {
                    return both;
                }
                Scalar::new(Scalar::PHI, graph.span(before).widened(graph.span(both)))
            });
            has_grown |= !form.has_shape_of(before);
            let form = if has_grown { self.with_all_room(form, before, first) } else { form };
            forms.push(if has_grown { self.smashed(form.with_room_to_grow(before)) } else { form });
            any_has_grown |= has_grown;
        }
        any_has_grown.then_some(forms)
    }

    /// Forms that cover only what the loop is entered and goes round with, if those are narrower.
    pub fn narrowed(&mut self, start: &Path, entry: &Path, back: &Path) -> Option<Vec<Symbol>> {
        let mut has_shrunk = false;
        let mut forms = Vec::new();
        for ((form, first), later) in start.state.iter().zip(&entry.state).zip(&back.state) {
            forms.push(match (form, first, later) {
                (&Symbol::Scalar(form), &Symbol::Scalar(first), &Symbol::Scalar(later))
                    if self.is_phi(form, start.block) && form.table.is_none() =>
                {
                    let span = self.span(first).hull(self.span(later));
                    has_shrunk |= span != form.span;
                    Symbol::Scalar(Scalar::new(Scalar::PHI, span))
                }
                (Symbol::List(_), ..) => {
                    let hull =
                        |graph: &mut Self, a, b| Scalar::new(Scalar::PHI, graph.span(a).hull(graph.span(b)));
                    let both = self.zip(first, later, &mut { hull });
                    self.zip(form, &both, &mut |graph, form, both| {
                        let is_carried = graph.is_phi(form, start.block) && form.table.is_none();
                        has_shrunk |= is_carried && both.span != form.span;
                        if is_carried { both } else { graph.form_of(form, start.block) }
                    })
                }
                _ => self.zip(form, first, &mut |graph, form, _| graph.form_of(form, start.block)),
            });
        }
        has_shrunk.then_some(forms)
    }

    /// `state`, with the single variables that `last` carried round taken to be carried again.
    pub fn carried_as_before(&mut self, state: &[Symbol], last: &[Symbol]) -> Vec<Symbol> {
        let form = |(now, last): (&Symbol, &Symbol)| match (now, last) {
            (&Symbol::Scalar(now), &Symbol::Scalar(last)) if last.node == Scalar::PHI => {
                Symbol::Scalar(Scalar::new(Scalar::PHI, self.span(now).hull(self.span(last))))
            }
            _ => now.clone(),
        };
        state.iter().zip(last).map(form).collect()
    }

    /// A bound on the passes, from a variable that moves one way on each of them within a finite span.
    pub fn most_passes(&self, start: &Path, back: &Path) -> Option<u64> {
        let bound = |(before, after): (&Symbol, &Symbol)| {
            let (&Symbol::Scalar(before), &Symbol::Scalar(after)) = (before, after) else { return None };
            let is_plain =
                self.is_phi(before, start.block) && before.table.is_none() && after.table.is_none();
            match self.arithmetic_of(is_plain.then(|| after.operand())?)? {
                (Arithmetic::Add | Arithmetic::Subtract, moved, Operand::Constant(_))
                    if moved == before.operand() =>
                {
                    Some(before.span.count() as u64).filter(|&count| count < Bits::MAX as u64)
                }
                _ => None,
            }
        };
        start.state.iter().zip(&back.state).filter_map(bound).min()
    }
}
