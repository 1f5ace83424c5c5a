//! `oddsmith run`: its tables, its engines, and that it repeats.

use std::sync::atomic::AtomicBool;

use oddsmith::internals::engine::{BATCH, Basis};
use oddsmith::{Effort, EngineChoice, Estimate, Overrides, Runner, Sweep, Value, Watch};

use crate::support::{Project, assert_says, rows, values};

const MIXED: &str = r#"
trials = 40_000
[grid]
skill = [8, 12, 40]
stance = ["bold", "épée"]
[[case]]
name = "even"
foe = "skill"
range = "200 yd"
[[case]]
name = "plain"
blessed = true
steps = [0, 0, 9]
"#;

fn load(project: &Project) -> Sweep {
    Sweep::load(&project.path("s.toml"), EngineChoice::Simulate, &Overrides::default()).unwrap()
}

#[test]
fn the_tables_are_the_same_bytes_at_any_thread_count() {
    let many_small = "trials = 20\n[grid]\nskill = \"1..40\"\nfoe = \"1..40\"\nbonus = \"-5..5\"";
    for lines in [
        MIXED,
        many_small,
        "trials = 1_000_001",
        "precision = 0.003\nengine = \"auto\"\n[grid]\nskill = \"8..12\"",
    ] {
        let project = Project::duel(lines);
        let one = project.tables("1", &["--threads", "1"]);
        for threads in ["2", "7"] {
            assert!(project.tables(threads, &["--threads", threads]) == one, "{threads} threads:\n{lines}");
        }
    }
}

#[test]
fn a_longer_axis_leaves_the_other_cells_as_they_were_and_another_seed_does_not() {
    let project = Project::duel("trials = 5000\n[grid]\nskill = [9, 11]\nfoe = [10, 12]");
    project.tables("short", &[]);
    project.tables("long", &["--set", "skill=8..11", "--set", "foe=[12, 3, 10]"]);
    project.tables("reseeded", &["--seed", "2"]);
    let estimates =
        |folder| rows(&project.results(folder)).into_iter().map(|row| row.estimates).collect::<Vec<_>>();
    let long = estimates("long");
    assert_eq!(estimates("short"), [5, 3, 11, 9].map(|cell| long[cell].clone()));
    assert_ne!(estimates("short"), estimates("reseeded"));
}

#[test]
fn stored_results_read_back_as_they_were_played() {
    for engine in [EngineChoice::Simulate, EngineChoice::Exact] {
        let project = Project::duel(MIXED);
        project.tables("out", &["--engine", engine.name()]);
        let mut sweep = load(&project);
        sweep.method.engine = engine;
        let (stored, held) = (project.results("out"), Runner::new(sweep.clone()).unwrap().run().unwrap());
        assert_eq!(stored.totals(), held.totals());
        for (stored, held) in rows(&stored).iter().zip(rows(&held)) {
            assert_eq!(
                (stored.cell, stored.basis, &stored.estimates),
                (held.cell, held.basis, &held.estimates)
            );
            let texts = |values: &[Value]| values.iter().map(Value::to_string).collect::<Vec<_>>();
            assert_eq!(texts(&stored.case_values), texts(&held.case_values));
        }
        for metric in 0..sweep.metrics().len() {
            assert_eq!(stored.estimates(metric).unwrap(), held.estimates(metric).unwrap());
        }
        assert_eq!(stored.histograms(&[11, 0, 5]).unwrap(), held.histograms(&[11, 0, 5]).unwrap());
    }
}

#[test]
fn an_expression_in_a_case_follows_the_axis_that_it_names() {
    let project = Project::duel(MIXED);
    project.tables("out", &["--engine", "exact"]);
    let results = project.results("out");
    let foes: Vec<Value> = rows(&results).iter().step_by(2).map(|row| row.case_values[0].clone()).collect();
    assert_eq!(foes, [8, 12, 40, 10, 10, 10].map(Value::Whole));
    // Two rolls of 3d6 are equal in 4,332 of 46,656 ways.
    assert!(
        values(&results, "outcome_drawn")[..6]
            .iter()
            .all(|rate| (rate.unwrap() - 4332.0 / 46656.0).abs() < 1e-12)
    );
}

#[test]
fn a_measure_that_no_contest_reached_is_null_and_so_is_one_made_from_it() {
    let project = Project::duel(
        "trials = 1000\n[measure]\nfar = \"flight > 3 mi\"\n[grid]\nskill = [1, 40]\nfoe = [20]",
    );
    project.tables("out", &[]);
    let results = project.results("out");
    assert_eq!(values(&results, "far_share"), [Some(1.0), Some(0.0)]);
    assert!((values(&results, "far")[0].unwrap() - 0.5).abs() < 0.06);
    assert_eq!([values(&results, "far")[1], values(&results, "flight_p50")[1]], [None, None]);
}

