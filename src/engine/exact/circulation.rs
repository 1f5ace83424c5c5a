//! Taking weight through a loop on the graph of its states.
//!
//! Weight goes forward stage by stage, and the graph grows where enough of it comes. If it keeps coming round to
//! states that have been played, it waits there until nothing else can move, and is taken through all cycles at once.
//!
//! If the loop has a counter, that is done for each of its values in turn, each a *level*. The graph holds
//! one value, the *base*, which stands for the level at hand. A state at the loop's start with another value
//! is never played: its weight goes on to a later level.

use std::collections::BTreeMap;

use super::graph::Graph;
use super::loops::{Counter, Loop};
use super::rounds::Rounds;
use super::{Unsolved, Work};
use crate::engine::lanes::LANES;
use crate::engine::states::{StateId, States};
use crate::lang::program::Bits;

/// The place at which a pass starts.
const HEAD: usize = 0;
/// Solving cycles costs about as much as passing weight through the whole graph this often. So it is done
/// only once that has not been enough.
const PASSES_BEFORE_SOLVING: usize = 3;
/// Weight that is on its first way through is far less than all that will come. So each time that a graph
/// has proved too small, it grows on to states that are this much less likely, down to a limit.
const BOLDER: f64 = 1e-2;
const BOLDEST: f64 = 1e-12;
/// A graph of more states than this is dropped when a level has used less than a quarter of it.
const MOST_IDLE: usize = 2_048;

/// What waits for a level.
struct Level {
    /// States at the head, which have the base.
    weights: Vec<(StateId, f64)>,
    rounds: Rounds,
}

struct Circulation<'w, 'a> {
    work: &'w mut Work<'a>,
    counter: Option<&'w Counter>,
    graph: Graph,
    base: Bits,
    /// By the counter's value times its direction.
    levels: BTreeMap<Bits, Level>,
    /// For the first states at the head: the one that is the same but has the base, and how far off that is.
    at_base: Vec<(StateId, Bits)>,
    /// For each place: whether loops lead back to it, and whether it has had weight at this level.
    is_head: Vec<bool>,
    has_run: Vec<bool>,
    /// Weight that is set aside, with its place: at states that have been played, and at those that it is too little for.
    come_round: Vec<(usize, StateId, f64)>,
    unlikely: Vec<(usize, StateId, f64)>,
    has_cycles: bool,
    /// How many states have had weight at this level.
    used: usize,
    taken: Vec<(StateId, f64)>,
}

/// Takes the states that have entered a loop to the stages after it.
pub fn circulate(work: &mut Work, repeat: &Loop, entered: &States) -> Result<(), Unsolved> {
    let (all, stages) =
        (work.stepper.stages, work.starts[repeat.blocks.start]..work.starts[repeat.blocks.end]);
    let mut is_head = vec![false; stages.len()];
    for stage in stages.clone() {
        let back = all[stage].routes.iter().filter(|route| (stages.start..=stage).contains(&route.target));
        back.for_each(|route| is_head[route.target - stages.start] = true);
    }
    let mut circulation = Circulation {
        counter: repeat.counter.as_ref(),
        graph: Graph::new(all, stages),
        base: 0,
        levels: BTreeMap::new(),
        at_base: Vec::new(),
        has_run: is_head.clone(),
        is_head,
        come_round: Vec::new(),
        unlikely: Vec::new(),
        has_cycles: false,
        used: 0,
        taken: Vec::new(),
        work,
    };
    circulation.enter(entered)?;
    circulation.run()
}

impl Circulation<'_, '_> {
    fn direction(&self) -> Bits {
        self.counter.map_or(1, |counter| counter.direction)
    }

    fn counts(&self, states: &States, chosen: &[StateId]) -> Vec<Bits> {
        let values = |counter: &Counter| states.values(counter.input, chosen.iter().copied()).collect();
        self.counter.map_or_else(|| vec![0; chosen.len()], values)
    }

    /// The states at the head that are the `chosen` of `states` but for having the base. `None` is the head itself.
    fn rebased(&mut self, states: Option<&States>, chosen: &[StateId]) -> Result<Vec<StateId>, Unsolved> {
        let (stepper, mut found) = (&mut self.work.stepper, Vec::with_capacity(chosen.len()));
        for batch in chosen.chunks(LANES) {
            stepper.solver.batch.load(states.unwrap_or(&self.graph.states[HEAD]), batch);
            self.counter
                .into_iter()
                .for_each(|counter| stepper.solver.batch.column(counter.input).fill(self.base));
            stepper
                .batch_as_arrivals()
                .find_in(&mut self.graph.states[HEAD], |_, state, _| found.push(state))?;
        }
        Ok(found)
    }

