//! Blocks and statements.
//!
//! ```text
//! block     = "{" { statement } "}"
//! statement = "let" names "=" expression | target ("=" | "+=" | "-=") expression | targets "=" expressions
//!           | "while" expression block | "for" name "in" sum [ ".." sum [ "by" sum ] ] block
//!           | "break" | "continue" | "return" expressions | "measure" name "=" expression | expression
//! target    = ( name | expression "." name ) { "[" expression "]" }
//! ```

use super::ast::{Block, Doc, Expr, ExprKind, For, Holder, Operator, Statement, StatementKind, Target};
use super::hints::unknown_statement;
use super::parser::Parser;
use super::token::TokenKind;
use crate::error::{Error, Result};

impl Parser {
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
            if self.eat("..") {
                let to = self.sum()?;
                let by = self.eat_word("by").then(|| self.sum()).transpose()?;
                heading = Some(start.through(self.last()));
                StatementKind::For(Box::new(For { name, from, to, by, body: self.block()? }))
            } else {
                heading = Some(start.through(self.last()));
                StatementKind::ForEach(name, from, self.block()?)
            }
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
        if let [name, first, second, ..] = self.rest()
            && let TokenKind::Fixed(sign @ ("+" | "-")) = first.kind
            && name.place.through(&second.place).text() == format!("{}{sign}{sign}", name.place.text())
        {
            return Err(Error::at(
                &first.place.through(&second.place),
                format!("there is no `{sign}{sign}`"),
            )
            .remedy(format!("write `{} {sign}= 1`", name.place.text())));
        }
        let target = self.expression()?;
        if matches!(target.kind, ExprKind::Name(_) | ExprKind::Entry(..) | ExprKind::Field(..))
            && self.eat(",")
        {
            let targets = [target].into_iter().chain(self.separated(Self::expression)?);
            self.expect("=").map_err(|error| {
                error.remedy(
                    "to change several names, write `a, b = f()`; to give several results, `return a, b`",
                )
            })?;
            let targets = targets.map(|target| self.target(target)).collect::<Result<_>>()?;
            return Ok(StatementKind::AssignSeveral(targets, self.separated(Self::expression)?));
        }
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
        Ok(StatementKind::Assign(self.target(target)?, operator, self.expression()?))
    }

    fn target(&mut self, mut target: Expr) -> Result<Target> {
        let (mut indexes, place) = (Vec::new(), target.place.clone());
        while let ExprKind::Entry(list, index) = target.kind {
            indexes.insert(0, *index);
            target = *list;
        }
        let holder = match target.kind {
            ExprKind::Name(name) => {
                self.assigned.insert(name.text().to_owned());
                Holder::Variable(name)
            }
            ExprKind::Field(piece, field) => Holder::Field(*piece, field),
            _ => {
                return Err(Error::at(
                    &target.place,
                    "only a name, a field or an entry of a list can be assigned",
                )
                .remedy("to compare, write `==`"));
            }
        };
        Ok(Target { holder, indexes, place })
    }
}
