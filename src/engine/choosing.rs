//! Asking for a cell's best play.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::Engine;
use super::best_play::{self, BestPlay, Strategy};
use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::host::Threads;
use crate::lang::{Player, Way};

const CACHE_BYTES: usize = 512 << 20;

/// Threads that want the same one wait for the first to find it.
pub struct Strategies(Mutex<Cache<u128, Arc<OnceLock<Result<Strategy>>>>>);

impl Default for Strategies {
    fn default() -> Self {
        Self(Mutex::new(Cache::new(CACHE_BYTES)))
    }
}

impl Engine {
    /// With nobody set to play best, it has a value and no choices.
    pub fn best_play(&mut self) -> Result<BestPlay> {
        self.solved_on(Threads::All)
    }

    fn solved_on(&mut self, threads: Threads) -> Result<BestPlay> {
        let contest = &self.shared.contest;
        let Some(goal) = contest.goal() else {
            return Err(Error::new(format!("nobody has a choice in `{}`", contest.name())).remedy(
                "declare a player, as in `player hero wants highest gold`, and let him `choose(hero, [\"stay\", \"go\"])`",
            ));
        };
        let (fixed, level) = (&self.cell.fixed, self.shared.set.level);
        best_play::solve(contest, goal, fixed, &mut self.dice, level, self.shared.max_passes, threads)
            .map_err(|unsolved| unsolved.error(contest, |halt| self.error(halt)))
    }

    /// How each player is set to play.
    pub fn ways(&self) -> Vec<Way> {
        let way = |player: &Player| Way::named(&self.cell.situation.value(player.parameter).to_string());
        self.shared
            .contest
            .players()
            .iter()
            .map(|player| way(player).expect("he can be set to no other"))
            .collect()
    }

    pub(super) fn has_best_player(&self) -> bool {
        self.ways().contains(&Way::Best)
    }

    /// What the engines follow, if anyone is set to play best.
    pub(super) fn strategy(&mut self) -> Result<Option<Strategy>> {
        if !self.has_best_player() {
            return Ok(None);
        }
        let (key, all) = (self.game(), Arc::clone(&self.shared.strategies));
        let cache = || all.0.lock().unwrap_or_else(PoisonError::into_inner);
        let shared = {
            let mut cache = cache();
            cache.get(&key).unwrap_or_else(|| cache.keep(key, Arc::default(), 0))
        };
        let strategy = shared.get_or_init(|| self.solved_on(Threads::One).map(|best| best.strategy)).clone();
        cache().keep(key, shared, strategy.as_ref().map_or(0, |strategy| strategy.policy.bytes()) + 4_096);
        strategy.map(Some)
    }
}
