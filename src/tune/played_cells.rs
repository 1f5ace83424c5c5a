//! The cells that a search has played, so that it plays again only those which a change reaches.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::{Basis, Tally};
use crate::error::Result;
use crate::results::Played;
use crate::run::{Runner, Watch};
use crate::sweep::{Effort, EngineChoice};

/// About 100 MB. Past it, all is forgotten.
const MOST_BINS: usize = 4 << 20;
/// What it counts for, beside playing a cell, to find that the cell need not be played.
const WORK_OF_A_LOOK: f64 = 0.002;

/// A cell, the game that it plays, and its trials.
type Key = (usize, u128, u64);

pub struct PlayedCells {
    tallies: FxHashMap<Key, Tally>,
    bins: usize,
    /// The cells that `auto` has had to simulate. Trying them exactly again would cost more than screening them.
    too_big: FxHashSet<usize>,
    /// The trials of a simulated cell at the sweep's own effort.
    full_trials: f64,
    /// All so far, in cells at that effort.
    pub work: f64,
    /// Until this is set nothing is looked up, as the engines keep exact odds themselves.
    pub is_on: bool,
}

/// What was played side by side with other candidates. It is kept afterwards, and in their order.
#[derive(Default)]
pub struct Fresh {
    tallies: Vec<(Key, Tally)>,
    work: f64,
}

impl PlayedCells {
    pub fn new(effort: Effort) -> Self {
        let full_trials = match effort {
            Effort::Trials(trials) => trials as f64,
            Effort::Precision(within) => within.powi(-2),
        };
        Self {
            tallies: FxHashMap::default(),
            bins: 0,
            too_big: FxHashSet::default(),
            full_trials,
            work: 0.0,
            is_on: false,
        }
    }

    pub fn play(
        &self,
        runner: &Runner,
        cells: &[usize],
        watch: Watch<'_>,
        fresh: &mut Fresh,
    ) -> Result<Vec<Played>> {
        let (true, Effort::Trials(trials)) = (self.is_on, runner.sweep().method.effort) else {
            return self.play_afresh(runner, cells, watch, fresh);
        };
        fresh.work += WORK_OF_A_LOOK * cells.len() as f64;
        let keys: Vec<Key> =
            cells.iter().zip(runner.games(cells)?).map(|(&cell, game)| (cell, game, trials)).collect();
        let new = keys.iter().filter(|key| !self.tallies.contains_key(key)).map(|key| key.0);
        let is_auto = runner.sweep().method.engine == EngineChoice::Auto;
        let (too_big, others): (Vec<usize>, _) = new.partition(|cell| is_auto && self.too_big.contains(cell));
        let mut new = FxHashMap::default();
        for (runner, cells) in [(&runner.with_engine(EngineChoice::Simulate), too_big), (runner, others)] {
            if !cells.is_empty() {
                let played = self.play_afresh(runner, &cells, watch, fresh)?;
                new.extend(played.into_iter().map(|played| (played.cell, played.tally)));
            }
        }
        let played = |key: Key| {
            let tally = new.remove(&key.0).inspect(|tally| fresh.tallies.push((key, tally.clone())));
            Played { cell: key.0, tally: tally.unwrap_or_else(|| self.tallies[&key].clone()) }
        };
        Ok(keys.into_iter().map(played).collect())
    }

    /// With the dice that `check` would use. Nothing of it is kept but its work.
    pub fn play_afresh(
        &self,
        runner: &Runner,
        cells: &[usize],
        watch: Watch<'_>,
        fresh: &mut Fresh,
    ) -> Result<Vec<Played>> {
        let played = runner.cells(cells, watch)?;
        let work = |played: &Played| match played.tally.basis {
            Basis::Simulated { trials } => trials as f64 / self.full_trials,
            Basis::Exact { .. } => 1.0,
        };
        fresh.work += played.iter().map(work).sum::<f64>();
        Ok(played)
    }

    pub fn keep(&mut self, fresh: Fresh) {
        self.work += fresh.work;
        if self.bins > MOST_BINS {
            self.tallies.clear();
            self.bins = 0;
        }
        for (key, tally) in fresh.tallies {
            self.bins += tally.measures.iter().map(|histogram| histogram.bins.len() + 4).sum::<usize>();
            self.too_big.extend(matches!(tally.basis, Basis::Simulated { .. }).then_some(key.0));
            self.tallies.entry(key).or_insert(tally);
        }
    }
}
