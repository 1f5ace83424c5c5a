//! A state's values, packed into the words of a key.

use crate::engine::lanes::{Input, LANES};
use crate::lang::program::Bits;

/// Between a lane's words in the scratch space. The excess keeps them out of one set of the processor's cache.
pub const STRIDE: usize = LANES + 8;

/// Every value has the same number of bits, which grows when one does not fit.
#[derive(Clone, Copy)]
pub struct Packing {
    pub width: usize,
    pub in_a_word: usize,
    pub words: usize,
}

impl Packing {
    pub fn new(width: usize, most_in_a_word: usize) -> Self {
        let words = width.div_ceil(most_in_a_word).max(1);
        Self { width, in_a_word: width.div_ceil(words).max(1), words }
    }

    pub fn field(self, variable: usize) -> Field {
        let bits = 64 / self.in_a_word as u32;
        Field {
            word: variable / self.in_a_word,
            shift: bits * (variable % self.in_a_word) as u32,
            bits,
            mask: u64::MAX >> (64 - bits),
        }
    }
}

/// Where a value lies in a key. It is held plus half of the field's range, so that it is never negative.
#[derive(Clone, Copy)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
    pub mask: u64,
}

impl Field {
    pub fn raised(self, value: Bits) -> u64 {
        (value as u64).wrapping_add(1 << (self.bits - 1))
    }

    pub fn read(self, word: u64) -> Bits {
        (word >> self.shift & self.mask).wrapping_sub(1 << (self.bits - 1)) as Bits
    }
}

pub struct Scratch {
    /// The first word of each lane's key, then the second, and so on.
    pub(super) keys: Vec<u64>,
    pub(super) key: Vec<u64>,
    pub(super) lanes: Vec<u16>,
    /// How many `lanes` are listed.
    pub(super) chosen: usize,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { keys: Vec::new(), key: Vec::new(), lanes: vec![0; LANES + 1], chosen: 0 }
    }
}

impl Scratch {
    /// Lists the lanes that a mask chooses.
    pub(super) fn choose(&mut self, mask: Input<Bits>, lanes: usize) {
        let Input::Each(mask) = mask else {
            self.lanes[..lanes].iter_mut().zip(0..).for_each(|(listed, lane)| *listed = lane);
            self.chosen = lanes;
            return;
        };
        self.chosen = (0..).zip(&mask[..lanes]).fold(0, |count, (lane, &mask)| {
            self.lanes[count] = lane;
            count + usize::from(mask != 0)
        });
    }

    /// Packs each lane's values into a key, and tells whether those of the chosen lanes all fitted.
    pub(super) fn pack(&mut self, packing: Packing, values: &[Input<Bits>], lanes: usize) -> bool {
        self.keys.resize(self.keys.len().max(packing.words * STRIDE), 0);
        self.key.resize(packing.words, 0);
        self.keys.chunks_mut(STRIDE).take(packing.words).for_each(|keys| keys[..lanes].fill(0));
        let first = packing.field(0);
        for (keys, values) in self.keys.chunks_mut(STRIDE).zip(values.chunks(packing.in_a_word)) {
            for (position, &value) in (0..).zip(values) {
                let mut all = 0;
                let mut pack = |key: &mut u64, value: Bits| {
                    all |= first.raised(value);
                    *key |= first.raised(value) << (position * first.bits);
                };
                match value {
                    Input::Each(column) => {
                        keys.iter_mut().zip(&column[..lanes]).for_each(|(key, &value)| pack(key, value))
                    }
                    Input::All(value) => keys[..lanes].iter_mut().for_each(|key| pack(key, value)),
                }
                // The other lanes hold nonsense, which must have no say.
                let spills = |&lane: &u16| first.raised(value.at(lane.into())) > first.mask;
                if all > first.mask && self.lanes[..self.chosen].iter().any(spills) {
                    return false;
                }
            }
        }
        true
    }
}
