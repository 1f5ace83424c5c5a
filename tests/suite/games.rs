//! Small games played in memory, for the tests of answers and findings.

use oddsmith::{EngineChoice, Results, Runner, Sweep};

use crate::support::Project;

pub const BOTH_ENGINES: [EngineChoice; 2] = [EngineChoice::Exact, EngineChoice::Simulate];

/// A sweep of the contest `game` in some rules.
pub fn game(rules: &str, sweep: &str) -> Sweep {
    let project = Project::with(&[("game.rules", rules)]);
    let text = format!("rules = \"game.rules\"\ncontest = \"game\"\n{sweep}");
    Sweep::from_text("game", &text, &project.path("")).unwrap()
}

pub fn play(sweep: &Sweep, engine: EngineChoice, seed: u64) -> Results {
    let mut sweep = sweep.clone();
    (sweep.method.engine, sweep.method.seed) = (engine, seed);
    Runner::new(sweep.clone()).unwrap().run().unwrap()
}

/// A project that has run `game.toml` into the folder `out`, and what the run printed.
pub fn ran(rules: &str, sweep: &str, options: &[&str]) -> (Project, String) {
    let sweep = format!("rules = \"game.rules\"\ncontest = \"game\"\n{sweep}");
    let project = Project::with(&[("game.rules", rules), ("game.toml", &sweep)]);
    let printed = project.ok(&[&["run", "game.toml", "--out", "out"], options].concat());
    (project, printed)
}

/// A text's lines with single spaces between their words.
pub fn squeezed(text: &str) -> String {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}
