//! The parser's state, and its ways to take tokens. The grammar stands above each of `declarations`,
//! `statements`, `expressions` and `dice`.

use rustc_hash::FxHashSet;

use super::ast::{Doc, Expr, File, Function, Name, Statement, StatementKind};
use super::dice::is_die;
use super::hints::for_unexpected;
use super::lexer::tokens;
use super::token::{Token, TokenKind};
use crate::error::{Error, Place, Result};

pub const MAX_NESTING: usize = 64;

pub fn parse_file(text: &Place) -> Result<File> {
    let mut parser = Parser::new(text)?;
    let mut file = File::default();
    loop {
        let doc = parser.doc();
        if parser.peek().kind == TokenKind::End {
            return Ok(file);
        }
        parser.declaration(doc, &mut file)?;
        parser.end_of_line()?;
    }
}

pub fn parse_expression(text: &Place) -> Result<Expr> {
    Parser::new(text)?.only_expression()
}

/// A contest that only measures the expression in `text`.
pub fn parse_as_contest(text: &Place, name: &str, measure: &str) -> Result<Function> {
    let mut parser = Parser::new(text)?;
    let kind = StatementKind::Measure(Place::whole("", measure), parser.only_expression()?);
    let body = vec![Statement { kind, doc: Doc::default(), place: text.clone() }];
    let name = Place::whole("", name);
    Ok(Function { name, doc: Doc::default(), parameters: Vec::new(), body, assigned: parser.assigned })
}

pub(super) struct Parser {
    /// Ends with [`TokenKind::End`], which is never passed.
    tokens: Vec<Token>,
    at: usize,
    nesting: usize,
    pub(super) assigned: FxHashSet<String>,
    /// The names that this declaration has bound. With `d` among them, `d[0]` is an entry and not a die.
    pub(super) bound: FxHashSet<String>,
    /// Whether this is a parameter's default, where an `in` outside brackets starts its limits.
    pub(super) in_default: bool,
    /// Whether the innermost call is one whose comparison can only be a test of each die.
    pub(super) tests_each_die: bool,
}

impl Parser {
    fn new(text: &Place) -> Result<Self> {
        Ok(Self {
            tokens: tokens(text)?,
            at: 0,
            nesting: 0,
            assigned: FxHashSet::default(),
            bound: FxHashSet::default(),
            in_default: false,
            tests_each_die: false,
        })
    }

    fn only_expression(&mut self) -> Result<Expr> {
        self.skip_line_ends();
        let expr = self.expression()?;
        self.skip_line_ends();
        if self.peek().kind == TokenKind::End {
            Ok(expr)
        } else {
            Err(self.expected("the end of the expression"))
        }
    }

    pub(super) fn peek(&self) -> &Token {
        &self.tokens[self.at]
    }

    pub(super) fn peek_second(&self) -> &Token {
        self.tokens.get(self.at + 1).unwrap_or(self.peek())
    }

    /// The place of the last token taken.
    pub(super) fn last(&self) -> &Place {
        &self.tokens[self.at.saturating_sub(1)].place
    }

    pub(super) fn take(&mut self) -> Token {
        let token = self.peek().clone();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        token
    }

    pub(super) fn sees(&self, fixed: &'static str) -> bool {
        self.peek().kind == TokenKind::Fixed(fixed)
    }

    /// For a word that means something only in one place, and is free to be a name.
    pub(super) fn sees_word(&self, word: &str) -> bool {
        self.peek().kind == TokenKind::Word && self.peek().place.text().eq_ignore_ascii_case(word)
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let seen = self.sees_word(word);
        self.at += usize::from(seen);
        seen
    }

    /// The tokens not yet taken.
    pub(super) fn rest(&self) -> &[Token] {
        &self.tokens[self.at..]
    }

    pub(super) fn eat(&mut self, fixed: &'static str) -> bool {
        let seen = self.sees(fixed);
        self.at += usize::from(seen);
        seen
    }

