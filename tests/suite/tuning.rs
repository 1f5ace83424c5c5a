//! `tune`: held to brute force where that can be done, and to answers known by hand elsewhere.

use serde_json::{Value as Json, json};

use crate::support::{Project, assert_says, repository};

fn project(rules: &str, lines: &str) -> Project {
    Project::with(&[
        ("game.rules", rules),
        ("s.toml", &format!("rules = \"game.rules\"\ncontest = \"game\"\n{lines}")),
    ])
}

#[track_caller]
fn tune(project: &Project, options: &[&str], status: i32) -> Json {
    project.run(&[&["tune", "s.toml", "--json"], options].concat()).exits(status).json()
}

fn expect(name: &str, metric: &str, claim: &str) -> String {
    format!("[[expect]]\nname = \"{name}\"\nmetric = \"{metric}\"\n{claim}\n")
}

const ATTACK: &str = r#"
const bonus = 0 in -20..20
const scale = 1 in 0..9   # for each point of skill
const style = "flat" in ["flat", "bell"]
input skill = 0
contest game {
  let roll = if style == "flat" { d20 } else { 3d6 }
  measure hit = roll + bonus + scale * skill >= 15
}
"#;
const ATTACK_TUNE: &str =
    "[grid]\nskill = \"0..4\"\n[tune]\nbonus = \"-4..6\"\nscale = \"0..4\"\nstyle = [\"flat\", \"bell\"]\n";

/// `ATTACK` by hand.
fn chance(bonus: i64, scale: i64, is_bell: bool, skill: i64) -> f64 {
    let rolls: Vec<i64> = match is_bell {
        true => (0..216).map(|n| n % 6 + n / 6 % 6 + n / 36 + 3).collect(),
        false => (1..=20).collect(),
    };
    rolls.iter().filter(|&roll| roll + bonus + scale * skill >= 15).count() as f64 / rolls.len() as f64
}

#[test]
fn it_finds_what_brute_force_finds() {
    let (mut met, mut unmet) = (0, 0);
    for goal in 0..24 {
        // No chance in this game is within a fifth of a point of one of these bounds.
        let windows = [
            (0, [0.03, 0.22, 0.42][goal % 3], 0.1),
            (2, [0.41, 0.56][goal / 3 % 2], 0.12),
            (4, [0.47, 0.61, 0.77, 0.87][goal / 6], 0.11),
        ];
        let claim = |&(skill, low, width): &(i64, f64, f64)| {
            expect(
                &format!("at {skill}"),
                "hit",
                &format!("where = {{ skill = {skill} }}\nbetween = [{low}, {}]", low + width),
            )
        };
        let project =
            project(ATTACK, &format!("{ATTACK_TUNE}{}", windows.iter().map(claim).collect::<String>()));
        let score = |bonus: i64, scale: i64, is_bell: bool| {
            let misses = windows.map(|(skill, low, width)| {
                let chance = chance(bonus, scale, is_bell, skill);
                (low - chance).max(chance - low - width).max(0.0)
            });
            (
                (misses.iter().sum::<f64>() * 1e9).round() as i64,
                bonus.abs() + (scale - 1).abs() + i64::from(is_bell),
            )
        };
        let all = (-4..=6)
            .flat_map(|bonus| (0..=4).flat_map(move |scale| [false, true].map(|bell| (bonus, scale, bell))));
        let best = all.map(|(bonus, scale, is_bell)| score(bonus, scale, is_bell)).min().unwrap();
        *(if best.0 == 0 { &mut met } else { &mut unmet }) += 1;
        for engine in ["exact", "simulate"] {
            let found = tune(&project, &["--engine", engine], i32::from(best.0 > 0));
            let values = &found["candidates"][0]["values"];
            let whole = |name: &str| values[name].as_i64().unwrap();
            let (miss, steps) = score(whole("bonus"), whole("scale"), values["style"] == "bell");
            // Misses within half a point of each other are alike to a simulation.
            let is_alike = engine == "simulate" && best.0 > 0 && miss - best.0 < 5_000_000;
            assert!(
                (miss, steps) == best || is_alike,
                "{windows:?} {engine}: {miss} in {steps}, not {best:?}"
            );
            assert_eq!(
                (&found["search"]["method"], &found["search"]["combinations"]),
                (&json!("exhaustive"), &json!(110))
            );
            assert_eq!(found["conflicts"].as_array().unwrap().is_empty(), best.0 == 0);
        }
    }
    assert!(met >= 6 && unmet >= 6, "{met} goals were met and {unmet} were not");
}

