//! A set of weighted states, in which equal states merge.

use crate::engine::lanes::{Input, LANES};
use crate::lang::program::Bits;

const EMPTY: u32 = u32::MAX;

/// States stay in the order in which they came, so that sums of weights are always the same.
#[derive(Default)]
pub struct States {
    /// A column for each variable.
    pub columns: Vec<Vec<Bits>>,
    pub weights: Vec<f64>,
    keys: Vec<u64>,
    /// Whether every key so far holds its state's values whole, so that equal keys mean equal states.
    keys_are_whole: bool,
    /// An open-addressed table of positions. Its length is a power of two.
    slots: Vec<u32>,
}

impl States {
    pub fn new(width: usize) -> Self {
        Self {
            columns: vec![Vec::new(); width],
            keys_are_whole: true,
            slots: vec![EMPTY; 64],
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn clear(&mut self) {
        // The table keeps its size for the next round, unless wiping it would outweigh filling it.
        let slots = self.slots.len().min((16 * self.len()).next_power_of_two().max(64));
        self.slots.clear();
        self.slots.resize(slots, EMPTY);
        self.columns.iter_mut().for_each(Vec::clear);
        self.weights.clear();
        self.keys.clear();
        self.keys_are_whole = true;
    }

    /// Adds the lanes that `mask` chooses.
    pub fn add(&mut self, mask: Input<Bits>, values: &[Input<Bits>], weights: &[f64], scratch: &mut Scratch) {
        let chosen = scratch.choose(mask, weights.len());
        if chosen == 0 {
            return;
        }
        self.keys_are_whole &= scratch.make_keys(values, weights.len());
        for &lane in &scratch.lanes[..chosen] {
            let (lane, key) = (usize::from(lane), scratch.keys[usize::from(lane)]);
            let mut slot = self.home(key);
            loop {
                let state = self.slots[slot] as usize;
                if state == EMPTY as usize {
                    self.push(slot, key, values, lane, weights[lane]);
                    break;
                }
                let is_same =
                    || self.columns.iter().zip(values).all(|(column, value)| column[state] == value.at(lane));
                if self.keys[state] == key && (self.keys_are_whole || is_same()) {
                    self.weights[state] += weights[lane];
                    break;
                }
                slot = (slot + 1) & (self.slots.len() - 1);
            }
        }
    }

    fn home(&self, key: u64) -> usize {
        ((key ^ key >> 29).wrapping_mul(SCATTER) >> (self.slots.len().leading_zeros() + 1)) as usize
    }

    fn push(&mut self, slot: usize, key: u64, values: &[Input<Bits>], lane: usize, weight: f64) {
        self.slots[slot] = self.len() as u32;
        self.columns.iter_mut().zip(values).for_each(|(column, value)| column.push(value.at(lane)));
        self.keys.push(key);
        self.weights.push(weight);
        if 4 * self.len() > self.slots.len() {
            self.slots = vec![EMPTY; 4 * self.slots.len()];
            for (state, &key) in (0..).zip(&self.keys) {
                let mut slot = self.home(key);
                while self.slots[slot] != EMPTY {
                    slot = (slot + 1) & (self.slots.len() - 1);
                }
                self.slots[slot] = state;
            }
        }
    }
}

/// 2⁶⁴ over the golden ratio, which spreads runs of keys evenly.
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

pub struct Scratch {
    keys: Vec<u64>,
    lanes: Vec<u16>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { keys: vec![0; LANES], lanes: vec![0; LANES + 1] }
    }
}

impl Scratch {
    /// Lists the lanes that a mask chooses, and counts them.
    fn choose(&mut self, mask: Input<Bits>, lanes: usize) -> usize {
        let Input::Each(mask) = mask else {
            self.lanes[..lanes].iter_mut().zip(0..).for_each(|(listed, lane)| *listed = lane);
            return lanes;
        };
        (0..).zip(&mask[..lanes]).fold(0, |count, (lane, &mask)| {
            self.lanes[count] = lane;
            count + usize::from(mask != 0)
        })
    }

    /// Packs each lane's values into a key, and tells whether all of them fitted.
    fn make_keys(&mut self, values: &[Input<Bits>], lanes: usize) -> bool {
        let keys = &mut self.keys[..lanes];
        keys.fill(0);
        let bits = (64 / values.len().max(1)).min(32) as u32;
        if bits < 6 {
            for &value in values {
                let mix = |key: u64, value: Bits| (key.rotate_left(23) ^ value as u64).wrapping_mul(SCATTER);
                keys.iter_mut().enumerate().for_each(|(lane, key)| *key = mix(*key, value.at(lane)));
            }
            return false;
        }
        let mut spilt = 0;
        for &value in values {
            let mut pack = |key: &mut u64, value: Bits| {
                let field = (value as u64).wrapping_add(1 << (bits - 1));
                spilt |= field >> bits;
                *key = key.rotate_left(bits) ^ field;
            };
            match value {
                Input::Each(column) => keys.iter_mut().zip(column).for_each(|(key, &value)| pack(key, value)),
                Input::All(value) => keys.iter_mut().for_each(|key| pack(key, value)),
            }
        }
        spilt == 0
    }
}
