//! Holding cells, one at a time and in any order, to all of a sweep's expectations.

use super::bounds::Bounds;
use super::groups::{Groups, OpenGroup};
use super::observation::{IntervalKind, Observation};
use super::trend::Trend;
use super::{CellOutcome, Standing, Verdict};
use crate::analysis::readings::confidence_with;
use crate::engine::Basis;
use crate::error::Result;
use crate::results::{Bar, Description, Played, Results};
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
    /// If it is about averages, its cells go here, and are tried when a standing is asked for.
    groups: Option<Groups>,
}

#[derive(Clone)]
enum Test {
    Bounds(Bounds),
    Trend(Trend),
}

impl Verdict {
    /// From a run's tables alone, so that a cell on a bound gets no more trials.
    pub fn all_of(results: &Results) -> Result<Vec<Self>> {
        Self::worded(results, results.description())
    }

    /// In the words of `description`, which is that of the results or the same for readers.
    pub fn worded(results: &Results, description: &Description) -> Result<Vec<Self>> {
        let mut metrics = description.metrics.clone();
        metrics.iter_mut().for_each(|metric| metric.name = description.metric_in_a_sentence(metric));
        let (expectations, effort) = (&description.questions.expectations, description.method.effort);
        let mut checker = ExpectationChecker::new(&description.grid, &metrics, expectations, effort);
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
            let groups = (!expectation.average_over.is_empty()).then(Groups::default);
            Checked { standing: Standing::default(), test, groups }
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
            self.add_to(index, played);
        }
    }

    /// Adds a cell to one expectation. The cells of an [`OpenGroup`] are added again in this way.
    pub fn add_to(&mut self, index: usize, played: &Played) {
        let trials = if let Basis::Simulated { trials } = played.tally.basis { trials } else { 0 };
        self.record(index, played.cell, self.observation(index, played), trials);
    }

    fn record(&mut self, index: usize, cell: usize, observation: Option<Observation>, trials: u64) {
        let Checked { standing, test, groups } = &mut self.checked[index];
        match groups {
            Some(groups) => groups.add(self.grid, &self.expectations[index], cell, observation, trials),
            None => test.add(standing, cell, observation),
        }
    }

    /// The groups, completed since the last call, whose averages straddle a bound and are due another look.
    pub fn take_open_groups(&mut self) -> Vec<OpenGroup> {
        let mut all = Vec::new();
        for (expectation, checked) in self.checked.iter_mut().enumerate() {
            if let Checked { test: Test::Bounds(bounds), groups: Some(groups), .. } = checked {
                for (group, trials) in groups.take_open(|average| bounds.are_straddled_by(average)) {
                    let cells = self.expectations[expectation].members(self.grid, group).collect();
                    all.push(OpenGroup { expectation, cells, trials });
                }
            }
        }
        all
    }

    /// How the expectation at `index` stands.
    pub fn standing(&mut self, index: usize) -> Standing {
        let Checked { standing, test, groups } = &mut self.checked[index];
        let mut standing = standing.clone();
        let mut with_averages = groups.as_ref().map(|groups| {
            let mut test = test.clone();
            groups.averages().for_each(|(group, average)| test.add(&mut standing, group, average));
            test
        });
        let test = with_averages.as_mut().unwrap_or(test);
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

    /// Whether a cell straddles a bound that it must keep to by itself.
    pub fn is_open(&self, played: &Played) -> bool {
        self.about(played.cell).any(|index| match self.checked[index] {
            Checked { test: Test::Bounds(bounds), groups: None, .. } => {
                bounds.are_straddled_by(self.observation(index, played))
            }
            _ => false,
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
        let bound = metric.bound().and_then(|bound| {
            metrics
                .iter()
                .position(|other| (other.measure, other.statistic) == (bound.measure, bound.statistic))
        });
        let bounds = bound.map(|bound| results.estimates(bound)).transpose()?;
        let mut waiting = Vec::new();
        results.each_estimate(expectation.metric, |cell, estimate| match estimate {
            _ if !expectation.cells.contains(cell) => {}
            _ if needs_histogram(estimate) => waiting.push((cell, estimate)),
            _ => {
                let observation = self.observation_of(metric, estimate, &[], None);
                self.record(index, cell, observation, 0);
            }
        })?;
        for waiting in waiting.chunks(CELLS_AT_ONCE) {
            let cells: Vec<usize> = waiting.iter().map(|&(cell, _)| cell).collect();
            for (&(cell, estimate), bars) in waiting.iter().zip(results.histograms(&cells)?) {
                let bound = bounds.as_ref().and_then(|bounds| bounds[cell]);
                let observation = self.observation_of(metric, estimate, &bars[metric.measure], bound);
                self.record(index, cell, observation, 0);
            }
        }
        Ok(())
    }
}

/// Whether it is a simulated figure with no interval of its own, or has no value, perhaps for being left open.
fn needs_histogram(estimate: Option<Estimate>) -> bool {
    estimate.is_none_or(|estimate| matches!(estimate, Estimate::Seen { .. }))
}

impl Test {
    fn add(&mut self, standing: &mut Standing, cell: usize, observation: Option<Observation>) {
        standing.count(observation);
        match (self, observation) {
            (_, Some(Observation { kind: IntervalKind::Open, .. })) => {
                standing.add(CellOutcome { observation, ..CellOutcome::unreached(cell) });
            }
            (Self::Bounds(bounds), _) => standing.add(bounds.test_cell(cell, observation)),
            (Self::Trend(trend), Some(observation)) => trend.add(cell, observation),
            (Self::Trend(_), None) => standing.add(CellOutcome::unreached(cell)),
        }
    }
}
