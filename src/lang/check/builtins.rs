//! The built-in functions on numbers and lists.

use std::ops::RangeInclusive;

use super::{Checker, Typed, Want};
use crate::error::{Error, Place, Result};
use crate::lang::program::{Comparison, Expr, Op, Type};
use crate::lang::syntax::ast::{self, Operator};

const ANY: usize = usize::MAX;

/// Each built-in's name, how many values it takes, and a call of it.
pub const BUILTINS: [(&str, RangeInclusive<usize>, &str); 18] = [
    ("min", 2..=ANY, "min(a, b)"),
    ("max", 2..=ANY, "max(a, b)"),
    ("abs", 1..=1, "abs(x)"),
    ("floor", 1..=1, "floor(x)"),
    ("ceil", 1..=1, "ceil(x)"),
    ("round", 1..=1, "round(x)"),
    ("mod", 2..=2, "mod(a, b)"),
    ("len", 1..=1, "len(p)"),
    ("int", 1..=1, "int(roll >= 5)"),
    ("step", 2..=2, "step(list, x)"),
    ("pool", 1..=ANY, "pool(3d6, d8)"),
    ("count", 1..=1, "count(p >= 5)"),
    ("keep", 1..=1, "keep(p > 1)"),
    ("reroll", 1..=1, "reroll(p <= 2)"),
    ("highest", 2..=2, "highest(p, 2)"),
    ("lowest", 2..=2, "lowest(p, 2)"),
    ("nth", 2..=2, "nth(p, 1)"),
    ("largest_set", 1..=1, "largest_set(p)"),
];

/// How many values a built-in takes, and a call of it.
pub fn arity(name: &str) -> Option<(RangeInclusive<usize>, &'static str)> {
    BUILTINS.into_iter().find(|builtin| builtin.0 == name).map(|(_, arity, example)| (arity, example))
}

impl<'a> Checker<'a> {
    /// The check of names has seen that it exists and has as many arguments as it takes.
    pub(super) fn builtin(&mut self, name: &str, arguments: &'a [ast::Expr], place: &Place) -> Result<Typed> {
        let first = &arguments[0];
        match name {
            "min" => self.across(Operator::Min, arguments, place),
            "max" => self.across(Operator::Max, arguments, place),
            "mod" => self.across(Operator::Mod, arguments, place),
            "abs" | "floor" | "ceil" | "round" => {
                let value = self.value(first, Want::NUMBER)?;
                self.of_number(name, value, place)
            }
            "int" => Ok(Typed::new(self.truth(first)?, Type::Whole)),
            "step" => {
                let (list, value) =
                    (self.value(first, Want::NUMBER)?, self.value(&arguments[1], Want::NUMBER)?);
                let (list, op, value) =
                    self.against_list(list, Comparison::AtLeast, value, &first.place, place)?;
                Ok(Typed::new(Expr::Step(Box::new(list), op, Box::new(value), self.site(place)), Type::Whole))
            }
            _ => self.pool_builtin(name, arguments, place),
        }
    }

    fn across(&mut self, operator: Operator, arguments: &'a [ast::Expr], place: &Place) -> Result<Typed> {
        let mut left = self.value(&arguments[0], Want::NUMBER)?;
        for argument in &arguments[1..] {
            let right = self.value(argument, Want::NUMBER)?;
            left = self.arithmetic(left, operator, right, place)?;
        }
        Ok(left)
    }

    fn of_number(&mut self, name: &str, value: Typed, place: &Place) -> Result<Typed> {
        let (op, ty) = match (name, &value.ty) {
            ("abs", Type::Whole) => (Op::Abs, Type::Whole),
            ("abs", Type::Decimal) => (Op::DecimalAbs, Type::Decimal),
            ("abs", Type::Distance) => (Op::DistanceAbs, Type::Distance),
            (_, Type::Whole) => return Ok(value),
            ("floor", Type::Decimal) => (Op::Floor, Type::Whole),
            ("ceil", Type::Decimal) => (Op::Ceil, Type::Whole),
            (_, Type::Decimal) => (Op::Round, Type::Whole),
            (_, other) => {
                let error = Error::at(place, format!("`{name}` takes a number, but this is {other}"));
                let is_distance = *other == Type::Distance;
                return Err(if is_distance {
                    error.remedy(format!("divide by a unit: `{name}(range / 1 yd)`"))
                } else {
                    error
                });
            }
        };
        Ok(Typed::new(self.link(value.expr, op, Expr::Literal(0), place), ty))
    }
}
