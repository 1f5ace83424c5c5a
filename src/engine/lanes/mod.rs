//! Columns of values, and the vector operations on them. One source serves every instruction set,
//! and both widths of lane.

mod arithmetic;
mod compact;
mod fetch;
mod instruction_set;
mod lookup;

use fearless_simd::prelude::*;
use fearless_simd::{SimdIntElement, i16x32, u16x32};

pub use arithmetic::{Arithmetic, arithmetic, saturating, select};
pub use compact::{Selection, count_each, extremes};
pub use fetch::Words;
pub use instruction_set::InstructionSet;
pub use lookup::Lookup;

use super::span::NARROW_LIMIT;
use crate::lang::program::Bits;

/// The contests that go through a block together. Results depend on it, so it is the same everywhere.
pub const LANES: usize = 1_024;
/// Work is done in whole groups of lanes: the widest vector of the narrowest lane.
pub const GROUP: usize = 32;

pub fn in_whole_groups(lanes: usize) -> usize {
    lanes.next_multiple_of(GROUP)
}

/// What a column holds: `i16` where a cell fits it, else `i64`, which fits everything.
pub trait Lane: SimdIntElement + bytemuck::Pod + Ord + Default + Into<Bits> + Send + 'static {
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    const IS_NARROW: bool;

    /// The nearest value that the lane can hold.
    fn saturated(bits: Bits) -> Self;
    /// The low 16 bits of each.
    fn to_words<S: Simd>(simd: S, group: &[Self; GROUP]) -> u16x32<S>;
    /// `base` plus each word, which must fit.
    fn from_words<S: Simd>(words: i16x32<S>, base: Bits) -> [Self; GROUP];
    /// Moves the lanes whose bit is set to the front. What follows them in `out` is overwritten.
    fn compact<S: Simd>(simd: S, group: &[Self; GROUP], bits: u32, out: &mut [Self; GROUP]);

    fn fits(bits: Bits) -> bool {
        !Self::IS_NARROW || (-NARROW_LIMIT..=NARROW_LIMIT).contains(&bits)
    }
}

impl Lane for i16 {
    type Vector<S: Simd> = S::i16s;
    const IS_NARROW: bool = true;

    #[inline(always)]
    fn saturated(bits: Bits) -> Self {
        bits.clamp(Self::MIN.into(), Self::MAX.into()) as Self
    }

    #[inline(always)]
    fn to_words<S: Simd>(simd: S, group: &[Self; GROUP]) -> u16x32<S> {
        i16x32::load_array_ref(simd, group).cast_unsigned()
    }

    #[inline(always)]
    fn from_words<S: Simd>(words: i16x32<S>, base: Bits) -> [Self; GROUP] {
        (words + base as Self).to_array()
    }

    #[inline(always)]
    fn compact<S: Simd>(simd: S, group: &[Self; GROUP], bits: u32, out: &mut [Self; GROUP]) {
        compact::compact_narrow(simd, group, bits, out);
    }
}

impl Lane for i64 {
    type Vector<S: Simd> = S::i64s;
    const IS_NARROW: bool = false;

    #[inline(always)]
    fn saturated(bits: Bits) -> Self {
        bits
    }

    #[inline(always)]
    fn to_words<S: Simd>(simd: S, group: &[Self; GROUP]) -> u16x32<S> {
        u16x32::from_fn(simd, |lane| group[lane] as u16)
    }

    #[inline(always)]
    fn from_words<S: Simd>(words: i16x32<S>, base: Bits) -> [Self; GROUP] {
        let mut group = [base; GROUP];
        group.iter_mut().zip(words.to_array()).for_each(|(lane, word)| *lane += Self::from(word));
        group
    }

    #[inline(always)]
    fn compact<S: Simd>(_: S, group: &[Self; GROUP], bits: u32, out: &mut [Self; GROUP]) {
        compact::compact_singly(group, bits, out);
    }
}

/// An instruction's input: a value for each lane, or one for all.
#[derive(Clone, Copy)]
pub enum Input<'a, L> {
    Each(&'a [L]),
    All(Bits),
}

impl<L: Lane> Input<'_, L> {
    #[inline(always)]
    pub fn at(self, lane: usize) -> Bits {
        match self {
            Self::Each(column) => column[lane].into(),
            Self::All(bits) => bits,
        }
    }
}
