//! Options that another is at least as good as in every cell, and surely better than in one.

use super::{Ranked, Table};
use crate::analysis::readings::Reading;
use crate::stats::Confidence;

/// Trials cannot show two cells to be equal, so they must rule out a lead of this share of the scale.
const UNSEEN_LEAD: f64 = 0.1;
/// A sign of a lead is enough to withhold the claim. Cells that are truly equal give one this often.
const FALSE_SIGNS: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Domination {
    /// The best option that dominates it.
    pub by: usize,
    /// The most that it could lead that option by in any cell, unseen.
    pub unseen: f64,
}

/// `shown` has 95% intervals. `rivals` are the options with better scores, since no other can dominate it.
pub(super) fn find(table: &Table, shown: &Table, rivals: &[Ranked], position: usize) -> Option<Domination> {
    let most_unseen = UNSEEN_LEAD * table.readings.span();
    rivals.iter().enumerate().find_map(|(by, rival)| {
        let (mut unseen, mut trails, mut close) = (0.0_f64, false, 0);
        for [own, other] in pairs(table, position, rival) {
            unseen = unseen.max(own.minus(other).interval?.high);
            trails |= other.exceeds(own);
            close += usize::from(!other.exceeds(own));
            if own.exceeds(other) || unseen > most_unseen {
                return None;
            }
        }
        // Only one side of each interval counts.
        let widening = Confidence::shared(2.0 * FALSE_SIGNS, close).z() / Confidence::NINETY_FIVE.z();
        let seems_to_lead = |[own, other]: [Reading; 2]| {
            let lead = own.minus(other);
            lead.interval.is_some_and(|ends| lead.value > widening * (lead.value - ends.low))
        };
        (trails && !pairs(shown, position, rival).any(seems_to_lead)).then_some(Domination { by, unseen })
    })
}

/// An option's cells beside a rival's, with higher the better.
fn pairs(table: &Table, position: usize, rival: &Ranked) -> impl Iterator<Item = [Reading; 2]> {
    let cells = table.cells_of(position).zip(table.cells_of(rival.position));
    cells.map(|pair| <[Reading; 2]>::from(pair).map(|reading| table.upright(reading)))
}
