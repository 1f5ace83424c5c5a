//! `oddsmith odds`

mod bars;
mod rows;
mod side_by_side;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde_json::{Map, json};

use self::bars::Section;
use self::side_by_side::{Roll, SideBySide};
use super::options::{Play, Verbosity};
use super::progress::ProgressBar;
use super::subject::{Subject, origin};
use super::{Exit, output};
use crate::chart::{Chart, WIDE};
use crate::engine::{Basis, Engine};
use crate::error::{Error, Result};
use crate::format;
use crate::lang::Contest;
use crate::results::{Bar, Played};
use crate::run::{Runner, Watch};
use crate::stats::summarise;
use crate::store::replace_file;
use crate::sweep::{Effort, EngineChoice, Sweep};
use crate::value::Kind;

/// Show the odds of one situation, or of rolls side by side
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  oddsmith odds \"4d6kh3 >= 15\"\n  oddsmith odds 3d6 2d10 d20 --at-least --chart rolls.png\n  oddsmith odds vasic disrupt --set attacker_skill=16 --set \"range=1 mi\""
)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// More rolls, to set beside the first two
    #[arg(value_name = "ROLL")]
    more: Vec<String>,
    /// Draw the odds into a .svg or .png file; of a contest, those of its first measure
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Chart, and set side by side, the chance to reach each value
    #[arg(long)]
    at_least: bool,
    #[command(flatten)]
    play: Play,
    #[command(flatten)]
    verbosity: Verbosity,
    /// For developers: print what the contest is compiled to, for the engine that is named
    #[arg(long, hide = true)]
    kernel: bool,
}

/// One roll or situation, played.
struct Odds {
    subject: Subject,
    sweep: Sweep,
    played: Played,
    histograms: Vec<Vec<Bar>>,
}

pub fn run(args: Args) -> Result<Exit> {
    let is_png = args.chart.as_deref().map(is_png).transpose()?;
    let (subjects, overrides) = (args.subject.each(args.more), args.play.start()?);
    let sweep_of = |subject: &Subject| match subjects.len() {
        1 => Sweep::single(&subject.contest()?, &overrides),
        _ => Sweep::single(&one_of_several(subject)?, &overrides),
    };
    let sweeps = subjects.iter().map(sweep_of).collect::<Result<Vec<Sweep>>>()?;
    if args.kernel {
        return sweeps.iter().try_for_each(|sweep| output::print(kernel(sweep)?)).map(|()| Exit::Fine);
    }
    let play = |(subject, sweep): (Subject, Sweep)| {
        let bar = ProgressBar::new(sweep.title(), args.verbosity);
        let watch = Watch { progress: Some(&|progress| bar.show(progress)), cancel: None };
        let played = Runner::new(sweep.clone())?.cells(&[0], watch)?.remove(0);
        Ok(Odds { histograms: played.histograms(), subject, sweep, played })
    };
    let all = subjects.into_iter().zip(sweeps).map(play).collect::<Result<Vec<Odds>>>()?;
    let rolls: Vec<Roll> =
        all.iter().filter(|one| !one.histograms.is_empty()).map(Odds::first_measure).collect();
    if let Some((path, is_png)) = args.chart.as_deref().zip(is_png) {
        draw(&SideBySide::of(&rolls, args.at_least, true)?.chart(methods(&all).join(" ")), path, is_png)?;
    }
    match (&all[..], args.verbosity.json) {
        ([only], true) => output::print_json(&as_json(&only.sweep, &only.played))?,
        ([only], false) => output::print(as_text(only))?,
        (_, true) => {
            let with_roll = |one: &Odds| {
                let mut json = as_json(&one.sweep, &one.played);
                json["roll"] = one.subject.word().into();
                json
            };
            output::print_json(&all.iter().map(with_roll).collect::<Vec<_>>())?;
        }
        (_, false) => {
            let reading =
                |one: &Odds| Some(format!("{} is read as: {}.", one.subject.word(), one.subject.reading()?));
            let lines = all
                .iter()
                .filter_map(reading)
                .chain(methods(&all))
                .map(|line| format::printable(&line) + "\n");
            let table = SideBySide::of(&rolls, args.at_least, false)?.table();
            output::print(format_args!("{}\n{table}", lines.collect::<String>()))?;
        }
    }
    Ok(Exit::Fine)
}

fn one_of_several(subject: &Subject) -> Result<Contest> {
    if !subject.is_roll() {
        let cause = format!("`{}` names rules, and only rolls can be set side by side", subject.word());
        return Err(
            Error::new(cause).remedy("`odds` takes rules and one contest; a sweep compares situations")
        );
    }
    subject
        .contest()
        .map_err(|error| error.note("each word is taken for a roll, so one with spaces goes in quotes"))
}

