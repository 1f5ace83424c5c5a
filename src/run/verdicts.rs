//! Playing cells for as long as it takes to tell whether a sweep's expectations hold.

use std::collections::BTreeMap;

use super::{Progress, Runner, Watch};
use crate::analysis::{ExpectationChecker, FURTHER_LOOKS, Verdict};
use crate::engine::Basis;
use crate::error::Result;
use crate::results::Played;
use crate::sweep::MAX_TRIALS;

/// A cell that straddles a bound is played this many times as long at each further look.
const GROWTH: u64 = 4;
const CELLS_AT_ONCE: usize = 2_048;

impl Runner {
    /// Plays the cells that some expectation covers, and gives more trials to those on a bound.
    pub fn verdicts(&self, watch: Watch<'_>) -> Result<Vec<Verdict>> {
        let mut checker = ExpectationChecker::of(&self.sweep);
        let cells: Vec<usize> = (0..self.sweep.grid().cells()).filter(|&cell| checker.covers(cell)).collect();
        for (i, some) in cells.chunks(CELLS_AT_ONCE).enumerate() {
            let relay = |progress: Progress| {
                let cells_done = (i * CELLS_AT_ONCE) as f64 + progress.cells_done;
                watch.report(Progress { cells_done, cells: cells.len(), ..progress });
            };
            self.decide(&mut checker, self.cells(some, Watch { progress: Some(&relay), ..watch })?, watch)?;
        }
        Ok(checker.verdicts())
    }

    /// Adds cells to a checker, each once it has had the trials that it takes to decide it.
    pub(crate) fn decide(
        &self,
        checker: &mut ExpectationChecker,
        mut waiting: Vec<Played>,
        watch: Watch<'_>,
    ) -> Result<()> {
        for _ in 0..FURTHER_LOOKS {
            let mut by_trials: BTreeMap<u64, Vec<Played>> = BTreeMap::new();
            for played in waiting.drain(..) {
                match played.tally.basis {
                    Basis::Simulated { trials } if checker.is_open(&played) => {
                        by_trials.entry(trials).or_default().push(played);
                    }
                    _ => checker.add(&played),
                }
            }
            for (trials, open) in by_trials {
                let longer = self.with_trials((trials * GROWTH).min(MAX_TRIALS));
                waiting.extend(longer.more(open, Watch { progress: None, ..watch })?);
            }
        }
        waiting.iter().for_each(|played| checker.add(played));
        self.decide_averages(checker, watch)
    }

    /// Plays again, for longer, the groups whose averages straddle a bound.
    fn decide_averages(&self, checker: &mut ExpectationChecker, watch: Watch<'_>) -> Result<()> {
        for _ in 0..FURTHER_LOOKS {
            let mut by_trials: BTreeMap<(usize, u64), Vec<usize>> = BTreeMap::new();
            for open in checker.take_open_groups() {
                by_trials.entry((open.expectation, open.trials)).or_default().extend(open.cells);
            }
            for ((expectation, trials), cells) in by_trials {
                let longer = self.with_trials((trials * GROWTH).min(MAX_TRIALS));
                for some in cells.chunks(CELLS_AT_ONCE) {
                    for played in longer.cells(some, Watch { progress: None, ..watch })? {
                        checker.add_to(expectation, &played);
                    }
                }
            }
        }
        Ok(())
    }
}
