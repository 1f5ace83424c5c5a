//! `oddsmith table`

use std::path::PathBuf;

use super::Exit;
use super::output::Stdout;
use crate::analysis::Answers;
use crate::error::{Error, Result, suggest};
use crate::report::{Format, Lookup, write_cells, write_ranking};
use crate::results::Results;

/// Print a run's cells for a spreadsheet, or a look-up table for the game master
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oddsmith table reports/disruption > disruption.csv
  oddsmith table reports/barrier-fight --rows rating --columns force --format html > fights.html
  oddsmith table reports/barrier-fight --find \"Force needed\"")]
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
    /// The answers of the [[find]] whose name is or starts with this
    #[arg(long, value_name = "NAME", conflicts_with = "metric")]
    find: Option<String>,
    /// The [[rank]] whose name is or starts with this
    #[arg(long, value_name = "NAME", conflicts_with_all = ["rows", "columns", "metric", "find"])]
    rank: Option<String>,
    /// [default: csv for every cell, else md]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
}

pub fn run(args: Args) -> Result<Exit> {
    let results = Results::open(&args.folder)?;
    let description = results.description();
    let axis = |name: &Option<String>| name.as_ref().map(|name| description.axis_named(name)).transpose();
    let metric = args.metric.map(|name| description.metric_named(&name)).transpose()?;
    let lookup = Lookup { rows: axis(&args.rows)?, columns: axis(&args.columns)? };
    let (questions, format) = (&description.questions, args.format.unwrap_or(Format::Md));
    if let Some(name) = &args.rank {
        let rank = question_named("ranking", name, questions.ranks.iter().map(|rank| &*rank.name).collect())?;
        write_ranking(&results, &Answers::of(&results)?.rankings[rank], format, Stdout::lock())?;
    } else if let Some(name) = &args.find {
        let find = question_named("find", name, questions.finds.iter().map(|find| &*find.name).collect())?;
        lookup.write_find(&results, &Answers::of(&results)?.finds[find], format, Stdout::lock())?;
    } else if lookup.rows.or(lookup.columns).or(metric).is_some() {
        lookup.write_metric(&results, metric.unwrap_or(questions.headline), format, Stdout::lock())?;
    } else {
        write_cells(&results, args.format.unwrap_or(Format::Csv), Stdout::lock())?;
    }
    Ok(Exit::Fine)
}

/// The one of `names` that is `wanted`, or else the only one that starts with it in any letter case.
fn question_named(kind: &str, wanted: &str, names: Vec<&str>) -> Result<usize> {
    if let Some(position) = names.iter().position(|&name| name == wanted) {
        return Ok(position);
    }
    let starts = |&at: &usize| names[at].to_lowercase().starts_with(&wanted.to_lowercase());
    match (0..names.len()).filter(starts).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] if names.is_empty() => Err(Error::new(format!("the sweep of these results has no {kind}"))),
        [] => Err(Error::new(format!("there is no {kind} `{wanted}`"))
            .remedy(suggest(wanted, names.iter().copied()))),
        [one, other, ..] => Err(Error::new(format!("more than one {kind} starts with `{wanted}`"))
            .remedy(format!("write more of it, to tell `{}` from `{}`", names[one], names[other]))),
    }
}
