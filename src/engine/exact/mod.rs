//! The exact engine: the same kernel, with a weighted state in each lane in place of a contest.
//! A roll fans each state out, variables that are no longer needed drop away, and equal states merge.
//!
//! Where no state can come twice, states are played and forgotten. A loop in which one can is given a
//! [graph] of its states, whose cycles are solved outright.

mod absorption;
mod circulation;
pub mod components;
pub mod distributions;
pub mod elimination;
mod graph;
mod loops;
mod magnitudes;
mod rounds;
pub mod stages;
mod stepping;
pub mod unfollowed;

use std::collections::BTreeSet;

use self::distributions::Distributions;
use self::loops::Loop;
use self::rounds::Rounds;
use self::stages::stages;
use self::stepping::{Costs, Stepper, Target};
pub use self::stepping::{MAX_MEGABYTES, Solver};
use self::unfollowed::{CERTAIN, Unfollowed};
use super::columns::Halt;
use super::dice::{Depth, DiceCache, Meter, OverBudget};
use super::kernel::Kernel;
use super::lanes::LANES;
use super::states::{StateId, States};
use crate::lang::program::Bits;

/// The most values that a measure may take.
const MAX_VALUES: usize = 1_000_000;

pub struct Solution {
    /// One for each of the kernel's counters, with the one variable that it counts.
    counters: Vec<States>,
    pub unfollowed: Unfollowed,
}

impl Solution {
    pub fn counted(&self, counter: usize) -> impl Iterator<Item = (Bits, f64)> {
        let states = &self.counters[counter];
        states.values(0, 0..states.len() as StateId).zip(states.weights.iter().copied())
    }

    /// Turns weights into chances. One too small for an `f64` to hold well is as good as unfollowed.
    fn in_chances(mut self) -> Self {
        for weight in self.counters.iter_mut().flat_map(|counter| &mut counter.weights) {
            *weight /= CERTAIN;
            if *weight < f64::MIN_POSITIVE {
                *weight = weight.next_up();
                self.unfollowed.add_share(CERTAIN, 0.0_f64.next_up());
            }
        }
        self
    }
}

pub enum Unsolved {
    Halted(Halt),
    TooMuchWork,
    TooManyStates,
    TooManyValues,
    /// Its loops went round more often than a contest may, though perhaps no one contest did.
    Overran,
    /// A graph cannot show that its loop ends within the limit on passes. It stays within this module.
    NotByGraph,
}

impl From<OverBudget> for Unsolved {
    fn from(_: OverBudget) -> Self {
        Self::TooMuchWork
    }
}

impl Solver {
    pub fn solve(
        &mut self,
        kernel: &Kernel,
        depth: Depth,
        dice: &mut DiceCache,
        meter: &mut Meter,
    ) -> Result<Solution, Unsolved> {
        let (stages, starts) = stages(kernel, meter)?;
        let mut loops = loops::recurring(kernel);
        loop {
            let mut work = Work {
                stepper: Stepper {
                    solver: self,
                    kernel,
                    stages: &stages,
                    dice,
                    costs: Costs { meter, bytes: 0 },
                    distributions: Distributions::new(stages.len(), depth),
                },
                starts: &starts,
                waiting: stages.iter().map(|stage| States::new(stage.state.len())).collect(),
                ready: BTreeSet::new(),
                rounds: Rounds::new(kernel.safe_rounds),
                counters: (0..kernel.counters).map(|_| States::new(1)).collect(),
                unfollowed: Unfollowed::new(depth),
            };
            // Without graphs, less is held, passes are counted one by one, and errors are met by their chance.
            match work.run(&loops) {
                Ok(()) => {
                    return Ok(Solution { counters: work.counters, unfollowed: work.unfollowed }.in_chances());
                }
                Err(Unsolved::NotByGraph | Unsolved::TooManyStates) if !loops.is_empty() => loops.clear(),
                Err(Unsolved::Halted(_)) if work.rounds.has_solved_cycles() => loops.clear(),
                Err(unsolved) => return Err(unsolved),
            }
        }
    }
}

struct Work<'a> {
    stepper: Stepper<'a>,
    /// The first stage of each block.
    starts: &'a [usize],
    /// For each stage.
    waiting: Vec<States>,
    /// The stages for which states are waiting.
    ready: BTreeSet<usize>,
    rounds: Rounds,
    counters: Vec<States>,
    unfollowed: Unfollowed,
}

impl Work<'_> {
    fn run(&mut self, loops: &[Loop]) -> Result<(), Unsolved> {
        let stages = self.stepper.stages;
        self.rounds.check()?;
        self.stepper.solver.batch.load_start(CERTAIN);
        self.stepper.batch_as_arrivals().merge_into(&mut self.waiting[0])?;
        self.ready.insert(0);
        let mut spares: Vec<_> = stages.iter().map(|stage| States::new(stage.state.len())).collect();
        // Earlier stages go first, so that all that can merge into a later one has done so.
        while let Some(index) = self.ready.pop_first() {
            let states = &mut spares[index];
            std::mem::swap(states, &mut self.waiting[index]);
            match loops.binary_search_by_key(&index, |repeat| self.starts[repeat.blocks.start]) {
                Ok(found) => circulation::circulate(self, &loops[found], states)?,
                Err(_) => self.play(index, states)?,
            }
            self.stepper.costs.clear(states);
        }
        Ok(())
    }

    /// Takes states through one stage, and hands them on.
    fn play(&mut self, index: usize, states: &States) -> Result<(), Unsolved> {
        let stage = &self.stepper.stages[index];
        let mut followed: Vec<_> = (0..states.len() as StateId).collect();
        if stage.is_open_ended {
            let least = self.unfollowed.least_followed(states.weights.iter().copied(), 1.0);
            let unlikely = followed.extract_if(.., |state| states.weights[*state as usize] < least);
            let unlikely: Vec<_> = unlikely.map(|state| (state, states.weights[state as usize])).collect();
            self.unfollowed.leave(stage.block, states, &unlikely, []);
        }
        for batch in followed.chunks(LANES) {
            self.stepper.solver.batch.load(states, batch);
            self.stepper.play(index, &mut |target, arrivals| match target {
                Target::Route(route) => {
                    let next = stage.routes[route].target;
                    let was_empty = self.waiting[next].len() == 0;
                    arrivals.merge_into(&mut self.waiting[next])?;
                    self.ready.extend((was_empty && self.waiting[next].len() > 0).then_some(next));
                    Ok(())
                }
                Target::Counter(counter) => {
                    arrivals.merge_into(&mut self.counters[counter])?;
                    if self.counters[counter].len() > MAX_VALUES {
                        Err(Unsolved::TooManyValues)
                    } else {
                        Ok(())
                    }
                }
            })?;
            let Stepper { solver, distributions, .. } = &self.stepper;
            for (&weight, &distribution) in solver.batch.weights.iter().zip(&solver.batch.distributions) {
                self.unfollowed.add_share(weight, distributions[distribution].lost);
            }
        }
        if stage.leads_back { self.rounds.count_one() } else { Ok(()) }
    }
}
