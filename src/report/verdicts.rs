//! The verdicts on a sweep's expectations, each with its worst cells.

use maud::{Html, html};

use super::index::for_memo;
use crate::analysis::{Outcome, Verdict};

/// Of an expectation that holds, only the closest calls are of interest.
const CLOSEST_CALLS: usize = 3;

/// Those that fail come first. It is empty if there are none.
pub fn verdicts(verdicts: &[Verdict]) -> Html {
    let mut sorted: Vec<&Verdict> = verdicts.iter().collect();
    sorted.sort_by_key(|verdict| verdict.outcome);
    html! {
        @if !sorted.is_empty() {
            ul.findings { @for verdict in sorted { li { span { (tag(verdict.outcome)) } div { (account(verdict)) } } } }
        }
    }
}

/// For verdicts that come from stored tables, which cannot play a close call further.
pub(super) fn verdicts_of_tables(all: &[Verdict]) -> Html {
    html! {
        @if !all.is_empty() { (for_memo(&html! { .expectations { (verdicts(all)) } })) }
        @if all.iter().any(|verdict| verdict.outcome == Outcome::OnTheBound) {
            p.note {
                "A cell on the bound is too close to call from this run. "
                code { "oddsmith check" } " gives it up to 64 times the trials."
            }
        }
    }
}

pub(super) fn tag(outcome: Outcome) -> Html {
    html! { span.tag.good[outcome == Outcome::Holds].bad[outcome == Outcome::Fails] { (outcome.word()) } }
}

fn account(verdict: &Verdict) -> Html {
    html! {
        p { b { (verdict.name) } }
        p.note { "That " (verdict.claim) ": " (verdict.summary) "." }
        @if let Some(caution) = verdict.caution() { p.note { (caution) } }
        @if !verdict.holds() {
            (worst_cells(verdict, verdict.worst.len()))
        } @else if !verdict.worst.is_empty() {
            details.note { summary { "Closest calls" } (worst_cells(verdict, CLOSEST_CALLS)) }
        }
    }
}

fn worst_cells(verdict: &Verdict, most: usize) -> Html {
    html! {
        .scroll { table { tbody {
            @for example in verdict.worst.iter().take(most) {
                tr {
                    @if !example.place.is_empty() { td { (example.place) } }
                    td.number { b { (verdict.show(example)) } }
                    td { (example.remark) }
                }
            }
        } } }
    }
}
