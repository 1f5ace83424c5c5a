//! Tables in sweeps, results, checks and tuning.

mod fair_costs;

use std::process::Stdio;

use oddsmith::{EngineChoice, Overrides, Runner, Sweep};
use serde_json::json;

use crate::support::{Project, assert_says, repository, values};

pub const BESTIARY: &str = "Name,CR,AC,HP,Damage,Notes\nWolf,1/4,13,11,2d4+2,\n\
    Ogre,2,11,59,2d8+4,slow\nBrown Bear,1,12,34,2d6+4,\n\"Dragon, Red\",10,18,178,4d6+6,\n";

pub const RULES: &str = r#"
table bestiary from "bestiary.csv"
const steps = [0, 1, 2]
input foe in bestiary
input weapon = d8
input level = 1
contest strike {
  measure hit = d20 + level + steps[2] >= foe.ac
  measure left = foe.hp - roll(weapon)
}"#;

fn project(lines: &str) -> Project {
    let sweep = format!("rules = \"game.rules\"\ncontest = \"strike\"\nengine = \"exact\"\n{lines}");
    Project::with(&[("bestiary.csv", BESTIARY), ("game.rules", RULES), ("s.toml", &sweep)])
}

const EVERY_FOE: &str = "[grid]\nfoe = \"bestiary\"\n";

/// A metric in every cell, to six decimals.
#[track_caller]
fn played(project: &Project, options: &[&str], metric: &str) -> Vec<f64> {
    project.tables("out", options);
    values(&project.results("out"), metric).iter().map(|value| (value.unwrap() * 1e6).round() / 1e6).collect()
}

fn edit(project: &Project, old: &str, new: &str) {
    assert_says(&project.read("bestiary.csv"), &[old]);
    project.write("bestiary.csv", project.read("bestiary.csv").replace(old, new));
}

#[test]
fn an_axis_is_every_row_or_some_or_dice() {
    let all = project(EVERY_FOE);
    assert_eq!(played(&all, &[], "left_mean"), [6.5, 54.5, 29.5, 173.5]);
    assert_eq!(all.results("out").description().grid.describe(2), "foe = Brown Bear");
    assert_eq!(played(&all, &["--set", "foe=[ogre, \"Dragon, Red\"]"], "left_mean"), [54.5, 173.5]);
    let some = project("[grid]\nfoe = [\"Ogre\", \"wolf\"]\nweapon = [\"d12\", \"2d6\"]\n");
    assert_eq!(played(&some, &[], "left_mean"), [52.5, 52.0, 4.5, 4.0]);
    assert_eq!(played(&project(""), &["--set", "foe=bestiary"], "left_mean").len(), 4);
}

#[test]
fn a_field_of_the_row_serves_in_set_measure_and_where() {
    let project = project(&format!(
        "[set]\nlevel = \"foe.ac - 10\"\n[measure]\nhalved = \"left * 2 <= foe.hp\"\n{EVERY_FOE}\
         [[expect]]\nmetric = \"halved\"\nwhere = \"foe.cr >= 1\"\nat_most = 0\n"
    ));
    assert_eq!(played(&project, &[], "hit"), [0.65; 4]);
    assert_eq!(played(&project, &[], "halved"), [0.375, 0.0, 0.0, 0.0]);
    assert_says(&project.ok(&["check", "s.toml"]), &["all 3 cells"]);
    project.write("by.toml", project.read("s.toml").replace("\"foe.cr >= 1\"", "{ foe.cr = \"1..2\" }"));
    assert_says(&project.ok(&["check", "by.toml"]), &["all 2 cells"]);
    edit(&project, "1/4", "1");
    project.run(&["check", "s.toml"]).exits(1);
}

