//! A range as a sweep writes it: `8..20`, `0..3 mi by 0.5 mi`.

use super::grid::Values;
use super::values::Constants;
use super::{Assignment, Axis, MAX_CELLS};
use crate::error::{Error, Place, Result};
use crate::format;
use crate::lang::{Allowed, Formula, Parameter};
use crate::value::{Distance, Kind, Unit, Value, on_paper};

#[derive(Clone, Debug)]
pub struct Range {
    pub first: Assignment,
    pub last: Assignment,
    pub step: Option<Formula>,
    pub place: Place,
}

impl Range {
    pub fn ends(&self, constants: &Constants<'_>) -> Result<(Value, Value)> {
        let (first, last) = (constants.value(&self.first)?, constants.value(&self.last)?);
        if self.step.is_none() && first.number() > last.number() {
            let remedy = format!("write \"{}..{}\"", self.last.place.text(), self.first.place.text());
            return Err(Error::at(&self.place, "this range runs backward").remedy(remedy));
        }
        Ok((first, last))
    }

    pub fn axis(&self, parameter: &Parameter, constants: &Constants<'_>) -> Result<Axis> {
        let (first, last) = self.ends(constants)?;
        let step = self.step(&first, &last, constants)?;
        let steps = match (&first, &last, &step) {
            (Value::Distance(first), Value::Distance(last), Value::Distance(step)) => {
                on_paper((last.0 - first.0) as f64 / step.0 as f64)
            }
            _ => (number(&last) - number(&first)) / number(&step),
        };
        if steps < 0.0 {
            let remedy = "give the step the other sign, or swap the ends";
            return Err(Error::at(&self.place, "this range is empty: its step leads away from its end")
                .remedy(remedy));
        }
        // The margin keeps an end that binary rounding would drop, as in `0.1..0.7 by 0.1`.
        let count = (steps + 1e-7).floor() + 1.0;
        if count > MAX_CELLS as f64 {
            let (count, most) = (format::number(count), format::count(MAX_CELLS));
            let cause = format!("this axis has {count} values, and a sweep is limited to {most} cells");
            return Err(Error::at(&self.place, cause).remedy("take bigger steps, as in \"0..100 by 5\""));
        }
        let unit = self.last.place.text().rsplit(|c: char| !c.is_alphabetic()).next().and_then(Unit::named);
        let unit = unit.map(|unit| unit.symbol().to_owned());
        let axis = Axis {
            name: parameter.name.clone(),
            values: Values::Stepped { first, step, count: count as usize, unit },
        };
        let end = axis.count() - 1;
        if end > 0 && (axis.value(0) == axis.value(1) || axis.value(end - 1) == axis.value(end)) {
            return Err(Error::at(&self.place, "this step is too small to tell the values apart"));
        }
        if matches!(parameter.allowed, Allowed::OneOf(_)) {
            axis.values().try_for_each(|value| {
                parameter.admit(value).map(drop).map_err(|error| error.or_at(&self.place))
            })?;
        }
        Ok(axis)
    }

    /// Of the same kind as the ends, and not zero.
    fn step(&self, first: &Value, last: &Value, constants: &Constants<'_>) -> Result<Value> {
        let Some(formula) = &self.step else {
            return match first {
                Value::Whole(_) => Ok(Value::Whole(1)),
                Value::Decimal(first) if first.fract() == 0.0 && number(last).fract() == 0.0 => {
                    Ok(Value::Decimal(1.0))
                }
                _ => {
                    let example = if first.kind() == Kind::Distance { "1 mi" } else { "0.1" };
                    let remedy = format!("write it as \"{} by {example}\"", self.place.text());
                    Err(Error::at(&self.place, "this range needs a step").remedy(remedy))
                }
            };
        };
        match (first.kind(), constants.evaluate(formula)?) {
            (_, Value::Whole(0) | Value::Decimal(0.0) | Value::Distance(Distance(0))) => {
                Err(Error::at(formula.place(), "a step of 0 never reaches the end"))
            }
            (Kind::Decimal, Value::Whole(step)) => Ok(Value::Decimal(step.into())),
            (kind, step) if kind == step.kind() => Ok(step),
            (kind, _) => {
                Err(Error::at(formula.place(), format!("the step should be {kind}, as the ends are")))
            }
        }
    }
}

fn number(value: &Value) -> f64 {
    value.number().unwrap_or_default()
}
