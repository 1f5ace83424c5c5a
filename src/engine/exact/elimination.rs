//! The equations of one strongly connected part of a Markov chain, factored by Gaussian elimination.
//!
//! It is in the form of Grassmann, Taksar and Heyman, which never subtracts chances, so that the smallest
//! keep all their digits. Successors mostly come first, so that a finished row holds only the few nodes
//! at which cycles close.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{AddAssign, Mul};

/// Elimination may take so many steps for each edge of a part, and this many more.
const STEPS_AN_EDGE: usize = 40;
const STEPS_FOR_ANY: usize = 100_000;
const MOST_ENTRIES: usize = 4_000_000;

pub trait Chance: Copy + Default + AddAssign + Mul<Output = Self> {
    fn plain(self) -> f64;
    fn over(self, other: Self) -> Self;
    /// The chance of not coming back to a node before a later one. `None` if there is none.
    fn pivot(goes_on: f64, stays: Self) -> Option<Self>;
}

impl Chance for f64 {
    fn plain(self) -> f64 {
        self
    }

    fn over(self, other: Self) -> Self {
        self / other
    }

    fn pivot(goes_on: f64, _: Self) -> Option<Self> {
        (goes_on > 0.0).then_some(goes_on)
    }
}

/// Some nodes lead only to each other.
pub struct Closed;

/// The lower and upper triangles, made a row at a time. Nodes are known by their positions in the part.
#[derive(Default)]
pub struct Factors<C> {
    rows: Vec<Row<C>>,
    entries: Vec<(u32, C)>,
    pub steps: usize,
    /// Of the row that is being made, by position. Those that are not 0 are in `earlier` or `others`.
    open: Vec<C>,
    earlier: BinaryHeap<Reverse<u32>>,
    others: Vec<u32>,
    leaves: f64,
}

/// A node as it is once all earlier ones are bypassed.
#[derive(Clone, Copy)]
struct Row<C> {
    /// Its entries for earlier nodes lie up to `middle`, and those for later ones from there, in order.
    middle: u32,
    end: u32,
    first_later: u32,
    pivot: C,
    /// The chance of leaving the part before a later node.
    leaves: f64,
}

impl<C: Chance> Factors<C> {
    pub fn begin(&mut self, nodes: usize) {
        self.rows.clear();
        self.entries.clear();
        self.open.resize(nodes, C::default());
        self.steps = 0;
    }

    /// Whether a part with so many edges fills in too much to go on.
    pub fn is_too_full(&self, edges: usize) -> bool {
        self.steps > STEPS_FOR_ANY + STEPS_AN_EDGE * edges || self.entries.len() > MOST_ENTRIES + 2 * edges
    }

    /// Gives the next row an edge out of the part.
    #[inline(always)]
    pub fn leave(&mut self, chance: f64) {
        self.leaves += chance;
    }

    /// Gives the next row an edge within the part.
    #[inline(always)]
    pub fn add(&mut self, position: u32, chance: C) {
        match self.rows.get(position as usize) {
            Some(row) if row.first_later as usize >= self.rows.len() => self.bypass(position, chance),
            _ => self.hold(position, chance),
        }
    }

    #[inline(always)]
    fn hold(&mut self, position: u32, chance: C) {
        let held = &mut self.open[position as usize];
        if held.plain() == 0.0 {
            match (position as usize) < self.rows.len() {
                true => self.earlier.push(Reverse(position)),
                false => self.others.push(position),
            }
        }
        *held += chance;
    }

    #[inline(always)]
    fn bypass(&mut self, position: u32, chance: C) {
        let Row { middle, end, leaves, .. } = self.rows[position as usize];
        self.leaves += chance.plain() * leaves;
        for entry in middle..end {
            let (later, onward) = self.entries[entry as usize];
            self.hold(later, chance * onward);
        }
        self.entries.push((position, chance));
        self.steps += (2 + end - middle) as usize;
    }

    #[inline(always)]
    pub fn finish_row(&mut self) -> Result<(), Closed> {
        while let Some(Reverse(position)) = self.earlier.pop() {
            let chance = std::mem::take(&mut self.open[position as usize]);
            self.bypass(position, chance);
            self.steps += 2;
        }
        let (here, middle, leaves) = (self.rows.len(), self.entries.len(), std::mem::take(&mut self.leaves));
        let (stays, mut goes_on) = (std::mem::take(&mut self.open[here]), leaves);
        if self.others.len() > 1 {
            self.others.sort_unstable();
        }
        for later in self.others.drain(..).filter(|&position| position as usize != here) {
            let chance = std::mem::take(&mut self.open[later as usize]);
            goes_on += chance.plain();
            self.entries.push((later, chance));
        }
        let pivot = C::pivot(goes_on, stays).ok_or(Closed)?;
        self.entries[middle..].iter_mut().for_each(|(_, chance)| *chance = chance.over(pivot));
        self.steps += 4 * (self.entries.len() - middle);
        self.rows.push(Row {
            middle: middle as u32,
            end: self.entries.len() as u32,
            first_later: self.entries.get(middle).map_or(u32::MAX, |entry| entry.0),
            pivot,
            leaves: leaves / goes_on,
        });
        Ok(())
    }

    fn earlier_entries(&self, position: usize) -> &[(u32, C)] {
        let start = position.checked_sub(1).map_or(0, |before| self.rows[before].end);
        &self.entries[start as usize..self.rows[position].middle as usize]
    }

    fn later_entries(&self, position: usize) -> &[(u32, C)] {
        &self.entries[self.rows[position].middle as usize..self.rows[position].end as usize]
    }

    /// From the weight that enters at each node to the weight of all visits to it.
    pub fn visits(&self, weights: &mut [C]) {
        for position in 0..self.rows.len() {
            let weight = weights[position];
            for &(later, chance) in self.later_entries(position).iter().filter(|_| weight.plain() > 0.0) {
                weights[later as usize] += weight * chance;
            }
        }
        for position in (0..self.rows.len()).rev() {
            let visits = weights[position].over(self.rows[position].pivot);
            weights[position] = visits;
            for &(earlier, chance) in self.earlier_entries(position).iter().filter(|_| visits.plain() > 0.0) {
                weights[earlier as usize] += visits * chance;
            }
        }
    }
}

impl Factors<f64> {
    /// From what one visit to each node gains on average to all that is gained from there on.
    pub fn values(&self, gains: &mut [f64]) {
        let with = |entries: &[(u32, f64)], gains: &[f64], own: f64| {
            entries.iter().fold(own, |sum, &(other, chance)| sum + chance * gains[other as usize])
        };
        for position in 0..self.rows.len() {
            gains[position] =
                with(self.earlier_entries(position), gains, gains[position]) / self.rows[position].pivot;
        }
        for position in (0..self.rows.len()).rev() {
            gains[position] = with(self.later_entries(position), gains, gains[position]);
        }
    }
}
