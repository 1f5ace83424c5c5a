//! The simulate engine: every contest is played, with random draws of its own for every roll.

mod counter;
mod executor;
mod random;

use std::ops::Range;

use fearless_simd::Level;

use self::counter::Counter;
use self::executor::{Batch, Executor};
use super::columns::Halt;
use super::dice::DiceCache;
use super::kernel::{Kernel, Width};
use crate::lang::program::Bits;

/// Contests are simulated in batches of this many, each with random streams of its own.
pub const BATCH: u64 = 16_384;

/// The scratch space of one thread.
pub struct Simulator {
    narrow: Executor<i16>,
    wide: Executor<i64>,
    counters: Vec<Counter>,
}

impl Simulator {
    pub fn new(level: Level) -> Self {
        Self { narrow: Executor::new(level), wide: Executor::new(level), counters: Vec::new() }
    }

    /// Plays the contests numbered `trials` of the cell that `uniforms` and `stream` stand for. It gives how
    /// many it played, which is fewer once the counters hold many values, and then [`Self::counted`] has those.
    pub fn play(
        &mut self,
        kernel: &Kernel,
        uniforms: &[Bits],
        dice: &mut DiceCache,
        stream: u64,
        trials: Range<u64>,
    ) -> Result<u64, Halt> {
        self.counters.resize_with(kernel.counters, Counter::default);
        let mut width = kernel.width;
        'from_the_start: loop {
            self.counters.iter_mut().for_each(Counter::clear);
            let mut next = trials.start;
            while next < trials.end && !self.counters.iter().any(Counter::is_crowded) {
                let contests = (trials.end - next).min(BATCH);
                let mut batch = Batch::new(kernel, uniforms, dice, &mut self.counters, stream, next / BATCH);
                let played = match width {
                    Width::Narrow => self.narrow.play(&mut batch, contests as usize, None),
                    Width::WideAtTheEnd => {
                        self.narrow.play(&mut batch, contests as usize, Some(&mut self.wide))
                    }
                    Width::Wide => self.wide.play(&mut batch, contests as usize, None),
                };
                match played {
                    // The draws do not depend on the lanes' width, so this changes no result.
                    Err(Halt::TooNarrow) => {
                        width = kernel.blocks[batch.block].wide_from();
                        continue 'from_the_start;
                    }
                    other => other?,
                }
                next += contests;
            }
            return Ok(next - trials.start);
        }
    }

    /// Each value in one of the kernel's counters, with how often it came up.
    pub fn counted(&self, counter: usize) -> impl Iterator<Item = (Bits, f64)> {
        self.counters[counter].counts().map(|(value, count)| (value, count as f64))
    }
}
