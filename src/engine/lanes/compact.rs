//! Operations across the lanes of a column.

use fearless_simd::prelude::*;

use super::arithmetic::{load, splat};
use super::{Lane, in_whole_groups};

/// Writes the values of the first `lanes` whose mask is set to the start of `out`, and counts them.
/// The slices hold whole groups, and what `out` has after those values is overwritten.
#[inline(always)]
pub fn compact<S: Simd, L: Lane>(simd: S, values: &[L], mask: &[L], lanes: usize, out: &mut [L]) -> usize {
    let width = L::Vector::<S>::LEN;
    let zero = L::Vector::<S>::splat(simd, L::default());
    let padded = in_whole_groups(lanes);
    let mut written = 0;
    for (values, mask) in values[..padded].chunks_exact(width).zip(mask[..padded].chunks_exact(width)) {
        let chosen = load(simd, mask).simd_ne(zero);
        load(simd, values).compress(chosen).store_slice(&mut out[written..written + width]);
        written += chosen.to_bitmask().count_ones() as usize;
    }
    written - mask[lanes..padded].iter().filter(|&&idle| idle != L::default()).count()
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

/// How many of the values, which are whole groups, equal each of `N` numbers in a row from `first`.
#[inline(always)]
pub fn count_equal<S: Simd, L: Lane, const N: usize>(simd: S, values: &[L], first: i64) -> [i64; N] {
    let mut wanted = [splat::<S, L>(simd, 0); N];
    for (vector, number) in wanted.iter_mut().zip(0..) {
        *vector = splat::<S, L>(simd, first.saturating_add(number));
    }
    let (mut counts, one) = ([splat::<S, L>(simd, 0); N], splat::<S, L>(simd, 1));
    for lanes in values.chunks_exact(L::Vector::<S>::LEN) {
        let vector = load(simd, lanes);
        for (count, wanted) in counts.iter_mut().zip(wanted) {
            *count = vector.simd_eq(wanted).select(*count + one, *count);
        }
    }
    let mut totals = [0; N];
    for (total, count) in totals.iter_mut().zip(counts) {
        *total = count.reduce_sum().into();
    }
    totals
}
