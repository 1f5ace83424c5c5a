//! Dice that stay unrolled until `roll`: in a table, in a parameter, or written inside `roll` itself.

use super::building::{either, field};
use super::builtins::Call;
use super::{Checker, Typed, Want};
use crate::error::{Error, Place, Result};
use crate::lang::program::{Comparison, End, Expr, Fault, ListOp, Op, PoolOp, Roll, Type};
use crate::lang::syntax::ast::{Dice, Modifier, Operator};
use crate::value::DiceTerm;

const BONUS: usize = 0;
const TERMS: usize = 1;

/// A whole number as unrolled dice.
pub fn as_bonus(number: Expr) -> Expr {
    Expr::List(vec![number, Expr::List(Vec::new())])
}

impl<'a> Checker<'a> {
    pub(super) fn unrolled(&mut self, dice: &'a Dice, place: &Place) -> Result<Typed> {
        self.sequence(|checker, items| {
            let count = checker.dice_count(dice)?;
            let count = checker.checked(Fault::DiceCount, count, place);
            let count = checker.once(count, place, items);
            let (sides, faces) = match checker.faces(&dice.faces)? {
                Typed { expr, ty: Type::Whole } => {
                    (checker.checked(Fault::Sides, expr, place), Expr::List(Vec::new()))
                }
                Typed { expr, .. } => {
                    let faces = checker.once(expr, place, items);
                    let length = checker.of_list(faces.clone(), ListOp::Length, place);
                    items.push(checker.checked(Fault::Sides, length, place));
                    (Expr::Literal(0), faces)
                }
            };
            let sides = checker.once(sides, place, items);
            let (count, kept) = checker.count_and_kept(dice, count, place, items)?;
            let term = Expr::List(vec![count, sides, faces, Expr::Literal(dice.explodes.into()), kept]);
            Ok(Typed::new(Expr::List(vec![Expr::Literal(0), Expr::List(vec![term])]), Type::Dice))
        })
    }

    /// As a [`DiceTerm`] has them, where to keep none is to roll none.
    fn count_and_kept(
        &mut self,
        dice: &'a Dice,
        count: Expr,
        place: &Place,
        items: &mut Vec<Expr>,
    ) -> Result<(Expr, Expr)> {
        let (end, number, drops) = match &dice.modifiers[..] {
            [] => return Ok((count, Expr::Literal(0))),
            [(Modifier::Keep(end), kept)] => (*end, kept, false),
            [(Modifier::Drop(end), dropped)] => (end.opposite(), dropped, true),
            _ => {
                return Err(Error::at(
                    place,
                    "unrolled dice may explode, and keep or drop at one end, but no more",
                )
                .remedy("write this roll without `roll`, in a contest or a function"));
            }
        };
        let number = self.whole(number, "a number of dice")?;
        let mut kept = self.checked(Fault::KeptCount, number, place);
        if drops {
            let left = self.link(count.clone(), Op::Subtract, kept, place);
            kept = self.link(left, Op::Max, Expr::Literal(0), place);
        }
        let kept = self.once(kept, place, items);
        let keeps_some = self.link(kept.clone(), Op::Min, Expr::Literal(1), place);
        let sign = Expr::Literal(if end == End::Highest { 1 } else { -1 });
        Ok((self.link(count, Op::Multiply, keeps_some, place), self.link(kept, Op::Multiply, sign, place)))
    }

    /// `+` or `-` between unrolled dice and whole numbers.
    pub(super) fn unrolled_sum(
        &mut self,
        left: Typed,
        operator: Operator,
        right: Typed,
        place: &Place,
    ) -> Result<Typed> {
        let op = match (&left.ty, operator, &right.ty) {
            (Type::Dice | Type::Whole, Operator::Plus, Type::Dice | Type::Whole) => Op::Add,
            (Type::Dice | Type::Whole, Operator::Minus, Type::Dice | Type::Whole) => Op::Subtract,
            _ => {
                return Err(Error::at(place, "unrolled dice can only be added to, or subtracted from, dice and whole numbers")
                    .remedy("roll them first, in a contest: `2 * roll(weapon)`; `roll(weapon, 2)` rolls the dice twice"));
            }
        };
        let sides =
            [left, right].map(|side| if side.ty == Type::Whole { as_bonus(side.expr) } else { side.expr });
        self.sequence(|checker, items| {
            let sides = checker.together(sides.into(), items);
            let bonus = checker.link(field(&sides[0], BONUS), op, field(&sides[1], BONUS), place);
            let added = checker.map(terms_of(&sides[1]), place, |checker, term| {
                let mut parts: Vec<_> = (0..=DiceTerm::KEPT).map(|part| field(&term.expr, part)).collect();
                parts[DiceTerm::COUNT] =
                    checker.link(Expr::Literal(0), op, field(&term.expr, DiceTerm::COUNT), place);
                Ok(Typed::nothing(Expr::List(parts)))
            })?;
            let terms = checker.of_list(
                Expr::List(vec![field(&sides[0], TERMS), added.expr]),
                ListOp::Flatten,
                place,
            );
            Ok(Typed::new(Expr::List(vec![bonus, terms]), Type::Dice))
        })
    }

