//! `oddsmith check`

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::baseline_file::BaselineFile;
use super::changes::{self, line};
use super::options::{Play, Verbosity};
use super::progress::ProgressBar;
use super::{Exit, output};
use crate::analysis::Verdict;
use crate::check::{Baseline, Check, Diff, Unread};
use crate::error::{Error, Result};
use crate::format::{count, counted, shell_word};
use crate::run::Watch;
use crate::sweep::{EngineChoice, Overrides, Sweep};

/// Test a sweep's expectations, and whether its odds have moved since its baseline
///
/// The baseline is the file <the sweep's name>.baseline.csv beside the sweep. The exit status is 0 if
/// every sweep passes, 1 if one fails, and 2 after an error.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  oddsmith check sweeps/*.toml\n  oddsmith check sweeps/disruption.toml --accept"
)]
pub struct Args {
    /// Sweep files
    #[arg(value_name = "SWEEP", required = true)]
    sweeps: Vec<PathBuf>,
    /// Record the present odds as the baseline
    #[arg(long)]
    accept: bool,
    #[command(flatten)]
    play: Play,
    #[command(flatten)]
    verbosity: Verbosity,
}

#[derive(Serialize)]
struct Json<'a> {
    passed: bool,
    sweeps: Vec<SweepJson<'a>>,
}

#[derive(Serialize)]
struct SweepJson<'a> {
    sweep: &'a str,
    passed: bool,
    /// Its path, if there is one now.
    baseline: Option<String>,
    accepted: bool,
    diff: Option<&'a Diff>,
    expectations: &'a [Verdict],
    set_aside: &'a [String],
}

pub fn run(args: Args) -> Result<Exit> {
    let overrides = args.play.start()?;
    let load = |path: &PathBuf| Sweep::load(path, EngineChoice::Auto, &overrides);
    let sweeps = args.sweeps.iter().map(load).collect::<Result<Vec<_>>>()?;
    for (path, sweep) in args.sweeps.iter().zip(&sweeps) {
        args.make_sure_of(sweep)?;
        if args.accept && !overrides.set.is_empty() {
            refuse_narrowing(path, sweep)?;
        }
    }
    let mut checks = Vec::new();
    for sweep in &sweeps {
        let check = args.check(sweep)?;
        if !args.verbosity.json {
            output::print(args.text(sweep, &check))?;
        }
        checks.push(check);
    }
    let failed = checks.iter().filter(|check| !check.passed()).count();
    if args.verbosity.json {
        let sweeps = sweeps.iter().zip(&checks).map(|(sweep, check)| json(sweep, check)).collect();
        output::print_json(&Json { passed: failed == 0, sweeps })?;
    } else if sweeps.len() > 1 && (failed > 0 || !args.verbosity.quiet) {
        output::print(format_args!(
            "\n{} passed, {} failed.\n",
            counted(sweeps.len() - failed, "sweep"),
            count(failed)
        ))?;
    }
    Ok(if failed == 0 { Exit::Fine } else { Exit::Failed })
}

/// Fails if it is `--set`, and no edit of the files, that leaves out cells which the baseline has.
fn refuse_narrowing(path: &Path, sweep: &Sweep) -> Result<()> {
    let as_written = Sweep::load(path, EngineChoice::Auto, &Overrides::default());
    if as_written.is_ok_and(|written| written.grid() == sweep.grid()) {
        return Ok(());
    }
    let file = BaselineFile::of(sweep);
    let Ok(Some(baseline)) = file.read() else { return Ok(()) };
    match baseline.cells_outside(sweep)? {
        0 => Ok(()),
        lost => Err(Error::new(format!(
            "--set leaves out {} of the baseline {file}, which --accept would lose",
            counted(lost, "cell")
        ))
        .remedy("accept without --set; or, to keep only these cells, delete the baseline first")),
    }
}

fn json<'a>(sweep: &'a Sweep, check: &'a Check) -> SweepJson<'a> {
    SweepJson {
        sweep: &sweep.source().name,
        passed: check.passed(),
        baseline: (check.accepted || check.diff.is_some()).then(|| BaselineFile::of(sweep).to_string()),
        accepted: check.accepted,
        diff: check.diff.as_ref(),
        expectations: &check.verdicts,
        set_aside: &sweep.questions().set_aside,
    }
}