#[test]
fn a_d20_has_the_percentiles_and_sd_of_the_textbook() {
    let project = Project::with(&[
        ("d.rules", "contest d { measure roll = d20 }"),
        ("s.toml", "rules = 'd.rules'\ncontest = 'd'\nengine = 'exact'"),
    ]);
    project.tables("out", &[]);
    let figures = rows(&project.results("out")).remove(0).estimates;
    for (figure, wanted) in
        figures.iter().zip([10.5, (399.0_f64 / 12.0).sqrt(), 1.0, 2.0, 10.0, 18.0, 20.0, 20.0])
    {
        assert!((figure.unwrap().value() - wanted).abs() < 1e-12, "{figure:?} is not {wanted}");
    }
}

#[test]
fn precision_stops_each_cell_at_the_first_look_that_meets_it() {
    let project = Project::duel("precision = 0.003\n[grid]\nskill = [10, 40]");
    project.tables("out", &[]);
    let rows = rows(&project.results("out"));
    // A rate near a half needs (1.96 × 0.5 ÷ 0.003)², or 107,000 trials; a sure thing needs few.
    assert_eq!([rows[0].basis, rows[1].basis], [131_072, 16_384].map(|trials| Basis::Simulated { trials }));
}

#[test]
fn auto_simulates_only_the_cells_that_are_too_big_and_says_so() {
    let rules = "input n = 1\ncontest walk {\n let a = 0; let b = 0; let c = 0\n for i in 1..n { a += d100; b += d100 * a; c += mod(d100 + b, 97) }\n measure won = mod(a + b + c, 2) == 0\n}";
    let project = Project::with(&[
        ("w.rules", rules),
        (
            "s.toml",
            "rules = 'w.rules'\ncontest = 'walk'\nengine = 'auto'\ntrials = 50_000\n[grid]\nn = [0, 5]",
        ),
    ]);
    assert_says(&project.ok(&["run", "s.toml", "--no-report"]), &["1 cell exactly", "simulated 1 cell"]);
    let rows = rows(&project.results("reports/s"));
    assert!(matches!(
        [rows[0].basis, rows[1].basis],
        [Basis::Exact { .. }, Basis::Simulated { trials: 50_000 }]
    ));
}

#[test]
fn too_many_distinct_values_are_binned_and_said_to_be() {
    let project = Project::with(&[
        ("d.rules", "contest d { measure roll = d1000000 }"),
        ("s.toml", "rules = 'd.rules'\ncontest = 'd'"),
    ]);
    assert_says(&project.ok(&["run", "s.toml", "--no-report"]), &["approximate", "`roll`"]);
    let results = project.results("reports/s");
    let median = results.estimates(results.description().metric_named("roll_p50").unwrap()).unwrap()[0];
    assert!(
        matches!(median, Some(Estimate::Seen { value, approximate: true }) if (value - 5e5).abs() < 1e4),
        "{median:?}"
    );
    assert!(results.histograms(&[0]).unwrap()[0][0].len() <= 65_536);
}

#[test]
fn an_error_in_play_names_its_cell_and_leaves_the_earlier_results() {
    let project = Project::with(&[
        ("d.rules", "input n = 1\ncontest d { measure x = 6 / (d6 - n) }"),
        ("s.toml", "rules = 'd.rules'\ncontest = 'd'\n[grid]\nn = [0, 7]"),
    ]);
    let before = project.tables("out", &[]);
    assert_says(
        &project.refused(&["run", "s.toml", "--out", "out", "--set", "n=[0, 3, 4]"]),
        &["d.rules:2", "zero", "n = 3"],
    );
    assert!(project.stored("out") == before);
}

#[test]
fn more_trials_for_a_cell_equal_playing_them_all_at_once() {
    let mut sweep = load(&Project::duel(MIXED));
    let runner = Runner::new(sweep.clone()).unwrap();
    let whole = runner.with_sweep(sweep.clone()).cells(&[7, 2], Watch::default()).unwrap();
    for first in [BATCH, 1000] {
        sweep.method.effort = Effort::Trials(first);
        let started = runner.with_sweep(sweep.clone()).cells(&[7, 2], Watch::default()).unwrap();
        sweep.method.effort = Effort::Trials(40_000);
        assert_eq!(runner.with_sweep(sweep.clone()).more(started, Watch::default()).unwrap(), whole);
    }
}

#[test]
fn a_cancelled_run_ends_with_an_error() {
    let sweep = load(&Project::duel("trials = 1e12"));
    let cancel = AtomicBool::new(false);
    let watch = Watch {
        cancel: Some(&cancel),
        progress: Some(&|_| cancel.store(true, std::sync::atomic::Ordering::Relaxed)),
    };
    assert_says(Runner::new(sweep.clone()).unwrap().cells(&[0], watch).unwrap_err().cause(), &["cancelled"]);
}

#[test]
fn the_terminal_shows_the_result_and_where_the_files_are_and_no_bar() {
    let ran = Project::duel("title = \"A duel\"\nengine = \"exact\"").run(&["run", "s.toml"]).exits(0);
    assert_says(
        &ran.stdout,
        &[
            "A duel",
            "duel.rules",
            "outcome_drawn",
            "9.3%",
            "reports/s/cells.parquet",
            "reports/s/report.html",
        ],
    );
    assert_eq!(ran.stderr, "");
}

