//! Hearing cells one at a time, in any order, against all of a sweep's expectations.

use std::collections::BTreeMap;

use super::bounds::Bounds;
use super::sight::{Footing, Sight};
use super::trend::Trend;
use super::{Outcome, Standing, Verdict, Witness};
use crate::analysis::readings::confidence_with;
use crate::engine::Basis;
use crate::error::Result;
use crate::results::{Bar, Played, Results};
use crate::run::{Player, Progress, Watch};
use crate::stats::{Confidence, Estimate, Metric, Statistic};
use crate::sweep::{Claim, Effort, Expectation, Grid, MAX_TRIALS, Sweep};

/// A cell that straddles a bound is played this many times as long,
const GROWTH: u64 = 4;
/// up to this many times over, which makes 64 times its trials.
const FURTHER_LOOKS: usize = 3;
/// Cells are played, and histograms read, this many at a time.
const CELLS_AT_ONCE: usize = 2_048;

pub struct Jury<'a> {
    pub(super) grid: &'a Grid,
    pub(super) metrics: &'a [Metric],
    expectations: &'a [Expectation],
    confidence: Confidence,
    hearings: Vec<Hearing>,
}

struct Hearing {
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
        let mut jury = Jury::new(&description.grid, &description.metrics, expectations, effort);
        let mut verdict = |index| {
            jury.read(index, results)?;
            let verdict = jury.verdict(index);
            jury.forget(index);
            Ok(verdict)
        };
        (0..expectations.len()).map(&mut verdict).collect()
    }

    /// Plays the cells that some expectation covers, and gives more trials to those on a bound.
    pub fn all_played(sweep: &Sweep, player: &Player, watch: Watch<'_>) -> Result<Vec<Self>> {
        let mut jury = Jury::of(sweep);
        let cells: Vec<usize> = (0..sweep.grid().cells()).filter(|&cell| jury.covers(cell)).collect();
        for (i, some) in cells.chunks(CELLS_AT_ONCE).enumerate() {
            let relay = |progress: Progress| {
                let cells_done = (i * CELLS_AT_ONCE) as f64 + progress.cells_done;
                watch.progress.inspect(|show| show(Progress { cells_done, cells: cells.len(), ..progress }));
            };
            let played = player.cells(sweep, some, Watch { progress: Some(&relay), ..watch })?;
            jury.hear_out(sweep, player, played, watch)?;
        }
        Ok(jury.verdicts())
    }
}

