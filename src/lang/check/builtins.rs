//! The table of built-in functions. A new one needs a row here and its lowering, and nothing else
//! before the engines.

use std::ops::RangeInclusive;

use super::{Checker, Typed};
use crate::error::{Place, Result};
use crate::lang::program::{End, Op, PoolOp};
use crate::lang::syntax::ast::{self, Operator};

pub struct Builtin {
    pub name: &'static str,
    /// How many values it takes.
    pub takes: RangeInclusive<usize>,
    pub example: &'static str,
    /// A call in words, with `{0}` and `{1}` for its values, or `{all}` for them all.
    pub words: &'static str,
    pub(super) lower: Lowering,
}

type Lowering = for<'a> fn(&mut Checker<'a>, Call<'a>) -> Result<Typed>;

/// A call of a built-in. The check of names has seen that it has as many arguments as it takes.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub name: &'static str,
    pub arguments: &'a [ast::Expr],
    pub place: &'a Place,
}

const ANY: usize = usize::MAX;

const fn row(
    name: &'static str,
    takes: RangeInclusive<usize>,
    example: &'static str,
    words: &'static str,
    lower: Lowering,
) -> Builtin {
    Builtin { name, takes, example, words, lower }
}

#[rustfmt::skip]
pub static BUILTINS: &[Builtin] = &[
    row("min", 2..=ANY, "min(a, b)", "the least of {all}", |c, call| c.across(Operator::Min, call)),
    row("max", 2..=ANY, "max(a, b)", "the greatest of {all}", |c, call| c.across(Operator::Max, call)),
    row("abs", 1..=1, "abs(x)", "{0}, without its sign", |c, call| c.abs(call)),
    row("floor", 1..=1, "floor(x)", "{0}, rounded down", |c, call| c.rounded(Op::Floor, call)),
    row("ceil", 1..=1, "ceil(x)", "{0}, rounded up", |c, call| c.rounded(Op::Ceil, call)),
    row("round", 1..=1, "round(x)", "{0}, rounded to the nearest", |c, call| c.rounded(Op::Round, call)),
    row("mod", 2..=2, "mod(a, b)", "what is left of {0} after dividing by {1}", |c, call| c.across(Operator::Mod, call)),
    row("len", 1..=1, "len(p)", "how many there are in {0}", |c, call| c.len(call)),
    row("int", 1..=1, "int(roll >= 5)", "1 if {0}, or else 0", |c, call| c.int(call)),
    row("step", 2..=2, "step(list, x)", "the first place in {0} that holds at least {1}", |c, call| c.step(call)),
    row("pool", 1..=ANY, "pool(3d6, d8)", "the pool of {all}", |c, call| c.joined_pools(call)),
    row("count", 1..=1, "count(p >= 5)", "how many of {0}", |c, call| c.die_test(PoolOp::Count, call)),
    row("keep", 1..=1, "keep(p > 1)", "those of {0}", |c, call| c.die_test(PoolOp::Keep, call)),
    row("reroll", 1..=1, "reroll(p <= 2)", "the dice after one reroll of those of {0}", |c, call| c.die_test(PoolOp::Reroll, call)),
    row("highest", 2..=2, "highest(p, 2)", "the {1} highest of {0}", |c, call| c.of_pool(PoolOp::Best(End::Highest), call)),
    row("lowest", 2..=2, "lowest(p, 2)", "the {1} lowest of {0}", |c, call| c.of_pool(PoolOp::Best(End::Lowest), call)),
    row("nth", 2..=2, "nth(p, 1)", "die number {1}, from the highest, of {0}", |c, call| c.of_pool(PoolOp::Nth, call)),
    row("largest_set", 1..=1, "largest_set(p)", "the most dice that match in {0}", |c, call| c.of_pool(PoolOp::LargestSet, call)),
];

pub fn builtin(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.name == name)
}
