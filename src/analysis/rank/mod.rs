//! `[[rank]]`: the options of an axis from the best to the worst. All that a sweep's rankings say of
//! one option against another follows from intervals that hold together.

mod dominance;
mod equilibrium;
mod json;
mod matchup;
mod prices;
mod sentences;
mod tables;
mod trend;

use std::cmp::Ordering;

pub use self::dominance::Domination;
pub use self::matchup::Matchup;
pub use self::prices::{FairCost, Pricing};
pub use self::sentences::{Remark, Topic};
use super::readings::{Reading, Readings, confidence_for};
use crate::error::Result;
use crate::format::Scale;
use crate::results::{Description, Results};
use crate::stats::{Confidence, Interval, Metric};
use crate::sweep::{Best, Grid, Rank, combinations};

pub struct Ranking {
    /// A position among the sweep's rankings.
    pub rank: usize,
    /// The best first, and those with no score last. Matchups and prices name options by their positions here.
    pub options: Vec<Ranked>,
    pub matchup: Option<Matchup>,
    pub pricing: Option<Pricing>,
    /// The cells that each score is the average of.
    pub situations: usize,
}

pub struct Ranked {
    /// On the ranked axis.
    pub position: usize,
    /// With the interval that decides. It is missing if the metric is in any of the option's cells.
    pub score: Reading,
    /// At 95%, to be shown.
    pub interval: Option<Interval>,
    pub tier: Option<Tier>,
    pub domination: Option<Domination>,
}

/// Each option of a tier is surely better than each of every later tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tier {
    /// From 1.
    pub number: usize,
    /// One more than the options in earlier tiers.
    pub place: usize,
}

/// A ranking's metric in every cell.
struct Table<'a> {
    grid: &'a Grid,
    rank: &'a Rank,
    readings: Readings,
}

impl Ranking {
    pub fn all_of(results: &Results) -> Result<Vec<Self>> {
        let Description { grid, questions, .. } = results.description();
        // Each cell may be held against those of every other option, on either side of a matchup.
        let tests = |rank: &Rank| grid.cells() * grid.axes[rank.of].count() * 2;
        let confidence = confidence_for(results, questions.ranks.iter().map(tests).sum());
        (0..questions.ranks.len()).map(|rank| Self::of(results, rank, confidence)).collect()
    }

    fn of(results: &Results, index: usize, confidence: Confidence) -> Result<Self> {
        let Description { grid, questions, .. } = results.description();
        let rank = &questions.ranks[index];
        let table = |confidence| {
            let readings = Readings::of(results, rank.metric.unwrap_or(questions.headline), confidence)?;
            Ok::<_, crate::Error>(Table { grid, rank, readings })
        };
        let (table, shown) = (table(confidence)?, table(Confidence::NINETY_FIVE)?);
        let option = |position| Ranked {
            position,
            score: Reading::average(table.cells_of(position)),
            interval: Reading::average(shown.cells_of(position)).interval(),
            tier: None,
            domination: None,
        };
        let mut options: Vec<Ranked> = (0..grid.axes[rank.of].count()).map(option).collect();
        options.sort_by(|a, b| {
            let [a, b] = [a, b].map(|option| table.upright(option.score));
            a.is_missing().cmp(&b.is_missing()).then(b.value.partial_cmp(&a.value).unwrap_or(Ordering::Equal))
        });
        let scored = options.partition_point(|option| !option.score.is_missing());
        let scores: Vec<Reading> =
            options[..scored].iter().map(|option| table.upright(option.score)).collect();
        for (at, tier) in tiers(&scores).into_iter().enumerate() {
            options[at].tier = Some(tier);
            options[at].domination = dominance::find(&table, &shown, &options[..at], options[at].position);
        }
        Ok(Self {
            rank: index,
            matchup: rank
                .against
                .map(|against| Matchup::of(&table, &shown, against, &options))
                .transpose()?,
            pricing: rank.costs.as_ref().map(|costs| Pricing::of(costs, table.readings.scale, &options)),
            situations: grid.cells() / options.len(),
            options,
        })
    }

    pub fn question<'a>(&self, description: &'a Description) -> &'a Rank {
        &description.questions.ranks[self.rank]
    }

    pub fn metric<'a>(&self, description: &'a Description) -> &'a Metric {
        &description.metrics[self.question(description).metric.unwrap_or(description.questions.headline)]
    }

    /// The axis's value for one of [`Self::options`].
    pub fn text(&self, description: &Description, option: usize) -> String {
        description.grid.axes[self.question(description).of].text(self.options[option].position)
    }

    pub fn mix(&self, option: usize) -> Option<f64> {
        Some(self.matchup.as_ref()?.mix.as_ref()?[option])
    }

    pub fn fair_cost(&self, option: usize) -> Option<FairCost> {
        self.pricing.as_ref()?.fair_costs[option]
    }

    /// Whether it is dominated, where that is news: it is none in one situation, or where strength has its price.
    pub fn is_outclassed(&self, option: usize) -> bool {
        let is_priced = self.pricing.as_ref().is_some_and(|pricing| pricing.trend.is_some());
        self.options[option].domination.is_some() && self.situations > 1 && !is_priced
    }

    /// Whether any options share a place.
    pub fn has_ties(&self) -> bool {
        self.options.windows(2).any(|pair| pair[0].tier.is_some() && pair[0].tier == pair[1].tier)
    }

    /// At most `most` options: the best and the worst.
    pub fn ends(&self, most: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        let count = self.options.len();
        (0..count).filter(move |&option| option < most / 2 || count - option <= most.div_ceil(2))
    }
}

impl Ranked {
    /// Its score.
    pub fn show(&self, scale: Scale) -> String {
        self.interval.unwrap_or(Interval::point(self.score.value)).show(self.score.value, scale)
    }
}

impl Table<'_> {
    /// In the same order for every option.
    fn cells_of(&self, position: usize) -> impl Iterator<Item = Reading> {
        let (stride, count) = (self.grid.stride(self.rank.of), self.grid.axes[self.rank.of].count());
        let cell = move |line: usize| line / stride * stride * count + line % stride + position * stride;
        (0..self.grid.cells() / count).map(move |line| self.readings[cell(line)])
    }

    /// The average over the cells that differ from one only along some axes.
    fn average(&self, cell: usize, over: &[usize]) -> Reading {
        Reading::average(combinations(self.grid, over, cell).map(|cell| self.readings[cell]))
    }

    /// Turned, if need be, so that higher is better.
    fn upright(&self, reading: Reading) -> Reading {
        match self.rank.best {
            Best::Highest => reading,
            Best::Lowest => reading.negated(),
        }
    }
}

/// Of scores from the highest down.
fn tiers(scores: &[Reading]) -> Vec<Tier> {
    let (mut tier, mut end) = (Tier { number: 0, place: 0 }, 0);
    let tier_of = |at: usize| {
        if at == end {
            tier = Tier { number: tier.number + 1, place: at + 1 };
        }
        end =
            end.max((at..scores.len()).rfind(|&later| !scores[at].exceeds(scores[later])).unwrap_or(at) + 1);
        tier
    };
    (0..scores.len()).map(tier_of).collect()
}
