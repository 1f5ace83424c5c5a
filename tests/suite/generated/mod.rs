//! Random games, on which all three engines must agree with brute force.

mod brute_force;
mod choices;
mod fraction;
mod game;
mod open_ended;
mod pieces;
mod ways;

use std::collections::BTreeMap;

use oddsmith::Contest;
use oddsmith::internals::engine::{BATCH, Dice, Engine, Story};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use self::brute_force::every_play;
use self::ways::Play;
use crate::odds_of::{contest_in, engine_at, out_of_bounds, solved, stray};

fn config(cases: u32) -> Config {
    let from_environment = Config::default();
    let is_asked = std::env::var_os("PROPTEST_CASES").is_some();
    let usual = Config { cases, rng_seed: RngSeed::Fixed(1), ..from_environment.clone() };
    Config {
        failure_persistence: None,
        max_global_rejects: 1 << 20,
        ..if is_asked { from_environment } else { usual }
    }
}

fn measures_of(story: &Story) -> BTreeMap<String, i64> {
    story.measures.iter().map(|(name, value)| (name.clone(), value.number().unwrap() as i64)).collect()
}

fn check_explain(engine: &mut Engine, plays: &[Play]) -> Result<(), TestCaseError> {
    for play in plays.iter().step_by(1 + plays.len() / 4) {
        let story = engine.explain(&Dice::Given(play.rolls.clone()));
        let measures = story.as_ref().ok().map(measures_of);
        prop_assert_eq!(&measures, &play.measures, "with the dice {:?}: {:?}", play.rolls, story.err());
    }
    Ok(())
}

fn check_odds(
    contest: &Contest,
    engine: &mut Engine,
    plays: &[Play],
    trials: u64,
) -> Result<(), TestCaseError> {
    let failing: f64 = plays.iter().filter(|play| play.measures.is_none()).map(|play| play.chance).sum();
    let (exact, simulated) = (solved(engine), engine.simulate(1, 0..trials));
    if failing > 0.0 {
        prop_assert!(
            exact.is_err() && (simulated.is_err() || failing < 0.005),
            "an error with chance {} was missed",
            failing
        );
        return Ok(());
    }
    let (exact, simulated) = (exact?, simulated?);
    for (measure, histogram) in contest.measures().iter().zip(&exact.measures) {
        let mut expected = BTreeMap::<i64, f64>::new();
        for play in plays {
            match play.measures.as_ref().and_then(|measures| measures.get(&measure.name)) {
                Some(&value) => *expected.entry(value).or_default() += play.chance,
                None => prop_assert!(!measure.always, "{} is not always reached", measure.name),
            }
        }
        let found: Vec<_> = histogram.bins.iter().map(|bin| (bin.low as i64, bin.weight)).collect();
        let is_equal = found.len() == expected.len()
            && found.iter().zip(&expected).all(|(a, b)| a.0 == *b.0 && (a.1 - b.1).abs() < 1e-12);
        prop_assert!(is_equal, "{} is {:?}, not {:?}", measure.name, found, expected);
    }
    prop_assert_eq!(out_of_bounds(&simulated, &exact, 0.0), None);
    prop_assert_eq!(stray(&simulated, &exact), None);
    Ok(())
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn every_engine_agrees_with_brute_force(game in game::game()) {
        let plays = every_play(&game, 3_000).ok_or(TestCaseError::reject("too many ways for the dice to fall"))?;
        let contest = contest_in(&game.to_string())?;
        let mut engine = engine_at(&contest, &[]);
        check_explain(&mut engine, &plays)?;
        // Less than a batch is compiled in another way.
        check_odds(&contest, &mut engine, &plays, 5_000)?;
        check_odds(&contest, &mut engine, &plays, BATCH)?;
    }
}
