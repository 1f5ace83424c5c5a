//! `oddsmith report`

use std::path::PathBuf;

use serde::Serialize;

use super::options::Verbosity;
use super::{Exit, answers, index, output, publish};
use crate::analysis::Answers;
use crate::error::Result;
use crate::report::REPORT_FILE;
use crate::results::Results;
use crate::store::{Folder, Stale};

/// Rebuild a run's report and charts from its stored tables
#[derive(clap::Args)]
#[command(after_help = "Example:\n  oddsmith report reports/disruption")]
pub struct Args {
    /// The folder that `run` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    verbosity: Verbosity,
}

#[derive(Serialize)]
struct Rebuilt<'a> {
    report: String,
    answers: &'a Answers<'a>,
}

pub fn run(args: Args) -> Result<Exit> {
    // Claiming makes a folder, so a wrong name is refused first. Only then are the tables sure to stay.
    Results::open(&args.folder)?;
    let folder = Folder::claim(&args.folder)?;
    let results = Results::open(&args.folder)?;
    let found = Answers::of(&results)?;
    publish::stage_answers(&found, &folder)?;
    publish::stage_report(&found, &folder)?;
    folder.commit(Stale::AllButTables)?;
    index::refresh_beside(&args.folder)?;
    let page = args.folder.join(REPORT_FILE);
    if args.verbosity.json {
        output::print_json(&Rebuilt { report: page.display().to_string(), answers: &found })?;
    } else {
        output::print(format_args!("{}Report: {}\n", answers::render(&found)?, page.display()))?;
    }
    Ok(Exit::Fine)
}
