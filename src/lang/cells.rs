//! The cells of a spreadsheet's column as values of one kind.

use crate::error::Result;
use crate::spreadsheet::Cell;
use crate::value::{Distance, Unit, Unrolled, Value};

/// What a cell holds, by itself.
enum Content {
    Plain(Value),
    Dice(Unrolled),
    Word,
}

/// A column's values, without its blanks.
pub struct Cells {
    pub values: Vec<Value>,
    /// Whether the values are labels that spell dice.
    pub are_dice: bool,
    /// The row of each value.
    pub rows: Vec<usize>,
}

impl Cells {
    /// Makes `8.0` the whole number 8, if all are such.
    pub fn drop_empty_decimals(&mut self) {
        let whole = |value: &Value| match *value {
            Value::Decimal(number) if f64::from(number as i32) == number => Some(Value::Whole(number as i32)),
            _ => None,
        };
        if let Some(values) = self.values.iter().map(whole).collect() {
            self.values = values;
        }
    }
}

/// Designers mark "none" with a dash.
fn is_blank(text: &str) -> bool {
    matches!(text, "" | "-" | "–" | "—")
}

fn number(text: &str) -> Option<Value> {
    let is_figure = text.contains(|letter: char| letter.is_ascii_digit())
        && text.chars().all(|letter| letter.is_ascii_digit() || "+-.eE".contains(letter));
    let decimal =
        || text.parse().ok().filter(|number: &f64| is_figure && number.is_finite()).map(Value::Decimal);
    text.parse().ok().map(Value::Whole).or_else(decimal)
}

/// `3`, `0.5`, `1/4` or `1 1/2`.
fn amount(text: &str) -> Option<Value> {
    let Some((top, bottom)) = text.split_once('/') else { return number(text) };
    let (whole, top) = top.trim().split_once(' ').unwrap_or(("0", top.trim()));
    let [whole, top, bottom] =
        [whole, top, bottom.trim()].map(|part| part.parse::<i32>().ok().map(f64::from));
    let (whole, share) = (whole?, top? / bottom.filter(|&bottom| bottom > 0.0)?);
    Some(Value::Decimal(if whole < 0.0 { whole - share } else { whole + share }))
}

fn content(text: &str) -> Content {
    let text = text.to_lowercase();
    let distance = || {
        let text = text.strip_suffix('.').unwrap_or(&text);
        let figure = text.trim_end_matches(char::is_alphabetic);
        Distance::new(amount(figure.trim_end())?.number()?, Unit::named(&text[figure.len()..])?)
            .map(Value::Distance)
    };
    let share = || Some(Value::Decimal(number(text.strip_suffix('%')?.trim_end())?.number()? / 100.0));
    // A wargame's target number, `4+`.
    let target = || text.strip_suffix('+')?.parse().ok().map(Value::Whole);
    let plain = match text.as_str() {
        "yes" | "true" => Some(Value::Truth(true)),
        "no" | "false" => Some(Value::Truth(false)),
        _ => amount(&text).or_else(share).or_else(distance).or_else(target),
    };
    let dice = || Unrolled::parse(&text).filter(|dice| !dice.terms.is_empty()).map(Content::Dice);
    plain.map(Content::Plain).or_else(dice).unwrap_or(Content::Word)
}

/// A column is of labels if most of its cells are words.
pub fn read_column<'a>(cells: impl Iterator<Item = &'a Cell>, heading: &str) -> Result<Cells> {
    let mut filled = Vec::new();
    for (row, cell) in cells.enumerate() {
        let text = cell.text()?;
        if !is_blank(text) {
            filled.push((row, cell, text, content(text)));
        }
    }
    let count = |is: fn(&Content) -> bool| filled.iter().filter(|(.., content)| is(content)).count();
    let has_labels = 2 * count(|content| matches!(content, Content::Word)) > filled.len();
    let has_truths = 2 * count(|content| matches!(content, Content::Plain(Value::Truth(_)))) >= filled.len();
    let are_dice = !has_labels && count(|content| matches!(content, Content::Dice(_))) > 0;
    let has_distances = count(|content| matches!(content, Content::Plain(Value::Distance(_)))) > 0;
    let has_decimals = count(|content| matches!(content, Content::Plain(Value::Decimal(_)))) > 0;
    let (holds, example) = match () {
        () if has_truths => ("yes or no", "`yes` or `no`"),
        () if are_dice => ("dice", "dice such as `2d6+3`, or a whole number"),
        () if has_distances => ("distances", "a number with its unit, such as `30 ft`"),
        () => ("numbers", "a number such as `12`, `+5`, `1/4` or `25%`"),
    };
    let value = |(_, cell, text, content): &(usize, &Cell, &str, Content)| {
        Ok(match (content, holds) {
            _ if has_labels => Value::Label((*text).into()),
            (Content::Plain(truth @ Value::Truth(_)), "yes or no") => truth.clone(),
            (Content::Dice(dice), "dice") => Value::Label(dice.to_string().into()),
            (Content::Plain(Value::Whole(number)), "dice") => Value::Label(number.to_string().into()),
            (Content::Plain(distance @ Value::Distance(_)), "distances") => distance.clone(),
            (Content::Plain(Value::Whole(0)), "distances") => Value::Distance(Distance(0)),
            (Content::Plain(Value::Whole(number)), "numbers") if has_decimals => {
                Value::Decimal((*number).into())
            }
            (Content::Plain(number @ (Value::Whole(_) | Value::Decimal(_))), "numbers") => number.clone(),
            _ => {
                return Err(cell
                    .error(format!("`{text}` is in the column {heading}, which holds {holds}"))
                    .remedy(format!("write {example}, or leave the cell blank")));
            }
        })
    };
    let values = filled.iter().map(value).collect::<Result<_>>()?;
    Ok(Cells { values, are_dice, rows: filled.iter().map(|(row, ..)| *row).collect() })
}