    /// Has weights wait for the level with this count.
    fn schedule(&mut self, count: Bits, weights: impl Iterator<Item = (StateId, f64)>) {
        let (key, rounds) = (count * self.direction(), self.work.rounds);
        let usual = weights.size_hint().1.unwrap_or(0);
        let level =
            self.levels.entry(key).or_insert_with(|| Level { weights: Vec::with_capacity(usual), rounds });
        level.rounds = level.rounds.either(rounds);
        level.weights.extend(weights);
    }

    fn enter(&mut self, entered: &States) -> Result<(), Unsolved> {
        let all: Vec<_> = (0..entered.len() as StateId).collect();
        let (counts, direction) = (self.counts(entered, &all), self.direction());
        self.base = counts.iter().copied().min_by_key(|count| count * direction).unwrap_or(0);
        let states = self.rebased(Some(entered), &all)?;
        for ((count, state), &weight) in counts.into_iter().zip(states).zip(&entered.weights) {
            self.schedule(count, [(state, weight)].into_iter());
        }
        Ok(())
    }

    fn run(mut self) -> Result<(), Unsolved> {
        let mut most_rounds = self.work.rounds;
        while let Some(&key) = self.levels.keys().next() {
            let (count, nodes) = (key * self.direction(), self.graph.nodes());
            let is_idle = self.used > 0 && nodes > MOST_IDLE.max(4 * self.used);
            if is_idle || self.counter.is_some_and(|counter| !counter.is_alike(self.base, count)) {
                self.start_afresh(count)?;
            }
            let Level { weights, rounds } = self.levels.remove(&key).expect("it is the first");
            weights.into_iter().for_each(|(state, weight)| self.graph.add(HEAD, state, weight));
            self.work.rounds = rounds;
            self.play_level(count)?;
            most_rounds = most_rounds.either(self.work.rounds);
        }
        self.graph.clear(&mut self.work.stepper.costs);
        self.work.rounds = most_rounds;
        most_rounds.check()
    }

    /// Drops the graph, but for the states that wait for a level.
    fn start_afresh(&mut self, base: Bits) -> Result<(), Unsolved> {
        let empty = States::new(self.graph.states[HEAD].width());
        let mut old = std::mem::replace(&mut self.graph.states[HEAD], empty);
        self.graph.clear(&mut self.work.stepper.costs);
        self.at_base.clear();
        self.base = base;
        let waiting: Vec<_> =
            self.levels.values().flat_map(|level| &level.weights).map(|&(state, _)| state).collect();
        let states = self.rebased(Some(&old), &waiting)?;
        let waiting = self.levels.values_mut().flat_map(|level| &mut level.weights);
        waiting.zip(states).for_each(|((waiting, _), state)| *waiting = state);
        self.work.stepper.costs.clear(&mut old);
        Ok(())
    }

    fn play_level(&mut self, count: Bits) -> Result<(), Unsolved> {
        self.has_run.fill(false);
        self.used = 0;
        let mut caution = 1.0;
        self.sweep(count, caution)?;
        while !self.come_round.is_empty() {
            let Work { stepper, unfollowed, rounds, .. } = &mut *self.work;
            unfollowed.take_back(self.unlikely.iter().map(|&(.., weight)| weight).sum());
            let set_aside = self.come_round.drain(..).chain(self.unlikely.drain(..));
            set_aside.for_each(|(place, state, weight)| self.graph.add(place, state, weight));
            self.used += self.graph.solve_cycles(stepper, unfollowed, rounds)?;
            self.has_cycles = true;
            let is_enough = self.unplayed_weight() <= self.work.unfollowed.may_leave();
            caution = if is_enough { 1.0 } else { (caution * BOLDER).max(BOLDEST) };
            self.sweep(count, caution)?;
        }
        self.unlikely.sort_by_key(|&(place, ..)| place);
        for left in std::mem::take(&mut self.unlikely).chunk_by(|a, b| a.0 == b.0) {
            let weights: Vec<_> = left.iter().map(|&(_, state, weight)| (state, weight)).collect();
            self.leave_unfollowed(left[0].0, &weights, count);
        }
        self.hand_out(count)
    }

    fn is_worth_solving(&self) -> bool {
        self.has_cycles || self.used > PASSES_BEFORE_SOLVING * self.graph.nodes()
    }

    /// The weight that waits in the loop at this level.
    fn unplayed_weight(&self) -> f64 {
        let at = |place: usize| {
            let (states, waiting) = (&self.graph.states[place], &self.graph.waiting[place]);
            let counts =
                if place == HEAD { self.counts(states, waiting) } else { vec![self.base; waiting.len()] };
            let here = waiting.iter().zip(counts).filter(|&(_, count)| count == self.base);
            here.map(|(&state, _)| states.weights[state as usize]).sum::<f64>()
        };
        (0..self.graph.stages.len()).map(at).sum()
    }

