//! `[[find]]` and `compare`.

use std::fs::File;

use oddsmith::EngineChoice::{Exact, Simulate};
use oddsmith::{Answers, Overrides, Results, Sweep};
use polars::prelude::{ParquetReader, SerReader};
use serde_json::{Value as Json, json};

use crate::games::{BOTH_ENGINES, game, play, ran, squeezed};
use crate::support::{Project, assert_says, repository};

const D20: &str = "input bonus = 0\ninput target = 11\ncontest game { measure hit = d20 + bonus >= target }";

fn find(goal: &str) -> String {
    format!("[[find]]\nname = \"Bonus needed\"\nmetric = \"hit\"\nalong = \"bonus\"\n{goal}\n")
}

fn answers(results: &Results) -> Json {
    json!(Answers::of(results).unwrap())
}

/// Each answer and its status.
fn found(results: &Results) -> Vec<(Json, String)> {
    let pair = |row: &Json| (row["answer"].clone(), row["status"].as_str().unwrap().to_owned());
    answers(results)["finds"].as_array().unwrap().iter().map(pair).collect()
}

fn all_found(answers: &[i32]) -> Vec<(Json, String)> {
    answers.iter().map(|&answer| (json!(answer), "found".to_owned())).collect()
}

fn bundled(name: &str, edits: &[(&str, &str)]) -> Sweep {
    let mut text = std::fs::read_to_string(repository(&format!("sweeps/{name}.toml"))).unwrap();
    text.truncate(text.find("[[expect]]").unwrap_or(text.len()));
    for (old, new) in edits {
        assert!(text.contains(old), "{old}");
        text = text.replace(old, new);
    }
    Sweep::from_text(name, &text, &repository("sweeps")).unwrap()
}

#[test]
fn the_best_number_of_actions_grows_with_skill() {
    let sweep = bundled("group-actions", &[("\"12..24 by 2\"", "[12, 16, 20]")]);
    for engine in BOTH_ENGINES {
        assert_eq!(found(&play(&sweep, engine, 1)), all_found(&[1, 2, 3]), "{engine}");
    }
}

#[test]
fn the_force_that_wins_half_its_fights_depends_on_the_target_number() {
    let fights = [("opposed", [4, 8, 12, 16]), ("fixed", [4, 7, 10, 13])];
    for (targets, forces) in fights {
        for (rating, force) in [4, 8, 12, 16].into_iter().zip(forces) {
            let sweep =
                bundled("barrier-fight", &[("1..28", &format!("{}..{}", (rating - 4).max(1), rating))]);
            let set = vec![("target_numbers".into(), targets.into()), ("rating".into(), rating.to_string())];
            let sweep = sweep.with(&Overrides { set, ..Overrides::default() }).unwrap();
            for engine in BOTH_ENGINES {
                assert_eq!(
                    found(&play(&sweep, engine, 1)),
                    all_found(&[force]),
                    "{engine}, {targets}, {rating}"
                );
            }
        }
    }
}

#[test]
fn a_find_is_shown_as_a_table_and_stored() {
    let sweep = format!(
        "engine = \"exact\"\n[grid]\ntarget = [5, 13, 30]\nbonus = \"0..5\"\n{}",
        find("reaches = 0.5")
    );
    let (project, printed) = ran(D20, &sweep, &["--no-report"]);
    assert_says(&squeezed(&printed), &["Bonus needed\n", "\n5 0 or less\n13 2\n30 not by 5\n"]);

    let table =
        ParquetReader::new(File::open(project.path("out/answers.parquet")).unwrap()).finish().unwrap();
    let column = |name: &str| {
        (0..3).map(|row| table[name].get(row).unwrap().str_value().into_owned()).collect::<Vec<_>>()
    };
    assert_eq!(column("find"), ["Bonus needed"; 3]);
    assert_eq!(column("target"), ["5", "13", "30"]);
    assert_eq!(column("bonus"), ["0", "2", "null"]);
    assert_eq!(column("status"), ["found", "found", "never"]);

    let json = project.run(&["report", "out", "--json"]).exits(0).json();
    let second = json!({ "find": "Bonus needed", "axes": { "target": 13 }, "along": "bonus", "answer": 2, "status": "found" });
    assert_eq!(json["answers"]["finds"][1], second);
}

#[test]
fn a_table_too_long_to_read_still_spans_the_grid_and_says_what_it_leaves_out() {
    let rules = "input bonus = 0\ninput target = 11\ninput cover = 0\ninput luck = 2
        contest game { measure hit = d20 + bonus + luck - 2 >= target + cover }";
    let grid = "[grid]\nluck = \"1..3\"\ntarget = \"11..69\"\ncover = \"0..20 by 10\"\nbonus = \"0..80\"";
    let sweep = format!("engine = \"exact\"\n{grid}\n{}", find("reaches = 0.5"));
    let printed = squeezed(&ran(rules, &sweep, &["--no-report"]).1);
    let note = "With luck = 2. It shows 30 of the 59 values of target. The rest is in answers.parquet.";
    assert_says(
        &printed,
        &["target \\ cover 0 10 20\n11 0 or less 10 20\n13 2 12 22\n", "\n69 58 68 78\n", note],
    );
}

