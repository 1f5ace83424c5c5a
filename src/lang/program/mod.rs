//! A checked program: a tree with every call inlined, every name a slot and every operator typed.

mod choices;
mod datum;
mod decks;
mod effects;
mod fault;
mod interpreter;
mod list_functions;
mod op;
mod pieces;
mod pool;
mod pool_functions;
mod types;

pub use choices::{Choice, ChoiceRequest, MAX_CHOSEN_DICE, Reward, Scale, Variable, chosen_dice};
pub use datum::{Bits, Datum, Labels};
pub use decks::{DeckOp, DrawRequest};
pub use effects::Effects;
pub use fault::{Fault, MAX_DICE, MAX_GROWTH, MAX_KEPT};
pub use interpreter::{EffectHandler, FixedValue, Interpreter, NoDice, Passes, RollRequest, RollResult};
pub use list_functions::{Each, ListOp};
pub use op::{Comparison, Op, decimal, decimal_bits};
pub use pieces::{Change, Holding, IDENTITY, NAME, NAMELESS};
pub use pool::{Die, End, Face, best};
pub use pool_functions::PoolOp;
pub use types::{Field, LabelSet, Record, Type};

use crate::error::{Error, Place};
use crate::lang::ParameterId;

#[derive(Clone, Debug)]
pub struct Program {
    pub body: Expr,
    pub sites: Vec<Place>,
    /// For each [`Expr::Let`]: whether its value is looked at once at most, so that dice in it
    /// need not be rolled one by one.
    pub read_once: Vec<bool>,
    pub measures: usize,
    /// Empty unless the program was checked for `explain`.
    pub remarks: Vec<Remark>,
}

/// A position in [`Program::sites`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site(pub u32);

/// Where a variable lives. Slots are a stack: a block's own lie above those around it.
pub type Slot = usize;

/// Names an [`Expr::Scope`] by how many others it lies within.
pub type ScopeId = usize;

#[derive(Clone, Debug, Default)]
pub enum Expr {
    #[default]
    Nothing,
    Literal(Bits),
    Parameter(ParameterId),
    /// A value that the engine has worked out ahead for this cell, or the error that it gave.
    Fixed(Lifted),
    /// As [`Expr::Fixed`], but only its error and its loop passes matter.
    Require(Lifted),
    Local(Slot),
    /// Applies each link in turn. An operation on one value has a right side of 0.
    Chain(Box<Expr>, Vec<Link>),
    /// `or` if the flag is true, `and` if it is false: stops at the first term that equals the flag.
    Until(bool, Vec<Expr>),
    /// Whether the test holds between a value and any entry of a list.
    Among(Box<Expr>, Op, Box<Expr>),
    /// The index of the first entry of a list for which the test against a value holds.
    Step(Box<Expr>, Op, Box<Expr>, Site),
    /// Also the several results of a function.
    List(Vec<Expr>),
    Entry(Box<Expr>, Box<Expr>, Site),
    /// An entry that is sure to be there, such as a piece's field.
    Field(Box<Expr>, usize),
    OfList(Box<Expr>, ListOp, Site),
    Each(Box<Each>),
    /// Gives each piece of the first value that has no [`IDENTITY`] one that no piece of any has.
    /// With each value is how many lists deep its pieces lie.
    Identify(Vec<(Expr, usize)>),
    Change(Box<Change>),
    /// The slot of a deck, what is done with it, and the card or cards that this takes, if any.
    Deck(Slot, DeckOp, Box<Expr>, Site),
    /// Gives the value, if the fault allows it.
    Check(Fault, Box<Expr>, Site),
    /// Gives its last item's value, and frees the slots from this one up.
    Block(Slot, Vec<Expr>),
    Let {
        slot: Slot,
        variable: usize,
        assigned: bool,
        value: Box<Expr>,
        site: Site,
    },
    /// Puts a list's entries in the slots from this one up.
    Unpack(Slot, Box<Expr>),
    Assign {
        slot: Slot,
        indexes: Vec<Expr>,
        value: Box<Expr>,
        site: Site,
    },
    If(Vec<(Expr, Expr)>, Box<Expr>),
    /// What `return`, `break` and `continue` leave.
    Scope(ScopeId, Box<Expr>),
    Leave(ScopeId, Box<Expr>),
    Loop(Box<Loop>),
    Measure(usize, Box<Expr>),
    Measured(usize),
    Reached(usize),
    Fail(Fault, Site),
    Roll(Box<Roll>),
    /// A pool of pools, numbers and lists of numbers.
    Join(Vec<Expr>),
    /// A pool, what is done with it, and the number or list that this takes, if any.
    Pool(Box<Expr>, PoolOp, Box<Expr>, Site),
    Choose(Box<Choice>),
    /// Gives its value, and keeps it under this number for a choice that comes before the value is used.
    Remember(usize, Box<Expr>),
    Recall(usize),
    /// Hands a value to the solver of best play, and gives 0 in its place.
    Earn(Reward, Box<Expr>),
    /// Evaluates its inside, telling [`Program::remarks`]' entry to the [`EffectHandler`].
    Told(usize, Box<Expr>),
}

