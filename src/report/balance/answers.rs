//! The top of a report: the sweep's answers, and the findings.

use maud::{Html, html};
use rustc_hash::FxHashMap;

use crate::analysis::{Answers, Finding, Pivot, Ranking, Study};
use crate::format::counted;
use crate::report::index::for_memo;
use crate::report::page::{pivot, prose};
use crate::report::words::{figure_in, interval, main_metrics, metric_title};
use crate::results::{Description, Row};

/// With more rows of answers than this, the chart comes first, so that the page opens on a picture.
const SHORT: usize = 12;
/// Past this many, finds are left to `answers.parquet`.
const MOST_FINDS: usize = 20;

/// `description` is for readers. `rows` has the first cell, `ranked` has each ranking's charts, and `chart`
/// is the headline's.
pub fn answers(
    answers: &Answers,
    description: &Description,
    rows: &FxHashMap<usize, Row>,
    ranked: &[Vec<Html>],
    chart: Option<&Html>,
) -> Html {
    let tables: Vec<Pivot> =
        answers.finds.iter().take(MOST_FINDS).map(|found| found.table(description)).collect();
    let is_long = tables.iter().map(|table| table.rows.len()).sum::<usize>() > SHORT;
    let (before, after) = if is_long { (chart, None) } else { (None, chart) };
    let in_memo = html! {
        @if let Some(chart) = before { (chart) }
        @for (found, table) in answers.finds.iter().zip(&tables) {
            h3 { (found.name(description)) }
            p.note { (description.plain(&found.question(description))) }
            (pivot("", table, "answers.parquet"))
            @for note in found.notes(description) { p.note { (description.plain(&note)) } }
        }
        @if answers.finds.len() > MOST_FINDS {
            p.note { "The answers to " (counted(answers.finds.len() - MOST_FINDS, "more question")) " are in answers.parquet." }
        }
        @if let Some(comparison) = &answers.comparison {
            @let [overview, table] = comparison.captions(description);
            h3 { (comparison.heading(description)) }
            @for verdict in comparison.verdicts(description) { p { (description.plain(&verdict)) } }
            p.note { (overview) }
            (pivot("", &comparison.overview(description), "the output of run --json"))
            p.note { (description.plain(&table)) }
            (pivot("", &comparison.table(description), "the output of run --json"))
        }
        @for note in &description.questions.set_aside { p.note { (prose(note)) } }
        @if description.grid.cells() == 1 { (lone_cell(description, &rows[&0])) }
        @if let Some(chart) = after { (chart) }
    };
    html! {
        @for (one, charts) in answers.rankings.iter().zip(ranked) { (ranking(one, description, charts)) }
        (for_memo(&in_memo))
    }
}

fn ranking(ranking: &Ranking, description: &Description, charts: &[Html]) -> Html {
    /// A longer table is folded away on a screen, so that it does not bury what follows.
    const UNFOLDED: usize = 60;
    let table = html! {
        (pivot("", &ranking.table(description, usize::MAX), ""))
        @if let Some(note) = ranking.tiers_note() { p.note { (note) } }
    };
    let in_memo = html! {
        h3.question { (ranking.question(description).name) }
        p { (description.plain(&ranking.standing(description))) }
        @if let Some(chart) = charts.first() { (chart) }
        ul.findings {
            @for remark in ranking.remarks(description) {
                li { span { span.tag { (remark.topic.name()) } } p { (description.plain(&remark.text)) } }
            }
        }
    };
    html! {
        (for_memo(&in_memo))
        @for chart in charts.iter().skip(1) { (chart) }
        @if ranking.options.len() > UNFOLDED {
            details.long { summary { "All " (counted(ranking.options.len(), "option")) ", in order" } (table) }
        } @else { (table) }
    }
}

/// The odds of a sweep that has only one cell.
fn lone_cell(description: &Description, row: &Row) -> Html {
    html! {
        .scroll { table.figures {
            thead { tr { th.words { "Metric" } th { "Value" } th { "95% interval" } } }
            tbody {
                @for index in main_metrics(description) {
                    @let (metric, estimate) = (&description.metrics[index], row.estimates[index]);
                    tr {
                        th { (metric_title(description, metric)) }
                        td { (figure_in(row, &description.metrics, index)) }
                        td.faint { (estimate.map(|estimate| interval(estimate, metric.scale)).unwrap_or_default()) }
                    }
                }
            }
        } }
    }
}

/// Each finding comes with the anchor of its chart.
pub fn findings<'a>(
    description: &Description,
    study: &Study,
    findings: impl ExactSizeIterator<Item = (&'a Finding, Option<&'a str>)>,
) -> Html {
    if findings.len() == 0 {
        return html! { @if let Some(text) = study.without_findings() { p { (description.plain(&text)) } } };
    }
    html! {
        ul.findings {
            @for (finding, anchor) in findings {
                li {
                    span { span.tag { (finding.claim.kind().name()) } }
                    p {
                        b { (description.plain(&finding.statement)) } " " (description.plain(&finding.figures))
                        @if let Some(anchor) = anchor { " " a href={ "#" (anchor) } { "See the chart" } }
                    }
                }
            }
        }
        @if study.findings_left_out > 0 {
            p.note { "This list leaves out " (counted(study.findings_left_out, "more finding")) "." }
        }
    }
}
