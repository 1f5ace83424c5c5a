//! The page of what changed between two runs.

use maud::{Markup, html};

use super::diff_charts::heatmaps;
use super::page::{contents_and_main, figure, footer, masthead, page};
use super::verdicts::verdicts;
use super::words::method;
use crate::analysis::{Flip, Verdict};
use crate::check::{Cause, ChangeList, Counts, Diff, Runs, Subject};
use crate::error::Result;
use crate::format::{Scale, count};

/// The page's name in its folder.
pub const DIFF_FILE: &str = "diff.html";

const MOST_CAUSES: usize = 100;
const MOST_LINES_OF_A_RULE: usize = 60;
const MOST_METRICS: usize = 100;

pub struct DiffPage<'a> {
    pub diff: &'a Diff,
    pub flips: &'a [Flip],
    pub runs: &'a Runs<'a>,
}

impl DiffPage<'_> {
    pub fn html(&self) -> Result<String> {
        let Self { diff, runs, .. } = *self;
        let charts = heatmaps(diff, runs)?;
        let flipped: Vec<Verdict> = self.flips.iter().map(|flip| flip.0.clone()).collect();
        let sections = [
            ("causes", "What changed", causes(diff)),
            ("expectations", "Verdicts that flipped", verdicts(&flipped)),
            ("largest", "The largest changes", list(&diff.largest_changes(8, 2, 30))),
            ("distributions", "How the distributions moved", shifts(diff)),
            (
                "charts",
                "Where the odds moved",
                html! { @for (i, chart) in charts.iter().enumerate() { (figure(&format!("change-{i}"), chart)) } },
            ),
            ("metrics", "Every metric", metrics(diff)),
            ("basis", "What this rests on", self.basis()),
        ];
        let (contents, main) = contents_and_main(&sections);
        let top = html! {
            p.lead { (diff.summary()) }
            (contents)
        };
        let title = &diff.description.title;
        let body = html! {
            (masthead("Changes between two runs", title, &top))
            (main)
            (footer())
        };
        Ok(page(&format!("Changes: {title}"), &body))
    }

    fn basis(&self) -> Markup {
        html! {
            @if self.diff.is_sampled() {
                p {
                    "What was simulated counts as changed only beyond sampling error. If nothing has changed, "
                    "chance alone puts something on this page at most once in a hundred times."
                }
            }
            @for note in self.diff.notes() { p { (note) } }
            @for (heading, results) in [("Before", self.runs.before()), ("After", self.runs.after())] {
                h3 { (heading) }
                p.note { (method(results.description(), results.totals())) }
                pre { (results.description().command) }
            }
        }
    }
}

fn causes(diff: &Diff) -> Markup {
    let kind = |cause: &Cause| match cause.kind {
        Subject::Sweep | Subject::Case | Subject::Measure => "Sweep",
        Subject::Const => "Const",
        Subject::Row => "Table",
        Subject::Input => "Input",
        Subject::Rule => "Rule text",
        Subject::Method => "How it was played",
    };
    let reshapings = diff.reshaping_lines();
    html! {
        @if diff.causes.is_empty() && reshapings.is_empty() { p { "Nothing differs in the rules or the sweep." } }
        ul.findings {
            @for cause in diff.causes.iter().take(MOST_CAUSES) {
                li {
                    span { span.tag { (kind(cause)) } }
                    div {
                        p { b { (cause) } }
                        @if !cause.lines.is_empty() {
                            pre {
                                @for (mark, line) in cause.lines.iter().take(MOST_LINES_OF_A_RULE) { (mark) " " (line) "\n" }
                                @if let Some(rest) = cause.lines_past(MOST_LINES_OF_A_RULE) { (rest) }
                            }
                        }
                    }
                }
            }
            @if !reshapings.is_empty() {
                li { span { span.tag { "Grid and metrics" } } div { @for line in reshapings.iter().take(MOST_CAUSES) { p { (line) } } } }
            }
        }
        (left_out(diff.causes.len().saturating_sub(MOST_CAUSES) + reshapings.len().saturating_sub(MOST_CAUSES)))
    }
}

fn left_out(more: usize) -> Markup {
    html! { @if more > 0 { p.note { "And " (count(more)) " more, which " code { "diff --json" } " lists." } } }
}

fn list(changes: &ChangeList) -> Markup {
    html! {
        @if !changes.rows.is_empty() {
            .scroll { table.figures {
                thead { tr { @for (column, heading) in changes.headings.iter().enumerate() { th.words[column < changes.words] { (heading) } } } }
                tbody {
                    @for row in &changes.rows {
                        tr { @for (column, entry) in row.iter().enumerate() { td.words[column < changes.words] { (entry) } } }
                    }
                }
            } }
            @if let Some(rest) = &changes.rest { p.note { (rest) } }
        }
    }
}

fn shifts(diff: &Diff) -> Markup {
    let shifts = diff.largest_shifts(3, 15);
    html! {
        @if !shifts.rows.is_empty() {
            p.note {
                "The values that gained the most chance and those that lost the most, among the contests that "
                "reach the measure. The sd (standard deviation) is how widely all its values spread."
            }
            (list(&shifts))
        }
    }
}

fn metrics(diff: &Diff) -> Markup {
    let row = |name: &str, counts: &Counts, rose: Option<usize>, smallest_seen: f64, scale: Scale| {
        let cells = |cells: usize| html! { td.faint[cells == 0] { (count(cells)) } };
        html! { tr {
            th { (name) }
            (cells(counts.changed))
            @if let Some(rose) = rose { (cells(rose)) (cells(counts.changed - rose)) } @else { td {} td {} }
            @if diff.description.questions.ignore_below > 0.0 { (cells(counts.ignored)) }
            (cells(counts.tested - counts.changed - counts.ignored))
            (cells(counts.untested))
            td { @match (counts.tested, smallest_seen) {
                (0, _) => "none",
                (_, 0.0) => "any",
                (_, seen) => (scale.show_change(seen).trim_start_matches('+')),
            } }
        } }
    };
    html! {
        @if diff.shared_cells > 0 && !diff.metrics.is_empty() {
            p.note { "In how many cells each rate, mean and distribution moved." }
            .scroll { table.figures {
                thead { tr {
                    th.words { "metric" }
                    th { "moved" } th { "rose" } th { "fell" }
                    @if diff.description.questions.ignore_below > 0.0 { th { "ignored" } }
                    th { "no change found" } th { "not tested" } th { "smallest change sure to be seen" }
                } }
                tbody {
                    @for one in diff.metrics.iter().take(MOST_METRICS) {
                        (row(&diff.about(one).name, &one.counts, Some(one.rose), one.smallest_seen, diff.about(one).scale))
                    }
                    @for one in diff.distributions.iter().take(MOST_METRICS) {
                        (row(&format!("distribution of {}", diff.measure(one).name), &one.counts, None, one.smallest_seen, Scale::Rate))
                    }
                }
            } }
            (left_out(diff.metrics.len().saturating_sub(MOST_METRICS) + diff.distributions.len().saturating_sub(MOST_METRICS)))
        }
    }
}
