//! One cell, and what may be wrong with it.

use std::fmt::Display;
use std::sync::Arc;

use super::location::{Location, letters};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub struct Cell {
    text: String,
    fault: Option<Fault>,
    location: Location,
}

/// Why a cell's text cannot be taken for what the designer meant.
#[derive(Clone, Debug)]
pub(super) enum Fault {
    Date,
    /// The number if its mark parts the thousands, and if it starts the decimals.
    TwoReadings(Arc<[String; 2]>),
    FormulaFailed,
    FormulaNotWorkedOut,
    NotUtf8,
    /// The field, and a further column whose heading gives it.
    SharedField(Arc<str>, u32),
}

impl Cell {
    pub(super) fn new(text: String, fault: Option<Fault>, location: Location) -> Self {
        Self { text, fault, location }
    }

    /// Empty for a blank. White space is single spaces between words, accents are composed, and a
    /// number has a decimal point and no marks between thousands. Letter case is as written.
    pub fn text(&self) -> Result<&str> {
        let text = &self.text;
        let (cause, remedy) = match &self.fault {
            None => return Ok(text),
            Some(Fault::Date) => (
                format!(
                    "`{text}` is a date or a time, which a spreadsheet makes of entries such as `1/4` and `1-3`"
                ),
                "format the column as text and type the entry again, or write a fraction as a decimal"
                    .to_owned(),
            ),
            Some(Fault::TwoReadings(readings)) => {
                let [thousands, decimals] = &**readings;
                (
                    format!("`{text}` may mean {thousands} or {decimals}"),
                    format!("write `{thousands}` with no mark, or give the decimals a digit more or fewer"),
                )
            }
            Some(Fault::FormulaFailed) => {
                (format!("its formula gave the error `{text}`"), "mend the formula".to_owned())
            }
            Some(Fault::FormulaNotWorkedOut) => (
                "the file holds no value for its formula".to_owned(),
                "open the file in a spreadsheet program, and save it again".to_owned(),
            ),
            Some(Fault::NotUtf8) => {
                (format!("`{text}` is not UTF-8 text"), "save the file again as \"CSV UTF-8\"".to_owned())
            }
            Some(Fault::SharedField(field, other)) => (
                format!("the headings of this column and of column {} both give `{field}`", letters(*other)),
                "rename one of the two".to_owned(),
            ),
        };
        Err(self.error(cause).remedy(remedy))
    }

    /// The text, also of a cell that has a fault.
    pub fn written(&self) -> &str {
        &self.text
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    /// An error whose cause starts with the cell's location.
    pub fn error(&self, cause: impl Display) -> Error {
        self.location.error(cause)
    }
}
