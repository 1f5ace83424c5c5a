//! `check` and `diff`: what they notice, what they let pass, and what they tell a script.

use std::fs;

use serde_json::json;

use crate::support::{DUEL_RULES, Project, Ran, assert_says, repository};

const GRID: &str = "trials = 20_000\n[grid]\nskill = \"8..12\"\nrange = [\"1 mi\", \"2 mi\"]\n";
const SKILL_HELPS: &str =
    "[[expect]]\nname = \"Skill helps\"\nmetric = \"outcome_won\"\nrises_with = \"skill\"\n";

fn accepted(lines: &str, options: &[&str]) -> Project {
    let project = Project::duel(lines);
    check(&project, &[&["--accept"], options].concat()).exits(0);
    project
}

fn check(project: &Project, options: &[&str]) -> Ran {
    project.run(&[&["check", "s.toml"], options].concat())
}

#[track_caller]
fn edit(project: &Project, file: &str, old: &str, new: &str) {
    assert_says(&project.read(file), &[old]);
    project.write(file, project.read(file).replace(old, new));
}

#[test]
fn a_changed_const_is_named_first_and_the_baseline_stays_until_it_is_accepted() {
    let project = accepted(GRID, &[]);
    let baseline = project.bytes("s.baseline.csv");
    check(&project, &[]).exits(0);
    edit(&project, "duel.rules", "bonus = 0", "bonus = 1");
    let printed = check(&project, &[]).exits(1).stdout;
    let order = ["bonus 0 → 1", "before", "outcome_won", "more changes", "oddsmith check s.toml --accept"];
    assert!(order.map(|part| printed.find(part).expect(part)).is_sorted(), "{printed}");
    assert_eq!(project.bytes("s.baseline.csv"), baseline);
    check(&project, &["--accept"]).exits(0);
    check(&project, &[]).exits(0);
}

#[test]
fn an_edited_rule_is_shown_with_its_line() {
    let project = accepted(GRID, &[]);
    edit(&project, "duel.rules", "lead > steps[2]", "lead >= steps[2]");
    let printed = check(&project, &[]).exits(1).stdout;
    assert_says(
        &printed,
        &["contest duel was edited (duel.rules:19)", "+ measure decisive = lead >= steps[2]"],
    );
    assert!(!printed.contains("outcome_won"), "{printed}");
}

#[test]
fn lines_that_changed_places_are_shown_in_their_order() {
    let rules = |first: &str, second: &str, name: &str| {
        format!(
            "contest c {{\nlet harm = d8\n{first}\n{second}\nlet aim = 2\nlet {name} = d20\n\
             measure wound = harm >= 8 and aim + {name} > 10\n}}"
        )
    };
    let (double, armour) = ("harm = harm * 2", "harm = harm - 2");
    let sweep = "rules = \"c.rules\"\ncontest = \"c\"";
    let project = Project::with(&[("c.rules", &rules(double, armour, "roll")), ("s.toml", sweep)]);
    project.tables("before", &[]);
    project.write("c.rules", rules(armour, double, "attack"));
    project.tables("after", &[]);
    let printed = project.ok(&["diff", "before", "after", "--out", "changes"]);
    assert_says(&printed, &["contest c was edited (c.rules:3)", "- let roll = d20", "+ let attack = d20"]);
    for text in [printed, project.read("changes/diff.html")] {
        let marked = text.lines().filter_map(|line| line.split_once(" harm = harm "));
        let marked: Vec<(Option<char>, &str)> =
            marked.map(|(mark, rest)| (mark.chars().last(), rest)).collect();
        let order =
            |without: char| marked.iter().filter(move |line| line.0 != Some(without)).map(|line| line.1);
        assert!(order('+').eq(["* 2", "- 2"]) && order('-').eq(["- 2", "* 2"]), "{text}");
        assert!(!text.contains("let aim"), "{text}");
    }
}

#[test]
fn accepting_with_set_does_not_lose_cells_of_the_baseline() {
    let project =
        accepted(&format!("{GRID}[[case]]\nname = \"a\"\n[[case]]\nname = \"b\"\nblessed = true"), &[]);
    let baseline = project.bytes("s.baseline.csv");
    project.write("first.toml", "rules = \"duel.rules\"\ncontest = \"duel\"");
    for (setting, lost) in [("skill=10", "16 cells"), ("skill=9..14", "4 cells"), ("case=b", "10 cells")] {
        let refusal = check(&project, &["--accept", "--set", setting]).exits(2).stderr;
        assert_says(&refusal, &["--set leaves out", lost, "s.baseline.csv"]);
    }
    project.refused(&["check", "first.toml", "s.toml", "--accept", "--set", "skill=10"]);
    assert!(project.bytes("s.baseline.csv") == baseline && !project.path("first.baseline.csv").exists());

    check(&project, &["--accept", "--set", "skill=7..13"]).exits(0);
    edit(&project, "s.toml", "8..12", "8..9");
    assert_says(&check(&project, &["--accept", "--set", "bonus=1"]).exits(0).stdout, &["20 cells are gone"]);
}

