//! Expressions over parameters, and settings as designers type them.

use std::fmt;
use std::sync::Arc;

use super::check::{Checked, Checker, MAX_WORK};
use super::program::{Datum, Interpreter, NoDice, Program, Type};
use super::syntax::parse_expression;
use super::{Allowed, DEFAULT_MAX_PASSES, Parameter, ParameterId, Rules, Situation, names};
use crate::error::{Error, Place, Result};
use crate::value::{Kind, Unit, Unrolled, Value};

/// A checked expression over parameters. Cheap to clone.
#[derive(Clone)]
pub struct Formula(Arc<Parts>);

struct Parts {
    program: Program,
    ty: Type,
    /// Those that it names itself, then any that their defaults name.
    parameters: Vec<ParameterId>,
    named: usize,
    place: Place,
}

/// What replaces a parameter's default. Of two settings of one parameter, the later counts.
#[derive(Clone, Debug)]
pub struct Setting {
    pub parameter: ParameterId,
    pub given: Given,
}

#[derive(Clone, Debug)]
pub enum Given {
    Value(Value),
    /// Worked out afresh for each situation.
    Formula(Formula),
}

impl Formula {
    /// `parameters` starts with those that `checked` names.
    pub(super) fn new(checked: Checked, parameters: Vec<ParameterId>, place: &Place) -> Self {
        let named = checked.parameters.len();
        Self(Arc::new(Parts {
            program: checked.program,
            ty: checked.ty,
            parameters,
            named,
            place: place.clone(),
        }))
    }

    pub fn kind(&self) -> Kind {
        self.0.ty.kind().expect("a formula is checked to give one value")
    }

    /// The parameters that it reads, also through their defaults.
    pub fn parameters(&self) -> &[ParameterId] {
        &self.0.parameters
    }

    pub fn place(&self) -> &Place {
        &self.0.place
    }

    pub(super) fn named(&self) -> &[ParameterId] {
        &self.0.parameters[..self.0.named]
    }

    pub(super) fn ty(&self) -> &Type {
        &self.0.ty
    }

    pub(super) fn evaluate(&self, parameters: &[Datum]) -> Result<Datum> {
        self.evaluate_counting(parameters, &mut 0)
    }

    /// Adds the steps that it takes to `steps`.
    pub(super) fn evaluate_counting(&self, parameters: &[Datum], steps: &mut usize) -> Result<Datum> {
        let mut player = NoDice;
        let mut interpreter = Interpreter::new(&self.0.program, parameters, &mut player, DEFAULT_MAX_PASSES);
        interpreter.most_steps = MAX_WORK;
        let value = interpreter.run(&self.0.program.body);
        *steps += interpreter.steps;
        value
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.place().text())
    }
}

impl Rules {
    /// Reads an expression over consts, inputs and tables, which rolls nothing: `attacker_skill == defender_skill + 4`.
    pub fn formula(&self, text: &Place) -> Result<Formula> {
        let expr = parse_expression(text)?;
        names::check_expression(self.declared(), &expr, Vec::new())?;
        let checked = Checker::new(self.declared(), self.types()).outside_the_rules().formula(&expr, None)?;
        self.refuse_impossible_labels(&checked)?;
        let parameters = self.with_those_they_read(&checked.parameters);
        Ok(Formula::new(checked, parameters, text))
    }

    /// Reads what a designer typed for a parameter: a bare label, `12`, `TRUE`, `1,000 miles`,
    /// `heavy_material` or `attacker_skill - 4`. Text that names no parameter gives a
    /// [`Given::Value`], of the parameter's kind and within its range.
    pub fn setting(&self, parameter: ParameterId, text: &Place) -> Result<Setting> {
        let given = self.given(self.parameter(parameter), text).map_err(|error| error.or_at(text))?;
        Ok(Setting { parameter, given })
    }