#[test]
fn an_entry_is_set_alike_however_its_name_is_written() {
    let keys = [
        "bestiary.\"Brown Bear\".hp",
        "'bestiary.\"Brown Bear\".hp'",
        "\"bestiary.brown bear.hp\"",
        "bestiary.'Brown Bear'.HP",
    ];
    for key in keys {
        let lines = format!("[set]\n{key} = 40\nbestiary.Wolf.hp = \"level + 9\"\n{EVERY_FOE}");
        assert_eq!(played(&project(&lines), &[], "left_mean"), [5.5, 54.5, 35.5, 173.5], "{key}");
    }
    let project = project(EVERY_FOE);
    assert_eq!(played(&project, &["--set", "bestiary.Brown Bear.hp=40"], "left_mean")[2], 35.5);
    assert_eq!(played(&project, &["--set", "steps[2]=3"], "hit")[0], 0.6);
    let sweep = Sweep::load(&project.path("s.toml"), EngineChoice::Exact, &Overrides::default()).unwrap();
    let runner = Runner::new(sweep).unwrap().with_value("bestiary.Ogre.hp", 10).unwrap();
    assert!((values(&runner.run().unwrap(), "left_mean")[1].unwrap() - 5.5).abs() < 1e-9);
}

#[test]
fn an_entry_may_be_an_axis_or_part_of_a_case() {
    let project = project(
        "[set]\nfoe = \"Ogre\"\nlevel = \"foe.hp / 10\"\n[grid]\nbestiary.Ogre.hp = [10, 20]\n\"steps[2]\" = [0, 1]\n\
         [[case]]\nname = \"plain\"\n[[case]]\nname = \"mailed\"\nbestiary.Ogre.ac = 16\n\
         [[expect]]\nmetric = \"hit\"\nrises_with = \"bestiary.ogre.hp\"\n\
         [[expect]]\nmetric = \"hit\"\nwhere = { bestiary.Ogre.hp = 20, bestiary.Ogre.ac = 11 }\nat_least = 0.6\n",
    );
    assert_eq!(played(&project, &[], "hit"), [0.55, 0.6, 0.6, 0.65, 0.3, 0.35, 0.35, 0.4]);
    assert_says(
        &project.ok(&["table", "out", "--format", "csv"]),
        &["bestiary.Ogre.hp,steps[2],bestiary.Ogre.ac"],
    );
    project.ok(&["check", "s.toml"]);
}

#[test]
fn slips_in_naming_rows_and_entries_get_their_remedy() {
    let slips = [
        ("[grid]\nfoe = [\"Ogr\"]", "did you mean `Ogre`?"),
        ("[grid]\nfoe = \"bestiery\"", "\"bestiary\""),
        ("[set]\nfoe = \"bestiary\"", "under [grid]"),
        ("[set]\nbestiary.Ogr.hp = 1", "s.toml:5"),
        ("[set]\nbestiery.Ogre.hp = 1", "did you mean `bestiary.Ogre.hp`?"),
        ("[set]\nfoe.hp = 1", "as in `bestiary.Wolf.hp`"),
        ("[set]\nbestiary.Ogre.cr = 1", "never reads `bestiary.cr`"),
        ("[set]\nbestiary.Ogre.hp = 1\n\"bestiary.ogre.hp\" = 2", "line 5 gives it a value too"),
        ("[set]\nbestiary.Brown Bear.hp = 1", "in quotes: \"bestiary.Brown Bear.hp\""),
        ("[set]\nsteps[2] = 1", "in quotes: \"steps[2]\""),
        ("[tune]\nbestiary.*.hp = \"1..9\"", "in quotes: \"bestiary.*.hp\""),
        ("[grid]\n\"bestiary.*.hp\" = \"1..9\"", "several entries"),
    ];
    for (lines, said) in slips {
        assert_says(&project(lines).refused(&["run", "s.toml"]), &[said]);
    }
}

#[test]
fn results_hold_the_table_and_are_the_same_however_it_was_saved() {
    let project = project(EVERY_FOE);
    let clean = project.tables("clean", &[]);
    let saved = BESTIARY.replace(',', ";").replace("Dragon; Red", "Dragon, Red").replace('\n', "\r\n");
    project.write("bestiary.csv", format!("\u{feff}Monsters;;;;;\r\n{saved}"));
    assert!(project.tables("saved", &[]) == clean);
    let tables = project.results("clean").description().tables.clone();
    assert_eq!((tables[0].rows().len(), &*tables[0].columns[3].cells[1]), (4, "59"));
}

