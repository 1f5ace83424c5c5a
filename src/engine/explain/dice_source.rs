//! Where an explained contest gets its rolls.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

use crate::engine::cell::Cell;
use crate::engine::dice::below;
use crate::error::{Error, Place, Result};
use crate::lang::program::{Bits, Die, DrawRequest, RollRequest, RollResult};

#[derive(Clone, Debug)]
pub enum Dice {
    Seeded(u64),
    /// For each dice expression in turn: its total alone, or the face of each die.
    Given(Vec<Vec<i64>>),
}

impl Dice {
    /// Reads `8,10,6+2+1`. A negative face is written `1-1+0` or `1+-1+0`.
    pub fn parse(text: &str) -> Result<Self> {
        let roll = |roll: &str| {
            let plain =
                roll.replace(char::is_whitespace, "").replace('−', "-").replace("+-", "-").replace('-', "+-");
            let faces = plain
                .strip_prefix('+')
                .unwrap_or(&plain)
                .split('+')
                .map(|face| face.parse::<i32>().map(i64::from));
            faces.collect::<Result<_, _>>().map_err(|_| {
                Error::new(format!("`{}` is not a roll", roll.trim()))
                    .remedy("give each roll's total, or its faces with `+` between, and put commas between rolls: `8,10,6+2+1`")
            })
        };
        text.trim().split_terminator(',').map(roll).collect::<Result<_>>().map(Self::Given)
    }
}

pub enum DiceSource<'a> {
    Random(Xoshiro256PlusPlus),
    Given { rolls: &'a [Vec<Bits>], used: usize },
}

impl<'a> DiceSource<'a> {
    pub fn new(dice: &'a Dice, cell: &Cell) -> Self {
        match dice {
            Dice::Seeded(seed) => Self::Random(SeedableRng::seed_from_u64(cell.stream(*seed))),
            Dice::Given(rolls) => Self::Given { rolls, used: 0 },
        }
    }

    pub fn roll(&mut self, request: &RollRequest) -> Result<RollResult> {
        match self {
            Self::Random(random) => Ok(RollResult::Faces(
                request.dice.iter().map(|die| die.roll(|sides| below(sides, random))).collect(),
            )),
            Self::Given { rolls, used } => {
                next_given(rolls, used, request.place, |given| as_given(given, request))
            }
        }
    }

    /// A card that is a number is given as itself, and any other by its place among those left, from 1.
    pub fn draw(&mut self, &DrawRequest { cards, has_numbers, place }: &DrawRequest) -> Result<usize> {
        match self {
            Self::Random(random) => Ok(below(cards.len() as Bits, random) as usize),
            Self::Given { rolls, used } => next_given(rolls, used, place, |given| {
                let found = match *given {
                    [card] if has_numbers => cards.iter().position(|own| own.bits() == card),
                    [place] => (1..=cards.len() as Bits).contains(&place).then(|| place as usize - 1),
                    _ => None,
                };
                let remedy = match has_numbers {
                    true => "give one card that is still in the deck".to_owned(),
                    false => format!("give the card's place among those left, from 1 to {}", cards.len()),
                };
                found.ok_or_else(|| {
                    Error::new(format!("{} cannot be drawn here", written(given))).remedy(remedy)
                })
            }),
        }
    }

    pub fn unused(&self) -> Vec<String> {
        match self {
            Self::Random(_) => Vec::new(),
            Self::Given { rolls, used } => rolls[*used..].iter().map(|faces| written(faces)).collect(),
        }
    }
}

fn next_given<T>(
    rolls: &[Vec<Bits>],
    used: &mut usize,
    place: &Place,
    read: impl FnOnce(&[Bits]) -> Result<T>,
) -> Result<T> {
    *used += 1;
    let Some(given) = rolls.get(*used - 1) else {
        return Err(Error::at(
            place,
            format!("the dice ran out: this is roll {used}, but only {} given", were(rolls.len())),
        )
        .remedy("add this roll to `--dice`, or leave `--dice` out for random ones"));
    };
    read(given).map_err(|error| error.or_at(place).note(format!("this is roll {used} of those given")))
}

fn were(count: usize) -> String {
    if count == 1 { "1 was".to_owned() } else { format!("{count} were") }
}

/// `6+2-1`
pub fn written(faces: &[Bits]) -> String {
    faces.iter().map(Bits::to_string).collect::<Vec<_>>().join("+").replace("+-", "-")
}

fn as_given(given: &[Bits], request: &RollRequest) -> Result<RollResult> {
    let count = request.dice.len();
    match given {
        _ if given.len() == count => {
            match given.iter().zip(request.dice).find(|&(&face, die)| !can_show(die, face)) {
                Some((face, _)) => Err(Error::new(format!("a die of this roll cannot show {face}")).remedy(
                    "give a face that the die has; for one that explodes, all of its rolls added up",
                )),
                None => Ok(RollResult::Faces(given.to_vec())),
            }
        }
        [total] if request.summed => {
            let kept = request.keep.map_or(count as Bits, |(_, kept)| kept.min(count as Bits));
            let die = &request.dice[0];
            let (low, top) = die.extremes();
            let (too_low, too_high) = (*total < kept * low, *total > kept * top);
            if (too_low && !(die.explodes && top < 0)) || (too_high && !(die.explodes && top > 0 && kept > 0))
            {
                let range = if die.explodes {
                    format!("is at least {}", kept * low)
                } else {
                    format!("runs from {} to {}", kept * low, kept * top)
                };
                return Err(Error::new(format!("this roll cannot come to {total}: its total {range}")));
            }
            Ok(RollResult::Total(*total))
        }
        _ => {
            let example =
                written(&request.dice.iter().take(12).map(|die| die.extremes().0).collect::<Vec<_>>());
            let or_total =
                if request.summed { ", or their total" } else { ", since the rules look at each die" };
            Err(Error::new(format!("this roll has {count} dice, but {} given", were(given.len())))
                .remedy(format!("give its faces, as in `{example}`{or_total}")))
        }
    }
}

fn can_show(die: &Die, face: Bits) -> bool {
    let top = die.extremes().1;
    let ends_on = |last: Bits| match face - last {
        _ if !die.explodes => face == last,
        _ if last == top => false,
        rest => rest == 0 || (top != 0 && rest % top == 0 && rest / top > 0),
    };
    match &die.custom {
        Some(faces) => faces.iter().any(|&last| ends_on(last)),
        None => face >= 1 && ends_on((face - 1) % top + 1),
    }
}
