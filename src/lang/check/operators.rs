//! Which operation an operator is, for the types on its two sides.

use super::expressions::with_usual_remedy;
use super::{Checker, Typed, literal};
use crate::error::{Error, Place, Result};
use crate::lang::program::{Comparison, Expr, IDENTITY, Link, Op, Type, decimal_bits};
use crate::lang::syntax::ast::{self, Operator, Test};

impl<'a> Checker<'a> {
    /// `left op right`, folded if both are literals and nothing goes wrong.
    pub(super) fn link(&mut self, left: Expr, op: Op, right: Expr, place: &Place) -> Expr {
        if let (Some(a), Some(b)) = (literal(&left), literal(&right))
            && let Ok(folded) = op.apply(a, b)
        {
            return Expr::Literal(folded);
        }
        let link = Link { op, right, site: self.site(place) };
        match left {
            Expr::Chain(first, mut links) => {
                links.push(link);
                Expr::Chain(first, links)
            }
            first => Expr::Chain(Box::new(first), vec![link]),
        }
    }

    pub(super) fn negative(&mut self, value: Typed, place: &Place) -> Result<Typed> {
        if value.ty == Type::Decimal {
            let negated =
                self.link(value.expr, Op::DecimalMultiply, Expr::Literal(decimal_bits(-1.0)), place);
            return Ok(Typed::new(negated, Type::Decimal));
        }
        self.arithmetic(Typed::new(Expr::Literal(0), Type::Whole), Operator::Minus, value, place)
    }

    pub(super) fn arithmetic(
        &mut self,
        left: Typed,
        operator: Operator,
        right: Typed,
        place: &Place,
    ) -> Result<Typed> {
        let Some((op, [left_as, right_as, result])) = operation(&left.ty, operator, &right.ty) else {
            return Err(no_such_arithmetic(&left.ty, operator, &right.ty).or_at(place));
        };
        if op == Op::DistanceRatio
            && left.ty == Type::Whole
            && literal(&left.expr).is_some_and(|top| top != 0)
        {
            return Err(Error::at(place, "cannot divide a plain number by a distance")
                .remedy("write half a mile as `0.5 mi`; for a ratio, give both a unit"));
        }
        let (left, right) = (self.convert(left, &left_as, place)?, self.convert(right, &right_as, place)?);
        Ok(Typed::new(self.link(left, op, right, place), result))
    }

    pub(super) fn test(
        &mut self,
        left: &'a ast::Expr,
        test: Test,
        right: &'a ast::Expr,
        place: &Place,
    ) -> Result<Typed> {
        let events = self.pass.events;
        let value = self.side(left, true)?;
        self.test_of((value, events), left, test, right, place)
    }

    /// `a` is what `left` has been lowered to, since there had been so many `events`.
    pub(super) fn test_of(
        &mut self,
        (a, events): (Typed, usize),
        left: &ast::Expr,
        test: Test,
        right: &'a ast::Expr,
        place: &Place,
    ) -> Result<Typed> {
        let rolls_alone = self.pass.events != events && !self.has_subject();
        let b = self.side(right, matches!(test, Test::Compare(_)))?;
        let a = if rolls_alone { self.before_the_members(a) } else { a };
        if let (
            Type::Piece(own),
            Test::Compare(is @ (Comparison::Equal | Comparison::NotEqual)),
            Type::Piece(other),
        ) = (&a.ty, test, &b.ty)
            && !(own.is_unheld || other.is_unheld)
        {
            self.need_identities();
            let [a, b] =
                [self.identified(a, None), b].map(|piece| Expr::Field(Box::new(piece.expr), IDENTITY));
            return Ok(Typed::new(self.link(a, Op::Compare(is), b, place), Type::Truth));
        }
        // Beside a label, or a row that no variable holds, a piece stands for its name.
        let is_named = |ty: &Type| matches!(ty.leaf(), Type::Label(_) | Type::Piece(_));
        let (a, b) = match is_named(&a.ty) && is_named(&b.ty) {
            true if b.ty.is_group() && matches!(test, Test::In) && matches!(a.ty, Type::Label(_)) => {
                (a, self.map(b, place, |checker, piece| Ok(checker.as_name(piece)))?)
            }
            true => (self.as_name(a), self.as_name(b)),
            false => (a, b),
        };
        self.note_labels(left, &a.ty, right, &b.ty);
        self.note_labels(right, &b.ty, left, &a.ty);
        let a = self.respelt(a, &b.ty);
        let b = self.respelt(b, &a.ty);
        let expr = match test {
            Test::Compare(comparison) => {
                let (op, ty) = comparing(&a.ty, comparison, &b.ty, place)?;
                let (a, b) = (self.convert(a, &ty, &left.place)?, self.convert(b, &ty, &right.place)?);
                self.link(a, op, b, place)
            }
            Test::In => {
                let (list, op, value) = self.against_list(b, Comparison::Equal, a, &right.place, place)?;
                among(value, op, list)
            }
        };
        Ok(Typed::new(expr, Type::Truth))
    }

    /// Readies a list and a value for comparing entry by entry.
    pub(super) fn against_list(
        &mut self,
        list: Typed,
        comparison: Comparison,
        value: Typed,
        list_place: &Place,
        place: &Place,
    ) -> Result<(Expr, Op, Expr)> {
        let Some((entry, length)) = list.ty.as_list() else {
            return Err(Error::at(list_place, format!("a list is needed here, but this is {}", list.ty))
                .remedy(
                    "write its entries in square brackets, `[1, 2, 3]`; for a range, use `>=` and `<=`",
                ));
        };
        let (op, ty) = comparing(&value.ty, comparison, entry, place)?;
        let value = self.convert(value, &ty, place)?;
        Ok((self.convert(list, &Type::list(ty, length), list_place)?, op, value))
    }
}

