//! Probability distributions over whole numbers: of one die, and of sums.
//!
//! It takes only `+ - * /`, in a fixed order, so the result is the same on every machine.

use crate::lang::program::{Bits, Die};

/// An exploding die is followed until less than this is left.
pub(super) const EXPLOSION_CUT: f64 = 1e-17;
/// Smaller chances are dropped, so that no product of two is subnormal, which is slow.
pub(super) const NEGLIGIBLE: f64 = 1e-150;
/// The most values that a distribution, or the work space for one, may have.
const MOST_VALUES: usize = 1 << 22;

/// Counts work in units of about a nanosecond.
pub struct Meter {
    pub(super) left: u64,
}

#[derive(Debug)]
pub struct OverBudget;

impl Meter {
    pub fn new(budget: u64) -> Self {
        Self { left: budget }
    }

    pub fn charge(&mut self, work: u64) -> Result<(), OverBudget> {
        self.left = self.left.checked_sub(work).ok_or(OverBudget)?;
        Ok(())
    }

    /// Charges for a list of this many values.
    pub(super) fn room(&mut self, values: Bits) -> Result<usize, OverBudget> {
        let values =
            usize::try_from(values).ok().filter(|&values| values <= MOST_VALUES).ok_or(OverBudget)?;
        self.charge(4 * values as u64).map(|()| values)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Distribution {
    /// Rising, and never empty.
    pub values: Vec<Bits>,
    /// One for each value, all above 0.
    pub chances: Vec<f64>,
    /// The chance of an explosion that was not followed to its end.
    pub lost: f64,
    /// The work that it took to find.
    pub cost: u64,
}

impl Distribution {
    pub fn outcomes(&self) -> impl Iterator<Item = (Bits, f64)> + Clone {
        self.values.iter().copied().zip(self.chances.iter().copied())
    }

    pub fn low(&self) -> Bits {
        self.values[0]
    }

    pub fn high(&self) -> Bits {
        self.values[self.values.len() - 1]
    }

    pub(super) fn dense(first: Bits, chances: Vec<f64>, least: f64) -> Self {
        let (values, chances) = (first..).zip(chances).filter(|&(_, chance)| chance >= least).unzip();
        Self { values, chances, ..Self::default() }
    }

    pub(super) fn sparse(mut outcomes: Vec<(Bits, f64)>, least: f64) -> Self {
        outcomes.sort_by_key(|outcome| outcome.0);
        let joined = outcomes
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|outcome| outcome.1).sum::<f64>()));
        let (values, chances) = joined.filter(|&(_, chance)| chance >= least).unzip();
        Self { values, chances, ..Self::default() }
    }

    pub(super) fn of_die(die: &Die, meter: &mut Meter) -> Result<Self, OverBudget> {
        meter.room(die.sides)?;
        let once =
            Self::sparse((0..die.sides).map(|side| (die.face(side), 1.0 / die.sides as f64)).collect(), 0.0);
        // A die with one face never gets here to explode, but a table may have a row for it.
        if !die.explodes || once.values.len() == 1 {
            return Ok(once);
        }
        let (top, again) = (once.high(), once.chances[once.values.len() - 1]);
        let ends = once.outcomes().filter(|&(face, _)| face < top);
        let (mut outcomes, mut total, mut left) = (Vec::new(), 0, 1.0);
        while left >= EXPLOSION_CUT {
            meter.room(die.sides)?;
            outcomes.extend(ends.clone().map(|(face, chance)| (total + face, left * chance)));
            if outcomes.len() > MOST_VALUES {
                return Err(OverBudget);
            }
            total += top;
            left *= again;
        }
        Ok(Self { lost: left, ..Self::sparse(outcomes, 0.0) })
    }

    /// The sum of `count` such rolls, by doubling.
    pub(super) fn times(&self, count: Bits, least: f64, meter: &mut Meter) -> Result<Self, OverBudget> {
        if count <= 1 {
            return Ok(if count == 1 { self.clone() } else { Self::dense(0, vec![1.0], least) });
        }
        let half = self.times(count / 2, least, meter)?;
        let even = half.plus(&half, least, meter)?;
        if count % 2 == 0 { Ok(even) } else { self.plus(&even, least, meter) }
    }

    /// The distribution of the roll with its sign turned.
    pub fn negated(&self) -> Self {
        let (values, chances) = (self.values.iter().rev().map(|value| -value), self.chances.iter().rev());
        Self { values: values.collect(), chances: chances.copied().collect(), ..*self }
    }

    /// The distribution of the sum of two rolls.
    pub fn added(&self, other: &Self, meter: &mut Meter) -> Result<Self, OverBudget> {
        meter.charge(200)?;
        Ok(Self { lost: self.lost + other.lost, ..self.plus(other, NEGLIGIBLE, meter)? })
    }

    fn plus(&self, other: &Self, least: f64, meter: &mut Meter) -> Result<Self, OverBudget> {
        let pairs = (self.values.len() * other.values.len()) as Bits;
        let other_span = other.high() - other.low() + 1;
        if other_span > 16 * other.values.len() as Bits || self.high() - self.low() > 16 * pairs {
            meter.room(pairs)?;
            meter.charge(32 * pairs as u64)?;
            let sums = self.outcomes().flat_map(|(a, p)| other.outcomes().map(move |(b, q)| (a + b, p * q)));
            return Ok(Self::sparse(sums.collect(), least));
        }
        meter.charge(self.values.len() as u64 * other_span as u64 / 3)?;
        let mut spread = vec![0.0; meter.room(other_span)?];
        other.outcomes().for_each(|(value, chance)| spread[(value - other.low()) as usize] = chance);
        let mut sums = vec![0.0; meter.room(self.high() - self.low() + other_span)?];
        for (value, chance) in self.outcomes() {
            add_scaled(&mut sums[(value - self.low()) as usize..], &spread, chance);
        }
        Ok(Self::dense(self.low() + other.low(), sums, least))
    }
}

pub(super) fn add_scaled(sums: &mut [f64], chances: &[f64], factor: f64) {
    if factor >= NEGLIGIBLE {
        sums.iter_mut().zip(chances).for_each(|(sum, chance)| *sum += factor * chance);
    }
}

/// The chance of each number of hits in `tries`, where `hit` and `miss` are in the ratio of their chances.
pub(super) fn binomial(tries: Bits, hit: f64, miss: f64, meter: &mut Meter) -> Result<Vec<f64>, OverBudget> {
    let mut chances = vec![0.0; meter.room(tries + 1)?];
    let tries = tries as usize;
    // Working outward from the likeliest number, nothing can overflow.
    let likeliest = (((tries + 1) as f64 * hit / (hit + miss)) as usize).min(tries);
    chances[likeliest] = 1.0;
    for hits in likeliest..tries {
        if chances[hits] >= NEGLIGIBLE {
            chances[hits + 1] = chances[hits] * ((tries - hits) as f64 * hit) / ((hits + 1) as f64 * miss);
        }
    }
    for hits in (1..=likeliest).rev() {
        if chances[hits] >= NEGLIGIBLE {
            chances[hits - 1] = chances[hits] * (hits as f64 * miss) / ((tries - hits + 1) as f64 * hit);
        }
    }
    let total: f64 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= total);
    Ok(chances)
}
