//! A choice's situations in the rules' own names.

use std::cmp::Ordering;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::needs::Holder;
use super::situation::{Held, Layout};
use crate::engine::policy::{Form, Situations};
use crate::engine::states::StateId;
use crate::lang::Contest;
use crate::lang::program::{Bits, Datum, NAME, NAMELESS, Type, decimal};
use crate::value::{Distance, Value};

pub struct Variable {
    /// `pot`, `hp[2]`, `party.wizard.hp`: lists of a fixed length and pieces are taken apart.
    pub name: String,
    /// Distinct and rising, with `None` where it does not exist. A pool or a deck is one list, from the highest down.
    pub values: Vec<Option<Value>>,
    /// For each situation: a position in `values`.
    pub codes: Vec<u32>,
}

impl Variable {
    /// Over the situations of several choices in turn. Each has so many, and may lack the variable.
    pub fn joined(name: &str, parts: &[(Option<&Self>, usize)]) -> Self {
        let own = |part: Option<&Self>| part.map_or(vec![None], |part| part.values.clone());
        let (values, ranks) = ranked(parts.iter().flat_map(|&(part, _)| own(part)).collect());
        let (mut codes, mut ranks) = (Vec::new(), &ranks[..]);
        for &(part, situations) in parts {
            match part {
                Some(part) => codes.extend(part.codes.iter().map(|&code| ranks[code as usize])),
                None => codes.extend(std::iter::repeat_n(ranks[0], situations)),
            }
            ranks = &ranks[part.map_or(1, |part| part.values.len())..];
        }
        Self { name: name.to_owned(), values, codes }
    }

    pub fn at(&self, situation: usize) -> Option<&Value> {
        self.values[self.codes[situation] as usize].as_ref()
    }
}

pub fn name(held: &Held, contest: &Contest) -> String {
    match (&held.name, held.holder) {
        (Some(name), _) => name.to_string(),
        (_, Holder::Measure(measure)) => contest.measures()[measure].name.clone(),
        (_, Holder::Reached(measure)) => format!("{} is measured", contest.measures()[measure].name),
        (_, Holder::Turn(_)) => "passes so far".to_owned(),
        _ if matches!(held.form, Form::Pieces(_)) => "pieces".to_owned(),
        _ => "value so far".to_owned(),
    }
}

fn type_of<'a>(held: &'a Held, contest: &'a Contest) -> Option<&'a Type> {
    match held.holder {
        Holder::Measure(measure) => Some(&contest.measure_types()[measure]),
        Holder::Reached(_) => Some(&Type::Truth),
        _ => held.ty.as_ref(),
    }
}

/// Where the type is not known, the size of a number tells its kind.
pub fn shown(value: &Datum, ty: Option<&Type>, contest: &Contest) -> Value {
    match (value, ty) {
        (Datum::Pool(faces), _) => {
            Value::List(faces.iter().map(|face| Value::Whole(face.shown as i32)).collect())
        }
        (Datum::List(_), Some(ty @ Type::Dice)) => contest.value(value, ty),
        (Datum::List(piece), Some(Type::Piece(_))) => {
            Value::Label(piece_name(piece[NAME].bits(), None, contest).into())
        }
        (Datum::List(entries), _) => {
            Value::List(entries.iter().map(|entry| shown(entry, ty.and_then(Type::entry), contest)).collect())
        }
        (_, Some(ty @ (Type::Decimal | Type::Distance | Type::Truth | Type::Label(_)))) => {
            contest.value(value, ty)
        }
        (&Datum::One(bits), _) => match i32::try_from(bits) {
            Ok(whole) => Value::Whole(whole),
            Err(_) if bits.unsigned_abs() <= Distance::MAX.0.unsigned_abs() => {
                Value::Distance(Distance(bits))
            }
            Err(_) => Value::Decimal(decimal(bits)),
        },
    }
}

/// `before` is how many others of its name come before it, if it has to be told from some.
pub fn piece_name(name: Bits, before: Option<usize>, contest: &Contest) -> String {
    let name = if name == NAMELESS {
        "piece".to_owned()
    } else {
        contest.value(&Datum::One(name), &Type::label([])).to_string()
    };
    before.map_or(name.clone(), |before| format!("{name} {}", before + 1))
}