fn among(value: Expr, op: Op, list: Expr) -> Expr {
    if let (Some(value), Expr::List(entries)) = (literal(&value), &list)
        && let Some(entries) = entries.iter().map(literal).collect::<Option<Vec<_>>>()
    {
        return Expr::Literal(entries.into_iter().any(|entry| op.apply(value, entry) == Ok(1)).into());
    }
    Expr::Among(Box::new(value), op, Box::new(list))
}

/// The operation, then the types of its left side, its right side and its result.
fn operation(left: &Type, operator: Operator, right: &Type) -> Option<(Op, [Type; 3])> {
    use Operator::{Max, Min, Minus, Mod, Over, Plus, Times};
    use Type::{Decimal, Distance, Whole};
    match (left, operator, right) {
        (Distance, Times, Whole | Decimal) => {
            return Some((Op::DistanceTimes, [Distance, Decimal, Distance]));
        }
        (Whole | Decimal, Times, Distance) => {
            return Some((Op::TimesDistance, [Decimal, Distance, Distance]));
        }
        (Distance, Over, Whole | Decimal) => return Some((Op::DistanceOver, [Distance, Decimal, Distance])),
        (Distance | Whole, Over, Distance) => {
            return Some((Op::DistanceRatio, [Distance, Distance, Decimal]));
        }
        _ => {}
    }
    let ty = left.join(right)?;
    let op = match (&ty, operator) {
        (Whole, Plus) => Op::Add,
        (Whole, Minus) => Op::Subtract,
        (Whole, Times) => Op::Multiply,
        (Whole, Over) => Op::Divide,
        (Whole | Distance, Mod) => Op::Mod,
        (Whole | Distance, Min) => Op::Min,
        (Whole | Distance, Max) => Op::Max,
        (Distance, Plus) => Op::DistanceAdd,
        (Distance, Minus) => Op::DistanceSubtract,
        (Decimal, Plus) => Op::DecimalAdd,
        (Decimal, Minus) => Op::DecimalSubtract,
        (Decimal, Times) => Op::DecimalMultiply,
        (Decimal, Over) => Op::DecimalDivide,
        (Decimal, Mod) => Op::DecimalMod,
        (Decimal, Min) => Op::DecimalMin,
        (Decimal, Max) => Op::DecimalMax,
        _ => return None,
    };
    Some((op, [ty.clone(), ty.clone(), ty]))
}

fn no_such_arithmetic(left: &Type, operator: Operator, right: &Type) -> Error {
    let error = Error::new(match operator {
        Operator::Plus => format!("cannot add {right} to {left}"),
        Operator::Minus => format!("cannot subtract {right} from {left}"),
        Operator::Times => format!("cannot multiply {left} by {right}"),
        Operator::Over | Operator::Mod => format!("cannot divide {left} by {right}"),
        Operator::Min | Operator::Max => format!("cannot choose between {left} and {right}"),
    });
    with_remedy(error, left, right)
}

fn with_remedy(error: Error, left: &Type, right: &Type) -> Error {
    let is_unusual = |ty: &&Type| matches!(ty.leaf(), Type::Dice | Type::Piece(_) | Type::Deck(_));
    match (left, right) {
        _ if let Some(ty) = [left, right].into_iter().find(is_unusual) => {
            with_usual_remedy(error, if ty.is_group() { ty } else { ty.leaf() })
        }
        (Type::Varying(_), _) | (_, Type::Varying(_)) => {
            error.remedy("take one, as in `party[0].hp`, or all, as in `sum(party.hp)` and `count(party.hp > 0)`")
        }
        (Type::Truth, Type::Label(_)) | (Type::Label(_), Type::Truth) => {
            error.remedy("a column of yes and no holds true and false, so test it by itself: `if foe.flies { … }`")
        }
        (Type::Truth, _) | (_, Type::Truth) => error.remedy("`int(…)` makes true 1 and false 0"),
        (Type::List(..), _) | (_, Type::List(..)) => error.remedy("take one entry, as in `list[0]`, or test with `in`"),
        (Type::Label(_), _) | (_, Type::Label(_)) => error.remedy("a label can only be compared with another, by `==`, `!=` or `in`"),
        _ => error.remedy("a distance adds to and compares with distances, such as `1.5 mi`, and is scaled by plain numbers"),
    }
}

/// The operation, and the type that both sides must have for it.
pub fn comparing(left: &Type, comparison: Comparison, right: &Type, place: &Place) -> Result<(Op, Type)> {
    let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
    match left.join(right) {
        Some(Type::Decimal) => Ok((Op::DecimalCompare(comparison), Type::Decimal)),
        Some(ty @ (Type::Whole | Type::Distance)) => Ok((Op::Compare(comparison), ty)),
        Some(ty @ (Type::Truth | Type::Label(_))) if is_equality => Ok((Op::Compare(comparison), ty)),
        _ => {
            let verb = if is_equality { "compare" } else { "order" };
            Err(with_remedy(Error::at(place, format!("cannot {verb} {left} and {right}")), left, right))
        }
    }
}
