//! Options that another is at least as good as in every cell, and surely better than in one.

use super::{Ranked, Table};

/// Trials cannot show two cells to be equal, so they must rule out a lead of this share of the scale.
const UNSEEN_LEAD: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Domination {
    /// The best option that dominates it.
    pub by: usize,
    /// The most that it could lead that option by in any cell, unseen.
    pub unseen: f64,
}

/// `rivals` are the options with better scores, since no other can dominate it.
pub(super) fn find(table: &Table, rivals: &[Ranked], position: usize) -> Option<Domination> {
    let most_unseen = UNSEEN_LEAD * table.readings.span();
    rivals.iter().enumerate().find_map(|(by, rival)| {
        let (mut unseen, mut trails) = (0.0_f64, false);
        for (own, other) in table.cells_of(position).zip(table.cells_of(rival.position)) {
            let (own, other) = (table.upright(own), table.upright(other));
            unseen = unseen.max(own.minus(other).interval?.high);
            trails |= other.exceeds(own);
            if own.exceeds(other) || unseen > most_unseen {
                return None;
            }
        }
        trails.then_some(Domination { by, unseen })
    })
}
