//! Best play in a story.
//!
//! A strategy is of the program that the engines play, and the one that tells what it does holds other
//! variables. So the first is played beforehand, with the same dice, and its choices are handed on.

use std::collections::VecDeque;

use super::dice_source::DiceSource;
use super::wording::Wording;
use crate::engine::best_play::BestPlay;
use crate::engine::cell::Cell;
use crate::error::Result;
use crate::format::Scale;
use crate::lang::Contest;
use crate::lang::program::{
    Bits, ChoiceRequest, Datum, DrawRequest, EffectHandler, End, Fault, Interpreter, RollRequest, RollResult,
    best, chosen_dice,
};

const MOST_OPTIONS_TOLD: usize = 8;

/// A choice as best play has made it.
pub struct Made {
    pub code: Bits,
    /// The code of each option, and the goal's mean if that is taken.
    worths: Vec<(Bits, Option<f64>)>,
}

struct Recorder<'a> {
    contest: &'a Contest,
    best_play: &'a BestPlay,
    source: DiceSource<'a>,
    made: VecDeque<Made>,
}

/// The choices of the contest that `source` gives, in order.
pub fn record(
    contest: &Contest,
    cell: &Cell,
    best_play: &BestPlay,
    source: DiceSource,
    max_passes: u32,
) -> Result<VecDeque<Made>> {
    let mut recorder = Recorder { contest, best_play, source, made: VecDeque::new() };
    let interpreter = Interpreter::new(contest.program(), cell.situation.data(), &mut recorder, max_passes);
    interpreter.with_fixed(&cell.fixed.values).run(&best_play.strategy.body)?;
    Ok(recorder.made)
}

impl EffectHandler for Recorder<'_> {
    fn roll(&mut self, request: &RollRequest) -> Result<RollResult> {
        self.source.roll(request)
    }

    fn draw(&mut self, request: &DrawRequest) -> Result<usize> {
        self.source.draw(request)
    }

    fn choose(&mut self, &ChoiceRequest { choice, situation, earned, .. }: &ChoiceRequest) -> Result<Bits> {
        let code = self.best_play.strategy.policy.code(choice.number, situation.to_vec());
        let code = code.ok_or_else(|| self.contest.program().error(Fault::Unforeseen, 0, choice.site))?;
        let mut worths = self.best_play.options_at(choice.number, situation.to_vec());
        worths.iter_mut().flat_map(|(_, worth)| worth).for_each(|worth| *worth += earned);
        self.made.push_back(Made { code, worths });
        Ok(code)
    }
}

impl Made {
    /// `red weighs red_wins: "roll" 53.06%, "bank" 51.2%`. Of many options it tells the best.
    pub fn told(
        &self,
        &ChoiceRequest { choice, options, .. }: &ChoiceRequest,
        wording: &Wording,
    ) -> Option<String> {
        let contest = wording.contest;
        let player = contest.players().iter().find(|player| player.parameter == choice.player)?;
        let goal = &contest.measures()[contest.goal()?];
        let mut worths = Some(self.worths.clone()).filter(|worths| worths.len() > 1)?;
        let untold = worths.len().saturating_sub(MOST_OPTIONS_TOLD);
        if untold > 0 {
            let loss = |&(code, worth): &(Bits, Option<f64>)| match worth {
                _ if code == self.code => f64::NEG_INFINITY,
                Some(worth) if player.wants_highest => -worth,
                worth => worth.unwrap_or(f64::INFINITY),
            };
            worths.sort_by(|a, b| loss(a).total_cmp(&loss(b)));
            worths.truncate(MOST_OPTIONS_TOLD);
        }
        let told = worths.into_iter().map(|(code, worth)| {
            let option = match options {
                Datum::Pool(faces) => {
                    Datum::Pool(chosen_dice(&best(faces.clone(), End::Highest, Bits::MAX), code))
                }
                list => list.entries()[code as usize].clone(),
            };
            let worth = match worth {
                None => "may never end".to_owned(),
                Some(worth) if worth.is_infinite() => "has no bound".to_owned(),
                Some(worth) => format!("gives {}", Scale::of(goal.kind).show(worth)),
            };
            format!(
                "{} {worth}",
                wording.shown(&option, choice.options_type.entry().unwrap_or(&choice.options_type))
            )
        });
        let more = if untold > 0 { format!(", and {untold} more that are no better") } else { String::new() };
        Some(format!("{} weighs {}: {}{more}", player.name, goal.name, told.collect::<Vec<_>>().join(", ")))
    }
}
