//! Sixteen streams of SFC64, the "small fast chaotic" generator, side by side, and draws from tables with them.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, u16x32, u64x8};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::engine::dice::AliasTable;
use crate::engine::lanes::{GROUP, Input, LANES, Lane, each_bit, face, has_shuffles};

const STREAMS: usize = 16;

/// One step of half the streams gives 16 bits to each lane of a group.
pub struct Streams {
    /// By half, word of the state, and stream within the half.
    state: [[[u64; 8]; 3]; 2],
    /// The fourth word of every stream's state, which counts its steps.
    counter: u64,
    random: Random,
}

#[repr(align(64))]
struct Random([[i16; GROUP]; LANES / GROUP]);

type State<S> = [u64x8<S>; 3];

impl Streams {
    /// Stream `n` starts from what SplitMix64 makes of `seed_of(n)`.
    pub fn new(seed_of: impl Fn(u64) -> u64) -> Self {
        let mut state = [[[0; 8]; 3]; 2];
        for stream in 0..STREAMS {
            let mut seeder = SplitMix64::seed_from_u64(seed_of(stream as u64));
            state[stream / 8].iter_mut().for_each(|word| word[stream % 8] = seeder.next_u64());
        }
        Self { state, counter: 1, random: Random([[0; GROUP]; LANES / GROUP]) }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, half: usize) -> State<S> {
        let [a, b, c] = self.state[half];
        [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd)]
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, half: usize, [a, b, c]: State<S>) {
        self.state[half] = [a.to_array(), b.to_array(), c.to_array()];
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
        self.fill(simd, out.len() / GROUP);
        if !has_shuffles(simd.level()) {
            return self.draw_singly(table, rows, spare, out);
        }
        let out = out.as_chunks_mut::<GROUP>().0;
        // Each gets a loop of its own, with no test inside it.
        match rows {
            Input::Each(rows) => {
                let rows = &rows.as_chunks().0[..out.len()];
                self.draw_groups(
                    simd,
                    table,
                    #[inline(always)]
                    |group| L::to_words(simd, &rows[group]),
                    spare,
                    out,
                );
            }
            Input::All(_) => self.draw_groups(
                simd,
                table,
                #[inline(always)]
                |_| u16x32::splat(simd, 0),
                spare,
                out,
            ),
        }
    }

    #[inline(always)]
    fn draw_groups<S: Simd, L: Lane>(
        &self,
        simd: S,
        table: &AliasTable,
        rows_of: impl Fn(usize) -> u16x32<S>,
        spare: u64,
        out: &mut [[L; GROUP]],
    ) {
        let (words, bits, first) = (table.words.reader(simd), table.bits, table.first);
        let (random, low) = (&self.random.0[..out.len()], i16x32::splat(simd, (1 << bits) - 1));
        let mut ties = [0; LANES / GROUP];
        for (group, ((out, random), ties)) in out.iter_mut().zip(random).zip(&mut ties).enumerate() {
            let random = i16x32::load_array_ref(simd, random);
            let words = words.fetch(simd, rows_of(group), bits, (random & low).cast_unsigned());
            let (drawn, threshold) = (random | low, words | low);
            *out = L::from_words(drawn.simd_lt(threshold).select(random, words) & low, first);
            let is_tied = drawn.simd_eq(threshold);
            if is_tied.any_true() {
                std::hint::cold_path();
                *ties = is_tied.to_bitmask() as u32;
            }
        }
        if ties == [0; _] {
            return;
        }
        for (group, &ties) in ties.iter().enumerate().filter(|own| *own.1 != 0) {
            let rows = rows_of(group).to_array();
            for place in each_bit(ties) {
                let finer = finer_bits(spare, group * GROUP + place);
                out[group][place] = L::saturated(table.draw(rows[place].into(), random[group][place], finer));
            }
        }
    }

    /// Where each lane's word must be fetched on its own, compilers make more of plain loops.
    #[inline(never)]
    fn draw_singly<L: Lane>(&self, table: &AliasTable, rows: Input<L>, spare: u64, out: &mut [L]) {
        const TOGETHER: usize = 128;
        let row = |lane: usize| {
            if let Input::Each(rows) = rows { usize::from(rows[lane].into() as u16) } else { 0 }
        };
        let (low, mut words) = ((1i16 << table.bits) - 1, [0; TOGETHER]);
        let parts = out.chunks_mut(TOGETHER).zip(self.random.0.as_flattened().chunks(TOGETHER));
        for ((out, random), first) in parts.zip((0..).step_by(TOGETHER)) {
            let (random, mut has_tie) = (&random[..out.len()], false);
            for ((word, &random), lane) in words.iter_mut().zip(random).zip(first..) {
                *word = table.words.get(row(lane) << table.bits | (random & low) as usize);
            }
            for ((out, &random), &word) in out.iter_mut().zip(random).zip(&words) {
                let outcome = if random | low < word | low { random } else { word } & low;
                *out = L::truncated(table.first + i64::from(outcome));
                has_tie |= random | low == word | low;
            }
            if has_tie {
                for at in (0..out.len()).filter(|&at| random[at] | low == words[at] | low) {
                    out[at] =
                        L::saturated(table.draw(row(first + at), random[at], finer_bits(spare, first + at)));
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
            *out = L::from_words(i16x32::load_array(simd, below) + 1, 0);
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

    /// The same bits for lanes of a byte: the words of the even lanes, and those of the odd ones.
    #[inline(always)]
    pub fn bits_in_bytes<S: Simd, L: Lane>(&mut self, simd: S, both: [&mut [L]; 2]) {
        let [even, odd] =
            both.map(|out| bytemuck::cast_slice_mut::<L, i16>(out).as_chunks_mut::<{ GROUP / 2 }>().0);
        self.fill(simd, even.len());
        for ((even, odd), random) in even.iter_mut().zip(odd).zip(&self.random.0) {
            let (first, second) = simd.split_i16x32(i16x32::load_array_ref(simd, random));
            let apart = simd.deinterleave_i16x16(first, second);
            (*even, *odd) = (apart.0.to_array(), apart.1.to_array());
        }
    }

    /// Makes random words for so many groups. The two halves take turns.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, groups: usize) {
        let pairs = groups.div_ceil(2);
        if !has_shuffles(simd.level()) {
            return self.fill_singly(pairs);
        }
        let first = u64x8::splat(simd, self.counter);
        self.counter += pairs as u64;
        for half in 0..2 {
            let (mut state, mut counter) = (self.load(simd, half), first);
            for pair in &mut self.random.0.as_chunks_mut::<2>().0[..pairs] {
                pair[half] = step(&mut state, counter).bitcast::<i16x32<S>>().to_array();
                counter += 1;
            }
            self.store(half, state);
        }
    }

    #[inline(never)]
    fn fill_singly(&mut self, pairs: usize) {
        for (half, stream) in (0..STREAMS).map(|stream| (stream / 8, stream % 8)) {
            let [a, b, c] = &mut self.state[half];
            let mut generator = Sfc64([a[stream], b[stream], c[stream], self.counter]);
            for pair in &mut self.random.0.as_chunks_mut::<2>().0[..pairs] {
                pair[half].as_chunks_mut::<4>().0[stream] = bytemuck::cast(generator.next_u64());
            }
            [a[stream], b[stream], c[stream], _] = generator.0;
        }
        self.counter += pairs as u64;
    }
}

/// One stream, as PractRand defines the generator.
struct Sfc64([u64; 4]);

impl Sfc64 {
    #[inline(always)]
    fn next_u64(&mut self) -> u64 {
        let [a, b, c, counter] = self.0;
        let result = a.wrapping_add(b).wrapping_add(counter);
        self.0 = [b ^ b >> 11, c.wrapping_mul(9), c.rotate_left(24).wrapping_add(result), counter + 1];
        result
    }
}

fn finer_bits(spare: u64, lane: usize) -> u16 {
    xxh3_64_with_seed(&(lane as u64).to_le_bytes(), spare) as u16
}

#[inline(always)]
fn step<S: Simd>([a, b, c]: &mut State<S>, counter: u64x8<S>) -> u64x8<S> {
    let result = *a + counter + *b;
    (*a, *b, *c) = (*b ^ (*b >> 11), *c + (*c << 3), ((*c << 24) | (*c >> 40)) + result);
    result
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::engine::dice::{DiceCache, QueryShape, Statistic};
    use crate::engine::lanes::InstructionSet;

    fn seeded(seed: u64) -> Sfc64 {
        let mut seeder = SplitMix64::seed_from_u64(seed);
        Sfc64([seeder.next_u64(), seeder.next_u64(), seeder.next_u64(), 1])
    }

    /// `numpy.random.SFC64` gives this as its thousandth word, from the state 1, 2, 3, 4.
    #[test]
    fn the_scalar_generator_is_numpy_s() {
        let mut scalar = Sfc64([1, 2, 3, 4]);
        assert_eq!(std::iter::repeat_with(|| scalar.next_u64()).nth(999), Some(17_788_714_317_683_762_265));
    }

    /// The sizes take each way of fetching: one register, several, and memory.
    #[test]
    fn vector_draws_are_the_scalar_draws() {
        let shape = QueryShape { listed: 0, explodes: false, statistic: Statistic::Sum };
        let sizes = |set| [0, 1, 2, 4, 30].map(|most_dice| (set, most_dice));
        for (set, most_dice) in InstructionSet::available().into_iter().flat_map(sizes) {
            let table = DiceCache::new(1 << 20).table(shape, [(3, 3 + most_dice), (6, 6)].into()).unwrap();
            let rows: Vec<i16> = (0..LANES as i16).map(|lane| lane % (most_dice as i16 + 1)).collect();
            let mut drawn = vec![0; rows.len()];
            let mut streams = Streams::new(|stream| 100 + stream);
            let mut scalar: Vec<_> = (100..116).map(seeded).collect();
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
