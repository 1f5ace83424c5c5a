//! The exact engine on what other calculators cut short or give up on.

use std::path::Path;

use oddsmith::internals::engine::{Basis, Budget, Exact};
use oddsmith::{Contest, Rules};
use statrs::distribution::{Binomial, DiscreteCDF};
use statrs::function::factorial::binomial;

use crate::odds_of::{contest_in, engine_at, metric, solved, stray};
use crate::support::{Project, assert_says};

/// Some metrics of the exact odds, which must leave next to nothing unfollowed and fit a simulation.
fn exactly<const N: usize>(contest: &Contest, settings: &[(&str, &str)], metrics: [&str; N]) -> [f64; N] {
    let mut engine = engine_at(contest, settings);
    let exact = solved(&mut engine).unwrap();
    assert!(matches!(exact.basis, Basis::Exact { unresolved } if unresolved < 1e-12), "{:?}", exact.basis);
    assert_eq!(stray(&engine.simulate(1, 0..100_000).unwrap(), &exact), None);
    metrics.map(|name| metric(contest, &exact, name).unwrap())
}

#[track_caller]
fn assert_near(found: f64, known: f64) {
    assert!((found - known).abs() < 1e-9 * known.max(1.0), "{found} is not {known}");
}

#[test]
fn a_loop_that_can_return_to_the_same_state_is_followed_to_its_end() {
    let ruin = "contest ruin {
        let coins = 7
        while coins > 0 and coins < 20 { coins += d[-1, -1, 0, 1, 1, 1] }
        measure won = coins == 20
    }";
    let [won] = exactly(&contest_in(ruin).unwrap(), &[], ["won"]);
    let ratio: f64 = 2.0 / 3.0;
    assert_near(won, (1.0 - ratio.powi(7)) / (1.0 - ratio.powi(20)));
}

#[test]
fn ten_exploding_dice_keep_their_best_five() {
    let [mean] = exactly(&contest_in("contest c { measure x = 10d10!kh5 }").unwrap(), &[], ["x_mean"]);
    // The kept sum is, over each level, how many of the kept dice reach it.
    let reaching = |level: i32| {
        let chance = 0.1_f64.powi(level / 10) * f64::from(10 - level % 10) / 10.0;
        (0..5).map(|more_than| Binomial::new(chance, 10).unwrap().sf(more_than)).sum::<f64>()
    };
    assert_near(mean, (0..200).map(reaching).sum());
}

#[test]
fn a_count_of_100_exploding_dice_is_binomial() {
    let contest = contest_in("contest c { measure x = count(100d6! >= 9) }").unwrap();
    let [mean, sd] = exactly(&contest, &[], ["x_mean", "x_sd"]);
    assert_near(mean, 100.0 / 9.0);
    assert_near(sd, (100.0_f64 / 9.0 * 8.0 / 9.0).sqrt());
}

#[test]
fn thirty_dice_are_pushed_if_none_shows_a_six() {
    let push = "contest push {
        let p = 30d6
        if count(p == 6) == 0 { p = reroll(p in [2, 3, 4, 5]) }
        measure hits = count(p == 6)
        measure banes = count(p == 1)
    }";
    let [hits, banes] = exactly(&contest_in(push).unwrap(), &[], ["hits_mean", "banes_mean"]);
    // With no six, four dice in five are pushed, and a sixth of those come up as any one face.
    let gained = (5.0_f64 / 6.0).powi(30) * 30.0 * 0.8 / 6.0;
    assert_near(hits, 5.0 + gained);
    assert_near(banes, 5.0 + gained);
}

#[test]
fn a_large_pool_that_is_looked_at_twice_has_the_odds_of_each_look() {
    for look in ["highest(p, 7) + 0", "lowest(p, 7) + 0", "nth(p, 9)", "count(highest(p, 9) == 7)"] {
        let twice = format!("contest c {{ let p = 24d8; measure x = {look}; measure ones = count(p == 1) }}");
        let [mean, ones] = exactly(&contest_in(&twice).unwrap(), &[], ["x_mean", "ones_mean"]);
        let once = format!("contest c {{ measure x = {} }}", look.replace("(p,", "(24d8,"));
        assert_near(mean, exactly(&contest_in(&once).unwrap(), &[], ["x_mean"])[0]);
        assert_near(ones, 3.0);
    }
}

#[test]
fn the_middle_dice_of_a_large_pool_average_as_any_die_does() {
    let middle = contest_in("contest c { measure x = lowest(highest(21d12, 12), 3) + 0 }").unwrap();
    assert_near(exactly(&middle, &[], ["x_mean"])[0], 3.0 * 6.5);
}

