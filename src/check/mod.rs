//! What changed: between two runs, or between a sweep and its baseline.

mod against_baseline;
mod baseline;
mod cause;
mod cell_odds;
mod change_lists;
mod comparison;
mod diff;
mod figure;
mod holm;
mod join;
mod json;
mod outline;
mod runs;
mod words;

pub use baseline::{Baseline, FORMAT, MAX_BYTES, MAX_CELLS, Unread};
pub use cause::{Cause, Subject};
pub use change_lists::ChangeList;
pub use diff::{CellShift, Change, Counts, Diff, DistributionDiff, MetricDiff};
pub use figure::Figure;
pub use join::Reshaping;
pub use runs::Runs;

use self::against_baseline::AgainstBaseline;
use self::cell_odds::CellOdds;
use self::outline::Outline;
use crate::analysis::{ExpectationChecker, Verdict};
use crate::error::Result;
use crate::results::Description;
use crate::run::{Runner, Watch};
use crate::sweep::Sweep;

/// A sweep, held against its expectations and its baseline.
pub struct Check {
    pub verdicts: Vec<Verdict>,
    /// `None` if there was no baseline.
    pub diff: Option<Diff>,
    pub accepted: bool,
}

impl Check {
    /// Plays the sweep; with no baseline, only the cells that its expectations are about.
    pub fn run(sweep: &Sweep, baseline: Option<&Baseline>, watch: Watch<'_>) -> Result<Self> {
        if baseline.is_none() {
            let verdicts = Runner::new(sweep.clone())?.verdicts(watch)?;
            return Ok(Self { verdicts, diff: None, accepted: false });
        }
        Baseline::make_room(sweep, false)?;
        Self::play(sweep, Description::of(sweep)?, baseline, None, watch)
    }

    /// Plays the sweep, and also gives its odds as the baseline that replaces this one.
    pub fn accept(sweep: &Sweep, baseline: Option<&Baseline>, watch: Watch<'_>) -> Result<(Self, Baseline)> {
        Baseline::make_room(sweep, true)?;
        let description = Description::of(sweep)?;
        let mut now = Baseline::begin(Outline::of(&description));
        Ok((Self::play(sweep, description, baseline, Some(&mut now), watch)?, now))
    }

    fn play(
        sweep: &Sweep,
        description: Description,
        before: Option<&Baseline>,
        mut now: Option<&mut Baseline>,
        watch: Watch<'_>,
    ) -> Result<Self> {
        let mut against = before.map(|before| AgainstBaseline::new(before, description));
        let (runner, mut checker) = (Runner::new(sweep.clone())?, ExpectationChecker::of(sweep));
        runner.stream(watch, |played| {
            // Further trials depend on how these came out, so they stay out of the baseline.
            for played in &played[..] {
                let odds = CellOdds::of(sweep.metrics(), &played.tally);
                against.iter_mut().for_each(|against| against.add(played.cell, &odds));
                now.iter_mut().for_each(|now| now.add(sweep.metrics(), &odds));
            }
            runner.decide(&mut checker, played, watch)
        })?;
        let diff = against.map(AgainstBaseline::finish);
        Ok(Self { verdicts: checker.verdicts(), diff, accepted: now.is_some() })
    }

    pub fn passed(&self) -> bool {
        let is_as_recorded = self.accepted || self.diff.as_ref().is_none_or(|diff| !diff.is_changed());
        is_as_recorded && self.verdicts.iter().all(Verdict::holds)
    }
}
