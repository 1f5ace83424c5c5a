//! Operations across the lanes of a column.

use fearless_simd::prelude::*;
use fearless_simd::{i16x8, i16x32, u8x16};

use super::arithmetic::{load, splat};
use super::fetch::has_shuffles;
use super::{GROUP, LANES, Lane};

/// The lanes that a mask chooses.
pub struct Selection {
    /// A bit for each lane. In the groups that are used, those of lanes not in use are clear.
    groups: [u32; LANES / GROUP],
    used: usize,
    pub count: usize,
}

impl Selection {
    pub fn all(lanes: usize) -> Self {
        let (mut groups, used) = ([u32::MAX; LANES / GROUP], lanes.div_ceil(GROUP));
        groups[used - 1] >>= used * GROUP - lanes;
        Self { groups, used, count: lanes }
    }

    /// `others` are among these.
    pub fn remove(&mut self, others: &Self) {
        self.groups.iter_mut().zip(others.groups).for_each(|(bits, others)| *bits &= !others);
        self.count -= others.count;
    }

    /// Among the first `lanes` of a mask, which is whole groups.
    #[inline(always)]
    pub fn of<S: Simd, L: Lane>(simd: S, mask: &[L], lanes: usize) -> Self {
        let (width, zero) = (L::Vector::<S>::LEN, splat::<S, L>(simd, 0));
        let (mut groups, used) = ([0; LANES / GROUP], lanes.div_ceil(GROUP));
        for (bits, group) in groups.iter_mut().zip(mask.as_chunks::<GROUP>().0) {
            let mut unchosen = 0;
            for (part, vector) in group.chunks_exact(width).enumerate() {
                unchosen |= (load(simd, vector).simd_eq(zero).to_bitmask() as u32) << (part * width);
            }
            *bits = !unchosen;
        }
        groups[used - 1] &= u32::MAX >> (used * GROUP - lanes);
        Self { groups, used, count: groups.iter().map(|bits| bits.count_ones() as usize).sum() }
    }

    /// Writes the chosen lanes' values to the start of `out`, which has a group to spare after them.
    #[inline(always)]
    pub fn compact<S: Simd, L: Lane>(&self, simd: S, values: &[L], out: &mut [L]) {
        let mut written = 0;
        for (&bits, group) in self.groups[..self.used].iter().zip(values.as_chunks::<GROUP>().0) {
            let out = out[written..].first_chunk_mut().expect("there is a group to spare");
            if !has_shuffles(simd.level()) || L::IS_WIDE && S::i16s::LEN < GROUP {
                compact_singly(group, bits, out);
            } else {
                compact_as_words(simd, group, bits, out);
            }
            written += bits.count_ones() as usize;
        }
    }
}

/// Moves the lanes whose bit is set to the front. What follows them in `out` is overwritten.
#[inline(always)]
fn compact_as_words<S: Simd, L: Lane>(simd: S, group: &[L; GROUP], bits: u32, out: &mut [L; GROUP]) {
    let (words_each, mut written) = (size_of::<L>() / 2, 0);
    let out: &mut [i16] = bytemuck::cast_slice_mut(out);
    for (part, words) in bytemuck::cast_slice::<L, i16>(group).as_chunks().0.iter().enumerate() {
        let own = bits >> (part * GROUP / words_each);
        let own = (0..words_each.ilog2()).fold(own, |own, _| doubled(own as u16));
        compact_words(
            simd,
            words,
            own,
            out[written..].first_chunk_mut().expect("no more are written than read"),
        );
        written += own.count_ones() as usize;
    }
}

/// With each bit twice over.
#[inline(always)]
fn doubled(bits: u16) -> u32 {
    let steps = [(8, 0x00FF_00FF), (4, 0x0F0F_0F0F), (2, 0x3333_3333), (1, 0x5555_5555)];
    3 * steps.into_iter().fold(u32::from(bits), |bits, (by, kept)| (bits | bits << by) & kept)
}

