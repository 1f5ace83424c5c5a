//! A sweep's answers in the terminal.

use crate::analysis::{Answers, Digest, Pivot, Space, aligned};
use crate::error::Result;
use crate::format::{Align, Table, printable};
use crate::report::{metric_title, unreached};
use crate::results::Results;

/// The headline is shown cell by cell in a sweep of up to this many.
pub const MOST_CELLS: usize = 100;

/// The headline if it is small, each find, and the comparison. Each ends with an empty line.
pub fn render(answers: &Answers) -> Result<String> {
    let description = answers.results.description();
    let mut text = headline(answers.results)?;
    for found in &answers.finds {
        text += &lines([found.name(description), &found.question(description)]);
        text += &table(&found.table(description), "answers.parquet");
        text.extend(found.notes(description).iter().map(|note| lines([&*format!("  {note}")])));
        text.push('\n');
    }
    if let Some(comparison) = &answers.comparison {
        let [overview, changes] = comparison.captions();
        text += &lines([&*format!("Compared with {}", comparison.reference)]);
        text.extend(comparison.verdicts(description).iter().map(|verdict| lines([&**verdict])));
        text += &lines([&*overview]);
        text += &table(&comparison.overview(description), "--json");
        text += &lines(["", &changes]);
        text += &table(&comparison.table(description), "--json");
        text.push('\n');
    }
    Ok(text)
}

fn headline(results: &Results) -> Result<String> {
    let description = results.description();
    let (grid, metric) = (&description.grid, description.headline());
    if !(2..=MOST_CELLS).contains(&grid.cells()) {
        return Ok(String::new());
    }
    let estimates = results.estimates(description.questions.headline)?;
    let values: Vec<Option<f64>> = estimates.iter().map(|one| one.map(|one| one.value())).collect();
    let entry = aligned(metric.scale, &values);
    if values.iter().all(Option::is_none) {
        return Ok(lines([&unreached(description, metric), ""]));
    }
    let space = &Space::of(description);
    let pivot = Digest { space, except: &[], through: space.home, entry_width: 6 }.fill(&metric.name, entry);
    Ok(format!("{}{}\n", lines([&*metric_title(description, metric)]), table(&pivot, "cells.parquet")))
}

fn lines<const N: usize>(lines: [&str; N]) -> String {
    lines.map(|line| printable(line) + "\n").concat()
}

/// `rest` says where to find what is left out.
fn table(pivot: &Pivot, rest: &str) -> String {
    let mut table = Table::new(vec![Align::Left; pivot.row_axes.len()]);
    table.row(pivot.corner().iter().chain(&pivot.columns));
    for (headings, entries) in pivot.sparse_rows() {
        table.row(headings.into_iter().chain(entries.iter().map(String::as_str)));
    }
    let note = |left_out| lines([&format!("  {left_out} The rest is in {rest}.")]);
    table.to_string() + &pivot.left_out.as_ref().map(note).unwrap_or_default()
}
