//! Taking states through one stage: its roll fans each out into lanes, which its instructions work on.

use fearless_simd::Level;
use smallvec::SmallVec;

use super::Unsolved;
use super::distributions::{Distributions, Roll};
use super::stages::Stage;
use crate::engine::columns::Columns;
use crate::engine::dice::{DiceCache, Distribution, Meter};
use crate::engine::kernel::{Action, Kernel, Operand};
use crate::engine::lanes::{Input, LANES};
use crate::engine::states::{Scratch, StateId, States};
use crate::lang::program::Bits;

/// The most room that states, and the edges between them, may take together.
pub const MAX_MEGABYTES: usize = 600;

/// The scratch space of one thread.
pub struct Solver {
    columns: Columns<Bits>,
    /// Of the lanes in use.
    weights: Vec<f64>,
    /// Each state of the batch that has lanes in use, and where they end.
    runs: Vec<(usize, usize)>,
    pub(super) batch: Batch,
    scratch: Scratch,
}

/// Up to [`LANES`] states, unpacked.
#[derive(Default)]
pub struct Batch {
    /// A column for each of the first `width` variables.
    columns: Vec<Vec<Bits>>,
    width: usize,
    pub weights: Vec<f64>,
    /// What each has rolled by, once the batch has been played.
    pub distributions: Vec<usize>,
}

impl Batch {
    pub fn load(&mut self, states: &States, chosen: &[StateId]) {
        self.width = states.width();
        self.columns.resize(self.columns.len().max(self.width), Vec::new());
        for (variable, column) in self.columns[..self.width].iter_mut().enumerate() {
            column.clear();
            column.extend(states.values(variable, chosen.iter().copied()));
        }
        self.weights.clear();
        self.weights.extend(chosen.iter().map(|&state| states.weights[state as usize]));
    }

    /// The one state in which all contests start.
    pub fn load_start(&mut self, weight: f64) {
        (self.width, self.weights) = (0, vec![weight]);
    }

    pub fn column(&mut self, variable: usize) -> &mut [Bits] {
        &mut self.columns[variable]
    }
}

impl Solver {
    pub fn new(level: Level) -> Self {
        Self {
            columns: Columns::new(level),
            weights: Vec::with_capacity(LANES),
            runs: Vec::new(),
            batch: Batch::default(),
            scratch: Scratch::default(),
        }
    }

    /// Gives a lane to each of a state's outcomes from the one numbered `first`, as far as there are
    /// lanes, and counts them.
    fn fan_out(&mut self, stage: &Stage, state: usize, distribution: &Distribution, first: usize) -> usize {
        let start = self.weights.len();
        let count = (distribution.values.len() - first).min(LANES - start);
        if let Some(roll) = stage.roll {
            self.columns.column(roll.output)[start..start + count]
                .copy_from_slice(&distribution.values[first..first + count]);
        }
        let (weight, chances) = (self.batch.weights[state], &distribution.chances[first..first + count]);
        self.weights.extend(chances.iter().map(|&chance| share(weight, chance)));
        self.runs.push((state, start + count));
        count
    }

    /// Copies each state's variables to its lanes.
    fn fill_in(&mut self, stage: &Stage) {
        // Runs are short, and whole steps need no loop for a remainder. The next run covers the excess.
        const STEP: usize = 8;
        for (&column, variable) in stage.state.iter().zip(&self.batch.columns) {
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
}

/// What can happen keeps some weight, however little.
#[inline(always)]
pub fn share(weight: f64, chance: f64) -> f64 {
    let share = weight * chance;
    if share > f64::MIN_POSITIVE { share } else { f64::MIN_POSITIVE }
}

/// The work and the room that have been used.
pub struct Costs<'a> {
    pub meter: &'a mut Meter,
    pub bytes: usize,
}

impl Costs<'_> {
    pub fn hold(&mut self, bytes: usize) -> Result<(), Unsolved> {
        self.bytes += bytes;
        if self.bytes > MAX_MEGABYTES * 1_000_000 { Err(Unsolved::TooManyStates) } else { Ok(()) }
    }

    pub fn clear(&mut self, states: &mut States) {
        self.bytes -= states.bytes();
        states.clear();
    }
}

/// Where some lanes go.
#[derive(Clone, Copy)]
pub enum Target {
    /// By its position among the stage's.
    Route(usize),
    Counter(usize),
}

/// Some lanes on their way into a set of states.
pub struct Arrivals<'a, 'm> {
    /// How many lanes the batch has had before these.
    pub earlier: usize,
    mask: Input<'a, Bits>,
    values: SmallVec<Input<'a, Bits>, 16>,
    weights: &'a [f64],
    scratch: &'a mut Scratch,
    costs: &'a mut Costs<'m>,
}

impl Arrivals<'_, '_> {
    pub fn lanes(&self) -> usize {
        self.weights.len()
    }

    pub fn hold(&mut self, bytes: usize) -> Result<(), Unsolved> {
        self.costs.hold(bytes)
    }

