//! What changed: between two runs, or between a sweep and its baseline.

mod baseline;
mod cause;
mod diff;
mod holm;
mod join;
mod json;
mod outline;
mod words;

use std::path::{Path, PathBuf};

pub use baseline::{Baseline, FORMAT, MAX_CELLS};
pub use cause::{Cause, Subject};
pub use diff::{Change, Diff, MetricDiff, Side};
pub use join::Reshaping;
pub use words::ChangeTable;

use crate::analysis::{Jury, Verdict};
use crate::error::{Error, Result};
use crate::results::Description;
use crate::run::{Player, Watch};
use crate::sweep::Sweep;

/// A sweep, held against its expectations and its baseline.
pub struct Check {
    pub verdicts: Vec<Verdict>,
    /// `None` if there was no baseline to read.
    pub diff: Option<Diff>,
    /// Why an earlier baseline could not be read, if it was accepted over all the same.
    pub replaced: Option<Error>,
    pub accepted: bool,
}

/// Where a sweep's baseline is kept: beside it.
pub fn baseline_path(sweep: &Sweep) -> PathBuf {
    let name = format!("{}.baseline.csv", sweep.name());
    sweep.path().map_or_else(|| PathBuf::from(&name), |path| path.with_file_name(&name))
}

impl Check {
    /// Fails, without playing, if there is nothing to check or the baseline would be too big.
    pub fn make_sure_of(sweep: &Sweep, accept: bool) -> Result<()> {
        let path = baseline_path(sweep);
        if accept || is_there(&path) {
            return Baseline::make_room(sweep);
        }
        if !sweep.questions().expectations.is_empty() {
            return Ok(());
        }
        let cause = format!(
            "there is nothing to check: {} has no expectations, and there is no baseline {}",
            sweep.source().name,
            path.display()
        );
        let error = sweep.questions().set_aside.iter().fold(Error::new(cause), Error::note);
        Err(error.remedy("add an [[expect]] to the sweep, or record its odds as a baseline with --accept"))
    }

    /// Plays the sweep. With `accept`, and only then, its odds replace the baseline.
    pub fn run(sweep: &Sweep, accept: bool, watch: Watch<'_>) -> Result<Self> {
        Self::make_sure_of(sweep, accept)?;
        let (path, player) = (baseline_path(sweep), Player::new(sweep)?);
        let (before, replaced) = match is_there(&path).then(|| Baseline::read(&path)).transpose() {
            Ok(before) => (before, None),
            Err(baseline::Unread::Damaged(error)) if accept => (None, Some(error)),
            Err(unread) => return Err(unread.into()),
        };
        if before.is_none() && !accept {
            let verdicts = Verdict::all_played(sweep, &player, watch)?;
            return Ok(Self { verdicts, diff: None, replaced, accepted: false });
        }
        let description = Description::of(sweep)?;
        let (mut now, mut jury) = (Baseline::begin(&description), Jury::of(sweep));
        player.stream(sweep, watch, |played| {
            // Further trials depend on how these came out, so they stay out of the baseline.
            played.iter().for_each(|played| now.add(sweep.metrics(), &played.tally));
            jury.hear_out(sweep, &player, played, watch)
        })?;
        let diff = |before| Diff::of(Side::Baseline(&before), Side::Baseline(&now), description);
        let diff = before.map(diff).transpose()?;
        if accept {
            now.write(&path)?;
        }
        Ok(Self { verdicts: jury.verdicts(), diff, replaced, accepted: accept })
    }

    pub fn passed(&self) -> bool {
        let is_as_recorded = self.accepted || self.diff.as_ref().is_none_or(|diff| !diff.is_changed());
        is_as_recorded && self.verdicts.iter().all(Verdict::holds)
    }
}

/// A broken link counts, so that it is reported and not taken for no baseline.
fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
