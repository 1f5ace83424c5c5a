//! Shorter ways to merge a list's entries from two paths, where a simulation would otherwise take a
//! selection for each entry at each `if`.

use rustc_hash::FxHashSet;

use super::graph::{BlockId, Graph};
use super::scalar::Scalar;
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

    /// A choice between two stores to one entry, or between a store and none, as one store. The choices
    /// of its index and of its value then serve the whole list.
    pub fn one_store(&mut self, condition: Scalar, yes: Scalar, no: Scalar) -> Option<Scalar> {
        if condition.known().is_some() || yes.table.is_some() || no.table.is_some() || yes.is_same(no) {
            return None;
        }
        let nowhere = |store: Store| Store { index: Operand::Constant(-1), ..store };
        let (one, other) = match (self.store_in(yes.operand()), self.store_in(no.operand())) {
            (Some(one), Some(other)) if (one.place, one.old) == (other.place, other.old) => (one, other),
            (Some(one), _) if one.old == no.operand() => (one, nowhere(one)),
            (_, Some(other)) if other.old == yes.operand() => (nowhere(other), other),
            _ => return None,
        };
        let mut node = |action, inputs| Operand::Column(self.value_numbered(action, inputs));
        let [index, value] = [(one.index, other.index), (one.value, other.value)].map(|(yes, no)| {
            if yes == no { yes } else { node(Action::Select, [condition.operand(), yes, no].into()) }
        });
        let is_here = node(Action::Arithmetic(Arithmetic::Equal), [index, one.place].into());
        let stored = self.value_numbered(Action::Select, [is_here, value, one.old].into());
        Some(Scalar::new(stored, yes.span.hull(no.span)))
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
