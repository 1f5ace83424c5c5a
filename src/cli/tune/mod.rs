//! `oddsmith tune`

mod candidates;
mod sensitivity;

use std::path::PathBuf;

use super::changes::line;
use super::options::{Play, Verbosity};
use super::progress::ProgressBar;
use super::{Exit, output};
use crate::error::Result;
use crate::format::{count, counted};
use crate::sweep::{EngineChoice, Sweep, Tunable};
use crate::tune::{Progress, Sensitivity, Stage, Tuning};

/// Search a sweep's [tune] table for the smallest change that meets its expectations
///
/// With no [tune] table, it ranks the consts by what a step each way does to the headline metric. It
/// edits no file. The exit status is 1 if no values meet every expectation, and 2 after an error.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  oddsmith tune sweeps/tuning/house-rule.toml\n  \
    oddsmith tune sweeps/group-actions.toml")]
pub struct Args {
    /// A sweep file
    sweep: PathBuf,
    #[command(flatten)]
    play: Play,
    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn run(args: Args) -> Result<Exit> {
    let overrides = args.play.start()?;
    let sweep = Sweep::load(&args.sweep, EngineChoice::Auto, &overrides)?;
    let bar = ProgressBar::new(sweep.name(), args.verbosity);
    let show =
        |progress: Progress| bar.set(progress.done as f64 / progress.of.max(1) as f64, doing(progress));
    let (json, text, exit) = if sweep.tunables().is_empty() {
        let found = Sensitivity::of(&sweep, &show)?;
        (sensitivity::json(&sweep, &found), sensitivity::text(&sweep, &found), Exit::Fine)
    } else {
        // What is set on the command line stays as it is set.
        let is_free = |tunable: &&Tunable| {
            !overrides.set.iter().any(|(name, _)| {
                sweep.rules().parameter_named(name).is_some_and(|set| set.id == tunable.parameter)
            })
        };
        let tunables: Vec<Tunable> = sweep.tunables().iter().filter(is_free).cloned().collect();
        let tuning = Tuning::run(&sweep, &tunables, &show)?;
        let exit = if tuning.is_met() { Exit::Fine } else { Exit::Failed };
        (candidates::json(&sweep, &tuning), candidates::text(&sweep, &tuning), exit)
    };
    drop(bar);
    if args.verbosity.json {
        output::print_json(&json)?;
    } else {
        output::print(
            text + &sweep.questions().set_aside.iter().map(|note| line(0, note)).collect::<String>(),
        )?;
    }
    Ok(exit)
}

fn doing(Progress { stage, done, of }: Progress) -> String {
    match stage {
        Stage::Searching => format!("{}/{}", count(done), counted(of, "combination")),
        Stage::Evolving => format!("local search, round {}", done + 1),
        Stage::Conflicts => "finding the expectations that conflict".to_owned(),
        Stage::Stepping => format!("{}/{}", count(done), counted(of, "cell")),
    }
}