/// Stands for one of a contest's fixed parts.
#[derive(Clone, Copy, Debug)]
pub struct Lifted {
    pub part: usize,
    /// Whether the part was written here, and this is not just a variable that holds its value.
    /// Only here does a contest take the part's loop passes.
    pub is_origin: bool,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub op: Op,
    pub right: Expr,
    pub site: Site,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub heading: Heading,
    pub body: Expr,
    /// The operations in its body.
    pub size: usize,
    /// Whether `break` or `return` can end it.
    pub ends_early: bool,
    pub site: Site,
}

#[derive(Clone, Debug)]
pub enum Heading {
    While(Expr),
    /// `ends` is from, to and by. The three slots from `slot` up hold them, the first as it counts.
    For {
        slot: Slot,
        ends: [Expr; 3],
    },
}

#[derive(Clone, Debug)]
pub struct Roll {
    pub count: Expr,
    /// A number of sides, or a list of faces.
    pub faces: Expr,
    pub explodes: bool,
    pub keep: Option<(End, Expr)>,
    pub site: Site,
}

/// Something that `explain` may show.
#[derive(Clone, Debug)]
pub struct Remark {
    pub topic: Topic,
    pub place: Place,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub enum Topic {
    /// A name, a roll or a built-in's result within a longer expression.
    Part,
    /// A call of the function of this name.
    Call(String),
    /// A value for the function's parameter of this name.
    Argument(String),
    /// The value of a `let`, a measure or an assignment, with what stands left of it: `health -=`.
    Given(String),
    /// What the variable holds after `+=` or `-=`.
    Now,
    Result,
    Condition(&'static str),
    /// One pass of a loop's body.
    Pass,
    /// A `for` loop's variable, at the start of a pass.
    Counter,
    /// A card from the deck of this name.
    Drawn(String),
    /// Something done to a deck, in words that a card follows if there is one.
    Dealt(String),
    /// A list of a piece, and what its field of this name held and now holds.
    Changed(String),
    /// The option that the player of this name takes.
    Chosen(String),
    /// Working that is left out, such as a condition for each piece of a group. Its rolls are told.
    Quiet,
}

impl Program {
    pub fn error(&self, fault: Fault, value: Bits, site: Site) -> Error {
        fault.error(value).or_at(&self.sites[site.0 as usize])
    }
}

impl Expr {
    /// Calls `visit` on each direct part, in the order in which they are evaluated.
    pub fn each_part(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        match self {
            Self::Nothing
            | Self::Literal(_)
            | Self::Parameter(_)
            | Self::Fixed(_)
            | Self::Require(_)
            | Self::Local(_)
            | Self::Measured(_)
            | Self::Reached(_)
            | Self::Recall(_)
            | Self::Fail(..) => {}
            Self::Let { value: part, .. }
            | Self::Unpack(_, part)
            | Self::Scope(_, part)
            | Self::Leave(_, part)
            | Self::Measure(_, part)
            | Self::Field(part, _)
            | Self::OfList(part, ..)
            | Self::Deck(_, _, part, _)
            | Self::Check(_, part, _)
            | Self::Remember(_, part)
            | Self::Earn(_, part)
            | Self::Told(_, part) => visit(part),
            Self::Choose(choice) => {
                choice.sources.iter_mut().flatten().chain([&mut choice.options]).for_each(visit);
            }
            Self::Each(each) => [&mut each.list, &mut each.body].into_iter().for_each(visit),
            Self::Identify(values) => values.iter_mut().for_each(|(value, _)| visit(value)),
            Self::Change(change) => [&mut change.identity, &mut change.value].into_iter().for_each(visit),
            Self::Among(first, _, second)
            | Self::Step(first, _, second, _)
            | Self::Entry(first, second, _)
            | Self::Pool(first, _, second, _) => [first, second].into_iter().for_each(|part| visit(part)),
            Self::Until(_, parts) | Self::List(parts) | Self::Block(_, parts) | Self::Join(parts) => {
                parts.iter_mut().for_each(visit);
            }
            Self::Chain(first, links) => {
                visit(first);
                links.iter_mut().for_each(|link| visit(&mut link.right));
            }
            Self::Assign { indexes, value, .. } => indexes.iter_mut().chain([&mut **value]).for_each(visit),
            Self::If(arms, otherwise) => {
                arms.iter_mut()
                    .flat_map(|(condition, arm)| [condition, arm])
                    .chain([&mut **otherwise])
                    .for_each(visit);
            }
            Self::Loop(repeat) => {
                match &mut repeat.heading {
                    Heading::While(condition) => visit(condition),
                    Heading::For { ends, .. } => ends.iter_mut().for_each(&mut *visit),
                }
                visit(&mut repeat.body);
            }
            Self::Roll(roll) => {
                let kept = roll.keep.as_mut().map(|(_, kept)| kept);
                [&mut roll.count, &mut roll.faces].into_iter().chain(kept).for_each(visit);
            }
        }
    }
}