#[test]
fn reworded_and_reordered_rules_with_the_same_odds_pass() {
    let reworded = r#"
        contest duel {
          let gap = margin(foe) * -1 + margin(strength())   # the foe now rolls first
          if gap < 0 { measure flight = d6 * range }
          measure decisive = steps[2] < gap
          measure lead = gap
          measure outcome = if gap < 0 { "lost" } else if gap >= 1 { "won" } else { "drawn" }
        }
        fn margin(level) { return level - d6 - 2d6 }
        fn strength() { return bonus + skill - int(range > 1760 yd) }
        input steps = [1, 2, 3]
        input range = 1 mi
        input foe = 10
        input skill = 10
        const bonus = 0
    "#;
    for (engine, summary) in
        [("exact", "have not moved"), ("simulate", "No change beyond sampling error was found")]
    {
        let project = accepted(GRID, &["--engine", engine]);
        project.write("duel.rules", reworded);
        edit(
            &project,
            "s.toml",
            "skill = \"8..12\"\nrange = [\"1 mi\", \"2 mi\"]",
            "range = [\"3520 yd\", \"1 mile\"]\nskill = [12, 11, 10, 9, 8]",
        );
        assert_says(
            &check(&project, &["--engine", engine]).exits(0).stdout,
            &[&format!("{summary} in the 10 cells")],
        );
    }
}

#[test]
fn a_baseline_from_one_engine_checks_a_run_by_the_other() {
    for (first, second) in [("exact", "simulate"), ("simulate", "exact")] {
        let project = accepted(GRID, &["--engine", first]);
        check(&project, &["--engine", second, "--seed", "2"]).exits(0);
        check(&project, &["--engine", second, "--seed", "2", "--set", "bonus=1"]).exits(1);
    }
}

#[test]
fn a_changed_grid_is_reported_as_that() {
    let project = accepted(GRID, &[]);
    edit(&project, "s.toml", "8..12", "9..14");
    let printed = check(&project, &[]).exits(1).stdout;
    assert_says(
        &printed,
        &["gained skill = 13, 14", "lost skill = 8", "4 cells are new", "2 cells are gone"],
    );
    assert_says(&printed, &["have not moved in the 8 cells that both have"]);

    edit(&project, "s.toml", "skill = \"9..14\"", "foe = [10, 11]");
    let diff = &check(&project, &["--json"]).exits(1).json()["sweeps"][0]["diff"];
    assert_eq!(
        diff["shape"],
        json!([{"kind": "lost_axis", "axis": "skill"}, {"kind": "new_axis", "axis": "foe"}])
    );
    assert_eq!(diff["cells"], json!({"shared": 2, "changed": 0, "new": 2, "gone": 8}));
}

#[test]
fn a_new_or_lost_metric_is_reported_as_that() {
    let project = accepted(GRID, &[]);
    edit(&project, "duel.rules", "measure decisive", "measure crushing");
    let printed = check(&project, &[]).exits(1).stdout;
    assert_says(&printed, &["the metric crushing is new", "the metric decisive is gone", "have not moved"]);
}

#[test]
fn ignore_below_lets_a_small_change_pass() {
    let rules = |sides: u32| format!("contest c {{ measure hit = d1000 <= {sides} }}");
    let sweep = "rules = \"c.rules\"\ncontest = \"c\"\nignore_below = 0.01\n";
    let project = Project::with(&[("c.rules", &rules(500)), ("s.toml", sweep)]);
    check(&project, &["--accept"]).exits(0);
    project.write("c.rules", rules(509));
    assert_says(&check(&project, &[]).exits(0).stdout, &["Ignored 1 change"]);
    project.write("c.rules", rules(510));
    check(&project, &[]).exits(1);
}

#[test]
fn a_sweep_with_nothing_to_check_is_an_error() {
    assert_says(&check(&Project::duel(GRID), &[]).exits(2).stderr, &["nothing to check", "--accept"]);
}

