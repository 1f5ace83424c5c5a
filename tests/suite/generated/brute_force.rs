//! Plays a generated game once for every way that its dice can fall. It shares no code with Oddsmith.

use std::collections::BTreeMap;

use super::fraction::Fraction;
use super::game::{CUSTOM, Game, Number, Pool, Statement, TABLE, Test};
use super::ways::{Play, Stop, Way, every_way, goes_on, holds, summary, whole};

/// `None` if there are more than `most` ways.
pub fn every_play(game: &Game, most: usize) -> Option<Vec<Play>> {
    every_way(most, |way| {
        let names = [0, 1, game.input, game.input];
        let mut table = Table { names, list: [0, 1, game.input], fuel: 3, way, ..Table::default() };
        let is_fine = !matches!(table.play(game), Err(Stop::Error));
        let play = Play {
            chance: table.way.chance(),
            rolls: table.rolls,
            measures: is_fine.then_some(table.measures),
        };
        (table.way, play)
    })
}

/// What a die shows, and its faces; a number has none.
type Die = (i64, Vec<i64>);

#[derive(Default)]
struct Table {
    names: [i64; 4],
    list: [i64; 3],
    fuel: i64,
    held: Vec<Die>,
    measures: BTreeMap<String, i64>,
    way: Way,
    rolls: Vec<Vec<i64>>,
}

fn best(mut dice: Vec<Die>, end: &str, kept: i64) -> Vec<Die> {
    dice.sort_by_key(|(shown, faces)| (*shown, faces.len()));
    if end == "highest" {
        dice.reverse();
    }
    dice.truncate(kept as usize);
    dice
}

fn sum(dice: &[Die]) -> Result<i64, Stop> {
    whole(dice.iter().map(|die| die.0).sum())
}

impl Table {
    fn throw(&mut self, kinds: Vec<Vec<i64>>) -> Vec<Die> {
        let dice: Vec<Die> =
            kinds.into_iter().map(|faces| (faces[self.way.pick(faces.len())], faces)).collect();
        self.rolls.extend((!dice.is_empty()).then(|| dice.iter().map(|die| die.0).collect()));
        dice
    }

    fn roll(&mut self, count: i64, sides: i64) -> Vec<Die> {
        self.throw(vec![(1..=sides).collect(); count as usize])
    }

    fn play(&mut self, game: &Game) -> Result<(), Stop> {
        self.names[0] = self.roll(1, 3)[0].0 - 1;
        self.held = self.roll(2, 2);
        self.measures.insert("first".into(), self.names[0]);
        self.block(&game.body, false)?;
        let [a, b, c, _] = self.names;
        self.measures.insert("last".into(), whole(whole(a + whole(3 * b)?)? - c)?);
        let rest = whole(whole(self.list[0] - self.list[2])? + sum(&self.held)?)? + self.held.len() as i64;
        self.measures.insert("rest".into(), whole(rest)?);
        Ok(())
    }

    fn block(&mut self, block: &[Statement], in_loop: bool) -> Result<(), Stop> {
        block.iter().try_for_each(|statement| self.statement(statement, in_loop))
    }

    fn statement(&mut self, statement: &Statement, in_loop: bool) -> Result<(), Stop> {
        match statement {
            Statement::Assign(name, how, value) => {
                let (old, value) = (self.names[*name], self.number(value)?);
                self.names[*name] = whole(if *how == "=" {
                    value
                } else if *how == "+=" {
                    old + value
                } else {
                    old - value
                })?;
            }
            Statement::AssignEntry(index, value) => {
                let index = self.number(index)?.rem_euclid(3) as usize;
                self.list[index] = whole(self.list[index] + self.number(value)?)?;
            }
            Statement::Hold(pool) => self.held = best(self.pool(pool)?, "highest", 4),
            Statement::If(test, yes, no) => {
                return if self.test(test)? { self.block(yes, in_loop) } else { self.block(no, in_loop) };
            }
            Statement::For(from, to, falls, body) => {
                let (from, to) = (self.number(from)?.rem_euclid(3), self.number(to)?.rem_euclid(4));
                for i in if *falls { (to..=from).rev().collect() } else { Vec::from_iter(from..=to) } {
                    self.names[2] = whole(self.names[2] + i)?;
                    if !goes_on(self.block(body, true))? {
                        break;
                    }
                }
            }
            Statement::Swap(value) => [self.names[0], self.names[1]] = [self.names[1], self.number(value)?],
            Statement::ForEach(pool, body) => {
                for (shown, _) in best(self.pool(pool)?, "highest", i64::from(u8::MAX)) {
                    self.names[2] = whole(shown - self.names[2])?;
                    if !goes_on(self.block(body, true))? {
                        break;
                    }
                }
            }
            Statement::While(test, body) => {
                while self.fuel > 0 && self.test(test)? {
                    self.fuel -= 1;
                    if !goes_on(self.block(body, true))? {
                        break;
                    }
                }
            }
            Statement::Jump(jump) => return Err(Stop::Jump(if in_loop { jump } else { "return" })),
            Statement::Measure(measure, value) => {
                let value = self.number(value)?;
                self.measures.insert(format!("m{measure}"), value);
            }
        }
        Ok(())
    }

