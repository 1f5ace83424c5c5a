//! Numbers, truths and pools in which rolls, draws and choices come in any order.

use proptest::prelude::*;
use proptest::sample::select;

use super::table::{A, B, Die, NAMES, PLAYERS, Part, Played, S, Scope, Stop, T, Table, highest, part, small};
use crate::generated::game::COMPARISONS;
use crate::generated::ways::holds;

pub type Parts<T> = BoxedStrategy<Part<T>>;

/// What the expressions below call.
pub const FUNCTIONS: &str = "\
fn either(who, x, y) { return choose(who, [x, y], max(x, y)) }
fn hold(who, dice) { return choose_dice(who, dice, keep(dice >= 2)) }
fn card() { if len(bag) == 0 { reshuffle(bag) }; return draw(bag) }";

/// Each kind of expression, to some depth.
#[derive(Clone)]
pub struct Expressions {
    pub number: Parts<i64>,
    pub test: Parts<bool>,
    pub pool: Parts<Vec<Die>>,
}

pub fn literal(number: i64) -> Part<i64> {
    part(if number < 0 { format!("({number})") } else { number.to_string() }, move |_| Ok(number))
}

pub fn name(at: usize) -> Part<i64> {
    part(NAMES[at], move |table| Ok(table.scope.names[at]))
}

pub fn input() -> Part<i64> {
    part("(k - 5)", |table| Ok(table.cell.k - 5))
}

