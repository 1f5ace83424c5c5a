//! A map that forgets. What it holds can always be made again, and is the same when it is.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// What the caches of one kind may hold together, over all threads.
const MOST_BYTES: usize = 96 << 20;

pub struct Cache<K, V> {
    entries: FxHashMap<K, V>,
    bytes: usize,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), bytes: 0 }
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.entries.get(key).cloned()
    }

    /// `bytes` is roughly what the value holds on the heap.
    pub fn keep(&mut self, key: K, value: V, bytes: usize) -> V {
        let bytes = bytes + size_of::<(K, V)>();
        if self.bytes + bytes > MOST_BYTES / rayon::current_num_threads().max(2) {
            self.entries.clear();
            self.bytes = 0;
        }
        self.bytes += bytes;
        self.entries.insert(key, value.clone());
        value
    }
}
