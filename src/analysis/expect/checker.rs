//! Holding cells, one at a time and in any order, to all of a sweep's expectations.

use super::bounds::Bounds;
use super::observation::{IntervalKind, Observation};
use super::trend::Trend;
use super::{CellOutcome, Outcome, Standing, Verdict};
use crate::analysis::readings::confidence_with;
use crate::error::Result;
use crate::results::{Bar, Played, Results};
use crate::stats::{Confidence, Estimate, Metric, Statistic};
use crate::sweep::{Claim, Effort, Expectation, Grid, Sweep};

/// A cell that straddles a bound may be played for longer, and looked at again, this many times.
pub const FURTHER_LOOKS: usize = 3;
/// Histograms are read this many cells at a time.
const CELLS_AT_ONCE: usize = 2_048;

pub struct ExpectationChecker<'a> {
    pub(super) grid: &'a Grid,
    pub(super) metrics: &'a [Metric],
    expectations: &'a [Expectation],
    confidence: Confidence,
    checked: Vec<Checked>,
}

struct Checked {
    /// All but the pairs of a trend, which are tried when a standing is asked for.
    standing: Standing,
    test: Test,
}

enum Test {
    Bounds(Bounds),
    Trend(Trend),
}

impl Verdict {
    /// From a run's tables alone, so that a cell on a bound gets no more trials.
    pub fn all_of(results: &Results) -> Result<Vec<Self>> {
        let description = results.description();
        let (expectations, effort) = (&description.questions.expectations, description.method.effort);
        let mut checker =
            ExpectationChecker::new(&description.grid, &description.metrics, expectations, effort);
        let mut verdict = |index| {
            checker.read(index, results)?;
            let verdict = checker.verdict(index);
            checker.forget(index);
            Ok(verdict)
        };
        (0..expectations.len()).map(&mut verdict).collect()
    }
}

impl<'a> ExpectationChecker<'a> {
    pub fn of(sweep: &'a Sweep) -> Self {
        Self::new(sweep.grid(), sweep.metrics(), &sweep.questions().expectations, sweep.method.effort)
    }

    fn new(grid: &'a Grid, metrics: &'a [Metric], expectations: &'a [Expectation], effort: Effort) -> Self {
        let tests = |expectation: &Expectation| match expectation.claim {
            Claim::Within { .. } => expectation.cells.count(),
            Claim::RisesWith(axis) | Claim::FallsWith(axis) => {
                expectation.cells.count() * grid.axes[axis].count() / 2
            }
        };
        let checked = |expectation: &Expectation| {
            let scale = metrics[expectation.metric].scale;
            let test = match expectation.claim {
                Claim::Within { low, high } => Test::Bounds(Bounds { low, high, scale }),
                Claim::RisesWith(axis) => Test::Trend(Trend::new(grid, axis, true, scale)),
                Claim::FallsWith(axis) => Test::Trend(Trend::new(grid, axis, false, scale)),
            };
            Checked { standing: Standing::default(), test }
        };
        let tests = expectations.iter().map(tests).sum::<usize>() * (1 + FURTHER_LOOKS);
        let (confidence, checked) =
            (confidence_with(effort, tests), expectations.iter().map(checked).collect());
        Self { grid, metrics, expectations, confidence, checked }
    }

    /// Whether any expectation is about a cell.
    pub fn covers(&self, cell: usize) -> bool {
        self.about(cell).next().is_some()
    }

    /// Adds a cell as it was played. Each cell is added once.
    pub fn add(&mut self, played: &Played) {
        for index in self.about(played.cell) {
            let observation = self.observation(index, played);
            self.checked[index].add(played.cell, observation);
        }
    }

    /// How the expectation at `index` stands.
    pub fn standing(&mut self, index: usize) -> Standing {
        let Checked { standing, test } = &mut self.checked[index];
        let mut standing = standing.clone();
        if let Test::Trend(trend) = test {
            trend.test_cells(&mut standing);
        }
        standing
    }

    pub fn verdicts(mut self) -> Vec<Verdict> {
        (0..self.expectations.len()).map(|index| self.verdict(index)).collect()
    }

    fn verdict(&mut self, index: usize) -> Verdict {
        let standing = self.standing(index);
        Verdict::new(self, &self.expectations[index], &standing)
    }

