//! Verdicts on `[[expect]]`.

use oddsmith::{EngineChoice, Outcome, Runner, Sweep, Verdict, Watch};
use serde_json::json;

use crate::support::{Project, assert_says};

const RULES: &str = "
    input sides = 4
    input bonus = 0
    input foe = 0
    contest wild { measure hit = max(d(sides)!, d6!) >= 6 }
    contest plain {
      let roll = d20 + bonus - foe
      measure hit = roll >= 11
      measure roll = roll
      if roll > 20 { measure excess = roll - 20 }
    }
";

fn project(contest: &str, lines: &str) -> Project {
    let sweep = format!("rules = \"game.rules\"\ncontest = \"{contest}\"\n{lines}");
    Project::with(&[("game.rules", RULES), ("s.toml", &sweep)])
}

fn verdicts(project: &Project, engine: EngineChoice, seed: u64) -> Vec<Verdict> {
    let mut sweep = Sweep::load(&project.path("s.toml"), engine, &Default::default()).unwrap();
    sweep.method.seed = seed;
    Runner::new(sweep).unwrap().verdicts(Watch::default()).unwrap()
}

#[test]
fn rises_with_catches_the_d4_that_beats_a_d6() {
    let project = project(
        "wild",
        "[grid]\nsides = [4, 6, 8, 10, 12]\n[[expect]]\nmetric = \"hit\"\nrises_with = \"sides\"",
    );
    let printed = project.run(&["check", "s.toml"]).exits(1).stdout;
    assert_says(&printed, &["fails in 1 of 5 cells", "sides = 6  30.6%  down from 32.3% at sides = 4"]);
    for seed in 0..10 {
        let verdict = &verdicts(&project, EngineChoice::Simulate, seed)[0];
        assert_eq!((verdict.failing, &*verdict.worst[0].place), (1, "sides = 6"));
    }
}

#[test]
fn a_flat_trend_and_a_rate_on_its_bound_seldom_fail_by_chance() {
    let lines = "trials = 2_000\n[set]\nfoe = \"bonus\"\n[grid]\nbonus = \"1..12\"\n\
        [[expect]]\nmetric = \"hit\"\nrises_with = \"bonus\"\n\
        [[expect]]\nmetric = \"roll_mean\"\nfalls_with = \"bonus\"\n\
        [[expect]]\nmetric = \"hit\"\nat_least = 0.5";
    let project = project("plain", lines);
    let runs: Vec<_> = (0..100).map(|seed| verdicts(&project, EngineChoice::Simulate, seed)).collect();
    assert!(runs.iter().filter(|run| !run.iter().all(Verdict::holds)).count() <= 3);
    assert_eq!(runs[0][2].outcome, Outcome::OnTheBound);
    assert!(
        verdicts(&project, EngineChoice::Exact, 1).iter().all(|verdict| verdict.outcome == Outcome::Holds)
    );
}

#[test]
fn a_close_call_gets_the_trials_to_settle_it() {
    let lines = "trials = 10_000\n[[expect]]\nmetric = \"hit\"\nat_least = 0.505\n[[expect]]\nmetric = \"hit\"\nat_least = 0.495";
    let verdicts = verdicts(&project("plain", lines), EngineChoice::Simulate, 1);
    assert_eq!([verdicts[0].outcome, verdicts[1].outcome], [Outcome::Fails, Outcome::Holds]);
}

#[test]
fn both_forms_of_where_pick_their_cells() {
    let lines = "[grid]\nbonus = \"0..4\"\nfoe = \"0..4\"\n\
        [[expect]]\nmetric = \"hit\"\nwhere = \"bonus == foe + 2\"\nbetween = [0.6, 0.6]\n\
        [[expect]]\nmetric = \"hit\"\nwhere = { bonus = \"3..4\", foe = [0, 4] }\nat_most = \"65%\"";
    let json = project("plain", lines).run(&["check", "s.toml", "--json"]).exits(1).json();
    let verdicts = &json["sweeps"][0]["expectations"];
    assert_eq!([0, 1].map(|at| [&verdicts[at]["cells"], &verdicts[at]["failing"]]), [[3, 0], [4, 1]]);
    assert_eq!(verdicts[1]["worst"][0]["axes"], json!({"bonus": 4, "foe": 0}));
    assert!((verdicts[1]["margin"].as_f64().unwrap() + 0.05).abs() < 1e-12);
}

