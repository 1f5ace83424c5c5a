//! What is done with a mangled text. Each reader panics on a fault, and otherwise says what came of
//! the text: the cause of its refusal, or `read`.

use std::fs;
use std::path::{Path, PathBuf};

use oddsmith::internals::engine::{Budget, Dice, Engine, Exact, Histogram};
use oddsmith::{Baseline, Contest, Description, Error, Memory, Overrides, Result, Rules, Sweep};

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
pub const TABLES: Reader = Reader { name: "tables", samples: sample_tables, read: read_table };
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
    let cases = ["numbers", "statements", "dice", "errors", "lists", "pieces", "decks", "choices"]
        .into_iter()
        .flat_map(crate::conformance::cases);
    cases
        .map(|case| case.rules)
        .chain(texts("rules", ".rules"))
        .chain(texts("tests/fixtures", ".rules"))
        .chain(TABLE_RULES.map(str::to_owned))
        .collect()
}

fn with_table(rules: &str, table: &str) -> Result<Rules> {
    let files: Memory = [("game.rules", rules), ("units.csv", table)].into_iter().collect();
    Rules::load_from(&files, "game.rules", Path::new(""))
}

fn read_rules(text: &str) -> Result<()> {
    let played = with_table(text, TABLE).and_then(|rules| {
        let names = rules.contest_names();
        names
            .iter()
            .skip(text.len() % names.len().max(1))
            .take(2)
            .try_for_each(|name| play(&rules.contest(name)?))
    });
    // A file with a zero byte is refused whole, as not being text.
    played.inspect_err(|error| {
        assert!(error.place().is_some() || text.contains('\0'), "nothing is marked: {error}")
    })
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
            let rare =
                unsolved.as_ref().err().filter(|error| may_be_too_rare_to_meet(contest, error)).cloned();
            let error = unsolved.err().or(story.err());
            return Err(long
                .err()
                .or(rare)
                .unwrap_or_else(|| panic!("simulate does not fail with {error:?}")));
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

/// The exact engine follows a loop with no last pass further than a simulation ever goes.
fn may_be_too_rare_to_meet(contest: &Contest, error: &Error) -> bool {
    contest.rules().files().iter().any(|file| file.source.text.contains("while"))
        && ["overflow", "loop passes", "has grown by"].iter().any(|words| error.cause().contains(words))
}

const TABLE: &str = "Name,Copies,Hit Points,Damage,Chance,Reach,Flies,Kind
Ogre,1,9,d4+1,25%,10 ft,no,giant
Giant Bat,2,3,d2,1/2,5 ft,yes,beast
Wolf,3,4,2,0.1,2 yd,no,beast
";

/// Between them they read every column of `TABLE`, as one row, as a group and as a deck.
const TABLE_RULES: [&str; 3] = [
    "table units from \"units.csv\"\ninput foe in units\ncontest game {
       measure harm = roll(foe.damage, 2) * foe.chance\nmeasure reach = foe.reach\nmeasure kind = foe.kind\n}",
    "table units from \"units.csv\"\ncontest game {\nlet band = units\nlet target = random(band)
       target.hit_points -= roll(most(band.hit_points).damage)
       measure weakest = least(band.hit_points)\nmeasure fliers = count(band.flies)\n}",
    "deck cards from \"units.csv\"\ncontest game {\nlet hand = draw(cards, 2)\nput(cards, first(hand))
       measure held = sum(hand.hit_points)\nmeasure next = draw(cards).kind\n}",
];

fn sample_tables() -> Vec<String> {
    let with_semicolons = TABLE.replace(',', ";").replace("0.1", "0,1");
    let with_a_title = format!("My units,,\n\n{}", TABLE.replace("Giant Bat", "\"Bat, \"\"giant\"\"\""));
    vec![TABLE.to_owned(), with_semicolons, TABLE.replace(',', "\t"), with_a_title]
}

fn read_table(text: &str) -> Result<()> {
    let rules = TABLE_RULES[text.len() % TABLE_RULES.len()];
    let contest = |table: &str| with_table(rules, table)?.contest("game");
    if !text.contains(['\r', '\u{feff}']) {
        let story = |table: &str| {
            let mut engine = Engine::new(&contest(table)?, MAX_PASSES)?;
            engine.set([])?;
            engine.explain(&Dice::Seeded(1)).map(|story| story.measures)
        };
        let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let [plain, saved] =
            [text, &from_windows].map(|table| story(table).map_err(|error| error.cause().to_owned()));
        assert_eq!(plain, saved);
    }
    contest(text).and_then(|contest| play(&contest)).inspect_err(|error| {
        assert!(error.place().is_some() || error.cause().contains("units.csv"), "nothing is named: {error}");
    })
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