    fn test(&mut self, test: &Test) -> Result<bool, Stop> {
        Ok(match test {
            Test::Compare(a, test, b) => holds(self.number(a)?, test, self.number(b)?),
            Test::Among(value, a, b) => {
                let value = self.number(value)?;
                [self.number(a)?, self.number(b)?].contains(&value)
            }
            Test::Logic("and", a, b) => self.test(a)? && self.test(b)?,
            Test::Logic(_, a, b) => self.test(a)? || self.test(b)?,
            Test::Not(inner) => !self.test(inner)?,
        })
    }

    /// Within `floor` and `round`, a `/` that is reached through arithmetic alone gives the true quotient.
    fn unrounded(&mut self, number: &Number) -> Result<Fraction, Stop> {
        match number {
            Number::Binary(op @ ("+" | "-" | "*" | "/"), a, b) => {
                self.unrounded(a)?.join(op, self.unrounded(b)?)
            }
            _ => self.number(number).map(Fraction::whole),
        }
    }

    fn number(&mut self, number: &Number) -> Result<i64, Stop> {
        whole(match number {
            Number::Literal(number) => *number,
            Number::Name(name) => self.names[*name],
            Number::Binary(op, a, b) => match (*op, self.number(a)?, self.number(b)?) {
                ("/" | "mod", _, 0) => return Err(Stop::Error),
                ("+", a, b) => a + b,
                ("-", a, b) => a - b,
                ("*", a, b) => a * b,
                ("/", a, b) => (a as f64 / b as f64).floor() as i64,
                ("mod", a, b) => a - b * (a as f64 / b as f64).floor() as i64,
                ("min", a, b) => a.min(b),
                (_, a, b) => a.max(b),
            },
            Number::Abs(inner) => self.number(inner)?.abs(),
            Number::If(test, yes, no) => {
                return if self.test(test)? { self.number(yes) } else { self.number(no) };
            }
            Number::Entry(index) => self.list[self.number(index)?.rem_euclid(3) as usize],
            Number::TableEntry(index) => {
                let index = whole(self.number(index)?.abs())?.min(3 + i64::from(self.names[3] == 0));
                *TABLE.get(index as usize).ok_or(Stop::Error)?
            }
            Number::Scaled(inner) => self.unrounded(inner)?.join("*", Fraction::of(3, 4))?.floor(),
            Number::Feet(inner) => self.unrounded(inner)?.join("*", Fraction::of(3, 1))?.round(),
            Number::Call(inner) => {
                let mut n = self.number(inner)?;
                for rung in 1..=2 {
                    if self.roll(1, 2)[0].0 + rung > n {
                        return whole(n - rung);
                    }
                    n -= 1;
                }
                n * 2
            }
            Number::Exploding(sides) => {
                let mut total = 0;
                while total < 5 && total % sides == 0 {
                    total += self.roll(1, *sides)[0].0;
                    self.rolls.pop();
                }
                // Past the cap, one way to end stands for them all.
                self.rolls.push(vec![total + i64::from(total % sides == 0)]);
                total.min(5)
            }
            Number::Streak => {
                let passes = (0..2).take_while(|_| self.roll(1, 2)[0].0 == 1).count();
                self.rolls.extend((passes == 2).then(|| vec![2]));
                passes as i64
            }
            Number::Power(inner, exponent) => {
                self.number(inner)?.checked_pow(*exponent).ok_or(Stop::Error)?
            }
            Number::Root(inner) => whole(self.number(inner)?.abs())?.isqrt(),
            Number::Weapon(times) => sum(&self.roll(*times, 2))? + 1,
            Number::Listed(count, entry, end) => {
                let count = self.number(count)?.rem_euclid(3);
                let copies: Vec<i64> = (0..count).map(|_| self.number(entry)).collect::<Result<_, _>>()?;
                copies.iter().sum::<i64>() + (1..=1 + self.number(end)?.rem_euclid(3)).sum::<i64>()
            }
            Number::Exploded(count) => {
                let (mut waiting, mut successes) = (*count, 0);
                while waiting > 0 && successes < 2 {
                    let dice = self.roll(waiting, 3);
                    successes += dice.iter().filter(|die| die.0 >= 2).count() as i64;
                    waiting = dice.iter().filter(|die| die.0 == 3).count() as i64;
                }
                // Past the cap, one way to end stands for them all.
                self.rolls.extend((waiting > 0).then(|| vec![1; waiting as usize]));
                successes.min(2)
            }
            Number::Of(what, pool) => {
                summary(what, &Vec::from_iter(self.pool(pool)?.iter().map(|die| die.0)))?
            }
            Number::Count(pool, test, against) => {
                let (dice, against) = (self.pool(pool)?, self.number(against)?);
                dice.iter().filter(|die| holds(die.0, test, against)).count() as i64
            }
            Number::Nth(pool, nth, is_padded) => {
                let dice = best(
                    [self.pool(pool)?, vec![(1, Vec::new()); usize::from(*is_padded)]].concat(),
                    "highest",
                    2,
                );
                dice.get(self.number(nth)?.rem_euclid(2) as usize).ok_or(Stop::Error)?.0
            }
        })
    }

