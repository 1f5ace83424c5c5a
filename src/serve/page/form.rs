//! All that needs no odds: the title, the pickers, the list of changes and the ways to keep them.

use maud::{Markup, html};

use super::entries::Entries;
use super::notices::message;
use super::{Pane, change, controls};
use crate::analysis::Space;
use crate::serve::address::Address;
use crate::serve::changes;
use crate::serve::edited::Edited;
use crate::serve::pin::{Pin, Since};
use crate::serve::slice::Slice;

pub fn form(slice: &Slice, space: &Space, pin: Option<&Pin>, address: &Address) -> [Pane; 6] {
    [
        ("heading", html! { h1 { (slice.sweep.title()) } }),
        ("pin", pin_buttons(slice, address)),
        ("export", export(slice)),
        ("controls", controls::controls(slice, space, address)),
        ("pickers", pickers(slice, address)),
        ("changes", list_of_changes(&slice.edited, pin)),
    ]
}

fn pin_buttons(slice: &Slice, address: &Address) -> Markup {
    html! {
        button.button.primary #set-pin type="button" data-pin=(slice.edited.version.name)
            title="Remember this state, and show how the odds differ from it" {
            @if address.pin.is_some() { "Pin anew" } @else { "Pin" }
        }
        @if address.pin.is_some() {
            button.button #back-to-pin type="button" title="Go back to the pinned settings" { "Back to the pin" }
            button.button #unpin type="button" data-then="set-pin" { "Unpin" }
        }
    }
}

fn pickers(slice: &Slice, address: &Address) -> Markup {
    let description = &slice.description;
    let [x, y] = [0, 1].map(|which| slice.plotted.get(which).map_or("", |&axis| &slice.axis(axis).name));
    html! {
        .controls {
            label {
                "Metric"
                select #metric data-key="metric" {
                    @for metrics in description.metrics.chunk_by(|a, b| a.measure == b.measure) {
                        optgroup label=(description.measures[metrics[0].measure].name) {
                            @for metric in metrics { (option(&metric.name, &description.headline().name)) }
                        }
                    }
                }
            }
            label { "Across" select #x data-axis data-was=(x) { (axis_options(slice, address, x)) } }
            label { "Down" select #y data-axis data-was=(y) disabled[x.is_empty()] { (axis_options(slice, address, y)) } }
            @if address.pin.is_some() && !x.is_empty() {
                label {
                    "Heatmap"
                    select #show data-key="show" data-usual="difference" {
                        option value="difference" selected[!address.shows_values] { "difference from the pin" }
                        option value="values" selected[address.shows_values] { "values" }
                    }
                }
            }
        }
    }
}

fn axis_options(slice: &Slice, address: &Address, chosen: &str) -> Markup {
    let edited = &slice.edited;
    let is_axis = |name: &&str| edited.long_axis(name).is_some();
    let axes = edited.sweep.grid().axes.iter().map(|axis| &*axis.name).filter(is_axis);
    let parameters = slice.description.parameters.iter().map(|parameter| &*parameter.name);
    let entries = Entries::of_tables(slice, address).into_iter().flat_map(|table| table.shown);
    let parameters = parameters.chain(entries.map(|entry| &*entry.name));
    let mut others: Vec<&str> =
        parameters.filter(|name| !is_axis(name) && edited.plottable(name).is_some()).collect();
    others.sort_unstable();
    others.dedup();
    html! {
        option value="" selected[chosen.is_empty()] { "nothing" }
        @for (heading, names) in [("The sweep's axes", axes.collect()), ("Other settings", others)] {
            @if !names.is_empty() { optgroup label=(heading) { @for name in names { (option(name, chosen)) } } }
        }
    }
}

pub fn option(value: &str, chosen: &str) -> Markup {
    html! { option value=(value) selected[value == chosen] { (value) } }
}

/// It always has a line, so that the charts below do not jump at the first change.
fn list_of_changes(edited: &Edited, pin: Option<&Pin>) -> Markup {
    let undo = |name: &String| (format!("set.{name}"), None);
    let names =
        || edited.changes.iter().map(|(name, _)| name).chain(edited.refused.iter().map(|one| &one.name));
    html! {
        p.chips {
            span.faint { @if edited.changes.is_empty() { "No changes from the sweep." } @else { "Changes" } }
            @for (name, text) in &edited.changes {
                button.chip type="button" data-change=(change([undo(name)])) data-then="results"
                    aria-label={ "Undo " (name) " = " (text) } { (name) " = " (text) }
            }
            @if edited.changes.len() > 1 {
                button.link type="button" data-change=(change(names().map(undo))) data-then="results" { "Undo all" }
            }
        }
        @if let Some(pin) = pin {
            p.chips {
                span.faint { "Since the pin" }
                span { @match &pin.since {
                    Since::Same => "nothing has changed",
                    Since::SameHere => "nothing has changed in these cells",
                    Since::Changed(causes) => (causes.join(", ")),
                    Since::Incomparable(reason) => { b { "the two cannot be compared: " } (reason) ". Pin anew." }
                } }
            }
        }
    }
}

fn export(slice: &Slice) -> Markup {
    let edited = &slice.edited;
    let command = match slice.exported() {
        Ok(sweep) => changes::command(&sweep),
        Err(error) => return message(&error),
    };
    let texts = [
        ("flags", "The changes as flags", changes::flags(edited)),
        ("lines", "The changes as lines for the sweep", changes::lines(edited)),
        ("command", "The command that gives these numbers", command),
    ];
    let name = edited.sweep.name();
    let plotted = slice.plotted.iter().map(|&axis| slice.axis(axis).name.as_str());
    let added: Vec<&str> = plotted.filter(|name| edited.long_axis(name).is_none()).collect();
    html! {
        @for (id, heading, text) in texts {
            .copy {
                h2 { (heading) }
                button.button type="button" data-copy=(id) disabled[text.is_empty()] aria-label={ "Copy the " (id) } { "Copy" }
                pre.faint[text.is_empty()] id=(id) { @if text.is_empty() { "No changes yet." } @else { (text) } }
            }
        }
        h2 { "The whole sweep, with the changes" }
        @if !added.is_empty() {
            p.note {
                "The command and the downloads also vary " (added.join(" and "))
                " as plotted, so their expectations cover more cells than those on this page."
            }
        }
        p.downloads {
            button.button type="button" data-download="report.html" data-name={ (name) ".html" } { "Download the report" }
            button.button type="button" data-download="cells.csv" data-name={ (name) ".csv" } { "Download the CSV" }
        }
    }
}
