//! The names and values in a baseline, written so that a spreadsheet leaves their meaning alone.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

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

/// An apostrophe guards any text that would be read as a formula, a comment, a date or another spelling.
pub fn write_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['=', '+', '-', '@']) && read_number(text).is_none();
    if is_formula
        || text.is_empty()
        || text.starts_with(['\'', '#'])
        || usual(text) != text
        || may_be_converted(text)
    {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Whether a spreadsheet may round the text, or take it for a date, a time, a fraction or money:
/// `12345678901234567`, `1/2`, `10%`, `2 May`, `SEPT2`, but not `2.5 mi` or `let x = 1`.
fn may_be_converted(text: &str) -> bool {
    if !text.contains(char::is_numeric) {
        return false;
    }
    if text.parse::<f64>().is_ok() {
        return text.trim_start_matches('-').len() > LONGEST_NUMBER;
    }
    let words: Vec<&str> = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let is_code = text.contains(['=', '_', '{', '}', '[', '"', '*', '<', '>']);
    !is_code && words.len() <= 2 && !matches!(words[..], ["mi" | "yd" | "ft" | "km" | "m"])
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