    /// Lets go of the cells that a trend holds.
    fn forget(&mut self, index: usize) {
        if let Test::Trend(trend) = &mut self.checked[index].test {
            trend.forget();
        }
    }

    fn about(&self, cell: usize) -> impl Iterator<Item = usize> + use<'a> {
        let expectations = self.expectations;
        (0..expectations.len()).filter(move |&index| expectations[index].cells.contains(cell))
    }

    /// Whether a cell straddles a bound. A mean with no sound interval straddles every bound.
    pub fn is_open(&self, played: &Played) -> bool {
        self.about(played.cell).any(|index| match self.checked[index].test {
            Test::Bounds(bounds) => {
                let CellOutcome { observation, outcome, .. } =
                    bounds.test_cell(played.cell, self.observation(index, played));
                outcome == Outcome::OnTheBound || observation.is_some_and(Observation::is_rough)
            }
            Test::Trend(_) => false,
        })
    }

    fn observation(&self, index: usize, played: &Played) -> Option<Observation> {
        let metric = &self.metrics[self.expectations[index].metric];
        let bound = metric.bound().and_then(|bound| bound.estimate(&played.tally));
        let estimate = metric.estimate(&played.tally);
        let bars = match needs_histogram(estimate) {
            true => played.histograms().swap_remove(metric.measure),
            false => Vec::new(),
        };
        self.observation_of(metric, estimate, &bars, bound)
    }

    fn observation_of(
        &self,
        metric: &Metric,
        estimate: Option<Estimate>,
        bars: &[Bar],
        bound: Option<Estimate>,
    ) -> Option<Observation> {
        match metric.statistic {
            Statistic::Min | Statistic::Max if needs_histogram(estimate) => Observation::extreme(
                metric.statistic,
                bars,
                bound.map(|bound| bound.value()),
                self.confidence,
            ),
            _ if estimate.is_none() && !bars.is_empty() => Some(Observation::OPEN),
            _ => Some(Observation::of(estimate?, metric.statistic, bars, self.confidence)),
        }
    }

    /// Adds all the cells of one expectation from a run's tables.
    fn read(&mut self, index: usize, results: &Results) -> Result<()> {
        let (expectation, metrics) = (&self.expectations[index], self.metrics);
        let metric = &metrics[expectation.metric];
        let bound = metric.bound().and_then(|bound| metrics.iter().position(|other| *other == bound));
        let bounds = bound.map(|bound| results.estimates(bound)).transpose()?;
        let mut waiting = Vec::new();
        results.each_estimate(expectation.metric, |cell, estimate| match estimate {
            _ if !expectation.cells.contains(cell) => {}
            _ if needs_histogram(estimate) => waiting.push((cell, estimate)),
            _ => {
                let observation = self.observation_of(metric, estimate, &[], None);
                self.checked[index].add(cell, observation);
            }
        })?;
        for waiting in waiting.chunks(CELLS_AT_ONCE) {
            let cells: Vec<usize> = waiting.iter().map(|&(cell, _)| cell).collect();
            for (&(cell, estimate), bars) in waiting.iter().zip(results.histograms(&cells)?) {
                let bound = bounds.as_ref().and_then(|bounds| bounds[cell]);
                let observation = self.observation_of(metric, estimate, &bars[metric.measure], bound);
                self.checked[index].add(cell, observation);
            }
        }
        Ok(())
    }
}

/// Whether it is a simulated figure with no interval of its own, or has no value, perhaps for being left open.
fn needs_histogram(estimate: Option<Estimate>) -> bool {
    estimate.is_none_or(|estimate| matches!(estimate, Estimate::Seen { .. }))
}

impl Checked {
    fn add(&mut self, cell: usize, observation: Option<Observation>) {
        self.standing.count(observation);
        match (&mut self.test, observation) {
            (_, Some(Observation { kind: IntervalKind::Open, .. })) => {
                self.standing.add(CellOutcome { observation, ..CellOutcome::unreached(cell) });
            }
            (Test::Bounds(bounds), _) => self.standing.add(bounds.test_cell(cell, observation)),
            (Test::Trend(trend), Some(observation)) => trend.add(cell, observation),
            (Test::Trend(_), None) => self.standing.add(CellOutcome::unreached(cell)),
        }
    }
}
