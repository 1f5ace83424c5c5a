//! The figures on show are those of `run`.

use super::{GRID, RULES, Served};
use crate::support::assert_says;

#[test]
fn final_numbers_equal_those_of_run() {
    let methods = [
        ("trials = 70_000\n", "simulate", &["rough", "rough", "done"][..]),
        ("trials = 500\n", "simulate", &["done"]),
        ("precision = 0.004\n", "simulate", &["rough", "rough", "done"]),
        ("", "auto", &["rough", "done"]),
        ("", "exact", &["rough", "done"]),
    ];
    for (effort, engine, stages) in methods {
        let served = Served::start(&format!("{effort}{GRID}"), &["--engine", engine, "--seed", "7"]);
        let updates = served.updates("set.target=12&metric=wound_mean");
        assert_eq!(updates.stages(), stages, "{effort} {engine}");
        let of_run = served.run(&["--set", "target=12", "--engine", engine, "--seed", "7"], "wound_mean");
        assert_eq!(updates.values(), of_run, "{effort} {engine}");
    }
}

#[test]
fn auto_simulates_what_is_too_big_just_as_run_does() {
    let served = Served::start("trials = 20_000\n[grid]\nskill = \"0..1\"\n", &[]);
    served.project.write(
        "game.rules",
        RULES.replace("d20 +", "(if skill == 0 { d20 } else { mod(d1000 * d1000 * d1000, 20) }) +"),
    );
    let updates = served.updates("");
    assert_says(updates.pane("quality"), &["20,000 contests in 1 of 2 cells"]);
    assert_eq!(updates.values(), served.run(&["--engine", "auto"], "hit"));
}

#[test]
fn a_setting_that_is_only_plotted_has_the_numbers_of_an_axis() {
    let served = Served::start("trials = 2_000\nengine = \"simulate\"\n", &[]);
    assert_eq!(served.updates("").values(), served.run(&[], "hit"));
    assert_eq!(served.updates("x=luck&set.luck=3").values(), served.run(&["--set", "luck=-6..6"], "hit"));
}

#[test]
fn six_axes_plot_two_and_hold_the_rest_where_the_address_says() {
    let more = "luck = [0, 5]\nreach = [\"1 mi\", \"3 mi\"]\nstyle = [\"plain\", \"wild one\"]\n";
    let cases = "[[case]]\nname = \"hard\"\ntarget = 20\n[[case]]\nname = \"easy\"\ntarget = 18\n";
    let served = Served::start(&format!("{GRID}{more}{cases}"), &[]);
    let held = ["case=easy", "luck=5", "reach=3 mi", "style=wild one"].map(|setting| ["--set", setting]);
    let of_run = served.run(&[held.as_flattened(), &["--engine", "auto"]].concat(), "hit");
    assert_eq!(served.updates("at.case=easy&at.luck=5&at.reach=3+mi&at.style=wild+one").values(), of_run);
}

#[test]
fn of_long_axes_only_what_can_be_drawn_is_played() {
    let updates =
        Served::start("[grid]\nluck = \"1..2000\"\nreach = \"1 mi..2000 mi by 1 mi\"\n", &[]).updates("");
    assert_eq!(updates.values().len(), 51 * 31);
}
