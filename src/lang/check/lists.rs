//! Making lists, and taking entries from them.

use super::building::either;
use super::builtins::Call;
use super::expressions::not_whole;
use super::{Checker, Typed, Want};
use crate::error::{Error, Place, Result};
use crate::lang::program::{Expr, Fault, ListOp, Op, PoolOp, Roll, Type};
use crate::lang::syntax::MAX_NESTING;
use crate::lang::syntax::ast::{self, ExprKind};

/// One entry of a new list, or a list of several.
struct Stretch<'p> {
    value: Typed,
    is_single: bool,
    place: &'p Place,
}

fn is_single(entry: &ast::Expr) -> bool {
    !matches!(entry.kind, ExprKind::Copies(..) | ExprKind::Range(..) | ExprKind::Conditional(..))
}

impl<'a> Checker<'a> {
    pub(super) fn list(&mut self, entries: &'a [ast::Expr], want: Want, place: &Place) -> Result<Typed> {
        let list = self.joined(entries, "the entries of a list", place, |checker, entry| {
            Ok((checker.value(entry, want.summed())?, is_single(entry)))
        })?;
        // Lists of lists multiply, and can nest without brackets through names.
        self.count_operations(list.ty.size().saturating_sub(entries.len()), place)?;
        if list.ty.depth() > MAX_NESTING {
            return Err(super::too_deep(place));
        }
        Ok(list)
    }

    pub(super) fn join(&mut self, call: Call<'a>) -> Result<Typed> {
        let joined =
            self.joined(call.arguments, "the things that are joined", call.place, |checker, argument| {
                let value = checker.value(argument, Want::NUMBER)?;
                let is_single = value.ty.entry().is_none();
                Ok((value, is_single))
            })?;
        Ok(Typed::new(joined.expr, Type::list(joined.ty.entry().cloned().unwrap_or(Type::Never), None)))
    }

