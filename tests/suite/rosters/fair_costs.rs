//! A dozen costs that are tuned together.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use oddsmith::{EngineChoice, Overrides, Sweep, Tuning};

use crate::support::{Project, assert_says};

const UNITS: &str = "Unit,Points,Wounds,Attack,Armour\nLevy,10,4,2,0\nSpearmen,14,5,3,1\nArchers,20,4,5,0\n\
    Swordsmen,18,6,4,1\nPikemen,25,6,3,2\nScouts,22,5,4,0\nKnights,35,9,6,3\nOgres,60,16,7,1\n\
    Zealots,12,4,6,0\nGuard,45,8,5,3\nTrolls,50,20,6,2\nGiant,90,40,14,2\n";

const RULES: &str = r#"
table units from "units.csv"
const budget = 300
input unit in units
input enemy in units
fn harm(pool, wounds, attack, armour) {
  return (pool + wounds - 1) / wounds * attack * d6 / (8 + 2 * armour) + 1
}
contest clash {
  let ours = budget * unit.wounds / unit.points
  let theirs = budget * enemy.wounds / enemy.points
  while ours > 0 and theirs > 0 {
    let dealt = harm(ours, unit.wounds, unit.attack, enemy.armour)
    ours -= harm(theirs, enemy.wounds, enemy.attack, unit.armour)
    theirs -= dealt
  }
  measure won = ours > 0 or theirs <= 0 and d2 == 1
}"#;

fn wargame(range: &str) -> Project {
    let sweep = format!(
        "rules = \"war.rules\"\ncontest = \"clash\"\nengine = \"simulate\"\ntrials = 1_000\n\
         [grid]\nunit = \"units\"\nenemy = \"units\"\n\
         [[expect]]\nmetric = \"won\"\naverage_over = \"enemy\"\nbetween = [\"45%\", \"55%\"]\n\
         [tune]\n\"units.*.points\" = \"{range}\"\n"
    );
    Project::with(&[("units.csv", UNITS), ("war.rules", RULES), ("s.toml", &sweep)])
}

#[test]
fn twelve_fair_costs_take_under_fifty_runs_and_check_agrees() {
    let project = wargame("1..400");
    project.run(&["check", "s.toml"]).exits(1);
    let found =
        project.run(&["tune", "s.toml", "--json", "--out", "fair.csv", "--threads", "1"]).exits(0).json();
    assert!(found["search"]["runs"].as_f64().unwrap() < 50.0, "{}", found["search"]);
    let again = project.run(&["tune", "s.toml", "--json", "--threads", "3"]).exits(0).json();
    assert_eq!((&found["candidates"], &found["search"]), (&again["candidates"], &again["search"]));
    project.write("units.csv", project.bytes("fair.csv"));
    project.ok(&["check", "s.toml", "--seed", "99"]);
}

#[test]
fn a_range_too_narrow_for_fair_costs_is_given_up_within_fifty_runs_and_named() {
    let said = wargame("10..40").run(&["tune", "s.toml"]).exits(1).stdout;
    assert_says(&said, &["no values were found", "At an end of its range", "units.Trolls.points = 40"]);
    let runs = said.split_once("the work of ").unwrap().1.split(' ').next().unwrap();
    assert!(runs.parse::<u32>().unwrap() <= 50, "{said}");
}

#[test]
fn a_search_that_is_stopped_gives_the_best_that_it_had_shown() {
    let project = wargame("1..400");
    let sweep = Sweep::load(&project.path("s.toml"), EngineChoice::Auto, &Overrides::default()).unwrap();
    let (stop, shown) = (AtomicBool::new(false), Mutex::new(Vec::<(f64, String)>::new()));
    let tuning = Tuning::run_until(
        &sweep,
        sweep.tunables(),
        &|progress| {
            let mut shown = shown.lock().unwrap();
            shown.extend(progress.best.map(|best| (best.miss, best.changes)));
            stop.store(shown[shown.len() - 1].0 < shown[0].0 / 2.0, Ordering::Relaxed);
        },
        &stop,
    );
    let (tuning, (_, changes)) = (tuning.unwrap(), shown.into_inner().unwrap().pop().unwrap());
    assert!(tuning.coverage.is_stopped && !tuning.is_met() && tuning.conflicts.is_empty());
    let edits = tuning.candidates[0].edits.iter().map(|edit| format!("{} = {}", edit.name, edit.value));
    assert_eq!(edits.collect::<Vec<_>>().join(", "), changes);
}

/// Six units of which the last has a `handicap`, and an expectation that each wins about half.
fn out_of_reach(lead: &str, handicap: i32, over_enemies: bool) -> (serde_json::Value, String) {
    let rows: String =
        (0..6).map(|at| format!("u{at},20,{}\n", if at == 5 { handicap } else { 0 })).collect();
    let rules = format!(
        "table units from \"units.csv\"\ninput unit in units\ninput enemy in units\n\
         contest clash {{ measure won = d100 <= 50 - unit.handicap + {lead} }}"
    );
    let (axis, average) = if over_enemies { ("enemy = 'units'", "average_over = 'enemy'") } else { ("", "") };
    let sweep = format!(
        "rules = 'war.rules'\ncontest = 'clash'\n[grid]\nunit = 'units'\n{axis}\n\
         [[expect]]\nname = 'Fair'\nmetric = 'won'\n{average}\nbetween = ['45%', '55%']\n\
         [tune]\n'units.*.points' = '10..30'"
    );
    let units = format!("Unit,Points,Handicap\n{rows}");
    let project = Project::with(&[("units.csv", &units), ("war.rules", &rules), ("s.toml", &sweep)]);
    let found = project.run(&["tune", "s.toml", "--json"]).json();
    (found["out_of_reach"].clone(), project.run(&["tune", "s.toml"]).stdout)
}

#[test]
fn a_row_that_only_its_own_value_reaches_is_played_with_all_of_them() {
    // It does best at 17 points, between the ends.
    let (shown, said) = out_of_reach("3 - abs(unit.points - 17)", 20, false);
    assert_eq!(shown.as_array().unwrap().len(), 1);
    assert_says(
        &said,
        &["out of reach with unit = u5: won is at most 33.0% for every choice of units.u5.points"],
    );
    assert_eq!(out_of_reach("3 - abs(unit.points - 17)", 8, false).0, serde_json::json!([]));
}

#[test]
fn an_average_is_bounded_by_the_ends_of_its_cells_values_and_the_sentence_says_so() {
    // Against five enemies it can gain 20 points, and against itself none.
    let (shown, said) = out_of_reach("enemy.points - unit.points", 25, true);
    assert!((shown[0]["nearest"].as_f64().unwrap() - (0.25 + 0.2 * 5.0 / 6.0)).abs() < 1e-9, "{shown}");
    assert_says(
        &said,
        &["no values were found", "with unit = u5", "unless one does better between its ends"],
    );
    assert_eq!(out_of_reach("enemy.points - unit.points", 21, true).0, serde_json::json!([]));
}
