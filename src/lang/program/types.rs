//! What the checker knows of a value.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;

use super::{Bits, NAME};
use crate::lang::ParameterId;
use crate::value::Kind;

#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// A pool made by `of` or `draw`, which holds no dice to roll again.
    Results,
    /// Dice that are not yet rolled.
    Dice,
    List(Arc<Type>, usize),
    /// A list whose length parameters or dice decide. Every list of pieces is one.
    Varying(Arc<Type>),
    Piece(Arc<Record>),
    /// By its position among the decks.
    Deck(usize),
    /// The results of `return a, b`.
    Several(Vec<Type>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LabelSet {
    /// Every label that the value can be, in the order first met.
    pub labels: IndexSet<Bits>,
    /// Parameters with no `in` list that it may come from. They admit what they are compared with.
    pub open: IndexSet<ParameterId>,
}

/// What a piece has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// A label.
    pub name: Option<Type>,
    /// In the order of their names. One that the contest never reads holds 0.
    pub fields: Vec<Field>,
    /// Whether it is straight from a table or a parameter, so that a change to it would be lost.
    pub is_unheld: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: Arc<str>,
    pub ty: Type,
    /// If so, it holds a list of one value or none.
    pub may_be_blank: bool,
    /// Whether it was given dice that were rolled at once.
    pub is_rolled: bool,
    /// The table in which its column cannot be read, if there is one.
    pub fault: Option<usize>,
}

impl Record {
    /// A field, and where a piece has it.
    pub fn field(&self, name: &str) -> Option<(usize, &Field)> {
        let position = self.fields.binary_search_by(|field| (*field.name).cmp(name)).ok()?;
        Some((NAME + 1 + position, &self.fields[position]))
    }

    /// Keeps the fields that both have, of kinds that agree.
    fn widen(&mut self, other: &Self) {
        self.name.take_if(|own| other.name.as_ref().and_then(|other| own.widen(other)).is_none());
        self.fields.retain_mut(|own| other.field(&own.name).is_some_and(|(_, other)| own.widen(other)));
        self.is_unheld |= other.is_unheld;
    }
}

impl Field {
    /// Tells whether their kinds agree.
    fn widen(&mut self, other: &Self) -> bool {
        let has_whole = self.ty == Type::Whole || other.ty == Type::Whole;
        self.is_rolled |= other.is_rolled;
        self.may_be_blank |= other.may_be_blank;
        self.fault = self.fault.or(other.fault);
        self.ty.widen(&other.ty).is_some()
            && match self.ty {
                Type::Dice => !self.is_rolled,
                Type::Distance => !has_whole,
                _ => true,
            }
    }
}

impl Type {
    /// `length` is `None` if the checker cannot know it.
    pub fn list(entry: Self, length: Option<usize>) -> Self {
        match length {
            Some(length) if !matches!(entry, Self::Piece(_)) => Self::List(Arc::new(entry), length),
            _ => Self::Varying(Arc::new(entry)),
        }
    }

    /// Of a list of either sort: what it holds, and its length if that is known.
    pub fn as_list(&self) -> Option<(&Self, Option<usize>)> {
        match self {
            Self::List(entry, length) => Some((entry, Some(*length))),
            Self::Varying(entry) => Some((entry, None)),
            _ => None,
        }
    }

    pub fn entry(&self) -> Option<&Self> {
        self.as_list().map(|(entry, _)| entry)
    }

    pub fn is_pool(&self) -> bool {
        matches!(self, Self::Pool | Self::Results)
    }

    pub fn is_group(&self) -> bool {
        matches!(self.entry(), Some(Self::Piece(_)))
    }

    /// What its pieces have, if it is a piece or a list that holds some.
    pub fn record(&self) -> Option<&Record> {
        if let Self::Piece(record) = self.leaf() { Some(record) } else { None }
    }

    /// The same lists, around other single values.
    pub fn with_leaf(&self, leaf: Self) -> Self {
        match self.as_list() {
            Some((entry, length)) => Self::list(entry.with_leaf(leaf), length),
            None => leaf,
        }
    }

