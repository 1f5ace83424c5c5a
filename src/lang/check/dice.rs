//! Dice, and the built-in functions on pools.

use super::builtins::Call;
use super::expressions::not_whole;
use super::{Checker, Typed, Want};
use crate::error::{Error, Place, Result};
use crate::lang::program::{Comparison, Expr, Op, PoolOp, Roll, Type};
use crate::lang::syntax::ast::{self, Dice, ExprKind, Test};

impl<'a> Checker<'a> {
    pub(super) fn dice(&mut self, dice: &'a Dice, place: &Place) -> Result<Typed> {
        if !self.allows_dice {
            return Err(Error::at(place, "a default or a setting cannot roll dice")
                .remedy("roll in a contest or a function, as in `fn damage() { return 2d6 }`"));
        }
        let count = dice
            .count
            .as_ref()
            .map_or(Ok(Expr::Literal(1)), |count| self.whole(count, "a number of dice"))?;
        let faces = self.faces(&dice.faces)?;
        let keep = match &dice.keep {
            Some((end, kept)) => Some((*end, self.whole(kept, "a number of dice")?)),
            None => None,
        };
        let roll = Roll { count, faces, explodes: dice.explodes, keep, site: self.site(place) };
        Ok(Typed::new(Expr::Roll(Box::new(roll)), Type::Pool))
    }

    fn faces(&mut self, mut faces: &'a ast::Expr) -> Result<Expr> {
        // `d[faces]` is the die that `d(faces)` is, if that names a list.
        let bracketed = match &faces.kind {
            ExprKind::List(entries) if entries.len() == 1 => Some(&entries[0]),
            _ => None,
        };
        faces = bracketed.unwrap_or(faces);
        let value = self.value(faces, Want::NUMBER)?;
        match &value.ty {
            Type::Whole if bracketed.is_some() => Ok(Expr::List(vec![value.expr])),
            Type::Whole => Ok(value.expr),
            Type::List(entry, _) if **entry == Type::Whole => Ok(value.expr),
            Type::List(entry, _) => Err(not_whole(entry, "a die's face", &faces.place)
                .remedy("to pick anything else, roll an index: `[\"hit\", \"miss\"][d2 - 1]`")),
            other => Err(not_whole(other, "a number of sides", &faces.place)),
        }
    }

    pub(super) fn joined_pools(&mut self, call: Call<'a>) -> Result<Typed> {
        let parts = call.arguments.iter().map(|part| self.pool_part(part)).collect::<Result<_>>()?;
        Ok(Typed::new(Expr::Join(parts), Type::Pool))
    }

    pub(super) fn len(&mut self, call: Call<'a>) -> Result<Typed> {
        let value = self.value(&call.arguments[0], Want::POOL)?;
        if let Type::List(_, length) = value.ty {
            let items = vec![value.expr, Expr::Literal(length as i64)];
            return Ok(Typed::new(Expr::Block(self.pass.next_slot, items), Type::Whole));
        }
        let pool = self.as_pool(value, &call.arguments[0].place)?;
        Ok(self.pool_op(pool, PoolOp::Len, Expr::Nothing, call.place))
    }

    /// A function of a pool, and of a whole number if it takes one.
    pub(super) fn of_pool(&mut self, op: PoolOp, call: Call<'a>) -> Result<Typed> {
        let pool = self.pool(&call.arguments[0])?;
        let what = if op == PoolOp::Nth { "a die's number" } else { "a number of dice" };
        let number = call.arguments.get(1).map_or(Ok(Expr::Nothing), |number| self.whole(number, what))?;
        Ok(self.pool_op(pool, op, number, call.place))
    }

    fn pool_op(&mut self, pool: Expr, op: PoolOp, argument: Expr, place: &Place) -> Typed {
        let gives_pool = matches!(op, PoolOp::Best(_) | PoolOp::Keep(_) | PoolOp::Reroll(_));
        let expr = Expr::Pool(Box::new(pool), op, Box::new(argument), self.site(place));
        Typed::new(expr, if gives_pool { Type::Pool } else { Type::Whole })
    }

    /// A function of a comparison that each die passes or fails.
    pub(super) fn die_test(&mut self, op: fn(Comparison) -> PoolOp, call: Call<'a>) -> Result<Typed> {
        let Call { name, arguments, place } = call;
        let ExprKind::Test(pool, test, against) = &arguments[0].kind else {
            return Err(Error::at(
                &arguments[0].place,
                format!("`{name}` takes one comparison, with the dice on its left"),
            )
            .remedy(format!("write `{name}(p >= 5)` or `{name}(p in [1, 6])`")));
        };
        let pool = self.pool(pool)?;
        let (comparison, targets) = match test {
            Test::Compare(comparison) => (*comparison, self.target(*comparison, against)?),
            Test::In => match self.value(against, Want::NUMBER)? {
                Typed { expr, ty: Type::List(entry, _) } if *entry == Type::Whole => {
                    (Comparison::Equal, expr)
                }
                Typed { ty, .. } => {
                    return Err(Error::at(
                        &against.place,
                        format!("a list of whole numbers is needed here, but this is {ty}"),
                    ));
                }
            },
        };
        Ok(self.pool_op(pool, op(comparison), targets, place))
    }

    /// Dice show whole numbers, so at least 2.5 is at least 3, and above 2.5 is above 2.
    fn target(&mut self, comparison: Comparison, target: &'a ast::Expr) -> Result<Expr> {
        let value = self.value(target, Want::NUMBER)?;
        let rounding = match (&value.ty, comparison) {
            (Type::Whole, _) => return Ok(value.expr),
            (Type::Decimal, Comparison::AtLeast | Comparison::Less) => Op::Ceil,
            (Type::Decimal, Comparison::Greater | Comparison::AtMost) => Op::Floor,
            (other, _) => return Err(not_whole(other, "what a die is compared with", &target.place)),
        };
        Ok(self.link(value.expr, rounding, Expr::Literal(0), &target.place))
    }

    fn pool_part(&mut self, part: &'a ast::Expr) -> Result<Expr> {
        let value = self.value(part, Want::POOL)?;
        self.count_operations(value.ty.size() - 1, &part.place)?;
        if value.ty == Type::Whole { Ok(value.expr) } else { self.as_pool(value, &part.place) }
    }

    fn pool(&mut self, pool: &'a ast::Expr) -> Result<Expr> {
        let value = self.value(pool, Want::POOL)?;
        self.as_pool(value, &pool.place)
    }

    fn as_pool(&mut self, value: Typed, place: &Place) -> Result<Expr> {
        let error = |ty: &Type| Error::at(place, format!("a pool of dice is needed here, but this is {ty}"));
        match &value.ty {
            Type::Pool => {}
            Type::List(entry, _) if **entry == Type::Whole => {}
            Type::Whole => self.doubt(error(&value.ty).remedy(
                "arithmetic sums the dice, and so does a name that is ever given a number; \
                 join dice with `pool(a, b)`, and put a modifier on the other side of the comparison",
            )),
            other => return Err(error(other)),
        }
        Ok(value.expr)
    }
}
