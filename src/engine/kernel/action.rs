//! What an instruction can do.

#![deny(clippy::wildcard_enum_match_arm)]

use super::Operand;
use crate::engine::dice::QueryShape;
use crate::engine::lanes::{Arithmetic, Lookup};
use crate::engine::span::NARROW_LIMIT;
use crate::lang::program::{Fault, Op, Site};

/// Each variant's comment starts with its inputs. Truths are 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// `a, b`.
    Arithmetic(Arithmetic),
    /// `a, b`. As above, where the result may not fit a 16-bit lane. For bytes, see [`Instruction::action_in`](super::Instruction::action_in).
    Guarded(Arithmetic),
    /// `condition, yes, no`.
    Select,
    /// `index`.
    Lookup(u32),
    /// `index, first`, then the entries from the index `first` on.
    Pick,
    /// `index, first, value`, then the entries from the index `first` on. It changes the indexed entry's
    /// column, if there is one. While compiling it has one entry, and gives what that becomes.
    Put,
    /// `mask, a, b`. Any other operation.
    Apply(Op, Site),
    /// `mask, value`. Stops the run unless the fault allows the value.
    Check(Fault, Site),
    /// `mask`. Stops the run with the error of one of the cell's fixed parts.
    Raise(u32),
    /// `row`, and a number that tells it from others like it. A draw from one of the kernel's tables.
    Draw(u32),
    /// A number that tells it from others like it. The face of one die with so many sides, which are few.
    Die(u8),
    /// A number that tells it from others like it. Sixteen random bits.
    RandomBits,
    /// `sides, coarse, fine`. The face of one die, from two lots of random bits.
    Face,
    /// `mask`, then a query's arguments. A roll whose distribution is found as the kernel runs.
    Roll(QueryShape),
    /// `mask`, then the arguments of two queries. The sum or the difference of two rolls, which
    /// fans an exact state out far less than one after the other.
    Rolls(Pair),
    /// `mask`, then as the operation says.
    Pile(PileOp),
    /// `mask, value`. Counts it in one of the kernel's counters.
    Tally(u32),
    /// `mask`, then what one of the kernel's decisions reads. The code of the option that the kernel's policy takes.
    Decide(u32),
    /// As above, where the solver of best play tries each option.
    Choose(u32),
    /// `mask, value`. Gives it to the solver of best play, as one of the kernel's rewards.
    Earn(u32),
    /// A block's input. It is no instruction, and occurs only while compiling.
    Phi,
    /// One of the kernel's uniforms. It too occurs only while compiling.
    Uniform,
}

/// A pile is the order of a deck's cards. It lies outside the columns, at a *seat* that one contest has at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PileOp {
    /// Gives a seat that is free.
    Take,
    /// `seat, side, size`. Gives the card at `side`, from 1, and swaps it with the last of the `size` that are left.
    Deal { pile: u16, cards: u16 },
    /// `seat`.
    Return,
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
    /// It stays, and keeps its order among its kind: a later one may fail only because an earlier one did, or read what that has changed.
    MayStop,
    /// It stays.
    Counts,
    /// It stays, and keeps its order with what is random or counts.
    Chooses,
}

impl Effect {
    /// Whether an action stays though nothing reads its value.
    pub fn is_observable(self) -> bool {
        match self {
            Self::MayStop | Self::Counts | Self::Chooses => true,
            Self::None | Self::Random => false,
        }
    }

    /// Whether a state can go on from it in several ways.
    pub fn forks(self) -> bool {
        matches!(self, Self::Random | Self::Chooses)
    }
}

impl Action {
    pub fn effect(self) -> Effect {
        match self {
            Self::Arithmetic(_)
            | Self::Guarded(_)
            | Self::Select
            | Self::Lookup(_)
            | Self::Pick
            | Self::Put
            | Self::Face
            | Self::Phi
            | Self::Uniform => Effect::None,
            Self::Draw(_) | Self::Die(_) | Self::RandomBits | Self::Roll(_) | Self::Rolls(_) => {
                Effect::Random
            }
            Self::Apply(..) | Self::Check(..) | Self::Raise(_) | Self::Decide(_) | Self::Pile(_) => {
                Effect::MayStop
            }
            Self::Tally(_) | Self::Earn(_) => Effect::Counts,
            Self::Choose(_) => Effect::Chooses,
        }
    }

