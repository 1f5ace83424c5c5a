//! Fields of a CSV file that a spreadsheet reads as they are meant.

use crate::spreadsheet::needs_guard;

/// How a file starts. Excel reads UTF-8 only after the mark, but some scripts take it for part of the
/// first heading, so a file that is all ASCII goes without.
pub fn byte_order_mark(is_ascii: bool) -> &'static [u8] {
    if is_ascii { b"" } else { "\u{feff}".as_bytes() }
}

/// A number that reads back exactly, or nothing.
pub fn figure(number: Option<f64>) -> String {
    match number {
        Some(number) if number.fract() == 0.0 && number.abs() < 1e15 => number.to_string(),
        Some(number) => format!("{number:?}"),
        None => String::new(),
    }
}

pub fn text(text: &str) -> String {
    if needs_guard(text) { format!("'{text}") } else { text.to_owned() }
}
