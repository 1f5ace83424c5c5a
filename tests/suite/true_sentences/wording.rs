//! Sentences say no more than was shown, and lists say what they leave out.

use oddsmith::EngineChoice::{Exact, Simulate};
use oddsmith::internals::analysis::FindingKind::{BreakEven, Foregone, NeverBetter};
use oddsmith::internals::analysis::Study;
use oddsmith::internals::chart::{Distribution, Heatmap, Panel, Plot, Shading, Steps, WIDE};
use oddsmith::internals::format::Scale;
use oddsmith::{Report, Results};

use super::said;
use crate::games::{game, play, ran, squeezed};
use crate::support::{assert_says, values};

fn page(results: &Results) -> String {
    Report::of(results).unwrap().html.replace("<code>", "").replace("</code>", "")
}

#[test]
fn a_count_that_sampling_error_leaves_open_is_a_least_count() {
    let sweep = game(
        "input x = 0\ncontest game { measure win = d1000 <= x }",
        "trials = 3_000\n[grid]\nx = \"900..1000 by 5\"",
    );
    assert_says(&said(&play(&sweep, Exact, 1), Foregone), &["in 10 of 21 situations", "over 95% in 10."]);
    let results = play(&sweep, Simulate, 1);
    let text = said(&results, Foregone);
    let least: usize =
        text.split("over 95% in at least ").nth(1).unwrap().split(';').next().unwrap().parse().unwrap();
    assert!(least < values(&results, "win").iter().filter(|&&rate| rate > Some(0.95)).count(), "{text}");
    assert_says(&text, &[&format!("in at least {least} of 21"), "more are too close"]);
}

#[test]
fn a_list_is_whole_or_says_how_many_it_leaves_out() {
    for (units, ending) in [(10, "u7 and u8."), (30, "u10 and 18 more.")] {
        let names: Vec<String> = (0..units).map(|unit| format!("u{unit}")).collect();
        let strength: Vec<String> = (0..units).map(|at| format!("{at} * int(unit == \"u{at}\")")).collect();
        let rules = format!(
            "input unit = \"u0\" in {names:?}\ncontest game {{ measure win = d1000 <= {} + 500 * int(unit == \"u{}\") }}",
            strength.join(" + "),
            units - 1
        );
        let results = play(&game(&rules, &format!("[grid]\nunit = {names:?}")), Exact, 1);
        assert_says(&said(&results, NeverBetter), &["u1, u2, u3, u4, u5, u6", ending]);
        assert_says(
            &said(&results, Foregone),
            &["u0, u1, u2", if units == 10 { "u7 or u8." } else { "u9 or 19 more." }],
        );
    }
}

#[test]
fn a_list_of_long_names_is_cut_sooner_and_a_ranking_leaves_no_finding_to_repeat_it() {
    let names: Vec<String> = (0..9).map(|unit| format!("{}{unit}", "u".repeat(99))).collect();
    let rules = format!(
        "input unit = {0:?} in {names:?}\ncontest game {{ measure win = d10 <= 1 + int(unit == {0:?}) }}",
        names[0]
    );
    let grid = format!("[grid]\nunit = {names:?}");
    assert_says(&said(&play(&game(&rules, &grid), Exact, 1), NeverBetter), &[" and 4 more."]);
    let ranked = play(&game(&rules, &format!("{grid}\n[[rank]]\nof = 'unit'")), Exact, 1);
    assert!(Study::of(&ranked).unwrap().findings.iter().all(|one| one.claim.kind() != NeverBetter));
}

#[test]
fn values_in_quarters_get_a_bar_each_and_no_empty_one_between() {
    let values: Vec<(f64, f64)> = (2..26).map(|quarters| (f64::from(quarters) / 4.0, 1.0 / 24.0)).collect();
    let plot = Distribution { measure: "x".to_owned(), unit: Scale::Number, values, median: 3.0, p90: 6.0 };
    let svg = Plot::Distribution(plot).draw(WIDE).svg();
    assert_eq!(svg.matches(">4%<").count(), 24 + usize::from(svg.contains(">2%<")), "{svg}");
}

#[test]
fn findings_that_have_no_room_are_counted() {
    let names = "abcefghijk".chars().map(|name| format!("x{name}"));
    let inputs: String = names.clone().map(|name| format!("input {name} = 0\n")).collect();
    let sum = names.clone().collect::<Vec<_>>().join(" + ");
    let rules = format!("{inputs}contest game {{ measure win = d2 == 1\nmeasure sum = {sum} }}");
    let grid: String = names.map(|name| format!("{name} = [0, 1]\n")).collect();
    assert_says(
        &page(&play(&game(&rules, &format!("[grid]\n{grid}")), Exact, 1)),
        &["leaves out 3 more findings"],
    );
}

#[test]
fn a_page_with_no_finding_still_says_what_moves() {
    let rules = "input x = 0\ncontest game { measure left = 3d6 + 100 - 10 * x }";
    let html = page(&play(&game(rules, "[grid]\nx = \"0..10\""), Exact, 1));
    assert_says(&html, &["Mean left runs from 10.5 to 111. It moves with X, but"]);
    let html = page(&play(&game(rules, "headline = \"left_p90\"\n[grid]\nx = \"0..10\""), Simulate, 1));
    assert_says(&html, &["90th percentile of left runs from 14 to 114. Some of its values have no interval"]);
}

