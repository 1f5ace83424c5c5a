//! Finding short rules. A slip costs its regret times how often the situation comes up, and each condition has a
//! price; several searches are tried, and the cheapest result stands.

use super::decision::Decision;
use super::features::Feature;
use super::picks::Pick;
use super::sample::{Aim, Sample};
use super::search::{LINES_TO_BE_EXACT, MOST_CONDITIONS, Search};
use super::short_rules::{Line, ShortRules};
use crate::engine::BestPlay;

/// A condition must win this share of the game's value,
const PRICE: f64 = 0.0035;
/// but within these shares of what the best rule with no condition loses.
const PRICES: [f64; 2] = [0.012, 0.08];
/// A sample of up to so many situations gets the cautious searches too.
const SMALL: usize = 500;

/// Rules, with what it took to find them.
pub struct Fit {
    pub rules: ShortRules,
    /// Both in the goal's own terms: the price of one condition, and of all these.
    pub price: f64,
    pub cost: f64,
}

/// What the rules of one decision can look at, and say to choose.
pub struct Vocabulary {
    features: Vec<Feature>,
    picks: Vec<Pick>,
}

impl Vocabulary {
    pub fn of(decision: &Decision) -> Self {
        let features = Feature::all(decision);
        Self { picks: Pick::all(decision, &features), features }
    }

    /// `visits` has one for each situation. Without a `price`, it sets one.
    pub fn fit(
        &self,
        decision: &Decision,
        best_play: &BestPlay,
        visits: &[f64],
        aim: Aim,
        price: Option<f64>,
    ) -> Fit {
        let (features, picks) = (self.features.clone(), self.picks.clone());
        let sample = Sample::of(decision, best_play, visits, &features, &picks, aim);
        let starts = starts(&sample);
        let least = starts.iter().map(|lines| sample.loss(lines)).fold(f64::INFINITY, f64::min);
        let usual = (PRICE * best_play.value().abs()).clamp(PRICES[0] * least, PRICES[1] * least);
        let price = price.unwrap_or(usual).max(sample.noise);
        let plain = features.iter().filter(|feature| !matches!(feature, Feature::Pair(..))).count();
        let mut ways = vec![(plain, 1.0), (features.len(), 1.0)];
        ways.dedup();
        ways.extend((sample.of_first.len() <= SMALL).then_some((plain, 1e6)));
        let searches = ways.into_iter().map(|(features, caution)| Search {
            sample: &sample,
            features,
            seeks_exactness: features == plain,
            caution,
        });
        let grown =
            searches.flat_map(|search| starts.iter().map(move |lines| search.grown(lines.clone(), price)));
        let costed = grown.map(|lines| {
            let loss = sample.loss(&lines);
            // Rules that are exact beat those that are only shorter. Of equals, the first stays.
            let bonus = if loss <= sample.noise { (LINES_TO_BE_EXACT * MOST_CONDITIONS) as f64 } else { 0.0 };
            (loss + price * (sample.length_of_all(&lines) - bonus), lines)
        });
        let best = costed.reduce(|best, other| if other.0 < best.0 - price / 20.0 { other } else { best });
        let lines = best.map_or(Vec::new(), |(_, lines)| lines);
        let cost = price * sample.length_of_all(&lines);
        Fit { rules: ShortRules { features, picks, lines }, price, cost }
    }
}

/// Last lines to grow from: the picks that are right most often, and the one that loses least.
fn starts(sample: &Sample) -> Vec<Vec<Line>> {
    let alone = |pick: usize| vec![Line { conditions: Vec::new(), pick }];
    let losses: Vec<f64> = (0..sample.regrets.len()).map(|pick| sample.loss(&alone(pick))).collect();
    let least = (0..losses.len()).min_by(|&a, &b| losses[a].total_cmp(&losses[b]));
    let mut picks: Vec<usize> = (0..losses.len()).collect();
    // Named options come by how often they are taken already, and two of them are both tried.
    if picks.len() > 2 {
        picks.sort_by_key(|&pick| {
            std::cmp::Reverse(sample.regrets[pick].iter().filter(|&&regret| regret == 0.0).count())
        });
    }
    picks.truncate((3_000 / sample.of_first.len().max(1)).max(2));
    picks.extend(least.filter(|least| !picks.contains(least)));
    picks.into_iter().map(alone).collect()
}
