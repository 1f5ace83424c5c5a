//! Maps that forget what was least recently used. What they hold can always be made again, and is
//! the same when it is.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// A shared cache is in this many shards, so that threads seldom wait for each other.
const SHARDS: usize = 16;

pub struct Cache<K, V> {
    entries: FxHashMap<K, Entry<V>>,
    bytes: usize,
    /// It holds no more than this, unless one value alone is larger. A change counts from the next value kept.
    pub most_bytes: usize,
    /// How often it has been read or written.
    uses: u64,
}

struct Entry<V> {
    value: V,
    bytes: usize,
    last_use: u64,
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn new(most_bytes: usize) -> Self {
        Self { entries: FxHashMap::default(), bytes: 0, most_bytes, uses: 0 }
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let entry = self.entries.get_mut(key)?;
        self.uses += 1;
        entry.last_use = self.uses;
        Some(entry.value.clone())
    }

    /// `bytes` is roughly what the key and the value hold on the heap.
    pub fn keep(&mut self, key: K, value: V, bytes: usize) -> V {
        self.insert(key, value.clone(), bytes);
        value
    }

    /// Tells whether it had to make room.
    fn insert(&mut self, key: K, value: V, bytes: usize) -> bool {
        let bytes = bytes + 2 * size_of::<(K, Entry<V>)>();
        let is_full = self.bytes + bytes > self.most_bytes;
        if is_full {
            // Forgetting half at once keeps the work for each value small.
            self.shrink_to((self.most_bytes / 2).min(self.most_bytes.saturating_sub(bytes)));
        }
        self.uses += 1;
        let replaced = self.entries.insert(key, Entry { value, bytes, last_use: self.uses });
        self.bytes = self.bytes + bytes - replaced.map_or(0, |old| old.bytes);
        is_full
    }

    fn shrink_to(&mut self, most: usize) {
        let mut by_age: Vec<_> = self.entries.values().map(|entry| (entry.last_use, entry.bytes)).collect();
        by_age.sort_unstable();
        let mut last_forgotten = 0;
        for (last_use, bytes) in by_age {
            if self.bytes <= most {
                break;
            }
            (self.bytes, last_forgotten) = (self.bytes - bytes, last_use);
        }
        self.entries.retain(|_, entry| entry.last_use > last_forgotten);
    }
}

/// A [`Cache`] for many threads, which resists a long scan of values that are each wanted once.
pub struct SharedCache<K, V>([Mutex<Shard<K, V>>; SHARDS]);

struct Shard<K, V> {
    /// `None` marks a key whose value was made once, and not kept.
    cache: Cache<K, Option<V>>,
    /// Both since it was last full.
    hits: usize,
    insertions: usize,
    /// Whether it last filled up with values that were seldom wanted again. Then a value is admitted only
    /// when it is made again, which lets each use the memory of the last while the processor has it at hand.
    admits_only_repeats: bool,
}

impl<K: Hash + Eq, V: Clone> SharedCache<K, V> {
    pub fn new(most_bytes: usize) -> Self {
        Self(std::array::from_fn(|_| {
            let cache = Cache::new(most_bytes / SHARDS);
            Mutex::new(Shard { cache, hits: 0, insertions: 0, admits_only_repeats: false })
        }))
    }

    pub fn get(&self, key: &K) -> Option<V> {
        let mut shard = self.shard(key);
        shard.cache.get(key).flatten().inspect(|_| shard.hits += 1)
    }

    /// As [`Cache::keep`], except that a very large value is not kept.
    pub fn keep(&self, key: K, value: V, bytes: usize) -> V {
        let shard = &mut *self.shard(&key);
        let is_admitted = bytes < shard.cache.most_bytes
            && (!shard.admits_only_repeats || shard.cache.entries.contains_key(&key));
        let (kept, bytes) = if is_admitted { (Some(value.clone()), bytes) } else { (None, 0) };
        if shard.cache.insert(key, kept, bytes) {
            shard.admits_only_repeats =
                std::mem::take(&mut shard.hits) < std::mem::take(&mut shard.insertions);
        }
        shard.insertions += 1;
        value
    }

    fn shard(&self, key: &K) -> MutexGuard<'_, Shard<K, V>> {
        // The map within a shard uses the bits at both ends of the hash.
        let shard = (FxBuildHasher.hash_one(key) >> 24) as usize % SHARDS;
        self.0[shard].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_in_use_stays_and_the_rest_is_forgotten() {
        let mut cache = Cache::new(1 << 20);
        cache.keep("in use".to_owned(), 0, 1_000);
        for number in 1..100 {
            cache.keep(number.to_string(), number, 100_000);
            assert_eq!(cache.get("in use"), Some(0));
            assert!(cache.entries.len() <= 11);
        }
        assert_eq!((cache.get("1"), cache.get("99")), (None, Some(99)));
    }

    #[test]
    fn a_value_that_is_kept_again_takes_its_room_once() {
        let mut cache = Cache::new(1 << 20);
        cache.keep(0, 0, 100_000);
        (0..100).for_each(|value| assert_eq!(cache.keep(1, value, 300_000), value));
        assert_eq!((cache.get(&0), cache.get(&1)), (Some(0), Some(99)));
    }

    #[test]
    fn a_shared_cache_that_has_filled_up_in_vain_keeps_only_what_comes_twice() {
        let cache = SharedCache::new(96 << 20);
        cache.keep(0, 0, 1 << 20);
        assert_eq!(cache.get(&0), Some(0));
        (1..1_000).for_each(|key| assert_eq!(cache.keep(key, key, 1 << 20), key));
        assert_eq!((cache.get(&0), cache.get(&999)), (None, None));
        cache.keep(999, 999, 1 << 20);
        assert_eq!(cache.get(&999), Some(999));
    }

    #[test]
    fn a_shared_cache_whose_values_are_wanted_again_goes_on_keeping_them() {
        let cache = SharedCache::new(96 << 20);
        for key in 0..1_000 {
            cache.keep(key, key, 1 << 20);
            assert_eq!([cache.get(&key), cache.get(&key)], [Some(key); 2]);
        }
    }
}
