//! Dice, and the built-in functions on pools.

use super::expressions::not_whole;
use super::{Checker, Typed, Want};
use crate::error::{Error, Place, Result};
use crate::lang::program::{Comparison, End, Expr, Op, PoolOp, Roll, Type};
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

    pub(super) fn pool_builtin(
        &mut self,
        name: &str,
        arguments: &'a [ast::Expr],
        place: &Place,
    ) -> Result<Typed> {
        let first = &arguments[0];
        let (pool, op, argument) = match name {
            "pool" => {
                let parts = arguments.iter().map(|part| self.pool_part(part)).collect::<Result<_>>()?;
                return Ok(Typed::new(Expr::Join(parts), Type::Pool));
            }
            "len" => {
                let value = self.value(first, Want::POOL)?;
                if let Type::List(_, length) = value.ty {
                    let items = vec![value.expr, Expr::Literal(length as i64)];
                    return Ok(Typed::new(Expr::Block(self.pass.next_slot, items), Type::Whole));
                }
                (self.as_pool(value, &first.place)?, PoolOp::Len, Expr::Nothing)
            }
            "largest_set" => (self.pool(first)?, PoolOp::LargestSet, Expr::Nothing),
            "nth" => (self.pool(first)?, PoolOp::Nth, self.whole(&arguments[1], "a die's number")?),
            "highest" | "lowest" => {
                let end = if name == "highest" { End::Highest } else { End::Lowest };
                (self.pool(first)?, PoolOp::Best(end), self.whole(&arguments[1], "a number of dice")?)
            }
            "count" => self.die_test(name, PoolOp::Count, first)?,
            "keep" => self.die_test(name, PoolOp::Keep, first)?,
            _ => self.die_test(name, PoolOp::Reroll, first)?,
        };
        let ty = if matches!(op, PoolOp::Best(_) | PoolOp::Keep(_) | PoolOp::Reroll(_)) {
            Type::Pool
        } else {
            Type::Whole
        };
        Ok(Typed::new(Expr::Pool(Box::new(pool), op, Box::new(argument), self.site(place)), ty))
    }

    fn die_test(
        &mut self,
        name: &str,
        op: fn(Comparison) -> PoolOp,
        test: &'a ast::Expr,
    ) -> Result<(Expr, PoolOp, Expr)> {
        let ExprKind::Test(pool, test, against) = &test.kind else {
            return Err(Error::at(
                &test.place,
                format!("`{name}` takes one comparison, with the dice on its left"),
            )
            .remedy(format!("write `{name}(p >= 5)` or `{name}(p in [1, 6])`")));
        };
        let pool = self.pool(pool)?;
        match test {
            Test::Compare(comparison) => Ok((pool, op(*comparison), self.target(*comparison, against)?)),
            Test::In => match self.value(against, Want::NUMBER)? {
                Typed { expr, ty: Type::List(entry, _) } if *entry == Type::Whole => {
                    Ok((pool, op(Comparison::Equal), expr))
                }
                Typed { ty, .. } => Err(Error::at(
                    &against.place,
                    format!("a list of whole numbers is needed here, but this is {ty}"),
                )),
            },
        }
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
