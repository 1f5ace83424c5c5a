//! Where weight comes to rest in a Markov chain, found one strongly connected part at a time.
//!
//! A part is solved by [elimination](super::elimination). Where that would fill in too many entries, weight
//! is passed round the part until next to none is left.

use std::ops::{AddAssign, Mul};

use super::Unsolved;
use super::components::{Components, Node};
use super::elimination::{Chance, Factors};
use super::stepping::share;
use crate::engine::dice::Meter;

const OUTSIDE: u32 = u32::MAX;
/// A tilted weight that has grown by this much is past any [`Rounds`](super::rounds::Rounds).
const ENDLESS: f64 = 1e18;

/// A weight or a chance, and the same with a [tilt](super::rounds) for each round of a loop.
#[derive(Clone, Copy, Default)]
pub struct Weight {
    pub plain: f64,
    pub tilted: f64,
}

impl Chance for Weight {
    fn plain(self) -> f64 {
        self.plain
    }

    fn over(self, other: Self) -> Self {
        Self { plain: self.plain / other.plain, tilted: self.tilted / other.tilted }
    }

    fn pivot(goes_on: f64, stays: Self) -> Option<Self> {
        let pivot = Self { plain: goes_on, tilted: 1.0 - stays.tilted };
        (pivot.plain.min(pivot.tilted) >= 1.0 / ENDLESS).then_some(pivot)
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
    factors: Factors<Weight>,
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
            if self.eliminate(part, edges, meter)? {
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

    /// Factors the part's equations, unless they fill in too much.
    fn eliminate(&mut self, part: &[Node], edges: usize, meter: &mut Meter) -> Result<bool, Unsolved> {
        let factors = &mut self.factors;
        factors.begin(part.len());
        for &node in part {
            factors.leave(self.chain.lost(node));
            for (next, chance) in self.chain.edges(node) {
                match self.positions[next as usize] {
                    OUTSIDE => factors.leave(chance.plain),
                    next => factors.add(next, chance),
                }
            }
            factors.finish_row().map_err(|_| Unsolved::NotByGraph)?;
            if factors.is_too_full(edges) {
                break;
            }
        }
        meter.charge(4 * factors.steps as u64)?;
        Ok(!factors.is_too_full(edges))
    }

    /// Finds the weight of all visits to each node of a factored part, and passes on what leaves it.
    fn substitute(&mut self, part: &[Node]) {
        let mut visits: Vec<_> = part.iter().map(|&node| self.weights[node as usize]).collect();
        self.factors.visits(&mut visits);
        for (&node, visits) in part.iter().zip(visits).filter(|(_, visits)| visits.plain > 0.0) {
            self.lose(node, visits);
            for (next, chance) in self.chain.edges(node) {
                if self.positions[next as usize] == OUTSIDE {
                    self.weights[next as usize] += visits * chance;
                }
            }
        }
    }
}
