//! What comes from the whole grid: the expectations, with a line that stays in sight, and the sweep's answers.

use std::sync::Arc;

use maud::{Html, html};

use super::Pane;
use super::notices::message;
use crate::analysis::{Outcome, Verdict};
use crate::error::Result;
use crate::report;
use crate::workbench::edited::Edited;

const MOST_NAMED: usize = 3;

pub fn verdicts(edited: &Edited, verdicts: &Result<Arc<Vec<Verdict>>>) -> [Pane; 2] {
    let (before, now) = (edited.version.sweep.questions(), edited.sweep.questions());
    if before.expectations.is_empty() {
        return [("tally", html! {}), ("verdicts", html! {})];
    }
    let set_aside = before.expectations.len().saturating_sub(now.expectations.len());
    let line = html! {
        p.chips {
            span.faint { "Expectations" }
            @match verdicts {
                Ok(verdicts) => (tally(verdicts)),
                Err(_) => button.tag.bad type="button" data-show="verdicts" { "not judged" },
            }
            @if set_aside > 0 { button.tag type="button" data-show="verdicts" { (set_aside) " set aside" } }
        }
    };
    let account = html! {
        h3 { "Expectations" }
        p.note { "Judged on the sweep's whole grid, with the changes." }
        @match verdicts {
            Ok(verdicts) => (report::verdicts(verdicts)),
            Err(error) => (message(error)),
        }
        @for note in &now.set_aside { p.note { (note) } }
    };
    [("tally", line), ("verdicts", account)]
}

fn tally(verdicts: &[Verdict]) -> Html {
    let with = |outcome| verdicts.iter().filter(move |verdict| verdict.outcome == outcome);
    let (failing, close) = (with(Outcome::Fails).count(), with(Outcome::OnTheBound).count());
    html! {
        @if !verdicts.is_empty() {
            button.tag.good[failing == 0] type="button" data-show="verdicts" {
                (verdicts.len() - failing) " of " (verdicts.len()) " hold"
                @if close > 0 { ", " (close) " on the bound" }
            }
        }
        @for verdict in with(Outcome::Fails).take(MOST_NAMED) { button.tag.bad type="button" data-show="verdicts" { "Fails: " (verdict.name) } }
        @if failing > MOST_NAMED { span.faint { "and " (failing - MOST_NAMED) " more" } }
    }
}

/// The sweep's rankings, finds and comparison.
pub fn answers(answers: &Result<Html>) -> Pane {
    let markup = html! {
        @match answers {
            Ok(answers) => { p.note { "From the sweep's whole grid, with the changes." } (answers) }
            Err(error) => (message(error)),
        }
    };
    ("answers", markup)
}
