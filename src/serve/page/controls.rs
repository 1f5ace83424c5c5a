//! A control for each axis, const and input.

use maud::{Markup, html};

use super::change;
use super::entries::Entries;
use super::form::option;
use crate::analysis::Space;
use crate::lang::{Allowed, Parameter, Role};
use crate::report::{Cut, prose};
use crate::results::{Origin, ParameterInfo};
use crate::serve::address::Address;
use crate::serve::changes;
use crate::serve::slice::Slice;
use crate::serve::stops::{self, MOST_STOPS};
use crate::sweep::CASE;
use crate::value::{Kind, Value};

/// What a control can be moved to, and where it is.
struct Widget {
    /// The part of the address that it sets.
    key: String,
    kind: Kind,
    /// Of labels, none if they are too many to pick from.
    stops: Vec<String>,
    stop: usize,
    text: String,
    /// The stop that is no change from the files.
    usual: Option<String>,
}

pub fn controls(slice: &Slice, space: &Space, address: &Address) -> Markup {
    let (parameters, rules) = (&slice.description.parameters, slice.sweep.rules());
    let named = |name: &str| parameters.iter().find(|parameter| parameter.name == name);
    let axes = slice.sweep.grid().axes.iter().map(|axis| match named(&axis.name) {
        Some(info) => control(slice, space, info, None),
        None => cases(slice, space),
    });
    let of_entries = |entries: &Entries| {
        let infos = entries.shown.iter().filter_map(|entry| slice.info(&entry.name));
        html! { @for info in infos.filter(|info| info.origin != Origin::Axis) { (control(slice, space, &info, None)) } }
    };
    let with_entries = |info: &ParameterInfo| {
        let parameter = rules.parameter_named(&info.name)?;
        let entries = Entries::of_list(slice, parameter, address);
        let picker = entries.as_ref().map(|entries| entries.picker("entry"));
        Some(
            html! { (control(slice, space, info, picker)) @if let Some(entries) = &entries { (of_entries(entries)) } },
        )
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

fn cases(slice: &Slice, space: &Space) -> Markup {
    let Some(widget) = Widget::of_axis(slice, space, CASE) else { return html! {} };
    let case = slice.description.cases.iter().find(|case| case.name == widget.text);
    let settings = case.iter().flat_map(|case| &case.settings).map(|(name, text)| format!("{name} = {text}"));
    html! {
        .control data-name=(CASE) {
            .top { label for={ "value-" (CASE) } { (CASE) } (plot_tag(slice, CASE)) (widget.field(CASE, false)) }
            p.note { (settings.collect::<Vec<_>>().join(", ")) }
        }
    }
}

/// `picker` chooses an entry, if it is a list.
fn control(slice: &Slice, space: &Space, info: &ParameterInfo, picker: Option<Markup>) -> Markup {
    let (name, edited) = (&info.name, &slice.edited);
    let Some(parameter) = slice.sweep.rules().settable(name) else { return html! {} };
    let mut widget =
        Widget::of_axis(slice, space, name).unwrap_or_else(|| Widget::of_parameter(slice, parameter, info));
    let refused = edited.refused.iter().find(|refused| refused.name == *name);
    if let Some(refused) = refused {
        widget.text.clone_from(&refused.text);
    }
    let is_changed = refused.is_some() || edited.changes.iter().any(|(changed, _)| changed == name);
    let key = || format!("set.{name}");
    let plotted = slice.plotted.iter().map(|&axis| slice.axis(axis)).find(|axis| axis.name == *name);
    html! {
        .control.changed[is_changed] data-name=(name) {
            .top {
                label for={ "value-" (name) } { (name) }
                (plot_tag(slice, name))
                button.undo type="button" disabled[!is_changed] data-change=(change([(key(), None)]))
                    data-then={ "value-" (name) } title="Undo" aria-label={ "Undo the change to " (name) } { "↺" }
                (widget.field(name, refused.is_some()))
            }
            (widget.slider(name))
            @let remarks = remarks(parameter, info, slice.names_parameters(&info.text));
            p.note hidden[info.doc.is_empty() && remarks.is_empty()] { (prose(&info.doc)) " " span.range { (remarks) } }
            @if let Some(assumed) = &info.assumed { p.note { span.tag.bad { "assumed" } " " (prose(assumed)) } }
            @if let Some(picker) = picker { (picker) }
            @if let Some(axis) = plotted.filter(|_| edited.long_axis(name).is_none()) {
                p.note {
                    "Only plotted: the verdicts keep its one value. "
                    button.link type="button" data-change=(change([(key(), Some(&*changes::spread_text(parameter, axis)))]))
                        data-then={ "value-" (name) } { "Add it to the grid" }
                }
            }
        }
    }
}

fn plot_tag(slice: &Slice, name: &str) -> Markup {
    let which = slice.plotted.iter().position(|&axis| slice.axis(axis).name == name);
    html! { span.tag hidden[which.is_none()] { @if which == Some(0) { "across" } @else if which.is_some() { "down" } } }
}

/// Its range, and where its value comes from if that is not plain.
fn remarks(parameter: &Parameter, info: &ParameterInfo, follows: bool) -> String {
    let range = match &parameter.allowed {
        Allowed::Range(low, high) => Some(format!("{} to {}", end(low), end(high))),
        Allowed::Any | Allowed::OneOf(_) => None,
    };
    let source = match info.origin {
        Origin::Case => Some("set by the case".to_owned()),
        Origin::Default if follows => Some(format!("follows {}", info.text)),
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

impl Widget {
    /// It moves the chosen cell along the axis, which changes no setting.
    fn of_axis(slice: &Slice, space: &Space, name: &str) -> Option<Self> {
        let index = space.dimensions.iter().position(|dimension| dimension.name() == name)?;
        let dimension = &space.dimensions[index];
        let (steps, here) =
            (Cut::around(space, index, MOST_STOPS, slice.cell).steps, dimension.step_of(slice.cell));
        Some(Self {
            key: format!("at.{name}"),
            kind: dimension.axis.kind(),
            stop: steps.partition_point(|&step| step < here),
            stops: match dimension.axis.kind() == Kind::Label && dimension.axis.count() > MOST_STOPS {
                true => Vec::new(),
                false => steps.into_iter().map(|step| dimension.text(step)).collect(),
            },
            text: dimension.text(here),
            usual: None,
        })
    }

    fn of_parameter(slice: &Slice, parameter: &Parameter, info: &ParameterInfo) -> Self {
        let version = &slice.edited.version;
        let present = slice.situation.value(parameter.id);
        let before = version.info(parameter);
        let before = before.as_ref();
        let usual = before.and_then(|before| before.value.as_ref());
        let mut stops = stops::stops(parameter, usual.unwrap_or(&parameter.default), &present);
        if present.kind() == Kind::Label && stops.len() > MOST_STOPS {
            stops.clear();
        }
        // A value that follows another is not the same as that value once the other moves.
        let is_plain = before.is_some_and(|before| !slice.names_parameters(&before.text));
        let is_written =
            info.origin == Origin::Set && present.number().is_some() && slice.names_parameters(&info.text);
        Self {
            key: format!("set.{}", info.name),
            kind: present.kind(),
            stop: stops.iter().position(|stop| *stop == present).unwrap_or_default(),
            stops: stops.iter().map(Value::to_string).collect(),
            text: if is_written { info.text.clone() } else { present.to_string() },
            usual: usual.filter(|_| is_plain).map(Value::to_string),
        }
    }

    /// It has room for every stop, so that it keeps its size while the slider moves.
    fn field(&self, name: &str, is_refused: bool) -> Markup {
        let letters =
            self.stops.iter().chain([&self.text]).map(|text| text.chars().count()).max().unwrap_or_default();
        let id = format!("value-{name}");
        html! {
            @match self.kind {
                Kind::Label if self.stops.is_empty() => {
                    input id=(id) style={ "--letters:" (letters.max(8)) } type="text" value=(self.text) spellcheck="false"
                        autocomplete="off" aria-invalid=[is_refused.then_some("true")] data-key=(self.key)
                        data-usual=[&self.usual];
                }
                Kind::Label => select id=(id) data-key=(self.key) data-usual=[&self.usual] {
                    @for stop in &self.stops { (option(stop, &self.text)) }
                },
                Kind::Truth if self.stops.iter().all(|stop| stop.parse::<bool>().is_ok()) => {
                    input id=(id) type="checkbox" role="switch" checked[self.text == "true"]
                        data-key=(self.key) data-usual=[&self.usual];
                }
                _ => input id=(id) style={ "--letters:" (letters) } type="text" value=(self.text) spellcheck="false"
                    autocomplete="off" aria-invalid=[is_refused.then_some("true")] data-key={ "set." (name) }
                    data-usual=[&self.usual] data-stop-key=[self.key.starts_with("at.").then_some(&self.key)]
                    data-stops=(serde_json::json!(self.stops));,
            }
        }
    }

    fn slider(&self, name: &str) -> Markup {
        html! {
            @if matches!(self.kind, Kind::Whole | Kind::Decimal | Kind::Distance) && self.stops.len() > 1 {
                input id={ "slider-" (name) } type="range" min="0" max=(self.stops.len() - 1) value=(self.stop)
                    aria-label=(name) aria-valuetext=(self.stops[self.stop]) data-key=(self.key)
                    data-usual=[&self.usual] data-stops=(serde_json::json!(self.stops)) data-field={ "value-" (name) };
            }
        }
    }
}
