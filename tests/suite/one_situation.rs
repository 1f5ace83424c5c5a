//! The commands `odds`, `explain` and `describe`.

use std::path::Path;

use oddsmith::internals::lang::Allowed;
use oddsmith::{Kind, Rules};
use serde_json::{Value, json};

use crate::games::squeezed;
use crate::support::{Project, assert_says};

/// Runs a command, whose words have single spaces between them, beside `duel.rules`.
fn run(command: &str) -> crate::support::Ran {
    Project::duel("").run(&command.split(' ').collect::<Vec<_>>())
}

fn shown(command: &str) -> String {
    squeezed(&run(command).exits(0).stdout)
}

fn as_json(command: &str) -> Value {
    run(&format!("{command} --json")).exits(0).json()
}

#[test]
fn odds_answers_a_roll_with_no_file() {
    assert_says(&shown("odds 4d6kh3"), &["Exact odds.", "\n18 1.62% 1.62% 100% █", "mean 12.24"]);
    assert_says(&shown("odds 4d6kh3>=15"), &["true 23.15% █", "false 76.85% █"]);
    let json = as_json("odds 2d2");
    assert_eq!([&json["engine"], &json["trials"]], [&json!("exact"), &Value::Null]);
    assert_eq!(json["metrics"]["result_mean"], 3.0);
    assert_eq!(
        json["distributions"]["result"][1],
        json!({ "value": 3.0, "count": null, "probability": 0.5 })
    );
}

#[test]
fn odds_says_which_rules_it_read_and_what_was_set() {
    assert_says(&shown("odds vasic observe --set range=10mi"), &["the bundled vasic.rules", "range = 10mi"]);
    let own = shown("odds duel.rules --set skill=11 --set foe=11");
    assert_says(&own, &["duel, from duel.rules", "drawn 9.28%", "Of the 45.36% of contests that reach it"]);
}

#[test]
fn simulated_odds_have_intervals_and_repeat_with_their_seed() {
    let simulated = |seed| as_json(&format!("odds duel.rules --engine simulate --trials 5000 --seed {seed}"));
    let json = simulated(3);
    assert_eq!([&json["engine"], &json["trials"]], [&json!("simulate"), &json!(5000)]);
    let [low, high] =
        ["low", "high"].map(|end| json["metrics"][format!("outcome_drawn_{end}")].as_f64().unwrap());
    // A rate of 9.28% in 5,000 has a standard error of 0.41%.
    assert!((low.midpoint(high) - 0.0928).abs() < 4.0 * 0.0041, "{low} to {high}");
    assert!(((high - low) / (2.0 * 1.96 * 0.0041) - 1.0).abs() < 0.1, "{low} to {high}");
    assert!(json == simulated(3) && json != simulated(4));
}

#[test]
fn explain_shows_each_roll_what_it_was_against_and_what_followed() {
    let story = shown("explain duel.rules --dice 6+5+1,9,2");
    assert_says(&story, &["duel.rules:16 rolls 3d6: 6+5+1 = 12", "if lead [-3] < 0: yes", "flight 2 mi"]);
    let json = as_json("explain duel.rules --dice 9,9");
    assert_eq!(json["measures"], json!({ "outcome": "drawn", "lead": 0, "decisive": false }));
    assert_eq!(shown("explain barrier fight --seed 3"), shown("explain barrier fight --seed 3"));
    assert_ne!(as_json("explain barrier fight --seed 3"), as_json("explain barrier fight --seed 4"));
}

#[test]
fn explain_refuses_dice_that_cannot_fall_and_notes_those_left_over() {
    for (command, cause) in [
        ("explain duel.rules --dice 9", "ran out"),
        ("explain duel.rules --dice 19,9", "from 3 to 18"),
        ("explain duel.rules --dice 7+1+1,9", "cannot show 7"),
        ("explain duel.rules --dice 1+1,9", "has 3 dice"),
        ("explain duel.rules --dice nine", "not a roll"),
        ("explain count(2d6!>4) --dice 9", "each die"),
        ("explain d6! --dice 6", "cannot show 6"),
    ] {
        assert_says(&run(command).exits(2).stderr, &[cause]);
    }
    assert_says(&run("explain duel.rules --dice 9,9,4").exits(0).stderr, &["unused: 4"]);
}

#[test]
fn describe_goes_from_rule_sets_to_contests_to_parameters() {
    assert_says(&shown("describe"), &["vasic navigate", "barrier fight"]);
    assert_says(&shown("describe barrier"), &["fight The barrier and the object", "force = 6 1..100"]);
    let fight = shown("describe barrier fight");
    assert_says(&fight, &["force_erodes† = false", "outcome_stalemate", "turns_p90", "† target_numbers"]);
    assert!(!fight.contains("willpower"), "it lists only what the contest reads");

    let json = as_json("describe duel.rules duel");
    let stance =
        json["parameters"].as_array().unwrap().iter().find(|parameter| parameter["name"] == "stance");
    assert_eq!(stance.unwrap()["choices"], json!(["bold", "wary", "épée"]));
    assert!(json["metrics"].as_array().unwrap().contains(&json!("flight_share")));
}

#[test]
fn every_bundled_parameter_has_its_doc_and_every_number_its_range() {
    let mut contests = 0;
    for name in ["vasic", "barrier"] {
        let rules = Rules::load(name, Path::new("")).unwrap();
        for parameter in rules.parameters() {
            let needs_no_range = matches!(parameter.default.kind(), Kind::Truth | Kind::List);
            assert!(!parameter.doc.is_empty(), "{}", parameter.name);
            assert!(needs_no_range || parameter.allowed != Allowed::Any, "{}", parameter.name);
        }
        for contest in rules.contest_names().into_iter().map(|name| rules.contest(name).unwrap()) {
            assert!(!contest.doc().is_empty(), "{}", contest.name());
            assert!(contest.measures().iter().all(|measure| !measure.doc.is_empty()), "{}", contest.name());
            contests += 1;
        }
    }
    assert_eq!(contests, 15);
}

#[test]
fn a_mistyped_name_gets_status_2_and_the_nearest_name() {
    for (rest, nearest) in [
        ("vasik disrupt", "`vasic`"),
        ("vasic disrupd", "`disrupt`"),
        ("dual.rules duel", "`duel.rules`"),
        ("duel duel", "`duel.rules`"),
        ("s.toml duel", "oddsmith run"),
    ] {
        for command in ["odds", "explain", "describe"] {
            let ran = run(&format!("{command} {rest}")).exits(2);
            assert_says(&ran.stderr, &[nearest]);
            assert_eq!(ran.stdout, "");
        }
    }
    for (rest, nearest) in [
        ("duel.rules --set skil=3", "`skill`"),
        ("duel.rules --set stance=warry", "`wary`"),
        ("duel.rules --set skill=41", "1 to 40"),
        ("duel.rules --set unread=1", "never reads"),
        ("duel.rules --set skill=8..9", "one value"),
        ("vasic", "choose from navigate"),
        ("3d6+", "expected a value"),
    ] {
        for command in ["odds", "explain"] {
            assert_says(&run(&format!("{command} {rest}")).exits(2).stderr, &[nearest]);
        }
    }
}

#[test]
fn a_roll_may_start_with_a_minus_sign_but_a_mistyped_option_is_no_roll() {
    let project = Project::with(&[]);
    assert_says(&project.ok(&["odds", "-2 + d6"]), &["mean 1.5"]);
    assert_says(&project.refused(&["odds", "--jsno", "d6"]), &["--jsno", "no such option"]);
}
