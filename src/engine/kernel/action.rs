//! What an instruction can do.

#![deny(clippy::wildcard_enum_match_arm)]

use crate::engine::dice::QueryShape;
use crate::engine::lanes::Arithmetic;
use crate::lang::program::{Fault, Op, Site};

/// Each variant's comment starts with its inputs. Truths are 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// `a, b`.
    Arithmetic(Arithmetic),
    /// `a, b`. As above, where the result may not fit a 16-bit lane.
    Guarded(Arithmetic),
    /// `condition, yes, no`.
    Select,
    /// `index`.
    Lookup(u32),
    /// `mask, a, b`. Any other operation, a lane at a time.
    Apply(Op, Site),
    /// `mask, value`. Stops the run unless the fault allows the value.
    Check(Fault, Site),
    /// `mask`. Stops the run with the error of one of the cell's fixed parts.
    Raise(u32),
    /// `row`, and a number that tells it from others like it. A draw from one of the kernel's tables.
    Draw(u32),
    /// `mask`, then a query's arguments. A roll whose distribution is found as the kernel runs.
    Roll(QueryShape),
    /// `mask`, then the arguments of two queries. The sum or the difference of two rolls, which
    /// fans an exact state out far less than one after the other.
    Rolls(Pair),
    /// `mask, value`. Counts it in one of the kernel's counters.
    Tally(u32),
    /// A block's input. It is no instruction, and occurs only while compiling.
    Phi,
    /// One of the kernel's uniforms. It too occurs only while compiling.
    Uniform,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pair {
    pub shapes: [QueryShape; 2],
    /// How many of the arguments are the first query's.
    pub split: u32,
    pub subtracts: bool,
}

/// What an action does besides giving a value, and so how it may be moved or dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It is dropped if nothing reads it, and may go anywhere after its inputs.
    None,
    /// It is dropped if nothing reads it, but keeps its order among its kind and is never folded.
    Random,
    /// It stays, and keeps its order among its kind: a later one may fail only because an earlier one did.
    MayStop,
    /// It stays.
    Counts,
}

impl Effect {
    /// Whether an action stays though nothing reads its value.
    pub fn is_observable(self) -> bool {
        match self {
            Self::MayStop | Self::Counts => true,
            Self::None | Self::Random => false,
        }
    }
}

impl Action {
    pub fn effect(self) -> Effect {
        match self {
            Self::Arithmetic(_)
            | Self::Guarded(_)
            | Self::Select
            | Self::Lookup(_)
            | Self::Phi
            | Self::Uniform => Effect::None,
            Self::Draw(_) | Self::Roll(_) | Self::Rolls(_) => Effect::Random,
            Self::Apply(..) | Self::Check(..) | Self::Raise(_) => Effect::MayStop,
            Self::Tally(_) => Effect::Counts,
        }
    }

    /// Whether it leaves a value in its output.
    pub fn gives_value(self) -> bool {
        match self {
            Self::Check(..) | Self::Raise(_) | Self::Tally(_) => false,
            Self::Arithmetic(_)
            | Self::Guarded(_)
            | Self::Select
            | Self::Lookup(_)
            | Self::Apply(..)
            | Self::Draw(_)
            | Self::Roll(_)
            | Self::Rolls(_)
            | Self::Phi
            | Self::Uniform => true,
        }
    }

    /// Whether it can have so many inputs.
    pub fn takes(self, inputs: usize) -> bool {
        match self {
            Self::Phi | Self::Uniform => inputs == 0,
            Self::Lookup(_) | Self::Raise(_) => inputs == 1,
            Self::Arithmetic(_) | Self::Guarded(_) | Self::Check(..) | Self::Draw(_) | Self::Tally(_) => {
                inputs == 2
            }
            Self::Select | Self::Apply(..) => inputs == 3,
            Self::Roll(shape) => shape.takes(inputs.saturating_sub(1)),
            Self::Rolls(Pair { shapes: [first, second], split, .. }) => {
                first.takes(split as usize) && second.takes(inputs.saturating_sub(1 + split as usize))
            }
        }
    }
}
