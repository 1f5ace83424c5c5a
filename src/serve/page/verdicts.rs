//! The expectations: a line that stays in sight, and the report's account of each.

use std::sync::Arc;

use maud::{Markup, html};

use super::Pane;
use super::notices::message;
use crate::analysis::{Outcome, Verdict};
use crate::error::Result;
use crate::report;
use crate::serve::edited::Edited;

const MOST_NAMED: usize = 3;

pub fn verdicts(edited: &Edited, verdicts: Result<Arc<Vec<Verdict>>>) -> [Pane; 2] {
    let (before, now) = (edited.version.sweep.questions(), edited.sweep.questions());
    if before.expectations.is_empty() {
        return [("tally", html! {}), ("verdicts", html! {})];
    }
    let set_aside = before.expectations.len().saturating_sub(now.expectations.len());
    let line = html! {
        p.chips {
            span.faint { "Expectations" }
            @match &verdicts {
                Ok(verdicts) => (tally(verdicts)),
                Err(_) => a.tag.bad href="#verdicts" { "not judged" },
            }
            @if set_aside > 0 { a.tag href="#verdicts" { (set_aside) " set aside" } }
        }
    };
    let account = html! {
        h3 { "Expectations" }
        p.note { "Judged on the sweep's whole grid, with the changes." }
        @match &verdicts {
            Ok(verdicts) => (report::verdicts(verdicts)),
            Err(error) => (message(error)),
        }
        @for note in &now.set_aside { p.note { (note) } }
    };
    [("tally", line), ("verdicts", account)]
}

fn tally(verdicts: &[Verdict]) -> Markup {
    let with = |outcome| verdicts.iter().filter(move |verdict| verdict.outcome == outcome);
    let (failing, close) = (with(Outcome::Fails).count(), with(Outcome::OnTheBound).count());
    html! {
        @if !verdicts.is_empty() {
            a.tag.good[failing == 0] href="#verdicts" {
                (verdicts.len() - failing) " of " (verdicts.len()) " hold"
                @if close > 0 { ", " (close) " on the bound" }
            }
        }
        @for verdict in with(Outcome::Fails).take(MOST_NAMED) { a.tag.bad href="#verdicts" { "Fails: " (verdict.name) } }
    }
}
