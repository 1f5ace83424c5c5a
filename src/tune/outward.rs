//! Every combination once, from the smallest change to the largest, without listing them all first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::dial::{Combination, Dial, Size};

/// Combinations form a tree, in which a child turns the last dial that its parent turned, or a later one.
pub struct Outward<'a> {
    dials: &'a [Dial],
    nearest: Combination,
    /// Steps are never negative, so their bits are in their order.
    waiting: BinaryHeap<Reverse<(u64, usize, Combination)>>,
}

impl<'a> Outward<'a> {
    pub fn new(dials: &'a [Dial]) -> Self {
        let nearest: Combination = dials.iter().map(Dial::nearest).collect();
        let mut outward = Self { dials, nearest: nearest.clone(), waiting: BinaryHeap::new() };
        outward.add(nearest);
        outward
    }

    /// The steps of the next combination. All with fewer have been given.
    pub fn reach(&self) -> Option<f64> {
        self.waiting.peek().map(|Reverse((steps, ..))| f64::from_bits(*steps))
    }

    fn add(&mut self, combination: Combination) {
        let size = Size::of(self.dials, &combination);
        self.waiting.push(Reverse((size.steps.to_bits(), size.edits, combination)));
    }
}

impl Iterator for Outward<'_> {
    type Item = Combination;

    fn next(&mut self) -> Option<Combination> {
        let Reverse((.., combination)) = self.waiting.pop()?;
        let last_turned = combination.iter().zip(&self.nearest).rposition(|(at, nearest)| at != nearest);
        for index in last_turned.unwrap_or(0)..self.dials.len() {
            let (at, nearest) = (combination[index], self.nearest[index]);
            let below = at.checked_sub(1).filter(|_| at <= nearest);
            let above = Some(at + 1).filter(|&next| at >= nearest && next < self.dials[index].count());
            for position in below.into_iter().chain(above) {
                let mut child = combination.clone();
                child[index] = position;
                self.add(child);
            }
        }
        Some(combination)
    }
}
