//! How to make one decision: short rules, what they lose, and where.

use super::decision::Decision;
use super::fitting::{Aim, fit};
use super::map::Map;
use super::short_rules::ShortRules;
use super::{Outcome, Words, loss};
use crate::engine::BestPlay;

const MOST_DEPARTURES: usize = 8;

pub struct Advice {
    rules: ShortRules,
    /// Whether there is a situation in which no line decides, so that the first option on offer is taken.
    has_gaps: bool,
    /// The value of the game if this decision is made by the rules, and all else is played as before.
    pub outcome: Outcome,
    /// The costliest of the situations that best play comes to and in which the rules do worse.
    pub departures: Vec<Departure>,
    pub departure_count: usize,
    pub map: Option<Map>,
}

#[derive(Clone, Copy)]
pub struct Departure {
    pub situation: usize,
    /// The option that the rules take.
    pub option: usize,
    pub regret: f64,
}

impl Advice {
    pub fn of(decision: &Decision, best_play: &BestPlay) -> Self {
        let advice = Self::aiming(Aim::LeastLoss, decision, best_play);
        let advice = if advice.outcome.value().is_some() {
            advice
        } else {
            Self::aiming(Aim::SameOptions, decision, best_play)
        };
        let read: Vec<usize> = advice.rules.variables().collect();
        Self { map: Map::of(decision, &read), ..advice }
    }

    fn aiming(aim: Aim, decision: &Decision, best_play: &BestPlay) -> Self {
        let rules = fit(decision, best_play, aim);
        let (mut positions, mut has_gaps) = (vec![0; decision.visits.len()], false);
        let (mut departures, mut regrets) = (Vec::new(), Vec::new());
        for situation in decision.open() {
            let position = rules.position(decision, situation);
            has_gaps |= position.is_none();
            let position = position.unwrap_or(0);
            positions[situation] = position as u32;
            if decision.visits[situation] > 0.0 && position != decision.taken[situation] as usize {
                decision.regrets(best_play, situation, &mut regrets);
                let option = decision.menu(situation)[position] as usize;
                departures.extend((regrets[position] > 0.0).then(|| Departure {
                    situation,
                    option,
                    regret: regrets[position],
                }));
            }
        }
        let outcome = if decision.open().all(|at| positions[at] == decision.taken[at]) {
            Outcome::Value(best_play.value())
        } else {
            Outcome::of(
                decision.value_if(best_play, |situation, position| positions[situation] as usize == position),
            )
        };
        let (cost, departure_count) =
            (|one: &Departure| one.regret * decision.visits[one.situation], departures.len());
        departures.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
        departures.truncate(MOST_DEPARTURES);
        Self { rules, has_gaps, outcome, departures, departure_count, map: None }
    }

    /// For each line: what to choose, and when.
    pub fn lines(&self, decision: &Decision, words: Words<'_>) -> Vec<(String, String)> {
        let mut lines = self.rules.in_words(decision, words);
        lines.extend(self.has_gaps.then(|| ("the first on offer".to_owned(), String::new())));
        let count = lines.len();
        for (at, (_, when)) in lines.iter_mut().enumerate() {
            *when = match (&**when, at + 1 == count) {
                ("", true) if count == 1 => "always".to_owned(),
                ("", true) => "otherwise".to_owned(),
                ("", false) => "when it is on offer".to_owned(),
                (when, _) => format!("when {when}"),
            };
        }
        lines
    }

    /// What the rules lose against best play.
    pub fn loss(&self, decision: &Decision, best_play: &BestPlay) -> Option<f64> {
        self.outcome.value().map(|value| loss(decision.wants_highest, best_play.value(), value))
    }
}
