//! `oddsmith share`. What the page does with its game is tested in `tests/browser`.

use serde_json::{Value as Json, json};

use crate::support::{Project, assert_says, repository};

const RULES: &str = "use gurps\n# </script><!--\ntable units from \"../data/units.xlsx\"\ncontest check { measure hit = d6 > 3 }\n";
const SWEEP: &str = "rules = \"../rules/check.rules\"\ncontest = \"check\"\n";

fn project() -> Project {
    let files = [
        ("game/rules/check.rules", RULES),
        ("game/sweeps/check.toml", SWEEP),
        ("game/rules/secret.rules", ""),
    ];
    let project = Project::with(&files);
    let workbook = std::fs::read(repository("tests/fixtures/spreadsheets/one-sheet.xlsx")).unwrap();
    project.write("game/data/units.xlsx", workbook);
    project
}

fn game_in(page: &str) -> Json {
    let (_, from_game) = page.split_once(r#"id="page-game">"#).unwrap();
    serde_json::from_str(from_game.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn a_page_holds_what_the_sweep_reads_and_nothing_of_where_that_was() {
    let project = project();
    let sweep = project.path("game/sweeps/check.toml");
    assert_says(&project.ok(&["share", sweep.to_str().unwrap()]), &["check.html", "3 files"]);
    let game = game_in(&project.read("check.html"));
    assert_eq!(game["play"], "sweeps/check.toml");
    assert_eq!(game["files"][0], json!({ "path": "sweeps/check.toml", "text": SWEEP }));
    assert_eq!(game["files"][1], json!({ "path": "rules/check.rules", "text": RULES }));
    assert_eq!(game["files"][2]["path"], "data/units.xlsx");
    assert!(game["files"][2]["base64"].as_str().unwrap().starts_with("UEsDB"));
    assert_eq!(game["files"].as_array().unwrap().len(), 3);
}

#[test]
fn it_replaces_only_a_page_that_it_wrote() {
    let project = project();
    for _ in 0..2 {
        project.ok(&["share", "game/rules/check.rules", "--out", "sent.html"]);
    }
    project.write("notes.html", "mine");
    assert_says(
        &project.refused(&["share", "game/sweeps/check.toml", "--out", "notes.html"]),
        &["there already"],
    );
    assert_eq!(project.read("notes.html"), "mine");
    let onto_itself = ["share", "game/sweeps/check.toml", "--out", "game/sweeps/check.toml"];
    assert_says(&project.refused(&onto_itself), &[".html"]);
}

#[test]
fn a_game_that_would_not_load_in_the_page_is_refused() {
    let project = project();
    let rules = project.path("game/rules/check.rules");
    project.write("far.toml", format!("rules = '{}'\ncontest = 'check'", rules.display()));
    assert_says(&project.refused(&["share", "far.toml"]), &["in the page", "shortest way"]);
    assert!(!project.path("far.html").exists());
}