#[test]
fn each_goal_takes_the_first_of_equals() {
    let answer =
        |goal| found(&play(&game(D20, &format!("[grid]\nbonus = \"-12..12\"\n{}", find(goal))), Exact, 1));
    assert_eq!(answer("best = \"highest\""), all_found(&[10]));
    assert_eq!(answer("best = \"lowest\""), all_found(&[-12]));
    let sweep = game(D20, &format!("[grid]\nbonus = [4, 2, 0, -2]\n{}", find("falls_to = 0.5")));
    assert_eq!(found(&play(&sweep, Exact, 1)), all_found(&[0]));
}

#[test]
fn a_rate_on_the_bound_is_undecided_however_many_the_trials() {
    let (_, printed) =
        ran(D20, &format!("[grid]\nbonus = \"-3..3\"\n{}", find("reaches = 0.5")), &["--no-report"]);
    assert_says(&printed, &["undecided (0 or 1)", "--engine auto"]);
}

#[test]
fn answers_called_found_are_seldom_wrong() {
    let rules = "input bonus = 0\ninput target = 0\ncontest game { measure hit = d100 <= 50 - 4 * abs(bonus - target) }";
    let finds = [find("reaches = 0.44"), find("best = \"highest\"").replace("needed", "at best")].concat();
    let sweep = |trials| {
        game(rules, &format!("trials = {trials}\n[grid]\ntarget = \"3..6\"\nbonus = \"0..9\"\n{finds}"))
    };
    let truth = found(&play(&sweep(1), Exact, 1));
    assert!(found(&play(&sweep(30), Simulate, 1)).iter().all(|(_, status)| status == "undecided"));

    let (sweep, mut decided, mut wrong) = (sweep(8_000), 0, 0);
    for seed in 1..=100 {
        for (answer, truth) in found(&play(&sweep, Simulate, seed)).iter().zip(&truth) {
            decided += usize::from(answer.1 != "undecided");
            wrong += usize::from(answer.1 != "undecided" && answer != truth);
        }
    }
    assert!((100..750).contains(&decided), "these trials must leave some open: {decided} of 800 decided");
    assert!(wrong * 20 <= decided, "{wrong} of {decided} are wrong");
}

#[test]
fn a_comparison_counts_higher_lower_and_open_cells() {
    let rules = "input style = \"a\" in [\"a\", \"b\"]\ninput x = 0
        contest game { measure hit = d20 <= 10 + (if style == \"b\" { x } else { 0 }) }";
    let sweep = game(rules, "compare = { style = \"a\" }\n[grid]\nstyle = [\"a\", \"b\"]\nx = \"-1..2\"");
    for (engine, same, undecided) in [(Exact, 1, 0), (Simulate, 0, 1)] {
        let compare = &answers(&play(&sweep, engine, 1))["compare"];
        let counts =
            ["higher", "lower", "same", "undecided"].map(|count| compare["summary"][0][count].clone());
        assert_eq!(counts, [2, 1, same, undecided], "{engine}");
        let cells = compare["cells"].as_array().unwrap();
        assert_eq!(cells.len(), 4);
        for (cell, truth) in cells.iter().zip([-0.05, 0.0, 0.05, 0.1]) {
            let [low, high] = ["low", "high"].map(|end| cell[end].as_f64().unwrap());
            assert!(low - 1e-9 <= truth && truth <= high + 1e-9 && high - low < 0.02, "{cell}");
        }
    }
}

#[test]
fn opposing_your_own_disruption_helps_you_escape_but_costs_accuracy() {
    let sweep = repository("sweeps/self-opposition.toml");
    let pins =
        ["--set", "attacker_skill=12", "--set", "defender_skill=12", "--engine", "exact", "--no-report"];
    let printed = squeezed(&Project::with(&[]).ok(&[&["run", sweep.to_str().unwrap()], &pins[..]].concat()));
    assert_says(
        &printed,
        &[
            "Compared with opposition = none",
            "escaped 65.4% 77.5%",
            "outcome_unaffected 63.6% 27.7%",
            "error_mean 24.9 mi 105 mi",
        ],
    );
}

#[test]
fn a_question_about_nothing_is_refused_before_any_play() {
    for (wrong, right) in [("hit", "hti"), ("bonus\"\nreaches", "bonsu\"\nreaches")] {
        let sweep = format!(
            "rules = \"game.rules\"\ncontest = \"game\"\ntrials = 1e12\n[grid]\nbonus = \"0..5\"\n{}",
            find("reaches = 0.5")
        );
        let project = Project::with(&[("game.rules", D20), ("game.toml", &sweep.replace(wrong, right))]);
        let name = wrong.split('"').next().unwrap();
        assert_says(&project.refused(&["run", "game.toml"]), &[&format!("did you mean `{name}`?")]);
    }
}

#[test]
fn the_bundled_sweeps_cover_every_contest_and_each_asks_a_question() {
    let mut contests = Vec::new();
    for path in std::fs::read_dir(repository("sweeps")).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "toml") {
            let sweep = Sweep::load(&path, Simulate, &Overrides::default()).unwrap();
            let questions = sweep.questions();
            assert!(
                questions.finds.len() + questions.compare.len() + questions.expectations.len() > 0,
                "{path:?}"
            );
            contests.push(sweep.contest().name().to_owned());
        }
    }
    for rules in ["vasic", "barrier"] {
        let rules = oddsmith::Rules::load(rules, &repository("")).unwrap();
        assert!(
            rules.contest_names().iter().all(|name| contests.iter().any(|own| own == name)),
            "{contests:?}"
        );
    }
}
