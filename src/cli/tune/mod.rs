//! `oddsmith tune`

mod candidates;
mod sensitivity;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::SIGINT;
use signal_hook::flag;

use super::changes::line;
use super::options::{Play, Verbosity};
use super::progress::ProgressBar;
use super::{Exit, output};
use crate::error::{Error, Result};
use crate::format::printable;
use crate::sweep::{EngineChoice, Sweep};
use crate::tune::{Progress, Sensitivity, Tuning, changed_copy, free_tunables, table_to_copy};

/// Search a sweep's [tune] table for the smallest change that meets its expectations
///
/// With no [tune] table, it ranks the consts by what a step each way does to the headline metric. It
/// edits no file. Ctrl-C ends a search with the best so far. The exit status is 1 if no values meet every expectation, and 2 after an error.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  oddsmith tune sweeps/tuning/house-rule.toml\n  \
    oddsmith tune sweeps/group-actions.toml")]
pub struct Args {
    /// A sweep file
    sweep: PathBuf,
    /// Write a copy of the tuned table, with the first choice in it, to this new file
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    #[command(flatten)]
    play: Play,
    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn run(args: Args) -> Result<Exit> {
    let overrides = args.play.start()?;
    let sweep = Sweep::load(&args.sweep, EngineChoice::Auto, &overrides)?;
    let tunables = free_tunables(&sweep, &overrides);
    let copy = |path| refuse_as_copy(path).and_then(|()| Ok((path, table_to_copy(&sweep, &tunables)?)));
    let copy = args.out.as_deref().map(copy).transpose()?;
    let bar = ProgressBar::new(sweep.name(), args.verbosity);
    let show = |progress: Progress| {
        bar.set(progress.done as f64 / progress.of.max(1) as f64, printable(&progress.doing()))
    };
    let mut copied = None;
    let (mut json, mut text, exit) = if sweep.tunables().is_empty() {
        let found = Sensitivity::of(&sweep, &show)?;
        (sensitivity::json(&sweep, &found), sensitivity::text(&sweep, &found), Exit::Fine)
    } else {
        let tuning = Tuning::run_until(&sweep, &tunables, &show, &*stop_on_ctrl_c()?)?;
        copied =
            copy.map(|(path, table)| write_new(path, &changed_copy(table, &tuning.candidates[0].edits)?));
        let exit = if tuning.is_met() { Exit::Fine } else { Exit::Failed };
        (candidates::json(&sweep, &tuning), candidates::text(&sweep, &tuning), exit)
    };
    drop(bar);
    if let (Some(Ok(())), Some(path)) = (&copied, &args.out) {
        json["copy"] = path.display().to_string().into();
        text += &line(0, format!("A copy of the table, with the cells of choice 1: {}", path.display()));
    }
    if args.verbosity.json {
        output::print_json(&json)?;
    } else {
        output::print(
            text + &sweep.questions().set_aside.iter().map(|note| line(0, note)).collect::<String>(),
        )?;
    }
    // A copy that could not be written must not cost the answer, so that is printed first.
    copied.transpose().map(|_| exit)
}

/// A second Ctrl-C ends the program at once.
fn stop_on_ctrl_c() -> Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    flag::register_conditional_default(SIGINT, Arc::clone(&stop))
        .and_then(|_| flag::register(SIGINT, Arc::clone(&stop)))
        .map_err(|error| Error::new(format!("cannot listen for Ctrl-C: {error}")))?;
    Ok(stop)
}

/// Fails before the search, where it is clear that the copy could not be written after it.
fn refuse_as_copy(path: &Path) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        return Err(Error::new(format!("{} is there already, and will not be overwritten", path.display()))
            .remedy("give --out the name of a new file"));
    }
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv")) {
        return Err(Error::new(format!("the copy is CSV, so it cannot be named {}", path.display()))
            .remedy("give --out a name that ends in .csv"));
    }
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(Error::file("write", path, format!("there is no folder {}", folder.display()))),
        None => Ok(()),
    }
}

fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = File::create_new(path).and_then(|mut file| file.write_all(bytes));
    written.map_err(|error| Error::file("write", path, error))
}
