//! What a step in each const does, in words for a terminal or a page.

use super::{ConstEffect, Sensitivity, Step};
use crate::format::{count, counted};
use crate::sweep::Sweep;
use crate::value::Value;

impl Sensitivity {
    pub fn gist(sweep: &Sweep) -> String {
        let (metric, cells) =
            (&sweep.metrics()[sweep.questions().headline], counted(sweep.grid().cells(), "cell"));
        format!("what a step in each const does to {}, over {cells}", metric.name)
    }

    pub fn headings(sweep: &Sweep) -> &'static [&'static str] {
        match sweep.grid().cells() {
            1 => &["const", "step", "change"],
            _ => &["const", "step", "on average", "cells moved", "at most", "at"],
        }
    }

    /// For each step of a const that has an effect: its name and new value, and its entries under those headings.
    pub fn rows(&self, sweep: &Sweep) -> Vec<((&str, &Value), Vec<String>)> {
        let (grid, scale) = (sweep.grid(), sweep.metrics()[sweep.questions().headline].scale);
        let mut rows = Vec::new();
        for effect in self.effects.iter().filter(|effect| !effect.shows_no_effect()) {
            let played =
                effect.steps.iter().filter_map(|step| Some((&step.value, step.shift.as_ref().ok()?)));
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
                entries.truncate(Self::headings(sweep).len());
                rows.push(((&*effect.name, value), entries));
            }
        }
        rows
    }

    /// A heading, and each verdict that a step flips. `None` if the sweep expects nothing.
    pub fn flips(&self) -> Option<(&'static str, Vec<String>)> {
        let flips = self.active_steps().flat_map(|(effect, step)| {
            let flips = step.shift.iter().flat_map(|shift| &shift.flips);
            flips.map(move |flip| format!("{} {} → {}: {flip}", effect.name, effect.present, step.value))
        });
        let flips: Vec<String> = flips.collect();
        let heading =
            if flips.is_empty() { "No step flips a verdict." } else { "Verdicts that a step flips:" };
        (!self.present.is_empty()).then_some((heading, flips))
    }

    pub fn notes(&self, sweep: &Sweep) -> Vec<String> {
        let metric = &sweep.metrics()[sweep.questions().headline];
        let idle: Vec<&ConstEffect> = self.effects.iter().filter(|effect| effect.shows_no_effect()).collect();
        let mut notes = Vec::new();
        let listed = |heading: &str, names: Vec<&str>| {
            (!names.is_empty()).then(|| format!("{heading}: {}.", names.join(", ")))
        };
        let no_effect = if self.is_simulated { "No effect beyond sampling error" } else { "No effect here" };
        let names = |is_tested: bool| {
            idle.iter().filter(|effect| effect.is_tested() == is_tested).map(|effect| &*effect.name).collect()
        };
        notes.extend(listed(no_effect, names(true)));
        notes.extend(listed("No effect found, but not every cell could be tested", names(false)));
        notes.extend(listed("Not stepped", self.unstepped.iter().map(String::as_str).collect()));
        notes.extend(self.active_steps().filter_map(|(effect, step)| {
            Some(format!(
                "{} = {} could not be played: {}.",
                effect.name,
                step.value,
                step.shift.as_ref().err()?.cause()
            ))
        }));
        let shifts = self.effects.iter().flat_map(|effect| &effect.steps).flat_map(|step| &step.shift);
        notes.extend(shifts.map(|shift| shift.untested_cells).max().filter(|&cells| cells > 0).map(
            |cells| {
                format!(
                    "In up to {}, {} is missing or has no interval, so a change there would not show.",
                    counted(cells, "cell"),
                    metric.name
                )
            },
        ));
        notes.push(match self.effects.len() + self.unstepped.len() {
            0 => "The contest reaches no const. To search its inputs, list them under [tune].".to_owned(),
            _ => {
                "To search for values that meet the sweep's expectations, list some under [tune].".to_owned()
            }
        });
        notes
    }

    fn active_steps(&self) -> impl Iterator<Item = (&ConstEffect, &Step)> {
        let active = self.effects.iter().filter(|effect| !effect.shows_no_effect());
        active.flat_map(|effect| effect.steps.iter().map(move |step| (effect, step)))
    }
}
