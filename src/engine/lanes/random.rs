//! Sixteen streams of xoshiro256++ side by side, and draws from tables with them.

use fearless_simd::prelude::*;
use fearless_simd::{u32x16, u64x8};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::fetch::Reader;
use super::{GROUP, Input, Lane};
use crate::engine::dice::AliasTable;

const STREAMS: usize = 16;

/// One step of all streams gives 32 bits to each lane of a group.
pub struct Streams {
    /// By half, word of the state, and stream within the half.
    state: [[[u64; 8]; 4]; 2],
}

type State<S> = [u64x8<S>; 4];

impl Streams {
    /// Stream `n` is what `Xoshiro256PlusPlus::seed_from_u64(seed_of(n))` gives.
    pub fn new(seed_of: impl Fn(u64) -> u64) -> Self {
        let mut state = [[[0; 8]; 4]; 2];
        for stream in 0..STREAMS {
            let mut seeder = SplitMix64::seed_from_u64(seed_of(stream as u64));
            state[stream / 8].iter_mut().for_each(|word| word[stream % 8] = seeder.next_u64());
        }
        Self { state }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, half: usize) -> State<S> {
        let [a, b, c, d] = self.state[half];
        [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)]
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, half: usize, [a, b, c, d]: State<S>) {
        self.state[half] = [a.to_array(), b.to_array(), c.to_array(), d.to_array()];
    }

    /// Fills `out`, which is whole groups, with outcomes from each lane's row of the table. Where the
    /// row is a constant, the table has only that one.
    #[inline(always)]
    pub fn draw<S: Simd, L: Lane>(&mut self, simd: S, table: &AliasTable, rows: Input<L>, out: &mut [L]) {
        let (mut low, mut high) = (self.load(simd, 0), self.load(simd, 1));
        let groups = out.as_chunks_mut::<GROUP>().0;
        let drawer = Drawer { words: table.words.reader(), bits: table.bits, first: table.first as u32 };
        match rows {
            Input::All(_) => {
                let row = u32x16::splat(simd, 0);
                for out in groups {
                    *out = L::from_words(
                        simd,
                        [drawer.draw(simd, row, &mut low), drawer.draw(simd, row, &mut high)],
                    );
                }
            }
            Input::Each(rows) => {
                for (out, rows) in groups.iter_mut().zip(rows.as_chunks().0) {
                    let [first, second] = L::to_words(simd, rows);
                    *out = L::from_words(
                        simd,
                        [drawer.draw(simd, first, &mut low), drawer.draw(simd, second, &mut high)],
                    );
                }
            }
        }
        self.store(0, low);
        self.store(1, high);
    }
}

/// A copy of what a draw needs of its table, which the compiler can then keep in registers.
#[derive(Clone, Copy)]
struct Drawer<'a> {
    words: Reader<'a>,
    bits: u32,
    first: u32,
}

impl Drawer<'_> {
    /// [`AliasTable::draw`] for sixteen lanes.
    #[inline(always)]
    fn draw<S: Simd>(self, simd: S, rows: u32x16<S>, state: &mut State<S>) -> u32x16<S> {
        let random: u32x16<S> = step(state).bitcast();
        let low = u32x16::splat(simd, (1 << self.bits) - 1);
        let words = self.words.fetch(simd, (rows << self.bits) | (random & low));
        ((random | low).simd_lt(words).select(random, words) & low) + self.first
    }
}

#[inline(always)]
fn step<S: Simd>([a, b, c, d]: &mut State<S>) -> u64x8<S> {
    let result = rotate_left(*a + *d, 23) + *a;
    let shifted = *b << 17;
    *c ^= *a;
    *d ^= *b;
    *b ^= *c;
    *a ^= *d;
    *c ^= shifted;
    *d = rotate_left(*d, 45);
    result
}

#[inline(always)]
fn rotate_left<S: Simd>(words: u64x8<S>, by: u32) -> u64x8<S> {
    (words << by) | (words >> (64 - by))
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use rand_xoshiro::Xoshiro256PlusPlus;
    use smallvec::smallvec;

    use super::*;
    use crate::engine::dice::{DiceBox, Form, Reading};
    use crate::engine::lanes::InstructionSet;

    /// The sizes take each way of fetching: one register, several, and memory.
    #[test]
    fn vector_draws_are_the_scalar_draws_of_rand_xoshiro() {
        let form = Form { listed: 0, explodes: false, reading: Reading::Sum };
        for (set, most_dice) in
            InstructionSet::available().into_iter().flat_map(|set| [(set, 0), (set, 4), (set, 30)])
        {
            let table = DiceBox::default().table(form, smallvec![(3, 3 + most_dice), (6, 6)]).unwrap();
            let rows: Vec<i16> = (0..20 * GROUP as i16).map(|lane| lane % (most_dice as i16 + 1)).collect();
            let mut drawn = vec![0; rows.len()];
            let mut streams = Streams::new(|stream| 100 + stream);
            dispatch!(set.level, simd => streams.draw(simd, &table, Input::Each(&rows), &mut drawn));

            let mut scalar: Vec<_> = (100..116).map(Xoshiro256PlusPlus::seed_from_u64).collect();
            let words = (0..rows.len() / 2).map(|pair| scalar[pair % STREAMS].next_u64());
            let halves = words.flat_map(|word| [word as u32, (word >> 32) as u32]);
            let expected: Vec<_> =
                halves.zip(&rows).map(|(random, &row)| table.draw(row as usize, random) as i16).collect();
            assert_eq!(drawn, expected, "{}", set.name);
        }
    }
}
