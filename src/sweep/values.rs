//! Values as a sweep writes them: one, a list, or a range.

use rustc_hash::FxHashSet;

use super::document::{Content, Item};
use super::range::Range;
use super::{Assignment, Axis, Point};
use crate::error::{Error, Place, Result, nearest};
use crate::format;
use crate::lang::{Allowed, Formula, Given, Parameter, ParameterId, Rules, Setting, Situation, list_entries};
use crate::value::{Kind, Value};

/// The most values in an axis that is not one plain range.
const MAX_LISTED: usize = 500_000;

impl Assignment {
    pub(super) fn read(rules: &Rules, parameter: &Parameter, item: &Item) -> Result<Self> {
        let text = match &item.content {
            Content::Text | Content::Truth => item.place.clone(),
            Content::Number(_) => number_text(item)?,
            Content::List(items) if parameter.default.kind() == Kind::List => {
                list_text(parameter, item, items)?
            }
            Content::List(_) => {
                let cause = format!("`{}` takes one value here, not a list", parameter.name);
                return Err(
                    Error::at(&item.place, cause).remedy("to try several values, put the line under [grid]")
                );
            }
            Content::Date | Content::Table(_) => {
                return Err(item.should_be(&parameter.default.kind().to_string()));
            }
        };
        Self::typed(rules, parameter.id, &text)
    }

    pub(super) fn typed(rules: &Rules, parameter: ParameterId, text: &Place) -> Result<Self> {
        let setting = rules.setting(parameter, text).map_err(|error| error.or_at(text))?;
        Ok(Self { setting, place: text.clone() })
    }

    fn of_value(parameter: &Parameter, value: &Value) -> Result<Self> {
        let value = parameter.admit(value.clone())?;
        let place = Place::whole("--set", &value.to_string());
        Ok(Self { setting: Setting { parameter: parameter.id, given: Given::Value(value) }, place })
    }

    pub fn parameter(&self) -> ParameterId {
        self.setting.parameter
    }

    /// The parameters that its expression names.
    pub fn reads(&self) -> &[ParameterId] {
        match &self.setting.given {
            Given::Value(_) => &[],
            Given::Formula(formula) => formula.parameters(),
        }
    }
}

/// A TOML number in a form that the rules language reads, which has no `+`, exponent or radix.
fn number_text(item: &Item) -> Result<Place> {
    let number = item.number().ok_or_else(|| item.should_be("a finite number"))?;
    let text = item.place.text();
    Ok(match text.strip_prefix('+').unwrap_or(text) {
        plain if !plain.contains(char::is_alphabetic) => item.place.quoting(plain),
        _ => item.place.quoting(&number.to_string()),
    })
}

fn list_text(parameter: &Parameter, list: &Item, items: &[Item]) -> Result<Place> {
    let has_labels = matches!(&parameter.default, Value::List(entries) if entries[0].kind() == Kind::Label);
    let entry = |item: &Item| match item.content {
        Content::Text if has_labels => Ok(format!("\"{}\"", item.place.text())),
        Content::Text | Content::Truth => Ok(item.place.text().to_owned()),
        Content::Number(_) => Ok(number_text(item)?.text().to_owned()),
        _ => Err(item.should_be("a single value")),
    };
    let entries = items.iter().map(entry).collect::<Result<Vec<_>>>()?;
    Ok(list.place.quoting(&format!("[{}]", entries.join(", "))))
}

/// Several values of one parameter, which may still name consts.
#[derive(Clone, Debug)]
pub struct ValueList {
    pub parameter: ParameterId,
    pub place: Place,
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
enum Part {
    One(Assignment),
    Range(Box<Range>),
    /// The name of the parameter's table.
    EveryRow(Place),
}

/// What the values of a [`ValueList`] are worked out in: the settings that are the same in every cell.
pub struct Constants<'a> {
    pub rules: &'a Rules,
    pub situation: Situation,
    /// The parameters that differ from cell to cell.
    pub varying: Vec<ParameterId>,
}

impl ValueList {
    pub fn read(rules: &Rules, parameter: &Parameter, item: &Item) -> Result<Self> {
        let part = |item: &Item| match item.content {
            Content::Text => Part::typed(rules, parameter, &item.place),
            _ => Ok(Part::One(Assignment::read(rules, parameter, item)?)),
        };
        let parts = match &item.content {
            Content::List(items) if items.is_empty() => {
                return Err(Error::at(
                    &item.place,
                    format!("the list of values for `{}` is empty", parameter.name),
                ));
            }
            Content::List(items) => {
                refuse_commas_in_numbers(parameter, items)?;
                items.iter().map(part).collect::<Result<_>>()?
            }
            _ => vec![part(item)?],
        };
        Ok(Self { parameter: parameter.id, place: item.place.clone(), parts })
    }

