//! Random games of pieces, groups and decks.

mod brute_force;
mod game;
mod written;

use oddsmith::internals::engine::{BATCH, Dice};
use proptest::prelude::*;

use super::{check_odds, config, measures_of};
use crate::odds_of::{contest_in, engine_at};

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn every_engine_agrees_with_brute_force(game in game::game()) {
        let plays = brute_force::every_play(&game, 3_000).ok_or(TestCaseError::reject("too large"))?;
        let contest = contest_in(&game.to_string())?;
        let mut engine = engine_at(&contest, &[]);
        for seed in 0..12 {
            let story = engine.explain(&Dice::Seeded(seed));
            let measures = story.as_ref().ok().map(measures_of);
            let is_possible = plays.iter().any(|play| play.measures == measures);
            prop_assert!(is_possible, "explain alone gives {:?} {:?}", measures, story.err());
        }
        check_odds(&contest, &mut engine, &plays, 5_000)?;
        check_odds(&contest, &mut engine, &plays, BATCH)?;
    }
}
