//! Best play: one player, allies, or two strict opponents, solved exactly.
//!
//! ```text
//! contest ─ operands, slicing ─▶ slice ─ compile ─▶ kernel ─ exploring ─▶ graph ─ game ─▶ parts ─ solver ─▶ policy
//! ```

mod ending;
mod exploring;
mod feedback;
mod game;
mod graph;
mod menus;
mod needs;
mod operands;
mod proof;
mod queue;
mod restricted;
mod situation;
mod slicing;
mod solver;
mod unsolved;
mod variables;

use std::sync::Arc;

use fearless_simd::Level;

use self::exploring::Explorer;
use self::game::Game;
use self::graph::Graph;
use self::menus::Menus;
use self::operands::Marker;
pub use self::restricted::Restricted;
use self::situation::Layout;
use self::slicing::Slicer;
use self::solver::Solver;
use self::unsolved::Unsolved;
pub use self::variables::Variable;
use super::compile::{Choices, Target, compile};
use super::dice::{DiceCache, Meter};
use super::exact::components::Node;
use super::fixed::Fixed;
use super::kernel::PoolLayout;
use super::policy::Policy;
use crate::error::{Error, Place, Result};
use crate::host::{self, Threads};
use crate::lang::program::{Bits, Datum, Expr, Scale, Type};
use crate::lang::{Contest, Player};
use crate::value::{Distance, Value};

/// About a minute's work, for exploring and again for each solving.
const MOST_WORK: u64 = 40_000_000_000;
/// At these numbers of states, it sees whether the rest can be left out.
const CHECKPOINTS: [usize; 4] = [1 << 12, 1 << 15, 1 << 18, 1 << 21];
/// The most by which the states that are left out may move the value.
const NEGLIGIBLE: f64 = 1e-11;
/// Near the edge of a game that is cut, play is best only for the cut game, so rarer situations are not shown.
const FEWEST_VISITS: f64 = 1e-12;
/// The most by which a value may be in doubt, as a share of it or of 1.
const PRECISION: f64 = 1e-9;

/// What the engines need to play best.
#[derive(Clone)]
pub struct Strategy {
    /// The cell's contest, whose choices know what to read.
    pub body: Arc<Expr>,
    pub policy: Arc<Policy>,
}

/// A cell, solved.
pub struct BestPlay {
    pub(super) strategy: Strategy,
    contest: Contest,
    layouts: Vec<Layout>,
    menus: Menus,
    /// For each situation of each choice.
    nodes: Vec<Vec<Placed>>,
    game: Game,
    values: Vec<f64>,
    taken: Vec<u32>,
    /// The chance that a contest takes the goal.
    measured: f64,
    doubt: f64,
}

/// A situation in the game.
#[derive(Clone, Copy)]
struct Placed {
    node: Node,
    menu: u32,
    first_branch: u32,
    /// A position in the menu.
    taken: u32,
}

/// One place in the rules, with every call written out, at which a player who plays best chooses.
pub struct SolvedChoice {
    /// Among the contest's players.
    pub player: usize,
    pub place: Place,
    pub is_of_dice: bool,
    /// The names of the variables that only add into the goal.
    pub counted: Vec<String>,
    /// Outermost first. No two that vary are equal throughout.
    pub variables: Vec<Variable>,
    /// All that are ever offered: a piece as its name, and dice as a list from the highest down.
    pub options: Vec<Value>,
    /// Each lists positions in `options`.
    pub menus: Vec<Vec<u32>>,
    // These three have an entry for each situation that any play can come to.
    pub menu_of: Vec<u32>,
    /// A position in the menu.
    pub taken: Vec<u32>,
    /// How often a contest comes to it under best play, on average.
    pub visits: Vec<f64>,
}

/// `goal` is the measure that the players want.
pub fn solve(
    contest: &Contest,
    goal: usize,
    fixed: &Fixed,
    dice: &mut DiceCache,
    level: Level,
    max_passes: u32,
    threads: Threads,
) -> Result<BestPlay, Unsolved> {
    let mut body = fixed.body.clone();
    let marker = Marker::mark(&mut body, &fixed.values);
    let mut slicer = Slicer::new(&fixed.values, &marker.operands, marker.choices);
    let scale = match contest.measure_types()[goal] {
        Type::Distance => Scale { factor: Distance(1).miles(), is_decimal: false },
        ref ty => Scale { factor: 1.0, is_decimal: *ty == Type::Decimal },
    };
    let slice = slicer.contest(&mut body, goal, scale, contest.measures()[goal].always);
    if !slicer.needs.can_end() && !slicer.can_fail {
        return Err(Unsolved::Endless);
    }
    let target = Target::Exact { counts_passes: false, pools: PoolLayout::SortedDice };
    let kernel = compile(contest, fixed, dice, target, Some(Choices::Open(&slice)), max_passes)
        .map_err(Unsolved::Refused)?;
    let layouts = slicer.layouts;
    let wants_highest = |layout: &Layout| {
        contest.players().iter().any(|own| own.parameter == layout.player && own.wants_highest)
    };
    let sides: Vec<i8> = layouts.iter().map(|layout| if wants_highest(layout) { 1 } else { -1 }).collect();
    let mut graph = Graph::new(&layouts, marker.rolls_again);
    let is_distance = contest.measure_types()[goal] == Type::Distance;
    let largest = if is_distance { Distance::MAX.miles() } else { f64::from(i32::MAX) };
    let explorer = Explorer::new(&kernel, &mut graph, dice, level, max_passes, threads);
    let explored = explorer.and_then(|explorer| explore(explorer, largest));
    let cut = explored.map_err(|unsolved| unsolved.with_causes(&graph, &layouts, contest))?;
    if graph.misses_goal_after_a_choice() {
        return Err(Unsolved::GoalMissed);
    }
    BestPlay::of(graph, cut, &sides, layouts, body, contest, threads)
}

