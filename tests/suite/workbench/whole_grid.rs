//! Rankings and tuning on the workbench.

use super::{GRID, Served, between, unescaped};
use crate::support::assert_says;

const EXPECTS: &str = "[[expect]]\nmetric = \"hit\"\nbetween = [0.42, 0.8]\n";

/// The proposal of the first button in some markup.
fn first_button(markup: &str) -> String {
    unescaped(between(markup, "data-change=\"", "\""))
}

#[test]
fn the_rankings_follow_the_changes() {
    let rank = "style = [\"plain\", \"wild one\"]\n[[rank]]\nname = \"Styles\"\nof = \"style\"\n";
    let served = Served::start(&format!("{GRID}{rank}"), &[]);
    assert_says(served.updates("").pane("tabs"), &["Rankings"]);
    for (luck, best, worst) in [(0, "45.0%", "40.0%"), (2, "55.0%", "50.0%")] {
        let updates = served.updates(&format!("view=answers&set.luck={luck}"));
        assert_says(
            updates.pane("answers"),
            &["Styles", "<svg", "wild one comes first", &format!("at {best}, and Plain last, at {worst}.")],
        );
    }
}

#[test]
fn tuning_tells_its_progress_and_a_taken_candidate_meets_the_expectations() {
    let served = Served::start(&format!("{GRID}{EXPECTS}[tune]\ntarget = \"5..25\"\n"), &[]);
    assert_says(served.updates("").pane("tally"), &["0 of 1 hold"]);
    let tuned = served.ask("tune", "set.luck=1");
    let so_far = tuned.0.iter().filter(|update| update["stage"] == "working");
    let so_far = so_far.filter_map(|update| update["panes"]["tune-result"].as_str()).next_back().unwrap();
    assert_says(so_far, &["Best so far", "value.target"]);
    assert_says(tuned.pane("tune-result"), &["These changes meet the expectation", "with luck = 1"]);
    let taken = served.propose("set.luck=1", &first_button(tuned.pane("tune-result")));
    assert_eq!(taken.state(), "set.luck=1&set.target=12");
    assert_says(taken.pane("tally"), &["1 of 1 hold"]);
}

#[test]
fn with_nothing_under_tune_each_const_is_stepped() {
    let served = Served::start(GRID, &[]);
    let stepped = served.ask("tune", "");
    assert_says(stepped.pane("tune-result"), &["15 → 14", "+5.0 points", "Not stepped: steps."]);
    assert_eq!(served.propose("", &first_button(stepped.pane("tune-result"))).state(), "set.target=14");
}

#[test]
fn the_strategy_follows_the_changes() {
    let rules = r#"input sides = 6 in 2..20
        player me wants highest score
        contest again {
          let die = d(sides)
          measure score = if choose(me, ["keep", "again"]) == "keep" { die } else { d(sides) }
        }"#;
    let served = Served::on(&[("game.rules", rules)], &["game.rules"]);
    assert_says(served.updates("").pane("tabs"), &["Strategy"]);
    for (sides, value, rule) in
        [(6, "averages 4.25", "die is 3 or less"), (10, "averages 6.75", "die is 5 or less")]
    {
        assert_says(
            served.updates(&format!("view=strategy&set.sides={sides}")).pane("strategy"),
            &[value, rule],
        );
    }
    assert!(!Served::start(GRID, &[]).updates("").pane("tabs").contains("Strategy"));
}
