//! `odds` with several rolls, and its chart.

use crate::games::squeezed;
use crate::support::{Project, assert_says};

fn odds(words: &[&str]) -> String {
    squeezed(&Project::with(&[]).ok(&[&["odds"], words].concat()))
}

#[test]
fn rolls_stand_side_by_side_by_chance_or_by_at_least() {
    let rows =
        ["\n3d6 2d10 d20\n", "\n2 – 1.00% 5.00%\n", "\n10 12.50% 9.00% 5.00%\n", "\nmean 10.5 11 10.5\n"];
    assert_says(&odds(&["3d6", "2d10", "d20"]), &rows);
    let rows = ["\nat least 3d6 2d10\n", "\n3 100% 99.00%\n", "\n11 50.00% 55.00%\n", "\n19 – 3.00%\n"];
    assert_says(&odds(&["3d6", "2d10", "--at-least"]), &rows);
}

#[test]
fn conditions_and_long_tails_share_a_table_too() {
    assert_says(&odds(&["d20 >= 11", "2d10 >= 11"]), &["\ntrue 50.00% 55.00%\n"]);
    assert_says(&odds(&["d2 == 1", "d4"]), &["\n1 50.00% 25.00%\n"]);
    let printed = odds(&["d6!", "100d6"]);
    assert!(printed.lines().count() < 60 && printed.contains(" or more"), "{printed}");
}

#[test]
fn json_is_a_list_only_for_several() {
    let project = Project::with(&[]);
    let json = project.run(&["odds", "d6", "d8", "--json"]).exits(0).json();
    let mut alone = project.run(&["odds", "d8", "--json"]).exits(0).json();
    alone["roll"] = "d8".into();
    assert_eq!((json.as_array().unwrap().len(), &json[1]), (2, &alone));
}

#[test]
fn a_chart_is_drawn_of_one_roll_several_or_a_contest() {
    let project = Project::with(&[("game.rules", "contest game { measure damage = d6 * 2 }")]);
    project.ok(&["odds", "3d6", "d20", "--at-least", "--chart", "rolls.svg"]);
    assert_says(&project.read("rolls.svg"), &[">3d6<", ">d20<", ">The chance to reach each value<"]);
    project.ok(&["odds", "3d6", "--chart", "one.PNG"]);
    assert!(project.bytes("one.PNG").starts_with(b"\x89PNG"));
    project.ok(&["odds", "game.rules", "game", "--chart", "game.svg"]);
    assert_says(&project.read("game.svg"), &[">damage<", ">7<"]);
}

#[test]
fn what_cannot_be_set_side_by_side_is_refused() {
    let refusals: [(&[&str], &str); 5] = [
        (&["3d6", "+", "2"], "goes in quotes"),
        (&["vasic", "disrupt", "watch"], "only rolls"),
        (&["d6", "d6 * 1 mi"], "gives a distance"),
        (&["d6 > 1", "d8 > 1", "--at-least"], "is for numbers"),
        (&["d6", "--chart", "rolls.jpg"], ".svg or .png"),
    ];
    for (words, cause) in refusals {
        assert_says(&Project::with(&[]).refused(&[&["odds"], words].concat()), &[cause]);
    }
}
