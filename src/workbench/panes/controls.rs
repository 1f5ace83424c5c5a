//! A control for each axis, const and input.

use maud::{Html, html};

use super::change_of;
use super::entries::Entries;
use super::widget::Widget;
use crate::analysis::Space;
use crate::lang::{Allowed, Parameter, Role};
use crate::report::prose;
use crate::results::{Origin, ParameterInfo};
use crate::sweep::CASE;
use crate::value::Value;
use crate::workbench::plotted::AddedAxis;
use crate::workbench::scene::Form;
use crate::workbench::sweep_text::spread_text;

/// `added` are the axes of plotted settings, as far as they are known.
pub fn controls(form: &Form, added: &[AddedAxis]) -> Html {
    let (slice, address, space) = (&*form.chosen, &form.address, &Space::of(&form.chosen.description));
    let control = |info: &ParameterInfo, picker| control(form, space, added, info, picker);
    let (parameters, rules) = (&slice.description.parameters, slice.sweep.rules());
    let named = |name: &str| parameters.iter().find(|parameter| parameter.name == name);
    let axes = slice.sweep.grid().axes.iter().map(|axis| match named(&axis.name) {
        Some(info) => control(info, None),
        None => cases(form, space),
    });
    let of_entries = |entries: &Entries| {
        let infos = entries.shown.iter().filter_map(|entry| slice.info(&entry.name));
        html! { @for info in infos.filter(|info| info.origin != Origin::Axis) { (control(&info, None)) } }
    };
    let with_entries = |info: &ParameterInfo| {
        let parameter = rules.parameter_named(&info.name)?;
        let entries = Entries::of_list(slice, parameter, address);
        let picker = entries.as_ref().map(|entries| entries.picker("entry"));
        Some(html! { (control(info, picker)) @if let Some(entries) = &entries { (of_entries(entries)) } })
    };
    let of_role = |role| {
        let others = parameters.iter().filter(|info| info.role == role && info.origin != Origin::Axis);
        others.filter_map(with_entries).collect::<Vec<_>>()
    };
    let groups = [
        ("axes", "Axes", "where to look", axes.collect()),
        ("consts", "Rules", "consts", of_role(Role::Const)),
        ("inputs", "Situation", "inputs", of_role(Role::Input)),
    ];
    html! {
        @for (id, heading, note, controls) in groups {
            section id=(id) { @if !controls.is_empty() {
                h2 { (heading) " " small { (note) } }
                @for control in controls { (control) }
            } }
        }
        @for table in Entries::of_tables(slice, address) {
            section id={ "table-" (table.name) } {
                h2 { (table.name) " " small { "table" } }
                .control data-name=(table.name) { (table.picker("row")) }
                (of_entries(&table))
            }
        }
    }
}

fn cases(form: &Form, space: &Space) -> Html {
    let slice = &form.chosen;
    let Some(widget) = Widget::of_axis(slice, space, CASE) else { return html! {} };
    let case = slice.description.cases.iter().find(|case| case.name == widget.text);
    let settings = case.iter().flat_map(|case| &case.settings).map(|(name, text)| format!("{name} = {text}"));
    html! {
        .control data-name=(CASE) {
            .top { label for={ "value-" (CASE) } { (CASE) } (plot_tag(form, CASE)) (widget.field(CASE)) }
            p.note { (settings.collect::<Vec<_>>().join(", ")) }
        }
    }
}

/// `picker` chooses an entry, if it is a list.
fn control(
    form: &Form,
    space: &Space,
    added: &[AddedAxis],
    info: &ParameterInfo,
    picker: Option<Html>,
) -> Html {
    let (name, slice, edited) = (&info.name, &form.chosen, form.edited());
    let Some(parameter) = slice.sweep.rules().settable(name) else { return html! {} };
    let widget =
        Widget::of_axis(slice, space, name).unwrap_or_else(|| Widget::of_parameter(slice, parameter, info));
    let is_changed = edited.change(name).is_some();
    let key = || format!("set.{name}");
    html! {
        .control.changed[is_changed] data-name=(name) {
            .top {
                label for={ "value-" (name) } { (name) }
                (plot_tag(form, name))
                button.undo type="button" disabled[!is_changed] data-change=(change_of(&key(), None))
                    data-then={ "value-" (name) } title="Take back this change" aria-label={ "Take back the change to " (name) } { "↺" }
                (widget.field(name))
            }
            (widget.slider(name))
            @let remarks = remarks(parameter, info, edited.names_parameters(&info.text));
            p.note hidden[info.doc.is_empty() && remarks.is_empty()] { (prose(&info.doc)) " " span.range { (remarks) } }
            @if let Some(assumed) = &info.assumed { p.note { span.tag.bad { "assumed" } " " (prose(assumed)) } }
            @if let Some(picker) = picker { (picker) }
            @if let Some(axis) = added.iter().find(|axis| axis.parameter.name == *name).filter(|_| !edited.version.subject.is_rules()) {
                p.note {
                    "Only plotted: the verdicts are for this one value. "
                    button.link type="button" data-change=(change_of(&key(), Some(&spread_text(parameter, &axis.values))))
                        data-then={ "value-" (name) } { "Add it to the grid" }
                }
            }
        }
    }
}

fn plot_tag(form: &Form, name: &str) -> Html {
    let which = form.plotted.iter().position(|plotted| plotted == name);
    html! { span.tag hidden[which.is_none()] { @if which == Some(0) { "across" } @else if which.is_some() { "down" } } }
}

/// Its range, and where its value comes from if that is not plain.
fn remarks(parameter: &Parameter, info: &ParameterInfo, follows: bool) -> String {
    let range = match &parameter.allowed {
        Allowed::Range(low, high) => Some(format!("{} to {}", end(low), end(high))),
        Allowed::Any | Allowed::OneOf(_) => None,
    };
    // A player has no default written, so his text is his name.
    let source = match info.origin {
        Origin::Case => Some("set by the case".to_owned()),
        Origin::Default if follows && info.text != info.name => Some(format!("follows {}", info.text)),
        Origin::Default | Origin::Set | Origin::Axis => None,
    };
    let remarks: Vec<String> = range.into_iter().chain(source).collect();
    if remarks.is_empty() { String::new() } else { format!("({})", remarks.join("; ")) }
}

/// Generous ranges end in long rows of zeros, which are shorter as powers of ten.
fn end(value: &Value) -> String {
    let text = value.to_string();
    let (figure, unit) = text.split_at(text.find(' ').unwrap_or(text.len()));
    let short = figure.parse::<f64>().map(|figure| format!("{figure:e}{unit}"));
    short.ok().filter(|short| short.len() + 4 < text.len()).unwrap_or(text)
}
