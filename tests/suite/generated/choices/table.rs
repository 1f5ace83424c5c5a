//! A generated game as it stands in one play. Each part of a game is its text in the rules, beside
//! what that text does to the table. None of it shares code with Oddsmith.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Display};
use std::rc::Rc;

pub const PLAYERS: [&str; 2] = ["red", "blue"];
pub const BAG: [i64; 3] = [0, 0, 3];

/// Why a part gave no value.
pub enum Stop {
    Break,
    Continue,
    Return(i64),
    /// The path has run out here.
    Fork(Fork),
    /// A number has grown towards an overflow.
    TooLarge,
}

pub enum Fork {
    /// So many ways, each as likely as the next.
    Chance(usize),
    /// Those of `choose_dice` come in no order that the manual promises.
    Choice { player: usize, options: usize, has_order: bool },
}

pub type Played<T> = Result<T, Stop>;
pub type Measures = BTreeMap<&'static str, f64>;
type Meaning<T> = Rc<dyn Fn(&mut Table) -> Played<T>>;

#[derive(Clone)]
pub struct Part<T> {
    text: String,
    meaning: Meaning<T>,
}

pub fn part<T>(text: impl Into<String>, meaning: impl Fn(&mut Table) -> Played<T> + 'static) -> Part<T> {
    Part { text: text.into(), meaning: Rc::new(meaning) }
}

impl<T> Part<T> {
    pub fn on(&self, table: &mut Table) -> Played<T> {
        (self.meaning)(table)
    }
}

impl<T> Display for Part<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl<T> Debug for Part<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The parameters' values.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub k: i64,
    /// For each player, "best", "habit" or "random".
    pub styles: [&'static str; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Die {
    pub shown: i64,
    pub sides: usize,
}

/// Most parts read `a` and `b`, only add to `s` and `t`, and leave `z` to a measure that is not the goal.
pub const NAMES: [&str; 5] = ["a", "b", "s", "t", "z"];
pub const A: usize = 0;
pub const B: usize = 1;
pub const S: usize = 2;
pub const T: usize = 3;
pub const Z: usize = 4;

/// The variables that the contest and the function `turn` each have.
pub struct Scope {
    pub names: [i64; 5],
    pub w: f64,
    pub list: [i64; 2],
    pub fuel: i64,
    pub p: Vec<Die>,
    pub who: usize,
}

impl Scope {
    /// As `new` makes it, where `start` is `a`. The caller declares `p` and `who`.
    pub const TEXT: &str = "let a = start + 0; let b = 1; let s = 0; let t = 1; let z = 0\n\
        let w = 0.5; let list = [0, 2]; let fuel = 2";

    pub fn new(start: i64, p: Vec<Die>, who: usize) -> Self {
        Self { names: [start, 1, 0, 1, 0], w: 0.5, list: [0, 2], fuel: 2, p, who }
    }
}

pub struct Table {
    pub cell: Cell,
    pub scope: Scope,
    /// Of the two pieces in `party`.
    pub hp: [i64; 2],
    pub bag: Vec<i64>,
    pub measures: Measures,
    pub has_chosen: bool,
    /// The body of the function `turn`, and the goal for a number and `w`.
    pub turn: Part<i64>,
    pub goal: fn(f64, f64) -> f64,
    /// The way to take at each fork still to come, the next one last.
    pub path: Vec<usize>,
}

impl Table {
    fn take(&mut self, fork: Fork) -> Played<usize> {
        self.path.pop().ok_or(Stop::Fork(fork))
    }

    pub fn any(&mut self, ways: usize) -> Played<usize> {
        self.take(Fork::Chance(ways))
    }

    pub fn die(&mut self, sides: usize) -> Played<Die> {
        Ok(Die { shown: 1 + self.any(sides)? as i64, sides })
    }

    pub fn dice(&mut self, count: usize, sides: usize) -> Played<Vec<Die>> {
        (0..count).map(|_| self.die(sides)).collect()
    }

    pub fn choose<T: Copy>(
        &mut self,
        player: usize,
        options: &[T],
        habit: impl FnOnce(&mut Self) -> Played<T>,
    ) -> Played<T> {
        self.has_chosen = true;
        match self.cell.styles[player] {
            "habit" => habit(self),
            "random" => Ok(options[self.any(options.len())?]),
            _ => Ok(options[self.take(Fork::Choice { player, options: options.len(), has_order: true })?]),
        }
    }

    /// The habit is to keep those that show 2 or more.
    pub fn choose_dice(&mut self, player: usize, dice: Vec<Die>) -> Played<Vec<Die>> {
        self.has_chosen = true;
        let options = 1 << dice.len();
        let kept = match self.cell.styles[player] {
            "habit" => return Ok(dice.into_iter().filter(|die| die.shown >= 2).collect()),
            "random" => self.any(options)?,
            _ => self.take(Fork::Choice { player, options, has_order: false })?,
        };
        Ok((0..dice.len()).filter(|at| kept >> at & 1 == 1).map(|at| dice[at]).collect())
    }

    pub fn score(&mut self, number: i64) {
        self.measures.insert("goal", (self.goal)(number as f64, self.scope.w));
    }
}

pub fn small(number: i64) -> Played<i64> {
    if number.abs() < 10_000 { Ok(number) } else { Err(Stop::TooLarge) }
}

pub fn highest(mut dice: Vec<Die>, kept: usize) -> Vec<Die> {
    dice.sort_by(|a, b| b.cmp(a));
    dice.truncate(kept);
    dice
}
