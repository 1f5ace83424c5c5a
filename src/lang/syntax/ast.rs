//! The syntax tree. Runs of operators and of `else if` are flat, so that the depth of a tree is
//! bounded by the limit on nesting.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::error::Place;
use crate::lang::Role;
use crate::lang::program::{Comparison, End};
use crate::value::Value;

/// A name is the place where it is written.
pub type Name = Place;

#[derive(Default)]
pub struct File {
    /// A rule set's name, or a path in quotes.
    pub uses: Vec<Place>,
    pub parameters: Vec<Parameter>,
    pub functions: Vec<Function>,
    pub contests: Vec<Function>,
    pub tables: Vec<Table>,
    pub decks: Vec<Deck>,
    /// Each is among the parameters too.
    pub players: Vec<Player>,
    /// The names that it declares after `replace`.
    pub replacements: Vec<Name>,
    /// The files that it uses, directly or through others, by their positions in the rule set.
    pub reaches: BTreeSet<usize>,
}

/// The `##` lines before a declaration or a statement.
#[derive(Clone, Default)]
pub struct Doc {
    pub text: String,
    pub assumed: Vec<(String, Place)>,
}

pub struct Parameter {
    pub name: Name,
    pub role: Role,
    pub doc: Doc,
    /// For `input foe in bestiary`, [`ExprKind::FirstRow`].
    pub default: Expr,
    pub limits: Option<Limits>,
}

pub struct Player {
    pub name: Name,
    pub wants: End,
    pub measure: Name,
}

pub struct Table {
    pub name: Name,
    pub doc: Doc,
    pub rows: Contents,
}

pub struct Deck {
    pub name: Name,
    pub doc: Doc,
    pub cards: Contents,
}

pub enum Contents {
    Written(Expr),
    /// Both in quotes.
    File {
        path: Place,
        sheet: Option<Place>,
    },
}

pub enum Limits {
    /// A list of the two ends.
    Range(Expr),
    OneOf(Expr),
}

/// A function, or a contest, which has no parameters.
pub struct Function {
    pub name: Name,
    pub doc: Doc,
    pub parameters: Vec<Name>,
    pub body: Block,
    /// The names that stand left of `=`, `+=` or `-=` anywhere in it.
    pub assigned: FxHashSet<String>,
}

pub type Block = Vec<Statement>;

pub struct Statement {
    pub kind: StatementKind,
    pub doc: Doc,
    /// For a loop, only its heading.
    pub place: Place,
}

pub enum StatementKind {
    Let(Vec<Name>, Expr),
    Assign(Target, Option<Operator>, Expr),
    /// `a, b = f()` or `a, b = b, a`.
    AssignSeveral(Vec<Target>, Vec<Expr>),
    While(Expr, Block),
    For(Box<For>),
    ForEach(Name, Expr, Block),
    Break,
    Continue,
    Return(Vec<Expr>),
    Measure(Name, Expr),
    Expr(Expr),
}

/// What an assignment changes.
pub struct Target {
    pub holder: Holder,
    pub indexes: Vec<Expr>,
    pub place: Place,
}

pub enum Holder {
    Variable(Name),
    /// A piece, and its field.
    Field(Expr, Name),
}

pub struct For {
    pub name: Name,
    pub from: Expr,
    pub to: Expr,
    pub by: Option<Expr>,
    pub body: Block,
}

pub struct Expr {
    pub kind: ExprKind,
    pub place: Place,
}

