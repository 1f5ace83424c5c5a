//! Maps that forget. What they hold can always be made again, and is the same when it is.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// What the caches of one kind may hold together, over all threads.
const MOST_BYTES: usize = 96 << 20;
/// A shared cache is in this many parts, so that threads seldom wait for each other.
const PARTS: usize = 16;

/// For one thread.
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
        self.put(key, value.clone(), bytes, MOST_BYTES / rayon::current_num_threads().max(2));
        value
    }

    /// Tells whether it had to forget all else to stay within `most` bytes.
    fn put(&mut self, key: K, value: V, bytes: usize, most: usize) -> bool {
        let bytes = bytes + 2 * size_of::<(K, V)>();
        let is_full = self.bytes + bytes > most;
        if is_full {
            self.entries.clear();
            self.bytes = 0;
        }
        self.bytes += bytes;
        self.entries.insert(key, value);
        is_full
    }
}

/// For all threads.
pub struct SharedCache<K, V>([Mutex<Part<K, V>>; PARTS]);

struct Part<K, V> {
    /// `None` marks a key whose value was made once, and not kept.
    cache: Cache<K, Option<V>>,
    /// Since it was last full.
    hits: usize,
    /// Whether it last filled up with values that were seldom wanted again. Then a value is kept only
    /// when it is made again, which lets each use the memory of the last while the processor has it at hand.
    is_choosy: bool,
}

impl<K, V> Default for SharedCache<K, V> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Mutex::new(Part { cache: Cache::default(), hits: 0, is_choosy: false })))
    }
}

impl<K: Hash + Eq, V: Clone> SharedCache<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        let mut part = self.part(key);
        part.cache.get(key).flatten().inspect(|_| part.hits += 1)
    }

    /// As [`Cache::keep`], except that a very large value is not kept.
    pub fn keep(&self, key: K, value: V, bytes: usize) -> V {
        const MOST: usize = MOST_BYTES / PARTS;
        let mut part = self.part(&key);
        let is_kept = bytes < MOST && (!part.is_choosy || part.cache.entries.contains_key(&key));
        let (kept, bytes) = if is_kept { (Some(value.clone()), bytes) } else { (None, 0) };
        let held = part.cache.entries.len();
        if part.cache.put(key, kept, bytes, MOST) {
            part.is_choosy = std::mem::take(&mut part.hits) < held;
        }
        value
    }

    fn part(&self, key: &K) -> MutexGuard<'_, Part<K, V>> {
        // The map within a part uses the bits at both ends of the hash.
        let part = (FxBuildHasher.hash_one(key) >> 24) as usize % PARTS;
        self.0[part].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_cache_that_has_filled_up_in_vain_keeps_only_what_comes_twice() {
        let cache = SharedCache::default();
        cache.keep(0, 0, 1 << 20);
        assert_eq!(cache.get(&0), Some(0));
        (1..1_000).for_each(|key| assert_eq!(cache.keep(key, key, 1 << 20), key));
        assert_eq!((cache.get(&0), cache.get(&999)), (None, None));
        cache.keep(999, 999, 1 << 20);
        assert_eq!(cache.get(&999), Some(999));
    }

    #[test]
    fn a_shared_cache_whose_values_are_wanted_again_goes_on_keeping_them() {
        let cache = SharedCache::default();
        for key in 0..1_000 {
            cache.keep(key, key, 1 << 20);
            assert_eq!([cache.get(&key), cache.get(&key)], [Some(key); 2]);
        }
    }
}