#[test]
fn the_lines_and_flags_that_it_prints_make_check_pass_and_it_edits_nothing() {
    let rules = r#"
        const weight = 1.5 in 0..4   # a decimal
        const style = "flat" in ["flat", "bell"]
        const reach = 100 yd
        const echo = weight
        input stance = "bold" in ["bold", "wary"]
        input luck = 0
        contest game {
          measure power = weight * 3
          measure echoed = echo
          measure far = reach >= 1 mi
          measure calm = style == "bell" and stance == "wary" and luck == 2
        }
    "#;
    let lines = [
        "[set]\nstance = 'bold'  # as usual\n",
        &expect("Power", "power_mean", "between = [6, 6]"),
        &expect("Echo", "echoed_mean", "at_most = 1.5"),
        &expect("Far", "far", "at_least = 1"),
        &expect("Calm", "calm", "at_least = 1"),
        "[tune]\nweight = [1.5, 2]\necho = [1.5, 2]\nstyle = [\"flat\", \"bell\"]\nreach = \"0 mi..2 mi\"\n",
        "stance = [\"bold\", \"wary\"]\nluck = \"0..3\"",
    ];
    let project = project(rules, &lines.concat());
    let files = ["game.rules", "s.toml"].map(|file| project.read(file));
    let found = tune(&project, &[], 0);
    assert_eq!(["game.rules", "s.toml"].map(|file| project.read(file)), files);
    let edits = found["candidates"][0]["edits"].as_array().unwrap();
    let text = |edit: &Json, key: &str| edit[key].as_str().unwrap().to_owned();
    let expected = [
        "const weight = 2.0 in 0..4   # a decimal",
        "const echo = 1.5",
        "const style = \"bell\" in [\"flat\", \"bell\"]",
        "const reach = 1 mi",
        "stance = \"wary\"  # as usual",
        "luck = 2",
    ];
    assert_eq!(edits.iter().map(|edit| text(edit, "new").trim().to_owned()).collect::<Vec<_>>(), expected);

    project.run(&["check", "s.toml"]).exits(1);
    let flags: Vec<String> = edits.iter().map(|edit| text(edit, "flag")).collect();
    project.ok(&[vec!["check", "s.toml"], crate::docs::words(&flags.join(" "))].concat());
    for edit in edits {
        let (file, new) = (text(edit, "file"), text(edit, "new"));
        let mut lines: Vec<String> = project.read(&file).lines().map(str::to_owned).collect();
        match edit["line"].as_u64() {
            Some(line) => {
                assert_eq!(std::mem::replace(&mut lines[line as usize - 1], new), text(edit, "old"))
            }
            None => lines.insert(3, new),
        }
        project.write(&file, lines.join("\n"));
    }
    project.ok(&["check", "s.toml"]);
    assert_says(&project.ok(&["tune", "s.toml"]), &["the present values meet all 4 expectations"]);
}

#[test]
fn a_decimal_is_as_round_as_it_can_be_and_as_fine_as_it_must_be() {
    let rules = "const factor = 1.0\ncontest game { measure damage = factor * 2d6 }";
    for (window, factor) in [("[9.5, 12]", 1.36), ("[9.501, 9.503]", 1.3574)] {
        let lines =
            expect("Damage", "damage_mean", &format!("between = {window}")) + "[tune]\nfactor = \"0.5..3\"";
        assert_eq!(tune(&project(rules, &lines), &[], 0)["candidates"][0]["values"]["factor"], factor);
    }
}

