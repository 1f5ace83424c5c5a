//! `oddsmith run`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::options::{Play, Verbosity};
use super::progress::ProgressBar;
use super::publish::{self, Outputs};
use super::summary::{Playing, Summary};
use super::{Exit, index, output};
use crate::error::{Error, Result};
use crate::format::{self, counted, printable, shell_word};
use crate::report::INDEX_FILE;
use crate::results::TableEdit;
use crate::run::{Forecast, Progress, Watch};
use crate::store::{Folder, Job, Shard};
use crate::sweep::{EngineChoice, Overrides, Sweep};

const REPORTS: &str = "reports";

/// A run that will take longer than this says so first.
const LONG: Duration = Duration::from_secs(2);

/// Play a sweep's grid, and write tables, charts and a report
///
/// A run that is cut off goes on from where it was when the same command is given again.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  oddsmith run sweeps/disruption.toml\n  \
    oddsmith run sweeps/disruption.toml --set defender_skill=15 --trials 1e6 --out reports/veteran")]
pub struct Args {
    /// Sweep files
    #[arg(value_name = "SWEEP", required = true)]
    sweeps: Vec<PathBuf>,
    /// Where to write; several sweeps each get a folder within it [default: reports/<the sweep's name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play only part I of N, for `merge` to join with the others
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The metric that the summary and the report lead with [default: the sweep's]
    #[arg(long, value_name = "METRIC")]
    headline: Option<String>,
    #[command(flatten)]
    play: Play,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn run(args: Args) -> Result<Exit> {
    // Every fault that can be found without playing is found before the first sweep is played.
    let overrides = Overrides { headline: args.headline.clone(), ..args.play.start()? };
    let load = |path: &PathBuf| Sweep::load(path, EngineChoice::Simulate, &overrides);
    let sweeps = args.sweeps.iter().map(load).collect::<Result<Vec<_>>>()?;
    refuse_shared_names(&sweeps)?;
    let folders =
        sweeps.iter().map(|sweep| Folder::claim(&args.folder(sweep))).collect::<Result<Vec<_>>>()?;
    let jobs = sweeps.iter().zip(&folders).map(|(sweep, folder)| args.prepare(sweep, folder));
    let jobs = jobs.collect::<Result<Vec<_>>>()?;
    let is_several = sweeps.len() > 1;
    let has_index = is_several && args.shard.is_none() && !args.outputs.no_report;
    if has_index {
        index::make_sure_of(args.root())?;
    }
    for (i, (job, folder)) in jobs.into_iter().zip(&folders).enumerate() {
        match (is_several && args.verbosity.json, i) {
            (true, _) => output::print(if i == 0 { "[\n" } else { ",\n" })?,
            (false, 1..) if !args.verbosity.quiet => output::print("\n")?,
            _ => {}
        }
        args.finish(job, folder)?;
    }
    if is_several && args.verbosity.json {
        output::print("]\n")?;
    }
    if has_index {
        index::write(args.root())?;
        if !args.verbosity.json && !args.verbosity.quiet {
            output::print(format_args!("\nAll reports: {}\n", args.root().join(INDEX_FILE).display()))?;
        }
    }
    Ok(Exit::Fine)
}

impl Args {
    fn root(&self) -> &Path {
        self.out.as_deref().unwrap_or(Path::new(REPORTS))
    }

    fn names_its_folder(&self) -> bool {
        self.out.is_some() && self.sweeps.len() == 1
    }

    fn folder(&self, sweep: &Sweep) -> PathBuf {
        match (&self.out, self.shard) {
            (Some(out), _) if self.names_its_folder() => out.clone(),
            (_, Some(shard)) => {
                self.root().join(format!("{}.shard-{}-of-{}", sweep.name(), shard.number(), shard.of()))
            }
            (_, None) => self.root().join(sweep.name()),
        }
    }

    fn prepare<'a>(&self, sweep: &'a Sweep, folder: &'a Folder) -> Result<Job<'a>> {
        let job = Job::new(sweep, self.shard.unwrap_or(Shard::WHOLE), folder)?;
        if !self.names_its_folder() {
            refuse_to_replace_another(&job, folder.path())?;
        }
        if self.shard.is_none() {
            self.outputs.make_sure_of(job.description(), folder)?;
        }
        Ok(job)
    }

    /// Plays a job, puts its files in place and says what came of it.
    fn finish(&self, job: Job<'_>, folder: &Folder) -> Result<()> {
        let started = Instant::now();
        let name = printable(&job.description().name);
        if let edits @ [_, ..] = &job.edits_since_cut_off()[..] {
            let edits = printable(&TableEdit::in_brief(edits));
            self.verbosity.say(format_args!(
                "{name}: starting afresh, as a table was edited after the unfinished run: {edits}"
            ));
        }
        if !self.verbosity.quiet
            && let Some(notice) = forecast_notice(job.forecast()?)
        {
            self.verbosity.say(format_args!("{name}: {notice}"));
        }
        let bar = ProgressBar::new(&name, self.verbosity);
        let resuming = |progress: Progress| {
            let share = format::percent(progress.cells_done / progress.cells as f64);
            self.verbosity.say(format_args!("{name}: resuming an unfinished run, of which {share} is done"));
        };
        let totals =
            job.play(Watch { progress: Some(&|progress| bar.show(progress)), cancel: None }, resuming)?;
        drop(bar);
        let playing = Some(Playing { rules: &job.sweep().rules().files()[0], took: started.elapsed() });
        let Some(shard) = self.shard else {
            return publish::publish(folder, self.outputs, self.verbosity, playing, || job.commit());
        };
        let description = job.description().clone();
        job.commit()?;
        index::refresh_beside(folder.path())?;
        let summary = Summary {
            description: &description,
            totals: &totals,
            folder,
            shard: Some(shard),
            answers: None,
            has_report: false,
            playing,
        };
        summary.print(self.verbosity)
    }
}

/// On Windows and macOS, letter case does not tell folders apart.
fn refuse_shared_names(sweeps: &[Sweep]) -> Result<()> {
    for (i, sweep) in sweeps.iter().enumerate() {
        if let Some(earlier) =
            sweeps[..i].iter().find(|earlier| earlier.name().to_lowercase() == sweep.name().to_lowercase())
        {
            let (first, second) = (&earlier.source().name, &sweep.source().name);
            return Err(Error::new(format!(
                "{first} and {second} have the same name, so they would share a folder"
            ))
            .remedy("rename one, or run them one at a time with --out"));
        }
    }
    Ok(())
}

/// For a folder that is named after its sweep, and not by the designer.
fn refuse_to_replace_another(job: &Job<'_>, folder: &Path) -> Result<()> {
    let Some(other) = job.other_sweep() else { return Ok(()) };
    let (sweep, folder) = (&job.sweep().source().name, folder.display().to_string());
    Err(Error::new(format!("{folder} holds the results of another sweep file than {sweep}"))
        .note(printable(&format!("they are of \"{}\", from `{}`", other.title, other.command)))
        .remedy(format!(
            "to keep both, rename this sweep or give --out a new folder; to replace them, run it alone with --out {}",
            shell_word(&folder)
        )))
}

/// `1,560 cells and 15.6 billion contests will take about 40 s`; nothing for a short run.
fn forecast_notice(forecast: Forecast) -> Option<String> {
    let cells = counted(forecast.cells, "cell");
    let work = match forecast.contests {
        0.0 => format!("working out {cells} exactly"),
        contests => format!(
            "{cells} and {}{} contests",
            if forecast.is_guess { "some " } else { "" },
            format::large(contests)
        ),
    };
    let time = forecast.time.filter(|&time| time > LONG)?;
    let reminder = if time > 15 * LONG {
        "\nYou can stop it at any time: the same command goes on from there."
    } else {
        ""
    };
    Some(format!("{work} will take about {}{reminder}", format::duration(time)))
}
