//! Drawing from a distribution with one look-up: Walker's alias method, in integers.

use std::sync::Arc;

use super::distribution::Distribution;
use crate::engine::lanes::Words;
use crate::engine::span::Span;
use crate::lang::program::Bits;

/// The most outcomes in one row of a table, and the most rows.
pub(super) const MOST_IN_A_LINE: usize = 4_096;
/// The most words in one table.
const MOST_WORDS: usize = 1 << 19;
/// All of a distribution's weight. Each outcome's chance is right to within one part in this.
const WHOLE: u64 = 1 << 32;

/// A row of `1 << bits` words for each distribution.
///
/// The low `bits` of a random word pick a column. A table word has in its low `bits` the column's
/// alias, and in the rest a threshold: the column stands if the random word's rest is below it.
/// Thresholds have 16 finer bits, which are needed only when the two are equal. So a draw is as
/// right as one of 32 bits, and nearly always takes half as many.
pub struct AliasTable {
    pub words: Words,
    finer: Vec<u16>,
    pub bits: u32,
    /// The outcomes of the first and the last column in use.
    pub first: Bits,
    pub last: Bits,
    /// What the outcomes stand for, if the values lie too far apart to be the outcomes themselves.
    pub values: Option<Vec<Bits>>,
    /// Whether some outcome is too rare to be drawn.
    pub is_truncated: bool,
    /// Of the outcomes in each row.
    spans: Vec<Span>,
}

impl AliasTable {
    /// `None` if it would be too large.
    pub(super) fn new(distributions: &[Arc<Distribution>]) -> Option<Self> {
        let mut rows: Vec<_> = distributions.iter().map(|distribution| weights(distribution)).collect();
        let mut wholes = distributions.iter().zip(&rows);
        let is_truncated = wholes.any(|(whole, row)| whole.lost > 0.0 || row.len() < whole.values.len());
        let mut used: Vec<Bits> = rows.iter().flatten().map(|&(value, _)| value).collect();
        used.sort_unstable();
        used.dedup();
        let (mut first, mut last) = (used[0], used[used.len() - 1]);
        let is_sparse = last - first >= 2 * used.len().next_power_of_two() as Bits;
        if is_sparse {
            rows.iter_mut()
                .flatten()
                .for_each(|(value, _)| *value = used.partition_point(|other| other < value) as Bits);
            (first, last) = (0, used.len() as Bits - 1);
        }
        let columns = ((last - first + 1) as usize).next_power_of_two();
        if used.len() > MOST_IN_A_LINE || columns * rows.len() > MOST_WORDS {
            return None;
        }
        let bits = columns.ilog2();
        // Words are compared as signed numbers, which all vector units can do.
        let split = |(weight, alias): (u64, usize)| {
            ((((weight >> 16) << bits) as i16 | alias as i16) ^ i16::MIN, weight as u16)
        };
        let (words, finer) = rows.iter().flat_map(|row| row_of(row, first, columns)).map(split).unzip();
        Some(Self {
            words: Words::new(words),
            finer,
            bits,
            first,
            last,
            is_truncated,
            values: is_sparse.then_some(used),
            spans: rows.iter().map(|row| Span::around(row.iter().map(|&(outcome, _)| outcome))).collect(),
        })
    }

    /// The outcome for twice 16 random bits. The vector form must give the same.
    #[inline]
    pub fn draw(&self, row: usize, random: i16, finer: u16) -> Bits {
        let low = (1 << self.bits) - 1;
        let index = row << self.bits | (random & low) as usize;
        let word = self.words.get(index);
        let stands = (random | low, finer) < (word | low, self.finer.get(index).copied().unwrap_or(0));
        self.first + Bits::from(if stands { random } else { word } & low)
    }

    pub fn value(&self, outcome: Bits) -> Bits {
        self.values.as_ref().map_or(outcome, |values| values[outcome as usize])
    }

    pub fn rows(&self) -> usize {
        self.spans.len()
    }

    /// The outcomes that a draw from one of these rows can give.
    pub fn span_of_rows(&self, rows: Span) -> Span {
        let row = rows.known().and_then(|row| self.spans.get(row as usize));
        row.copied().unwrap_or(Span::new(self.first, self.last))
    }

    pub fn bytes(&self) -> usize {
        self.words.bytes()
            + size_of_val(&*self.finer)
            + size_of_val(&*self.spans)
            + self.values.as_ref().map_or(0, |values| 8 * values.len())
    }
}

/// The values that have any weight. Rounding the running total keeps errors from adding up.
fn weights(distribution: &Distribution) -> Vec<(Bits, u64)> {
    let total: f64 = distribution.chances.iter().sum();
    let (mut running, mut given) = (0.0, 0);
    let weighed = distribution.outcomes().map(|(value, chance)| {
        running += chance;
        let due = (running / total * WHOLE as f64).round() as u64;
        (value, due - std::mem::replace(&mut given, due))
    });
    weighed.filter(|&(_, weight)| weight > 0).collect()
}

/// For each column: the weight with which it stands, and its alias.
fn row_of(outcomes: &[(Bits, u64)], first: Bits, columns: usize) -> Vec<(u64, usize)> {
    let full = WHOLE / columns as u64;
    let mut weights = vec![0; columns];
    outcomes.iter().for_each(|&(outcome, weight)| weights[(outcome - first) as usize] = weight);
    // A column that is its own alias stands whatever its threshold.
    let mut row: Vec<_> = (0..columns).map(|column| (0, column)).collect();
    let (mut light, mut heavy): (Vec<usize>, Vec<usize>) =
        (0..columns).filter(|&column| weights[column] != full).partition(|&column| weights[column] < full);
    while let (Some(column), Some(&alias)) = (light.pop(), heavy.last()) {
        row[column] = (weights[column], alias);
        weights[alias] -= full - weights[column];
        if weights[alias] <= full {
            heavy.pop();
            light.extend((weights[alias] < full).then_some(alias));
        }
    }
    row
}

#[cfg(test)]
mod tests {

    use crate::engine::dice::{DiceCache, QueryShape, Statistic};

    #[test]
    fn of_all_random_bits_each_outcome_has_its_share() {
        let shape = QueryShape { listed: 0, explodes: false, statistic: Statistic::Sum };
        let table = DiceCache::new(1 << 20).table(shape, [(2, 2), (3, 3)].into()).unwrap();
        let mut counts = [0i64; 7];
        for random in i16::MIN..=i16::MAX {
            // As the finer bits rise, the outcome changes once at most.
            let [first, last] = [0, u16::MAX].map(|finer| table.draw(0, random, finer));
            let is_last = |finer: &u16| table.draw(0, random, *finer) == last;
            let change = i64::from((0..=u16::MAX).find(is_last).unwrap());
            counts[first as usize] += change;
            counts[last as usize] += (1 << 16) - change;
        }
        for (count, ninths) in counts.into_iter().zip([0, 0, 1, 2, 3, 2, 1]) {
            assert!((9 * count - (ninths << 32)).abs() <= 9, "{counts:?}");
        }
    }
}
