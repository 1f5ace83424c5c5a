//! The ranking of consts, for a reader and for a script.

use serde_json::{Value as Json, json};

use crate::analysis::{axes_json, value_json};
use crate::cli::changes::line;
use crate::format::{Align, TextTable, count, counted};
use crate::sweep::Sweep;
use crate::tune::{ConstEffect, Sensitivity, Step};

pub fn json(sweep: &Sweep, sensitivity: &Sensitivity) -> Json {
    let step = |step: &Step| match &step.shift {
        Ok(shift) => json!({
            "value": value_json(&step.value),
            "average": shift.average,
            "moved_cells": shift.moved_cells,
            "untested_cells": shift.untested_cells,
            "largest": shift.largest.map(|(cell, change)| {
                json!({ "cell": cell, "axes": axes_json(sweep.grid(), cell), "change": change })
            }),
            "flips": shift.flips,
        }),
        Err(error) => json!({ "value": value_json(&step.value), "error": error.cause() }),
    };
    let effect = |effect: &ConstEffect| {
        json!({
            "name": effect.name,
            "value": value_json(&effect.present),
            "strength": effect.strength(),
            "steps": effect.steps.iter().map(step).collect::<Vec<_>>(),
        })
    };
    json!({
        "sweep": sweep.source().name,
        "metric": sweep.metrics()[sweep.questions().headline].name,
        "consts": sensitivity.effects.iter().map(effect).collect::<Vec<_>>(),
        "not_stepped": sensitivity.unstepped,
        "expectations": sensitivity.present,
        "set_aside": sweep.questions().set_aside,
    })
}

pub fn text(sweep: &Sweep, sensitivity: &Sensitivity) -> String {
    let (metric, cells) =
        (&sweep.metrics()[sweep.questions().headline], counted(sweep.grid().cells(), "cell"));
    let (idle, active): (Vec<&ConstEffect>, Vec<&ConstEffect>) =
        sensitivity.effects.iter().partition(|effect| effect.shows_no_effect());
    let heading =
        format!("{}: what a step in each const does to {}, over {cells}", sweep.source().name, metric.name);
    let mut parts = vec![line(0, heading)];
    parts.extend((!active.is_empty()).then(|| table(sweep, &active)));
    let steps = || active.iter().flat_map(|effect| effect.steps.iter().map(move |step| (effect, step)));
    let flips = steps().flat_map(|(effect, step)| {
        let flips = step.shift.iter().flat_map(|shift| &shift.flips);
        flips.map(move |flip| line(1, format!("{} {} → {}: {flip}", effect.name, effect.present, step.value)))
    });
    match flips.collect::<String>() {
        _ if sensitivity.present.is_empty() => {}
        flips if flips.is_empty() => parts.push(line(0, "No step flips a verdict.")),
        flips => parts.push(format!("Verdicts that a step flips:\n{flips}")),
    }
    let mut notes = Vec::new();
    let listed = |heading: &str, names: Vec<&str>| {
        (!names.is_empty()).then(|| format!("{heading}: {}.", names.join(", ")))
    };
    let no_effect =
        if sensitivity.is_simulated { "No effect beyond sampling error" } else { "No effect here" };
    let names = |is_tested: bool| {
        idle.iter().filter(|effect| effect.is_tested() == is_tested).map(|effect| &*effect.name).collect()
    };
    notes.extend(listed(no_effect, names(true)));
    notes.extend(listed("No effect found, but not every cell could be tested", names(false)));
    notes.extend(listed("Not stepped", sensitivity.unstepped.iter().map(String::as_str).collect()));
    notes.extend(steps().filter_map(|(effect, step)| {
        Some(format!(
            "{} = {} could not be played: {}.",
            effect.name,
            step.value,
            step.shift.as_ref().err()?.cause()
        ))
    }));
    let shifts = sensitivity.effects.iter().flat_map(|effect| &effect.steps).flat_map(|step| &step.shift);
    notes.extend(shifts.map(|shift| shift.untested_cells).max().filter(|&cells| cells > 0).map(|cells| {
        format!(
            "In up to {}, {} is missing or has no interval, so a change there would not show.",
            counted(cells, "cell"),
            metric.name
        )
    }));
    notes.push(match sensitivity.effects.len() + sensitivity.unstepped.len() {
        0 => "The contest reaches no const. To search its inputs, list them under [tune].".to_owned(),
        _ => "To search for values that meet the sweep's expectations, list some under [tune].".to_owned(),
    });
    parts.push(notes.into_iter().map(|note| line(0, note)).collect());
    parts.join("\n")
}

fn table(sweep: &Sweep, effects: &[&ConstEffect]) -> String {
    let (grid, scale) = (sweep.grid(), sweep.metrics()[sweep.questions().headline].scale);
    let mut table =
        TextTable::new([Align::Left, Align::Left, Align::Right, Align::Right, Align::Right, Align::Left]);
    let columns = if grid.cells() > 1 { 6 } else { 3 };
    table.row(
        ["const", "step", if columns > 3 { "on average" } else { "change" }, "cells moved", "at most", "at"]
            .iter()
            .take(columns),
    );
    for effect in effects {
        let played = effect.steps.iter().filter_map(|step| Some((&step.value, step.shift.as_ref().ok()?)));
        for (row, (value, shift)) in played.enumerate() {
            let name = if row == 0 { effect.name.clone() } else { String::new() };
            let mut entries = vec![name, format!("{} → {value}", effect.present)];
            match shift.largest {
                Some((cell, most)) => entries.extend([
                    scale.show_change(shift.average),
                    count(shift.moved_cells),
                    scale.show_change(most),
                    grid.describe(cell),
                ]),
                None => entries.push("none".to_owned()),
            }
            table.row(entries.iter().take(columns));
        }
    }
    table.to_string()
}
