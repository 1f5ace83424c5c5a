//! What the checker knows of a value.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;

use super::Bits;
use crate::lang::ParameterId;
use crate::value::Kind;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Of an expression that never ends normally, such as `return`.
    Never,
    Nothing,
    Whole,
    Decimal,
    Distance,
    Truth,
    Label(Arc<LabelSet>),
    Pool,
    List(Arc<Type>, usize),
    /// The results of `return a, b`.
    Several(Vec<Type>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LabelSet {
    /// Every label that the value can be, in the order first met.
    pub labels: IndexSet<Bits>,
    /// Parameters with no `in` list that it may come from. They admit what they are compared with.
    pub open: IndexSet<ParameterId>,
}

impl Type {
    pub fn label(labels: impl IntoIterator<Item = Bits>) -> Self {
        Self::Label(Arc::new(LabelSet { labels: labels.into_iter().collect(), open: IndexSet::new() }))
    }

    /// The type that holds values of both. Of whole numbers only a literal 0 becomes a distance,
    /// which is for the conversion to see to.
    pub fn join(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            _ if self == other => self.clone(),
            (Self::Never, ty) | (ty, Self::Never) => ty.clone(),
            (Self::Whole | Self::Pool, Self::Whole | Self::Pool) => Self::Whole,
            (Self::Whole | Self::Pool, Self::Decimal) | (Self::Decimal, Self::Whole | Self::Pool) => {
                Self::Decimal
            }
            (Self::Whole, Self::Distance) | (Self::Distance, Self::Whole) => Self::Distance,
            (Self::Label(a), Self::Label(b)) => {
                Self::Label(Arc::new(LabelSet { labels: &a.labels | &b.labels, open: &a.open | &b.open }))
            }
            (Self::List(a, length), Self::List(b, other)) if length == other => {
                Self::List(Arc::new(a.join(b)?), *length)
            }
            (Self::Several(a), Self::Several(b)) if a.len() == b.len() => {
                Self::Several(a.iter().zip(b).map(|(a, b)| a.join(b)).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    /// `None` for what is not one value.
    pub fn kind(&self) -> Option<Kind> {
        Some(match self {
            Self::Whole | Self::Pool => Kind::Whole,
            Self::Decimal => Kind::Decimal,
            Self::Distance => Kind::Distance,
            Self::Truth => Kind::Truth,
            Self::Label(_) => Kind::Label,
            Self::List(..) => Kind::List,
            Self::Never | Self::Nothing | Self::Several(_) => return None,
        })
    }

    /// The lists that it nests.
    pub fn depth(&self) -> usize {
        match self {
            Self::List(entry, _) => 1 + entry.depth(),
            _ => 0,
        }
    }

    /// The type of its single values.
    pub fn leaf(&self) -> &Self {
        match self {
            Self::List(entry, _) => entry.leaf(),
            single => single,
        }
    }

    /// The single values in it.
    pub fn size(&self) -> usize {
        match self {
            Self::List(entry, length) => entry.size().saturating_mul(*length),
            _ => 1,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.kind()) {
            (Self::Pool, _) => f.write_str("a pool of dice"),
            (Self::List(entry, length), _) => write!(f, "a list of {length} (each {entry})"),
            (Self::Several(types), _) => write!(f, "{} values", types.len()),
            (_, Some(kind)) => kind.fmt(f),
            (_, None) => f.write_str("no value"),
        }
    }
}
