//! What each option of a decision is worth to the design.

use super::decision::Decision;
use super::features::shown;
use super::{Outcome, Words};
use crate::engine::BestPlay;
use crate::value::Value;
use crate::{format, host};

/// Each takes a solving of the whole game.
const MOST_FORBIDDEN: usize = 12;

/// Only situations that offer more than one option count.
pub struct Options {
    /// In the rules' order, but that numbers rise. Sets of dice go by how many they are.
    pub all: Vec<OptionUse>,
    /// Whether the options were worth the same wherever best play came.
    pub are_all_equal: bool,
}

#[derive(Clone)]
pub struct OptionUse {
    kind: Kind,
    /// Both in a contest, on average.
    pub taken: f64,
    pub offered: f64,
    /// Whether it is as good as the best in some situation that best play comes to.
    pub is_ever_as_good: bool,
    /// The value if it is forbidden wherever there is another. It is worked out for those that are most taken.
    pub forbidden: Option<Outcome>,
}

#[derive(Clone, PartialEq)]
enum Kind {
    One(Value),
    Dice(usize),
}

impl OptionUse {
    pub fn name(&self, words: Words<'_>) -> String {
        match &self.kind {
            Kind::One(value) => shown(value, words),
            Kind::Dice(0) => "no dice".to_owned(),
            Kind::Dice(1) => "1 die".to_owned(),
            Kind::Dice(count) => format!("{} dice", format::count(*count)),
        }
    }
}

impl Options {
    pub fn of(decision: &Decision, best_play: &BestPlay) -> Self {
        let (kinds, kind_of) = kinds(decision);
        let unused =
            |kind| OptionUse { kind, taken: 0.0, offered: 0.0, is_ever_as_good: false, forbidden: None };
        let mut all: Vec<OptionUse> = kinds.into_iter().map(unused).collect();
        let (mut are_all_equal, mut regrets) = (true, Vec::new());
        let mut last_offered = vec![usize::MAX; all.len()];
        for situation in decision.reached() {
            let (visits, menu) = (decision.visits[situation], decision.menu(situation));
            let taken = &mut all[kind_of[decision.option_taken(situation)]];
            (taken.taken, taken.is_ever_as_good) = (taken.taken + visits, true);
            let kinds = || menu.iter().map(|&option| kind_of[option as usize]);
            for kind in
                kinds().filter(|&kind| std::mem::replace(&mut last_offered[kind], situation) != situation)
            {
                all[kind].offered += visits;
            }
            if are_all_equal || kinds().any(|kind| !all[kind].is_ever_as_good) {
                decision.regrets(best_play, situation, &mut regrets);
                are_all_equal &= regrets.iter().all(|&regret| regret == 0.0);
                kinds().zip(&regrets).for_each(|(kind, &regret)| all[kind].is_ever_as_good |= regret == 0.0);
            }
        }
        let mut chosen: Vec<usize> = (0..all.len()).filter(|&kind| all[kind].offered > 0.0).collect();
        chosen.sort_by(|&a, &b| all[b].taken.total_cmp(&all[a].taken));
        if chosen.len() > MOST_FORBIDDEN {
            chosen.truncate(MOST_FORBIDDEN);
            chosen.retain(|&kind| all[kind].taken > 0.0);
        }
        let forbid = |&kind: &usize| {
            // Against an opponent, an option that is never taken may still be a threat.
            if all[kind].taken == 0.0 && !decision.is_opposed {
                return Outcome::Value(best_play.value());
            }
            let allows = |at, position: usize| kind_of[decision.menu(at)[position] as usize] != kind;
            Outcome::of(decision.restricted(best_play, allows).and_then(|game| game.value()))
        };
        for (outcome, kind) in host::map(&chosen, forbid).into_iter().zip(chosen) {
            all[kind].forbidden = Some(outcome);
        }
        all.retain(|option| option.offered > 0.0);
        Self { all, are_all_equal }
    }
}

/// Also gives each option's position among them.
fn kinds(decision: &Decision) -> (Vec<Kind>, Vec<usize>) {
    let options = &decision.options;
    if decision.is_of_dice {
        let sizes: Vec<usize> =
            options.iter().map(|dice| if let Value::List(dice) = dice { dice.len() } else { 0 }).collect();
        return ((0..=sizes.iter().copied().max().unwrap_or(0)).map(Kind::Dice).collect(), sizes);
    }
    let (mut order, mut positions): (Vec<usize>, _) = ((0..options.len()).collect(), vec![0; options.len()]);
    order.sort_by(|&a, &b| options[a].number().unwrap_or(0.0).total_cmp(&options[b].number().unwrap_or(0.0)));
    order.iter().enumerate().for_each(|(position, &option)| positions[option] = position);
    (order.into_iter().map(|option| Kind::One(options[option].clone())).collect(), positions)
}
