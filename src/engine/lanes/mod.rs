//! Columns of values, and the vector operations on them. One source serves every instruction set,
//! and every width of lane.

mod arithmetic;
mod compact;
mod fetch;
mod floating;
mod instruction_set;
mod lookup;
mod reduce;

use std::ops::BitOr;

use fearless_simd::prelude::*;
use fearless_simd::{SimdIntElement, i8x32, i16x32, u16x32};

pub use arithmetic::{Arithmetic, arithmetic, face, faces, faces_in_bytes, saturating, select};
pub use compact::{Room, Selection};
pub use fetch::{Words, has_shuffles};
#[cfg(target_arch = "x86_64")]
pub use floating::WHOLE_IN_LOW_BITS;
pub use floating::quickly;
pub use instruction_set::InstructionSet;
pub use lookup::Lookup;
pub use reduce::{count_each, extremes};

use super::span::NARROW_LIMIT;
use crate::lang::program::Bits;

/// The contests that go through a block together. Results depend on it, so it is the same everywhere.
pub const LANES: usize = 1_024;
/// Work is done in whole groups of lanes: the widest vector of 16-bit lanes.
pub const GROUP: usize = 32;

pub fn in_whole_groups(lanes: usize) -> usize {
    lanes.next_multiple_of(GROUP)
}

#[inline(always)]
pub fn each_bit(bits: u32) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// The bits of a lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LaneSize {
    #[default]
    Byte = 8,
    Narrow = 16,
    Medium = 32,
    Wide = 64,
}

impl LaneSize {
    /// The greatest size of a value. In 32 bits it leaves room for the sum of any two.
    pub const fn limit(self) -> Bits {
        match self {
            Self::Byte => i8::MAX as Bits - 1,
            Self::Narrow => NARROW_LIMIT,
            Self::Medium => 1_000_000_000,
            Self::Wide => Bits::MAX,
        }
    }

    #[inline(always)]
    pub fn fits(self, bits: Bits) -> bool {
        self == Self::Wide || (-self.limit()..=self.limit()).contains(&bits)
    }

    /// The least that holds a value.
    pub fn of(bits: Bits) -> Self {
        [Self::Byte, Self::Narrow, Self::Medium]
            .into_iter()
            .find(|size| size.fits(bits))
            .unwrap_or(Self::Wide)
    }

    pub fn wider(self) -> Self {
        match self {
            Self::Byte => Self::Narrow,
            Self::Narrow => Self::Medium,
            Self::Medium | Self::Wide => Self::Wide,
        }
    }
}

/// What a column holds: the narrowest whole number that a cell fits. `i64` fits everything.
pub trait Lane:
    SimdIntElement + bytemuck::Pod + Ord + Default + Into<Bits> + BitOr<Output = Self> + Send + 'static
{
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    const SIZE: LaneSize;
    const IS_BYTE: bool = matches!(Self::SIZE, LaneSize::Byte);
    const IS_NARROW: bool = matches!(Self::SIZE, LaneSize::Narrow);
    const IS_WIDE: bool = matches!(Self::SIZE, LaneSize::Wide);

    /// The nearest value that the lane can hold.
    fn saturated(bits: Bits) -> Self;
    /// Of a value that fits, or is nonsense.
    fn truncated(bits: Bits) -> Self;
    /// The low 16 bits of each.
    fn to_words<S: Simd>(simd: S, group: &[Self; GROUP]) -> u16x32<S>;
    /// `base` plus each word, which must fit.
    fn from_words<S: Simd>(words: i16x32<S>, base: Bits) -> [Self; GROUP];

    #[inline(always)]
    fn fits(bits: Bits) -> bool {
        Self::SIZE.fits(bits)
    }
}

macro_rules! lane {
    ($lane:ty, $vector:ty, $size:ident, |$simd:ident, $group:ident| $to:expr, |$words:ident, $base:ident| $from:expr) => {
        impl Lane for $lane {
            type Vector<S: Simd> = $vector;
            const SIZE: LaneSize = LaneSize::$size;

            #[inline(always)]
            fn saturated(bits: Bits) -> Self {
                bits.clamp(Self::MIN.into(), Self::MAX.into()) as Self
            }

            #[inline(always)]
            fn truncated(bits: Bits) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn to_words<S: Simd>($simd: S, $group: &[Self; GROUP]) -> u16x32<S> {
                $to
            }

            #[inline(always)]
            fn from_words<S: Simd>($words: i16x32<S>, $base: Bits) -> [Self; GROUP] {
                $from
            }
        }
    };
    ($lane:ty, $vector:ty, $size:ident) => {
        lane!(
            $lane,
            $vector,
            $size,
            |simd, group| u16x32::from_fn(simd, |lane| group[lane] as u16),
            |words, base| {
                let mut group = [base as Self; GROUP];
                group.iter_mut().zip(words.to_array()).for_each(|(lane, word)| *lane += Self::from(word));
                group
            }
        );
    };
}

lane!(
    i8,
    i8x32<S>,
    Byte,
    |simd, group| {
        let (first, second) = simd.widen_i8x32(i8x32::load_array_ref(simd, group));
        simd.combine_i16x16(first, second).cast_unsigned()
    },
    |words, base| {
        let (first, second) = words.simd.split_i16x32(words + base as i16);
        words.simd.saturating_narrow_i16x16(first, second).to_array()
    }
);
lane!(
    i16,
    S::i16s,
    Narrow,
    |simd, group| i16x32::load_array_ref(simd, group).cast_unsigned(),
    |words, base| (words + base as Self).to_array()
);
lane!(i32, S::i32s, Medium);
lane!(i64, S::i64s, Wide);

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
