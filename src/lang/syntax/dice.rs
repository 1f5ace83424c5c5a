//! Dice notation. Its parts touch one another, which is how `(n)d6` differs from `(n) d6`.
//!
//! ```text
//! dice = [ whole | "(" expression ")" ] "d" ( digits | "F" | "%" | "(" expression ")" | "[" expressions "]" )
//!        [ "!" ] [ ("kh" | "kl") [ digits | "(" expression ")" ] ]
//! ```

use super::ast::{Dice, Expr, ExprKind};
use super::expressions::whole_literal;
use super::parser::Parser;
use super::token::TokenKind;
use super::two_readings::refuse_two_readings;
use crate::error::{Error, Place, Result};
use crate::lang::program::End;

/// Whether a word is a die whatever follows it: `d6`, `D20`, `dF`, `d6kh3`.
pub fn is_die(word: &str) -> bool {
    split_die(word).is_some_and(|(sides, rest)| {
        !sides.is_empty() && sides != "f" && (rest.is_empty() || split_keep(rest).is_some())
    })
}

/// `d6kh3` as `6` and `kh3`.
fn split_die(word: &str) -> Option<(&str, &str)> {
    let rest = word.strip_prefix(['d', 'D'])?;
    let digits = rest.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'_').count();
    let starts_with_digit = rest.starts_with(|first: char| first.is_ascii_digit());
    let length = if starts_with_digit { digits } else { usize::from(rest.starts_with(['f', 'F'])) };
    Some(rest.split_at(length))
}

/// `kh3` as its end and its digits.
fn split_keep(word: &str) -> Option<(End, &str)> {
    let (letters, digits) = word.split_at_checked(2)?;
    let end = match letters.to_ascii_lowercase().as_str() {
        "kh" => End::Highest,
        "kl" => End::Lowest,
        _ => return None,
    };
    digits.bytes().all(|byte| byte.is_ascii_digit()).then_some((end, digits))
}

fn digits_as_whole(digits: &str, place: &Place) -> Result<Expr> {
    whole_literal(digits.replace('_', "").parse().unwrap_or(i64::MAX), place)
}

impl Parser {
    fn touches_last(&self) -> bool {
        self.last().span().end == self.peek().place.span().start
    }

    fn sees_touching(&self, mark: &'static str) -> bool {
        self.touches_last() && self.sees(mark)
    }

    pub(super) fn sees_die(&self, after_count: bool) -> bool {
        let (token, next) = (self.peek(), self.peek_second());
        let word = token.place.text();
        if after_count {
            return token.kind == TokenKind::Word && self.touches_last() && split_die(word).is_some();
        }
        let opens_faces = match next.kind {
            TokenKind::Fixed("(" | "%") => true,
            TokenKind::Fixed("[") => !self.d_is_bound,
            _ => false,
        };
        is_die(word)
            || (word.eq_ignore_ascii_case("d")
                && opens_faces
                && token.place.span().end == next.place.span().start)
    }

    pub(super) fn dice(&mut self, count: Option<Expr>) -> Result<Expr> {
        let word = self.take().place;
        let start = count.as_ref().map_or(&word, |count| &count.place).clone();
        let (sides, rest) = split_die(word.text()).unwrap_or_default();
        let faces = self.faces(sides, &word)?;
        let explodes = rest.is_empty() && self.sees_touching("!") && self.eat("!");
        let keep = if !rest.is_empty() {
            Some(self.keep(rest, &word)?)
        } else if self.touches_last() && self.peek().kind == TokenKind::Word {
            let word = self.take().place;
            Some(self.keep(word.text(), &word)?)
        } else {
            None
        };
        if self.sees_touching("!") {
            return Err(Error::at(&self.peek().place, "a `!` goes once, straight after the sides")
                .remedy("write it as in `4d6!kh3`"));
        }
        let dice = Dice { count, faces, explodes, keep };
        let is_tight = self.touches_last() && !self.tests_each_die;
        refuse_two_readings(
            &dice,
            &start.through(self.last()),
            is_tight.then(|| [self.peek(), self.peek_second()]),
        )?;
        Ok(self.since(&start, ExprKind::Dice(Box::new(dice))))
    }

    fn faces(&mut self, sides: &str, word: &Place) -> Result<Expr> {
        match sides {
            "f" | "F" => {
                let faces = (-1..=1).map(|face| Expr::whole(face, word)).collect();
                Ok(Expr { kind: ExprKind::List(faces), place: word.clone() })
            }
            "" if self.sees_touching("%") => Ok(Expr::whole(100, &self.take().place)),
            "" if self.sees_touching("(") => self.number_or_brackets(),
            "" if self.sees_touching("[") => self.list(),
            "" => Err(Error::at(word, "this die has no sides")
                .remedy("write `d6`, `d%`, `dF`, `d(sides)` or `d[1, 2, 2]`")),
            digits => digits_as_whole(digits, word),
        }
    }

    fn keep(&mut self, letters: &str, word: &Place) -> Result<(End, Expr)> {
        let Some((end, digits)) = split_keep(letters) else {
            return Err(Error::at(word, format!("`{letters}` is not dice notation")).remedy(
                "after the sides may come `!` to explode, then `kh3` or `kl1` to keep the highest or lowest",
            ));
        };
        let kept = match digits {
            "" if self.sees_touching("(") => self.number_or_brackets()?,
            "" => Expr::whole(1, word),
            digits => digits_as_whole(digits, word)?,
        };
        Ok((end, kept))
    }
}
