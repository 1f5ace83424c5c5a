//! Pieces. Each is a list of its identity, its name and its fields, and every variable holds its own
//! copy. Two copies are one piece if they have one identity, and a change is made to all of them.

use super::{Bits, Datum, Expr, Slot};

/// Where a piece has its identity. That is 0 until a variable holds it, as until then it has no other copy.
pub const IDENTITY: usize = 0;
/// Where a piece has its name, which is a label or [`NAMELESS`].
pub const NAME: usize = 1;
pub const NAMELESS: Bits = -1;

/// Gives one field of one piece a new value, wherever that piece is held.
#[derive(Clone, Debug)]
pub struct Change {
    pub identity: Expr,
    pub value: Expr,
    pub holdings: Vec<Holding>,
}

/// A variable that may hold the piece.
#[derive(Clone, Copy, Debug)]
pub struct Holding {
    pub slot: Slot,
    /// How many lists deep its pieces lie.
    pub depth: usize,
    /// Where they have the field.
    pub field: usize,
    /// Whether that may be blank there, and so is a list of one value or none.
    pub may_be_blank: bool,
}

impl Datum {
    /// With what `change` makes of the entries of each piece, which lie `depth` lists deep.
    pub fn with_pieces(&self, depth: usize, change: &mut impl FnMut(&mut [Datum])) -> Self {
        let mut entries = self.entries().to_vec();
        match depth {
            0 => change(&mut entries),
            _ => entries.iter_mut().for_each(|entry| *entry = entry.with_pieces(depth - 1, change)),
        }
        Self::List(entries.into())
    }

    pub(super) fn last_identity(&self, depth: usize) -> Bits {
        match depth {
            0 => self.entries()[IDENTITY].bits(),
            _ => self.entries().iter().map(|entry| entry.last_identity(depth - 1)).max().unwrap_or(0),
        }
    }
}