pub fn binary((x, operator, y): (Part<i64>, &'static str, Part<i64>)) -> Part<i64> {
    let text =
        if operator.len() == 1 { format!("({x} {operator} {y})") } else { format!("{operator}({x}, {y})") };
    part(text, move |table| {
        let (x, y) = (x.on(table)?, y.on(table)?);
        small(match operator {
            "+" => x + y,
            "-" => x - y,
            "*" => x * y,
            "/" => (x as f64 / y as f64).floor() as i64,
            "min" => x.min(y),
            _ => x.max(y),
        })
    })
}

pub fn branch((test, yes, no): (Part<bool>, Part<i64>, Part<i64>)) -> Part<i64> {
    part(format!("(if {test} {{ {yes} }} else {{ {no} }})"), move |table| {
        if test.on(table)? { yes.on(table) } else { no.on(table) }
    })
}

pub fn player() -> Parts<usize> {
    let named = |at: usize| part(PLAYERS[at], move |_| Ok(at));
    let rolled = part("(if d2 == 1 { red } else { blue })", |table| table.any(2));
    let held = part("who", |table| Ok(table.scope.who));
    prop_oneof![8 => Just(named(0)), 4 => Just(named(1)), 4 => Just(held), 1 => Just(rolled)].boxed()
}

/// A place in `party`.
pub fn target() -> Parts<usize> {
    let weakest = |table: &mut Table| Ok(usize::from(table.hp[1] < table.hp[0]));
    let of_all = player().prop_map(move |who| {
        part(format!("choose({who}, party, least(party.hp))"), move |table| {
            let who = who.on(table)?;
            table.choose(who, &[0, 1], weakest)
        })
    });
    let of_some = player().prop_map(|who| {
        let text = format!("choose({who}, keep(party.hp > 0 or party.name == \"monk\"), party[1])");
        part(text, move |table| {
            let who = who.on(table)?;
            table.choose(who, if table.hp[0] > 0 { &[0, 1] } else { &[1] }, |_| Ok(1))
        })
    });
    let unchosen = vec![part("least(party.hp)", weakest), part("random(party)", |table| table.any(2))];
    prop_oneof![of_all, of_some, select(unchosen)].boxed()
}

fn total(dice: &[Die]) -> i64 {
    dice.iter().map(|die| die.shown).sum()
}

fn plain_number() -> Parts<i64> {
    let roll =
        |count, sides| part(format!("{count}d{sides}"), move |table| Ok(total(&table.dice(count, sides)?)));
    let card = part("card()", |table| {
        if table.bag.is_empty() {
            table.bag = super::table::BAG.to_vec();
        }
        let at = table.any(table.bag.len())?;
        Ok(table.bag.remove(at))
    });
    let rare = vec![
        name(S),
        name(T),
        input(),
        roll(2, 2),
        card.clone(),
        card,
        part("sum(bag)", |table| Ok(table.bag.iter().sum())),
        part("list[1]", |table| Ok(table.scope.list[1])),
        part("party[0].hp", |table| Ok(table.hp[0])),
        part("sum(p)", |table| Ok(total(&table.scope.p))),
        part("int(who == red)", |table| Ok(i64::from(table.scope.who == 0))),
    ];
    prop_oneof![
        3 => (-2..4i64).prop_map(literal),
        4 => select(vec![name(A), name(B)]),
        4 => select(vec![roll(1, 2), roll(1, 3)]),
        3 => select(rare),
    ]
    .boxed()
}

/// A choice among the numbers that `options` gives.
fn among(who: Part<usize>, options: Part<Vec<i64>>, habit: Part<i64>) -> Part<i64> {
    part(format!("choose({who}, {options}, {habit})"), move |table| {
        let (who, options) = (who.on(table)?, options.on(table)?);
        table.choose(who, &options, |table| habit.on(table))
    })
}

fn choice(Expressions { number, test, .. }: Expressions) -> Parts<i64> {
    let of_two = (player(), -1..3i64, 1..3i64, test.clone()).prop_map(|(who, low, gap, test)| {
        let options = part(format!("[{low}, {}]", low + gap), move |_| Ok(vec![low, low + gap]));
        among(who, options, branch((test, literal(low), literal(low + gap))))
    });
    let offered = (player(), number.clone(), test, number.clone()).prop_map(|(who, first, test, last)| {
        let options = part(format!("[{first} if {test}, 1, {last}]"), move |table| {
            let first = if test.on(table)? { Some(first.on(table)?) } else { None };
            Ok(first.into_iter().chain([1, last.on(table)?]).collect())
        });
        among(who, options, literal(1))
    });
    let up_to = (player(), number.clone()).prop_map(|(who, end)| {
        let text = format!("[0..mod({end}, 3)]");
        among(who, part(text, move |table| Ok((0..=end.on(table)?.rem_euclid(3)).collect())), literal(0))
    });
    let listed = player().prop_map(|who| {
        let habit = part("list[0]", |table| Ok(table.scope.list[0]));
        among(who, part("list", |table| Ok(table.scope.list.to_vec())), habit)
    });
    // It would be an error to play the option that is not offered.
    let divisor = player().prop_map(|who| {
        let offer =
            |table: &mut Table| Ok([2, table.scope.names[A]].into_iter().filter(|&x| x != 0).collect());
        binary((literal(6), "/", among(who, part("[2, a if a != 0]", offer), literal(2))))
    });
    let in_function = (player(), number.clone(), number).prop_map(|(who, x, y)| {
        part(format!("either({who}, {x}, {y})"), move |table| {
            let (who, x, y) = (who.on(table)?, x.on(table)?, y.on(table)?);
            table.choose(who, &[x, y], |_| Ok(x.max(y)))
        })
    });
    let of_piece = target().prop_map(|target| {
        part(format!("{target}.hp"), move |table| target.on(table).map(|at| table.hp[at]))
    });
    let of_pool = player().prop_map(|who| {
        let shown =
            |table: &Table| Vec::from_iter(highest(table.scope.p.clone(), 3).iter().map(|die| die.shown));
        let lowest = part("min(p)", move |table| Ok(shown(table).into_iter().min().unwrap()));
        let has_dice = part("len(p) > 0", |table| Ok(!table.scope.p.is_empty()));
        branch((has_dice, among(who, part("p", move |table| Ok(shown(table))), lowest), literal(0)))
    });
    let rare = prop_oneof![listed, divisor, of_piece, of_pool];
    prop_oneof![8 => of_two, 2 => offered, 2 => up_to, 2 => in_function, 4 => rare].boxed()
}

fn number(inner: Expressions) -> Parts<i64> {
    let Expressions { number, test, pool } = inner.clone();
    let operator = || select(&["+", "+", "-", "-", "*", "min", "max"][..]);
    // What one guesses at is worth more to someone who has seen it.
    let guess = (plain_number(), choice(inner.clone()), operator(), plain_number()).prop_map(
        |(before, chosen, operator, later)| {
            let gap = binary((binary((before, operator, chosen)), "-", later));
            part(format!("abs({gap})"), move |table| Ok(gap.on(table)?.abs()))
        },
    );
    let repeated = (number.clone(), any::<bool>()).prop_map(|(each, is_list)| {
        let text = if is_list { format!("min([2 of {each}])") } else { format!("min(2 of {each})") };
        part(text, move |table| Ok(each.on(table)?.min(each.on(table)?)))
    });
    let summed = (pool.clone(), any::<bool>()).prop_map(|(pool, is_odd)| {
        let text = if is_odd { format!("mod(sum({pool}), 2)") } else { format!("sum({pool})") };
        part(text, move |table| Ok(total(&pool.on(table)?) % if is_odd { 2 } else { i64::MAX }))
    });
    let counted = (pool, select(COMPARISONS), number.clone()).prop_map(|(pool, test, against)| {
        part(format!("count({pool} {test} {against})"), move |table| {
            let (dice, against) = (pool.on(table)?, against.on(table)?);
            Ok(dice.iter().filter(|die| holds(die.shown, test, against)).count() as i64)
        })
    });
    prop_oneof![
        8 => plain_number(),
        5 => choice(inner),
        3 => guess,
        5 => (number.clone(), operator(), number.clone()).prop_map(binary),
        2 => (test, number.clone(), number).prop_map(branch),
        1 => repeated,
        2 => summed,
        2 => counted,
    ]
    .boxed()
}

fn comparison(left: Parts<i64>, right: Parts<i64>) -> Parts<bool> {
    let compare = |(x, test, y): (Part<i64>, &'static str, Part<i64>)| {
        part(format!("({x} {test} {y})"), move |table| Ok(holds(x.on(table)?, test, y.on(table)?)))
    };
    (left, select(COMPARISONS), right).prop_map(compare).boxed()
}

fn test(Expressions { number, test, .. }: Expressions) -> Parts<bool> {
    let of_truths = (player(), test.clone()).prop_map(|(who, habit)| {
        part(format!("choose({who}, [true, false], {habit})"), move |table| {
            let who = who.on(table)?;
            table.choose(who, &[true, false], |table| habit.on(table))
        })
    });
    let of_labels = (player(), test.clone()).prop_map(|(who, test)| {
        part(format!("(choose({who}, [\"go\", \"stop\" if {test}], \"go\") == \"stop\")"), move |table| {
            let (who, may_stop) = (who.on(table)?, test.on(table)?);
            table.choose(who, if may_stop { &[false, true] } else { &[false] }, |_| Ok(false))
        })
    });
    let joined = (test.clone(), any::<bool>(), test).prop_map(|(x, is_or, y)| {
        part(format!("({x} {} {y})", if is_or { "or" } else { "and" }), move |table| {
            if x.on(table)? == is_or { Ok(is_or) } else { y.on(table) }
        })
    });
    prop_oneof![5 => comparison(number.clone(), number), 2 => of_truths, 1 => of_labels, 1 => joined].boxed()
}

/// No pool has more than three dice.
pub fn plain_pool() -> Parts<Vec<Die>> {
    let roll = |count, sides| part(format!("{count}d{sides}"), move |table| table.dice(count, sides));
    let mixed = part("pool(d2, d3)", |table| Ok(vec![table.die(2)?, table.die(3)?]));
    select(vec![roll(1, 2), roll(2, 2), roll(2, 2), roll(2, 3), roll(3, 2), mixed]).boxed()
}

fn pool(Expressions { number, pool, .. }: Expressions) -> Parts<Vec<Die>> {
    let held = (player(), pool.clone()).prop_map(|(who, pool)| {
        part(format!("hold({who}, {pool})"), move |table| {
            let (who, dice) = (who.on(table)?, pool.on(table)?);
            table.choose_dice(who, dice)
        })
    });
    let rerolled = (pool.clone(), select(COMPARISONS), number.clone()).prop_map(|(pool, test, against)| {
        part(format!("reroll({pool} {test} {against})"), move |table| {
            let (dice, against) = (pool.on(table)?, against.on(table)?);
            let again =
                |die: Die| if holds(die.shown, test, against) { table.die(die.sides) } else { Ok(die) };
            dice.into_iter().map(again).collect()
        })
    });
    let joined = (pool.clone(), pool.clone(), 1..=3usize).prop_map(|(x, y, kept)| {
        part(format!("highest(pool({x}, {y}), {kept})"), move |table| {
            Ok(highest([x.on(table)?, y.on(table)?].concat(), kept))
        })
    });
    let counted = number.prop_map(|count| {
        part(format!("(mod({count}, 3))d2"), move |table| {
            let count = count.on(table)?.rem_euclid(3);
            table.dice(count as usize, 2)
        })
    });
    prop_oneof![4 => pool, 3 => held, 2 => rerolled, 1 => joined, 1 => counted].boxed()
}

fn call(table: &mut Table, who: usize, start: i64) -> Played<i64> {
    let own = Scope::new(start, table.scope.p.clone(), who);
    let callers = std::mem::replace(&mut table.scope, own);
    let given = table.turn.clone().on(table);
    table.scope = callers;
    if let Err(Stop::Return(number)) = given { Ok(number) } else { given }
}

impl Expressions {
    pub fn to_depth(depth: usize) -> Self {
        if depth == 0 {
            let held = Just(part("p", |table| Ok(table.scope.p.clone())));
            let test = comparison(plain_number(), (0..3i64).prop_map(literal).boxed());
            return Self {
                number: plain_number(),
                test,
                pool: prop_oneof![2 => held, 1 => plain_pool()].boxed(),
            };
        }
        let inner = Self::to_depth(depth - 1);
        Self { number: number(inner.clone()), test: test(inner.clone()), pool: pool(inner) }
    }

    /// With calls of `turn`, which may themselves come between a roll and its use.
    pub fn with_calls(self) -> Self {
        let called = (player(), Self::to_depth(1).number).prop_map(|(who, start)| {
            part(format!("turn({who}, {start}, p, party)"), move |table| {
                let (who, start) = (who.on(table)?, start.on(table)?);
                call(table, who, start)
            })
        });
        let called = called.boxed();
        let later = (plain_number(), select(&["-", "*", "max"][..]), called.clone()).prop_map(binary);
        Self { number: prop_oneof![9 => self.number, 2 => called, 1 => later].boxed(), ..self }
    }
}
