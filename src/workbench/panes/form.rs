//! All that needs no odds: the title, the pin, the tabs, the pickers and the list of changes.

use maud::{Html, html};

use super::entries::Entries;
use super::{Pane, change, change_of, controls, tuning};
use crate::workbench::address::Tab;
use crate::workbench::edited::Edited;
use crate::workbench::pin::{Pin, Since};
use crate::workbench::scene::{Form, Scene};

/// With no scene, nothing has been played.
pub fn form(form: &Form, scene: Option<&Scene>) -> Vec<Pane> {
    let pin = scene.and_then(|scene| scene.pinned.as_ref()).map(|(pin, _)| pin);
    vec![
        ("heading", html! { h1 { (form.chosen.sweep.title()) } }),
        ("pin", pin_button(form)),
        ("controls", controls::controls(form, scene.map_or(&[], |scene| &scene.added))),
        ("changes", html! { (list_of_changes(form.edited())) (since_the_pin(form, pin)) }),
        ("tabs", tabs(form)),
        ("pickers", pickers(form)),
        ("tune-question", tuning::question(form)),
    ]
}

fn pin_button(form: &Form) -> Html {
    html! {
        button.button.primary #set-pin type="button" data-change=(change_of("pin", Some("now")))
            title="Remember this state, and show how the odds differ from it" {
            @if form.address.get("pin").is_some() { "Pin anew" } @else { "Pin" }
        }
    }
}

fn tabs(form: &Form) -> Html {
    let open = form.chosen.tab(&form.address);
    let label = |tab: Tab| match tab {
        Tab::Odds => "Odds",
        Tab::Answers if form.edited().version.sweep.questions().ranks.is_empty() => "Answers",
        Tab::Answers => "Rankings",
        Tab::Strategy => "Strategy",
        Tab::Tune => "Tune",
    };
    html! {
        @for tab in form.edited().tabs() {
            button id={ "tab-" (tab.name()) } type="button" aria-current=[(tab == open).then_some("true")]
                data-view=(tab.name()) data-change=(change_of("view", (tab != Tab::Odds).then_some(tab.name()))) { (label(tab)) }
        }
    }
}

fn pickers(form: &Form) -> Html {
    let (description, address) = (&form.chosen.description, &form.address);
    let [x, y] = [0, 1].map(|which| form.plotted.get(which).map_or("", String::as_str));
    let groups = plottable_names(form);
    let options = |chosen: &str| {
        html! {
            option value="" selected[chosen.is_empty()] { "nothing" }
            @for (heading, names) in groups.iter().filter(|(_, names)| !names.is_empty()) {
                optgroup label=(heading) { @for name in names { (option(name, chosen)) } }
            }
        }
    };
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
            label { "Across" select #x data-key="x" { (options(x)) } }
            label { "Down" select #y data-key="y" disabled[x.is_empty()] { (options(y)) } }
            @if address.get("pin").is_some() && !x.is_empty() {
                label {
                    "Heatmap"
                    select #show data-key="show" {
                        option value="" selected[!address.shows_values()] { "difference from the pin" }
                        option value="values" selected[address.shows_values()] { "values" }
                    }
                }
            }
        }
    }
}

/// Under their headings.
fn plottable_names(form: &Form) -> [(&'static str, Vec<&str>); 2] {
    let (slice, edited) = (&*form.chosen, form.edited());
    let is_axis = |name: &&str| edited.long_axis(name).is_some();
    let axes = edited.sweep.grid().axes.iter().map(|axis| &*axis.name).filter(is_axis);
    let parameters = slice.description.parameters.iter().map(|parameter| &*parameter.name);
    let entries = Entries::of_tables(slice, &form.address).into_iter().flat_map(|table| table.shown);
    let all =
        parameters.chain(entries.map(|entry| &*entry.name)).chain(form.plotted.iter().map(String::as_str));
    let mut others: Vec<&str> = all.filter(|name| !is_axis(name) && edited.plottable(name).is_ok()).collect();
    others.sort_unstable();
    others.dedup();
    [("The sweep's axes", axes.collect()), ("Other settings", others)]
}

pub fn option(value: &str, chosen: &str) -> Html {
    html! { option value=(value) selected[value == chosen] { (value) } }
}

/// It always has a line, so that the charts below do not jump at the first change.
fn list_of_changes(edited: &Edited) -> Html {
    let (given, changes) = (&edited.version.subject.overrides.set, &edited.changes);
    let drop = |(name, _): &(String, String)| (format!("set.{name}"), None);
    html! {
        p.chips {
            span.faint { @if changes.is_empty() && given.is_empty() { "No changes from the files." } @else { "Changes" } }
            @for (name, text) in given.iter().filter(|(name, _)| edited.change(name).is_none()) {
                span.tag { (name) " = " (text) ", by --set" }
            }
            @for one @ (name, text) in changes {
                button.chip type="button" data-change=(change([drop(one)])) data-then="results"
                    aria-label={ "Take back " (name) " = " (text) } { (name) " = " (text) }
            }
            @if changes.len() > 1 {
                button.link type="button" data-change=(change(changes.iter().map(drop))) data-then="results" { "Take back all" }
            }
        }
    }
}

/// A pin that could not be played must still be there to take off.
fn since_the_pin(form: &Form, pin: Option<&Pin>) -> Html {
    html! {
        @if form.address.get("pin").is_some() {
            p.chips {
                span.faint { "Since the pin" }
                @if let Some(pin) = pin {
                    span #since { @match &pin.since {
                        Since::Same => "nothing has changed",
                        Since::SameHere => "nothing has changed in these cells",
                        Since::Changed(causes) => (causes.join(", ")),
                        Since::Incomparable(reason) => { b { "the two cannot be compared: " } (reason) ". Pin anew." }
                    } }
                }
                button.link type="button" data-change=(change_of("pin", Some("back"))) { "Back to the pin" }
                button.link type="button" data-change=(change_of("pin", None)) data-then="set-pin" { "Unpin" }
            }
        }
    }
}
