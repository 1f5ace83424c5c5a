//! Probability distributions over whole numbers: of one die, and of sums.
//!
//! It takes only `+ - * /`, in a fixed order, so the result is the same on every machine.

use crate::lang::program::{Bits, Die};

/// Smaller chances are dropped, so that no product of two is subnormal, which is slow.
pub(super) const NEGLIGIBLE: f64 = 1e-150;
/// All that can have been dropped so, in as many steps as any budget allows.
const ALL_NEGLIGIBLE: f64 = 1e-135;
/// The most values that a distribution, or the work space for one, may have.
const MOST_VALUES: usize = 1 << 22;

/// Counts work in units of about a nanosecond.
pub struct Meter {
    left: u64,
}

#[derive(Debug)]
pub struct OverBudget;

impl Meter {
    pub fn new(budget: u64) -> Self {
        Self { left: budget }
    }

    pub fn left(&self) -> u64 {
        self.left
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
    /// The chance of what it leaves out: explosions that were not followed to their end, and far tails.
    pub lost: f64,
    /// The work that it took to find.
    pub cost: u64,
}

impl Distribution {
    /// Accounts for what may have been dropped as negligible from a roll of `count` dice like `die`.
    /// `of_alike` is the roll's value when they all show one face: however unlikely, the lowest and
    /// the highest face are put back, since they give its extremes.
    pub(super) fn account_for_negligible(
        &mut self,
        die: &Self,
        count: Bits,
        of_alike: impl Fn(Bits) -> Bits,
    ) {
        if power(die.chances.iter().copied().fold(1.0, f64::min), count) >= ALL_NEGLIGIBLE {
            return;
        }
        self.lost += ALL_NEGLIGIBLE;
        if die.lost > 0.0 {
            return;
        }
        for (face, chance) in [0, die.values.len() - 1].map(|end| (die.values[end], die.chances[end])) {
            let value = of_alike(face);
            if !(self.low()..=self.high()).contains(&value) {
                let place = self.values.partition_point(|&other| other < value);
                self.values.insert(place, value);
                self.chances.insert(place, power(chance, count).max(f64::MIN_POSITIVE));
            }
        }
    }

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
        Self::trimmed((first..).zip(chances), least)
    }

    pub(super) fn sparse(mut outcomes: Vec<(Bits, f64)>, least: f64) -> Self {
        outcomes.sort_by_key(|outcome| outcome.0);
        let joined = outcomes
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|outcome| outcome.1).sum::<f64>()));
        Self::trimmed(joined, least)
    }

    fn trimmed(outcomes: impl Iterator<Item = (Bits, f64)>, least: f64) -> Self {
        let mut lost = 0.0;
        let kept = outcomes.filter(|&(_, chance)| {
            lost += if chance < least { chance } else { 0.0 };
            chance >= least
        });
        let (values, chances) = kept.unzip();
        Self { values, chances, lost, cost: 0 }
    }

    /// An explosion is followed until less than `cut` is left, or one total past `last` stands for the rest.
    pub(super) fn of_die(die: &Die, cut: f64, last: Bits, meter: &mut Meter) -> Result<Self, OverBudget> {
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
        while left >= cut {
            if top >= 0 && total + once.low() > last {
                outcomes.push((total + once.low(), std::mem::take(&mut left)));
                break;
            }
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
        self.plus(other, f64::MIN_POSITIVE, meter)
    }

    fn plus(&self, other: &Self, least: f64, meter: &mut Meter) -> Result<Self, OverBudget> {
        let sum = self.convolved(other, least, meter)?;
        Ok(Self { lost: self.lost + other.lost + sum.lost, ..sum })
    }

    fn convolved(&self, other: &Self, least: f64, meter: &mut Meter) -> Result<Self, OverBudget> {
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

/// By squaring, since `powi` may differ between machines.
fn power(base: f64, exponent: Bits) -> f64 {
    let half = if exponent > 1 { power(base, exponent / 2) } else { 1.0 };
    half * half * if exponent % 2 == 1 { base } else { 1.0 }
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
