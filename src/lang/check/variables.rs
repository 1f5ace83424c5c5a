//! Names: binding, reading and assigning them.

use super::{Checker, Typed, Want, address, literal};
use crate::error::{Error, Place, Result, suggest};
use crate::lang::declarations::Declared;
use crate::lang::program::{Bits, Expr, Slot, Type, Variable};
use crate::lang::syntax::ast::{self, Name};

/// A name or a function's result in one chain of calls: the chain's number, and the node's address.
pub type Key = (usize, usize);

#[derive(Default)]
pub struct Facts {
    /// All that has been stored in it.
    pub ty: Option<Type>,
    /// Whether some line looks at its dice, and not only at their sum.
    keeps_dice: bool,
    /// Whether it is given the result of a roll.
    is_rolled: bool,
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
    pub key: Key,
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
        let activation = &self.pass.activation;
        let assigned = activation.function.is_none_or(|function| function.assigned.contains(name.text()));
        NewName { name, key: (activation.path, address(name)), assigned, is_argument: false }
    }

    pub(super) fn want_of(&self, name: NewName) -> Want {
        self.want_at(name.key)
    }

    pub(super) fn want_at(&self, key: Key) -> Want {
        if self.learnt.facts.get(&key).is_some_and(|facts| facts.keeps_dice) {
            Want::POOL
        } else {
            Want::NUMBER
        }
    }

    /// Notes a name as holding a roll, if there has been one since there had been `rolls`.
    pub(super) fn note_rolled(&mut self, key: Key, rolls: usize) {
        if self.pass.rolls != rolls {
            self.learnt.facts.entry(key).or_default().is_rolled = true;
        }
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
        let Typed { expr, ty } = self.identified(value, None);
        let assigned = name.assigned || self.may_change(&ty);
        let (slot, variable, home) = self.new_home(assigned);
        self.note_holder(slot, &ty);
        self.note_name(slot, name.name.text(), &ty);
        Ok((
            Expr::Let { slot, variable, assigned, value: Box::new(expr), site: self.site(place) },
            binding(ty, home),
        ))
    }

    pub(super) fn note_name(&mut self, slot: Slot, name: &str, ty: &Type) {
        if !self.declared.players.is_empty() {
            self.pass.named.push(Variable { slot, name: Some(name.into()), ty: ty.clone(), is_deck: false });
        }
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
        let holders = self.pass.holders.partition_point(|(slot, _)| *slot < first_slot);
        self.pass.holders.truncate(holders);
        self.pass.named.truncate(self.pass.named.partition_point(|named| named.slot < first_slot));
        self.pass.bindings.truncate(bindings);
        self.pass.next_slot = first_slot;
        result
    }

    pub(super) fn bring_into_scope(&mut self, binding: Binding<'a>) {
        self.pass.bindings.push(binding.name, binding);
    }

    fn binding(&self, name: &str) -> Option<&Binding<'a>> {
        self.pass.bindings.find(name, self.pass.activation.first_binding)
    }

    pub(super) fn is_variable(&self, name: &str) -> bool {
        self.binding(name).is_some()
    }

    /// Of a variable that is assigned.
    pub(super) fn key_and_slot(&self, name: &Name) -> (Key, Slot) {
        let Some(&Binding { key, home: Home::Slot { slot, .. }, .. }) = self.binding(name.text()) else {
            unreachable!("only variables pass the check of names, and an assigned one has a slot");
        };
        (key, slot)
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
        self.pass.rolls += usize::from(
            ty.record().is_none() && self.learnt.facts.get(&key).is_some_and(|facts| facts.is_rolled),
        );
        if want.has_pools() && matches!(ty, Type::Whole) && !self.want_at(key).has_pools() {
            self.learnt.facts.entry(key).or_default().keeps_dice = true;
            (self.pass.learnt_more, self.pass.voids_types) = (true, true);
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
        match self.declared.named(name.text()) {
            Some(Declared::Parameter(_))
                if self.declared.player(name.text()).is_some()
                    && !(self.is_outside_the_rules && self.pass.activation.function.is_none()) =>
            {
                let player = self.declared.labels.number(&name.text().into());
                Ok(Typed::new(Expr::Literal(player), Type::label([player])))
            }
            Some(Declared::Parameter(id)) => {
                let value = self.parameter(id);
                match self.declared.table_of_rows(id) {
                    Some(table) => self.row_called(table, value, name),
                    None => Ok(value),
                }
            }
            Some(Declared::Table(table)) => self.table(table, name),
            Some(Declared::Deck(deck)) => self.deck(deck, name),
            Some(Declared::Function(_)) | None => {
                let measures = self.learnt.measures.keys().map(String::as_str);
                Err(Error::at(name, format!("there is no measure or parameter called `{}`", name.text()))
                    .remedy(suggest(name.text(), measures.chain(self.declared.value_names()))))
            }
        }
    }
}
