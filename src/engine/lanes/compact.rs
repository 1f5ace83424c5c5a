//! Moving the lanes that a mask chooses to the front of a column.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x8, i16x32, u8x16, u64x2};

use super::arithmetic::{load, splat};
use super::fetch::has_shuffles;
use super::{GROUP, LANES, Lane};

/// Where the lanes of a column can be compacted to. What follows them is overwritten.
pub type Room<L> = [L; LANES + GROUP];

/// The lanes that a mask chooses.
#[derive(Clone)]
pub struct Selection {
    /// A bit for each lane. Those of lanes not in use are clear.
    groups: [u32; LANES / GROUP],
    used: usize,
    pub count: usize,
}

static LANE_NUMBERS: [i16; LANES] = {
    let (mut numbers, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        numbers[lane] = lane as i16;
        lane += 1;
    }
    numbers
};

impl Selection {
    pub fn all(lanes: usize) -> Self {
        let (mut groups, used) = ([0; LANES / GROUP], lanes.div_ceil(GROUP));
        groups[..used].fill(u32::MAX);
        groups[used - 1] >>= used * GROUP - lanes;
        Self { groups, used, count: lanes }
    }

    /// `others` are among these.
    pub fn remove(&mut self, others: &Self) {
        self.groups.iter_mut().zip(others.groups).for_each(|(bits, others)| *bits &= !others);
        self.count -= others.count;
    }

    /// Among the first `lanes` of a mask, which is whole groups.
    pub fn of<L: Lane>(level: Level, mask: &[L], lanes: usize) -> Self {
        dispatch!(level, simd => Self::with(simd, mask, lanes))
    }

    #[inline(always)]
    fn with<S: Simd, L: Lane>(simd: S, mask: &[L], lanes: usize) -> Self {
        let (mut groups, used) = ([0; LANES / GROUP], lanes.div_ceil(GROUP));
        for (bits, group) in groups[..used].iter_mut().zip(mask.as_chunks::<GROUP>().0) {
            *bits = !zeros(simd, group);
        }
        groups[used - 1] &= u32::MAX >> (used * GROUP - lanes);
        Self { groups, used, count: groups.iter().map(|bits| bits.count_ones() as usize).sum() }
    }

    pub fn has(&self, lane: usize) -> bool {
        self.groups[lane / GROUP] >> (lane % GROUP) & 1 == 1
    }

    /// The chosen lanes' numbers, rising.
    pub fn numbers<'a>(&self, level: Level, room: &'a mut Room<i16>) -> &'a [i16] {
        self.compact(level, &mut [(&LANE_NUMBERS, &mut *room)]);
        &room[..self.count]
    }

    /// Writes the chosen lanes of each column to the start of its room. Several columns share the
    /// work of finding where those go. A room has a group to spare, and arrays need fewer checks than slices.
    pub fn compact<L: Lane>(&self, level: Level, columns: &mut [(impl AsRef<[L]>, impl AsMut<[L]>)]) {
        dispatch!(level, simd => self.compact_with(simd, compresses(simd), columns));
    }

    #[inline(always)]
    fn compact_with<S: Simd, L: Lane>(
        &self,
        simd: S,
        compresses: bool,
        columns: &mut [(impl AsRef<[L]>, impl AsMut<[L]>)],
    ) {
        let (words_each, mut written) = (size_of::<L>() / 2, 0);
        for (group, &bits) in self.groups.iter().enumerate().take(self.used) {
            if has_shuffles(simd.level()) && L::IS_BYTE {
                compact_bytes(simd, columns, group * GROUP, written.min(LANES), bits);
                written += bits.count_ones() as usize;
            } else if has_shuffles(simd.level()) {
                for part in 0..words_each {
                    let first = part * GROUP / words_each;
                    let own = (0..words_each.ilog2()).fold(bits >> first, |own, _| doubled(own as u16));
                    // No more are written than read, and saying so spares each column a check.
                    compact_words(simd, compresses, columns, group * GROUP + first, written.min(LANES), own);
                    written += own.count_ones() as usize / words_each;
                }
            } else {
                for (values, out) in columns.iter_mut() {
                    compact_singly(
                        &values.as_ref()[group * GROUP..][..GROUP],
                        bits,
                        &mut out.as_mut()[written..][..GROUP],
                    );
                }
                written += bits.count_ones() as usize;
            }
        }
    }
}

/// Whether one instruction compacts 32 words, as in AVX-512.
#[inline(always)]
fn compresses<S: Simd>(_: S) -> bool {
    S::i16s::LEN == GROUP
}

