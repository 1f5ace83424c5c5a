//! What a search found, for a reader and for a script.

use indexmap::IndexMap;
use serde_json::{Map, Value as Json, json};

use crate::analysis::{Verdict, value_json};
use crate::cli::changes::{line, verdicts};
use crate::format::{Align, TextTable};
use crate::sweep::Sweep;
use crate::tune::{Candidate, Edit, OutOfReach, Tuned, Tuning};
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
    let out_of_reach = |one: &OutOfReach| {
        json!({
            "expectation": tuning.present[one.expectation].name,
            "where": one.place,
            "nearest": one.nearest,
            "reached_by": one.reached_by.iter().map(|&at| &tuning.tuned[at].name).collect::<Vec<_>>(),
            "every_value": one.is_every_value,
        })
    };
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
        "out_of_reach": tuning.out_of_reach.iter().map(out_of_reach).collect::<Vec<_>>(),
        "set_aside": sweep.questions().set_aside,
    })
}

pub fn text(sweep: &Sweep, tuning: &Tuning) -> String {
    let best = &tuning.candidates[0];
    let mut parts = vec![line(0, format!("{}: {}", sweep.source().name, tuning.gist())), table(tuning)];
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
    parts.push(tuning.basis().into_iter().map(|note| line(0, note)).collect());
    parts.join("\n")
}

fn table(tuning: &Tuning) -> String {
    let (mut table, (values, margins)) = (TextTable::new([Align::Left]), tuning.rows());
    for row in [tuning.headings()].into_iter().chain(values).chain([vec![String::new()]]).chain(margins) {
        table.row(row);
    }
    format!("{table}{}", line(1, Tuning::MARGINS))
}

fn conflicts(tuning: &Tuning) -> String {
    let group = |(heading, names): (String, Vec<&str>)| {
        line(0, heading) + &names.iter().map(|name| line(1, name)).collect::<String>()
    };
    tuning.conflicting().map(group).collect()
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
