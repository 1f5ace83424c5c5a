//! `oddsmith strategy`. Each figure is held to the odds of rules that say the same thing outright.

use serde_json::Value as Json;

use crate::games::squeezed;
use crate::support::{Project, assert_says};

/// `HABIT` and `OPTIONS` are for a test to fill.
const PIG: &str = r#"
input goal = 30
player red wants highest red_wins
player blue wants lowest red_wins
player solo wants lowest turns
fn turn(who, banked, theirs) {
  let pot = 0
  while banked + pot < goal {
    if choose(who, OPTIONS, HABIT) == "bank" { break }
    let die = d4
    if die == 1 { return 0 }
    pot += die
  }
  return pot
}
contest pig {
  let reds = 0
  let blues = 0
  while reds < goal and blues < goal {
    reds += turn(red, reds, blues)
    if reds < goal { blues += turn(blue, blues, reds) }
  }
  measure red_wins = reds >= goal
}
contest alone {
  let score = 0
  let turns = 0
  while score < goal {
    turns += 1
    score += turn(solo, score, 0)
  }
  measure turns = turns
}"#;
const OPTIONS: &str = r#"["roll", "bank" if pot > 0]"#;
const HABIT: &str = r#"if pot >= 3 { "bank" } else { "roll" }"#;

fn pig(options: &str, habit: &str) -> Project {
    Project::with(&[("game.rules", &PIG.replace("OPTIONS", options).replace("HABIT", habit))])
}

fn game(contest: &str) -> Project {
    Project::with(&[(
        "game.rules",
        &format!("player me wants highest score\ncontest play {{\n{contest}\n}}"),
    )])
}

fn strategy(project: &Project, more: &[&str]) -> Json {
    project.run(&[&["strategy", "game.rules", "--json"], more].concat()).exits(0).json()
}

fn odds(project: &Project, contest: &str, setting: &str) -> f64 {
    let args = ["odds", "game.rules", contest, "--set", setting, "--engine", "exact", "--json"];
    let metrics = &project.run(&args).exits(0).json()["metrics"];
    metrics[if contest == "pig" { "red_wins" } else { "turns_mean" }].as_f64().unwrap()
}

#[track_caller]
fn assert_near(figure: &Json, right: f64) {
    assert!((figure.as_f64().unwrap() - right).abs() < 1e-7, "{figure} is not {right}");
}

fn lines(choice: &Json) -> Vec<String> {
    let line =
        |rule: &Json| format!("{} {}", rule["choose"].as_str().unwrap(), rule["when"].as_str().unwrap());
    choice["rules"].as_array().unwrap().iter().map(line).collect()
}

fn findings(json: &Json) -> Vec<String> {
    let finding =
        |one: &Json| format!("{}: {}", one["kind"].as_str().unwrap(), one["text"].as_str().unwrap());
    json["findings"].as_array().unwrap().iter().map(finding).collect()
}

/// Short rules, as they are printed, turned into a habit.
fn as_habit(choice: &Json) -> String {
    let condition = |text: &str| {
        let text = text.replace(" equals ", " - ") + if text.contains(" equals ") { " is 0" } else { "" };
        let (name, test) = text.split_once(" is ").unwrap();
        let name = name.replace('−', "-").replace("blues", "theirs").replace("reds", "theirs");
        match test.split(' ').collect::<Vec<_>>()[..] {
            [low, "or", "more"] => format!("{name} >= {low}"),
            [high, "or", "less"] => format!("{name} <= {high}"),
            ["from", low, "to", high] => format!("{name} >= {low} and {name} <= {high}"),
            [only] => format!("{name} == {only}"),
            _ => panic!("{text}"),
        }
    };
    let mut habit = r#"if pot == 0 { "roll" }"#.to_owned();
    for line in lines(choice) {
        let (option, when) = line.split_once(' ').unwrap();
        habit += &match when.strip_prefix("when ") {
            Some(all) => format!(
                " else if {} {{ {option:?} }}",
                all.split(" and ").map(condition).collect::<Vec<_>>().join(" and ")
            ),
            None => format!(" else {{ {option:?} }}"),
        };
    }
    habit
}

#[test]
fn short_rules_are_worth_what_they_are_said_to_be() {
    let mut losses = 0.0;
    for (contest, choice, player) in [("alone", 0, "solo"), ("pig", 0, "red"), ("pig", 1, "blue")] {
        let json = strategy(&pig(OPTIONS, HABIT), &[contest, "--brief"]);
        let choice = &json["choices"][choice];
        let by_habit = odds(&pig(OPTIONS, &as_habit(choice)), contest, &format!("{player}=habit"));
        assert_eq!(choice["player"], player);
        assert_near(&choice["value_by_rules"], by_habit);
        assert_near(&choice["loss_by_rules"], (by_habit - json["value"].as_f64().unwrap()).abs());
        assert!(choice["loss_by_rules"].as_f64().unwrap() < 0.02, "{choice}");
        losses += choice["loss_by_rules"].as_f64().unwrap();
    }
    assert!(losses > 1e-4, "some rules must lose something, or this shows nothing");
}

