//! Work on the whole grid: the verdicts, the sweep's answers, and the downloads.

use std::sync::Arc;

use maud::Html;

use super::Request;
use super::edited::Edited;
use super::version::Version;
use crate::analysis::{Answers, Verdict};
use crate::error::{Error, Result};
use crate::results::Results;
use crate::run::{self, Watch, lock};
use crate::sweep::Sweep;
use crate::{format, report};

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
pub fn verdicts(edited: &Edited, request: &Request<'_>) -> Result<Arc<Vec<Verdict>>> {
    let Edited { version, sweep, .. } = edited;
    let covered = sweep.questions().expectations.iter().map(|expectation| expectation.cells.count()).max();
    refuse_past_limit("an expectation covers", covered.unwrap_or_default())
        .map_err(|error| error.remedy("use `oddsmith check`"))?;
    let listener = request.progress_listener();
    let watch = Watch { progress: Some(&listener), ..request.watch };
    let verdicts = Arc::new(version.runner.with_sweep(sweep.clone()).verdicts(watch)?);
    let bytes = verdicts.len() * VERDICT_BYTES;
    Ok(lock(&version.verdicts).keep(sweep.changes_key(), verdicts, bytes))
}

/// The rankings, finds and comparison, as the report has them.
pub fn answers(edited: &Edited, request: &Request<'_>) -> Result<Html> {
    let Edited { version, sweep, .. } = edited;
    if let Some(known) = lock(&version.answers).get(&sweep.changes_key()) {
        return Ok(known);
    }
    let markup = report::answers_alone(&Answers::of(&results(version, sweep, request)?)?)?;
    let bytes = markup.clone().into_string().len();
    Ok(lock(&version.answers).keep(sweep.changes_key(), markup, bytes))
}

/// Every cell of one of a version's sweeps, in memory.
pub fn results(version: &Version, sweep: &Sweep, request: &Request<'_>) -> Result<Results> {
    let use_run = |error: Error| error.remedy("play it with `oddsmith run`");
    refuse_past_limit("the sweep has", sweep.grid().cells()).map_err(use_run)?;
    let (mut played, mut bins, listener) = (Vec::new(), 0, request.progress_listener());
    let watch = Watch { progress: Some(&listener), ..request.watch };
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

pub fn refuse_past_limit(subject: &str, cells: usize) -> Result<()> {
    if cells <= MOST_CELLS {
        return Ok(());
    }
    let (cells, most) = (format::count(cells), format::count(MOST_CELLS));
    Err(Error::new(format!("{subject} {cells} cells, and the workbench plays at most {most}")))
}
