//! The values that rules work with, as a designer sees them.

mod decimal;
mod distance;
mod unrolled;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use decimal::{POWERS_OF_TEN, SumPlaces, on_paper, round_steps, sum_on_paper};
pub use distance::{Distance, Unit};
pub use unrolled::{DiceTerm, Unrolled};

/// The value of a parameter or a formula. `Display` writes it as it would be typed in a sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Whole(i32),
    /// Finite, or no parameter admits it.
    Decimal(f64),
    Distance(Distance),
    Truth(bool),
    Label(Arc<str>),
    /// Never empty; its entries are of one kind.
    List(Arc<[Value]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Whole,
    Decimal,
    Distance,
    Truth,
    Label,
    List,
}

impl Value {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Whole(_) => Kind::Whole,
            Self::Decimal(_) => Kind::Decimal,
            Self::Distance(_) => Kind::Distance,
            Self::Truth(_) => Kind::Truth,
            Self::Label(_) => Kind::Label,
            Self::List(_) => Kind::List,
        }
    }

    /// Where the value lies on a scale, if it does. Distances are in miles.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Whole(number) => Some(number.into()),
            Self::Decimal(number) => Some(number),
            Self::Distance(distance) => Some(distance.miles()),
            Self::Truth(_) | Self::Label(_) | Self::List(_) => None,
        }
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self::Whole(number)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Decimal(number)
    }
}

impl From<Distance> for Value {
    fn from(distance: Distance) -> Self {
        Self::Distance(distance)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Truth(truth)
    }
}

impl From<&str> for Value {
    fn from(label: &str) -> Self {
        Self::Label(label.into())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => number.fmt(f),
            Self::Decimal(number) => on_paper(*number).fmt(f),
            Self::Distance(distance) => distance.fmt(f),
            Self::Truth(truth) => truth.fmt(f),
            Self::Label(label) => label.fmt(f),
            Self::List(entries) => {
                let written = |entry: &Value| match entry {
                    Self::Label(label) => format!("\"{label}\""),
                    other => other.to_string(),
                };
                write!(f, "[{}]", entries.iter().map(written).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Whole => "a whole number",
            Self::Decimal => "a decimal",
            Self::Distance => "a distance",
            Self::Truth => "true or false",
            Self::Label => "a label",
            Self::List => "a list",
        })
    }
}
