//! `oddsmith diff`

use std::fs;
use std::path::PathBuf;

use serde::Serialize;

use super::changes::{self, line};
use super::options::Verbosity;
use super::{Exit, output};
use crate::analysis::{Flip, Verdict};
use crate::check::{Diff, Runs};
use crate::error::{Error, Result};
use crate::report::{DIFF_FILE, DiffPage};
use crate::results::Results;
use crate::store::{Folder, Stale};

/// Show what changed between two runs
///
/// The exit status is 0 whether or not anything did; `check` is the command that fails on a change.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  oddsmith run sweeps/disruption.toml --out reports/before\n  \
    oddsmith run sweeps/disruption.toml --set action_penalty=-1 --out reports/after\n  \
    oddsmith diff reports/before reports/after --out reports/changes")]
pub struct Args {
    /// The folder of the earlier run
    before: PathBuf,
    /// The folder of the later run
    after: PathBuf,
    /// Also write the changes as a page, diff.html, in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    verbosity: Verbosity,
}

#[derive(Serialize)]
struct Json<'a> {
    before: &'a str,
    after: &'a str,
    #[serde(flatten)]
    diff: &'a Diff,
    flips: &'a [Flip],
    page: Option<&'a str>,
}

pub fn run(args: Args) -> Result<Exit> {
    let (before, after) = (Results::open(&args.before)?, Results::open(&args.after)?);
    let folder = args.out.as_deref().map(Folder::claim).transpose()?;
    folder.iter().try_for_each(|folder| folder.make_sure_of([DIFF_FILE]))?;
    let runs = Runs::new(&before, &after)?;
    let diff = runs.diff()?;
    let flips = Flip::all_between(&Verdict::all_of(&before)?, &Verdict::all_of(&after)?);
    if let Some(folder) = &folder {
        let html = DiffPage { diff: &diff, flips: &flips, runs: &runs }.html()?;
        let staged = folder.staging().join(DIFF_FILE);
        fs::write(&staged, html).map_err(|error| Error::file("write", &staged, error))?;
        folder.commit(Stale::None)?;
    }
    let page = folder.map(|folder| folder.path().join(DIFF_FILE).display().to_string());
    let (before, after) = (args.before.display().to_string(), args.after.display().to_string());
    if args.verbosity.json {
        output::print_json(&Json {
            before: &before,
            after: &after,
            diff: &diff,
            flips: &flips,
            page: page.as_deref(),
        })?;
        return Ok(Exit::Fine);
    }
    let mut parts = vec![line(0, format!("From {before} to {after}")), changes::diff(&diff)];
    let flips: String = flips.iter().map(|flip| line(1, flip.to_string())).collect();
    parts.extend((!flips.is_empty()).then(|| format!("Expectations:\n{flips}")));
    parts.extend(page.map(|page| line(0, format!("Page: {page}"))));
    output::print(parts.join("\n"))?;
    Ok(Exit::Fine)
}