#[test]
fn it_names_the_expectations_that_conflict_and_shows_the_nearest() {
    let lines = [
        ATTACK_TUNE,
        &expect("Skill helps", "hit", "rises_with = \"skill\""),
        &expect("Novices do well", "hit", "where = { skill = 0 }\nat_least = 0.5"),
        &expect("Novices never miss", "hit", "where = { skill = 0 }\nat_least = 1"),
        &expect("Experts struggle", "hit", "where = { skill = 4 }\nat_most = 0.3"),
    ];
    let project = project(ATTACK, &lines.concat());
    for engine in ["exact", "simulate"] {
        let found = tune(&project, &["--engine", engine], 1);
        assert_eq!(
            found["conflicts"],
            json!([["Novices never miss"], ["Novices do well", "Experts struggle"]])
        );
        assert_eq!([&found["met"], &found["candidates"][0]["met"]], [false, false]);
    }
    let printed = project.run(&["tune", "s.toml"]).exits(1).stdout;
    assert_says(
        &printed,
        &["no values meet all 4", "even by itself:\n  Novices never miss", "Where choice 1 falls short"],
    );
}

#[test]
fn a_local_search_finds_the_one_answer_among_a_hundred_million() {
    let rules = "const a = 0\nconst b = 0\nconst c = 0\nconst e = 0\n\
        contest game { measure p = a + b + d6\nmeasure q = a - b + c\nmeasure r = 2 * c - e\nmeasure s = e + b }";
    let exactly = |name: &str, value: f64| {
        expect(name, &format!("{name}_mean"), &format!("between = [{value}, {value}]"))
    };
    let lines = [exactly("p", 97.5), exactly("q", 93.0), exactly("r", 2.0), exactly("s", 111.0)].concat()
        + "[tune]\na = \"0..99\"\nb = \"0..99\"\nc = \"0..99\"\ne = \"0..99\"";
    let found = tune(&project(rules, &lines), &[], 0);
    assert_eq!(found["candidates"][0]["values"], json!({"a": 71, "b": 23, "c": 45, "e": 88}));
    assert_eq!(found["search"]["method"], "local");
    assert!(found["search"]["tried"].as_u64().unwrap() < 100_000);
}

#[test]
fn a_simulated_winner_is_confirmed_and_is_the_same_on_any_number_of_threads() {
    let project =
        project(ATTACK, &(ATTACK_TUNE.to_owned() + &expect("Often", "hit", "between = [0.42, 0.8]")));
    let found = tune(&project, &["--engine", "simulate", "--seed", "7", "--threads", "1"], 0);
    assert_eq!(found, tune(&project, &["--engine", "simulate", "--seed", "7", "--threads", "3"], 0));
    assert_eq!(found["candidates"][0]["values"], json!({"bonus": 3, "scale": 1, "style": "flat"}));
    assert_eq!(found["candidates"][0]["fresh_seed"], 8);
    assert!(found["search"]["dropped_early"].as_u64().unwrap() > 0);
}

#[test]
fn what_is_set_on_the_command_line_is_not_tuned() {
    let project = project(
        ATTACK,
        &(ATTACK_TUNE.to_owned() + &expect("Often", "hit", "where = { skill = 4 }\nat_least = 0.6")),
    );
    assert_eq!(tune(&project, &[], 0)["candidates"][0]["values"]["scale"], 2);
    assert_eq!(
        tune(&project, &["--set", "scale=1"], 0)["candidates"][0]["values"],
        json!({"bonus": 2, "style": "flat"})
    );
    tune(&project, &["--set", "scale=1", "--set", "bonus=0", "--set", "style=flat"], 1);
}

#[test]
fn values_that_the_rules_refuse_are_passed_over_and_counted() {
    let rules = "const share = 1\ncontest game { measure loot = 2d6 * 10 / share }";
    let lines =
        |values: &str| expect("Lean", "loot_mean", "at_most = 30") + &format!("[tune]\nshare = {values}");
    let printed = project(rules, &lines("\"0..5\"")).ok(&["tune", "s.toml"]);
    assert_says(&printed, &["--set share=3", "1 combination could not be played. With share = 0"]);
    assert_says(&project(rules, &lines("[0]")).refused(&["tune", "s.toml"]), &["game.rules:2", "share = 0"]);
}