#[test]
fn accepting_does_not_excuse_a_failed_expectation() {
    let project = Project::duel(&format!("{GRID}[[expect]]\nmetric = \"outcome_won\"\nat_least = 0.9"));
    check(&project, &["--accept"]).exits(1);
    assert_says(
        &check(&project, &[]).exits(1).stdout,
        &["the odds match the baseline; its expectation fails"],
    );
}

#[test]
fn json_gives_each_sweep_with_its_causes_changes_and_verdicts() {
    let project = accepted(&format!("{GRID}{SKILL_HELPS}"), &[]);
    project.write("t.toml", project.read("s.toml"));
    let ran = check(&project, &["t.toml", "--set", "bonus=1", "--json"]).exits(1);
    assert_eq!(ran.stderr, "");
    let all = ran.json();
    let (first, second) = (&all["sweeps"][0], &all["sweeps"][1]);
    assert_eq!([&all["passed"], &first["passed"], &second["passed"]], [false, false, true]);
    assert_eq!(
        [&first["baseline"], &second["baseline"], &second["diff"]],
        [&json!("s.baseline.csv"), &json!(null), &json!(null)]
    );
    assert_eq!(
        first["diff"]["causes"],
        json!([{"kind": "const", "name": "bonus", "before": "0", "after": "1", "place": null}])
    );
    assert_eq!(
        [&first["expectations"][0]["name"], &first["expectations"][0]["outcome"]],
        ["Skill helps", "holds"]
    );

    // One more point turns the draws of an even match, 4,332 of the 6⁶ rolls, into wins.
    let won = &first["diff"]["metrics"][0];
    assert_eq!((&won["metric"], &won["rose"]), (&json!("outcome_won"), &json!(10)));
    assert_eq!(won["largest"][0]["axes"], json!({"skill": 10, "range": 1.0}));
    assert!((won["largest"][0]["change"].as_f64().unwrap() - 4332.0 / 46656.0).abs() < 1e-9);
}

#[test]
fn diff_shows_what_moved_and_which_verdicts_flipped() {
    let fair = "[[expect]]\nname = \"<i>Fair</i>\"\nmetric = \"outcome_won\"\nat_most = 0.7\n";
    let project = Project::duel(&format!("{GRID}{fair}"));
    project.tables("before", &[]);
    project.tables("again", &["--seed", "2"]);
    project.tables("after", &["--set", "bonus=2"]);
    assert_says(
        &project.ok(&["diff", "before", "again"]),
        &["seed 1 → 2", "No change beyond sampling error was found in the 10 cells"],
    );

    let printed = project.ok(&["diff", "before", "after", "--out", "changes"]);
    assert_says(
        &printed,
        &["bonus 0 → 2", "moved in all 10 cells", "\"<i>Fair</i>\" now fails", "changes/diff.html"],
    );
    let page = project.read("changes/diff.html");
    assert_says(&page, &["bonus 0 → 2", "<svg", "after less before", "&lt;i&gt;Fair"]);
    assert!(!page.contains("<i>Fair"));

    let json = project.run(&["diff", "before", "after", "--json"]).exits(0).json();
    assert_eq!((&json["changed"], &json["flips"][0]["outcome"]), (&json!(true), &json!("fails")));
    let change = &json["metrics"][0]["largest"][0];
    assert!(["low", "change", "high"].map(|key| change[key].as_f64().unwrap()).is_sorted_by(|a, b| a < b));
    assert_says(&project.refused(&["diff", "before", "nowhere"]), &["no results in nowhere"]);
}

#[test]
fn diff_does_not_overwrite_a_page_of_the_designers() {
    let project = Project::with(&[("duel.rules", DUEL_RULES), ("notes/diff.html", "mine")]);
    project.write("s.toml", "rules = \"duel.rules\"\ncontest = \"duel\"");
    project.tables("run", &[]);
    project.refused(&["diff", "run", "run", "--out", "notes"]);
    assert_eq!(project.read("notes/diff.html"), "mine");
}

/// Checking them all is a step of CI.
#[test]
fn every_bundled_sweep_has_expectations_and_a_baseline() {
    let files = fs::read_dir(repository("sweeps")).unwrap().map(|entry| entry.unwrap().path());
    let sweeps: Vec<_> = files.filter(|path| path.extension().is_some_and(|end| end == "toml")).collect();
    assert!(sweeps.len() >= 12);
    for sweep in sweeps {
        assert_says(&fs::read_to_string(&sweep).unwrap(), &["[[expect]]"]);
        let baseline = fs::read(sweep.with_extension("baseline.csv")).unwrap();
        oddsmith::Baseline::parse(&baseline, "a bundled baseline").unwrap();
    }
}
