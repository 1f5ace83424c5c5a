//! A verdict, in figures and in words.

use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::bounds::Bounds;
use super::observation::IntervalKind;
use super::{CellOutcome, ExpectationChecker, Outcome, Standing};
use crate::analysis::axes_json;
use crate::analysis::wording::averaged;
use crate::format::{Scale, count, counted};
use crate::stats::Metric;
use crate::sweep::{Claim, Expectation, Grid};
use crate::value::on_paper;

#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    pub name: String,
    pub metric: String,
    pub outcome: Outcome,
    /// `outcome_disrupted is between 5% and 60% where range = 1 mi`
    pub claim: String,
    /// `fails in 3 of 60 cells`
    pub summary: String,
    /// If there are any such axes, the counts and the worst cells are of averages over them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub average_over: Vec<String>,
    pub cells: usize,
    pub failing: usize,
    pub on_the_bound: usize,
    /// The cells whose mean rests on too few rare events for a sound interval.
    pub rough: usize,
    /// The worst cell's.
    pub margin: Option<f64>,
    /// The worst first. If it fails, only failing cells are among them.
    pub worst: Vec<Example>,
    #[serde(skip)]
    pub scale: Scale,
}

/// One of a verdict's worst cells.
#[derive(Clone, Debug, Serialize)]
pub struct Example {
    pub cell: usize,
    pub axes: Map<String, Json>,
    /// `None` if no contest reached the measure.
    pub value: Option<f64>,
    /// How far it lies within the bounds, or has moved the expected way; below 0 on the wrong side.
    pub margin: Option<f64>,
    pub outcome: Outcome,
    /// `4.2 points too high`, `down from 32.3% at sides = 4`
    pub remark: String,
    /// `skill = 14, range = 1 mi`
    #[serde(skip)]
    pub place: String,
}

impl Verdict {
    pub(super) fn new(checker: &ExpectationChecker, expectation: &Expectation, standing: &Standing) -> Self {
        let (grid, metric) = (checker.grid, &checker.metrics[expectation.metric]);
        let outcome = standing.outcome();
        let shown = standing.worst.iter().filter(|tested| tested.outcome == outcome);
        let worst: Vec<Example> =
            shown.map(|tested| Example::new(tested, grid, metric.scale, expectation)).collect();
        Self {
            name: expectation.name.clone(),
            metric: metric.name.clone(),
            outcome,
            claim: claim(expectation, grid, metric),
            summary: summary(standing, expectation, worst.first()),
            average_over: expectation.average_over.names(grid).map(str::to_owned).collect(),
            cells: standing.cells,
            failing: standing.failing,
            on_the_bound: standing.on_the_bound,
            rough: standing.rough,
            margin: worst.first().and_then(|worst| worst.margin),
            worst,
            scale: metric.scale,
        }
    }

    pub fn holds(&self) -> bool {
        self.outcome.holds()
    }

    /// What a reader should know of a verdict on rough means.
    pub fn caution(&self) -> Option<String> {
        (self.rough > 0).then(|| {
            format!(
                "In {}, {} rests on too few rare events to be sure of.",
                counted(self.rough, what_is_judged(!self.average_over.is_empty())),
                self.metric
            )
        })
    }

    /// `62.5%`
    pub fn show(&self, example: &Example) -> String {
        example.value.map_or("none".to_owned(), |value| self.scale.show(value))
    }
}

impl Example {
    fn new(tested: &CellOutcome, grid: &Grid, scale: Scale, expectation: &Expectation) -> Self {
        let Expectation { claim, ref average_over, .. } = *expectation;
        let value = tested
            .observation
            .filter(|observation| observation.kind != IntervalKind::Open)
            .map(|observation| observation.value);
        let remark = match (value, claim, tested.earlier) {
            (None, ..) if tested.observation.is_some() => {
                "not known: contests too unlikely to follow could move it by any amount".to_owned()
            }
            (None, ..) if !average_over.is_empty() => {
                "in some cell of it, no contest reached the measure".to_owned()
            }
            (None, ..) => "no contest reached the measure".to_owned(),
            (Some(value), Claim::Within { low, high }, _) => {
                against_bounds(tested, Bounds { low, high, scale }, value)
            }
            (Some(value), Claim::RisesWith(axis) | Claim::FallsWith(axis), earlier) => {
                let (cell, before) = earlier.unwrap_or((tested.cell, value));
                let (name, at) = (&grid.axes[axis].name, grid.axes[axis].text(grid.position(cell, axis)));
                let way = match tested.margin {
                    0.0 => "level with",
                    ..0.0 if tested.outcome.holds() => "within sampling error of",
                    _ if value > before => "up from",
                    _ => "down from",
                };
                format!("{way} {} at {name} = {at}", scale.show(before))
            }
        };
        let mut axes = axes_json(grid, tested.cell);
        axes.retain(|name, _| average_over.names(grid).all(|averaged| averaged != name));
        let shown = (0..grid.axes.len()).filter(|axis| !average_over.0.contains(axis));
        let setting = |axis: usize| {
            format!("{} = {}", grid.axes[axis].name, grid.axes[axis].text(grid.position(tested.cell, axis)))
        };
        Self {
            cell: tested.cell,
            axes,
            value,
            margin: Some(tested.margin).filter(|margin| margin.is_finite()),
            outcome: tested.outcome,
            remark,
            place: shown.map(setting).collect::<Vec<_>>().join(", "),
        }
    }
}

