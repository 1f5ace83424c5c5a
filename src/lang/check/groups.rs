//! The functions that go through a group, a list or a deck: `keep(party.hp > 0 and party.ac < 15)`.
//!
//! The first group whose field their value mentions is its *subject*. The value is worked out for each
//! member, and wherever it mentions the subject again, that means the member.

use super::building::{either, field};
use super::builtins::Call;
use super::{Checker, Typed, Want, meet};
use crate::error::{Error, Place, Result};
use crate::lang::program::{
    Comparison, DeckOp, Each, End, Expr, Fault, ListOp, Op, PoolOp, Slot, Topic, Type,
};
use crate::lang::syntax::ast::{self, ExprKind, Operator};

pub struct Subject<'a> {
    /// It holds what is worked out once, and the next two slots the list and the member.
    slot: Slot,
    /// The names and the holders of pieces that there were before the value, which are all that the list may use.
    bindings: usize,
    holders: usize,
    /// How it is written, and the member.
    found: Option<(&'a str, Typed)>,
    list: Option<Typed>,
    is_deck: bool,
    once: Vec<Expr>,
}

/// A value that has been lowered for each member of a subject.
struct ForEach<'a> {
    subject: Subject<'a>,
    value: Typed,
}

impl<'a> Checker<'a> {
    fn new_subject(&self, found: Option<(&'a str, Typed)>) -> Subject<'a> {
        let (slot, bindings, holders) =
            (self.pass.next_slot, self.pass.bindings.len(), self.pass.holders.len());
        Subject { slot, bindings, holders, found, list: None, is_deck: false, once: Vec::new() }
    }

    /// Runs `inner` where `group` means `member`.
    pub(super) fn about<T>(
        &mut self,
        group: &'a ast::Expr,
        member: Typed,
        inner: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let subject = self.new_subject(Some((group.place.text(), member)));
        let outer = self.pass.frame.subject.replace(subject);
        let result = inner(self);
        self.pass.frame.subject = outer;
        result
    }

    /// `Err` holds the plain value, if it has no subject.
    fn for_each(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<Typed>,
    ) -> Result<Result<ForEach<'a>, Typed>> {
        self.own_names(|checker, _| {
            let subject = checker.new_subject(None);
            let (outer, before) = (checker.pass.frame.subject.replace(subject), checker.pass.reached.clone());
            checker.pass.next_slot += 3;
            let value = inner(checker)?;
            let subject = std::mem::replace(&mut checker.pass.frame.subject, outer)
                .filter(|subject| subject.list.is_some());
            let Some(subject) = subject else { return Ok(Err(value)) };
            checker.pass.loop_depth -= 1;
            checker.pass.reached = meet(before, checker.pass.reached.take());
            Ok(Ok(ForEach { subject, value }))
        })
    }

    fn has_subject(&self) -> bool {
        self.pass.frame.subject.as_ref().is_some_and(|subject| subject.found.is_some())
    }

    pub(super) fn subject_or_value(&mut self, expr: &'a ast::Expr, want: Want) -> Result<Typed> {
        if let Some(Subject { found: Some((text, member)), .. }) = &self.pass.frame.subject
            && *text == expr.place.text()
            && !want.has_pools()
        {
            return Ok(member.clone());
        }
        self.value(expr, Want::NUMBER)
    }

    /// The member, if a subject is being looked for and this list or deck can be it; else the value as it is.
    pub(super) fn as_subject(&mut self, expr: &'a ast::Expr, value: Typed) -> Result<Typed> {
        let Some(&Subject { slot, bindings, holders, found: None, .. }) = self.pass.frame.subject.as_ref()
        else {
            return Ok(value);
        };
        let is_name = matches!(expr.kind, ExprKind::Name(_));
        if bindings != self.pass.bindings.len() || (holders != self.pass.holders.len() && !is_name) {
            return Ok(value);
        }
        let inner_holders = self.pass.holders.split_off(holders);
        let (list, member) = match value.ty {
            Type::Deck(deck) => {
                let card = Typed::new(field(&Expr::Local(slot + 2), 0), self.card_type(deck)?);
                (Typed::new(self.deck_op(value.expr, deck, DeckOp::Kinds, &expr.place), value.ty), card)
            }
            _ if let Some(entry) = value.ty.entry().cloned() => {
                (self.identified(value, None), Typed::new(Expr::Local(slot + 2), entry))
            }
            _ => {
                self.pass.holders.extend(inner_holders);
                return Ok(value);
            }
        };
        let is_deck = matches!(list.ty, Type::Deck(_));
        if !is_deck {
            self.note_holder(slot + 1, &list.ty);
            self.note_holder(slot + 2, &member.ty);
        }
        self.pass.holders.extend(inner_holders);
        self.pass.loop_depth += 1;
        let subject = self.pass.frame.subject.as_mut().expect("one is being looked for");
        (subject.found, subject.list) = (Some((expr.place.text(), member.clone())), Some(list));
        subject.is_deck = is_deck;
        Ok(member)
    }

    /// One side of a comparison. If it rolls dice and has nothing of the subject, it is worked out once.
    pub(super) fn side(&mut self, expr: &'a ast::Expr, may_be_subject: bool) -> Result<Typed> {
        fn mentions(expr: &ast::Expr, text: &str) -> bool {
            let has_blocks = matches!(expr.kind, ExprKind::If(..));
            has_blocks || expr.place.text() == text || expr.parts().iter().any(|part| mentions(part, text))
        }
        let (events, pass) = (self.pass.events, &mut self.pass);
        let holders = match &pass.frame.subject {
            Some(Subject { slot, holders, found: Some((text, _)), list: Some(_), .. })
                if pass.next_slot == slot + 3 && !mentions(expr, text) =>
            {
                *holders
            }
            _ => {
                let value = self.subject_or_value(expr, Want::NUMBER)?;
                return if may_be_subject { self.as_subject(expr, value) } else { Ok(value) };
            }
        };
        let own_holders = pass.holders.split_off(holders);
        let value = self.value(expr, Want::NUMBER)?;
        self.pass.holders.extend(own_holders);
        match &mut self.pass.frame.subject {
            Some(Subject { slot, once, .. }) if self.pass.events != events => {
                once.push(value.expr);
                Ok(Typed::new(field(&Expr::Local(*slot), once.len() - 1), value.ty))
            }
            _ => Ok(value),
        }
    }

    /// The list of what `body` makes of each member's value, or of the members for which that is true.
    /// `body` is also given the member, and how many there are of it.
    fn go_through(
        &mut self,
        ForEach { subject, value }: ForEach,
        keeps: bool,
        place: &Place,
        body: impl FnOnce(&mut Self, Typed, Expr, Expr) -> Result<Expr>,
    ) -> Result<Expr> {
        let Subject { slot, list: Some(list), found: Some((_, member)), is_deck, once, .. } = subject else {
            unreachable!("it has been found");
        };
        let copies = if is_deck { field(&Expr::Local(slot + 2), 1) } else { Expr::Literal(1) };
        let value = self.quiet(value, place);
        let body = self.own_names(|checker, _| {
            checker.pass.next_slot = slot + 3;
            body(checker, value, member.expr, copies)
        })?;
        let each = Expr::Each(Box::new(Each {
            slot: slot + 1,
            list: list.expr,
            body,
            keeps,
            site: self.site(place),
        }));
        Ok(if once.is_empty() {
            each
        } else {
            Expr::Block(slot, vec![self.let_at(slot, Expr::List(once), false, place), each])
        })
    }

    pub(super) fn quiet(&mut self, value: Typed, place: &Place) -> Typed {
        self.told(|| Topic::Quiet, place, value)
    }

    /// The condition of `count` or `keep`. With no subject, `Err` holds the dice on the left of a comparison.
    fn condition_for_each(&mut self, call: Call<'a>) -> Result<Result<ForEach<'a>, Typed>> {
        let condition = &call.arguments[0];
        let lowered = self.for_each(|checker| {
            let ExprKind::Test(left, test, right) = &condition.kind else {
                return checker.value(condition, Want::NUMBER);
            };
            let value = checker.value(
                left,
                if matches!(left.kind, ExprKind::Field(..)) { Want::NUMBER } else { Want::POOL },
            )?;
            if !checker.has_subject() && (value.ty.is_pool() || value.ty.entry() == Some(&Type::Whole)) {
                return Ok(value);
            }
            let value = checker.summed(value, &left.place);
            let (ty, value) = (value.ty.clone(), checker.as_subject(left, value)?);
            let truth = checker.test_of(value, left, *test, right, &condition.place);
            if checker.has_subject() { truth } else { Ok(Typed::new(Expr::Nothing, ty)) }
        })?;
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

    pub(super) fn count(&mut self, call: Call<'a>) -> Result<Typed> {
        match self.condition_for_each(call)? {
            Ok(each) => {
                let is_deck = each.subject.is_deck;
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
        let lowered = self.for_each(|checker| {
            let value = checker.value(argument, want)?;
            let value = if checker.has_subject() { checker.summed(value, call.place) } else { value };
            if matches!(value.ty, Type::Deck(_)) { checker.as_subject(argument, value) } else { Ok(value) }
        })?;
        let each = match lowered {
            Ok(each) => each,
            Err(value) => return Ok(value),
        };
        let (ty, weighs) = (each.value.ty.clone(), is_sum && each.subject.is_deck);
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

impl ForEach<'_> {
    fn member_type(&self, Call { name, place, .. }: Call) -> Result<Type> {
        match &self.subject.found {
            Some((_, member)) if !self.subject.is_deck => Ok(member.ty.clone()),
            _ => Err(Error::at(place, format!("`{name}` cannot take cards from a deck"))
                .remedy("`draw` some and choose among those, or look at what is left with `count`")),
        }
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
