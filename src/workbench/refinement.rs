//! The odds of the cells on show: rough at first, and in the end just as `run` gives them.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::slice::Slice;
use super::version::CellOdds;
use crate::engine::{BATCH, Basis};
use crate::error::{Error, Result};
use crate::format;
use crate::results::{Bar, Played, Row};
use crate::run::{Progress, Watch, lock};
use crate::stats::{Estimate, summarise};
use crate::sweep::{ChangesKey, Effort, EngineChoice};

/// The contests in a cell's first answer, and how many times more each later one has. Every pass
/// starts afresh, so that no histogram need be kept, and together they add a third at most.
pub const ROUGH_TRIALS: u64 = 1_024;
const GROWTH: u64 = 16;
const CELLS_AT_ONCE: usize = 128;
const MOST_ESTIMATES: usize = 2_000_000;
/// A cell with more bars than this is played again when it is chosen.
const MOST_BARS_KEPT: usize = 256;

/// The odds of some cells of a slice, which each pass refines until they are final.
pub struct Refinement {
    slice: Rc<Slice>,
    /// What sets the slice's sweep apart from others of its version.
    changes: ChangesKey,
    odds: FxHashMap<usize, Arc<CellOdds>>,
    /// The cells that are not yet final.
    rough: Vec<usize>,
    passes: u32,
}

impl Refinement {
    pub fn new(slice: &Rc<Slice>, mut cells: Vec<usize>) -> Result<Self> {
        cells.sort_unstable();
        cells.dedup();
        let metrics = slice.sweep.metrics().len();
        if cells.len() * metrics > MOST_ESTIMATES {
            let cause = format!(
                "{} of {} are too much to plot",
                format::counted(cells.len(), "cell"),
                format::counted(metrics, "metric")
            );
            return Err(Error::new(cause).remedy("plot shorter axes, or only one"));
        }
        let changes = slice.sweep.changes_key();
        let mut refinement = Self {
            slice: Rc::clone(slice),
            changes,
            odds: FxHashMap::default(),
            rough: Vec::new(),
            passes: 0,
        };
        for cell in cells {
            let known = lock(&slice.edited.version.odds).get(&(changes, cell));
            match known {
                Some(odds) if cell != slice.cell || odds.histograms.is_some() => {
                    drop(refinement.odds.insert(cell, odds))
                }
                _ => refinement.rough.push(cell),
            }
        }
        Ok(refinement)
    }

    pub fn is_final(&self) -> bool {
        self.rough.is_empty()
    }

    pub fn rough_cells(&self) -> usize {
        self.rough.len()
    }

    /// After the first pass every cell has odds.
    pub fn odds(&self) -> &FxHashMap<usize, Arc<CellOdds>> {
        &self.odds
    }

    pub fn estimate(&self, cell: usize, metric: usize) -> Option<Estimate> {
        self.odds.get(&cell)?.row.estimates[metric]
    }

    /// One more pass over the rough cells. The first only simulates, as that is sure to be quick, and
    /// the second gives the exact engine its turn. Its progress is told as that of `all` cells, of
    /// which `done` came before.
    pub fn refine(&mut self, mut done: usize, all: usize, watch: Watch<'_>) -> Result<()> {
        let (wanted, mut sweep) = (self.slice.sweep.method, self.slice.sweep.clone());
        let trials = ROUGH_TRIALS * GROWTH.pow(self.passes);
        let is_preview = match wanted.effort {
            Effort::Trials(all) => trials * 4 <= all,
            Effort::Precision(_) => trials <= BATCH,
        };
        if is_preview {
            sweep.method.effort = Effort::Trials(trials);
        }
        if self.passes != 1 {
            sweep.method.engine = EngineChoice::Simulate;
        }
        let is_last = !is_preview && (self.passes > 0 || wanted.engine == EngineChoice::Simulate);
        self.passes += 1;
        let runner = self.slice.edited.version.runner.with_sweep(sweep);
        for cells in std::mem::take(&mut self.rough).chunks(CELLS_AT_ONCE) {
            let listen = |part: Progress| {
                watch.report(Progress { cells_done: done as f64 + part.cells_done, cells: all, ..part });
            };
            for played in runner.cells(cells, Watch { progress: Some(&listen), ..watch })? {
                self.record(&played, is_last || matches!(played.tally.basis, Basis::Exact { .. }));
            }
            done += cells.len();
        }
        Ok(())
    }

    fn record(&mut self, played: &Played, is_final: bool) {
        let Played { cell, tally } = played;
        let bars: usize = tally.measures.iter().map(|histogram| histogram.bins.len()).sum();
        let keeps_bars = *cell == self.slice.cell || is_final && bars <= MOST_BARS_KEPT;
        let estimates = summarise(self.slice.sweep.metrics(), tally);
        let bytes = size_of_val(&*estimates) + usize::from(keeps_bars) * bars * size_of::<Bar>();
        let row = Row { cell: *cell, case_values: Vec::new(), basis: tally.basis, estimates };
        let odds = Arc::new(CellOdds { row, histograms: keeps_bars.then(|| played.histograms()) });
        if is_final {
            lock(&self.slice.edited.version.odds).keep(
                (self.changes, *cell),
                Arc::clone(&odds),
                bytes + size_of::<CellOdds>(),
            );
        } else {
            self.rough.push(*cell);
        }
        self.odds.insert(*cell, odds);
    }
}
