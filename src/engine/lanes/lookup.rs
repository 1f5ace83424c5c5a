//! A function of a small whole number, as a table.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::{GROUP, Lane, Words};
use crate::lang::program::Bits;

pub struct Lookup {
    /// The index of the first value.
    pub first: Bits,
    pub values: Vec<Bits>,
    /// The same values, for lanes of up to 16 bits.
    narrow: Words,
}

impl Lookup {
    pub fn new(first: Bits, values: Vec<Bits>) -> Self {
        Self { first, narrow: Words::new(values.iter().map(|&value| value as i16).collect()), values }
    }

    /// The slices are whole groups. An index outside the table gives nonsense.
    #[inline(always)]
    pub fn read<S: Simd, L: Lane>(&self, simd: S, indexes: &[L], out: &mut [L]) {
        if L::IS_BYTE || L::IS_NARROW {
            let (words, first) = (self.narrow.reader(simd), self.first as u16);
            for (out, indexes) in out.as_chunks_mut::<GROUP>().0.iter_mut().zip(indexes.as_chunks().0) {
                let places = L::to_words(simd, indexes) - first;
                *out = L::from_words(words.fetch(simd, places, 0, u16x32::splat(simd, 0)), 0);
            }
            return;
        }
        for (out, &index) in out.iter_mut().zip(indexes) {
            let index = index.into().wrapping_sub(self.first) as usize;
            *out = L::saturated(self.values.get(index).copied().unwrap_or(0));
        }
    }
}
