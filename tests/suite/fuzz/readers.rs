//! What is done with a mangled text. Each reader panics on a fault, and otherwise says what came of
//! the text: the cause of its refusal, or `read`.

use std::fs;
use std::path::PathBuf;

use oddsmith::internals::engine::{Budget, Dice, Engine, Exact, Histogram};
use oddsmith::{Baseline, Contest, Description, Error, Overrides, Result, Rules, Sweep};

use crate::odds_of::stray;
use crate::support::{DUEL_RULES, Project, repository};

pub const READ: &str = "read";
/// Few enough that an endless loop ends at once.
const MAX_PASSES: u32 = 300;

pub struct Reader {
    pub name: &'static str,
    /// Sound texts to start from.
    pub samples: fn() -> Vec<String>,
    read: fn(&str) -> Result<()>,
}

impl Reader {
    pub fn outcome(&self, text: &str) -> String {
        let Err(error) = (self.read)(text) else { return READ.to_owned() };
        assert!(error.to_string().starts_with("error: "));
        error.cause().to_owned()
    }
}

pub const RULES: Reader = Reader { name: "rules", samples: sample_rules, read: read_rules };
pub const SWEEPS: Reader = Reader { name: "sweeps", samples: sample_sweeps, read: read_sweep };
pub const SETTINGS: Reader = Reader { name: "settings", samples: sample_settings, read: read_setting };
pub const BASELINES: Reader = Reader { name: "baselines", samples: sample_baselines, read: read_baseline };

/// The files in a folder and those below it whose names end so.
fn texts(folder: &str, ending: &str) -> Vec<String> {
    let (mut waiting, mut texts) = (vec![repository(folder)], Vec::new());
    while let Some(path) = waiting.pop() {
        if let Ok(entries) = path.read_dir() {
            let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
            paths.sort();
            waiting.extend(paths);
        } else if path.to_string_lossy().ends_with(ending) {
            texts.extend(fs::read_to_string(path));
        }
    }
    texts
}

fn sample_rules() -> Vec<String> {
    let cases = ["numbers", "statements", "dice", "errors"].into_iter().flat_map(crate::conformance::cases);
    cases
        .map(|case| case.rules)
        .chain(texts("rules", ".rules"))
        .chain(texts("tests/fixtures", ".rules"))
        .collect()
}

fn read_rules(text: &str) -> Result<()> {
    let played = Rules::from_text("game.rules", text).and_then(|rules| {
        let names = rules.contest_names();
        names
            .iter()
            .skip(text.len() % names.len().max(1))
            .take(2)
            .try_for_each(|name| play(&rules.contest(name)?))
    });
    played.inspect_err(|error| assert!(error.place().is_some(), "nothing is marked: {error}"))
}

/// Where the exact engine solves a contest, the other two must agree with it. An error that one
/// engine meets, a long simulation and the exact engine must meet too.
fn play(contest: &Contest) -> Result<()> {
    let mut engine = Engine::new(contest, MAX_PASSES)?;
    engine.set([])?;
    let (story, simulated) = (engine.explain(&Dice::Seeded(1)), engine.simulate(1, 0..256));
    let exact = match engine.exact(Budget::Quick) {
        Ok(Exact::Solved(exact)) => exact,
        Ok(Exact::TooBig(_)) if story.is_ok() => return simulated.map(drop),
        unsolved => {
            let long = simulated.and_then(|_| engine.simulate(1, 0..1 << 20));
            let error = unsolved.err().or(story.err());
            return Err(long.err().unwrap_or_else(|| panic!("simulate does not fail with {error:?}")));
        }
    };
    let story = story.expect("explain fails where exact does not");
    let simulated = simulated.expect("simulate fails where exact does not");
    assert_eq!(stray(&simulated, &exact), None);
    for (name, value) in story.measures {
        let measure = contest.measures().iter().position(|measure| measure.name == name).unwrap();
        let shows = |histogram: &Histogram, number| histogram.bins.iter().any(|bin| bin.low == number);
        assert!(
            value.number().is_none_or(|number| shows(&exact.measures[measure], number)),
            "explain alone gives {name} = {value}"
        );
    }
    Ok(())
}

fn sample_sweeps() -> Vec<String> {
    let with_every_section =
        crate::docs::blocks("docs/sweeps.md").into_iter().find(|(kind, _)| kind.starts_with("toml"));
    texts("sweeps", ".toml").into_iter().chain(with_every_section.map(|(_, text)| text)).collect()
}

fn read_sweep(text: &str) -> Result<()> {
    look_over(&Sweep::from_text("s", text, &repository("sweeps"))?)
}

/// A sweep that is read has cells that can be entered, and a description that can be stored.
fn look_over(sweep: &Sweep) -> Result<()> {
    let mut engine = Engine::new(sweep.contest(), MAX_PASSES)?;
    for cell in [0, sweep.grid().cells() - 1] {
        engine
            .set(&sweep.settings(cell))
            .unwrap_or_else(|error| panic!("{}: {error}", sweep.grid().describe(cell)));
    }
    let description = Description::of(sweep)?;
    let stored = serde_json::to_string(&description).unwrap();
    assert_eq!(serde_json::from_str::<Description>(&stored).unwrap(), description);
    Ok(())
}

fn sample_settings() -> Vec<String> {
    let settings = [
        "skill=12",
        "skill=8..20 by 4",
        "skill=[1, 2, expert]",
        "foe=max(skill - 4, 1)",
        "range=1,000 miles",
        "range=0..3 km by 500 m",
        "ratio=-0.3..0.3 by 0.1",
        "ratio=[1e-2, 1_000]",
        "stance=épée",
        "stance=if blessed { \"bold\" } else { \"wary\" }",
        "blessed=TRUE",
        "steps=[1, 2, 3]",
    ];
    settings.map(str::to_owned).into()
}

fn read_setting(text: &str) -> Result<()> {
    thread_local! {
        static DUEL: Sweep = crate::games::game(&DUEL_RULES.replace("contest duel", "contest game"), "");
    }
    let (name, value) = text.split_once('=').ok_or_else(|| Error::new("no value"))?;
    let overrides = Overrides { set: vec![(name.to_owned(), value.to_owned())], ..Overrides::default() };
    look_over(&DUEL.with(|sweep| sweep.with(&overrides))?)
}

fn sample_baselines() -> Vec<String> {
    ["simulate", "exact"]
        .map(|engine| {
            let project = Project::duel("trials = 2000\n[grid]\nskill = [9, 40]\nstance = ['bold', 'épée']");
            project.ok(&["check", "s.toml", "--accept", "--engine", engine]);
            project.read("s.baseline.csv")
        })
        .into()
}

fn read_baseline(text: &str) -> Result<()> {
    Baseline::parse(text.as_bytes(), "s.baseline.csv")?;
    Ok(())
}