    /// Moves weight on until all of it has left the level, or has been set aside.
    fn sweep(&mut self, count: Bits, caution: f64) -> Result<(), Unsolved> {
        let (mut from, mut taken) = (HEAD, std::mem::take(&mut self.taken));
        while let Some(place) =
            (from..self.graph.stages.len()).find(|&place| !self.graph.waiting[place].is_empty())
        {
            let stage = &self.work.stepper.stages[self.graph.stages.start + place];
            self.graph.take(place, &mut taken);
            let has_run = std::mem::replace(&mut self.has_run[place], true);
            if place == HEAD && has_run {
                self.put_off_later_levels(&mut taken, count)?;
            }
            if self.is_head[place] && has_run && self.is_worth_solving() {
                let played = taken.extract_if(.., |&mut (state, _)| self.graph.is_played(place, state));
                self.come_round.extend(played.map(|(state, weight)| (place, state, weight)));
            }
            if stage.is_open_ended && !taken.is_empty() {
                let least =
                    self.work.unfollowed.least_followed(taken.iter().map(|&(_, weight)| weight), caution);
                let unlikely = taken.extract_if(.., |&mut (_, weight)| weight < least);
                if place == HEAD && !has_run {
                    let unlikely: Vec<_> = unlikely.collect();
                    self.leave_unfollowed(place, &unlikely, count);
                } else {
                    self.unlikely.extend(unlikely.map(|(state, weight)| (place, state, weight)));
                }
            }
            self.used += taken.len();
            self.graph.pass_on(place, &taken, &mut self.work.stepper, &mut self.work.unfollowed)?;
            if stage.leads_back && !taken.is_empty() {
                self.work.rounds.count_one()?;
            }
            from = self.graph.first_after(place);
        }
        self.taken = taken;
        Ok(())
    }

    /// Takes out of `weights`, which are at the head, those whose counter has moved.
    fn put_off_later_levels(
        &mut self,
        weights: &mut Vec<(StateId, f64)>,
        count: Bits,
    ) -> Result<(), Unsolved> {
        if self.counter.is_none() {
            return Ok(());
        }
        while self.at_base.len() < self.graph.states[HEAD].len() {
            let new: Vec<_> =
                (self.at_base.len() as StateId..self.graph.states[HEAD].len() as StateId).collect();
            let (counts, states) = (self.counts(&self.graph.states[HEAD], &new), self.rebased(None, &new)?);
            self.at_base
                .extend(states.into_iter().zip(counts).map(|(state, count)| (state, count - self.base)));
        }
        let at_base = std::mem::take(&mut self.at_base);
        let step_of = |state: StateId| at_base[state as usize].1;
        while let Some(step) = weights.iter().map(|&(state, _)| step_of(state)).find(|&step| step != 0) {
            let moved = weights.extract_if(.., |&mut (state, _)| step_of(state) == step);
            self.schedule(count + step, moved.map(|(state, weight)| (at_base[state as usize].0, weight)));
        }
        self.at_base = at_base;
        Ok(())
    }

    fn leave_unfollowed(&mut self, place: usize, weights: &[(StateId, f64)], count: Bits) {
        let block = self.work.stepper.stages[self.graph.stages.start + place].block;
        let moved = self.counter.into_iter().flat_map(|counter| counter.held_in(block));
        let shifts = moved.map(|variable| (variable, count - self.base));
        self.work.unfollowed.leave(block, &self.graph.states[place], weights, shifts);
    }

    /// Hands the weight that has left the loop to the stages that it leads to.
    fn hand_out(&mut self, count: Bits) -> Result<(), Unsolved> {
        let Work { stepper, waiting, ready, .. } = &mut *self.work;
        for (place, &(stage, route)) in (self.graph.stages.len()..).zip(&self.graph.ways_out) {
            let (stage, states) = (&stepper.stages[stage], &mut self.graph.states[place]);
            let target = stage.routes[route].target;
            for batch in self.graph.waiting[place].chunks(LANES) {
                stepper.solver.batch.load(states, batch);
                batch.iter().for_each(|&state| states.weights[state as usize] = 0.0);
                for variable in
                    self.counter.into_iter().flat_map(|counter| counter.leaving_by(stage.block, route))
                {
                    stepper
                        .solver
                        .batch
                        .column(variable)
                        .iter_mut()
                        .for_each(|value| *value += count - self.base);
                }
                stepper.batch_as_arrivals().merge_into(&mut waiting[target])?;
                ready.insert(target);
            }
            self.graph.waiting[place].clear();
        }
        Ok(())
    }
}
