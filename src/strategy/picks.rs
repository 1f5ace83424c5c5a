//! What a short rule can say to choose.

use indexmap::IndexMap;

use super::Words;
use super::decision::Decision;
use super::features::{Aspect, Feature, shown};
use crate::value::Value;

/// Of the options that best play takes most often.
const MOST_NAMED: usize = 24;
/// Of the variables that a number may be reckoned from.
const MOST_RECKONED: usize = 6;
const MOST_FACES: i32 = 20;

#[derive(Clone)]
pub enum Pick {
    /// A position in the decision's options.
    Named(u32),
    /// The number, or with a field the piece, that is highest (1) or lowest (-1). Each option has its measure.
    Extreme { sign: f64, field: Option<(String, Vec<Option<Feature>>)> },
    /// The number that is `base` plus (1) or minus (-1) a variable.
    Reckoned { base: f64, sign: f64, feature: Feature },
    /// These dice, or all others.
    Dice { which: Dice, is_rest: bool },
}

#[derive(Clone, Copy)]
pub enum Dice {
    All,
    AtLeast(i32),
    /// Of several, the highest.
    LargestSet,
    /// One of each face within these, or of any.
    Different(Option<(i32, i32)>),
    Highest,
    Lowest,
}

impl Pick {
    /// The plainest first.
    pub fn all(decision: &Decision, features: &[Feature]) -> Vec<Self> {
        if decision.is_of_dice {
            return of_dice(decision);
        }
        let mut times = vec![0.0; decision.options.len()];
        decision.reached().for_each(|at| times[decision.option_taken(at)] += decision.visits[at]);
        let mut named: Vec<usize> = (0..times.len()).collect();
        named.sort_by(|&a, &b| times[b].total_cmp(&times[a]));
        let mut all: Vec<Self> =
            named.into_iter().take(MOST_NAMED).map(|at| Self::Named(at as u32)).collect();
        let extremes = |field| [-1.0, 1.0].map(|sign| Self::Extreme { sign, field: Clone::clone(&field) });
        if decision.options[0].number().is_some() {
            all.extend(extremes(None));
            let whole = features.iter().filter(|one| one.is_whole_variable(decision)).take(MOST_RECKONED);
            all.extend(whole.flat_map(|feature| [1.0, -1.0].map(|sign| reckoned(decision, feature, sign))));
        }
        all.extend(fields(decision).into_iter().map(Some).flat_map(extremes));
        all
    }

    /// Where it is in the menu, if it is on offer.
    #[inline]
    pub fn position(&self, decision: &Decision, situation: usize) -> Option<usize> {
        let menu = decision.menu(situation);
        let value = |option: u32| &decision.options[option as usize];
        match self {
            Self::Named(own) => menu.iter().position(|option| option == own),
            Self::Extreme { sign, field } => {
                let size = |option: u32| match field {
                    Some((_, each)) => Some(each[option as usize].as_ref()?.at(decision, situation)),
                    None => value(option).number(),
                };
                let sizes =
                    menu.iter().enumerate().filter_map(|(at, &option)| Some((at, -sign * size(option)?)));
                sizes.filter(|(_, size)| !size.is_nan()).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
            }
            Self::Reckoned { base, sign, feature } => {
                let number = Some(base + sign * feature.at(decision, situation));
                menu.iter().position(|&option| value(option).number() == number)
            }
            Self::Dice { which, is_rest } => {
                let pool: Vec<i32> = faces(value(*menu.last()?)).collect();
                let wanted =
                    (0..pool.len()).filter(|&at| which.has(&pool, at) != *is_rest).map(|at| pool[at]);
                let wanted: Vec<i32> = wanted.collect();
                menu.iter().position(|&option| faces(value(option)).eq(wanted.iter().copied()))
            }
        }
    }

    pub fn name(&self, decision: &Decision, words: Words<'_>) -> String {
        let end = |sign: f64| if sign > 0.0 { "highest" } else { "lowest" };
        match self {
            Self::Named(option) => shown(&decision.options[*option as usize], words),
            Self::Extreme { sign, field: None } => format!("the {} on offer", end(*sign)),
            Self::Extreme { sign, field: Some((field, _)) } => {
                format!("the one with the {} {}", end(*sign), words(field))
            }
            &Self::Reckoned { base, sign, ref feature } => match feature.name(decision, words) {
                name if sign < 0.0 => format!("{base} − {name}"),
                name if base == 0.0 => format!("as much as {name}"),
                name => format!("{name} {} {}", if base > 0.0 { "+" } else { "−" }, base.abs()),
            },
            Self::Dice { which: Dice::All, is_rest: true } => "no dice".to_owned(),
            Self::Dice { which: Dice::AtLeast(face), is_rest: true } => format!("every die under {face}"),
            Self::Dice { which, is_rest } => {
                format!("{}{}", if *is_rest { "all but " } else { "" }, which.name())
            }
        }
    }
}

