//! Blocks, `let` and `if`.

use super::variables::left_of;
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
            StatementKind::Assign { name, indexes, operator, value } => {
                self.assign(name, indexes, *operator, value, place)?
            }
            StatementKind::While(condition, body) => self.while_loop(condition, body, place)?,
            StatementKind::For(repeat) => self.for_loop(repeat, place)?,
            StatementKind::Break => self.leave_loop(0),
            StatementKind::Continue => self.leave_loop(1),
            StatementKind::Return(values) => {
                let result = self.result(values, place)?;
                self.leave(self.pass.frame.returns_to, result)
            }
            StatementKind::Measure(name, value) => self.measure(name.text(), value, &statement.doc.text)?,
            StatementKind::Expr(ast::Expr { kind: ExprKind::If(arms, otherwise), .. }) => {
                self.choice(arms, otherwise.as_ref(), None, place)?
            }
            StatementKind::Expr(call) => {
                let value = self.expression(call, Want::NUMBER)?;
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
        let wants = (0..).zip(&names).map(|(index, &name)| self.want_of(name).0.unbounded_shl(index));
        let want = Want(wants.sum());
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
            Type::Several(types) if types.len() == names.len() => {
                let first = self.pass.next_slot;
                self.pass.next_slot += types.len();
                items.push(Expr::Unpack(first, Box::new(lowered.expr)));
                (first..).zip(types).map(|(slot, ty)| Typed::new(Expr::Local(slot), ty)).collect()
            }
            other => {
                return Err(Error::at(
                    &value.place,
                    format!("{} names need as many values, but this is {other}", names.len()),
                )
                .remedy("several values come from a function that ends `return a, b`"));
            }
        };
        for (name, entry) in names.into_iter().zip(values) {
            let (statement, binding) = self.bind(name, entry, &value.place)?;
            items.push(statement);
            self.bring_into_scope(binding);
        }
        Ok(Type::Nothing)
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
