//! Each parameter's type, default and limits.

use std::sync::Arc;

use indexmap::IndexSet;

use super::check::{Checker, LabelUses, MAX_WORK};
use super::declarations::Declarations;
use super::parameter::order;
use super::program::{Bits, Datum, LabelSet, Type};
use super::syntax::ast::{self, Limits};
use super::{Allowed, Column, Formula, Parameter, ParameterId};
use crate::error::{Error, Result};
use crate::value::Value;

/// Both by id.
pub struct Defaults {
    pub parameters: Vec<Parameter>,
    pub types: Vec<Type>,
}

/// `order` has each parameter after those it reads, and `admitted` the further labels of those with no `in` list.
pub fn defaults(
    declared: &Declarations,
    order: &[ParameterId],
    admitted: &IndexSet<(ParameterId, Bits)>,
    label_uses: &mut LabelUses,
) -> Result<Defaults> {
    let count = order.len();
    let mut known = Known {
        declared,
        admitted,
        label_uses,
        types: vec![Type::Never; count],
        values: vec![Datum::NOTHING; count],
        work: 0,
    };
    let mut parameters = order.iter().map(|&id| known.parameter(id)).collect::<Result<Vec<_>>>()?;
    parameters.sort_by_key(|parameter| parameter.id);
    Ok(Defaults { parameters, types: known.types })
}

/// The parameters worked out so far.
struct Known<'a> {
    declared: &'a Declarations,
    admitted: &'a IndexSet<(ParameterId, Bits)>,
    label_uses: &'a mut LabelUses,
    types: Vec<Type>,
    values: Vec<Datum>,
    /// Operations checked and played, and entries of lists.
    work: usize,
}

impl Known<'_> {
    fn formula(&mut self, expr: &ast::Expr, ty: Option<&Type>) -> Result<Formula> {
        let checked = Checker::new(self.declared, &self.types).formula(expr, ty)?;
        self.work += checked.work + checked.ty.size();
        if self.work > MAX_WORK {
            return Err(Error::at(
                &expr.place,
                "the defaults up to this one are too much work for one rule set",
            )
            .remedy("use shorter lists and loops in them"));
        }
        self.label_uses.add(&checked.label_uses);
        let named = checked.parameters.clone();
        Ok(Formula::new(checked, named, &expr.place))
    }

    fn value(&mut self, formula: &Formula) -> Result<Value> {
        Ok(self
            .declared
            .labels
            .value(&formula.evaluate_counting(&self.values, &mut self.work)?, formula.ty()))
    }

    fn parameter(&mut self, id: ParameterId) -> Result<Parameter> {
        let ast::Parameter { name, role, doc, default, limits } = &self.declared.parameters[id.0];
        let mut formula = self.formula(default, None)?;
        let (ty, allowed, limits) = match limits {
            Some(limits) => self.limited(formula.ty(), limits)?,
            None => self.unlimited(id, formula.ty()),
        };
        let is_dice = *ty.leaf() == Type::Dice;
        if ty.leaf().kind() != formula.ty().leaf().kind() || is_dice != (*formula.ty().leaf() == Type::Dice) {
            formula = self.formula(default, Some(&ty))?;
        }
        let assumed: Vec<_> = doc.assumed.iter().map(|(text, _)| text.as_str()).collect();
        let parameter = Parameter {
            id,
            name: name.text().to_owned(),
            role: *role,
            default: self.value(&formula)?,
            allowed,
            doc: doc.text.clone(),
            assumed: (!assumed.is_empty()).then(|| assumed.join(" ")),
            place: default.place.clone(),
            is_dice,
            table: self
                .declared
                .table_of_rows(id)
                .map(|table| self.declared.tables[table].name.text().to_owned()),
            row_names: self
                .declared
                .table_of_rows(id)
                .map(|table| Arc::new(self.declared.tables[table].rows.iter().cloned().collect())),
            column: self.column(id),
            entry: None,
            has_any_length: matches!(ty, Type::Varying(_)),
            formula,
            moving_limits: limits.filter(|limits| !limits.named().is_empty()),
        };
        if has_empty_list(&parameter.default) {
            return Err(Error::at(&default.place, "a parameter cannot be an empty list")
                .remedy("give it at least one entry"));
        }
        // With no `in`, it is what it admits.
        let admitted = match self.declared.parameters[id.0].limits {
            Some(_) => {
                parameter.admit_like(parameter.default.clone(), &parameter.default, &parameter.allowed)
            }
            None => Ok(parameter.default.clone()),
        };
        self.values[id.0] =
            self.declared.labels.datum(&admitted.map_err(|error| error.or_at(&default.place))?, is_dice);
        self.types[id.0] = ty;
        Ok(parameter)
    }

    fn column(&self, id: ParameterId) -> Option<Column> {
        let (table, column) = self.declared.column_of(id).filter(|(table, _)| !table.is_record())?;
        Some(Column {
            table: table.name.text().to_owned(),
            field: column.field.to_string(),
            rows: match column.rows.len() == table.rows.len() {
                true => Arc::clone(&table.rows),
                false => column.rows.iter().map(|&row| Arc::clone(&table.rows[row])).collect(),
            },
            holds_names: table.names == Some(id),
        })
    }

    fn unlimited(&self, id: ParameterId, ty: &Type) -> (Type, Allowed, Option<Formula>) {
        let Type::Label(set) = ty.leaf() else { return (ty.clone(), Allowed::Any, None) };
        let mut set = LabelSet::clone(set);
        if ty.depth() == 0 {
            set.labels
                .extend(self.admitted.iter().filter(|admitted| admitted.0 == id).map(|admitted| admitted.1));
            set.open.insert(id);
        }
        let choices =
            set.labels.iter().map(|&label| Value::Label(self.declared.labels.text(label))).collect();
        (ty.with_leaf(Type::Label(Arc::new(set))), Allowed::OneOf(choices), None)
    }

    fn limited(&mut self, ty: &Type, limits: &Limits) -> Result<(Type, Allowed, Option<Formula>)> {
        let (Limits::Range(expr) | Limits::OneOf(expr)) = limits;
        let listed = self.formula(expr, None)?;
        let Some((entry, length)) = listed.ty().as_list() else {
            return Err(Error::at(&expr.place, "after `in` comes a range or a list")
                .remedy("write `in 1..20` or `in [4, 6, 8]`"));
        };
        let Some(joined) = ty.leaf().join(entry) else {
            return Err(Error::at(
                &expr.place,
                format!("the default is {}, but this holds {entry}", ty.leaf()),
            )
            .remedy("write the default and its limits as the same kind of value"));
        };
        let leaf = match entry {
            Type::Label(set) => Type::label(set.labels.iter().copied()),
            _ => joined,
        };
        let formula = self.formula(expr, Some(&Type::list(leaf.clone(), length)))?;
        let Value::List(values) = self.value(&formula)? else { unreachable!("it was converted to a list") };
        let allowed = match (limits, &*values) {
            (Limits::OneOf(_), _) => Allowed::OneOf(values.to_vec()),
            (_, [low, high]) if low.number().is_some() && order(low, high).is_le() => {
                Allowed::Range(low.clone(), high.clone())
            }
            _ => {
                return Err(Error::at(&expr.place, "this range is empty or backward")
                    .remedy("a range goes from a lower number to a higher one: `1..20`"));
            }
        };
        Ok((ty.with_leaf(leaf), allowed, Some(formula)))
    }
}

fn has_empty_list(value: &Value) -> bool {
    matches!(value, Value::List(entries) if entries.is_empty() || entries.iter().any(has_empty_list))
}
