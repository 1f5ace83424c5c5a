//! Reading a table at sixteen places at once.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::{GROUP, Lane};
use crate::lang::program::Bits;

/// A table that any index can read: one past its end gives some word, never a fault.
pub struct Words {
    /// A power of two of them, and at least a group.
    words: Vec<u32>,
    used: usize,
}

impl Words {
    pub fn new(mut words: Vec<u32>) -> Self {
        let used = words.len();
        words.resize(used.next_power_of_two().max(GROUP), 0);
        Self { words, used }
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> u32 {
        self.words[index as usize & (self.words.len() - 1)]
    }

    pub fn bytes(&self) -> usize {
        4 * self.words.len()
    }

    #[inline(always)]
    pub(super) fn reader(&self) -> Reader<'_> {
        let first_page = *self.words.first_chunk().expect("there is at least a group");
        Reader { words: &self.words, used: self.used, first_page }
    }

    /// The words, as signed numbers, at `indexes` counted from `first`.
    #[inline(always)]
    pub(super) fn look_up<S: Simd, L: Lane>(&self, simd: S, first: Bits, indexes: &[L], out: &mut [L]) {
        let reader = self.reader();
        for (out, indexes) in out.as_chunks_mut::<GROUP>().0.iter_mut().zip(indexes.as_chunks().0) {
            let [low, high] = L::to_words(simd, indexes);
            *out = L::from_words(
                simd,
                [reader.fetch(simd, low - first as u32), reader.fetch(simd, high - first as u32)],
            );
        }
    }
}

/// A table in the form that a loop over lanes can hold in registers.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    /// A power of two of them.
    words: &'a [u32],
    used: usize,
    first_page: [u32; 32],
}

impl Reader<'_> {
    #[inline(always)]
    pub fn fetch<S: Simd>(&self, simd: S, indexes: u32x16<S>) -> u32x16<S> {
        #[cfg(target_arch = "x86_64")]
        if let Some(words) = x86::fetch(simd.level(), self, indexes.to_array()) {
            return u32x16::load_array(simd, words);
        }
        let mut words = indexes.to_array();
        for word in &mut words {
            *word = self.words[*word as usize & (self.words.len() - 1)];
        }
        u32x16::load_array(simd, words)
    }
}

/// The portable vector types have no gather. Small tables are quicker still to permute in registers.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;
    use fearless_simd::prelude::*;
    use fearless_simd::{Level, kernel, u32x16};

    use super::Reader;

    #[inline(always)]
    pub fn fetch(level: Level, table: &Reader, indexes: [u32; 16]) -> Option<[u32; 16]> {
        match level {
            Level::Avx512(avx512) => {
                let words = with_avx512(avx512, table, u32x16::load_array(avx512, indexes).into());
                Some(u32x16::simd_from(avx512, words).to_array())
            }
            Level::Avx2(avx2) => {
                let [low, high]: [__m256i; 2] = cast(indexes);
                Some(cast([with_avx2(avx2, table, low), with_avx2(avx2, table, high)]))
            }
            _ => None,
        }
    }

    kernel!(
        #[inline(always)]
        fn with_avx512(simd: Avx512, table: &Reader, indexes: __m512i) -> __m512i {
            const MOST_PERMUTED: usize = 256;
            if table.used > MOST_PERMUTED {
                let inside = _mm512_and_si512(indexes, _mm512_set1_epi32(table.words.len() as i32 - 1));
                // SAFETY: the length is a power of two, so every masked index is inside the table.
                return unsafe { _mm512_i32gather_epi32::<4>(inside, table.words.as_ptr().cast()) };
            }
            let pages = table.words.as_chunks::<32>().0;
            let from = |page: &[u32; 32]| {
                let (low, high) =
                    (u32x16::from_slice(simd, &page[..16]), u32x16::from_slice(simd, &page[16..]));
                _mm512_permutex2var_epi32(low.into(), indexes, high.into())
            };
            let (mut words, mut page) = (from(&table.first_page), 1);
            while 32 * page < table.used {
                let reached = _mm512_cmpge_epu32_mask(indexes, _mm512_set1_epi32(32 * page as i32));
                words = _mm512_mask_mov_epi32(words, reached, from(&pages[page]));
                page += 1;
            }
            words
        }
    );

    kernel!(
        #[inline(always)]
        fn with_avx2(_token: Avx2, table: &Reader, indexes: __m256i) -> __m256i {
            const MOST_PERMUTED: usize = 16;
            if table.used > MOST_PERMUTED {
                let inside = _mm256_and_si256(indexes, _mm256_set1_epi32(table.words.len() as i32 - 1));
                // SAFETY: the length is a power of two, so every masked index is inside the table.
                return unsafe { _mm256_i32gather_epi32::<4>(table.words.as_ptr().cast(), inside) };
            }
            let [low, high]: [__m256; 2] = cast(table.first_page.as_chunks::<16>().0[0]);
            let in_high = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(indexes));
            let (low, high) =
                (_mm256_permutevar8x32_ps(low, indexes), _mm256_permutevar8x32_ps(high, indexes));
            _mm256_castps_si256(_mm256_blendv_ps(low, high, in_high))
        }
    );
}
