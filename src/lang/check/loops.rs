//! `while`, `for`, `break` and `continue`.

use super::{Checker, Typed, Want, literal, meet};
use crate::error::{Error, Place, Result};
use crate::lang::program::{Expr, Heading, Loop, ScopeId, Topic, Type};
use crate::lang::syntax::ast::{self, Block, For, Name};

impl<'a> Checker<'a> {
    pub(super) fn while_loop(
        &mut self,
        condition: &'a ast::Expr,
        body: &'a Block,
        place: &Place,
    ) -> Result<Typed> {
        let lowered = self.scope(|checker, scope| {
            checker.pass.loop_depth += 1;
            let condition = checker.condition("while", condition)?;
            checker.pass.loop_depth -= 1;
            let known = literal(&condition);
            if known == Some(0) {
                return Ok(Expr::Nothing);
            }
            let before = checker.pass.reached.clone();
            let repeat = checker
                .repeat(Heading::While(condition), scope, place, |checker| checker.block(body, None))?;
            // Only `break` and `return` end `while true`. With neither it is an error once it is
            // played, and the lines after it are still the contest's.
            let is_only_left = known.is_some() && matches!(&repeat, Expr::Loop(repeat) if repeat.ends_early);
            checker.pass.reached = if is_only_left { None } else { before };
            Ok(repeat)
        })?;
        Ok(Typed::nothing(lowered))
    }

    pub(super) fn for_loop(&mut self, repeat: &'a For, place: &Place) -> Result<Typed> {
        let what = "a loop's count";
        let (from, to) = (self.whole(&repeat.from, what)?, self.whole(&repeat.to, what)?);
        let by = repeat.by.as_ref().map_or(Ok(Expr::Literal(1)), |by| self.whole(by, what))?;
        let runs = match (literal(&from), literal(&to), literal(&by)) {
            (Some(from), Some(to), Some(by)) => Some((to - from) * by.signum() >= 0),
            _ => None,
        };
        if runs == Some(false) {
            return Ok(Typed::nothing(Expr::Nothing));
        }
        let lowered = self.scope(|checker, scope| {
            let before = checker.pass.reached.clone().filter(|_| runs.is_none());
            let lowered = checker.own_names(|checker, slot| {
                checker.pass.next_slot += 3;
                checker.note_name(slot, repeat.name.text(), &Type::Whole);
                checker.repeat(Heading::For { slot, ends: [from, to, by] }, scope, place, |checker| {
                    checker.pass_with(
                        &repeat.name,
                        Typed::new(Expr::Local(slot), Type::Whole),
                        &repeat.body,
                        place,
                    )
                })
            })?;
            checker.pass.reached = meet(before, checker.pass.reached.take());
            Ok(lowered)
        })?;
        Ok(Typed::nothing(lowered))
    }

    /// The name is a copy, so assigning it does not change how the loop goes on.
    fn pass_with(&mut self, name: &'a Name, value: Typed, body: &'a Block, place: &Place) -> Result<Typed> {
        self.own_names(|checker, first| {
            let value = checker.told(|| Topic::Counter, name, value);
            let (statement, binding) = checker.bind(checker.new_name(name), value, place)?;
            checker.bring_into_scope(binding);
            Ok(Typed::nothing(Expr::Block(first, vec![statement, checker.block(body, None)?.expr])))
        })
    }

    pub(super) fn for_each_loop(
        &mut self,
        name: &'a Name,
        written: &'a ast::Expr,
        body: &'a Block,
        place: &Place,
    ) -> Result<Typed> {
        let rolls = self.pass.rolls;
        let mut list = self.value(written, Want::POOL)?;
        let cannot = |remedy: String| {
            Error::at(&written.place, format!("a loop cannot go through {}", list.ty)).remedy(remedy)
        };
        let text = written.place.text();
        match list.ty {
            Type::Deck(_) => {
                return Err(cannot(format!("its order is unknown; write `for card in draw({text}, 3)`")));
            }
            // It may yet turn out to be a pool.
            Type::Whole => self.doubt(cannot(format!("to count, write `for {} in 1..{text}`", name.text()))),
            _ if list.ty.is_pool() || list.ty.entry().is_some() => {}
            _ => return Err(cannot("write `for i in 1..6`, or name a list, a group or a pool".to_owned())),
        }
        if list.ty.entry().is_none() {
            list = self.dice_of(list, place)?;
        }
        self.note_rolled(self.new_name(name).key, rolls);
        let lowered = self.scope(|checker, scope| {
            let outer_loop = checker.pass.activation.innermost_loop.replace(scope);
            let passes = checker.each(list, place, |checker, entry| {
                let pass =
                    checker.scope(|checker, _| Ok(checker.pass_with(name, entry, body, place)?.expr))?;
                Ok(checker.told(|| Topic::Pass, place, Typed::nothing(pass)))
            })?;
            checker.pass.activation.innermost_loop = outer_loop;
            Ok(Expr::Block(checker.pass.next_slot, vec![passes.expr, Expr::Nothing]))
        })?;
        Ok(Typed::nothing(lowered))
    }

    /// Does `body` so many times, as no loop of the rules' own.
    pub(super) fn counted_loop(
        &mut self,
        count: Expr,
        place: &Place,
        body: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        self.own_names(|checker, slot| {
            let (before, operations) = (checker.pass.reached.clone(), checker.pass.operations);
            checker.pass.next_slot += 3;
            checker.pass.loop_depth += 1;
            let body = body(checker)?;
            checker.pass.loop_depth -= 1;
            checker.pass.reached = meet(before, checker.pass.reached.take());
            let heading = Heading::For { slot, ends: [Expr::Literal(1), count, Expr::Literal(1)] };
            let size = checker.pass.operations - operations;
            Ok(Expr::Loop(Box::new(Loop {
                heading,
                body,
                size,
                ends_early: false,
                site: checker.site(place),
            })))
        })
    }

    fn repeat(
        &mut self,
        heading: Heading,
        scope: ScopeId,
        place: &Place,
        body: impl FnOnce(&mut Self) -> Result<Typed>,
    ) -> Result<Expr> {
        let outer_loop = self.pass.activation.innermost_loop.replace(scope);
        let left_before = self.pass.outermost_left.take();
        let operations = self.pass.operations;
        self.pass.loop_depth += 1;
        let body = self.scope(|checker, _| Ok(body(checker)?.expr))?;
        self.pass.loop_depth -= 1;
        self.pass.activation.innermost_loop = outer_loop;
        let left = self.pass.outermost_left;
        self.pass.outermost_left = left.into_iter().chain(left_before).min();
        Ok(Expr::Loop(Box::new(Loop {
            heading,
            body: self.told(|| Topic::Pass, place, Typed::nothing(body)).expr,
            size: self.pass.operations - operations,
            ends_early: left.is_some_and(|left| left <= scope),
            site: self.site(place),
        })))
    }

    /// `break` with an `inward` of 0, `continue` with 1.
    pub(super) fn leave_loop(&mut self, inward: usize) -> Typed {
        let scope =
            self.pass.activation.innermost_loop.expect("the check of names refuses these outside a loop");
        self.leave(scope + inward, Expr::Nothing)
    }
}
