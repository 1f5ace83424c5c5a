//! `check` and `diff` on whole distributions: what they catch, how they tell it, and how often they cry wolf.

use oddsmith::internals::engine::Tally;
use oddsmith::internals::stats::{Evidence, Frequencies, Shift};
use oddsmith::{EngineChoice, Runner, Sweep, Watch};
use serde_json::{Value, json};

use crate::support::{Project, Ran, assert_says};

const ENGINES: [[&str; 2]; 4] =
    [["exact", "exact"], ["exact", "simulate"], ["simulate", "exact"], ["simulate", "simulate"]];

/// A game whose one measure `x` is first one expression and then another, each played by an engine.
struct Edit {
    project: Project,
    later_engine: &'static str,
}

impl Edit {
    fn new(expressions: [&str; 2], engines: [&'static str; 2], sweep: &str) -> Self {
        let rules = expressions.map(|x| format!("{FUNCTIONS}contest c {{ measure x = {x} }}"));
        let sweep = format!("rules = \"c.rules\"\ncontest = \"c\"\n{sweep}");
        let project = Project::with(&[("c.rules", &rules[0]), ("s.toml", &sweep)]);
        project.ok(&["check", "s.toml", "--accept", "--engine", engines[0]]);
        project.tables("before", &["--engine", engines[0]]);
        project.write("c.rules", &rules[1]);
        project.tables("after", &["--engine", engines[1], "--seed", "2"]);
        Self { project, later_engine: engines[1] }
    }

    fn check(&self, options: &[&str]) -> Ran {
        self.project
            .run(&[&["check", "s.toml", "--engine", self.later_engine, "--seed", "2"], options].concat())
    }

    /// The diffs that `check` and `diff` give.
    fn diffs(&self) -> [Value; 2] {
        let diff = self.project.run(&["diff", "before", "after", "--json"]).exits(0).json();
        [self.check(&["--json"]).json()["sweeps"][0]["diff"].take(), diff]
    }
}

const FUNCTIONS: &str = "
    fn swap(roll, old, new) { return if roll == old { new } else { roll } }
    fn tries(most) {
      let tries = 1
      while tries < most and d6 > 1 { tries += 1 }
      return tries
    }
    fn open_tries() {
      let tries = 1
      while d6 > 1 { tries += 1 }
      return tries
    }
    fn d5_by_rerolling() {
      let roll = d6
      while roll == 6 { roll = d6 }
      return roll
    }
";

#[track_caller]
fn assert_moved(expressions: [&str; 2], engines: [&'static str; 2], sweep: &str) {
    for diff in Edit::new(expressions, engines, sweep).diffs() {
        let seen = (&diff["changed"], &diff["distributions"][0]["moved"]);
        assert_eq!(seen, (&json!(true), &json!(1)), "{expressions:?} {engines:?}: {diff}");
    }
}

#[test]
fn a_change_of_spread_that_keeps_the_mean_is_caught_by_any_pair_of_engines() {
    for engines in ENGINES {
        assert_moved(["3d6", "d20"], engines, "");
        assert_moved(["10d10", "d91 + 9"], engines, "");
        assert_moved(["2d6 * 1 mi", "(d11 + 1) * 1 mi"], engines, "");
    }
}

#[test]
fn a_cap_and_a_rare_prize_are_caught_by_any_pair_of_engines() {
    let [small, large] = ["10", "100000"].map(|prize| format!("if d2000 == 1 {{ {prize} }} else {{ 0 }}"));
    let [lesser, greater] = [&small, &large].map(|prize| format!("12d6 + ({prize}) * 100"));
    let amid = ["10", "20"].map(|prize| format!("if d2000 == 1 {{ {prize} }} else {{ 1000 * (d2 - 1) }}"));
    for engines in ENGINES {
        assert_moved(["min(20, 12d6)", "min(15, 12d6)"], engines, "");
        for pair in [[&small, &large], [&greater, &lesser], [&amid[0], &amid[1]]] {
            assert_moved(pair.map(String::as_str), engines, "");
        }
    }
}

#[test]
fn exact_odds_differ_even_by_one_rare_value_or_a_far_tail() {
    let pairs = [
        ["100d6", "min(590, 100d6)"],
        ["100d6", "swap(100d6, 570, 571)"],
        ["d1000", "swap(swap(d1000, 400, 399), 410, 411)"],
        ["d6!", "swap(d6!, 80, 81)"],
    ];
    for pair in pairs {
        assert_moved(pair, ["exact"; 2], "");
    }
    for pair in [["16d6 == 16", "17d6 == 17"], ["16d6 > 16", "17d6 > 17"]] {
        Edit::new(pair, ["exact"; 2], "").check(&[]).exits(1);
    }
}

#[test]
fn neither_rewording_nor_how_far_a_tail_is_followed_is_a_change() {
    let pairs = [
        ["open_tries()", "tries(400)"],
        ["open_tries() > 160", "tries(400) > 160"],
        ["d5 + 30d6", "d5_by_rerolling() + 30d6"],
        ["60d6", "420 - 25d6 - 35d6"],
        ["40d20kh1", "max(15d20kh1, 25d20kh1)"],
        ["30d6kh3", "21 - 30d6kl3"],
        ["d100 * 0.3", "d100 * 0.1 * 3"],
        ["3d6 - 3d6", "6d6 - 21"],
    ];
    for [one, other] in pairs {
        for pair in [[one, other], [other, one]] {
            let edit = Edit::new(pair, ["exact"; 2], "");
            assert_says(&edit.check(&[]).exits(0).stdout, &["have not moved"]);
            assert_says(&edit.project.ok(&["diff", "before", "after"]), &["have not moved"]);
        }
    }
}

#[test]
fn the_terminal_the_page_and_json_tell_how_a_distribution_moved() {
    let edit = Edit::new(["min(3d6, 17)", "min(3d6, 12)"], ["exact"; 2], "");
    let printed = edit.check(&[]).exits(1).stdout;
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    // Of the 216 rolls of 3d6, 25 are 12 and 56 are more.
    assert_says(
        &words(&printed),
        &["x 12 11.6% 37.5% +25.9 points 2.95 →", "x 13 or more 25.9% 0% -25.9 points"],
    );
    edit.project.ok(&["diff", "before", "after", "--out", "changes"]);
    assert_says(
        &edit.project.read("changes/diff.html"),
        &["How the distributions moved", "13 or more", "37.5%"],
    );
    for diff in edit.diffs() {
        let loss = &diff["distributions"][0]["largest"][0]["loss"];
        assert_eq!([&loss["from"], &loss["to"], &loss["after"]], [&json!(13.0), &Value::Null, &json!(0.0)]);
        assert!((loss["before"].as_f64().unwrap() - 56.0 / 216.0).abs() < 1e-5);
    }
}

#[test]
fn what_was_not_tested_is_not_called_unmoved() {
    let edit = Edit::new(["if d2000 == 1 { 10 } else { 0 }"; 2], ["simulate"; 2], "");
    let printed = edit.project.ok(&["diff", "before", "after", "--out", "changes"]);
    for text in [edit.check(&[]).exits(0).stdout, printed, edit.project.read("changes/diff.html")] {
        assert_says(
            &text,
            &["No change beyond sampling error was found", "but 1 figure could not be tested"],
        );
        assert!(!["not moved", "odds match", "stayed"].iter().any(|claim| text.contains(claim)), "{text}");
    }
    for diff in edit.diffs() {
        assert_eq!([&diff["tested"], &diff["untested"]], [1, 1]);
    }
}

#[test]
fn ignore_below_passes_small_moves_of_chance_or_of_value_but_not_a_rare_large_one() {
    const IGNORE: &str = "ignore_below = 0.01";
    for pair in [["d1000", "swap(d1000, 1000, 999)"], ["d6 * 1000", "d6 * 1005"]] {
        let edit = Edit::new(pair, ["exact"; 2], IGNORE);
        assert_says(
            &edit.check(&[]).exits(0).stdout,
            &["no change as large as ignore_below", "Ignored 2 changes"],
        );
    }
    assert_moved(["3d6", "d20"], ["exact"; 2], IGNORE);
    assert_moved(["10 * int(d2000 == 1)", "-10 * int(d2000 == 1)"], ["simulate"; 2], IGNORE);
}

#[test]
fn a_baseline_stays_small_however_many_values_a_measure_has() {
    for engine in ["exact", "simulate"] {
        let edit = Edit::new(["d10000"; 2], [engine; 2], "");
        let row = edit.project.read("s.baseline.csv").lines().last().unwrap().len();
        assert!(row < 600, "{row} characters");
        edit.check(&[]).exits(0);
    }
}

#[test]
fn binning_a_simulated_histogram_moves_no_common_value() {
    for engines in &ENGINES[1..] {
        let edit =
            Edit::new(["min(1072001, 1000000 + d100 * 1000 + d1000)"; 2], *engines, "trials = 400_000");
        assert_eq!(edit.diffs().map(|diff| diff["changed"] == false), [true; 2], "{engines:?}");
        edit.check(&["--trials", "20000"]).exits(0);
    }
    assert_moved(
        ["d75 * 1000 + d1000", "min(75000, d75 * 1000 + d1000)"],
        ["simulate"; 2],
        "trials = 400_000",
    );
}

/// Few values and many, rare ones, heavy tails, and a measure that few contests reach.
const SHAPES: &str = "input copy = 0
    contest c {
      measure bell = 3d6 + 0 * copy
      measure wide = d10000
      measure capped = min(30, 12d6)
      measure prize = if d500 == 1 { 100000 } else { 0 }
      measure heavy = 1000000 / d10000
      measure exploding = d4!
      if d200 == 1 { measure seldom = d1000 }
    }";

fn tallies(project: &Project, engine: EngineChoice, copies: usize, trials: u64, seed: u64) -> Vec<Tally> {
    let text = format!(
        "rules = 'c.rules'\ncontest = 'c'\ntrials = {trials}\nseed = {seed}\n[grid]\ncopy = '1..{copies}'"
    );
    let mut sweep = Sweep::from_text("s", &text, &project.path("")).unwrap();
    sweep.method.engine = engine;
    let mut tallies = Vec::new();
    let keep = |played: Vec<oddsmith::Played>| {
        tallies.extend(played.into_iter().map(|played| played.tally));
        Ok(())
    };
    Runner::new(sweep.clone()).unwrap().stream(Watch::default(), keep).unwrap();
    tallies
}

#[test]
fn samples_of_one_distribution_give_a_low_p_value_no_more_often_than_it_says() {
    const COPIES: usize = 2_000;
    let project = Project::with(&[("c.rules", SHAPES)]);
    let exact = tallies(&project, EngineChoice::Exact, 1, 1, 1);
    let [first, second, small] = [(2_000, 1), (2_000, 2), (100, 3)]
        .map(|(trials, seed)| tallies(&project, EngineChoice::Simulate, COPIES, trials, seed));
    let pairs = [(&first, &second), (&first, &small), (&small, &first), (&exact, &first), (&first, &exact)];
    for (pair, (before, after)) in pairs.into_iter().enumerate() {
        for measure in 0..exact[0].measures.len() {
            let all = |tallies: &[Tally]| {
                tallies.iter().map(|tally| Frequencies::of(tally, measure)).collect::<Vec<_>>()
            };
            let before: Vec<_> = all(before).into_iter().flatten().map(|all| all.grouped(20)).collect();
            let after: Vec<_> = all(after).into_iter().flatten().collect();
            let is_low = |(before, after)| match Shift::between(before, after).evidence {
                Evidence::PValue(p_value) => p_value <= 0.01,
                other => panic!("{other:?}"),
            };
            let low = before
                .iter()
                .cycle()
                .zip(after.iter().cycle())
                .take(COPIES)
                .filter(|&pair| is_low(pair))
                .count();
            println!("pair {pair}, measure {measure}: {low} of {COPIES}");
            assert!(low <= COPIES / 100, "pair {pair}, measure {measure}: {low} of {COPIES}");
        }
    }
}
