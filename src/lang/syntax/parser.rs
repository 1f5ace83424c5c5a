//! Declarations and statements.
//!
//! ```text
//! file        = { "use" (name | label) | parameter | function | contest }
//! parameter   = ("const" | "input") name "=" expression [ "in" (sum ".." sum | sum) ]
//! function    = "fn" name "(" names ")" block
//! contest     = "contest" name block
//! block       = "{" { statement } "}"
//! statement   = "let" names "=" expression | name { "[" expression "]" } ("=" | "+=" | "-=") expression
//!             | "while" expression block | "for" name "in" sum ".." sum [ "by" sum ] block
//!             | "break" | "continue" | "return" expressions | "measure" name "=" expression | expression
//! ```

use rustc_hash::FxHashSet;

use super::ast::{
    Block, Doc, Expr, ExprKind, File, For, Function, Limits, Name, Operator, Parameter, Statement,
    StatementKind,
};
use super::dice::is_die;
use super::hints::{for_unexpected, unknown_declaration, unknown_statement};
use super::lexer::tokens;
use super::token::{Token, TokenKind};
use crate::error::{Error, Place, Result};
use crate::lang::Role;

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
    assigned: FxHashSet<String>,
    /// Whether this declaration has bound the name `d`, which makes `d[0]` an entry and not a die.
    pub(super) d_is_bound: bool,
    /// Whether this is a parameter's default, where an `in` outside brackets starts its limits.
    in_default: bool,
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
            d_is_bound: false,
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
    fn equals(&mut self, example: &str) -> Result<()> {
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

    fn separated<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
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

    fn at_end_of_line(&self) -> bool {
        matches!(self.peek().kind, TokenKind::LineEnd | TokenKind::End | TokenKind::Fixed(";" | "}"))
    }

    fn end_of_line(&self) -> Result<()> {
        if self.at_end_of_line() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// Skips to the next declaration or statement. An assumption runs on over the lines after it.
    fn doc(&mut self) -> Doc {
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
    fn new_name(&mut self) -> Result<Name> {
        let Token { kind, place } = self.peek().clone();
        let taken_by = |owner: &str| {
            Error::at(&place, format!("`{}` is {owner}, so it cannot be a name", place.text()))
                .remedy("choose another name")
        };
        match kind {
            TokenKind::Word if is_die(place.text()) => Err(taken_by("a die")),
            TokenKind::Word => {
                self.d_is_bound |= place.text() == "d";
                Ok(self.take().place)
            }
            TokenKind::Fixed(word) if word.starts_with(char::is_alphabetic) => {
                Err(taken_by("a word of the language"))
            }
            _ => Err(self.expected("a name")),
        }
    }

    fn declaration(&mut self, doc: Doc, file: &mut File) -> Result<()> {
        self.d_is_bound = false;
        let Token { kind, place } = self.take();
        match kind {
            TokenKind::Fixed("use") if matches!(self.peek().kind, TokenKind::Word | TokenKind::Label) => {
                file.uses.push(self.take().place);
            }
            TokenKind::Fixed("use") => return Err(self.expected("a rule set's name, or a path in quotes")),
            TokenKind::Fixed("const") => file.parameters.push(self.parameter(Role::Const, doc)?),
            TokenKind::Fixed("input") => file.parameters.push(self.parameter(Role::Input, doc)?),
            TokenKind::Fixed("fn") => {
                let name = self.new_name()?;
                self.expect("(")?;
                let parameters = self.listed(")", Self::new_name)?;
                file.functions.push(self.function(name, parameters, doc)?);
            }
            TokenKind::Fixed("contest") => {
                let name = self.new_name()?;
                if self.sees("(") {
                    return Err(Error::at(&self.peek().place, "a contest's name has no brackets after it")
                        .remedy("declare what it needs outside it, as in `input skill = 12`"));
                }
                file.contests.push(self.function(name, Vec::new(), doc)?);
            }
            _ => return Err(unknown_declaration(&place)),
        }
        Ok(())
    }

    fn parameter(&mut self, role: Role, doc: Doc) -> Result<Parameter> {
        let name = self.new_name()?;
        self.equals("input skill = 12")?;
        self.in_default = true;
        let default = self.expression()?;
        self.in_default = false;
        let mut limits = None;
        if self.eat("in") {
            let first = self.sum()?;
            limits = Some(if self.eat("..") {
                let last = self.sum()?;
                let place = first.place.through(&last.place);
                Limits::Range(Expr { kind: ExprKind::List(vec![first, last]), place })
            } else {
                Limits::OneOf(first)
            });
        }
        Ok(Parameter { name, role, doc, default, limits })
    }

    fn function(&mut self, name: Name, parameters: Vec<Name>, doc: Doc) -> Result<Function> {
        let body = self.block()?;
        Ok(Function { name, doc, parameters, body, assigned: std::mem::take(&mut self.assigned) })
    }

    pub(super) fn block(&mut self) -> Result<Block> {
        if self.peek().kind == TokenKind::LineEnd && self.peek_second().kind == TokenKind::Fixed("{") {
            self.take();
        }
        self.expect("{")?;
        self.nested(|parser| {
            let mut block = Vec::new();
            loop {
                let doc = parser.doc();
                if parser.eat("}") {
                    return Ok(block);
                }
                block.push(parser.statement(doc)?);
                parser.end_of_line()?;
            }
        })
    }

    fn statement(&mut self, doc: Doc) -> Result<Statement> {
        let start = self.peek().place.clone();
        let mut heading = None;
        let kind = if self.eat("let") {
            let names = self.separated(Self::new_name)?;
            self.equals("let roll = 3d6")?;
            StatementKind::Let(names, self.expression()?)
        } else if self.eat("while") {
            let condition = self.expression()?;
            heading = Some(start.through(self.last()));
            StatementKind::While(condition, self.block()?)
        } else if self.eat("for") {
            let name = self.new_name()?;
            self.expect("in")?;
            let from = self.sum()?;
            self.expect("..").map_err(|error| {
                error.or_remedy(
                    "a loop counts, as in `for i in 1..6`; for a list, write `for i in 0..len(list) - 1`",
                )
            })?;
            let to = self.sum()?;
            let has_step = self.peek().place.text().eq_ignore_ascii_case("by");
            let by = has_step.then(|| (self.take(), self.sum()).1).transpose()?;
            heading = Some(start.through(self.last()));
            StatementKind::For(Box::new(For { name, from, to, by, body: self.block()? }))
        } else if self.eat("break") {
            StatementKind::Break
        } else if self.eat("continue") {
            StatementKind::Continue
        } else if self.eat("return") {
            StatementKind::Return(if self.at_end_of_line() {
                Vec::new()
            } else {
                self.separated(Self::expression)?
            })
        } else if self.eat("measure") {
            let name = if self.peek().kind == TokenKind::Word { self.take().place } else { self.new_name()? };
            self.equals("measure damage = d6 + 2")?;
            StatementKind::Measure(name, self.expression()?)
        } else {
            self.assignment_or_expression()?
        };
        Ok(Statement { kind, doc, place: heading.unwrap_or_else(|| start.through(self.last())) })
    }

    fn assignment_or_expression(&mut self) -> Result<StatementKind> {
        // `hits++` would otherwise run on into the next line.
        if let [name, first, second, ..] = &self.tokens[self.at..]
            && let TokenKind::Fixed(sign @ ("+" | "-")) = first.kind
            && name.place.through(&second.place).text() == format!("{}{sign}{sign}", name.place.text())
        {
            return Err(Error::at(
                &first.place.through(&second.place),
                format!("there is no `{sign}{sign}`"),
            )
            .remedy(format!("write `{} {sign}= 1`", name.place.text())));
        }
        let mut target = self.expression()?;
        let operator = match self.peek().kind {
            TokenKind::Fixed("=") => None,
            TokenKind::Fixed("+=") => Some(Operator::Plus),
            TokenKind::Fixed("-=") => Some(Operator::Minus),
            TokenKind::Word if matches!(target.kind, ExprKind::Name(_)) => {
                return Err(unknown_statement(&target.place));
            }
            _ => return Ok(StatementKind::Expr(target)),
        };
        self.take();
        let mut indexes = Vec::new();
        while let ExprKind::Entry(list, index) = target.kind {
            indexes.insert(0, *index);
            target = *list;
        }
        let ExprKind::Name(name) = target.kind else {
            return Err(Error::at(&target.place, "only a name or an entry of a list can be assigned")
                .remedy("to compare, write `==`"));
        };
        self.assigned.insert(name.text().to_owned());
        Ok(StatementKind::Assign { name, indexes, operator, value: self.expression()? })
    }
}
