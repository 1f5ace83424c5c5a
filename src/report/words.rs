//! A run's metrics and settings in words.

use crate::error::Result;
use crate::format::{self, Scale, counted};
use crate::lang::Role;
use crate::results::{Description, Origin, Results, Row, Totals};
use crate::stats::{Estimate, Metric, Statistic};
use crate::sweep::Effort;
use crate::value::Kind;

/// `How often outcome is disrupted`, `Mean error`; for readers, `Chance of “Disrupted”`.
pub fn metric_title(description: &Description, metric: &Metric) -> String {
    let measure = &description.measures[metric.measure];
    match (description.is_for_readers(), metric.statistic) {
        (true, _) if metric.scale == Scale::Rate => format!("Chance of “{}”", metric.name),
        (true, _) => metric.name.clone(),
        (false, Statistic::Rate(label)) if measure.kind != Kind::Truth => {
            format!("How often {} is {}", measure.name, measure.labels[label])
        }
        (false, statistic) => statistic.title(&measure.name),
    }
}

/// The metrics worth a column on a page: the headline, then rates, means, medians and 90th percentiles.
pub fn main_metrics(description: &Description) -> Vec<usize> {
    let headline = description.questions.headline;
    let is_main = |metric: &Metric| match metric.statistic {
        Statistic::Percentile(50 | 90) => description.measures[metric.measure].kind == Kind::Distance,
        _ => metric.is_testable(),
    };
    let others =
        (0..description.metrics.len()).filter(|&at| at != headline && is_main(&description.metrics[at]));
    [headline].into_iter().chain(others).collect()
}

/// `41.2% to 41.8%`
pub fn interval(estimate: Estimate, scale: Scale) -> String {
    match estimate.interval() {
        None => "none".to_owned(),
        Some(ends) if ends.low == ends.high || estimate.is_exact() && ends.half_width() < 1e-9 => {
            "exact".to_owned()
        }
        Some(ends) => format!("{} to {}", scale.show(ends.low), scale.show(ends.high)),
    }
}

/// One of a cell's figures, in a list of them.
pub fn figure_in(row: &Row, metrics: &[Metric], metric: usize) -> String {
    match row.estimates[metric] {
        Some(estimate) => estimate.show(metrics[metric].scale),
        None if row.reaches(metrics, metrics[metric].measure) => "not known".to_owned(),
        None => "not reached".to_owned(),
    }
}

/// What to say if the headline has no value in any cell.
pub fn no_headline(results: &Results, description: &Description) -> Result<String> {
    let (metric, is_open) =
        (description.headline(), !results.cells_left_open(description.questions.headline)?.is_empty());
    Ok(match is_open {
        true => format!(
            "`{}` is not known: contests too unlikely to follow could move it by any amount.",
            metric.name
        ),
        false => format!(
            "No contest reached {}, so `{}` has no value.",
            description.mention(&description.measures[metric.measure].name),
            metric.name
        ),
    })
}

/// What is the same in every cell: pinned axes, what the sweep sets, and then the other inputs.
pub fn fixed_settings(description: &Description) -> Vec<String> {
    let pinned = description.grid.axes.iter().filter(|axis| axis.count() == 1);
    let pinned = pinned.map(|axis| format!("{} = {}", axis.name, axis.text(0)));
    let parameters = || description.parameters.iter();
    let set = parameters().filter(|one| one.origin == Origin::Set);
    let usual = parameters().filter(|one| one.origin == Origin::Default && one.role == Role::Input);
    pinned.chain(set.chain(usual).map(|one| format!("{} = {}", one.name, one.text))).collect()
}

/// How the figures were got, in a sentence.
pub fn method(description: &Description, totals: &Totals) -> String {
    let effort = match description.method.effort {
        Effort::Trials(trials) => format!("{} each", counted(trials, "contest")),
        Effort::Precision(within) => {
            format!("until each rate was within ±{} points", format::number(within * 100.0))
        }
    };
    let simulated = format!("simulated, {effort}, with seed {}", description.method.seed);
    match (totals.exact_cells, totals.simulated_cells) {
        (_, 0) => "The odds are exact.".to_owned(),
        (0, _) => format!("The situations were {simulated}."),
        (exact, rest) => format!(
            "The odds are exact in {}; {} {simulated}.",
            counted(exact, "situation"),
            match rest {
                1 => "one was".to_owned(),
                _ => format!("{} were", format::count(rest)),
            }
        ),
    }
}

/// The comment that a sweep file starts with, or else what the rules say of the contest.
pub fn introduction(description: &Description) -> String {
    let comments = description.sweep.text.trim_start().lines().map_while(|line| line.strip_prefix('#'));
    let comment = comments.map(|line| line.trim_start_matches('#').trim()).collect::<Vec<_>>().join(" ");
    if comment.trim().is_empty() { description.contest_doc.clone() } else { comment }
}
