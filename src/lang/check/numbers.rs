//! Arithmetic, and the built-in functions on numbers.

use super::builtins::Call;
use super::expressions::with_usual_remedy;
use super::{Checker, Typed, Want};
use crate::error::{Error, Place, Result};
use crate::lang::program::{Comparison, Expr, Op, Type};
use crate::lang::syntax::ast::{self, ExprKind, Operator};

impl<'a> Checker<'a> {
    /// A run of operators, where `/` on whole numbers rounds down.
    pub(super) fn terms(
        &mut self,
        first: &'a ast::Expr,
        rest: &'a [(Operator, ast::Expr)],
        want: Want,
    ) -> Result<Typed> {
        refuse_lost_fraction(first, rest)?;
        let mut left = self.value(first, want.summed())?;
        for (operator, term) in rest {
            let right = self.value(term, want.summed())?;
            left = self.summand(left, *operator, right, want, &first.place.through(&term.place))?;
        }
        Ok(left)
    }

    /// Arithmetic, in which dice may stay unrolled where that is wanted or nothing can be rolled.
    pub(super) fn summand(
        &mut self,
        left: Typed,
        operator: Operator,
        right: Typed,
        want: Want,
        place: &Place,
    ) -> Result<Typed> {
        if (left.ty == Type::Dice || right.ty == Type::Dice) && (want.unrolled || !self.allows_dice) {
            return self.unrolled_sum(left, operator, right, place);
        }
        self.arithmetic(left, operator, right, place)
    }

    pub(super) fn power(&mut self, call: Call<'a>) -> Result<Typed> {
        let (base, exponent) = (self.plain_number(0, call)?, self.plain_number(1, call)?);
        let (op, ty) = match (&base.ty, &exponent.ty) {
            (Type::Whole, Type::Whole) => (Op::Power, Type::Whole),
            _ => (Op::DecimalPower, Type::Decimal),
        };
        let (base, exponent) =
            (self.convert(base, &ty, call.place)?, self.convert(exponent, &ty, call.place)?);
        Ok(Typed::new(self.link(base, op, exponent, call.place), ty))
    }

    pub(super) fn sqrt(&mut self, call: Call<'a>) -> Result<Typed> {
        let number = self.plain_number(0, call)?;
        let number = self.convert(number, &Type::Decimal, call.place)?;
        Ok(Typed::new(self.link(number, Op::SquareRoot, Expr::Literal(0), call.place), Type::Decimal))
    }

    fn plain_number(&mut self, argument: usize, call: Call<'a>) -> Result<Typed> {
        let value = self.value(&call.arguments[argument], Want::NUMBER)?;
        if matches!(value.ty, Type::Whole | Type::Decimal) {
            Ok(value)
        } else {
            Err(not_a_number(&value.ty, call))
        }
    }

    pub(super) fn across(&mut self, operator: Operator, call: Call<'a>) -> Result<Typed> {
        let mut left = self.value(&call.arguments[0], Want::NUMBER)?;
        for argument in &call.arguments[1..] {
            let right = self.value(argument, Want::NUMBER)?;
            left = self.arithmetic(left, operator, right, call.place)?;
        }
        Ok(left)
    }

    pub(super) fn int(&mut self, call: Call<'a>) -> Result<Typed> {
        Ok(Typed::new(self.truth(&call.arguments[0])?, Type::Whole))
    }

    pub(super) fn step(&mut self, Call { arguments, place, .. }: Call<'a>) -> Result<Typed> {
        let (list, value) =
            (self.value(&arguments[0], Want::NUMBER)?, self.value(&arguments[1], Want::NUMBER)?);
        let (list, op, value) =
            self.against_list(list, Comparison::AtLeast, value, &arguments[0].place, place)?;
        Ok(Typed::new(Expr::Step(Box::new(list), op, Box::new(value), self.site(place)), Type::Whole))
    }

    pub(super) fn abs(&mut self, call: Call<'a>) -> Result<Typed> {
        let value = self.value(&call.arguments[0], Want::NUMBER)?;
        let op = match &value.ty {
            Type::Whole => Op::Abs,
            Type::Decimal => Op::DecimalAbs,
            Type::Distance => Op::DistanceAbs,
            other => return Err(not_a_number(other, call)),
        };
        Ok(Typed::new(self.link(value.expr, op, Expr::Literal(0), call.place), value.ty))
    }

