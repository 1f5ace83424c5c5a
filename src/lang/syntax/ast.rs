//! The syntax tree. Runs of operators and of `else if` are flat, so that the depth of a tree is
//! bounded by the limit on nesting.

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
}

/// The `##` lines before a declaration or a statement.
#[derive(Default)]
pub struct Doc {
    pub text: String,
    pub assumed: Vec<(String, Place)>,
}

pub struct Parameter {
    pub name: Name,
    pub role: Role,
    pub doc: Doc,
    pub default: Expr,
    pub limits: Option<Limits>,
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
    Assign { name: Name, indexes: Vec<Expr>, operator: Option<Operator>, value: Expr },
    While(Expr, Block),
    For(Box<For>),
    Break,
    Continue,
    Return(Vec<Expr>),
    Measure(Name, Expr),
    Expr(Expr),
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
    List(Vec<Expr>),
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
    pub keep: Option<(End, Expr)>,
}

impl Expr {
    /// The expressions directly within it, in order, apart from those in blocks.
    pub fn parts(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Literal(_) | ExprKind::Name(_) => Vec::new(),
            ExprKind::List(parts)
            | ExprKind::All(parts)
            | ExprKind::Any(parts)
            | ExprKind::Call(_, parts) => parts.iter().collect(),
            ExprKind::Entry(first, second) | ExprKind::Test(first, _, second) => vec![first, second],
            ExprKind::Negative(inner) | ExprKind::Not(inner) => vec![inner],
            ExprKind::Arithmetic(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, term)| term)).collect()
            }
            ExprKind::If(arms, _) => arms.iter().map(|(condition, _)| condition).collect(),
            ExprKind::Dice(dice) => {
                dice.count.iter().chain([&dice.faces]).chain(dice.keep.iter().map(|(_, kept)| kept)).collect()
            }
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
