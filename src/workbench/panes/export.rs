//! The menu of what can be copied or downloaded.

use maud::{Html, html};

use super::Pane;
use super::notices::message;
use crate::workbench::export::Texts;
use crate::workbench::scene::Form;
use crate::workbench::sweep_text;

pub fn export(form: &Form, texts: &Texts) -> Pane {
    let (edited, version) = (form.edited(), &form.edited().version);
    let plotted = form.plotted.iter().map(String::as_str);
    let added: Vec<&str> = plotted.filter(|name| edited.long_axis(name).is_none()).collect();
    let (command, sweep) = match version.subject.is_rules() {
        true => (
            "The command that gives the chosen cell's numbers",
            "A sweep of this plot, to save beside the rules",
        ),
        false => ("The command that gives these numbers", "The sweep with the changes, to save in its place"),
    };
    let file = sweep_text::path(version).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let markup = html! {
        h2 { "Every cell, with the changes" }
        @if !added.is_empty() && !edited.sweep.questions().expectations.is_empty() {
            p.note {
                "The downloads and the command also vary " (added.join(" and "))
                " as plotted, so their expectations cover more cells than those on this page."
            }
        }
        p.downloads {
            button.button type="button" data-download="report" { "Download the report" }
            button.button type="button" data-download="csv" { "Download the CSV" }
        }
        (to_copy("flags", "flags", "The changes as flags", &texts.flags))
        (to_copy("command", "command", command, &texts.command))
        @match &texts.sweep {
            Ok(text) => {
                (to_copy("sweep-text", "sweep", sweep, text))
                p.downloads { button.button type="button" data-save="sweep-text" data-name=(file) { "Download " (file) } }
            }
            Err(error) => {
                h2 { "The sweep with the changes would not load" }
                (message(error))
            }
        }
    };
    ("export", markup)
}

fn to_copy(id: &str, noun: &str, heading: &str, text: &str) -> Html {
    html! {
        .copy {
            h2 { (heading) }
            button.button type="button" data-copy=(id) data-noun=(noun) disabled[text.is_empty()]
                aria-label={ "Copy the " (noun) } { "Copy" }
            pre.faint[text.is_empty()] id=(id) tabindex="0" { @if text.is_empty() { "No changes yet." } @else { (text) } }
        }
    }
}
