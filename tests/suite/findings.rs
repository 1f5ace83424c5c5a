//! Each kind of finding is planted in a small game and must be reported, and noise must not be.

use oddsmith::EngineChoice::{Exact, Simulate};
use oddsmith::Study;
use oddsmith::internals::analysis::FindingKind as Kind;

use crate::games::{BOTH_ENGINES, game, play};
use crate::support::assert_says;

/// Rules in which the chance to win is a whole percentage, worked out from `x`, `y` and `style`.
fn percentile(chance: &str) -> String {
    format!(
        "input x = 1\ninput y = 1\ninput style = \"a\" in [\"a\", \"b\", \"c\"]
         contest game {{\n measure win = d100 <= ({chance})\n measure other = d6 + x + y + int(style == \"a\")\n}}"
    )
}

/// Both engines must report exactly these kinds, and the first must say each of `words`.
#[track_caller]
fn assert_finds(rules: &str, sweep: &str, kinds: &[Kind], words: &[&str]) {
    for engine in BOTH_ENGINES {
        let results = play(&game(rules, sweep), engine, 1);
        let findings = Study::of(&results).unwrap().findings;
        let is_all = findings.len() == kinds.len()
            && kinds.iter().all(|&kind| findings.iter().any(|one| one.claim.kind() == kind));
        assert!(is_all, "{engine}: {findings:#?}");
        assert!(findings.is_sorted_by(|a, b| a.size >= b.size));
        let finding = findings.iter().find(|finding| finding.claim.kind() == kinds[0]).unwrap();
        assert_says(&format!("{} {}", finding.statement, finding.figures).replace('`', ""), words);
    }
}

#[test]
fn foregone_conclusions_are_counted_and_the_live_stretch_is_named() {
    let words = [
        "in 5 of 14 situations",
        "under 5% in 3 and over 95% in 2",
        "x is -2 to 0",
        "live where x is 1 to 9",
    ];
    assert_finds(
        &percentile("x * 10 + 1"),
        "[grid]\nx = \"-2..11\"",
        &[Kind::Foregone, Kind::BreakEven],
        &words,
    );
}

#[test]
fn a_break_even_point_lies_between_two_values() {
    let words = ["win crosses 50% between x 4 and 5"];
    assert_finds(&percentile("x * 10 + 5"), "[grid]\nx = \"1..8\"", &[Kind::BreakEven, Kind::Live], &words);
}

#[test]
fn a_cap_on_a_bonus_is_a_dead_zone() {
    let words = ["From 4 to 8, x makes no difference to win", "from 4 to 8"];
    assert_finds(&percentile("min(x, 4) * 8"), "[grid]\nx = \"1..8\"", &[Kind::DeadZone, Kind::Live], &words);
}

#[test]
fn an_axis_that_does_nothing_is_a_dead_zone_from_end_to_end() {
    let (sweep, words) = ("[grid]\nx = \"1..4\"\ny = \"1..3\"", ["y makes no difference to win"]);
    assert_finds(&percentile("x * 8"), sweep, &[Kind::DeadZone, Kind::Live], &words);
}

#[test]
fn a_gentle_slope_is_no_dead_zone() {
    assert_finds(&percentile("20 + x"), "[grid]\nx = \"1..20\"", &[Kind::Live], &[]);
}

#[test]
fn a_sudden_step_is_a_cliff() {
    let rules = percentile("8 + 2 * x + 25 * int(x >= 5)");
    assert_finds(
        &rules,
        "[grid]\nx = \"1..7\"",
        &[Kind::Cliff, Kind::Live],
        &["from 4 to 5, raises win by 2"],
    );
}

#[test]
fn a_leap_of_the_axis_is_no_cliff() {
    assert_finds(&percentile("8 + 2 * x"), "[grid]\nx = [1, 2, 3, 4, 19]", &[Kind::Live], &[]);
}

#[test]
fn a_smaller_die_that_does_better_is_an_inversion() {
    let rules = "input sides = 4\ncontest game { measure win = max(d(sides)!, d6!) >= 6 }";
    let sweep = "trials = 400_000\n[grid]\nsides = [4, 6, 8]";
    let words = ["more sides raises win, but going from 4 to 6 can lower it"];
    assert_finds(rules, sweep, &[Kind::Inversion, Kind::Live], &words);
}

#[test]
fn a_best_value_inside_the_range_is_named() {
    let rules = percentile("45 - 5 * abs(x - 3)");
    let words = ["win is highest at x = 3"];
    assert_finds(&rules, "[grid]\nx = \"1..7\"", &[Kind::BestInside, Kind::Live], &words);
}

#[test]
fn an_option_that_never_leads_is_named_and_one_that_sometimes_does_is_not() {
    let rules = percentile(
        "if style == \"a\" { 20 + 4 * x } else if style == \"b\" { 44 - 4 * x } else { 10 + 4 * x }",
    );
    let sweep = "[grid]\nstyle = [\"a\", \"b\", \"c\"]\nx = \"1..5\"";
    let results = play(&game(&rules, sweep), Simulate, 1);
    let findings = Study::of(&results).unwrap().findings;
    let beaten: Vec<_> =
        findings.iter().filter(|finding| finding.claim.kind() == Kind::NeverBetter).collect();
    assert_eq!(beaten.len(), 1);
    assert_eq!(beaten[0].statement, "style = c never makes `win` higher than a does.");
    assert!(!beaten[0].figures.contains("Also never"), "{}", beaten[0].figures);
}

#[test]
fn a_cap_on_turns_that_contests_run_into_is_named() {
    let rules = "const most = 5
        contest game {
          let turns = 0
          let won = false
          while not won and turns < most { turns += 1; won = d10 == 1 }
          measure won = won
          measure turns = turns
        }";
    assert_finds(
        rules,
        "",
        &[Kind::Cap, Kind::Live],
        &["the limit that most puts on a loop", "turns reaches 5 in 65."],
    );
    assert_finds(rules, "[set]\nmost = 200", &[Kind::Foregone], &[]);
}

#[test]
fn a_number_that_turns_can_pass_is_no_cap() {
    let rules = "const max_tries = 3\ninput extra = 0
        contest game {
          let turns = 0
          while turns < max_tries { turns += 1; if d2 == 1 { break } }
          measure hit = d4 == 1
          measure turns = turns + extra * d2
        }";
    assert_finds(rules, "[grid]\nextra = [0, 2]", &[Kind::DeadZone, Kind::Live], &[]);
}

#[test]
fn an_outcome_in_which_time_ran_out_is_a_cap_on_turns() {
    let rules = "contest game {
          let health = 3
          for turn in 1..4 { health -= int(d6 >= 4); if health <= 0 { break } }
          measure outcome = if health <= 0 { \"won\" } else { \"timed_out\" }
        }";
    assert_finds(
        rules,
        "",
        &[Kind::Cap, Kind::Live],
        &["the limit of a loop", "outcome is timed_out, as it can be only at that limit, in 6"],
    );
}

#[test]
fn effects_are_ranked_and_priced_in_points_of_the_finest_axis() {
    let sweep = game(&percentile("4 * x + 8 * y"), "[grid]\ny = \"1..3\"\nx = \"1..15\"");
    for engine in BOTH_ENGINES {
        let results = play(&sweep, engine, 1);
        let study = Study::of(&results).unwrap();
        let name = |dimension: usize| study.space.dimensions[dimension].name();
        let effects =
            study.effects.iter().map(|effect| (name(effect.dimension), (effect.size() * 100.0).round()));
        assert_eq!(effects.collect::<Vec<_>>(), [("x", 56.0), ("y", 16.0)]);
        let exchange = study.exchange.as_ref().unwrap();
        assert_eq!((name(exchange.currency), name(exchange.lists[0].dimension)), ("x", "y"));
        let points = exchange.lists[0].prices.iter().map(|price| (price.points * 4.0).round() / 4.0);
        assert_eq!(points.collect::<Vec<_>>(), [2.0, 4.0]);
    }
}

#[test]
fn an_axis_that_does_nothing_is_seldom_said_to_do_something() {
    for trials in [3, 2_000] {
        let grid = "[grid]\nx = \"1..6\"\ny = \"1..8\"\nstyle = [\"a\", \"b\", \"c\"]";
        let sweep = game(&percentile("14 * x"), &format!("trials = {trials}\n{grid}"));
        let is_fooled = |&seed: &u64| {
            let results = play(&sweep, Simulate, seed);
            let study = Study::of(&results).unwrap();
            let mut idle =
                study.effects.iter().filter(|effect| study.space.dimensions[effect.dimension].name() != "x");
            let moves = [Kind::Cliff, Kind::Inversion, Kind::BestInside, Kind::NeverBetter];
            assert!(trials < 100 || study.effects[0].is_real(), "the axis that matters is seen to");
            idle.any(|effect| effect.is_real())
                || study.findings.iter().any(|finding| moves.contains(&finding.claim.kind()))
        };
        let fooled = (1..=100).filter(is_fooled).count();
        assert!(fooled <= 5, "{fooled} of 100 seeds at {trials} trials");
    }
}

#[test]
fn too_few_trials_find_nothing() {
    let sweep = game(&percentile("min(x, 4) * 8"), "trials = 10\n[grid]\nx = \"1..8\"");
    assert!(Study::of(&play(&sweep, Simulate, 1)).unwrap().findings.is_empty());
    assert!(!Study::of(&play(&sweep, Exact, 1)).unwrap().findings.is_empty());
}
