//! Values inside a running program, where types are no longer needed.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;

use super::{Face, Type, decimal, decimal_bits};
use crate::value::{Distance, Value};

/// Any single value: a whole number, a distance's length, a decimal's bits, 0 or 1, a label's number.
pub type Bits = i64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Datum {
    One(Bits),
    List(Arc<[Datum]>),
    Pool(Vec<Face>),
}

impl Datum {
    pub const NOTHING: Self = Self::One(0);

    /// A pool counts as its sum.
    pub fn bits(&self) -> Bits {
        match self {
            Self::One(bits) => *bits,
            Self::Pool(faces) => faces.iter().map(|face| face.shown).sum(),
            Self::List(_) => unreachable!("the checker lets no list stand for a single value"),
        }
    }

    /// A list's entries; a single value is a list of itself.
    pub fn entries(&self) -> &[Self] {
        match self {
            Self::List(entries) => entries,
            single => std::slice::from_ref(single),
        }
    }
}

/// Numbers the labels of a rule set, and so translates between [`Value`] and [`Datum`].
#[derive(Debug, Default)]
pub struct Labels(Mutex<IndexSet<Arc<str>>>);

impl Labels {
    pub fn number(&self, label: &Arc<str>) -> Bits {
        let mut labels = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        labels.get_index_of(label).unwrap_or_else(|| labels.insert_full(Arc::clone(label)).0) as Bits
    }

    pub fn text(&self, number: Bits) -> Arc<str> {
        Arc::clone(&self.0.lock().unwrap_or_else(PoisonError::into_inner)[number as usize])
    }

    pub fn datum(&self, value: &Value) -> Datum {
        Datum::One(match value {
            Value::Whole(number) => (*number).into(),
            Value::Decimal(number) => decimal_bits(*number),
            Value::Distance(distance) => distance.0,
            Value::Truth(truth) => (*truth).into(),
            Value::Label(label) => self.number(label),
            Value::List(entries) => {
                return Datum::List(entries.iter().map(|entry| self.datum(entry)).collect());
            }
        })
    }

    pub fn value(&self, datum: &Datum, ty: &Type) -> Value {
        let entries = datum.entries().iter();
        match ty {
            Type::Decimal => Value::Decimal(decimal(datum.bits())),
            Type::Distance => Value::Distance(Distance(datum.bits())),
            Type::Truth => Value::Truth(datum.bits() != 0),
            Type::Label(_) => Value::Label(self.text(datum.bits())),
            Type::List(entry, _) => Value::List(entries.map(|datum| self.value(datum, entry)).collect()),
            Type::Several(types) => {
                Value::List(entries.zip(types).map(|(datum, ty)| self.value(datum, ty)).collect())
            }
            Type::Whole | Type::Pool | Type::Nothing | Type::Never => Value::Whole(datum.bits() as i32),
        }
    }
}