    pub fn label(labels: impl IntoIterator<Item = Bits>) -> Self {
        Self::Label(Arc::new(LabelSet { labels: labels.into_iter().collect(), open: IndexSet::new() }))
    }

    /// The type that holds values of both. Of whole numbers only a literal 0 becomes a distance,
    /// which is for the conversion to see to.
    pub fn join(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            _ if self == other => self.clone(),
            (Self::Never, ty) | (ty, Self::Never) => ty.clone(),
            _ if self.is_pool() && other.is_pool() => Self::Results,
            (Self::Whole, pool) | (pool, Self::Whole) if pool.is_pool() => Self::Whole,
            (Self::Decimal, number) | (number, Self::Decimal)
                if number.is_pool() || *number == Self::Whole =>
            {
                Self::Decimal
            }
            (Self::Whole, Self::Dice) | (Self::Dice, Self::Whole) => Self::Dice,
            (Self::Piece(_), Self::Piece(_)) | (Self::Label(_), Self::Label(_)) => {
                let mut both = self.clone();
                both.widen(other)?;
                both
            }
            (Self::Varying(a), Self::Varying(b) | Self::List(b, _))
            | (Self::List(a, _), Self::Varying(b)) => Self::Varying(Arc::new(a.join(b)?)),
            (Self::Whole, Self::Distance) | (Self::Distance, Self::Whole) => Self::Distance,
            (Self::List(a, length), Self::List(b, other)) if length == other => {
                Self::List(Arc::new(a.join(b)?), *length)
            }
            (Self::Several(a), Self::Several(b)) if a.len() == b.len() => {
                Self::Several(a.iter().zip(b).map(|(a, b)| a.join(b)).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    /// As [`Self::join`], in place, so that each further row of a table costs only its own labels. If it fails, nothing
    /// is changed.
    pub fn widen(&mut self, other: &Self) -> Option<()> {
        match (&mut *self, other) {
            (own, other) if own == other => {}
            (Self::Piece(own), Self::Piece(other)) => Arc::make_mut(own).widen(other),
            (Self::Label(own), Self::Label(other)) => {
                let own = Arc::make_mut(own);
                own.labels.extend(&other.labels);
                own.open.extend(&other.open);
            }
            _ => *self = self.join(other)?,
        }
        Some(())
    }

    /// `None` for what no parameter can hold.
    pub fn kind(&self) -> Option<Kind> {
        Some(match self {
            Self::Whole | Self::Pool | Self::Results => Kind::Whole,
            Self::Decimal => Kind::Decimal,
            Self::Distance => Kind::Distance,
            Self::Truth => Kind::Truth,
            Self::Label(_) | Self::Dice => Kind::Label,
            Self::List(..) | Self::Varying(_) => Kind::List,
            Self::Never | Self::Nothing | Self::Several(_) | Self::Piece(_) | Self::Deck(_) => return None,
        })
    }

    /// The lists that it nests.
    pub fn depth(&self) -> usize {
        self.entry().map_or(0, |entry| 1 + entry.depth())
    }

    /// The type of its single values.
    pub fn leaf(&self) -> &Self {
        self.entry().map_or(self, Self::leaf)
    }

    /// The single values in it, where a list of no known length counts as one.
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
            (Self::Pool | Self::Results, _) => f.write_str("a pool of dice"),
            (Self::Dice, _) => f.write_str("unrolled dice"),
            (Self::Piece(_), _) => f.write_str("a piece"),
            (Self::Deck(_), _) => f.write_str("a deck"),
            _ if self.is_group() => f.write_str("a group"),
            (Self::Varying(entry), _) => write!(f, "a list (each {entry})"),
            (Self::List(entry, length), _) => write!(f, "a list of {length} (each {entry})"),
            (Self::Several(types), _) => write!(f, "{} values", types.len()),
            (_, Some(kind)) => kind.fmt(f),
            (_, None) => f.write_str("no value"),
        }
    }
}
