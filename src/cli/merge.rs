//! `oddsmith merge`

use std::path::PathBuf;

use super::Exit;
use super::options::{Threads, Verbosity};
use super::progress::ProgressBar;
use super::publish::{self, Outputs};
use crate::error::{Error, Result};
use crate::store::{Folder, Shards, Stale, TABLES};

/// Join the shards of a run into the results that one machine would have written
#[derive(clap::Args)]
#[command(after_help = "Example:\n  oddsmith merge reports/disruption.shard-*-of-8 --out reports/disruption")]
pub struct Args {
    /// The folders that `run --shard` wrote, in any order
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// Where to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn run(args: Args) -> Result<Exit> {
    args.threads.start()?;
    let shards = Shards::open(&args.shards)?;
    if let Ok(out) = args.out.canonicalize()
        && args.shards.iter().any(|shard| shard.canonicalize().is_ok_and(|shard| shard == out))
    {
        return Err(Error::new(format!("{} is one of the shards", args.out.display()))
            .remedy("give --out another folder"));
    }
    let folder = Folder::claim(&args.out)?;
    folder.make_sure_of(TABLES)?;
    args.outputs.make_sure_of(shards.description(), &folder)?;
    let bar = ProgressBar::new("merging", args.verbosity);
    shards.join(folder.staging(), |share| bar.set(share, String::new()))?;
    drop(bar);
    publish::publish(&folder, args.outputs, args.verbosity, None, || folder.commit(Stale::All))?;
    Ok(Exit::Fine)
}
