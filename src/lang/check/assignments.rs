//! Changing variables, entries of their lists, and the fields of pieces.

use super::building::field;
use super::pieces::{as_held, refuse_as_field};
use super::variables::Key;
use super::{Checker, Typed, Want};
use crate::error::{Error, Place, Result};
use crate::lang::program::{Change, Expr, Holding, IDENTITY, Topic, Type};
use crate::lang::syntax::ast::{self, Holder, Name, Operator, Target};

/// What stands right of an assignment.
pub enum Source<'a> {
    Written(Option<Operator>, &'a ast::Expr),
    /// One of several values, which have been worked out.
    Held(Typed),
}

/// A new value for an entry that lies within lists, or for a whole variable or field.
struct Update {
    indexes: Vec<Expr>,
    value: Typed,
    /// The type that the outermost list would have if all its entries were like the value.
    whole: Type,
}

impl<'a> Checker<'a> {
    pub(super) fn assign(&mut self, target: &'a Target, source: Source<'a>, place: &Place) -> Result<Typed> {
        self.pass.events += 1;
        self.sequence(|checker, items| match &target.holder {
            Holder::Variable(name) => checker.assign_variable(name, &target.indexes, source, place, items),
            Holder::Field(piece, name) => checker.assign_field((piece, name), target, source, place, items),
        })
    }

    /// An index is worked out once, though `+=` both reads and writes there.
    fn update(
        &mut self,
        (mut old, old_place): (Typed, &Place),
        indexes: &'a [ast::Expr],
        source: Source<'a>,
        want: Want,
        place: &Place,
        items: &mut Vec<Expr>,
    ) -> Result<Update> {
        let (mut lists, mut held) = (Vec::new(), Vec::new());
        for index in indexes {
            let worked_out = self.whole(index, "an index")?;
            let at = self.once(worked_out, &index.place, items);
            lists.push(old.ty.as_list().and_then(|(_, length)| length));
            old = self.entry(old, at.clone(), old_place, &index.place)?;
            held.push(at);
        }
        let value = match source {
            Source::Held(value) => value,
            Source::Written(operator, value) => {
                let want = if operator.is_none() && indexes.is_empty() { want } else { Want::NUMBER };
                match (self.given(value, want, &left_of(value, place))?, operator) {
                    (new, Some(operator)) if new.ty != Type::Never => {
                        let old = self.summed(old, old_place);
                        let sum = self.arithmetic(old, operator, new, place)?;
                        self.told(|| Topic::Now, place, sum)
                    }
                    (new, _) => new,
                }
            }
        };
        let value = Typed::new(value.expr, as_held(value.ty));
        let whole = lists.iter().rfold(value.ty.clone(), |entry, &length| Type::list(entry, length));
        Ok(Update { indexes: held, value, whole })
    }

    /// The value as an entry of lists of this type.
    fn fitted(&mut self, update: Update, whole: &Type, place: &Place) -> Result<(Vec<Expr>, Box<Expr>)> {
        let entry = update
            .indexes
            .iter()
            .fold(whole, |list, _| list.entry().expect("it was joined with a list this deep"));
        Ok((update.indexes, Box::new(self.convert(update.value, entry, place)?)))
    }

    fn assign_variable(
        &mut self,
        name: &'a Name,
        indexes: &'a [ast::Expr],
        source: Source<'a>,
        place: &Place,
        items: &mut Vec<Expr>,
    ) -> Result<Typed> {
        let ((key, slot), value_place) = (self.key_and_slot(name), source.place(place));
        let (old, rolls) = (self.read(name, Want::NUMBER)?, self.pass.rolls);
        let mut update = self.update((old, name), indexes, source, self.want_at(key), place, items)?;
        if update.value.ty == Type::Never {
            return Ok(update.value);
        }
        self.note_rolled(key, rolls);
        let whole = self.widened_variable(key, &update, name, value_place)?;
        update.value = self.identified(update.value, indexes.is_empty().then_some(slot));
        let (indexes, value) = self.fitted(update, &whole, value_place)?;
        Ok(Typed::nothing(Expr::Assign { slot, indexes, value, site: self.site(place) }))
    }

    fn widened_variable(&mut self, key: Key, update: &Update, name: &Name, place: &Place) -> Result<Type> {
        self.widen(key, &update.whole).map_err(|held| {
            Error::at(
                place,
                format!("`{}` holds {held}, so it cannot be given {}", name.text(), update.value.ty),
            )
            .remedy("use another name for it, with `let`")
        })
    }

