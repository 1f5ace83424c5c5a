//! From text to tokens. A line end is dropped where the line plainly goes on.

use super::commas::refuse_commas_in_numbers;
use super::foreign_dice::refuse_braces_in_dice;
use super::hints::stray;
use super::numbers::read_number;
use super::token::{KEYWORDS, MARKS, Token, TokenKind};
use crate::error::{Error, Place, Result};

pub fn tokens(text: &Place) -> Result<Vec<Token>> {
    let (tokens, open) = Default::default();
    let mut lexer = Lexer { whole: text, at: text.span().start, tokens, open };
    while let Some(first) = lexer.rest().chars().next() {
        lexer.read(first)?;
    }
    if let Some(bracket) = lexer.open.last() {
        let bracket = closed_out_of_line(&lexer.tokens).unwrap_or(bracket);
        return Err(Error::at(bracket, format!("this `{}` is never closed", bracket.text()))
            .remedy(format!("add the missing `{}`", closer(bracket.text()))));
    }
    lexer.push(TokenKind::End, 0);
    refuse_braces_in_dice(&lexer.tokens)?;
    refuse_commas_in_numbers(&lexer.tokens)?;
    Ok(lexer.tokens)
}

/// The text of each entry of a list in square brackets, whatever it may mean.
pub fn list_entries(list: &Place) -> Result<Vec<Place>> {
    let (mut entries, mut start, mut depth) = (Vec::new(), list.span().start + 1, 0);
    for Token { kind, place } in tokens(list)? {
        if depth == 1 && matches!(kind, TokenKind::Fixed("," | "]")) {
            let entry = Place::new(list.source(), start..place.span().start);
            entries.push(entry.quoting(entry.text().trim()));
            start = place.span().end;
        }
        match kind {
            TokenKind::Fixed("(" | "[" | "{") => depth += 1,
            TokenKind::Fixed(")" | "]" | "}") => depth -= 1,
            TokenKind::End => {}
            _ if depth == 0 => return Err(Error::at(&place, "this stands after the end of the list")),
            _ => {}
        }
    }
    Ok(entries)
}

/// The first `{` whose `}` starts a line further left than its own line does. With a `}` missing,
/// that is the one left open, though counting braces blames the outermost.
fn closed_out_of_line(tokens: &[Token]) -> Option<&Place> {
    let (mut open, mut indent) = (Vec::new(), 0);
    for pair in tokens.windows(2) {
        let starts_line = pair[0].kind == TokenKind::LineEnd;
        if starts_line {
            indent = pair[1].place.span().start - pair[0].place.span().end;
        }
        match pair[1].kind {
            TokenKind::Fixed("{") => open.push((&pair[1].place, indent)),
            TokenKind::Fixed("}") => match open.pop() {
                Some((brace, own_indent)) if starts_line && indent < own_indent => return Some(brace),
                _ => {}
            },
            _ => {}
        }
    }
    None
}