#[test]
fn a_report_needs_no_file_to_read_the_rules_that_were_played() {
    let rules = "table bestiary from \"bestiary.csv\"\ninput foe in bestiary\nconst rounds = 3\n\
        contest strike {\nlet hp = foe.hp\nlet taken = 0\nwhile hp > 0 and taken < rounds {\nhp -= roll(foe.damage)\ntaken += 1\n}\n\
        measure end = if hp <= 0 { \"slain\" } else { \"time\" }\n}";
    let project = project(&format!("headline = \"end_time\"\n[set]\nbestiary.Ogre.hp = 90\n{EVERY_FOE}"));
    project.write("game.rules", rules);
    project.ok(&["run", "s.toml", "--out", "out"]);
    let report = project.read("out/report.html");
    assert_says(&report, &["limit"]);
    std::fs::remove_file(project.path("bestiary.csv")).unwrap();
    project.ok(&["report", "out"]);
    assert!(project.read("out/report.html") == report);
}

#[test]
fn check_and_diff_name_each_edit_of_a_table() {
    let project = project(EVERY_FOE);
    project.ok(&["check", "s.toml", "--accept"]);
    assert_says(
        &project.read("s.baseline.csv"),
        &["# table,bestiary,name,ac,hp\n", "# row,bestiary,Ogre,11,59\n"],
    );
    project.tables("before", &[]);
    let tried =
        project.run(&["check", "s.toml", "--set", "bestiary.ogre.hp=60", "--set", "steps[2]=3"]).exits(1);
    assert_says(&tried.stdout, &["bestiary.Ogre.hp 59 → 60", "steps [0, 1, 2] → [0, 1, 3]"]);
    edit(&project, "slow", "quick");
    assert!(!project.ok(&["check", "s.toml"]).contains("What changed"));

    edit(&project, "12,34", "12,40");
    edit(&project, "Wolf,", "Troll,");
    project.tables("after", &[]);
    let named = [
        "bestiary.\"Brown Bear\".hp 34 → 40",
        "the row bestiary.Troll is new",
        "the row bestiary.Wolf is gone",
        "moved in 1 of the 3 cells",
    ];
    let checked = project.run(&["check", "s.toml"]).exits(1).stdout;
    for said in [checked, project.ok(&["diff", "before", "after"])] {
        assert_says(&said, &named);
        assert!(!said.contains("Ogre"), "{said}");
    }
    project.write("s.baseline.csv", project.read("s.baseline.csv").replace("Ogre,11,59", "Ogre,11,58"));
    assert_says(&project.refused(&["check", "s.toml"]), &["checksum"]);
}

#[test]
fn shards_and_unfinished_runs_of_another_table_are_not_joined_and_the_entry_is_named() {
    let project = project(EVERY_FOE);
    project.tables("one", &["--shard", "1/2"]);
    let endless = ["run", "s.toml", "--out", "out", "--engine", "simulate", "--trials", "1e12"];
    let mut child = project.command(&endless).stderr(Stdio::null()).spawn().unwrap();
    let has_journal = || {
        let mut entries = std::fs::read_dir(project.path("out/.oddsmith")).into_iter().flatten().flatten();
        entries.any(|entry| entry.file_name().to_string_lossy().starts_with("unfinished"))
    };
    while !has_journal() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().and_then(|()| child.wait()).unwrap();

    edit(&project, "11,59", "11,70");
    project.tables("two", &["--shard", "2/2"]);
    assert_says(&project.refused(&["merge", "one", "two", "--out", "all"]), &["bestiary.Ogre.hp 59 → 70"]);
    let again = || project.run(&["run", "s.toml", "--out", "out", "--no-report"]).exits(0).stderr;
    assert_says(&again(), &["starting afresh", "bestiary.Ogre.hp 59 → 70"]);
    assert_eq!(again(), "");
}

