//! The report and its charts, for sweeps of every shape.

use std::fs;

use oddsmith::EngineChoice::{Exact, Simulate};
use oddsmith::Report;

use crate::games::{game, play, ran};
use crate::support::{Project, assert_says, repository};

const RULES: &str = r#"
## What each extra step costs.
## Assumed: the text gives no figure.
const penalty = 2
input a = 1
input b = 1
input c = 1
input d = 1
input range = 1 mi
input stance = "bold" in ["bold", "wary"]
const steps = [0 mi, 1 mi, 10 mi, 100 mi, 1000 mi]
contest game {
  let lead = 2d6 + a + b - c * penalty + int(stance == "bold") + int(d > 1) - int(range > 1 mi) - 7
  measure outcome = if lead > 0 { "won" } else if lead == 0 { "drew" } else { "lost" }
  measure error = steps[max(0, min(4, -lead))]
  if lead > 10_000 { measure rout = lead }
  measure coin = d2 == 1
}"#;

/// The page of an exact run, with no markup around names.
fn page(sweep: &str) -> String {
    let html = Report::of(&play(&game(RULES, sweep), Exact, 1)).unwrap().html;
    assert!(!html.contains("NaN") && !html.contains(">inf"), "a figure is not a number");
    for link in html.split("href=\"").skip(1).filter_map(|rest| rest.split('"').next()) {
        let is_inside = link.strip_prefix('#').is_some_and(|id| html.contains(&format!("id=\"{id}\"")));
        assert!(is_inside || link == "data:,", "{link} leads nowhere on the page");
    }
    html.replace("<code>", "").replace("</code>", "")
}

