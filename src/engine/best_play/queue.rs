//! Lanes that wait for a stage.

use fearless_simd::Level;

use crate::engine::lanes::{GROUP, Input, LANES, Selection};
use crate::lang::program::Bits;

/// The branch that a lane is on, and its edge once it has rolled. For a node that waits to be played, that node.
#[derive(Clone, Copy)]
pub struct Tag {
    pub branch: u32,
    pub edge: u32,
}

impl Tag {
    pub const UNROLLED: u32 = u32::MAX;

    #[inline(always)]
    pub fn bits(self) -> Bits {
        (u64::from(self.branch) << 32 | u64::from(self.edge)).cast_signed()
    }

    #[inline(always)]
    pub fn of(bits: Bits) -> Self {
        Self { branch: (bits >> 32) as u32, edge: bits as u32 }
    }
}

#[derive(Clone, Default)]
pub struct Queue {
    pub len: usize,
    /// For each of the stage's variables, and then the tags. Each has a group of lanes to spare.
    pub columns: Vec<Vec<Bits>>,
}

impl Queue {
    pub fn tags(&self) -> &[Bits] {
        &self.columns[self.columns.len() - 1][..self.len]
    }

    /// The lanes in batches.
    pub fn batches(&self) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let len = self.len;
        (0..len).step_by(LANES).map(move |start| start..len.min(start + LANES))
    }

    /// Adds those of so many lanes that `mask` chooses.
    pub fn append<'a>(
        &mut self,
        level: Level,
        mask: Input<Bits>,
        lanes: usize,
        values: impl Iterator<Item = Input<'a, Bits>>,
    ) {
        let selection = match mask {
            Input::Each(mask) => Selection::of(level, mask, lanes),
            Input::All(_) => Selection::all(lanes),
        };
        let (count, mut numbers) = (selection.count, [0; _]);
        // Lanes this wide are quicker moved one at a time.
        let numbers = if (1..lanes).contains(&count) { selection.numbers(level, &mut numbers) } else { &[] };
        for (variable, value) in values.enumerate().filter(|_| count > 0) {
            if variable == self.columns.len() {
                self.columns.push(Vec::new());
            }
            let column = &mut self.columns[variable];
            column.resize(column.len().max(self.len + count + GROUP), 0);
            let out = &mut column[self.len..];
            match value {
                Input::All(bits) => out[..count].fill(bits),
                Input::Each(values) if count < lanes => {
                    out.iter_mut().zip(numbers).for_each(|(out, &lane)| *out = values[lane as usize]);
                }
                Input::Each(values) => out[..count].copy_from_slice(&values[..count]),
            }
        }
        self.len += count;
    }
}
