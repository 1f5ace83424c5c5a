//! The most even equilibrium of a symmetric zero-sum game.
//!
//! Such a game is worth 0, so a mix is an equilibrium just if no option has an edge against it. Those
//! mixes have no interior, which an interior-point method needs to be precise. But it does find one in
//! the middle of them, where each option is either picked or loses (Goldman and Tucker 1956). With the
//! losers left out, and the others held to an edge of exactly 0, a second program can find the most even.

use clarabel::algebra::CscMatrix;
use clarabel::solver::SupportedConeT::{NonnegativeConeT, ZeroConeT};
use clarabel::solver::{DefaultSettings, DefaultSolver, IPSolver, SolverStatus};

use crate::error::{Error, Result};

const TOLERANCE: f64 = 1e-12;
/// A smaller share is the solver's rounding.
const LEAST_SHARE: f64 = 1e-7;

/// `edges[a][b]` is what `a` gains against `b`, which `b` loses. An option stands for `sizes[a]` equal
/// ones, and the sum of the squares of their shares is made least.
pub(super) fn most_even_mix(edges: &[Vec<f64>], sizes: &[f64]) -> Result<Vec<f64>> {
    let largest = edges.iter().flatten().fold(f64::MIN_POSITIVE, |most, edge| edge.abs().max(most));
    let edges: Vec<Vec<f64>> =
        edges.iter().map(|row| row.iter().map(|edge| edge / largest).collect()).collect();
    let all: Vec<usize> = (0..edges.len()).collect();
    let middle = solve(&edges, &all, &[], &vec![0.0; all.len()])
        .ok_or_else(|| Error::new("the mix of a matchup could not be worked out"))?;
    let loss =
        |option: usize| -edges[option].iter().zip(&middle).map(|(edge, share)| edge * share).sum::<f64>();
    let picked: Vec<usize> = all.iter().copied().filter(|&option| middle[option] > loss(option)).collect();
    let weights: Vec<f64> = sizes.iter().map(|size| 1.0 / size).collect();
    // Equations that only rounding keeps from having a solution leave no choice to make.
    let mix = solve(&edges, &picked, &picked, &weights).unwrap_or(middle);
    let mix: Vec<f64> = mix.into_iter().map(|share| if share < LEAST_SHARE { 0.0 } else { share }).collect();
    let total: f64 = mix.iter().sum();
    Ok(mix.into_iter().map(|share| share / total).collect())
}

/// The mix of `picked` options with the least weighted sum of squares, against which `level` options
/// have no edge and no other has one above 0.
fn solve(edges: &[Vec<f64>], picked: &[usize], level: &[usize], weights: &[f64]) -> Option<Vec<f64>> {
    let count = picked.len();
    let edges_of = |option: usize| picked.iter().map(|&other| edges[option][other]).collect::<Vec<f64>>();
    let only = |at: usize, value: f64| {
        (0..count).map(|own| if own == at { value } else { 0.0 }).collect::<Vec<f64>>()
    };
    let mut rows = vec![vec![1.0; count]];
    rows.extend(level.iter().map(|&option| edges_of(option)));
    rows.extend((0..edges.len()).filter(|option| !level.contains(option)).map(edges_of));
    rows.extend((0..count).map(|at| only(at, -1.0)));
    let limits: Vec<f64> = (0..rows.len()).map(|row| if row == 0 { 1.0 } else { 0.0 }).collect();
    let cones = [ZeroConeT(1 + level.len()), NonnegativeConeT(rows.len() - 1 - level.len())];
    let squares: Vec<Vec<f64>> = (0..count).map(|at| only(at, weights[picked[at]])).collect();
    let settings = DefaultSettings {
        verbose: false,
        tol_feas: TOLERANCE,
        tol_gap_abs: TOLERANCE,
        tol_gap_rel: TOLERANCE,
        reduced_tol_feas: LEAST_SHARE,
        ..DefaultSettings::default()
    };
    let (squares, rows) = (CscMatrix::from(&squares), CscMatrix::from(&rows));
    let mut solver =
        DefaultSolver::new(&squares, &vec![0.0; count], &rows, &limits, &cones, settings).ok()?;
    solver.solve();
    let mut mix = vec![0.0; edges.len()];
    picked.iter().zip(&solver.solution.x).for_each(|(&option, &share)| mix[option] = share);
    matches!(solver.solution.status, SolverStatus::Solved | SolverStatus::AlmostSolved).then_some(mix)
}
