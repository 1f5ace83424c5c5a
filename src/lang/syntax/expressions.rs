//! Expressions, loosest first.
//!
//! ```text
//! expression = all { "or" all }
//! all        = negation { "and" negation }
//! negation   = "not" negation | sum [ ("==" | "!=" | "<" | "<=" | ">" | ">=" | "in") sum ]
//! sum        = results | product { ("+" | "-") product }
//! results    = signed "of" ( results | signed )
//! product    = signed { ("*" | "/") signed }
//! signed     = ("-" | "+") signed | atom { "[" expression "]" | "." (name | label) | "with" record }
//! atom       = literal | dice | name [ "(" expressions ")" ] | "(" expression ")" | list | record
//!            | "if" expression block { "else" "if" expression block } [ "else" block ]
//! list       = "[" { expression [ ".." sum ] [ "if" expression ] "," } "]"
//! record     = "{" { name ":" expression "," } "}"
//! ```

use super::ast::{Expr, ExprKind, Fields, Operator, Test};
use super::parser::Parser;
use super::token::{Token, TokenKind};
use crate::error::{Error, Place, Result};
use crate::lang::program::Comparison;
use crate::value::Value;

const MOST_FIELDS: usize = 500;

type Rule = fn(&mut Parser) -> Result<Expr>;

