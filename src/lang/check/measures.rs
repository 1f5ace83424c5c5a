//! Measures: the contest's own, and those that a sweep adds.

use super::expressions::with_usual_remedy;
use super::statements::single;
use super::{Checker, ExtraMeasure, MAX_LABELS, MAX_MEASURES, Typed, Want};
use crate::error::{Error, Result};
use crate::format::count;
use crate::lang::Measure;
use crate::lang::program::{Expr, Op, Topic, Type};
use crate::lang::syntax::ast::{self, Name};
use crate::value::Kind;

pub struct MeasureFacts {
    ty: Type,
    doc: String,
    is_extra: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn measure(&mut self, name: &str, value: &'a ast::Expr, doc: &str) -> Result<Typed> {
        if !self.allows_dice {
            return Err(Error::at(&value.place, "a default or a setting cannot measure anything")
                .remedy("call this function from a contest"));
        }
        let place = &value.place;
        let measured = self.expression(value, Want::NUMBER)?;
        if measured.ty == Type::Never {
            return Ok(measured);
        }
        let measured = self.as_name(single(measured, place)?);
        if matches!(measured.ty.leaf(), Type::Dice | Type::Piece(_) | Type::Deck(_)) {
            let error = Error::at(place, format!("{} cannot be measured", measured.ty));
            return Err(with_usual_remedy(
                error.remedy("measure one entry, such as `list[0]`"),
                &measured.ty,
            ));
        }
        if matches!(&measured.ty, Type::Label(set) if set.labels.len() > MAX_LABELS) {
            return Err(Error::at(place, format!("a measure is limited to {} labels", count(MAX_LABELS)))
                .remedy("measure a number instead"));
        }
        if measured.ty.kind() == Some(Kind::List) {
            return Err(
                Error::at(place, "a list cannot be measured").remedy("measure one entry, such as `list[0]`")
            );
        }
        let entry = self.learnt.measures.entry(name.to_owned());
        let index = entry.index();
        if index == MAX_MEASURES {
            return Err(Error::at(
                place,
                format!("a contest is limited to {} measures", count(MAX_MEASURES)),
            )
            .remedy("share them out among several contests"));
        }
        let is_extra = self.pass.skip.is_some();
        let facts =
            entry.or_insert_with(|| MeasureFacts { ty: measured.ty.clone(), doc: String::new(), is_extra });
        let Some(ty) = facts.ty.join(&measured.ty) else {
            return Err(Error::at(
                place,
                format!("`{name}` is {} here, but {} elsewhere", measured.ty, facts.ty),
            )
            .remedy("give the two measures different names"));
        };
        // More labels change nothing that has been checked already.
        self.pass.learnt_more |= ty.kind() != facts.ty.kind();
        facts.ty = ty.clone();
        if facts.doc.is_empty() {
            doc.clone_into(&mut facts.doc);
        }
        let mut expr = self.convert(measured, &ty, place)?;
        if ty == Type::Decimal {
            expr = self.link(expr, Op::OnPaper, Expr::Literal(0), place);
        }
        let told = self.told(|| Topic::Given(format!("measure {name} =")), place, Typed::new(expr, ty));
        if let Some(reached) = &mut self.pass.reached {
            reached.insert(index);
        }
        Ok(Typed::nothing(Expr::Measure(index, Box::new(told.expr))))
    }

    pub(super) fn extra_measure(&mut self, extra: &'a ExtraMeasure) -> Result<Expr> {
        let ExtraMeasure { name, value } = extra;
        if self.learnt.measures.get(name).is_some_and(|facts| !facts.is_extra) {
            return Err(Error::at(
                &value.place,
                format!("the contest already has a measure called `{name}`"),
            )
            .remedy("give this one another name"));
        }
        self.pass.reached.get_or_insert_default();
        self.scope(|checker, scope| {
            checker.pass.skip = Some(scope);
            Ok(checker.measure(name, value, value.place.text())?.expr)
        })
    }

    /// In a sweep's measure, a name is first of all a measure.
    pub(super) fn read_measure(&mut self, name: &Name) -> Option<Typed> {
        let skip = self.pass.skip.filter(|_| self.pass.activation.function.is_none())?;
        let (index, _, facts) = self.learnt.measures.get_full(name.text())?;
        let measured = Typed::new(Expr::Measured(index), facts.ty.clone());
        let reached = self.pass.reached.clone();
        if reached.as_ref().is_some_and(|reached| reached.contains(&index)) {
            return Some(measured);
        }
        let skipped = self.leave(skip, Expr::Nothing).expr;
        self.pass.reached = reached;
        Some(Typed::new(
            Expr::If(vec![(Expr::Reached(index), measured.expr)], Box::new(skipped)),
            measured.ty,
        ))
    }

    pub(super) fn measures(&self) -> (Vec<Measure>, Vec<Type>) {
        let described = self.learnt.measures.iter().enumerate().map(|(index, (name, facts))| {
            let labels = match &facts.ty {
                Type::Label(set) => {
                    set.labels.iter().map(|&label| self.declared.labels.text(label).to_string()).collect()
                }
                _ => Vec::new(),
            };
            let measure = Measure {
                name: name.clone(),
                kind: facts.ty.kind().unwrap_or(Kind::Whole),
                labels,
                always: self.pass.reached.as_ref().is_none_or(|reached| reached.contains(&index)),
                doc: facts.doc.clone(),
            };
            (measure, facts.ty.clone())
        });
        described.unzip()
    }
}
