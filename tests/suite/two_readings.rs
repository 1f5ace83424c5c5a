//! Text that could be read in two ways is given the meaning that a designer expects, or refused.

use std::path::Path;

use oddsmith::{Kind, Memory, Rules};

use crate::odds_of::{contest_in, engine_at, metric, solved};
use crate::support::{Project, assert_says};

fn measuring(roll: &str) -> String {
    format!("contest game {{ measure x = {roll} }}")
}

#[track_caller]
fn mean(rules: &str) -> f64 {
    let contest = contest_in(rules).unwrap();
    let odds = solved(&mut engine_at(&contest, &[])).unwrap();
    metric(&contest, &odds, if contest.measures()[0].kind == Kind::Truth { "x" } else { "x_mean" }).unwrap()
}

#[track_caller]
fn refusal(rules: &str) -> String {
    contest_in(rules).err().unwrap_or_else(|| panic!("not refused: {rules}")).to_string()
}

#[test]
fn division_inside_a_rounding_gives_the_true_quotient() {
    for (roll, known) in [
        ("ceil(d6 / 2)", 2.0),
        ("ceil(-d6 / 2)", -1.5),
        ("ceil(d6 / -2)", -1.5),
        ("round(d6 / 4)", 1.0),
        ("floor(d6 / 2 + 1 / 2)", 2.0),
        ("ceil(d6 * (1/2))", 2.0),
        ("ceil(-(d6 / 2) + 7)", 5.5),
        ("ceil(d6 / 2 / 2)", 8.0 / 6.0),
        // Elsewhere it rounds down as ever.
        ("ceil(abs(d6 / 2))", 1.5),
        ("ceil([0, 1, 2, 3][d6 / 2])", 1.5),
        ("ceil((3 / 2)d6)", 3.5),
        ("d6 * 1/2", 1.5),
    ] {
        assert!((mean(&measuring(roll)) - known).abs() < 1e-12, "{roll}");
    }
}

#[test]
fn a_written_fraction_that_would_be_lost_is_refused() {
    for roll in ["d6 * (1/2)", "1/2 * d6", "d6 + 1/2", "max(1 / 2, d6)"] {
        assert_says(&refusal(&measuring(roll)), &["would be 0", "`1.0 / 2`", "`x * 1 / 2`"]);
    }
    assert_says(&refusal(&measuring("-1/2 * d6")), &["would be -1"]);
    assert_says(&refusal(&format!("const share = 3/4\n{}", measuring("share"))), &["`3.0 / 4`"]);
}

#[test]
fn notation_that_dice_rollers_read_otherwise_is_refused_with_each_meaning() {
    for (roll, meanings) in [
        ("10d10>=8", &["10d10 >= 8", "count(10d10 >= 8)"][..]),
        ("d4+(3)d6==6", &["(3)d6 == 6", "count((3)d6 == 6)"]),
        ("4dF>0", &["4dF > 0", "count(4dF > 0)"]),
        ("5d6kh3>4", &["5d6kh3 > 4", "count(5d6kh3 > 4)"]),
        ("5d6!>=4", &["5d6! >= 4", "count(5d6! >= 4)", "explode(5d6 >= 4)"]),
        ("5d10!>9", &["5d10! > 9", "explode(5d10 > 9)"]),
        ("d6!==7", &["d6! == 7"]),
        ("3d6!=6", &["3d6 != 6", "explode(3d6 == 6)"]),
        ("6d(4d6kh3)", &["6 of (4d6kh3)", "6d(sides)"]),
        ("d66", &["10 * d6 + d6", "d(66)"]),
        ("D666", &["100 * d6 + 10 * d6 + d6", "d(666)"]),
    ] {
        let message = refusal(&measuring(roll));
        meanings.iter().for_each(|meaning| assert_says(&message, &[&format!("`{meaning}`")]));
    }
}

#[test]
fn notation_with_one_reading_stays() {
    for (roll, known) in [
        ("3d6>=11", 0.5),
        ("2d6 >= 3", 35.0 / 36.0),
        ("d20>=11", 0.5),
        ("2d20kh1>=11", 0.75),
        ("count(10d10>=8)", 3.0),
        ("count(2d6!>6)", 1.0 / 3.0),
        ("count(3d6!=6)", 2.5),
        ("d6! >= 7", 1.0 / 6.0),
        ("d(66)", 33.5),
        ("d(d2)", 1.25),
    ] {
        assert!((mean(&measuring(roll)) - known).abs() < 1e-9, "{roll}");
    }
}

