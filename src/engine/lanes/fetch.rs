//! Reading a table of 16-bit words for a group of lanes at once.

use fearless_simd::prelude::*;
use fearless_simd::{Level, i8x32, i16x32, u8x16, u8x32, u16x16, u16x32, u32x16};

/// A shuffle of bytes reads this many entries at once.
const PAGE: usize = 16;
/// In a longer table, fetching each lane's entry is quicker than shuffling all pages.
const MOST_SHUFFLED: usize = 16 * PAGE;
/// AVX-512 permutes this many words at once.
const SHEET: usize = 64;

/// A table that any index can read: one past its end gives some word, never a fault.
pub struct Words {
    /// A power of two of them and at least a sheet, then one more for a 32-bit read of the last.
    words: Vec<i16>,
    #[cfg(target_arch = "x86_64")]
    used: usize,
    /// The low and the high bytes of each page, if the table is short.
    pages: Vec<[[u8; PAGE]; 2]>,
}

impl Words {
    pub fn new(mut words: Vec<i16>) -> Self {
        let used = words.len();
        words.resize(used.next_power_of_two().max(SHEET) + 1, 0);
        let pages = words.as_chunks::<PAGE>().0.iter().take(if used <= MOST_SHUFFLED {
            used.div_ceil(PAGE)
        } else {
            0
        });
        let pages = pages.map(|page| [0, 1].map(|byte| page.map(|word| word.to_le_bytes()[byte]))).collect();
        Self {
            words,
            #[cfg(target_arch = "x86_64")]
            used,
            pages,
        }
    }

    /// What brings any index inside the table.
    #[inline(always)]
    fn mask(&self) -> usize {
        self.words.len() - 2
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> i16 {
        self.words[index & self.mask()]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.words) + size_of_val(&*self.pages)
    }

    /// What a loop reads it through, so that it keeps the first page in registers.
    #[inline(always)]
    pub fn reader<S: Simd>(&self, simd: S) -> Reader<'_, S> {
        let (first, later) = self.pages.split_first().unwrap_or((&[[0; PAGE]; 2], &[]));
        let is_shuffled = has_shuffles(simd.level()) && !self.pages.is_empty();
        Reader { table: self, is_shuffled, first: [spread(simd, &first[0]), spread(simd, &first[1])], later }
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'a, S: Simd> {
    table: &'a Words,
    is_shuffled: bool,
    first: [u8x32<S>; 2],
    later: &'a [[[u8; PAGE]; 2]],
}

impl<S: Simd> Reader<'_, S> {
    /// The words at `rows << bits | columns`.
    #[inline(always)]
    pub fn fetch(&self, simd: S, rows: u16x32<S>, bits: u32, columns: u16x32<S>) -> i16x32<S> {
        match simd.level() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(avx512) if self.table.used <= x86::MOST_PERMUTED => {
                let indexes = u16x32::load_array(avx512, ((rows << bits) | columns).to_array());
                let words = x86::permuted(avx512, self.table, indexes.into());
                i16x32::load_array(simd, i16x32::simd_from(avx512, words).to_array())
            }
            _ if self.is_shuffled => self.shuffled(simd, (rows << bits) | columns),
            _ => {
                let (rows, columns) = (simd.widen_u16x32(rows), simd.widen_u16x32(columns));
                let low = self.gathered(simd, (rows.0 << bits) | columns.0);
                simd.narrow_u32x16(low, self.gathered(simd, (rows.1 << bits) | columns.1)).cast_signed()
            }
        }
    }

    /// The two halves of the group share a vector, in its even and its odd bytes. So no byte has to cross a vector.
    #[inline(always)]
    fn shuffled(&self, simd: S, indexes: u16x32<S>) -> i16x32<S> {
        let (first, second) = simd.split_u16x32(indexes);
        let indexes: u8x32<S> = ((first & 0xFF) | (second << 8)).bitcast();
        let places = indexes & (PAGE as u8 - 1);
        let (mut low, mut high) = (
            self.first[0].swizzle_dyn_within_blocks(places),
            self.first[1].swizzle_dyn_within_blocks(places),
        );
        let (signed, mut before) =
            ((indexes ^ 0x80).cast_signed(), i8x32::splat(simd, i8::MIN + (PAGE as i8 - 1)));
        for page in self.later {
            let is_reached = signed.simd_gt(before);
            low = is_reached.select(spread(simd, &page[0]).swizzle_dyn_within_blocks(places), low);
            high = is_reached.select(spread(simd, &page[1]).swizzle_dyn_within_blocks(places), high);
            before += PAGE as i8;
        }
        let (low, high): (u16x16<S>, u16x16<S>) = (low.bitcast(), high.bitcast());
        simd.combine_u16x16((low & 0xFF) | (high << 8), (low >> 8) | (high & 0xFF00)).cast_signed()
    }

    /// Each word is in the low half of its lane.
    #[inline(always)]
    fn gathered(&self, simd: S, indexes: u32x16<S>) -> u32x16<S> {
        let mut words = indexes.to_array();
        #[cfg(target_arch = "x86_64")]
        if let Some(words) = x86::gathered(simd.level(), self.table, words) {
            return u32x16::load_array(simd, words);
        }
        for word in &mut words {
            *word = self.table.get(*word as usize).cast_unsigned().into();
        }
        u32x16::load_array(simd, words)
    }
}

