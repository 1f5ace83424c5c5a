//! The workbench follows the files, through their mistakes too.

use std::sync::Mutex;

use oddsmith::{Memory, Request, Subject, Update, Watch, Workbench};

use super::{GRID, HEAD, RULES, Served, Updates};
use crate::support::assert_says;

#[test]
fn a_file_saved_beside_the_rules_takes_the_place_of_the_bundled_set_until_it_is_removed() {
    let served = Served::start("", &[]);
    served.project.write("game.rules", "use gurps\ncontest strike { measure hit = margin(10) >= 0 }");
    let (stamp, odds) = (served.get("/stamp"), served.updates("").values());
    assert!((odds[0] - 0.5).abs() < 1e-12);
    for (die, chance) in [("d10", 1.0), ("d40", 0.25)] {
        served.project.write("gurps.rules", format!("fn margin(level) {{ return level - {die} }}"));
        assert_ne!(served.get("/stamp"), stamp);
        assert!((served.updates("").values()[0] - chance).abs() < 1e-12);
    }
    std::fs::remove_file(served.project.path("gurps.rules")).unwrap();
    assert_eq!(served.updates("").values(), odds);
}

#[test]
fn a_save_that_spoils_part_of_the_address_leaves_the_rest_working() {
    let served = Served::start(GRID, &[]);
    served.project.write("game.rules", RULES.replace("luck", "fortune"));
    let updates =
        served.updates("set.luck=3&set.target=14&x=luck&metric=gone&at.skill=99&measure=gone&pin=gone");
    assert_says(
        updates.pane("notices"),
        &[
            "The change to luck is left out",
            "The plot along luck is left out",
            "The plotted metric is left out",
            "has no value <code>99</code>",
            "has no measure <code>gone</code>",
            "The files that were pinned are gone",
        ],
    );
    assert_eq!(updates.values(), served.run(&["--set", "target=14", "--engine", "auto"], "hit"));
    assert_says(served.ask("csv", "set.luck=3").failure(), &["`luck`"]);
}

#[test]
fn a_used_file_that_is_missing_is_found_when_it_is_made() {
    let served = Served::start(GRID, &[]);
    let good = served.updates("").values();
    served
        .project
        .write("game.rules", format!("use \"more.rules\"\n{}", RULES.replace("d20 +", "d20 + edge +")));
    let updates = served.updates("");
    assert_says(updates.pane("notices"), &["more.rules"]);
    assert_eq!(updates.values(), good);
    assert_says(served.ask("report", "").failure(), &["more.rules"]);
    served.project.write("more.rules", "const edge = 30");
    assert_eq!(served.updates("").values(), [1.0; 15]);
}

#[test]
fn a_mistake_that_shows_only_in_play_is_never_the_last_good_version_and_is_not_pinned() {
    let served = Served::start(GRID, &[]);
    let (good, name) = (served.updates("").values(), served.get("/stamp").1);
    for (rules, cause) in [
        (RULES.replace("d20 +", "d20 / (d2 - 1) +"), "division by zero"),
        ("contest".to_owned(), "game.rules"),
    ] {
        served.project.write("game.rules", rules);
        let updates = served.propose("", r#"{"pin": "now"}"#);
        assert_says(updates.pane("notices"), &["The files have a mistake", cause]);
        assert_eq!(updates.last("mistake")["file"], "game.rules");
        assert_eq!((updates.values(), updates.state()), (good.clone(), format!("pin={name}")));
    }
}

#[test]
fn files_that_never_played_keep_their_controls_and_cannot_be_pinned() {
    let rules = RULES.replace("d20 +", "d20 / luck +");
    let served = Served::on(&[("game.rules", &rules), ("game.toml", HEAD)], &["game.toml"]);
    let pinned = served.propose("", r#"{"pin": "now"}"#);
    assert_says(pinned.failure(), &["division by zero"]);
    assert_eq!(pinned.state(), "");
    assert_says(pinned.pane("controls"), &["slider-luck"]);
    assert_eq!(served.propose("", r#"{"value.skill": "3"}"#).state(), "set.skill=3");
    assert_eq!(served.propose("", r#"{"value.luck": "1"}"#).stages().last(), Some(&"done"));
}

#[test]
fn a_fresh_workbench_that_is_handed_the_same_versions_gives_the_same_answer() {
    let subject = Subject { path: "game.toml".into(), ..Subject::default() };
    let files =
        |rules: &str| Memory::from_iter([("game.rules", rules), ("game.toml", &format!("{HEAD}{GRID}"))]);
    let [pinned, good, broken] = [RULES, &RULES.replace("d20", "d12"), "contest {"].map(files);
    let answer = |workbench: &Workbench, query: &[(String, String)]| {
        let lines = Mutex::new(String::new());
        let send = |update: Update| lines.lock().unwrap().push_str(&update.line());
        workbench.answer(&Request { kind: "updates", query, send: &send, watch: Watch::default() }).unwrap();
        Updates::read(&lines.into_inner().unwrap())
    };
    let (old, mut query) = (Workbench::default(), Vec::new());
    for (key, files) in [("pin", &pinned), ("good", &good)] {
        query.push((key.to_owned(), old.read(files, &subject).unwrap()));
        answer(&old, &query);
    }
    let fresh = Workbench::default();
    for ((_, name), files) in query.iter().zip([&pinned, &good]) {
        assert!(!fresh.holds(name));
        assert_eq!(fresh.keep(files, &subject).unwrap(), *name);
    }
    let [old, fresh] = [old, fresh].map(|workbench| {
        workbench.read(&broken, &subject).unwrap_err();
        answer(&workbench, &query)
    });
    assert_eq!(old.changes().len(), 15);
    for pane in ["heatmap", "notices", "changes", "controls", "metrics"] {
        assert_eq!(old.pane(pane), fresh.pane(pane));
    }
}
