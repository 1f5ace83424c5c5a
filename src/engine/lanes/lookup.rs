//! A function of a small whole number, as a table.

use fearless_simd::prelude::*;
use fearless_simd::{Level, i16x32, u8x16, u8x64};

use super::{GROUP, Lane, Words};
use crate::lang::program::Bits;

/// A shuffle of bytes reads this many entries at once.
const PAGE: usize = 16;
/// With more pages, fetching each lane's entry is quicker than shuffling them all.
const MOST_PAGES: usize = 6;

pub struct Lookup {
    /// The index of the first value.
    pub first: Bits,
    pub values: Vec<Bits>,
    narrow: Narrow,
}

/// The same values, for 16-bit lanes.
enum Narrow {
    /// Each as its excess over the `least`.
    Bytes {
        pages: Vec<[u8; PAGE]>,
        least: i16,
    },
    Words(Words),
}

impl Lookup {
    pub fn new(first: Bits, values: Vec<Bits>) -> Self {
        let least = values.iter().copied().min().unwrap_or(0);
        let byte = |value: &Bits| u8::try_from(value.checked_sub(least)?).ok();
        let bytes: Option<Vec<u8>> = values.iter().map(byte).collect();
        let narrow = match bytes.filter(|bytes| bytes.len() <= MOST_PAGES * PAGE) {
            Some(mut bytes) => {
                bytes.resize(bytes.len().next_multiple_of(PAGE), 0);
                Narrow::Bytes { pages: bytes.as_chunks().0.to_vec(), least: least as i16 }
            }
            None => Narrow::Words(Words::new(values.iter().map(|&value| value as u32).collect())),
        };
        Self { first, values, narrow }
    }

    /// The slices are whole groups. An index outside the table gives nonsense.
    #[inline(always)]
    pub(super) fn read<S: Simd, L: Lane>(&self, simd: S, indexes: &[L], out: &mut [L]) {
        let has_shuffles = !matches!(simd.level(), Level::Fallback(_));
        match &self.narrow {
            Narrow::Words(words) if L::IS_NARROW => words.look_up(simd, self.first, indexes, out),
            Narrow::Bytes { pages, least } if L::IS_NARROW && has_shuffles => {
                let groups = bytemuck::cast_slice_mut::<L, i16>(out).as_chunks_mut::<GROUP>().0;
                for (out, indexes) in groups.iter_mut().zip(bytemuck::cast_slice(indexes).as_chunks().0) {
                    let indexes = i16x32::load_array_ref(simd, indexes) - self.first as i16;
                    *out = (shuffled(simd, pages, indexes) + *least).to_array();
                }
            }
            _ => self.read_singly(indexes, out),
        }
    }

    fn read_singly<L: Lane>(&self, indexes: &[L], out: &mut [L]) {
        for (out, &index) in out.iter_mut().zip(indexes) {
            let index = index.into().wrapping_sub(self.first) as usize;
            *out = L::saturated(self.values.get(index).copied().unwrap_or(0));
        }
    }
}

#[inline(always)]
fn shuffled<S: Simd>(simd: S, pages: &[[u8; PAGE]], indexes: i16x32<S>) -> i16x32<S> {
    let places: u8x64<S> = (indexes & (PAGE as i16 - 1)).bitcast();
    let mut found = i16x32::splat(simd, 0);
    for (page, before) in pages.iter().zip((-1..).step_by(PAGE)) {
        let page = u8x64::block_splat(u8x16::load_array_ref(simd, page));
        found = indexes.simd_gt(before).select(page.swizzle_dyn_within_blocks(places).bitcast(), found);
    }
    found & 0xff
}