fn is_png(path: &Path) -> Result<bool> {
    match path.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "png" || ending == "svg" => Ok(ending == "png"),
        _ => Err(Error::new(format!(
            "a chart goes into a .svg or .png file, and {} is neither",
            path.display()
        ))),
    }
}

fn draw(chart: &Chart, path: &Path, is_png: bool) -> Result<()> {
    let drawing = chart.draw(WIDE);
    replace_file(path, &if is_png { drawing.png()? } else { drawing.svg().into_bytes() })
}

impl Odds {
    fn section(&self, position: usize) -> Section<'_> {
        let metrics = self.sweep.metrics().iter().filter(|metric| metric.measure == position);
        let figures =
            metrics.filter_map(|metric| Some((metric.statistic, metric.estimate(&self.played.tally)?)));
        let measure = &self.sweep.contest().measures()[position];
        Section { measure, bars: &self.histograms[position], figures: figures.collect() }
    }

    fn first_measure(&self) -> Roll<'_> {
        let section = self.section(0);
        (if self.subject.is_roll() { self.subject.word() } else { &section.measure.name }, section)
    }
}

/// How the odds were got: once if that is the same for all, and else for each roll.
fn methods(all: &[Odds]) -> Vec<String> {
    let each: Vec<String> = all.iter().map(method).collect();
    match each.iter().all(|one| *one == each[0]) {
        true => each[..1].to_vec(),
        false => {
            all.iter().zip(each).map(|(one, method)| format!("{}: {method}", one.subject.word())).collect()
        }
    }
}

fn kernel(sweep: &Sweep) -> Result<String> {
    let mut engine = Engine::new(sweep.contest(), sweep.method.max_passes)?;
    engine.set(&sweep.settings(0))?;
    match (sweep.method.engine, sweep.method.effort) {
        (EngineChoice::Simulate, Effort::Trials(trials)) => engine.simulated_kernel_text(trials),
        _ => engine.exact_kernel_text(),
    }
}

fn method(Odds { sweep, played, .. }: &Odds) -> String {
    match played.tally.basis {
        Basis::Exact { unresolved: 0.0 } => "Exact odds.".to_owned(),
        Basis::Exact { unresolved } => {
            format!("Exact odds, but for a chance of {unresolved:.0e} that was left unfollowed.")
        }
        Basis::Simulated { trials } => {
            let why = if sweep.method.engine == EngineChoice::Auto {
                " (too big for quick exact odds; --engine exact tries for longer, and may refuse)"
            } else {
                ""
            };
            format!("Simulated{why}: {}, seed {}.", format::counted(trials, "contest"), sweep.method.seed)
        }
    }
}

fn as_text(odds: &Odds) -> String {
    let is_simulated = matches!(odds.played.tally.basis, Basis::Simulated { .. });
    let margins = if is_simulated { " ± is a 95% interval." } else { "" };
    let mut text = format!("{}\n{}{margins}\n", odds.subject.heading(&odds.sweep), method(odds));
    for position in 0..odds.histograms.len() {
        let _ = write!(text, "\n{}", odds.section(position));
    }
    text
}

fn as_json(sweep: &Sweep, played: &Played) -> serde_json::Value {
    let mut metrics = Map::new();
    for (metric, estimate) in sweep.metrics().iter().zip(summarise(sweep.metrics(), &played.tally)) {
        let interval = estimate.and_then(|estimate| estimate.interval());
        let values = [
            estimate.map(|estimate| estimate.value()),
            interval.map(|ends| ends.low),
            interval.map(|ends| ends.high),
        ];
        metrics.extend(metric.columns().zip(values.map(|value| json!(value))));
    }
    let distributions = sweep.contest().measures().iter().zip(played.histograms()).map(|(measure, bars)| {
        let rows = bars.iter().map(|bar| {
            let value = match measure.kind {
                Kind::Label => json!(measure.labels[bar.value as usize]),
                Kind::Truth => json!(bar.value == 1.0),
                _ => json!(bar.value),
            };
            json!({ "value": value, "count": bar.count, "probability": bar.probability })
        });
        (measure.name.clone(), rows.collect())
    });
    let (engine, trials, unresolved) = match played.tally.basis {
        Basis::Simulated { trials } => (EngineChoice::Simulate, Some(trials), None),
        Basis::Exact { unresolved } => (EngineChoice::Exact, None, Some(unresolved)),
    };
    json!({
        "rules": origin(sweep.rules()),
        "contest": sweep.contest().name(),
        "engine": engine.name(),
        "trials": trials,
        "unresolved": unresolved,
        "metrics": metrics,
        "distributions": distributions.collect::<Map<_, _>>(),
    })
}
