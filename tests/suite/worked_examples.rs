//! The examples of play in the Vasic text, replayed with their dice. Where an example slips, the
//! rule stands; `docs/rule-sets.md` lists the slips. The text shows no basic roll, so a 9 is added.

use serde_json::{Value, json};

use crate::support::{Project, assert_says};

const KERA: &str = "attacker_skill=15; range=1 mi";
/// Ruruk, at 12, against Kera's 2 points in Disrupt.
const AMBUSH: &str = "disrupt_points=2; defender_skill=19; target_bonus=2; crosses_dimension=true; \
    has_origin=false; inscription_bonus=2; failed_attempts=2; fine_stone=true";
const RESCUE: &str =
    "traveller=disrupted_by_guide; incoming_miss=8; destination_range=100 mi; max_attempts=2";

/// The measures, and the steps as one text. All of the dice must be used.
fn replay(contest: &str, settings: &[&str], dice: &str) -> (Value, String) {
    let settings = settings.iter().flat_map(|some| some.split("; ")).flat_map(|setting| ["--set", setting]);
    let args: Vec<&str> =
        ["explain", "vasic", contest, "--json", "--dice", dice].into_iter().chain(settings).collect();
    let story = Project::with(&[]).run(&args).exits(0).json();
    assert_eq!(story["unused_dice"], json!([]));
    (story["measures"].clone(), story["steps"].to_string())
}

#[test]
fn kera_identifies_ruruk_by_8_and_not_by_7() {
    let (measures, steps) = replay("observe", &[KERA], "13");
    assert_eq!(measures, json!({ "outcome": "identified" }));
    assert_says(&steps, &["level [21] - roll [13] = 8"]);
}

#[test]
fn at_11_against_12_her_8_beats_his_10_by_1() {
    let (measures, steps) = replay("disrupt", &[KERA, AMBUSH], "8,10,9");
    assert_eq!(measures, json!({ "outcome": "disrupted", "minutes": 1, "miss": 3, "error": 3.0 }));
    assert_says(&steps, &["first = 11, second = 12", "lead = 1"]);
}

#[test]
fn accepting_a_stand_off_loses_the_target_bonus_too() {
    let (measures, _) = replay("disrupt", &[KERA, AMBUSH, "response=accept"], "10,10,9");
    assert_eq!(measures, json!({ "outcome": "accepted", "minutes": 1, "miss": 4, "error": 10.0 }));
}

#[test]
fn her_8_against_his_15_sends_him_1000_miles_off_or_3000_on_a_retry() {
    let (measures, steps) = replay("disrupt", &[KERA, AMBUSH], "8,15,9");
    assert_eq!(measures, json!({ "outcome": "disrupted", "minutes": 1, "miss": 8, "error": 1000.0 }));
    assert_says(&steps, &["lead = 6"]);
    let (measures, steps) = replay("disrupt", &[KERA, AMBUSH], "10,10,8,15,9");
    assert_eq!(measures, json!({ "outcome": "disrupted", "minutes": 2, "miss": 9, "error": 3000.0 }));
    assert_says(&steps, &["first = 11, second = 11", "lead = 7"]);
}

#[test]
fn guiding_100_miles_off_is_at_level_5_and_not_6() {
    let (measures, steps) = replay("guide", &[KERA, RESCUE], "12,10");
    assert_eq!(
        measures,
        json!({ "outcome": "missed", "minutes": 2, "miss": 6, "error": 100.0, "closest": 0.0 })
    );
    assert_says(&steps, &["level [5] - roll [12] = -7", "level [4] - roll [10] = -6"]);
}

#[test]
fn from_level_6_she_lands_him_30_miles_out_and_70_away_at_the_closest() {
    let (measures, steps) = replay("guide", &[KERA, RESCUE, "guide_modifier=1"], "12,10");
    assert_eq!(
        measures,
        json!({ "outcome": "missed", "minutes": 2, "miss": 5, "error": 30.0, "closest": 70.0 })
    );
    assert_says(&steps, &["level [6] - roll [12] = -6", "level [5] - roll [10] = -5"]);
}

#[test]
fn at_17_against_17_two_11s_leave_ruruk_hindered() {
    let (measures, steps) = replay("oppose", &["opposer_skill=15; attacker_skill=19; range=1 mi"], "11,11");
    assert_eq!(measures, json!({ "outcome": "hindered" }));
    assert_says(&steps, &["first = 17, second = 17"]);
}
