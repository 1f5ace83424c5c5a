//! The explain engine: one contest, told as an example of play.

mod choices;
mod dice_source;
mod log;
mod narrator;
mod wording;

use std::fmt;

use serde::Serialize;

pub use dice_source::Dice;

use self::dice_source::DiceSource;
use self::log::Log;
use self::narrator::Narrator;
use super::best_play::BestPlay;
use super::cell::Cell;
use crate::error::Result;
use crate::lang::Contest;
use crate::lang::program::{EffectHandler, Interpreter};
use crate::value::Value;

const MOST_STEPS: usize = 10_000;

/// How much a story tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Each roll, condition and sum.
    Full,
    /// What was rolled and what it changed.
    Brief,
}

/// One contest as it was played. `Display` gives it as an example of play, a step on each line.
#[derive(Clone, Debug, Serialize)]
pub struct Story {
    pub steps: Vec<Step>,
    /// Steps past the first 10,000, which are left out.
    pub untold_steps: usize,
    /// The measures that were reached, with their values.
    pub measures: Vec<(String, Value)>,
    /// Rolls that were given, but that the contest ended without.
    pub unused_dice: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// How many calls and loops it lies within.
    pub depth: usize,
    /// `rolls 3d6: 2+5+1 = 8`
    pub text: String,
    pub file: String,
    pub line: usize,
}

pub fn story(
    contest: &Contest,
    cell: &Cell,
    best_play: Option<&BestPlay>,
    dice: &Dice,
    detail: Detail,
    max_passes: u32,
) -> Result<Story> {
    let record =
        |best_play| choices::record(contest, cell, best_play, DiceSource::new(dice, cell), max_passes);
    let made = best_play.map(record).transpose()?.unwrap_or_default();
    let (contest, source) = (contest.narrated()?, DiceSource::new(dice, cell));
    Ok(match detail {
        Detail::Full => {
            let mut narrator = Narrator::new(&contest, source, made);
            let measures = play(&contest, cell, &mut narrator, max_passes)?;
            narrator.into_story(measures)
        }
        Detail::Brief => {
            let mut log = Log::new(&contest, source, made);
            let measures = play(&contest, cell, &mut log, max_passes)?;
            log.into_story(measures)
        }
    })
}

/// Gives the measures that were reached.
fn play(
    contest: &Contest,
    cell: &Cell,
    handler: &mut impl EffectHandler,
    max_passes: u32,
) -> Result<Vec<(String, Value)>> {
    let program = contest.program();
    let mut interpreter = Interpreter::new(program, cell.situation.data(), handler, max_passes);
    interpreter.run(&program.body)?;
    let reached =
        interpreter.measures.iter().enumerate().filter_map(|(measure, bits)| Some((measure, (*bits)?)));
    Ok(reached
        .map(|(measure, bits)| (contest.measures()[measure].name.clone(), contest.measured(measure, bits)))
        .collect())
}

impl fmt::Display for Story {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places: Vec<_> = self.steps.iter().map(|step| format!("{}:{}", step.file, step.line)).collect();
        let width = places.iter().map(|place| place.chars().count()).max().unwrap_or(0);
        for (step, place) in self.steps.iter().zip(places) {
            writeln!(f, "{place:width$}  {:indent$}{}", "", step.text, indent = 2 * step.depth)?;
        }
        if self.untold_steps > 0 {
            writeln!(f, "… and {} more steps", self.untold_steps)?;
        }
        Ok(())
    }
}
