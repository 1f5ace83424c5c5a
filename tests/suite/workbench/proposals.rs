//! Only a value that is accepted changes the state.

use super::{GRID, RULES, Served};
use crate::support::assert_says;

#[test]
fn a_bad_value_leaves_the_good_one_in_its_field_and_says_why() {
    let served = Served::start(GRID, &[]);
    served.project.write("game.rules", RULES.replace("d20 +", "d20 + 0 / (luck - 7) +"));
    let state = "set.target=12&set.luck=2&set.skill=1..3";
    let good = served.updates(state).values();
    for (name, text, field, reason) in [
        ("target", "99", "12", "its range is 5 to 25"),
        ("target", "twelve", "12", "twelve"),
        ("luck", "7", "2", "division by zero"),
        ("skill", "1...9", "2", "two dots"),
        ("armour", "9", "0", "its range is 0 to 5"),
    ] {
        let updates = served.propose(state, &format!(r#"{{"value.{name}": "{text}"}}"#));
        assert_says(updates.pane("refusal"), &["Nothing has changed", reason]);
        assert_eq!((&*updates.state(), updates.field(name)), (state, field));
        assert_eq!(updates.values(), good);
    }
}

#[test]
fn a_value_that_would_spoil_another_change_is_refused() {
    let served = Served::start(GRID, &[]);
    served.project.write("game.rules", RULES.replace("luck = 0", "luck = 0 in 0..target"));
    for state in ["set.luck=12&set.target=14", "set.target=14&set.luck=12"] {
        let updates = served.propose(state, r#"{"value.target": "10"}"#);
        assert_says(updates.pane("refusal"), &["luck"]);
        assert_eq!(updates.state(), state);
    }
}

#[test]
fn a_value_of_an_axis_picks_its_cell_however_it_is_spelt() {
    let served = Served::start("[grid]\nreach = [\"1 mi\", \"3 mi\"]\nluck = [0, \"target\"]\n", &[]);
    for (name, text, state) in [
        ("reach", "3mi", "at.reach=3 mi"),
        ("reach", "5280 yd", "at.reach=3 mi"),
        ("luck", "15", "at.luck=target"),
        ("reach", "2 mi", "set.reach=2 mi"),
    ] {
        assert_eq!(served.propose("", &format!(r#"{{"value.{name}": "{text}"}}"#)).state(), state);
    }
    assert_eq!(served.propose("at.luck=target", r#"{"value.luck": "1..3"}"#).state(), "set.luck=1..3");
}

#[test]
fn the_value_that_the_files_give_is_no_change() {
    let served = Served::start("[set]\nluck = \"skill\"\n", &[]);
    for (name, text, state) in [
        ("reach", "1760yd", "set.luck=9"),
        ("luck", "skill", "set.reach=4+mi"),
        ("luck", "", "set.reach=4+mi"),
        // It would no longer follow `skill`.
        ("luck", "2", "set.reach=4+mi&set.luck=2"),
    ] {
        let updates =
            served.propose("set.reach=4+mi&set.luck=9", &format!(r#"{{"value.{name}": "{text}"}}"#));
        assert_eq!(updates.state().replace(' ', "+"), state);
    }
}

#[test]
fn a_pin_holds_the_settings_and_gives_them_back() {
    let served = Served::start(GRID, &[]);
    let pinned = served.propose("set.luck=2&at.skill=4", r#"{"pin": "now"}"#).state();
    let moved = served.propose(&pinned, r#"{"value.luck": "3", "value.target": "9", "value.armour": "1"}"#);
    assert_eq!(moved.changes(), ["+35.0"; 15]);
    let back = served.propose(&moved.state(), r#"{"pin": "back"}"#).state();
    assert_eq!(served.propose(&back, r#"{"pin": null}"#).state(), "set.luck=2&at.skill=4");
    assert_eq!(served.propose(&moved.state(), r#"{"all": null}"#).state(), "");
}

#[test]
fn parts_that_others_add_to_an_address_are_ignored() {
    let served = Served::start(GRID, &[]);
    let updates = served.propose("utm_source=x&width=-1&set.luck=1", r#"{"value.target": "14"}"#);
    assert_eq!((&*updates.state(), updates.pane("notices")), ("set.luck=1&set.target=14", ""));
}

#[test]
fn what_the_command_line_sets_is_listed_as_a_change() {
    let updates = Served::start(GRID, &["--set", "target=11"]).updates("");
    assert_says(updates.pane("changes"), &["target = 11, by --set"]);
    assert!(!updates.pane("changes").contains("No changes"));
}

#[test]
fn the_played_contest_has_its_seed_and_all_the_steps_that_explain_tells() {
    let served = Served::start("", &[]);
    let rules =
        "contest strike {\n  let sum = 0\n  for turn in 1..400 { sum += d6 }\n  measure hit = sum > 1400\n}";
    served.project.write("game.rules", rules);
    let told = served.project.ok(&["explain", "game.rules", "--seed", "77", "--json"]);
    let told: serde_json::Value = serde_json::from_str(&told).unwrap();
    let steps = told["steps"].as_array().unwrap();
    let first = served.updates("roll=77");
    assert_says(first.pane("story"), &["value=\"77\"", &format!("Show {} more steps", steps.len() - 500)]);
    let all = served.updates("roll=77&steps=all");
    assert_eq!(all.pane("story").matches("<li").count(), steps.len());
    assert_says(all.pane("story"), &[steps[steps.len() - 2]["text"].as_str().unwrap()]);
    assert_says(
        served.propose("roll=77", r#"{"roll": "lucky"}"#).pane("refusal"),
        &["a seed is a whole number"],
    );
}