/// The variables that vary, each with how many values it has been seen to take.
pub fn counts(situations: &Situations, layout: &Layout, contest: &Contest) -> Vec<(String, usize)> {
    const MOST_LOOKED_AT: usize = 200_000;
    let rows = situations.rows.len();
    let sample = (0..rows as StateId).step_by(rows.div_ceil(MOST_LOOKED_AT).max(1));
    let mut columns: IndexMap<Vec<Bits>, &Held, FxBuildHasher> = IndexMap::default();
    for (variable, held) in layout.values.iter().enumerate() {
        let known = columns.entry(situations.rows.values(variable, sample.clone()).collect()).or_insert(held);
        *known = if known.name.is_none() { held } else { known };
    }
    let counted = columns
        .iter()
        .map(|(column, held)| (name(held, contest), column.iter().collect::<FxHashSet<_>>().len()));
    counted.filter(|&(_, values)| values > 1).collect()
}

pub fn of(situations: &Situations, layout: &Layout, contest: &Contest) -> Vec<Variable> {
    let mut all: Vec<(Variable, bool)> = Vec::new();
    for (variable, held) in layout.values.iter().enumerate() {
        let (distinct, rows) =
            dictionary(situations.rows.values(variable, 0..situations.rows.len() as StateId));
        let mut leaves = Leaves { contest, columns: IndexMap::new(), row: 0, rows: distinct.len() };
        for &bits in &distinct {
            let single = Datum::One(bits);
            let value = if situations.is_structure[variable] {
                &situations.structures[bits as usize]
            } else {
                &single
            };
            leaves.add_held(value, held);
            leaves.row += 1;
        }
        for (name, column) in leaves.columns {
            let (values, codes) = ranked(column);
            let (is_named, is_own) =
                (held.name.is_some(), held.name.is_some() && matches!(held.holder, Holder::Slot(_)));
            let new = Variable { name, codes: rows.iter().map(|&row| codes[row as usize]).collect(), values };
            let is_same = |(other, _): &&mut (Variable, bool)| {
                (new.values.len() > 1 || other.name == new.name)
                    && other.values == new.values
                    && other.codes == new.codes
            };
            // Of two names for one value, that of the function at hand is the clearer.
            match all.iter_mut().find(is_same) {
                Some(other) if is_own || is_named && !other.1 => *other = (new, true),
                Some(_) => {}
                None if is_named || new.values.len() > 1 => all.push((new, is_named)),
                None => {}
            }
        }
    }
    let mut names = FxHashSet::default();
    for (variable, _) in all.iter_mut().rev() {
        while !names.insert(variable.name.clone()) {
            variable.name = format!("outer {}", variable.name);
        }
    }
    all.into_iter().map(|(variable, _)| variable).collect()
}

/// The distinct values of a column, and each row's position among them.
fn dictionary(column: impl Iterator<Item = Bits>) -> (Vec<Bits>, Vec<u32>) {
    let mut distinct: IndexSet<Bits, FxBuildHasher> = IndexSet::default();
    // The last value with each low byte, and its position. Most columns hold a few small numbers.
    let mut recent = [None; 256];
    let position = |bits: Bits| match &mut recent[bits as u8 as usize] {
        &mut Some((known, position)) if known == bits => position,
        other => other.insert((bits, distinct.insert_full(bits).0 as u32)).1,
    };
    let rows = column.map(position).collect();
    (distinct.into_iter().collect(), rows)
}

/// As [`dictionary`], with the values rising.
fn ranked(column: Vec<Option<Value>>) -> (Vec<Option<Value>>, Vec<u32>) {
    let mut rows: Vec<_> = column.into_iter().enumerate().collect();
    rows.sort_by(|(_, a), (_, b)| {
        a.as_ref().zip(b.as_ref()).map_or(a.is_some().cmp(&b.is_some()), |(a, b)| order(a, b))
    });
    let (mut values, mut codes) = (Vec::new(), vec![0; rows.len()]);
    for (row, value) in rows {
        if values.last() != Some(&value) {
            values.push(value);
        }
        codes[row] = values.len() as u32 - 1;
    }
    (values, codes)
}

