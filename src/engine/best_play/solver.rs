//! Policy iteration, one strongly connected part at a time.
//!
//! Only ways of playing with which the contest ends are compared. A node from which there is none has the
//! value NaN, and so has any option that may lead there. Both sides improve at once while that works, and
//! else in turn, as Hoffman and Karp have them, which always comes to an end.

use std::ops::Range;

use super::MOST_WORK;
use super::feedback::{Chain, Reduced};
use super::game::Game;
use super::unsolved::Unsolved;
use crate::engine::dice::Meter;
use crate::engine::exact::components::Node;
use crate::engine::exact::elimination::Factors;

/// Two options are equally good if they differ by less than this share.
const TIE: f64 = 1e-13;
/// The value of going round for ever and gaining each time. Any share of it is still far past a real value.
pub const BOUNDLESS: f64 = 1e250;
const ROUNDS_AT_ONCE: usize = 12;

pub type Nodes = Range<Node>;

pub struct Solver<'a> {
    pub game: &'a Game,
    /// For each node.
    pub values: Vec<f64>,
    /// For each node: a branch.
    pub taken: Vec<u32>,
    pub meter: Meter,
    factors: Factors<f64>,
    reduced: Reduced,
    /// These four are of the part at hand: its feedback nodes if they are few, whether elimination fills it in too
    /// much, the nodes whose values are given, and what one visit to each gains.
    feedback: &'a [Node],
    is_tangled: bool,
    pub pinned: Vec<bool>,
    gains: Vec<f64>,
}

/// What a pass over some nodes has found.
#[derive(Default)]
struct Sweep {
    has_switched: bool,
    has_ties: bool,
}

enum Factored {
    Done,
    /// Only the feedback nodes are.
    Reduced,
    /// The policy may never leave the part.
    Closed,
    Tangled,
}

pub fn is_boundless(value: f64) -> bool {
    value.abs() > BOUNDLESS.sqrt()
}

pub fn as_worth(value: f64) -> Option<f64> {
    (!value.is_nan()).then(|| if is_boundless(value) { value * f64::INFINITY } else { value })
}

/// At the start of a contest. `values` has one for each node.
pub fn value_of(game: &Game, values: &[f64]) -> Result<f64, Unsolved> {
    let value = as_worth(values[game.start as usize]).ok_or(Unsolved::Endless)?;
    if value.is_finite() { Ok(value) } else { Err(Unsolved::Unbounded) }
}

impl<'a> Solver<'a> {
    /// For a game that has been solved.
    pub fn with_solution(game: &'a Game, values: Vec<f64>, taken: Vec<u32>, meter: Meter) -> Self {
        let (factors, reduced, feedback, pinned, gains) = Default::default();
        Self { game, values, taken, meter, factors, reduced, feedback, is_tangled: false, pinned, gains }
    }

    pub fn solve(game: &'a Game) -> Result<Self, Unsolved> {
        let nodes = game.sides.len();
        let mut solver = Self::with_solution(game, vec![0.0; nodes], vec![0; nodes], Meter::new(MOST_WORK));
        for part in &game.parts {
            if part.has_cycles {
                solver.feedback = game.feedback(part);
                solver.iterate(&part.nodes)?;
            } else {
                solver.choose_first(&part.nodes)?;
            }
        }
        Ok(solver)
    }

    pub fn value(&self) -> Result<f64, Unsolved> {
        value_of(self.game, &self.values)
    }

    /// The most by which a value can be beaten by one that is as good.
    #[inline(always)]
    pub fn tolerance(&self, value: f64) -> f64 {
        TIE * if value.abs() > self.game.unit { value.abs() } else { self.game.unit }
    }

    pub fn charge_pass(&mut self, nodes: &Nodes) -> Result<(), Unsolved> {
        Ok(self.meter.charge((4 * nodes.len() + self.game.successors(nodes).len()) as u64)?)
    }

    /// Has each node in turn take its best option, and gives it that one's worth.
    fn choose_first(&mut self, nodes: &Nodes) -> Result<(), Unsolved> {
        self.charge_pass(nodes)?;
        for node in nodes.clone() {
            let mut options = self.game.branches_of(node);
            let first = options.next().expect("each node has a branch");
            let held = (first, self.game.worth(first, &self.values));
            (self.taken[node as usize], self.values[node as usize]) =
                self.better(node, held, options, true, &mut false);
        }
        Ok(())
    }

