//! Sixteen streams of xoshiro256++ side by side, and draws from tables with them.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, u16x32, u64x8};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::engine::dice::AliasTable;
use crate::engine::lanes::{GROUP, Input, LANES, Lane, each_bit, face};

const STREAMS: usize = 16;

/// One step of half the streams gives 16 bits to each lane of a group.
pub struct Streams {
    /// By half, word of the state, and stream within the half.
    state: [[[u64; 8]; 4]; 2],
    random: Random,
}

#[repr(align(64))]
struct Random([[i16; GROUP]; LANES / GROUP]);

type State<S> = [u64x8<S>; 4];

impl Streams {
    /// Stream `n` is what `Xoshiro256PlusPlus::seed_from_u64(seed_of(n))` gives.
    pub fn new(seed_of: impl Fn(u64) -> u64) -> Self {
        let mut state = [[[0; 8]; 4]; 2];
        for stream in 0..STREAMS {
            let mut seeder = SplitMix64::seed_from_u64(seed_of(stream as u64));
            state[stream / 8].iter_mut().for_each(|word| word[stream % 8] = seeder.next_u64());
        }
        Self { state, random: Random([[0; GROUP]; LANES / GROUP]) }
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
    ///
    /// A lane that needs more than its 16 bits takes them from `spare` and its own number. They come
    /// from no stream, since lanes that hold nonsense would then change what the others draw.
    #[inline(always)]
    pub fn draw<S: Simd, L: Lane>(
        &mut self,
        simd: S,
        table: &AliasTable,
        rows: Input<L>,
        spare: u64,
        out: &mut [L],
    ) {
        let out = out.as_chunks_mut::<GROUP>().0;
        self.fill(simd, out.len());
        let (random, low) = (&self.random.0[..out.len()], i16x32::splat(simd, (1 << table.bits) - 1));
        for (group, (out, random)) in out.iter_mut().zip(random).enumerate() {
            let rows = match rows {
                Input::Each(rows) => L::to_words(simd, &rows.as_chunks().0[group]),
                Input::All(_) => u16x32::splat(simd, 0),
            };
            let random = i16x32::load_array_ref(simd, random);
            let words = table.words.fetch(simd, rows, table.bits, (random & low).cast_unsigned());
            let (drawn, threshold) = (random | low, words | low);
            *out = L::from_words(drawn.simd_lt(threshold).select(random, words) & low, table.first);
            let ties = drawn.simd_eq(threshold);
            if ties.any_true() {
                std::hint::cold_path();
                let (rows, random) = (rows.to_array(), random.to_array());
                for place in each_bit(ties.to_bitmask() as u32) {
                    let finer = finer_bits(spare, group * GROUP + place);
                    out[place] = L::saturated(table.draw(rows[place].into(), random[place], finer));
                }
            }
        }
    }

    /// Fills `out`, which is whole groups, with the faces of a die. Finer bits are taken as for a table.
    #[inline(always)]
    pub fn die<S: Simd, L: Lane>(&mut self, simd: S, sides: u8, spare: u64, out: &mut [L]) {
        let (out, sides) = (out.as_chunks_mut::<GROUP>().0, u16::from(sides));
        self.fill(simd, out.len());
        for (group, (out, random)) in out.iter_mut().zip(&self.random.0).enumerate() {
            let mut below = [0; GROUP];
            for (below, &random) in below.iter_mut().zip(random) {
                *below = ((u32::from(random as u16) * u32::from(sides)) >> 16) as i16;
            }
            *out = L::from_words(i16x32::load_array(simd, below), 1);
            let rest = i16x32::load_array_ref(simd, random).cast_unsigned() * sides;
            let may_carry = rest.simd_gt(sides.wrapping_neg());
            if may_carry.any_true() {
                std::hint::cold_path();
                for place in each_bit(may_carry.to_bitmask() as u32) {
                    let finer = finer_bits(spare, group * GROUP + place);
                    out[place] = L::truncated(face(sides.into(), random[place] as u16, finer));
                }
            }
        }
    }

    /// Fills `out`, which is whole groups, with 16 bits for each lane.
    #[inline(always)]
    pub fn bits<S: Simd, L: Lane>(&mut self, simd: S, out: &mut [L]) {
        let out = out.as_chunks_mut::<GROUP>().0;
        self.fill(simd, out.len());
        for (out, random) in out.iter_mut().zip(&self.random.0) {
            *out = L::from_words(i16x32::load_array_ref(simd, random), 0);
        }
    }

    /// Makes random words for so many groups. The two halves take turns.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, groups: usize) {
        let groups = groups.next_multiple_of(2);
        // Narrower registers are too few for both halves at once.
        if S::i16s::LEN < GROUP {
            for half in 0..2 {
                let mut state = self.load(simd, half);
                for pair in self.random.0[..groups].as_chunks_mut::<2>().0 {
                    pair[half] = step(&mut state).bitcast::<i16x32<S>>().to_array();
                }
                self.store(half, state);
            }
            return;
        }
        let (mut low, mut high) = (self.load(simd, 0), self.load(simd, 1));
        for [first, second] in self.random.0[..groups].as_chunks_mut().0 {
            *first = step(&mut low).bitcast::<i16x32<S>>().to_array();
            *second = step(&mut high).bitcast::<i16x32<S>>().to_array();
        }
        self.store(0, low);
        self.store(1, high);
    }
}

fn finer_bits(spare: u64, lane: usize) -> u16 {
    xxh3_64_with_seed(&(lane as u64).to_le_bytes(), spare) as u16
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

    use super::*;
    use crate::engine::dice::{DiceCache, QueryShape, Statistic};
    use crate::engine::lanes::InstructionSet;

    /// The sizes take each way of fetching: one register, several, and memory.
    #[test]
    fn vector_draws_are_the_scalar_draws_of_rand_xoshiro() {
        let shape = QueryShape { listed: 0, explodes: false, statistic: Statistic::Sum };
        let sizes = |set| [0, 2, 4, 30].map(|most_dice| (set, most_dice));
        for (set, most_dice) in InstructionSet::available().into_iter().flat_map(sizes) {
            let table = DiceCache::new(1 << 20).table(shape, [(3, 3 + most_dice), (6, 6)].into()).unwrap();
            let rows: Vec<i16> = (0..LANES as i16).map(|lane| lane % (most_dice as i16 + 1)).collect();
            let mut drawn = vec![0; rows.len()];
            let mut streams = Streams::new(|stream| 100 + stream);
            let mut scalar: Vec<_> = (100..116).map(Xoshiro256PlusPlus::seed_from_u64).collect();
            // Enough draws for some lanes to need finer bits.
            for spare in 0..40 {
                dispatch!(set.level, simd => streams.draw(simd, &table, Input::Each(&rows), spare, &mut drawn));

                let words = (0..LANES / 4).map(|four| scalar[four % STREAMS].next_u64());
                let random = words.flat_map(|word| [0, 16, 32, 48].map(|shift| (word >> shift) as i16));
                let draw = |(lane, random): (usize, i16)| {
                    table.draw(rows[lane] as usize, random, finer_bits(spare, lane)) as i16
                };
                assert_eq!(drawn, random.enumerate().map(draw).collect::<Vec<_>>(), "{}", set.name);
            }
        }
    }
}
