//! The names and values in a baseline, written so that a spreadsheet leaves their meaning alone.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::spreadsheet::needs_guard;

/// A spreadsheet saves a number in at most this many characters, besides its sign.
const LONGEST_NUMBER: usize = 11;

/// The spelling that Oddsmith gives a number or a truth, which a spreadsheet may have changed.
fn usual(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    match ["true", "false"].into_iter().find(|truth| truth.eq_ignore_ascii_case(text)) {
        Some(truth) => truth.into(),
        // Whole numbers stay as they are, since a seed has more digits than a decimal holds.
        None if text.parse::<u64>().is_ok() && !text.starts_with(['0', '+']) => text.into(),
        None => read_number(text).map_or(text.into(), |number| number.to_string().into()),
    }
}

/// A short number or a truth in its usual spelling goes bare, since it is read back from any other.
pub fn write_text(text: &str) -> Cow<'_, str> {
    let is_bare = match text.parse::<f64>() {
        _ if text.is_empty() || usual(text) != text => false,
        Ok(number) if number.is_finite() => text.trim_start_matches('-').len() <= LONGEST_NUMBER,
        _ => text.parse::<bool>().is_ok() || !needs_guard(text),
    };
    if is_bare { text.into() } else { format!("'{text}").into() }
}

/// Its accents are composed, as those of rules and sweeps are.
pub fn read_text(field: &str) -> Cow<'_, str> {
    let text = field.trim_start().strip_prefix('\'').map_or_else(|| usual(field), Cow::from);
    if text.is_ascii() { text } else { text.nfc().collect::<String>().into() }
}

/// Takes a decimal comma too. The checksum tells if that was a wrong guess.
pub fn read_number(text: &str) -> Option<f64> {
    let number = text.parse().or_else(|_| text.replace(',', ".").replace('−', "-").parse());
    number.ok().filter(|number: &f64| number.is_finite())
}
