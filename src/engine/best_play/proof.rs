//! Proving how near the values are, as optimistic value iteration does (Hartmanns and Kaminski, 2020).
//!
//! If no option of one side can raise some values while the other side keeps to its policy, then no way of
//! playing that ends gets more than those. So the values are padded, and put to that test, in each direction.

use super::solver::{Nodes, Solver, is_boundless, span};
use super::unsolved::Unsolved;

/// Both as a share of a part's largest value. The test allows for rounding in the last digit.
const FIRST_PADDING: f64 = 32.0 * f64::EPSILON;
const ROUNDING: f64 = 4.0 * f64::EPSILON;
const TRIES: u32 = 7;

impl Solver<'_> {
    /// The most by which other play of one side, or rounding, can move the value its way.
    pub fn doubt(&mut self, side: i8) -> Result<f64, Unsolved> {
        let (game, mut doubts) = (self.game, vec![0.0_f32; self.values.len()]);
        let most = |nodes: &Nodes, doubts: &[f32]| {
            // Their bits are in the same order, since none is negative.
            f32::from_bits(
                game.successors(nodes)
                    .iter()
                    .map(|&target| doubts[target as usize].to_bits())
                    .fold(0, u32::max),
            )
        };
        let plus = |doubt: f32, more: f64| {
            if more > 0.0 { ((f64::from(doubt) + more) as f32).next_up() } else { doubt }
        };
        for part in &game.parts {
            let nodes = &part.nodes;
            if part.has_cycles {
                let own = self.margin(nodes, side)?;
                let doubt = plus(most(nodes, &doubts), own);
                doubts[span(nodes)].fill(doubt);
                continue;
            }
            for node in nodes.clone() {
                let value = self.values[node as usize];
                let gain = |branch| f64::from(side) * (game.worth(branch, &self.values) - value);
                let own = if game.sides[node as usize] != side || is_boundless(value) {
                    0.0
                } else {
                    self.game.branches_of(node).map(gain).fold(0.0, f64::max)
                };
                doubts[node as usize] = plus(most(&(node..node + 1), &doubts), own);
            }
        }
        Ok(doubts[game.start as usize].into())
    }

    /// The most that one side can gain within a part, if the values beyond it are right.
    fn margin(&mut self, nodes: &Nodes, side: i8) -> Result<f64, Unsolved> {
        let (held, sign) = (self.values[span(nodes)].to_vec(), f64::from(side));
        let size = held
            .iter()
            .filter(|&&value| !is_boundless(value))
            .fold(self.game.unit, |size, value| size.max(value.abs()));
        let mut margin = f64::INFINITY;
        'tries: for attempt in 0..TRIES {
            let padding = sign * size * FIRST_PADDING * f64::from(8_u32.pow(attempt));
            self.values[span(nodes)].iter_mut().zip(&held).for_each(|(value, held)| *value = held + padding);
            for _ in 0..4_u32.pow(attempt) {
                if self.rise(nodes, side)? <= size * ROUNDING {
                    let found =
                        self.values[span(nodes)].iter().zip(&held).filter(|(_, held)| !is_boundless(**held));
                    margin = found.fold(0.0, |most: f64, (value, held)| most.max(sign * (value - held)));
                    break 'tries;
                }
            }
        }
        self.values[span(nodes)].copy_from_slice(&held);
        Ok(margin)
    }

    /// Gives each node in turn the worth of its option, or of its best if it is this side's. Tells by how much
    /// that has favoured the side, at most.
    fn rise(&mut self, nodes: &Nodes, side: i8) -> Result<f64, Unsolved> {
        self.charge_pass(nodes)?;
        let (game, sign, mut rise) = (self.game, f64::from(side), 0.0);
        for node in nodes.clone() {
            let (old, taken) = (self.values[node as usize], self.taken[node as usize]);
            if is_boundless(old) {
                continue;
            }
            let mut best = sign * game.worth(taken, &self.values);
            if game.sides[node as usize] == side {
                for worth in self
                    .game
                    .branches_of(node)
                    .filter(|&other| other != taken)
                    .map(|other| game.worth(other, &self.values))
                {
                    best = if sign * worth > best { sign * worth } else { best };
                }
            }
            rise = if best - sign * old > rise { best - sign * old } else { rise };
            self.values[node as usize] = sign * best;
        }
        Ok(rise)
    }
}
