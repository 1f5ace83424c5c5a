//! The functions that go through a group, a list or a deck, which is their [subject](super::subjects).

use super::building::either;
use super::builtins::Call;
use super::subjects::ForEach;
use super::{Checker, Typed, Want};
use crate::error::{Error, Result};
use crate::lang::program::{Comparison, End, Expr, Fault, ListOp, Op, PoolOp, Type};
use crate::lang::syntax::ast::{self, ExprKind, Operator, Test};

impl<'a> Checker<'a> {
    /// The condition of `count` or `keep`. With no subject, `Err` holds the dice on the left of a comparison.
    fn condition_for_each(&mut self, call: Call<'a>) -> Result<Result<ForEach<'a>, Typed>> {
        let condition = &call.arguments[0];
        let lowered = match &condition.kind {
            ExprKind::Test(left, ..) if self.are_a_members_dice(left) => Err(self.value(left, Want::POOL)?),
            ExprKind::Test(left, test, right) if !self.has_own_subject(right)? => {
                self.for_each(|checker| checker.dice_or_test(left, *test, right, call))?
            }
            _ => self.for_each(|checker| checker.value(condition, Want::NUMBER))?,
        };
        match &lowered {
            Ok(ForEach { value: Typed { ty, .. }, .. }) if *ty != Type::Truth => Err(Error::at(
                &condition.place,
                format!("`{}` takes a condition, but this is {ty}", call.name),
            )
            .remedy(format!("compare it with something: `{}({} > 0)`", call.name, condition.place.text()))),
            Err(Typed { ty, .. })
                if ty.entry().is_some() && !matches!(condition.kind, ExprKind::Test(..)) =>
            {
                Err(Error::at(
                    &condition.place,
                    format!("`{}` takes a condition, but this is {ty}", call.name),
                )
                .remedy(format!(
                    "write `{}(party.hp > 0)`; for how many there are in all, `len(…)`",
                    call.name
                )))
            }
            _ => Ok(lowered),
        }
    }

    /// Lowers it only to see.
    fn has_own_subject(&mut self, expr: &'a ast::Expr) -> Result<bool> {
        fn has_field(expr: &ast::Expr) -> bool {
            matches!(expr.kind, ExprKind::Field(..)) || expr.parts().into_iter().any(has_field)
        }
        Ok(has_field(expr)
            && !self.has_subject()
            && self.for_each(|checker| checker.value(expr, Want::NUMBER))?.is_ok())
    }

    /// The whole comparison if it has a subject, and otherwise its left side.
    fn dice_or_test(
        &mut self,
        left: &'a ast::Expr,
        test: Test,
        right: &'a ast::Expr,
        call: Call<'a>,
    ) -> Result<Typed> {
        let (events, condition) = (self.pass.events, &call.arguments[0].place);
        let value = self
            .value(left, if matches!(left.kind, ExprKind::Field(..)) { Want::NUMBER } else { Want::POOL })?;
        if !self.has_subject() && (value.ty.is_pool() || value.ty.entry() == Some(&Type::Whole)) {
            return Ok(value);
        }
        if value.ty.is_pool() {
            let (name, whole) = (call.name, condition.text());
            let of_sums = whole.replacen(left.place.text(), &format!("sum({})", left.place.text()), 1);
            return Err(Error::at(condition, "this could test each die, or the sum of each piece's dice")
                .remedy(format!("to count the dice of all, write `sum(count({whole}))`; for the pieces, `{name}({of_sums})`")));
        }
        let (ty, value) = (value.ty.clone(), self.as_subject(left, value)?);
        let truth = self.test_of((value, events), left, test, right, condition);
        if self.has_subject() { truth } else { Ok(Typed::new(Expr::Nothing, ty)) }
    }

    pub(super) fn count(&mut self, call: Call<'a>) -> Result<Typed> {
        match self.condition_for_each(call)? {
            Ok(each) => {
                let is_deck = each.is_deck();
                let counts = self.go_through(each, false, call.place, |_, passes, _, copies| {
                    Ok(if is_deck { either(passes.expr, copies, Expr::Literal(0)) } else { passes.expr })
                })?;
                Ok(self.pool_op(Typed::new(counts, Type::Pool), PoolOp::Sum, Expr::Nothing, call.place))
            }
            Err(dice) => self.tested(Some(dice), PoolOp::Count, call),
        }
    }

    pub(super) fn keep(&mut self, call: Call<'a>) -> Result<Typed> {
        match self.condition_for_each(call)? {
            Ok(each) => {
                let member = each.member_type(call)?;
                let kept = self.go_through(each, true, call.place, |_, passes, _, _| Ok(passes.expr))?;
                Ok(Typed::new(kept, Type::list(member, None)))
            }
            Err(dice) => self.tested(Some(dice), PoolOp::Keep, call),
        }
    }

    /// `least`, `most` or, if it `sorts`, `order`.
    pub(super) fn by_key(&mut self, end: End, sorts: bool, call: Call<'a>) -> Result<Typed> {
        let (key, name) = (&call.arguments[0], call.name);
        let Ok(each) = self.for_each(|checker| checker.value(key, Want::NUMBER))? else {
            return Err(Error::at(&key.place, format!("`{name}` takes a field of a group"))
                .remedy(format!("write `{name}(party.hp)`; for the number itself, `min(…)` or `max(…)`")));
        };
        let (member, beats) = (each.member_type(call)?, beats(end, &each.value.ty, call)?);
        let pairs = self.go_through(each, false, call.place, |_, key, member, _| {
            Ok(Expr::List(vec![key.expr, member]))
        })?;
        let (op, ty) = if sorts {
            (ListOp::Sorted(beats), Type::list(member, None))
        } else {
            (ListOp::Best(beats), member)
        };
        Ok(Typed::new(self.of_list(pairs, op, call.place), ty))
    }

    /// The value of `sum`, `min` or `max`, as a list if it has a subject. A sum counts each copy of a card.
    fn numbers(&mut self, call: Call<'a>, is_sum: bool) -> Result<Typed> {
        let argument = &call.arguments[0];
        let want =
            if is_sum || matches!(argument.kind, ExprKind::Field(..)) { Want::NUMBER } else { Want::POOL };
        if self.are_a_members_dice(argument) {
            return self.value(argument, want);
        }
        let lowered = self.for_each(|checker| {
            let value = checker.value(argument, want)?;
            let value = if checker.has_subject() { checker.summed(value, call.place) } else { value };
            if matches!(value.ty, Type::Deck(_)) { checker.as_subject(argument, value) } else { Ok(value) }
        })?;
        let each = match lowered {
            Ok(each) => each,
            Err(value) => return Ok(value),
        };
        let (ty, weighs) = (each.value.ty.clone(), is_sum && each.is_deck());
        let list = self.go_through(each, false, call.place, |checker, value, _, copies| match weighs {
            true => Ok(checker
                .arithmetic(value, Operator::Times, Typed::new(copies, Type::Whole), call.place)?
                .expr),
            false => Ok(value.expr),
        })?;
        Ok(Typed::new(list, Type::list(ty, None)))
    }

    pub(super) fn sum(&mut self, call: Call<'a>) -> Result<Typed> {
        let (rolls, place) = (self.pass.rolls, call.place);
        let numbers = self.numbers(call, true)?;
        match numbers.ty.entry().cloned() {
            None if numbers.ty == Type::Whole && self.pass.rolls != rolls => Ok(numbers),
            Some(Type::Whole) => Ok(self.pool_op(numbers, PoolOp::Sum, Expr::Nothing, place)),
            Some(ty @ (Type::Decimal | Type::Distance)) => self.sequence(|checker, items| {
                let list = Typed::new(checker.once(numbers.expr, place, items), numbers.ty);
                let slot = checker.temporary(Expr::Literal(0), true, place, items);
                let adding = checker.map(list, place, |checker, number| {
                    let sum = checker.arithmetic(
                        Typed::new(Expr::Local(slot), ty.clone()),
                        Operator::Plus,
                        number,
                        place,
                    )?;
                    Ok(Typed::nothing(Expr::Assign {
                        slot,
                        indexes: Vec::new(),
                        value: Box::new(sum.expr),
                        site: checker.site(place),
                    }))
                })?;
                items.push(adding.expr);
                Ok(Typed::new(Expr::Local(slot), ty))
            }),
            _ => Err(not_numbers(&numbers.ty, call)),
        }
    }

    /// `min` or `max`.
    pub(super) fn extreme(&mut self, end: End, call: Call<'a>) -> Result<Typed> {
        if call.arguments.len() > 1 {
            return self.across(if end == End::Highest { Operator::Max } else { Operator::Min }, call);
        }
        let numbers = self.numbers(call, false)?;
        match numbers.ty.entry().cloned() {
            Some(ty @ (Type::Whole | Type::Decimal | Type::Distance)) => {
                let pairs = self.map(numbers, call.place, |_, number| {
                    Ok(Typed::nothing(Expr::List(vec![number.expr.clone(), number.expr])))
                })?;
                Ok(Typed::new(self.of_list(pairs.expr, ListOp::Best(beats(end, &ty, call)?), call.place), ty))
            }
            None if numbers.ty.is_pool() || numbers.ty == Type::Whole => {
                let pool = self.as_pool(numbers, &call.arguments[0].place)?;
                Ok(self.pool_op(pool, PoolOp::Extreme(end), Expr::Nothing, call.place))
            }
            _ => Err(not_numbers(&numbers.ty, call)),
        }
    }

    /// `party["wizard"]`
    pub(super) fn member_called(
        &mut self,
        group: Typed,
        written: &ast::Expr,
        name: Typed,
        index: &ast::Expr,
    ) -> Result<Typed> {
        let (place, ty) = (&index.place, group.ty.leaf().clone());
        let Some(names) = group.ty.record().and_then(|record| record.name.clone()) else {
            return Err(Error::at(place, "these pieces have no names")
                .remedy("give each a field `name`, or take one by its place: `party[0]`"));
        };
        self.note_labels(index, &name.ty, written, &names);
        let name = self.respelt(name, &names);
        self.sequence(|checker, items| {
            let [list, name] = <[_; 2]>::try_from(checker.together(vec![group.expr, name.expr], items))
                .expect("there are two");
            let mut called = checker.map(Typed::new(list, group.ty), place, |checker, piece| {
                let own = checker.as_name(piece).expr;
                Ok(Typed::new(checker.link(own, Op::Compare(Comparison::Equal), name, place), Type::Truth))
            })?;
            if let Expr::Each(each) = &mut called.expr {
                each.keeps = true;
            }
            Ok(Typed::new(checker.of_list(called.expr, ListOp::First(Fault::NoSuchName), place), ty))
        })
    }
}

/// The comparison by which one key is nearer an end than another.
fn beats(end: End, key: &Type, call: Call) -> Result<Op> {
    let comparison = if end == End::Highest { Comparison::Greater } else { Comparison::Less };
    match key {
        Type::Whole | Type::Distance | Type::Truth => Ok(Op::Compare(comparison)),
        Type::Decimal => Ok(Op::DecimalCompare(comparison)),
        other => Err(not_numbers(&Type::list(other.clone(), None), call)),
    }
}

fn not_numbers(ty: &Type, Call { name, arguments, .. }: Call) -> Error {
    let remedy = match ty.leaf() {
        Type::Piece(_) => format!("name a field: `{name}(party.hp)`"),
        Type::Dice => format!("roll them: `{name}(roll({}))`", arguments[0].place.text()),
        Type::Truth => "for how many pass, write `count(…)`".to_owned(),
        _ => format!("write `{name}(3d6)`, `{name}([1, 2])` or `{name}(party.hp)`"),
    };
    Error::at(&arguments[0].place, format!("`{name}` takes several numbers, but this is {ty}")).remedy(remedy)
}
