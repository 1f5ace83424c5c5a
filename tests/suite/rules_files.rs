//! Rules files as people type and save them, and the files that they use.

use serde_json::Value;

use crate::support::{Project, assert_says};

const CLEAN: &str = r#"
## Pour l'épée.
const penalty = -2 in -6..0
input 技 = 12
input range = 1 mi
const steps = [200 yd, 1 mi, 1000 mi]

contest duel {
  if 3d6 <= 技 + penalty * step(steps, range) {
    measure outcome = "touché"
  } else {
    measure outcome = "промах"
  }
}
"#;

fn odds(rules: &str) -> Value {
    Project::with(&[("game.rules", rules)]).run(&["odds", "game.rules", "--json"]).exits(0).json()
}

#[test]
fn a_file_typed_or_saved_another_way_gives_the_same_odds() {
    let clean = odds(CLEAN);
    assert_eq!(clean["metrics"]["outcome_touché"].as_f64().map(|rate| (rate * 216.0).round()), Some(108.0));
    for (usual, other) in [
        ("\n## Pour", "\u{feff}## Pour"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n\n"),
        (" ", "\t"),
        (" ", "\u{a0}"),
        ("é", "e\u{301}"),
        ("3d6", "3D6"),
        ("-", "−"),
        ("-", "–"),
        ("<=", "≤"),
        ("*", "×"),
        ("= 1 mi", "= 1 Mile"),
        ("= 1 mi", "= 1760yd"),
        ("= 1 mi", "= 5280 FEET"),
        ("if", "If"),
        ("} else {", "}\nelse\n{"),
        ("1000 mi]", "1_000 miles,\n]"),
    ] {
        assert!(CLEAN.contains(usual));
        assert_eq!(odds(&CLEAN.replace(usual, other)), clean, "{other:?}");
    }
}

#[test]
fn commas_with_no_spaces_at_all_part_values() {
    let odds = odds("contest c { measure x = len([1,2,100,200]) + len([1,2,\n  3,4]) + max(1,200) }");
    assert_eq!(odds["metrics"]["x_mean"], 208.0);
}

#[test]
fn a_file_that_is_not_utf_8_is_refused_with_its_line() {
    let utf_16: Vec<u8> = "contest c {}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let marked = [&[0xff, 0xfe], &utf_16[..]].concat();
    for (bytes, line) in
        [(&b"# A duel\n# \xe9p\xe9e\n"[..], "line 2"), (&utf_16, "line 1"), (&marked, "line 1")]
    {
        let project = Project::with(&[]);
        for (command, file) in [("odds", "game.rules"), ("run", "s.toml")] {
            project.write(file, bytes);
            assert_says(&project.refused(&[command, file]), &[file, line, "not UTF-8"]);
        }
    }
}

#[test]
fn a_missing_file_is_offered_its_likeness() {
    let project = Project::with(&[("game.rules.txt", CLEAN), ("sweeps/duel.toml", "")]);
    assert_says(&project.refused(&["odds", "game.rules"]), &["`game.rules.txt`", "rename"]);
    assert_says(&project.refused(&["run", "sweeps/duel"]), &["`sweeps/duel.toml`"]);
}

#[test]
fn use_takes_the_file_beside_it_before_the_bundled_one_and_each_file_once() {
    let project = Project::with(&[
        ("common.rules", "const bonus = 100"),
        ("game/gurps.rules", "use \"..\\common.rules\"\nfn margin(level) { return level + bonus }"),
        (
            "game/duel.rules",
            "use gurps\nuse shadowrun\nuse \"../common.rules\"\ncontest c { measure x = margin(heavy_material) }",
        ),
    ]);
    assert_eq!(
        project.run(&["odds", "game/duel.rules", "--json"]).exits(0).json()["metrics"]["x_mean"],
        106.0
    );
}

#[test]
fn a_default_follows_what_it_names_and_a_set_value_takes_its_kind() {
    let rules = "input level = 1\ninput health = 10 * level\ninput share = 0.5
        contest c { measure x = health + share / 2 }";
    let project = Project::with(&[("game.rules", rules)]);
    let mean = |setting| {
        project.run(&["odds", "game.rules", "--json", "--set", setting]).json()["metrics"]["x_mean"].clone()
    };
    assert_eq!(["level=3", "health=7", "share=1"].map(mean), [30.25, 7.25, 10.5]);
}

#[test]
fn a_contest_has_the_assumptions_and_parameters_that_it_reaches() {
    let rules = "## Assumed: A.\nconst a = 1\n## Assumed: B.\nconst b = 2
        fn roll(risky) {
          if risky {
            ## Assumed: C.
            return b
          }
          ## Assumed: D,
          ## and more.
          return a
        }
        contest c { measure x = roll(false) }";
    let json = Project::with(&[("game.rules", rules)])
        .run(&["describe", "game.rules", "c", "--json"])
        .exits(0)
        .json();
    let listed = |list: &str, key: &str| -> Vec<_> {
        json[list].as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
    };
    assert_eq!(listed("assumptions", "text"), ["A.", "D, and more."]);
    assert_eq!(listed("parameters", "name"), ["a"]);
}