impl<'a> Jury<'a> {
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
        let hearing = |expectation: &Expectation| {
            let scale = metrics[expectation.metric].scale;
            let test = match expectation.claim {
                Claim::Within { low, high } => Test::Bounds(Bounds { low, high, scale }),
                Claim::RisesWith(axis) => Test::Trend(Trend::new(grid, axis, true, scale)),
                Claim::FallsWith(axis) => Test::Trend(Trend::new(grid, axis, false, scale)),
            };
            Hearing { standing: Standing::default(), test }
        };
        let tests = expectations.iter().map(tests).sum::<usize>() * (1 + FURTHER_LOOKS);
        let (confidence, hearings) =
            (confidence_with(effort, tests), expectations.iter().map(hearing).collect());
        Self { grid, metrics, expectations, confidence, hearings }
    }

    /// Whether any expectation is about a cell.
    pub fn covers(&self, cell: usize) -> bool {
        self.about(cell).next().is_some()
    }

    /// Hears a cell as it was played. Each cell is heard once.
    pub fn hear(&mut self, played: &Played) {
        for index in self.about(played.cell) {
            let sight = self.sight(index, played);
            self.hearings[index].hear(played.cell, sight);
        }
    }

    /// Hears cells of `sweep`, each once it has had the trials that it takes to settle it.
    pub fn hear_out(
        &mut self,
        sweep: &Sweep,
        player: &Player,
        mut waiting: Vec<Played>,
        watch: Watch<'_>,
    ) -> Result<()> {
        for _ in 0..FURTHER_LOOKS {
            let mut by_trials: BTreeMap<u64, Vec<Played>> = BTreeMap::new();
            for played in waiting.drain(..) {
                match played.tally.basis {
                    Basis::Simulated { trials } if self.is_open(&played) => {
                        by_trials.entry(trials).or_default().push(played);
                    }
                    _ => self.hear(&played),
                }
            }
            for (trials, open) in by_trials {
                let mut longer = sweep.clone();
                longer.method.effort = Effort::Trials((trials * GROWTH).min(MAX_TRIALS));
                waiting.extend(player.more(&longer, open, Watch { progress: None, ..watch })?);
            }
        }
        waiting.iter().for_each(|played| self.hear(played));
        Ok(())
    }

    /// How the expectation at `index` stands.
    pub fn standing(&mut self, index: usize) -> Standing {
        let Hearing { standing, test } = &mut self.hearings[index];
        let mut standing = standing.clone();
        if let Test::Trend(trend) = test {
            trend.try_cells(&mut standing);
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
        if let Test::Trend(trend) = &mut self.hearings[index].test {
            trend.forget();
        }
    }

    fn about(&self, cell: usize) -> impl Iterator<Item = usize> + use<'a> {
        let expectations = self.expectations;
        (0..expectations.len()).filter(move |&index| expectations[index].cells.contains(cell))
    }

    /// Whether a cell straddles a bound. A mean with no sound interval straddles every bound.
    fn is_open(&self, played: &Played) -> bool {
        self.about(played.cell).any(|index| match self.hearings[index].test {
            Test::Bounds(bounds) => {
                let Witness { sight, outcome, .. } = bounds.try_cell(played.cell, self.sight(index, played));
                outcome == Outcome::OnTheBound || sight.is_some_and(Sight::is_rough)
            }
            Test::Trend(_) => false,
        })
    }

    fn sight(&self, index: usize, played: &Played) -> Option<Sight> {
        let metric = &self.metrics[self.expectations[index].metric];
        let bound = metric.bound().and_then(|bound| bound.estimate(&played.tally));
        let estimate = metric.estimate(&played.tally);
        let bars = match needs_histogram(estimate) {
            true => played.histograms().swap_remove(metric.measure),
            false => Vec::new(),
        };
        self.sight_of(metric, estimate, &bars, bound)
    }

    fn sight_of(
        &self,
        metric: &Metric,
        estimate: Option<Estimate>,
        bars: &[Bar],
        bound: Option<Estimate>,
    ) -> Option<Sight> {
        match metric.statistic {
            Statistic::Min | Statistic::Max if needs_histogram(estimate) => {
                Sight::extreme(metric.statistic, bars, bound.map(|bound| bound.value()), self.confidence)
            }
            _ if estimate.is_none() && !bars.is_empty() => Some(Sight::OPEN),
            _ => Some(Sight::of(estimate?, metric.statistic, bars, self.confidence)),
        }
    }

    /// Hears all the cells of one expectation from a run's tables.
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
                let sight = self.sight_of(metric, estimate, &[], None);
                self.hearings[index].hear(cell, sight);
            }
        })?;
        for waiting in waiting.chunks(CELLS_AT_ONCE) {
            let cells: Vec<usize> = waiting.iter().map(|&(cell, _)| cell).collect();
            for (&(cell, estimate), bars) in waiting.iter().zip(results.histograms(&cells)?) {
                let bound = bounds.as_ref().and_then(|bounds| bounds[cell]);
                let sight = self.sight_of(metric, estimate, &bars[metric.measure], bound);
                self.hearings[index].hear(cell, sight);
            }
        }
        Ok(())
    }
}

/// Whether it is a simulated figure with no interval of its own, or has no value, perhaps for being left open.
fn needs_histogram(estimate: Option<Estimate>) -> bool {
    estimate.is_none_or(|estimate| matches!(estimate, Estimate::Seen { .. }))
}

impl Hearing {
    fn hear(&mut self, cell: usize, sight: Option<Sight>) {
        self.standing.count(sight);
        match (&mut self.test, sight) {
            (_, Some(Sight { footing: Footing::Open, .. })) => {
                self.standing.add(Witness { sight, ..Witness::unreached(cell) });
            }
            (Test::Bounds(bounds), _) => self.standing.add(bounds.try_cell(cell, sight)),
            (Test::Trend(trend), Some(sight)) => trend.hear(cell, sight),
            (Test::Trend(_), None) => self.standing.add(Witness::unreached(cell)),
        }
    }
}
