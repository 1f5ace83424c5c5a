//! Dice, and the built-in functions on pools.

use super::builtins::Call;
use super::expressions::{not_whole, with_usual_remedy};
use super::{Checker, Typed, Want};
use crate::error::{Error, Place, Result};
use crate::lang::program::{Comparison, DeckOp, End, Expr, ListOp, MAX_KEPT, Op, PoolOp, Roll, Type};
use crate::lang::syntax::ast::{self, Dice, ExprKind, Modifier, Test};

impl<'a> Checker<'a> {
    /// Notes something random, which `is_roll` if it gives a number.
    pub(super) fn note_chance(&mut self, is_roll: bool, place: &Place) -> Result<()> {
        if !self.allows_dice {
            return Err(Error::at(place, "a default or a setting cannot roll dice")
                .remedy("leave the dice unrolled here, and `roll` them in a contest or a function"));
        }
        self.pass.events += 1;
        self.pass.rolls += usize::from(is_roll);
        Ok(())
    }

    pub(super) fn dice(&mut self, dice: &'a Dice, want: Want, place: &Place) -> Result<Typed> {
        if let Some(name) = self.declared.name_in(dice) {
            return self.read(name, want);
        }
        if want.unrolled || !self.allows_dice {
            return self.unrolled(dice, place);
        }
        self.note_chance(true, place)?;
        let (count, faces) = (self.dice_count(dice)?, self.faces(&dice.faces)?.expr);
        let (keep, modifiers) = match &dice.modifiers[..] {
            [(Modifier::Keep(end), kept), rest @ ..] => {
                (Some((*end, self.whole(kept, "a number of dice")?)), rest)
            }
            all => (None, all),
        };
        let roll = Roll { count, faces, explodes: dice.explodes, keep, site: self.site(place) };
        modifiers.iter().try_fold(
            Typed::new(Expr::Roll(Box::new(roll)), Type::Pool),
            |pool, (modifier, number)| {
                let (op, what) = match *modifier {
                    Modifier::RerollOnce => (PoolOp::Reroll(Comparison::Equal), "a face"),
                    Modifier::Floor => (PoolOp::Floor, "a face"),
                    Modifier::Keep(end) => (PoolOp::Best(end), "a number of dice"),
                    Modifier::Drop(end) => (PoolOp::Drop(end), "a number of dice"),
                };
                let number = self.whole(number, what)?;
                Ok(self.pool_op(pool, op, number, place))
            },
        )
    }

    pub(super) fn dice_count(&mut self, dice: &'a Dice) -> Result<Expr> {
        dice.count.as_ref().map_or(Ok(Expr::Literal(1)), |count| self.whole(count, "a number of dice"))
    }

    /// A number of sides, or a list of faces.
    pub(super) fn faces(&mut self, mut faces: &'a ast::Expr) -> Result<Typed> {
        // `d[faces]` is the die that `d(faces)` is, if that names a list.
        let bracketed = match &faces.kind {
            ExprKind::List(entries) if entries.len() == 1 => Some(&entries[0]),
            _ => None,
        };
        faces = bracketed.unwrap_or(faces);
        let value = self.value(faces, Want::NUMBER)?;
        match (&value.ty, value.ty.entry()) {
            (Type::Whole, _) if bracketed.is_some() => {
                Ok(Typed::new(Expr::List(vec![value.expr]), Type::list(Type::Whole, Some(1))))
            }
            (Type::Whole, _) | (_, Some(Type::Whole)) => Ok(value),
            (_, Some(entry)) => Err(not_whole(entry, "a die's face", &faces.place)
                .remedy("to pick anything else, write `random([\"hit\", \"miss\"])`")),
            (other, None) => Err(not_whole(other, "a number of sides", &faces.place)),
        }
    }

    pub(super) fn joined_pools(&mut self, call: Call<'a>) -> Result<Typed> {
        let parts = call.arguments.iter().map(|part| self.pool_part(part)).collect::<Result<Vec<_>>>()?;
        let ty = if parts.iter().any(|part| part.ty == Type::Results) { Type::Results } else { Type::Pool };
        Ok(Typed::new(Expr::Join(parts.into_iter().map(|part| part.expr).collect()), ty))
    }

    pub(super) fn len(&mut self, call: Call<'a>) -> Result<Typed> {
        let value = self.value(&call.arguments[0], Want::POOL)?;
        let length = match value.ty {
            Type::List(_, length) => {
                Expr::Block(self.pass.next_slot, vec![value.expr, Expr::Literal(length as i64)])
            }
            Type::Varying(_) => self.of_list(value.expr, ListOp::Length, call.place),
            Type::Deck(deck) => self.deck_op(value.expr, deck, DeckOp::Size, call.place),
            _ => {
                let pool = self.as_pool(value, &call.arguments[0].place)?;
                self.pool_op(pool, PoolOp::Len, Expr::Nothing, call.place).expr
            }
        };
        Ok(Typed::new(length, Type::Whole))
    }

