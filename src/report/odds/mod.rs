//! The odds of one situation, and of several rolls side by side.

mod bars;
mod rows;
mod side_by_side;

use indexmap::IndexMap;

pub use side_by_side::{Roll, SideBySide};

use self::bars::Section;
use crate::engine::Basis;
use crate::error::Result;
use crate::format;
use crate::results::{Bar, Played};
use crate::run::{Runner, Watch};
use crate::sweep::Sweep;

/// A sweep of one cell, played.
pub struct Odds {
    pub sweep: Sweep,
    pub played: Played,
    histograms: Vec<Vec<Bar>>,
}

impl Odds {
    pub fn play(sweep: Sweep, watch: Watch<'_>) -> Result<Self> {
        let played = Runner::new(sweep.clone())?.cells(&[0], watch)?.remove(0);
        Ok(Self { histograms: played.histograms(), sweep, played })
    }

    /// One for each measure.
    pub fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        let measures = self.sweep.contest().measures().iter().zip(&self.histograms);
        measures.enumerate().map(|(position, (measure, bars))| {
            let metrics = self.sweep.metrics().iter().filter(|metric| metric.measure == position);
            let figures =
                metrics.filter_map(|metric| Some((metric.statistic, metric.estimate(&self.played.tally)?)));
            Section { measure, bars, figures: figures.collect() }
        })
    }

    /// How the odds were got. `why_simulated` follows the word "Simulated".
    pub fn method(&self, why_simulated: &str) -> String {
        match self.played.tally.basis {
            Basis::Exact { unresolved: 0.0 } => "Exact odds.".to_owned(),
            Basis::Exact { unresolved } => {
                format!("Exact odds, but for a chance of {unresolved:.0e} that was left unfollowed.")
            }
            Basis::Simulated { trials } => {
                let (contests, seed) = (format::counted(trials, "contest"), self.sweep.method.seed);
                format!("Simulated{why_simulated}: {contests}, seed {seed}.")
            }
        }
    }
}

/// From each roll and its [`Odds::method`]: each method once, with its rolls unless it is that of all.
pub fn methods(each: &[(&str, String)]) -> Vec<String> {
    let mut rolls: IndexMap<&str, Vec<&str>> = IndexMap::new();
    each.iter().for_each(|(roll, method)| rolls.entry(method).or_default().push(roll));
    let line = |(method, own): (&&str, &Vec<&str>)| match rolls.len() {
        1 => (*method).to_owned(),
        _ => format!("{}: {method}", own.join("; ")),
    };
    rolls.iter().map(line).collect()
}