#[inline(always)]
fn spread<S: Simd>(simd: S, page: &[u8; PAGE]) -> u8x32<S> {
    u8x32::block_splat(u8x16::load_array_ref(simd, page))
}

/// Whether one instruction shuffles sixteen bytes.
#[inline(always)]
pub fn has_shuffles(level: Level) -> bool {
    match level {
        Level::Fallback(_) => false,
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse2(_) => false,
        _ => true,
    }
}

/// The portable vector types have no gather, and permute only bytes.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;
    use fearless_simd::prelude::*;
    use fearless_simd::{Level, i16x32, kernel, u32x16};

    use super::{SHEET, Words};

    pub const MOST_PERMUTED: usize = 16 * SHEET;

    kernel!(
        #[inline(always)]
        pub fn permuted(simd: Avx512, table: &Words, indexes: __m512i) -> __m512i {
            let sheets = table.words.as_chunks::<SHEET>().0;
            let from = |sheet: &[i16; SHEET]| {
                let (low, high) =
                    (i16x32::from_slice(simd, &sheet[..32]), i16x32::from_slice(simd, &sheet[32..]));
                _mm512_permutex2var_epi16(low.into(), indexes, high.into())
            };
            let (mut words, mut sheet) = (from(&sheets[0]), 1);
            while SHEET * sheet < table.used {
                let reached = _mm512_cmpge_epu16_mask(indexes, _mm512_set1_epi16((SHEET * sheet) as i16));
                words = _mm512_mask_mov_epi16(words, reached, from(&sheets[sheet]));
                sheet += 1;
            }
            words
        }
    );

    #[inline(always)]
    pub fn gathered(level: Level, table: &Words, indexes: [u32; 16]) -> Option<[u32; 16]> {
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
        fn with_avx512(_token: Avx512, table: &Words, indexes: __m512i) -> __m512i {
            let inside = _mm512_and_si512(indexes, _mm512_set1_epi32(table.mask() as i32));
            // SAFETY: a masked index is at most that of the last word but one, so 32 bits can be read there.
            unsafe { _mm512_i32gather_epi32::<2>(inside, table.words.as_ptr().cast()) }
        }
    );

    kernel!(
        #[inline(always)]
        fn with_avx2(_token: Avx2, table: &Words, indexes: __m256i) -> __m256i {
            let inside = _mm256_and_si256(indexes, _mm256_set1_epi32(table.mask() as i32));
            // SAFETY: a masked index is at most that of the last word but one, so 32 bits can be read there.
            unsafe { _mm256_i32gather_epi32::<2>(table.words.as_ptr().cast(), inside) }
        }
    );
}
