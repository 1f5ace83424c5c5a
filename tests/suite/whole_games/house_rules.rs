//! `replace`, and rules whose own names are later words of the language.

use super::{contest_of, exact, rules_of};
use crate::support::assert_says;

const BASE: &str = r#"const bonus = 1
    table units = [{ name: "spear", hp: 1 }]
    deck bag = [1]
    fn margin(level) { return level }
    contest game { measure x = margin(1) + 10 * bonus + 100 * sum(units.hp) + 1000 * draw(bag) }"#;

#[test]
fn a_house_rule_stands_in_wherever_the_used_file_names_it() {
    for (house, known) in [
        ("", 1111.0),
        ("replace fn margin(level) { return 2 * level }", 1112.0),
        ("replace input bonus = 2", 1121.0),
        ("replace table units = [{ name: \"pike\", hp: 2 }]", 1211.0),
        ("replace deck bag = [2]", 2111.0),
    ] {
        let house = format!("use base\n{house}");
        assert_eq!(
            exact(&contest_of(&[("house.rules", &house), ("base.rules", BASE)]), &[], "x_mean"),
            known
        );
    }
}

#[test]
fn of_two_house_rules_the_one_that_uses_the_other_counts() {
    let files = |ours| {
        [
            ("ours.rules", ours),
            ("club.rules", "use base\nreplace const bonus = 2"),
            ("town.rules", "use base\nreplace const bonus = 4"),
            ("base.rules", BASE),
        ]
    };
    assert_eq!(
        exact(&contest_of(&files("use base\nuse club\nreplace const bonus = 3")), &[], "x_mean"),
        1131.0
    );
    for (ours, says) in [
        ("use club\nuse town", "which this file does not use"),
        ("use base\nreplace const bonsu = 3", "did you mean `bonus`?"),
        ("use base\nreplace fn margin() { return 1 }", "a function of 1 value"),
        ("use base\nconst bonus = 3", "put `replace` before it"),
    ] {
        assert_says(&rules_of(&files(ours)).err().unwrap().to_string(), &[says]);
    }
}

/// Each of these was free to be a name in version 0.2.0.
const LATER_WORDS: &str = "table deck from sheet replace of with sum explode longest_run power sqrt roll first random \
    least most order join draw put reshuffle copies name d6k3 d20ro1 d6min2 d6dl1 player wants choose choose_dice";

#[test]
fn rules_that_have_the_later_words_as_their_own_names_keep_their_odds() {
    let shapes = [
        "input NAME = 2\ncontest game { measure x = d6 + NAME + (NAME)d2 }",
        "fn NAME(a) { return a + 5 }\ncontest game { measure x = NAME(d6) }",
        "fn f(NAME) { NAME += 5; return NAME }\ncontest game { measure x = f(d6) }",
        "contest NAME {\nlet NAME = [d6]\nNAME[0] += 5\nif NAME[0] > 0 { measure NAME = 1 }\nmeasure x = NAME[0] }",
        "contest game { let n = d6; for NAME in 2..3 { n += NAME }; measure x = n }",
    ];
    for (word, shape) in LATER_WORDS.split(' ').flat_map(|word| shapes.map(|shape| (word, shape))) {
        let rules = shape.replace("NAME", word);
        assert!(
            (exact(&contest_of(&[("game.rules", &rules)]), &[], "x_mean") - 8.5).abs() < 1e-12,
            "{rules}"
        );
    }
    let rules = "input weapon = d6\ncontest game { let roll = roll(weapon); measure x = roll + roll(5) }";
    assert!((exact(&contest_of(&[("game.rules", rules)]), &[], "x_mean") - 8.5).abs() < 1e-12);
}
