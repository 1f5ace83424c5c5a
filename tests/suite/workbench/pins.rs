//! What the workbench shows as changed since a pin.

use super::{GRID, HEAD, RULES, Served};
use crate::support::assert_says;

#[test]
fn a_difference_that_is_only_noise_is_not_shown_as_a_change() {
    let served = Served::start(&format!("trials = 5_000\nengine = \"simulate\"\n{GRID}"), &[]);
    let pin = served.pin();
    // This changes the dice that are drawn, and not the odds.
    let updates = served.updates(&format!("{pin}&set.reach=2+mi"));
    assert_says(updates.pane("metrics"), &["within noise"]);
    assert_eq!(updates.changes().len(), 0);
    assert_eq!(served.updates(&format!("{pin}&set.luck=4")).changes().len(), 15);
}

#[test]
fn a_pin_is_compared_in_the_same_cell_wherever_the_other_axes_are_moved() {
    let cases = "[[case]]\nname = \"near\"\n[[case]]\nname = \"far\"\nreach = \"3 mi\"\n";
    let served = Served::start(&format!("{GRID}luck = [0, 4]\n{cases}"), &[]);
    let pin = format!("x=skill&y=armour&{}&pin.at.luck=0&pin.at.case=near", served.pin());
    for moved in ["at.luck=4", "at.case=far", "set.luck=3", "set.luck=[2,+5]&at.luck=5", "set.case=far"] {
        assert_says(served.updates(&format!("{pin}&{moved}")).pane("changes"), &["nothing has changed"]);
        let updates = served.updates(&format!("{pin}&{moved}&set.target=14"));
        assert_eq!(updates.changes(), ["+5.0"; 15], "{moved}");
        assert_says(updates.pane("changes"), &[">target 15 → 14</span>"]);
    }
}

#[test]
fn a_pin_cannot_be_compared_along_a_renamed_parameter() {
    for (sweep, plot, reason) in [
        (GRID, "", "the pinned axis skill is gone"),
        (GRID, "&x=armour&y=", "the pinned axis skill is gone"),
        ("", "&x=talent", "talent is new, and skill is gone"),
    ] {
        let served = Served::start(sweep, &[]);
        let pin = served.pin();
        served.project.write("game.rules", RULES.replace("skill", "talent"));
        served.project.write("game.toml", format!("{HEAD}{}", sweep.replace("skill", "talent")));
        let updates = served.updates(&format!("{pin}{plot}"));
        assert_says(updates.pane("changes"), &["cannot be compared", reason]);
        assert!(updates.changes().is_empty() && !updates.values().is_empty());
    }
}

#[test]
fn a_new_parameter_is_compared_with_the_pinned_odds_all_along_it() {
    let served = Served::start("", &[]);
    let pin = served.pin();
    served
        .project
        .write("game.rules", format!("input edge = 1 in 1..2{}", RULES.replace("d20", "d20 + edge")));
    assert_eq!(served.updates(&format!("{pin}&x=edge")).changes(), ["+5.0", "+10.0"]);
}

#[test]
fn a_value_that_the_pinned_rules_refuse_has_no_difference() {
    let served = Served::start("[grid]\narmour = \"4..5\"\n", &[]);
    let pin = served.pin();
    served.project.write("game.rules", RULES.replace("0..5", "0..9"));
    assert_eq!(served.updates(&format!("{pin}&set.armour=5..7&set.luck=4")).changes(), ["+20.0"]);
    assert_says(served.updates(&format!("{pin}&set.armour=6..7")).pane("changes"), &["none of these cells"]);
}

#[test]
fn a_renamed_metric_shows_its_values_and_no_changes() {
    let served = Served::start(GRID, &[]);
    let pin = served.pin();
    served.project.write("game.rules", RULES.replace("measure hit", "measure struck"));
    let updates = served.updates(&pin);
    assert_says(updates.pane("heatmap"), &["The pinned rules have no such metric"]);
    assert!(!updates.pane("curves").contains("pinned"));
}

#[test]
fn fixing_a_setting_at_its_value_in_the_chosen_cell_moves_the_other_cells() {
    let cases = "[[case]]\nname = \"a\"\nluck = 0\n[[case]]\nname = \"b\"\nluck = 1\n";
    for (default, sweep, at, cause) in [
        ("skill", "[grid]\nskill = \"0..1\"\n", "at.skill=0", "luck skill → 0"),
        ("0", cases, "at.case=a", "luck as each case has it → 0"),
    ] {
        let served = Served::start(sweep, &[]);
        served.project.write("game.rules", RULES.replace("luck = 0", &format!("luck = {default}")));
        let updates = served.updates(&format!("{}&{at}&set.luck=0", served.pin()));
        assert_says(updates.pane("changes"), &[cause]);
        assert_eq!(updates.changes().last(), Some(&"-5.0"));
    }
}

#[test]
fn a_pinned_row_keeps_its_place_when_the_const_that_names_it_changes() {
    let served = Served::start("[grid]\nluck = [0, \"target\"]\n", &[]);
    served.project.write("game.rules", RULES.replace("roll >= target", "roll >= 30"));
    let updates = served.updates(&format!("pin={}&set.target=17", served.get("/stamp").1));
    assert_says(updates.pane("heatmap"), &["luck = target: 55.0% (+10.0 points)"]);
}