    /// From the command line: `12`, `8..20` or `[1, 2, 4]`.
    pub fn typed(rules: &Rules, parameter: &Parameter, text: &Place) -> Result<Self> {
        let list = text.text().strip_prefix('[').and_then(|list| list.strip_suffix(']'));
        let parts = match list {
            Some(_) if parameter.default.number().is_some() => list_entries(text)?
                .iter()
                .map(|entry| Part::typed(rules, parameter, entry))
                .collect::<Result<_>>()?,
            Some(list) if parameter.default.kind() != Kind::List => {
                let part = |entry: &str| Part::typed(rules, parameter, &text.quoting(entry.trim()));
                labels_in(list).map(part).collect::<Result<_>>()?
            }
            _ => vec![Part::typed(rules, parameter, text).map_err(
                |error| match text.text().contains(',') {
                    true => error.note("several values go in square brackets: `[8, 10, 12]`"),
                    false => error,
                },
            )?],
        };
        Ok(Self { parameter: parameter.id, place: text.clone(), parts })
    }

    pub fn of(parameter: &Parameter, values: &[Value]) -> Result<Self> {
        if let Some(table) =
            parameter.table.as_ref().filter(|_| values.len() > 1 && values == rows_of(parameter))
        {
            let place = Place::whole("--set", table);
            return Ok(Self { parameter: parameter.id, parts: vec![Part::EveryRow(place.clone())], place });
        }
        let values = values.iter().map(|value| Assignment::of_value(parameter, value));
        let values = values.collect::<Result<Vec<_>>>()?;
        let place = match &values[..] {
            [only] => only.place.clone(),
            _ => {
                let texts = values.iter().map(|value| value.place.text());
                Place::whole("--set", &in_brackets(texts, parameter.default.kind()))
            }
        };
        Ok(Self { parameter: parameter.id, place, parts: values.into_iter().map(Part::One).collect() })
    }

    /// Its value, if it is neither a range nor several.
    pub fn single(&self) -> Option<&Assignment> {
        match &self.parts[..] {
            [Part::One(only)] => Some(only),
            _ => None,
        }
    }

    /// The parameters that its expressions name.
    pub fn reads(&self) -> Vec<ParameterId> {
        let reads = |part: &Part| match part {
            Part::One(value) => value.reads().to_vec(),
            Part::EveryRow(_) => Vec::new(),
            Part::Range(range) => [
                range.first.reads(),
                range.last.reads(),
                range.step.as_ref().map_or(&[], Formula::parameters),
            ]
            .concat(),
        };
        self.parts.iter().flat_map(reads).collect()
    }

    /// Its two ends, if it is one range with no `by`.
    pub fn ends(&self, constants: &Constants<'_>) -> Result<Option<(Value, Value)>> {
        match &self.parts[..] {
            [Part::Range(range)] if range.step.is_none() => range.ends(constants).map(Some),
            _ => Ok(None),
        }
    }

    pub fn axis(&self, constants: &Constants<'_>) -> Result<Axis> {
        let parameter = constants.rules.parameter(self.parameter);
        if let [Part::Range(range)] = &self.parts[..] {
            return range.axis(parameter, constants);
        }
        let mut points: Vec<Point> = Vec::new();
        let mut seen = FxHashSet::default();
        for part in &self.parts {
            let (place, axis) = match part {
                Part::One(one) => {
                    let value = constants.value(one)?;
                    let text = if value.kind() == Kind::Label {
                        value.to_string()
                    } else {
                        one.place.text().to_owned()
                    };
                    (&one.place, Axis::listed("", [Point { value, text }]))
                }
                Part::Range(range) => (&range.place, range.axis(parameter, constants)?),
                Part::EveryRow(place) => {
                    let point = |row: &Value| Point { value: row.clone(), text: row.to_string() };
                    (place, Axis::listed("", rows_of(parameter).iter().map(point)))
                }
            };
            if points.len() + axis.count() > MAX_LISTED {
                let cause = format!("a list is limited to {} values", format::count(MAX_LISTED));
                return Err(Error::at(place, cause).remedy("write the axis as one range"));
            }
            for point in (0..axis.count()).map(|position| axis.point(position)) {
                if !seen.insert(point.value.to_string()) {
                    let earlier =
                        points.iter().find(|earlier| earlier.value == point.value).unwrap_or(&point);
                    let cause = format!(
                        "`{}` has a duplicate value: {} is there already",
                        parameter.name, earlier.text
                    );
                    return Err(Error::at(place, cause).remedy("remove one of the two"));
                }
                points.push(point);
            }
        }
        Ok(Axis::listed(&parameter.name, points))
    }
}

/// The names that a parameter takes from a table; none if it has no table.
fn rows_of(parameter: &Parameter) -> &[Value] {
    match (&parameter.table, &parameter.allowed) {
        (Some(_), Allowed::OneOf(rows)) => rows,
        _ => &[],
    }
}

