//! Plotting a setting that is no axis of the sweep.

use super::{GRID, RULES, Served, between};
use crate::support::assert_says;

#[test]
fn a_plotted_setting_has_one_value_for_its_field_its_chip_and_the_chosen_cell() {
    let served = Served::start(GRID, &[]);
    let before = served.updates("x=luck&y=&set.luck=1");
    for value in ["4", "30"] {
        let updates = served.propose("x=luck&y=&set.luck=1", &format!(r#"{{"value.luck": "{value}"}}"#));
        assert_eq!((updates.state(), updates.field("luck")), (format!("x=luck&y=&set.luck={value}"), value));
        assert_says(updates.pane("changes"), &[&format!(">luck = {value}<")]);
        assert_says(
            between(updates.pane("heatmap"), "aria-checked=\"true\"", ">"),
            &[&format!("luck = {value}:")],
        );
        assert_eq!(updates.values() == before.values(), value == "4", "the chart moves only if it must");
    }
}

#[test]
fn an_expression_for_a_plotted_setting_is_played_and_ends_the_plot() {
    let served = Served::start(GRID, &[]);
    let updates = served.propose("x=luck&y=armour", r#"{"value.luck": "skill - 2"}"#);
    assert_says(updates.pane("notices"), &["The plot along luck is left out", "skill - 2"]);
    assert_eq!(updates.values(), served.run(&["--set", "luck=skill - 2", "--engine", "auto"], "hit"));
    assert!(!updates.pane("pickers").contains("luck"));
}

#[test]
fn a_const_that_gives_a_value_of_an_axis_is_not_offered_and_an_address_that_plots_it_keeps_the_controls() {
    let served =
        Served::start("[set]\narmour = \"steps[1]\"\n[grid]\nluck = [0, \"target\", \"armour\"]\n", &[]);
    for name in ["target", "armour", "steps[1]"] {
        let updates = served.updates(&format!("x={name}"));
        assert_says(updates.pane("notices"), &["gives a value of another axis"]);
        assert!(!updates.pane("pickers").contains(name));
        assert_eq!((updates.values().len(), updates.field("target")), (3, "15"));
    }
}

#[test]
fn values_that_cannot_be_played_are_left_out_and_named() {
    let served = Served::start(GRID, &[]);
    let rules =
        RULES.replace("d20 +", "d20 + 0 / (target - 12) +").replace("luck = 0", "luck = 10 in 0..target");
    served.project.write("game.rules", rules);
    let updates = served.propose("", r#"{"x": "target"}"#);
    assert_says(updates.pane("heatmap"), &["cannot be played there: target = 9, 12."]);
    assert_eq!(updates.values().len(), 11 * 3);
    assert_eq!(served.ask("csv", &updates.state()).file().lines().count(), 1 + 11 * 15);
}

#[test]
fn picking_what_is_plotted_the_other_way_swaps_the_two() {
    let served = Served::start(GRID, &[]);
    assert_eq!(served.propose("", r#"{"x": "armour"}"#).state(), "x=armour&y=skill");
    assert_eq!(served.propose("", r#"{"y": ""}"#).state(), "x=skill&y=");
}
