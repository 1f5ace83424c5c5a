//! The page of what changed between two runs.

use maud::{Html, html};

use super::diff_charts::heatmaps;
use super::page::{contents_and_main, figure, footer, is_long, masthead, page, pivot};
use super::verdicts::verdicts;
use super::words::method;
use crate::analysis::{Answers, Flip, MovedAnswers, Verdict};
use crate::check::{Cause, ChangeList, Counts, Diff, Runs, Subject};
use crate::error::Result;
use crate::format::{Scale, count};
use crate::results::Description;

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
        let read = &diff.description.for_readers();
        let charts = heatmaps(diff, runs, read)?;
        let counts = diff
            .metrics
            .iter()
            .map(|one| &one.counts)
            .chain(diff.distributions.iter().map(|one| &one.counts));
        let moved = counts.filter(|counts| counts.changed > 0).count();
        let sections = [
            ("causes", "What changed", causes(diff)),
            (
                "expectations",
                "Verdicts that flipped",
                html! { @if !self.flips.is_empty() { .expectations { (verdicts(&self.flipped(read)?)) } } },
            ),
            ("answers", "How the answers moved", self.answers(read)?),
            ("largest", "The largest changes", list(&reworded(diff.largest_changes(8, 2, 30), diff, read))),
            ("distributions", "How the distributions moved", shifts(diff, read)),
            (
                "charts",
                "Where the odds moved",
                html! {
                    @for (i, chart) in charts.iter().enumerate() { (figure(&format!("change-{i}"), chart)) }
                    @if (1..moved).contains(&charts.len()) {
                        p.note { "These are " (count(charts.len())) " of the " (count(moved)) " metrics and distributions that moved." }
                    }
                },
            ),
            ("metrics", "Every metric", metrics(diff, read)),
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

    fn flipped(&self, read: &Description) -> Result<Vec<Verdict>> {
        let (typed, worded) =
            (Verdict::all_of(self.runs.after())?, Verdict::worded(self.runs.after(), read)?);
        let has_flipped = |one: &Verdict| {
            self.flips.iter().any(|flip| (&flip.0.name, &flip.0.claim) == (&one.name, &one.claim))
        };
        Ok(typed
            .iter()
            .zip(worded)
            .filter(|(typed, _)| has_flipped(typed))
            .map(|(_, worded)| worded)
            .collect())
    }

    fn answers(&self, read: &Description) -> Result<Html> {
        let (before, after) = (Answers::of(self.runs.before())?, Answers::of(self.runs.after())?);
        // A change of `[names]` must not make two questions of one.
        let mut earlier = before.results.description().clone();
        earlier.questions.names.given.clone_from(&read.questions.names.given);
        Ok(html! {
            @for moved in MovedAnswers::all_between((&before, &earlier.for_readers()), (&after, read)) {
                h3 { (moved.name) }
                p { (moved.summary) }
                @if !moved.table.rows.is_empty() { (pivot("", &moved.table, "the two runs' answers.parquet")) }
            }
        })
    }

    fn basis(&self) -> Html {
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

fn causes(diff: &Diff) -> Html {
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

fn left_out(more: usize) -> Html {
    html! { @if more > 0 { p.note { "And " (count(more)) " more, which " code { "diff --json" } " lists." } } }
}

/// A list with the names in it as `read` has them.
fn reworded(mut changes: ChangeList, diff: &Diff, read: &Description) -> ChangeList {
    let typed = &diff.description;
    for heading in &mut changes.headings[1..changes.words] {
        *heading = read.words_for(heading);
    }
    let axes = || typed.grid.axes.iter().zip(&read.grid.axes).filter(|(axis, _)| axis.count() > 1);
    for row in &mut changes.rows {
        row[0] = typed
            .metric_named(&row[0])
            .map_or_else(|_| read.words_for(&row[0]), |at| read.metrics[at].name.clone());
        for (entry, (typed, read)) in row[1..changes.words].iter_mut().zip(axes()) {
            if let Some(position) = (0..typed.count()).find(|&position| typed.text(position) == *entry) {
                *entry = read.text(position);
            }
        }
    }
    changes
}

fn list(changes: &ChangeList) -> Html {
    html! {
        @if !changes.rows.is_empty() {
            .scroll { table.figures {
                thead { tr { @for (column, heading) in changes.headings.iter().enumerate() { th.words[column < changes.words] { (heading) } } } }
                tbody {
                    @for row in &changes.rows {
                        tr { @for (column, entry) in row.iter().enumerate() { td.words[column < changes.words].long[column < changes.words && is_long(entry)] { (entry) } } }
                    }
                }
            } }
            @if let Some(rest) = &changes.rest { p.note { (rest) } }
        }
    }
}

fn shifts(diff: &Diff, read: &Description) -> Html {
    let shifts = reworded(diff.largest_shifts(3, 15), diff, read);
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

fn metrics(diff: &Diff, read: &Description) -> Html {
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
                        (row(&read.metrics[one.metric].name, &one.counts, Some(one.rose), one.smallest_seen, diff.about(one).scale))
                    }
                    @for one in diff.distributions.iter().take(MOST_METRICS) {
                        (row(&format!("Distribution of {}", read.measures[one.measure].name), &one.counts, None, one.smallest_seen, Scale::Rate))
                    }
                }
            } }
            (left_out(diff.metrics.len().saturating_sub(MOST_METRICS) + diff.distributions.len().saturating_sub(MOST_METRICS)))
        }
    }
}
