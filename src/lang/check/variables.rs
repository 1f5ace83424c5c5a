//! Names: binding, reading and assigning them.

use std::sync::Arc;

use super::{Checker, Typed, Want, address, literal};
use crate::error::{Error, Place, Result, suggest};
use crate::lang::program::{Bits, Expr, Slot, Topic, Type};
use crate::lang::syntax::ast::{self, Name, Operator};

/// A name or a function's result in one chain of calls: the chain's number, and the node's address.
pub type Key = (usize, usize);

#[derive(Default)]
pub struct Facts {
    /// All that has been stored in it.
    pub ty: Option<Type>,
    /// Whether some line looks at its dice, and not only at their sum.
    keeps_dice: bool,
}

pub struct Binding<'a> {
    name: &'a str,
    key: Key,
    ty: Type,
    home: Home,
}

#[derive(Clone, Copy)]
enum Home {
    Literal { bits: Bits, is_argument: bool },
    Slot { slot: Slot, variable: usize, loop_depth: usize },
}

/// A name about to be bound.
#[derive(Clone, Copy)]
pub struct NewName<'a> {
    name: &'a Name,
    key: Key,
    assigned: bool,
    is_argument: bool,
}

impl<'a> NewName<'a> {
    pub fn argument(name: &'a Name, function: &ast::Function, path: usize) -> Self {
        Self {
            name,
            key: (path, address(name)),
            assigned: function.assigned.contains(name.text()),
            is_argument: true,
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn new_name(&self, name: &'a Name) -> NewName<'a> {
        let frame = &self.pass.frame;
        let assigned = frame.function.is_none_or(|function| function.assigned.contains(name.text()));
        NewName { name, key: (frame.path, address(name)), assigned, is_argument: false }
    }

    pub(super) fn want_of(&self, name: NewName) -> Want {
        self.want_at(name.key)
    }

    fn want_at(&self, key: Key) -> Want {
        Want(self.learnt.facts.get(&key).is_some_and(|facts| facts.keeps_dice).into())
    }

    /// Widens what `key` holds so that `ty` fits too. On a clash, gives what it holds already.
    pub(super) fn widen(&mut self, key: Key, ty: &Type) -> Result<Type, Type> {
        let held = &mut self.learnt.facts.entry(key).or_default().ty;
        let Some(old) = held else { return Ok(held.insert(ty.clone()).clone()) };
        let wider = old.join(ty).ok_or_else(|| old.clone())?;
        self.pass.learnt_more |= wider != *old;
        Ok(held.insert(wider).clone())
    }

    /// Gives the statement that stores `value`, and the binding to push once the name is in scope.
    pub(super) fn bind(
        &mut self,
        name: NewName<'a>,
        mut value: Typed,
        place: &Place,
    ) -> Result<(Expr, Binding<'a>)> {
        let binding = |ty, home| Binding { name: name.name.text(), key: name.key, ty, home };
        if name.assigned {
            let ty = self.widen(name.key, &value.ty).unwrap_or_else(|held| held);
            value = Typed::new(self.convert(value, &ty, place)?, ty);
        } else if let Some(bits) = literal(&value.expr) {
            return Ok((
                value.expr,
                binding(value.ty, Home::Literal { bits, is_argument: name.is_argument }),
            ));
        }
        let (slot, variable, home) = self.new_home(name.assigned);
        let site = self.site(place);
        let statement =
            Expr::Let { slot, variable, assigned: name.assigned, value: Box::new(value.expr), site };
        Ok((statement, binding(value.ty, home)))
    }

    fn new_home(&mut self, assigned: bool) -> (Slot, usize, Home) {
        let (slot, variable) = (self.pass.next_slot, self.pass.reads.len());
        self.pass.next_slot += 1;
        self.pass.reads.push(if assigned { 2 } else { 0 });
        (slot, variable, Home::Slot { slot, variable, loop_depth: self.pass.loop_depth })
    }

    /// Runs `inner`, then forgets the names and frees the slots that it took.
    pub(super) fn own_names<T>(&mut self, inner: impl FnOnce(&mut Self, Slot) -> Result<T>) -> Result<T> {
        let (bindings, first_slot) = (self.pass.bindings.len(), self.pass.next_slot);
        let result = inner(self, first_slot);
        self.pass.bindings.truncate(bindings);
        self.pass.next_slot = first_slot;
        result
    }

    pub(super) fn bring_into_scope(&mut self, binding: Binding<'a>) {
        self.pass.bindings.push(binding.name, binding);
    }

    fn binding(&self, name: &str) -> Option<&Binding<'a>> {
        self.pass.bindings.find(name, self.pass.frame.first_binding)
    }

    pub(super) fn is_literal_argument(&self, expr: &ast::Expr) -> bool {
        let ast::ExprKind::Name(name) = &expr.kind else { return false };
        self.binding(name.text())
            .is_some_and(|binding| matches!(binding.home, Home::Literal { is_argument: true, .. }))
    }

    pub(super) fn read(&mut self, name: &Name, want: Want) -> Result<Typed> {
        let Some(Binding { key, ty, home, .. }) = self.binding(name.text()) else {
            return self.read_global(name);
        };
        let (key, ty, home) = (*key, ty.clone(), *home);
        if want.0 != 0 && matches!(ty, Type::Whole) && self.want_at(key).0 == 0 {
            self.learnt.facts.entry(key).or_default().keeps_dice = true;
            (self.pass.learnt_more, self.pass.found_pool) = (true, true);
        }
        Ok(match home {
            Home::Literal { bits, .. } => Typed::new(Expr::Literal(bits), ty),
            Home::Slot { slot, variable, loop_depth } => {
                self.pass.reads[variable] += if self.pass.loop_depth > loop_depth { 2 } else { 1 };
                Typed::new(Expr::Local(slot), ty)
            }
        })
    }

    fn read_global(&mut self, name: &Name) -> Result<Typed> {
        if let Some(measured) = self.read_measure(name) {
            return Ok(measured);
        }
        let Some(id) = self.declared.parameter_id(name.text()) else {
            let measures = self.learnt.measures.keys().map(String::as_str);
            return Err(Error::at(
                name,
                format!("there is no measure or parameter called `{}`", name.text()),
            )
            .remedy(suggest(name.text(), measures.chain(self.declared.parameter_names()))));
        };
        self.pass.parameters.insert(id);
        Ok(Typed::new(Expr::Parameter(id), self.parameter_types[id.0].clone()))
    }

    pub(super) fn assign(
        &mut self,
        name: &'a Name,
        indexes: &'a [ast::Expr],
        operator: Option<Operator>,
        value: &'a ast::Expr,
        place: &Place,
    ) -> Result<Typed> {
        let Some(&Binding { key, home: Home::Slot { slot, .. }, .. }) = self.binding(name.text()) else {
            unreachable!("only variables pass the check of names, and an assigned one has a slot");
        };
        self.own_names(|checker, first_slot| {
            // An index is worked out once, though `+=` both reads and writes there.
            let mut items = Vec::new();
            let mut old = checker.read(name, Want::NUMBER)?;
            let mut lengths = Vec::new();
            for index in indexes {
                let worked_out = Box::new(checker.whole(index, "an index")?);
                let (slot, variable, _) = checker.new_home(false);
                let site = checker.site(&index.place);
                items.push(Expr::Let { slot, variable, assigned: false, value: worked_out, site });
                lengths.push(if let Type::List(_, length) = old.ty { length } else { 0 });
                old = checker.entry(old, Expr::Local(slot), name, &index.place)?;
            }
            let want =
                if operator.is_none() && indexes.is_empty() { checker.want_at(key) } else { Want::NUMBER };
            let new = checker.given(value, want, &left_of(value, place))?;
            if new.ty == Type::Never {
                items.push(new.expr);
                return Ok(Typed::new(Expr::Block(first_slot, items), Type::Never));
            }
            let new = match operator {
                Some(operator) => {
                    let old = checker.summed(old, name);
                    let sum = checker.arithmetic(old, operator, new, place)?;
                    checker.told(|| Topic::Now, place, sum)
                }
                None => new,
            };
            let value = Box::new(checker.stored(key, &lengths, new, name, &value.place)?);
            let indexes = (first_slot..first_slot + indexes.len()).map(Expr::Local).collect();
            let assign = Expr::Assign { slot, indexes, value, site: checker.site(place) };
            if items.is_empty() {
                return Ok(Typed::nothing(assign));
            }
            items.push(assign);
            Ok(Typed::nothing(Expr::Block(first_slot, items)))
        })
    }

    /// `new` as what the variable holds, or the entry that lies within lists of these lengths.
    fn stored(
        &mut self,
        key: Key,
        lengths: &[usize],
        new: Typed,
        name: &Name,
        place: &Place,
    ) -> Result<Expr> {
        let whole =
            lengths.iter().rfold(new.ty.clone(), |entry, &length| Type::List(Arc::new(entry), length));
        let mut ty = self.widen(key, &whole).map_err(|held| {
            Error::at(place, format!("`{}` holds {held}, so it cannot be given {}", name.text(), new.ty))
                .remedy("use another name for it, with `let`")
        })?;
        for _ in lengths {
            let Type::List(entry, _) = ty else { unreachable!("it was joined with a list this deep") };
            ty = Type::clone(&entry);
        }
        self.convert(new, &ty, place)
    }
}

/// What a statement has before its value: `health[i] -=`.
pub fn left_of(value: &ast::Expr, statement: &Place) -> Place {
    Place::new(statement.source(), statement.span().start..value.place.span().start)
}