impl Dice {
    /// `pool` runs from the highest down.
    fn has(self, pool: &[i32], at: usize) -> bool {
        match self {
            Self::All => true,
            Self::AtLeast(face) => pool[at] >= face,
            Self::LargestSet => {
                pool.chunk_by(i32::eq).rev().max_by_key(|set| set.len()).is_some_and(|set| set[0] == pool[at])
            }
            Self::Different(within) => {
                !pool[..at].contains(&pool[at])
                    && within.is_none_or(|(low, high)| (low..=high).contains(&pool[at]))
            }
            Self::Highest => at == 0,
            Self::Lowest => at + 1 == pool.len(),
        }
    }

    fn name(self) -> String {
        match self {
            Self::All => "all the dice".to_owned(),
            Self::AtLeast(face) => format!("every die of {face} or more"),
            Self::LargestSet => "the largest set of one face (the higher, if two tie)".to_owned(),
            Self::Different(None) => "one die of each face".to_owned(),
            Self::Different(Some((low, high))) => format!("one die of each face from {low} to {high}"),
            Self::Highest => "the highest die".to_owned(),
            Self::Lowest => "the lowest die".to_owned(),
        }
    }
}

/// With the base that is right in most situations.
fn reckoned(decision: &Decision, feature: &Feature, sign: f64) -> Pick {
    let base = |at: usize| {
        Some(decision.options[decision.option_taken(at)].number()? - sign * feature.at(decision, at))
    };
    let mut bases: Vec<f64> = decision.open().filter_map(base).filter(|base| !base.is_nan()).collect();
    bases.sort_by(f64::total_cmp);
    let base = bases.chunk_by(f64::eq).max_by_key(|same| same.len()).map_or(0.0, |same| same[0]);
    Pick::Reckoned { base, sign, feature: feature.clone() }
}

fn faces(dice: &Value) -> impl Iterator<Item = i32> {
    let dice = if let Value::List(dice) = dice { &dice[..] } else { &[] };
    dice.iter().filter_map(|die| if let Value::Whole(face) = *die { Some(face) } else { None })
}

fn of_dice(decision: &Decision) -> Vec<Pick> {
    let all = || decision.options.iter().flat_map(faces);
    let (low, high) = (all().min().unwrap_or(0), all().max().unwrap_or(0));
    let thresholds = (low..high).rev().take(MOST_FACES as usize).map(|face| Dice::AtLeast(face + 1));
    let within =
        [(1, 1), (0, 1), (1, 0)].map(|(up, down)| (low.saturating_add(up), high.saturating_sub(down)));
    let kinds = ([Dice::All].into_iter().chain(thresholds))
        .chain([Dice::Highest, Dice::Lowest, Dice::LargestSet, Dice::Different(None)])
        .chain(within.into_iter().filter(|(low, high)| low < high).map(|ends| Dice::Different(Some(ends))));
    kinds.flat_map(|which| [false, true].map(|is_rest| Pick::Dice { which, is_rest })).collect()
}

/// If the options are pieces: each field that is a number, with each option's own.
fn fields(decision: &Decision) -> IndexMap<String, Vec<Option<Feature>>> {
    let mut fields: IndexMap<String, Vec<Option<Feature>>> = IndexMap::new();
    for (option, value) in decision.options.iter().enumerate() {
        let Value::Label(name) = value else { continue };
        let member = format!(".{}.", name.strip_suffix(" 1").unwrap_or(name));
        for (at, variable) in decision.variables.iter().enumerate() {
            if let Some((_, field)) = variable.name.split_once(&member)
                && variable.values.iter().flatten().all(|value| value.number().is_some())
            {
                let each =
                    fields.entry(field.to_owned()).or_insert_with(|| vec![None; decision.options.len()]);
                each[option] = Some(Feature::of(at, variable, Aspect::Itself));
            }
        }
    }
    fields
}