#[test]
fn any_metric_can_be_expected_and_one_that_is_never_reached_fails() {
    let lines = "[grid]\nbonus = [0, 2]\n\
        [[expect]]\nmetric = \"excess_mean\"\nat_most = 5\n\
        [[expect]]\nmetric = \"roll_max\"\nat_most = 21\n\
        [[expect]]\nmetric = \"roll_p99\"\nat_least = 20\n\
        [[expect]]\nmetric = \"roll_sd\"\nbetween = [5.7, 5.8]";
    for engine in [EngineChoice::Exact, EngineChoice::Simulate] {
        let verdicts = verdicts(&project("plain", lines), engine, 1);
        assert_eq!(verdicts.iter().map(|verdict| verdict.failing).collect::<Vec<_>>(), [1, 1, 0, 0]);
        assert_eq!(verdicts[0].worst[0].remark, "no contest reached the measure");
    }
}

#[test]
fn the_report_leads_with_the_verdicts_and_their_worst_cells() {
    let lines = "[grid]\nbonus = \"0..4\"\n[[expect]]\nname = \"Never a sure thing\"\nmetric = \"hit\"\nat_most = 0.62";
    let project = project("plain", lines);
    project.ok(&["run", "s.toml", "--engine", "exact"]);
    let page = project.read("reports/s/report.html");
    assert_says(&page, &["fails in 2 of 5 cells", "8.0 points too high"]);
    assert!(page.find("Never a sure thing").unwrap() < page.find("<figure").unwrap());
}

#[test]
fn an_average_is_held_to_its_bounds_and_its_cells_are_not() {
    let lines = "[grid]\nbonus = \"0..4\"\nfoe = \"0..4\"\n\
        [[expect]]\nmetric = \"hit\"\naverage_over = \"foe\"\nbetween = [0.42, 0.58]\n\
        [[expect]]\nmetric = \"hit\"\naverage_over = [\"foe\", \"bonus\"]\nbetween = [0.49, 0.51]\n\
        [[expect]]\nmetric = \"hit\"\naverage_over = \"foe\"\nwhere = \"foe > bonus\"\nat_most = 0.41\n\
        [[expect]]\nmetric = \"roll_max\"\naverage_over = \"bonus\"\nfalls_with = \"foe\"\n\
        [[expect]]\nmetric = \"excess_mean\"\naverage_over = \"foe\"\nat_most = 5";
    let project = project("plain", lines);
    for engine in [EngineChoice::Exact, EngineChoice::Simulate] {
        let verdicts = verdicts(&project, engine, 1);
        let counts: Vec<_> = verdicts.iter().map(|verdict| (verdict.failing, verdict.cells)).collect();
        assert_eq!(counts, [(2, 5), (0, 1), (2, 4), (0, 5), (5, 5)]);
        assert_eq!(verdicts[2].worst[0].place, "bonus = 3");
    }
    let printed = project.run(&["check", "s.toml"]).exits(1).stdout;
    assert_says(
        &printed,
        &["averaged over foe", "fails in 2 of 5 averages", "bonus = 0  40.0%  2.0 points too low"],
    );
    project.ok(&["run", "s.toml", "--engine", "exact"]);
    assert_says(&project.read("reports/s/report.html"), &["fails in 2 of 5 averages"]);
}

#[test]
fn an_average_on_its_bound_seldom_fails_by_chance_and_a_close_one_is_settled() {
    let lines = |bound: f64| {
        format!(
            "trials = 500\n[grid]\nfoe = \"-9..9\"\n[[expect]]\nmetric = \"hit\"\naverage_over = \"foe\"\nat_least = {bound}"
        )
    };
    let outcome =
        |bound, seed| verdicts(&project("plain", &lines(bound)), EngineChoice::Simulate, seed)[0].outcome;
    assert!((0..100).filter(|&seed| outcome(0.5, seed) == Outcome::Fails).count() <= 3);
    assert_eq!([0.505, 0.495].map(|bound| outcome(bound, 1)), [Outcome::Fails, Outcome::Holds]);
}

#[test]
fn a_find_can_go_by_an_average() {
    let lines = "[grid]\nbonus = \"0..6\"\nfoe = \"0..4\"\n\
        [[find]]\nname = \"Needed\"\nmetric = \"hit\"\nalong = \"bonus\"\naverage_over = \"foe\"\nreaches = 0.58";
    for engine in ["exact", "simulate"] {
        let json = project("plain", lines).run(&["run", "s.toml", "--json", "--engine", engine]).json();
        let answer = json!({"find": "Needed", "axes": {}, "along": "bonus", "answer": 4, "status": "found"});
        assert_eq!(json["answers"]["finds"], json!([answer]), "{json}");
    }
    let printed = project("plain", lines).ok(&["run", "s.toml", "--set", "foe=2"]);
    assert!(!printed.contains("The first"), "{printed}");
    for (axis, cause) in
        [("\"bonus\"", "goes along it"), ("\"fo\"", "did you mean `foe`"), ("3", "name of an axis")]
    {
        let lines = lines.replace("over = \"foe\"", &format!("over = {axis}"));
        assert_says(&project("plain", &lines).refused(&["run", "s.toml"]), &[cause]);
    }
}
