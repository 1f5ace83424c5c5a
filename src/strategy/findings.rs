//! What a designer should know of a game's choices. Each claim is of the situations that best play comes to.

use super::options::OptionUse;
use super::{Decision, Guide, Words};
use crate::analysis::listed;
use crate::format::{self, Scale};

/// A habit costs much if it loses this share of what random play loses, or with none of that, of the value.
const COSTLY: f64 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// Best play never comes to more than one option.
    NeverOpen {
        decision: usize,
    },
    AllEqual {
        decision: usize,
    },
    /// One option is taken every time.
    AlwaysTaken {
        decision: usize,
        option: usize,
    },
    /// If they are `as_good`, each is somewhere as good as the best.
    NeverTaken {
        decision: usize,
        options: Vec<usize>,
        as_good: bool,
    },
    CostlyHabit {
        player: usize,
        loss: f64,
        of_random: Option<f64>,
    },
}

impl Guide {
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (decision, own) in self.options.iter().enumerate() {
            let taken: Vec<usize> =
                (0..own.all.len()).filter(|&option| own.all[option].taken > 0.0).collect();
            let is_of_dice = self.decisions[decision].is_of_dice;
            // An option that is never taken may be needed against an opponent who plays otherwise.
            let is_needed = |option: &OptionUse| {
                let (player, best) = (self.decisions[decision].player, self.best_play.value());
                let is_free = |value| self.loss(player, best, value) == 0.0;
                option.forbidden.as_ref().is_some_and(|outcome| !outcome.value().is_some_and(is_free))
            };
            let has_threats = own.all.iter().any(|option| option.taken == 0.0 && is_needed(option));
            match taken[..] {
                [] => findings.push(Finding::NeverOpen { decision }),
                _ if own.are_all_equal && !has_threats => findings.push(Finding::AllEqual { decision }),
                [option] if !is_of_dice && !has_threats => {
                    findings.push(Finding::AlwaysTaken { decision, option })
                }
                _ => {
                    for as_good in [false, true] {
                        let is_one = |&at: &usize| {
                            own.all[at].taken == 0.0
                                && own.all[at].is_ever_as_good == as_good
                                && !is_needed(&own.all[at])
                        };
                        let options: Vec<usize> = (0..own.all.len()).filter(is_one).collect();
                        findings.extend((!options.is_empty()).then_some(Finding::NeverTaken {
                            decision,
                            options,
                            as_good,
                        }));
                    }
                }
            }
        }
        for (player, skill) in self.skills.iter().enumerate() {
            let Some((best, habit)) =
                skill.best.value().zip(skill.habit.as_ref().and_then(|habit| habit.value()))
            else {
                continue;
            };
            let (loss, of_random) = (
                self.loss(player, best, habit),
                skill.random.value().map(|random| self.loss(player, best, random)),
            );
            if loss > 0.0 && loss >= COSTLY * of_random.unwrap_or(best.abs()) {
                findings.push(Finding::CostlyHabit { player, loss, of_random });
            }
        }
        findings
    }

    /// `red's`, or where only one plays, `the`.
    fn whose(&self, player: usize, words: Words<'_>) -> String {
        match self.contest.players() {
            [_] => "the".to_owned(),
            players => format!("{}'s", words(&players[player].name)),
        }
    }

    /// `red's choice at pig.rules:8`
    pub fn decision_name(&self, decision: usize, words: Words<'_>) -> String {
        let Decision { player, place, .. } = &self.decisions[decision];
        format!("{} choice at {}:{}", self.whose(*player, words), place.file_name(), place.line())
    }

    /// A gap between two values, with no sign.
    pub fn gap(&self, gap: f64) -> String {
        match self.scale() {
            Scale::Rate => format!("{} points", format::number(gap * 100.0)),
            scale => scale.show(gap),
        }
    }
}

impl Finding {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::NeverOpen { .. } | Self::AllEqual { .. } | Self::AlwaysTaken { .. } => "no choice",
            Self::NeverTaken { .. } => "never taken",
            Self::CostlyHabit { .. } => "costly habit",
        }
    }

    pub fn sentence(&self, guide: &Guide, words: Words<'_>) -> String {
        let at = |decision: &usize| guide.decision_name(*decision, words);
        let named = |decision: &usize, option: &usize| {
            format!("“{}”", guide.options[*decision].all[*option].name(words))
        };
        match self {
            Self::NeverOpen { decision } => {
                format!("Under best play, {} never comes up with more than one option.", at(decision))
            }
            Self::AllEqual { decision } => {
                format!("Under best play, the options of {} are always worth the same.", at(decision))
            }
            Self::AlwaysTaken { decision, option } => {
                format!(
                    "In {}, best play takes {} every time that there is another option.",
                    at(decision),
                    named(decision, option)
                )
            }
            Self::NeverTaken { decision, options, as_good } => {
                let names: Vec<String> = options.iter().map(|option| named(decision, option)).collect();
                let why = match (as_good, options.len()) {
                    (false, _) => "in each situation that it comes to, another is better",
                    (true, 1) => "that is at times as good as the option taken, but no better",
                    (true, _) => "each is at times as good as the option taken, but no better",
                };
                format!(
                    "In {}, best play never takes {} when there is another option: {why}.",
                    at(decision),
                    listed(&names, "or")
                )
            }
            Self::CostlyHabit { player, loss, of_random } => {
                let against = match of_random {
                    Some(random) if (loss - random).abs() < 0.005 * random => {
                        ", about as much as random play does".to_owned()
                    }
                    Some(random) if loss > random => ", which is more than random play loses".to_owned(),
                    Some(random) => format!(
                        ", which is {} of what random play loses",
                        format::brief(Scale::Rate, loss / random)
                    ),
                    None => String::new(),
                };
                format!(
                    "Against best play, {} habit loses {}{against}.",
                    guide.whose(*player, words),
                    guide.gap(*loss)
                )
            }
        }
    }
}