fn order(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::List(a), Value::List(b)) => a
            .iter()
            .zip(b.iter())
            .map(|(a, b)| order(a, b))
            .find(|order| order.is_ne())
            .unwrap_or(a.len().cmp(&b.len())),
        (Value::Label(a), Value::Label(b)) => a.cmp(b),
        (Value::Truth(a), Value::Truth(b)) => a.cmp(b),
        _ => a.number().unwrap_or(0.0).total_cmp(&b.number().unwrap_or(0.0)),
    }
}

/// The single values within the distinct values of one variable.
struct Leaves<'a> {
    contest: &'a Contest,
    columns: IndexMap<String, Vec<Option<Value>>>,
    row: usize,
    rows: usize,
}

impl Leaves<'_> {
    fn set(&mut self, name: String, value: Value) {
        self.columns.entry(name).or_insert_with(|| vec![None; self.rows])[self.row] = Some(value);
    }

    fn add_held(&mut self, value: &Datum, held: &Held) {
        let (name, ty) = (name(held, self.contest), type_of(held, self.contest));
        if !matches!(held.form, Form::Deck) {
            return self.add(name, value, ty);
        }
        let copies =
            |kind: &Datum| vec![self.card(&kind.entries()[0], ty); kind.entries()[1].bits() as usize];
        let mut cards: Vec<_> = value.entries().iter().flat_map(copies).collect();
        cards.sort_by(|a, b| order(b, a));
        self.set(name, Value::List(cards.into()));
    }

    /// One with no name that is read is told by its fields.
    fn card(&self, card: &Datum, ty: Option<&Type>) -> Value {
        match ty {
            Some(Type::Piece(record)) if card.entries()[NAME].bits() == NAMELESS => {
                let fields = record
                    .fields
                    .iter()
                    .zip(&card.entries()[NAME + 1..])
                    .filter(|(field, _)| self.contest.reads_field(&field.name));
                let fields = fields.map(|(field, value)| {
                    format!("{}: {}", field.name, shown(value, Some(&field.ty), self.contest))
                });
                Value::Label(format!("{{{}}}", fields.collect::<Vec<_>>().join(", ")).into())
            }
            _ => shown(card, ty, self.contest),
        }
    }

    fn add(&mut self, name: String, value: &Datum, ty: Option<&Type>) {
        match (value, ty) {
            (Datum::List(entries), Some(Type::List(entry, _))) => {
                entries
                    .iter()
                    .enumerate()
                    .for_each(|(at, own)| self.add(format!("{name}[{at}]"), own, Some(entry)));
            }
            (Datum::List(pieces), Some(group)) if group.is_group() => {
                let names: Vec<_> = pieces.iter().map(|piece| piece.entries()[NAME].bits()).collect();
                for (at, piece) in pieces.iter().enumerate() {
                    let before = names[..at].iter().filter(|&&other| other == names[at]).count();
                    let member = match names[at] {
                        NAMELESS => format!("{name}[{at}]"),
                        own => format!(
                            "{name}.{}",
                            piece_name(own, (before > 0).then_some(before), self.contest)
                        ),
                    };
                    self.set(member.clone(), Value::Truth(true));
                    self.add_fields(&member, piece, group.leaf());
                }
            }
            (Datum::List(piece), Some(ty @ Type::Piece(_))) => {
                if piece[NAME].bits() != NAMELESS {
                    self.set(name.clone(), shown(value, Some(ty), self.contest));
                }
                self.add_fields(&name, value, ty);
            }
            _ => self.set(name, shown(value, ty, self.contest)),
        }
    }

    fn add_fields(&mut self, name: &str, piece: &Datum, ty: &Type) {
        let fields = ty.record().into_iter().flat_map(|record| &record.fields);
        for (field, value) in fields
            .zip(&piece.entries()[NAME + 1..])
            .filter(|(field, _)| self.contest.reads_field(&field.name))
        {
            let values = if field.may_be_blank { value.entries() } else { std::slice::from_ref(value) };
            values
                .iter()
                .for_each(|value| self.add(format!("{name}.{}", field.name), value, Some(&field.ty)));
        }
    }
}
