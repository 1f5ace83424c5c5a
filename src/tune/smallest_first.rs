//! Every combination once, from the smallest change to the largest, without listing them all first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::domain::{Combination, Domain, Size};

/// Combinations form a tree, in which a child changes the last parameter that its parent changed, or a later one.
pub struct SmallestFirst<'a> {
    domains: &'a [Domain],
    nearest: Combination,
    /// Steps are never negative, so their bits are in their order.
    waiting: BinaryHeap<Reverse<(u64, usize, Combination)>>,
}

impl<'a> SmallestFirst<'a> {
    pub fn new(domains: &'a [Domain]) -> Self {
        let nearest: Combination = domains.iter().map(Domain::nearest).collect();
        let mut queue = Self { domains, nearest: nearest.clone(), waiting: BinaryHeap::new() };
        queue.add(nearest);
        queue
    }

    /// The steps of the next combination. All with fewer have been given.
    pub fn next_steps(&self) -> Option<f64> {
        self.waiting.peek().map(|Reverse((steps, ..))| f64::from_bits(*steps))
    }

    fn add(&mut self, combination: Combination) {
        let size = Size::of(self.domains, &combination);
        self.waiting.push(Reverse((size.steps.to_bits(), size.edits, combination)));
    }
}

impl Iterator for SmallestFirst<'_> {
    type Item = Combination;

    fn next(&mut self) -> Option<Combination> {
        let Reverse((.., combination)) = self.waiting.pop()?;
        let last_changed = combination.iter().zip(&self.nearest).rposition(|(at, nearest)| at != nearest);
        for index in last_changed.unwrap_or(0)..self.domains.len() {
            let (at, nearest) = (combination[index], self.nearest[index]);
            let below = at.checked_sub(1).filter(|_| at <= nearest);
            let above = Some(at + 1).filter(|&next| at >= nearest && next < self.domains[index].count());
            for position in below.into_iter().chain(above) {
                let mut child = combination.clone();
                child[index] = position;
                self.add(child);
            }
        }
        Some(combination)
    }
}