    /// `lower` gives each part's value, and whether that is one entry.
    fn joined(
        &mut self,
        parts: &'a [ast::Expr],
        what: &str,
        place: &Place,
        lower: impl Fn(&mut Self, &'a ast::Expr) -> Result<(Typed, bool)>,
    ) -> Result<Typed> {
        self.sequence(|checker, items| {
            let mut stretches = Vec::new();
            for part in parts {
                let (mut value, is_single) = lower(checker, part)?;
                if let Type::Deck(_) = value.ty {
                    return Err(Error::at(&part.place, "a deck cannot be in a list").remedy(
                        "move cards with `put(a, draw(b, len(b)))`, and choose between decks with `if`",
                    ));
                }
                if value.ty.record().is_some() && parts.len() > 1 {
                    value = checker.hold(value, &part.place, items);
                }
                stretches.push(Stretch { value, is_single, place: &part.place });
            }
            checker.stretches_as_list(stretches, what, place)
        })
    }

    fn stretches_as_list(&mut self, stretches: Vec<Stretch>, what: &str, place: &Place) -> Result<Typed> {
        let entries = stretches.iter().map(|Stretch { value, is_single, place }| {
            (value.ty.entry().filter(|_| !is_single).unwrap_or(&value.ty), *place)
        });
        let entry = super::convert::common_type(entries, what)?;
        let (is_plain, varying) =
            (stretches.iter().all(|stretch| stretch.is_single), Type::list(entry.clone(), None));
        let lowered = stretches.into_iter().map(|Stretch { value, is_single, place }| match is_single {
            true if is_plain => self.convert(value, &entry, place),
            true => Ok(Expr::List(vec![self.convert(value, &entry, place)?])),
            false => self.convert(value, &varying, place),
        });
        let mut lowered: Vec<_> = lowered.collect::<Result<_>>()?;
        Ok(match lowered.len() {
            length if is_plain => Typed::new(Expr::List(lowered), Type::list(entry, Some(length))),
            1 => Typed::new(lowered.remove(0), varying),
            _ => Typed::new(self.of_list(Expr::List(lowered), ListOp::Flatten, place), varying),
        })
    }

    pub(super) fn whole_range(
        &mut self,
        first: &'a ast::Expr,
        last: &'a ast::Expr,
        place: &Place,
    ) -> Result<Typed> {
        if let (Some(low), Some(high)) = (first.written_whole(), last.written_whole())
            && low > high
        {
            return Err(Error::at(place, "this range is backward").remedy(format!("write `{high}..{low}`")));
        }
        let what = "the end of a range";
        let (first, last) = (self.whole(first, what)?, self.whole(last, what)?);
        Ok(self.range(first, last, place))
    }

    /// `"bank" if pot > 0` in a list. The entry is worked out only if it is there.
    pub(super) fn conditional(
        &mut self,
        entry: &'a ast::Expr,
        condition: &'a ast::Expr,
        want: Want,
    ) -> Result<Typed> {
        let (condition, reached) = (self.truth(condition)?, self.pass.reached.clone());
        let Typed { expr, ty } = self.value(entry, want.summed())?;
        self.pass.reached = reached;
        let (entries, ty) =
            if is_single(entry) { (Expr::List(vec![expr]), Type::list(ty, None)) } else { (expr, ty) };
        Ok(Typed::new(either(condition, entries, Expr::List(Vec::new())), ty))
    }

    /// `6 of 0` in a list. Each is worked out afresh, and is a new piece if it is one.
    pub(super) fn copies(
        &mut self,
        count: &'a ast::Expr,
        each: &'a ast::Expr,
        want: Want,
        place: &Place,
    ) -> Result<Typed> {
        let count = self.whole(count, "the count before `of`")?;
        let copies = self.times(count, place, |checker| {
            let copy = checker.value(each, want.summed())?;
            checker.renewed(copy, place)
        })?;
        if !matches!(each.kind, ExprKind::Range(..)) {
            return Ok(copies);
        }
        Ok(Typed::new(self.of_list(copies.expr, ListOp::Flatten, place), Type::list(Type::Whole, None)))
    }

    /// `6 of 4d6kh3` outside a list.
    pub(super) fn results(
        &mut self,
        count: &'a ast::Expr,
        each: &'a ast::Expr,
        want: Want,
        place: &Place,
    ) -> Result<Typed> {
        let count = self.whole(count, "the count before `of`")?;
        let result = |checker: &mut Self| match checker.value(each, Want::NUMBER)? {
            Typed { expr, ty: Type::Whole } => Ok(expr),
            Typed { ty: Type::Dice, .. } => Err(not_whole(&Type::Dice, "each result", &each.place)),
            Typed { ty, .. } => Err(Error::at(
                place,
                format!("outside a list, `of` makes a pool of whole numbers, but this is {ty}"),
            )
            .remedy(format!("for a list or a group, write `[{}]`", place.text()))),
        };
        if want.has_pools() {
            let results =
                self.times(count, place, |checker| Ok(Typed::new(result(checker)?, Type::Whole)))?;
            return Ok(Typed::new(Expr::Join(vec![results.expr]), Type::Results));
        }
        // Only their sum is wanted, so they need not be kept apart, however many there are.
        self.pass.rolls += 1;
        self.sequence(|checker, items| {
            let count = checker.checked(Fault::Copies, count, place);
            let count = checker.once(count, place, items);
            let slot = checker.temporary(Expr::Literal(0), true, place, items);
            items.push(checker.counted_loop(count, place, |checker| {
                let result = result(checker)?;
                let value = Box::new(checker.link(Expr::Local(slot), Op::Add, result, place));
                Ok(Expr::Assign { slot, indexes: Vec::new(), value, site: checker.site(place) })
            })?);
            Ok(Typed::new(Expr::Local(slot), Type::Whole))
        })
    }

    pub(super) fn indexed(
        &mut self,
        list: &'a ast::Expr,
        index: &'a ast::Expr,
        want: Want,
        place: &Place,
    ) -> Result<Typed> {
        self.sequence(|checker, items| {
            let table = checker.table_named(list);
            let mut entries = table.is_none().then(|| checker.value(list, want.summed())).transpose()?;
            // Where the index may be a choice, the pieces are part of what the chooser knows.
            if !checker.declared.players.is_empty() {
                entries =
                    entries.map(|own| if own.ty.is_group() { checker.hold(own, place, items) } else { own });
            }
            // Which entry it is may be rolled, and that does not make the entry a roll.
            let rolls = checker.pass.rolls;
            let at = checker.value(index, Want::NUMBER)?;
            let at = checker.as_name(at);
            checker.pass.rolls = rolls;
            match (table, entries, &at.ty) {
                (Some(table), _, Type::Whole) => checker.row_at(table, at.expr, place),
                (Some(table), _, Type::Label(_)) => checker.row_called(table, at, &index.place),
                (_, Some(entries), Type::Whole) => checker.entry(entries, at.expr, &list.place, place),
                (_, Some(group), Type::Label(_)) if group.ty.is_group() => {
                    checker.member_called(group, list, at, index)
                }
                (_, Some(piece), Type::Label(_)) if matches!(piece.ty, Type::Piece(_)) => {
                    Err(Error::at(&index.place, "a piece's field is not looked up by a label")
                        .remedy("write it after a dot: the heading `Hit Points` is `foe.hit_points`"))
                }
                (.., other) => Err(not_whole(other, "an index", &index.place)),
            }
        })
    }

    pub(super) fn entry(
        &mut self,
        list: Typed,
        index: Expr,
        list_place: &Place,
        place: &Place,
    ) -> Result<Typed> {
        let Some(entry) = list.ty.entry() else {
            return Err(Error::at(list_place, "only a list has entries, and this is not one").remedy(
                match list.ty {
                    Type::Deck(_) => "a deck's order is unknown; take a card with `draw`",
                    Type::Piece(_) => "for a field, write a dot and its name: `foe.hp`",
                    _ => "for one die of a pool, use `nth(p, 1)`",
                },
            ));
        };
        Ok(Typed::new(Expr::Entry(Box::new(list.expr), Box::new(index), self.site(place)), entry.clone()))
    }

    /// The one value of `first` or `random`, and the type of its entries.
    fn list_argument(&mut self, Call { name, arguments, .. }: Call<'a>) -> Result<(Expr, Type)> {
        let Typed { expr, ty } = self.value(&arguments[0], Want::NUMBER)?;
        let remedy = match ty {
            Type::Truth => format!("select first: `{name}(keep(party.hp > 0))`"),
            Type::Deck(_) => "take a card with `draw`".to_owned(),
            _ => format!("write `{name}(party)` or `{name}([1, 2, 4])`; for a die of a pool, `nth(p, 1)`"),
        };
        let error = || {
            Error::at(&arguments[0].place, format!("`{name}` takes a group or a list, but this is {ty}"))
                .remedy(remedy)
        };
        Ok((expr, ty.entry().ok_or_else(error)?.clone()))
    }

    pub(super) fn first(&mut self, call: Call<'a>) -> Result<Typed> {
        let (list, entry) = self.list_argument(call)?;
        Ok(Typed::new(self.of_list(list, ListOp::First(Fault::Empty), call.place), entry))
    }

    /// One of so many numbers from 0, each as likely.
    pub(super) fn at_random_below(&mut self, faces: Expr, place: &Place) -> Expr {
        let site = self.site(place);
        let die =
            Expr::Roll(Box::new(Roll { count: Expr::Literal(1), faces, explodes: false, keep: None, site }));
        let side = Typed::new(Expr::Pool(Box::new(die), PoolOp::Sum, Box::default(), site), Type::Whole);
        let side = self.quiet(side, place);
        self.link(side.expr, Op::Subtract, Expr::Literal(1), place)
    }

    pub(super) fn random(&mut self, call: Call<'a>) -> Result<Typed> {
        let ((list, entry), place) = (self.list_argument(call)?, call.place);
        self.note_chance(entry == Type::Whole, place)?;
        self.sequence(|checker, items| {
            let list = checker.once(list, place, items);
            let length = checker.of_list(list.clone(), ListOp::Length, place);
            let length = checker.checked(Fault::Empty, length, place);
            let (index, site) = (checker.at_random_below(length, place), checker.site(place));
            Ok(Typed::new(Expr::Entry(Box::new(list), Box::new(index), site), entry))
        })
    }
}
