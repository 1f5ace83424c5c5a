//! A game solved again, with some options forbidden.

use super::game::Game;
use super::graph::END;
use super::solver::{Solver, value_of};
use super::{BestPlay, MOST_WORK};
use crate::engine::dice::Meter;
use crate::engine::exact::components::Node;
use crate::error::Result;

pub struct Restricted<'a> {
    best_play: &'a BestPlay,
    game: Game,
    /// For each node of the whole game.
    places: Vec<Node>,
    values: Vec<f64>,
    taken: Vec<u32>,
}

impl BestPlay {
    /// At each of these choices only what `allows` may be taken, by situation and position in the menu. Where it
    /// allows none, all may.
    pub fn restricted(
        &self,
        choices: impl Iterator<Item = (usize, impl Fn(usize, usize) -> bool)>,
    ) -> Result<Restricted<'_>> {
        let (mut allowed, reached): (_, Vec<usize>) =
            (vec![true; self.game.branch_count()], self.reached().collect());
        for (choice, allows) in choices {
            for (situation, placed) in self.nodes[reached[choice]].iter().enumerate() {
                let options = self.menus.get(placed.menu).codes.len();
                let (own, mut any) = (&mut allowed[placed.first_branch as usize..][..options], false);
                for (option, own) in own.iter_mut().enumerate() {
                    *own = allows(situation, option);
                    any |= *own;
                }
                if !any {
                    own.fill(true);
                }
            }
        }
        let (game, places) = self.game.within(&allowed);
        let Solver { values, taken, .. } = Solver::solve(&game).map_err(|unsolved| self.error(unsolved))?;
        Ok(Restricted { best_play: self, game, places, values, taken })
    }
}

impl Restricted<'_> {
    pub fn value(&self) -> Result<f64> {
        let value = value_of(&self.game, &self.values).map_err(|unsolved| self.best_play.error(unsolved))?;
        Ok(value / self.best_play.measured)
    }

    /// How often a contest comes to each situation of these choices, one after the other.
    pub fn visits(self, choices: impl Iterator<Item = usize>) -> Result<Vec<f64>> {
        let Self { best_play, game, places, values, taken } = self;
        let visits = Solver::with_solution(&game, values, taken, Meter::new(MOST_WORK)).visits();
        let mut visits = visits.map_err(|unsolved| best_play.error(unsolved))?;
        visits[END as usize] = 0.0;
        let (mut all, reached): (_, Vec<usize>) = (Vec::new(), best_play.reached().collect());
        for choice in choices {
            all.extend(
                best_play.nodes[reached[choice]].iter().map(|own| visits[places[own.node as usize] as usize]),
            );
        }
        Ok(all)
    }
}
