//! A whole game: its players, its goal, a function and a contest.

use std::fmt::{self, Debug, Display};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::expressions::{Expressions, FUNCTIONS, binary, name, plain_pool};
use super::statements::{block, statement, tally};
use super::table::{A, B, BAG, Cell, Measures, Part, S, Scope, Stop, Table, Z, part};

/// The goal for a whole number `x` and the decimal `w`, as it is written and as it is worked out.
type Goal = (&'static str, fn(f64, f64) -> f64);

const GOALS: [Goal; 7] = [
    ("x", |x, _| x),
    ("x", |x, _| x),
    ("x >= 2", |x, _| f64::from(x >= 2.0)),
    ("mod(x, 3) == 0", |x, _| f64::from(x % 3.0 == 0.0)),
    ("x + w", |x, w| x + w),
    ("x / 4.0 - 2 * w", |x, w| x / 4.0 - 2.0 * w),
    ("x * 3 mi", |x, _| 3.0 * x),
];

#[derive(Clone)]
pub struct Game {
    pub wants_highest: [bool; 2],
    pub contest: Part<()>,
    turn: Part<i64>,
    goal: Goal,
}

/// A tally, with enough of the other variables that most choices count.
fn result() -> impl Strategy<Value = Part<i64>> {
    let terms = vec![
        name(S),
        name(A),
        part("(b * b)", |table| Ok(table.scope.names[B].pow(2))),
        part("(2 * party[0].hp - party[1].hp)", |table| Ok(2 * table.hp[0] - table.hp[1])),
        part("count(p == 2)", |table| Ok(table.scope.p.iter().filter(|die| die.shown == 2).count() as i64)),
    ];
    (tally(Expressions::to_depth(1)), subsequence(terms, 0..=5))
        .prop_map(|(tally, terms)| terms.into_iter().fold(tally, |sum, term| binary((sum, "+", term))))
}

fn turn() -> impl Strategy<Value = Part<i64>> {
    let given = result().boxed();
    let exit = given
        .clone()
        .prop_map(|given| part(format!("return {given}"), move |table| Err(Stop::Return(given.on(table)?))));
    (vec(statement(&Expressions::to_depth(1), 1, exit.boxed()), 0..3).prop_map(block), given).prop_map(
        |(body, given)| {
            part(format!("{body}return {given}"), move |table| body.on(table).and_then(|()| given.on(table)))
        },
    )
}

pub fn game() -> impl Strategy<Value = Game> {
    let exit = Just(part("return", |_| Err(Stop::Return(0)))).boxed();
    let line = |depth| statement(&Expressions::to_depth(depth).with_calls(), 2, exit.clone());
    let body = vec(prop_oneof![3 => line(1), 1 => line(2)], 1..5).prop_map(block);
    let parts = (plain_pool(), body, result(), turn());
    (any::<[bool; 2]>(), select(&GOALS[..]), parts).prop_map(
        |(wants_highest, goal, (pool, body, tally, turn))| {
            // Dice that nothing reads would only make the tree larger.
            let reads_dice = format!("{body} {tally}")
                .split(|letter: char| !letter.is_alphabetic())
                .any(|word| word == "p");
            let pool = if reads_dice { pool } else { part("0d2", |_| Ok(Vec::new())) };
            let text = format!(
                "let start = d2 - 1; let p = {pool}; let who = red; let party = heroes\n{}\nscore(0, w)\n\
             {body}measure goal = {}\nmeasure other = z + a",
                Scope::TEXT,
                goal.0.replace('x', &tally.to_string())
            );
            let contest = part(text, move |table| {
                table.scope = Scope::new(table.any(2)? as i64, pool.on(table)?, 0);
                table.score(0);
                body.on(table)?;
                let number = tally.on(table)?;
                table.score(number);
                table.measures.insert("other", (table.scope.names[Z] + table.scope.names[A]) as f64);
                Ok(())
            });
            Game { wants_highest, contest, turn, goal }
        },
    )
}

impl Game {
    /// The table before a play that goes along `path`.
    pub fn table(&self, cell: Cell, path: &[usize]) -> Table {
        Table {
            cell,
            scope: Scope::new(0, Vec::new(), 0),
            hp: [1, 2],
            bag: BAG.to_vec(),
            measures: Measures::new(),
            has_chosen: false,
            turn: self.turn.clone(),
            goal: self.goal.1,
            path: path.iter().rev().copied().collect(),
        }
    }
}

impl Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, blue] = self.wants_highest.map(|is_highest| if is_highest { "highest" } else { "lowest" });
        let Self { contest, turn, goal: (goal, _), .. } = self;
        write!(
            f,
            "input k = 5\nplayer red wants {red} goal\nplayer blue wants {blue} goal\ndeck bag = {BAG:?}\n\
             table heroes = [{{ name: \"thief\", hp: 1 }}, {{ name: \"monk\", hp: 2 }}]\n{FUNCTIONS}\n\
             fn score(x, w) {{ measure goal = {goal} }}\n\
             fn turn(player, start, dice, party) {{\n\
             let p = highest(dice, 3); let who = if player == red {{ red }} else {{ blue }}\n{}\n{turn}\n}}\n\
             contest game {{\n{contest}\n}}",
            Scope::TEXT
        )
    }
}

/// A failing case is shown as its rules.
impl Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}\n")
    }
}
