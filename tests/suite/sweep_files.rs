//! Reading sweep files, as people type them.

use oddsmith::internals::sweep::{Choices, Claim, Goal};
use oddsmith::{Description, Overrides, Sweep};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Project, assert_says};

fn read(lines: &str) -> oddsmith::Result<Sweep> {
    let project = Project::duel(lines);
    Sweep::from_text("s", &project.read("s.toml"), &project.path(""))
}

#[track_caller]
fn refusal(lines: &str) -> String {
    read(lines).err().unwrap_or_else(|| panic!("accepted:\n{lines}")).to_string()
}

#[track_caller]
fn axis(line: &str) -> String {
    let sweep = read(&format!("[grid]\n{line}")).unwrap();
    sweep.grid().axes[0].values().map(|value| value.to_string()).collect::<Vec<_>>().join(", ")
}

fn set(sweep: &Sweep, name: &str, value: &str) -> oddsmith::Result<Sweep> {
    sweep.with(&Overrides { set: vec![(name.to_owned(), value.to_owned())], ..Overrides::default() })
}

#[test]
fn ranges_include_both_ends_and_step_as_on_paper() {
    assert_eq!(axis(r#"skill = "8..11""#), "8, 9, 10, 11");
    assert_eq!(axis(r#"skill = "1..12 by 5""#), "1, 6, 11");
    assert_eq!(axis(r#"skill = "3..1 by -1""#), "3, 2, 1");
    assert_eq!(axis(r#"ratio = "-0.3..0.3 by 0.1""#), "-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3");
    assert_eq!(axis(r#"range = "0..1 mi by 0.5 mi""#), "0 mi, 0.5 mi, 1 mi");
    assert_eq!(axis(r#"skill = ["1..2", 9, "expert"]"#), "1, 2, 9, 15");
    assert_eq!(axis("steps = [[1, 2, 3], [2, 4, 6]]"), "[1, 2, 3], [2, 4, 6]");
}

#[test]
fn cells_go_by_case_and_then_with_the_last_axis_fastest() {
    let lines = "[grid]\nskill = [8, \"expert\"]\nrange = [\"1760 yd\", \"2 mi\"]\n[[case]]\nname = \"a\"\n[[case]]\nname = \"b\"";
    let sweep = read(lines).unwrap();
    assert_eq!(sweep.grid().cells(), 8);
    assert_eq!(sweep.grid().describe(1), "case = a, skill = 8, range = 2 mi");
    assert_eq!(sweep.grid().describe(6), "case = b, skill = expert, range = 1760 yd");
}

#[test]
fn a_value_typed_another_way_is_the_same_value() {
    for (typed, clean) in [
        ("bonus = [−2, +1]", "-2, 1"),
        (r#"bonus = "−2 .. −1""#, "-2, -1"),
        ("bonus\t=\u{a0}[1]", "1"),
        (r#"range = ["1 Mile", "200yd", "1,000 miles", 0]"#, "1 mi, 200 yd, 1000 mi, 0 mi"),
        ("blessed = [TRUE, False]", "true, false"),
        ("stance = [\"e\u{301}pe\u{301}e\", ' bold ']", "épée, bold"),
        ("ratio = [1e-2, 1_000]", "0.01, 1000"),
    ] {
        assert_eq!(axis(typed), clean, "{typed}");
    }
}

#[test]
fn a_file_saved_on_windows_gives_the_same_tables() {
    let project = Project::duel("title = \"Épée 決闘\"\ntrials = 500\n[grid]\nskill = \"8..9\"\n");
    let clean = project.tables("clean", &[]);
    for file in ["s.toml", "duel.rules"] {
        project.write(file, format!("\u{feff}{}", project.read(file).replace('\n', "\r\n")));
    }
    assert!(project.tables("windows", &[]) == clean);
}

#[test]
fn what_is_ambiguous_or_wrong_is_refused_with_its_cause() {
    for (lines, cause) in [
        ("[grid]\nrange = [5]", "unit"),
        ("[grid]\nrange = [\"1,5 mi\"]", "comma"),
        ("[grid]\nrange = [\"1 mi\", \"1760 yd\"]", "duplicate"),
        ("[grid]\nskill = \"12..8\"", "backward"),
        ("[grid]\nskill = \"8..12 by -1\"", "empty"),
        ("[grid]\nskill = \"8..12 by 0\"", "step of 0"),
        ("[grid]\nskill = []", "empty"),
        ("[grid]\nbonus = \"1-3\"", "two dots"),
        ("[grid]\nratio = \"1...20\"", "two dots"),
        ("[grid]\nratio = \"0.1..0.5\"", "needs a step"),
        ("[grid]\nratio = [500, 1,500]", "one number or two"),
        ("[grid]\nskill = 8..20", "in quotes"),
        ("[grid]\nskill = \"8 to 20\"", "two dots"),
        ("[grid]\nratio = [\"1/2\", 1]", "rounds down"),
        ("[grid]\nrange = [\"1/2 mi\"]", "0.5 mi"),
        ("[set]\nblessed = \"yes\"", "`true` or `false`"),
        ("```toml", "backticks"),
        ("[grid]\nskill = [8, 41]", "41"),
        ("[grid]\nskill = [8, 9]\nfoe = [\"skill\", 3]", "must be a constant"),
        ("[grid]\nskill = [8]\ntrials = 5", "top of the file"),
        ("[set]\nskill = 3\n[grid]\nskill = [8]", "line 4"),
        ("[set]\nskill = [8, 9]", "[grid]"),
        ("[set]\nunread = 1", "never reads `unread`"),
        ("[set]\nfoe = \"skill - 4\"\n[grid]\nskill = \"3..9\"", "skill = 3"),
        ("title = “Duel”", "curly quotes"),
        ("trials = 100,000", "comma"),
        ("trials = 100.000", "trials"),
        ("trials = 0", "from 1"),
        ("trials = 5\nprecision = 0.1", "not both"),
        ("[measure]\nlead_mean = \"lead > 0\"", "two columns"),
        ("[[case]]\nname = \"a\"\n[[case]]\nname = \"a\"", "two cases"),
        ("[grid]\nskill = [8, 9]\n[[expect]]\nmetric = \"decisive\"\nat_least = 50", "from 0 to 1"),
        ("[grid]\nskill = [8, 9]\n[[expect]]\nmetric = \"decisive\"\nbetween = [0.6, 0.4]", "backward"),
        (
            "[grid]\nskill = [8, 9]\n[[expect]]\nmetric = \"decisive\"\nat_most = 1\nwhere = { skill = 12 }",
            "matches no cell",
        ),
        (
            "[grid]\nskill = [8, 9]\n[[expect]]\nmetric = \"decisive\"\nrises_with = \"skill\"\nwhere = \"skill == 8\"",
            "no two cells",
        ),
        ("compare = { skill = 3 }\n[grid]\nskill = [8, 9]", "no value 3"),
    ] {
        assert_says(&refusal(lines), &[cause]);
    }
}

#[test]
fn a_mistyped_name_gets_status_2_its_place_and_the_nearest_name() {
    let find = "[grid]\nskill = [8, 9]\n[[find]]\nreaches = 0.5\n";
    for (lines, place, nearest) in [
        ("trails = 10".to_owned(), "s.toml:3:1", "`trials`"),
        ("engine = \"exatc\"".to_owned(), "s.toml:3:11", "`exact`"),
        ("[grid]\nskil = [8]".to_owned(), "s.toml:4:1", "`skill`"),
        ("[set]\nstance = \"warry\"".to_owned(), "s.toml:4:11", "wary"),
        ("headline = \"outcome_wno\"".to_owned(), "s.toml:3:13", "`outcome_won`"),
        ("[measure]\nbig = \"leed > 3\"".to_owned(), "s.toml:4:8", "`lead`"),
        (format!("{find}metric = \"decisve\"\nalong = \"skill\""), "s.toml:7:11", "`decisive`"),
        (format!("{find}metric = \"decisive\"\nalong = \"skil\""), "s.toml:8:10", "`skill`"),
    ] {
        let project = Project::duel(&lines);
        assert_says(&project.refused(&["run", "s.toml"]), &[place, nearest]);
        assert!(!project.path("reports").exists(), "nothing is played or written");
    }
    let project = Project::with(&[
        ("a.toml", "rules = \"vasik\"\ncontest = \"disrupt\""),
        ("b.toml", "rules = \"vasic\"\ncontest = \"disrupd\""),
    ]);
    assert_says(&project.refused(&["run", "a.toml"]), &["a.toml:1:10", "`vasic`"]);
    assert_says(&project.refused(&["run", "b.toml"]), &["b.toml:2:12", "`disrupt`"]);
    assert_says(&Project::duel("").refused(&["run", "s.toml", "--set", "skil=3"]), &["--set", "`skill`"]);
}

#[test]
fn a_setting_on_the_command_line_is_read_as_in_a_file() {
    let sweep =
        read("[grid]\nskill = [8]\nrange = [0]\nstance = ['bold']\nratio = [1]\nbonus = [0]").unwrap();
    for (name, typed, clean) in [
        ("range", "1,000 Miles", "1000 mi"),
        ("range", "\"1760yd\"", "1 mi"),
        ("stance", "'Wary'", "wary"),
        ("bonus", "\u{2011}2", "-2"),
        ("skill", "[max(1, 2), 3..4, 5]", "2, 3, 4, 5"),
    ] {
        let grid = set(&sweep, name, typed).unwrap().grid().clone();
        let values = grid.axes[grid.axis_named(name).unwrap()].values().map(|value| value.to_string());
        assert_eq!(values.collect::<Vec<_>>().join(", "), clean);
    }
    for (name, typed, cause) in [
        ("ratio", "[1,000]", "comma"),
        ("ratio", "[500, 1,500]", "comma"),
        ("ratio", "3/2", "rounds down"),
        ("skill", "8,10,12", "square brackets"),
        ("skill", "[8] + [9]", "after the end"),
        ("range", "1 000 mi", "no spaces"),
    ] {
        assert_says(&set(&sweep, name, typed).err().unwrap().to_string(), &[cause]);
    }
}

#[test]
fn a_default_that_an_axis_takes_out_of_range_is_found_before_anything_is_played() {
    let project = Project::with(&[
        ("r.rules", "input level = 1\ninput dice = 2 * level in 1..10\ncontest c { measure x = (dice)d6 }"),
        ("s.toml", "rules = 'r.rules'\ncontest = 'c'\ntrials = 1e12\n[grid]\nlevel = '1..6'"),
    ]);
    assert_says(&project.refused(&["run", "s.toml"]), &["`dice` cannot be 12", "level = 6"]);
    assert!(!project.path("reports").exists());
}

const QUESTIONS: &str = r#"
headline = "decisive"
compare = { range = "1760 yd" }
ignore_below = 0.01
[set]
foe = "skill - gap"
[measure]
far = "flight > 3 mi"
[grid]
skill = "8..11"
gap = [0, 4]
range = ["1 mi", "2 mi"]
[[find]]
metric = "flight_mean"
along = "skill"
falls_to = "880 yd"
[[expect]]
metric = "far"
where = { skill = "10..30", range = "2 mi" }
between = ["5%", 0.6]
[[expect]]
metric = "lead_mean"
where = "foe == skill - 4 and skill < 10"
rises_with = "skill"
[tune]
bonus = "-1..1"
ratio = "0.5..20"
"#;

#[test]
fn questions_are_resolved_to_metrics_axes_and_cells() {
    let sweep = read(QUESTIONS).unwrap();
    let questions = sweep.questions();
    assert_eq!(sweep.metrics()[questions.headline].name, "decisive");
    assert_eq!((questions.compare[0].axis, questions.compare[0].position), (2, 0));
    assert_eq!((questions.finds[0].along, questions.finds[0].goal), (0, Goal::FallsTo(0.5)));
    assert_eq!(questions.expectations[0].claim, Claim::Within { low: Some(0.05), high: Some(0.6) });
    assert_eq!(Vec::from_iter(questions.expectations[0].cells.iter()), [9, 11, 13, 15]);
    assert_eq!(Vec::from_iter(questions.expectations[1].cells.iter()), [2, 3, 6, 7]);
    assert!(matches!(&sweep.tunables()[0].choices, Choices::Among(axis) if axis.count() == 3));
    assert!(matches!(sweep.tunables()[1].choices, Choices::Between(..)));
}

#[test]
fn pinning_an_axis_sets_aside_the_questions_that_need_it() {
    let pinned = set(&read(QUESTIONS).unwrap(), "skill", "12").unwrap();
    assert_eq!(pinned.grid().describe(3), "skill = 12, gap = 4, range = 2 mi");
    let questions = pinned.questions();
    assert_eq!((questions.finds.len(), questions.expectations.len(), questions.set_aside.len()), (0, 1, 2));
    assert_eq!(Description::of(&pinned).unwrap().command, "oddsmith run s.toml --set skill=12");
}

#[test]
fn an_axis_of_named_values_follows_the_consts_that_it_names() {
    let sweep = set(&read("[grid]\nskill = [8, \"expert\"]").unwrap(), "expert", "18").unwrap();
    assert_eq!(sweep.grid().axes[0].value(1).to_string(), "18");
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_decimal_range_has_the_values_that_counting_in_hundredths_gives(first in -500..500i32, step in 1..60i32, steps in 0..12i32, over in 0..60i32) {
        let decimal = |hundredths: i32| (f64::from(hundredths) / 100.0).to_string();
        let line = format!("ratio = \"{}..{} by {}\"", decimal(first), decimal(first + step * steps + over % step), decimal(step));
        prop_assert_eq!(axis(&line), (0..=steps).map(|i| decimal(first + i * step)).collect::<Vec<_>>().join(", "));
    }
}

#[test]
fn columns_that_differ_only_in_letter_case_are_refused() {
    let find = "[[find]]\nmetric = 'hit'\nalong = 'Status'\nreaches = 0.5";
    for (measures, lines, named) in [
        ("measure Hit = d6 > 1", String::new(), ["`Hit`", "`hit`"]),
        ("measure r = if d2 == 1 { \"É\" } else { \"é\" }", String::new(), ["`r_É`", "`r_é`"]),
        ("measure Trials = d6 > 1", String::new(), ["`Trials`", "`trials`"]),
        ("", "[measure]\nHIT_low = 'hit'".into(), ["`HIT_low`", "`hit_low`"]),
        ("", "[grid]\nStatus = [1, 2]\nstatus = [1, 2]".into(), ["`Status`", "`status`"]),
        ("measure status = d6 > 1", "[[case]]\nname = 'a'\nStatus = 1".into(), ["`Status`", "`status`"]),
        ("", format!("[grid]\nStatus = [1, 2]\n{find}"), ["`Status`", "Oddsmith itself"]),
        (
            "measure Hit_change = d6 > 1",
            "compare = { status = 1 }\n[grid]\nstatus = [1, 2]".into(),
            ["`Hit_change`", "`compare`"],
        ),
    ] {
        let rules = format!(
            "input status = 0\ninput Status = 0\ncontest g {{\nmeasure hit = d6 > status + Status\n{measures}\n}}"
        );
        let project = Project::with(&[
            ("g.rules", &rules),
            ("s.toml", &format!("rules = 'g.rules'\ncontest = 'g'\n{lines}")),
        ]);
        assert_says(&project.refused(&["run", "s.toml"]), &["only in letter case", named[0], named[1]]);
        // One situation has no table to be misread.
        project.ok(&["odds", "g.rules"]);
    }
}
