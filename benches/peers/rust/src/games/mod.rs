//! The whole games of `benches/games`, each written by hand. A die takes one multiplication.

mod cards;
mod fights;
mod pools;
mod tracks;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::Rng;

pub struct Random(pub Xoshiro256PlusPlus);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        (((self.0.next_u64() >> 32) * count as u64) >> 32) as usize
    }

    fn die(&mut self, sides: usize) -> i32 {
        self.below(sides) as i32 + 1
    }

    fn dice(&mut self, count: usize, sides: usize) -> i32 {
        (0..count).map(|_| self.die(sides)).sum()
    }
}

/// A game's two measures.
type Measures = (bool, i32);

/// The mean of each measure, with its standard error.
fn means(mut random: Random, trials: u64, game: impl Fn(&mut Random) -> Measures) -> [(f64, f64); 2] {
    let (mut truths, mut total, mut squares) = (0u64, 0i64, 0.0);
    for _ in 0..trials {
        let (truth, number) = game(&mut random);
        truths += u64::from(truth);
        total += i64::from(number);
        squares += f64::from(number) * f64::from(number);
    }
    let trials = trials as f64;
    [(truths as f64, truths as f64), (total as f64, squares)]
        .map(|(total, squares)| (total / trials, ((squares - total * total / trials).sqrt() / trials)))
}

pub fn play(game: &str, random: Random, trials: u64) -> Option<[(f64, f64); 2]> {
    Some(match game {
        "skirmish" => means(random, trials, fights::skirmish),
        "dungeon" => means(random, trials, fights::dungeon),
        "battle" => means(random, trials, fights::battle),
        "party" => means(random, trials, fights::party),
        "counts" => means(random, trials, cards::counts),
        "modifiers" => means(random, trials, cards::modifiers),
        "twenty_one" => means(random, trials, cards::twenty_one),
        "board" => means(random, trials, tracks::board),
        "interest" => means(random, trials, tracks::interest),
        "economy" => means(random, trials, tracks::economy),
        "pig" => means(random, trials, tracks::pig),
        "outbreak" => means(random, trials, tracks::outbreak),
        "race" => means(random, trials, tracks::race),
        "builder" => means(random, trials, cards::builder),
        "conquest" => means(random, trials, pools::conquest),
        "volleys" => means(random, trials, pools::volleys),
        "upper_section" => means(random, trials, pools::upper_section),
        "tricks" => means(random, trials, cards::tricks),
        "chase" => means(random, trials, tracks::chase),
        _ => return None,
    })
}
