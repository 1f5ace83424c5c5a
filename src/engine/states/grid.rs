//! A place for every combination of values within the states' ranges. Scores and hit points mostly fill such a grid
//! well, and then finding a state takes one read, near those of the states that are like it.

use smallvec::SmallVec;

use super::packing::Field;
use super::{StateId, States};
use crate::engine::lanes::LANES;

const MOST_POINTS_A_STATE: usize = 32;
const MOST_POINTS: usize = 1 << 24;
/// With more variables, working out a point takes longer than hashing.
const MOST_VARIABLES: usize = 12;

pub struct Grid {
    axes: SmallVec<Axis, 4>,
    /// Each of these variables has been equal to an earlier one in all states.
    copies: SmallVec<[Field; 2], 4>,
    pub points: usize,
}

/// Its values are as a key holds them.
#[derive(Clone, Copy)]
struct Axis {
    variable: usize,
    field: Field,
    low: u64,
    size: u64,
}

impl Grid {
    /// It leaves room on each side on which the states have outgrown the grid `before`.
    pub fn around(states: &States, before: Option<&Self>) -> Option<Self> {
        Self::with_room(states, before, 2).or_else(|| Self::with_room(states, Some(before?), 8))
    }

    /// The room is one part in so many of the old size.
    fn with_room(states: &States, before: Option<&Self>, parts: u64) -> Option<Self> {
        let most = MOST_POINTS.min(MOST_POINTS_A_STATE * states.len());
        let mut grid = Self { axes: SmallVec::new(), copies: SmallVec::new(), points: 1 };
        let values = |variable| states.values(variable, 0..states.len() as StateId);
        for variable in 0..Some(states.width()).filter(|&width| width <= MOST_VARIABLES)? {
            let field = states.packing.field(variable);
            if let Some(same) = grid.axes.iter().find(|axis| values(axis.variable).eq(values(variable))) {
                grid.copies.push([field, same.field]);
                continue;
            }
            let raised = values(variable).map(|value| field.raised(value));
            let (mut low, mut high) =
                raised.fold((u64::MAX, 0), |ends, own| (own.min(ends.0), own.max(ends.1)));
            if let Some(old) = before.and_then(|grid| grid.axes.iter().find(|axis| axis.variable == variable))
            {
                let (room, old_high) = (old.size / parts, old.low + (old.size - 1));
                low = if low < old.low { low.saturating_sub(room) } else { old.low };
                high = if high > old_high { high.saturating_add(room) } else { old_high };
            }
            let size = (high - low).checked_add(1)?;
            grid.points = grid.points.checked_mul(size.try_into().ok()?).filter(|&points| points <= most)?;
            grid.axes.push(Axis { variable, field, low, size });
        }
        Some(grid)
    }

    /// For each of some keys of one word: its point, or one past them all. It goes an axis at a time, as vectors can.
    pub fn points_of(&self, keys: &[u64], points: &mut [u32; LANES]) {
        let (points, mut outside) = (&mut points[..keys.len()], [0; LANES]);
        let held = |key: u64, field: Field| key >> field.shift & field.mask;
        points.fill(0);
        for &Axis { field, low, size, .. } in &self.axes {
            for ((point, outside), &key) in points.iter_mut().zip(&mut outside).zip(keys) {
                let along = held(key, field).wrapping_sub(low);
                // One of these has its top bit set, unless it lies within the size.
                *outside |= (along | (size - 1).wrapping_sub(along)) >> 63;
                *point = point.wrapping_mul(size as u32).wrapping_add(along as u32);
            }
        }
        for &[copy, original] in &self.copies {
            outside
                .iter_mut()
                .zip(keys)
                .for_each(|(outside, &key)| *outside |= held(key, copy) ^ held(key, original));
        }
        points
            .iter_mut()
            .zip(outside)
            .for_each(|(point, outside)| *point = if outside == 0 { *point } else { u32::MAX });
    }

    /// If the grid has one for this key.
    #[inline(always)]
    pub fn point(&self, key: &[u64]) -> Option<usize> {
        let held =
            |field: Field| key[if key.len() == 1 { 0 } else { field.word }] >> field.shift & field.mask;
        let (mut point, mut is_inside) = (0_u64, true);
        for axis in &self.axes {
            let along = held(axis.field).wrapping_sub(axis.low);
            is_inside &= along < axis.size;
            point = point.wrapping_mul(axis.size).wrapping_add(along);
        }
        self.copies.iter().for_each(|&[copy, original]| is_inside &= held(copy) == held(original));
        is_inside.then_some(point as usize)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::super::Scratch;
    use super::*;
    use crate::engine::lanes::Input;

    /// The grid is outgrown on both sides, a copy goes its own way, and a value far off widens the keys.
    #[test]
    fn states_keep_their_numbers_as_grids_come_and_go() {
        let (mut states, mut scratch, mut known) = (States::new(3), Scratch::default(), HashMap::new());
        let mut grids = Vec::new();
        let row = |step: i64| {
            let (own, other) = (step * 7 % 150, (step / 400) * if step % 2 == 0 { 1 } else { -1 });
            match step {
                40_000 => [own, other, own + 1],
                50_000 => [own, 1 << 40, own],
                _ => [own, other, own],
            }
        };
        // Each batch has states of the one before it too.
        for first in (0..60_000).step_by(500) {
            let rows: Vec<_> = (0.max(first - 500)..first + 500).map(row).collect();
            let columns = [0, 1, 2].map(|at| Vec::from_iter(rows.iter().map(|row| row[at])));
            let inputs = columns.each_ref().map(|column| Input::Each(column));
            states.insert(Input::All(1), &inputs, rows.len(), &mut scratch, |lane, state, _| {
                let next = known.len() as StateId;
                assert_eq!(state, *known.entry(rows[lane]).or_insert(next));
            });
            if first % 10_000 == 9_500 {
                grids.push(states.grid.is_some());
                assert!(
                    known.iter().all(|(row, &state)| states.position(row.iter().copied()) == Some(state))
                );
                assert_eq!(
                    [[0, 999, 0], [3, 0, 2], [-1, 0, -1]].map(|row| states.position(row.into_iter())),
                    [None; 3]
                );
            }
        }
        assert_eq!(grids[2..], [true, true, false, false]);
    }
}
