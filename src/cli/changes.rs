//! Diffs and verdicts in the terminal.

use crate::analysis::Verdict;
use crate::check::{Cause, ChangeList, Diff, Subject};
use crate::format::{Align, TextTable, count, printable};

const MOST_CAUSES: usize = 12;
const MOST_LINES_OF_A_RULE: usize = 12;

/// A line of text, indented by `depth` steps.
pub fn line(depth: usize, text: impl AsRef<str>) -> String {
    format!("{}{}\n", "  ".repeat(depth), printable(text.as_ref()))
}

/// The causes, then the largest changes, then a count of the rest.
pub fn diff(diff: &Diff) -> String {
    let mut text = causes(diff);
    text += &line(0, diff.summary());
    let (figures, shifts) = (diff.largest_changes(5, 1, 14), diff.largest_shifts(1, 4));
    text.extend(list(&figures));
    if !shifts.rows.is_empty() {
        text.extend((!figures.rows.is_empty()).then(|| line(0, "")));
        text.extend(list(&shifts));
        text += &line(0, "");
    }
    text.extend(diff.notes().into_iter().map(|note| line(1, note)));
    text
}

fn list(changes: &ChangeList) -> Option<String> {
    let mut table = TextTable::new(vec![Align::Left; changes.words]);
    for row in [&changes.headings].into_iter().chain(&changes.rows) {
        table.row(row);
    }
    let rest = changes.rest.as_ref().map_or(String::new(), |rest| line(1, rest));
    (!changes.rows.is_empty()).then(|| table.to_string() + &rest)
}

fn causes(diff: &Diff) -> String {
    let (method, edits): (Vec<&Cause>, Vec<&Cause>) =
        diff.causes.iter().partition(|cause| cause.kind == Subject::Method);
    let mut text = String::new();
    for cause in edits.iter().take(MOST_CAUSES) {
        text += &line(1, cause.to_string());
        let lines = cause.lines.iter().take(MOST_LINES_OF_A_RULE);
        text.extend(lines.map(|(mark, code)| line(2, format!("{mark} {code}"))));
        text.extend(cause.lines_past(MOST_LINES_OF_A_RULE).map(|rest| line(2, rest)));
    }
    if edits.len() > MOST_CAUSES {
        text += &line(1, format!("and {} more, which --json lists", count(edits.len() - MOST_CAUSES)));
    }
    text.extend(diff.reshaping_lines().iter().map(|one| line(1, one)));
    if text.is_empty() && diff.is_changed() {
        let chance =
            if diff.is_sampled() { ", so this may be chance, which strikes 1 time in 100" } else { "" };
        text += &line(1, format!("nothing in the rules or the sweep{chance}"));
    }
    if !method.is_empty() {
        let method: Vec<String> = method.iter().map(ToString::to_string).collect();
        text += &line(1, format!("how it was played: {}", method.join(", ")));
    }
    if text.is_empty() { text } else { format!("What changed:\n{text}\n") }
}

/// A line for each verdict, those that fail first and with their worst cells.
pub fn verdicts(verdicts: &[Verdict]) -> String {
    let mut sorted: Vec<&Verdict> = verdicts.iter().collect();
    sorted.sort_by_key(|verdict| verdict.outcome);
    sorted.into_iter().map(verdict).collect()
}

fn verdict(verdict: &Verdict) -> String {
    const UNDER_THE_NAME: usize = 4;
    let mark = if verdict.holds() { "ok   " } else { "FAIL " };
    let mut text = line(1, format!("{mark} {}: {}", verdict.name, verdict.summary));
    if !verdict.holds() {
        text += &line(UNDER_THE_NAME, format!("Expected that {}, but:", verdict.claim));
        let mut table = TextTable::new([Align::Left, Align::Right, Align::Left]);
        for example in &verdict.worst {
            table.row([&example.place, &verdict.show(example), &example.remark]);
        }
        text.extend(table.to_string().lines().map(|row| line(UNDER_THE_NAME, row)));
    }
    text.extend(verdict.caution().map(|caution| line(UNDER_THE_NAME, caution)));
    text
}
