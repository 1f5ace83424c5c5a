//! Plays a generated game of pieces once for every way that its dice and cards can fall. It shares
//! no code with Oddsmith: a piece is a place in one store, and a deck is a list of its cards.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::game::{Game, Group, Number, Piece, Statement};
use crate::generated::ways::{Play, Stop, Way, every_way, goes_on, holds, summary};

/// Larger groups would meet the limit on what a loop may add.
const LARGEST_GROUP: usize = 12;

/// `None` if there are more than `most` ways, or a group grows too large.
pub fn every_play(game: &Game, most: usize) -> Option<Vec<Play>> {
    let mut largest = 0;
    let plays = every_way(most, |way| {
        let mut board = Board { way, k: game.input, foe: game.foe, fuel: 2, ..Board::default() };
        let is_fine = !matches!(board.play(game), Err(Stop::Error));
        largest = largest.max(board.largest);
        let play = Play {
            chance: board.way.chance(),
            rolls: Vec::new(),
            measures: is_fine.then_some(board.measures),
        };
        (board.way, play)
    });
    plays.filter(|_| largest <= LARGEST_GROUP)
}

#[derive(Clone, Copy)]
struct Record {
    row: usize,
    fields: [i64; 2],
}

#[derive(Default)]
struct Board {
    way: Way,
    k: i64,
    foe: usize,
    a: i64,
    fuel: i64,
    store: Vec<Record>,
    pieces: [usize; 2],
    groups: [Vec<usize>; 3],
    bag: Vec<i64>,
    shop: Vec<Record>,
    largest: usize,
    measures: BTreeMap<String, i64>,
}

fn draw<T>(deck: &mut Vec<T>, way: &mut Way) -> Result<T, Stop> {
    if deck.is_empty() { Err(Stop::Error) } else { Ok(deck.remove(way.pick(deck.len()))) }
}

impl Board {
    fn row(&self, row: usize) -> Record {
        Record { row, fields: [[2, 1], [3, 1], [2, self.k]][row] }
    }

    fn new_piece(&mut self, record: Record) -> usize {
        self.store.push(record);
        self.store.len() - 1
    }

    fn field(&self, piece: usize, field: usize) -> i64 {
        self.store[piece].fields[field]
    }

    fn die(&mut self, sides: usize) -> i64 {
        1 + self.way.pick(sides) as i64
    }

    fn reshuffle(&mut self, deck: &str) {
        if deck == "bag" {
            self.bag = [vec![0, 0, 1], vec![2; self.k as usize % 3]].concat();
        } else {
            self.shop = [0, 0, 1, 2].map(|row| self.row(row)).into();
        }
    }

    fn play(&mut self, game: &Game) -> Result<(), Stop> {
        self.reshuffle("bag");
        self.reshuffle("shop");
        self.a = self.die(3) - 1;
        let red = self.group(&Group::Table)?;
        let blue = (0..self.number(&game.foes)? % 3).map(|_| self.new_piece(self.row(self.foe))).collect();
        self.pieces = [red[self.a as usize], self.piece(&Piece::Foe)?];
        self.groups = [vec![red[0], red[2]], red, blue];
        self.measures.insert("first".into(), self.a);
        self.block(&game.body, false)?;
        let [g, red, blue] = &self.groups;
        let all = red.iter().chain(blue).chain(g).chain(&self.pieces);
        let digest = all
            .fold(self.a, |digest, &each| (7 * digest + self.field(each, game.last_field)).rem_euclid(1009));
        self.measures.insert("digest".into(), digest);
        self.measures.insert("left".into(), (self.bag.len() + 10 * self.shop.len()) as i64);
        Ok(())
    }

    fn block(&mut self, block: &[Statement], in_loop: bool) -> Result<(), Stop> {
        block.iter().try_for_each(|statement| self.statement(statement, in_loop))
    }

