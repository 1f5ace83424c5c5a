//! The exact engine: the same kernel, with a weighted state in each lane in place of a contest.
//! A roll fans each state out, variables that are no longer needed drop away, and equal states merge.

mod distributions;
mod magnitudes;
mod stages;
mod states;
pub mod unfollowed;

use std::collections::BTreeSet;

use fearless_simd::Level;

use self::distributions::{Distributions, Roll};
use self::stages::{Stage, stages};
use self::states::{Scratch, States};
use self::unfollowed::{CERTAIN, Unfollowed};
use super::columns::{Columns, Halt};
use super::dice::{Depth, DiceCache, Distribution, Meter, OverBudget};
use super::kernel::{Action, Kernel, Operand};
use super::lanes::{Input, LANES};
use crate::lang::program::Bits;

pub const MAX_STATES: usize = 1_000_000;
/// The most values that all waiting states may hold together.
const MAX_VALUES: usize = 24_000_000;

pub struct Solution {
    /// One for each of the kernel's counters, with the one variable that it counts.
    counters: Vec<States>,
    pub unfollowed: Unfollowed,
}

impl Solution {
    pub fn counted(&self, counter: usize) -> impl Iterator<Item = (Bits, f64)> {
        let States { columns, weights, .. } = &self.counters[counter];
        columns[0].iter().copied().zip(weights.iter().copied())
    }

    /// Turns weights into chances. One too small for an `f64` to hold well is as good as unfollowed.
    fn in_chances(mut self) -> Self {
        for weight in self.counters.iter_mut().flat_map(|counter| &mut counter.weights) {
            *weight /= CERTAIN;
            if *weight < f64::MIN_POSITIVE {
                *weight = weight.next_up();
                self.unfollowed.add(0.0_f64.next_up() * CERTAIN);
            }
        }
        self
    }
}

pub enum Unsolved {
    Halted(Halt),
    TooMuchWork,
    TooManyStates,
    /// Its loops went round more often than a contest may, though perhaps no one contest did.
    Overran,
}

impl From<OverBudget> for Unsolved {
    fn from(_: OverBudget) -> Self {
        Self::TooMuchWork
    }
}

/// The scratch space of one thread.
pub struct Solver {
    columns: Columns<Bits>,
    /// Of the lanes in use.
    weights: Vec<f64>,
    /// Each state that has lanes in use, and where they end.
    runs: Vec<(usize, usize)>,
    scratch: Scratch,
}

impl Solver {
    pub fn new(level: Level) -> Self {
        Self {
            columns: Columns::new(level),
            weights: Vec::with_capacity(LANES),
            runs: Vec::new(),
            scratch: Scratch::default(),
        }
    }

    fn empty(&mut self) {
        self.weights.clear();
        self.runs.clear();
    }

    /// Gives a lane to each of a state's outcomes from the one numbered `first`, as far as there are
    /// lanes, and counts them.
    fn fan_out(
        &mut self,
        stage: &Stage,
        state: usize,
        weight: f64,
        distribution: &Distribution,
        first: usize,
    ) -> usize {
        let start = self.weights.len();
        let count = (distribution.values.len() - first).min(LANES - start);
        if let Some(roll) = stage.roll {
            self.columns.column(roll.output)[start..start + count]
                .copy_from_slice(&distribution.values[first..first + count]);
        }
        // What can happen keeps some weight, however little.
        let chances = &distribution.chances[first..first + count];
        self.weights.extend(chances.iter().map(|chance| (weight * chance).max(f64::MIN_POSITIVE)));
        self.runs.push((state, start + count));
        count
    }

    /// Copies each state's variables to its lanes.
    fn fill_in(&mut self, stage: &Stage, states: &States) {
        // Runs are short, and whole steps need no loop for a remainder. The next run covers the excess.
        const STEP: usize = 8;
        for (&column, variable) in stage.state.iter().zip(&states.columns) {
            let (column, mut start) = (self.columns.column(column), 0);
            for &(state, end) in &self.runs {
                while start < end {
                    column[start..start + STEP].fill(variable[state]);
                    start += STEP;
                }
                start = end;
            }
        }
    }

    pub fn solve(
        &mut self,
        kernel: &Kernel,
        depth: Depth,
        dice: &mut DiceCache,
        meter: &mut Meter,
    ) -> Result<Solution, Unsolved> {
        let (stages, starts) = stages(kernel, meter)?;
        self.columns.make_room(kernel.columns);
        let mut waiting: Vec<_> = stages.iter().map(|stage| States::new(stage.state.len())).collect();
        waiting[0].add(Input::All(1), &[], &[CERTAIN], &mut self.scratch);
        let solution = Solution {
            counters: (0..kernel.counters).map(|_| States::new(1)).collect(),
            unfollowed: Unfollowed::new(depth),
        };
        let distributions = Distributions::new(stages.len(), depth);
        let mut work = Work {
            solver: self,
            kernel,
            dice,
            meter,
            starts,
            waiting,
            ready: [0].into(),
            values: 4,
            distributions,
            solution,
        };
        let mut spares: Vec<_> = stages.iter().map(|stage| States::new(stage.state.len())).collect();
        let mut rounds = 0;
        // Earlier stages go first, so that all that can merge into a later one has done so.
        while let Some(index) = work.ready.pop_first() {
            let (stage, states) = (&stages[index], &mut spares[index]);
            std::mem::swap(states, &mut work.waiting[index]);
            work.run(index, stage, states)?;
            work.values -= states.len() * (stage.state.len() + 4);
            if states.len() > LANES {
                *states = States::new(stage.state.len())
            } else {
                states.clear()
            }
            rounds += u64::from(
                stage
                    .ends
                    .is_some_and(|block| block.exits.iter().any(|exit| work.starts[exit.target] <= index)),
            );
            if kernel.safe_rounds.is_some_and(|safe| rounds >= safe) {
                return Err(Unsolved::Overran);
            }
        }
        Ok(work.solution.in_chances())
    }
}

