//! One `choose` of the rules as one player meets it, from whichever call.

use indexmap::{IndexMap, IndexSet};

use super::SAME;
use crate::engine::{BestPlay, Restricted, SolvedChoice, Variable};
use crate::error::{Place, Result};
use crate::lang::{Contest, Way};
use crate::value::Value;

/// Its fields are those of a [`SolvedChoice`], over the situations of all calls.
pub struct Decision {
    pub player: usize,
    pub wants_highest: bool,
    /// Whether someone who wants the opposite plays best, and so would exploit any slip.
    pub is_opposed: bool,
    pub place: Place,
    pub is_of_dice: bool,
    pub counted: Vec<String>,
    pub variables: Vec<Variable>,
    pub options: Vec<Value>,
    menus: Vec<Vec<u32>>,
    menu_of: Vec<u32>,
    pub taken: Vec<u32>,
    pub visits: Vec<f64>,
    /// Each call's number among the solved choices, and its first situation here.
    calls: Vec<(usize, usize)>,
}

impl Decision {
    /// By player, and then in the order of the rules.
    pub fn all(best_play: &BestPlay, contest: &Contest, ways: &[Way]) -> Vec<Self> {
        let mut groups: IndexMap<_, Vec<(usize, SolvedChoice)>> = IndexMap::new();
        for (number, choice) in best_play.choices().into_iter().enumerate() {
            let key = (choice.player, choice.place.file_name().to_owned(), choice.place.span().start);
            groups.entry(key).or_default().push((number, choice));
        }
        groups.sort_keys();
        groups.into_values().map(|calls| Self::of(calls, contest, ways)).collect()
    }

    fn of(mut calls: Vec<(usize, SolvedChoice)>, contest: &Contest, ways: &[Way]) -> Self {
        let variables = if let [(_, only)] = &mut calls[..] {
            std::mem::take(&mut only.variables)
        } else {
            joined(&calls)
        };
        let (first, players) = (&calls[0].1, contest.players());
        let wants_highest = players[first.player].wants_highest;
        let counted: IndexSet<&String> = calls.iter().flat_map(|(_, call)| &call.counted).collect();
        let mut decision = Self {
            player: first.player,
            wants_highest,
            is_opposed: (players.iter().zip(ways))
                .any(|(other, way)| other.wants_highest != wants_highest && *way == Way::Best),
            place: first.place.clone(),
            is_of_dice: first.is_of_dice,
            counted: counted.into_iter().cloned().collect(),
            variables,
            options: Vec::new(),
            menus: Vec::new(),
            menu_of: Vec::new(),
            taken: Vec::new(),
            visits: Vec::new(),
            calls: Vec::new(),
        };
        let mut options = IndexMap::new();
        for (number, call) in calls {
            let own = call
                .options
                .into_iter()
                .map(|option| options.insert_full(option.to_string(), option).0 as u32);
            let (own, first_menu): (Vec<u32>, _) = (own.collect(), decision.menus.len() as u32);
            decision.calls.push((number, decision.visits.len()));
            decision
                .menus
                .extend(call.menus.iter().map(|menu| menu.iter().map(|&at| own[at as usize]).collect()));
            decision.menu_of.extend(call.menu_of.iter().map(|menu| first_menu + menu));
            decision.taken.extend(call.taken);
            decision.visits.extend(call.visits);
        }
        Self { options: options.into_values().collect(), ..decision }
    }

    /// Positions in `options`.
    pub fn menu(&self, situation: usize) -> &[u32] {
        &self.menus[self.menu_of[situation] as usize]
    }

    /// A position in `options`.
    pub fn option_taken(&self, situation: usize) -> usize {
        self.menu(situation)[self.taken[situation] as usize] as usize
    }

    /// The situations that any play can come to, and that offer more than one option.
    pub fn open(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.visits.len()).filter(|&situation| self.menu(situation).len() > 1)
    }

    /// Those of them that best play comes to.
    pub fn reached(&self) -> impl Iterator<Item = usize> + Clone {
        self.open().filter(|&situation| self.visits[situation] > 0.0)
    }

    /// As [`BestPlay::worths`].
    pub fn worths<'a>(
        &self,
        best_play: &'a BestPlay,
        situation: usize,
    ) -> impl Iterator<Item = Option<f64>> + use<'a> {
        let (choice, first) = self.calls[self.calls.partition_point(|call| call.1 <= situation) - 1];
        best_play.worths(choice, situation - first)
    }

    /// Fills `regrets` with what each option on offer gives up. It is infinite where the contest might not end.
    pub fn regrets(&self, best_play: &BestPlay, situation: usize, regrets: &mut Vec<f64>) {
        regrets.clear();
        regrets.extend(self.worths(best_play, situation).map(|worth| worth.unwrap_or(f64::NAN)));
        let (best, sign) =
            (regrets[self.taken[situation] as usize], if self.wants_highest { 1.0 } else { -1.0 });
        for regret in regrets {
            *regret = match sign * (best - *regret) {
                gap if gap.is_nan() => f64::INFINITY,
                gap if gap > SAME * 1e-3 * best.abs() => gap,
                _ => 0.0,
            };
        }
    }

    /// The game if here only what `allows` may be taken, by situation and position in the menu.
    pub fn restricted<'a>(
        &self,
        best_play: &'a BestPlay,
        allows: impl Fn(usize, usize) -> bool + Copy,
    ) -> Result<Restricted<'a>> {
        let of_call = |&(choice, first): &(usize, usize)| {
            (choice, move |situation: usize, position| allows(first + situation, position))
        };
        best_play.restricted(self.calls.iter().map(of_call))
    }

    /// How often a contest of that game comes to each situation.
    pub fn visits_in(&self, game: Restricted<'_>) -> Result<Vec<f64>> {
        game.visits(self.calls.iter().map(|call| call.0))
    }
}

/// The variables of several calls, with one more that tells the calls apart if those cannot.
fn joined(calls: &[(usize, SolvedChoice)]) -> Vec<Variable> {
    let names: IndexSet<&String> =
        calls.iter().flat_map(|(_, call)| &call.variables).map(|own| &own.name).collect();
    let join = |name: &String| {
        let own = calls
            .iter()
            .map(|(_, call)| (call.variables.iter().find(|own| own.name == *name), call.visits.len()));
        Variable::joined(name, &own.collect::<Vec<_>>())
    };
    let mut variables: Vec<Variable> = names.into_iter().map(join).collect();
    let codes: Vec<u32> =
        (0..).zip(calls).flat_map(|(at, (_, call))| std::iter::repeat_n(at, call.visits.len())).collect();
    let tells_apart = |variable: &Variable| {
        let mut call_of = vec![None; variable.values.len()];
        variable
            .codes
            .iter()
            .zip(&codes)
            .all(|(&code, call)| call_of[code as usize].get_or_insert(call) == &call)
    };
    if !variables.iter().any(tells_apart) {
        let values = (1..=calls.len() as i32).map(|call| Some(Value::Whole(call))).collect();
        variables.push(Variable { name: "the call's number".to_owned(), values, codes });
    }
    variables
}
