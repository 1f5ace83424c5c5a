//! Values inside a running program, where types are no longer needed.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;

use super::{Face, NAME, Type, decimal, decimal_bits};
use crate::value::{DiceTerm, Distance, Unrolled, Value};

/// Any single value: a whole number, a distance's length, a decimal's bits, 0 or 1, a label's number.
pub type Bits = i64;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// Unrolled dice are a list of their bonus and their terms. A term is a list of these.
impl DiceTerm {
    pub(crate) const COUNT: usize = 0;
    pub(crate) const SIDES: usize = 1;
    pub(crate) const FACES: usize = 2;
    pub(crate) const EXPLODES: usize = 3;
    pub(crate) const KEPT: usize = 4;
}

impl Datum {
    fn of_dice(Unrolled { terms, bonus }: &Unrolled) -> Self {
        let one = |number: &i32| Self::One((*number).into());
        let term = |DiceTerm { count, sides, faces, explodes, kept }: &DiceTerm| {
            let faces = Self::List(faces.iter().map(one).collect());
            Self::List([one(count), one(sides), faces, Self::One((*explodes).into()), one(kept)].into())
        };
        Self::List([one(bonus), Self::List(terms.iter().map(term).collect())].into())
    }

    fn dice(&self) -> Unrolled {
        let term = |term: &Self| {
            let number = |part: usize| term.entries()[part].bits() as i32;
            DiceTerm {
                count: number(DiceTerm::COUNT),
                sides: number(DiceTerm::SIDES),
                faces: term.entries()[DiceTerm::FACES]
                    .entries()
                    .iter()
                    .map(|face| face.bits() as i32)
                    .collect(),
                explodes: number(DiceTerm::EXPLODES) != 0,
                kept: number(DiceTerm::KEPT),
            }
        };
        Unrolled {
            bonus: self.entries()[0].bits() as i32,
            terms: self.entries()[1].entries().iter().map(term).collect(),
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

    /// `are_dice` says that the value's labels are the tidy spellings of dice.
    pub fn datum(&self, value: &Value, are_dice: bool) -> Datum {
        Datum::One(match value {
            Value::Label(dice) if are_dice => {
                return Datum::of_dice(&Unrolled::parse(dice).expect("they have been admitted"));
            }
            Value::Whole(number) => (*number).into(),
            Value::Decimal(number) => decimal_bits(*number),
            Value::Distance(distance) => distance.0,
            Value::Truth(truth) => (*truth).into(),
            Value::Label(label) => self.number(label),
            Value::List(entries) => {
                return Datum::List(entries.iter().map(|entry| self.datum(entry, are_dice)).collect());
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
            Type::Dice => Value::Label(datum.dice().to_string().into()),
            Type::Piece(record) if record.name.is_some() => {
                Value::Label(self.text(datum.entries()[NAME].bits()))
            }
            Type::Piece(_) | Type::Deck(_) => Value::Label(ty.to_string().into()),
            Type::List(entry, _) | Type::Varying(entry) => {
                Value::List(entries.map(|datum| self.value(datum, entry)).collect())
            }
            Type::Several(types) => {
                Value::List(entries.zip(types).map(|(datum, ty)| self.value(datum, ty)).collect())
            }
            Type::Whole | Type::Pool | Type::Results | Type::Nothing | Type::Never => {
                Value::Whole(datum.bits() as i32)
            }
        }
    }
}