    /// A function of a pool, and of a whole number if it takes one.
    pub(super) fn of_pool(&mut self, op: PoolOp, call: Call<'a>) -> Result<Typed> {
        let pool = self.pool(&call.arguments[0])?;
        let what = if op == PoolOp::Nth { "a die's number" } else { "a number of dice" };
        let number = call.arguments.get(1).map_or(Ok(Expr::Nothing), |number| self.whole(number, what))?;
        Ok(self.pool_op(pool, op, number, call.place))
    }

    pub(super) fn pool_op(&mut self, pool: Typed, op: PoolOp, argument: Expr, place: &Place) -> Typed {
        let ty = match pool.ty {
            _ if !op.gives_pool() => Type::Whole,
            Type::Results => Type::Results,
            _ => Type::Pool,
        };
        Typed::new(Expr::Pool(Box::new(pool.expr), op, Box::new(argument), self.site(place)), ty)
    }

    /// What each die of a pool shows, as a list from the highest down.
    pub(super) fn dice_of(&mut self, pool: Typed, place: &Place) -> Result<Typed> {
        self.sequence(|checker, items| {
            // Keeping one more than may be kept has a pool that is too large refused, and not cut.
            let sorted =
                checker.pool_op(pool, PoolOp::Best(End::Highest), Expr::Literal(MAX_KEPT + 1), place);
            let sorted = Typed::new(checker.once(sorted.expr, place, items), Type::Pool);
            let size = checker.pool_op(sorted.clone(), PoolOp::Len, Expr::Nothing, place);
            let ranks = checker.range(Expr::Literal(1), size.expr, place);
            checker
                .map(ranks, place, |checker, rank| Ok(checker.pool_op(sorted, PoolOp::Nth, rank.expr, place)))
        })
    }

    /// A function of a comparison that each die passes or fails. Its `dice` may have been lowered already.
    pub(super) fn tested(
        &mut self,
        dice: Option<Typed>,
        op: fn(Comparison) -> PoolOp,
        call: Call<'a>,
    ) -> Result<Typed> {
        let Call { name, arguments, place, .. } = call;
        let ExprKind::Test(left, test, against) = &arguments[0].kind else {
            return Err(Error::at(
                &arguments[0].place,
                format!("`{name}` takes one comparison, with the dice on its left"),
            )
            .remedy(format!("write `{name}(p >= 5)` or `{name}(p in [1, 6])`")));
        };
        let dice = dice.map_or_else(|| self.value(left, Want::POOL), Ok)?;
        let pool = self.as_pool(dice, &left.place)?;
        if op(Comparison::Equal).is_random() {
            self.pass.events += 1;
            if pool.ty == Type::Results {
                return Err(Error::at(&left.place, format!("`{name}` needs dice, but a pool made by `of` or `draw` holds only results"))
                    .remedy(format!("use it on the dice themselves, as in `3 of {name}(2d6 == 6)`; for cards, `put` them back and `draw` again")));
            }
        }
        let (comparison, targets) = match test {
            Test::Compare(comparison) => (*comparison, self.target(*comparison, against)?),
            Test::In => match self.value(against, Want::NUMBER)? {
                Typed { expr, ty } if ty.entry() == Some(&Type::Whole) => (Comparison::Equal, expr),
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

    fn pool_part(&mut self, part: &'a ast::Expr) -> Result<Typed> {
        let value = self.value(part, Want::POOL)?;
        self.count_operations(value.ty.size() - 1, &part.place)?;
        if value.ty == Type::Whole { Ok(value) } else { self.as_pool(value, &part.place) }
    }

    pub(super) fn pool(&mut self, pool: &'a ast::Expr) -> Result<Typed> {
        let value = self.value(pool, Want::POOL)?;
        self.as_pool(value, &pool.place)
    }

    pub(super) fn as_pool(&mut self, value: Typed, place: &Place) -> Result<Typed> {
        let error = |ty: &Type| Error::at(place, format!("a pool of dice is needed here, but this is {ty}"));
        match &value.ty {
            ty if ty.is_pool() || ty.entry() == Some(&Type::Whole) => {}
            Type::Whole => self.doubt(error(&value.ty).remedy(
                "arithmetic sums the dice, and so does a name that is ever given a number; \
                 join dice with `pool(a, b)`, and put a modifier on the other side of the comparison",
            )),
            other => return Err(with_usual_remedy(error(other), other)),
        }
        Ok(value)
    }
}
