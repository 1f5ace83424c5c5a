//! A game's states as they are found.
//!
//! A node has a *branch* for each option, or one if nobody chooses there. A branch has a reward, and an edge
//! for each outcome of the first roll that follows, so that most rolls need no node of their own.

use std::ops::Range;

use super::menus::Menus;
use super::situation::Layout;
use super::unsolved::{Limit, Unsolved};
use crate::engine::exact::components::Node;
use crate::engine::policy::Situations;

pub const MOST_SITUATIONS: usize = 10_000_000;
/// Putting the graph in order takes nearly as much again.
const MOST_BYTES: usize = 1_100_000_000;

/// Where every contest ends. It has no branch.
pub const END: Node = 0;
pub const START: Node = 1;

#[derive(Clone, Copy)]
pub struct Found {
    pub first_branch: u32,
    /// [`Menus::UNPLAYED`] until it has its branches.
    pub menu: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Branch {
    /// Its first edge, or with no roll its one target.
    pub first: u32,
    /// Among the graph's. The first is that of no roll.
    pub distribution: u32,
    /// On average.
    pub reward: f64,
}

pub struct Graph {
    pub nodes: Vec<Found>,
    pub branches: Vec<Branch>,
    /// For each edge.
    pub targets: Vec<Node>,
    /// Where each has its `chances`.
    pub distributions: Vec<Range<u32>>,
    pub chances: Vec<f64>,
    pub menus: Menus,
    pub choices: Choices,
    /// Branches by which a contest ends without the goal, with the chance of that.
    pub misses: Vec<(u32, f64)>,
    /// Whether exploding dice were followed only so far.
    pub has_lost_outcomes: bool,
}

#[derive(Default)]
pub struct Choices {
    /// For each choice.
    pub situations: Vec<Situations>,
    /// For each situation of each choice.
    pub nodes: Vec<Vec<Node>>,
}

impl Graph {
    pub fn new(layouts: &[Layout], tells_dice_apart: bool) -> Self {
        let situations = |layout: &Layout| {
            Situations::new(layout.values.iter().map(|held| held.form).collect(), tells_dice_apart)
        };
        let found = Found { first_branch: 0, menu: Menus::UNPLAYED };
        Self {
            nodes: vec![found, Found { menu: Menus::NO_CHOICE, ..found }],
            branches: vec![Branch::default()],
            targets: Vec::new(),
            distributions: std::iter::once(0..1).collect(),
            chances: vec![1.0],
            menus: Menus::new(layouts, tells_dice_apart),
            choices: Choices {
                situations: layouts.iter().map(situations).collect(),
                nodes: vec![Vec::new(); layouts.len()],
            },
            misses: Vec::new(),
            has_lost_outcomes: false,
        }
    }

    pub fn situation_count(&self) -> usize {
        self.choices.nodes.iter().map(Vec::len).sum()
    }

    pub fn largest_reward(&self) -> f64 {
        self.branches.iter().fold(0.0, |most, branch| most.max(branch.reward.abs()))
    }

    /// Copying its long lists as they double takes a tenth of the time, and room that is not used yet costs nothing.
    pub fn make_room(&mut self) {
        fn grow<T>(list: &mut Vec<T>) {
            const MOST_SPARE_BYTES: usize = 64 << 20;
            if 4 * list.len() > 3 * list.capacity() {
                list.reserve((7 * list.len()).min(MOST_SPARE_BYTES / size_of::<T>()));
            }
        }
        grow(&mut self.nodes);
        grow(&mut self.branches);
        grow(&mut self.targets);
    }

    /// `more` is the room that its explorer takes.
    pub fn check_size(&self, more: usize) -> Result<(), Unsolved> {
        let situations: usize = self.choices.situations.iter().map(Situations::bytes).sum();
        let own = 12 * self.nodes.len() + size_of_val(&*self.branches) + size_of_val(&*self.targets);
        if self.situation_count() > MOST_SITUATIONS {
            Err(Unsolved::TooLarge(Limit::Situations, None))
        } else if own + situations + size_of_val(&*self.chances) + self.menus.bytes + more > MOST_BYTES {
            Err(Unsolved::TooLarge(Limit::Room, None))
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    pub fn branches_of(&self, node: Node) -> &[Branch] {
        let Found { first_branch, menu } = self.nodes[node as usize];
        &self.branches[first_branch as usize..][..self.menus.lengths[menu as usize] as usize]
    }

    #[inline(always)]
    pub fn targets_of<'a>(&'a self, branch: &'a Branch) -> &'a [Node] {
        match branch.distribution {
            0 => std::slice::from_ref(&branch.first),
            rolled => &self.targets[branch.first as usize..][..self.distributions[rolled as usize].len()],
        }
    }

    #[inline(always)]
    pub fn successors(&self, node: Node) -> impl Iterator<Item = Node> {
        self.branches_of(node).iter().flat_map(|branch| self.targets_of(branch)).copied()
    }

    /// Brings these nodes' edges into the cache. These reads wait for memory all at once.
    pub fn fetch(&self, nodes: &[Node]) {
        let firsts: Vec<u32> = nodes.iter().map(|&node| self.nodes[node as usize].first_branch).collect();
        let edges: Vec<u32> =
            firsts.iter().filter_map(|&first| Some(self.branches.get(first as usize)?.first)).collect();
        std::hint::black_box(
            edges.iter().filter_map(|&edge| self.targets.get(edge as usize)).fold(0, |any, own| any | own),
        );
    }

    /// Each node from which a contest can end at once without the goal, with the chance of that.
    pub fn goal_missed(&self) -> Vec<(Node, f64)> {
        if self.misses.is_empty() {
            return Vec::new();
        }
        let mut owners = vec![END; self.branches.len()];
        for (node, found) in (0..).zip(&self.nodes) {
            owners[found.first_branch as usize..][..self.branches_of(node).len()].fill(node);
        }
        self.misses.iter().map(|&(branch, chance)| (owners[branch as usize], chance)).collect()
    }

    pub fn misses_goal_after_a_choice(&self) -> bool {
        if self.misses.is_empty() {
            return false;
        }
        let (mut follows, mut open) = (vec![false; self.nodes.len()], self.choices.nodes.concat());
        while let Some(node) = open.pop() {
            if !std::mem::replace(&mut follows[node as usize], true) {
                open.extend(self.successors(node));
            }
        }
        self.goal_missed().iter().any(|&(node, _)| follows[node as usize])
    }

    /// For each of some nodes: its number among the `places`, and its menu.
    pub fn placed(&self, nodes: &[Node], places: &[Node]) -> Vec<(Node, u32)> {
        nodes.iter().map(|&node| (places[node as usize], self.nodes[node as usize].menu)).collect()
    }

    pub fn into_choices(self) -> (Vec<Situations>, Menus) {
        (self.choices.situations, self.menus)
    }
}
