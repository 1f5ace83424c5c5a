//! What `tune` would do, how far it has come, and what it found, with a button that takes each candidate.

use maud::{Html, html};

use super::{Pane, change};
use crate::format::counted;
use crate::sweep::Sweep;
use crate::tune::{Best, Progress, Sensitivity, Tuning, free_tunables};
use crate::value::Value;
use crate::workbench::edited::Edited;
use crate::workbench::scene::Form;

const MOST_NAMED: usize = 6;

pub fn question(form: &Form) -> Html {
    let Edited { version, sweep, .. } = form.edited();
    let tunables = free_tunables(sweep, &version.subject.overrides);
    let names: Vec<&str> = tunables.iter().map(|one| &*sweep.rules().parameter(one.parameter).name).collect();
    let (named, others) = names.split_at(names.len().min(MOST_NAMED));
    html! {
        @if sweep.tunables().is_empty() {
            h3 { "Which rules matter most?" }
            p.note { "This moves each const a step each way, and ranks them by what that does to " (form.chosen.description.headline().name) "." }
        } @else {
            h3 { "Which values would meet the expectations?" }
            p.note {
                "This searches the sweep's [tune] table for the smallest change that does: " (named.join(", "))
                @if !others.is_empty() { " and " (counted(others.len(), "more value")) } "."
            }
        }
    }
}

/// A stage with no best values leaves those of the one before on show.
pub fn tuning_progress(progress: &Progress) -> Vec<Pane> {
    let doing = Progress { best: None, ..progress.clone() }.doing();
    let best = |best: &Best| {
        let values = best.values.iter().map(|(name, value)| (&**name, value));
        (
            "tune-result",
            html! { p { (capitalised(&best.summary())) ". " (take_button("Take these values", values)) } },
        )
    };
    [("tune-doing", html! { (doing) })].into_iter().chain(progress.best.as_ref().map(best)).collect()
}

pub fn candidates(edited: &Edited, tuning: &Tuning) -> Pane {
    let (values, margins) = tuning.rows();
    let markup = html! {
        p { b { (capitalised(&tuning.gist())) "." } }
        .scroll { table.figures {
            thead { tr { @for heading in tuning.headings() { th { @if heading == "now" { "before" } @else { (heading) } } } } }
            @for rows in [values, margins] {
                tbody { @for row in rows { tr { th { (row[0]) } @for entry in &row[1..] { td.fell[entry.starts_with("FAIL")] { (entry) } } } } }
            }
            @if tuning.choices().count() > 0 {
                tfoot { tr {
                    td colspan="2" {}
                    @for (number, choice) in (1..).zip(tuning.choices()) {
                        td { (take_button(&format!("Take {number}"), tuning.tuned.iter().map(|tuned| &*tuned.name).zip(&choice.values))) }
                    }
                } }
            }
        } }
        @for (heading, names) in tuning.conflicting() { (list(&heading, &names)) }
        p.note { (Tuning::MARGINS) }
        @for note in tuning.basis() { p.note { (crate::report::prose(&note)) } }
        (starting_point(edited))
    };
    ("tune-result", markup)
}

pub fn sensitivity(edited: &Edited, sweep: &Sweep, found: &Sensitivity) -> Pane {
    let (headings, rows) = (Sensitivity::headings(sweep), found.rows(sweep));
    let is_words = |column: usize| !(2..5).contains(&column);
    let markup = html! {
        p { b { (capitalised(&Sensitivity::gist(sweep))) "." } }
        @if !rows.is_empty() {
            .scroll { table.figures {
                thead { tr { @for (column, heading) in headings.iter().enumerate() { th.words[is_words(column)] { (heading) } } td {} } }
                tbody { @for (step, entries) in rows {
                    tr {
                        th { (entries[0]) }
                        @for column in 1..headings.len() { td.words[is_words(column)] { (entries.get(column).map_or("", String::as_str)) } }
                        td { (take_button("Take", [step].into_iter())) }
                    }
                } }
            } }
        }
        @if let Some((heading, flips)) = found.flips() { (list(heading, &flips)) }
        @for note in found.notes(sweep) { p.note { (note) } }
        (starting_point(edited))
    };
    ("tune-result", markup)
}

/// The result stays while the state moves on, so it says which state it is of.
fn starting_point(edited: &Edited) -> Html {
    let changes: Vec<String> = edited.changes.iter().map(|(name, text)| format!("{name} = {text}")).collect();
    html! { p.note { "It started from the files" @if changes.is_empty() { " as they were" } @else { " with " (changes.join(", ")) } "." } }
}

fn take_button<'a>(label: &str, values: impl Iterator<Item = (&'a str, &'a Value)>) -> Html {
    let texts: Vec<(String, String)> =
        values.map(|(name, value)| (format!("value.{name}"), value.to_string())).collect();
    let parts = change(texts.iter().map(|(key, text)| (key.clone(), Some(&**text))));
    html! { button.button type="button" data-change=(parts) { (label) } }
}

fn list(heading: &str, items: &[impl AsRef<str>]) -> Html {
    html! { p { (heading) } @if !items.is_empty() { ul { @for item in items { li { (item.as_ref()) } } } } }
}

fn capitalised(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
