//! Pig for two by value iteration, as one would write it by hand. It prints the first player's chance.
//!
//! The game is the same for both players, so one table serves both: half of what the rules as written have.
//! Usage: `value_iteration plain` or `value_iteration pairs`

const GOAL: usize = 100;
/// An iteration ends when no chance moves by this much.
const SETTLED: f64 = 1e-9;

/// The chance of the player to move, by his score, the other's, and the pot. Past the goal it is 1.
struct Chances(Vec<[f64; GOAL + 6]>);

impl Chances {
    fn new() -> Self {
        let row = |at: usize| std::array::from_fn(|pot| f64::from(at / GOAL + pot >= GOAL));
        Self((0..GOAL * GOAL).map(row).collect())
    }

    /// Works out each pot anew, in place and from the largest down. Gives the greatest move.
    fn update(&mut self, ours: usize, theirs: usize) -> f64 {
        let busted = 1.0 - self.0[theirs * GOAL + ours][0];
        let mut moved = 0.0_f64;
        for pot in (0..GOAL - ours).rev() {
            let banked = if pot > 0 { 1.0 - self.0[theirs * GOAL + ours + pot][0] } else { 0.0 };
            let pots = &mut self.0[ours * GOAL + theirs];
            let rolled = (busted + pots[pot + 2..=pot + 6].iter().sum::<f64>()) / 6.0;
            let best = rolled.max(banked);
            moved = moved.max((best - pots[pot]).abs());
            pots[pot] = best;
        }
        moved
    }

    /// Goes over the whole table again and again, from the highest scores down.
    fn solve_plainly(&mut self) {
        let mut pass =
            || (0..GOAL * GOAL).rev().map(|at| self.update(at / GOAL, at % GOAL)).fold(0.0, f64::max);
        while pass() >= SETTLED {}
    }

    /// Scores never fall, so each pair of them is settled before any lower one is looked at.
    fn solve_by_pairs(&mut self) {
        for high in (0..GOAL).rev() {
            for low in (0..=high).rev() {
                while self.update(high, low).max(self.update(low, high)) >= SETTLED {}
            }
        }
    }
}

fn main() {
    let mut chances = Chances::new();
    match std::env::args().nth(1).as_deref() {
        Some("plain") => chances.solve_plainly(),
        Some("pairs") => chances.solve_by_pairs(),
        _ => panic!("name a method: plain or pairs"),
    }
    println!("{}", chances.0[0][0]);
}
