//! Working a value out for each member of a group, a list or a deck: `keep(party.hp > 0 and party.ac < 15)`.
//!
//! The first group whose field the value mentions is its *subject*. The value is worked out for each
//! member, and wherever it mentions the subject again, that means the member.

use super::building::field;
use super::builtins::Call;
use super::{Checker, Typed, Want, meet};
use crate::error::{Error, Place, Result};
use crate::lang::program::{DeckOp, Each, Expr, Slot, Topic, Type};
use crate::lang::syntax::ast::{self, ExprKind};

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
pub(super) struct ForEach<'a> {
    subject: Subject<'a>,
    pub value: Typed,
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
        let outer = self.pass.activation.subject.replace(subject);
        let result = inner(self);
        self.pass.activation.subject = outer;
        result
    }

    /// `Err` holds the plain value, if it has no subject.
    pub(super) fn for_each(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<Typed>,
    ) -> Result<Result<ForEach<'a>, Typed>> {
        self.own_names(|checker, _| {
            let subject = checker.new_subject(None);
            let (outer, before) =
                (checker.pass.activation.subject.replace(subject), checker.pass.reached.clone());
            checker.pass.next_slot += 3;
            let value = inner(checker)?;
            let subject = std::mem::replace(&mut checker.pass.activation.subject, outer)
                .filter(|subject| subject.list.is_some());
            let Some(subject) = subject else { return Ok(Err(value)) };
            checker.pass.loop_depth -= 1;
            checker.pass.reached = meet(before, checker.pass.reached.take());
            Ok(Ok(ForEach { subject, value }))
        })
    }

    pub(super) fn has_subject(&self) -> bool {
        self.pass.activation.subject.as_ref().is_some_and(|subject| subject.found.is_some())
    }

    pub(super) fn subject_or_value(&mut self, expr: &'a ast::Expr, want: Want) -> Result<Typed> {
        if let Some(Subject { found: Some((text, member)), .. }) = &self.pass.activation.subject
            && *text == expr.place.text()
            && !want.has_pools()
        {
            return Ok(member.clone());
        }
        self.value(expr, Want::NUMBER)
    }

    /// The member, if a subject is being looked for and this list or deck can be it; else the value as it is.
    pub(super) fn as_subject(&mut self, expr: &'a ast::Expr, value: Typed) -> Result<Typed> {
        let Some(&Subject { slot, bindings, holders, found: None, .. }) =
            self.pass.activation.subject.as_ref()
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
        let subject = self.pass.activation.subject.as_mut().expect("one is being looked for");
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
        let holders = match &pass.activation.subject {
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
        Ok(if self.pass.events == events { value } else { self.before_the_members(value) })
    }

    /// Has a value that was lowered with nothing of the subject in sight worked out once, if there is a subject.
    pub(super) fn before_the_members(&mut self, value: Typed) -> Typed {
        match &mut self.pass.activation.subject {
            Some(Subject { slot, once, list: Some(_), .. }) if self.pass.next_slot == *slot + 3 => {
                once.push(value.expr);
                Typed::new(field(&Expr::Local(*slot), once.len() - 1), value.ty)
            }
            _ => value,
        }
    }

    /// Whether dice that are written here belong to the member of a subject further out, as in
    /// `sum(count((army.attacks)d6 >= 4))`, so that they have no subject of their own.
    pub(super) fn are_a_members_dice(&self, expr: &ast::Expr) -> bool {
        self.pass.activation.subject.is_some()
            && match &expr.kind {
                ExprKind::Dice(_) | ExprKind::Results(..) => true,
                ExprKind::Call(name, _) => {
                    matches!(name.text(), "roll" | "pool" | "highest" | "lowest" | "reroll" | "explode")
                }
                _ => false,
            }
    }

    /// The list of what `body` makes of each member's value, or of the members for which that is true.
    /// `body` is also given the member, and how many there are of it.
    pub(super) fn go_through(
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
            progress: None,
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
}

impl ForEach<'_> {
    pub(super) fn is_deck(&self) -> bool {
        self.subject.is_deck
    }

    pub(super) fn member_type(&self, Call { name, place, .. }: Call) -> Result<Type> {
        match &self.subject.found {
            Some((_, member)) if !self.subject.is_deck => Ok(member.ty.clone()),
            _ => Err(Error::at(place, format!("`{name}` cannot take cards from a deck"))
                .remedy("`draw` some and choose among those, or look at what is left with `count`")),
        }
    }
}
