//! Consts and inputs, and the values that they admit.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Formula, entry_name};
use crate::error::{Error, Place, Result, suggest};
use crate::value::{Distance, Kind, Unrolled, Value, on_paper};

/// A position in [`Rules::parameters`](super::Rules::parameters). That of an [`Entry`] lies past them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ParameterId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A rule that a designer tunes.
    Const,
    /// Part of a situation.
    Input,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub id: ParameterId,
    pub name: String,
    pub role: Role,
    /// Its value when nothing is set. This gives its kind.
    pub default: Value,
    /// Its limits when nothing is set.
    pub allowed: Allowed,
    /// Its `##` lines, less the assumption.
    pub doc: String,
    /// The text after `## Assumed:`.
    pub assumed: Option<String>,
    /// Where its default is written.
    pub place: Place,
    /// Whether its labels are the tidy spellings of unrolled dice.
    pub is_dice: bool,
    /// The table whose row it names.
    pub table: Option<String>,
    pub column: Option<Column>,
    pub entry: Option<Entry>,
    /// Whether it is a list that was written with copies or ranges, whose length may follow other parameters.
    pub(super) has_any_length: bool,
    /// The names of that table's rows, since a sweep may set it to each of thousands.
    pub(super) row_names: Option<Arc<FxHashSet<Arc<str>>>>,
    pub(super) formula: Formula,
    /// Its limits as a list, if they name other parameters and so differ between situations.
    pub(super) moving_limits: Option<Formula>,
}

/// Of a parameter that is a table's column: the list of its cells, without the blank ones.
#[derive(Clone, Debug)]
pub struct Column {
    pub table: String,
    pub field: String,
    /// The name of each entry's row.
    pub rows: Arc<[Arc<str>]>,
    /// Whether it is the column that names the rows, which cannot be set.
    pub holds_names: bool,
}

/// Of a parameter that is one entry of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub list: ParameterId,
    pub position: usize,
}

/// What `in` lets a parameter, or each entry of a list, be. A label that is not dice always has a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Allowed {
    Any,
    Range(Value, Value),
    OneOf(Vec<Value>),
}

impl Parameter {
    /// Of a list: what the entry at a position is called. `steps[2]`, `bestiary."Brown Bear".hp`
    pub fn entry_name(&self, position: usize) -> String {
        match &self.column {
            Some(Column { table, field, rows, .. }) => entry_name(table, &rows[position], field),
            None => format!("{}[{position}]", self.name),
        }
    }

    /// Whether its default or its limits name another parameter.
    pub fn follows(&self, other: ParameterId) -> bool {
        self.moving_limits.iter().chain([&self.formula]).any(|formula| formula.named().contains(&other))
    }

    /// Whether its limits name other parameters.
    pub fn has_moving_limits(&self) -> bool {
        self.moving_limits.is_some()
    }

    /// `value` as this parameter's kind, or an error (with no place) if it cannot be or is not allowed.
    pub fn admit(&self, value: Value) -> Result<Value> {
        if self.column.as_ref().is_some_and(|column| column.holds_names) && value != self.default {
            return Err(Error::new(format!("`{}` names the rows, so it cannot be set", self.name))
                .remedy("rename a row in its table"));
        }
        if matches!((&self.row_names, &value), (Some(names), Value::Label(name)) if names.contains(name)) {
            return Ok(value);
        }
        let allowed = if self.has_moving_limits() { &Allowed::Any } else { &self.allowed };
        self.admit_like(value, &self.default, allowed)
    }

