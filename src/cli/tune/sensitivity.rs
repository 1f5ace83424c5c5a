//! The ranking of consts, for a reader and for a script.

use serde_json::{Value as Json, json};

use crate::analysis::{axes_json, value_json};
use crate::cli::changes::line;
use crate::format::{Align, TextTable};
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
    let mut parts = vec![line(0, format!("{}: {}", sweep.source().name, Sensitivity::gist(sweep)))];
    let rows = sensitivity.rows(sweep);
    if !rows.is_empty() {
        let mut table =
            TextTable::new([Align::Left, Align::Left, Align::Right, Align::Right, Align::Right, Align::Left]);
        table.row(Sensitivity::headings(sweep));
        for (_, entries) in rows {
            table.row(entries);
        }
        parts.push(table.to_string());
    }
    parts.extend(sensitivity.flips().map(|(heading, flips)| {
        line(0, heading) + &flips.iter().map(|flip| line(1, flip)).collect::<String>()
    }));
    parts.push(sensitivity.notes(sweep).into_iter().map(|note| line(0, note)).collect());
    parts.join("\n")
}