#[test]
fn a_threshold_is_found_and_loses_nothing() {
    // At 20 a roll gains as much as it risks, and of equal options the first is taken.
    let project = game(
        r#"let pot = 0
        while pot < 60 and choose(me, ["roll", "bank"]) == "roll" {
          let die = d6
          if die == 1 { pot = 0; break }
          pot += die
        }
        measure score = pot"#,
    );
    let json = strategy(&project, &[]);
    assert_near(&json["value"], 8.141_794_893_727_0);
    assert_eq!(lines(&json["choices"][0]), ["bank when pot is 21 or more", "roll otherwise"]);
    assert_says(
        &project.ok(&["strategy", "game.rules"]),
        &["averages 8.1418", "Followed from the start, these rules lose nothing"],
    );
}

#[test]
fn numbers_dice_and_pieces_have_rules_in_their_own_terms() {
    let rules = |contest: &str| lines(&strategy(&game(contest), &["--brief"])["choices"][0]);
    assert_eq!(rules("let die = d8\nmeasure score = choose(me, [1..9]) + die == 10"), ["10 − die always"]);
    let again = "let held = choose_dice(me, 3d6)\nmeasure score = sum(pool(held, (3 - len(held))d6))";
    assert_eq!(rules(again), ["every die of 4 or more always"]);
    let weakest = r#"let foes = [{name: "orc", hp: d4}, {name: "imp", hp: d4}, {name: "rat", hp: d4}]
        let target = choose(me, foes)
        measure score = d4 >= target.hp"#;
    assert_eq!(rules(weakest), ["the one with the lowest hp always"]);
}

#[test]
fn rules_never_go_round_among_equal_options() {
    let contest = r#"let step = 0
        while step < 3 { if choose(me, ["wait", "go"]) == "go" { step += 1 } }
        measure score = d6"#;
    let json = strategy(&game(contest), &[]);
    assert_eq!(lines(&json["choices"][0]), ["go always"]);
    assert_near(&json["choices"][0]["value_by_rules"], 3.5);
    assert_says(&squeezed(&game(contest).ok(&["strategy", "game.rules"])), &["go 3 100% it may never end"]);
}