    fn statement(&mut self, statement: &Statement, in_loop: bool) -> Result<(), Stop> {
        match statement {
            Statement::Assign(value) => self.a = self.number(value)?,
            Statement::Hold(held, piece) => self.pieces[*held] = self.piece(piece)?,
            Statement::HoldGroup(group) => self.groups[0] = self.group(group)?,
            Statement::Change(piece, field, how, value) => {
                let (value, piece) = (self.number(value)?, self.piece(piece)?);
                let field = &mut self.store[piece].fields[*field];
                match *how {
                    "=" => *field = value,
                    "+=" => *field += value,
                    _ => *field -= value,
                }
            }
            Statement::PutNumber(value) => {
                let card = self.number(value)?.rem_euclid(4);
                self.bag.push(card);
            }
            Statement::PutPiece(held) => {
                let Record { row, fields } = self.store[self.pieces[*held]];
                self.shop.push(Record { row, fields: [fields[0].rem_euclid(3), 1] });
            }
            Statement::Reshuffle(deck) => self.reshuffle(deck),
            Statement::If(test, yes, no) => {
                let block = if self.number(test)? > 1 { yes } else { no };
                self.block(block, in_loop)?;
            }
            Statement::For(group, field, body) => {
                for member in self.group(group)? {
                    self.store[member].fields[*field] += self.a;
                    self.pieces[1] = member;
                    if !goes_on(self.block(body, true))? {
                        break;
                    }
                }
            }
            Statement::While(test, body) => {
                while self.fuel > 0 && self.number(test)? > 0 {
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

    fn number(&mut self, number: &Number) -> Result<i64, Stop> {
        Ok(match number {
            Number::Literal(number) => *number,
            Number::A => self.a,
            Number::K => self.k,
            Number::Die => self.die(2),
            Number::Field(piece, field) => self.piece(piece).map(|piece| self.field(piece, *field))?,
            Number::Binary("+", a, b) => self.number(a)? + self.number(b)?,
            Number::Binary(_, a, b) => self.number(a)? - self.number(b)?,
            Number::Bite(piece) => match self.piece(piece).map(|piece| self.store[piece].row)? {
                0 => self.die(2),
                1 => 4,
                _ => self.die(2) + 1,
            },
            Number::Strike(piece) => {
                let piece = self.piece(piece)?;
                let [hp, might] = &mut self.store[piece].fields;
                *hp -= 1;
                *might += i64::from(*hp >= 2);
                (*hp).max(2)
            }
            Number::Same(a, b) => 2 * i64::from(self.piece(a)? == self.piece(b)?),
            Number::IsNamed(piece, row) => {
                2 * i64::from(self.piece(piece).map(|piece| self.store[piece].row)? == *row)
            }
            Number::Summary(function, group, field) => {
                let values: Vec<i64> =
                    self.group(group)?.iter().map(|&each| self.field(each, *field)).collect();
                summary(function, &values)?
            }
            Number::Count(group, field, test, against) => {
                self.passing(group, *field, test, against)?.len() as i64
            }
            Number::Draw => draw(&mut self.bag, &mut self.way)?,
            Number::Hand(function, count) => {
                let count = self.number(count)?.rem_euclid(4).min(self.bag.len() as i64);
                let hand: Result<Vec<i64>, Stop> =
                    (0..count).map(|_| draw(&mut self.bag, &mut self.way)).collect();
                summary(function, &hand?)?
            }
            Number::InBag(test, against) => {
                let against = self.number(against)?;
                self.bag.iter().filter(|&&card| holds(card, test, against)).count() as i64
            }
            Number::InShop(field) => self.shop.iter().map(|card| card.fields[*field]).sum(),
        })
    }

    fn piece(&mut self, piece: &Piece) -> Result<usize, Stop> {
        Ok(match piece {
            Piece::Held(held) => self.pieces[*held],
            Piece::Red(place) => {
                self.number(place).map(|place| self.groups[1][place.rem_euclid(3) as usize])?
            }
            Piece::RedNamed(row) => self.groups[1][*row],
            Piece::Chosen(how, group, field) => {
                let mut group = self.group(group)?;
                match *how {
                    "random" => return draw(&mut group, &mut self.way),
                    "least" => group.sort_by_key(|&each| self.field(each, *field)),
                    "most" => group.sort_by_key(|&each| Reverse(self.field(each, *field))),
                    _ => {}
                }
                *group.first().ok_or(Stop::Error)?
            }
            Piece::If(test, yes, no) => {
                let piece = if self.number(test)? > 1 { yes } else { no };
                self.piece(piece)?
            }
            Piece::Foe => self.new_piece(self.row(self.foe)),
            Piece::Row(row) => self.new_piece(self.row(*row)),
            Piece::With(piece, field, value) => {
                let mut record = self.piece(piece).map(|piece| self.store[piece])?;
                record.fields[*field] = self.number(value)?;
                self.new_piece(record)
            }
            Piece::Drawn => draw(&mut self.shop, &mut self.way).map(|card| self.new_piece(card))?,
        })
    }

    fn passing(
        &mut self,
        group: &Group,
        field: usize,
        test: &str,
        against: &Number,
    ) -> Result<Vec<usize>, Stop> {
        let (mut group, against) = (self.group(group)?, self.number(against)?);
        group.retain(|&each| holds(self.field(each, field), test, against));
        Ok(group)
    }

    fn group(&mut self, group: &Group) -> Result<Vec<usize>, Stop> {
        let members: Vec<usize> = match group {
            Group::Held(held) => self.groups[*held].clone(),
            Group::Pair => self.pieces.into(),
            Group::Keep(group, field, test, against) => self.passing(group, *field, test, against)?,
            Group::Without(group, piece) => {
                self.groups[*group].iter().copied().filter(|&each| each != self.pieces[*piece]).collect()
            }
            Group::Order(group, field, is_rolled) => {
                let group = self.group(group)?;
                let keyed =
                    |each| (self.field(each, *field) + if *is_rolled { self.die(2) } else { 0 }, each);
                let mut keyed: Vec<(i64, usize)> = group.into_iter().map(keyed).collect();
                keyed.sort_by_key(|&(key, _)| Reverse(key));
                keyed.into_iter().map(|(_, each)| each).collect()
            }
            Group::Join(a, b) => [self.group(a)?, self.group(b)?].concat(),
            Group::Padded(group, piece) => [self.group(group)?, vec![self.pieces[*piece]]].concat(),
            Group::Table => (0..3).map(|row| self.new_piece(self.row(row))).collect(),
            Group::Copies(count, piece) => {
                let count = self.number(count)?.rem_euclid(3);
                (0..count).map(|_| self.new_piece(self.store[self.pieces[*piece]])).collect()
            }
            Group::With(group, field) => {
                let group = self.groups[*group].clone();
                let copy = |each: usize| {
                    let mut record = self.store[each];
                    record.fields[*field] = record.fields[1 - field] + self.die(2);
                    self.new_piece(record)
                };
                group.into_iter().map(copy).collect()
            }
            Group::Drawn(count) => {
                let count = self.number(count)?.rem_euclid(3).min(self.shop.len() as i64);
                (0..count).map(|_| self.piece(&Piece::Drawn)).collect::<Result<_, _>>()?
            }
        };
        self.largest = self.largest.max(members.len());
        if members.len() > LARGEST_GROUP { Err(Stop::Error) } else { Ok(members) }
    }
}
