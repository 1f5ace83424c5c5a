//! `oddsmith strategy`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::chart_file::ChartFile;
use super::options::{Set, Threads, Verbosity};
use super::subject::{Subject, origin};
use super::{Exit, output};
use crate::error::{Error, Result};
use crate::report::strategy::{chart, text, write_csv};
use crate::store::replace_file;
use crate::strategy::{Depth, Game, Guide, Outcome};
use crate::sweep::{Overrides, Sweep};

/// Find the best play of a game with choices, and what each option is worth
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  oddsmith strategy rules/pig.rules alone\n  oddsmith strategy rules/pig.rules pig --set blue=habit --chart pig.png --out pig.csv"
)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    set: Set,
    /// Write every situation, with the worth of each option, into a .csv file
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Draw best play into a .svg or .png file; of several choices, the first that has a picture
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Give only the value and how to play, which is quicker
    #[arg(long)]
    brief: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn run(args: Args) -> Result<Exit> {
    let chart_file = args.chart.as_deref().map(ChartFile::of).transpose()?;
    args.out.as_deref().map(refuse_all_but_csv).transpose()?;
    args.threads.start()?;
    let overrides = Overrides { set: args.set.settings, ..Overrides::default() };
    let sweep = Sweep::single(&args.subject.contest()?, &overrides)?;
    if let Some(path) = &args.out {
        refuse_a_table(path, &sweep)?;
    }
    let game =
        Game { contest: sweep.contest(), settings: &sweep.settings(0), max_passes: sweep.method.max_passes };
    let guide = Guide::of(game, if args.brief { Depth::HowToPlay } else { Depth::Whole })?;
    if args.verbosity.json {
        output::print_json(&as_json(&guide))?;
    } else {
        output::print(format_args!("{}\n{}", args.subject.heading(&sweep), text(&guide)))?;
    }
    if let Some(path) = &args.out {
        let mut bytes = Vec::new();
        write_csv(&guide, &mut bytes)?;
        replace_file(path, &bytes)?;
        let mut counted: Vec<String> =
            guide.decisions.iter().flat_map(|one| &one.counted).map(|name| format!("`{name}`")).collect();
        counted.sort();
        counted.dedup();
        if !counted.is_empty() {
            let names = crate::analysis::listed(&counted, "and");
            args.verbosity.say(format!(
                "note: the worths in {} leave out what is in {names} so far, which only adds to the goal",
                path.display()
            ));
        }
    }
    if let Some(file) = chart_file {
        let chart = (0..guide.decisions.len()).find_map(|decision| chart(&guide, decision, &str::to_owned));
        file.draw(&chart.ok_or_else(|| {
            Error::new("no choice here has a picture")
                .note("it takes a variable that changes the best option, among numbers or up to seven other options; dice have none")
                .remedy("`--out FILE.csv` lists every situation")
        })?)?;
    }
    Ok(Exit::Fine)
}

fn refuse_all_but_csv(path: &Path) -> Result<()> {
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv")) {
        return Ok(());
    }
    Err(Error::new(format!("a strategy goes into a .csv file, and {} is not one", path.display())))
}

/// The rules' own spreadsheets are CSV files too.
fn refuse_a_table(path: &Path, sweep: &Sweep) -> Result<()> {
    let Ok(target) = path.canonicalize() else { return Ok(()) };
    if sweep
        .rules()
        .table_files()
        .iter()
        .filter_map(|file| file.path.canonicalize().ok())
        .any(|own| own == target)
    {
        return Err(Error::new(format!("{} is a table of these rules", path.display()))
            .remedy("give `--out` another name"));
    }
    Ok(())
}

fn as_json(guide: &Guide) -> serde_json::Value {
    let (best_play, players, words) = (&guide.best_play, guide.contest.players(), &str::to_owned);
    let of_players = players.iter().enumerate().map(|(at, player)| {
        let skill = guide.skills.get(at);
        json!({
            "name": player.name,
            "wants": if player.wants_highest { "highest" } else { "lowest" },
            "plays": guide.ways[at].name(),
            "best": skill.and_then(|skill| skill.best.value()),
            "habit": skill.and_then(|skill| skill.habit.as_ref()?.value()),
            "random": skill.and_then(|skill| skill.random.value()),
        })
    });
    let choices = guide.decisions.iter().zip(&guide.advice).enumerate().map(|(at, (decision, advice))| {
        let rules = advice
            .lines(decision, words)
            .into_iter()
            .map(|(pick, when)| json!({ "choose": pick, "when": when }));
        let options = guide.options.get(at).into_iter().flat_map(|options| &options.all).map(|option| {
            let value = option.forbidden.as_ref().and_then(Outcome::value);
            json!({
                "option": option.name(words),
                "taken": option.taken,
                "offered": option.offered,
                "value_if_forbidden": value,
                "loss_if_forbidden": value.map(|value| guide.loss(decision.player, best_play.value(), value)),
            })
        });
        json!({
            "player": players[decision.player].name,
            "file": decision.place.file_name(),
            "line": decision.place.line(),
            "situations": decision.visits.len(),
            "rules": rules.collect::<Vec<_>>(),
            "value_by_rules": advice.outcome.value(),
            "loss_by_rules": advice.loss(decision, best_play),
            "options": options.collect::<Vec<_>>(),
        })
    });
    let findings = guide
        .findings()
        .into_iter()
        .map(|one| json!({ "kind": one.kind(), "text": one.sentence(guide, words) }));
    json!({
        "rules": origin(guide.contest.rules()),
        "contest": guide.contest.name(),
        "goal": guide.goal().name,
        "value": best_play.value(),
        "doubt": best_play.doubt(),
        "states": best_play.states(),
        "players": of_players.collect::<Vec<_>>(),
        "choices": choices.collect::<Vec<_>>(),
        "findings": findings.collect::<Vec<_>>(),
    })
}