/// If it leaves states out, tells by how much they can move the value, given that a goal is not past `largest`
/// or past any reward that was seen.
fn explore(mut explorer: Explorer, largest: f64) -> Result<Option<f64>, Unsolved> {
    for (round, most) in CHECKPOINTS.into_iter().enumerate() {
        if explorer.run(most)? {
            return Ok(None);
        }
        let game = Game::of_reaching_the_edge(explorer.graph);
        let chance = Solver::solve(&game).map_or(1.0, |solver| solver.values[game.start as usize]);
        let doubt = chance * largest.max(explorer.graph.largest_reward());
        if doubt <= NEGLIGIBLE {
            return Ok(Some(doubt));
        }
        // A large game is told from an endless one early, since each look costs as much as solving so many states.
        if round > 0 && (chance > 0.5 || chance.is_nan()) {
            break;
        }
    }
    explorer.run(usize::MAX).map(|_| None)
}

impl BestPlay {
    fn of(
        graph: Graph,
        cut: Option<f64>,
        sides: &[i8],
        layouts: Vec<Layout>,
        body: Expr,
        contest: &Contest,
        threads: Threads,
    ) -> Result<Self, Unsolved> {
        // A small game is solved sooner than a thread wakes.
        let threads = if graph.nodes.len() < CHECKPOINTS[0] { Threads::One } else { threads };
        let (game, places) = Game::of(&graph, sides, threads);
        let (is_cut, missed) = (cut.is_some() || graph.has_lost_outcomes, graph.goal_missed());
        let nodes = threads.map(&graph.choices.nodes, |nodes| graph.placed(nodes, &places));
        let missed: Vec<_> =
            missed.into_iter().map(|(node, chance)| (places[node as usize], chance)).collect();
        // What follows takes the room that these leave.
        let (situations, menus) = graph.into_choices();
        drop(places);
        let mut solver = Solver::solve(&game).map_err(|unsolved| unsolved.placed(&nodes, &layouts))?;
        let value = solver.value()?;
        let doubts = threads.map(&[-1, 1], |&side| {
            Solver::with_solution(&game, solver.values.clone(), solver.taken.clone(), Meter::new(MOST_WORK))
                .doubt(side)
        });
        let doubt = doubts.into_iter().try_fold(0.0, |most, doubt| doubt.map(|doubt| doubt.max(most)))?;
        let doubt = doubt + cut.unwrap_or(0.0);
        if doubt > PRECISION * value.abs().max(1.0) {
            return Err(Unsolved::InDoubt);
        }
        let visits = if missed.is_empty() { Vec::new() } else { solver.visits()? };
        let missed: f64 = missed.iter().map(|&(node, chance)| visits[node as usize] * chance).sum();
        if missed > 1.0 - PRECISION {
            return Err(Unsolved::GoalNeverTaken);
        }
        let Solver { values, taken, .. } = solver;
        let placed = |&(node, menu): &(Node, u32)| {
            let first_branch = game.branches_of(node).start;
            Placed { node, menu, first_branch, taken: taken[node as usize] - first_branch }
        };
        let code = |own: &Placed| menus.get(own.menu).codes.get(own.taken as usize).copied().unwrap_or(0);
        let of_choice = |nodes: &Vec<(Node, u32)>| -> (Vec<Placed>, Vec<u32>) {
            let nodes: Vec<Placed> = nodes.iter().map(placed).collect();
            let codes = nodes.iter().map(code).collect();
            (nodes, codes)
        };
        let (nodes, codes): (Vec<_>, Vec<_>) = threads.map(&nodes, of_choice).into_iter().unzip();
        let policy = Arc::new(Policy { situations: situations.into_iter().zip(codes).collect(), is_cut });
        let (strategy, contest) = (Strategy { body: Arc::new(body), policy }, contest.clone());
        Ok(Self {
            strategy,
            contest,
            layouts,
            menus,
            nodes,
            game,
            values,
            taken,
            measured: 1.0 - missed,
            doubt,
        })
    }