    /// `floor`, `ceil` or `round`, within which `/` gives the true quotient.
    pub(super) fn rounded(&mut self, rounding: Op, call: Call<'a>) -> Result<Typed> {
        let (argument, place) = (&call.arguments[0], call.place);
        let value = match &argument.kind {
            ExprKind::Arithmetic(first, rest)
                if let Some(((Operator::Over, last), before)) = rest.split_last() =>
            {
                let (top, bottom) = (self.unrounded_terms(first, before)?, self.unrounded(last)?);
                // One whole number over another needs no decimals, of which less can be known ahead.
                match (rounding, &top.ty, &bottom.ty) {
                    (Op::Floor, Type::Whole, Type::Whole) => {
                        self.arithmetic(top, Operator::Over, bottom, &argument.place)?
                    }
                    (Op::Ceil, Type::Whole, Type::Whole) => {
                        let negated = self.negative(top, place)?;
                        let quotient = self.arithmetic(negated, Operator::Over, bottom, &argument.place)?;
                        self.negative(quotient, place)?
                    }
                    _ => self.unrounded_arithmetic(top, Operator::Over, bottom, &argument.place)?,
                }
            }
            _ => self.unrounded(argument)?,
        };
        match &value.ty {
            Type::Whole => Ok(value),
            Type::Decimal => {
                Ok(Typed::new(self.link(value.expr, rounding, Expr::Literal(0), place), Type::Whole))
            }
            other => Err(not_a_number(other, call)),
        }
    }

    fn unrounded(&mut self, expr: &'a ast::Expr) -> Result<Typed> {
        match &expr.kind {
            ExprKind::Arithmetic(first, rest) => {
                self.deeper(&expr.place, |checker| checker.unrounded_terms(first, rest))
            }
            ExprKind::Negative(inner) => {
                let inner = self.deeper(&expr.place, |checker| checker.unrounded(inner))?;
                self.negative(inner, &expr.place)
            }
            _ => self.value(expr, Want::NUMBER),
        }
    }

    fn unrounded_terms(&mut self, first: &'a ast::Expr, rest: &'a [(Operator, ast::Expr)]) -> Result<Typed> {
        let mut left = self.unrounded(first)?;
        for (operator, term) in rest {
            let right = self.unrounded(term)?;
            left = self.unrounded_arithmetic(left, *operator, right, &first.place.through(&term.place))?;
        }
        Ok(left)
    }

    fn unrounded_arithmetic(
        &mut self,
        mut left: Typed,
        operator: Operator,
        right: Typed,
        place: &Place,
    ) -> Result<Typed> {
        if (&left.ty, operator, &right.ty) == (&Type::Whole, Operator::Over, &Type::Whole) {
            left = Typed::new(self.convert(left, &Type::Decimal, place)?, Type::Decimal);
        }
        self.arithmetic(left, operator, right, place)
    }
}

fn not_a_number(ty: &Type, Call { name, place, .. }: Call) -> Error {
    let error = Error::at(place, format!("`{name}` takes a number, but this is {ty}"));
    if *ty == Type::Distance {
        error.remedy(format!("divide by a unit: `{name}(range / 1 yd)`"))
    } else {
        with_usual_remedy(error, ty)
    }
}

/// Nobody writes `1/2` to mean 0.
fn refuse_lost_fraction(first: &ast::Expr, rest: &[(Operator, ast::Expr)]) -> Result<()> {
    let Some((Operator::Over, second)) = rest.first() else { return Ok(()) };
    match (first.written_whole(), second.written_whole()) {
        (Some(top), Some(bottom)) if top != 0 && top.abs() < bottom.abs() => Err(Error::at(
            &first.place.through(&second.place),
            format!("`/` rounds down, so this fraction would be {}", if (top < 0) == (bottom < 0) { 0 } else { -1 }),
        )
        .remedy(format!(
            "for the decimal, write `{top}.0 / {bottom}`; for that share of x, rounded down, `x * {top} / {bottom}`"
        ))),
        _ => Ok(()),
    }
}
