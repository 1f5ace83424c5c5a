//! Which values would make a game do what its designer expects, and which consts matter most.

mod budget;
mod conditions;
mod conflict;
mod descent;
mod domain;
mod edit;
mod evaluation;
mod out_of_reach;
mod played_cells;
mod search;
mod sensitivity;
mod shortlist;
mod slopes;
mod smallest_first;
mod step_words;
mod words;

use std::sync::atomic::AtomicBool;

pub use edit::{Edit, changed_copy, table_to_copy};
pub use out_of_reach::OutOfReach;
pub use sensitivity::{ConstEffect, Sensitivity, Step};

use self::domain::{Domain, values};
use self::search::{Found, Tuner};
use self::shortlist::Entry;
use crate::analysis::Verdict;
use crate::error::{Error, ErrorKind, Result};
use crate::lang::{Parameter, ParameterId, Situation};
use crate::results::ParameterInfo;
use crate::run::{Runner, Watch};
use crate::sweep::{Claim, Overrides, Sweep, Tunable};
use crate::value::{Value, on_paper};

/// The search of a sweep's `[tune]` table.
pub struct Tuning {
    pub tuned: Vec<Tuned>,
    /// The verdicts with nothing changed.
    pub present: Vec<Verdict>,
    /// What each of them claims.
    claims: Vec<Claim>,
    /// The best first, and never none. If one meets every expectation, all do.
    pub candidates: Vec<Candidate>,
    /// If no candidate meets everything: groups of expectations, by position, that cannot be met
    /// together, though a group less any one member can.
    pub conflicts: Vec<Vec<usize>>,
    /// If a local search met not everything: what it has shown that no values would meet.
    pub out_of_reach: Vec<OutOfReach>,
    pub coverage: Coverage,
}

/// A parameter that was searched.
pub struct Tuned {
    pub name: String,
    /// `None` if it differs from cell to cell.
    pub present: Option<Value>,
    /// For a range with no step, the gap between the values that the candidates were chosen from.
    pub resolution: Option<Value>,
    /// The least and the most that it may be, if it is a number.
    pub ends: Option<[Value; 2]>,
}

pub struct Candidate {
    /// One for each tuned parameter.
    pub values: Vec<Value>,
    /// The size of the change: how many places it moves the parameters along their values.
    pub steps: f64,
    pub edits: Vec<Edit>,
    pub verdicts: Vec<Verdict>,
    /// The seed that the verdicts are from, if it met everything on the sweep's own and was simulated again.
    pub fresh_seed: Option<u64>,
    /// Whether the verdicts rest on all of the sweep's trials, and not on a screening.
    pub is_thorough: bool,
}

/// How far the search went.
#[derive(Default)]
pub struct Coverage {
    pub combinations: f64,
    /// Whether every combination was either played or known to be no better than the best.
    pub is_exhaustive: bool,
    /// Whether it was told to stop before its end.
    pub is_stopped: bool,
    /// The cells played, each by its share of the sweep's trials, over the cells of the grid. The further
    /// trials of a cell on a bound are not counted.
    pub runs: f64,
    pub tried: usize,
    /// Those of `tried` that were given up with cells still to play.
    pub dropped_early: usize,
    /// Those of `tried` that the rules or the sweep refuse.
    pub unplayable: usize,
    /// The first of those: its values, and why.
    pub first_error: Option<(String, Error)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Trying combinations, the smallest changes first.
    Searching,
    /// Searching locally. Its progress is in cells.
    Descending,
    /// Trying combinations against some of the expectations. It starts again for each group.
    Conflicts,
    /// Stepping each const.
    Stepping,
}

#[derive(Clone, Debug)]
pub struct Progress {
    pub stage: Stage,
    pub done: usize,
    /// At most. A stage may end early.
    pub of: usize,
    pub best: Option<Best>,
}

/// The best values so far.
#[derive(Clone, Debug)]
pub struct Best {
    /// For a rate outright, and for any other metric as a share of its bound.
    pub miss: f64,
    /// `bonus = 3, scale = 2`
    pub changes: String,
    /// Each tuned parameter's name, and its value.
    pub values: Vec<(String, Value)>,
}

pub type Listener<'a> = &'a (dyn Fn(Progress) + Sync);

impl Tuning {
    /// Searches some of the sweep's tunable parameters.
    pub fn run(sweep: &Sweep, tunables: &[Tunable], listener: Listener<'_>) -> Result<Self> {
        Self::run_until(sweep, tunables, listener, &AtomicBool::new(false))
    }