    /// Adds their weights to their states.
    pub fn merge_into(self, states: &mut States) -> Result<(), Unsolved> {
        let weights = self.weights;
        self.find_in(states, |lane, _, weight| *weight += weights[lane])
    }

    /// As [`States::insert`], and charged for.
    pub fn find_in(
        self,
        states: &mut States,
        found: impl FnMut(usize, StateId, &mut f64),
    ) -> Result<(), Unsolved> {
        let (before, bytes, width) = (states.len(), states.bytes(), self.values.len());
        states.insert(self.mask, &self.values, self.weights.len(), self.scratch, found);
        self.costs.hold(states.bytes() - bytes)?;
        // A large table is no longer in the processor's cache.
        let per_lane = width / 2
            + match states.len() {
                ..32_768 => 3,
                32_768..131_072 => 12,
                _ => 30,
            };
        let work = per_lane * self.weights.len() + (16 + width) * (states.len() - before);
        Ok(self.costs.meter.charge(work as u64)?)
    }
}

pub struct Stepper<'a> {
    pub solver: &'a mut Solver,
    pub kernel: &'a Kernel,
    pub stages: &'a [Stage<'a>],
    pub dice: &'a mut DiceCache,
    pub costs: Costs<'a>,
    pub distributions: Distributions,
}

type Receiver<'r> = &'r mut dyn FnMut(Target, Arrivals) -> Result<(), Unsolved>;

impl<'a> Stepper<'a> {
    /// The batch's states as they are.
    pub fn batch_as_arrivals(&mut self) -> Arrivals<'_, 'a> {
        let Solver { batch, scratch, .. } = &mut *self.solver;
        let values = batch.columns[..batch.width].iter().map(|column| Input::Each(column)).collect();
        Arrivals {
            earlier: 0,
            mask: Input::All(1),
            values,
            weights: &batch.weights,
            scratch,
            costs: &mut self.costs,
        }
    }

    /// Takes the batch through a stage. Its lanes come in the order of its states and of their outcomes.
    pub fn play(&mut self, index: usize, receive: Receiver) -> Result<(), Unsolved> {
        let (stage, batch) = (&self.stages[index], &mut self.solver.batch);
        let states = batch.weights.len();
        batch.distributions.clear();
        batch.distributions.resize(states, Distributions::NO_ROLL);
        if let Some(roll) = stage.roll {
            let roll = Roll::new(roll, index, &stage.state, &batch.columns);
            for (state, distribution) in batch.distributions.iter_mut().enumerate() {
                *distribution = self.distributions.find(&roll, state, self.dice, self.costs.meter)?;
            }
        }
        self.solver.columns.make_room(self.kernel.columns);
        self.solver.weights.clear();
        self.solver.runs.clear();
        let mut earlier = 0;
        for state in 0..states {
            let (distribution, mut done) = (self.solver.batch.distributions[state], 0);
            while done < self.distributions[distribution].values.len() {
                done += self.solver.fan_out(stage, state, &self.distributions[distribution], done);
                if self.solver.weights.len() == LANES {
                    self.advance(stage, earlier, receive)?;
                    earlier += LANES;
                }
            }
        }
        self.advance(stage, earlier, receive)
    }

    /// Runs the stage on the lanes in use, and hands them on.
    fn advance(&mut self, stage: &Stage, earlier: usize, receive: Receiver) -> Result<(), Unsolved> {
        let lanes = self.solver.weights.len();
        if lanes == 0 {
            return Ok(());
        }
        self.solver.fill_in(stage);
        let Solver { columns, weights, runs, scratch, .. } = &mut *self.solver;
        columns.lanes = lanes;
        let singly =
            stage.instructions.iter().filter(|step| matches!(step.action, Action::Apply(..))).count();
        let per_lane = 1 + (stage.instructions.len() + stage.state.len()) / 8 + 12 * singly;
        self.costs.meter.charge((per_lane * lanes + 12 * stage.instructions.len() + 200) as u64)?;
        let mut hand_on = |columns: &Columns<Bits>, target, mask, values: &[Operand]| {
            let (mask, values) =
                (columns.input(mask), values.iter().map(|&value| columns.input(value)).collect());
            receive(target, Arrivals { earlier, mask, values, weights, scratch, costs: &mut self.costs })
        };
        let mut instructions = stage.instructions;
        while let [tally, rest @ ..] = columns.run(self.kernel, instructions).map_err(Unsolved::Halted)? {
            let Action::Tally(counter) = tally.action else { unreachable!("a stage has no roll inside it") };
            hand_on(columns, Target::Counter(counter as usize), tally.inputs[0], &tally.inputs[1..])?;
            instructions = rest;
        }
        for (position, route) in stage.routes.iter().enumerate() {
            hand_on(columns, Target::Route(position), route.mask, &route.values)?;
        }
        weights.clear();
        runs.clear();
        Ok(())
    }
}
