//! Figures that rest on the unlikeliest contests are right, or bounded, or not given.

use oddsmith::{Answers, Verdict};
use serde_json::Value;

use crate::support::{Project, assert_says, values};

const MARTINGALE: &str = "contest c { let stake = 1.0; let gain = 0.0
    for i in 1..50 { if d2 == 1 { gain += stake; break }
    gain -= stake; stake = stake * 2 }
    measure gain = gain }";
const TWENTIES: &str = "contest c { let prize = 1.0; let i = 0
    while i < 20 and d20 == 20 { prize = prize * 20; i += 1 }
    measure prize = prize; measure run = i }";
const DOUBLING: &str = "contest c { let pay = 1.0; while d2 == 1 { pay = pay * 2 }; measure pay = pay }";

fn metrics(rules: &str) -> Value {
    let project = Project::with(&[("game.rules", rules)]);
    let odds = project.run(&["odds", "game.rules", "--json"]).exits(0).json();
    assert_eq!(odds["engine"], "exact");
    odds["metrics"].clone()
}

fn of_roll(roll: &str) -> Value {
    metrics(&format!("contest c {{ measure x = {roll} }}"))
}

#[track_caller]
fn assert_near(found: &Value, known: f64) {
    let found = found.as_f64().unwrap_or_else(|| panic!("no figure is given, where it is {known}"));
    assert!((found - known).abs() <= 1e-9 * known.abs(), "{found} is not {known}");
}

/// A sweep of `x`, with these lines after its rules.
fn sweep(x: &str, lines: &str) -> Project {
    let rules = format!("input n = 5\ncontest c {{ measure x = {x} }}");
    Project::with(&[("g.rules", &rules), ("s.toml", &format!("rules = 'g.rules'\ncontest = 'c'\n{lines}"))])
}

/// The exit status and output of `check`. The report of a run must give the same verdict.
fn verdict(x: &str, engine: &str, metric: &str, claim: &str) -> (i32, String) {
    let project =
        sweep(x, &format!("engine = '{engine}'\n[[expect]]\nname = 'It'\nmetric = '{metric}'\n{claim}"));
    let checked = project.run(&["check", "s.toml"]);
    project.ok(&["run", "s.toml", "--out", "out"]);
    let stored = Verdict::all_of(&project.results("out")).unwrap();
    assert_eq!(stored[0].holds(), checked.status == Some(0), "{stored:?} {checked:?}");
    (checked.status.unwrap(), checked.stdout)
}

#[test]
fn a_mean_that_unlikely_contests_carry_is_right() {
    assert_near(&metrics(MARTINGALE)["gain_mean"], 0.0);
    let twenties = metrics(TWENTIES);
    assert_near(&twenties["prize_mean"], 20.0);
    assert_near(&twenties["run_max"], 20.0);
}

#[test]
fn an_infinite_mean_is_not_given() {
    let doubling = metrics(DOUBLING);
    for metric in ["pay_mean", "pay_mean_low", "pay_mean_high", "pay_sd", "pay_max"] {
        assert!(doubling[metric].is_null(), "{metric} is {}", doubling[metric]);
    }
    assert_near(&doubling["pay_p90"], 8.0);
    assert_says(&Project::with(&[("g.rules", DOUBLING)]).ok(&["odds", "g.rules"]), &["mean not known"]);
}

#[test]
fn a_run_says_which_means_it_does_not_give_and_finds_nothing_by_them() {
    let rules =
        "input n = 2\ncontest c { let pay = 1.0; while d(n) == 1 { pay = pay * 3 }; measure pay = pay }";
    let lines = "engine = 'exact'\n[grid]\nn = [2, 5, 10]\n[[find]]\nmetric = 'pay_mean'\nalong = 'n'\nbest = 'highest'";
    let project = sweep("1", lines);
    project.write("g.rules", rules);
    let ran = project.run(&["run", "s.toml", "--out", "out"]).exits(0);
    assert_says(
        &(ran.stdout + &ran.stderr),
        &["some means are not given", "undecided", "too unlikely to follow"],
    );
    let means = values(&project.results("out"), "pay_mean");
    assert!(means[0].is_none() && (means[1].unwrap() - 2.0).abs() < 1e-9, "{means:?}");
}

#[test]
fn a_stake_that_grows_more_slowly_than_its_chance_falls_has_its_mean() {
    // With the chance q of going on, the mean of g to the number of passes is (1 - q) / (1 - q g).
    assert_near(&metrics(&DOUBLING.replace("d2", "d6"))["pay_mean"], 1.25);
    assert_near(&metrics(&DOUBLING.replace("* 2", "* 1.05"))["pay_mean"], 0.5 / 0.475);
    // A whole number overflows far down, which is no error.
    let whole = metrics(&DOUBLING.replace("d2", "d6").replace("1.0", "1"));
    assert_near(&whole["pay_mean"], 1.25);
}