    /// The goal's mean, on the scale of its histogram.
    pub fn value(&self) -> f64 {
        self.values[self.game.start as usize] / self.measured
    }

    /// No player can move the value by more than this by playing otherwise.
    pub fn doubt(&self) -> f64 {
        self.doubt / self.measured
    }

    /// Whether states that play all but never comes to were left out.
    pub fn is_cut(&self) -> bool {
        self.strategy.policy.is_cut
    }

    /// Those at which a player chooses, and those between rolls.
    pub fn states(&self) -> usize {
        self.values.len() - 2
    }

    /// The choices that some play comes to, by their numbers in the cell.
    fn reached(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|&choice| !self.nodes[choice].is_empty())
    }

    /// It takes a pass over the whole game.
    pub fn choices(&self) -> Vec<SolvedChoice> {
        let visits = || {
            let mut solver = Solver::with_solution(
                &self.game,
                self.values.clone(),
                self.taken.clone(),
                Meter::new(u64::MAX),
            );
            solver.visits().unwrap_or_else(|_| unreachable!("it has no limit on work"))
        };
        let (reached, situations): (Vec<usize>, _) =
            (self.reached().collect(), &self.strategy.policy.situations);
        let of_choice =
            |&number: &usize| variables::of(&situations[number].0, &self.layouts[number], &self.contest);
        let (visits, variables) = host::join(visits, || host::map(&reached, of_choice));
        let least = if self.is_cut() { FEWEST_VISITS } else { 0.0 };
        let choice = |(number, variables): (usize, _)| {
            let (layout, nodes) = (&self.layouts[number], &self.nodes[number]);
            let (options, menus, positions) = self.menus.of_choice(number, layout, &self.contest);
            let is_chooser = |player: &Player| player.parameter == layout.player;
            let visits = nodes.iter().map(|own| visits[own.node as usize]);
            SolvedChoice {
                player: self.contest.players().iter().position(is_chooser).expect("he has a choice"),
                place: self.contest.program().sites[layout.site.0 as usize].clone(),
                is_of_dice: layout.options_type.is_pool(),
                counted: layout.counted.iter().map(|held| variables::name(held, &self.contest)).collect(),
                variables,
                options,
                menus,
                menu_of: nodes.iter().map(|own| positions[own.menu as usize]).collect(),
                taken: nodes.iter().map(|own| own.taken).collect(),
                visits: visits.map(|visits| if visits < least { 0.0 } else { visits }).collect(),
            }
        };
        reached.into_iter().zip(variables).map(choice).collect()
    }

    /// What each option on offer is worth if best play follows, less what has been counted already. It is `None`
    /// where the contest might then never end, and infinite where the goal would have no bound.
    pub fn worths(&self, choice: usize, situation: usize) -> impl Iterator<Item = Option<f64>> {
        self.worths_at(self.reached().nth(choice).expect("it is one of the choices"), situation)
    }

    fn worths_at(&self, number: usize, situation: usize) -> impl Iterator<Item = Option<f64>> {
        let Placed { node, menu, .. } = self.nodes[number][situation];
        let branches = self.game.branches_of(node).take(self.menus.get(menu).codes.len());
        branches.map(|branch| solver::as_worth(self.game.worth(branch, &self.values)))
    }

    /// For `explain`: the code of each option, with its worth. There are none in a situation that was left out.
    pub(super) fn options_at(&self, number: usize, situation: Vec<Datum>) -> Vec<(Bits, Option<f64>)> {
        let Some(situation) = self.strategy.policy.situations[number].0.find(situation) else {
            return Vec::new();
        };
        let codes = &self.menus.get(self.nodes[number][situation as usize].menu).codes;
        codes.iter().map(|&code| code.into()).zip(self.worths_at(number, situation as usize)).collect()
    }

    /// The value if one who plays best here played at random instead.
    pub fn value_at_random(&self, player: &Player) -> Result<f64> {
        let mut menus = vec![Menus::UNPLAYED; self.values.len()];
        let own =
            self.nodes.iter().zip(&self.layouts).filter(|(_, layout)| layout.player == player.parameter);
        own.flat_map(|(nodes, _)| nodes).for_each(|own| menus[own.node as usize] = own.menu);
        let game = self.game.by_chance(|node| {
            let menu = menus[node as usize];
            (menu != Menus::UNPLAYED).then(|| (menu, &self.menus.get(menu).odds[..]))
        });
        let value = Solver::solve(&game).and_then(|solver| solver.value());
        Ok(value.map_err(|unsolved| self.error(unsolved))? / self.measured)
    }

    fn error(&self, unsolved: Unsolved) -> Error {
        unsolved.error(&self.contest, |_| unreachable!("nothing is played"))
    }
}
