//! The page of what changed between two runs.

use maud::{Markup, html};

use super::diff_charts::heatmaps;
use super::page::{contents_and_main, figure, footer, masthead, page};
use super::verdicts::verdicts;
use super::words::method;
use crate::analysis::{Flip, Verdict};
use crate::check::{Cause, Diff, Subject};
use crate::error::Result;
use crate::format::count;
use crate::results::Results;

/// The page's name in its folder.
pub const DIFF_FILE: &str = "diff.html";

const MOST_CAUSES: usize = 100;
const MOST_LINES_OF_A_RULE: usize = 60;
const MOST_METRICS: usize = 100;

pub struct DiffPage<'a> {
    pub diff: &'a Diff,
    pub flips: &'a [Flip],
    pub before: &'a Results,
    pub after: &'a Results,
}

impl DiffPage<'_> {
    pub fn html(&self) -> Result<String> {
        let Self { diff, before, after, .. } = *self;
        let charts = heatmaps(diff, before, after)?;
        let flipped: Vec<Verdict> = self.flips.iter().map(|flip| flip.0.clone()).collect();
        let sections = [
            ("causes", "What changed", causes(diff)),
            ("expectations", "Verdicts that flipped", verdicts(&flipped)),
            ("largest", "The largest changes", largest(diff)),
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
            p {
                "A figure counts as changed only beyond sampling error. If nothing has changed, "
                "chance alone puts something on this page at most once in a hundred times."
            }
            @for note in self.diff.notes() { p { (note) } }
            @for (heading, results) in [("Before", self.before), ("After", self.after)] {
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
                        @if cause.lines().next().is_some() {
                            pre { @for (mark, line) in cause.lines().take(MOST_LINES_OF_A_RULE) { (mark) " " (line) "\n" } }
                        }
                    }
                }
            }
            @if !reshapings.is_empty() {
                li { span { span.tag { "Grid and metrics" } } div { @for line in reshapings.iter().take(MOST_CAUSES) { p { (line) } } } }
            }
        }
    }
}

fn largest(diff: &Diff) -> Markup {
    let table = diff.table(8, 2, 30);
    html! {
        @if !table.rows.is_empty() {
            .scroll { table.figures {
                thead { tr { @for (column, heading) in table.headings.iter().enumerate() { th.words[column < table.words] { (heading) } } } }
                tbody {
                    @for row in &table.rows {
                        tr { @for (column, entry) in row.iter().enumerate() { td.words[column < table.words] { (entry) } } }
                    }
                }
            } }
            @if let Some(rest) = diff.rest(table.rows.len()) { p.note { (rest) } }
        }
    }
}

fn metrics(diff: &Diff) -> Markup {
    html! {
        @if diff.shared_cells > 0 && !diff.metrics.is_empty() {
            p.note { "In how many cells each rate and mean rose, fell or stayed." }
            .scroll { table.figures {
                thead { tr {
                    th.words { "metric" }
                    @for heading in ["rose", "fell", "stayed", "not tested", "smallest change sure to be seen"] { th { (heading) } }
                } }
                tbody {
                    @for metric in diff.metrics.iter().take(MOST_METRICS) {
                        @let about = diff.about(metric);
                        tr {
                            th { (about.name) }
                            @for cells in [metric.rose, metric.fell, metric.tested - metric.changed(), metric.untested] {
                                td.faint[cells == 0] { (count(cells)) }
                            }
                            td { @match (metric.tested, metric.smallest_seen) {
                                (0, _) => "none",
                                (_, 0.0) => "any",
                                (_, seen) => (about.scale.show_change(seen).trim_start_matches('+')),
                            } }
                        }
                    }
                }
            } }
        }
    }
}
