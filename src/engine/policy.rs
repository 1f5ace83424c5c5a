//! A strategy as every engine looks it up: by the situation at a choice, in one form for them all.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::lanes::Input;
use super::states::{Scratch, StateId, States};
use crate::lang::program::{Bits, Datum, IDENTITY};

pub struct Policy {
    /// For each choice, with the code that is taken in each.
    pub situations: Vec<(Situations, Vec<u32>)>,
    /// Whether some situations were too unlikely to be solved. The first option is taken there.
    pub is_cut: bool,
}

impl Policy {
    pub fn code(&self, choice: usize, values: Vec<Datum>) -> Option<Bits> {
        self.taken(choice, self.situations[choice].0.find(values))
    }

    /// For a situation of single values.
    #[inline]
    pub fn code_of_plain(&self, choice: usize, values: impl Iterator<Item = Bits>) -> Option<Bits> {
        self.taken(choice, self.situations[choice].0.rows.position(values))
    }

    fn taken(&self, choice: usize, situation: Option<StateId>) -> Option<Bits> {
        let taken = situation.map(|situation| self.situations[choice].1[situation as usize].into());
        taken.or(self.is_cut.then_some(0))
    }

    pub fn bytes(&self) -> usize {
        self.situations.iter().map(|(situations, codes)| situations.bytes() + size_of_val(&**codes)).sum()
    }
}

/// What sets two values apart that mean the same.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// The order of a pool's dice, if anything.
    Plain,
    /// The numbers of the identities of pieces, which lie so many lists deep.
    Pieces(usize),
    /// The order of its pairs of a card and a count.
    Deck,
}

/// Those of one choice.
pub struct Situations {
    /// For each variable.
    forms: Vec<Form>,
    /// Whether it matters which kind of die shows a face.
    tells_dice_apart: bool,
    /// A single value stands for itself, and any other for its position among `structures`.
    pub rows: States,
    pub structures: IndexSet<Datum, FxBuildHasher>,
    /// For each variable.
    pub is_structure: Vec<bool>,
    structure_bytes: usize,
}

impl Situations {
    pub fn new(forms: Vec<Form>, tells_dice_apart: bool) -> Self {
        Self {
            rows: States::new(forms.len()),
            is_structure: vec![false; forms.len()],
            forms,
            tells_dice_apart,
            structures: IndexSet::default(),
            structure_bytes: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes() + self.structure_bytes
    }

    pub fn find(&self, values: Vec<Datum>) -> Option<StateId> {
        let row = self.canonical(values).into_iter().map(|value| match value {
            Datum::One(bits) => Some(bits),
            structure => self.structures.get_index_of(&structure).map(|position| position as Bits),
        });
        self.rows.position(row.collect::<Option<Vec<_>>>()?.into_iter())
    }

    /// Finds a situation, and adds it if it is new.
    pub fn add(&mut self, values: Vec<Datum>, scratch: &mut Scratch) -> StateId {
        let row = self.canonical(values).into_iter().enumerate().map(|(variable, value)| match value {
            Datum::One(bits) => Input::All(bits),
            structure => {
                let (position, is_new) = self.structures.insert_full(structure);
                self.structure_bytes += if is_new { 24 + bytes_of(&self.structures[position]) } else { 0 };
                self.is_structure[variable] = true;
                Input::All(position as Bits)
            }
        });
        let (row, mut found): (Vec<_>, _) = (row.collect(), 0);
        self.rows.insert(Input::All(1), &row, 1, scratch, |_, situation, _| found = situation);
        found
    }

    fn canonical(&self, values: Vec<Datum>) -> Vec<Datum> {
        let mut identities: IndexSet<Bits, FxBuildHasher> = [0].into_iter().collect();
        let canonical = |(value, form): (Datum, &Form)| match (form, value) {
            (_, single @ Datum::One(_)) => single,
            (Form::Plain, value) => self.with_sorted_pools(value),
            (Form::Pieces(depth), pieces) => pieces.with_pieces(*depth, &mut |piece| {
                piece[IDENTITY] = Datum::One(identities.insert_full(piece[IDENTITY].bits()).0 as Bits);
            }),
            (Form::Deck, kinds) => {
                let mut pairs: Vec<_> = kinds.entries().iter().map(Datum::entries).collect();
                pairs.sort_unstable();
                let merged = pairs.chunk_by(|a, b| a[0] == b[0]).map(|alike| {
                    let count = alike.iter().map(|pair| pair[1].bits()).sum();
                    Datum::List([alike[0][0].clone(), Datum::One(count)].into())
                });
                Datum::List(merged.collect())
            }
        };
        values.into_iter().zip(&self.forms).map(canonical).collect()
    }

    fn with_sorted_pools(&self, value: Datum) -> Datum {
        match value {
            Datum::Pool(mut faces) => {
                faces.iter_mut().filter(|_| !self.tells_dice_apart).for_each(|face| face.die = None);
                faces.sort_unstable_by(|a, b| b.cmp(a));
                Datum::Pool(faces)
            }
            Datum::List(entries) if entries.iter().any(|entry| !matches!(entry, Datum::One(_))) => {
                Datum::List(entries.iter().map(|entry| self.with_sorted_pools(entry.clone())).collect())
            }
            other => other,
        }
    }
}

fn bytes_of(value: &Datum) -> usize {
    size_of::<Datum>()
        + match value {
            Datum::One(_) => 0,
            Datum::List(entries) => entries.iter().map(bytes_of).sum::<usize>() + 16,
            Datum::Pool(faces) => size_of_val(&**faces),
        }
}
