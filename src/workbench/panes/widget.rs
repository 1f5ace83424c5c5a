//! A control's field and slider. Both only ever show the state, and propose a value for it.

use maud::{Html, html};

use super::form::option;
use crate::analysis::Space;
use crate::lang::Parameter;
use crate::report::Cut;
use crate::results::{Origin, ParameterInfo};
use crate::value::{Kind, Value};
use crate::workbench::slice::Slice;
use crate::workbench::stops::{self, MOST_STOPS};

/// What a control can be moved to, and where it is.
pub struct Widget {
    kind: Kind,
    /// Of labels, none if they are too many to pick from.
    stops: Vec<String>,
    stop: usize,
    pub text: String,
}

impl Widget {
    /// It moves the chosen cell along the axis, which changes no setting.
    pub fn of_axis(slice: &Slice, space: &Space, name: &str) -> Option<Self> {
        let index = space.dimensions.iter().position(|dimension| dimension.name() == name)?;
        let dimension = &space.dimensions[index];
        let (steps, here) =
            (Cut::around(space, index, MOST_STOPS, slice.cell).steps, dimension.step_of(slice.cell));
        Some(Self {
            kind: dimension.axis.kind(),
            stop: steps.partition_point(|&step| step < here),
            stops: match dimension.axis.kind() == Kind::Label && dimension.axis.count() > MOST_STOPS {
                true => Vec::new(),
                false => steps.into_iter().map(|step| dimension.text(step)).collect(),
            },
            text: dimension.text(here),
        })
    }

    pub fn of_parameter(slice: &Slice, parameter: &Parameter, info: &ParameterInfo) -> Self {
        let present = slice.situation.value(parameter.id);
        let usual = slice.edited.version.info(parameter).and_then(|before| before.value);
        let mut stops = stops::stops(parameter, usual.as_ref().unwrap_or(&parameter.default), &present);
        if present.kind() == Kind::Label && stops.len() > MOST_STOPS {
            stops.clear();
        }
        let is_written = info.origin == Origin::Set
            && present.number().is_some()
            && slice.edited.names_parameters(&info.text);
        Self {
            kind: present.kind(),
            stop: stops.iter().position(|stop| *stop == present).unwrap_or_default(),
            stops: stops.iter().map(Value::to_string).collect(),
            text: if is_written { info.text.clone() } else { present.to_string() },
        }
    }

    /// It has room for every stop, so that it keeps its size while the slider moves.
    pub fn field(&self, name: &str) -> Html {
        let letters =
            self.stops.iter().chain([&self.text]).map(|text| text.chars().count()).max().unwrap_or_default();
        let letters = if self.stops.is_empty() { letters.max(8) } else { letters };
        let (id, key) = (format!("value-{name}"), format!("value.{name}"));
        html! {
            @match self.kind {
                Kind::Label if !self.stops.is_empty() => select id=(id) data-key=(key) {
                    @for stop in &self.stops { (option(stop, &self.text)) }
                },
                Kind::Truth if self.stops.iter().all(|stop| stop.parse::<bool>().is_ok()) => {
                    input id=(id) type="checkbox" role="switch" checked[self.text == "true"] data-key=(key);
                }
                _ => input id=(id) style={ "--letters:" (letters) } type="text" value=(self.text) spellcheck="false"
                    autocomplete="off" autocapitalize="none" data-key=(key);,
            }
        }
    }

    pub fn slider(&self, name: &str) -> Html {
        html! {
            @if matches!(self.kind, Kind::Whole | Kind::Decimal | Kind::Distance) && self.stops.len() > 1 {
                input id={ "slider-" (name) } type="range" min="0" max=(self.stops.len() - 1) value=(self.stop)
                    aria-label=(name) aria-valuetext=(self.stops[self.stop]) data-key={ "value." (name) }
                    data-stops=(serde_json::json!(self.stops)) data-field={ "value-" (name) };
            }
        }
    }
}