fn charts(project: &Project) -> Vec<String> {
    let entries = fs::read_dir(project.path("out/charts")).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn the_sections_come_in_order_and_say_what_the_figures_rest_on() {
    let html = page("[grid]\na = \"0..6\"\nb = \"0..2\"\nc = \"1..3\"");
    let sections = ["Answers", "Findings", "What matters most", "Charts", "The table", "What this rests on"];
    assert!(sections.map(|heading| html.find(&format!("<h2>{heading}</h2>")).unwrap()).is_sorted());
    assert_says(
        &html,
        &[
            "50% line",
            "With B = 1.",
            "the text gives no figure",
            "What each extra step costs",
            "oddsmith run",
        ],
    );
    assert_says(
        &html,
        &["id=\"outcomes-outcome\"", "id=\"spread-error\"", "id=\"distribution-error\"", "log scale"],
    );
}

#[test]
fn a_sweep_with_no_axis_shows_its_odds() {
    let html = page("");
    assert_says(&html, &["Chance of “Won”</th><td>58.3%", "not reached", "id=\"outcomes-outcome\""]);
    assert!(!html.contains("What matters most"));
}

#[test]
fn one_axis_gets_curves_whether_of_numbers_or_of_labels() {
    assert_says(&page("[grid]\na = \"0..6\""), &["Chance of “Won”, by A", "id=\"curves-outcome-won\""]);
    assert_says(&page("[grid]\nstance = [\"bold\", \"wary\"]"), &["by Stance", "Each mark is one situation"]);
}

#[test]
fn each_of_six_axes_gets_a_chart() {
    let axes = "a = \"0..4\"\nb = \"0..3\"\nc = \"1..3\"\nd = [1, 2]\nrange = [\"1 mi\", \"5 mi\"]\nstance = [\"bold\", \"wary\"]";
    let html = page(&format!("[grid]\n{axes}"));
    assert_says(&html, &["by A, B and C", "by A, B and D", "by A, B and Range", "by A, B and Stance"]);
}

#[test]
fn a_compared_axis_is_charted_and_not_only_held_at_its_reference() {
    let grid = "[grid]\na = \"0..4\"\nb = \"0..3\"\nstance = [\"bold\", \"wary\"]";
    let titles = ["Chance of “Won”, by A and Stance", "The share of each Outcome, by Stance"];
    assert_says(&page(&format!("compare = {{ stance = \"bold\" }}\n{grid}")), &titles);
    assert!(!page(grid).contains(titles[1]));
}

#[test]
fn a_flat_result_is_called_flat() {
    let html = page("headline = \"coin\"\n[grid]\na = \"0..3\"\nb = \"0..2\"");
    assert_says(
        &html,
        &["A makes no difference to the chance of “Coin”", "B makes no difference", "It changes nothing."],
    );
    assert!(!html.contains("crosses 50%"));
}

#[test]
fn noise_around_a_half_draws_no_50_percent_line() {
    let has_line = |headline: &str| {
        let sweep = game(RULES, &format!("headline = \"{headline}\"\n[grid]\na = \"0..5\"\nb = \"0..2\""));
        Report::of(&play(&sweep, Simulate, 1)).unwrap().html.contains("50% line")
    };
    assert_eq!(["coin", "outcome_won"].map(has_line), [false, true]);
}

#[test]
fn a_headline_that_nothing_reached_is_said_to_be_that() {
    for grid in ["", "[grid]\na = \"0..3\"\nb = \"0..2\""] {
        assert_says(
            &page(&format!("headline = \"rout_mean\"\n{grid}")),
            &["No contest reached “Rout”, so Mean rout has no value."],
        );
    }
}

#[test]
fn a_page_of_a_hundred_thousand_cells_is_small_and_says_what_it_leaves_out() {
    let sweep = game(RULES, "trials = 16\n[grid]\na = \"1..100\"\nb = \"1..50\"\nc = \"1..20\"");
    let html = Report::of(&play(&sweep, Simulate, 1)).unwrap().html;
    assert!(html.len() < 5_000_000, "{} bytes", html.len());
    assert_says(&html, &["of the 100,000 situations", "cells.parquet", "of the 100 values of A"]);
}

#[test]
fn report_rebuilds_the_page_and_charts_from_the_tables_alone() {
    let (project, _) = ran(RULES, "trials = 2_000\n[grid]\na = \"0..3\"", &[]);
    let (page, names) = (project.read("out/report.html"), charts(&project));
    assert!(project.bytes("out/charts/curves-outcome-won.png").starts_with(b"\x89PNG"));
    assert!(project.read("out/charts/curves-outcome-won.svg").contains(">Chance of “Won”, by A<"));
    for file in ["game.rules", "game.toml", "out/report.html"] {
        fs::remove_file(project.path(file)).unwrap();
    }
    fs::remove_dir_all(project.path("out/charts")).unwrap();
    project.ok(&["report", "out"]);
    assert!(project.read("out/report.html") == page);
    assert_eq!(charts(&project), names);
    project.refused(&["report", "nowhere"]);
    assert!(!project.path("nowhere").exists());
}

#[test]
fn a_designers_words_stay_text() {
    let rules = r#"
        ## <script>alert('doc')</script>
        input style = "../../up" in ["../../up", "</script><script>alert(1)", "=1+1 & 'x'"]
        contest game { measure said = if d2 == 1 { style } else { "../../up" } }"#;
    let sweep = r#"title = '<script>alert("title")</script>'
        [grid]
        style = ["../../up", "</script><script>alert(1)", "=1+1 & 'x'"]"#;
    let (project, _) = ran(rules, sweep, &["--engine", "exact"]);
    let html = project.read("out/report.html");
    assert_eq!(
        (html.matches("<script").count(), html.matches("</script").count()),
        (2, 2),
        "the data and the table's"
    );
    assert_says(&html, &["&lt;script&gt;alert(&quot;title&quot;)", "&lt;script&gt;alert('doc')"]);
    let names = charts(&project);
    assert_eq!(names, ["curves-said-up.png", "curves-said-up.svg", "outcomes-said.png", "outcomes-said.svg"]);
    let svg = project.read("out/charts/outcomes-said.svg");
    assert!(svg.contains("&lt;/script&gt;&lt;script&gt;alert(1)") && !svg.contains("<script"));
}

#[test]
fn several_sweeps_get_an_index() {
    let sweep = |title| format!("title = \"{title}\"\nrules = \"game.rules\"\ncontest = \"game\"\n");
    let rules = "contest game { measure hit = d6 > 2 }";
    let project = Project::with(&[
        ("game.rules", rules),
        ("one.toml", &sweep("First")),
        ("two #2.toml", &sweep("<Second>")),
    ]);
    project.ok(&["run", "one.toml", "two #2.toml"]);
    let index = project.read("reports/index.html");
    assert_says(
        &index,
        &["href=\"one/report.html\">First<", "href=\"two%20%232/report.html\">&lt;Second&gt;<"],
    );
    assert!(project.path("reports/two #2/report.html").exists());
}

#[test]
fn a_run_replaces_the_reports_that_come_with_a_clone() {
    for name in ["disruption", "barrier-fight"] {
        let (committed, project) = (repository(&format!("reports/{name}")), Project::with(&[]));
        let charts = fs::read_dir(committed.join("charts")).unwrap().map(|entry| entry.unwrap().file_name());
        let charts =
            charts.map(|file| format!("charts/{}", file.display())).filter(|file| file.ends_with(".svg"));
        for file in charts.chain(["report.html", ".oddsmith/files"].map(String::from)) {
            let copy = project.path(&format!("reports/{name}/{file}"));
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(committed.join(file), copy).unwrap();
        }
        let sweep = repository(&format!("sweeps/{name}.toml"));
        project.ok(&["run", sweep.to_str().unwrap(), "--trials", "50"]);
        assert_says(&project.read(&format!("reports/{name}/report.html")), &["50 contests each"]);
    }
}
