//! What is copied or downloaded gives the numbers on show.

use super::{GRID, HEAD, RULES, Served};
use crate::support::assert_says;

/// A command's words, as a shell splits it.
fn words(command: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), command);
    while let Some(first) = rest.chars().next() {
        let (end, word) = if "'\"".contains(first) { (first, &rest[1..]) } else { (' ', rest) };
        let (word, after) = word.split_once(end).unwrap_or((word, ""));
        words.push(word);
        rest = after.trim_start();
    }
    words
}

#[test]
fn the_copied_command_and_the_downloads_have_the_plotted_settings_and_metric() {
    let served = Served::start("trials = 2_000\nengine = \"simulate\"\n", &[]);
    for plot in ["x=luck&set.luck=3", "x=reach", "x=style"] {
        let query = format!("{plot}&metric=wound_mean");
        let updates = served.updates(&query);
        let command = served.to_copy(&query, "command");
        let words = words(&command);
        assert_eq!(updates.values(), served.run(&words[3..], "wound_mean"), "{command}");
        assert_eq!(served.project.results("out").description().headline().name, "wound_mean");
        assert_says(&served.ask("report", &query).file(), &["--headline wound_mean"]);
        let table = served.project.ok(&["table", "out"]);
        assert_eq!(served.ask("csv", &query).file(), table, "{command}");
    }
}

#[test]
fn labels_with_commas_survive_the_copied_command_and_sweep() {
    let served = Served::start("", &[]);
    let labels = r#"["plain", "Sword, long", "[odd], one", "1..2", "Sword"]"#;
    let rules =
        RULES.replace(r#"["plain", "wild one"]"#, labels).replace("!= \"plain\"", "== \"Sword, long\"");
    served.project.write("game.rules", rules);
    for query in
        ["x=style", "set.style=Sword,+long", "set.style=[odd],+one", "set.style=[%22Sword,+long%22,+1..2]"]
    {
        let (shown, command) = (served.updates(query).values(), served.to_copy(query, "command"));
        assert_eq!(shown, served.run(&words(&command)[3..], "hit"), "{command}");
        if query.starts_with("set.") {
            served.project.write("game.toml", served.to_copy(query, "sweep-text"));
            assert_eq!(shown, served.run(&["--engine", "auto"], "hit"), "{query}");
            served.project.write("game.toml", HEAD);
        }
    }
}

#[test]
fn the_copied_sweep_loads_and_gives_the_same_numbers_whatever_lines_were_in_the_way() {
    let crowded = format!(
        "[set]\nluck = 1 # by the book\n\"steps[1]\" = 7\nreach = \"2 mi\"\n{GRID}[tune]\ntarget = \"10..20\"\n\
         [[case]]\nname = \"plain\"\n[[case]]\nname = \"wild\"\nstyle = \"wild one\"\n"
    );
    let mixed = "set.style=wild+one&set.reach=3+mi&set.steps=[4,+5,+6]&set.luck=skill+-+1&set.armour=[0,+2]&set.skill=1..3";
    for (sweep, options, query) in [
        ("", &["--set", "target=11"][..], mixed),
        (&crowded, &[], &format!("{mixed}&set.case=plain")),
        (&crowded, &[], "set.case=wild&set.skill=3&set.armour=1&set.target=11..13&set.luck=2"),
        (
            &crowded,
            &["--trials", "500", "--seed", "9", "--engine", "simulate"],
            "set.case=wild&set.armour=0&set.luck=[2,+4]",
        ),
    ] {
        let served = Served::start(sweep, options);
        let (mut shown, text) = (served.updates(query).values(), served.to_copy(query, "sweep-text"));
        served.project.write("game.toml", &text);
        let mut of_run = served.run(if text.contains("engine") { &[] } else { &["--engine", "auto"] }, "hit");
        [&mut shown, &mut of_run].into_iter().for_each(|values| values.sort_by(f64::total_cmp));
        assert_eq!(shown, of_run, "{text}");
        assert_eq!(text.contains("luck = 2 # by the book"), query.ends_with("luck=2"), "{text}");
    }
}

#[test]
fn a_sweep_that_would_not_load_is_not_offered() {
    let served = Served::start(
        &format!("{GRID}[[expect]]\nmetric = \"hit\"\nwhere = {{ skill = 4 }}\nat_least = 0.1\n"),
        &[],
    );
    let export = served.ask("export", "set.skill=0..2");
    assert_says(export.pane("export"), &["would not load", "skill"]);
    assert!(!export.pane("export").contains("sweep-text"));
}

#[test]
fn rules_with_no_sweep_are_plotted_at_once_and_give_a_sweep_and_a_command() {
    let served = Served::on(&[("game.rules", RULES)], &["game.rules"]);
    let updates = served.updates("set.target=12");
    assert_says(updates.pane("controls"), &["slider-skill", "slider-target"]);
    assert_says(updates.pane("curves"), &["by skill"]);
    assert_eq!(served.to_copy("set.skill=4", "command"), "oddsmith odds game.rules strike --set skill=4");
    served.project.write("game.toml", served.to_copy("set.target=12", "sweep-text"));
    assert_eq!(updates.values(), served.run(&[], "hit"));
    assert_eq!(served.ask("csv", "").file().lines().count(), 1 + 11);
    assert_says(&served.ask("report", "").file(), &["Balance report"]);
}