    pub(super) fn admit_like(&self, value: Value, like: &Value, allowed: &Allowed) -> Result<Value> {
        let value = match (value, like) {
            (Value::List(entries), Value::List(like))
                if entries.len() == like.len() || (self.has_any_length && !entries.is_empty()) =>
            {
                let admitted = entries.iter().map(|entry| self.admit_like(entry.clone(), &like[0], allowed));
                return admitted.collect::<Result<_>>().map(Value::List);
            }
            (dice @ (Value::Whole(_) | Value::Label(_)), Value::Label(_)) if self.is_dice => {
                match Unrolled::parse(&dice.to_string()) {
                    Some(dice) => Value::Label(dice.to_string().into()),
                    None => return Err(self.wrong_kind(&dice, like)),
                }
            }
            (Value::Whole(number), Value::Decimal(_)) => Value::Decimal(number.into()),
            (Value::Decimal(number), Value::Decimal(_)) if number.is_finite() => Value::Decimal(number + 0.0),
            (Value::Decimal(number), Value::Whole(_))
                if on_paper(number) == f64::from(on_paper(number) as i32) =>
            {
                Value::Whole(on_paper(number) as i32)
            }
            (zero, Value::Distance(_)) if zero.number() == Some(0.0) => Value::Distance(Distance(0)),
            (value, _)
                if value.kind() == like.kind() && !matches!(like, Value::List(_) | Value::Decimal(_)) =>
            {
                value
            }
            (value, _) => return Err(self.wrong_kind(&value, like)),
        };
        let name = &self.name;
        match allowed {
            Allowed::Range(low, high) if order(&value, low).is_lt() || order(&value, high).is_gt() => {
                Err(Error::new(format!("`{name}` cannot be {value}: its range is {low} to {high}")).remedy(
                    format!("choose a value in that range, or widen the `in` after `{name}` in the rules"),
                ))
            }
            Allowed::OneOf(choices) => choices
                .iter()
                .find(|choice| is_same(choice, &value))
                .cloned()
                .ok_or_else(|| self.not_a_choice(&value, choices)),
            _ => Ok(value),
        }
    }

    fn wrong_kind(&self, value: &Value, like: &Value) -> Error {
        let name = &self.name;
        if let Value::List(like) = like {
            return Error::new(format!("`{name}` is a list of {}, so it cannot be {value}", like.len()))
                .remedy("a list's length is fixed: give all of its entries, in square brackets");
        }
        if self.is_dice {
            return Error::new(format!("`{name}` is dice, so it cannot be {value}"))
                .remedy("write dice such as `2d6+3`, or a whole number");
        }
        let error = Error::new(format!("`{name}` is {}, so it cannot be {value}", like.kind()));
        match (value.kind(), like.kind()) {
            (Kind::Whole | Kind::Decimal, Kind::Distance) => {
                error.remedy(format!("give it a unit, as in `{value} mi` or `{value} yd`; only 0 needs none"))
            }
            (Kind::Decimal, Kind::Whole) => error.remedy(format!(
                "round it, or let `{name}` take decimals by writing its default as `{like}.0` in the rules"
            )),
            (Kind::Label, Kind::Whole) if Unrolled::parse(&value.to_string()).is_some() => {
                error.remedy(format!(
                    "let `{name}` take dice by writing dice as its default in the rules, and `roll` it there"
                ))
            }
            _ => error.remedy(format!("its default is {like}")),
        }
    }

    pub(super) fn not_a_choice(&self, value: &Value, choices: &[Value]) -> Error {
        let written: Vec<_> = choices.iter().map(Value::to_string).collect();
        let error = Error::new(format!("`{}` cannot be {value}", self.name));
        match value {
            Value::Label(label) => error.remedy(suggest(label, written.iter().map(String::as_str))),
            _ => error.remedy(format!("choose from {}", written.join(", "))),
        }
    }
}

pub(super) fn order(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Distance(a), Value::Distance(b)) => a.cmp(b),
        _ => a.number().map(on_paper).partial_cmp(&b.number().map(on_paper)).unwrap_or(Ordering::Equal),
    }
}

fn is_same(a: &Value, b: &Value) -> bool {
    a == b || (a.number().is_some() && order(a, b).is_eq())
}

/// As it is written after `in`; nothing for [`Allowed::Any`].
impl fmt::Display for Allowed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => Ok(()),
            Self::Range(low, high) => write!(f, "{low}..{high}"),
            Self::OneOf(choices) => {
                choices.iter().map(Value::to_string).collect::<Vec<_>>().join(", ").fmt(f)
            }
        }
    }
}
