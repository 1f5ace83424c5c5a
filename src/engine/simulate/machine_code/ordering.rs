//! Putting steps in an order that needs few registers.
//!
//! Rules go through a list once for each thing that they do with it, so that in their order every entry's
//! value is put away and fetched again each time. Here a step follows the one that makes it ready, and
//! those passes become one.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::steps::{Step, Vector};

struct Ordering<'a> {
    steps: &'a [Step],
    /// For each step: those that read it and are needed, the last first.
    readers: Vec<SmallVec<Vector, 4>>,
    /// Whether it waits for its only reader, since taking it sooner would free no register.
    waits: Vec<bool>,
    /// The step that fetches each column.
    fetches: FxHashMap<usize, Vector>,
    /// For each step that has been taken: its place in `ordered`.
    places: Vec<Option<Vector>>,
    ordered: Vec<Step>,
}

/// Leaves out the steps that no store needs.
pub fn ordered(steps: &[Step]) -> Vec<Step> {
    let mut readers = vec![SmallVec::<Vector, 4>::new(); steps.len()];
    let mut needed = Vec::new();
    for (at, step) in (0..steps.len() as Vector).zip(steps).rev() {
        if matches!(step, Step::Store(..)) || !readers[at as usize].is_empty() {
            step.inputs().for_each(|input| readers[input as usize].push(at));
            needed.push(at);
        }
    }
    let is_constant = |step: Vector| matches!(steps[step as usize], Step::Constant(_));
    let waits = (0..).zip(steps).zip(&readers).map(|((at, step), own)| {
        let is_read_later = |input| is_constant(input) || readers[input as usize][0] != at;
        own.len() == 1 && step.inputs().next().is_some() && step.inputs().all(is_read_later)
    });
    let mut ordering = Ordering {
        steps,
        waits: waits.collect(),
        readers,
        fetches: FxHashMap::default(),
        places: vec![None; steps.len()],
        ordered: Vec::with_capacity(needed.len()),
    };
    // Columns and constants cost nothing until they are read.
    for &at in needed.iter().rev().filter(|&&at| steps[at as usize].inputs().next().is_none()) {
        if let Step::Column(column) = steps[at as usize] {
            ordering.fetches.insert(column, at);
        }
        ordering.take(at);
    }
    for &at in needed.iter().rev() {
        if !ordering.waits[at as usize] {
            ordering.take_with_followers(at);
        }
    }
    ordering.ordered
}

impl Ordering<'_> {
    fn take_with_followers(&mut self, first: Vector) {
        let mut candidates = vec![first];
        while let Some(step) = candidates.pop() {
            if !self.is_taken(step) && (step == first || self.is_ready(step)) {
                self.take(step);
                let past_waiting = |&reader: &Vector| match self.waits[reader as usize] {
                    true => self.readers[reader as usize][0],
                    false => reader,
                };
                candidates.extend(self.readers[step as usize].iter().map(past_waiting));
            }
        }
    }

    fn is_taken(&self, step: Vector) -> bool {
        self.places[step as usize].is_some()
    }

    /// A step's inputs, and for a store also the readers of what its column held.
    fn earlier(&self, step: Vector) -> impl Iterator<Item = Vector> {
        let step = self.steps[step as usize];
        let fetch = if let Step::Store(column, _) = step { self.fetches.get(&column) } else { None };
        step.inputs().chain(fetch.into_iter().flat_map(|&fetch| self.readers[fetch as usize].iter().copied()))
    }

    fn is_ready(&self, step: Vector) -> bool {
        let is_at_hand = |other| self.is_taken(other) || self.waits[other as usize] && self.is_ready(other);
        self.earlier(step).filter(|&other| other != step).all(is_at_hand)
    }

    fn take(&mut self, step: Vector) {
        let waiting: SmallVec<Vector, 4> =
            self.earlier(step).filter(|&other| other != step && !self.is_taken(other)).collect();
        for other in waiting {
            if !self.is_taken(other) {
                self.take(other);
            }
        }
        let placed = self.steps[step as usize]
            .with_inputs(|input| self.places[input as usize].expect("its inputs have been taken"));
        self.places[step as usize] = Some(self.ordered.len() as Vector);
        self.ordered.push(placed);
    }
}
