//! `init`, completions and help.

use std::fs;

use crate::support::{Project, assert_says, repository};

#[test]
fn init_gives_a_folder_that_runs_at_once_on_its_own_copy_of_the_rules() {
    let project = Project::with(&[]);
    assert_says(
        &project.ok(&["init", "game", "--from", "barrier"]),
        &["oddsmith run sweeps/barrier-fight.toml"],
    );
    assert!(
        project.path("game/rules/shadowrun.rules").exists()
            && !project.path("game/rules/vasic.rules").exists()
    );
    let run = ["run", "game/sweeps/barrier-fight.toml", "--trials", "100", "--no-report"];
    project.ok(&run);
    project.write("game/rules/shadowrun.rules", "const = 3");
    assert_says(&project.refused(&run), &["shadowrun.rules:1"]);
}

#[test]
fn init_copies_every_bundled_sweep() {
    let project = Project::with(&[]);
    project.ok(&["init"]);
    let sweeps = fs::read_dir(repository("sweeps"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    for name in sweeps.filter(|name| name.ends_with(".toml")) {
        assert!(project.path(&format!("sweeps/{name}")).exists(), "add {name} to src/cli/init.rs");
    }
}

#[test]
fn init_overwrites_nothing() {
    let project = Project::with(&[("sweeps/disruption.toml", "mine")]);
    assert_says(&project.refused(&["init"]), &["disruption.toml", "will not be overwritten"]);
    assert_eq!(project.read("sweeps/disruption.toml"), "mine");
    assert!(!project.path("rules").exists());
}

#[test]
fn every_command_has_an_example_in_its_help_and_a_completion() {
    let project = Project::with(&[]);
    let (help, completions) = (project.ok(&["--help"]), project.ok(&["completions", "fish"]));
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.contains(&"run"), "{commands:?}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert_says(&project.ok(&[command, "--help"]), &["Example", &format!("  oddsmith {command} ")]);
        assert_says(&completions, &[&format!("-a \"{command}\"")]);
    }
}
