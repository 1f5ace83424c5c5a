//! A success roll's margin in one look-up, and a pool's successes in one alias draw.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::Rng;

use crate::Dice;
use crate::plain::margin_of;

/// Levels, dice and targets are all below this, so that a mask does for a bounds check.
const MOST: usize = 64;
/// Added to a level, which may be negative.
const LEVEL_OFFSET: i32 = 16;

pub struct Tuned {
    random: Xoshiro256PlusPlus,
    /// By level, and by the 216 ways that 3d6 can fall.
    margins: Box<[[i8; 256]; MOST]>,
    /// By dice and target: a column's threshold and alias.
    aliases: Box<[[(u32, u32); MOST]; MOST * MOST]>,
}

impl Tuned {
    pub fn new(random: Xoshiro256PlusPlus) -> Self {
        let roll = |way: usize| (3 + way % 6 + way / 6 % 6 + way / 36) as i32;
        let margins = std::array::from_fn(|level| {
            std::array::from_fn(|way| margin_of(level as i32 - LEVEL_OFFSET, roll(way)) as i8)
        });
        let aliases: Box<[_]> = (0..MOST * MOST).map(|row| alias_row(row / MOST, row % MOST)).collect();
        Self { random, margins: Box::new(margins), aliases: aliases.try_into().expect("a row for each") }
    }
}

fn alias_row(dice: usize, target: usize) -> [(u32, u32); MOST] {
    let beyond = target.max(2) - 1;
    let hit = (6 - beyond % 6) as f64 / 6f64.powi(beyond as i32 / 6 + 1);
    let mut weights = vec![(dice + 1) as f64 * (1.0 - hit).powi(dice as i32)];
    for hits in 0..dice {
        weights.push(weights[hits] * (dice - hits) as f64 / (hits + 1) as f64 * hit / (1.0 - hit));
    }
    let mut row = std::array::from_fn(|column| (u32::MAX, column as u32));
    let (mut light, mut heavy): (Vec<_>, Vec<_>) = (0..=dice).partition(|&column| weights[column] < 1.0);
    while let (Some(column), Some(&alias)) = (light.pop(), heavy.last()) {
        row[column] = ((weights[column] * 2f64.powi(32)) as u32, alias as u32);
        weights[alias] -= 1.0 - weights[column];
        if weights[alias] < 1.0 {
            light.extend(heavy.pop());
        }
    }
    row
}

impl Dice for Tuned {
    fn margin(&mut self, level: i32) -> i32 {
        let way = ((self.random.next_u64() >> 32) * 216) >> 32;
        self.margins[(level + LEVEL_OFFSET) as usize % MOST][way as usize].into()
    }

    fn successes(&mut self, dice: usize, target: usize) -> usize {
        let random = self.random.next_u64();
        let column = (((random >> 32) * (dice as u64 + 1)) >> 32) as usize;
        let (threshold, alias) = self.aliases[(dice * MOST + target) % (MOST * MOST)][column % MOST];
        std::hint::select_unpredictable((random as u32) < threshold, column, alias as usize)
    }
}
