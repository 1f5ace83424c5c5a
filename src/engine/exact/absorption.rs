//! Where weight comes to rest in a Markov chain, found one strongly connected part at a time.
//!
//! A part is solved by Gaussian elimination in the form of Grassmann, Taksar and Heyman, which never
//! subtracts chances, so that the smallest keep all their digits. Where elimination would fill in too many
//! entries, weight is passed round the part until next to none is left.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{AddAssign, Mul};

use super::Unsolved;
use super::components::{Components, Node};
use super::stepping::share;
use crate::engine::dice::Meter;

const OUTSIDE: u32 = u32::MAX;
/// Elimination may take so many steps for each edge of a part, and this many more.
const STEPS_AN_EDGE: usize = 40;
const STEPS_FOR_ANY: usize = 100_000;
const MOST_ENTRIES: usize = 4_000_000;
/// A tilted weight that has grown by this much is past any [`Rounds`](super::rounds::Rounds).
const ENDLESS: f64 = 1e18;

/// A weight or a chance, and the same with a [tilt](super::rounds) for each round of a loop.
#[derive(Clone, Copy, Default)]
pub struct Weight {
    pub plain: f64,
    pub tilted: f64,
}

impl Weight {
    fn over(self, other: Self) -> Self {
        Self { plain: self.plain / other.plain, tilted: self.tilted / other.tilted }
    }
}

impl AddAssign for Weight {
    fn add_assign(&mut self, other: Self) {
        *self = Self { plain: self.plain + other.plain, tilted: self.tilted + other.tilted };
    }
}

impl Mul for Weight {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { plain: share(self.plain, other.plain), tilted: share(self.tilted, other.tilted) }
    }
}

pub trait Chain {
    /// None for a node at which weight comes to rest.
    fn edges(&self, node: Node) -> impl ExactSizeIterator<Item = (Node, Weight)>;

    /// The chance of the outcomes that have no edge.
    fn lost(&self, node: Node) -> f64;
}

pub struct Absorption<'a, C> {
    chain: &'a C,
    /// For each node.
    pub weights: Vec<Weight>,
    /// The weight that has left the chain.
    pub lost: f64,
    /// How many nodes weight has passed through.
    pub passed: usize,
    /// For each node of the part at hand, its position there.
    positions: Vec<u32>,
    factors: Factors,
}

impl<'a, C: Chain> Absorption<'a, C> {
    pub fn new(chain: &'a C, weights: Vec<Weight>) -> Self {
        let positions = vec![OUTSIDE; weights.len()];
        Self { chain, weights, lost: 0.0, passed: 0, positions, factors: Factors::default() }
    }

