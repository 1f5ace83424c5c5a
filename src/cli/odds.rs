//! `oddsmith odds`

use std::fmt::Write;
use std::path::PathBuf;

use serde_json::{Map, json};

use super::chart_file::ChartFile;
use super::options::{Play, Verbosity};
use super::progress::ProgressBar;
use super::subject::{Subject, origin};
use super::{Exit, output};
use crate::engine::{Basis, Engine};
use crate::error::{Error, Result};
use crate::format;
use crate::lang::Contest;
use crate::report::odds::{self, Odds, Roll, SideBySide};
use crate::results::Played;
use crate::run::Watch;
use crate::stats::summarise;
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

pub fn run(args: Args) -> Result<Exit> {
    let chart_file = args.chart.as_deref().map(ChartFile::of).transpose()?;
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
        Ok((subject, Odds::play(sweep, watch)?))
    };
    let all = subjects.into_iter().zip(sweeps).map(play).collect::<Result<Vec<_>>>()?;
    let rolls: Vec<Roll> = all.iter().filter_map(first_measure).collect();
    if let Some(file) = chart_file {
        file.draw(&SideBySide::of(&rolls, args.at_least, true)?.chart(methods(&all).join(" ")))?;
    }
    match (&all[..], args.verbosity.json) {
        ([(_, only)], true) => output::print_json(&as_json(&only.sweep, &only.played))?,
        ([(subject, only)], false) => output::print(as_text(subject, only))?,
        (_, true) => {
            let with_roll = |(subject, one): &(Subject, Odds)| {
                let mut json = as_json(&one.sweep, &one.played);
                json["roll"] = subject.word().into();
                json
            };
            output::print_json(&all.iter().map(with_roll).collect::<Vec<_>>())?;
        }
        (_, false) => {
            let reading = |(subject, _): &(Subject, Odds)| {
                Some(format!("{} is read as: {}.", subject.word(), subject.reading()?))
            };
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

fn first_measure((subject, odds): &(Subject, Odds)) -> Option<Roll<'_>> {
    let section = odds.sections().next()?;
    Some((if subject.is_roll() { subject.word() } else { &section.measure.name }, section))
}

fn methods(all: &[(Subject, Odds)]) -> Vec<String> {
    odds::methods(&all.iter().map(|(subject, odds)| (subject.word(), method(odds))).collect::<Vec<_>>())
}

fn kernel(sweep: &Sweep) -> Result<String> {
    let mut engine = Engine::new(sweep.contest(), sweep.method.max_passes)?;
    engine.set(&sweep.settings(0))?;
    match (sweep.method.engine, sweep.method.effort) {
        (EngineChoice::Simulate, Effort::Trials(trials)) => engine.simulated_kernel_text(trials),
        _ => engine.exact_kernel_text(),
    }
}

fn method(odds: &Odds) -> String {
    odds.method(match odds.sweep.method.engine {
        EngineChoice::Auto => {
            " (too big for quick exact odds; --engine exact tries for longer, and may refuse)"
        }
        _ => "",
    })
}

fn as_text(subject: &Subject, odds: &Odds) -> String {
    let is_simulated = matches!(odds.played.tally.basis, Basis::Simulated { .. });
    let margins = if is_simulated { " ± is a 95% interval." } else { "" };
    let mut text = format!("{}\n{}{margins}\n", subject.heading(&odds.sweep), method(odds));
    for section in odds.sections() {
        let _ = write!(text, "\n{section}");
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
