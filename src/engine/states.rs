//! A set of weighted states, in which equal states merge.

use smallvec::SmallVec;

use crate::engine::lanes::{Input, LANES};
use crate::lang::program::Bits;

/// So many states lie in a core's own cache.
const IN_CACHE: usize = 1 << 15;
const EMPTY: u32 = u32::MAX;
/// 2⁶⁴ over the golden ratio, which spreads runs of keys evenly.
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
/// A larger table is kept fuller, to save room.
const MOST_SPARSE_SLOTS: usize = 1 << 18;
/// Between a lane's words in the scratch space. The excess keeps them out of one set of the processor's cache.
const STRIDE: usize = LANES + 8;

/// A state's place among its [`States`].
pub type StateId = u32;

/// States stay in the order in which they came, so that sums of weights are always the same.
pub struct States {
    packing: Packing,
    /// Each state's values, packed into words.
    keys: Vec<u64>,
    pub weights: Vec<f64>,
    /// An open-addressed table of states. Its length is a power of two, or 0 until a state comes.
    slots: Vec<StateId>,
}

/// Every value has the same number of bits, which grows when one does not fit.
#[derive(Clone, Copy)]
struct Packing {
    width: usize,
    in_a_word: usize,
    words: usize,
}

impl Packing {
    fn new(width: usize, most_in_a_word: usize) -> Self {
        let words = width.div_ceil(most_in_a_word).max(1);
        Self { width, in_a_word: width.div_ceil(words).max(1), words }
    }

    fn field(self, variable: usize) -> Field {
        let bits = 64 / self.in_a_word as u32;
        Field { word: variable / self.in_a_word, shift: bits * (variable % self.in_a_word) as u32, bits }
    }
}

/// Where a value lies in a key. It is held plus half of the field's range, so that it is never negative.
#[derive(Clone, Copy)]
struct Field {
    word: usize,
    shift: u32,
    bits: u32,
}

impl Field {
    fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    fn raised(self, value: Bits) -> u64 {
        (value as u64).wrapping_add(1 << (self.bits - 1))
    }

    fn read(self, word: u64) -> Bits {
        (word >> self.shift & self.mask()).wrapping_sub(1 << (self.bits - 1)) as Bits
    }
}

fn mixed(hash: u64, word: u64) -> u64 {
    let both = hash.rotate_left(23) ^ word;
    (both ^ both >> 29).wrapping_mul(SCATTER)
}