/// Splits at commas. A bare label may hold any other character, and one in double quotes a comma too.
fn labels_in(list: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_blank) = (false, true);
    list.split(move |sign: char| {
        is_quoted = if sign == '"' { is_blank && !is_quoted } else { is_quoted };
        let ends = sign == ',' && !is_quoted;
        is_blank = ends || is_blank && sign.is_whitespace();
        ends
    })
}

/// Values as `--set` takes several: `[1 mi, 3 mi]`.
pub fn in_brackets<'a>(texts: impl Iterator<Item = &'a str>, kind: Kind) -> String {
    let written = |text: &str| match kind == Kind::Label && text.contains(',') {
        true => format!("\"{text}\""),
        false => text.to_owned(),
    };
    format!("[{}]", texts.map(written).collect::<Vec<_>>().join(", "))
}

/// TOML reads `[500, 1,500]` as three numbers, and `[0,5, 1]` too. Uneven spacing gives them away.
fn refuse_commas_in_numbers(parameter: &Parameter, items: &[Item]) -> Result<()> {
    let is_tight = |pair: &[Item]| pair[1].place.span().start == pair[0].place.span().end + 1;
    let is_digits =
        |item: &Item| item.place.text().trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
    let is_split = |pair: &&[Item]| {
        let could_be_one = pair[1].place.text().len() == 3 || parameter.default.kind() == Kind::Decimal;
        is_tight(pair) && pair.iter().all(is_digits) && could_be_one
    };
    match items.windows(2).find(is_split) {
        Some(pair) if !items.windows(2).all(is_tight) => {
            Err(Error::at(&pair[0].place.through(&pair[1].place), "this could be one number or two")
                .remedy("write one number with no comma (1500, 1.5), or two with a space after the comma"))
        }
        _ => Ok(()),
    }
}

impl Part {
    fn typed(rules: &Rules, parameter: &Parameter, place: &Place) -> Result<Self> {
        let text = place.text();
        let one = || Ok(Self::One(Assignment::typed(rules, parameter.id, place)?));
        let is_spelt = |name: &str| name.to_lowercase() == text.to_lowercase();
        if parameter.table.as_deref().is_some_and(is_spelt)
            && !rows_of(parameter).iter().any(|row| is_spelt(&row.to_string()))
        {
            return Ok(Self::EveryRow(place.clone()));
        }
        if parameter.default.number().is_none() {
            return one().map_err(|error: Error| match &parameter.table {
                Some(table) if nearest(text, [&**table, "all", "every", "*"]).is_some() => {
                    error.note(format!("for every row, write \"{table}\""))
                }
                _ => error,
            });
        }
        let is_dashed = text
            .split_once(['-', '–', '—'])
            .is_some_and(|(a, b)| [a, b].iter().all(|end| end.parse::<f64>().is_ok()));
        if is_dashed || text.contains("...") || text.contains('…') {
            return Err(Error::at(place, "a range is written with two dots").remedy("write it as \"8..20\""));
        }
        let Some(dots) = text.find("..") else { return one() };
        let by = text.to_ascii_lowercase().rfind(" by ").filter(|&by| by > dots);
        let stretch = |start: usize, end: usize| {
            let offset = place.span().start;
            let stretch = Place::new(place.source(), offset + start..offset + end);
            match stretch.text().trim() {
                "" => Err(Error::at(place, "this range lacks an end")
                    .remedy("write it as \"8..20\" or \"0..100 by 5\"")),
                trimmed => Ok(stretch.quoting(trimmed)),
            }
        };
        Ok(Self::Range(Box::new(Range {
            first: Assignment::typed(rules, parameter.id, &stretch(0, dots)?)?,
            last: Assignment::typed(rules, parameter.id, &stretch(dots + 2, by.unwrap_or(text.len()))?)?,
            step: by.map(|by| rules.formula(&stretch(by + 4, text.len())?)).transpose()?,
            place: place.clone(),
        })))
    }
}

impl Constants<'_> {
    pub fn value(&self, assignment: &Assignment) -> Result<Value> {
        match &assignment.setting.given {
            Given::Value(value) => Ok(value.clone()),
            Given::Formula(formula) => {
                let parameter = self.rules.parameter(assignment.parameter());
                parameter.admit(self.evaluate(formula)?).map_err(|error| error.or_at(&assignment.place))
            }
        }
    }

    pub fn evaluate(&self, formula: &Formula) -> Result<Value> {
        if let Some(&varying) = formula.parameters().iter().find(|read| self.varying.contains(read)) {
            let name = &self.rules.parameter(varying).name;
            return Err(Error::at(
                formula.place(),
                format!("this must be a constant, but `{name}` differs from cell to cell"),
            )
            .remedy("an expression that names an axis goes under [set]"));
        }
        self.situation.evaluate(formula).map_err(|error| error.or_at(formula.place()))
    }
}
