//! Small random games of pieces, groups and decks. Fields, pieces and groups go by their place in these lists.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::generated::game::COMPARISONS;

pub const ROWS: [&str; 3] = ["ant", "bee", "cow"];
pub const FIELDS: [&str; 2] = ["hp", "might"];
pub const PIECES: [&str; 2] = ["x", "y"];
pub const GROUPS: [&str; 3] = ["g", "red", "blue"];

#[derive(Clone, Debug)]
pub enum Number {
    Literal(i64),
    A,
    K,
    Die,
    Field(Box<Piece>, usize),
    Binary(&'static str, Box<Number>, Box<Number>),
    /// A roll of the piece's own unrolled dice.
    Bite(Box<Piece>),
    /// A function that changes the piece that it is given.
    Strike(Box<Piece>),
    Same(Box<Piece>, Box<Piece>),
    IsNamed(Box<Piece>, usize),
    Summary(&'static str, Group, usize),
    Count(Group, usize, &'static str, Box<Number>),
    Draw,
    /// Of up to so many numbers drawn from the bag.
    Hand(&'static str, Box<Number>),
    InBag(&'static str, Box<Number>),
    InShop(usize),
}

#[derive(Clone, Debug)]
pub enum Piece {
    Held(usize),
    Red(Number),
    RedNamed(usize),
    /// `first`, `random`, `least` or `most`.
    Chosen(&'static str, Group, usize),
    If(Number, Box<Piece>, Box<Piece>),
    Foe,
    Row(usize),
    With(Box<Piece>, usize, Number),
    Drawn,
}

#[derive(Clone, Debug)]
pub enum Group {
    Held(usize),
    Pair,
    Keep(Box<Group>, usize, &'static str, Box<Number>),
    /// Only of held pieces, since beside a table's row a piece stands for its name.
    Without(usize, usize),
    /// If it is rolled, each adds a d2.
    Order(Box<Group>, usize, bool),
    Join(Box<Group>, Box<Group>),
    /// With a piece after it, so that it is not empty.
    Padded(Box<Group>, usize),
    Table,
    Copies(Box<Number>, usize),
    /// Copies of a held group, with a d2 and the other field added to this one.
    With(usize, usize),
    Drawn(Box<Number>),
}

#[derive(Clone, Debug)]
pub enum Statement {
    Assign(Number),
    Hold(usize, Piece),
    HoldGroup(Group),
    Change(Piece, usize, &'static str, Number),
    PutNumber(Number),
    PutPiece(usize),
    Reshuffle(&'static str),
    /// If the number is above 1.
    If(Number, Vec<Statement>, Vec<Statement>),
    /// Each pass adds `a` to that field of the member, and makes it `y`.
    For(Group, usize, Vec<Statement>),
    While(Number, Vec<Statement>),
    Jump(&'static str),
    Measure(usize, Number),
}

#[derive(Clone)]
pub struct Game {
    pub input: i64,
    pub foe: usize,
    /// How many foes make up `blue`.
    pub foes: Number,
    pub body: Vec<Statement>,
    /// The field that is read at the end. The other may never be.
    pub last_field: usize,
}

fn simple() -> BoxedStrategy<Number> {
    let field =
        (0..2usize, 0..2usize).prop_map(|(held, field)| Number::Field(Box::new(Piece::Held(held)), field));
    prop_oneof![3 => (0..4i64).prop_map(Number::Literal), 3 => Just(Number::A), 1 => Just(Number::K), 1 => Just(Number::Die), 3 => field]
        .boxed()
}

/// Only pieces that a `let` holds may be changed, and so only some groups may have new ones.
fn group(has_new: bool) -> BoxedStrategy<Group> {
    let held = prop_oneof![6 => (0..3usize).prop_map(Group::Held), 1 => Just(Group::Pair)].boxed();
    let new = prop_oneof![
        Just(Group::Table),
        (simple(), 0..2usize).prop_map(|(count, piece)| Group::Copies(Box::new(count), piece)),
        (0..3usize, 0..2usize).prop_map(|(group, field)| Group::With(group, field)),
        simple().prop_map(|count| Group::Drawn(Box::new(count))),
    ];
    let leaf = if has_new { prop_oneof![2 => held, 1 => new].boxed() } else { held };
    leaf.prop_recursive(2, 3, 2, |inner| {
        let inner = inner.prop_map(Box::new);
        prop_oneof![
            4 => (inner.clone(), 0..2usize, select(COMPARISONS), simple())
                .prop_map(|(group, field, test, against)| Group::Keep(group, field, test, Box::new(against))),
            1 => (0..3usize, 0..2usize).prop_map(|(group, piece)| Group::Without(group, piece)),
            3 => (inner.clone(), 0..2usize, prop::bool::weighted(0.3))
                .prop_map(|(group, field, is_rolled)| Group::Order(group, field, is_rolled)),
            2 => (inner.clone(), inner).prop_map(|(a, b)| Group::Join(a, b)),
        ]
    })
    .boxed()
}

/// A group that is seldom empty.
fn filled(has_new: bool) -> BoxedStrategy<Group> {
    let padded = (group(has_new), 0..2usize).prop_map(|(group, piece)| Group::Padded(Box::new(group), piece));
    prop_oneof![3 => padded, 1 => group(has_new)].boxed()
}

fn piece(has_new: bool) -> BoxedStrategy<Piece> {
    let held = prop_oneof![
        3 => (0..2usize).prop_map(Piece::Held),
        1 => simple().prop_map(Piece::Red),
        1 => (0..3usize).prop_map(Piece::RedNamed),
        4 => (select(&["first", "random", "least", "most"][..]), filled(has_new), 0..2usize)
            .prop_map(|(how, group, field)| Piece::Chosen(how, group, field)),
    ]
    .boxed();
    let new = prop_oneof![
        Just(Piece::Foe),
        Just(Piece::Drawn),
        (0..3usize).prop_map(Piece::Row),
        (held.clone(), 0..2usize, simple()).prop_map(|(piece, field, value)| Piece::With(
            Box::new(piece),
            field,
            value
        )),
    ];
    let leaf = if has_new { prop_oneof![2 => held, 1 => new].boxed() } else { held };
    let either = (simple(), leaf.clone(), leaf.clone())
        .prop_map(|(test, yes, no)| Piece::If(test, Box::new(yes), Box::new(no)));
    prop_oneof![5 => leaf, 1 => either].boxed()
}

fn number() -> BoxedStrategy<Number> {
    let (any_piece, small) = (piece(true).prop_map(Box::new), simple().prop_map(Box::new));
    let leaf = prop_oneof![
        4 => simple(),
        2 => (any_piece.clone(), 0..2usize).prop_map(|(piece, field)| Number::Field(piece, field)),
        1 => any_piece.clone().prop_map(Number::Bite),
        2 => piece(false).prop_map(|piece| Number::Strike(Box::new(piece))),
        1 => (piece(false), piece(false)).prop_map(|(a, b)| Number::Same(Box::new(a), Box::new(b))),
        1 => (0..2usize, 0..3usize).prop_map(|(held, row)| Number::IsNamed(Box::new(Piece::Held(held)), row)),
        2 => (select(&["len", "sum", "min", "max", "largest_set"][..]), filled(true), 0..2usize)
            .prop_map(|(function, group, field)| Number::Summary(function, group, field)),
        1 => (group(true), 0..2usize, select(COMPARISONS), small.clone())
            .prop_map(|(group, field, test, against)| Number::Count(group, field, test, against)),
        1 => Just(Number::Draw),
        1 => (select(&["sum", "largest_set", "longest_run"][..]), small.clone()).prop_map(|(function, count)| Number::Hand(function, count)),
        1 => (select(COMPARISONS), small).prop_map(|(test, against)| Number::InBag(test, against)),
        1 => (0..2usize).prop_map(Number::InShop),
    ]
    .boxed();
    let binary = (select(&["+", "-"][..]), leaf.clone(), leaf.clone())
        .prop_map(|(op, a, b)| Number::Binary(op, Box::new(a), Box::new(b)));
    prop_oneof![3 => leaf, 1 => binary].boxed()
}

pub fn game() -> impl Strategy<Value = Game> {
    let number = number();
    let leaf = prop_oneof![
        3 => number.clone().prop_map(Statement::Assign),
        3 => (0..2usize, piece(true)).prop_map(|(held, piece)| Statement::Hold(held, piece)),
        3 => group(true).prop_map(Statement::HoldGroup),
        6 => (piece(false), 0..2usize, select(&["=", "+=", "-="][..]), number.clone())
            .prop_map(|(piece, field, how, value)| Statement::Change(piece, field, how, value)),
        1 => number.clone().prop_map(Statement::PutNumber),
        1 => (0..2usize).prop_map(Statement::PutPiece),
        1 => select(&["bag", "shop"][..]).prop_map(Statement::Reshuffle),
        1 => (simple(), select(&["break", "continue", "return"][..]))
            .prop_map(|(test, jump)| Statement::If(test, vec![Statement::Jump(jump)], vec![])),
        2 => (0..2usize, number.clone()).prop_map(|(measure, value)| Statement::Measure(measure, value)),
    ];
    let statement = leaf.prop_recursive(2, 5, 2, move |inner| {
        prop_oneof![
            (number.clone(), vec(inner.clone(), 1..3), vec(inner.clone(), 0..2))
                .prop_map(|(test, yes, no)| Statement::If(test, yes, no)),
            (group(false), 0..2usize, vec(inner.clone(), 0..3))
                .prop_map(|(group, field, body)| Statement::For(group, field, body)),
            (number.clone(), vec(inner, 1..3)).prop_map(|(test, body)| Statement::While(test, body)),
        ]
    });
    let foes = prop_oneof![Just(Number::A), Just(Number::K), Just(Number::Literal(2))];
    (0..7i64, 0..3usize, foes, vec(statement, 1..5), 0..2usize)
        .prop_map(|(input, foe, foes, body, last_field)| Game { input, foe, foes, body, last_field })
}