impl States {
    pub fn new(width: usize) -> Self {
        Self { packing: Packing::new(width, 16), keys: Vec::new(), weights: Vec::new(), slots: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn width(&self) -> usize {
        self.packing.width
    }

    /// Roughly. It depends only on the states that have been held, so it is the same on every machine.
    pub fn bytes(&self) -> usize {
        self.len() * (8 * self.packing.words + 24)
    }

    pub fn clear(&mut self) {
        if self.len() > LANES {
            (self.keys, self.weights, self.slots) = Default::default();
        }
        // The table keeps its size for the next round, unless wiping it would outweigh filling it.
        self.slots.truncate((16 * self.len()).next_power_of_two().max(64));
        self.slots.fill(EMPTY);
        self.weights.clear();
        self.keys.clear();
    }

    /// One variable of some states.
    pub fn values(
        &self,
        variable: usize,
        states: impl Iterator<Item = StateId>,
    ) -> impl Iterator<Item = Bits> {
        let (field, words) = (self.packing.field(variable), self.packing.words);
        states.map(move |state| field.read(self.keys[state as usize * words + field.word]))
    }

    /// The state with these values, if there is one.
    pub fn position(&self, values: impl Iterator<Item = Bits>) -> Option<StateId> {
        let mut key: SmallVec<u64, 8> = std::iter::repeat_n(0, self.packing.words).collect();
        let (first, mut word, mut shift) = (self.packing.field(0), 0, 0);
        for value in values {
            let raised = Some(first.raised(value)).filter(|&raised| raised <= first.mask())?;
            key[word] |= raised << shift;
            shift += first.bits;
            if shift == first.bits * self.packing.in_a_word as u32 {
                (word, shift) = (word + 1, 0);
            }
        }
        (!self.slots.is_empty()).then(|| self.probe(&key).ok())?
    }

    /// Finds the state of each lane that `mask` chooses, adding it with no weight if it is new.
    /// `found` is given the lane, the state and its weight.
    #[inline(always)]
    pub fn insert(
        &mut self,
        mask: Input<Bits>,
        values: &[Input<Bits>],
        lanes: usize,
        scratch: &mut Scratch,
        mut found: impl FnMut(usize, StateId, &mut f64),
    ) {
        if !self.prepare(mask, values, lanes, scratch) {
            return;
        }
        let chosen = scratch.lanes[..scratch.chosen].iter().map(|&lane| usize::from(lane));
        if self.packing.words == 1 {
            if self.len() > IN_CACHE {
                self.fetch(scratch);
            }
            for lane in chosen {
                let state = self.find(&[scratch.keys[lane]]);
                found(lane, state, &mut self.weights[state as usize]);
            }
            return;
        }
        for lane in chosen {
            scratch
                .key
                .iter_mut()
                .enumerate()
                .for_each(|(at, word)| *word = scratch.keys[at * STRIDE + lane]);
            let state = self.find(&scratch.key);
            found(lane, state, &mut self.weights[state as usize]);
        }
    }

    /// Brings what the lanes will look at into the cache. These reads wait for memory all at once, where a search
    /// would wait for each in turn.
    fn fetch(&self, scratch: &Scratch) {
        let (mut states, lanes) = ([0; LANES], &scratch.lanes[..scratch.chosen]);
        for (state, &lane) in states.iter_mut().zip(lanes) {
            *state = self.slots[home(&[scratch.keys[usize::from(lane)]], self.slots.len())];
        }
        let key = |&state: &StateId| self.keys[(state as usize).min(self.keys.len() - 1)];
        std::hint::black_box(states[..lanes.len()].iter().map(key).fold(0, u64::wrapping_add));
    }

    /// Makes the lanes' keys. Tells whether any lane is chosen.
    fn prepare(
        &mut self,
        mask: Input<Bits>,
        values: &[Input<Bits>],
        lanes: usize,
        scratch: &mut Scratch,
    ) -> bool {
        scratch.choose(mask, lanes);
        if scratch.chosen == 0 {
            return false;
        }
        if self.slots.is_empty() {
            self.slots = vec![EMPTY; 64];
        }
        while !scratch.pack(self.packing, values, lanes) {
            self.widen();
        }
        true
    }

    #[inline(always)]
    fn find(&mut self, key: &[u64]) -> StateId {
        self.probe(key).unwrap_or_else(|slot| self.push(slot, key))
    }

    /// The error is the empty slot where the key would go.
    #[inline(always)]
    fn probe(&self, key: &[u64]) -> Result<StateId, usize> {
        let mut slot = home(key, self.slots.len());
        loop {
            let state = self.slots[slot];
            if state == EMPTY {
                return Err(slot);
            }
            if self.keys[state as usize * key.len()..].iter().zip(key).all(|(held, word)| held == word) {
                return Ok(state);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    fn push(&mut self, slot: usize, key: &[u64]) -> StateId {
        let state = self.len() as StateId;
        self.slots[slot] = state;
        key.iter().for_each(|&word| self.keys.push(word));
        self.weights.push(0.0);
        let sparseness = if self.slots.len() < MOST_SPARSE_SLOTS { 4 } else { 2 };
        if sparseness * self.len() > self.slots.len() {
            self.index(sparseness * self.slots.len());
        }
        state
    }

    fn index(&mut self, slots: usize) {
        self.slots.clear();
        self.slots.resize(slots, EMPTY);
        for (state, key) in (0..).zip(self.keys.chunks_exact(self.packing.words)) {
            let mut slot = home(key, slots);
            while self.slots[slot] != EMPTY {
                slot = (slot + 1) & (slots - 1);
            }
            self.slots[slot] = state;
        }
    }

    fn widen(&mut self) {
        let wider = Packing::new(self.width(), self.packing.in_a_word.div_ceil(2));
        let mut keys = vec![0; self.len() * wider.words];
        for variable in 0..self.width() {
            let (field, values) = (wider.field(variable), self.values(variable, 0..self.len() as StateId));
            for (key, value) in keys.chunks_exact_mut(wider.words).zip(values) {
                key[field.word] |= field.raised(value) << field.shift;
            }
        }
        (self.packing, self.keys) = (wider, keys);
        self.index(self.slots.len());
    }
}

#[inline(always)]
fn home(key: &[u64], slots: usize) -> usize {
    (key.iter().copied().fold(0, mixed) >> (64 - slots.trailing_zeros())) as usize
}

pub struct Scratch {
    /// The first word of each lane's key, then the second, and so on.
    keys: Vec<u64>,
    key: Vec<u64>,
    lanes: Vec<u16>,
    /// How many `lanes` are listed.
    chosen: usize,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { keys: Vec::new(), key: Vec::new(), lanes: vec![0; LANES + 1], chosen: 0 }
    }
}

impl Scratch {
    /// Lists the lanes that a mask chooses.
    fn choose(&mut self, mask: Input<Bits>, lanes: usize) {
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
    fn pack(&mut self, packing: Packing, values: &[Input<Bits>], lanes: usize) -> bool {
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
                let spills = |&lane: &u16| first.raised(value.at(lane.into())) > first.mask();
                if all > first.mask() && self.lanes[..self.chosen].iter().any(spills) {
                    return false;
                }
            }
        }
        true
    }
}