/// For each choice of eight 16-bit lanes: the bytes that bring the chosen ones to the front.
static SHUFFLES: [[u8; 16]; 256] = {
    let mut shuffles = [[0; 16]; 256];
    let mut step = 0;
    while step < 256 * 8 {
        let (bits, lane) = (step / 8, step % 8);
        let before = (bits as u8 & ((1 << lane) - 1)).count_ones() as usize;
        shuffles[bits][2 * before] = 2 * lane as u8;
        shuffles[bits][2 * before + 1] = 2 * lane as u8 + 1;
        step += 1;
    }
    shuffles
};

/// Only AVX-512 has an instruction for it.
#[inline(always)]
fn compact_words<S: Simd>(simd: S, group: &[i16; GROUP], bits: u32, out: &mut [i16; GROUP]) {
    if S::i16s::LEN == GROUP {
        *out = i16x32::load_array_ref(simd, group)
            .compress(SimdMask::from_bitmask(simd, bits.into()))
            .to_array();
    } else {
        for part in 0..GROUP / 8 {
            let (start, before) = (8 * part, (bits & ((1 << (8 * part)) - 1)).count_ones() as usize);
            let shuffle = u8x16::load_array_ref(simd, &SHUFFLES[usize::from((bits >> start) as u8)]);
            let chosen = i16x8::from_slice(simd, &group[start..start + 8]).swizzle_dyn_within_blocks(shuffle);
            chosen.store_slice(&mut out[before..before + 8]);
        }
    }
}

#[inline(always)]
fn compact_singly<L: Copy>(group: &[L; GROUP], bits: u32, out: &mut [L; GROUP]) {
    let mut written = 0;
    for (lane, &value) in group.iter().enumerate() {
        out[written % GROUP] = value;
        written += (bits >> lane) as usize & 1;
    }
}

/// The least and greatest of some values.
#[inline(always)]
pub fn extremes<S: Simd, L: Lane>(simd: S, values: &[L]) -> (L, L) {
    let first = L::Vector::<S>::splat(simd, values[0]);
    let vectors = values.chunks_exact(L::Vector::<S>::LEN);
    let rest = vectors.remainder();
    let (mut low, mut high) = (first, first);
    for lanes in vectors {
        let vector = load(simd, lanes);
        (low, high) = (low.min(vector), high.max(vector));
    }
    rest.iter().fold((low.reduce_min(), high.reduce_max()), |(low, high), &value| {
        (Ord::min(low, value), Ord::max(high, value))
    })
}

/// Adds to each count how many of the values equal its number, the first count's being `first`.
/// There are fewer than 250 counts, and every value has one.
#[inline(always)]
pub fn count_each<S: Simd, L: Lane>(simd: S, values: &[L], first: i64, counts: &mut [u64]) {
    /// Counted in one pass, so that the values are loaded less often.
    const TOGETHER: usize = 4;
    // Bytes go twice as many to a vector, and no vector lane sees enough of them to overflow.
    let mut bytes = [u8::MAX; LANES];
    bytes.iter_mut().zip(values).for_each(|(byte, &value)| *byte = (value.into() - first) as u8);
    let bytes = &bytes[..values.len().next_multiple_of(S::u8s::LEN)];
    let (zero, one) = (S::u8s::splat(simd, 0), S::u8s::splat(simd, 1));
    for (counts, start) in counts.chunks_mut(TOGETHER).zip((0..).step_by(TOGETHER)) {
        let (mut wanted, mut found) = ([zero; TOGETHER], [zero; TOGETHER]);
        for (wanted, number) in wanted.iter_mut().zip(start..) {
            *wanted = S::u8s::splat(simd, number);
        }
        for lanes in bytes.chunks_exact(S::u8s::LEN) {
            let vector = S::u8s::from_slice(simd, lanes);
            for (found, wanted) in found.iter_mut().zip(wanted) {
                *found = vector.simd_eq(wanted).select(*found + one, *found);
            }
        }
        for (count, found) in counts.iter_mut().zip(found) {
            *count += u64::from(found.as_slice().iter().map(|&found| u32::from(found)).sum::<u32>());
        }
    }
}