fn against_bounds(tested: &CellOutcome, bounds: Bounds, value: f64) -> String {
    let gap = bounds.scale.show_change(tested.margin.abs());
    let gap = gap.trim_start_matches('+');
    let kind = tested.observation.map(|observation| observation.kind);
    if let Some(IntervalKind::Extreme { bound }) = kind
        && tested.outcome == Outcome::Fails
    {
        let (way, edge) = if bound < value { ("down", "least") } else { ("up", "most") };
        match (bound.is_finite(), bounds.admit(value), bounds.is_under(value) == (bound < value)) {
            (_, false, true) => {}
            _ if bound == value => {}
            (true, ..) => {
                let bound = bounds.scale.show(bound);
                return format!("is only the {edge} that was met: the rules may allow {way} to {bound}");
            }
            (false, ..) => return format!("is only the {edge} that was met: the rules show no bound"),
        }
    }
    match tested.outcome {
        Outcome::Fails if bounds.is_under(value) => format!("{gap} too low"),
        Outcome::Fails => format!("{gap} too high"),
        Outcome::OnTheBound if tested.observation.is_some_and(|observation| observation.is_exact) => {
            "too near the bound to tell, for a chance that was left unfollowed".to_owned()
        }
        Outcome::OnTheBound => "within sampling error of the bound".to_owned(),
        Outcome::Holds if tested.margin == 0.0 => "nothing to spare".to_owned(),
        Outcome::Holds => format!("{gap} to spare"),
    }
}

fn claim(expectation: &Expectation, grid: &Grid, metric: &Metric) -> String {
    // A bound is shown as it was written, not rounded as a result is.
    let show = |bound: f64| match metric.scale {
        Scale::Rate => format!("{}%", on_paper(bound * 100.0)),
        Scale::Number => on_paper(bound).to_string(),
        Scale::Miles => metric.scale.show(bound),
    };
    let claim = match expectation.claim {
        Claim::Within { low: Some(low), high: Some(high) } => {
            format!("is between {} and {}", show(low), show(high))
        }
        Claim::Within { low: Some(low), .. } => format!("is at least {}", show(low)),
        Claim::Within { high, .. } => format!("is at most {}", show(high.unwrap_or(f64::INFINITY))),
        Claim::RisesWith(axis) => format!("rises with {}", grid.axes[axis].name),
        Claim::FallsWith(axis) => format!("falls with {}", grid.axes[axis].name),
    };
    let averaged = averaged(grid, &expectation.average_over).replace('`', "");
    match expectation.scope.as_str() {
        "" => format!("{}{averaged} {claim}", metric.name),
        scope => format!("{}{averaged} {claim} where {scope}", metric.name),
    }
}

fn what_is_judged(is_averaged: bool) -> &'static str {
    if is_averaged { "average" } else { "cell" }
}

fn summary(standing: &Standing, expectation: &Expectation, worst: Option<&Example>) -> String {
    let (claim, noun) = (expectation.claim, what_is_judged(!expectation.average_over.is_empty()));
    let within = |some: usize| match standing.cells {
        1 => String::new(),
        all if some == all => format!(" in all {}", counted(all, noun)),
        all => format!(" in {} of {}", count(some), counted(all, noun)),
    };
    match (standing.outcome(), claim, worst) {
        (Outcome::Fails, ..) => format!("fails{}", within(standing.failing)),
        (Outcome::OnTheBound, ..) => format!("holds, on the bound{}", within(standing.on_the_bound)),
        (Outcome::Holds, Claim::Within { .. }, Some(worst)) => {
            format!("holds{}, with {}", within(standing.cells), worst.remark)
        }
        (Outcome::Holds, ..) => format!("holds{}", within(standing.cells)),
    }
}