#[test]
fn a_forbidden_option_costs_what_rules_without_it_do() {
    for (contest, player) in [("alone", "solo"), ("pig", "red")] {
        let json = strategy(&pig(OPTIONS, HABIT), &[contest]);
        let without_bank = format!(r#"["roll", "bank" if pot > 0 and who != {player}]"#);
        let without_roll = format!(r#"["roll" if pot == 0 or who != {player}, "bank" if pot > 0]"#);
        for (at, options) in [without_roll, without_bank].iter().enumerate() {
            let right = odds(&pig(options, HABIT), contest, "goal=30");
            let option = &json["choices"][0]["options"][at];
            assert_near(&option["value_if_forbidden"], right);
            assert_near(&option["loss_if_forbidden"], (right - json["value"].as_f64().unwrap()).abs());
        }
    }
}

#[test]
fn options_are_counted_as_often_as_they_are_taken() {
    let contest = r#"let score = 0
        for round in 1..2 {
          let die = d6
          score += if choose(me, ["keep", "again" if die < 6]) == "keep" { die } else { d6 }
        }
        measure score = score"#;
    let options = &strategy(&game(contest), &[])["choices"][0]["options"];
    // A 6 leaves no choice; a 4 or a 5 is kept.
    for (option, taken) in [(0, 4.0 / 6.0), (1, 1.0)] {
        assert_near(&options[option]["taken"], taken);
        assert_near(&options[option]["offered"], 10.0 / 6.0);
    }
}

#[test]
fn room_for_skill_is_the_odds_of_each_way_of_playing() {
    let project = pig(OPTIONS, HABIT);
    let json = strategy(&project, &["pig"]);
    for (at, player) in ["red", "blue"].into_iter().enumerate() {
        for way in ["best", "habit", "random"] {
            assert_near(&json["players"][at][way], odds(&project, "pig", &format!("{player}={way}")));
        }
    }
    let against_habit = strategy(&project, &["pig", "--set", "blue=habit"]);
    assert_eq!(against_habit["value"], json["players"][1]["habit"]);
    assert_eq!(against_habit["players"][1]["best"], json["value"]);
    assert_eq!(against_habit["choices"].as_array().unwrap().len(), 1);
    assert_says(&project.ok(&["strategy", "game.rules", "pig"]), &["no hand is hidden"]);
    assert!(!project.ok(&["strategy", "game.rules", "alone"]).contains("hidden"));
}

#[test]
fn random_play_takes_each_die_at_even_odds() {
    let project = game("let held = choose_dice(me, 4d2)\nmeasure score = len(held) * len(held) + sum(held)");
    // The number taken has a mean of 2 and a variance of 1.
    assert_near(&strategy(&project, &[])["players"][0]["random"], 5.0 + 3.0);
}

#[test]
fn each_finding_is_made_only_where_it_holds() {
    let found = |options: &str, habit: &str| {
        let contest = format!(
            r#"let die = d6
            let move = choose(me, {options}, {habit})
            measure score = if move == "again" {{ d6 }} else if move == "less" {{ die - 1 }} else {{ die }}"#
        );
        let rules = format!(
            "const all = [\"keep\", \"same\", \"again\", \"less\"]\nplayer me wants highest score\ncontest play {{\n{contest}\n}}"
        );
        findings(&strategy(&Project::with(&[("game.rules", &rules)]), &[])).join("\n")
    };
    let good = r#"if die < 4 { "again" } else { "keep" }"#;
    assert_eq!(found(r#"["keep", "again", "less" if die > 6]"#, good), "");
    let never = found("all", good);
    assert_says(
        &never,
        &["never takes “less”", "another is better", "never takes “same”", "at times as good"],
    );
    assert_eq!(never.lines().count(), 2);
    let always = found(r#"["less", "keep", "again" if die > 6]"#, r#""keep""#);
    assert_says(&always, &["no choice: ", "takes “keep” every time"]);
    let equal = found(r#"["same", "keep", "again" if die > 6, "less" if die > 6]"#, r#""keep""#);
    assert_says(&equal, &["no choice: ", "always worth the same"]);
    let single = found(r#"["keep", "again" if die > 6, "less" if die > 6]"#, r#""keep""#);
    assert_says(&single, &["no choice: ", "never comes up with more than one"]);
    // Best play makes 4.25, and both this habit and random play 3.5.
    let habit = found(r#"["keep", "again", "less" if die > 6]"#, r#""keep""#);
    assert_says(&habit, &["costly habit: ", "loses 0.75"]);
}

#[test]
fn the_csv_has_every_situation_with_the_worth_of_each_option() {
    let project = game(
        "let die = d4\nmeasure score = if choose(me, [\"=keep\", \"again\" if die < 4]) == \"again\" { d4 } else { die }",
    );
    project.ok(&["strategy", "game.rules", "--out", "all.csv"]);
    let right = "who chooses,chooses at,die,times a contest,best option,worth of =keep,worth of again
me,game.rules:4,1,0.25,again,1,2.5
me,game.rules:4,2,0.25,again,2,2.5
me,game.rules:4,3,0.25,'=keep,3,2.5
me,game.rules:4,4,0.25,'=keep,4,
";
    assert_eq!(project.read("all.csv"), right);
}

#[test]
fn no_file_of_the_designers_is_written_over() {
    let rules = "table foes from \"foes.csv\"\nplayer me wants highest score\ncontest play { measure score = choose(me, foes).hp }";
    let project = Project::with(&[("game.rules", rules), ("foes.csv", "name,hp\norc,3\nimp,2\n")]);
    assert_says(
        &project.refused(&["strategy", "game.rules", "--out", "./foes.csv"]),
        &["is a table of these rules"],
    );
    assert_says(
        &project.refused(&["strategy", "game.rules", "--out", "game.rules"]),
        &["goes into a .csv file"],
    );
    assert_eq!([project.read("game.rules"), project.read("foes.csv")], [rules, "name,hp\norc,3\nimp,2\n"]);
}

#[test]
fn a_strategy_is_the_same_on_any_number_of_threads() {
    let project = pig(OPTIONS, HABIT);
    let on = |threads: &str| {
        let files = ["--out", "all.csv", "--chart", "map.svg", "--threads", threads];
        (
            strategy(&project, &[&["pig"], &files[..]].concat()),
            project.read("all.csv"),
            project.read("map.svg"),
        )
    };
    let one = on("1");
    assert_says(&one.2, &["Best play in red", ">pot<", ">bank<"]);
    assert!(one == on("3"));
}

#[test]
fn a_report_shows_the_strategy_of_a_cell_in_which_someone_plays_best() {
    let project = pig(OPTIONS, HABIT);
    let sweep = |ways: &str| {
        format!("rules = \"game.rules\"\ncontest = \"alone\"\n[grid]\nsolo = {ways}\ngoal = [12, 30]\n")
    };
    project.write("with.toml", sweep(r#"["random", "habit", "best"]"#));
    project.write("without.toml", sweep(r#"["random", "habit"]"#));
    for name in ["with", "without"] {
        project.ok(&["run", &format!("{name}.toml"), "--out", name]);
    }
    let value = format!("averages {:.4}", odds(&project, "alone", "goal=30"));
    assert_says(
        &project.read("with/report.html"),
        &["id=\"best-play\"", "Solo = Best, Goal = 30", &value, "Room for skill"],
    );
    assert!(!project.read("with/report.html").contains("Never better"));
    assert!(project.path("with/charts/best-play-1.png").exists());
    assert!(!project.read("without/report.html").contains("best-play"));
}

#[test]
fn rules_with_no_choice_are_told_how_to_have_one() {
    assert_says(
        &Project::duel("").refused(&["strategy", "duel.rules"]),
        &["nobody has a choice", "player hero wants"],
    );
}
