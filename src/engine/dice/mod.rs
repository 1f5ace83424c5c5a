//! The odds of one roll: a pool's sum, its best few, or how many of its dice pass a test.

mod alias;
mod law;
mod question;
mod ranks;

use std::sync::Arc;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::Rng;
use smallvec::SmallVec;

pub use alias::AliasTable;
pub use law::{Law, Meter, OverBudget};
pub use question::{Form, Question, Reading};

use super::cache::Cache;
use crate::lang::program::{Bits, End};

/// The most outcomes in one row of a table, and the most rows.
const MOST_IN_A_LINE: usize = 4_096;
/// The most work that making one table may take.
const TABLE_BUDGET: u64 = 30_000_000;

/// For each of a question's arguments, its lowest and highest value.
pub type Spans = SmallVec<[(Bits, Bits); 4]>;

/// Laws and tables, kept from cell to cell.
#[derive(Default)]
pub struct DiceBox {
    laws: Cache<Question, Arc<Law>>,
    tables: Cache<(Form, Spans), Option<Arc<AliasTable>>>,
}

impl DiceBox {
    /// `meter` is charged alike whether or not the law was known.
    pub fn law(&mut self, question: &Question, meter: &mut Meter) -> Result<Arc<Law>, OverBudget> {
        if let Some(law) = self.laws.get(question) {
            meter.charge(law.cost)?;
            return Ok(law);
        }
        let law = Law::of(question, meter)?;
        let bytes = 16 * law.values.len() + size_of::<Law>();
        Ok(self.laws.keep(question.clone(), Arc::new(law), bytes))
    }

    /// A table with a row for each combination of the arguments, the last running fastest; `None`
    /// if that would be too large.
    pub fn table(&mut self, form: Form, spans: Spans) -> Option<Arc<AliasTable>> {
        let key = (form, spans);
        self.tables.get(&key).unwrap_or_else(|| {
            let table = self.new_table(form, &key.1).map(Arc::new);
            let bytes = table.as_ref().map_or(0, |table| table.bytes());
            self.tables.keep(key, table, bytes)
        })
    }

    fn new_table(&mut self, form: Form, spans: &Spans) -> Option<AliasTable> {
        let length = |&(low, high): &(Bits, Bits)| high.saturating_sub(low).saturating_add(1);
        let rows = spans
            .iter()
            .map(length)
            .try_fold(1, Bits::checked_mul)
            .filter(|&rows| rows <= MOST_IN_A_LINE as Bits)?;
        let mut meter = Meter::new(TABLE_BUDGET);
        let laws = (0..rows).map(|mut row| {
            let mut arguments: SmallVec<_> = spans.iter().map(|span| span.0).collect();
            for (argument, span) in arguments.iter_mut().zip(spans).rev() {
                *argument += row % length(span);
                row /= length(span);
            }
            self.law(&Question { form, arguments }, &mut meter).ok()
        });
        AliasTable::new(&laws.collect::<Option<Vec<_>>>()?)
    }

    /// One answer to a question that has no table of its own.
    pub fn roll(&mut self, question: &Question, random: &mut Xoshiro256PlusPlus) -> Bits {
        /// Fewer dice than this are rolled as fast as a table is found.
        const HANDFUL: Bits = 8;
        /// Larger dice would fill the cache with tables when their sides vary.
        const MOST_SIDES: Bits = 128;
        let die = question.die();
        let mut left = question.count();
        if let Reading::Best(end) = question.form.reading {
            let mut faces: Vec<Bits> = (0..left).map(|_| die.roll(|sides| below(sides, random))).collect();
            faces.sort_unstable_by_key(|&face| if end == End::Highest { -face } else { face });
            return faces.iter().take(question.extras()[0] as usize).sum();
        }
        assert!(matches!(question.form.reading, Reading::Sum | Reading::Count(_)), "the others need a table");
        let mut total = 0;
        let mut handful = if die.sides <= MOST_SIDES && left > 0 { 1 << left.ilog2() } else { 0 };
        while handful >= HANDFUL {
            let spans =
                [handful].into_iter().chain(question.arguments[1..].iter().copied()).map(|bits| (bits, bits));
            if left >= handful
                && let Some(table) = self.table(question.form, spans.collect())
            {
                let words = (0..left / handful).map(|_| random.next_u32());
                let outcomes = words.map(|word| table.draw(0, word as i16, (word >> 16) as u16));
                total += outcomes.map(|outcome| table.value(outcome)).sum::<Bits>();
                left %= handful;
            }
            handful /= 2;
        }
        let worth =
            |face| if question.form.reading == Reading::Sum { face } else { question.passes(face).into() };
        total + (0..left).map(|_| worth(die.roll(|sides| below(sides, random)))).sum::<Bits>()
    }
}

/// An even choice from `0..count`, off by at most `count` in 2⁶⁴.
pub fn below(count: Bits, random: &mut Xoshiro256PlusPlus) -> Bits {
    ((u128::from(random.next_u64()) * count as u128) >> 64) as Bits
}
