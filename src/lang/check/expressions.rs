//! Expressions, by their form.

use super::builtins::{Call, builtin};
use super::statements::single;
use super::{Checker, MAX_LABELS, Typed, Want, literal};
use crate::error::{Error, Place, Result};
use crate::format::count;
use crate::lang::program::{Comparison, Datum, Expr, Op, Topic, Type};
use crate::lang::syntax::ast::{self, ExprKind};
use crate::value::{Kind, Value};

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, expr: &'a ast::Expr, want: Want) -> Result<Typed> {
        let value = self.deeper(&expr.place, |checker| checker.by_form(expr, want))?;
        let value = if want.has_pools() { value } else { self.summed(value, &expr.place) };
        Ok(match &expr.kind {
            ExprKind::Call(name, _) if self.declared.function(name.text()).is_some() => value,
            ExprKind::Name(_)
            | ExprKind::Entry(..)
            | ExprKind::Field(..)
            | ExprKind::Results(..)
            | ExprKind::Call(..)
            | ExprKind::Dice(_) => self.told(|| Topic::Part, &expr.place, value),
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
                let error =
                    Error::at(&expr.place, format!("true or false is needed here, but this is {other}"));
                Err(with_usual_remedy(
                    error.remedy("compare it with something, as in `x > 0` or `x == \"won\"`"),
                    &other,
                ))
            }
        }
    }

    fn by_form(&mut self, expr: &'a ast::Expr, want: Want) -> Result<Typed> {
        let place = &expr.place;
        match &expr.kind {
            ExprKind::Literal(value) => self.literal(value, place),
            ExprKind::Name(name) => self.read(name, want),
            ExprKind::Cells(cells, are_dice) => Ok(self.cells(cells, *are_dice)),
            ExprKind::FirstRow => unreachable!("it has been replaced by that row's name"),
            ExprKind::List(entries) => self.list(entries, want, place),
            ExprKind::Copies(count, each) => self.copies(count, each, want, place),
            ExprKind::Conditional(entry, condition) => self.conditional(entry, condition, want),
            ExprKind::Range(first, last) => self.whole_range(first, last, place),
            ExprKind::Results(count, each) => self.results(count, each, want, place),
            ExprKind::Entry(list, index) => self.indexed(list, index, want, place),
            ExprKind::Record(fields) => self.record(fields, place),
            ExprKind::With(original, fields) => self.with(original, fields, place),
            ExprKind::Field(whole, name) => self.dotted(whole, name, want, place),
            ExprKind::Call(name, arguments) => match self.declared.function(name.text()) {
                Some(function) => self.call(function, arguments, want, expr),
                None => {
                    let builtin = builtin(name.text()).expect("the check of names has found it");
                    (builtin.lower)(self, Call { name: builtin.name, arguments, want, place })
                }
            },
            ExprKind::Negative(inner) => {
                let inner = self.value(inner, want.summed())?;
                match inner.ty {
                    Type::Dice => self.summand(
                        Typed::new(Expr::Literal(0), Type::Whole),
                        ast::Operator::Minus,
                        inner,
                        want,
                        place,
                    ),
                    _ => self.negative(inner, place),
                }
            }
            ExprKind::Not(inner) => {
                let inner = self.truth(inner)?;
                Ok(Typed::new(
                    self.link(inner, Op::Compare(Comparison::Equal), Expr::Literal(0), place),
                    Type::Truth,
                ))
            }
            ExprKind::Arithmetic(first, rest) => self.terms(first, rest, want),
            ExprKind::Test(left, test, right) => self.test(left, *test, right, place),
            ExprKind::All(terms) => self.until(false, terms),
            ExprKind::Any(terms) => self.until(true, terms),
            ExprKind::If(arms, otherwise) => self.choice(arms, otherwise.as_ref(), Some(want), place),
            ExprKind::Dice(dice) => self.dice(dice, want, place),
        }
    }

    fn literal(&self, value: &Value, place: &Place) -> Result<Typed> {
        let bits = self.declared.labels.datum(value, false).bits();
        if value.kind() == Kind::Label && bits as usize >= MAX_LABELS + self.declared.spreadsheet_labels.len()
        {
            return Err(Error::at(place, format!("a rule set is limited to {} labels", count(MAX_LABELS)))
                .remedy("measure a number instead"));
        }
        Ok(Typed::new(Expr::Literal(bits), type_of(value.kind(), [bits])))
    }

    /// They are all of one kind.
    fn cells(&self, cells: &[Value], are_dice: bool) -> Typed {
        fn written(datum: &Datum) -> Expr {
            match datum {
                Datum::List(entries) => Expr::List(entries.iter().map(written).collect()),
                single => Expr::Literal(single.bits()),
            }
        }
        let data: Vec<_> = cells.iter().map(|cell| self.declared.labels.datum(cell, are_dice)).collect();
        let entry =
            if are_dice { Type::Dice } else { type_of(cells[0].kind(), data.iter().map(Datum::bits)) };
        Typed::new(Expr::List(data.iter().map(written).collect()), Type::list(entry, Some(cells.len())))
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

/// Of single values, which are these if they are labels.
fn type_of(kind: Kind, labels: impl IntoIterator<Item = i64>) -> Type {
    match kind {
        Kind::Whole => Type::Whole,
        Kind::Decimal => Type::Decimal,
        Kind::Distance => Type::Distance,
        Kind::Truth => Type::Truth,
        Kind::Label => Type::label(labels),
        Kind::List => unreachable!("a list is parsed entry by entry"),
    }
}

/// For unrolled dice, a piece, a group or a deck that stands where a plain value is needed.
pub fn with_usual_remedy(error: Error, ty: &Type) -> Error {
    match ty {
        Type::Dice => error.remedy("dice from a table or a parameter stay unrolled until `roll(…)`"),
        Type::Piece(_) => error.remedy("name one of its fields, as in `foe.hp`"),
        Type::Deck(_) => {
            error.remedy("take a card with `draw(…)`, or look at what is left with `len` and `count`")
        }
        _ if ty.is_group() => error.remedy(
            "take one piece, as in `party[0].hp`, or all, as in `sum(party.hp)` and `count(party.hp > 0)`",
        ),
        _ => error,
    }
}

pub fn not_whole(ty: &Type, what: &str, place: &Place) -> Error {
    let error = Error::at(place, format!("{what} must be a whole number, but this is {ty}"));
    match ty {
        Type::Decimal => error.remedy("round it with `floor`, `ceil` or `round`"),
        Type::Truth => error.remedy("`int(…)` makes true 1 and false 0"),
        Type::Distance => error.remedy("divide by a unit and round: `floor(range / 1 yd)`"),
        _ => with_usual_remedy(error, ty),
    }
}