    /// Whether its result can be larger than its inputs.
    pub fn can_grow(self) -> bool {
        use Arithmetic::{Add, Multiply, Subtract};
        matches!(self, Self::Guarded(_) | Self::Arithmetic(Add | Subtract | Multiply))
    }

    /// Whether its first input says which lanes it is for.
    pub fn has_mask(self) -> bool {
        self.effect().is_observable() || matches!(self, Self::Roll(_) | Self::Rolls(_))
    }

    /// Whether it leaves a value in its output.
    pub fn gives_value(self) -> bool {
        match self {
            Self::Check(..) | Self::Raise(_) | Self::Tally(_) | Self::Earn(_) | Self::Put => false,
            Self::Decide(_) | Self::Choose(_) => true,
            Self::Pile(op) => op != PileOp::Return,
            Self::Arithmetic(_)
            | Self::Guarded(_)
            | Self::Select
            | Self::Lookup(_)
            | Self::Pick
            | Self::Apply(..)
            | Self::Draw(_)
            | Self::Die(_)
            | Self::RandomBits
            | Self::Face
            | Self::Roll(_)
            | Self::Rolls(_)
            | Self::Phi
            | Self::Uniform => true,
        }
    }

    /// Whether machine code can do it in one loop with its neighbours.
    pub fn is_fusible(self, inputs: &[Operand], lookups: &[Lookup]) -> bool {
        const LONGEST_LOOKUP: usize = 128;
        match self {
            Self::Arithmetic(_)
            | Self::Guarded(_)
            | Self::Select
            | Self::Face
            | Self::Check(..)
            | Self::Raise(_) => true,
            Self::Lookup(lookup) => lookups[lookup as usize].values.len() <= LONGEST_LOOKUP,
            Self::Apply(
                Op::ToDecimal
                | Op::DecimalAdd
                | Op::DecimalSubtract
                | Op::DecimalMultiply
                | Op::DecimalDivide
                | Op::DecimalAbs
                | Op::DecimalMin
                | Op::DecimalMax,
                _,
            ) => true,
            Self::Apply(op, _) => {
                matches!(
                    (op, inputs),
                    (Op::Divide | Op::Mod, [_, Operand::Column(_), Operand::Constant(2..=NARROW_LIMIT)])
                )
            }
            Self::Pick
            | Self::Put
            | Self::Draw(_)
            | Self::Die(_)
            | Self::RandomBits
            | Self::Roll(_)
            | Self::Rolls(_)
            | Self::Pile(_)
            | Self::Tally(_)
            | Self::Decide(_)
            | Self::Choose(_)
            | Self::Earn(_)
            | Self::Phi
            | Self::Uniform => false,
        }
    }

    /// Whether its result is so long in coming that the processor must work on many lanes at once to keep
    /// busy. It does that only in a short loop.
    pub fn is_slow(self) -> bool {
        matches!(self, Self::Apply(Op::DecimalAdd | Op::DecimalSubtract | Op::DecimalDivide, _))
    }

    /// Whether it can have so many inputs.
    pub fn takes(self, inputs: usize) -> bool {
        match self {
            Self::Phi | Self::Uniform => inputs == 0,
            Self::Lookup(_) | Self::Raise(_) | Self::Die(_) | Self::RandomBits => inputs == 1,
            Self::Arithmetic(_) | Self::Guarded(_) | Self::Check(..) | Self::Draw(_) | Self::Tally(_) => {
                inputs == 2
            }
            Self::Select | Self::Apply(..) | Self::Face => inputs == 3,
            Self::Earn(_) | Self::Pile(PileOp::Return) => inputs == 2,
            Self::Pile(PileOp::Take) => inputs == 1,
            Self::Pile(PileOp::Deal { .. }) => inputs == 4,
            Self::Decide(_) | Self::Choose(_) => inputs >= 1,
            Self::Pick => inputs > 2,
            Self::Put => inputs > 3,
            Self::Roll(shape) => shape.takes(inputs.saturating_sub(1)),
            Self::Rolls(Pair { shapes: [first, second], split, .. }) => {
                first.takes(split as usize) && second.takes(inputs.saturating_sub(1 + split as usize))
            }
        }
    }
}
