//! The games that `init --from` copies.

use std::fs;

use crate::support::{Project, assert_says, repository};

fn started(game: &str) -> Project {
    let project = Project::with(&[]);
    project.ok(&["init", "--from", game]);
    project
}

/// The names in a folder, in order.
fn names_in(folder: &std::path::Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<String> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

fn assert_meets_its_expectations(game: &str) {
    let project = started(game);
    let names = names_in(&project.path(""));
    assert_eq!(names, names_in(&repository(&format!("games/{game}"))), "see the list in src/starters.rs");
    for sweep in names.iter().filter(|name| name.ends_with(".toml")) {
        let checked = project.run(&["check", sweep, "--json"]).exits(0).json();
        assert!(
            !checked["sweeps"][0]["expectations"].as_array().unwrap().is_empty(),
            "{sweep} expects nothing"
        );
    }
}

#[test]
fn the_party_game_meets_its_expectations() {
    assert_meets_its_expectations("party");
}

#[test]
fn the_wargame_meets_its_expectations() {
    assert_meets_its_expectations("wargame");
}

#[test]
fn the_card_game_meets_its_expectations() {
    assert_meets_its_expectations("cards");
}

#[test]
fn pig_meets_its_expectations() {
    assert_meets_its_expectations("pig");
}

#[test]
fn tune_finds_points_with_which_every_unit_of_the_wargame_wins_about_half() {
    let project = started("wargame");
    project.run(&["check", "tuning/fair-points.toml"]).exits(1);
    project.ok(&["tune", "tuning/fair-points.toml", "--out", "fair.csv"]);
    project.write("units.csv", project.read("fair.csv"));
    project.ok(&["check", "tuning/fair-points.toml", "--seed", "7"]);
}

#[test]
fn the_party_game_is_short_and_has_a_bestiary_of_25() {
    let project = started("party");
    assert!(project.read("party.rules").lines().count() <= 70);
    assert_eq!(project.read("bestiary.csv").lines().count(), 1 + 25);
}

#[test]
fn with_no_game_named_each_gets_a_folder_of_its_own() {
    let project = Project::with(&[]);
    assert_says(&project.ok(&["init"]), &["8 rules files, 3 tables and"]);
    assert_eq!(names_in(&project.path("games")), names_in(&repository("games")));
    assert_says(&project.ok(&["odds", "games/cards/pearls.rules"]), &["Exact odds"]);
}
