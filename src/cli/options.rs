//! Options that several commands share. Take a group with `#[command(flatten)]`.

use std::fmt::Display;

use super::output;
use crate::error::{Error, Result};
use crate::sweep::{EngineChoice, MAX_TRIALS, Overrides};

const MAX_THREADS: i64 = 1024;

/// `--set`
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Set {
    /// Set a const, an input or an entry of a table; on an axis this pins it (repeatable)
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub settings: Vec<(String, String)>,
}

/// `--set`, `--trials`, `--seed`, `--engine` and `--threads`
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Play {
    #[command(flatten)]
    pub set: Set,
    /// Contests to simulate in each cell, as 1000000, 1_000_000 or 1e6
    #[arg(long, value_name = "N", value_parser = trials, allow_negative_numbers = true)]
    pub trials: Option<u64>,
    /// The seed of the random dice
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How the odds are found
    #[arg(long, ignore_case = true)]
    pub engine: Option<EngineChoice>,
    #[command(flatten)]
    pub threads: Threads,
}

impl Play {
    /// Starts the threads, and gives what the other options change of a sweep. Call it once.
    pub fn start(&self) -> Result<Overrides> {
        self.threads.start()?;
        Ok(Overrides {
            set: self.set.settings.clone(),
            trials: self.trials,
            seed: self.seed,
            engine: self.engine,
            headline: None,
        })
    }
}

/// `--threads`
#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Threads {
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

impl Threads {
    pub fn start(self) -> Result<()> {
        let Some(threads) = self.threads else { return Ok(()) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global().map_err(|error| Error::new(format!("cannot start {threads} threads: {error}")))
    }
}

/// `--json` and `--quiet`
#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Verbosity {
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Show no progress and no messages but errors
    #[arg(long, short)]
    pub quiet: bool,
}

impl Verbosity {
    /// A line on stderr, unless quiet.
    pub fn say(self, text: impl Display) {
        if !self.quiet {
            output::message(text);
        }
    }
}

fn name_and_value(text: &str) -> Result<(String, String), String> {
    let (name, value) =
        text.split_once('=').ok_or("write a name, `=` and a value, as in attacker_skill=14")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

fn trials(text: &str) -> Result<u64, String> {
    crate::sweep::read_count(text)
        .filter(|trials| (1..=MAX_TRIALS).contains(trials))
        .ok_or_else(|| "trials are a whole number from 1 to the limit of 10^12".to_owned())
}
