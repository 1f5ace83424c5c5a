//! Putting program nodes together, for what the rules say in one word and the engines do in several.
//!
//! An expression takes the slots from `next_slot` up for its own use. So of those that have been
//! lowered already, only one may be given to these, unless all go through [`Checker::together`].

use super::{Checker, Typed, literal, meet};
use crate::error::{Place, Result};
use crate::lang::program::{Comparison, Each, Expr, Fault, ListOp, Op, Slot, Type};

pub fn field(whole: &Expr, position: usize) -> Expr {
    Expr::Field(Box::new(whole.clone()), position)
}

pub fn either(condition: Expr, yes: Expr, no: Expr) -> Expr {
    Expr::If(vec![(condition, yes)], Box::new(no))
}

impl Checker<'_> {
    /// Gives what `inner` gives, after the statements that it adds.
    pub(super) fn sequence(
        &mut self,
        inner: impl FnOnce(&mut Self, &mut Vec<Expr>) -> Result<Typed>,
    ) -> Result<Typed> {
        self.own_names(|checker, first| {
            let mut items = Vec::new();
            let Typed { expr, ty } = inner(checker, &mut items)?;
            if items.is_empty() {
                return Ok(Typed::new(expr, ty));
            }
            items.push(expr);
            Ok(Typed::new(Expr::Block(first, items), ty))
        })
    }

    pub(super) fn let_at(&mut self, slot: Slot, value: Expr, assigned: bool, place: &Place) -> Expr {
        self.pass.reads.push(2);
        Expr::Let {
            slot,
            variable: self.pass.reads.len() - 1,
            assigned,
            value: Box::new(value),
            site: self.site(place),
        }
    }

    /// Adds a variable with no name.
    pub(super) fn temporary(
        &mut self,
        value: Expr,
        assigned: bool,
        place: &Place,
        items: &mut Vec<Expr>,
    ) -> Slot {
        let slot = self.pass.next_slot;
        self.pass.next_slot += 1;
        items.push(self.let_at(slot, value, assigned, place));
        slot
    }

    /// Works a value out once, for several uses with none of the rules' own lines between them.
    pub(super) fn once(&mut self, value: Expr, place: &Place, items: &mut Vec<Expr>) -> Expr {
        match value {
            Expr::Literal(_) => value,
            _ => Expr::Local(self.temporary(value, false, place, items)),
        }
    }

    /// As [`Self::once`], where the rules may meanwhile change its pieces or make others.
    pub(super) fn hold(&mut self, value: Typed, place: &Place, items: &mut Vec<Expr>) -> Typed {
        let Typed { expr, ty } = self.identified(value, None);
        let slot = self.temporary(expr, self.may_change(&ty), place, items);
        self.note_holder(slot, &ty);
        Typed::new(Expr::Local(slot), ty)
    }

    /// As [`Self::once`], for several values in turn.
    pub(super) fn together(&mut self, values: Vec<Expr>, items: &mut Vec<Expr>) -> Vec<Expr> {
        let (first, mut worked_out) = (self.pass.next_slot, Vec::new());
        let held = values.into_iter().map(|value| match literal(&value) {
            Some(bits) => Expr::Literal(bits),
            None => {
                worked_out.push(value);
                Expr::Local(first + worked_out.len() - 1)
            }
        });
        let held = held.collect();
        self.pass.next_slot += worked_out.len();
        if !worked_out.is_empty() {
            items.push(Expr::Unpack(first, Box::new(Expr::List(worked_out))));
        }
        held
    }

    pub(super) fn of_list(&mut self, list: Expr, op: ListOp, place: &Place) -> Expr {
        Expr::OfList(Box::new(list), op, self.site(place))
    }

    pub(super) fn checked(&mut self, fault: Fault, value: Expr, place: &Place) -> Expr {
        match literal(&value) {
            Some(bits) if fault.check(bits).is_ok() => value,
            _ => Expr::Check(fault, Box::new(value), self.site(place)),
        }
    }

    pub(super) fn compared_with(
        &mut self,
        left: Expr,
        comparison: Comparison,
        right: i64,
        place: &Place,
    ) -> Expr {
        self.link(left, Op::Compare(comparison), Expr::Literal(right), place)
    }

    pub(super) fn range(&mut self, first: Expr, last: Expr, place: &Place) -> Typed {
        Typed::new(
            self.of_list(Expr::List(vec![first, last]), ListOp::Range, place),
            Type::list(Type::Whole, None),
        )
    }

    /// The list of what `body` makes of each entry. If that runs the rules' own lines, use [`Self::each`].
    pub(super) fn map(
        &mut self,
        list: Typed,
        place: &Place,
        body: impl FnOnce(&mut Self, Typed) -> Result<Typed>,
    ) -> Result<Typed> {
        self.own_names(|checker, slot| {
            checker.pass.next_slot += 2;
            let (entry, length) = list.ty.as_list().expect("only a list is gone through");
            let before = checker.pass.reached.clone();
            checker.pass.loop_depth += 1;
            let body = body(checker, Typed::new(Expr::Local(slot + 1), entry.clone()))?;
            checker.pass.loop_depth -= 1;
            checker.pass.reached = meet(before, checker.pass.reached.take());
            let each = Each {
                slot,
                list: list.expr,
                body: body.expr,
                keeps: false,
                progress: None,
                site: checker.site(place),
            };
            Ok(Typed::new(Expr::Each(Box::new(each)), Type::list(body.ty, length)))
        })
    }

    /// As [`Self::map`], with the list and its entry [held](Self::hold).
    pub(super) fn each(
        &mut self,
        list: Typed,
        place: &Place,
        body: impl FnOnce(&mut Self, Typed) -> Result<Typed>,
    ) -> Result<Typed> {
        let (list, slot) = (self.identified(list, None), self.pass.next_slot);
        let ty = list.ty.clone();
        self.map(list, place, |checker, entry| {
            checker.note_holder(slot, &ty);
            checker.note_holder(slot + 1, &entry.ty);
            body(checker, entry)
        })
    }

    /// The list of what `body` gives each of `count` times.
    pub(super) fn times(
        &mut self,
        count: Expr,
        place: &Place,
        body: impl FnOnce(&mut Self) -> Result<Typed>,
    ) -> Result<Typed> {
        let count = self.checked(Fault::Copies, count, place);
        let turns = self.range(Expr::Literal(1), count, place);
        self.map(turns, place, |checker, _| body(checker))
    }
}
