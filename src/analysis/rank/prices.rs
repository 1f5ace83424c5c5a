//! What each option would cost if it lay on the trend of the others.

use std::cmp::Ordering;

use super::Ranked;
use super::trend::{Point, Trend, median};
use crate::format::Scale;
use crate::sweep::Costs;

/// An option is off the trend if it is this many times as far from it as the median one,
const TIMES_THE_USUAL: f64 = 3.0;
/// and its fair cost differs from its own by this share of the larger.
const WORTH_CHANGING: f64 = 0.2;

/// Each list has an entry for every option.
pub struct Pricing {
    pub costs: Vec<f64>,
    /// Of all the options. `None` if their scores do not follow their costs.
    pub trend: Option<Trend>,
    pub fair_costs: Vec<Option<FairCost>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FairCost {
    pub cost: f64,
    /// What the trend of the others gives at the option's own cost.
    pub usual_score: f64,
    /// Whether its score is over or under that, if surely so, and by enough to matter.
    pub off_trend: Option<Ordering>,
}

impl Pricing {
    pub(super) fn of(costs: &Costs, scale: Scale, options: &[Ranked]) -> Self {
        let costs: Vec<f64> = options.iter().map(|option| costs.values[option.position]).collect();
        let mut by_cost: Vec<usize> = (0..options.len()).filter(|&at| options[at].tier.is_some()).collect();
        by_cost.sort_by(|&a, &b| costs[a].total_cmp(&costs[b]));
        let points = |except: Option<usize>| -> Vec<Point> {
            by_cost
                .iter()
                .filter(|&&at| Some(at) != except)
                .map(|&at| (costs[at], options[at].score.value))
                .collect()
        };
        let scores = || by_cost.iter().map(|&at| options[at].score);
        let do_differ = scores().any(|one| scores().any(|other| one.exceeds(other)));
        let Some(trend) = Trend::of(&points(None), scale == Scale::Rate).filter(|_| do_differ) else {
            return Self { fair_costs: vec![None; costs.len()], trend: None, costs };
        };
        let fair_cost = |(at, option): (usize, &Ranked)| {
            let others =
                trend.shape.fit(&points(Some(at))).filter(|others| others.rises() == trend.rises())?;
            let cost =
                Some(others.cost_for(option.score.value, costs[at])).filter(|cost| cost.is_finite())?;
            Some(FairCost { cost, usual_score: others.score_at(costs[at]), off_trend: None })
        };
        let mut fair_costs: Vec<Option<FairCost>> = options.iter().enumerate().map(fair_cost).collect();
        let distance =
            |at: usize, fair: FairCost| (trend.shape.x(fair.cost) - trend.shape.x(costs[at])).abs();
        let telling = by_cost.iter().filter(|&&at| !trend.shape.is_at_an_end(options[at].score.value));
        let usual = median(telling.filter_map(|&at| Some(distance(at, fair_costs[at]?))).collect());
        for (at, fair) in fair_costs.iter_mut().enumerate() {
            if let Some(fair) = fair
                && distance(at, *fair) > TIMES_THE_USUAL * usual.unwrap_or_default()
                && (fair.cost - costs[at]).abs() > WORTH_CHANGING * fair.cost.abs().max(costs[at].abs())
            {
                let side =
                    options[at].score.interval().and_then(|interval| interval.side_of(fair.usual_score));
                fair.off_trend = side.filter(|side| side.is_ne());
            }
        }
        Self { costs, trend: Some(trend), fair_costs }
    }

    /// The options on one side of the trend, the one whose cost is furthest out first.
    pub fn off_trend(&self, side: Ordering) -> Vec<(usize, FairCost)> {
        let all = self.fair_costs.iter().enumerate().filter_map(|(option, &fair)| Some((option, fair?)));
        let mut off: Vec<(usize, FairCost)> = all.filter(|(_, fair)| fair.off_trend == Some(side)).collect();
        let error = |&(option, fair): &(usize, FairCost)| {
            (fair.cost - self.costs[option]).abs() / fair.cost.abs().max(self.costs[option].abs())
        };
        off.sort_by(|a, b| error(b).total_cmp(&error(a)));
        off
    }

    /// A straight line runs on below 0, where no cost lies.
    pub fn show(&self, fair: FairCost) -> String {
        match fair.cost < 0.0 && self.costs.iter().all(|&cost| cost >= 0.0) {
            true => "under 0".to_owned(),
            false => Scale::Number.show(fair.cost),
        }
    }
}
