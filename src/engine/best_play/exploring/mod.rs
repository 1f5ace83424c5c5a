//! Finding every state that some play can come to.
//!
//! Lanes go from stage to stage, each on a branch of the graph, and are compared with known states only where
//! they land: at a choice, or at a roll that their branch cannot take in.

mod arriving;
mod landing;
mod stepping;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;

use self::landing::{Lander, Landing};
use super::MOST_WORK;
use super::graph::{Branch, END, Found, Graph};
use super::menus::Menus;
use super::queue::{Queue, Tag};
use super::unsolved::{Limit, Unsolved};
use crate::engine::columns::Columns;
use crate::engine::dice::{Depth, DiceCache, Meter};
use crate::engine::exact::components::Node;
use crate::engine::exact::distributions::Distributions;
use crate::engine::exact::stages::{Stage, stages};
use crate::engine::kernel::{Decision, Kernel};
use crate::engine::lanes::LANES;
use crate::engine::states::{Scratch, States};
use crate::host::Threads;
use crate::lang::program::Bits;

/// What an exploding die may leave out cannot move a mean of whole numbers.
const LEFT_BY_DICE: f64 = 1e-20;

/// A search that goes deeper than this, and than a contest may, has met a counter with no end.
const MOST_DEPTH: u32 = 300_000;

/// About so many edges are stepped while the last land. Their lanes fit a core's cache, and repay waking a thread.
const STEPPED_TOGETHER: usize = 8 * LANES;

pub struct Explorer<'a> {
    pub graph: &'a mut Graph,
    kernel: &'a Kernel,
    stages: Arc<[Stage<'a>]>,
    dice: &'a mut DiceCache,
    distributions: Distributions,
    /// For each stage.
    stops: Vec<Stop>,
    /// The stages at which lanes have arrived, and those with nodes to play.
    busy: BTreeSet<usize>,
    unfinished: BTreeSet<usize>,
    fan: Fan,
    /// The graph has a target for each of them once their lanes have landed.
    rolled_edges: usize,
    threads: Threads,
    landings: Vec<Landing>,
    /// It is away while it works beside the stepping.
    lander: Option<Lander<'a>>,
    /// The column after the kernel's own holds the tags.
    columns: Columns<Bits>,
    scratch: Scratch,
    meter: Meter,
    max_passes: u32,
    /// How many layers of the search have been played.
    depth: u32,
    /// The room that the stops take.
    bytes: usize,
}

#[derive(Default)]
struct Stop {
    arrived: Queue,
    /// Empty queues, whose room is used again.
    spares: Vec<Queue>,
    /// What has been offered, with its menu.
    offered: Option<Known>,
}

/// Rows of values, and a number for each.
struct Known {
    rows: States,
    numbers: Vec<u32>,
}

impl Known {
    fn new(width: usize) -> Self {
        Self { rows: States::new(width), numbers: Vec::new() }
    }
}

/// Lanes that are about to go through a stage.
#[derive(Default)]
struct Fan {
    /// For each: the lane of a queue that it comes from, what its roll or choice gives, and its tag.
    sources: Vec<u32>,
    outcomes: Vec<Bits>,
    tags: Vec<Bits>,
}

impl<'a> Explorer<'a> {
    pub fn new(
        kernel: &'a Kernel,
        graph: &'a mut Graph,
        dice: &'a mut DiceCache,
        level: Level,
        max_passes: u32,
        threads: Threads,
    ) -> Result<Self, Unsolved> {
        let mut meter = Meter::new(MOST_WORK);
        let (stages, _) = stages(kernel, &mut meter)?;
        let mut stops: Vec<_> = stages.iter().map(|_| Stop::default()).collect();
        stops[0].arrived =
            Queue { len: 1, columns: vec![vec![Tag { branch: 0, edge: Tag::UNROLLED }.bits()]] };
        let mut columns = Columns::new(level);
        columns.make_room(kernel.columns + 1);
        let stages: Arc<[Stage]> = stages.into();
        let lander = Some(Lander::new(kernel, Arc::clone(&stages), level, graph.nodes.len()));
        let mut explorer = Self {
            graph,
            kernel,
            distributions: Distributions::new(stages.len(), Depth::leaving(LEFT_BY_DICE)),
            stages,
            dice,
            stops,
            busy: [0].into(),
            unfinished: BTreeSet::new(),
            fan: Fan::default(),
            landings: Vec::new(),
            threads,
            rolled_edges: 0,
            lander,
            columns,
            scratch: Scratch::default(),
            meter,
            max_passes,
            depth: 0,
            bytes: 0,
        };
        explorer.bring_to_land()?;
        explorer.land_beside(|_| Ok(()))?;
        Ok(explorer)
    }

    /// Plays nodes, breadth first, until there are `most` or none is left. Tells whether none is.
    pub fn run(&mut self, most: usize) -> Result<bool, Unsolved> {
        while !self.unfinished.is_empty() && self.graph.nodes.len() < most {
            self.depth += 1;
            if self.depth > self.max_passes.max(MOST_DEPTH) {
                return Err(Unsolved::TooLarge(Limit::Depth, None));
            }
            let mut next = 0;
            while let Some(&stage) = self.unfinished.range(next..).next() {
                self.unfinished.remove(&stage);
                let nodes = std::mem::take(&mut self.lander.as_mut().expect("it is back").unplayed[stage]);
                self.play(stage, &nodes)?;
                self.bytes -= 8 * nodes.len * nodes.columns.len();
                next = stage + 1;
            }
        }
        Ok(self.unfinished.is_empty())
    }