struct Lexer<'a> {
    whole: &'a Place,
    /// An offset in the source, not in `whole`.
    at: usize,
    tokens: Vec<Token>,
    /// The brackets not yet closed, outermost first.
    open: Vec<Place>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.whole.source().text[self.at..self.whole.span().end]
    }

    fn place(&self, length: usize) -> Place {
        Place::new(self.whole.source(), self.at..self.at + length)
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        self.tokens.push(Token { kind, place: self.place(length) });
        self.at += length;
    }

    fn read(&mut self, first: char) -> Result<()> {
        let rest = self.rest();
        let digit_follows = rest[first.len_utf8()..].starts_with(|next: char| next.is_ascii_digit());
        match first {
            '\n' if !self.line_goes_on() => self.push(TokenKind::LineEnd, 1),
            '#' => self.comment(),
            '"' => self.label()?,
            '0'..='9' => self.number()?,
            '.' if digit_follows => self.number()?,
            '\u{200b}'..='\u{200f}' | '\u{feff}' => self.at += first.len_utf8(),
            _ if first.is_whitespace() => self.at += first.len_utf8(),
            _ if first.is_alphabetic() || first == '_' => self.word(),
            _ => self.mark(first)?,
        }
        Ok(())
    }

    fn line_goes_on(&self) -> bool {
        let in_brackets = self.open.last().is_some_and(|bracket| bracket.text() != "{");
        const OPERATORS: &str = "+ - * / < <= > >= == != = += -= , .. and or not in";
        let after_operator = self.tokens.last().is_some_and(
            |last| matches!(last.kind, TokenKind::Fixed(mark) if OPERATORS.split(' ').any(|operator| operator == mark)),
        );
        in_brackets || after_operator
    }

    fn comment(&mut self) {
        let rest = self.rest();
        let length = rest.find('\n').unwrap_or(rest.len());
        let starts_line = self.tokens.last().is_none_or(|token| token.kind == TokenKind::LineEnd);
        // A row of hashes is a ruled line, not a doc.
        if starts_line && rest.starts_with("##") && !rest.starts_with("###") {
            self.push(TokenKind::Doc, length);
        } else {
            self.at += length;
        }
    }

    fn label(&mut self) -> Result<()> {
        let inside = &self.rest()[1..];
        let length = inside.find(['"', '\n']).unwrap_or(inside.len());
        if !inside[length..].starts_with('"') {
            let remedy = if inside[..length].contains(['“', '”']) {
                "end it with a straight quote (\"), not a curly one"
            } else {
                "end it with \" on the same line"
            };
            return Err(Error::at(&self.place(length + 1), "this label has no closing quote").remedy(remedy));
        }
        if inside[..length].trim().is_empty() {
            return Err(Error::at(&self.place(length + 2), "a label cannot be empty")
                .remedy("give it a name, such as \"none\""));
        }
        self.push(TokenKind::Label, length + 2);
        Ok(())
    }

    fn number(&mut self) -> Result<()> {
        let (kind, length) =
            read_number(self.rest()).map_err(|(error, length)| error.or_at(&self.place(length)))?;
        self.push(kind, length);
        Ok(())
    }

    fn word(&mut self) {
        let rest = self.rest();
        let in_word = |letter: char| {
            letter.is_alphanumeric()
                || letter == '_'
                || unicode_normalization::char::is_combining_mark(letter)
        };
        let length = rest.find(|letter| !in_word(letter)).unwrap_or(rest.len());
        let keyword = KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(&rest[..length]));
        // No statement starts with one of these, so it carries on the line above.
        if matches!(keyword, Some("else" | "and" | "or")) {
            while self
                .tokens
                .pop_if(|token| matches!(token.kind, TokenKind::LineEnd | TokenKind::Doc))
                .is_some()
            {}
        }
        self.push(keyword.map_or(TokenKind::Word, TokenKind::Fixed), length);
    }

    fn mark(&mut self, first: char) -> Result<()> {
        let rest = self.rest();
        // In `d6!==6` the `!` belongs to the die.
        let found = if rest.starts_with("!==") {
            Some(("!", "!"))
        } else {
            MARKS.into_iter().find(|(spelling, _)| rest.starts_with(spelling))
        };
        let Some((spelling, mark)) = found else {
            return Err(stray(first).or_at(&self.place(first.len_utf8())));
        };
        let place = self.place(spelling.len());
        match mark {
            "(" | "[" | "{" => self.open.push(place),
            ")" | "]" | "}" => self.close(&place)?,
            _ => {}
        }
        self.push(TokenKind::Fixed(mark), spelling.len());
        Ok(())
    }

    fn close(&mut self, bracket: &Place) -> Result<()> {
        match self.open.pop() {
            Some(opener) if closer(opener.text()) == bracket.text() => Ok(()),
            Some(opener) => Err(Error::at(&opener, format!("this `{}` is never closed", opener.text()))
                .remedy(format!(
                    "add `{}` before the `{}` on line {}",
                    closer(opener.text()),
                    bracket.text(),
                    bracket.line()
                ))),
            None => Err(Error::at(bracket, format!("this `{}` closes nothing", bracket.text()))
                .remedy("remove it, or add the bracket that opens it")),
        }
    }
}

fn closer(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}
