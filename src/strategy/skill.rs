//! A player's room for skill: best play against habit against random, with the others as they are set.

use super::{Game, Outcome};
use crate::engine::BestPlay;
use crate::host;
use crate::lang::{Given, Setting, Way};

pub struct Skill {
    pub best: Outcome,
    /// If each of his choices has one.
    pub habit: Option<Outcome>,
    pub random: Outcome,
}

impl Skill {
    /// For each player. `best_play` is that of the `ways` that they are set to.
    pub fn all(game: Game<'_>, ways: &[Way], best_play: &BestPlay) -> Vec<Self> {
        let players = game.contest.players();
        let trials: Vec<(usize, Way)> =
            (0..players.len()).flat_map(|player| Way::ALL.map(|way| (player, way))).collect();
        let outcomes = host::map(&trials, |&(player, way)| {
            let setting =
                Setting { parameter: players[player].parameter, given: Given::Value(way.name().into()) };
            // Best play has been to every state that random play can come to.
            let solve = || match (way, ways[player]) {
                (Way::Random, Way::Best) => best_play.value_at_random(&players[player]),
                _ => Ok(game.engine(Some(&setting))?.best_play()?.value()),
            };
            let is_possible = way != Way::Habit || players[player].has_habit;
            is_possible.then(|| {
                if way == ways[player] { Outcome::Value(best_play.value()) } else { Outcome::of(solve()) }
            })
        });
        let of_player = |[best, habit, random]: &[Option<Outcome>; 3]| {
            Some(Self { best: best.clone()?, habit: habit.clone(), random: random.clone()? })
        };
        outcomes.as_chunks().0.iter().filter_map(of_player).collect()
    }
}
