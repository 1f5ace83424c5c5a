//! Storing at a rolled index of a long list by going straight to that place, and not by a choice for each.

use rustc_hash::FxHashMap;

use crate::engine::compile::graph::Graph;
use crate::engine::kernel::{Action, Arithmetic, Operand};
use crate::lang::program::Bits;

/// In a shorter list, the choices are quicker.
const FEWEST_PLACES: usize = 40;

impl Graph {
    /// Makes each choice a [`Action::Put`] to its one place. Those of one store get the priority of the last
    /// of them, and so come together, to be made one instruction.
    pub fn store_in_place(&mut self) {
        let mut stores = self.long_stores();
        while !stores.is_empty() {
            self.priorities = (0..self.nodes.len()).collect();
            for store in &stores {
                store.iter().for_each(|&node| self.priorities[node] = store[store.len() - 1]);
            }
            // A store cannot wait for its last place if something reads one of the others sooner.
            let mut is_late = vec![false; self.nodes.len()];
            for (node, &own) in self.nodes.iter().zip(&self.priorities) {
                let reads = node.inputs.iter().filter_map(|input| input.column());
                let here = reads.filter(|&read| self.nodes[read].block == node.block);
                here.map(|read| self.priorities[read]).for_each(|read| is_late[read] |= read >= own);
            }
            let before = stores.len();
            stores.retain(|store| !is_late[store[store.len() - 1]]);
            if stores.len() == before {
                break;
            }
            self.priorities.clear();
        }
        for node in stores.into_iter().flatten() {
            let (index, place) = self.index_and_place(node).expect("it has been found to have them");
            let [value, old] = [1, 2].map(|input| self.nodes[node].inputs[input]);
            self.nodes[node].inputs = [index, Operand::Constant(place), value, old].into();
            self.nodes[node].action = Action::Put;
        }
    }

    /// Each is the choices of one value at one index, for rising places.
    fn long_stores(&self) -> Vec<Vec<usize>> {
        let (mut open, mut stores) = (FxHashMap::<_, (Bits, Vec<usize>)>::default(), Vec::new());
        for (id, node) in self.nodes.iter().enumerate() {
            let Some((index, place)) = self.index_and_place(id) else { continue };
            let (last, store) = open.entry((node.block, index, node.inputs[1])).or_default();
            if !(1..=FEWEST_PLACES as Bits).contains(&place.saturating_sub(*last)) {
                stores.push(std::mem::take(store));
            }
            *last = place;
            store.push(id);
        }
        stores.extend(open.into_values().map(|(_, store)| store));
        stores.retain(|store| store.len() >= FEWEST_PLACES);
        stores
    }

    fn index_and_place(&self, node: usize) -> Option<(Operand, Bits)> {
        let choice = Some(&self.nodes[node]).filter(|node| node.action == Action::Select)?;
        match self.arithmetic_of(choice.inputs[0])? {
            (Arithmetic::Equal, index @ Operand::Column(_), Operand::Constant(place)) => Some((index, place)),
            _ => None,
        }
    }
}
