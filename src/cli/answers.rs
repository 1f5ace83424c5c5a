//! A sweep's answers in the terminal.

use crate::analysis::{Answers, Pivot, Ranking, ShortTable, Space, aligned};
use crate::error::Result;
use crate::format::{Align, TextTable, count, printable};
use crate::report::{figure_in, metric_title, no_headline};
use crate::results::{Description, Results};
use crate::stats::{Estimate, Statistic};

/// Past this many cells, a sweep's own questions take the place of its headline's table.
const MOST_CELLS: usize = 100;
const MOST_METRICS: usize = 50;
const MOST_RANKED: usize = 60;
/// The widest matchup whose matrix fits a terminal.
const MOST_IN_A_MATRIX: usize = 14;

/// The headline, each ranking and find, and the comparison. Each ends with an empty line.
pub fn render(answers: &Answers) -> Result<String> {
    let description = answers.results.description();
    let asks = !answers.finds.is_empty() || !answers.rankings.is_empty() || answers.comparison.is_some();
    let mut text = match description.grid.cells() {
        1 => lone_cell(answers.results)?,
        _ if answers.rankings.iter().any(|ranking| ranking.metric(description) == description.headline()) => {
            String::new()
        }
        cells if cells > MOST_CELLS && asks => String::new(),
        _ => headline(answers.results)?,
    };
    text.extend(answers.rankings.iter().map(|one| ranking(one, description)));
    for found in &answers.finds {
        text += &lines([found.name(description), &found.question(description)]);
        text += &table(&found.table(description), "answers.parquet");
        text.extend(found.notes(description).iter().map(|note| lines([&*format!("  {note}")])));
        text.push('\n');
    }
    if let Some(comparison) = &answers.comparison {
        let [overview, changes] = comparison.captions(description);
        text += &lines([&*comparison.heading(description)]);
        text.extend(comparison.verdicts(description).iter().map(|verdict| lines([&**verdict])));
        text += &lines([&*overview]);
        text += &table(&comparison.overview(description), "--json");
        text += &lines(["", &changes]);
        text += &table(&comparison.table(description), "--json");
        text.push('\n');
    }
    Ok(text)
}

fn ranking(ranking: &Ranking, description: &Description) -> String {
    let mut text = lines([&ranking.question(description).name, &ranking.introduction(description)]);
    text += &table(&ranking.table(description, MOST_RANKED), "ranks.parquet");
    text.extend(ranking.tiers_note().map(|note| lines([&format!("  {note}")])));
    if let Some(matrix) =
        (ranking.options.len() <= MOST_IN_A_MATRIX).then(|| ranking.matrix(description, true)).flatten()
    {
        text += &format!("\n{}\n", table(&matrix, "--json"));
    }
    text += &lines([&ranking.standing(description)]);
    text.extend(
        ranking
            .remarks(description)
            .iter()
            .map(|remark| lines([&format!("{}: {}", remark.topic.name(), remark.text)])),
    );
    text + "\n"
}

/// The headline, and every rate, mean and median.
fn lone_cell(results: &Results) -> Result<String> {
    let description = results.description();
    let mut table = TextTable::new([Align::Left, Align::Right, Align::Left]);
    let mut left_out = 0;
    for row in results.rows() {
        let row = row?;
        let metrics = description.metrics.iter().zip(row.estimates.iter().copied()).enumerate();
        let shown = metrics.filter(|&(_, (metric, _))| {
            metric.is_testable()
                || metric.statistic == Statistic::Percentile(50)
                || metric == description.headline()
        });
        left_out = shown.clone().count().saturating_sub(MOST_METRICS);
        for (index, (metric, estimate)) in shown.take(MOST_METRICS) {
            let show = |value| metric.scale.show(value);
            let interval =
                estimate.filter(|estimate| !estimate.is_exact()).as_ref().and_then(Estimate::interval);
            table.row([
                metric.name.clone(),
                figure_in(&row, &description.metrics, index),
                interval.map_or(String::new(), |interval| {
                    format!("({} to {})", show(interval.low), show(interval.high))
                }),
            ]);
        }
    }
    let rest =
        (left_out > 0).then(|| format!("  And {} more, which are in cells.parquet.\n", count(left_out)));
    Ok(format!("{table}{}\n", rest.unwrap_or_default()))
}

fn headline(results: &Results) -> Result<String> {
    let description = results.description();
    let (metric, values) = (description.headline(), results.estimates(description.questions.headline)?);
    let entry = aligned(metric.scale, &values);
    if values.iter().all(Option::is_none) {
        return Ok(lines([&no_headline(results, description)?, ""]));
    }
    let space = &Space::of(description);
    let pivot =
        ShortTable { space, except: &[], through: space.home, entry_width: 6 }.fill(&metric.name, entry);
    Ok(format!("{}{}\n", lines([&*metric_title(description, metric)]), table(&pivot, "cells.parquet")))
}

fn lines<const N: usize>(lines: [&str; N]) -> String {
    lines.map(|line| printable(line) + "\n").concat()
}

/// `rest` says where to find what is left out.
fn table(pivot: &Pivot, rest: &str) -> String {
    let mut table = TextTable::new(vec![Align::Left; pivot.row_axes.len()]);
    for headings in pivot.heading_rows() {
        table.row(headings);
    }
    for (headings, entries) in pivot.sparse_rows() {
        table.row(headings.into_iter().chain(entries.iter().map(String::as_str)));
    }
    let note = |left_out| lines([&format!("  {left_out} The rest is in {rest}.")]);
    table.to_string() + &pivot.left_out.as_ref().map(note).unwrap_or_default()
}