    fn pool(&mut self, pool: &Pool) -> Result<Vec<Die>, Stop> {
        Ok(match pool {
            Pool::Roll(count, sides) => {
                let (count, sides) =
                    (whole(self.number(count)?.abs())?.min(2), self.number(sides)?.clamp(1, 3));
                self.roll(count, sides)
            }
            Pool::Plain(count, sides) => self.roll(*count, *sides),
            Pool::Custom(count) => self.throw(vec![CUSTOM.to_vec(); *count as usize]),
            Pool::Results(count, each) => {
                let count = self.number(count)?.rem_euclid(3);
                (0..count).map(|_| Ok((self.number(each)?, Vec::new()))).collect::<Result<_, _>>()?
            }
            Pool::Notation(change, ending) => {
                let mut dice = self.roll(3, 3);
                if change.contains("ro1") {
                    dice.retain(|die| die.0 != 1);
                    dice.extend(self.roll(3 - dice.len() as i64, 3));
                }
                if change.contains("min2") {
                    dice.iter_mut().for_each(|die| die.0 = die.0.max(2));
                }
                match *ending {
                    "k2" | "dl1" => best(dice, "highest", 2),
                    "dh1" => best(dice, "lowest", 2),
                    "dh1dl1" => best(best(dice, "lowest", 2), "highest", 1),
                    _ => dice,
                }
            }
            Pool::Held => self.held.clone(),
            Pool::Join(a, b, number) => {
                let mut dice = [self.pool(a)?, self.pool(b)?].concat();
                if let Some(number) = number {
                    dice.push((self.number(number)?, Vec::new()));
                }
                dice
            }
            Pool::Best(end, pool, kept) => best(self.pool(pool)?, end, whole(self.number(kept)?.abs())?),
            Pool::Filter(how, pool, test, against) => {
                let (dice, against) = (self.pool(pool)?, self.number(against)?);
                let is_taken =
                    |die: &Die| holds(die.0, test, against) && (*how == "keep" || !die.1.is_empty());
                let (taken, left): (Vec<_>, Vec<_>) = dice.into_iter().partition(is_taken);
                if *how == "keep" {
                    taken
                } else {
                    [left, self.throw(taken.into_iter().map(|die| die.1).collect())].concat()
                }
            }
        })
    }
}
