//! Statements that add to a score, and those after which a score is no longer a plain sum.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::expressions::{Expressions, Parts, binary, branch, input, literal, name, player, target};
use super::table::{A, B, NAMES, Part, S, Stop, T, Table, Z, highest, part, small};

pub fn block(lines: Vec<Part<()>>) -> Part<()> {
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    part(text, move |table| lines.iter().try_for_each(|line| line.on(table)))
}

/// Mostly a sum of the scores, each times a factor, and sometimes only nearly so.
pub fn tally(Expressions { number, test, .. }: Expressions) -> Parts<i64> {
    let rare = vec![
        part("sum(list)", |table| Ok(table.scope.list.iter().sum())),
        part("sum(party.hp)", |table| Ok(table.hp.iter().sum())),
        part("party[1].hp", |table| Ok(table.hp[1])),
        part("largest_set(p)", |table| {
            let alike = |shown| table.scope.p.iter().filter(|die| die.shown == shown).count() as i64;
            Ok((1..=3).map(alike).max().unwrap())
        }),
    ];
    let score = prop_oneof![6 => Just(name(S)), 2 => Just(name(T)), 2 => select(rare)];
    let factor =
        prop_oneof![4 => (-2..3i64).prop_map(literal), 2 => Just(input()), 1 => number.clone()].boxed();
    let sums = score.prop_recursive(2, 3, 2, move |inner| {
        let sign = || select(&["+", "-"][..]);
        prop_oneof![
            4 => (inner.clone(), sign(), inner.clone()).prop_map(binary),
            3 => (inner.clone(), sign(), number.clone()).prop_map(binary),
            1 => (number.clone(), sign(), inner.clone()).prop_map(binary),
            3 => (inner.clone(), Just("*"), factor.clone()).prop_map(binary),
            2 => (inner.clone(), select(&["/", "min", "max"][..]), Just(literal(2))).prop_map(binary),
            2 => (test.clone(), inner.clone(), prop_oneof![inner, Just(literal(0))]).prop_map(branch),
        ]
    });
    sums.boxed()
}