#[test]
fn every_crossing_is_named_and_a_touch_is_none() {
    let rules =
        "input n = 3\ninput k = 0\ncontest game { measure win = d20 <= [4, 8, 14, 16, 14, 8, 4][n] + k }";
    let text = said(&play(&game(rules, "[grid]\nn = \"0..6\"\nk = [0, 1, -6]"), Exact, 1), BreakEven);
    assert_says(
        &text,
        &["between n 1 and 2, and again between 4 and 5.", "in 2 of 3", "lies between 1 and 5."],
    );
}

#[test]
fn an_answer_that_was_not_found_says_why() {
    let rules =
        "input skill = 1\ninput foe = \"tough\" in [\"tough\", \"elusive\", \"absent\"]\nconst patience = 4
        contest game {
          let n = 0
          while n < patience { n += 1; if d20 <= (if foe == \"elusive\" { 1 } else { 19 }) { break } }
          measure n = n
          if foe != \"absent\" { measure win = d20 <= skill }
        }";
    let sweep = |skills| {
        format!(
            "engine = \"exact\"\n[grid]\nfoe = [\"tough\", \"elusive\", \"absent\"]\nskill = {skills}
             [[find]]\nname = \"Skill\"\nmetric = \"win\"\nalong = \"skill\"\nreaches = 0.5"
        )
    };
    let printed = squeezed(&ran(rules, &sweep("\"1..6\""), &["--no-report"]).1);
    let notes = ["most contests run to the limit that `patience` puts", "no value: no contest reached `win`"];
    assert_says(&printed, &["\ntough not by 6\nelusive stalls\nabsent no value\n", notes[0], notes[1]]);
    assert_says(
        &squeezed(&ran(rules, &sweep("[3, 6, 1]"), &["--no-report"]).1),
        &["\ntough none of these\n"],
    );
}

#[test]
fn another_engine_is_advised_only_where_it_works() {
    let rules = |more: &str| {
        format!(
            "input x = 0\ncontest game {{ measure hit = d2 <= x\nmeasure rare = int(d1000 == 1)\n{more} }}"
        )
    };
    let sweep = "trials = 2_000\n[grid]\nx = \"0..2\"\n[[find]]\nname = \"X\"\nmetric = \"hit\"\nalong = \"x\"\nreaches = 0.5";
    let (project, printed) = ran(&rules(""), sweep, &[]);
    assert_eq!(
        [&printed, &project.read("out/report.html")].map(|text| text.matches("--engine auto").count()),
        [2, 2]
    );
    let followed = project.ok(&["run", "game.toml", "--out", "out", "--engine", "auto", "--no-report"]);
    assert!(!followed.contains("undecided") && !followed.contains("too few rare"), "{followed}");

    let large = "let a = d1000\nlet b = d1000\nlet c = d1000\nmeasure mixed = mod(a * b + b * c + c * a, 7)";
    let (project, printed) = ran(&rules(large), sweep, &[]);
    for text in [printed, project.read("out/report.html")] {
        assert_says(&text, &["undecided", "too few rare events"]);
        assert!(!text.contains("--engine") && !text.contains("exact engine"), "{text}");
    }
}

#[test]
fn see_the_chart_leads_to_the_situation_that_is_spoken_of() {
    let rules = "input skill = 3\ncontest game {
        let n = 0
        while n < 4 { n += 1; if d6 <= skill { break } }
        measure n = n
      }";
    let html = page(&play(&game(rules, "[grid]\nskill = \"0..5\""), Exact, 1));
    let finding = html.split("Turn cap").nth(1).unwrap().split("</li>").next().unwrap();
    assert_says(finding, &["100% of contests with Skill = 0."]);
    let anchor = finding.split("href=\"#").nth(1).unwrap().split('"').next().unwrap();
    let caption =
        html.split(&format!("id=\"{anchor}\"")).nth(1).unwrap().split("</figcaption>").next().unwrap();
    assert_says(caption, &["The distribution of N", "With Skill = 0."]);
}

#[test]
fn a_bar_is_labelled_with_all_that_it_holds() {
    let drawn = |unit, values: &[f64]| {
        let values = values.iter().map(|&value| (value, 1.0 / values.len() as f64)).collect();
        let bars = Distribution { measure: "error".to_owned(), unit, values, median: 1.0, p90: 1.0 };
        Plot::Distribution(bars).draw(WIDE).svg()
    };
    assert_says(&drawn(Scale::Miles, &[1.0, 100.0, 10_000.0, 12_500.0]), &[">100<", ">10,000 to"]);
    let wide: Vec<f64> = (0..200).map(f64::from).collect();
    assert_says(&drawn(Scale::Number, &wide), &[">0 to 4<"]);
}

#[test]
fn a_change_of_distance_has_its_unit() {
    let steps = |labels: &[&str]| Steps {
        title: "x".to_owned(),
        labels: labels.iter().map(|&label| label.to_owned()).collect(),
        ordered: true,
    };
    let heatmap = Heatmap {
        metric: "error_mean".to_owned(),
        unit: Scale::Miles,
        shading: Shading::Diverging,
        columns: steps(&["1", "2"]),
        rows: steps(&["1"]),
        panels: vec![Panel { title: String::new(), data: vec![Some(3.0 / 1760.0), Some(-12.0)] }],
    };
    assert_says(&Plot::Heatmap(heatmap).draw(WIDE).svg(), &[">+3 yd<", ">−12 mi<"]);
}