    /// Gives nodes their branches, and those their targets.
    fn play(&mut self, stage: usize, nodes: &Queue) -> Result<(), Unsolved> {
        let mut next = 0;
        while next < nodes.len || !self.landings.is_empty() || self.graph.targets.len() < self.rolled_edges {
            let step = |explorer: &mut Self| {
                let most = explorer.edges() + STEPPED_TOGETHER;
                while next < nodes.len && explorer.edges() < most {
                    next = explorer.branch(
                        stage,
                        nodes,
                        next..nodes.len.min(next + LANES),
                        most + STEPPED_TOGETHER,
                    )?;
                }
                Ok(())
            };
            self.land_beside(step)?;
        }
        Ok(())
    }

    /// Lands the lanes that wait for that, while `step` brings more.
    fn land_beside(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<(), Unsolved> + Send,
    ) -> Result<(), Unsolved> {
        let (mut lander, mut choices) =
            (self.lander.take().expect("it is back"), std::mem::take(&mut self.graph.choices));
        let landings = std::mem::take(&mut self.landings);
        let (mut targets, edges) = (std::mem::take(&mut self.graph.targets), self.rolled_edges);
        let mut land = || {
            targets.resize(edges, END);
            lander.land(&landings, &mut choices, &mut targets);
        };
        let stepped =
            if landings.iter().map(|landing| landing.lanes.len).sum::<usize>() < STEPPED_TOGETHER / 2 {
                land();
                step(self)
            } else {
                self.threads.join(|| step(self), land).0
            };
        let Graph { nodes, branches, .. } = &mut *self.graph;
        nodes.resize(lander.nodes as usize, Found { first_branch: 0, menu: Menus::UNPLAYED });
        lander.links.drain(..).for_each(|(branch, node)| branches[branch as usize].first = node);
        landings.into_iter().for_each(|Landing { stage, lanes, .. }| self.keep_spare(stage, lanes));
        self.unfinished.extend(lander.unfinished.drain(..));
        let work = std::mem::take(&mut lander.work);
        self.bytes += std::mem::take(&mut lander.bytes);
        (self.lander, self.graph.choices, self.graph.targets) = (Some(lander), choices, targets);
        stepped?;
        self.meter.charge(work)?;
        self.graph.make_room();
        self.graph.check_size(self.bytes)
    }

    /// Gives nodes their branches, until the graph has the `most` edges. Tells which node is next.
    fn branch(
        &mut self,
        stage: usize,
        nodes: &Queue,
        batch: Range<usize>,
        most: usize,
    ) -> Result<usize, Unsolved> {
        let (menus, rolls) = match self.decision(stage) {
            Some(_) => (self.menus(stage, nodes, batch.clone()), Vec::new()),
            None => (vec![Menus::NO_CHOICE; batch.len()], self.rolls(stage, nodes, batch.clone())?),
        };
        for (lane, menu) in batch.clone().zip(menus) {
            let first_branch = self.graph.branches.len() as u32;
            self.graph.nodes[nodes.tags()[lane] as Node as usize] = Found { first_branch, menu };
            for (branch, &code) in (first_branch..).zip(&self.graph.menus.get(menu).codes) {
                self.graph.branches.push(Branch::default());
                if rolls.is_empty() {
                    self.fan.push(lane, code.into(), Tag { branch, edge: Tag::UNROLLED });
                }
            }
            if let Some(&distribution) = rolls.get(lane - batch.start) {
                self.roll(lane, first_branch, distribution);
            }
            if self.fan.tags.len() >= LANES || lane + 1 == batch.end {
                self.play_fan(stage, nodes)?;
                self.bring_to_land()?;
                if self.edges() >= most {
                    return Ok(lane + 1);
                }
            }
        }
        Ok(batch.end)
    }

    /// Roughly.
    fn edges(&self) -> usize {
        self.graph.branches.len() + self.rolled_edges
    }

    fn decision(&self, stage: usize) -> Option<&'a Decision> {
        landing::decision(self.kernel, &self.stages[stage])
    }

    fn keep_spare(&mut self, stage: usize, lanes: Queue) {
        self.stops[stage].spares.push(Queue { len: 0, ..lanes });
    }

    /// Takes all lanes on until they are to land, or have ended.
    fn bring_to_land(&mut self) -> Result<(), Unsolved> {
        let (mut from, mut rounds) = (0, 0);
        while let Some(stage) = self.busy.range(from..).next().or(self.busy.first()).copied() {
            rounds += u32::from(stage < from);
            if rounds > self.max_passes {
                return Err(Unsolved::Overran(self.max_passes));
            }
            self.busy.remove(&stage);
            let Stop { arrived, spares, .. } = &mut self.stops[stage];
            let lanes = std::mem::replace(arrived, spares.pop().unwrap_or_default());
            if let Some(lanes) = self.arrive(stage, lanes)? {
                self.keep_spare(stage, lanes);
            }
            from = stage + 1;
        }
        Ok(())
    }
}

impl Fan {
    #[inline(always)]
    fn push(&mut self, source: usize, outcome: Bits, tag: Tag) {
        self.sources.push(source as u32);
        self.outcomes.push(outcome);
        self.tags.push(tag.bits());
    }
}