#[test]
fn odds_says_how_it_read_a_roll() {
    for (roll, words) in [
        ("10d10 >= 8", "whether the sum of 10 dice of 10 sides is at least 8."),
        ("count(10d10 >= 8)", "how many of 10 dice of 10 sides are at least 8."),
        ("4d6kh3 + 2", "the sum of the 3 highest of 4 dice of 6 sides, plus 2."),
        ("ceil(d6 / 2)", "a die of 6 sides, divided by 2, rounded up."),
    ] {
        assert_says(&Project::with(&[]).ok(&["odds", roll]), &[&format!("Read as: {words}\n")]);
    }
}

#[test]
fn a_change_to_a_copy_that_nothing_reads_is_refused() {
    for (rules, why) in [
        ("fn hurt(hp) { hp[0] -= d6 }\ncontest game { let p = [9]; hurt(p); measure x = p[0] }", "own copy"),
        ("fn hurt(hp) { for i in 1..2 { hp -= d6 } }\ncontest game { hurt(9); measure x = 1 }", "own copy"),
        ("contest game { let hp = 9; if d2 == 1 { let hp = hp - d6 }; measure x = hp }", "makes a new `hp`"),
        (
            "input hp = 9\ncontest game { if d2 == 1 { let hp = hp - d6 }; measure x = hp }",
            "makes a new `hp`",
        ),
        ("contest game { let p = [9]; let hp = p[0]; hp -= d6; measure x = p[0] }", "is a copy"),
        ("contest game { let n = 0; for i in 1..6 { n += i; i += 1 }; measure x = n }", "one pass"),
    ] {
        assert_says(&refusal(rules), &["nothing can see this change", why]);
    }
    let seen = "fn halvings(n) { let count = 0; while n > 1 { count += 1; n = n / 2 }; return count }";
    assert_eq!(mean(&format!("{seen}\n{}", measuring("halvings(8)"))), 3.0);
}

#[test]
fn a_line_that_cannot_be_reached_is_refused() {
    for body in [
        "return d6\n+ 2",
        "return\nd6",
        "if d2 == 1 { return 1 } else { return 2 }\nreturn 3",
        "while true { break; measure y = 1 }\nreturn 1",
    ] {
        assert_says(
            &refusal(&format!("fn f() {{ {body} }}\n{}", measuring("f()"))),
            &["can never be reached"],
        );
    }
}

#[test]
fn a_used_name_finds_the_same_file_whatever_its_letter_case() {
    let project = Project::with(&[
        ("gurps.rules", "use \"Shared/COMMON.rules\""),
        ("shared/common.rules", "const own = 7"),
        ("game.rules", "use GURPS\ncontest c { measure x = own }"),
    ]);
    assert_eq!(project.run(&["odds", "Game.rules", "--json"]).exits(0).json()["metrics"]["x_mean"], 7.0);

    let twins = Memory::from_iter([("a/game.rules", "use base"), ("a/Base.rules", ""), ("a/BASE.rules", "")]);
    let message = Rules::load_from(&twins, "game.rules", Path::new("a")).err().unwrap().to_string();
    assert_says(&message, &["`BASE.rules` or `Base.rules`"]);
}

#[test]
fn rules_come_from_memory_as_from_the_disk() {
    let files = Memory::from_iter([
        ("common.rules", "const bonus = 100"),
        ("game/Gurps.rules", "use gurps\nuse \"../common.rules\""),
        ("game/duel.rules", "use Gurps\nuse \"./../common.rules\"\ncontest c { measure x = bonus }"),
    ]);
    let rules = Rules::load_from(&files, "game/duel.rules", Path::new("")).unwrap();
    let names: Vec<_> =
        rules.files().iter().map(|file| file.source.name.rsplit(['/', '\\']).next().unwrap()).collect();
    assert_eq!(names, ["duel.rules", "Gurps.rules", "gurps.rules", "common.rules"]);
}