    fn assign_field(
        &mut self,
        (written, name): (&'a ast::Expr, &'a Name),
        target: &'a Target,
        source: Source<'a>,
        place: &Place,
        items: &mut Vec<Expr>,
    ) -> Result<Typed> {
        let piece = self.value(written, Want::NUMBER)?;
        let (position, own) = self.find_field(&piece.ty, name, &written.place)?;
        if piece.ty.record().is_some_and(|record| record.is_unheld) {
            return Err(Error::at(
                &target.place,
                "nothing can see this change: each mention of a table or a parameter makes new pieces",
            )
            .remedy("hold them first, as in `let party = heroes` or `let ogre = foe`, and use that name"));
        }
        self.need_identities();
        let (piece, value_place) = (self.hold(piece, &written.place, items), source.place(place));
        let old = self.field_of(piece.clone(), name, &written.place, &target.place)?;
        let update =
            self.update((old.clone(), &target.place), &target.indexes, source, Want::NUMBER, place, items)?;
        if update.value.ty == Type::Never {
            return Ok(update.value);
        }
        refuse_as_field(&update.value.ty, value_place)?;
        let ty = self
            .widen_field(&own.name, &own.ty)
            .and_then(|_| self.widen_field(&own.name, &update.whole))
            .map_err(|held| {
                Error::at(
                    value_place,
                    format!(
                        "the field `{}` holds {held}, so it cannot be given {}",
                        own.name, update.value.ty
                    ),
                )
                .remedy("a field that is changed has one kind in all pieces; use another name for it")
            })?;
        let (indexes, value) = self.fitted(update, &ty, value_place)?;
        let mut value = self.once(*value, place, items);
        if !indexes.is_empty() {
            let slot = self.temporary(old.expr, true, place, items);
            items.push(Expr::Assign { slot, indexes, value: Box::new(value), site: self.site(place) });
            value = Expr::Local(slot);
        }
        if self.narrates {
            let told = Expr::List(vec![piece.expr.clone(), field(&piece.expr, position), value.clone()]);
            let told = Typed::new(told, Type::Several(vec![piece.ty.clone(), own.stored(), ty.clone()]));
            items.push(self.told(|| Topic::Changed(own.name.to_string()), place, told).expr);
        }
        let holdings = self.pass.holders.iter().filter_map(|(slot, held)| {
            let (field, other) =
                held.record()?.field(&own.name).filter(|(_, other)| self.is_stored_alike(&other.ty, &ty))?;
            Some(Holding { slot: *slot, depth: held.depth(), field, may_be_blank: other.may_be_blank })
        });
        let change = Change { identity: field(&piece.expr, IDENTITY), value, holdings: holdings.collect() };
        self.count_operations(change.holdings.len(), place)?;
        Ok(Typed::nothing(Expr::Change(Box::new(change))))
    }

    /// `a, b = f()`: all the values are worked out before any is assigned.
    pub(super) fn assign_several(
        &mut self,
        targets: &'a [Target],
        values: &'a [ast::Expr],
        place: &Place,
    ) -> Result<Typed> {
        let is_skipped = |target: &Target| target.place.text() == "_";
        let want = Want::of_each(targets.iter().map(|target| match &target.holder {
            Holder::Variable(name) if target.indexes.is_empty() && !is_skipped(target) => {
                self.want_at(self.key_and_slot(name).0)
            }
            _ => Want::NUMBER,
        }));
        self.sequence(|checker, items| {
            let several = checker.several(values, want)?;
            let (all, left) =
                (values[0].place.through(&values[values.len() - 1].place), left_of(&values[0], place));
            let several = checker.told(|| Topic::Given(left.text().trim().to_owned()), &all, several);
            if several.ty == Type::Never {
                return Ok(several);
            }
            let values = checker.unpacked(several, targets.len(), &all, items)?;
            let held: Vec<_> = values.into_iter().map(|value| checker.hold(value, place, items)).collect();
            for (target, value) in targets.iter().zip(held).filter(|(target, _)| !is_skipped(target)) {
                items.push(checker.assign(target, Source::Held(value), place)?.expr);
            }
            Ok(Typed::nothing(Expr::Nothing))
        })
    }
}

impl<'a> Source<'a> {
    fn place<'p>(&self, statement: &'p Place) -> &'p Place
    where
        'a: 'p,
    {
        if let Self::Written(_, value) = self { &value.place } else { statement }
    }
}

/// What a statement has before its value: `health[i] -=`.
pub fn left_of(value: &ast::Expr, statement: &Place) -> Place {
    Place::new(statement.source(), statement.span().start..value.place.span().start)
}