#[test]
fn several_sweeps_get_a_folder_each_an_index_and_one_json_list() {
    let project = Project::duel("trials = 100");
    project.write("t.toml", project.read("s.toml") + "\n[grid]\nskill = [1, 2]");
    let json = project.run(&["run", "s.toml", "t.toml", "--out", "all", "--json"]).exits(0).json();
    assert_eq!([&json[0]["contests"], &json[1]["contests"]], [100, 200]);
    assert_says(&project.read("all/index.html"), &["s/report.html", "t/report.html"]);
}

#[test]
fn the_stored_command_repeats_the_run() {
    let project = Project::duel(MIXED);
    let first = project
        .tables("first", &["--set", "case=plain", "--set", "ratio=1,000", "--trials", "1e3", "--seed", "5"]);
    let command = project.results("first").description().command.clone();
    let options = crate::docs::words(command.strip_prefix("oddsmith run s.toml ").unwrap());
    assert!(project.tables("again", &options) == first);
}

#[test]
fn a_large_grid_is_shown_as_a_cut_through_its_two_longest_axes() {
    let project = Project::duel(
        "engine = \"exact\"\n[grid]\nbonus = \"-1..1\"\nskill = \"1..20\"\nfoe = [9, 10, 11, 12]",
    );
    let shown = project.ok(&["run", "s.toml", "--no-report"]);
    let squeezed = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_says(&squeezed, &["With bonus = 0", "skill \\ foe 9 10 11 12", " 10 54.6% 45.4% 36.3% 27.9% "]);
}

#[test]
fn the_index_always_lists_the_reports_that_are_in_its_folder() {
    let project = Project::with(&[(
        "g.rules",
        "input n = 0\nconst edge = 3\ncontest g { measure won = d6 + int(n > 9) > edge }",
    )]);
    for name in ["a", "b", "c"] {
        let sweep = format!(
            "title = '{name} --> <i>'\nrules = 'g.rules'\ncontest = 'g'\nengine = 'exact'\n[grid]\nn = '0..9'"
        );
        project.write(&format!("{name}.toml"), sweep);
    }
    let index = || project.read("reports/index.html");
    let afresh = |args: &[&str]| {
        project.ok(&[&["run", "--out", "fresh"], args].concat());
        let index = project.read("fresh/index.html");
        std::fs::remove_dir_all(project.path("fresh")).unwrap();
        index
    };
    let listed = || {
        ["a", "b", "c"]
            .map(|name| index().contains(&format!("{name}/report.html\">{name} --&gt; &lt;i&gt;<")))
    };
    project.ok(&["run", "a.toml", "b.toml", "c.toml"]);
    let first = index();
    project.ok(&["run", "b.toml", "a.toml"]);
    assert!(index() == first && listed() == [true; 3]);

    project.write("a.toml", project.read("a.toml") + "\n[set]\nedge = 6");
    project.ok(&["run", "a.toml"]);
    assert!(index() != first && index() == afresh(&["a.toml", "b.toml", "c.toml"]));

    project.ok(&["run", "b.toml", "--no-report"]);
    assert_eq!(listed(), [true, false, true]);
    std::fs::remove_dir_all(project.path("reports/c")).unwrap();
    project.ok(&["report", "reports/b"]);
    assert_eq!(listed(), [true, true, false]);
    project.ok(&["run", "c.toml", "--shard", "1/1", "--out", "shard"]);
    project.ok(&["merge", "shard", "--out", "reports/c"]);
    assert_eq!(listed(), [true; 3]);

    // A report of an earlier release has only its title to give.
    let page = project.read("reports/c/report.html");
    project.write("reports/c/report.html", page.split_inclusive("</html>").next().unwrap());
    project.ok(&["report", "reports/a"]);
    assert_eq!(listed(), [true; 3]);
}

#[test]
fn a_run_leaves_a_designers_own_index_alone() {
    let project = Project::duel("trials = 10");
    project.write("index.html", "mine");
    project.ok(&["run", "s.toml", "--out", "out"]);
    assert!(project.read("index.html") == "mine" && !project.path(".oddsmith").exists());
}

#[test]
fn another_headline_can_be_asked_for_and_outlasts_a_change_of_the_grid() {
    let project = Project::duel("trials = 100");
    project.tables("out", &["--headline", "lead_mean"]);
    let results = project.results("out");
    assert_eq!(results.description().headline().name, "lead_mean");
    assert_eq!(results.description().command, "oddsmith run s.toml --headline lead_mean");
    assert_says(
        &project.refused(&["run", "s.toml", "--headline", "lead_men"]),
        &["did you mean `lead_mean`?"],
    );
    let led = load(&project).with(&Overrides { headline: Some("decisive".into()), ..Overrides::default() });
    let set = vec![("skill".to_owned(), "8..9".to_owned())];
    let sweep = led.unwrap().with(&Overrides { set, ..Overrides::default() }).unwrap();
    assert_eq!(sweep.options(), ["--set skill=8..9", "--headline decisive"]);
}
