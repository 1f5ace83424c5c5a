//! The situations to which short rules are fitted, with what each pick would lose in them.

use super::decision::Decision;
use super::features::Feature;
use super::picks::Pick;
use super::short_rules::{Condition, Line};
use crate::engine::BestPlay;

/// The regret of an option that is as good as the one taken, as a share of the largest.
const TIE: f64 = 1e-12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    LeastLoss,
    /// Equal options can go round for ever, which those that best play takes do not.
    SameOptions,
}

/// Situations drawn by how often they come up.
pub struct Sample {
    /// For each pick and row: its weighted regret, or NaN if it is not on offer.
    pub regrets: Vec<Vec<f64>>,
    /// For each row: the weighted regret of the first on offer.
    pub of_first: Vec<f64>,
    /// For each feature and row.
    pub numbers: Vec<Vec<f64>>,
    /// For each feature: the rows that have it, rising.
    pub orders: Vec<Vec<u32>>,
    /// For each feature: how many plain conditions it is as hard to read as.
    pub lengths: Vec<f64>,
    /// A smaller loss is that of ties.
    pub noise: f64,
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
    pub fn of(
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
                .map(|one| if matches!(one, Feature::Pair(..)) { 2.1 } else { 1.0 })
                .collect(),
            noise: 2.0 * TIE * largest * rows.iter().map(|row| row.1).sum::<f64>(),
        }
    }

    pub fn meets(&self, conditions: &[Condition], row: usize) -> bool {
        conditions.iter().all(|condition| condition.admits(self.numbers[condition.feature][row]))
    }

    /// If any of the lines decides.
    pub fn regret(&self, lines: &[Line], row: usize) -> Option<f64> {
        let applying = lines.iter().filter(|line| self.meets(&line.conditions, row));
        applying.map(|line| self.regrets[line.pick][row]).find(|regret| !regret.is_nan())
    }

    pub fn losses(&self, lines: &[Line]) -> impl Iterator<Item = f64> {
        self.of_first.iter().enumerate().map(move |(row, &first)| self.regret(lines, row).unwrap_or(first))
    }

    pub fn loss(&self, lines: &[Line]) -> f64 {
        self.losses(lines).sum()
    }

    pub fn length(&self, line: &Line) -> f64 {
        let ends = |condition: &Condition| {
            f64::from(condition.low < condition.high && (condition.high - condition.low).is_finite())
        };
        0.5 + line.conditions.iter().map(|one| self.lengths[one.feature] + ends(one)).sum::<f64>()
    }

    /// A line that goes back to the last one's pick makes the reader think twice.
    pub fn length_of_all(&self, lines: &[Line]) -> f64 {
        let Some((last, others)) = lines.split_last() else { return 0.0 };
        self.length(last)
            + others.iter().map(|line| self.length(line) + f64::from(line.pick == last.pick)).sum::<f64>()
    }
}
