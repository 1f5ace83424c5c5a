//! Work on the whole grid: the verdicts and the downloads.

use std::sync::Arc;

use super::changes;
use super::edited::Edited;
use super::slice::Slice;
use crate::analysis::Verdict;
use crate::error::{Error, Result};
use crate::format;
use crate::results::Results;
use crate::run::{self, Watch, lock};

const MOST_CELLS: usize = 100_000;
/// The histograms of a whole grid may have this many bars, which is about 200 MB.
const MOST_BINS: usize = 8 << 20;
const VERDICT_BYTES: usize = 4 << 10;

/// The verdicts, if they need no playing.
pub fn known_verdicts(edited: &Edited) -> Option<Arc<Vec<Verdict>>> {
    if edited.sweep.questions().expectations.is_empty() {
        return Some(Arc::default());
    }
    lock(&edited.version.verdicts).get(&edited.sweep.changes_key())
}

/// As `check` gives them.
pub fn verdicts(edited: &Edited, watch: Watch<'_>) -> Result<Arc<Vec<Verdict>>> {
    let Edited { version, sweep, .. } = edited;
    let covered = sweep.questions().expectations.iter().map(|expectation| expectation.cells.count()).max();
    refuse_past_limit("an expectation covers", covered.unwrap_or_default())
        .map_err(|error| error.remedy("use `oddsmith check`"))?;
    let verdicts = Arc::new(version.runner.with_sweep(sweep.clone()).verdicts(watch)?);
    let bytes = verdicts.len() * VERDICT_BYTES;
    Ok(lock(&version.verdicts).keep(sweep.changes_key(), verdicts, bytes))
}

/// Every cell, in memory.
pub fn results(slice: &Slice, watch: Watch<'_>) -> Result<Results> {
    let (version, sweep) = (&slice.edited.version, &slice.exported()?);
    let use_run = |error: Error| error.remedy(format!("use `{}`", changes::command(sweep)));
    refuse_past_limit("the sweep has", sweep.grid().cells()).map_err(use_run)?;
    let (mut played, mut bins) = (Vec::new(), 0);
    version.runner.with_sweep(sweep.clone()).stream(watch, |more| {
        bins += more.iter().map(|played| run::bins(&played.tally)).sum::<usize>();
        played.extend(more);
        if bins > MOST_BINS {
            return Err(use_run(Error::new("the measures take too many values for the workbench to hold")));
        }
        Ok(())
    })?;
    Results::of(sweep, played)
}

fn refuse_past_limit(subject: &str, cells: usize) -> Result<()> {
    if cells <= MOST_CELLS {
        return Ok(());
    }
    let (cells, most) = (format::count(cells), format::count(MOST_CELLS));
    Err(Error::new(format!("{subject} {cells} cells, and the workbench plays at most {most}")))
}
