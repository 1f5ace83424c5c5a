//! Inlining functions, and their results.

use super::variables::{Key, NewName};
use super::{Activation, Checker, Typed, Want, address, too_deep};
use crate::error::{Error, Place, Result};
use crate::lang::program::{Expr, Fault, Topic, Type};
use crate::lang::syntax::MAX_NESTING;
use crate::lang::syntax::ast::{self, Function, StatementKind};

impl<'a> Checker<'a> {
    pub(super) fn contest_body(&mut self, contest: &'a Function) -> Result<Expr> {
        let activation = Activation { function: Some(contest), ..Activation::default() };
        Ok(self.body(activation, Vec::new())?.expr)
    }

    pub(super) fn call(
        &mut self,
        function: &'a Function,
        arguments: &'a [ast::Expr],
        want: Want,
        call: &'a ast::Expr,
    ) -> Result<Typed> {
        if self.pass.activation.calls == MAX_NESTING {
            return Err(too_deep(&call.place));
        }
        let next_path = self.learnt.paths.len() + 1;
        let path = *self.learnt.paths.entry((self.pass.activation.path, address(call))).or_insert(next_path);
        let inlined = self.own_names(|checker, first_slot| {
            let (mut items, mut bindings) = (Vec::new(), Vec::new());
            for (parameter, argument) in function.parameters.iter().zip(arguments) {
                let name = NewName::argument(parameter, function, path);
                let rolls = checker.pass.rolls;
                let value = checker.value(argument, checker.want_of(name))?;
                checker.note_rolled(name.key, rolls);
                let value =
                    checker.told(|| Topic::Argument(parameter.text().to_owned()), &argument.place, value);
                let (statement, binding) = checker.bind(name, value, &argument.place)?;
                items.push(statement);
                bindings.push(binding);
            }
            let activation = Activation {
                function: Some(function),
                path,
                want: Want { unrolled: false, ..want },
                calls: checker.pass.activation.calls + 1,
                ..Activation::default()
            };
            let here = |error| called_at(error, function, &call.place);
            let earlier_doubt = checker.pass.doubt.take();
            let body = checker.body(activation, bindings).map_err(here);
            checker.pass.doubt = earlier_doubt.or(checker.pass.doubt.take().map(here));
            let body = body?;
            items.push(body.expr);
            Ok(Typed::new(Expr::Block(first_slot, items), body.ty))
        })?;
        // A function that never ends leaves the rest of its caller checked all the same.
        self.pass.reached.get_or_insert_default();
        Ok(self.told(|| Topic::Call(function.name.text().to_owned()), &call.place, inlined))
    }

    fn body(&mut self, mut activation: Activation<'a>, arguments: Vec<super::Binding<'a>>) -> Result<Typed> {
        let function = activation.function.expect("a body is a function's or a contest's");
        activation.first_binding = self.pass.bindings.len();
        activation.returns_to = self.pass.scopes.len();
        arguments.into_iter().for_each(|argument| self.bring_into_scope(argument));
        let caller = std::mem::replace(&mut self.pass.activation, activation);
        self.note_assumptions(&function.doc);
        let body = self.scope(|checker, scope| {
            let mut body = checker.block(&function.body, None)?;
            if body.ty != Type::Never {
                let end = checker.end_without_return(function)?;
                return Ok(Expr::Block(checker.pass.next_slot, vec![body.expr, end]));
            }
            // A `return` on the last line needs no jump.
            if let Expr::Block(_, items) = &mut body.expr
                && let Some(last) = items.last_mut()
                && let Expr::Leave(left, result) = last
                && *left == scope
            {
                *last = std::mem::take(result);
            }
            Ok(body.expr)
        })?;
        let ty = self.widen(self.result_key(), &Type::Never).unwrap_or(Type::Nothing);
        self.pass.activation = caller;
        let ty = if ty == Type::Never { Type::Nothing } else { ty };
        Ok(Typed::new(without_idle_scope(body), ty))
    }

    fn result_key(&self) -> Key {
        (self.pass.activation.path, 0)
    }

    fn end_without_return(&mut self, function: &Function) -> Result<Expr> {
        if self.widen(self.result_key(), &Type::Nothing).is_ok() {
            return Ok(Expr::Nothing);
        }
        // Whether a loop always returns depends on values, so only running it can tell.
        if let Some(StatementKind::For(_) | StatementKind::While(..)) =
            function.body.last().map(|last| &last.kind)
        {
            self.pass.reached = None;
            return Ok(Expr::Fail(Fault::NoResult, self.site(&function.name)));
        }
        Err(Error::at(
            &function.name,
            format!("`{}` can end without returning a value", function.name.text()),
        )
        .remedy("add a `return` as its last line"))
    }

    /// What a `return` gives.
    pub(super) fn result(&mut self, values: &'a [ast::Expr], place: &Place) -> Result<Expr> {
        let want = self.pass.activation.want;
        let result = match values {
            [] => Typed::nothing(Expr::Nothing),
            _ if self.pass.activation.calls == 0 => {
                return Err(Error::at(place, "a contest returns no value")
                    .remedy("record it with `measure name = …`, then `return`"));
            }
            _ => self.several(values, want)?,
        };
        let ty = self.widen(self.result_key(), &result.ty).map_err(|other| {
            Error::at(place, format!("this returns {}, but another `return` gives {other}", result.ty))
                .remedy("return the same kind of value everywhere in a function")
        })?;
        let result = Typed::new(self.convert(result, &ty, place)?, ty);
        let Some((first, last)) = values.first().zip(values.last()) else { return Ok(result.expr) };
        Ok(self.told(|| Topic::Result, &first.place.through(&last.place), result).expr)
    }
}

/// Drops a function's scope if nothing leaves it, so that a literal result folds.
fn without_idle_scope(body: Expr) -> Expr {
    match body {
        Expr::Scope(_, inside) if super::literal(&inside).is_some() => *inside,
        other => other,
    }
}

/// Types come from the arguments, so the call may be what is wrong.
fn called_at(error: Error, function: &Function, call: &Place) -> Error {
    if function.parameters.is_empty() || error.notes().len() >= 3 {
        return error;
    }
    error.note(format!(
        "`{}` is called at {}, line {}",
        function.name.text(),
        call.source().name,
        call.line()
    ))
}
