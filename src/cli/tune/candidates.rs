//! What a search found, for a reader and for a script.

use indexmap::IndexMap;
use serde_json::{Map, Value as Json, json};

use crate::analysis::{Outcome, Verdict, value_json};
use crate::cli::changes::{line, verdicts};
use crate::format::{Align, TextTable, count, counted, number};
use crate::sweep::{Claim, Sweep};
use crate::tune::{Candidate, Edit, Tuned, Tuning};
use crate::value::Value;

pub fn json(sweep: &Sweep, tuning: &Tuning) -> Json {
    let coverage = &tuning.coverage;
    let named = |values: Vec<Option<&Value>>| -> Map<String, Json> {
        let entry = |(tuned, value): (&Tuned, Option<&Value>)| {
            (tuned.name.clone(), value.map_or(Json::Null, value_json))
        };
        tuning.tuned.iter().zip(values).map(entry).collect()
    };
    let candidate = |candidate: &Candidate| {
        json!({
            "met": candidate.is_met(),
            "values": named(candidate.values.iter().map(Some).collect()),
            "steps": candidate.steps,
            "edits": candidate.edits,
            "fresh_seed": candidate.fresh_seed,
            "expectations": candidate.verdicts,
        })
    };
    let names =
        |group: &Vec<usize>| group.iter().map(|&index| &tuning.present[index].name).collect::<Vec<_>>();
    json!({
        "sweep": sweep.source().name,
        "met": tuning.is_met(),
        "search": {
            "method": if coverage.is_exhaustive { "exhaustive" } else { "local" },
            "combinations": if coverage.combinations < 1e15 { json!(coverage.combinations as u64) } else { json!(coverage.combinations) },
            "stopped": coverage.is_stopped,
            "runs": coverage.runs,
            "tried": coverage.tried,
            "dropped_early": coverage.dropped_early,
            "unplayable": coverage.unplayable,
        },
        "present": {
            "met": tuning.present.iter().all(Verdict::holds),
            "values": named(tuning.tuned.iter().map(|tuned| tuned.present.as_ref()).collect()),
            "expectations": tuning.present,
        },
        "candidates": tuning.candidates.iter().map(candidate).collect::<Vec<_>>(),
        "conflicts": tuning.conflicts.iter().map(names).collect::<Vec<_>>(),
        "set_aside": sweep.questions().set_aside,
    })
}

pub fn text(sweep: &Sweep, tuning: &Tuning) -> String {
    let best = &tuning.candidates[0];
    let mut parts = vec![line(0, format!("{}: {}", sweep.source().name, gist(tuning))), table(sweep, tuning)];
    if !tuning.is_met() {
        parts.extend((!tuning.conflicts.is_empty()).then(|| conflicts(tuning)));
        let failing: Vec<Verdict> =
            best.verdicts.iter().filter(|verdict| !verdict.holds()).cloned().collect();
        parts.extend(
            (!failing.is_empty()).then(|| format!("Where choice 1 falls short:\n{}", verdicts(&failing))),
        );
    }
    if !best.edits.is_empty() {
        parts.push(format!("To make choice 1, change:\n{}", edits(&best.edits)));
    }
    let flags =
        tuning.candidates.iter().zip(1..).filter(|(one, _)| !one.edits.is_empty()).map(|(one, number)| {
            line(
                1,
                format!(
                    "{number}  {}",
                    one.edits.iter().map(|edit| &*edit.flag).collect::<Vec<_>>().join(" ")
                ),
            )
        });
    let flags: String = flags.collect();
    parts.extend(
        (!flags.is_empty())
            .then(|| format!("To try a choice first, give its flags to run, check or serve:\n{flags}")),
    );
    parts.push(basis(tuning).into_iter().map(|note| line(0, note)).collect());
    parts.join("\n")
}

fn gist(tuning: &Tuning) -> String {
    let all = match tuning.present.len() {
        1 => "the expectation".to_owned(),
        2 => "both expectations".to_owned(),
        all => format!("all {} expectations", count(all)),
    };
    match (tuning.is_met(), tuning.candidates.len()) {
        (true, _) if tuning.candidates[0].edits.is_empty() => format!("the present values meet {all}"),
        (true, 1) => format!("this change meets {all}"),
        (true, _) => format!("these changes meet {all}, the smallest first"),
        (false, _) if tuning.coverage.is_stopped => "stopped; the best so far come first".to_owned(),
        (false, _) if tuning.coverage.is_exhaustive => {
            format!("no values meet {all}; the nearest come first")
        }
        (false, _) => format!("no values were found that meet {all}; the nearest come first"),
    }
}

