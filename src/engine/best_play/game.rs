//! A game's graph in the order in which it is solved: each strongly connected part after all that it leads to.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::graph::{END, Graph, START};
use super::menus::Menus;
use crate::engine::exact::components::{Components, Node};

pub struct Game {
    /// For each node: 1 where the highest is wanted, -1 where the lowest is, and 0 where nobody chooses.
    pub sides: Vec<i8>,
    /// For each node, and for one past the last.
    first_branches: Vec<u32>,
    /// With one more, where the last one's edges end.
    branches: Vec<Branch>,
    targets: Vec<Node>,
    chances: Vec<f64>,
    /// They cover all nodes but [`END`], which is the first.
    pub parts: Vec<Part>,
    pub start: Node,
    /// Values that are smaller than this are compared as if they were this large.
    pub unit: f64,
}

#[derive(Clone, Copy)]
struct Branch {
    first_edge: u32,
    first_chance: u32,
    reward: f64,
}

#[derive(Clone)]
pub struct Part {
    pub nodes: Range<Node>,
    /// If not, it is a run of nodes that each lead only to earlier ones.
    pub has_cycles: bool,
}

impl Game {
    /// `sides` has one for each choice. Also gives the number that each node of the graph has here.
    pub fn of(graph: &Graph, sides: &[i8]) -> (Self, Vec<Node>) {
        let components = Components::of(graph.nodes.len(), |node| graph.successors(node));
        let mut places = vec![END; graph.nodes.len()];
        components.iter().flatten().zip(0..).for_each(|(&node, place)| places[node as usize] = place);
        let mut game = Self {
            sides: Vec::with_capacity(places.len()),
            first_branches: Vec::with_capacity(places.len() + 1),
            branches: Vec::with_capacity(graph.branches.len() + 1),
            targets: Vec::with_capacity(graph.targets.len() + graph.branches.len()),
            chances: graph.chances.clone(),
            parts: Vec::new(),
            start: places[START as usize],
            unit: graph.largest_reward().min(1.0),
        };
        for nodes in components.iter() {
            let (first, first_edge) = (game.sides.len() as Node, game.targets.len());
            nodes.iter().for_each(|&node| game.add(graph, node, sides, &places));
            let (end, has_cycles) =
                (game.sides.len() as Node, nodes.len() > 1 || game.targets[first_edge..].contains(&first));
            match game.parts.last_mut() {
                _ if first == END => {}
                Some(last) if !last.has_cycles && !has_cycles => last.nodes.end = end,
                _ => game.parts.push(Part { nodes: first..end, has_cycles }),
            }
        }
        game.first_branches.push(game.branches.len() as u32);
        game.add_branch(0, 0.0, []);
        (game, places)
    }

    /// The game in which everybody wants to come to a node that has not been played.
    pub fn of_reaching_the_edge(graph: &Graph) -> Self {
        let (mut game, places) = Self::of(graph, &vec![1; graph.situations.len()]);
        game.branches.iter_mut().for_each(|branch| branch.reward = 0.0);
        for (_, &place) in
            graph.nodes.iter().zip(&places).skip(1).filter(|(found, _)| found.menu == Menus::UNPLAYED)
        {
            game.branches[game.first_branches[place as usize] as usize].reward = 1.0;
        }
        Self { unit: 0.0, ..game }
    }

    /// The game in which chance chooses at some nodes. For those, `odds` gives a number that stands for the odds of
    /// the branches, and the odds.
    pub fn by_chance<'a>(&self, odds: impl Fn(Node) -> Option<(u32, &'a [u32])>) -> Self {
        let (sides, targets, chances) = (self.sides.clone(), self.targets.clone(), self.chances.clone());
        let (first_branches, branches) =
            (Vec::with_capacity(sides.len() + 1), Vec::with_capacity(self.branches.len()));
        let mut game =
            Self { sides, first_branches, branches, targets, chances, parts: self.parts.clone(), ..*self };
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
        game.first_branches.push(game.branches.len() as u32);
        game.add_branch(0, 0.0, []);
        game
    }

    #[inline(always)]
    fn add(&mut self, graph: &Graph, node: Node, sides: &[i8], places: &[Node]) {
        let menu = graph.nodes[node as usize].menu;
        self.sides.push(graph.menus.get(menu).choice.map_or(0, |choice| sides[choice]));
        self.first_branches.push(self.branches.len() as u32);
        for branch in graph.branches_of(node) {
            let targets = graph.targets_of(branch).iter().map(|&target| places[target as usize]);
            self.add_branch(graph.distributions[branch.distribution as usize].start, branch.reward, targets);
        }
        if menu == Menus::UNPLAYED {
            self.add_branch(0, 0.0, [END]);
        }
    }

    #[inline(always)]
    fn add_branch(&mut self, first_chance: u32, reward: f64, targets: impl IntoIterator<Item = Node>) {
        self.branches.push(Branch { first_edge: self.targets.len() as u32, first_chance, reward });
        self.targets.extend(targets);
    }

    pub fn branch_count(&self) -> usize {
        self.branches.len() - 1
    }

    #[inline(always)]
    pub fn branches_of(&self, node: Node) -> Range<u32> {
        self.first_branches[node as usize]..self.first_branches[node as usize + 1]
    }

    /// Of all the branches of some nodes.
    #[inline(always)]
    pub fn successors(&self, nodes: &Range<Node>) -> &[Node] {
        let first_edge =
            |node: Node| self.branches[self.first_branches[node as usize] as usize].first_edge as usize;
        &self.targets[first_edge(nodes.start)..first_edge(nodes.end)]
    }

    #[inline(always)]
    pub fn targets(&self, branch: u32) -> &[Node] {
        let first_edge = |branch: u32| self.branches[branch as usize].first_edge as usize;
        &self.targets[first_edge(branch)..first_edge(branch + 1)]
    }

    #[inline(always)]
    pub fn edges(&self, branch: u32) -> impl Iterator<Item = (Node, f64)> {
        let chances = &self.chances[self.branches[branch as usize].first_chance as usize..];
        self.targets(branch).iter().zip(chances).map(|(&target, &chance)| (target, chance))
    }

    #[inline(always)]
    pub fn reward(&self, branch: u32) -> f64 {
        self.branches[branch as usize].reward
    }

    /// `values` has one for each node.
    #[inline(always)]
    pub fn worth(&self, branch: u32, values: &[f64]) -> f64 {
        self.edges(branch)
            .fold(self.reward(branch), |sum, (target, chance)| sum + chance * values[target as usize])
    }
}
