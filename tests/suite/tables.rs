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
    let first = "## Style = Plain\n\n| Rating \\ Range | 440 yd | 1 mi |\n|---|--:|--:|\n| 4 | 40.0% | 30.0% |\n| Heavy | 60.0% | 50.0% |\n";
    assert_says(&text, &["# Hits \\<b>", first, "## Style = a\\|\\<b>", "Fixed: Armour = 2."]);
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
        &["<caption>Style = a|&lt;b&gt;</caption>", "<th>Heavy</th>", "Armour = 2", "</html>"],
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
    assert_says(&text, &["| Style | Rating | Range | Hit |", "| Plain | Heavy | 1 mi | 50.0% |"]);
}

#[test]
fn a_wrong_axis_or_metric_is_refused_with_the_nearest_name() {
    let project = project();
    assert_says(&project.refused(&["table", "out", "--rows", "ratng"]), &["did you mean `rating`?"]);
    assert_says(&project.refused(&["table", "out", "--metric", "hits"]), &["did you mean `hit`?"]);
    assert_says(&project.refused(&["table", "out", "--rows", "range", "--columns", "range"]), &["both"]);
}

/// A run with an axis `style` of these labels.
fn labelled(labels: &[&str]) -> Project {
    let rules = format!(
        "input style = {:?} in {labels:?}\ninput bonus = 0\ninput keen = false\n\
         contest game {{ measure hit = d6 + bonus + int(keen) > 3 or style == {0:?} }}",
        labels[0]
    );
    let sweep = format!("engine = 'exact'\n[grid]\nstyle = {labels:?}\nbonus = [-1]\nkeen = [true]");
    ran(&rules, &sweep, &["--no-report"]).0
}

#[test]
fn labels_stay_text_in_a_spreadsheet_and_plain_ones_stay_as_they_are() {
    let risky =
        ["+1", "01", "1e3", "1/2", "=1+1", "7", "1-2", "3:2", "50%", "$5", "May 4", "TRUE", "#N/A", "'tis"];
    let plain = ["2d6", "1 mi", "e4", "may", "2 swords", "a, b"];
    let project = labelled(&[&risky[..], &plain].concat());
    let wanted: Vec<String> =
        risky.iter().map(|label| format!("'{label}")).chain(plain.map(String::from)).collect();
    let records = |options: &[&str]| -> Vec<csv::StringRecord> {
        let text = project.ok(&[&["table", "out", "--format", "csv"], options].concat());
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        reader.records().map(Result::unwrap).collect()
    };
    let cells = records(&[]);
    assert_eq!(Vec::from_iter(cells[1..].iter().map(|row| &row[1])), wanted);
    assert_eq!([&cells[1][2], &cells[1][3]], ["-1", "true"]);
    let down = records(&["--rows", "style", "--columns", "bonus"]);
    assert_eq!(Vec::from_iter(down[1..].iter().map(|row| &row[0])), wanted);
    assert_eq!(&down[0][1], "-1");
    let across = records(&["--rows", "keen", "--columns", "style"]);
    assert_eq!(Vec::from_iter(across[0].iter().skip(1)), wanted);
    assert_eq!(&across[1][0], "true");
}

#[test]
fn csv_has_a_byte_order_mark_just_where_it_has_text_beyond_ascii() {
    let by_case = "[[case]]\nname = 'a'\n[[case]]\nname = 'b'\nstance = 'épée'";
    let project = Project::duel(&format!("trials = 10\n{by_case}"));
    project.tables("out", &[]);
    assert!(project.ok(&["table", "out"]).starts_with("\u{feff}cell,"));
    for (label, mark) in [("épée", "\u{feff}"), ("sword", "")] {
        let project = labelled(&["axe", label]);
        assert!(project.ok(&["table", "out"]).starts_with(&format!("{mark}cell,")));
        let look_up = project.ok(&["table", "out", "--rows", "style", "--format", "csv"]);
        assert!(look_up.starts_with(&format!("{mark}style,")));
    }
}

#[test]
fn values_that_differ_only_in_letter_case_can_head_rows_of_a_csv_but_not_columns() {
    let project = labelled(&["A", "a"]);
    let refusal = project.refused(&["table", "out", "--columns", "style", "--format", "csv"]);
    assert_says(&refusal, &["`A` and `a`", "letter case", "--rows"]);
    assert_says(&project.ok(&["table", "out", "--rows", "style", "--format", "csv"]), &["\nA,", "\na,"]);
}
