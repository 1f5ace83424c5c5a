//! Reading `12`, `1_000`, `0.5`, `1e-3` and `200 yd`.

use super::token::TokenKind;
use crate::error::Error;
use crate::value::{Distance, Unit};

/// The number at the start of `text`, with its unit if it has one. Both results hold its length.
pub fn read_number(text: &str) -> Result<(TokenKind, usize), (Error, usize)> {
    let length = figure_length(text);
    let figure = text[..length].replace('_', "");
    let amount: f64 = figure.parse().unwrap_or(f64::INFINITY);
    let too_large = |what: &str, length| (Error::new(format!("this {what} is too large")), length);

    let after = text[length..].trim_start_matches(|letter: char| letter != '\n' && letter.is_whitespace());
    let word = after.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or("");
    if let Some(unit) = Unit::named(word) {
        let length = text.len() - after.len() + word.len();
        let distance = Distance::new(amount, unit).ok_or_else(|| too_large("distance", length))?;
        return Ok((TokenKind::Distance(distance), length));
    }
    let kind = match figure.parse() {
        Ok(whole) => TokenKind::Whole(whole),
        Err(_) if amount.is_finite() && figure.contains(['.', 'e', 'E']) => TokenKind::Decimal(amount),
        Err(_) => return Err(too_large("number", length)),
    };
    Ok((kind, length))
}

fn figure_length(text: &str) -> usize {
    let digits_end = |from: usize| {
        from + text[from..].bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'_').count()
    };
    // A point or an exponent belongs to the number only before a digit: `1..6` is a range.
    let part_end = |from: usize, leads: &[&str]| {
        let digits = leads.iter().find_map(|lead| text[from..].strip_prefix(lead));
        match digits {
            Some(digits) if digits.starts_with(|next: char| next.is_ascii_digit()) => {
                digits_end(text.len() - digits.len())
            }
            _ => from,
        }
    };
    part_end(part_end(digits_end(0), &["."]), &["e-", "e+", "e", "E-", "E+", "E"])
}