    pub(super) fn expect(&mut self, fixed: &'static str) -> Result<()> {
        if self.eat(fixed) { Ok(()) } else { Err(self.expected(&format!("`{fixed}`"))) }
    }

    pub(super) fn expected(&self, wanted: &str) -> Error {
        let Token { kind, place } = self.peek();
        if matches!(kind, TokenKind::End | TokenKind::LineEnd) {
            return Error::at(self.last(), format!("expected {wanted} after this"));
        }
        let error = Error::at(place, format!("expected {wanted}, but found `{}`", place.text()));
        match for_unexpected(&self.tokens[self.at.saturating_sub(1)], self.peek(), self.peek_second()) {
            Some(remedy) => error.remedy(remedy),
            None => error,
        }
    }

    /// The `=` after a name that is being given a value, as in `example`.
    pub(super) fn equals(&mut self, example: &str) -> Result<()> {
        self.expect("=")
            .map_err(|error| error.or_remedy(format!("give a name and a value, as in `{example}`")))
    }

    pub(super) fn sees_limits(&self) -> bool {
        self.in_default && self.nesting == 0 && self.sees("in")
    }

    /// Runs `inner` one level deeper.
    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return Err(Error::at(self.last(), format!("this is nested more than {MAX_NESTING} deep"))
                .remedy("give the inner parts names with `let`"));
        }
        self.nesting += 1;
        let result = inner(self);
        self.nesting -= 1;
        result
    }

    /// Items with commas between, up to and including `closer`.
    pub(super) fn listed<T>(
        &mut self,
        closer: &'static str,
        item: fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.nested(|parser| {
            let mut items = Vec::new();
            while !parser.eat(closer) {
                items.push(item(parser)?);
                if !parser.eat(",") && !parser.sees(closer) {
                    return Err(parser.expected(&format!("`,` or `{closer}`")));
                }
            }
            Ok(items)
        })
    }

    pub(super) fn separated<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn skip_line_ends(&mut self) {
        while matches!(self.peek().kind, TokenKind::LineEnd | TokenKind::Fixed(";")) {
            self.take();
        }
    }

    pub(super) fn at_end_of_line(&self) -> bool {
        matches!(self.peek().kind, TokenKind::LineEnd | TokenKind::End | TokenKind::Fixed(";" | "}"))
    }

    pub(super) fn end_of_line(&self) -> Result<()> {
        if self.at_end_of_line() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// Skips to the next declaration or statement. An assumption runs on over the lines after it.
    pub(super) fn doc(&mut self) -> Doc {
        const ASSUMED: &str = "assumed:";
        let mut doc = Doc::default();
        self.skip_line_ends();
        while self.peek().kind == TokenKind::Doc {
            let place = self.take().place;
            let mut line = place.text()[2..].trim();
            if line.get(..ASSUMED.len()).is_some_and(|start| start.eq_ignore_ascii_case(ASSUMED)) {
                line = line[ASSUMED.len()..].trim();
                doc.assumed.push((String::new(), place.clone()));
            }
            let text = doc.assumed.last_mut().map_or(&mut doc.text, |(text, _)| text);
            if !text.is_empty() && !line.is_empty() {
                text.push(' ');
            }
            text.push_str(line);
            self.skip_line_ends();
        }
        doc
    }

    /// A name that is being declared.
    pub(super) fn new_name(&mut self) -> Result<Name> {
        let Token { kind, place } = self.peek().clone();
        let taken_by = |owner: &str| {
            Error::at(&place, format!("`{}` is {owner}, so it cannot be a name", place.text()))
                .remedy("choose another name")
        };
        match kind {
            TokenKind::Word if is_die(place.text()) => Err(taken_by("a die")),
            TokenKind::Word => {
                self.bound.insert(place.text().to_owned());
                Ok(self.take().place)
            }
            TokenKind::Fixed(word) if word.starts_with(char::is_alphabetic) => {
                Err(taken_by("a word of the language"))
            }
            _ => Err(self.expected("a name")),
        }
    }
}
