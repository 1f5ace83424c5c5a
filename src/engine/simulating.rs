//! Asking for a cell to be simulated.

use std::ops::Range;
use std::sync::Arc;

use super::Engine;
use super::compile::{Target, bounds};
use super::kernel::Kernel;
use super::simulate::BATCH;
use super::tally::{self, Basis, MAX_BINS, Tally};
use crate::error::Result;
use crate::lang::program::Type;

impl Engine {
    /// Plays the cell's contests numbered `trials`, whose start is a multiple of [`BATCH`]. A batch's
    /// draws depend only on the seed, the parameters' names and values, and its number and size, so the
    /// tallies of adjoining ranges add up to the tally of the whole.
    pub fn simulate(&mut self, seed: u64, mut trials: Range<u64>) -> Result<Tally> {
        assert!(trials.start.is_multiple_of(BATCH), "a range of trials starts with a batch");
        let kernel = self.kernel_for(trials.end)?;
        let stream = self.cell.stream(seed);
        let uniforms: Vec<_> =
            kernel.uniforms.iter().filter_map(|&part| self.cell.fixed.number(part)).collect();
        let mut play = |trials: &mut Range<u64>| -> Result<Tally> {
            let played = self.simulator.play(&kernel, &uniforms, &mut self.dice, stream, trials.clone());
            let played = played.map_err(|halt| self.error(halt))?;
            trials.start += played;
            let measures =
                tally::histograms(&kernel, self.shared.contest.measure_types(), MAX_BINS, |counter| {
                    self.simulator.counted(counter)
                });
            Ok(Tally { basis: Basis::Simulated { trials: played }, measures })
        };
        let mut tally = play(&mut trials)?;
        while !trials.is_empty() {
            tally.add(&play(&mut trials)?);
        }
        if !uniforms.is_empty() {
            let bounds =
                bounds::onward(&kernel, &uniforms, &[(0, Vec::new())], self.shared.contest.measure_types());
            for (histogram, bounds) in tally.measures.iter_mut().zip(bounds) {
                histogram.bounds = bounds.unwrap_or_default();
            }
        }
        // What is too rare to be drawn can still carry a mean, so such a kernel proves nothing constant.
        if kernel.tables.iter().any(|table| table.is_truncated) {
            for (measure, ty) in self.shared.contest.clone().measure_types().iter().enumerate() {
                if *ty != Type::Truth && tally.measures[measure].bounds.only().is_some() {
                    tally.measures[measure].bounds = self.bounds(measure);
                }
            }
        }
        Ok(tally)
    }

    /// For a cell that is simulated so many times. From about a batch on, what a kernel of the cell's
    /// own saves in play outweighs compiling it.
    pub(super) fn kernel_for(&mut self, trials: u64) -> Result<Arc<Kernel>> {
        // The buckets alone may make a contest too large to compile, or a roll too large for a table.
        if trials < BATCH
            && !self.has_best_player()
            && let Ok(shared) = self.kernel(Target::Neighbours)
            && (shared.uniforms.is_empty() || !shared.rolls_singly())
        {
            return Ok(shared);
        }
        self.kernel(Target::Simulate)
    }
}
