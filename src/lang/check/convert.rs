//! Where one type stands for another.

use super::expressions::with_usual_remedy;
use super::unrolled::as_bonus;
use super::{Checker, Typed, literal};
use crate::error::{Error, Place, Result};
use crate::lang::program::{Expr, Op, PoolOp, Type};

impl Checker<'_> {
    /// A pool as its sum; anything else as it is.
    pub(super) fn summed(&mut self, value: Typed, place: &Place) -> Typed {
        if !value.ty.is_pool() {
            return value;
        }
        self.pass.rolls += 1;
        let sum = Expr::Pool(Box::new(value.expr), PoolOp::Sum, Box::default(), self.site(place));
        Typed::new(sum, Type::Whole)
    }

    /// Converts values to the one type that holds them all. `what` they are is for the error.
    pub(super) fn alike(&mut self, values: Vec<(Typed, &Place)>, what: &str) -> Result<(Vec<Expr>, Type)> {
        let ty = common_type(values.iter().map(|(value, place)| (&value.ty, *place)), what)?;
        let exprs = values.into_iter().map(|(value, place)| self.convert(value, &ty, place));
        Ok((exprs.collect::<Result<_>>()?, ty))
    }

    pub(super) fn convert(&mut self, mut value: Typed, to: &Type, place: &Place) -> Result<Expr> {
        if self.is_stored_alike(&value.ty, to) {
            return Ok(value.expr);
        }
        // A list's entries must stay in sight, since only a literal 0 may become a distance.
        if let (Expr::Told(remark, inside), Type::List(..) | Type::Several(_)) = (&mut value.expr, &value.ty)
        {
            self.pass.remarks[*remark].ty = to.clone();
            **inside = self.convert(Typed::new(std::mem::take(inside), value.ty), to, place)?;
            return Ok(value.expr);
        }
        match (&value.ty, to) {
            (Type::Whole, Type::Dice) if rolls_dice(&mut value.expr) => {
                Err(Error::at(place, "these dice are rolled at once, but they stand beside unrolled ones")
                    .remedy("put the whole choice inside `roll(…)`, or `roll` the others"))
            }
            (Type::Whole, Type::Dice) => Ok(as_bonus(value.expr)),
            (Type::Piece(record), Type::Label(_)) if record.name.is_some() => Ok(self.as_name(value).expr),
            (Type::Piece(from), Type::Piece(to)) => self.convert_piece(value.expr, from, to, place),
            (Type::List(..) | Type::Varying(_), Type::Varying(entry)) => {
                let converted =
                    |checker: &mut Self, own| Ok(Typed::nothing(checker.convert(own, entry, place)?));
                Ok(self.map(value, place, converted)?.expr)
            }
            (Type::Pool | Type::Results, _) => {
                let sum = self.summed(value, place);
                self.convert(sum, to, place)
            }
            (Type::Whole, Type::Decimal) => Ok(self.link(value.expr, Op::ToDecimal, Expr::Literal(0), place)),
            (Type::Whole, Type::Distance) => {
                if literal(&value.expr) != Some(0) {
                    self.doubt(
                        Error::at(place, "a plain number is mixed with a distance here")
                            .remedy("give the number a unit, as in `5 yd` or `n * 1 mi`; only 0 needs none"),
                    );
                }
                Ok(value.expr)
            }
            (Type::List(from, length), Type::List(entry, other)) if length == other => {
                let types = std::iter::repeat_n((Type::clone(from), &**entry), *length).collect();
                self.convert_each(value.expr, types, place)
            }
            (Type::Several(from), Type::Several(to)) if from.len() == to.len() => {
                let types = from.iter().cloned().zip(to).collect();
                self.convert_each(value.expr, types, place)
            }
            (from, _) => Err(with_usual_remedy(
                Error::at(place, format!("{to} is needed here, but this is {from}")),
                from,
            )),
        }
    }

    fn convert_each(&mut self, list: Expr, types: Vec<(Type, &Type)>, place: &Place) -> Result<Expr> {
        self.count_operations(types.len(), place)?;
        self.own_names(|checker, first| {
            checker.pass.next_slot += types.len();
            let (entries, unpack) = match list {
                Expr::List(entries) => (entries, None),
                other => ((first..first + types.len()).map(Expr::Local).collect(), Some(other)),
            };
            let converted = entries
                .into_iter()
                .zip(types)
                .map(|(entry, (from, to))| checker.convert(Typed::new(entry, from), to, place));
            let converted = Expr::List(converted.collect::<Result<_>>()?);
            Ok(match unpack {
                Some(list) => Expr::Block(first, vec![Expr::Unpack(first, Box::new(list)), converted]),
                None => converted,
            })
        })
    }

    pub(super) fn is_stored_alike(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Never, _) | (Type::Label(_), Type::Label(_)) | (Type::Pool, Type::Results) => true,
            (Type::List(from, length), Type::List(to, other)) => {
                length == other && self.is_stored_alike(from, to)
            }
            (Type::List(from, _) | Type::Varying(from), Type::Varying(to)) => self.is_stored_alike(from, to),
            (Type::Several(from), Type::Several(to)) => {
                from.len() == to.len() && from.iter().zip(to).all(|(from, to)| self.is_stored_alike(from, to))
            }
            (Type::Piece(from), Type::Piece(to)) => {
                from.fields.len() == to.fields.len()
                    && from.fields.iter().zip(&to.fields).all(|(from, to)| {
                        let is_alike = from.fault == to.fault
                            && from.may_be_blank == to.may_be_blank
                            && self.is_stored_alike(&from.ty, &to.ty);
                        from.name == to.name && (is_alike || !self.is_read(&from.name))
                    })
            }
            _ => from == to,
        }
    }
}

/// The one type that holds values of all these. `what` they are is for the error.
pub fn common_type<'t>(types: impl IntoIterator<Item = (&'t Type, &'t Place)>, what: &str) -> Result<Type> {
    types.into_iter().try_fold(Type::Never, |mut ty, (own, place)| {
        ty.widen(own).ok_or_else(|| match (own, &ty) {
            (Type::Deck(_), Type::Deck(_)) => {
                Error::at(place, "which deck is meant cannot depend on a condition")
                    .remedy("draw from each in its own branch: `if near { draw(a) } else { draw(b) }`")
            }
            (Type::Piece(_), group) | (group, Type::Piece(_)) if group.is_group() => {
                Error::at(place, format!("this is {own}, but what comes before it is {ty}"))
                    .remedy("to make one group of both, write `join(party, boss)`")
            }
            _ => Error::at(place, format!("this is {own}, but what comes before it is {ty}"))
                .remedy(format!("{what} must all be of one kind")),
        })?;
        Ok(ty)
    })
}

fn rolls_dice(expr: &mut Expr) -> bool {
    let mut rolls = matches!(expr, Expr::Roll(_));
    expr.each_part(&mut |part| rolls = rolls || rolls_dice(part));
    rolls
}
