//! A game solved again, with some options forbidden.

use super::BestPlay;
use super::solver::Solver;
use crate::error::Result;

pub struct Restricted<'a> {
    best_play: &'a BestPlay,
    solver: Solver<'a>,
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
        let solver = Solver::solve(&self.game, Some(allowed)).map_err(|unsolved| self.error(unsolved))?;
        Ok(Restricted { best_play: self, solver })
    }
}

impl Restricted<'_> {
    pub fn value(&self) -> Result<f64> {
        Ok(self.solver.value().map_err(|unsolved| self.best_play.error(unsolved))? / self.best_play.measured)
    }

    /// How often a contest comes to each situation of these choices, one after the other.
    pub fn visits(mut self, choices: impl Iterator<Item = usize>) -> Result<Vec<f64>> {
        let visits = self.solver.visits().map_err(|unsolved| self.best_play.error(unsolved))?;
        let (mut all, reached): (_, Vec<usize>) = (Vec::new(), self.best_play.reached().collect());
        for choice in choices {
            all.extend(self.best_play.nodes[reached[choice]].iter().map(|own| visits[own.node as usize]));
        }
        Ok(all)
    }
}
