//! Verdicts on a sweep's expectations. An expectation fails only beyond sampling error, and all
//! of a sweep's expectations together fail by chance at most once in a hundred runs.

mod bounds;
mod checker;
mod flip;
mod groups;
mod observation;
mod trend;
mod verdict;

use serde::Serialize;

pub use checker::{ExpectationChecker, FURTHER_LOOKS};
pub use flip::Flip;
pub use verdict::{Example, Verdict};

use self::observation::Observation;

/// From the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Fails,
    /// It holds, but sampling error reaches across the bound.
    OnTheBound,
    Holds,
}

/// How an expectation stands on the cells added so far. More cells can only make it worse. Where it is
/// about averages, a cell here is a whole group.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    pub cells: usize,
    pub failing: usize,
    pub on_the_bound: usize,
    /// The cells whose mean has no sound interval.
    pub rough: usize,
    /// By how much the worst failing cell misses: for a rate outright, and for any other metric as
    /// a share of its size. It is above 0 just when the expectation fails.
    pub miss: f64,
    /// The part of `miss` that more trials would not take away.
    pub sure_miss: f64,
    /// The worst first.
    worst: Vec<CellOutcome>,
}

/// One cell, held against a claim.
#[derive(Clone, Copy, Debug)]
struct CellOutcome {
    cell: usize,
    /// `None` if no contest reached the measure.
    observation: Option<Observation>,
    /// For a trend, the earlier cell that it is held against, and that cell's value.
    earlier: Option<(usize, f64)>,
    outcome: Outcome,
    /// The room that it has, on the metric's scale; below 0 on the wrong side.
    margin: f64,
    /// The margin at the kindest that sampling error allows.
    kindest_margin: f64,
    /// What margins are a share of, where metrics of several scales are weighed together.
    size: f64,
}

impl Outcome {
    pub fn holds(self) -> bool {
        self != Self::Fails
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Fails => "fails",
            Self::OnTheBound => "on the bound",
            Self::Holds => "holds",
        }
    }
}

impl CellOutcome {
    fn unreached(cell: usize) -> Self {
        let (margin, kindest_margin) = (f64::NEG_INFINITY, 0.0);
        Self {
            cell,
            observation: None,
            earlier: None,
            outcome: Outcome::Fails,
            margin,
            kindest_margin,
            size: 1.0,
        }
    }

    fn is_worse_than(&self, other: &Self) -> bool {
        (self.outcome, self.margin, self.cell) < (other.outcome, other.margin, other.cell)
    }
}

impl Standing {
    const MOST_EXAMPLES: usize = 5;

    pub fn outcome(&self) -> Outcome {
        self.worst.first().map_or(Outcome::Holds, |worst| worst.outcome)
    }

    /// The least room that any cell has within bounds, in the terms of `miss`. A trend has none,
    /// since it may be flat.
    pub fn room(&self) -> Option<f64> {
        let worst = self.worst.first().filter(|worst| worst.earlier.is_none())?;
        Some(worst.margin / worst.size)
    }

    /// The cells that show it at its worst.
    pub fn worst_cells(&self) -> impl Iterator<Item = usize> {
        let worst = self.worst.first();
        worst
            .into_iter()
            .flat_map(|worst| worst.earlier.map(|(cell, _)| cell).into_iter().chain([worst.cell]))
    }

    fn count(&mut self, observation: Option<Observation>) {
        self.cells += 1;
        self.rough += usize::from(observation.is_some_and(Observation::is_rough));
    }

    fn add(&mut self, tested: CellOutcome) {
        match tested.outcome {
            Outcome::Fails => {
                let miss = if tested.margin.is_finite() { -tested.margin / tested.size } else { 1.0 };
                self.failing += 1;
                self.miss = self.miss.max(miss).max(f64::MIN_POSITIVE);
                self.sure_miss = self.sure_miss.max(-tested.kindest_margin / tested.size);
            }
            Outcome::OnTheBound => self.on_the_bound += 1,
            Outcome::Holds => {}
        }
        let place = self.worst.partition_point(|kept| kept.is_worse_than(&tested));
        if place < Self::MOST_EXAMPLES {
            self.worst.truncate(Self::MOST_EXAMPLES - 1);
            self.worst.insert(place, tested);
        }
    }
}
