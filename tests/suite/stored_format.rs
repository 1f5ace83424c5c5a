//! Results that an earlier release wrote must open in every later one. The folders in
//! `tests/fixtures/results` are never written again: a new format adds one of its own.

use std::fs;

use oddsmith::internals::engine::Basis;
use oddsmith::{Estimate, Value};

use crate::support::{Project, assert_says, repository, rows, values};

fn fixture(name: &str) -> Project {
    let project = Project::with(&[]);
    for entry in
        fs::read_dir(repository(&format!("tests/fixtures/results/{name}"))).unwrap().map(Result::unwrap)
    {
        project.write(&format!("old/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
    }
    project
}

#[test]
fn results_of_format_1_still_open_with_their_figures() {
    let results = fixture("format-1").results("old");
    let description = results.description();
    assert_eq!((description.title.as_str(), description.grid.cells()), ("Format 1", 16));
    assert_eq!(description.grid.describe(7), "case = quick, skill = 11, range = 2 mi, stance = épée");
    assert_eq!((description.questions.finds.len(), description.questions.expectations.len()), (1, 2));

    let rows = rows(&results);
    assert_eq!(
        (rows[0].basis, &rows[0].case_values[0]),
        (Basis::Exact { unresolved: 0.0 }, &Value::Whole(0))
    );
    assert!((values(&results, "outcome_hit")[0].unwrap() - 0.5).abs() < 1e-12);
    assert_eq!(rows[15].basis, Basis::Simulated { trials: 2000 });
    let hits = results.histograms(&[15]).unwrap()[0][0][0].count.unwrap();
    assert_eq!(rows[15].estimates[0], Some(Estimate::Rate { count: hits, n: 2000 }));
}

#[test]
fn results_with_columns_that_differ_only_in_letter_case_still_open() {
    let project = fixture("format-1-letter-case");
    let results = project.results("old");
    assert_eq!([values(&results, "Hit"), values(&results, "hit")], [[Some(0.25)], [Some(0.75)]]);
    project.ok(&["report", "old"]);
    assert_says(&project.ok(&["table", "old"]), &[",Hit,Hit_low,Hit_high,hit,"]);
}

#[test]
fn results_of_format_1_still_give_a_report_and_a_table() {
    let project = fixture("format-1");
    assert_says(&project.ok(&["report", "old"]), &["Skill needed"]);
    assert_says(&project.read("old/report.html"), &["Format 1", "Wind is ignored"]);
    assert_eq!(project.ok(&["table", "old"]).lines().count(), 17);
}
