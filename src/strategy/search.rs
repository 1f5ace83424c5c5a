//! Growing a decision list from its last line up. A line's conditions are found one at a time, each as the stretch
//! of a feature with the greatest gain.

use super::sample::Sample;
use super::short_rules::{Condition, Line};

const MOST_LINES: usize = 6;
pub const MOST_CONDITIONS: usize = 3;
/// So many more lines are worth it, whatever they gain, if they make the rules exact.
pub const LINES_TO_BE_EXACT: usize = 3;
/// For each line, only the picks with most to gain are tried.
const MOST_TRIED: usize = 4;

pub struct Search<'a> {
    pub sample: &'a Sample,
    /// It uses the first so many.
    pub features: usize,
    /// With sums and differences, a few more lines can fit any small sample, and explain nothing.
    pub seeks_exactness: bool,
    /// By how much a loss that a line brings is multiplied. If that is large, no line needs an exception.
    pub caution: f64,
}

impl Search<'_> {
    pub fn grown(&self, mut lines: Vec<Line>, price: f64) -> Vec<Line> {
        let grow = |lines: &mut Vec<Line>, most: usize, price: f64| {
            while lines.len() < most
                && let Some(line) = self.best_line(&[], lines, price)
            {
                lines.insert(0, line);
            }
            // What was found first may be better put now, or not be needed.
            for at in (1..lines.len() - 1).rev() {
                let (above, below) = (&lines[..at], &lines[at + 1..]);
                let other: Vec<Line> =
                    [above, self.best_line(above, below, price).as_slice(), below].concat();
                let cost =
                    |lines: &[Line]| self.sample.loss(lines) + price * self.sample.length_of_all(lines);
                if cost(&other) < cost(lines) {
                    *lines = other;
                }
            }
        };
        grow(&mut lines, MOST_LINES, price);
        // What is left after so many lines is too scattered for a few more.
        let slips = self.sample.losses(&lines).filter(|&loss| loss > self.sample.noise).count();
        if self.seeks_exactness && slips <= 200 {
            let mut exact = lines.clone();
            grow(&mut exact, (lines.len() + LINES_TO_BE_EXACT).min(MOST_LINES + 2), self.sample.noise);
            if self.sample.loss(&exact) <= self.sample.noise {
                return exact;
            }
        }
        lines
    }

    /// The line that gains most between some others, if any is worth its price.
    fn best_line(&self, above: &[Line], below: &[Line], price: f64) -> Option<Line> {
        let losses = self.sample.losses(below).enumerate();
        let losses: Vec<f64> = losses
            .map(|(row, loss)| if self.sample.regret(above, row).is_some() { f64::NAN } else { loss })
            .collect();
        let gains = |pick: usize| {
            losses
                .iter()
                .zip(&self.sample.regrets[pick])
                .map(|(loss, regret)| loss - regret)
                .map(|gain| if gain.is_nan() { 0.0 } else { gain })
        };
        let mut hopes: Vec<(usize, f64)> = (0..self.sample.regrets.len())
            .map(|pick| (pick, gains(pick).map(|gain| gain.max(0.0)).sum()))
            .collect();
        hopes.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut best = (0.0, None);
        for (pick, hope) in hopes.into_iter().take(MOST_TRIED) {
            let gains: Vec<f64> = gains(pick).collect();
            let feared: Vec<f64> =
                gains.iter().map(|&gain| if gain < 0.0 { gain * self.caution } else { gain }).collect();
            // A corner that takes two conditions may gain nothing by either, so the first is also chosen boldly.
            for boldness in [1.0, 8.0].into_iter().filter(|_| hope > price) {
                let line = Line { conditions: self.conditions(&gains, &feared, boldness, price), pick };
                let gain: f64 = (0..gains.len())
                    .filter(|&row| self.sample.meets(&line.conditions, row))
                    .map(|row| feared[row])
                    .sum();
                let gain = gain - price * self.sample.length(&line);
                if gain > best.0 * (1.0 + 1e-9) {
                    best = (gain, Some(line));
                }
            }
        }
        best.1
    }

    /// `feared` are the gains with the losses weighed by caution.
    fn conditions(&self, gains: &[f64], feared: &[f64], boldness: f64, price: f64) -> Vec<Condition> {
        let bold: Vec<f64> =
            gains.iter().map(|&gain| if gain < 0.0 { gain / boldness } else { gain }).collect();
        let mut conditions = Vec::from_iter(self.best_condition(&[], &bold, price));
        while conditions.len() < MOST_CONDITIONS
            && let Some(condition) = self.best_condition(&conditions, feared, price)
        {
            conditions.push(condition);
        }
        // Each is chosen again, given the others.
        for _ in 0..conditions.len() * usize::from(conditions.len() > 1 || boldness * self.caution > 1.0) {
            conditions.remove(0);
            conditions.extend(self.best_condition(&conditions, feared, price));
        }
        conditions
    }

    /// The one that adds most to some others, if any is worth its price.
    fn best_condition(&self, others: &[Condition], gains: &[f64], price: f64) -> Option<Condition> {
        let gains: Vec<f64> = (gains.iter().enumerate())
            .map(|(row, &gain)| if self.sample.meets(others, row) { gain } else { f64::NAN })
            .collect();
        let mut best = (gains.iter().filter(|gain| !gain.is_nan()).sum::<f64>(), None);
        let mut steps: Vec<(f64, f64)> = Vec::new();
        for feature in
            (0..self.features).filter(|&feature| others.iter().all(|other| other.feature != feature))
        {
            steps.clear();
            for &row in &self.sample.orders[feature] {
                match (steps.last_mut(), self.sample.numbers[feature][row as usize], gains[row as usize]) {
                    (.., gain) if gain.is_nan() => {}
                    (Some(last), number, gain) if last.0 == number => last.1 += gain,
                    (_, number, gain) => steps.push((number, gain)),
                }
            }
            let mut offer = |gain: f64, ends: f64, low: f64, high: f64| {
                let gain = gain - price * (self.sample.lengths[feature] + ends);
                if gain > best.0 + price * 1e-3 {
                    best = (gain, Some(Condition { feature, low, high }));
                }
            };
            let mut above = 0.0;
            for &(number, gain) in steps.iter().skip(1).rev() {
                above += gain;
                offer(above, 0.0, number, f64::INFINITY);
            }
            // `run` is the best stretch that ends at this step, as Kadane has it.
            let (mut below, mut run) = (0.0, (0.0, 0.0));
            for &(number, gain) in &steps[..steps.len().saturating_sub(1)] {
                below += gain;
                run = if run.0 > 0.0 { (run.0 + gain, run.1) } else { (gain, number) };
                offer(below, 0.0, f64::NEG_INFINITY, number);
                offer(run.0, if run.1 < number { 1.0 } else { 0.1 }, run.1, number);
            }
        }
        best.1
    }
}
