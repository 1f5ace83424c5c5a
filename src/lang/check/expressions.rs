//! Expressions, by their form.

use std::sync::Arc;

use super::builtins::{Call, builtin};
use super::statements::single;
use super::{Checker, MAX_LABELS, Typed, Want, literal};
use crate::error::{Error, Place, Result};
use crate::format::count;
use crate::lang::program::{Comparison, Expr, Op, Topic, Type};
use crate::lang::syntax::ast::{self, ExprKind};
use crate::value::Value;

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, expr: &'a ast::Expr, want: Want) -> Result<Typed> {
        let value = self.deeper(&expr.place, |checker| checker.by_form(expr, want))?;
        let value = if want.0 == 0 { self.summed(value, &expr.place) } else { value };
        Ok(match &expr.kind {
            ExprKind::Call(name, _) if self.declared.function(name.text()).is_some() => value,
            ExprKind::Name(_) | ExprKind::Entry(..) | ExprKind::Call(..) | ExprKind::Dice(_) => {
                self.told(|| Topic::Part, &expr.place, value)
            }
            _ => value,
        })
    }

    /// An expression that gives exactly one value.
    pub(super) fn value(&mut self, expr: &'a ast::Expr, want: Want) -> Result<Typed> {
        single(self.expression(expr, want)?, &expr.place)
    }

    /// `what` is the job that the number does.
    pub(super) fn whole(&mut self, expr: &'a ast::Expr, what: &str) -> Result<Expr> {
        let value = self.value(expr, Want::NUMBER)?;
        match value.ty {
            Type::Whole => Ok(value.expr),
            other => Err(not_whole(&other, what, &expr.place)),
        }
    }

    pub(super) fn truth(&mut self, expr: &'a ast::Expr) -> Result<Expr> {
        let value = self.value(expr, Want::NUMBER)?;
        match value.ty {
            Type::Truth => Ok(value.expr),
            other => {
                Err(Error::at(&expr.place, format!("true or false is needed here, but this is {other}"))
                    .remedy("compare it with something, as in `x > 0` or `x == \"won\"`"))
            }
        }
    }

    fn by_form(&mut self, expr: &'a ast::Expr, want: Want) -> Result<Typed> {
        let place = &expr.place;
        match &expr.kind {
            ExprKind::Literal(value) => self.literal(value, place),
            ExprKind::Name(name) => self.read(name, want),
            ExprKind::List(entries) => self.list(entries, place),
            ExprKind::Entry(list, index) => {
                let (entries, at) = (self.value(list, Want::NUMBER)?, self.whole(index, "an index")?);
                self.entry(entries, at, &list.place, place)
            }
            ExprKind::Call(name, arguments) => match self.declared.function(name.text()) {
                Some(function) => self.call(function, arguments, want, expr),
                None => {
                    let builtin = builtin(name.text()).expect("the check of names has found it");
                    (builtin.lower)(self, Call { name: builtin.name, arguments, place })
                }
            },
            ExprKind::Negative(inner) => {
                let inner = self.value(inner, Want::NUMBER)?;
                self.negative(inner, place)
            }
            ExprKind::Not(inner) => {
                let inner = self.truth(inner)?;
                Ok(Typed::new(
                    self.link(inner, Op::Compare(Comparison::Equal), Expr::Literal(0), place),
                    Type::Truth,
                ))
            }
            ExprKind::Arithmetic(first, rest) => self.terms(first, rest),
            ExprKind::Test(left, test, right) => self.test(left, *test, right, place),
            ExprKind::All(terms) => self.until(false, terms),
            ExprKind::Any(terms) => self.until(true, terms),
            ExprKind::If(arms, otherwise) => self.choice(arms, otherwise.as_ref(), Some(want), place),
            ExprKind::Dice(dice) => self.dice(dice, place),
        }
    }

    fn literal(&self, value: &Value, place: &Place) -> Result<Typed> {
        let bits = self.declared.labels.datum(value).bits();
        let ty = match value {
            Value::Whole(_) => Type::Whole,
            Value::Decimal(_) => Type::Decimal,
            Value::Distance(_) => Type::Distance,
            Value::Truth(_) => Type::Truth,
            Value::Label(_) if bits as usize >= MAX_LABELS => {
                return Err(Error::at(
                    place,
                    format!("a rule set is limited to {} labels", count(MAX_LABELS)),
                )
                .remedy("measure a number instead"));
            }
            Value::Label(_) => Type::label([bits]),
            Value::List(_) => unreachable!("a list is parsed entry by entry"),
        };
        Ok(Typed::new(Expr::Literal(bits), ty))
    }

    fn list(&mut self, entries: &'a [ast::Expr], place: &Place) -> Result<Typed> {
        let values = entries.iter().map(|entry| Ok((self.value(entry, Want::NUMBER)?, &entry.place)));
        let values = values.collect::<Result<_>>()?;
        let (exprs, entry) = self.alike(values, "the entries of a list")?;
        let ty = Type::List(Arc::new(entry), exprs.len());
        // Lists of lists multiply, and can nest without brackets through names.
        self.count_operations(ty.size() - exprs.len(), place)?;
        if ty.depth() > crate::lang::syntax::MAX_NESTING {
            return Err(super::too_deep(place));
        }
        Ok(Typed::new(Expr::List(exprs), ty))
    }

    pub(super) fn entry(
        &mut self,
        list: Typed,
        index: Expr,
        list_place: &Place,
        place: &Place,
    ) -> Result<Typed> {
        let Type::List(entry, _) = list.ty else {
            return Err(Error::at(list_place, "only a list has entries, and this is not one")
                .remedy("for one die of a pool, use `nth(p, 1)`"));
        };
        Ok(Typed::new(
            Expr::Entry(Box::new(list.expr), Box::new(index), self.site(place)),
            Type::clone(&entry),
        ))
    }

    /// `or` stops at true, and `and` at false.
    fn until(&mut self, stop: bool, terms: &'a [ast::Expr]) -> Result<Typed> {
        let mut lowered = Vec::new();
        let mut surely_reached = None;
        for term in terms {
            let term = self.truth(term)?;
            let known = literal(&term).map(|bits| bits != 0);
            if known == Some(!stop) {
                continue;
            }
            lowered.push(term);
            surely_reached.get_or_insert_with(|| self.pass.reached.clone());
            if known.is_some() {
                break;
            }
        }
        if let Some(reached) = surely_reached {
            self.pass.reached = reached;
        }
        let expr = match lowered.as_mut_slice() {
            [] => Expr::Literal((!stop).into()),
            [only] => std::mem::take(only),
            _ => Expr::Until(stop, lowered),
        };
        Ok(Typed::new(expr, Type::Truth))
    }
}

pub fn not_whole(ty: &Type, what: &str, place: &Place) -> Error {
    let error = Error::at(place, format!("{what} must be a whole number, but this is {ty}"));
    match ty {
        Type::Decimal => error.remedy("round it with `floor`, `ceil` or `round`"),
        Type::Truth => error.remedy("`int(…)` makes true 1 and false 0"),
        Type::Distance => error.remedy("divide by a unit and round: `floor(range / 1 yd)`"),
        _ => error,
    }
}