    pub(super) fn roll(&mut self, Call { arguments, want, place, .. }: Call<'a>) -> Result<Typed> {
        self.sequence(|checker, items| {
            let (rolls, written) = (checker.pass.rolls, &arguments[0]);
            let dice = checker.value(written, Want::UNROLLED)?;
            match &dice.ty {
                Type::Dice => {}
                Type::Whole if checker.pass.rolls == rolls => {}
                Type::Whole => {
                    return Err(Error::at(&written.place, "this has been rolled already").remedy(
                        "leave out `roll`; dice stay unrolled only in a table or a parameter, or written inside `roll`",
                    ));
                }
                other => {
                    return Err(Error::at(&written.place, format!("`roll` takes dice, but this is {other}")).remedy(match other.leaf() {
                        Type::Dice => "roll one at a time, as in `sum(roll(party.damage))` or `roll(list[0])`",
                        Type::Label(_) => "write dice with no quotes, as in `2d6+3`",
                        _ => "write `roll(foe.damage)` or `roll(2d6 + 3, 2)`",
                    }));
                }
            }
            checker.note_chance(true, place)?;
            let dice = checker.once(if dice.ty == Type::Whole { as_bonus(dice.expr) } else { dice.expr }, place, items);
            let times = arguments.get(1).map_or(Ok(Expr::Literal(1)), |times| checker.whole(times, "a number of times"))?;
            let times = checker.checked(Fault::Copies, times, place);
            let times = checker.once(times, place, items);
            let rolled = if want.has_pools() { checker.as_dice(&dice, &times, place)? } else { checker.total(&dice, &times, place)? };
            Ok(checker.quiet(rolled, place))
        })
    }

    fn total(&mut self, dice: &Expr, times: &Expr, place: &Place) -> Result<Typed> {
        let terms = self.map(terms_of(dice), place, |checker, term| {
            let sum = |checker: &mut Self, pool| {
                checker.pool_op(Typed::new(pool, Type::Pool), PoolOp::Sum, Expr::Nothing, place).expr
            };
            let total = checker.rolled_term(&term.expr, times, place, &sum)?;
            let sign = checker.link(field(&term.expr, DiceTerm::COUNT), Op::Min, Expr::Literal(1), place);
            let sign = checker.link(sign, Op::Max, Expr::Literal(-1), place);
            Ok(Typed::new(checker.link(total, Op::Multiply, sign, place), Type::Whole))
        })?;
        let sum = self.pool_op(terms, PoolOp::Sum, Expr::Nothing, place).expr;
        Ok(Typed::new(self.link(sum, Op::Add, field(dice, BONUS), place), Type::Whole))
    }

    fn as_dice(&mut self, dice: &Expr, times: &Expr, place: &Place) -> Result<Typed> {
        let pools = self.map(terms_of(dice), place, |checker, term| {
            let is_added =
                checker.compared_with(field(&term.expr, DiceTerm::COUNT), Comparison::AtLeast, 0, place);
            let pool = checker.rolled_term(&term.expr, times, place, &|_, pool| Expr::Join(vec![pool]))?;
            Ok(Typed::nothing(Expr::Block(
                checker.pass.next_slot,
                vec![checker.checked(Fault::NotAPool, is_added, place), pool],
            )))
        })?;
        let has_no_bonus = self.compared_with(field(dice, BONUS), Comparison::Equal, 0, place);
        let items = vec![self.checked(Fault::NotAPool, has_no_bonus, place), Expr::Join(vec![pools.expr])];
        Ok(Typed::new(Expr::Block(self.pass.next_slot, items), Type::Pool))
    }

    /// A branch for each sort of roll that a term can be, of which the engines keep those that it is.
    /// `gather` makes one value of a pool, or of a list of such values.
    fn rolled_term(
        &mut self,
        term: &Expr,
        times: &Expr,
        place: &Place,
        gather: &dyn Fn(&mut Self, Expr) -> Expr,
    ) -> Result<Expr> {
        let size =
            |checker: &mut Self, part| checker.link(field(term, part), Op::Abs, Expr::Literal(0), place);
        let rolled = |checker: &mut Self, count: Expr, end: Option<End>| {
            let (keep, site) = (end.map(|end| (end, size(checker, DiceTerm::KEPT))), checker.site(place));
            let [plain, listed] = [DiceTerm::SIDES, DiceTerm::FACES].map(|faces| {
                let [exploding, steady] = [true, false].map(|explodes| {
                    let roll = Roll {
                        count: count.clone(),
                        faces: field(term, faces),
                        explodes,
                        keep: keep.clone(),
                        site,
                    };
                    gather(checker, Expr::Roll(Box::new(roll)))
                });
                either(field(term, DiceTerm::EXPLODES), exploding, steady)
            });
            either(
                checker.compared_with(field(term, DiceTerm::SIDES), Comparison::Greater, 0, place),
                plain,
                listed,
            )
        };
        let count = size(self, DiceTerm::COUNT);
        let all = self.link(count.clone(), Op::Multiply, times.clone(), place);
        let all = rolled(self, all, None);
        let best = self.times(times.clone(), place, |checker| {
            let keeps_highest =
                checker.compared_with(field(term, DiceTerm::KEPT), Comparison::Greater, 0, place);
            let [highest, lowest] =
                [End::Highest, End::Lowest].map(|end| rolled(checker, count.clone(), Some(end)));
            Ok(Typed::nothing(either(keeps_highest, highest, lowest)))
        })?;
        let best = gather(self, best.expr);
        Ok(either(self.compared_with(field(term, DiceTerm::KEPT), Comparison::Equal, 0, place), all, best))
    }
}

fn terms_of(dice: &Expr) -> Typed {
    Typed::new(field(dice, TERMS), Type::list(Type::Nothing, None))
}
