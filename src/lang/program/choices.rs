//! Choices that are left to best play, and what the chooser knows at each.

use std::sync::Arc;

use super::{Bits, Datum, Expr, Face, Site, Slot, Type, decimal};
use crate::lang::ParameterId;

/// The most dice that a player may choose among.
pub const MAX_CHOSEN_DICE: Bits = 16;

/// Gives the *code* of an option: its position in a list, or for dice a bit for each, from the highest down.
#[derive(Clone, Debug)]
pub struct Choice {
    pub player: ParameterId,
    /// A variable that holds a list of at least one, or a pool.
    pub options: Expr,
    pub options_type: Type,
    /// The variables that the options follow from, unless they also take dice or change something.
    pub sources: Option<Vec<Expr>>,
    /// Those that are held here and have a name or pieces, callers' too.
    pub variables: Arc<[Variable]>,
    pub site: Site,
    // The rest is filled in for a cell, by the engine.
    /// Its position among the cell's choices.
    pub number: usize,
    /// Reads all that can still move the goal, other than by adding to it.
    pub situation: Vec<Expr>,
    /// Reads all that only adds to it.
    pub earned: Vec<(Expr, Scale)>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub slot: Slot,
    pub name: Option<Arc<str>>,
    pub ty: Type,
    /// Whether it holds a deck, whose cards have that type.
    pub is_deck: bool,
}

/// How much a value adds to the goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub factor: f64,
    pub is_decimal: bool,
}

/// What the solver of best play is told as a contest goes on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reward {
    Adds(Scale),
    /// The contest ends without its goal, if the value is true.
    GoalMissed,
}

pub struct ChoiceRequest<'a> {
    pub choice: &'a Choice,
    pub options: &'a Datum,
    pub situation: &'a [Datum],
    /// What the goal has been given so far.
    pub earned: f64,
}

impl Scale {
    pub fn of(self, bits: Bits) -> f64 {
        self.factor * if self.is_decimal { decimal(bits) } else { bits as f64 }
    }
}

/// Those of some dice, which are sorted from the highest down, that a code stands for.
pub fn chosen_dice(sorted: &[Face], code: Bits) -> Vec<Face> {
    (0..)
        .zip(sorted)
        .filter(|(position, _)| code >> position & 1 == 1)
        .map(|(_, face)| face.clone())
        .collect()
}
