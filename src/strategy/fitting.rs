//! Finding short rules: a decision list, grown from its last line up.
//!
//! A slip costs its regret times how often the situation comes up, and each condition has a price. A line's
//! conditions are found one at a time, each as the stretch of a feature with the greatest gain.

use super::decision::Decision;
use super::features::Feature;
use super::picks::Pick;
use super::short_rules::{Condition, Line, ShortRules};
use crate::engine::BestPlay;

const MOST_LINES: usize = 6;
const MOST_CONDITIONS: usize = 3;
/// A condition must win this share of the game's value,
const PRICE: f64 = 0.002;
/// but within these shares of what the best rule with no condition loses.
const PRICES: [f64; 2] = [0.012, 0.08];
/// So many more lines are worth it, whatever they gain, if they make the rules exact.
const LINES_TO_BE_EXACT: usize = 3;
/// For each line, only the picks with most to gain are tried.
const MOST_TRIED: usize = 4;
/// The regret of an option that is as good as the one taken, as a share of the largest.
const TIE: f64 = 1e-12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    LeastLoss,
    /// Equal options can go round for ever, which those that best play takes do not.
    SameOptions,
}

/// Situations drawn by how often they come up.
struct Sample {
    /// For each pick and row: its weighted regret, or NaN if it is not on offer.
    regrets: Vec<Vec<f64>>,
    /// For each row: the weighted regret of the first on offer.
    of_first: Vec<f64>,
    /// For each feature and row.
    numbers: Vec<Vec<f64>>,
    /// For each feature: the rows that have it, rising.
    orders: Vec<Vec<u32>>,
    /// For each feature: how many plain conditions it is as hard to read as.
    lengths: Vec<f64>,
    /// A smaller loss is that of ties.
    noise: f64,
}

/// Rules, with what it took to find them.
pub struct Fit {
    pub rules: ShortRules,
    /// Both in the goal's own terms: the price of one condition, and of all these.
    pub price: f64,
    pub cost: f64,
}

/// `visits` has one for each situation. Without a `price`, it sets one.
pub fn fit(decision: &Decision, best_play: &BestPlay, visits: &[f64], aim: Aim, price: Option<f64>) -> Fit {
    let features = Feature::all(decision);
    let picks = Pick::all(decision, &features);
    let sample = Sample::of(decision, best_play, visits, &features, &picks, aim);
    let starts = sample.starts();
    let least = starts.iter().map(|lines| sample.loss(lines)).fold(f64::INFINITY, f64::min);
    let usual = (PRICE * best_play.value().abs()).clamp(PRICES[0] * least, PRICES[1] * least);
    let price = price.unwrap_or(usual).max(sample.noise);
    let grown = starts.into_iter().map(|lines| sample.grown(lines, price)).map(|lines| {
        let loss = sample.loss(&lines);
        // Rules that are exact beat those that are only shorter. Of equals, the first stays.
        let bonus = if loss <= sample.noise { (LINES_TO_BE_EXACT * MOST_CONDITIONS) as f64 } else { 0.0 };
        (loss + price * (lines.iter().map(|line| sample.length(line)).sum::<f64>() - bonus), lines)
    });
    let best = grown.reduce(|best, other| if other.0 < best.0 - price / 10.0 { other } else { best });
    let lines = best.map_or(Vec::new(), |(_, lines)| lines);
    let cost = price * lines.iter().map(|line| sample.length(line)).sum::<f64>();
    Fit { rules: ShortRules { features, picks, lines }, price, cost }
}

/// At most `most` situations, with weights that add up as those of all do.
pub fn drawn(weighted: impl Iterator<Item = (usize, f64)> + Clone, most: usize) -> Vec<(usize, f64)> {
    let (count, total) =
        weighted.clone().fold((0, 0.0), |(count, total), (_, weight)| (count + 1, total + weight));
    if count <= most {
        return weighted.collect();
    }
    // Steps of uneven length, so that they do not fall in with a pattern among the situations.
    let (step, mut sum, mut steps) = (total / most as f64, 0.0, 0_u32);
    let mark = |steps: u32| step * (f64::from(steps) + (f64::from(steps) * 0.618_033_988_749_895).fract());
    let draw = |(situation, weight)| {
        let before = steps;
        sum += weight;
        while mark(steps) < sum {
            steps += 1;
        }
        (steps > before).then(|| (situation, step * f64::from(steps - before)))
    };
    weighted.filter_map(draw).collect()
}

