//! The cell that an engine is at.

use std::sync::Arc;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::fixed::Fixed;
use crate::error::Result;
use crate::lang::program::{Datum, Type};
use crate::lang::{Contest, ParameterId, Setting, Situation};

/// A longer list is hashed entry by entry, so that setting one does not take the time of all.
const LONG_LIST: usize = 64;

pub struct Cell {
    pub situation: Situation,
    pub fixed: Fixed,
    /// By id: the values for which `fixed` was worked out.
    values: Vec<Datum>,
    /// For each of the contest's parameters: a hash of its name and value.
    hashes: Vec<u64>,
}

impl Cell {
    /// The cell with nothing set.
    pub fn new(contest: &Contest, max_passes: u32) -> Self {
        let situation = Situation::new(contest.rules());
        let values = situation.data().to_vec();
        let mut fixed = Fixed::new(contest.program());
        fixed.update(contest.program(), &values, &vec![true; values.len()], max_passes);
        let hashes =
            (0..contest.parameters().len()).map(|position| hash(contest, &situation, position)).collect();
        Self { situation, fixed, values, hashes }
    }

    pub fn set<'a>(
        &mut self,
        contest: &Contest,
        settings: impl IntoIterator<Item = &'a Setting>,
        max_passes: u32,
    ) -> Result<()> {
        self.situation.set(settings)?;
        let mut changed = vec![false; self.values.len()];
        for (position, id) in contest.parameters().iter().enumerate() {
            let (old, new) = (&self.values[id.0], &self.situation.data()[id.0]);
            if !is_same(old, new) {
                let own = &mut self.hashes[position];
                *own = match (old.entries(), new.entries()) {
                    (old, new) if new.len() > LONG_LIST && old.len() == new.len() => {
                        let edited = (0..new.len()).filter(|&at| !is_same(&old[at], &new[at]));
                        edited.fold(*own, |sum, at| {
                            sum ^ hash_of_entry(contest, *id, at, &old[at])
                                ^ hash_of_entry(contest, *id, at, &new[at])
                        })
                    }
                    _ => hash(contest, &self.situation, position),
                };
                (self.values[id.0], changed[id.0]) = (new.clone(), true);
            }
        }
        self.fixed.update(contest.program(), &self.values, &changed, max_passes);
        Ok(())
    }

    /// Stands for the seed and the parameters' values, whatever their order and however they were set.
    pub fn stream(&self, seed: u64) -> u64 {
        let settings = self.hashes.iter().fold(0, |sum: u64, &hash| sum.wrapping_add(hash));
        xxh3_64([seed, settings].map(u64::to_le_bytes).as_flattened())
    }
}

/// A table's columns are shared from cell to cell, and need no comparing then.
fn is_same(old: &Datum, new: &Datum) -> bool {
    match (old, new) {
        (Datum::One(old), Datum::One(new)) => old == new,
        (Datum::List(old), Datum::List(new)) => {
            Arc::ptr_eq(old, new)
                || old.len() == new.len() && old.iter().zip(new.iter()).all(|(old, new)| is_same(old, new))
        }
        _ => old == new,
    }
}

fn hash_of_entry(contest: &Contest, list: ParameterId, at: usize, entry: &Datum) -> u64 {
    let (name, ty) = (&contest.rules().parameter(list).name, contest.rules().parameter_type(list));
    let value = contest.value(entry, ty.entry().unwrap_or(ty));
    xxh3_64_with_seed(format!("{name} {value}").as_bytes(), at as u64)
}

fn hash(contest: &Contest, situation: &Situation, position: usize) -> u64 {
    let id = contest.parameters()[position];
    let name = xxh3_64(contest.rules().parameter(id).name.as_bytes());
    match (&situation.data()[id.0], contest.rules().parameter_type(id)) {
        (Datum::List(entries), _) if entries.len() > LONG_LIST => (entries.iter().enumerate())
            .fold(0, |sum, (at, entry)| sum ^ hash_of_entry(contest, id, at, entry)),
        // A label's number depends on the order of the rules' lines, and its text does not.
        (_, Type::Label(_) | Type::Dice | Type::List(..) | Type::Varying(_)) => {
            xxh3_64_with_seed(situation.value(id).to_string().as_bytes(), name)
        }
        (number, _) => xxh3_64_with_seed(&number.bits().to_le_bytes(), name),
    }
}
