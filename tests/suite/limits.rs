//! Each stated limit gives a clear refusal, within 4 GB of address space. What lies just inside it works.

use std::process::Command;

use crate::support::{Project, Ran, assert_says};

fn capped(project: &Project, args: &[&str]) -> Ran {
    if !cfg!(target_os = "linux") {
        return project.run(args);
    }
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -v 4000000; exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_oddsmith")]).args(args);
    // Each thread reserves address space of its own.
    shell.env("RAYON_NUM_THREADS", "2").current_dir(project.path("")).output().unwrap().into()
}

fn game(declarations: &str, body: &str) -> Project {
    Project::with(&[("game.rules", &format!("{declarations}\ncontest game {{\n{body}\n}}"))])
}

#[track_caller]
fn refuses(declarations: &str, body: &str, cause: &str) {
    let project = game(declarations, body);
    for command in
        ["odds game.rules --engine exact", "odds game.rules --engine simulate", "explain game.rules"]
    {
        let message = capped(&project, &command.split(' ').collect::<Vec<_>>()).exits(2).stderr;
        assert_says(&message, &[cause, "game.rules"]);
        assert!(message.len() < 2_000, "the message is too long to read");
    }
}

#[track_caller]
fn accepts(declarations: &str, body: &str) {
    capped(&game(declarations, body), &["odds", "game.rules", "--trials", "100"]).exits(0);
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

#[test]
fn a_contest_has_100_000_loop_passes_unless_its_sweep_allows_more() {
    refuses(
        "",
        "let health = 1; while health > 0 { health = d6 }; measure x = health",
        "100,000 loop passes",
    );
    let long_body = "n = mod(n + 1, 7)\n".repeat(5_000);
    let default = format!("const a = f()\nfn f() {{ let n = 0; while true {{ {long_body} }}; return n }}");
    refuses(&default, "measure x = a", "may never end");
    let counting = |to| format!("let n = 0; while n < {to} {{ n += 1 }}; measure x = n + d6");
    accepts("", &counting(100_000));
    let project = game("", &counting(100_001));
    let sweep = "rules = 'game.rules'\ncontest = 'game'\ntrials = 10\n";
    project.write("s.toml", sweep);
    assert_says(&project.refused(&["run", "s.toml"]), &["max_passes"]);
    project.write("s.toml", format!("{sweep}max_passes = 100_001"));
    project.ok(&["run", "s.toml", "--no-report"]);
}

#[test]
fn dice_are_limited_in_number_and_sides() {
    refuses("", "measure x = d1!", "explode for ever");
    refuses("", "measure x = 1000000000d6", "limit of 10,000");
    refuses("", "measure x = count(10001d6! > 3)", "limit of 10,000");
    accepts("", "measure x = 10000d6");
    refuses("", "measure x = d1000001", "1,000,000 sides");
    accepts("", "measure x = d1000000 > 9");
    refuses("", "let p = 257d6; measure x = largest_set(p) + nth(p, 1)", "limit of 256");
    accepts("", "let p = 256d6; measure x = largest_set(p) + nth(p, 1)");
    refuses("", "let p = 2d6; for i in 1..40 { p = pool(p, p) }; measure x = largest_set(p)", "limit of 256");
    refuses("", &format!("measure x = largest_set(pool({}1))", "10000d6, ".repeat(5_000)), "limit of 256");
}

#[test]
fn nesting_is_limited_to_64() {
    let nested = |open: &str, close: &str, depth| {
        format!("measure x = {}1{}", open.repeat(depth), close.repeat(depth))
    };
    for (open, close) in [("(", ")"), ("[", "]"), ("abs(", ")"), ("-", ""), ("if true { ", " }")] {
        refuses("", &nested(open, close, 50_000), "64 deep");
    }
    accepts("", &nested("d2 + (", ")", 63));
    let calls =
        |depth| lines(depth, |n| format!("fn f{n}() {{ return f{}() }}", n - 1)) + "fn f0() { return d6 }";
    refuses(&calls(20_000), "measure x = f20000()", "too deep");
    accepts(&calls(63), "measure x = f63()");
}

#[test]
fn what_doubles_forty_times_is_refused() {
    let functions = lines(40, |n| format!("fn f{n}() {{ return f{0}() + f{0}() }}", n - 1));
    refuses(&(functions + "fn f0() { return d6 }"), "measure x = f40()", "100,000 operations");
    let lists = |times| lines(times, |n| format!("const a{n} = [a{0}, a{0}]", n - 1)) + "const a0 = 1\n";
    refuses(&lists(40), "measure x = 1", "100,000 operations");
    refuses(&(lists(16) + &lines(40_000, |n| format!("const b{n} = a16"))), "measure x = 1", "too much work");
}

#[test]
fn a_contest_is_limited_in_its_measures_and_labels() {
    let measures = |count| lines(count, |n| format!("measure m{n} = d6"));
    refuses("", &measures(30_000), "1,000 measures");
    accepts("", &measures(1_000));
    let labels = |count| format!("measure x = [{}][d{count} - 1]", lines(count, |n| format!("\"l{n}\",")));
    refuses("", &labels(60_000), "4,096 labels");
    accepts("", &labels(4_096));
}

#[test]
fn files_are_limited_to_1_mb_and_cannot_use_each_other() {
    refuses(&"#".repeat(1 << 20), "measure x = 1", "1 MB");
    accepts(&lines(55_000, |n| format!("const a{n} = 1")), "measure x = a1");
    accepts("", &(lines(45_000, |n| format!("let a{n} = 1")) + "measure x = a1"));
    assert_says(&Project::duel(&"#".repeat(1 << 20)).refused(&["run", "s.toml"]), &["s.toml", "1 MB"]);

    let project = game("use other", "measure x = 1");
    project.write("other.rules", "use game");
    let message = capped(&project, &["odds", "game.rules"]).exits(2).stderr;
    assert_says(&message, &["game.rules → other.rules → game.rules"]);
}

#[test]
fn a_sweep_is_limited_in_its_cells_and_trials() {
    let brackets = format!("[grid]\nskill = {}1{}", "[".repeat(50_000), "]".repeat(50_000));
    let measures = format!("[measure]\n{}", lines(40_000, |n| format!("m{n} = 'lead > {n}'")));
    let expectation = "[[expect]]\nmetric = 'decisive'\nat_most = 1\nwhere = { ratio = 5 }\n";
    let expectations = format!("[grid]\nratio = '1..10_000_000'\n{}", expectation.repeat(5_000));
    for (command, lines, cause) in [
        ("run", measures.as_str(), "1,000 measures"),
        ("run", &expectations, "5,000 expectations"),
        ("run", "[grid]\nratio = '1..100_000_000'", "100,000,000 values"),
        ("run", "[grid]\nratio = '1..9_000_000'\nskill = '1..40'", "360,000,000 cells"),
        ("run", "[grid]\nratio = ['1..9_000_000', 0]", "500,000 values"),
        ("run", "trials = 1_000_000_000_001", "10^12"),
        ("run", &brackets, "TOML"),
        ("check --accept", "[grid]\nratio = '1..100_001'", "baseline is 100,000"),
        ("run --trials 1e13", "", "10^12"),
    ] {
        let args: Vec<&str> = command.split(' ').chain(["s.toml"]).collect();
        assert_says(&capped(&Project::duel(lines), &args).exits(2).stderr, &[cause]);
    }
    let largest = Project::duel("[grid]\nratio = '1..10_000_000'");
    capped(&largest, &["run", "s.toml", "--shard", "1/10000", "--trials", "1"]).exits(0);
}
