//! Results that a cap on turns decides.
//!
//! The tables do not say which measure counts turns or which number stops a loop, so names and the
//! first lines of the rules' loops say that. The tables then show how often contests get there.

use super::{Evidence, Finding, FindingKind, so_many};
use crate::analysis::readings::Readings;
use crate::analysis::space::Space;
use crate::error::Result;
use crate::format;
use crate::results::{Description, Results};
use crate::stats::{Confidence, Estimate, Statistic};
use crate::value::{Kind, Value};

/// A cap that fewer contests reach decides little.
const LEAST: f64 = 0.05;

/// Words in the names of measures that count turns,
const TURNS: [&str; 12] = [
    "turn", "round", "attempt", "try", "tries", "minute", "passes", "exchange", "tick", "day", "duration",
    "length",
];
/// of parameters that cap something,
const CAPS: [&str; 3] = ["max", "cap", "limit"];
/// and of outcomes in which the turns ran out.
const TIMED_OUT: [&str; 6] = ["timed_out", "timeout", "time_out", "out_of_time", "stalemate", "unfinished"];

pub(super) fn find(results: &Results, space: &Space, confidence: Confidence) -> Result<Option<Finding>> {
    let description = results.description();
    let loops = loop_words(description);
    let metrics = description.metrics.iter().enumerate().filter(|_| !loops.is_empty());
    let mut found = Vec::new();
    for (index, metric) in metrics.clone() {
        let name = metric.name.to_lowercase().replace(' ', "_");
        if matches!(metric.statistic, Statistic::Rate(_)) && TIMED_OUT.iter().any(|word| name.ends_with(word))
        {
            found.extend(timed_out(space, &Readings::of(results, index, confidence)?, metric.measure));
        }
    }
    let mut counted = Vec::new();
    for (_, metric) in metrics.filter(|(_, metric)| metric.statistic == Statistic::Max) {
        let measure = &description.measures[metric.measure];
        if measure.kind == Kind::Whole && has_word(&measure.name, &TURNS) {
            counted.extend(at_cap(results, space, metric.measure, &loops, confidence)?);
        }
    }
    // A count of turns names the cap, so it says more than an outcome does.
    let largest = |found: Vec<Finding>| found.into_iter().max_by(|a, b| a.size.total_cmp(&b.size));
    Ok(largest(counted).or(largest(found)))
}

/// A count of turns that never passes some cap, with many contests on it.
fn at_cap(
    results: &Results,
    space: &Space,
    measure: usize,
    loops: &[&str],
    confidence: Confidence,
) -> Result<Option<Finding>> {
    let description = results.description();
    let column = |statistic| column(results, measure, statistic);
    let (most, mean) = (column(Statistic::Max)?, column(Statistic::Mean)?);
    let (p90, p99) = (column(Statistic::Percentile(90))?, column(Statistic::Percentile(99))?);
    let cells = || (0..most.len()).filter(|&cell| most[cell] > 1.0);
    let holds = |cap: &Cap| cells().all(|cell| most[cell] <= cap.at(space, cell));
    let is_met = |cap: &Cap, cell: usize| p99[cell] == cap.at(space, cell);
    let cap = Cap::all(description, loops).find(|cap| holds(cap) && cells().any(|cell| is_met(cap, cell)));
    // A loop that always runs its full length has a length, not a cap.
    let Some(cap) = cap.filter(|_| cells().any(|cell| mean[cell] < most[cell])) else { return Ok(None) };

    let nearness = |cell: usize| (mean[cell] - 1.0) / (most[cell] - 1.0);
    let met = cells().filter(|&cell| is_met(&cap, cell));
    let Some(cell) = met.max_by(|&a, &b| nearness(a).total_cmp(&nearness(b))) else { return Ok(None) };
    let bars = results.histograms(&[cell])?.swap_remove(0).swap_remove(measure);
    let Some(last) = bars.last() else { return Ok(None) };
    let n = bars.iter().filter_map(|bar| bar.count).sum();
    let share = last.count.map_or(Estimate::Exact(last.probability), |count| Estimate::Rate { count, n });
    let often = cells().filter(|&cell| p90[cell] == cap.at(space, cell)).count();
    let name = &description.measures[measure].name;
    Ok(share.interval_at(confidence).is_some_and(|share| share.low >= LEAST).then(|| Finding {
        kind: FindingKind::Cap,
        size: last.probability * (often.max(1) as f64 / most.len() as f64).sqrt(),
        claim: format!(
            "Some contests run to the limit that {} puts on `{name}`.",
            cap.name.map_or("a loop".to_owned(), |name| format!("`{name}`"))
        ),
        figures: format!(
            "`{name}` reaches {} in {} of contests{}, so the limit shapes the result as well as the dice.{}",
            last.value,
            format::percent(last.probability),
            space.with(cell, &[]),
            how_often("A tenth or more reach the limit", often, space),
        ),
        evidence: Evidence::Measure { measure, cell },
    }))
}

