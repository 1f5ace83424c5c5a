//! Random games with choices. The solver must find their value, and every engine must play its strategy.

mod endless;
mod expectimax;
mod expressions;
mod game;
mod statements;
mod table;

use oddsmith::internals::engine::{BATCH, Dice, Engine, Histogram, Tally};
use oddsmith::{Contest, Value};
use proptest::prelude::*;
use proptest::sample::select;

use self::expectimax::Solution;
use self::table::{Cell, Measures};
use super::config;
use crate::odds_of::{contest_in, engine_at, move_to, out_of_bounds, solved, stray};

fn styles() -> impl Strategy<Value = [&'static str; 2]> {
    let style = || select(&["best", "best", "best", "best", "habit", "random"][..]);
    [style(), style()]
}

fn is_near(found: f64, known: f64) -> bool {
    (found - known).abs() <= 1e-9 * known.abs().max(1.0)
}

fn number(value: &Value) -> f64 {
    value.number().unwrap_or(f64::from(*value == Value::Truth(true)))
}

fn mean(histogram: &Histogram) -> f64 {
    histogram.bins.iter().map(|bin| bin.low * bin.weight).sum()
}

/// The solver and the exact engine give this value, and a simulation agrees with the exact odds.
fn check_value(
    contest: &Contest,
    engine: &mut Engine,
    value: f64,
    trials: u64,
) -> Result<Tally, TestCaseError> {
    let best = engine.best_play()?;
    prop_assert!(is_near(best.value(), value), "the solver gives {}, not {value}", best.value());
    prop_assert!(best.doubt() <= 1e-9 * value.abs().max(1.0), "the doubt is {}", best.doubt());
    let (exact, simulated) = (solved(engine)?, engine.simulate(1, 0..trials)?);
    let found = mean(&exact.measures[contest.goal().unwrap()]);
    prop_assert!(is_near(found, value), "the exact engine gives {found}, not {value}");
    prop_assert_eq!(stray(&simulated, &exact), None);
    prop_assert_eq!(out_of_bounds(&simulated, &exact, 0.0), None);
    Ok(exact)
}

/// Every measure has the odds that come of taking the first of equal options.
fn check_plays(contest: &Contest, exact: &Tally, plays: &[(f64, Measures)]) -> Result<(), TestCaseError> {
    for (measure, histogram) in contest.measures().iter().zip(&exact.measures) {
        let taken =
            || plays.iter().filter_map(|(chance, measures)| Some((chance, *measures.get(&*measure.name)?)));
        let chance_of = |value| taken().filter(|taken| is_near(taken.1, value)).map(|taken| taken.0).sum();
        let is_equal = is_near(histogram.weight(), taken().map(|taken| taken.0).sum())
            && histogram.bins.iter().all(|bin| is_near(bin.weight, chance_of(bin.low)));
        prop_assert!(is_equal, "{} is {:?}, not {:?}", measure.name, histogram.bins, Vec::from_iter(taken()));
    }
    Ok(())
}

fn check_stories(engine: &mut Engine, solution: &Solution) -> Result<(), TestCaseError> {
    for seed in 0..6 {
        let told = engine.explain(&Dice::Seeded(seed))?.measures;
        let is_told = |measures: &Measures| {
            measures.len() == told.len()
                && told.iter().all(|(name, value)| {
                    measures.get(&**name).is_some_and(|&known| is_near(number(value), known))
                })
        };
        let is_possible = solution.is_open || solution.plays.iter().any(|(_, measures)| is_told(measures));
        prop_assert!(is_possible, "with seed {seed}, explain alone gives {told:?}");
    }
    Ok(())
}

fn cell() -> impl Strategy<Value = Cell> {
    (4..8i64, styles()).prop_map(|(k, styles)| Cell { k, styles })
}

proptest! {
    #![proptest_config(config(300))]

    /// One engine plays both cells, and so must not carry a strategy over from the first.
    #[test]
    fn every_engine_plays_as_well_as_expectimax_and_no_better(game in game::game(), cells in [cell(), cell()]) {
        let solve = |cell| expectimax::solve(&game, cell, 3_000).filter(|solution| solution.has_chosen);
        let solutions: Option<Vec<_>> = cells.into_iter().map(solve).collect();
        let solutions = solutions.ok_or(TestCaseError::reject("too large, or with no choice"))?;
        let contest = contest_in(&game.to_string())?;
        let mut engine = engine_at(&contest, &[]);
        // Less than a batch is compiled in another way.
        let trials = [2_000, if cells[0].k == 4 { BATCH } else { 2_000 }];
        for ((Cell { k, styles: [red, blue] }, solution), trials) in cells.into_iter().zip(solutions).zip(trials) {
            move_to(&mut engine, &contest, &[("k", &k.to_string()), ("red", red), ("blue", blue)]);
            let exact = check_value(&contest, &mut engine, solution.value, trials)?;
            if !solution.is_open {
                check_plays(&contest, &exact, &solution.plays)?;
            }
            check_stories(&mut engine, &solution)?;
        }
    }
}
