//! Remedies for the slips that people make, often from the habits of other languages.

use super::dice::is_die;
use super::token::{Token, TokenKind};
use crate::error::{Error, Place, nearest};

/// For a token that cannot stand between `last` and `next`.
pub fn for_unexpected(last: &Token, found: &Token, next: &Token) -> Option<&'static str> {
    let is_number = |token: &Token| {
        matches!(token.kind, TokenKind::Whole(_) | TokenKind::Decimal(_) | TokenKind::Distance(_))
    };
    let word = found.place.text().to_lowercase();
    let follows = |mark| last.kind == TokenKind::Fixed(mark);
    Some(match found.kind {
        TokenKind::Fixed("=") if matches!(next.kind, TokenKind::Fixed("<" | ">")) => {
            "the `=` comes last: `>=`, `<=`"
        }
        TokenKind::Fixed(">") if follows("<") => "write `!=`",
        TokenKind::Fixed("(") if is_number(last) || follows(")") => "to multiply, use `*`",
        TokenKind::Fixed("(") if last.kind == TokenKind::Word => {
            "a function stands before what it works on: `draw(cards)`, `len(party)`"
        }
        TokenKind::Fixed("{") if last.kind == TokenKind::Word && next.kind == TokenKind::Word => {
            "to give a piece more fields, write `foe with { slots: 2 }`"
        }
        TokenKind::Fixed(",") => "give one value here; a list goes in square brackets",
        TokenKind::Fixed(":") => "a block goes in braces: `if hit { … }`",
        TokenKind::Fixed("=") => "to compare, write `==`",
        TokenKind::Fixed("!") => "write `not`; a `!` goes straight after a die, as in `d6!`",
        TokenKind::Fixed("%") => {
            "there is no `%`: write `d100 <= 35` for a chance of 35%, or `mod(a, b)` for a remainder"
        }
        TokenKind::Fixed("..") => "a range goes in square brackets, as in `x in [1..3]`",
        TokenKind::Fixed("/") if next.kind != TokenKind::Fixed("=") => "a comment starts with `#`",
        TokenKind::Fixed("*") if last.kind == TokenKind::LineEnd => {
            "to carry a line on, end the line above with the operator"
        }
        TokenKind::Fixed("use" | "const" | "input" | "fn" | "contest") => {
            "a declaration stands outside every contest and function; inside one, use `let`"
        }
        TokenKind::Word => match word.as_str() {
            "elif" | "elsif" | "elseif" => "write `else if`",
            "then" | "do" => "leave it out: a block goes in braces, as in `if hit { … }`",
            "to" => "a range is written with two dots: `1..6`",
            "of" => "put brackets around the count: `(n + 1) of d6`",
            "from" => {
                "a row of a table is declared as in `input foe in bestiary`, and a card is taken with `draw(cards)`"
            }
            _ if last.kind == TokenKind::Word
                && matches!(last.place.text(), "draw" | "roll" | "reshuffle") =>
            {
                "a function takes its values in brackets: `draw(cards)`, `roll(foe.damage)`"
            }
            "drop" | "keep"
                if is_die(last.place.text().trim_start_matches(|digit: char| digit.is_ascii_digit())) =>
            {
                "write `4d6kh3` to keep the three highest, `2d20kl1` the lowest, or `4d6dl1` to drop the lowest"
            }
            "x" => "to multiply, use `*`",
            "is" | "vs" | "equals" => "to compare, write `==`, `>=` or the like",
            _ if is_die(&word) => {
                "write dice with no space, and a computed count in brackets: `3d6`, `(n)d6`"
            }
            _ if is_number(last) => "the units are ft, yd, mi, m and km; to multiply, use `*`",
            _ if last.kind == TokenKind::Word => "a name is one word: join its parts with `_`",
            _ => return None,
        },
        _ if is_number(last) && is_number(found) => "a number has no spaces in it: write `1000` or `1_000`",
        _ => return None,
    })
}

/// For a character that is no part of the language.
pub fn stray(letter: char) -> Error {
    let shown =
        if letter.is_ascii_graphic() { letter.to_string() } else { letter.escape_debug().to_string() };
    let unknown = Error::new(format!("`{shown}` has no meaning here"));
    match letter {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => Error::new("curly quotes cannot mark a label")
            .remedy("type straight quotes (\"); word processors curl them by themselves"),
        '\'' => Error::new("single quotes cannot mark a label").remedy("use double quotes: \"won\""),
        '&' => unknown.remedy("write `and`"),
        '|' => unknown.remedy("write `or`"),
        '?' => unknown.remedy("to choose a value, write `if hit { 2 } else { 0 }`"),
        '^' | '²' => unknown.remedy("write `power(x, 2)`"),
        '½' => unknown.remedy("write `0.5`"),
        '\\' => unknown.remedy("if a word processor saved this file, save it again as plain text"),
        _ if letter.is_numeric() => unknown.remedy("write numbers with the plain digits 0 to 9"),
        _ => unknown.remedy("remove it, or start a comment with `#`"),
    }
}

pub fn unknown_statement(word: &Place) -> Error {
    let remedy = match nearest(word.text(), ["let", "if", "else if", "while", "for", "return", "measure"]) {
        _ if matches!(word.text(), "table" | "deck" | "player") => {
            format!("a {} is declared outside every contest and function", word.text())
        }
        Some(keyword) => format!("did you mean `{keyword}`?"),
        None => "a statement starts with `let`, `if`, `while`, `for`, `return` or `measure`".to_owned(),
    };
    Error::at(word, format!("no statement starts with `{}`", word.text())).remedy(remedy)
}

pub fn unknown_declaration(word: &Place) -> Error {
    let remedy = match nearest(word.text(), ["use", "const", "input", "fn", "contest", "table", "deck", "player", "replace"]) {
        _ if word.text() == "bag" => "a bag is declared as a `deck`".to_owned(),
        Some(keyword) => format!("did you mean `{keyword}`?"),
        None => "start the line with `const`, `input`, `table`, `deck`, `fn`, `contest` or `use`, or move it into a contest"
            .to_owned(),
    };
    Error::at(word, format!("expected a declaration, but found `{}`", word.text())).remedy(remedy)
}
