//! Answers that were lately worked out, so that going back to them costs nothing.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::run::lock;

/// What each of the two generations may hold.
const MOST_BYTES: usize = 4 << 20;

/// What is in use, as a pinned state is, outlives any number of answers that were wanted once.
pub struct Memo<T>(Mutex<Generations<T>>);

struct Generations<T> {
    young: FxHashMap<String, (Arc<T>, usize)>,
    old: FxHashMap<String, (Arc<T>, usize)>,
    young_bytes: usize,
}

impl<T> Memo<T> {
    pub fn new() -> Self {
        Self(Mutex::new(Generations {
            young: FxHashMap::default(),
            old: FxHashMap::default(),
            young_bytes: 0,
        }))
    }

    pub fn get(&self, key: &str) -> Option<Arc<T>> {
        let mut generations = lock(&self.0);
        if let Some((key, (value, bytes))) = generations.old.remove_entry(key) {
            generations.add(key, value, bytes);
        }
        generations.young.get(key).map(|(value, _)| Arc::clone(value))
    }

    /// `bytes` is roughly what the value holds on the heap.
    pub fn keep(&self, key: String, value: &Arc<T>, bytes: usize) {
        let bytes = bytes + key.len() + size_of::<T>();
        let mut generations = lock(&self.0);
        generations.old.remove(&key);
        generations.add(key, Arc::clone(value), bytes);
    }
}

impl<T> Generations<T> {
    fn add(&mut self, key: String, value: Arc<T>, bytes: usize) {
        if self.young_bytes + bytes > MOST_BYTES {
            self.old = std::mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += bytes;
        self.young.insert(key, (value, bytes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_in_use_stays_and_the_rest_is_forgotten() {
        let memo = Memo::new();
        memo.keep("pinned".to_owned(), &Arc::new(0), 1_000);
        for number in 1..100 {
            memo.keep(number.to_string(), &Arc::new(number), MOST_BYTES / 10);
            assert_eq!(memo.get("pinned").as_deref(), Some(&0));
        }
        assert_eq!((memo.get("1"), memo.get("99")), (None, Some(Arc::new(99))));
    }
}