fn change((at, how, value): (usize, &'static str, Part<i64>)) -> Part<()> {
    part(format!("{} {how} {value}", NAMES[at]), move |table| {
        let (old, value) = (table.scope.names[at], value.on(table)?);
        table.scope.names[at] = small(if how == "=" {
            value
        } else if how == "+=" {
            old + value
        } else {
            old - value
        })?;
        Ok(())
    })
}

fn of_numbers(expressions: Expressions) -> Parts<()> {
    let (number, tally) = (expressions.number.clone(), tally(Expressions::to_depth(1)));
    let decimal = (number.clone(), select(&[1.0, 1.0, 0.5, -1.0][..])).prop_map(|(added, factor)| {
        part(format!("w = w * {factor:?} + {added} * 0.25"), move |table| {
            table.scope.w = table.scope.w * factor + added.on(table)? as f64 * 0.25;
            Ok(())
        })
    });
    let entry = (number.clone(), number.clone()).prop_map(|(index, added)| {
        part(format!("list[mod({index}, 2)] += {added}"), move |table| {
            let index = index.on(table)?.rem_euclid(2) as usize;
            table.scope.list[index] += added.on(table)?;
            Ok(())
        })
    });
    let swap = part("s, t = t, s", |table| {
        table.scope.names.swap(S, T);
        Ok(())
    });
    let scored = tally.clone().prop_map(|tally| {
        part(format!("score({tally}, w)"), move |table| tally.on(table).map(|number| table.score(number)))
    });
    let aside = number.clone().prop_map(|value| {
        part(format!("measure aside = {value}"), move |table| {
            let value = value.on(table)?;
            table.measures.insert("aside", value as f64);
            Ok(())
        })
    });
    prop_oneof![
        10 => (select(&[S, S, S, T, Z][..]), select(&["+=", "-="][..]), number.clone()).prop_map(change),
        7 => (select(&[A, B][..]), select(&["=", "=", "+="][..]), number.clone()).prop_map(change),
        1 => (select(&[S, T][..]), Just("="), number).prop_map(change),
        3 => (select(&[S, S, T, Z][..]), select(&["=", "+="][..]), tally).prop_map(change),
        2 => decimal,
        1 => entry,
        1 => Just(swap),
        1 => scored,
        1 => aside,
    ]
    .boxed()
}

fn of_other_things(Expressions { pool, .. }: Expressions) -> Parts<()> {
    let held = pool.prop_map(|pool| {
        part(format!("p = highest({pool}, 3)"), move |table| {
            table.scope.p = pool.on(table)?;
            Ok(())
        })
    });
    let thrown_again = player().prop_map(|who| {
        let text = format!("p = choose_dice({who}, p, keep(p >= 2))\np = pool(p, (max(2 - len(p), 0))d3)");
        part(text, move |table| {
            let who = who.on(table)?;
            let kept = table.choose_dice(who, table.scope.p.clone())?;
            table.scope.p = [table.dice(2usize.saturating_sub(kept.len()), 3)?, kept].concat();
            Ok(())
        })
    });
    let strike = (target(), Expressions::to_depth(1).number).prop_map(|(target, harm)| {
        part(format!("let target = {target}\ntarget.hp -= {harm}"), move |table| {
            let at = target.on(table)?;
            table.hp[at] -= harm.on(table)?;
            Ok(())
        })
    });
    let put = Expressions::to_depth(1).number.prop_map(|card| {
        part(format!("put(bag, 3 * mod({card}, 2))"), move |table| {
            let card = 3 * card.on(table)?.rem_euclid(2);
            table.bag.push(card);
            Ok(())
        })
    });
    let pass = part("who = if who == red { blue } else { red }", |table| {
        table.scope.who = 1 - table.scope.who;
        Ok(())
    });
    prop_oneof![2 => held, 2 => thrown_again, 3 => strike, 1 => put, 2 => Just(pass)].boxed()
}

fn when((test, yes, no): (Part<bool>, Part<()>, Part<()>)) -> Part<()> {
    part(format!("if {test} {{\n{yes}}} else {{\n{no}}}"), move |table| {
        if test.on(table)? { yes.on(table) } else { no.on(table) }
    })
}

/// Whether a loop goes on after a pass that ended so.
fn goes_on(pass: Result<(), Stop>) -> Result<bool, Stop> {
    match pass {
        Ok(()) | Err(Stop::Continue) => Ok(true),
        Err(Stop::Break) => Ok(false),
        Err(other) => Err(other),
    }
}

fn looped(Expressions { number, test, pool }: Expressions, body: Parts<()>) -> Parts<()> {
    let range = number.clone().prop_map(|end| {
        part(format!("1..mod({end}, 3)"), move |table| Ok(Vec::from_iter(1..=end.on(table)?.rem_euclid(3))))
    });
    let listed = (number.clone(), number)
        .prop_map(|(x, y)| part(format!("[{x}, {y}]"), move |table| Ok(vec![x.on(table)?, y.on(table)?])));
    let dice = pool.prop_map(|pool| {
        part(pool.to_string(), move |table| {
            Ok(highest(pool.on(table)?, 3).iter().map(|die| die.shown).collect())
        })
    });
    let entries = prop_oneof![Just(part("1..2", |_| Ok(vec![1, 2]))), range, listed, dice];
    let each = (entries, body.clone()).prop_map(|(entries, body)| {
        part(format!("for x in {entries} {{\nb = x - 1\n{body}}}"), move |table| {
            for entry in entries.on(table)? {
                table.scope.names[B] = entry - 1;
                if !goes_on(body.on(table))? {
                    break;
                }
            }
            Ok(())
        })
    });
    let each_piece = (any::<bool>(), body.clone()).prop_map(|(is_sorted, body)| {
        let group = if is_sorted { "order(party.hp)" } else { "keep(party.hp > 0)" };
        part(format!("for hero in {group} {{\nb = hero.hp\n{body}hero.hp += b\n}}"), move |table| {
            let mut members = Vec::from_iter((0..2).filter(|&at| is_sorted || table.hp[at] > 0));
            members.sort_by_key(|&at| if is_sorted { -table.hp[at] } else { 0 });
            for at in members {
                table.scope.names[B] = table.hp[at];
                let harm = |table: &mut Table| {
                    small(table.hp[at] + table.scope.names[B]).map(|hp| table.hp[at] = hp)
                };
                if !goes_on(body.on(table).and_then(|()| harm(table)))? {
                    break;
                }
            }
            Ok(())
        })
    });
    let repeated = (test, body).prop_map(|(test, body)| {
        part(format!("while fuel > 0 and {test} {{\nfuel -= 1\n{body}}}"), move |table| {
            while table.scope.fuel > 0 && test.on(table)? {
                table.scope.fuel -= 1;
                if !goes_on(body.on(table))? {
                    break;
                }
            }
            Ok(())
        })
    });
    prop_oneof![2 => each, 1 => each_piece, 1 => repeated].boxed()
}

/// `exit` is a line that leaves the contest, the function, or a pass of the loop.
pub fn statement(expressions: &Expressions, depth: usize, exit: Parts<()>) -> Parts<()> {
    let Expressions { test, .. } = Expressions::to_depth(1);
    let simple = prop_oneof![
        12 => of_numbers(expressions.clone()),
        4 => of_other_things(expressions.clone()),
        1 => (test, exit.clone()).prop_map(|(test, exit)| when((test, block(vec![exit]), block(vec![])))),
    ];
    if depth == 0 {
        return simple.boxed();
    }
    let jumps = vec![part("break", |_| Err(Stop::Break)), part("continue", |_| Err(Stop::Continue))];
    let inner = statement(expressions, depth - 1, exit.clone());
    let in_loop = statement(expressions, depth - 1, prop_oneof![2 => select(jumps), 1 => exit].boxed());
    let lines = |count| vec(inner.clone(), count).prop_map(block);
    prop_oneof![
        6 => simple,
        1 => (expressions.test.clone(), lines(1..3), lines(0..2)).prop_map(when),
        1 => looped(Expressions::to_depth(1), vec(in_loop, 1..3).prop_map(block).boxed()),
    ]
    .boxed()
}
