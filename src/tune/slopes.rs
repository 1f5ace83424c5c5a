//! A linear model of how the readings follow the tuned values, fitted by secants.

use super::conditions::Reading;

const HALVINGS: usize = 24;
/// The model is solved in at most so many rounds, and about so many operations.
const MOST_ROUNDS: usize = 400;
const MOST_OPERATIONS: usize = 20_000_000;

/// For each tuned value, the change in every reading for one position up. Empty where it is not known.
pub struct Slopes(Vec<Vec<f64>>);

impl Slopes {
    pub fn unknown(values: usize) -> Self {
        Self(vec![Vec::new(); values])
    }

    /// From two points that differ only by `positions` in the value at `index`.
    pub fn learn(&mut self, index: usize, from: &[Reading], to: &[Reading], positions: f64) {
        self.0[index] = from.iter().zip(to).map(|(from, to)| (to.value - from.value) / positions).collect();
    }

    /// The move of one value, by at most `reach` positions, that brings the readings nearest the aim.
    pub fn best_move(&self, index: usize, readings: &[Reading], aim: f64, reach: (f64, f64)) -> Option<f64> {
        let slopes = Some(&self.0[index]).filter(|slopes| slopes.len() == readings.len())?;
        let gradient = |by: f64| {
            readings.iter().zip(slopes).map(|(one, slope)| slope * one.excess(slope * by, aim)).sum()
        };
        Some(nearest_minimum(gradient, 0.0, reach))
    }

    /// The same for all values at once, each within its `reaches`, so that one change may make up for
    /// another. It is a Gauss-Newton step, solved by coordinate descent with the rows scaled alike.
    pub fn best_moves(&self, readings: &[Reading], aim: f64, reaches: &[(f64, f64)]) -> Vec<f64> {
        let known = || self.0.iter().enumerate().filter(|(_, slopes)| slopes.len() == readings.len());
        let weight = |row: usize| match known().map(|(_, slopes)| slopes[row].powi(2)).sum::<f64>() {
            0.0 => 0.0,
            norm => 1.0 / norm,
        };
        let weights: Vec<f64> = (0..readings.len()).map(weight).collect();
        let (mut moves, mut changes) = (vec![0.0; self.0.len()], vec![0.0; readings.len()]);
        for _ in 0..(MOST_OPERATIONS / (HALVINGS * moves.len() * readings.len())).clamp(2, MOST_ROUNDS) {
            for (index, slopes) in known() {
                let gradient = |to: f64| {
                    let term = |(row, slope): (usize, &f64)| {
                        weights[row]
                            * slope
                            * readings[row].excess(changes[row] + slope * (to - moves[index]), aim)
                    };
                    slopes.iter().enumerate().map(term).sum()
                };
                let by = nearest_minimum(gradient, moves[index], reaches[index]) - moves[index];
                changes.iter_mut().zip(slopes).for_each(|(change, slope)| *change += slope * by);
                moves[index] += by;
            }
        }
        moves
    }
}

/// Of a convex function, by bisection of its gradient: the minimum from `low` to `high` that is nearest `start`.
fn nearest_minimum(gradient: impl Fn(f64) -> f64, start: f64, (low, high): (f64, f64)) -> f64 {
    let at_start = gradient(start);
    if at_start == 0.0 {
        return start;
    }
    let (mut falling, mut past) = (start, if at_start < 0.0 { high } else { low });
    for _ in 0..HALVINGS {
        let middle = falling.midpoint(past);
        *(if gradient(middle) * at_start > 0.0 { &mut falling } else { &mut past }) = middle;
    }
    past
}
