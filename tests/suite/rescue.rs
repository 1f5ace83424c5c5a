//! Sensing comes before guiding. `reference` holds the odds of `rescue` to a separate program.

use serde_json::{Value, json};

use crate::support::{Project, assert_says, repository, values};

/// The measures of a rescue with these dice, all of which must be used.
fn replay(settings: &[&str], dice: &str) -> Value {
    let mut args = vec!["explain", "vasic", "rescue", "--json", "--dice", dice, "--set", "max_attempts=1"];
    args.extend(settings.iter().flat_map(|setting| ["--set", setting]));
    let played = Project::with(&[]).run(&args).exits(0).json();
    assert_eq!(played["unused_dice"], json!([]));
    played["measures"].clone()
}

#[test]
fn a_traveller_who_lands_near_enough_needs_no_guide() {
    assert_eq!(replay(&["tolerance=1 mi"], "14"), json!({ "outcome": "arrived", "miss": 2, "error": 1.0 }));
}

#[test]
fn a_traveller_whom_she_does_not_sense_stays_where_he_fell() {
    assert_eq!(replay(&["range=1000 mi"], "16,3"), json!({ "outcome": "unseen", "miss": 4, "error": 10.0 }));
}

#[test]
fn she_guides_with_his_miss_as_her_penalty_and_her_roll_stands() {
    assert_eq!(replay(&[], "16,10,4"), json!({ "outcome": "guided", "miss": 0, "error": 0.0 }));
    assert_eq!(replay(&[], "16,10,12"), json!({ "outcome": "guided", "miss": 8, "error": 1000.0 }));
}

#[test]
fn the_town_with_no_guide_has_the_odds_of_the_journey_alone() {
    let (project, sweep) = (Project::with(&[]), repository("sweeps/town-guide.toml"));
    project.ok(&["run", sweep.to_str().unwrap(), "--set", "case=no guide", "--no-report", "--out", "town"]);
    let journey = "defender_skill = 14\njourney_distance = \"100 mi\"\ntolerance = \"1 mi\"";
    project.write("alone.toml", format!("rules = \"vasic\"\ncontest = \"navigate\"\n[set]\n{journey}"));
    project.ok(&["run", "alone.toml", "--engine", "exact", "--no-report", "--out", "alone"]);
    let alone = values(&project.results("alone"), "error_mean")[0].unwrap();
    for error in values(&project.results("town"), "error_mean") {
        assert!((error.unwrap() / alone - 1.0).abs() < 1e-12, "{error:?} is not {alone}");
    }
}

#[test]
fn contests_that_leave_out_the_sensing_say_so() {
    for contest in ["disrupt", "guide", "oppose"] {
        let described = Project::with(&[]).ok(&["describe", "vasic", contest]);
        let words = described.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_says(&words, &["These are the odds once", "is sensed"]);
    }
}
