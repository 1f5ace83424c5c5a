//! Finding the extremes of a column, and counting its values.

use fearless_simd::prelude::*;

use super::arithmetic::load;
use super::{LANES, Lane};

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
