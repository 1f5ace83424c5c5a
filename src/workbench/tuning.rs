//! `tune` from the page's state: the search of `[tune]`, or else a step in each const.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use super::files::Files;
use super::update::{Stage, Update};
use super::{Request, check_cancelled, export, full_grid, panes};
use crate::error::Result;
use crate::run::lock;
use crate::tune::{Progress, Sensitivity, Tuning, free_tunables};

/// A host may stop it by ending it, so each update of its progress has the best values so far.
pub fn answer(files: &Files, request: &Request<'_>) -> Result<()> {
    let form = export::whole_form(files, request)?;
    let (edited, sweep) = (form.edited(), &form.chosen.exported()?);
    full_grid::refuse_past_limit("the sweep has", sweep.grid().cells())
        .map_err(|error| error.remedy("use `oddsmith tune`"))?;
    let told = Mutex::new(None);
    let listener = |progress: Progress| {
        let percent = 100 * progress.done.min(progress.of) as u64 / progress.of.max(1) as u64;
        let news = Some((percent, progress.stage, progress.best.as_ref().map(|best| best.values.clone())));
        if std::mem::replace(&mut *lock(&told), news.clone()) != news {
            let update = Update::new(Stage::Working, panes::tuning_progress(&progress));
            (request.send)(Update { progress: Some(percent as f64 / 100.0), ..update });
        }
    };
    let never = AtomicBool::new(false);
    let stop = request.watch.cancel.unwrap_or(&never);
    let found = if sweep.tunables().is_empty() {
        panes::sensitivity(edited, sweep, &Sensitivity::until(sweep, &listener, stop)?)
    } else {
        let tunables = free_tunables(sweep, &edited.version.subject.overrides);
        panes::candidates(edited, &Tuning::run_until(sweep, &tunables, &listener, stop)?)
    };
    check_cancelled(request.watch)?;
    (request.send)(Update::new(Stage::Done, [found]));
    Ok(())
}
