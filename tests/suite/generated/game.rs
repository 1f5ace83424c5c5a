//! Small random games, and how they are written as rules.

use std::fmt::{self, Display};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

pub const TABLE: [i64; 4] = [3, -1, 70_000, 0];
pub const CUSTOM: [i64; 4] = [0, 0, 2, 40];

#[derive(Clone, Debug)]
pub enum Number {
    Literal(i64),
    /// `a`, `b`, `c`, or the input `k`.
    Name(usize),
    Binary(&'static str, Box<Number>, Box<Number>),
    Abs(Box<Number>),
    If(Box<Test>, Box<Number>, Box<Number>),
    Entry(Box<Number>),
    TableEntry(Box<Number>),
    /// Through decimals: three quarters of it, rounded down.
    Scaled(Box<Number>),
    /// Through distances: the feet in that many yards.
    Feet(Box<Number>),
    Call(Box<Number>),
    /// An exploding die of so many sides, capped at 5.
    Exploding(i64),
    /// The passes of a loop that has no last one, capped at 2.
    Streak,
    Power(Box<Number>, u32),
    /// The square root of its size, rounded down.
    Root(Box<Number>),
    /// The unrolled dice of a const, rolled so many times.
    Weapon(i64),
    /// The sum of a list with so many copies of an entry, and a range with that end.
    Listed(Box<Number>, Box<Number>, Box<Number>),
    /// The successes of so many dice that explode into new ones, capped at 2.
    Exploded(i64),
    Of(&'static str, Box<Pool>),
    Count(Box<Pool>, &'static str, Box<Number>),
    /// If it is padded, a number joins the pool, so that it is less often too small.
    Nth(Box<Pool>, Box<Number>, bool),
}

#[derive(Clone, Debug)]
pub enum Test {
    Compare(Number, &'static str, Number),
    Among(Number, Number, Number),
    Logic(&'static str, Box<Test>, Box<Test>),
    Not(Box<Test>),
}

#[derive(Clone, Debug)]
pub enum Pool {
    /// A count and sides, each brought within a small range.
    Roll(Number, Number),
    Plain(i64, i64),
    Custom(i64),
    /// So many results, each worked out afresh.
    Results(Number, Number),
    /// 3d3, with what changes its dice and what keeps some.
    Notation(&'static str, &'static str),
    Held,
    Join(Box<Pool>, Box<Pool>, Option<Number>),
    Best(&'static str, Box<Pool>, Number),
    Filter(&'static str, Box<Pool>, &'static str, Number),
}

#[derive(Clone, Debug)]
pub enum Statement {
    Assign(usize, &'static str, Number),
    AssignEntry(Number, Number),
    Hold(Pool),
    If(Test, Vec<Statement>, Vec<Statement>),
    For(Number, Number, bool, Vec<Statement>),
    /// `a` is given `b`, and `b` the number.
    Swap(Number),
    ForEach(Pool, Vec<Statement>),
    While(Test, Vec<Statement>),
    /// `break`, `continue` or `return`; outside a loop, always `return`.
    Jump(&'static str),
    Measure(usize, Number),
}

#[derive(Clone)]
pub struct Game {
    pub input: i64,
    pub body: Vec<Statement>,
}

pub const COMPARISONS: &[&str] = &["==", "!=", "<", "<=", ">", ">="];
const OPERATORS: &[&str] = &["+", "+", "+", "-", "-", "*", "/", "mod", "min", "max"];

fn simple() -> BoxedStrategy<Number> {
    let die =
        (1..=2i64, 2..=3i64).prop_map(|(count, sides)| Number::Of("", Box::new(Pool::Plain(count, sides))));
    let endless = prop_oneof![
        (2..=3i64).prop_map(Number::Exploding),
        Just(Number::Streak),
        (1..=2i64).prop_map(Number::Exploded)
    ];
    let die = prop_oneof![3 => die, 1 => (1..=2i64).prop_map(Number::Weapon)];
    let shifted = (0..3usize, 3..7i64).prop_map(|(name, less)| {
        let sum = Number::Binary("+", Box::new(Number::Name(name)), Box::new(Number::Name(3)));
        Number::Binary("-", Box::new(sum), Box::new(Number::Literal(less)))
    });
    prop_oneof![2 => shifted, 6 => (-2..5i64).prop_map(Number::Literal), 12 => (0..4usize).prop_map(Number::Name), 3 => die, 1 => endless, 1 => Just(Number::Literal(20_000))].boxed()
}

/// A choice on the first roll, one side of which works on that roll. What the test proves of the
/// roll is false in the lanes of the other side, which must come to no harm.
fn guarded() -> BoxedStrategy<Number> {
    let small = || (-1..3i64).prop_map(Number::Literal);
    let test = (select(COMPARISONS), small())
        .prop_map(|(test, against)| Box::new(Test::Compare(Number::Name(0), test, against)));
    let worked = (select(OPERATORS), small(), any::<bool>()).prop_map(|(op, other, is_first)| {
        let (roll, other) = (Box::new(Number::Name(0)), Box::new(other));
        if is_first { Number::Binary(op, roll, other) } else { Number::Binary(op, other, roll) }
    });
    let side = prop_oneof![worked, small()].prop_map(Box::new);
    (test, side.clone(), side).prop_map(|(test, yes, no)| Number::If(test, yes, no)).boxed()
}

/// Some pools cannot be rerolled, and so are kept apart from those that may be.
fn pool(may_reroll: bool) -> BoxedStrategy<Pool> {
    let dice = prop_oneof![
        2 => (simple(), simple()).prop_map(|(count, sides)| Pool::Roll(count, sides)),
        2 => (0..=3i64, 1..=3i64).prop_map(|(count, sides)| Pool::Plain(count, sides)),
        1 => (1..=2i64).prop_map(Pool::Custom),
        // With a throw of five, the exact engine lays all pools out as heaps.
        2 => (1..=2i64).prop_map(|sides| Pool::Plain(5, sides)),
        4 => Just(Pool::Held),
    ];
    let results = prop_oneof![
        (simple(), simple()).prop_map(|(count, each)| Pool::Results(count, each)),
        (select(&["", "ro1", "min2", "ro1min2"][..]), select(&["", "k2", "dl1", "dh1", "dh1dl1"][..]))
            .prop_map(|(change, ending)| Pool::Notation(change, ending)),
    ];
    let leaf = if may_reroll { dice.boxed() } else { prop_oneof![1 => dice, 2 => results].boxed() };
    let filters: &[&str] = if may_reroll { &["keep", "reroll"] } else { &["keep"] };
    leaf.prop_recursive(2, 4, 2, move |inner| {
        let inner = inner.prop_map(Box::new);
        prop_oneof![
            (inner.clone(), inner.clone(), proptest::option::of(simple()))
                .prop_map(|(a, b, number)| Pool::Join(a, b, number)),
            (select(&["highest", "lowest"][..]), inner.clone(), simple())
                .prop_map(|(end, pool, kept)| Pool::Best(end, pool, kept)),
            (select(filters), inner, select(COMPARISONS), simple())
                .prop_map(|(how, pool, test, against)| Pool::Filter(how, pool, test, against)),
        ]
    })
    .boxed()
}

fn any_pool() -> BoxedStrategy<Pool> {
    prop_oneof![2 => pool(true), 1 => pool(false)].boxed()
}

fn test(number: BoxedStrategy<Number>) -> BoxedStrategy<Test> {
    let leaf = prop_oneof![
        6 => (number.clone(), select(COMPARISONS), simple()).prop_map(|(a, test, b)| Test::Compare(a, test, b)),
        1 => (number, simple(), simple()).prop_map(|(value, a, b)| Test::Among(value, a, b)),
    ];
    leaf.prop_recursive(2, 3, 2, |inner| {
        let inner = inner.prop_map(Box::new);
        prop_oneof![
            3 => (select(&["and", "or"][..]), inner.clone(), inner.clone()).prop_map(|(word, a, b)| Test::Logic(word, a, b)),
            1 => inner.prop_map(Test::Not),
        ]
    })
    .boxed()
}

fn number() -> BoxedStrategy<Number> {
    let pool = any_pool().prop_map(Box::new);
    prop_oneof![2 => simple(), 1 => guarded()]
        .prop_recursive(2, 5, 2, move |inner| {
            let test = test(inner.clone()).prop_map(Box::new);
            let inner = inner.prop_map(Box::new);
            let unary: &'static [fn(Box<Number>) -> Number] = &[Number::Abs, Number::Entry, Number::TableEntry, Number::Scaled, Number::Feet, Number::Call, Number::Root];
            let rounded: &'static [fn(Box<Number>) -> Number] = &[Number::Scaled, Number::Feet];
            prop_oneof![
                6 => (select(OPERATORS), inner.clone(), inner.clone()).prop_map(|(op, a, b)| Number::Binary(op, a, b)),
                2 => (test, inner.clone(), inner.clone()).prop_map(|(test, yes, no)| Number::If(test, yes, no)),
                4 => (select(unary), inner.clone()).prop_map(|(make, inner)| make(inner)),
                1 => (select(rounded), inner.clone(), simple()).prop_map(|(round, top, bottom)| round(Box::new(Number::Binary("/", top, Box::new(bottom))))),
                1 => (inner.clone(), 0..4u32).prop_map(|(base, exponent)| Number::Power(base, exponent)),
                1 => (simple(), inner.clone(), simple()).prop_map(|(count, entry, end)| Number::Listed(Box::new(count), entry, Box::new(end))),
                5 => (select(&["", "sum", "len", "min", "max", "largest_set", "longest_run"][..]), pool.clone()).prop_map(|(what, pool)| Number::Of(what, pool)),
                2 => (pool.clone(), select(COMPARISONS), inner.clone()).prop_map(|(pool, test, against)| Number::Count(pool, test, against)),
                1 => (pool.clone(), inner, any::<bool>()).prop_map(|(pool, nth, is_padded)| Number::Nth(pool, nth, is_padded)),
            ]
        })
        .boxed()
}

pub fn game() -> impl Strategy<Value = Game> {
    let (number, test) = (number(), test(number()));
    let leaf = prop_oneof![
        8 => (0..3usize, select(&["=", "+=", "-="][..]), number.clone()).prop_map(|(name, how, value)| Statement::Assign(name, how, value)),
        1 => (simple(), number.clone()).prop_map(|(index, value)| Statement::AssignEntry(index, value)),
        2 => pool(true).prop_map(Statement::Hold),
        1 => number.clone().prop_map(Statement::Swap),
        2 => (test.clone(), select(&["break", "continue", "return"][..])).prop_map(|(test, jump)| Statement::If(test, vec![Statement::Jump(jump)], vec![])),
        2 => (0..3usize, number).prop_map(|(measure, value)| Statement::Measure(measure, value)),
        // Measures that follow from one another, or nearly do.
        2 => (0..3usize, prop_oneof![guarded(), (0..2usize).prop_map(Number::Name)]).prop_map(|(measure, value)| Statement::Measure(measure, value)),
    ];
    let statement = leaf.prop_recursive(3, 8, 3, move |inner| {
        prop_oneof![
            (test.clone(), vec(inner.clone(), 1..3), vec(inner.clone(), 0..2))
                .prop_map(|(test, yes, no)| Statement::If(test, yes, no)),
            (simple(), simple(), any::<bool>(), vec(inner.clone(), 1..3))
                .prop_map(|(from, to, falls, body)| Statement::For(from, to, falls, body)),
            (any_pool(), vec(inner.clone(), 0..2)).prop_map(|(pool, body)| Statement::ForEach(pool, body)),
            (test.clone(), vec(inner, 1..3)).prop_map(|(test, body)| Statement::While(test, body)),
        ]
    });
    // From 4 on, an input is not known when a brief simulation is compiled.
    (prop_oneof![3 => 0..4i64, 3 => 4..9i64, 1 => -6..-3i64], vec(statement, 1..4))
        .prop_map(|(input, body)| Game { input, body })
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(number) => write!(f, "({number})"),
            Self::Name(name) => f.write_str(["a", "b", "c", "k"][*name]),
            Self::Binary(op @ ("mod" | "min" | "max"), a, b) => write!(f, "{op}({a}, {b})"),
            // A written fraction that comes to 0 is refused, so none is written.
            Self::Binary("/", a, b) => write!(f, "(({a} + 0 * k) / {b})"),
            Self::Binary(op, a, b) => write!(f, "({a} {op} {b})"),
            Self::Abs(inner) => write!(f, "abs({inner})"),
            Self::If(test, yes, no) => write!(f, "(if {test} {{ {yes} }} else {{ {no} }})"),
            Self::Entry(index) => write!(f, "list[mod({index}, 3)]"),
            Self::TableEntry(index) => write!(f, "table[min(abs({index}), 3 + int(k == 0))]"),
            Self::Scaled(inner) => write!(f, "floor({inner} * 0.75)"),
            Self::Feet(inner) => write!(f, "round({inner} * 1 yd / 1 ft)"),
            Self::Call(inner) => write!(f, "climb({inner})"),
            Self::Exploding(sides) => write!(f, "min(d{sides}!, 5)"),
            Self::Streak => f.write_str("streak()"),
            Self::Power(base, exponent) => write!(f, "power({base}, {exponent})"),
            Self::Root(inner) => write!(f, "floor(sqrt(abs({inner})))"),
            Self::Weapon(times) => write!(f, "(roll(weapon, {times}) + 0)"),
            Self::Listed(count, entry, end) => {
                write!(f, "sum([mod({count}, 3) of {entry}, 1..(1 + mod({end}, 3))])")
            }
            Self::Exploded(count) => write!(f, "min(count(explode({count}d3 == 3) >= 2), 2)"),
            Self::Of(what, pool) => write!(f, "({what}({pool}) + 0)"),
            Self::Count(pool, test, against) => write!(f, "count({pool} {test} {against})"),
            Self::Nth(pool, nth, true) => write!(f, "nth(pool({pool}, 1), 1 + mod({nth}, 2))"),
            Self::Nth(pool, nth, false) => write!(f, "nth({pool}, 1 + mod({nth}, 2))"),
        }
    }
}

impl Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compare(a, test, b) => write!(f, "{a} {test} {b}"),
            Self::Among(value, a, b) => write!(f, "{value} in [{a}, {b}]"),
            Self::Logic(word, a, b) => write!(f, "({a} {word} {b})"),
            Self::Not(inner) => write!(f, "not ({inner})"),
        }
    }
}

impl Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Roll(count, sides) => write!(f, "(min(abs({count}), 2))d(max(min({sides}, 3), 1))"),
            Self::Plain(count, sides) => write!(f, "{count}d{sides}"),
            Self::Custom(count) => write!(f, "{count}d{CUSTOM:?}"),
            Self::Results(count, each) => write!(f, "(mod({count}, 3) of {each})"),
            Self::Notation(change, ending) => write!(f, "3d3{change}{ending}"),
            Self::Held => f.write_str("p"),
            Self::Join(a, b, Some(number)) => write!(f, "pool({a}, {b}, {number})"),
            Self::Join(a, b, None) => write!(f, "pool({a}, {b})"),
            Self::Best(end, pool, kept) => write!(f, "{end}({pool}, abs({kept}))"),
            Self::Filter(how, pool, test, against) => write!(f, "{how}({pool} {test} {against})"),
        }
    }
}