/// A column for the present values and one for each candidate; rows of values, then of margins.
fn table(sweep: &Sweep, tuning: &Tuning) -> String {
    let is_present = |one: &&Candidate| tuning.is_met() && one.edits.is_empty();
    let candidates: Vec<&Candidate> = tuning.candidates.iter().filter(|one| !is_present(one)).collect();
    let mut table = TextTable::new([Align::Left]);
    let numbers = (1..=candidates.len()).map(|number| format!("choice {number}"));
    table.row([String::new(), "now".to_owned()].into_iter().chain(numbers));
    for (index, Tuned { name, present, .. }) in tuning.tuned.iter().enumerate() {
        let value = |one: &&Candidate| match one.edits.iter().any(|edit| edit.name == *name) {
            true => one.values[index].to_string(),
            false => "same".to_owned(),
        };
        let present = present.as_ref().map_or("varies".to_owned(), Value::to_string);
        table.row([name.clone(), present].into_iter().chain(candidates.iter().map(value)));
    }
    table.row([""]);
    for (index, expectation) in sweep.questions().expectations.iter().enumerate() {
        let verdicts = [&tuning.present].into_iter().chain(candidates.iter().map(|one| &one.verdicts));
        let margins = verdicts.map(|verdicts| margin(&verdicts[index], expectation.claim));
        table.row([expectation.name.clone()].into_iter().chain(margins));
    }
    format!(
        "{table}{}",
        line(1, "A margin is the room left in the worst cell: for a rate, in percentage points.")
    )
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

fn conflicts(tuning: &Tuning) -> String {
    let none = if tuning.coverage.is_exhaustive { "No values" } else { "No values that were tried" };
    let group = |group: &Vec<usize>| {
        let heading = match group.len() {
            1 => format!("{none} meet this, even by itself:"),
            2 => format!("These conflict. {none} meet both, though some meet each:"),
            _ => {
                format!("These conflict. {none} meet them all; give up any one, and the rest can be met:")
            }
        };
        line(0, heading)
            + &group.iter().map(|&index| line(1, &tuning.present[index].name)).collect::<String>()
    };
    tuning.conflicts.iter().map(group).collect()
}

/// The lines that change, the cells, and then the new lines.
fn edits(edits: &[Edit]) -> String {
    let (mut changed, mut added) = (String::new(), String::new());
    let (cells, lines): (Vec<&Edit>, Vec<&Edit>) = edits.iter().partition(|edit| edit.cell.is_some());
    for (position, edit) in lines.iter().enumerate() {
        if edit.line.is_some()
            && lines[..position].iter().any(|other| (&other.file, other.line) == (&edit.file, edit.line))
        {
            continue;
        }
        let new = line(2, format!("+ {}", edit.new));
        if let Some((number, old)) = edit.line.zip(edit.old.as_ref()) {
            changed += &line(1, format!("{}:{number}", edit.file));
            changed.extend(old.lines().map(|old| line(2, format!("- {old}"))).chain([new]));
        } else {
            let heading = added.is_empty().then(|| line(1, format!("{}, under [set]", edit.file)));
            added.extend(heading.into_iter().chain([new]));
        }
    }
    changed + &changed_rows(&cells) + &added
}

/// A table for each sheet.
fn changed_rows(edits: &[&Edit]) -> String {
    let mut sheets: IndexMap<String, TextTable> = IndexMap::new();
    for Edit { name, file, cell, old, new, .. } in edits {
        let (Some(cell), Some(old)) = (cell, old) else { continue };
        let sheet = cell.sheet().map_or(file.clone(), |sheet| format!("{file}, sheet \"{sheet}\""));
        let table = sheets.entry(sheet).or_insert_with(|| {
            let mut table = TextTable::new([Align::Right, Align::Left, Align::Left]);
            table.row(["row", "column", "entry", "now", "new"]);
            table
        });
        table.row([&cell.row.to_string(), &cell.letters(), name, old, new]);
    }
    let indented = |table: &TextTable| table.to_string().lines().map(|row| line(1, row)).collect::<String>();
    sheets.iter().map(|(sheet, table)| line(1, sheet) + &indented(table)).collect()
}

/// What the answer rests on.
fn basis(tuning: &Tuning) -> Vec<String> {
    let (coverage, best) = (&tuning.coverage, &tuning.candidates[0]);
    let all = match coverage.combinations {
        ..1e15 => counted(coverage.combinations as u64, "combination"),
        all => format!("{} combinations", number(all)),
    };
    let tried =
        format!("{} played, {} of them dropped early", count(coverage.tried), count(coverage.dropped_early));
    let mut notes = Vec::new();
    if !(tuning.is_met() && best.edits.is_empty()) {
        notes.push(match (coverage.is_exhaustive, tuning.is_met()) {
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
        let ends: Vec<String> = tuning.tuned.iter().zip(&best.values).filter_map(at_an_end).collect();
        if !ends.is_empty() && !tuning.is_met() && !coverage.is_stopped {
            notes.push(format!("At an end of its range, where a wider one may help: {}.", ends.join(", ")));
        }
        let resolution = |tuned: &Tuned| {
            Some(format!("{} was tried in steps of {}.", tuned.name, tuned.resolution.as_ref()?))
        };
        notes.extend(tuning.tuned.iter().filter_map(resolution));
    }
    notes.extend(coverage.first_error.iter().map(|(values, error)| {
        format!(
            "{} could not be played. With {values}: {}.",
            counted(coverage.unplayable, "combination"),
            error.cause()
        )
    }));
    if tuning.candidates.iter().any(|one| !one.is_thorough) {
        notes.push(
            "Some margins rest on fewer trials than the sweep's; `check` confirms a choice.".to_owned(),
        );
    }
    let fresh_seed = best.fresh_seed.filter(|_| best.is_met());
    notes
        .extend(fresh_seed.map(|seed| format!("The odds were simulated, and confirmed with --seed {seed}.")));
    notes.extend(best.verdicts.iter().filter_map(Verdict::caution));
    notes
}
