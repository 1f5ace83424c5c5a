//! The words and marks of a rules file.

use crate::error::Place;
use crate::value::Distance;

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Whole(i64),
    Decimal(f64),
    Distance(Distance),
    /// A name, or part of a dice expression such as `d6kh3`.
    Word,
    /// Quotes included.
    Label,
    /// A `##` line.
    Doc,
    /// A keyword or a mark, in its usual spelling.
    Fixed(&'static str),
    LineEnd,
    End,
}

pub const KEYWORDS: [&str; 20] = [
    "use", "const", "input", "fn", "contest", "let", "if", "else", "while", "for", "in", "break", "continue",
    "return", "measure", "and", "or", "not", "true", "false",
];

/// Each way to type a mark, and the mark that it is. A spelling stands before its prefixes.
pub const MARKS: [(&str, &str); 37] = [
    ("..", ".."),
    ("==", "=="),
    ("!=", "!="),
    ("<=", "<="),
    (">=", ">="),
    ("+=", "+="),
    ("-=", "-="),
    ("−=", "-="),
    ("≠", "!="),
    ("≤", "<="),
    ("≥", ">="),
    ("−", "-"),
    ("–", "-"),
    ("—", "-"),
    ("\u{2010}", "-"),
    ("\u{2011}", "-"),
    ("×", "*"),
    ("÷", "/"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("<", "<"),
    (">", ">"),
    ("=", "="),
    ("!", "!"),
    ("%", "%"),
    (",", ","),
    (".", "."),
    (":", ":"),
    (";", ";"),
    ("(", "("),
    (")", ")"),
    ("[", "["),
    ("]", "]"),
    ("{", "{"),
    ("}", "}"),
];