    /// Has each node in turn take a better option if there is one, and gives it that one's worth. With a `side`, only
    /// its nodes switch. The values are those of the policy.
    fn improve(&mut self, nodes: &Nodes, side: Option<i8>) -> Result<Sweep, Unsolved> {
        self.charge_pass(nodes)?;
        let (game, mut sweep) = (self.game, Sweep::default());
        for node in nodes.clone() {
            let (held, value) = (self.taken[node as usize], self.values[node as usize]);
            let is_stale = sweep.has_switched || self.pinned[(node - nodes.start) as usize];
            let value = if is_stale { game.worth(held, &self.values) } else { value };
            let others = self.game.branches_of(node).filter(|&other| other != held);
            let may_switch = side.is_none_or(|side| side == game.sides[node as usize]);
            let (best, value) = self.better(node, (held, value), others, may_switch, &mut sweep.has_ties);
            sweep.has_switched |= best != held;
            (self.taken[node as usize], self.values[node as usize]) = (best, value);
        }
        Ok(sweep)
    }

    /// A branch with its worth: the one that is `held`, unless another beats it.
    #[inline(always)]
    fn better(
        &self,
        node: Node,
        held: (u32, f64),
        others: impl Iterator<Item = u32>,
        may_switch: bool,
        has_ties: &mut bool,
    ) -> (u32, f64) {
        let (sign, (mut best, mut value)) = (f64::from(self.game.sides[node as usize]), held);
        for other in others {
            let worth = self.game.worth(other, &self.values);
            let (gain, tolerance) = (sign * (worth - value), self.tolerance(value));
            if (gain > tolerance && may_switch) || (value.is_nan() && !worth.is_nan()) {
                (best, value) = (other, worth);
            } else {
                *has_ties |= gain >= -tolerance;
            }
        }
        (best, value)
    }

    fn iterate(&mut self, nodes: &Nodes) -> Result<(), Unsolved> {
        self.is_tangled = false;
        // The part before it is as a rule much like it.
        let guess =
            Some(self.values[nodes.start as usize - 1]).filter(|guess| guess.abs() < BOUNDLESS.sqrt());
        self.values[span(nodes)].fill(guess.unwrap_or(0.0));
        self.choose_first(nodes)?;
        let (mut takes_turns, mut mover) = (false, 0);
        for round in 0..1_000 + 2 * nodes.len() {
            self.pinned.clear();
            self.pinned.extend(self.values[span(nodes)].iter().map(|value| takes_turns && value.is_nan()));
            let ends = self.evaluate(nodes)?;
            if !takes_turns && (!ends || self.values[span(nodes)].iter().any(|value| value.is_nan())) {
                self.start_with_an_ending(nodes)?;
                takes_turns = true;
                continue;
            }
            if !ends {
                self.pin_the_boundless(nodes, mover)?;
                self.evaluate(nodes)?;
            }
            takes_turns |= round >= ROUNDS_AT_ONCE;
            let mut sweep = Sweep::default();
            for &side in if takes_turns { &[Some(-1), Some(1)][..] } else { &[None] } {
                if !sweep.has_switched {
                    (sweep, mover) = (self.improve(nodes, side)?, side.unwrap_or(0));
                }
            }
            if !sweep.has_switched {
                return if sweep.has_ties { self.break_ties(nodes) } else { Ok(()) };
            }
        }
        Err(Unsolved::InDoubt)
    }

    /// Factors the equations of the policy. `gains` is given what one visit to each node gains, leaving included.
    fn factor(&mut self, nodes: &Nodes) -> Result<Factored, Unsolved> {
        let (game, edges) = (self.game, self.game.successors(nodes).len());
        if !self.feedback.is_empty() {
            self.charge_pass(nodes)?;
            let (feedback, taken, pinned) = (self.feedback, &self.taken[span(nodes)], &self.pinned[..]);
            let chain = Chain { game, nodes, feedback, taken, pinned };
            let factored = self.reduced.factor(chain, &self.values, &mut self.factors);
            return Ok(factored.map_or(Factored::Closed, |()| Factored::Reduced));
        }
        self.factors.begin(nodes.len());
        self.gains.clear();
        for (node, &is_pinned) in nodes.clone().zip(&self.pinned) {
            let branch = self.taken[node as usize];
            let mut gain = if is_pinned { self.values[node as usize] } else { game.reward(branch) };
            if is_pinned {
                self.factors.leave(1.0);
            } else {
                for (target, chance) in game.edges(branch) {
                    if target >= nodes.start {
                        self.factors.add(target - nodes.start, chance);
                    } else {
                        self.factors.leave(chance);
                        gain += chance * self.values[target as usize];
                    }
                }
            }
            self.gains.push(gain);
            if self.factors.finish_row().is_err() {
                return Ok(Factored::Closed);
            }
            if self.factors.is_too_full(edges) {
                return Ok(Factored::Tangled);
            }
        }
        self.meter.charge(2 * self.factors.steps as u64)?;
        Ok(Factored::Done)
    }

