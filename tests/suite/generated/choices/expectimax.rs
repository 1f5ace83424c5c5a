//! Best play by brute force: the whole tree of a game, with an average at each roll and the best branch at
//! each choice. Each node is played from the start, so a chooser knows just what came before him.

use super::game::Game;
use super::table::{Cell, Fork, Measures, Stop};

pub struct Solution {
    pub value: f64,
    /// Every way to play, if each player takes the first of his best options.
    pub plays: Vec<(f64, Measures)>,
    /// Whether best play comes to equal options that have no first, and so may give other plays.
    pub is_open: bool,
    pub has_chosen: bool,
}

/// `None` if the tree has more than `nodes`, or a number grows too large.
pub fn solve(game: &Game, cell: Cell, mut nodes: usize) -> Option<Solution> {
    after(game, cell, &[], &mut nodes)
}

fn after(game: &Game, cell: Cell, path: &[usize], nodes: &mut usize) -> Option<Solution> {
    *nodes = nodes.checked_sub(1)?;
    let mut table = game.table(cell, path);
    let fork = match game.contest.on(&mut table) {
        Err(Stop::TooLarge) => return None,
        Err(Stop::Fork(fork)) => fork,
        _ => {
            let (value, has_chosen) = (table.measures["goal"], table.has_chosen);
            return Some(Solution { value, plays: vec![(1.0, table.measures)], is_open: false, has_chosen });
        }
    };
    let (Fork::Chance(ways) | Fork::Choice { options: ways, .. }) = fork;
    let branches = (0..ways).map(|way| after(game, cell, &[path, &[way]].concat(), nodes));
    let branches = branches.collect::<Option<Vec<_>>>()?;
    Some(match fork {
        Fork::Chance(_) => average(branches),
        Fork::Choice { player, has_order, .. } => best(branches, game.wants_highest[player], has_order),
    })
}

fn average(branches: Vec<Solution>) -> Solution {
    let share = 1.0 / branches.len() as f64;
    Solution {
        value: branches.iter().map(|branch| share * branch.value).sum(),
        is_open: branches.iter().any(|branch| branch.is_open),
        has_chosen: branches.iter().any(|branch| branch.has_chosen),
        plays: branches
            .into_iter()
            .flat_map(|branch| branch.plays)
            .map(|(chance, measures)| (share * chance, measures))
            .collect(),
    }
}

fn best(mut branches: Vec<Solution>, wants_highest: bool, has_order: bool) -> Solution {
    let worth = |branch: &Solution| if wants_highest { branch.value } else { -branch.value };
    let most = branches.iter().map(worth).fold(f64::MIN, f64::max);
    branches.retain(|branch| worth(branch) > most - 1e-10);
    let mut first = branches.remove(0);
    first.is_open |= !has_order && branches.iter().any(|other| other.is_open || other.plays != first.plays);
    first
}