impl Sample {
    fn of(
        decision: &Decision,
        best_play: &BestPlay,
        visits: &[f64],
        features: &[Feature],
        picks: &[Pick],
        aim: Aim,
    ) -> Self {
        let weighted = decision.open().map(|at| (at, visits[at])).filter(|row| row.1 > 0.0);
        let rows = drawn(weighted, (60_000 / (features.len() + picks.len())).clamp(1_500, 6_000));
        let of_row = |&(situation, _): &(usize, f64)| {
            let mut regrets = Vec::new();
            decision.regrets(best_play, situation, &mut regrets);
            regrets
        };
        let menus: Vec<Vec<f64>> = rows.iter().map(of_row).collect();
        let largest = menus
            .iter()
            .flatten()
            .filter(|regret| regret.is_finite())
            .fold(0.0, |most, regret| regret.max(most));
        let largest = if largest > 0.0 { largest } else { 1.0 };
        let regret = |row: usize, position: usize| {
            let (situation, weight) = rows[row];
            weight
                * match menus[row][position] {
                    _ if position == decision.taken[situation] as usize => 0.0,
                    _ if aim == Aim::SameOptions => largest,
                    regret => regret.clamp(TIE * largest, 4.0 * largest),
                }
        };
        let of_pick = |pick: &Pick| {
            (0..rows.len())
                .map(|row| pick.position(decision, rows[row].0).map_or(f64::NAN, |at| regret(row, at)))
                .collect()
        };
        let of_feature = |feature: &Feature| rows.iter().map(|row| feature.at(decision, row.0)).collect();
        let numbers: Vec<Vec<f64>> = features.iter().map(of_feature).collect();
        let order = |numbers: &Vec<f64>| {
            let mut order: Vec<u32> =
                (0..rows.len() as u32).filter(|&row| !numbers[row as usize].is_nan()).collect();
            order.sort_by(|&a, &b| numbers[a as usize].total_cmp(&numbers[b as usize]));
            order
        };
        Self {
            regrets: picks.iter().map(of_pick).collect(),
            of_first: (0..rows.len()).map(|row| regret(row, 0)).collect(),
            orders: numbers.iter().map(order).collect(),
            numbers,
            lengths: features
                .iter()
                .map(|one| if matches!(one, Feature::Pair(..)) { 1.5 } else { 1.0 })
                .collect(),
            noise: 2.0 * TIE * largest * rows.iter().map(|row| row.1).sum::<f64>(),
        }
    }

    fn meets(&self, conditions: &[Condition], row: usize) -> bool {
        conditions.iter().all(|condition| condition.admits(self.numbers[condition.feature][row]))
    }

    /// If any of the lines decides.
    fn regret(&self, lines: &[Line], row: usize) -> Option<f64> {
        let applying = lines.iter().filter(|line| self.meets(&line.conditions, row));
        applying.map(|line| self.regrets[line.pick][row]).find(|regret| !regret.is_nan())
    }

    fn losses(&self, lines: &[Line]) -> impl Iterator<Item = f64> {
        self.of_first.iter().enumerate().map(move |(row, &first)| self.regret(lines, row).unwrap_or(first))
    }

    fn loss(&self, lines: &[Line]) -> f64 {
        self.losses(lines).sum()
    }

    fn length(&self, line: &Line) -> f64 {
        let ends = |condition: &Condition| {
            f64::from(condition.low < condition.high && (condition.high - condition.low).is_finite())
        };
        0.5 + line.conditions.iter().map(|one| self.lengths[one.feature] + ends(one)).sum::<f64>()
    }

    /// Last lines to grow from: the picks that are right most often, and the one that loses least.
    fn starts(&self) -> Vec<Vec<Line>> {
        let alone = |pick: usize| vec![Line { conditions: Vec::new(), pick }];
        let losses: Vec<f64> = (0..self.regrets.len()).map(|pick| self.loss(&alone(pick))).collect();
        let least = (0..losses.len()).min_by(|&a, &b| losses[a].total_cmp(&losses[b]));
        let mut picks: Vec<usize> = (0..losses.len()).collect();
        // Named options come by how often they are taken already, and two of them are both tried.
        if picks.len() > 2 {
            picks.sort_by_key(|&pick| {
                std::cmp::Reverse(self.regrets[pick].iter().filter(|&&regret| regret == 0.0).count())
            });
        }
        picks.truncate((3_000 / self.of_first.len().max(1)).max(2));
        picks.extend(least.filter(|least| !picks.contains(least)));
        picks.into_iter().map(alone).collect()
    }