    /// Finds the values under the policy, and tells whether it leaves the part. If not, they stay as they were.
    pub fn evaluate(&mut self, nodes: &Nodes) -> Result<bool, Unsolved> {
        match if self.is_tangled { Factored::Tangled } else { self.factor(nodes)? } {
            Factored::Closed => Ok(false),
            Factored::Done => {
                self.factors.values(&mut self.gains);
                self.values[span(nodes)].copy_from_slice(&self.gains);
                Ok(true)
            }
            Factored::Reduced => {
                self.reduced.values(nodes, &self.factors, &mut self.values);
                Ok(true)
            }
            Factored::Tangled => {
                self.is_tangled = true;
                let ends = self.closed_classes(nodes)?.is_empty();
                if ends {
                    self.relax(nodes)?;
                }
                Ok(ends)
            }
        }
    }

    /// The method of Gauss and Seidel, until only rounding moves the values. What that proves is for
    /// [`Self::doubt`] to say.
    fn relax(&mut self, nodes: &Nodes) -> Result<(), Unsolved> {
        let (mut least, mut idle) = (f64::INFINITY, 0);
        while least > 2.0 * f64::EPSILON && (idle < 20 || least > TIE) {
            self.charge_pass(nodes)?;
            let (mut moved, mut size) = (0.0_f64, self.game.unit.max(f64::MIN_POSITIVE));
            for (node, _) in span(nodes).zip(&self.pinned).filter(|(_, is_pinned)| !**is_pinned) {
                let value = self.game.worth(self.taken[node], &self.values);
                (moved, size) = (moved.max((value - self.values[node]).abs()), size.max(value.abs()));
                self.values[node] = value;
            }
            (least, idle) = if moved / size < least { (moved / size, 0) } else { (least, idle + 1) };
        }
        Ok(())
    }

    /// How often a contest comes to each node, on average.
    pub fn visits(&mut self) -> Result<Vec<f64>, Unsolved> {
        let (game, mut visits) = (self.game, vec![0.0; self.values.len()]);
        visits[game.start as usize] = 1.0;
        for part in game.parts.iter().rev() {
            let nodes = &part.nodes;
            if part.has_cycles && visits[span(nodes)].iter().any(|&visits| visits > 0.0) {
                self.feedback = game.feedback(part);
                self.circulate(nodes, &mut visits[span(nodes)])?;
            }
            for node in span(nodes).rev() {
                let here = visits[node];
                let is_onward = |&(target, _): &(Node, f64)| !part.has_cycles || target < nodes.start;
                if here > 0.0 {
                    let edges = game.edges(self.taken[node]).filter(is_onward);
                    edges.for_each(|(target, chance)| visits[target as usize] += here * chance);
                }
            }
        }
        Ok(visits)
    }

    /// From how often each node of a part is entered to how often it is visited.
    fn circulate(&mut self, nodes: &Nodes, visits: &mut [f64]) -> Result<(), Unsolved> {
        self.pinned =
            self.values[span(nodes)].iter().map(|&value| value.is_nan() || is_boundless(value)).collect();
        match self.factor(nodes)? {
            Factored::Done => self.factors.visits(visits),
            Factored::Reduced => {
                let (feedback, taken, pinned) = (self.feedback, &self.taken[span(nodes)], &self.pinned[..]);
                self.reduced.visits(
                    Chain { game: self.game, nodes, feedback, taken, pinned },
                    &self.factors,
                    visits,
                );
            }
            Factored::Closed | Factored::Tangled => self.circulate_by_passes(nodes, visits)?,
        }
        Ok(())
    }

    fn circulate_by_passes(&mut self, nodes: &Nodes, visits: &mut [f64]) -> Result<(), Unsolved> {
        let (mut waiting, given) = (visits.to_vec(), visits.iter().sum::<f64>());
        visits.fill(0.0);
        while waiting.iter().sum::<f64>() > TIE * given {
            self.charge_pass(nodes)?;
            for at in (0..nodes.len()).rev() {
                let weight = std::mem::take(&mut waiting[at]);
                visits[at] += weight;
                let edges = self.game.edges(self.taken[nodes.start as usize + at]);
                for (target, chance) in edges.filter(|&(target, _)| target >= nodes.start && !self.pinned[at])
                {
                    waiting[(target - nodes.start) as usize] += weight * chance;
                }
            }
        }
        Ok(())
    }
}

pub fn span(nodes: &Nodes) -> Range<usize> {
    nodes.start as usize..nodes.end as usize
}
