//! `oddsmith odds`

mod bars;

use std::fmt::Write;

use serde_json::{Map, json};

use super::options::{Play, Verbosity};
use super::progress::ProgressBar;
use super::subject::{Subject, origin};
use super::{Exit, output};
use crate::engine::{Basis, Engine};
use crate::error::Result;
use crate::format;
use crate::results::Played;
use crate::run::{Runner, Watch};
use crate::stats::summarise;
use crate::sweep::{Effort, EngineChoice, Sweep};
use crate::value::Kind;

/// Show the odds of one situation, or of one roll
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  oddsmith odds \"4d6kh3 >= 15\"\n  oddsmith odds vasic disrupt --set attacker_skill=16 --set \"range=1 mi\""
)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    play: Play,
    #[command(flatten)]
    verbosity: Verbosity,
    /// For developers: print what the contest is compiled to, for the engine that is named
    #[arg(long, hide = true)]
    kernel: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let sweep = Sweep::single(&args.subject.contest()?, &args.play.start()?)?;
    if args.kernel {
        return output::print(kernel(&sweep)?).map(|()| Exit::Fine);
    }
    let bar = ProgressBar::new(sweep.title(), args.verbosity);
    let watch = Watch { progress: Some(&|progress| bar.show(progress)), cancel: None };
    let played = Runner::new(sweep.clone())?.cells(&[0], watch)?.remove(0);
    drop(bar);
    if args.verbosity.json {
        output::print_json(&as_json(&sweep, &played))?;
    } else {
        output::print(as_text(&args.subject.heading(&sweep), &sweep, &played))?;
    }
    Ok(Exit::Fine)
}

fn kernel(sweep: &Sweep) -> Result<String> {
    let mut engine = Engine::new(sweep.contest(), sweep.method.max_passes)?;
    engine.set(&sweep.settings(0))?;
    match (sweep.method.engine, sweep.method.effort) {
        (EngineChoice::Simulate, Effort::Trials(trials)) => engine.simulated_kernel_text(trials),
        _ => engine.exact_kernel_text(),
    }
}

fn as_text(heading: &str, sweep: &Sweep, played: &Played) -> String {
    let method = match played.tally.basis {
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
            format!(
                "Simulated{why}: {}, seed {}. ± is a 95% interval.",
                format::counted(trials, "contest"),
                sweep.method.seed
            )
        }
    };
    let mut text = format!("{heading}\n{method}\n");
    let estimates = summarise(sweep.metrics(), &played.tally);
    for (position, (measure, bars)) in sweep.contest().measures().iter().zip(played.histograms()).enumerate()
    {
        let own = sweep.metrics().iter().zip(&estimates).filter(|(metric, _)| metric.measure == position);
        let figures = own.filter_map(|(metric, estimate)| Some((metric.statistic, (*estimate)?))).collect();
        let _ = write!(text, "\n{}", bars::Section { measure, bars: &bars, figures });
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
