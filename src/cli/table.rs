//! `oddsmith table`

use std::path::PathBuf;

use super::Exit;
use super::output::Stdout;
use crate::error::Result;
use crate::report::{Format, Lookup, write_cells};
use crate::results::Results;

/// Print a run's cells for a spreadsheet, or a look-up table for the game master
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oddsmith table reports/disruption > disruption.csv
  oddsmith table reports/barrier-fight --rows rating --columns force --format html > fights.html")]
pub struct Args {
    /// The folder that `run` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The axis down the side of a look-up table
    #[arg(long, value_name = "AXIS")]
    rows: Option<String>,
    /// The axis along its top
    #[arg(long, value_name = "AXIS")]
    columns: Option<String>,
    /// The metric in it [default: the headline]
    #[arg(long)]
    metric: Option<String>,
    /// [default: md for a look-up table, else csv]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
}

pub fn run(args: Args) -> Result<Exit> {
    let results = Results::open(&args.folder)?;
    let description = results.description();
    let axis = |name: &Option<String>| name.as_ref().map(|name| description.axis_named(name)).transpose();
    let metric = args.metric.map(|name| description.metric_named(&name)).transpose()?;
    match (axis(&args.rows)?, axis(&args.columns)?, metric) {
        (None, None, None) => write_cells(&results, args.format.unwrap_or(Format::Csv), Stdout::lock())?,
        (rows, columns, metric) => {
            let lookup = Lookup { rows, columns, metric: metric.unwrap_or(description.questions.headline) };
            lookup.write(&results, args.format.unwrap_or(Format::Md), Stdout::lock())?;
        }
    }
    Ok(Exit::Fine)
}
