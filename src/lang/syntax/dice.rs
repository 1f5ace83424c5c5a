//! Dice notation. Its parts touch one another, which is how `(n)d6` differs from `(n) d6`.
//!
//! ```text
//! dice = [ whole | "(" expression ")" ] "d" ( digits | "F" | "%" | "(" expression ")" | "[" expressions "]" )
//!        [ "!" | "!!" ] [ "ro" number ] [ "min" number ] { ("k" | "kh" | "kl" | "dh" | "dl") [ number ] }
//! number = digits | "(" expression ")"
//! ```

use super::ast::{Dice, Expr, ExprKind, Modifier};
use super::expressions::whole_literal;
use super::foreign_dice::remedy_for_modifier;
use super::parser::Parser;
use super::token::TokenKind;
use super::two_readings::refuse_two_readings;
use crate::error::{Error, Place, Result};
use crate::lang::program::End;

/// Whether a word is a die whatever follows it: `d6`, `D20`, `dF`, `d6kh3`.
pub fn is_die(word: &str) -> bool {
    split_die(word).is_some_and(|(sides, rest)| {
        !sides.is_empty() && sides != "f" && {
            let keep = rest.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_ascii_lowercase();
            rest.is_empty() || keep == "kh" || keep == "kl"
        }
    })
}

/// `d6kh3` as `6` and `kh3`.
pub fn split_die(word: &str) -> Option<(&str, &str)> {
    let rest = word.strip_prefix(['d', 'D'])?;
    let digits = rest.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'_').count();
    let starts_with_digit = rest.starts_with(|first: char| first.is_ascii_digit());
    let length = if starts_with_digit { digits } else { usize::from(rest.starts_with(['f', 'F'])) };
    Some(rest.split_at(length))
}

/// `dh1dl2` as each modifier with its digits.
fn split_modifiers(mut word: &str) -> Option<Vec<(Modifier, &str)>> {
    let mut modifiers = Vec::new();
    while !word.is_empty() {
        let (letters, rest) =
            word.split_at(word.find(|letter: char| letter.is_ascii_digit()).unwrap_or(word.len()));
        let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let modifier = match letters.to_ascii_lowercase().as_str() {
            "k" | "kh" => Modifier::Keep(End::Highest),
            "kl" => Modifier::Keep(End::Lowest),
            "dh" => Modifier::Drop(End::Highest),
            "dl" => Modifier::Drop(End::Lowest),
            "ro" => Modifier::RerollOnce,
            "min" => Modifier::Floor,
            _ => return None,
        };
        modifiers.push((modifier, digits));
        word = rest;
    }
    Some(modifiers)
}

/// Whether a word such as `d20ro1` is a die, unless the rules have made it a name.
fn may_be_die(word: &str) -> bool {
    split_die(word).is_some_and(|(sides, rest)| {
        sides.starts_with(|first: char| first.is_ascii_digit())
            && rest.ends_with(|last: char| last.is_ascii_digit())
            && split_modifiers(rest).is_some()
    })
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
            TokenKind::Fixed("[") => !self.bound.contains("d"),
            _ => false,
        };
        is_die(word)
            || (may_be_die(word) && !self.bound.contains(word) && next.kind != TokenKind::Fixed("("))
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
        if explodes && self.sees_touching("!") {
            self.take();
        }
        let mut modifiers = Vec::new();
        self.modifiers(rest, &word, &mut modifiers)?;
        while self.touches_last() && self.peek().kind == TokenKind::Word {
            let word = self.take().place;
            self.modifiers(word.text(), &word, &mut modifiers)?;
        }
        if self.sees_touching("!") {
            return Err(Error::at(&self.peek().place, "a `!` goes once, straight after the sides")
                .remedy("write it as in `4d6!kh3`; to keep first, `explode(4d6kh3 == 6)`"));
        }
        if explodes
            && modifiers
                .first()
                .is_some_and(|(first, _)| matches!(first, Modifier::RerollOnce | Modifier::Floor))
        {
            return Err(Error::at(
                &start.through(self.last()),
                "tools differ on whether this explodes first",
            )
            .remedy("say which: `reroll(2d6! == 1)`, or `explode(2d6ro1 == 6)`"));
        }
        let could_be_name = count.is_none() && !is_die(word.text()) && may_be_die(word.text());
        let dice = Dice { count, faces, explodes, modifiers, word: could_be_name.then_some(word) };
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

    fn modifiers(
        &mut self,
        letters: &str,
        word: &Place,
        modifiers: &mut Vec<(Modifier, Expr)>,
    ) -> Result<()> {
        let foreign = || {
            Error::at(word, format!("`{letters}` is not dice notation here"))
                .remedy(remedy_for_modifier(letters))
        };
        let stage = |modifier| match modifier {
            Modifier::RerollOnce => 0,
            Modifier::Floor => 1,
            Modifier::Keep(_) | Modifier::Drop(_) => 2,
        };
        for (modifier, digits) in split_modifiers(letters).ok_or_else(foreign)? {
            if modifiers.len() == 4
                || modifiers
                    .last()
                    .is_some_and(|&(last, _)| stage(last) >= stage(modifier) && stage(modifier) < 2)
            {
                return Err(Error::at(word, "tools differ on the order in which these apply")
                    .remedy("write `ro`, `min`, then keeping and dropping; for another order, as in `reroll(4d6kh3 == 1)`"));
            }
            let number = match digits {
                "" if self.sees_touching("(") => self.number_or_brackets()?,
                "" if stage(modifier) == 2 => Expr::whole(1, word),
                "" => return Err(foreign()),
                digits => digits_as_whole(digits, word)?,
            };
            modifiers.push((modifier, number));
        }
        Ok(())
    }
}
