//! What the readers of .xlsx and .ods have in common.

use std::fmt::Display;

use calamine::{Data, Sheet};

use super::cell::Fault;
use super::grid::{Content, Grid};
use super::numbers;
use crate::error::{Error, Result};

pub trait Workbook {
    fn sheets(&self) -> Vec<Sheet>;
    fn is_filled(&mut self, sheet: &str) -> Result<bool>;
    fn grid(&mut self, sheet: &str) -> Result<Grid>;
}

pub fn content(value: &Data, is_percentage: bool) -> Content {
    let number = |number: f64| match is_percentage {
        true => Content::Stored(numbers::of_float(number * 100.0) + "%"),
        false => Content::Stored(numbers::of_float(number)),
    };
    match value {
        Data::Empty => Content::of_text(""),
        Data::String(text) => Content::of_text(text),
        Data::Int(whole) => number(*whole as f64),
        Data::Float(float) => number(*float),
        Data::Bool(truth) => Content::Stored(truth.to_string().to_uppercase()),
        Data::DateTime(moment) => {
            let text = moment.as_datetime().map_or_else(|| moment.to_string(), |moment| moment.to_string());
            Content::Faulty(text.trim_end_matches(" 00:00:00").to_owned(), Fault::Date)
        }
        Data::DateTimeIso(text) | Data::DurationIso(text) => Content::Faulty(text.clone(), Fault::Date),
        Data::Error(error) => Content::Faulty(error.to_string(), Fault::FormulaFailed),
    }
}

/// A formula with no value beside it, as a script writes them.
pub fn bare_formula() -> Content {
    Content::Faulty("=".to_owned(), Fault::FormulaNotWorkedOut)
}

pub fn unreadable(file: &str, cause: impl Display) -> Error {
    Error::new(format!("cannot read {file} as a workbook: {cause}"))
        .remedy("save it again as .xlsx, .ods or CSV, with no password")
}

pub fn too_large(file: &str, limit: &str) -> Error {
    Error::new(format!("{file} unpacks to more than the limit of {limit}"))
        .remedy("save only the sheet that the rules use, as CSV")
}
