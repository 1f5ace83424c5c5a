//! The odds of one roll: a pool's sum, its best few, or how many of its dice pass a test.

mod alias;
mod depth;
mod distribution;
mod query;
mod ranks;
mod statistic;

use std::sync::Arc;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::Rng;
use smallvec::SmallVec;

pub use alias::AliasTable;
pub use depth::Depth;
pub use distribution::{Distribution, Meter, OverBudget};
pub use query::{Query, QueryShape};
pub use statistic::Statistic;

use self::alias::MOST_IN_A_LINE;
use self::statistic::Sampling;
use crate::cache::Cache;
use crate::lang::program::{Bits, End};

/// The most work that making one table may take.
const TABLE_BUDGET: u64 = 30_000_000;

/// For each of a query's arguments, its lowest and highest value.
pub type Spans = SmallVec<(Bits, Bits), 4>;

/// Distributions and tables, kept from cell to cell.
pub struct DiceCache {
    distributions: Cache<(Query, Depth), Arc<Distribution>>,
    tables: Cache<(QueryShape, Spans), Option<Arc<AliasTable>>>,
}

impl DiceCache {
    /// `most_bytes` is for its distributions, and as much again for its tables.
    pub fn new(most_bytes: usize) -> Self {
        Self { distributions: Cache::new(most_bytes), tables: Cache::new(most_bytes) }
    }

    pub fn resize(&mut self, most_bytes: usize) {
        (self.distributions.most_bytes, self.tables.most_bytes) = (most_bytes, most_bytes);
    }

    /// `meter` is charged alike whether or not the distribution was known.
    pub fn distribution(
        &mut self,
        query: &Query,
        depth: Depth,
        meter: &mut Meter,
    ) -> Result<Arc<Distribution>, OverBudget> {
        let key = (query.clone(), if query.shape.explodes { depth } else { Depth::LEAST });
        if let Some(distribution) = self.distributions.get(&key) {
            meter.charge(distribution.cost)?;
            return Ok(distribution);
        }
        let distribution = query.distribution(depth, meter)?;
        let bytes = 16 * distribution.values.len() + size_of::<Distribution>();
        Ok(self.distributions.keep(key, Arc::new(distribution), bytes))
    }

    /// A table with a row for each combination of the arguments, the last running fastest; `None`
    /// if that would be too large.
    pub fn table(&mut self, shape: QueryShape, spans: Spans) -> Option<Arc<AliasTable>> {
        let key = (shape, spans);
        self.tables.get(&key).unwrap_or_else(|| {
            let table = self.new_table(shape, &key.1).map(Arc::new);
            let bytes = table.as_ref().map_or(0, |table| table.bytes());
            self.tables.keep(key, table, bytes)
        })
    }

    fn new_table(&mut self, shape: QueryShape, spans: &Spans) -> Option<AliasTable> {
        let length = |&(low, high): &(Bits, Bits)| high.saturating_sub(low).saturating_add(1);
        let rows = spans
            .iter()
            .map(length)
            .try_fold(1, Bits::checked_mul)
            .filter(|&rows| rows <= MOST_IN_A_LINE as Bits)?;
        let mut meter = Meter::new(TABLE_BUDGET);
        let distributions = (0..rows).map(|mut row| {
            let mut arguments: SmallVec<_, 4> = spans.iter().map(|span| span.0).collect();
            for (argument, span) in arguments.iter_mut().zip(spans).rev() {
                *argument += row % length(span);
                row /= length(span);
            }
            self.distribution(&Query { shape, arguments }, Depth::LEAST, &mut meter).ok()
        });
        AliasTable::new(&distributions.collect::<Option<Vec<_>>>()?)
    }

    /// One answer to a query that has no table of its own.
    pub fn roll(&mut self, query: &Query, random: &mut Xoshiro256PlusPlus) -> Bits {
        /// Fewer dice than this are rolled as fast as a table is found.
        const FEWEST_FOR_A_TABLE: Bits = 8;
        /// Larger dice would fill the cache with tables when their sides vary.
        const MOST_SIDES: Bits = 128;
        let die = query.die();
        let mut left = query.count();
        let statistic = query.shape.statistic;
        match statistic.sampling().expect("the others are compiled only with a table") {
            Sampling::Additive => {}
            Sampling::Sorted(end) => {
                let mut faces: Vec<Bits> =
                    (0..left).map(|_| die.roll(|sides| below(sides, random))).collect();
                faces.sort_unstable_by_key(|&face| if end == End::Highest { -face } else { face });
                return faces.iter().take(query.extras()[0] as usize).sum();
            }
        }
        let mut total = 0;
        let mut at_once = if die.sides <= MOST_SIDES && left > 0 { 1 << left.ilog2() } else { 0 };
        while at_once >= FEWEST_FOR_A_TABLE {
            let spans =
                [at_once].into_iter().chain(query.arguments[1..].iter().copied()).map(|bits| (bits, bits));
            if left >= at_once
                && let Some(table) = self.table(query.shape, spans.collect())
            {
                let words = (0..left / at_once).map(|_| random.next_u32());
                let outcomes = words.map(|word| table.draw(0, word as i16, (word >> 16) as u16));
                total += outcomes.map(|outcome| table.value(outcome)).sum::<Bits>();
                left %= at_once;
            }
            at_once /= 2;
        }
        let extras = query.extras();
        let worth = |face| statistic.of_alike(face, 1, extras);
        total + (0..left).map(|_| worth(die.roll(|sides| below(sides, random)))).sum::<Bits>()
    }
}

/// An even choice from `0..count`, off by at most `count` in 2⁶⁴.
pub fn below(count: Bits, random: &mut Xoshiro256PlusPlus) -> Bits {
    ((u128::from(random.next_u64()) * count as u128) >> 64) as Bits
}