impl Args {
    /// Fails, without playing, if there is nothing to check or the baseline would be too big.
    fn make_sure_of(&self, sweep: &Sweep) -> Result<()> {
        let file = BaselineFile::of(sweep);
        if self.accept || file.is_there() {
            return Baseline::make_room(sweep, self.accept);
        }
        if !sweep.questions().expectations.is_empty() {
            return Ok(());
        }
        let name = &sweep.source().name;
        let cause =
            format!("there is nothing to check: {name} has no expectations, and there is no baseline {file}");
        let error = sweep.questions().set_aside.iter().fold(Error::new(cause), Error::note);
        Err(error.remedy("add an [[expect]] to the sweep, or record its odds as a baseline with --accept"))
    }

    /// With `--accept`, and only then, the sweep's odds replace its baseline.
    fn check(&self, sweep: &Sweep) -> Result<Check> {
        let file = BaselineFile::of(sweep);
        let (before, damage) = match file.read() {
            Ok(before) => (before, None),
            Err(Unread::Damaged(error)) if self.accept => (None, Some(error)),
            Err(unread) => return Err(unread.into()),
        };
        let bar = ProgressBar::new(sweep.name(), self.verbosity);
        let watch = Watch { progress: Some(&|progress| bar.show(progress)), cancel: None };
        if !self.accept {
            return Check::run(sweep, before.as_ref(), watch);
        }
        let (check, now) = Check::accept(sweep, before.as_ref(), watch)?;
        drop((bar, before));
        file.replace(now)?;
        if let Some(error) = damage {
            self.verbosity.say(format_args!("Note: {}. It has been replaced.", error.cause()));
        }
        Ok(check)
    }

    /// Among several sweeps, one with nothing to tell gets a single line.
    fn text(&self, sweep: &Sweep, check: &Check) -> String {
        let heading = line(0, format!("{}: {}", sweep.source().name, gist(check)));
        let has_news = !check.passed() || check.diff.as_ref().is_some_and(Diff::is_changed);
        let is_several = self.sweeps.len() > 1;
        if self.verbosity.quiet && check.passed() {
            return String::new();
        }
        if is_several && !has_news && sweep.questions().set_aside.is_empty() {
            return heading;
        }
        let mut parts = vec![heading];
        parts.extend(check.diff.as_ref().map(changes::diff));
        let set_aside: String = sweep.questions().set_aside.iter().map(|note| line(1, note)).collect();
        let verdicts = changes::verdicts(&check.verdicts) + &set_aside;
        parts.extend((!verdicts.is_empty()).then(|| format!("Expectations:\n{verdicts}")));
        parts.extend(next_step(sweep, check).map(|step| line(0, step)));
        if is_several { format!("\n{}\n", parts.join("\n")) } else { parts.join("\n") }
    }
}

/// `FAILED: the odds have moved; 1 of 4 expectations fails`
fn gist(check: &Check) -> String {
    let odds = match &check.diff {
        _ if check.accepted => "the baseline is recorded".to_owned(),
        None => "no baseline".to_owned(),
        Some(diff) => diff.against_baseline(),
    };
    let failing = check.verdicts.iter().filter(|verdict| !verdict.holds()).count();
    let expectations = match (failing, check.verdicts.len()) {
        (_, 0) => "no expectations".to_owned(),
        (0, 1) => "its expectation holds".to_owned(),
        (_, 1) => "its expectation fails".to_owned(),
        (0, all) => format!("{} expectations hold", count(all)),
        (1, all) => format!("1 of {} expectations fails", count(all)),
        (some, all) => format!("{} of {} expectations fail", count(some), count(all)),
    };
    format!("{} ({odds}; {expectations})", if check.passed() { "passed" } else { "FAILED" })
}

fn next_step(sweep: &Sweep, check: &Check) -> Option<String> {
    if check.accepted {
        return Some(format!("Baseline: {}", BaselineFile::of(sweep)));
    }
    check.diff.as_ref().filter(|diff| diff.is_changed())?;
    Some(match sweep.options().iter().any(|option| option.starts_with("--set")) {
        true => {
            "This was played with --set. To keep the change, make it in the files, and then use --accept."
                .to_owned()
        }
        false => format!("If this is intended: oddsmith check {} --accept", shell_word(&sweep.source().name)),
    })
}
