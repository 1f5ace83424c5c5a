//! What a search found and how far it has come, in words for a terminal or a page.

use super::{Best, Candidate, OutOfReach, Progress, Stage, Tuned, Tuning};
use crate::analysis::{Outcome, Verdict};
use crate::format::{count, counted, number, percent};
use crate::sweep::Claim;
use crate::value::Value;

type Rows = Vec<Vec<String>>;

impl Tuning {
    pub const MARGINS: &str =
        "A margin is the room left in the worst cell: for a rate, in percentage points.";

    pub fn gist(&self) -> String {
        let all = match self.present.len() {
            1 => "the expectation".to_owned(),
            2 => "both expectations".to_owned(),
            all => format!("all {} expectations", count(all)),
        };
        match (self.is_met(), self.candidates.len()) {
            (true, _) if self.candidates[0].edits.is_empty() => format!("the present values meet {all}"),
            (true, 1) => format!("this change meets {all}"),
            (true, _) => format!("these changes meet {all}, the smallest first"),
            (false, _) if self.coverage.is_stopped => "stopped; the best so far come first".to_owned(),
            (false, _) if self.coverage.is_exhaustive => {
                format!("no values meet {all}; the nearest come first")
            }
            (false, _) => format!("no values were found that meet {all}; the nearest come first"),
        }
    }

    /// The candidates that get a column, which the present values do not if they meet everything.
    pub fn choices(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|one| !(self.is_met() && one.edits.is_empty()))
    }

    /// Of a table with a column of names, one for the present values, and one for each choice.
    pub fn headings(&self) -> Vec<String> {
        let numbers = (1..=self.choices().count()).map(|number| format!("choice {number}"));
        [String::new(), "now".to_owned()].into_iter().chain(numbers).collect()
    }

    /// That table's rows of values, and its rows of margins.
    pub fn rows(&self) -> (Rows, Rows) {
        let values = self.tuned.iter().enumerate().map(|(index, Tuned { name, present, .. })| {
            let value = |one: &Candidate| match one.edits.iter().any(|edit| edit.name == *name) {
                true => one.values[index].to_string(),
                false => "same".to_owned(),
            };
            let present = present.as_ref().map_or("varies".to_owned(), Value::to_string);
            [name.clone(), present].into_iter().chain(self.choices().map(value)).collect()
        });
        let margins = self.present.iter().zip(&self.claims).enumerate().map(|(index, (present, &claim))| {
            let verdicts = [present].into_iter().chain(self.choices().map(|one| &one.verdicts[index]));
            [present.name.clone()].into_iter().chain(verdicts.map(|verdict| margin(verdict, claim))).collect()
        });
        (values.collect(), margins.collect())
    }

    /// For each conflict, a heading and the names of its expectations.
    pub fn conflicting(&self) -> impl Iterator<Item = (String, Vec<&str>)> {
        let none = if self.coverage.is_exhaustive { "No values" } else { "No values that were tried" };
        self.conflicts.iter().map(move |group| {
            let heading = match group.len() {
                1 => format!("{none} meet this, even by itself:"),
                2 => format!("These conflict. {none} meet both, though some meet each:"),
                _ => {
                    format!("These conflict. {none} meet them all; give up any one, and the rest can be met:")
                }
            };
            (heading, group.iter().map(|&index| &*self.present[index].name).collect())
        })
    }

    fn why_not(&self, one: &OutOfReach) -> String {
        let OutOfReach { place, metric, .. } = one;
        let place = if place.is_empty() { String::new() } else { format!(" with {place}") };
        let (side, figure) = (if one.is_too_low { "most" } else { "least" }, metric.scale.show(one.nearest));
        let (values, ranges) = match one.reached_by[..] {
            [only] => {
                (format!("{}, which alone reaches it", self.tuned[only].name), "either end of its range")
            }
            ref all => {
                (format!("the {} tuned values that reach it", count(all.len())), "any ends of their ranges")
            }
        };
        let because = match one.is_every_value {
            _ if one.reached_by.is_empty() => ", and no tuned value reaches it".to_owned(),
            true => format!(" for every choice of {values}"),
            false => format!(
                " for {values}, at {ranges}. So none will do, unless one does better between its ends"
            ),
        };
        let name = &self.present[one.expectation].name;
        format!("\"{name}\" is out of reach{place}: {} is at {side} {figure}{because}.", metric.name)
    }

    /// What the answer rests on.
    pub fn basis(&self) -> Vec<String> {
        let (coverage, best) = (&self.coverage, &self.candidates[0]);
        let all = match coverage.combinations {
            ..1e15 => counted(coverage.combinations as u64, "combination"),
            all => format!("{} combinations", number(all)),
        };
        let tried = format!(
            "{} played, {} of them dropped early",
            count(coverage.tried),
            count(coverage.dropped_early)
        );
        let mut notes: Vec<String> = self.out_of_reach.iter().map(|one| self.why_not(one)).collect();
        if !(self.is_met() && best.edits.is_empty()) {
            notes.push(match (coverage.is_exhaustive, self.is_met()) {
                (true, true) => format!("Exhaustive search of {all}: {tried}. No smaller change will do."),
                (true, false) => format!("Exhaustive search of {all}: {tried}."),
                (false, _) if coverage.is_stopped => {
                    format!("Stopped after {} of {all}. Better values may exist.", count(coverage.tried))
                }
                (false, _) => format!(
                    "Local search, since {all} are too many: {} tried, for the work of {} runs of the sweep. \
                 Better values may exist; narrow [tune] to be sure.",
                    count(coverage.tried),
                    count(coverage.runs.ceil() as u64)
                ),
            });
            let at_an_end = |(tuned, value): (&Tuned, &Value)| {
                let is_at_end = tuned.ends.as_ref()?.contains(value) && tuned.present.as_ref() != Some(value);
                is_at_end.then(|| format!("{} = {value}", tuned.name))
            };
            let ends: Vec<String> = self.tuned.iter().zip(&best.values).filter_map(at_an_end).collect();
            if !ends.is_empty() && !self.is_met() && !coverage.is_stopped {
                notes.push(format!(
                    "At an end of its range, where a wider one may help: {}.",
                    ends.join(", ")
                ));
            }
            let resolution = |tuned: &Tuned| {
                Some(format!("{} was tried in steps of {}.", tuned.name, tuned.resolution.as_ref()?))
            };
            notes.extend(self.tuned.iter().filter_map(resolution));
        }
        notes.extend(coverage.first_error.iter().map(|(values, error)| {
            format!(
                "{} could not be played. With {values}: {}.",
                counted(coverage.unplayable, "combination"),
                error.cause()
            )
        }));
        if self.candidates.iter().any(|one| !one.is_thorough) {
            notes.push(
                "Some margins rest on fewer trials than the sweep's; `check` confirms a choice.".to_owned(),
            );
        }
        let fresh_seed = best.fresh_seed.filter(|_| best.is_met());
        notes.extend(
            fresh_seed.map(|seed| format!("The odds were simulated, and confirmed with --seed {seed}.")),
        );
        notes.extend(best.verdicts.iter().filter_map(Verdict::caution));
        notes
    }
}