#[test]
fn sums_and_ratios_of_endless_rolls_have_their_mean_and_sd() {
    let (die, half) = (of_roll("d6!"), of_roll("d6! * 0.5"));
    assert_near(&die["x_mean"], 4.2);
    assert_near(&die["x_sd"], 10.64_f64.sqrt());
    assert_near(&half["x_sd"], 10.64_f64.sqrt() / 2.0);
    let streak = metrics(
        "contest c { let turns = 1; let gold = 0.25
        while d2 == 1 { turns += 1; gold += 0.25 }
        measure turns = turns; measure gold = gold; measure pace = 1.0 / turns }",
    );
    assert_near(&streak["turns_min"], 1.0);
    assert_near(&streak["gold_sd"], 2.0_f64.sqrt() / 4.0);
    assert_near(&streak["pace_mean"], 2.0_f64.ln());
}

#[test]
fn a_measure_that_only_unlikely_contests_reach_has_its_figures() {
    let rare = metrics("contest c { let n = 0; while d2 == 1 { n += 1 }; if n >= 70 { measure x = n } }");
    assert_near(&rare["x_share"], 0.5_f64.powi(70));
    assert_near(&rare["x_mean"], 71.0);
    assert_near(&rare["x_min"], 70.0);
}

#[test]
fn a_far_explosion_is_not_impossible() {
    assert!(of_roll("d6! > 300")["x_high"].as_f64() >= Some(6.0_f64.powi(-50)));
    assert_eq!(of_roll("count(3d6! >= 1)")["x_min"], 3.0);
}

#[test]
fn an_exact_extreme_is_the_true_one_or_is_not_given() {
    let exploding = of_roll("d6!");
    assert!(exploding["x_min"] == 1.0 && exploding["x_max"].is_null());
    for (roll, least, most) in
        [("200d6", 200.0, 1200.0), ("1000d6kh3", 3.0, 18.0), ("count(999d6 == 6)", 0.0, 999.0)]
    {
        let many = of_roll(roll);
        assert!(many["x_min"] == least && many["x_max"] == most, "{roll}: {many}");
    }
}

#[test]
fn an_expectation_of_an_extreme_holds_only_if_it_is_proved() {
    for engine in ["exact", "simulate"] {
        let (status, said) = verdict("d6!", engine, "x_max", "at_most = 400");
        assert_eq!(status, 1, "{said}");
        assert_says(&said, &["no bound"]);
        assert_eq!(verdict("min(d6!, 400)", engine, "x_max", "at_most = 400").0, 0);
        assert_eq!(verdict("d6!", engine, "x_max", "at_least = 13").0, 0);
        assert_eq!(verdict("30d6", engine, "x_min", "at_least = 30").0, 0);
        assert_eq!(verdict("30d6", engine, "x_min", "at_least = 31").0, 1);
    }
    let (status, said) = verdict("10d6", "simulate", "x_max", "at_most = 59");
    assert_eq!(status, 1, "{said}");
    assert_says(&said, &["up to 60"]);
}

#[test]
fn a_rare_event_is_not_equal_to_an_impossible_one() {
    let finds = ["falls_to = 0", "falls_to = 1e-12", "best = 'lowest'"].iter().enumerate();
    let finds: String = finds
        .map(|(i, goal)| format!("[[find]]\nname = 'f{i}'\nmetric = 'x'\nalong = 'n'\n{goal}\n"))
        .collect();
    let project = sweep("count((n)d6 == 6) == n", &format!("engine = 'exact'\n[grid]\nn = '5..16'\n{finds}"));
    project.ok(&["run", "s.toml", "--out", "out"]);
    let results = project.results("out");
    let found = Answers::of(&results).unwrap().finds;
    let answers = found.iter().map(|found| found.answers(results.description()).next().unwrap().position);
    assert_eq!(answers.collect::<Vec<_>>(), [None, Some(11), Some(11)]);
    assert_eq!(verdict("12d6 == 12", "exact", "x", "at_most = 0").0, 1);
    assert_eq!(verdict("30d6 > 30", "exact", "x", "at_least = 1").0, 1);
    assert_eq!(verdict("d20 >= 11", "exact", "x", "between = [0.5, 0.5]").0, 0);
}

#[test]
fn a_simulation_does_not_call_a_measure_constant_for_want_of_a_rare_roll() {
    let project = sweep("if 20d6 == 120 { 1e20 } else { 0.0 }", "");
    project.ok(&["run", "s.toml", "--out", "out", "--no-report"]);
    let results = project.results("out");
    assert_eq!(values(&results, "x_mean"), [Some(0.0)]);
    assert_eq!(results.estimates(0).unwrap()[0].unwrap().interval(), None);
}

#[test]
fn figures_near_nothing_are_shown_as_what_they_are() {
    let project = Project::with(&[]);
    assert_says(
        &project.ok(&["odds", "10d6 == 60", "--engine", "simulate"]),
        &["under 1 in 26,000", ">99.996%"],
    );
    assert_says(&project.ok(&["odds", "3d6 - 3d6"]), &["mean 0,"]);
    let project = sweep("count((n)d6 == 6) == n", "engine = 'exact'\n[grid]\nn = '5..7'");
    project.ok(&["run", "s.toml", "--out", "out"]);
    assert_says(&project.ok(&["table", "out", "--format", "md"]), &["0.013%", "0.0021%", "1 in 279,936"]);
}