    /// Once `stop` is true, it soon ends with the best that it has found.
    pub fn run_until(
        sweep: &Sweep,
        tunables: &[Tunable],
        listener: Listener<'_>,
        stop: &AtomicBool,
    ) -> Result<Self> {
        let watch = Watch { cancel: Some(stop), progress: None };
        let questions = sweep.questions();
        if questions.expectations.is_empty() {
            let error = Error::new(format!(
                "there is nothing to tune for: {} has no expectations",
                sweep.source().name
            ));
            return Err(questions.set_aside.iter().fold(error, Error::note).remedy(
                "say what you want in an [[expect]], or remove [tune] to see what a step in each const does",
            ));
        }
        let (runner, situation) = (Runner::new(sweep.clone())?, first_cell(sweep)?);
        let domain = |tunable: &Tunable| {
            Domain::new(tunable, present(sweep, &situation, sweep.rules().parameter(tunable.parameter)))
        };
        let domains: Vec<Domain> = tunables.iter().map(domain).collect();
        let present = runner.verdicts(watch)?;
        let all: Vec<usize> = (0..present.len()).collect();
        let mut tuner = Tuner::new(sweep, &runner, listener, watch);
        let Found { domains: finest, entries, mut coverage } = tuner.search(&domains, &all, Stage::Searching);
        if entries.is_empty() && watch.is_cancelled() {
            return Err(Error::new("the search was stopped before it had tried anything")
                .or_kind(ErrorKind::Cancelled));
        }
        if let (true, Some((values, error))) = (entries.is_empty(), &coverage.first_error) {
            return Err(error
                .clone()
                .note(format!("with {values}; no combination that was tried could be played")));
        }
        let out_of_reach = match entries.first().filter(|best| !best.is_met()) {
            Some(best) if !coverage.is_exhaustive && !watch.is_cancelled() => {
                out_of_reach::find(&mut tuner, &finest, &best.combination, &all)
            }
            _ => Vec::new(),
        };
        let candidates: Vec<Candidate> =
            entries.into_iter().map(|entry| Candidate::new(sweep, &finest, entry)).collect();
        let holding =
            |one: &Candidate| all.iter().copied().filter(|&index| one.verdicts[index].holds()).collect();
        let mut conflicts = match candidates[0].is_met() {
            true => Vec::new(),
            false => conflict::conflicts(all.len(), candidates.iter().map(holding).collect(), |wanted| {
                !watch.is_cancelled()
                    && !out_of_reach.iter().any(|one| one.is_every_value && wanted.contains(&one.expectation))
                    && tuner
                        .search(&domains, wanted, Stage::Conflicts)
                        .entries
                        .first()
                        .is_some_and(Entry::is_met)
            }),
        };
        coverage.runs = 1.0 + tuner.played.work / sweep.grid().cells() as f64;
        coverage.is_stopped = watch.is_cancelled();
        if coverage.is_stopped {
            conflicts.clear();
        }
        let tuned = |domain: &Domain| Tuned {
            name: sweep.rules().parameter(domain.parameter).name.clone(),
            present: domain.present.clone(),
            resolution: domain.resolution(),
            ends: domain.is_ordered().then(|| [0, domain.count() - 1].map(|end| domain.value(end))),
        };
        let claims = questions.expectations.iter().map(|expectation| expectation.claim).collect();
        Ok(Self {
            tuned: finest.iter().map(tuned).collect(),
            present,
            claims,
            candidates,
            conflicts,
            out_of_reach,
            coverage,
        })
    }

    /// Whether some values meet every expectation.
    pub fn is_met(&self) -> bool {
        self.candidates[0].is_met()
    }
}

impl Candidate {
    fn new(sweep: &Sweep, domains: &[Domain], entry: Entry) -> Self {
        let moved = domains.iter().zip(&entry.combination).filter(|&(domain, &at)| !domain.is_present(at));
        let moved: Vec<ParameterId> = moved.map(|(domain, _)| domain.parameter).collect();
        let values = values(domains, &entry.combination);
        let changed: Vec<_> = values.iter().filter(|(id, _)| moved.contains(id)).cloned().collect();
        // A value that stays needs a line too, if it would otherwise follow one that changes.
        let left_alone = sweep.with_values(&changed).and_then(|sweep| Ok((first_cell(&sweep)?, sweep))).ok();
        let edit = |(id, value): &(ParameterId, Value)| {
            let parameter = sweep.rules().parameter(*id);
            let stays = left_alone.as_ref().is_some_and(|(situation, sweep)| {
                present(sweep, situation, parameter).as_ref() == Some(value)
            });
            (moved.contains(id) || !stays).then(|| (parameter, value.clone()))
        };
        Self {
            edits: Edit::all(sweep, &values.iter().filter_map(edit).collect::<Vec<_>>()),
            values: values.into_iter().map(|(_, value)| value).collect(),
            steps: entry.size.steps,
            is_thorough: entry.evaluation.is_thorough,
            verdicts: entry
                .evaluation
                .verdicts
                .expect("only a candidate whose every cell was played is shortlisted"),
            fresh_seed: entry.evaluation.fresh_seed,
        }
    }

    pub fn is_met(&self) -> bool {
        self.is_thorough && self.verdicts.iter().all(Verdict::holds)
    }
}

/// The sweep's tunable parameters, less those that the command line sets, which stay as they are set.
pub fn free_tunables(sweep: &Sweep, overrides: &Overrides) -> Vec<Tunable> {
    let rules = sweep.rules();
    let is_free = |tunable: &&Tunable| {
        let own = [tunable.parameter, rules.holder(tunable.parameter)];
        !overrides.set.iter().any(|(name, _)| rules.settable(name).is_some_and(|set| own.contains(&set.id)))
    };
    sweep.tunables().iter().filter(is_free).cloned().collect()
}

fn first_cell(sweep: &Sweep) -> Result<Situation> {
    let mut situation = Situation::new(sweep.rules());
    sweep.enter(0, &mut situation).map(|()| situation)
}

/// A parameter's value, unless it differs from cell to cell. A decimal is as it would be written.
fn present(sweep: &Sweep, situation: &Situation, parameter: &Parameter) -> Option<Value> {
    match ParameterInfo::if_read(sweep, parameter, situation)?.value? {
        Value::Decimal(number) => Some(Value::Decimal(on_paper(number))),
        other => Some(other),
    }
}
