//! From text to tokens. A line end is dropped where the line plainly goes on.

use super::numbers::read_number;
use super::token::{KEYWORDS, MARKS, Token, TokenKind};
use crate::error::{Error, Place, Result};

pub fn tokens(text: &Place) -> Result<Vec<Token>> {
    let mut lexer = Lexer { whole: text, at: text.span().start, tokens: Vec::new(), open: Vec::new() };
    while let Some(first) = lexer.rest().chars().next() {
        lexer.read(first)?;
    }
    if let Some(bracket) = lexer.open.last() {
        return Err(Error::at(bracket, format!("this `{}` is never closed", bracket.text()))
            .remedy(format!("add the missing `{}`", closer(bracket.text()))));
    }
    lexer.push(TokenKind::End, 0);
    Ok(lexer.tokens)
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
            '\u{200b}' | '\u{feff}' => self.at += first.len_utf8(),
            _ if first.is_whitespace() => self.at += first.len_utf8(),
            _ if first.is_alphabetic() || first == '_' => self.word(),
            _ => self.mark(first)?,
        }
        Ok(())
    }

    fn line_goes_on(&self) -> bool {
        let in_brackets = self.open.last().is_some_and(|bracket| bracket.text() != "{");
        let after_operator = matches!(
            self.tokens.last().map(|token| token.kind),
            Some(TokenKind::Fixed(
                "+" | "-"
                    | "*"
                    | "/"
                    | "<"
                    | "<="
                    | ">"
                    | ">="
                    | "=="
                    | "!="
                    | "="
                    | "+="
                    | "-="
                    | ","
                    | ".."
                    | "and"
                    | "or"
                    | "not"
                    | "in"
            ))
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
        self.refuse_comma_in_number()
    }

    /// `1,000` and `1,5 mi` would quietly read as two values. `[100,200]` is left as two.
    fn refuse_comma_in_number(&self) -> Result<()> {
        let [.., before, comma, after] = self.tokens.as_slice() else { return Ok(()) };
        let unspaced = before.place.span().end + 1 == after.place.span().start;
        if !(matches!(before.kind, TokenKind::Whole(_)) && comma.kind == TokenKind::Fixed(",") && unspaced) {
            return Ok(());
        }
        let digits = after.place.text().bytes().take_while(u8::is_ascii_digit).count();
        let in_spaced_list = || {
            self.open.last().filter(|bracket| bracket.text() == "[").is_some_and(|bracket| {
                let list = bracket.source().text[bracket.span().start..].chars().take(200);
                list.take_while(|&letter| letter != ']').collect::<String>().contains(", ")
            })
        };
        let is_thousands = digits == 3 && (after.place.text().starts_with('0') || in_spaced_list());
        let outside_brackets = self.open.is_empty();
        if !(is_thousands || outside_brackets || matches!(after.kind, TokenKind::Distance(_))) {
            return Ok(());
        }
        let (left, right) = (before.place.text(), after.place.text());
        let one = if digits == 3 { format!("{left}_{right}") } else { format!("{left}.{right}") };
        Err(Error::at(
            &before.place.through(&after.place),
            "this comma could be inside one number or between two",
        )
        .remedy(format!("write `{one}` for one number, or `{left}, {right}` for two")))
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
        // In `d6!==6` the die explodes and is then compared.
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

fn stray(letter: char) -> Error {
    let unknown = Error::new(format!("`{}` has no meaning here", letter.escape_debug()));
    match letter {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => Error::new("curly quotes cannot mark a label")
            .remedy("type straight quotes (\"); word processors curl them by themselves"),
        '\'' => Error::new("single quotes cannot mark a label").remedy("use double quotes: \"won\""),
        '&' => unknown.remedy("write `and`"),
        '|' => unknown.remedy("write `or`"),
        ':' => unknown.remedy("a block goes in braces: `if hit { … }`"),
        '½' => unknown.remedy("write `0.5`"),
        _ => unknown.remedy("remove it, or start a comment with `#`"),
    }
}
