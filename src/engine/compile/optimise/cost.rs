//! Roughly what a simulation's work costs, in steps of vector arithmetic.

use crate::engine::kernel::Action;

/// Of running a block at all, and finding which lanes take each exit.
pub const OF_A_BLOCK: usize = 20;

/// Of sending so many values through a block's exits, and into the next.
pub fn of_moving(values: usize) -> usize {
    14 * values
}

pub fn of(action: Action) -> usize {
    match action {
        Action::Phi => 0,
        Action::Lookup(_) | Action::Face => 6,
        Action::Die(_) | Action::RandomBits => 12,
        Action::Draw(_) => 24,
        Action::Apply(..) | Action::Tally(_) => 30,
        Action::Pick | Action::Pile(_) => 80,
        Action::Roll(_) | Action::Decide(_) => 1_000,
        _ => 1,
    }
}
