//! The command line: a file for each command, with its own `Args` and `run`.

mod answers;
mod baseline_file;
mod changes;
mod chart_file;
mod check;
mod completions;
mod describe;
mod diff;
mod explain;
mod index;
mod init;
mod merge;
mod odds;
pub mod options;
pub mod output;
pub mod progress;
mod publish;
mod report;
mod run;
mod serve;
mod share;
mod strategy;
mod subject;
mod summary;
mod table;
mod tune;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::Result;

/// Finds the odds of dice games whose rules are written as text.
#[derive(Parser)]
#[command(name = "oddsmith", version, max_term_width = 100)]
#[command(
    after_help = "Example:\n  oddsmith init my-game\n  cd my-game\n  oddsmith run sweeps/disruption.toml"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Each command's help is the doc comment on its `Args`.
#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Odds(odds::Args),
    Explain(explain::Args),
    Strategy(strategy::Args),
    Describe(describe::Args),
    Report(report::Args),
    Table(table::Args),
    Check(check::Args),
    Diff(diff::Args),
    Tune(tune::Args),
    Serve(serve::Args),
    Share(share::Args),
    Merge(merge::Args),
    Init(init::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Self::Run(args) => run::run(args),
            Self::Odds(args) => odds::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Strategy(args) => strategy::run(args),
            Self::Describe(args) => describe::run(args),
            Self::Report(args) => report::run(args),
            Self::Table(args) => table::run(args),
            Self::Check(args) => check::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Tune(args) => tune::run(args),
            Self::Serve(args) => serve::run(args),
            Self::Share(args) => share::run(args),
            Self::Merge(args) => merge::run(args),
            Self::Init(args) => init::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// How a command ended, short of an error, whose exit status is 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Fine = 0,
    /// A check failed, or tuning met not all expectations.
    Failed = 1,
}

/// Runs the program on its arguments.
pub fn main() -> ExitCode {
    // The shells of Windows leave `sweeps/*.toml` for the program to expand.
    match Cli::parse_from(wild::args_os()).command.run() {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
        }
    }
}
