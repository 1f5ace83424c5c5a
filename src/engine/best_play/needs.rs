//! How the goal depends on each variable at one point of a contest.

use std::collections::BTreeMap;

use crate::lang::program::{Scale, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Slot(Slot),
    Remembered(usize),
    /// How many results a remembered list has.
    Turn(usize),
    Measure(usize),
    Reached(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Need {
    Nothing,
    /// However the contest goes on, the goal is this much of the value, plus what does not depend on it.
    Added(Scale),
    Whole,
    /// For each of a function's several results.
    Parts(Vec<Need>),
}

impl Need {
    pub fn added(scale: Scale) -> Self {
        if scale.factor == 0.0 { Self::Nothing } else { Self::Added(scale) }
    }

    /// Of one value that is used in both ways.
    fn plus(self, other: &Self) -> Self {
        match (self, other) {
            (own, Self::Nothing) => own,
            (Self::Nothing, Self::Added(scale)) => Self::Added(*scale),
            (Self::Added(own), Self::Added(other)) => {
                Self::added(Scale { factor: own.factor + other.factor, ..own })
            }
            _ => Self::Whole,
        }
    }
}

/// What it does not list is not needed. It is `None` where no way to the contest's end is known.
#[derive(Clone, Default, PartialEq)]
pub struct Needs(Option<BTreeMap<Holder, Need>>);

impl Needs {
    pub fn at_the_end() -> Self {
        Self(Some(BTreeMap::new()))
    }

    pub fn can_end(&self) -> bool {
        self.0.is_some()
    }

    pub fn has(&self, holder: Holder) -> bool {
        self.0.as_ref().is_some_and(|needs| needs.contains_key(&holder))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Holder, &Need)> {
        self.0.iter().flatten().map(|(&holder, need)| (holder, need))
    }

    /// Goes back past a read.
    pub fn read(&mut self, holder: Holder, need: &Need) {
        let both = self.written(holder).plus(need);
        self.0
            .iter_mut()
            .filter(|_| both != Need::Nothing)
            .for_each(|needs| drop(needs.insert(holder, both.clone())));
    }

    /// Goes back past a write, and gives the need for what is written.
    pub fn written(&mut self, holder: Holder) -> Need {
        self.0.as_mut().and_then(|needs| needs.remove(&holder)).unwrap_or(Need::Nothing)
    }

    /// As [`Self::written`], for the slots from `first` up.
    pub fn declared(&mut self, first: Slot) -> Vec<Need> {
        let is_above = |holder| matches!(holder, Holder::Slot(slot) if slot >= first);
        let last = self.iter().map(|(holder, _)| holder).filter(|&holder| is_above(holder)).max();
        let Some(Holder::Slot(last)) = last else { return Vec::new() };
        (first..=last).map(|slot| self.written(Holder::Slot(slot))).collect()
    }

    /// For a point from which the contest may go either way.
    pub fn join(&mut self, other: &Self) {
        let (Some(own), Some(other)) = (&mut self.0, &other.0) else {
            self.0 = self.0.take().or_else(|| other.0.clone());
            return;
        };
        own.iter_mut()
            .filter(|(holder, need)| other.get(holder) != Some(need))
            .for_each(|(_, need)| *need = Need::Whole);
        for &holder in other.keys() {
            own.entry(holder).or_insert(Need::Whole);
        }
    }
}