impl Parser {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.logic("or", ExprKind::Any, |parser| parser.logic("and", ExprKind::All, Self::negation))
    }

    /// An expression that began at `start` and ends with the last token taken.
    pub(super) fn since(&self, start: &Place, kind: ExprKind) -> Expr {
        Expr { kind, place: start.through(self.last()) }
    }

    fn logic(&mut self, word: &'static str, join: fn(Vec<Expr>) -> ExprKind, term: Rule) -> Result<Expr> {
        let first = term(self)?;
        if !self.sees(word) {
            return Ok(first);
        }
        let start = first.place.clone();
        let mut terms = vec![first];
        while self.eat(word) {
            terms.push(term(self)?);
        }
        Ok(self.since(&start, join(terms)))
    }

    fn negation(&mut self) -> Result<Expr> {
        let start = self.peek().place.clone();
        if self.eat("not") {
            let inner = self.nested(Self::negation)?;
            return Ok(self.since(&start, ExprKind::Not(Box::new(inner))));
        }
        let left = self.sum()?;
        if self.sees("not") && self.peek_second().kind == TokenKind::Fixed("in") {
            return Err(self.expected("a comparison").remedy("put the `not` first: `not x in [1, 2]`"));
        }
        let Some(test) = self.test() else { return Ok(left) };
        self.take();
        let right = self.sum()?;
        if self.test().is_some() {
            return Err(Error::at(&self.peek().place, "comparisons cannot be chained")
                .remedy("join them with `and`: `1 < x and x < 5`"));
        }
        Ok(self.since(&start, ExprKind::Test(Box::new(left), test, Box::new(right))))
    }

    fn test(&self) -> Option<Test> {
        let TokenKind::Fixed(mark) = self.peek().kind else { return None };
        Some(Test::Compare(match mark {
            "==" => Comparison::Equal,
            "!=" => Comparison::NotEqual,
            "<" => Comparison::Less,
            "<=" => Comparison::AtMost,
            ">" => Comparison::Greater,
            ">=" => Comparison::AtLeast,
            "in" if !self.sees_limits() => return Some(Test::In),
            _ => return None,
        }))
    }

    pub(super) fn sum(&mut self) -> Result<Expr> {
        let count = self.arithmetic([("+", Operator::Plus), ("-", Operator::Minus)], |parser| {
            parser.arithmetic([("*", Operator::Times), ("/", Operator::Over)], Self::signed)
        })?;
        if !self.eat_word("of") {
            return Ok(count);
        }
        let each = self.nested(Self::sum)?;
        // Brackets are part of an expression's place, and of none of its parts'.
        let is_bare = |side: &Expr| matches!(&side.kind, ExprKind::Arithmetic(first, _) if first.place.span().start == side.place.span().start);
        if is_bare(&count) || is_bare(&each) {
            return Err(Error::at(&count.place.through(&each.place), "arithmetic beside `of` can be read in two ways")
                .remedy("add brackets: `3 of (d6 + 1)` adds to each, `(3 of d6) + 1` once, and `(n + 1) of d6` to the count"));
        }
        Ok(self.since(&count.place.clone(), ExprKind::Results(Box::new(count), Box::new(each))))
    }

    fn arithmetic(&mut self, operators: [(&'static str, Operator); 2], term: Rule) -> Result<Expr> {
        let first = term(self)?;
        let mut rest = Vec::new();
        while let Some((mark, operator)) = operators.into_iter().find(|(mark, _)| self.sees(mark)) {
            self.take();
            if self.sees("=") {
                return Err(Error::at(self.last(), format!("there is no `{mark}=`"))
                    .remedy(format!("write it out: `x = x {mark} 2`")));
            }
            rest.push((operator, term(self)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(self.since(&first.place.clone(), ExprKind::Arithmetic(Box::new(first), rest)))
    }

    fn signed(&mut self) -> Result<Expr> {
        let start = self.peek().place.clone();
        if self.eat("-") {
            // The least whole number has no positive twin to negate.
            if self.peek().kind == TokenKind::Whole(1 << 31) {
                return Ok(Expr::whole(i32::MIN, &start.through(&self.take().place)));
            }
            let inner = self.nested(Self::signed)?;
            return Ok(self.since(&start, ExprKind::Negative(Box::new(inner))));
        }
        // Modifiers are written `+2`. At the start of a statement the value then goes unused,
        // which is an error, so a sum broken before its `+` is never read short.
        if self.eat("+") {
            let inner = self.nested(Self::signed)?;
            return Ok(self.since(&start, inner.kind));
        }
        let atom = self.atom()?;
        self.entries(atom)
    }

    /// Any indexes, fields and `with` after a value.
    fn entries(&mut self, whole: Expr) -> Result<Expr> {
        if !(self.sees("[") || self.sees(".") || self.sees_word("with")) {
            return Ok(whole);
        }
        self.nested(|parser| {
            let (start, whole) = (whole.place.clone(), Box::new(whole));
            let kind = match parser.take().kind {
                TokenKind::Fixed("[") => {
                    let index = parser.expression()?;
                    parser.expect("]")?;
                    ExprKind::Entry(whole, Box::new(index))
                }
                TokenKind::Fixed(".") if parser.peek().kind == TokenKind::Label => {
                    ExprKind::Field(whole, parser.take().place)
                }
                TokenKind::Fixed(".") => ExprKind::Field(whole, parser.field_name()?),
                _ => ExprKind::With(whole, parser.fields()?),
            };
            let part = parser.since(&start, kind);
            parser.entries(part)
        })
    }

    /// Any word serves, since a field's name comes from a heading.
    fn field_name(&mut self) -> Result<Place> {
        match self.peek().kind {
            TokenKind::Word => Ok(self.take().place),
            TokenKind::Fixed(word) if word.starts_with(char::is_alphabetic) => Ok(self.take().place),
            _ => Err(self
                .expected("a field's name")
                .remedy("a field's name is a word with no quotes, as in `{ hp: 7 }` and `foe.hp`")),
        }
    }

    fn fields(&mut self) -> Result<Fields> {
        const EXAMPLE: &str = "write fields as in `{ hp: 7, ac: 15 }`";
        self.expect("{").map_err(|error| error.remedy(EXAMPLE))?;
        self.nested(|parser| {
            let mut fields = Fields::new();
            loop {
                parser.doc();
                if !fields.is_empty() && parser.eat("}") {
                    return Ok(fields);
                }
                let name = parser.field_name()?;
                if fields.len() == MOST_FIELDS {
                    return Err(Error::at(&name, format!("a record is limited to {MOST_FIELDS} fields"))
                        .remedy("split it in two"));
                }
                if fields.iter().any(|(earlier, _)| earlier.text() == name.text()) {
                    return Err(Error::at(&name, format!("`{}` is given twice", name.text()))
                        .remedy("remove one of them"));
                }
                parser.expect(":").map_err(|error| error.remedy(EXAMPLE))?;
                fields.push((name, parser.expression()?));
                if !parser.eat(",") && !parser.at_end_of_line() {
                    return Err(parser.expected("`,` or `}`").or_remedy(EXAMPLE));
                }
            }
        })
    }

    fn atom(&mut self) -> Result<Expr> {
        let Token { kind, place } = self.peek().clone();
        let literal = match kind {
            TokenKind::Whole(_) | TokenKind::Fixed("(") => {
                let number = self.number_or_brackets()?;
                return if self.sees_die(true) { self.dice(Some(number)) } else { Ok(number) };
            }
            TokenKind::Word if self.sees_die(false) => return self.dice(None),
            TokenKind::Word => return self.name_or_call(),
            TokenKind::Fixed("[") => return self.list(),
            TokenKind::Fixed("{") => {
                let fields = self.fields()?;
                return Ok(self.since(&place, ExprKind::Record(fields)));
            }
            TokenKind::Fixed("if") => return self.choice(),
            TokenKind::Decimal(number) => Value::Decimal(number),
            TokenKind::Distance(distance) => Value::Distance(distance),
            TokenKind::Fixed(word @ ("true" | "false")) => Value::Truth(word == "true"),
            TokenKind::Label => Value::Label(place.text().trim_matches('"').into()),
            _ => return Err(self.expected("a value")),
        };
        self.take();
        Ok(Expr { kind: ExprKind::Literal(literal), place })
    }

    pub(super) fn number_or_brackets(&mut self) -> Result<Expr> {
        let Token { kind, place } = self.take();
        if let TokenKind::Whole(number) = kind {
            return whole_literal(number, &place);
        }
        let inner = self.nested(Self::expression)?;
        self.expect(")")?;
        Ok(self.since(&place, inner.kind))
    }

    fn name_or_call(&mut self) -> Result<Expr> {
        let name = self.take().place;
        let kind = if self.eat("(") {
            let tests_each_die = matches!(name.text(), "count" | "keep" | "reroll" | "explode");
            let outer = std::mem::replace(&mut self.tests_each_die, tests_each_die);
            let arguments = self.listed(")", Self::expression)?;
            self.tests_each_die = outer;
            ExprKind::Call(name.clone(), arguments)
        } else {
            ExprKind::Name(name.clone())
        };
        Ok(self.since(&name, kind))
    }

    pub(super) fn list(&mut self) -> Result<Expr> {
        let start = self.take().place;
        let entries = self.listed("]", Self::conditional_entry)?;
        if entries.is_empty() {
            return Err(Error::at(&start.through(self.last()), "a list cannot be empty")
                .remedy("give it all of its entries now; a group that starts empty is `[0 of goblin]`"));
        }
        Ok(self.since(&start, ExprKind::List(entries)))
    }

    fn conditional_entry(&mut self) -> Result<Expr> {
        let entry = self.entry()?;
        if !self.eat("if") {
            return Ok(entry);
        }
        let condition = self.expression()?;
        if self.sees("else") || self.sees("{") {
            return Err(self.expected("`,` or `]`").remedy(
                "an entry with `if` is there or not; for one of two values, write `if hit { 2 } else { 0 }`",
            ));
        }
        Ok(self.since(&entry.place.clone(), ExprKind::Conditional(Box::new(entry), Box::new(condition))))
    }

    /// In a list, `of` outside brackets makes copies.
    fn entry(&mut self) -> Result<Expr> {
        let Expr { kind, place } = self.expression()?;
        match kind {
            ExprKind::Results(count, each) if count.place.span().start == place.span().start => {
                let each = self.range_from(*each)?;
                Ok(self.since(&place, ExprKind::Copies(count, Box::new(each))))
            }
            kind => self.range_from(Expr { kind, place }),
        }
    }

    fn range_from(&mut self, first: Expr) -> Result<Expr> {
        if !self.eat("..") {
            return Ok(first);
        }
        let last = self.sum()?;
        Ok(self.since(&first.place.clone(), ExprKind::Range(Box::new(first), Box::new(last))))
    }

    fn choice(&mut self) -> Result<Expr> {
        let start = self.take().place;
        let mut arms = Vec::new();
        let otherwise = loop {
            // A block is a level of its own, so only an `if` within a condition must count as one.
            arms.push((self.nested(Self::expression)?, self.block()?));
            if !self.eat("else") {
                break None;
            }
            if !self.eat("if") {
                break Some(self.block()?);
            }
        };
        Ok(self.since(&start, ExprKind::If(arms, otherwise)))
    }
}

pub(super) fn whole_literal(number: i64, place: &Place) -> Result<Expr> {
    let too_large = |_| {
        Error::at(place, "this whole number is too large")
            .remedy("whole numbers end at 2,147,483,647; a decimal such as `3e9` goes further")
    };
    Ok(Expr::whole(number.try_into().map_err(too_large)?, place))
}