#[test]
fn tuning_for_no_expectation_is_an_error() {
    assert_says(
        &project(ATTACK, ATTACK_TUNE).refused(&["tune", "s.toml"]),
        &["nothing to tune for", "[[expect]]"],
    );
}

#[test]
fn with_no_tune_table_it_ranks_the_consts_and_names_the_verdicts_that_flip() {
    let rules = ATTACK.replace("contest game {", "const idle = 3 in 3..4\nconst list = [1]\nconst unread = 1\ncontest game {\nmeasure other = idle + list[0]");
    let lines =
        "headline = \"hit\"\n[grid]\nskill = [0, 4]\n".to_owned() + &expect("Rare", "hit", "at_most = 0.56");
    let project = project(&rules, &lines);
    for (engine, tolerance) in [("exact", 1e-12), ("simulate", 0.01)] {
        let found = tune(&project, &["--engine", engine], 0);
        let consts = found["consts"].as_array().unwrap();
        assert_eq!(
            consts.iter().map(|one| &one["name"]).collect::<Vec<_>>(),
            ["style", "scale", "bonus", "idle"]
        );
        let up = &consts[1]["steps"][1];
        assert!((up["average"].as_f64().unwrap() - 0.1).abs() < tolerance && up["moved_cells"] == 1);
        assert_eq!((&up["largest"]["axes"], &up["flips"][0]["name"]), (&json!({"skill": 4}), &json!("Rare")));
        assert_eq!((&consts[2]["steps"][1]["flips"], &found["not_stepped"]), (&json!([]), &json!(["list"])));
        assert_eq!((consts[3]["steps"].as_array().unwrap().len(), &consts[3]["strength"]), (1, &json!(0.0)));
    }
    assert_says(
        &project.ok(&["tune", "s.toml"]),
        &["scale 1 → 2: \"Rare\" now fails", "No effect here: idle."],
    );
}

#[test]
fn the_bundled_example_searches_ten_thousand_combinations() {
    let example = repository("sweeps/tuning/house-rule.toml");
    let found = Project::with(&[]).run(&["tune", example.to_str().unwrap(), "--json"]).exits(0).json();
    assert_eq!((&found["search"]["combinations"], &found["present"]["met"]), (&json!(10_000), &json!(false)));
    let best = json!({"disrupt_default": -2, "action_penalty": -1, "retry_penalty": -1, "shrug_margin": 4});
    assert_eq!(found["candidates"][0]["values"], best);
}

#[test]
fn a_where_that_names_a_tuned_const_follows_it() {
    let rules = "const cap = 4\nconst edge = cap\ninput skill = 0\ninput foe = 0\n\
        contest game { measure hit = d20 + min(skill, cap + 9) + 0 * (edge + foe) >= 15 }";
    let scopes = ["\"skill <= cap\"", "\"skill <= edge\"", "\"skill <= foe\"", "{ skill = \"0..cap\" }"];
    for (scope, set) in scopes.into_iter().zip(["", "", "[set]\nfoe = \"cap\"\n", ""]) {
        let claim = expect("Rare", "hit", &format!("where = {scope}\nat_most = 0.4"));
        let lines = format!("{set}[grid]\nskill = \"0..4\"\n{claim}[tune]\ncap = \"0..4\"");
        assert_eq!(tune(&project(rules, &lines), &[], 0)["candidates"][0]["values"]["cap"], 2, "{scope}");
    }
}

#[test]
fn a_const_whose_effect_could_not_be_tested_is_not_said_to_have_none() {
    let rules = "const prize = 10\ncontest game { measure loot = if d2000 == 1 { prize } else { 0 } }";
    let said = project(rules, "engine = \"simulate\"\ntrials = 20_000\n").ok(&["tune", "s.toml"]);
    assert_says(&said, &["not every cell could be tested: prize."]);
    assert!(!said.contains("No effect beyond"), "{said}");
}
