//! The distributions that depend on how the dice of a pool rank among each other. `self` is one die's.
//!
//! Each goes through the faces from one end, asking how many of the dice not yet placed show each.

use super::distribution::{Distribution, Meter, NEGLIGIBLE, OverBudget, add_scaled, binomial};
use crate::lang::program::{Bits, End};

impl Distribution {
    /// Each face with its chance, and the chance of those that come after it.
    fn faces_from(&self, end: End) -> impl Iterator<Item = (Bits, f64, f64)> {
        let mut faces: Vec<_> = self.outcomes().collect();
        if end == End::Lowest {
            faces.reverse();
        }
        let with_rest = faces
            .into_iter()
            .scan(0.0, |rest, (face, chance)| Some((face, chance, std::mem::replace(rest, *rest + chance))));
        with_rest.collect::<Vec<_>>().into_iter().rev()
    }

    /// The sum of the `kept` dice at one end of `count`.
    pub(super) fn best(
        &self,
        count: Bits,
        end: End,
        kept: Bits,
        least: f64,
        meter: &mut Meter,
    ) -> Result<Self, OverBudget> {
        let (span, kept) = ((self.high() - self.low()) as usize, kept as usize);
        meter.room(
            ((span as Bits + 1).saturating_mul(kept as Bits + 1)).saturating_mul(kept as Bits + 1) / 2,
        )?;
        // For each number of dice placed: the chance of each sum, counting faces from the lowest.
        let mut placed: Vec<Vec<f64>> = (0..=kept).map(|dice| vec![0.0; dice * span + 1]).collect();
        placed[0][0] = 1.0;
        for (face, chance, rest) in self.faces_from(end) {
            let worth = (face - self.low()) as usize;
            for dice in (0..kept).rev() {
                let showing = binomial(count - dice as Bits, chance, rest, meter)?;
                let (before, after) = placed.split_at_mut(dice + 1);
                let sums = &mut before[dice];
                meter.charge((sums.len() * (after.len() + 1) / 3) as u64)?;
                for (more, later) in (1..).zip(after) {
                    let chance =
                        if dice + more == kept { showing[more..].iter().sum() } else { showing[more] };
                    add_scaled(&mut later[more * worth..], sums, chance);
                }
                scale(sums, showing[0]);
            }
        }
        Ok(Self::dense(self.low() * kept as Bits, placed.swap_remove(kept), least))
    }

    /// The `nth` highest of `count` dice. A table may have a row for one that is not there.
    pub(super) fn nth(
        &self,
        count: Bits,
        nth: Bits,
        least: f64,
        meter: &mut Meter,
    ) -> Result<Self, OverBudget> {
        if !(1..=count).contains(&nth) {
            return Ok(Self::dense(self.low(), vec![1.0], least));
        }
        // The chance of each number of dice placed, short of the one that is wanted.
        let mut placed = vec![0.0; meter.room(nth)?];
        placed[0] = 1.0;
        let mut outcomes = Vec::new();
        for (face, chance, rest) in self.faces_from(End::Highest) {
            let mut found = 0.0;
            for dice in (0..placed.len()).rev() {
                let before = std::mem::take(&mut placed[dice]);
                let showing = binomial(count - dice as Bits, chance, rest, meter)?;
                found += before * showing[placed.len() - dice..].iter().sum::<f64>();
                add_scaled(&mut placed[dice..], &showing, before);
            }
            outcomes.push((face, found));
        }
        Ok(Self::sparse(outcomes, least))
    }

    /// How many of `count` dice show the most common face.
    pub(super) fn largest_set(&self, count: Bits, meter: &mut Meter) -> Result<Self, OverBudget> {
        meter.room((count + 1) * (count + 1))?;
        // For each number of dice placed: the chance of each size of the largest set among them.
        let mut placed: Vec<Vec<f64>> = (0..=count as usize).map(|dice| vec![0.0; dice + 1]).collect();
        placed[0][0] = 1.0;
        for (_, chance, rest) in self.faces_from(End::Highest) {
            for dice in (0..count as usize).rev() {
                let showing = binomial(count - dice as Bits, chance, rest, meter)?;
                let (before, after) = placed.split_at_mut(dice + 1);
                let sizes = &mut before[dice];
                meter.charge((sizes.len() * showing.len()) as u64)?;
                for (more, later) in (1..).zip(after) {
                    let (smaller, larger) = sizes.split_at(sizes.len().min(more));
                    later[more] += showing[more] * smaller.iter().sum::<f64>();
                    add_scaled(&mut later[more..], larger, showing[more]);
                }
                scale(sizes, showing[0]);
            }
        }
        Ok(Self::dense(0, placed.swap_remove(count as usize), NEGLIGIBLE))
    }

    /// As [`Statistic::FirstSet`](super::Statistic::FirstSet). Some roll must fit what is given.
    pub(super) fn first_set(
        &self,
        count: Bits,
        most: Bits,
        is_due: bool,
        meter: &mut Meter,
    ) -> Result<Self, OverBudget> {
        let (length, most) = (meter.room(count + 1)?, most as usize);
        meter.charge((self.values.len() * length * (most + 1)) as u64)?;
        // A way to split the dice among the faces is as likely as the product of these, one for each set.
        let sets =
            (1..=most + 1).scan(1.0, |weight, size| Some(std::mem::replace(weight, *weight / size as f64)));
        let sets: Vec<f64> = sets.collect();
        // For each number of dice among the other faces: the ways with no set too large, and those with one of `most`.
        let (mut any, mut reaching) = (vec![0.0; length], vec![0.0; length]);
        any[0] = 1.0;
        let ways = |any: &[f64], reaching: &[f64], dice: usize, size: usize| {
            [any[dice - size], if size == most { any } else { reaching }[dice - size]]
                .map(|ways| ways * sets[size])
        };
        for _ in 1..self.values.len() {
            for dice in (0..length).rev() {
                let each = (0..=most.min(dice)).map(|size| ways(&any, &reaching, dice, size));
                [any[dice], reaching[dice]] =
                    each.fold([0.0; 2], |sum, ways| [sum[0] + ways[0], sum[1] + ways[1]]);
            }
        }
        let each = (0..length.min(most + 1))
            .map(|size| ways(&any, &reaching, length - 1, size)[usize::from(is_due)]);
        let total: f64 = each.clone().sum();
        Ok(Self::dense(0, each.map(|ways| ways / total).collect(), f64::MIN_POSITIVE))
    }
}

fn scale(chances: &mut [f64], factor: f64) {
    chances.iter_mut().for_each(|chance| *chance = if *chance < NEGLIGIBLE { 0.0 } else { *chance * factor });
}