    fn grown(&self, mut lines: Vec<Line>, price: f64) -> Vec<Line> {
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
                let cost = |lines: &[Line]| {
                    self.loss(lines) + price * lines.iter().map(|line| self.length(line)).sum::<f64>()
                };
                if cost(&other) < cost(lines) {
                    *lines = other;
                }
            }
        };
        grow(&mut lines, MOST_LINES, price);
        // What is left after so many lines is too scattered for a few more.
        if self.losses(&lines).filter(|&loss| loss > self.noise).count() <= 200 {
            let mut exact = lines.clone();
            grow(&mut exact, (lines.len() + LINES_TO_BE_EXACT).min(MOST_LINES + 2), self.noise);
            if self.loss(&exact) <= self.noise {
                return exact;
            }
        }
        lines
    }

    /// The line that gains most between some others, if any is worth its price.
    fn best_line(&self, above: &[Line], below: &[Line], price: f64) -> Option<Line> {
        let losses = self.losses(below).enumerate();
        let losses: Vec<f64> = losses
            .map(|(row, loss)| if self.regret(above, row).is_some() { f64::NAN } else { loss })
            .collect();
        let gains = |pick: usize| {
            losses
                .iter()
                .zip(&self.regrets[pick])
                .map(|(loss, regret)| loss - regret)
                .map(|gain| if gain.is_nan() { 0.0 } else { gain })
        };
        let mut hopes: Vec<(usize, f64)> =
            (0..self.regrets.len()).map(|pick| (pick, gains(pick).map(|gain| gain.max(0.0)).sum())).collect();
        hopes.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut best = (0.0, None);
        for (pick, hope) in hopes.into_iter().take(MOST_TRIED) {
            let gains: Vec<f64> = gains(pick).collect();
            // A corner that takes two conditions may gain nothing by either, so the first is also chosen boldly.
            for boldness in [1.0, 8.0].into_iter().filter(|_| hope > price) {
                let line = Line { conditions: self.conditions(&gains, boldness, price), pick };
                let gain: f64 = (0..gains.len())
                    .filter(|&row| self.meets(&line.conditions, row))
                    .map(|row| gains[row])
                    .sum();
                let gain = gain - price * self.length(&line);
                if gain > best.0 * (1.0 + 1e-9) {
                    best = (gain, Some(line));
                }
            }
        }
        best.1
    }

    fn conditions(&self, gains: &[f64], boldness: f64, price: f64) -> Vec<Condition> {
        let bold: Vec<f64> =
            gains.iter().map(|&gain| if gain < 0.0 { gain / boldness } else { gain }).collect();
        let mut conditions = Vec::from_iter(self.best_condition(&[], &bold, price));
        while conditions.len() < MOST_CONDITIONS
            && let Some(condition) = self.best_condition(&conditions, gains, price)
        {
            conditions.push(condition);
        }
        // Each is chosen again, given the others.
        for _ in 0..conditions.len() * usize::from(conditions.len() > 1 || boldness > 1.0) {
            conditions.remove(0);
            conditions.extend(self.best_condition(&conditions, gains, price));
        }
        conditions
    }

    /// The one that adds most to some others, if any is worth its price.
    fn best_condition(&self, others: &[Condition], gains: &[f64], price: f64) -> Option<Condition> {
        let gains: Vec<f64> = (gains.iter().enumerate())
            .map(|(row, &gain)| if self.meets(others, row) { gain } else { f64::NAN })
            .collect();
        let mut best = (gains.iter().filter(|gain| !gain.is_nan()).sum::<f64>(), None);
        let mut steps: Vec<(f64, f64)> = Vec::new();
        for feature in
            (0..self.numbers.len()).filter(|&feature| others.iter().all(|other| other.feature != feature))
        {
            steps.clear();
            for &row in &self.orders[feature] {
                match (steps.last_mut(), self.numbers[feature][row as usize], gains[row as usize]) {
                    (.., gain) if gain.is_nan() => {}
                    (Some(last), number, gain) if last.0 == number => last.1 += gain,
                    (_, number, gain) => steps.push((number, gain)),
                }
            }
            let mut offer = |gain: f64, ends: f64, low: f64, high: f64| {
                let gain = gain - price * (self.lengths[feature] + ends);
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
