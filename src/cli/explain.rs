//! `oddsmith explain`

use serde_json::{Map, json};

use super::options::{Set, Verbosity};
use super::subject::{Subject, origin};
use super::{Exit, output};
use crate::analysis::value_json;
use crate::engine::{Detail, Dice, Engine, Story};
use crate::error::Result;
use crate::format::{Align, TextTable, printable};
use crate::sweep::{Overrides, Sweep};
use crate::value::Value;

/// Play one contest step by step, like an example of play
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  oddsmith explain barrier fight --seed 3\n  oddsmith explain vasic disrupt --set attacker_skill=15 --dice 8,10,9"
)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    set: Set,
    /// The rolls, in order: each one's total, or its faces as 6+2+1
    #[arg(long, value_name = "ROLL,ROLL,…", allow_hyphen_values = true, conflicts_with = "seed")]
    dice: Option<String>,
    /// The seed of the random dice; another gives another contest
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Tell only what is rolled and what it changes, a line for each action
    #[arg(long)]
    brief: bool,
    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn run(args: Args) -> Result<Exit> {
    let overrides = Overrides { set: args.set.settings, ..Overrides::default() };
    let sweep = Sweep::single(&args.subject.contest()?, &overrides)?;
    let mut engine = Engine::new(sweep.contest(), sweep.method.max_passes)?;
    engine.set(&sweep.settings(0))?;
    let detail = if args.brief { Detail::Brief } else { Detail::Full };
    let story =
        engine.explain_in(detail, &args.dice.as_deref().map_or(Ok(Dice::Seeded(args.seed)), Dice::parse)?)?;
    if args.verbosity.json {
        output::print_json(&as_json(&sweep, &story))?;
    } else {
        let dice = if args.dice.is_some() {
            "With the dice given.".to_owned()
        } else {
            format!("With random dice, seed {}.", args.seed)
        };
        let key = if args.brief { "" } else { " Each name's value follows it in brackets." };
        let mut result = TextTable::new([Align::Left, Align::Left]);
        for (name, value) in &story.measures {
            result.row([name, &value.to_string()]);
        }
        let steps: String = story.to_string().lines().map(|line| printable(line) + "\n").collect();
        output::print(format!("{}\n{dice}{key}\n\n{steps}\nResult\n{result}", args.subject.heading(&sweep)))?;
    }
    if !story.unused_dice.is_empty() {
        args.verbosity
            .say(format!("note: the contest ended with these dice unused: {}", story.unused_dice.join(",")));
    }
    Ok(Exit::Fine)
}

fn as_json(sweep: &Sweep, story: &Story) -> serde_json::Value {
    let measures: Map<_, _> =
        story.measures.iter().map(|(name, value)| (name.clone(), plain(value))).collect();
    json!({
        "rules": origin(sweep.rules()),
        "contest": sweep.contest().name(),
        "steps": story.steps,
        "untold_steps": story.untold_steps,
        "measures": measures,
        "unused_dice": story.unused_dice,
    })
}

/// A value as the tables have it, but that a list is a list.
pub fn plain(value: &Value) -> serde_json::Value {
    match value {
        Value::List(entries) => entries.iter().map(plain).collect(),
        single => value_json(single),
    }
}