fn margin(verdict: &Verdict, claim: Claim) -> String {
    let shown = |margin: f64| verdict.scale.show_bare_change(margin);
    match (verdict.outcome, verdict.margin, claim) {
        (Outcome::Fails, Some(margin), _) => format!("FAIL {}", shown(margin)),
        (Outcome::Fails, None, _) => "FAIL".to_owned(),
        (Outcome::OnTheBound, ..) => "on the bound".to_owned(),
        (Outcome::Holds, Some(margin), Claim::Within { .. }) => shown(margin),
        (Outcome::Holds, ..) => "holds".to_owned(),
    }
}

impl Progress {
    pub fn doing(&self) -> String {
        let best = self.best.as_ref().map_or(String::new(), |best| format!("; {}", best.summary()));
        match self.stage {
            Stage::Searching => format!("{}/{}{best}", count(self.done), counted(self.of, "combination")),
            Stage::Descending => format!("local search{best}"),
            Stage::Conflicts => "finding the expectations that conflict".to_owned(),
            Stage::Stepping => format!("{}/{}", count(self.done), counted(self.of, "cell")),
        }
    }
}

impl Best {
    pub fn summary(&self) -> String {
        let changes = if self.changes.is_empty() { "no change" } else { &self.changes };
        match self.miss {
            0.0 => format!("best so far: {changes}"),
            miss => format!("best so far, {} off: {changes}", percent(miss)),
        }
    }
}