    /// Moves all weight to nodes with no edges. A part that is iterated may lose `negligible` of what it is given.
    pub fn run(&mut self, parts: &Components, negligible: f64, meter: &mut Meter) -> Result<(), Unsolved> {
        for part in parts.iter().rev() {
            if part.iter().all(|&node| self.weights[node as usize].plain == 0.0) {
                continue;
            }
            let edges: usize = part.iter().map(|&node| self.chain.edges(node).len()).sum();
            meter.charge((8 * part.len() + 2 * edges) as u64)?;
            self.passed += part.len();
            if let &[node] = part {
                if edges > 0 {
                    self.pass_on(node);
                    // Only a stage with no roll can lead to itself, and then it does for ever.
                    if self.weights[node as usize].plain > 0.0 {
                        return Err(Unsolved::NotByGraph);
                    }
                }
                continue;
            }
            (0..).zip(part).for_each(|(position, &node)| self.positions[node as usize] = position);
            if self.eliminate(part, STEPS_FOR_ANY + STEPS_AN_EDGE * edges, meter)? {
                self.substitute(part);
            } else {
                self.iterate(part, negligible, (4 * part.len() + 2 * edges) as u64, meter)?;
            }
            for &node in part {
                (self.positions[node as usize], self.weights[node as usize]) = (OUTSIDE, Weight::default());
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn pass_on(&mut self, node: Node) {
        let weight = std::mem::take(&mut self.weights[node as usize]);
        self.lose(node, weight);
        self.chain.edges(node).for_each(|(next, chance)| self.weights[next as usize] += weight * chance);
    }

    fn lose(&mut self, node: Node, weight: Weight) {
        if self.chain.lost(node) > 0.0 {
            self.lost += share(weight.plain, self.chain.lost(node));
        }
    }

    fn iterate(
        &mut self,
        part: &[Node],
        negligible: f64,
        work: u64,
        meter: &mut Meter,
    ) -> Result<(), Unsolved> {
        let total = |weights: &[Weight]| {
            let mut total = Weight::default();
            part.iter().for_each(|&node| total += weights[node as usize]);
            total
        };
        let given = total(&self.weights);
        // Weights are never rounded down to 0, so that much is always left.
        let least = (given.plain * negligible).max(work as f64 * f64::MIN_POSITIVE);
        for sweep in 1.. {
            meter.charge(work)?;
            for &node in part.iter().rev() {
                if self.weights[node as usize].plain > 0.0 {
                    self.pass_on(node);
                }
            }
            let left = total(&self.weights);
            if left.tilted > ENDLESS * given.tilted {
                return Err(Unsolved::NotByGraph);
            }
            if left.plain <= least && sweep > 1 {
                self.lost += left.plain;
                break;
            }
        }
        Ok(())
    }

    /// Factors the part's equations a row at a time, unless that takes more than `most_steps`. Successors
    /// mostly come first, so that a finished row holds only the few nodes at which cycles close.
    fn eliminate(&mut self, part: &[Node], most_steps: usize, meter: &mut Meter) -> Result<bool, Unsolved> {
        let Factors { rows, entries, open } = &mut self.factors;
        let mut steps = 0;
        rows.clear();
        entries.clear();
        open.reset(part.len());
        for (here, &node) in (0..).zip(part) {
            let mut leaves = self.chain.lost(node);
            for (next, chance) in self.chain.edges(node) {
                match self.positions[next as usize] {
                    OUTSIDE => leaves += chance.plain,
                    next => open.add(next, chance),
                }
            }
            let (start, mut stays) = (entries.len(), Weight::default());
            while let Some((next, chance)) = open.take_up_to(here) {
                if next == here {
                    stays = chance;
                    break;
                }
                let Row { middle, end, leaves: onward, .. } = rows[next as usize];
                leaves += chance.plain * onward;
                entries[middle..end].iter().for_each(|&(later, onward)| open.add(later, chance * onward));
                entries.push((next, chance));
                steps += 4 + end - middle;
            }
            let middle = entries.len();
            entries.extend(std::iter::from_fn(|| open.take_up_to(OUTSIDE)));
            let goes_on = entries[middle..].iter().fold(leaves, |sum, (_, chance)| sum + chance.plain);
            let pivot = Weight { plain: goes_on, tilted: 1.0 - stays.tilted };
            if pivot.plain < 1.0 / ENDLESS || pivot.tilted < 1.0 / ENDLESS {
                return Err(Unsolved::NotByGraph);
            }
            entries[middle..].iter_mut().for_each(|(_, chance)| *chance = chance.over(pivot));
            rows.push(Row { start, middle, end: entries.len(), pivot, leaves: leaves / goes_on });
            steps += 4 * (entries.len() - middle);
            if steps > most_steps || entries.len() > MOST_ENTRIES {
                break;
            }
        }
        meter.charge(4 * steps as u64)?;
        Ok(rows.len() == part.len())
    }

    /// Finds the weight of all visits to each node of a factored part, and passes on what leaves it.
    fn substitute(&mut self, part: &[Node]) {
        for (row, &node) in self.factors.rows.iter().zip(part) {
            let weight = self.weights[node as usize];
            for &(later, chance) in
                self.factors.entries[row.middle..row.end].iter().filter(|_| weight.plain > 0.0)
            {
                self.weights[part[later as usize] as usize] += weight * chance;
            }
        }
        for (position, &node) in part.iter().enumerate().rev() {
            let row = self.factors.rows[position];
            let visits = self.weights[node as usize].over(row.pivot);
            for &(earlier, chance) in &self.factors.entries[row.start..row.middle] {
                self.weights[part[earlier as usize] as usize] += visits * chance;
            }
            self.lose(node, visits);
            for (next, chance) in self.chain.edges(node) {
                if self.positions[next as usize] == OUTSIDE {
                    self.weights[next as usize] += visits * chance;
                }
            }
        }
    }
}

/// The lower and upper triangles of one part's equations.
#[derive(Default)]
struct Factors {
    rows: Vec<Row>,
    /// Each is a position in the part, and a chance.
    entries: Vec<(u32, Weight)>,
    open: OpenRow,
}

/// A node as it is once all earlier ones are bypassed.
#[derive(Clone, Copy)]
struct Row {
    /// Its entries for earlier nodes lie up to `middle`, and those for later ones from there.
    start: usize,
    middle: usize,
    end: usize,
    /// The chance of not coming back to it before a later node.
    pivot: Weight,
    /// The chance of leaving the part before a later node.
    leaves: f64,
}

/// The row that is being worked on.
#[derive(Default)]
struct OpenRow {
    /// For each position. Those that are not 0 are in `held`.
    chances: Vec<Weight>,
    held: BinaryHeap<Reverse<u32>>,
}

impl OpenRow {
    fn reset(&mut self, positions: usize) {
        debug_assert!(self.held.is_empty());
        self.chances.resize(positions, Weight::default());
    }

    fn add(&mut self, position: u32, chance: Weight) {
        if self.chances[position as usize].plain == 0.0 {
            self.held.push(Reverse(position));
        }
        self.chances[position as usize] += chance;
    }

    /// Removes the first entry, unless it is after `last`.
    fn take_up_to(&mut self, last: u32) -> Option<(u32, Weight)> {
        let &Reverse(position) = self.held.peek().filter(|first| first.0 <= last)?;
        self.held.pop();
        Some((position, std::mem::take(&mut self.chances[position as usize])))
    }
}
