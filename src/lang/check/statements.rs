//! Blocks, `let` and `if`.

use super::assignments::{Source, left_of};
use super::pieces::as_held;
use super::{Checker, Typed, Want, literal, meet};
use crate::error::{Error, Place, Result};
use crate::lang::program::{Expr, Topic, Type};
use crate::lang::syntax::ast::{self, Block, ExprKind, Name, Statement, StatementKind};

impl<'a> Checker<'a> {
    /// With a `want`, its last line gives its value.
    pub(super) fn block(&mut self, block: &'a [Statement], want: Option<Want>) -> Result<Typed> {
        self.own_names(|checker, first_slot| {
            let mut items = Vec::new();
            let mut ty = Type::Nothing;
            for (index, statement) in block.iter().enumerate() {
                checker.note_assumptions(&statement.doc);
                ty = match (&statement.kind, want) {
                    (StatementKind::Expr(last), Some(want)) if index + 1 == block.len() => {
                        let value = checker.expression(last, want)?;
                        items.push(value.expr);
                        value.ty
                    }
                    _ => checker
                        .deeper(&statement.place, |checker| checker.statement(statement, &mut items))?,
                };
                if checker.pass.reached.is_none() {
                    ty = Type::Never;
                    break;
                }
            }
            if ty == Type::Nothing && items.last().is_none_or(|last| literal(last).is_some()) {
                items.push(Expr::Nothing);
            }
            Ok(Typed::new(Expr::Block(first_slot, items), ty))
        })
    }

    fn statement(&mut self, statement: &'a Statement, items: &mut Vec<Expr>) -> Result<Type> {
        let place = &statement.place;
        let lowered = match &statement.kind {
            StatementKind::Let(names, value) => return self.declare(names, value, place, items),
            StatementKind::Assign(target, operator, value) => {
                self.assign(target, Source::Written(*operator, value), place)?
            }
            StatementKind::AssignSeveral(targets, values) => self.assign_several(targets, values, place)?,
            StatementKind::ForEach(name, list, body) => self.for_each_loop(name, list, body, place)?,
            StatementKind::While(condition, body) => self.while_loop(condition, body, place)?,
            StatementKind::For(repeat) => self.for_loop(repeat, place)?,
            StatementKind::Break => self.leave_loop(0),
            StatementKind::Continue => self.leave_loop(1),
            StatementKind::Return(values) => {
                let result = self.result(values, place)?;
                self.leave(self.pass.activation.returns_to, result)
            }
            StatementKind::Measure(name, value) => self.measure(name.text(), value, &statement.doc.text)?,
            StatementKind::Expr(ast::Expr { kind: ExprKind::If(arms, otherwise), .. }) => {
                self.choice(arms, otherwise.as_ref(), None, place)?
            }
            StatementKind::Expr(call) => {
                let value = self.expression(call, Want::NUMBER)?;
                // A card may be drawn only to be rid of it.
                let is_draw = matches!(&call.kind, ExprKind::Call(name, _) if name.text() == "draw" && self.declared.function("draw").is_none());
                if is_draw {
                    items.extend([value.expr, Expr::Nothing]);
                    return Ok(Type::Nothing);
                }
                if let ExprKind::With(original, _) = &call.kind {
                    return Err(Error::at(place, "`with` makes a new piece, and this one is not used")
                        .remedy(format!(
                            "hold it with `let`; to change a piece, write `{}.field = …`",
                            original.place.text()
                        )));
                }
                if value.ty != Type::Nothing {
                    return Err(Error::at(place, "this value is not used").remedy(
                        "put `return`, `let name =` or `measure name =` before it; \
                         to carry a line on, end the line above with the operator",
                    ));
                }
                value
            }
        };
        items.push(lowered.expr);
        Ok(Type::Nothing)
    }

    /// The value of a `let`, an assignment or a measure, which may leave instead of giving one.
    pub(super) fn given(&mut self, value: &'a ast::Expr, want: Want, left: &Place) -> Result<Typed> {
        let given = self.expression(value, want)?;
        let given = if given.ty == Type::Never { given } else { single(given, &value.place)? };
        Ok(self.told(|| Topic::Given(left.text().trim().to_owned()), &value.place, given))
    }

    fn declare(
        &mut self,
        names: &'a [Name],
        value: &'a ast::Expr,
        place: &Place,
        items: &mut Vec<Expr>,
    ) -> Result<Type> {
        let left = left_of(value, place);
        let names: Vec<_> = names.iter().map(|name| self.new_name(name)).collect();
        let (want, rolls) = (Want::of_each(names.iter().map(|&name| self.want_of(name))), self.pass.rolls);
        let lowered = if names.len() == 1 {
            self.given(value, want, &left)?
        } else {
            let several = self.expression(value, want)?;
            self.told(|| Topic::Given(left.text().trim().to_owned()), &value.place, several)
        };
        let values = match lowered.ty {
            Type::Never => {
                items.push(lowered.expr);
                return Ok(Type::Nothing);
            }
            _ if names.len() == 1 => vec![lowered],
            _ => self.unpacked(lowered, names.len(), &value.place, items)?,
        };
        for (name, entry) in names.into_iter().zip(values) {
            self.note_rolled(name.key, rolls);
            let (statement, binding) =
                self.bind(name, Typed::new(entry.expr, as_held(entry.ty)), &value.place)?;
            items.push(statement);
            self.bring_into_scope(binding);
        }
        Ok(Type::Nothing)
    }

