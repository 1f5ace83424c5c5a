//! Each parameter's type, default and limits.

use std::sync::Arc;

use indexmap::IndexSet;

use super::check::{Checker, LabelUses, MAX_WORK};
use super::declarations::Declarations;
use super::parameter::order;
use super::program::{Bits, Datum, LabelSet, Type};
use super::syntax::ast::{self, Limits};
use super::{Allowed, Formula, Parameter, ParameterId};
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
        if ty.leaf().kind() != formula.ty().leaf().kind() {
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
            formula,
            moving_limits: limits.filter(|limits| !limits.named().is_empty()),
        };
        let admitted =
            parameter.admit_like(parameter.default.clone(), &parameter.default, &parameter.allowed);
        self.values[id.0] =
            self.declared.labels.datum(&admitted.map_err(|error| error.or_at(&default.place))?);
        self.types[id.0] = ty;
        Ok(parameter)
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
        (with_leaf(ty, Type::Label(Arc::new(set))), Allowed::OneOf(choices), None)
    }

    fn limited(&mut self, ty: &Type, limits: &Limits) -> Result<(Type, Allowed, Option<Formula>)> {
        let (Limits::Range(expr) | Limits::OneOf(expr)) = limits;
        let Type::List(entry, length) = self.formula(expr, None)?.ty().clone() else {
            return Err(Error::at(&expr.place, "after `in` comes a range or a list")
                .remedy("write `in 1..20` or `in [4, 6, 8]`"));
        };
        let Some(joined) = ty.leaf().join(&entry) else {
            return Err(Error::at(
                &expr.place,
                format!("the default is {}, but this holds {entry}", ty.leaf()),
            )
            .remedy("write the default and its limits as the same kind of value"));
        };
        let leaf = match &*entry {
            Type::Label(set) => Type::label(set.labels.iter().copied()),
            _ => joined,
        };
        let formula = self.formula(expr, Some(&Type::List(Arc::new(leaf.clone()), length)))?;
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
        Ok((with_leaf(ty, leaf), allowed, Some(formula)))
    }
}

fn with_leaf(ty: &Type, leaf: Type) -> Type {
    match ty {
        Type::List(entry, length) => Type::List(Arc::new(with_leaf(entry, leaf)), *length),
        _ => leaf,
    }
}
