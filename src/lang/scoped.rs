//! The names in scope, innermost last.

use rustc_hash::FxHashMap;

/// A stack in which the innermost entry of a name is found at once, however many names there are.
pub struct Scoped<'a, T> {
    /// Each with the position of the entry that it shadows.
    entries: Vec<(&'a str, T, Option<usize>)>,
    innermost: FxHashMap<&'a str, usize>,
}

impl<T> Default for Scoped<'_, T> {
    fn default() -> Self {
        Self { entries: Vec::new(), innermost: FxHashMap::default() }
    }
}

impl<'a, T> Scoped<'a, T> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn push(&mut self, name: &'a str, value: T) {
        let shadowed = self.innermost.insert(name, self.entries.len());
        self.entries.push((name, value, shadowed));
    }

    pub fn truncate(&mut self, length: usize) {
        for (name, _, shadowed) in self.entries.drain(length..).rev() {
            match shadowed {
                Some(position) => self.innermost.insert(name, position),
                None => self.innermost.remove(name),
            };
        }
    }

    /// The innermost entry of a name, unless it lies below the position `first`.
    pub fn find(&self, name: &str, first: usize) -> Option<&T> {
        self.innermost
            .get(name)
            .filter(|&&position| position >= first)
            .map(|&position| &self.entries[position].1)
    }

    /// Outermost first, from the position `first`.
    pub fn values_from(&self, first: usize) -> impl Iterator<Item = &T> {
        self.entries[first..].iter().map(|entry| &entry.1)
    }

    /// Innermost first.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.entries.iter().rev().map(|entry| entry.0)
    }
}
