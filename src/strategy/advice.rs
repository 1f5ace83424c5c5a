//! How to make one decision: short rules, what they lose, and where.

use super::decision::Decision;
use super::fitting::Vocabulary;
use super::map::Map;
use super::sample::Aim;
use super::short_rules::ShortRules;
use super::{Outcome, Words, loss};
use crate::engine::{BestPlay, Restricted};

const MOST_DEPARTURES: usize = 6;
const MOST_FITS: usize = 4;
/// Each fit solves the game again, so one with more states is fitted again only after a bad surprise.
const LARGE: usize = 200_000;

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
    /// Rules that slip lead to situations that best play avoids, and an opponent steers towards those. So they are
    /// fitted again with those situations added, as in Ross, Gordon and Bagnell's dataset aggregation.
    pub fn of(decision: &Decision, best_play: &BestPlay) -> Self {
        let (mut visits, mut aim, mut price) = (decision.visits.clone(), Aim::LeastLoss, None);
        let mut best: Option<(f64, Self)> = None;
        let surprise = if best_play.states() > LARGE { 2.5 } else { 1.25 };
        let vocabulary = Vocabulary::of(decision);
        for round in 1..=MOST_FITS {
            let fit = vocabulary.fit(decision, best_play, &visits, aim, price);
            let (advice, foreseen, game) = Self::by(fit.rules, decision, best_play, &visits);
            let loss = advice.loss(decision, best_play).unwrap_or(f64::INFINITY);
            let is_done = loss <= surprise * foreseen + fit.price || round == MOST_FITS;
            let own_visits =
                game.filter(|_| !is_done && loss.is_finite()).map(|game| decision.visits_in(game));
            if best.as_ref().is_none_or(|best| loss + fit.cost < best.0 || loss == 0.0) {
                best = Some((loss + fit.cost, advice));
            }
            match own_visits {
                Some(Ok(own)) => {
                    visits
                        .iter_mut()
                        .zip(own)
                        .for_each(|(visits, own)| *visits = f64::midpoint(*visits, own));
                    price = Some(fit.price);
                }
                None if !loss.is_finite() && aim == Aim::LeastLoss => (aim, price) = (Aim::SameOptions, None),
                _ => break,
            }
        }
        let (_, advice) = best.expect("there has been a round");
        let read: Vec<usize> = advice.rules.variables().collect();
        Self { map: Map::of(decision, &read, best_play.is_cut()), ..advice }
    }

    /// Also gives what the rules would lose if situations came up as in `visits`, and the game under them, unless
    /// that is played as the best is.
    fn by<'a>(
        rules: ShortRules,
        decision: &Decision,
        best_play: &'a BestPlay,
        visits: &[f64],
    ) -> (Self, f64, Option<Restricted<'a>>) {
        let (mut positions, mut has_gaps, mut is_other_play) = (rules.positions(decision), false, false);
        let (mut departures, mut regrets, mut foreseen) = (Vec::new(), Vec::new(), 0.0);
        for situation in decision.open() {
            has_gaps |= positions[situation].is_none();
            let position = *positions[situation].get_or_insert(0) as usize;
            is_other_play |= position != decision.taken[situation] as usize
                && (decision.is_opposed || decision.visits[situation] > 0.0);
            if visits[situation] > 0.0 && position != decision.taken[situation] as usize {
                decision.regrets(best_play, situation, &mut regrets);
                let (option, regret) = (decision.menu(situation)[position] as usize, regrets[position]);
                foreseen += visits[situation] * regret;
                if regret > 0.0 && decision.visits[situation] > 0.0 {
                    departures.push(Departure { situation, option, regret });
                }
            }
        }
        let cost = |one: &Departure| one.regret * decision.visits[one.situation];
        let departure_count = departures.len();
        let costliest = departures.iter().fold(Vec::new(), |mut most: Vec<Departure>, one| {
            let place = most.iter().rposition(|other| cost(other) >= cost(one)).map_or(0, |above| above + 1);
            most.insert(place, *one);
            most.truncate(MOST_DEPARTURES);
            most
        });
        let allows = |situation: usize, position| positions[situation] == Some(position as u32);
        let (value, game) = match is_other_play.then(|| decision.restricted(best_play, allows)) {
            None => (Ok(best_play.value()), None),
            Some(Ok(game)) => (game.value(), Some(game)),
            Some(Err(error)) => (Err(error), None),
        };
        let outcome = Outcome::of(value);
        (Self { rules, has_gaps, outcome, departures: costliest, departure_count, map: None }, foreseen, game)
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