/// A statistic of a measure in every cell; not a number where no contest reached it.
fn column(results: &Results, measure: usize, statistic: Statistic) -> Result<Vec<f32>> {
    let Description { metrics, grid, .. } = results.description();
    let mut values = vec![f32::NAN; grid.cells()];
    if let Some(metric) = metrics.iter().position(|one| (one.measure, one.statistic) == (measure, statistic))
    {
        results.each_estimate(metric, |cell, one| {
            values[cell] = one.map_or(f32::NAN, |one| one.value() as f32)
        })?;
    }
    Ok(values)
}

/// An outcome that says that the turns ran out.
fn timed_out(space: &Space, rates: &Readings, measure: usize) -> Option<Finding> {
    let often = (0..space.grid.cells()).filter(|&cell| rates[cell].is_at_least(LEAST));
    let cell = often.clone().max_by(|&a, &b| rates[a].value.total_cmp(&rates[b].value))?;
    let count = often.count();
    Some(Finding {
        kind: FindingKind::Cap,
        size: rates[cell].value * (count as f64 / space.grid.cells() as f64).sqrt(),
        claim: "Some contests run out of turns before they are decided.".to_owned(),
        figures: format!(
            "`{}` is {}{}.{}",
            rates.name,
            rates.show(cell),
            space.with(cell, &[]),
            how_often("It is 5% or more", count, space),
        ),
        evidence: Evidence::Measure { measure, cell },
    })
}

fn how_often(what: &str, cells: usize, space: &Space) -> String {
    match space.grid.cells() {
        all if all == 1 || cells == 0 => String::new(),
        all => format!(" {what} in {} situations.", so_many(cells, all)),
    }
}

/// A number that may stop a loop.
struct Cap<'a> {
    /// `None` for a literal.
    name: Option<&'a str>,
    /// Its value, unless it is an axis.
    value: Option<f64>,
    axis: Option<usize>,
}

impl<'a> Cap<'a> {
    fn all(description: &'a Description, loops: &[&str]) -> impl Iterator<Item = Self> {
        let parameters = (description.parameters.iter())
            .filter(|parameter| loops.contains(&&*parameter.name) || has_word(&parameter.name, &CAPS))
            .map(|parameter| Self {
                name: Some(&parameter.name),
                value: parameter.value.as_ref().and_then(Value::number),
                axis: description.grid.axis_named(&parameter.name),
            });
        let literals = loops.iter().filter_map(|word| word.replace('_', "").parse::<u32>().ok());
        parameters.chain(literals.map(|value| Self { name: None, value: Some(value.into()), axis: None }))
    }

    /// Not a number if the tables do not say.
    fn at(&self, space: &Space, cell: usize) -> f32 {
        let on_axis = |axis: usize| space.grid.axes[axis].value(space.grid.position(cell, axis)).number();
        self.axis.map_or(self.value, on_axis).map_or(f32::NAN, |value| value as f32)
    }
}

/// The names and numbers on the lines that start or leave a loop.
fn loop_words(description: &Description) -> Vec<&str> {
    let lines = description.rules.iter().flat_map(|file| file.text.lines());
    let words = lines.map(|line| {
        let code = line.split('#').next().unwrap_or_default();
        code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect::<Vec<_>>()
    });
    words
        .filter(|words| words.iter().any(|word| matches!(*word, "while" | "for" | "break")))
        .flatten()
        .collect()
}

fn has_word(name: &str, words: &[&str]) -> bool {
    let name = name.to_lowercase();
    name.split('_').any(|part| words.contains(&part) || words.contains(&part.trim_end_matches('s')))
}