fn written(block: &[Statement], in_loop: bool) -> String {
    let line = |statement: &Statement| match statement {
        Statement::Assign(name, how, value) => format!("{} {how} {value}", Number::Name(*name)),
        Statement::AssignEntry(index, value) => format!("list[mod({index}, 3)] += {value}"),
        Statement::Hold(pool) => format!("p = highest({pool}, 4)"),
        Statement::If(test, yes, no) => {
            format!("if {test} {{\n{}}} else {{\n{}}}", written(yes, in_loop), written(no, in_loop))
        }
        Statement::For(from, to, falls, body) => {
            let by = if *falls { -1 } else { 1 };
            format!("for i in mod({from}, 3)..mod({to}, 4) by {by} {{\nc += i\n{}}}", written(body, true))
        }
        Statement::Swap(value) => format!("a, b = b, {value}"),
        Statement::ForEach(pool, body) => {
            format!("for die in {pool} {{\nc = die - c\n{}}}", written(body, true))
        }
        Statement::While(test, body) => {
            format!("while fuel > 0 and {test} {{\nfuel -= 1\n{}}}", written(body, true))
        }
        Statement::Jump(jump) => (if in_loop { jump } else { "return" }).to_owned(),
        Statement::Measure(2, value) => format!("measure m2 = {value} * 1 mi"),
        Statement::Measure(measure, value) => format!("measure m{measure} = {value}"),
    };
    block.iter().map(|statement| line(statement) + "\n").collect()
}

impl Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "input k = {}\nconst table = {TABLE:?}\nconst weapon = d2 + 1\n\
             fn climb(n) {{\nfor rung in 1..2 {{\nif d2 + rung > n {{ return n - rung }}\nn -= 1\n}}\nreturn n * 2\n}}\n\
             fn streak() {{\nlet n = 0\nwhile d2 == 1 {{ n = min(n + 1, 2) }}\nreturn n\n}}\n\
             contest game {{\nlet a = d3 - 1; let b = 1; let c = k; let fuel = 3; let list = [0, 1, k]; let p = 2d2\nmeasure first = a\n{}\
             measure last = a + 3 * b - c\nmeasure rest = list[0] - list[2] + p + len(p)\n}}",
            self.input,
            written(&self.body, false)
        )
    }
}

/// A failing case is shown as its rules.
impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}\n")
    }
}
