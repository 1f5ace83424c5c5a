//! Other games on the same states.

use rustc_hash::FxHashMap;

use super::{Branch, Game};
use crate::engine::best_play::graph::{END, Graph};
use crate::engine::best_play::menus::Menus;
use crate::engine::exact::components::Node;
use crate::host::Threads;

impl Game {
    /// The game in which everybody wants to come to a node that has not been played.
    pub fn of_reaching_the_edge(graph: &Graph) -> Self {
        let (mut game, places) = Self::of(graph, &vec![1; graph.choices.situations.len()], Threads::One);
        game.branches.iter_mut().for_each(|branch| branch.reward = 0.0);
        for (node, _) in (0..).zip(&graph.nodes).skip(1).filter(|(_, found)| found.menu == Menus::UNPLAYED) {
            game.branches[game.first_branches[places[node as usize] as usize] as usize].reward = 1.0;
        }
        Self { unit: 0.0, ..game }
    }

    /// The game in which chance chooses at some nodes. For those, `odds` gives a number that stands for the odds of
    /// the branches, and the odds.
    pub fn by_chance<'a>(&self, odds: impl Fn(Node) -> Option<(u32, &'a [u32])>) -> Self {
        let (sides, targets, chances) = (self.sides.clone(), self.targets.clone(), self.chances.clone());
        let (first_branches, branches) =
            (Vec::with_capacity(sides.len() + 1), Vec::with_capacity(self.branches.len()));
        let (parts, feedback) = (self.parts.clone(), self.feedback.clone());
        let mut game = Self { sides, first_branches, branches, targets, chances, parts, feedback, ..*self };
        let (mut mixtures, mut key) = (FxHashMap::<Vec<u32>, u32>::default(), Vec::new());
        for node in 0..self.sides.len() as Node {
            let numbers = self.branches_of(node);
            let own = &self.branches[numbers.start as usize..numbers.end as usize];
            game.first_branches.push(game.branches.len() as u32);
            let Some((number, odds)) = odds(node) else {
                game.branches.extend_from_slice(own);
                continue;
            };
            let total = f64::from(odds.iter().sum::<u32>());
            let shares = || odds.iter().map(|&odds| f64::from(odds) / total);
            key.clear();
            key.extend(own.iter().map(|branch| branch.first_chance).chain([number]));
            let first_chance = mixtures.get(&key).copied().unwrap_or_else(|| {
                let first = game.chances.len() as u32;
                for (branch, share) in numbers.zip(shares()) {
                    game.chances.extend(self.edges(branch).map(|(_, chance)| share * chance));
                }
                *mixtures.entry(key.clone()).or_insert(first)
            });
            // The edges of a node's branches lie side by side.
            let reward = own.iter().zip(shares()).map(|(branch, share)| share * branch.reward).sum();
            game.branches.push(Branch { first_edge: own[0].first_edge, first_chance, reward });
            game.sides[node as usize] = 0;
        }
        game.finish();
        game
    }

    /// The game with only the `allowed` branches, and the nodes that those lead to. Also gives the number that each node
    /// has there, which is that of [`END`] if it is left out.
    pub fn within(&self, allowed: &[bool]) -> (Self, Vec<Node>) {
        let options = |node| self.branches_of(node).filter(|&branch| allowed[branch as usize]);
        let mut places = vec![END; self.sides.len()];
        places[self.start as usize] = 1;
        let (mut waiting, mut branches, mut edges) = (Vec::new(), 1, 1);
        // Most edges lead to earlier nodes, so one pass from the last finds nearly all.
        for passed in (1..places.len() as Node).rev() {
            let mut next = (places[passed as usize] != END).then_some(passed);
            while let Some(node) = next {
                for targets in options(node).map(|branch| self.targets(branch)) {
                    (branches, edges) = (branches + 1, edges + targets.len());
                    for &target in targets {
                        if std::mem::replace(&mut places[target as usize], 1) == END && target > passed {
                            waiting.push(target);
                        }
                    }
                }
                next = waiting.pop();
            }
        }
        places[END as usize] = END;
        let mut nodes = 1;
        for place in &mut places {
            (*place, nodes) = (*place * nodes, nodes + *place);
        }
        let mut game = Self::with_room(nodes as usize, branches, edges, &self.chances);
        for part in std::iter::once(END..1).chain(self.parts.iter().map(|part| part.nodes.clone())) {
            game.add_part(part.filter(|&node| node == END || places[node as usize] != END), |game, node| {
                for branch in options(node) {
                    let Branch { first_chance, reward, .. } = self.branches[branch as usize];
                    game.add_branch(
                        first_chance,
                        reward,
                        self.targets(branch).iter().map(|&target| places[target as usize]),
                    );
                }
                self.sides[node as usize]
            });
        }
        game.finish();
        (Self { start: places[self.start as usize], unit: self.unit, ..game }, places)
    }
}