/// A bit for each lane that is 0.
#[inline(always)]
fn zeros<S: Simd, L: Lane>(simd: S, group: &[L; GROUP]) -> u32 {
    if L::IS_NARROW {
        return L::to_words(simd, group).simd_eq(0).to_bitmask() as u32;
    }
    let (width, zero, mut zeros) = (L::Vector::<S>::LEN, splat::<S, L>(simd, 0), 0);
    for (part, vector) in group.chunks_exact(width).enumerate() {
        zeros |= (load(simd, vector).simd_eq(zero).to_bitmask() as u32) << (part * width);
    }
    zeros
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

/// Of the 32 words from lane `from` of each column, writes those whose bit is set from lane `to` of its room.
#[inline(always)]
fn compact_words<S: Simd, L: Lane>(
    simd: S,
    compresses: bool,
    columns: &mut [(impl AsRef<[L]>, impl AsMut<[L]>)],
    from: usize,
    to: usize,
    bits: u32,
) {
    let lanes = 2 * GROUP / size_of::<L>();
    let eights = [0, 8, 16, 24].map(
        #[inline(always)]
        |start: usize| {
            let before = (bits & ((1 << start) - 1)).count_ones() as usize;
            (start, before, u8x16::load_array_ref(simd, &SHUFFLES[usize::from((bits >> start) as u8)]))
        },
    );
    for (values, out) in columns {
        let words: &[i16] = bytemuck::cast_slice(&values.as_ref()[from..from + lanes]);
        let out: &mut [i16] = bytemuck::cast_slice_mut(&mut out.as_mut()[to..to + lanes]);
        if compresses {
            i16x32::from_slice(simd, words)
                .compress(SimdMask::from_bitmask(simd, bits.into()))
                .store_slice(out);
        } else {
            for (start, before, shuffle) in eights {
                let chosen =
                    i16x8::from_slice(simd, &words[start..start + 8]).swizzle_dyn_within_blocks(shuffle);
                chosen.store_slice(&mut out[before..before + 8]);
            }
        }
    }
}

/// For each choice of eight bytes: the places of the chosen ones, from the lowest byte up.
static PLACES: [u64; 256] = {
    let (mut places, mut step) = ([0; 256], 0);
    while step < 256 * 8 {
        places[step / 8] |= (SHUFFLES[step / 8][2 * (step % 8)] as u64 / 2) << (8 * (step % 8));
        step += 1;
    }
    places
};

/// For each count: the bytes that bring the second eight up behind so many of the first.
static JOINS: [[u8; 16]; 9] = {
    let (mut joins, mut step) = ([[0; 16]; 9], 0);
    while step < 9 * 16 {
        let (count, place) = (step / 16, step % 16);
        joins[count][place] = (if place < count { place } else { place + 8 - count } % 16) as u8;
        step += 1;
    }
    joins
};

/// As [`compact_words`], for 32 bytes.
#[inline(always)]
fn compact_bytes<S: Simd, L: Lane>(
    simd: S,
    columns: &mut [(impl AsRef<[L]>, impl AsMut<[L]>)],
    from: usize,
    to: usize,
    bits: u32,
) {
    let sixteens = [0, 16].map(
        #[inline(always)]
        |start: usize| {
            let [first, second] = ((bits >> start) as u16).to_le_bytes();
            let places = [PLACES[usize::from(first)], PLACES[usize::from(second)] | 0x0808_0808_0808_0808];
            let join = u8x16::load_array_ref(simd, &JOINS[first.count_ones() as usize]);
            let shuffle =
                u64x2::load_array(simd, places).bitcast::<u8x16<S>>().swizzle_dyn_within_blocks(join);
            (start, (bits & ((1 << start) - 1)).count_ones() as usize, shuffle)
        },
    );
    for (values, out) in columns {
        let bytes: &[u8] = bytemuck::cast_slice(&values.as_ref()[from..from + GROUP]);
        let out: &mut [u8] = bytemuck::cast_slice_mut(&mut out.as_mut()[to..to + GROUP]);
        for (start, before, shuffle) in sixteens {
            let chosen =
                u8x16::from_slice(simd, &bytes[start..start + 16]).swizzle_dyn_within_blocks(shuffle);
            chosen.store_slice(&mut out[before..before + 16]);
        }
    }
}

#[inline(always)]
fn compact_singly<L: Copy>(group: &[L], bits: u32, out: &mut [L]) {
    let mut written = 0;
    for (lane, &value) in group.iter().enumerate() {
        out[written % GROUP] = value;
        written += (bits >> lane) as usize & 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::lanes::InstructionSet;

    fn keeps_the_chosen_lanes<L: Lane>(level: Level, compresses: bool, lanes: usize, one_in: usize) {
        let values: [L; LANES] = std::array::from_fn(|lane| L::truncated(lane as i64 * 0x1_0003_0007 - 9));
        let is_chosen = |lane: usize| (lane * lane / 7).is_multiple_of(one_in);
        let mask: [L; LANES] = std::array::from_fn(|lane| L::truncated(is_chosen(lane).into()));
        let (selection, mut room) = (Selection::of(level, &mask, lanes), [L::default(); LANES + GROUP]);
        dispatch!(level, simd => selection.compact_with(simd, compresses, &mut [(&values, &mut room)]));
        let chosen: Vec<_> = (0..lanes).filter(|&lane| is_chosen(lane)).map(|lane| values[lane]).collect();
        assert!(room[..selection.count] == chosen, "{level:?}, {compresses}, {lanes}, {one_in}");
    }

    /// The library compresses on any instruction set, so that way is tried on all.
    #[test]
    fn each_way_of_compacting_keeps_the_chosen_lanes_in_order() {
        for InstructionSet { level, .. } in InstructionSet::available() {
            for (lanes, one_in) in [(1, 1), (33, 2), (1_000, 5), (LANES, 1), (LANES, 2), (LANES, 90)] {
                for compresses in [false, true] {
                    keeps_the_chosen_lanes::<i8>(level, compresses, lanes, one_in);
                    keeps_the_chosen_lanes::<i16>(level, compresses, lanes, one_in);
                    keeps_the_chosen_lanes::<i32>(level, compresses, lanes, one_in);
                    keeps_the_chosen_lanes::<i64>(level, compresses, lanes, one_in);
                }
            }
        }
    }
}
