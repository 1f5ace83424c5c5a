//! Commas that may be inside a number: `1,000` and `1,5 mi` would quietly read as two values.

use super::token::{Token, TokenKind};
use crate::error::{Error, Result};

/// The commas directly inside one pair of brackets.
#[derive(Default)]
struct Commas<'a> {
    is_list: bool,
    /// Whether one has a space after it, which makes one with none stand out.
    has_spaced: bool,
    /// The numbers around the first that might be inside a number.
    tight: Option<(&'a Token, &'a Token)>,
}

/// The brackets among the tokens match. `[100,200]` and `max(1,2)` are left as two values.
pub fn refuse_commas_in_numbers(tokens: &[Token]) -> Result<()> {
    let mut open: Vec<Option<Commas>> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Fixed("{") => open.push(None),
            TokenKind::Fixed(bracket @ ("(" | "[")) => {
                open.push(Some(Commas { is_list: bracket == "[", ..Commas::default() }));
            }
            TokenKind::Fixed(")" | "]" | "}") => {
                if let Some(Commas { has_spaced: true, tight: Some((left, right)), .. }) =
                    open.pop().flatten()
                {
                    return Err(ambiguous(left, right));
                }
            }
            TokenKind::Fixed(",") if at > 0 => {
                note(&tokens[at - 1], &tokens[at + 1], open.last_mut().and_then(Option::as_mut))?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Takes in the comma between two tokens.
fn note<'a>(left: &'a Token, right: &'a Token, commas: Option<&mut Commas<'a>>) -> Result<()> {
    let gap = &left.place.source().text[left.place.span().end..right.place.span().start];
    let could_be_inside = matches!(left.kind, TokenKind::Whole(_)) && gap == "," && digits(right) > 0;
    let is_unlikely_pair = matches!(right.kind, TokenKind::Distance(_))
        || (digits(right) == 3 && right.place.text().starts_with('0'));
    match commas {
        Some(commas) if !could_be_inside => commas.has_spaced |= gap.ends_with(' ') && !gap.contains('\n'),
        _ if could_be_inside && (commas.is_none() || is_unlikely_pair) => return Err(ambiguous(left, right)),
        Some(commas) if commas.is_list || digits(right) == 3 => {
            commas.tight = commas.tight.or(Some((left, right)))
        }
        _ => {}
    }
    Ok(())
}

fn digits(token: &Token) -> usize {
    token.place.text().bytes().take_while(u8::is_ascii_digit).count()
}

fn ambiguous(left: &Token, right: &Token) -> Error {
    let (first, second) = (left.place.text(), right.place.text());
    let mark = if digits(right) == 3 { '_' } else { '.' };
    Error::at(&left.place.through(&right.place), "this comma could be inside one number or between two")
        .remedy(format!("for one number write `{first}{mark}{second}`; for two, put a space after the comma"))
}