struct Work<'a> {
    solver: &'a mut Solver,
    kernel: &'a Kernel,
    dice: &'a mut DiceCache,
    meter: &'a mut Meter,
    /// The first stage of each block.
    starts: Vec<usize>,
    /// For each stage.
    waiting: Vec<States>,
    /// The stages for which states are waiting.
    ready: BTreeSet<usize>,
    /// The room that states take, in values.
    values: usize,
    distributions: Distributions,
    solution: Solution,
}

impl Work<'_> {
    fn run(&mut self, index: usize, stage: &Stage, states: &States) -> Result<(), Unsolved> {
        let least = stage.open_ended.map_or(0.0, |block| self.solution.unfollowed.prune(block, states));
        let roll = stage.roll.map(|roll| Roll::new(roll, index, &stage.state, &states.columns));
        self.solver.empty();
        for (state, &weight) in states.weights.iter().enumerate().filter(|&(_, &weight)| weight >= least) {
            let distribution = match &roll {
                Some(roll) => self.distributions.find(roll, state, self.dice, self.meter)?,
                None => Distributions::NO_ROLL,
            };
            if self.distributions[distribution].lost > 0.0 {
                self.solution.unfollowed.add(weight * self.distributions[distribution].lost);
            }
            let mut done = 0;
            while done < self.distributions[distribution].values.len() {
                done += self.solver.fan_out(stage, state, weight, &self.distributions[distribution], done);
                if self.solver.weights.len() == LANES {
                    self.advance(index, stage, states)?;
                }
            }
        }
        self.advance(index, stage, states)
    }

    fn advance(&mut self, index: usize, stage: &Stage, states: &States) -> Result<(), Unsolved> {
        self.solver.fill_in(stage, states);
        self.play(index, stage)?;
        self.solver.empty();
        Ok(())
    }

    /// Runs the stage on the lanes in use, and hands them on.
    fn play(&mut self, index: usize, stage: &Stage) -> Result<(), Unsolved> {
        let lanes = self.solver.weights.len();
        if lanes == 0 {
            return Ok(());
        }
        self.solver.columns.lanes = lanes;
        let singly = stage
            .instructions
            .iter()
            .filter(|instruction| matches!(instruction.action, Action::Apply(..)))
            .count();
        let per_lane = 1 + (stage.instructions.len() + stage.state.len()) / 8 + 12 * singly;
        self.meter.charge((per_lane * lanes + 12 * stage.instructions.len() + 200) as u64)?;
        let mut instructions = stage.instructions;
        while let [tally, rest @ ..] =
            self.solver.columns.run(self.kernel, instructions).map_err(Unsolved::Halted)?
        {
            let Action::Tally(counter) = tally.action else { unreachable!("a stage has no roll inside it") };
            self.hand_on(Target::Counter(counter as usize), tally.inputs[0], &tally.inputs[1..])?;
            instructions = rest;
        }
        match stage.ends {
            Some(block) => block.exits.iter().try_for_each(|exit| {
                self.hand_on(Target::Stage(self.starts[exit.target]), exit.mask, &exit.values)
            }),
            None => self.hand_on(Target::Stage(index + 1), Operand::TRUE, &stage.next_state),
        }
    }

    fn hand_on(&mut self, target: Target, mask: Operand, values: &[Operand]) -> Result<(), Unsolved> {
        let Solver { columns, weights, scratch, .. } = &mut *self.solver;
        let states = match target {
            Target::Stage(stage) => &mut self.waiting[stage],
            Target::Counter(counter) => &mut self.solution.counters[counter],
        };
        let before = states.len();
        let values: Vec<_> = values.iter().map(|&value| columns.input(value)).collect();
        states.add(columns.input(mask), &values, weights, scratch);
        let new = states.len() - before;
        self.values += new * (values.len() + 4);
        if states.len() > MAX_STATES || self.values + self.distributions.size > MAX_VALUES {
            return Err(Unsolved::TooManyStates);
        }
        // A large table is no longer in the processor's cache.
        let per_lane = values.len() / 2
            + match states.len() {
                ..32_768 => 3,
                32_768..131_072 => 16,
                _ => 40,
            };
        self.meter.charge((per_lane * weights.len() + (16 + 2 * values.len()) * new) as u64)?;
        if let Target::Stage(stage) = target
            && new > 0
        {
            self.ready.insert(stage);
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Target {
    Stage(usize),
    Counter(usize),
}
