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
use crate::value::Kind;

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
    let mut found = Vec::new();
    for (index, metric) in description.metrics.iter().enumerate().filter(|_| !loops.is_empty()) {
        let measure = &description.measures[metric.measure];
        if metric.statistic == Statistic::Max
            && measure.kind == Kind::Whole
            && has_word(&measure.name, &TURNS)
        {
            found.extend(at_cap(results, space, metric.measure, &loops, confidence)?);
        }
        let says_so =
            TIMED_OUT.iter().any(|word| metric.name.to_lowercase().replace(' ', "_").ends_with(word));
        if matches!(metric.statistic, Statistic::Rate(_)) && says_so {
            found.extend(timed_out(space, &Readings::of(results, index, confidence)?, metric.measure));
        }
    }
    // A count of turns names the cap, so it is the better of two that say the same.
    let weight = |finding: &Finding| finding.size + if finding.claim.contains("cap of") { 0.01 } else { 0.0 };
    Ok(found.into_iter().max_by(|a, b| weight(a).total_cmp(&weight(b))))
}

/// A count of turns whose greatest value is a cap, with many contests on it.
fn at_cap(
    results: &Results,
    space: &Space,
    measure: usize,
    loops: &[&str],
    confidence: Confidence,
) -> Result<Option<Finding>> {
    let description = results.description();
    let column = |statistic| {
        let metrics = &description.metrics;
        let metric =
            metrics.iter().position(|metric| (metric.measure, metric.statistic) == (measure, statistic));
        let mut values = Vec::with_capacity(space.grid.cells());
        let keep =
            |_, estimate: Option<Estimate>| values.push(estimate.map_or(f32::NAN, |one| one.value() as f32));
        metric.map_or(Ok(()), |metric| results.each_estimate(metric, keep)).map(|()| values)
    };
    let (most, p99, mean) =
        (column(Statistic::Max)?, column(Statistic::Percentile(99))?, column(Statistic::Mean)?);
    let caps = Caps::of(description, loops);
    let varies = |cell: usize| mean[cell] < most[cell];
    let capped: Vec<usize> = (0..most.len())
        .filter(|&cell| {
            most[cell] > 1.0 && p99[cell] == most[cell] && caps.named(cell, most[cell].into()).is_some()
        })
        .collect();
    // A loop that always runs its full length has a length, not a cap.
    if !(0..most.len()).any(varies) {
        return Ok(None);
    }
    let nearness = |cell: usize| (mean[cell] - 1.0) / (most[cell] - 1.0);
    let Some(&cell) = capped.iter().max_by(|&&a, &&b| nearness(a).total_cmp(&nearness(b))) else {
        return Ok(None);
    };
    let bars = results.histograms(&[cell])?.swap_remove(0).swap_remove(measure);
    let Some(last) = bars.last() else { return Ok(None) };
    let n = bars.iter().filter_map(|bar| bar.count).sum();
    let share = last.count.map_or(Estimate::Exact(last.probability), |count| Estimate::Rate { count, n });
    let is_sure = share.interval_at(confidence).is_some_and(|share| share.low >= LEAST);
    let name = &description.measures[measure].name;
    let cap = caps.named(cell, last.value).unwrap_or_default();
    Ok(is_sure.then(|| Finding {
        kind: FindingKind::Cap,
        size: last.probability * (capped.len() as f64 / most.len() as f64).sqrt(),
        claim: format!("Some contests end only because {name} reaches its cap of {}{cap}.", last.value),
        figures: format!(
            "{} of contests get that far{}, so the cap shapes the result as well as the dice.{}",
            format::percent(last.probability),
            space.with(cell, &[]),
            how_often("About 1% or more reach the cap", capped.len(), space),
        ),
        evidence: Evidence::Measure { measure, cell },
    }))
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
            "{} is {}{}.{}",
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
        1 => String::new(),
        all => format!(" {what} in {} situations.", so_many(cells, all)),
    }
}

/// The numbers that may stop a loop.
struct Caps<'a> {
    description: &'a Description,
    /// Each one's name, and its axis or else its value.
    parameters: Vec<(&'a str, Option<usize>, Option<f64>)>,
    literals: Vec<f64>,
}

impl<'a> Caps<'a> {
    fn of(description: &'a Description, loops: &[&str]) -> Self {
        let parameters = (description.parameters.iter())
            .filter(|parameter| loops.contains(&&*parameter.name) || has_word(&parameter.name, &CAPS))
            .map(|parameter| {
                let value = parameter.value.as_ref().and_then(|value| value.number());
                (&*parameter.name, description.grid.axis_named(&parameter.name), value)
            });
        let literals = loops.iter().filter_map(|word| word.replace('_', "").parse::<u32>().ok());
        Self { description, parameters: parameters.collect(), literals: literals.map(f64::from).collect() }
    }

    /// ` (max_turns)` if a parameter has this value in the cell, or nothing if a literal does.
    fn named(&self, cell: usize, turns: f64) -> Option<String> {
        let grid = &self.description.grid;
        let parameter = self.parameters.iter().find(|&&(_, axis, value)| {
            axis.map_or(value, |axis| grid.axes[axis].value(grid.position(cell, axis)).number())
                == Some(turns)
        });
        parameter
            .map(|(name, ..)| format!(" ({name})"))
            .or_else(|| self.literals.contains(&turns).then(String::new))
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
