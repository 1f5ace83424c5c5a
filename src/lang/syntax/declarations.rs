//! Declarations.
//!
//! ```text
//! file      = { "use" (name | label) | [ "replace" ] (parameter | function | table | deck | player) | contest }
//! parameter = ("const" | "input") name ( "=" expression [ "in" (sum ".." sum | sum) ] | "in" name )
//! function  = "fn" name "(" names ")" block
//! contest   = "contest" name block
//! table     = "table" name contents
//! deck      = "deck" name contents
//! player    = "player" name "wants" ("highest" | "lowest") name
//! contents  = "=" expression | "from" label [ "sheet" label ]
//! ```

use super::ast::{
    Contents, Deck, Doc, Expr, ExprKind, File, Function, Limits, Name, Parameter, Player, Table,
};
use super::hints::unknown_declaration;
use super::parser::Parser;
use super::token::{Token, TokenKind};
use crate::error::{Error, Place, Result};
use crate::lang::program::End;
use crate::lang::{Role, Way};
use crate::value::Value;

impl Parser {
    pub(super) fn declaration(&mut self, doc: Doc, file: &mut File) -> Result<()> {
        self.bound.clear();
        if self.eat_word("replace") {
            if !(["fn", "const", "input"].into_iter().any(|word| self.sees(word))
                || ["table", "deck", "player"].into_iter().any(|word| self.sees_word(word)))
            {
                return Err(self
                    .expected("`fn`, `const`, `input`, `table`, `deck` or `player`")
                    .remedy("write a house rule as in `replace fn margin(level) { … }`"));
            }
            file.replacements.push(self.peek_second().place.clone());
        }
        if self.eat_word("table") {
            let (name, rows) = (self.new_name()?, self.contents("table")?);
            file.tables.push(Table { name, doc, rows });
            return Ok(());
        }
        if self.eat_word("deck") {
            let (name, cards) = (self.new_name()?, self.contents("deck")?);
            file.decks.push(Deck { name, doc, cards });
            return Ok(());
        }
        if self.eat_word("player") {
            return self.player(doc, file);
        }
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

    fn player(&mut self, doc: Doc, file: &mut File) -> Result<()> {
        const EXAMPLE: &str = "write `player hero wants highest gold` or `… wants lowest turns`, with one of the contest's measures";
        let name = self.new_name()?;
        if !self.eat_word("wants") {
            return Err(self.expected("`wants`").remedy(EXAMPLE));
        }
        let ends = [("highest", End::Highest), ("lowest", End::Lowest)];
        let Some((_, wants)) = ends.into_iter().find(|(word, _)| self.eat_word(word)) else {
            return Err(self.expected("`highest` or `lowest`").remedy(EXAMPLE));
        };
        if self.peek().kind != TokenKind::Word {
            return Err(self.expected("a measure's name").remedy(EXAMPLE));
        }
        let measure = self.take().place;
        self.end_of_line().map_err(|error| {
            error.remedy("a player wants one measure; work it out in the contest, as in `measure score = gold - turns`")
        })?;
        let written = |kind| Expr { kind, place: name.clone() };
        let label = |text: &str| written(ExprKind::Literal(Value::Label(text.into())));
        let limits = Some(Limits::OneOf(written(ExprKind::List(Way::ALL.map(Way::name).map(label).into()))));
        let default = label(Way::default().name());
        file.parameters.push(Parameter { name: name.clone(), role: Role::Input, doc, default, limits });
        file.players.push(Player { name, wants, measure });
        Ok(())
    }

    fn contents(&mut self, what: &str) -> Result<Contents> {
        let remedy = format!("write `{what} name from \"file.csv\"`, or `{what} name = [ … ]`");
        if self.eat_word("from") {
            let path = self.quoted("a path in quotes").map_err(|error| error.remedy(remedy))?;
            let sheet = self.eat_word("sheet").then(|| self.quoted("a sheet's name in quotes")).transpose();
            return Ok(Contents::File {
                path,
                sheet: sheet.map_err(|error| error.remedy("write `sheet \"Units\"`"))?,
            });
        }
        self.expect("=").map_err(|error| error.remedy(remedy.clone()))?;
        if self.peek().kind == TokenKind::Label {
            return Err(self.expected("a list").remedy(remedy));
        }
        // A discard pile starts empty.
        if what == "deck" && self.sees("[") && self.peek_second().kind == TokenKind::Fixed("]") {
            let place = self.take().place.through(&self.take().place);
            return Ok(Contents::Written(Expr { kind: ExprKind::List(Vec::new()), place }));
        }
        self.expression().map(Contents::Written)
    }

    fn quoted(&mut self, wanted: &str) -> Result<Place> {
        if self.peek().kind == TokenKind::Label { Ok(self.take().place) } else { Err(self.expected(wanted)) }
    }

    fn parameter(&mut self, role: Role, doc: Doc) -> Result<Parameter> {
        let name = self.new_name()?;
        if self.sees("in") && self.peek_second().kind == TokenKind::Word {
            self.take();
            let table = self.sum()?;
            let default = Expr { kind: ExprKind::FirstRow, place: table.place.clone() };
            return Ok(Parameter { name, role, doc, default, limits: Some(Limits::OneOf(table)) });
        }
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
}