const OGRE_IS_TUNED: &str = "[set]\nfoe = \"Ogre\"\n[[expect]]\nmetric = \"left_mean\"\nat_most = 40\n\
    [tune]\nbestiary.Ogre.hp = \"1..99\"\n";

#[test]
fn tune_says_which_cell_to_change_and_writes_a_copy_that_differs_in_nothing_else() {
    let project = project(OGRE_IS_TUNED);
    let saved = |hp: u8| {
        let text =
            format!("\u{feff}Monsters;;;\r\n\r\nName;AC;HP;Notes\r\nWolf;13;11;\"a;b\"\r\nOgre;11;{hp};caf");
        [text.as_bytes(), b"\xe9\r\n"].concat()
    };
    project.write("bestiary.csv", saved(59));
    let found = project.run(&["tune", "s.toml", "--json", "--out", "new.csv"]).exits(0).json();
    let edit = &found["candidates"][0]["edits"][0];
    assert_eq!((&edit["file"], &edit["new"]), (&json!("bestiary.csv"), &json!("44")));
    assert_eq!(edit["cell"], json!({"sheet": null, "row": 5, "column": "C"}));
    assert_eq!((project.bytes("new.csv"), project.bytes("bestiary.csv")), (saved(44), saved(59)));
    assert_says(
        &project.ok(&["tune", "s.toml"]),
        &["bestiary.csv\n", "5  C       bestiary.Ogre.hp   59   44"],
    );
    for taken in ["bestiary.csv", "new.csv"] {
        assert_says(&project.refused(&["tune", "s.toml", "--out", taken]), &["will not be overwritten"]);
    }
    project.write("bestiary.csv", project.bytes("new.csv"));
    project.ok(&["check", "s.toml"]);
}

#[test]
fn entries_written_in_the_rules_are_tuned_in_their_line() {
    let project = project(
        "[[expect]]\nmetric = \"hit\"\nat_least = 1\n[tune]\n\"steps[*]\" = \"0..5\"\n\"steps[0]\" = [0]\nbestiary.Wolf.hp = [3, 4]\n",
    );
    let rules = "table bestiary = [{ name: \"Wolf\", hp: 3 }]\nconst steps = [0, 1, 2]\ninput foe in bestiary\n\
        contest strike { measure hit = steps[1] == 3 and steps[2] == 1 and foe.hp == 4 }";
    project.write("game.rules", rules);
    let said = project.ok(&["tune", "s.toml"]);
    assert_says(&said, &["+ const steps = [0, 3, 1]", "{ name: \"Wolf\", hp: 4 }"]);
    assert_eq!(said.matches("+ const steps").count(), 1);
    assert_says(&project.refused(&["tune", "s.toml", "--out", "new.csv"]), &["no table to copy"]);
}

#[test]
fn a_sheet_of_a_workbook_is_tuned_and_copied_as_csv() {
    let project = project(
        "[set]\nfoe = \"Ogre\"\n[[expect]]\nmetric = \"left_mean\"\nbetween = [3, 3]\n[tune]\n\"bestiary.Ogre.hit_points\" = \"1..9\"\n",
    );
    project.write("game.xlsx", std::fs::read(repository("tests/fixtures/spreadsheets/game.xlsx")).unwrap());
    let rules = |from: &str| {
        format!(
            "table bestiary from {from}\ninput foe in bestiary\ncontest strike {{ measure left = foe.hit_points }}"
        )
    };
    project.write("game.rules", rules("\"game.xlsx\" sheet \"Units\""));
    assert_says(&project.ok(&["tune", "s.toml", "--out", "new.csv"]), &["game.xlsx, sheet \"Units\""]);
    project.tables("before", &[]);
    project.write("game.rules", rules("\"new.csv\""));
    project.ok(&["check", "s.toml"]);
    project.tables("after", &[]);
    let [before, after] = ["before", "after"].map(|run| project.results(run).description().tables.clone());
    let edits = oddsmith::internals::results::TableInfo::edits(&before, &after);
    assert_eq!((edits.len(), before[0].columns.len()), (1, after[0].columns.len()), "{edits:?}");
}
