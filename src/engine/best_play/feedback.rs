//! Cutting a part down to its *feedback* nodes: those that an edge leads back to, such as the start of a turn.
//!
//! Every cycle goes through one of them. So one pass tells for each node what play gains until it comes to the next
//! of them or leaves the part, and only they are left to solve for. Like elimination, it never subtracts chances.

use super::game::Game;
use super::solver::{Nodes, span};
use crate::engine::exact::components::Node;
use crate::engine::exact::elimination::{Closed, Factors};

pub const MOST: usize = 14;

pub fn repays(feedback: usize, nodes: usize) -> bool {
    feedback <= MOST && 4 * feedback <= nodes
}

/// A part, and what is done at each of its nodes.
#[derive(Clone, Copy)]
pub struct Chain<'a> {
    pub game: &'a Game,
    pub nodes: &'a Nodes,
    pub feedback: &'a [Node],
    /// For each of its nodes: a branch, and whether its value is given instead.
    pub taken: &'a [u32],
    pub pinned: &'a [bool],
}

#[derive(Default)]
pub struct Reduced {
    /// For each node: what is gained on average, the chance of leaving, and that of each feedback node. A feedback
    /// node has come to itself, and stays there.
    rows: Vec<f64>,
    width: usize,
    /// For each feedback node.
    gains: Vec<f64>,
}

impl Reduced {
    /// Gives `factors` the equations of the feedback nodes. `values` has those beyond the part, and of pinned nodes.
    pub fn factor(&mut self, chain: Chain, values: &[f64], factors: &mut Factors<f64>) -> Result<(), Closed> {
        match chain.feedback.len() {
            ..=2 => self.factor_in_rows_of::<4>(chain, values, factors),
            3..=6 => self.factor_in_rows_of::<8>(chain, values, factors),
            _ => self.factor_in_rows_of::<{ MOST + 2 }>(chain, values, factors),
        }
    }

    fn factor_in_rows_of<const WIDTH: usize>(
        &mut self,
        Chain { game, nodes, feedback, taken, pinned }: Chain,
        values: &[f64],
        factors: &mut Factors<f64>,
    ) -> Result<(), Closed> {
        self.rows.resize(nodes.len() * WIDTH, 0.0);
        self.gains.clear();
        self.width = WIDTH;
        let rows = self.rows.as_chunks_mut::<WIDTH>().0;
        for (column, node) in (2..).zip(feedback) {
            rows[(node - nodes.start) as usize] = std::array::from_fn(|at| f64::from(at == column));
        }
        factors.begin(feedback.len());
        for (at, (&branch, &is_pinned)) in taken.iter().zip(pinned).enumerate() {
            let (node, mut row) = (nodes.start + at as Node, [0.0; WIDTH]);
            if is_pinned {
                (row[0], row[1]) = (values[node as usize], 1.0);
            } else {
                let (mut gain, mut leaves) = (game.reward(branch), 0.0);
                for (target, chance) in game.edges(branch) {
                    if let Some(onward) = rows.get(target.wrapping_sub(nodes.start) as usize) {
                        row = std::array::from_fn(|at| row[at] + chance * onward[at]);
                    } else {
                        (gain, leaves) = (gain + chance * values[target as usize], leaves + chance);
                    }
                }
                (row[0], row[1]) = (row[0] + gain, row[1] + leaves);
            }
            if feedback.get(self.gains.len()) != Some(&node) {
                rows[at] = row;
                continue;
            }
            self.gains.push(row[0]);
            factors.leave(row[1]);
            (0..)
                .zip(&row[2..])
                .filter(|(_, chance)| **chance > 0.0)
                .for_each(|(to, &chance)| factors.add(to, chance));
            factors.finish_row()?;
        }
        Ok(())
    }

    /// Gives the part's nodes their values.
    pub fn values(&mut self, nodes: &Nodes, factors: &Factors<f64>, values: &mut [f64]) {
        factors.values(&mut self.gains);
        let rows = || self.rows.chunks_exact(self.width);
        let values = &mut values[span(nodes)];
        values.iter_mut().zip(rows()).for_each(|(value, row)| *value = row[0]);
        for (column, onward) in (2..).zip(&self.gains) {
            // One that has no value must not spoil those that never come to it.
            for (value, row) in values.iter_mut().zip(rows()) {
                *value += if row[column] > 0.0 { row[column] * onward } else { 0.0 };
            }
        }
    }

    /// From how often each of the part's nodes is entered to how often it is visited.
    pub fn visits(&self, chain: Chain, factors: &Factors<f64>, visits: &mut [f64]) {
        let Chain { game, nodes, feedback, taken, pinned } = chain;
        let mut of_feedback = vec![0.0; feedback.len()];
        for (row, &entered) in self.rows.chunks_exact(self.width).zip(&*visits).filter(|own| *own.1 > 0.0) {
            of_feedback.iter_mut().zip(&row[2..]).for_each(|(sum, chance)| *sum += entered * chance);
        }
        factors.visits(&mut of_feedback);
        let mut known =
            feedback.iter().map(|node| (node - nodes.start) as usize).zip(of_feedback).rev().peekable();
        for at in (0..nodes.len()).rev() {
            let here = known.next_if(|own| own.0 == at).map_or(visits[at], |own| own.1);
            visits[at] = here;
            if here > 0.0 && !pinned[at] {
                for (target, chance) in game.edges(taken[at]) {
                    if let Some(earlier) = visits[..at].get_mut(target.wrapping_sub(nodes.start) as usize) {
                        *earlier += here * chance;
                    }
                }
            }
        }
    }
}
