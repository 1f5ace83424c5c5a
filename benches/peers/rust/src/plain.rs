//! Each die rolled as it is at the table.

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::Dice;

pub struct Plain(pub Xoshiro256PlusPlus);

pub fn margin_of(level: i32, roll: i32) -> i32 {
    match roll {
        17.. => (level - roll).min(-1),
        ..=4 if level >= 3 => (level - roll).max(0),
        _ => level - roll,
    }
}

impl Plain {
    fn d6(&mut self) -> i32 {
        self.0.random_range(1..=6)
    }

    fn exploding(&mut self) -> usize {
        let mut total = 0;
        loop {
            let face = self.d6();
            total += face as usize;
            if face < 6 {
                return total;
            }
        }
    }
}

impl Dice for Plain {
    fn margin(&mut self, level: i32) -> i32 {
        margin_of(level, self.d6() + self.d6() + self.d6())
    }

    fn successes(&mut self, dice: usize, target: usize) -> usize {
        (0..dice).filter(|_| self.exploding() >= target.max(2)).count()
    }
}