#[test]
fn the_longest_straight_of_thirty_dice_is_found() {
    let straight = "contest c {
        let p = 30d10; let run = 0; let best = 0
        for face in 1..10 { run = if count(p == face) > 0 { run + 1 } else { 0 }; best = max(best, run) }
        measure is_whole = best == 10
    }";
    let [whole] = exactly(&contest_in(straight).unwrap(), &[], ["is_whole"]);
    // By inclusion and exclusion, over the faces that are missing.
    let term = |missing: u64| {
        (-1.0_f64).powi(missing as i32) * binomial(10, missing) * (1.0 - missing as f64 / 10.0).powi(30)
    };
    assert_near(whole, (0..10).map(term).sum());
}

#[test]
fn faces_that_are_drawn_to_fit_their_largest_set_have_the_odds_of_plain_ones() {
    let odds = |largest: &str| {
        let text = format!(
            "contest c {{ let p = (4 + d4)d6; let most = {largest}; let height = 0
            for face in 1..6 {{ if count(p == face) == most {{ height = face }} }}
            measure height = height * most; measure ones = count(p == 1) * most; measure top = highest(p, 2) - most }}"
        );
        exactly(
            &contest_in(&text).unwrap(),
            &[],
            ["height_mean", "height_sd", "ones_mean", "ones_sd", "top_sd"],
        )
    };
    let counts: Vec<_> = (1..=6).map(|face| format!("count(p == {face})")).collect();
    let by_hand = odds(&format!("max({})", counts.join(", ")));
    odds("largest_set(p)").into_iter().zip(by_hand).for_each(|(found, known)| assert_near(found, known));
}

#[test]
fn the_widest_set_of_thirty_dice_is_as_likely_to_be_any_face() {
    let text = "contest c { let p = 30d10; let widest = 0
        for face in 1..10 { if count(p == face) == largest_set(p) { widest += 1 } }
        measure widest = widest; measure has_tens = count(p == 10) == largest_set(p) }";
    let [widest, has_tens] = exactly(&contest_in(text).unwrap(), &[], ["widest_mean", "has_tens"]);
    assert_near(widest, 10.0 * has_tens);
}

#[test]
fn auto_tries_for_longer_when_there_is_one_situation() {
    let rules = "input k = 7\ncontest c { let a = d200; let b = d200; measure x = mod(a * b + d100, k) + mod(a, 2) * b }";
    let sweep = |values| format!("rules = 'g.rules'\ncontest = 'c'\nengine = 'auto'\n[grid]\nk = {values}");
    let project =
        Project::with(&[("g.rules", rules), ("one.toml", &sweep("[7]")), ("two.toml", &sweep("[7, 8]"))]);
    assert_says(&project.ok(&["odds", "g.rules"]), &["Exact odds."]);
    for (file, is_exact) in [("one.toml", true), ("two.toml", false)] {
        project.ok(&["run", file, "--out", &file[..3], "--no-report"]);
        assert_eq!(project.ok(&["table", &file[..3]]).contains("exact"), is_exact, "{file}");
    }
}

#[test]
fn a_fight_of_force_12_against_rating_32_is_within_the_budget() {
    let fight = Rules::load("barrier", Path::new("")).unwrap().contest("fight").unwrap();
    // The mage needs a 32 on a die for one success, so only the length of the fight is in doubt.
    let [lost, spread] =
        exactly(&fight, &[("force", "12"), ("rating", "32")], ["outcome_object_wins", "turns_sd"]);
    assert_near(lost, 1.0);
    assert!(spread > 1.0, "{spread}");
}

#[test]
fn past_its_budget_exact_refuses_and_auto_simulates_and_says_so() {
    let rules = "contest c {
        let a = d1000; let b = d1000; let c = d1000
        measure x = mod(a * b + c, 7); measure y = mod(a - b * c, 7); measure z = mod(a * c + b, 7)
    }";
    let too_many = engine_at(&contest_in(rules).unwrap(), &[]).exact(Budget::Quick).unwrap();
    assert!(matches!(too_many, Exact::TooBig(error) if error.to_string().contains("more work")));
    // Its work is known before it is done, so even the full budget is soon found too small.
    let project = Project::with(&[("big.rules", "contest c { measure x = mod(2d1000000, 7) }")]);
    let refusal = project.refused(&["odds", "big.rules", "--engine", "exact"]);
    assert_says(&refusal, &["too big for exact odds", "--engine simulate"]);
    assert_says(&project.ok(&["odds", "big.rules"]), &["Simulated", "too big", "100,000 contests"]);
}
