//! Pieces: making them, and reading and changing their fields. See [`Change`](crate::lang::program::Change) for how they are held.

use std::sync::Arc;

use super::building::field;
use super::{Checker, Typed, Want};
use crate::error::{Error, Place, Result, suggest};
use crate::lang::program::{Expr, Fault, Field, IDENTITY, ListOp, NAME, NAMELESS, Record, Slot, Type};
use crate::lang::syntax::ast::{self, Fields, Name};

/// Stands for a piece's name among the fields that are read.
pub const ITS_NAME: &str = "";
/// What a field that nothing reads holds.
pub const UNREAD: Expr = Expr::Literal(0);

impl Field {
    pub(super) fn new(name: &str, ty: Type) -> Self {
        Self { name: name.into(), ty, may_be_blank: false, is_rolled: false, fault: None }
    }

    /// The type of what a piece holds for it.
    pub(super) fn stored(&self) -> Type {
        if self.may_be_blank { Type::list(self.ty.clone(), None) } else { self.ty.clone() }
    }
}

/// The same type, once a variable holds its pieces.
pub fn as_held(ty: Type) -> Type {
    match ty.record() {
        Some(record) if record.is_unheld => {
            ty.with_leaf(Type::Piece(Arc::new(Record { is_unheld: false, ..record.clone() })))
        }
        _ => ty,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn is_read(&self, field: &str) -> bool {
        self.learnt.read_fields.contains(field) || (field == ITS_NAME && self.narrates)
    }

    pub(super) fn note_read(&mut self, field: &str) {
        self.pass.learnt_more |= !self.is_read(field) && self.learnt.read_fields.insert(field.into());
    }

    /// Whether some line changes a field that pieces of this type have.
    pub(super) fn may_change(&self, ty: &Type) -> bool {
        ty.record()
            .is_some_and(|record| self.learnt.changed_fields.keys().any(|name| record.field(name).is_some()))
    }

    pub(super) fn note_holder(&mut self, slot: Slot, ty: &Type) {
        if ty.record().is_some() {
            self.pass.holders.push((slot, ty.clone()));
        }
    }

    pub(super) fn need_identities(&mut self) {
        self.pass.learnt_more |= !std::mem::replace(&mut self.learnt.needs_identities, true);
    }

    /// Readies a value for a variable. What the one in the slot `replaced` holds is about to go.
    pub(super) fn identified(&mut self, value: Typed, replaced: Option<Slot>) -> Typed {
        if value.ty.record().is_none() || !(self.learnt.needs_identities || self.narrates) {
            return value;
        }
        let others = self.pass.holders.iter().filter(|(slot, _)| Some(*slot) != replaced);
        let values = [(value.expr, value.ty.depth())]
            .into_iter()
            .chain(others.map(|(slot, ty)| (Expr::Local(*slot), ty.depth())));
        self.pass.operations += self.pass.holders.len() / 4;
        Typed::new(Expr::Identify(values.collect()), value.ty)
    }

    /// A new piece. None of the expressions has an effect.
    pub(super) fn piece(
        &mut self,
        name: Option<Typed>,
        mut fields: Vec<(Field, Expr)>,
        is_unheld: bool,
        place: &Place,
    ) -> Result<Typed> {
        self.count_operations(fields.len() / 4, place)?;
        fields.sort_by(|a, b| a.0.name.cmp(&b.0.name));
        let (name, name_type) = name.map(|name| (name.expr, name.ty)).unzip();
        let mut entries = vec![
            Expr::Literal(0),
            name.filter(|_| self.is_read(ITS_NAME)).unwrap_or(Expr::Literal(NAMELESS)),
        ];
        let mut record = Record { name: name_type, fields: Vec::new(), is_unheld };
        for (mut field, value) in fields {
            let given = Typed::new(value, field.stored());
            // A column of dice may well have the name of a number that is changed, as in `foe with { hp: roll(foe.hp) }`.
            let is_other_kind = |changed: &Type| {
                *changed.leaf() == Type::Whole && matches!(field.ty.leaf(), Type::Dice | Type::Distance)
            };
            if self.learnt.changed_fields.get(&field.name).is_some_and(|changed| !is_other_kind(changed)) {
                field.ty = self.widen_field(&field.name, &field.ty).unwrap_or(field.ty);
            }
            let is_used = self.is_read(&field.name) && field.fault.is_none();
            entries.push(if is_used { self.convert(given, &field.stored(), place)? } else { UNREAD });
            record.fields.push(field);
        }
        Ok(Typed::new(Expr::List(entries), Type::Piece(Arc::new(record))))
    }

    /// As [`Self::widen`], for a field that is changed. That has one type in every piece, since a change is made to each copy.
    pub(super) fn widen_field(&mut self, name: &Arc<str>, ty: &Type) -> Result<Type, Type> {
        let held = self.learnt.changed_fields.entry(Arc::clone(name)).or_insert(Type::Never);
        let wider = held.join(ty).ok_or_else(|| held.clone())?;
        self.pass.learnt_more |= wider != *held;
        self.pass.voids_types |= wider.leaf().kind() != held.leaf().kind();
        *held = wider.clone();
        Ok(wider)
    }

    /// A piece is named by its field `name`, or else by its first if that is a label.
    pub(super) fn name_among(fields: &[(Field, Expr)], or_first: bool) -> Option<Typed> {
        let named =
            fields.iter().find(|(field, _)| &*field.name == "name").or(fields.first().filter(|_| or_first));
        named
            .filter(|(field, _)| matches!(field.ty, Type::Label(_)))
            .map(|(field, value)| Typed::new(value.clone(), field.ty.clone()))
    }

    fn written_fields(&mut self, written: &'a Fields, items: &mut Vec<Expr>) -> Result<Vec<(Field, Expr)>> {
        let mut fields = Vec::new();
        for (name, value) in written {
            let rolls = self.pass.rolls;
            let Typed { expr, ty } = self.value(value, Want::NUMBER)?;
            refuse_as_field(&ty, &value.place)?;
            let field = Field {
                is_rolled: self.pass.rolls != rolls && ty == Type::Whole,
                ..Field::new(name.text(), ty)
            };
            fields.push((field, self.once(expr, &value.place, items)));
        }
        Ok(fields)
    }

    pub(super) fn record(&mut self, written: &'a Fields, place: &Place) -> Result<Typed> {
        self.sequence(|checker, items| {
            let fields = checker.written_fields(written, items)?;
            checker.piece(Self::name_among(&fields, true), fields, false, place)
        })
    }

    pub(super) fn with(
        &mut self,
        original: &'a ast::Expr,
        written: &'a Fields,
        place: &Place,
    ) -> Result<Typed> {
        let value = self.value(original, Want::NUMBER)?;
        let altered = |checker: &mut Self, piece: Typed, items: &mut Vec<Expr>| {
            let record = piece.ty.record().expect("it is a piece");
            let mut fields = checker.written_fields(written, items)?;
            let name = Self::name_among(&fields, false)
                .or(record.name.clone().map(|ty| Typed::new(field(&piece.expr, NAME), ty)));
            let kept = (NAME + 1..)
                .zip(&record.fields)
                .filter(|(_, old)| written.iter().all(|(name, _)| name.text() != &*old.name));
            fields.extend(kept.map(|(position, old)| (old.clone(), field(&piece.expr, position))));
            checker.piece(name, fields, record.is_unheld, place)
        };
        match &value.ty {
            Type::Piece(_) => self.sequence(|checker, items| {
                let piece = checker.hold(value, place, items);
                altered(checker, piece, items)
            }),
            ty if ty.is_group() => self.each(value, place, |checker, piece| {
                let new = checker.about(original, piece.clone(), |checker| {
                    checker.sequence(|checker, items| altered(checker, piece, items))
                })?;
                Ok(checker.quiet(new, place))
            }),
            other => Err(Error::at(
                &original.place,
                format!("`with` takes a piece or a group, but this is {other}"),
            )
            .remedy("write `goblin with { hp: 9 }`, or `[3 of goblin] with { hp: 2d6 }`")),
        }
    }

    /// A piece as a new one that is like it, and anything else as it is.
    pub(super) fn renewed(&mut self, value: Typed, place: &Place) -> Result<Typed> {
        match &value.ty {
            Type::Piece(record) => {
                let entries = NAME + 1 + record.fields.len();
                self.sequence(|checker, items| {
                    let old = checker.once(value.expr, place, items);
                    let entry = |position| {
                        if position == IDENTITY { Expr::Literal(0) } else { field(&old, position) }
                    };
                    Ok(Typed::new(Expr::List((0..entries).map(entry).collect()), value.ty))
                })
            }
            ty if ty.record().is_some() => {
                self.map(value, place, |checker, entry| checker.renewed(entry, place))
            }
            _ => Ok(value),
        }
    }

    /// A piece that has a name as that label, and anything else as it is.
    pub(super) fn as_name(&mut self, value: Typed) -> Typed {
        match &value.ty {
            Type::Piece(record) if let Some(name) = &record.name => {
                self.note_read(ITS_NAME);
                Typed::new(Expr::Field(Box::new(value.expr), NAME), name.clone())
            }
            _ => value,
        }
    }

    /// `whole.name`: a piece's field, that of each in a group, or a table's row.
    pub(super) fn dotted(
        &mut self,
        whole: &'a ast::Expr,
        name: &Name,
        want: Want,
        place: &Place,
    ) -> Result<Typed> {
        if let Some(row) = self.dotted_row(whole, name)? {
            return Ok(row);
        }
        // Which piece it is may be rolled, and that does not make its field a roll.
        let rolls = self.pass.rolls;
        let mut value = self.subject_or_value(whole, want)?;
        self.pass.rolls = rolls;
        if !want.has_pools() && (value.ty.is_group() || matches!(value.ty, Type::Deck(_))) {
            value = self.as_subject(whole, value)?;
        }
        if value.ty.is_group() {
            return self
                .map(value, place, |checker, piece| checker.field_of(piece, name, &whole.place, place));
        }
        self.field_of(value, name, &whole.place, place)
    }

    pub(super) fn field_of(
        &mut self,
        piece: Typed,
        name: &Name,
        piece_place: &Place,
        place: &Place,
    ) -> Result<Typed> {
        let (position, found) = self.find_field(&piece.ty, name, piece_place)?;
        self.pass.rolls += usize::from(found.is_rolled);
        let stored = Expr::Field(Box::new(piece.expr), position);
        Ok(Typed::new(
            if found.may_be_blank {
                self.of_list(stored, ListOp::First(Fault::Blank), place)
            } else {
                stored
            },
            found.ty,
        ))
    }

    /// Also notes that the field is read.
    pub(super) fn find_field(
        &mut self,
        ty: &Type,
        name: &Name,
        piece_place: &Place,
    ) -> Result<(usize, Field)> {
        let (text, piece) = (name.text().trim_matches('"'), piece_place.text());
        let Type::Piece(record) = ty else {
            return Err(Error::at(piece_place, format!("only a piece has fields, but this is {ty}")).remedy(match ty {
                Type::Label(_) => format!("look its row up, as in `bestiary[{piece}].{text}`, or declare `input name in table`"),
                Type::Deck(_) => format!("look at a card with `draw({piece}).{text}`, or at those left with `count({piece}.{text} == …)`"),
                _ if ty.is_group() => format!("change one piece at a time: `for piece in {piece} {{ piece.{text} … }}`"),
                _ => format!("a function comes before its value: `{text}({piece})`"),
            }));
        };
        let Some((position, found)) = record.field(text) else {
            let mut error = Error::at(name, format!("`{piece}` has no field called `{text}`"));
            if self.declared.tables.iter().any(|table| table.column(text).is_some()) {
                error = error.note(
                    "pieces that share a name or a group keep only the fields that all have, of one kind",
                );
            }
            return Err(error
                .note(format!("a field is added where a piece is made, as in `… with {{ {text}: 0 }}`"))
                .remedy(suggest(text, record.fields.iter().map(|field| &*field.name))));
        };
        if let Some(Err(fault)) =
            found.fault.and_then(|table| self.declared.tables[table].column(text)).map(|column| &column.cells)
        {
            return Err(fault.clone().or_at(name));
        }
        self.note_read(text);
        Ok((position, found.clone()))
    }

    pub(super) fn convert_piece(
        &mut self,
        piece: Expr,
        from: &Record,
        to: &Record,
        place: &Place,
    ) -> Result<Expr> {
        let converted = self.sequence(|checker, items| {
            let piece = checker.once(piece, place, items);
            let mut entries = vec![field(&piece, IDENTITY), field(&piece, NAME)];
            for wanted in &to.fields {
                let Some((position, own)) = from.field(&wanted.name) else {
                    return Err(Error::at(
                        place,
                        format!("this has no field called `{}`, which the others have", wanted.name),
                    ));
                };
                if checker.learnt.changed_fields.contains_key(&own.name)
                    && own.ty == Type::Whole
                    && wanted.ty == Type::Dice
                {
                    return Err(Error::at(
                        place,
                        format!(
                            "`{}` is a number that changes here, but unrolled dice in the others",
                            own.name
                        ),
                    )
                    .remedy(format!("roll theirs first, with `… with {{ {0}: roll(….{0}) }}`", own.name)));
                }
                entries.push(match checker.is_read(&own.name) && wanted.fault.is_none() {
                    false => UNREAD,
                    true if wanted.may_be_blank && !own.may_be_blank => Expr::List(vec![checker.convert(
                        Typed::new(field(&piece, position), own.ty.clone()),
                        &wanted.ty,
                        place,
                    )?]),
                    true => checker.convert(
                        Typed::new(field(&piece, position), own.stored()),
                        &wanted.stored(),
                        place,
                    )?,
                });
            }
            Ok(Typed::nothing(Expr::List(entries)))
        })?;
        Ok(converted.expr)
    }
}

pub fn refuse_as_field(ty: &Type, place: &Place) -> Result<()> {
    match ty.leaf() {
        Type::Piece(_) | Type::Deck(_) => Err(Error::at(place, format!("a field cannot hold {ty}"))
            .remedy("hold a name instead, and look it up: `weapons[hero.weapon].damage`")),
        _ => Ok(()),
    }
}
