//! What an instruction can do.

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
