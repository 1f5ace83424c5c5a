//! Measures that follow from an earlier one, as a distance does from the margin of a miss. Such a
//! measure is read from the other's count, so a simulation neither works it out nor carries it.

use std::collections::BTreeMap;

use super::bounds::span_after;
use super::graph::Graph;
use super::val::Val;
use super::{Compiler, Target, measure_place};
use crate::engine::kernel::Operand;
use crate::engine::span::Span;
use crate::lang::program::Bits;

/// How many measures back a leader is looked for.
const NEAR: usize = 3;
/// Of a leader. The follower is worked out for each, wherever it is measured.
const MOST_VALUES: Bits = 64;
/// The most operations in a row from a leader to its follower.
const FARTHEST: usize = 5;

#[derive(Clone, Default)]
pub enum Following {
    #[default]
    Unmeasured,
    /// Wherever it has been measured so far, it has had these values for those of its leader.
    Leader(usize, BTreeMap<Bits, Bits>),
    Nobody,
}

impl Compiler<'_> {
    /// Takes note that a measure has just been given its value on this path.
    pub(super) fn note_following(&mut self, measure: usize) {
        if self.target != Target::Simulate {
            return;
        }
        for later in (measure + 1..self.following.len()).take(NEAR) {
            let follows = matches!(self.following[later], Following::Leader(leader, _) if leader == measure);
            if follows && !self.state[measure_place(later) + 1].val().is(false) {
                self.following[later] = Following::Nobody;
            }
        }
        let follow = |(leader, mut known): (usize, BTreeMap<Bits, Bits>)| {
            let [own, led, is_led] =
                [measure_place(measure), measure_place(leader), measure_place(leader) + 1]
                    .map(|place| self.state[place].val());
            let is_few = is_led.is(true) && led.table.is_none() && led.span.count() <= MOST_VALUES;
            for number in is_few.then_some(led.span.low..=led.span.high)? {
                let value = self.graph.value_if(own, led, number)?;
                (*known.entry(number).or_insert(value) == value).then_some(())?;
            }
            Some(Following::Leader(leader, known))
        };
        let following = match std::mem::take(&mut self.following[measure]) {
            Following::Unmeasured => {
                (0..measure).rev().take(NEAR).find_map(|leader| follow((leader, BTreeMap::new())))
            }
            Following::Leader(leader, known) => follow((leader, known)),
            Following::Nobody => None,
        };
        self.following[measure] = following.unwrap_or(Following::Nobody);
    }

    /// At the end of the contest: a measure as a table of its leader, if it has one.
    pub(super) fn as_follower(&mut self, measure: usize) -> Option<Val> {
        let Following::Leader(leader, known) = &self.following[measure] else { return None };
        // Any value will do where the leader comes without it.
        let (led, any) = (self.state[measure_place(*leader)].val(), known.values().next()?);
        led.table
            .is_none()
            .then(|| self.graph.mapped(led, |number| Some(*known.get(&number).unwrap_or(any))))?
    }
}

impl Graph {
    /// What `val` is when `other` is this number, if nothing else has a say in it.
    fn value_if(&self, val: Val, other: Val, number: Bits) -> Option<Bits> {
        let index =
            self.span_if(val.index().operand(), (other.operand(), number), FARTHEST).overlap(val.span)?;
        self.span(Val { span: index, ..val }).known()
    }

    fn span_if(&self, operand: Operand, given: (Operand, Bits), depth: usize) -> Span {
        match operand {
            Operand::Constant(bits) => Span::only(bits),
            _ if operand == given.0 => Span::only(given.1),
            Operand::Column(_) if depth == 0 => Span::ANY,
            Operand::Column(node) => {
                let node = &self.nodes[node as usize];
                span_after(node.action, &self.lookups, |input| {
                    self.span_if(node.inputs[input], given, depth - 1)
                })
            }
        }
    }
}
