//! A game's graph in the order in which it is solved: each strongly connected part after all that it leads to.

mod variants;

use std::ops::Range;
use std::sync::mpsc;

use super::feedback;
use super::graph::{END, Graph, START};
use super::menus::Menus;
use crate::engine::exact::components::{Components, Node, each_part};
use crate::host::Threads;

/// Parts are handed from the search to the thread that lays them out once they have so many nodes.
const HANDED_TOGETHER: usize = 2_048;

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
    /// Those of all parts.
    feedback: Vec<Node>,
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
    feedback: Range<u32>,
}

impl Game {
    /// `sides` has one for each choice. Also gives the number that each node of the graph has here.
    pub fn of(graph: &Graph, sides: &[i8], threads: Threads) -> (Self, Vec<Node>) {
        let (sender, found) = mpsc::channel();
        let search = move || {
            let mut parts = Components::default();
            let add = |members: &[Node]| {
                parts.push(members);
                if parts.members().len() >= HANDED_TOGETHER {
                    sender.send(std::mem::take(&mut parts)).expect("they are all taken");
                }
            };
            each_part(graph.nodes.len(), |node| graph.successors(node), add);
            sender.send(parts).expect("they are all taken");
        };
        // The search never waits, and on one thread it goes first.
        threads.join(search, || Self::laid_out(graph, sides, found.into_iter())).1
    }

    fn laid_out(graph: &Graph, sides: &[i8], found: impl Iterator<Item = Components>) -> (Self, Vec<Node>) {
        let edges = graph.targets.len() + graph.branches.len();
        let mut game = Self::with_room(graph.nodes.len(), graph.branches.len(), edges, &graph.chances);
        let sides: Vec<i8> = (0..graph.menus.lengths.len() as u32)
            .map(|menu| graph.menus.get(menu).choice.map_or(0, |choice| sides[choice]))
            .collect();
        let mut places = vec![END; graph.nodes.len()];
        for parts in found {
            let first = game.sides.len() as Node;
            parts.members().iter().zip(first..).for_each(|(&node, place)| places[node as usize] = place);
            graph.fetch(parts.members());
            let add_branches = |game: &mut Self, node: Node| {
                let menu = graph.nodes[node as usize].menu;
                for branch in graph.branches_of(node) {
                    let targets = graph.targets_of(branch).iter().map(|&target| places[target as usize]);
                    game.add_branch(
                        graph.distributions[branch.distribution as usize].start,
                        branch.reward,
                        targets,
                    );
                }
                if menu == Menus::UNPLAYED {
                    game.add_branch(0, 0.0, [END]);
                }
                sides[menu as usize]
            };
            parts.iter().for_each(|members| game.add_part(members.iter().copied(), add_branches));
        }
        game.finish();
        (Self { start: places[START as usize], unit: game.unit.min(1.0), ..game }, places)
    }

    fn with_room(nodes: usize, branches: usize, edges: usize, chances: &[f64]) -> Self {
        Self {
            sides: Vec::with_capacity(nodes),
            first_branches: Vec::with_capacity(nodes + 1),
            branches: Vec::with_capacity(branches + 1),
            targets: Vec::with_capacity(edges),
            chances: chances.to_vec(),
            parts: Vec::new(),
            feedback: Vec::new(),
            start: END,
            unit: 0.0,
        }
    }

    fn finish(&mut self) {
        self.first_branches.push(self.branches.len() as u32);
        self.add_branch(0, 0.0, []);
    }

    /// `add_branches` adds those of a member, and gives its side.
    #[inline(always)]
    fn add_part(
        &mut self,
        members: impl Iterator<Item = Node>,
        add_branches: impl Fn(&mut Self, Node) -> i8,
    ) {
        let (first, first_feedback) = (self.sides.len() as Node, self.feedback.len());
        for (place, node) in (first..).zip(members) {
            let first_edge = self.targets.len();
            self.first_branches.push(self.branches.len() as u32);
            let side = add_branches(self, node);
            self.sides.push(side);
            for &target in self.targets[first_edge..].iter().filter(|&&target| target >= place) {
                let known = &self.feedback[first_feedback..];
                if known.iter().all(|&other| other != target) && known.len() <= feedback::MOST {
                    self.feedback.push(target);
                }
            }
        }
        let (end, count) = (self.sides.len() as Node, self.feedback.len() - first_feedback);
        if !feedback::repays(count, (end - first) as usize) {
            self.feedback.truncate(first_feedback);
        }
        self.feedback[first_feedback..].sort_unstable();
        let (has_cycles, feedback) = (count > 0, first_feedback as u32..self.feedback.len() as u32);
        match self.parts.last_mut() {
            _ if first == END || first == end => {}
            Some(last) if !last.has_cycles && !has_cycles => last.nodes.end = end,
            _ => self.parts.push(Part { nodes: first..end, has_cycles, feedback }),
        }
    }

    #[inline(always)]
    fn add_branch(&mut self, first_chance: u32, reward: f64, targets: impl IntoIterator<Item = Node>) {
        self.branches.push(Branch { first_edge: self.targets.len() as u32, first_chance, reward });
        self.targets.extend(targets);
        self.unit = if reward.abs() > self.unit { reward.abs() } else { self.unit };
    }

    /// The nodes of a part that an edge leads back to, rising. It gives none unless they are few.
    pub fn feedback(&self, part: &Part) -> &[Node] {
        &self.feedback[part.feedback.start as usize..part.feedback.end as usize]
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
        let own = &self.branches[branch as usize..branch as usize + 2];
        &self.targets[own[0].first_edge as usize..own[1].first_edge as usize]
    }

    #[inline(always)]
    pub fn edges(&self, branch: u32) -> impl Iterator<Item = (Node, f64)> {
        let (targets, first) = (self.targets(branch), self.branches[branch as usize].first_chance as usize);
        targets
            .iter()
            .zip(&self.chances[first..first + targets.len()])
            .map(|(&target, &chance)| (target, chance))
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
