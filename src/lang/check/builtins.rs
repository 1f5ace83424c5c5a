//! The table of built-in functions. A new one needs a row here and its lowering, and nothing else
//! before the engines.

use std::ops::RangeInclusive;

use super::{Checker, Typed, Want};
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
    /// Whether the rules are refused a function of this name. Otherwise theirs is the one that counts.
    pub is_reserved: bool,
    pub(super) lower: Lowering,
}

type Lowering = for<'a> fn(&mut Checker<'a>, Call<'a>) -> Result<Typed>;

/// A call of a built-in. The check of names has seen that it has as many arguments as it takes.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub name: &'static str,
    pub arguments: &'a [ast::Expr],
    pub want: Want,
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
    Builtin { name, takes, example, words, is_reserved: false, lower }
}

/// For those that the language has always had. A later one must not break rules that have its name.
const fn reserved(builtin: Builtin) -> Builtin {
    Builtin { is_reserved: true, ..builtin }
}

#[rustfmt::skip]
pub static BUILTINS: &[Builtin] = &[
    reserved(row("min", 1..=ANY, "min(a, b)", "the least of {all}", |c, call| c.extreme(End::Lowest, call))),
    reserved(row("max", 1..=ANY, "max(a, b)", "the greatest of {all}", |c, call| c.extreme(End::Highest, call))),
    reserved(row("abs", 1..=1, "abs(x)", "{0}, without its sign", |c, call| c.abs(call))),
    reserved(row("floor", 1..=1, "floor(x)", "{0}, rounded down", |c, call| c.rounded(Op::Floor, call))),
    reserved(row("ceil", 1..=1, "ceil(x)", "{0}, rounded up", |c, call| c.rounded(Op::Ceil, call))),
    reserved(row("round", 1..=1, "round(x)", "{0}, rounded to the nearest", |c, call| c.rounded(Op::Round, call))),
    reserved(row("mod", 2..=2, "mod(a, b)", "what is left of {0} after dividing by {1}", |c, call| c.across(Operator::Mod, call))),
    reserved(row("len", 1..=1, "len(p)", "how many there are in {0}", |c, call| c.len(call))),
    reserved(row("int", 1..=1, "int(roll >= 5)", "1 if {0}, or else 0", |c, call| c.int(call))),
    reserved(row("step", 2..=2, "step(list, x)", "the first place in {0} that holds at least {1}", |c, call| c.step(call))),
    reserved(row("pool", 1..=ANY, "pool(3d6, d8)", "the pool of {all}", |c, call| c.joined_pools(call))),
    reserved(row("count", 1..=1, "count(p >= 5)", "how many of {0}", |c, call| c.count(call))),
    reserved(row("keep", 1..=1, "keep(p > 1)", "those of {0}", |c, call| c.keep(call))),
    reserved(row("reroll", 1..=1, "reroll(p <= 2)", "the dice after one reroll of those of {0}", |c, call| c.tested(None, PoolOp::Reroll, call))),
    reserved(row("highest", 2..=2, "highest(p, 2)", "the {1} highest of {0}", |c, call| c.of_pool(PoolOp::Best(End::Highest), call))),
    reserved(row("lowest", 2..=2, "lowest(p, 2)", "the {1} lowest of {0}", |c, call| c.of_pool(PoolOp::Best(End::Lowest), call))),
    reserved(row("nth", 2..=2, "nth(p, 1)", "die number {1}, from the highest, of {0}", |c, call| c.of_pool(PoolOp::Nth, call))),
    reserved(row("largest_set", 1..=1, "largest_set(p)", "the most dice that match in {0}", |c, call| c.of_pool(PoolOp::LargestSet, call))),
    row("longest_run", 1..=1, "longest_run(p)", "the most consecutive values in {0}", |c, call| c.of_pool(PoolOp::LongestRun, call)),
    row("explode", 1..=1, "explode(p >= 9)", "the dice with a new one, over and over, for each of those of {0}", |c, call| c.tested(None, PoolOp::Explode, call)),
    row("sum", 1..=1, "sum(list)", "the sum of {0}", |c, call| c.sum(call)),
    row("power", 2..=2, "power(x, n)", "{0} to the power of {1}", |c, call| c.power(call)),
    row("sqrt", 1..=1, "sqrt(x)", "the square root of {0}", |c, call| c.sqrt(call)),
    row("roll", 1..=2, "roll(foe.damage)", "{0}", |c, call| c.roll(call)),
    row("first", 1..=1, "first(party)", "the first of {0}", |c, call| c.first(call)),
    row("random", 1..=1, "random(party)", "one of {0} at random", |c, call| c.random(call)),
    row("least", 1..=1, "least(party.hp)", "the one with the least {0}", |c, call| c.by_key(End::Lowest, false, call)),
    row("most", 1..=1, "most(party.hp)", "the one with the most {0}", |c, call| c.by_key(End::Highest, false, call)),
    row("order", 1..=1, "order(party.initiative)", "all, from the most {0} down", |c, call| c.by_key(End::Highest, true, call)),
    row("join", 2..=ANY, "join(party, foes)", "all of {all}", |c, call| c.join(call)),
    row("draw", 1..=2, "draw(cards)", "a draw from {0}", |c, call| c.draw(call)),
    row("put", 2..=2, "put(cards, card)", "{1} put into {0}", |c, call| c.put(call)),
    row("reshuffle", 1..=1, "reshuffle(cards)", "{0} reshuffled", |c, call| c.reshuffle(call)),
    row("choose", 2..=3, "choose(hero, [\"stay\", \"go\"])", "what {0} chooses from {1}", |c, call| c.choose(call)),
    row("choose_dice", 2..=3, "choose_dice(hero, p)", "the dice that {0} chooses from {1}", |c, call| c.choose_dice(call)),
];

pub fn builtin(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.name == name)
}
