//! The notation of other dice tools that is refused here, and how each is spelt instead.

use super::dice::split_die;
use super::token::{Token, TokenKind};
use crate::error::{Error, Result};

/// For what follows a die's sides, if that is none of ours.
pub fn remedy_for_modifier(modifiers: &str) -> &'static str {
    let lowered = modifiers.to_ascii_lowercase();
    match lowered.split(|letter: char| !letter.is_ascii_alphabetic()).next().unwrap_or_default() {
        "r" | "rr" | "ro" => {
            "tools differ on this: to reroll once, write `2d6ro1` or `reroll(2d6 <= 2)`; \
             to reroll until a die passes, list the faces that stand: `2d[3..6]`"
        }
        "p" => {
            "for a penetrating die, whose further rolls each count one less, write `1 + d[0..5]!` for each d6"
        }
        "cs" | "cf" | "f" | "s" | "t" => {
            "to count dice, write `count(5d10 >= 8)`; for a critical, name the roll: `let die = d20`, then `die >= 19`"
        }
        "x" | "e" | "xo" | "ie" => "to add to the same die, write `3d6!`; for new dice, `explode(3d6 == 6)`",
        "d" => "to drop the lowest, write `4d6dl1`; for a rolled number of dice, `(2d6)d6`",
        "max" | "ma" => "to cap each die, write `8 of min(d6, 5)`",
        "mi" => "for a floor on each die, write `8d6min2`",
        _ => "after the sides may come `!`, then `ro1` and `min2`, then `kh3`, `kl1`, `dh1` or `dl1`",
    }
}

/// For an unknown name that is such notation, as in `4d6-L` or `d20cs>19`.
pub fn remedy_for_word(word: &str) -> Option<&'static str> {
    match (word, split_die(word)) {
        ("L" | "l", _) => Some("to drop the lowest die, write `4d6dl1`"),
        ("H" | "h", _) => Some("to drop the highest die, write `4d6dh1`"),
        (_, Some((sides, rest))) if sides.starts_with(|first: char| first.is_ascii_digit()) => {
            Some(remedy_for_modifier(rest))
        }
        _ => None,
    }
}

/// `d{0,0,1}` and `{d6, d8}kh1`.
pub fn refuse_braces_in_dice(tokens: &[Token]) -> Result<()> {
    for [first, second, third] in tokens.array_windows() {
        if first.place.span().end != second.place.span().start {
            continue;
        }
        let starts_list = |rest: &str| {
            let after =
                rest.trim_start_matches(|letter: char| letter.is_ascii_digit() || "- ".contains(letter));
            after.len() < rest.len() && after.starts_with([',', '.', ':'])
        };
        let word = second.place.text().to_ascii_lowercase();
        let remedy = match (first.kind, second.kind) {
            (TokenKind::Word, TokenKind::Fixed("{"))
                if first.place.text().eq_ignore_ascii_case("d")
                    && starts_list(&third.place.source().text[third.place.span().start..]) =>
            {
                "a die's faces go in square brackets: `d[0, 0, 1]`, `d[2 of 0, 1..3]`"
            }
            (TokenKind::Fixed("}"), TokenKind::Word)
                if matches!(
                    word.trim_end_matches(|letter: char| letter.is_ascii_digit()),
                    "k" | "kh" | "kl" | "dh" | "dl"
                ) =>
            {
                "for the best of several dice, write `highest(pool(d6, d8), 1)`; of several sums, `max(2d6, d12)`"
            }
            _ => continue,
        };
        return Err(Error::at(&first.place.through(&second.place), "braces are not dice notation here")
            .remedy(remedy));
    }
    Ok(())
}
