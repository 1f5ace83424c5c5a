//! `table`: CSV for a spreadsheet, and look-up tables.

use crate::games::ran;
use crate::support::{Project, assert_says};

const RULES: &str = r#"
const heavy = 6
input rating = 4
input range = 1 mi
input armour = 2
input style = "plain" in ["plain", "=SUM(A1)", "a|<b>"]
contest game {
  measure hit = d10 <= rating - int(range > 500 yd) - int(style != "plain") + armour - 2
  measure said = style
}"#;

const SWEEP: &str = r#"title = "Hits <b>"
engine = "exact"
[set]
armour = 2
[grid]
style = ["plain", "=SUM(A1)", "a|<b>"]
rating = [4, "heavy"]
range = ["440 yd", "1 mi"]
"#;

fn project() -> Project {
    ran(RULES, SWEEP, &["--no-report"]).0
}

#[test]
fn csv_has_every_cell_with_numbers_as_numbers_and_formulas_as_text() {
    let text = project().ok(&["table", "out"]);
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let headings: Vec<String> = reader.headers().unwrap().iter().map(String::from).collect();
    assert_eq!(headings[..8], ["cell", "style", "rating", "range", "engine", "trials", "unresolved", "hit"]);
    let rows: Vec<csv::StringRecord> = reader.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 12);
    assert_eq!(rows[6].iter().take(6).collect::<Vec<_>>(), ["6", "'=SUM(A1)", "6", "0.25", "exact", ""]);
    assert!((rows[6][7].parse::<f64>().unwrap() - 0.5).abs() < 1e-12);
}

#[test]
fn a_look_up_table_is_headed_as_the_designer_wrote_it() {
    let text = project().ok(&["table", "out", "--rows", "rating", "--columns", "range"]);
    let first = "## style = plain\n\n| rating \\ range | 440 yd | 1 mi |\n|---|--:|--:|\n| 4 | 40.0% | 30.0% |\n| heavy | 60.0% | 50.0% |\n";
    assert_says(&text, &["# Hits \\<b>", first, "## style = a\\|\\<b>", "Fixed: armour = 2."]);
    assert_eq!(text.matches("## ").count(), 3);
}

#[test]
fn a_look_up_table_can_be_a_page_or_one_csv_table() {
    let project = project();
    let table =
        |format| project.ok(&["table", "out", "--rows", "rating", "--columns", "range", "--format", format]);
    let page = table("html");
    assert_says(
        &page,
        &["<caption>style = a|&lt;b&gt;</caption>", "<th>heavy</th>", "armour = 2", "</html>"],
    );
    assert!(!page.contains("<b>"));
    let csv = table("csv");
    assert!(
        csv.starts_with("style,rating,440 yd,1 mi\nplain,4,0.") && csv.contains("\n'=SUM(A1),heavy,0."),
        "{csv}"
    );
}

#[test]
fn every_cell_can_be_listed_in_markdown() {
    let text = project().ok(&["table", "out", "--format", "md"]);
    assert_says(&text, &["| style | rating | range | hit |", "| plain | heavy | 1 mi | 50.0% |"]);
}

#[test]
fn a_wrong_axis_or_metric_is_refused_with_the_nearest_name() {
    let project = project();
    assert_says(&project.refused(&["table", "out", "--rows", "ratng"]), &["did you mean `rating`?"]);
    assert_says(&project.refused(&["table", "out", "--metric", "hits"]), &["did you mean `hit`?"]);
    assert_says(&project.refused(&["table", "out", "--rows", "range", "--columns", "range"]), &["both"]);
}
