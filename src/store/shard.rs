//! A share of a sweep's cells, for one machine of several.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

const MAX_SHARDS: usize = 10_000;

/// Shard `number` (from 1) of `of`.
///
/// Cells go round-robin, and each round starts at a shard picked by a hash. So shards have equal
/// numbers of cells, and no axis lines up with the rounds to give one shard all the slow ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    number: usize,
    of: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    pub fn number(self) -> usize {
        self.number
    }

    pub fn of(self) -> usize {
        self.of
    }

    fn offset(self, round: usize) -> usize {
        (xxh3_64(&(round as u64).to_le_bytes()) % self.of as u64) as usize
    }

    /// Its cells of a grid with `cells`, in order.
    pub fn cells(self, cells: usize) -> impl Iterator<Item = usize> + Clone + Send {
        let own = move |round| round * self.of + (self.number - 1 + self.offset(round)) % self.of;
        (0..cells.div_ceil(self.of)).map(own).filter(move |&cell| cell < cells)
    }

    /// Which of as many shards has a cell, from 0.
    pub(super) fn owner(self, cell: usize) -> usize {
        (cell + self.of - self.offset(cell / self.of)) % self.of
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(number, of)| Some((number.trim().parse().ok()?, of.trim().parse().ok()?)));
        match numbers {
            Some((_, of)) if of > MAX_SHARDS => Err(format!("the limit is {MAX_SHARDS} shards")),
            Some((number, of)) if (1..=of).contains(&number) => Ok(Self { number, of }),
            _ => Err("write I/N, where I runs from 1 to N, as in 2/8".to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Shard;

    #[test]
    fn every_cell_has_one_owner_and_no_axis_lines_up_with_a_shard() {
        let shards = [1, 2, 3].map(|number| Shard { number, of: 3 });
        let mut all: Vec<usize> = shards.iter().flat_map(|shard| shard.cells(3001)).collect();
        all.sort_unstable();
        assert_eq!(all, Vec::from_iter(0..3001));
        for shard in shards {
            assert!(shard.cells(3001).all(|cell| shard.owner(cell) == shard.number - 1));
            assert!((280..390).contains(&shard.cells(3001).filter(|cell| cell % 3 == 0).count()));
        }
    }
}
