//! Seeing to it that a policy ends, where a part's options would let play go round for ever.

use super::solver::{BOUNDLESS, Nodes, Solver, is_boundless, span};
use super::unsolved::Unsolved;
use crate::engine::exact::components::{Components, Node};

impl Solver<'_> {
    /// The strongly connected parts that `branches` leave of a part, and the one that each node is in.
    fn components<I: Iterator<Item = u32>>(
        &mut self,
        nodes: &Nodes,
        branches: impl Fn(&Self, Node) -> I,
    ) -> Result<(Vec<Vec<Node>>, Vec<usize>), Unsolved> {
        (0..4).try_for_each(|_| self.charge_pass(nodes))?;
        let game = self.game;
        let inside = |at: Node| {
            let targets = branches(self, nodes.start + at).flat_map(|branch| game.targets(branch));
            targets.filter_map(|target| target.checked_sub(nodes.start))
        };
        let (components, mut owners) = (Components::of(nodes.len(), inside), vec![0; nodes.len()]);
        for (component, members) in components.iter().enumerate() {
            members.iter().for_each(|&at| owners[at as usize] = component);
        }
        let members = components.iter().map(|members| members.iter().map(|at| nodes.start + at).collect());
        Ok((members.collect(), owners))
    }

    fn stays_in(&self, branch: u32, component: usize, owners: &[usize], nodes: &Nodes) -> bool {
        let is_inside = |target: &Node| {
            target.checked_sub(nodes.start).is_some_and(|at| owners[at as usize] == component)
        };
        self.game.targets(branch).iter().all(is_inside)
    }

    /// The sets of nodes that the policy never leaves. A pinned node counts as an end.
    pub fn closed_classes(&mut self, nodes: &Nodes) -> Result<Vec<Vec<Node>>, Unsolved> {
        let is_free = |solver: &Self, node: Node| !solver.pinned[(node - nodes.start) as usize];
        let (components, owners) = self.components(nodes, |solver, node| {
            is_free(solver, node).then(|| solver.taken[node as usize]).into_iter()
        })?;
        let is_closed = |(component, members): &(usize, Vec<Node>)| {
            let stays = |&node: &Node| {
                is_free(self, node) && self.stays_in(self.taken[node as usize], *component, &owners, nodes)
            };
            members.iter().all(stays)
        };
        Ok(components.into_iter().enumerate().filter(is_closed).map(|(_, members)| members).collect())
    }

    /// Gives each node an option with which play surely leaves the part, or the value NaN if it has none.
    pub fn start_with_an_ending(&mut self, nodes: &Nodes) -> Result<(), Unsolved> {
        let game = self.game;
        self.values[span(nodes)].fill(0.0);
        loop {
            let mut ends = vec![false; nodes.len()];
            // Passes go each way in turn, so that a long chain takes few.
            for pass in 0.. {
                self.charge_pass(nodes)?;
                let mut has_grown = false;
                for step in 0..nodes.len() {
                    let at = if pass % 2 == 0 { step } else { nodes.len() - 1 - step };
                    let leads_out = |&branch: &u32| {
                        let targets = game.targets(branch);
                        targets.iter().all(|&target| !self.values[target as usize].is_nan())
                            && targets.iter().any(|target| {
                                target.checked_sub(nodes.start).is_none_or(|at| ends[at as usize])
                            })
                    };
                    let node = nodes.start + at as Node;
                    if !ends[at]
                        && let Some(branch) = game.branches_of(node).find(leads_out)
                    {
                        (self.taken[node as usize], ends[at], has_grown) = (branch, true, true);
                    }
                }
                if !has_grown {
                    break;
                }
            }
            let mut is_settled = true;
            for (value, _) in self.values[span(nodes)].iter_mut().zip(ends).filter(|(_, ends)| !ends) {
                is_settled &= std::mem::replace(value, f64::NAN).is_nan();
            }
            if is_settled {
                return Ok(());
            }
        }
    }

    /// A side that has closed a circle by taking better options gains each time round.
    pub fn pin_the_boundless(&mut self, nodes: &Nodes, side: i8) -> Result<(), Unsolved> {
        for class in self.closed_classes(nodes)? {
            if class.iter().all(|&node| self.game.reward(self.taken[node as usize]) == 0.0) {
                return Err(Unsolved::InDoubt);
            }
            let known =
                class.iter().map(|&node| self.values[node as usize]).find(|&value| is_boundless(value));
            for node in class {
                self.values[node as usize] = BOUNDLESS * known.map_or(side.into(), f64::signum);
                self.pinned[(node - nodes.start) as usize] = true;
            }
        }
        Ok(())
    }

    fn is_best(&self, node: Node, branch: u32) -> bool {
        let (value, worth) = (self.values[node as usize], self.game.worth(branch, &self.values));
        branch == self.taken[node as usize]
            || !is_boundless(value) && (worth - value).abs() <= self.tolerance(value)
    }

    /// Of equally good options, has each node take the first with which play still ends.
    pub fn break_ties(&mut self, nodes: &Nodes) -> Result<(), Unsolved> {
        let best: Vec<Vec<u32>> = nodes
            .clone()
            .map(|node| self.game.branches_of(node).filter(|&branch| self.is_best(node, branch)).collect())
            .collect();
        let best = |node: Node| &best[(node - nodes.start) as usize][..];
        if [-1, 1].iter().all(|side| self.game.sides[span(nodes)].contains(side)) {
            self.refuse_standoff(nodes, nodes.clone().map(|node| best(node).to_vec()).collect())?;
        }
        let ending = self.taken[span(nodes)].to_vec();
        self.pinned =
            self.values[span(nodes)].iter().map(|&value| value.is_nan() || is_boundless(value)).collect();
        nodes.clone().for_each(|node| self.taken[node as usize] = best(node)[0]);
        loop {
            let classes = self.closed_classes(nodes)?;
            if classes.is_empty() {
                return self.evaluate(nodes).map(drop);
            }
            // Some node of each has yet to come to its option in the policy that ends.
            for class in classes {
                let is_early =
                    |&node: &Node| self.taken[node as usize] != ending[(node - nodes.start) as usize];
                let node = class.into_iter().find(is_early).expect("that policy has no closed class");
                let held = self.taken[node as usize];
                self.taken[node as usize] =
                    *best(node).iter().find(|&&branch| branch > held).expect("it comes later");
            }
        }
    }

    /// Looks at each end component of the best options: a set of nodes within which they can keep play for ever.
    /// If one side could leave it only at a loss, the other need not leave it either, and the game has no value.
    fn refuse_standoff(&mut self, nodes: &Nodes, mut staying: Vec<Vec<u32>>) -> Result<(), Unsolved> {
        let at = |node: Node| (node - nodes.start) as usize;
        let components = loop {
            let (components, owners) = self.components(nodes, |_, node| staying[at(node)].iter().copied())?;
            let before: usize = staying.iter().map(Vec::len).sum();
            for (position, branches) in staying.iter_mut().enumerate() {
                branches.retain(|&branch| self.stays_in(branch, owners[position], &owners, nodes));
            }
            if staying.iter().map(Vec::len).sum::<usize>() == before {
                break components;
            }
        };
        for members in components.iter().filter(|members| members.len() > 1) {
            let way_out = |side: i8, is_best: bool| {
                let is_one = |node: Node, branch: u32| {
                    let can_end = !self.game.worth(branch, &self.values).is_nan();
                    can_end && !staying[at(node)].contains(&branch) && self.is_best(node, branch) == is_best
                };
                let own = members.iter().copied().filter(|&node| self.game.sides[node as usize] == side);
                own.into_iter().find(|&node| self.game.branches_of(node).any(|branch| is_one(node, branch)))
            };
            for side in [-1, 1] {
                if let (None, Some(node), Some(_)) =
                    (way_out(side, true), way_out(side, false), way_out(-side, true))
                {
                    return Err(Unsolved::Standoff(node, None));
                }
            }
        }
        Ok(())
    }
}
