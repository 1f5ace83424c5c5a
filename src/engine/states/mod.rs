//! A set of weighted states, in which equal states merge.

mod grid;
mod packing;

use smallvec::SmallVec;

use self::grid::Grid;
pub use self::packing::Scratch;
use self::packing::{Packing, STRIDE};
use crate::engine::lanes::{Input, LANES};
use crate::lang::program::Bits;

/// So many states lie in a core's own cache.
const IN_CACHE: usize = 1 << 15;
const EMPTY: u32 = u32::MAX;
/// 2⁶⁴ over the golden ratio, which spreads runs of keys evenly.
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
/// A larger table is kept fuller, to save room.
const MOST_SPARSE_SLOTS: usize = 1 << 18;
/// With fewer states, a hash table is as quick as a grid.
const FEWEST_IN_A_GRID: usize = 1 << 12;

/// A state's place among its [`States`].
pub type StateId = u32;

/// States stay in the order in which they came, so that sums of weights are always the same.
pub struct States {
    packing: Packing,
    /// Each state's values, packed into words.
    keys: Vec<u64>,
    pub weights: Vec<f64>,
    /// A state for each point of the grid, if there is one. Else it is an open-addressed table, whose length is a power
    /// of two, or 0 until a state comes.
    slots: Vec<StateId>,
    grid: Option<Grid>,
    /// Of any grid so far.
    most_points: usize,
}

fn mixed(hash: u64, word: u64) -> u64 {
    let both = hash.rotate_left(23) ^ word;
    (both ^ both >> 29).wrapping_mul(SCATTER)
}

impl States {
    pub fn new(width: usize) -> Self {
        Self {
            packing: Packing::new(width, 16),
            keys: Vec::new(),
            weights: Vec::new(),
            slots: Vec::new(),
            grid: None,
            most_points: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn width(&self) -> usize {
        self.packing.width
    }

    /// Roughly. It depends only on the states that have been held, so it is the same on every machine.
    pub fn bytes(&self) -> usize {
        self.len() * (8 * self.packing.words + 8)
            + (16 * self.len()).max(size_of::<StateId>() * self.most_points)
    }

    pub fn clear(&mut self) {
        if self.len() > LANES {
            (self.keys, self.weights, self.slots, self.grid, self.most_points) = Default::default();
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
            let raised = Some(first.raised(value)).filter(|&raised| raised <= first.mask)?;
            key[word] |= raised << shift;
            shift += first.bits;
            if shift == first.bits * self.packing.in_a_word as u32 {
                (word, shift) = (word + 1, 0);
            }
        }
        match &self.grid {
            Some(grid) => Some(self.slots[grid.point(&key)?]).filter(|&state| state != EMPTY),
            None => (!self.slots.is_empty()).then(|| self.probe(&key).ok())?,
        }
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
            let repays = (self.grid.is_some() || self.len() > IN_CACHE) && scratch.chosen > LANES / 16;
            let known = repays.then(|| self.known(&scratch.keys[..lanes]));
            for lane in chosen {
                let state = known.as_ref().map_or(EMPTY, |known| known[lane]);
                let state = if state == EMPTY { self.find(&[scratch.keys[lane]]) } else { state };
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

    /// For keys of one word: most of the states that are there already, and else [`EMPTY`]. These reads wait for memory
    /// all at once, where a search would wait for each in turn.
    fn known(&self, keys: &[u64]) -> [StateId; LANES] {
        let mut states = [EMPTY; LANES];
        if let Some(grid) = &self.grid {
            grid.points_of(keys, &mut states);
            let state = |point: u32| self.slots.get(point as usize).copied().unwrap_or(EMPTY);
            states[..keys.len()].iter_mut().for_each(|own| *own = state(*own));
            return states;
        }
        states
            .iter_mut()
            .zip(keys)
            .for_each(|(state, &key)| *state = self.slots[home(&[key], self.slots.len())]);
        for (state, key) in states.iter_mut().zip(keys) {
            let held = self.keys[(*state as usize).min(self.keys.len() - 1)];
            *state = std::hint::select_unpredictable(held == *key, *state, EMPTY);
        }
        states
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
        let Some(grid) = &self.grid else {
            return self.probe(key).unwrap_or_else(|slot| self.add(slot, key));
        };
        let Some(point) = grid.point(key) else {
            let state = self.push(key);
            self.index(self.roomy_slots());
            return state;
        };
        if self.slots[point] == EMPTY {
            self.slots[point] = self.len() as StateId;
            return self.push(key);
        }
        self.slots[point]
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

    #[inline(always)]
    fn push(&mut self, key: &[u64]) -> StateId {
        key.iter().for_each(|&word| self.keys.push(word));
        self.weights.push(0.0);
        self.len() as StateId - 1
    }

    /// At an empty slot of the hash table.
    fn add(&mut self, slot: usize, key: &[u64]) -> StateId {
        let state = self.push(key);
        self.slots[slot] = state;
        let sparseness = if self.slots.len() < MOST_SPARSE_SLOTS { 4 } else { 2 };
        if sparseness * self.len() > self.slots.len() {
            self.index(sparseness * self.slots.len());
        }
        state
    }

    /// For a hash table that lasts until the states have doubled.
    fn roomy_slots(&self) -> usize {
        (8 * self.len()).min(MOST_SPARSE_SLOTS).max(4 * self.len()).next_power_of_two()
    }

    /// Makes a grid if the states fill one well enough, and else a hash table of so many slots.
    #[cold]
    fn index(&mut self, slots: usize) {
        let is_large = self.len() >= FEWEST_IN_A_GRID;
        self.grid = is_large.then(|| Grid::around(self, self.grid.as_ref())).flatten();
        self.slots.clear();
        if let Some(grid) = &self.grid {
            self.most_points = self.most_points.max(grid.points);
            self.slots.resize(grid.points, EMPTY);
            for (state, key) in (0..).zip(self.keys.chunks_exact(self.packing.words)) {
                self.slots[grid.point(key).expect("the grid lies around them all")] = state;
            }
            return;
        }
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
        let slots = if self.grid.take().is_some() { self.roomy_slots() } else { self.slots.len() };
        (self.packing, self.keys) = (wider, keys);
        self.index(slots);
    }
}

#[inline(always)]
fn home(key: &[u64], slots: usize) -> usize {
    (key.iter().copied().fold(0, mixed) >> (64 - slots.trailing_zeros())) as usize
}
