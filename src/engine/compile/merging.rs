//! Shorter ways to merge a list's entries from two paths, where a simulation would otherwise take a
//! selection for each entry at each `if`.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::graph::{BlockId, Graph};
use super::scalar::{NodeId, Scalar};
use crate::engine::kernel::{Action, Arithmetic, Operand};

/// An entry after a value has been stored at a rolled index: `value` if `index` is `place`, and else `old`.
#[derive(Clone, Copy)]
struct Store {
    index: Operand,
    place: Operand,
    value: Operand,
    old: Operand,
}

impl Graph {
    /// `merged`, if it differs from `value` only in the lanes of a few of the `masks`.
    pub fn leaves_alone(
        &self,
        merged: Scalar,
        value: Scalar,
        masks: &FxHashSet<(BlockId, Operand)>,
    ) -> Option<Scalar> {
        const FEW: usize = 4;
        if merged.table.is_some() || value.table.is_some() {
            return None;
        }
        let elsewhere = |operand: &Operand| {
            let node = &self.nodes[operand.column()?];
            (node.action == Action::Select && masks.contains(&(self.block, node.inputs[0])))
                .then(|| node.inputs[2])
        };
        let mut choices = std::iter::successors(Some(merged.operand()), elsewhere).skip(1).take(FEW);
        choices
            .any(|choice| choice == value.operand())
            .then(|| Scalar { span: merged.span.hull(value.span), ..merged })
    }

    /// A choice between an entry after some stores and the same after others, or none, as stores itself.
    /// The choices of their indexes and values then serve the whole list.
    pub fn one_store(&mut self, condition: Scalar, yes: Scalar, no: Scalar) -> Option<Scalar> {
        if condition.known().is_some() || yes.table.is_some() || no.table.is_some() || yes.is_same(no) {
            return None;
        }
        const MOST_STORES: usize = 8;
        let under = |entry: Scalar| {
            let olds = std::iter::successors(Some(entry.operand()), |&entry| Some(self.store_in(entry)?.old));
            olds.take(1 + MOST_STORES).collect::<SmallVec<_, { 1 + MOST_STORES }>>()
        };
        let (under_yes, under_no) = (under(yes), under(no));
        let (own, others) = (0..under_yes.len())
            .find_map(|own| Some((own, under_no.iter().position(|&old| old == under_yes[own])?)))?;
        let mut merged = under_yes[own];
        for depth in (0..own.max(others)).rev() {
            let store = |under: &[Operand], count| self.store_in(*under[..count].get(depth)?);
            merged =
                self.either_store(condition, store(&under_yes, own), store(&under_no, others), merged)?;
        }
        Some(Scalar::new(merged.column()? as NodeId, yes.span.hull(no.span)))
    }

    fn either_store(
        &mut self,
        condition: Scalar,
        yes: Option<Store>,
        no: Option<Store>,
        old: Operand,
    ) -> Option<Operand> {
        let nowhere = |store: Store| Store { index: Operand::Constant(-1), ..store };
        let (one, other) = (yes.or(no.map(nowhere))?, no.or(yes.map(nowhere))?);
        if one.place != other.place {
            return None;
        }
        let mut node = |action, inputs| Operand::Column(self.value_numbered(action, inputs));
        let [index, value] = [(one.index, other.index), (one.value, other.value)].map(|(yes, no)| {
            if yes == no { yes } else { node(Action::Select, [condition.operand(), yes, no].into()) }
        });
        let is_here = node(Action::Arithmetic(Arithmetic::Equal), [index, one.place].into());
        Some(node(Action::Select, [is_here, value, old].into()))
    }

    fn store_in(&self, entry: Operand) -> Option<Store> {
        let node = &self.nodes[entry.column()?];
        let (Action::Select, &[is_here, value, old]) = (node.action, &node.inputs[..]) else { return None };
        match self.arithmetic_of(is_here).filter(|_| node.block == self.block)? {
            (Arithmetic::Equal, index, place @ Operand::Constant(0..)) => {
                Some(Store { index, place, value, old })
            }
            _ => None,
        }
    }
}