    /// Each of the values that so many names are given.
    pub(super) fn unpacked(
        &mut self,
        several: Typed,
        names: usize,
        place: &Place,
        items: &mut Vec<Expr>,
    ) -> Result<Vec<Typed>> {
        match several.ty {
            Type::Several(types) if types.len() == names => {
                let first = self.pass.next_slot;
                self.pass.next_slot += types.len();
                items.push(Expr::Unpack(first, Box::new(several.expr)));
                Ok((first..).zip(types).map(|(slot, ty)| Typed::new(Expr::Local(slot), ty)).collect())
            }
            other => Err(Error::at(place, format!("{names} names need as many values, but this is {other}"))
                .remedy("several values come from a function that ends `return a, b`")),
        }
    }

    /// One value, or several with commas between.
    pub(super) fn several(&mut self, values: &'a [ast::Expr], want: Want) -> Result<Typed> {
        if let [only] = values {
            return self.expression(only, want);
        }
        self.sequence(|checker, items| {
            // A later value may change an earlier one's piece, so with pieces among them, each is held in turn.
            let (first, mut exprs, mut types) = (checker.pass.next_slot, Vec::new(), Vec::new());
            checker.pass.next_slot += values.len();
            for (index, value) in values.iter().enumerate() {
                let value = checker.value(value, want.of_result(index))?;
                let Typed { expr, ty } = checker.identified(value, None);
                checker.note_holder(first + index, &ty);
                exprs.push(expr);
                types.push(ty);
            }
            if types.iter().any(|ty| ty.record().is_some()) {
                for ((slot, expr), (ty, value)) in (first..).zip(&mut exprs).zip(types.iter().zip(values)) {
                    let held = std::mem::replace(expr, Expr::Local(slot));
                    items.push(checker.let_at(slot, held, checker.may_change(ty), &value.place));
                }
            }
            Ok(Typed::new(Expr::List(exprs), Type::Several(types)))
        })
    }

    pub(super) fn condition(&mut self, keyword: &'static str, condition: &'a ast::Expr) -> Result<Expr> {
        let truth = Typed::new(self.truth(condition)?, Type::Truth);
        Ok(self.told(|| Topic::Condition(keyword), &condition.place, truth).expr)
    }

    /// An `if`, which is an expression when there is a `want`. Arms that literals rule out are not
    /// checked, so what they measure or read is no part of the contest.
    pub(super) fn choice(
        &mut self,
        arms: &'a [(ast::Expr, Block)],
        mut otherwise: Option<&'a Block>,
        want: Option<Want>,
        place: &Place,
    ) -> Result<Typed> {
        if want.is_some() && otherwise.is_none() {
            return Err(Error::at(&arms[0].0.place, "this `if` gives no value when its condition is false")
                .remedy("add `else { … }`"));
        }
        let (mut conditions, mut values, mut after) = (Vec::new(), Vec::new(), None);
        for (condition, block) in arms {
            let condition = self.condition("if", condition)?;
            match literal(&condition) {
                Some(0) => continue,
                Some(_) => {
                    otherwise = Some(block);
                    break;
                }
                None => conditions.push(condition),
            }
            let before = self.pass.reached.clone();
            values.push((self.block(block, want)?, end_of(block, place)));
            after = meet(after, std::mem::replace(&mut self.pass.reached, before));
        }
        let last = otherwise.map_or(&[][..], Vec::as_slice);
        values.push((self.block(last, want)?, end_of(last, place)));
        self.pass.reached = meet(after, self.pass.reached.take());

        let (mut values, ty) = self.alike(values, "the branches of an `if`")?;
        let last = values.pop().unwrap_or_default();
        if conditions.is_empty() {
            return Ok(Typed::new(last, ty));
        }
        Ok(Typed::new(Expr::If(conditions.into_iter().zip(values).collect(), Box::new(last)), ty))
    }
}

fn end_of<'p>(block: &'p [Statement], otherwise: &'p Place) -> &'p Place {
    block.last().map_or(otherwise, |statement| &statement.place)
}

/// Refuses what is not exactly one value.
pub fn single(value: Typed, place: &Place) -> Result<Typed> {
    match &value.ty {
        Type::Never | Type::Nothing => Err(Error::at(place, "a value is needed here, but this gives none")
            .remedy("a function gives a value with `return`")),
        Type::Several(types) => {
            Err(Error::at(place, format!("one value is needed here, but this gives {}", types.len()))
                .remedy("give each a name first: `let a, b = …`"))
        }
        _ => Ok(value),
    }
}
