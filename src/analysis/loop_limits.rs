//! How many of each cell's contests run a loop to its limit, as far as the tables show.

use super::played_rules::PlayedRules;
use super::wording::listed;
use crate::error::Result;
use crate::lang::{LimitSign, LoopLimit, Situation, Term};
use crate::results::{Description, Results};
use crate::stats::{Statistic, compare};
use crate::value::Value;

/// A value of a measure that shows that a loop ran to its limit.
pub(super) struct LimitReached {
    /// Those that the limit is worked out from.
    pub parameters: Vec<String>,
    pub measure: usize,
    /// The cells in which some contests have that value.
    pub cells: Vec<AtLimit>,
}

#[derive(Clone, Copy)]
pub(super) struct AtLimit {
    pub cell: usize,
    /// As in a histogram.
    pub value: f64,
    /// The table's figures put the share of contests at the limit over this.
    pub share_over: f32,
    /// From 0 to 1, and rising with that share.
    pub nearness: f32,
}

impl LimitReached {
    /// Counts of passes come before outcomes, since they also show what the limit is.
    pub fn all(results: &Results) -> Result<Vec<Self>> {
        let Some(played) = PlayedRules::of(results.description()) else { return Ok(Vec::new()) };
        let mut limits = played.contest.loop_limits();
        limits.sort_by_key(|limit| matches!(limit.sign, LimitSign::Outcome(_)));
        let of = |LoopLimit { parameters, measure, sign }| {
            let cells = match sign {
                LimitSign::Count(most) => by_count(results, &played, measure, &most)?,
                LimitSign::Outcome(outcome) => by_outcome(results, measure, &outcome)?,
            };
            let parameters = parameters.iter().map(|&id| played.contest.rules().parameter(id).name.clone());
            Ok(Self { parameters: parameters.collect(), measure, cells })
        };
        limits.into_iter().map(of).collect()
    }
}

/// `` the limit that `max_turns` puts on a loop ``
pub(super) fn limit_name(description: &Description, parameters: &[String]) -> String {
    let names: Vec<String> =
        parameters.iter().map(|name| description.mention(&description.words_for(name))).collect();
    let names = listed(&names, "and");
    match parameters.len() {
        0 => "the limit of a loop".to_owned(),
        1 => format!("the limit that {names} puts on a loop"),
        _ => format!("the limit that {names} put on a loop"),
    }
}

fn by_count(results: &Results, played: &PlayedRules, measure: usize, most: &Term) -> Result<Vec<AtLimit>> {
    let mut situation = Situation::new(played.contest.rules());
    let mut limit_in =
        |cell| situation.set(&played.settings(cell)).ok().and_then(|()| most.value(&situation));
    let is_fixed = most.parameters().iter().all(|&id| {
        let name = &played.contest.rules().parameter(id).name;
        played.description.parameters.iter().any(|one| one.name == *name && one.value.is_some())
    });
    let fixed = is_fixed.then(|| limit_in(0));

    let mut cells = Vec::new();
    each_value(results, measure, Statistic::Percentile(99), |cell, value| {
        if value > 1.0 && fixed.unwrap_or_else(|| limit_in(cell)).is_some_and(|limit| limit as f64 == value) {
            cells.push(AtLimit { cell, value, share_over: 0.01, nearness: 0.0 });
        }
    })?;
    let mut update = |statistic, change: &dyn Fn(&mut AtLimit, f64)| {
        each_value(results, measure, statistic, |cell, value| {
            if let Ok(at) = cells.binary_search_by_key(&cell, |one| one.cell) {
                change(&mut cells[at], value);
            }
        })
    };
    for (percent, share) in [(90, 0.1), (50, 0.5), (10, 0.9)] {
        update(Statistic::Percentile(percent), &|one, value| {
            one.share_over = if value == one.value { share } else { one.share_over };
        })?;
    }
    update(Statistic::Mean, &|one, mean| one.nearness = ((mean - 1.0) / (one.value - 1.0)) as f32)?;
    // A count that starts past its limit, or jumps over it, is not stopped by it.
    update(Statistic::Max, &|one, most| {
        one.share_over = if most > one.value { 0.0 } else { one.share_over }
    })?;
    cells.retain(|one| one.share_over > 0.0);
    Ok(cells)
}

fn by_outcome(results: &Results, measure: usize, outcome: &Value) -> Result<Vec<AtLimit>> {
    let labels = &results.description().measures[measure].labels;
    let position = match outcome {
        Value::Label(label) => labels.iter().position(|own| **own == **label),
        _ => Some(1),
    };
    let mut cells = Vec::new();
    let Some(position) = position else { return Ok(cells) };
    each_value(results, measure, Statistic::Rate(position), |cell, rate| {
        if let Some(share_over) =
            [0.9, 0.5, 0.1, 0.01].into_iter().find(|&share| compare(rate, share).is_gt())
        {
            cells.push(AtLimit {
                cell,
                value: position as f64,
                share_over: share_over as f32,
                nearness: rate as f32,
            });
        }
    })?;
    Ok(cells)
}

/// A statistic of a measure in the cells that have it.
fn each_value(
    results: &Results,
    measure: usize,
    statistic: Statistic,
    mut visit: impl FnMut(usize, f64),
) -> Result<()> {
    let mut metrics = results.description().metrics.iter();
    let Some(metric) = metrics.position(|one| (one.measure, one.statistic) == (measure, statistic)) else {
        return Ok(());
    };
    results
        .each_estimate(metric, |cell, estimate| estimate.into_iter().for_each(|one| visit(cell, one.value())))
}
