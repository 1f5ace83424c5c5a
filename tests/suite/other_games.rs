//! Games that Oddsmith was not built for, against odds that are worked out here by other means.

use oddsmith::Rules;
use statrs::distribution::{Binomial, Discrete};

use crate::odds_of::{engine_at, metric, solved, stray};
use crate::support::repository;

/// Holds the exact engine to some metrics' values, and simulation to the exact engine.
#[track_caller]
fn check(game: &str, contest: &str, settings: &[(&str, &str)], known: &[(&str, f64)]) {
    let rules = Rules::load(&format!("{game}.rules"), &repository("tests/fixtures/games")).unwrap();
    let contest = rules.contest(contest).unwrap();
    let mut engine = engine_at(&contest, settings);
    let exact = solved(&mut engine).unwrap();
    for &(name, known) in known {
        let found = metric(&contest, &exact, name).unwrap();
        assert!((found - known).abs() < 1e-9, "{name} is {found}, not {known}");
    }
    assert_eq!(stray(&engine.simulate(1, 0..100_000).unwrap(), &exact), None);
}

#[test]
fn blades_in_the_dark_takes_the_best_die_and_fills_a_clock() {
    let none = [("result_critical", 0.0), ("result_full", 1.0 / 36.0), ("result_bad", 0.75)];
    check("blades", "action", &[("dice", "0")], &none);
    let three = [("result_critical", 16.0 / 216.0), ("result_full", 75.0 / 216.0), ("result_bad", 0.125)];
    check("blades", "action", &[("dice", "3")], &three);
    // One die fills the clock in two successes, or four rolls on average; five rolls in six have a consequence.
    check("blades", "score", &[("dice", "1")], &[("consequences_mean", 4.0 * 5.0 / 6.0)]);
}

#[test]
fn ironsworn_sets_one_score_against_two_dice() {
    // The squares of 2 to 7, the faces of a d10 that each score beats, add up to 139.
    let plain = [("result_strong_hit", 139.0 / 600.0), ("result_miss", 199.0 / 600.0), ("matched", 0.1)];
    check("ironsworn", "move", &[], &plain);
    check("ironsworn", "move", &[("momentum", "10")], &[("result_strong_hit", 0.81)]);
    check("ironsworn", "move", &[("momentum", "-6")], &[("result_strong_hit", (139.0 - 49.0 + 1.0) / 600.0)]);
}

#[test]
fn craps_has_its_house_edge_whatever_the_odds_bet() {
    let known = [("won", 244.0 / 495.0), ("gain_mean", -7.0 / 495.0), ("rolls_mean", 557.0 / 165.0)];
    check("craps", "pass", &[], &known);
    check("craps", "pass", &[("odds", "5")], &known);
}

#[test]
fn warhammer_feeds_each_pool_from_the_one_before() {
    let unsaved = Binomial::new(7.0 / 9.0 * 0.5 * 0.5, 6).unwrap();
    let slain = (0..=6).map(|count| unsaved.pmf(count) * (count / 2).min(2) as f64).sum();
    let settings = [("models", "2"), ("rerolls_ones", "true")];
    check("warhammer", "volley", &settings, &[("unsaved_mean", 6.0 * 7.0 / 36.0), ("slain_mean", slain)]);
}