pub enum ExprKind {
    Literal(Value),
    Name(Name),
    /// A column of a table, which holds dice as labels if the flag is true.
    Cells(Vec<Value>, bool),
    FirstRow,
    List(Vec<Expr>),
    /// `6 of 0`, as an entry of a list.
    Copies(Box<Expr>, Box<Expr>),
    /// `1..4`, as an entry of a list.
    Range(Box<Expr>, Box<Expr>),
    /// `"bank" if pot > 0`, as an entry of a list.
    Conditional(Box<Expr>, Box<Expr>),
    /// `6 of 4d6kh3`, anywhere else.
    Results(Box<Expr>, Box<Expr>),
    Record(Fields),
    With(Box<Expr>, Fields),
    /// After the dot comes a field, or the name of a table's row, which may be in quotes.
    Field(Box<Expr>, Name),
    Entry(Box<Expr>, Box<Expr>),
    Call(Name, Vec<Expr>),
    Negative(Box<Expr>),
    Not(Box<Expr>),
    /// Operators of one precedence, applied from the left.
    Arithmetic(Box<Expr>, Vec<(Operator, Expr)>),
    Test(Box<Expr>, Test, Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    If(Vec<(Expr, Block)>, Option<Block>),
    Dice(Box<Dice>),
}

pub type Fields = Vec<(Name, Expr)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    Mod,
    Min,
    Max,
}

#[derive(Clone, Copy)]
pub enum Test {
    Compare(Comparison),
    In,
}

pub struct Dice {
    pub count: Option<Expr>,
    /// A number of sides, or a list of faces.
    pub faces: Expr,
    pub explodes: bool,
    /// In the order in which they apply.
    pub modifiers: Vec<(Modifier, Expr)>,
    /// A word such as `d20ro1`, which is a parameter instead if the rules declare one so named.
    pub word: Option<Name>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Modifier {
    RerollOnce,
    Floor,
    Keep(End),
    Drop(End),
}

impl Dice {
    /// The number after its last `kh` or `kl`.
    pub fn kept(&self) -> Option<&Expr> {
        self.modifiers
            .iter()
            .rfind(|(modifier, _)| matches!(modifier, Modifier::Keep(_)))
            .map(|(_, kept)| kept)
    }
}

impl Target {
    /// The expressions within it, in order.
    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        let piece = if let Holder::Field(piece, _) = &self.holder { Some(piece) } else { None };
        piece.into_iter().chain(&self.indexes)
    }
}

impl Expr {
    /// The expressions directly within it, in order, apart from those in blocks.
    pub fn parts(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Literal(_) | ExprKind::Name(_) | ExprKind::Cells(..) | ExprKind::FirstRow => Vec::new(),
            ExprKind::Record(fields) => fields.iter().map(|(_, value)| value).collect(),
            ExprKind::With(piece, fields) => {
                [&**piece].into_iter().chain(fields.iter().map(|(_, value)| value)).collect()
            }
            ExprKind::List(parts)
            | ExprKind::All(parts)
            | ExprKind::Any(parts)
            | ExprKind::Call(_, parts) => parts.iter().collect(),
            ExprKind::Entry(first, second)
            | ExprKind::Test(first, _, second)
            | ExprKind::Copies(first, second)
            | ExprKind::Conditional(first, second)
            | ExprKind::Range(first, second)
            | ExprKind::Results(first, second) => vec![first, second],
            ExprKind::Negative(inner) | ExprKind::Not(inner) | ExprKind::Field(inner, _) => vec![inner],
            ExprKind::Arithmetic(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, term)| term)).collect()
            }
            ExprKind::If(arms, _) => arms.iter().map(|(condition, _)| condition).collect(),
            ExprKind::Dice(dice) => dice
                .count
                .iter()
                .chain([&dice.faces])
                .chain(dice.modifiers.iter().map(|(_, number)| number))
                .collect(),
        }
    }

    /// Its value, if it is a whole number written in figures.
    pub fn written_whole(&self) -> Option<i64> {
        match &self.kind {
            ExprKind::Literal(Value::Whole(number)) => Some((*number).into()),
            ExprKind::Negative(inner) => inner.written_whole().map(|number| -number),
            _ => None,
        }
    }

    pub fn whole(number: i32, place: &Place) -> Self {
        Self { kind: ExprKind::Literal(Value::Whole(number)), place: place.clone() }
    }
}
