//! The simulate engine: every contest is played, with random draws of its own for every roll.

mod counter;
mod executor;
mod generated_code;
#[cfg_attr(not(all(feature = "native", target_arch = "x86_64")), path = "no_machine_code.rs")]
mod machine_code;
mod piles;
mod queues;
mod random;

use std::ops::Range;
use std::sync::{Arc, Weak};

use fearless_simd::Level;

use self::counter::Counter;
use self::executor::{Batch, Executor};
use self::piles::Piles;
use super::columns::Halt;
use super::dice::DiceCache;
use super::kernel::{Kernel, Width};
use super::lanes::LaneSize;
use crate::lang::program::Bits;

/// Contests are simulated in batches of this many, each with random streams of its own.
pub const BATCH: u64 = 16_384;

/// The scratch space of one thread.
pub struct Simulator {
    bytes: Executor<i8>,
    narrow: Executor<i16>,
    medium: Executor<i32>,
    wide: Executor<i64>,
    counters: Vec<Counter>,
    piles: Piles,
    /// The last kernel, with the lanes that it turned out to need. A long cell is played in many slices.
    widened: (Weak<Kernel>, Width),
}

impl Simulator {
    pub fn new(level: Level) -> Self {
        Self {
            bytes: Executor::new(level),
            narrow: Executor::new(level),
            medium: Executor::new(level),
            wide: Executor::new(level),
            counters: Vec::new(),
            piles: Piles::default(),
            widened: Default::default(),
        }
    }

    /// Plays the contests numbered `trials` of the cell that `uniforms` and `stream` stand for. It gives how
    /// many it played, which is fewer once the counters hold many values, and then [`Self::counted`] has those.
    pub fn play(
        &mut self,
        kernel: &Arc<Kernel>,
        uniforms: &[Bits],
        dice: &mut DiceCache,
        stream: u64,
        trials: Range<u64>,
    ) -> Result<u64, Halt> {
        self.counters.resize_with(kernel.counters, Counter::default);
        let is_same_cell = self.widened.0.as_ptr() == Arc::as_ptr(kernel) && uniforms.is_empty();
        let (mut width, mut uses_code) = (if is_same_cell { self.widened.1 } else { kernel.width }, true);
        'from_the_start: loop {
            self.counters.iter_mut().for_each(Counter::clear);
            let mut next = trials.start;
            while next < trials.end && !self.counters.iter().any(Counter::is_crowded) {
                let contests = (trials.end - next).min(BATCH);
                let mut batch = Batch::new(
                    kernel,
                    uniforms,
                    dice,
                    &mut self.counters,
                    &mut self.piles,
                    stream,
                    next / BATCH,
                );
                (batch.uses_code, batch.expected) =
                    (uses_code, if next == trials.start { trials.end - next } else { 0 });
                let (unstarted, end) = (contests as usize, width.is_wide_at_the_end);
                let played = match width.lanes {
                    LaneSize::Byte => self.bytes.play(&mut batch, unstarted, end.then_some(&mut self.wide)),
                    LaneSize::Narrow => {
                        self.narrow.play(&mut batch, unstarted, end.then_some(&mut self.wide))
                    }
                    LaneSize::Medium => {
                        self.medium.play(&mut batch, unstarted, end.then_some(&mut self.wide))
                    }
                    LaneSize::Wide => self.wide.play(&mut batch, unstarted, None),
                };
                // The draws depend neither on the lanes' width nor on machine code, so these change no result.
                match played {
                    Err(Halt::TooNarrow) if batch.uses_code != uses_code && width.lanes != LaneSize::Byte => {
                        uses_code = false;
                        continue 'from_the_start;
                    }
                    Err(Halt::TooNarrow) => {
                        (width, uses_code) =
                            (width.with(width.lanes.wider(), &kernel.blocks, batch.block), true);
                        continue 'from_the_start;
                    }
                    other => other?,
                }
                next += contests;
            }
            self.counters.iter_mut().for_each(Counter::sort);
            self.widened = (Arc::downgrade(kernel), width);
            return Ok(next - trials.start);
        }
    }

    /// Each value in one of the kernel's counters, with how often it came up.
    pub fn counted(&self, counter: usize) -> impl Iterator<Item = (Bits, f64)> {
        self.counters[counter].counts().map(|(value, count)| (value, count as f64))
    }
}
