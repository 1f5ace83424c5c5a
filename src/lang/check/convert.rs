//! Where one type stands for another.

use super::{Checker, Typed, literal};
use crate::error::{Error, Place, Result};
use crate::lang::program::{Expr, Op, PoolOp, Type};

impl Checker<'_> {
    /// A pool as its sum; anything else as it is.
    pub(super) fn summed(&mut self, value: Typed, place: &Place) -> Typed {
        if value.ty != Type::Pool {
            return value;
        }
        let sum = Expr::Pool(Box::new(value.expr), PoolOp::Sum, Box::default(), self.site(place));
        Typed::new(sum, Type::Whole)
    }

    /// Converts values to the one type that holds them all. `what` they are is for the error.
    pub(super) fn alike(&mut self, values: Vec<(Typed, &Place)>, what: &str) -> Result<(Vec<Expr>, Type)> {
        let mut ty = Type::Never;
        for (value, place) in &values {
            ty = ty.join(&value.ty).ok_or_else(|| {
                Error::at(place, format!("this is {}, but what comes before it is {ty}", value.ty))
                    .remedy(format!("{what} must all be of one kind"))
            })?;
        }
        let exprs = values.into_iter().map(|(value, place)| self.convert(value, &ty, place));
        Ok((exprs.collect::<Result<_>>()?, ty))
    }

    pub(super) fn convert(&mut self, mut value: Typed, to: &Type, place: &Place) -> Result<Expr> {
        if is_stored_alike(&value.ty, to) {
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
            (Type::Pool, _) => {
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
            (from, _) => Err(Error::at(place, format!("{to} is needed here, but this is {from}"))),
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
}

fn is_stored_alike(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Never, _) | (Type::Label(_), Type::Label(_)) => true,
        (Type::List(from, length), Type::List(to, other)) => length == other && is_stored_alike(from, to),
        (Type::Several(from), Type::Several(to)) => {
            from.len() == to.len() && from.iter().zip(to).all(|(from, to)| is_stored_alike(from, to))
        }
        _ => from == to,
    }
}