    fn given(&self, parameter: &Parameter, text: &Place) -> Result<Given> {
        let typed = text.text().trim();
        if typed.is_empty() {
            return Err(Error::new(format!("`{}` is given no value", parameter.name))
                .remedy(format!("its default is {}", parameter.default)));
        }
        // A shell may leave the quotes that were meant for it.
        let unquoted = ['"', '\''].into_iter().find_map(|quote| {
            typed.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.contains(quote))
        });
        let formula = match (&parameter.default, &parameter.allowed) {
            (Value::Label(_), _)
                if parameter.is_dice && Unrolled::parse(unquoted.unwrap_or(typed)).is_some() =>
            {
                return parameter.admit(Value::Label(unquoted.unwrap_or(typed).into())).map(Given::Value);
            }
            (Value::Label(_), Allowed::OneOf(choices)) if !parameter.is_dice => {
                if let Some(choice) = bare_label(typed, choices).or_else(|| bare_label(unquoted?, choices)) {
                    return Ok(Given::Value(choice.clone()));
                }
                let is_expression = typed.contains(['"', '“', '(', '[']);
                let formula = self.formula(text);
                if !is_expression && !formula.as_ref().is_ok_and(|formula| formula.kind() == Kind::Label) {
                    return Err(parameter.not_a_choice(&Value::Label(typed.into()), choices));
                }
                formula?
            }
            _ if let Some(inside) = unquoted => return self.given(parameter, &text.quoting(inside)),
            (Value::Decimal(_), _) if let Some((top, bottom)) = whole_fraction(typed) => {
                return Err(Error::new(format!("`/` rounds down, so this would be {}", top / bottom))
                    .remedy(format!("for a fraction, write `{top}.0 / {bottom}`")));
            }
            (Value::Truth(_), _) => self
                .formula(text)
                .map_err(|error| error.note(format!("`{}` is `true` or `false`", parameter.name)))?,
            _ if has_thousands_commas(typed) => self.formula(&text.quoting(&typed.replace(',', "")))?,
            _ => self.formula(text)?,
        };
        if formula.parameters().is_empty() {
            let value = self.declared().labels.value(&formula.evaluate(&[])?, formula.ty());
            return parameter.admit(value).map(Given::Value);
        }
        // Its value may be out of range until the other settings are known, but not of the wrong kind.
        let fits = match (formula.kind(), parameter.default.kind()) {
            (Kind::Whole, Kind::Decimal) | (Kind::Decimal, Kind::Whole) => true,
            (Kind::Whole, Kind::Label) => parameter.is_dice,
            (given, wanted) => given == wanted,
        };
        if !fits {
            let value = Situation::new(self).evaluate(&formula)?;
            parameter.admit(value)?;
        }
        Ok(Given::Formula(formula))
    }
}

/// The choice that is spelt as `typed`, or else the only one that is apart from letter case.
fn bare_label<'a>(typed: &str, choices: &'a [Value]) -> Option<&'a Value> {
    let spelt = |same: &dyn Fn(&str) -> bool| {
        let mut found = choices.iter().filter(|choice| matches!(choice, Value::Label(label) if same(label)));
        found.next().filter(|_| found.next().is_none())
    };
    spelt(&|label| label == typed).or_else(|| spelt(&|label| label.to_lowercase() == typed.to_lowercase()))
}

/// The two sides of `1/2`, if one does not divide the other.
fn whole_fraction(typed: &str) -> Option<(u32, u32)> {
    let (top, bottom) = typed.split_once('/')?;
    let (top, bottom): (u32, u32) = (top.trim().parse().ok()?, bottom.trim().parse().ok()?);
    (top.checked_rem(bottom)? != 0).then_some((top, bottom))
}

/// Whether the text is one number, perhaps with a unit, in groups of three: `12,500.5 miles`.
fn has_thousands_commas(typed: &str) -> bool {
    let unsigned = typed.trim_start_matches(['-', '−', '+']);
    let figure = unsigned.trim_end_matches(char::is_alphabetic);
    let unit = &unsigned[figure.len()..];
    let (whole, fraction) = figure.trim_end().split_once('.').unwrap_or((figure.trim_end(), ""));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let Some((first, groups)) = whole.split_once(',') else { return false };
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && is_digits(first)
        && is_digits(fraction)
        && groups.split(',').all(|group| group.len() == 3 && is_digits(group))
        && (unit.is_empty() || Unit::named(unit).is_some())
}
