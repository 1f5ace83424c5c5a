//! What is plotted. A setting that is no axis of the sweep gets one for the charts alone, and the chosen cell
//! lies at the setting's own value.

use std::cmp::Reverse;
use std::rc::Rc;

use super::address::Address;
use super::edited::Edited;
use super::refinement::ROUGH_TRIALS;
use super::slice::Slice;
use super::{stops, unless_cancelled};
use crate::analysis::fineness;
use crate::error::{Error, Result};
use crate::lang::{Parameter, Role};
use crate::run::Watch;
use crate::sweep::{Axis, Effort, EngineChoice};
use crate::value::Value;

/// The axis that a plotted setting gets.
#[derive(Clone)]
pub struct AddedAxis {
    pub parameter: Parameter,
    pub values: Vec<Value>,
    /// Values that cannot be played, and why.
    pub left_out: Vec<(Value, Error)>,
}

/// Across, and then down: what the address names, if it can be plotted; or else the finest axes. Rules with
/// no sweep are plotted along their first input, unless best play would have to be solved for each value.
pub fn names_to_plot(edited: &Edited, address: &Address) -> Vec<String> {
    let mut axes: Vec<&Axis> = edited.sweep.grid().axes.iter().filter(|axis| axis.count() > 1).collect();
    axes.sort_by_key(|axis| Reverse(fineness(axis)));
    let exists =
        |name: &&str| name.is_empty() || edited.long_axis(name).is_some() || edited.plottable(name).is_ok();
    let [x, y] = ["x", "y"].map(|key| address.get(key).filter(exists));
    let is_quick = edited.sweep.contest().players().is_empty();
    let needs_one = axes.is_empty() && x.is_none() && edited.version.subject.is_rules() && is_quick;
    let first = needs_one.then(|| first_setting(edited)).flatten();
    let mut usual = axes.iter().map(|axis| axis.name.as_str()).chain(first);
    let mut next = || usual.find(|&name| Some(name) != x && Some(name) != y);
    let mut names = Vec::from([x.or_else(&mut next), y.or_else(&mut next)]);
    names.dedup();
    names.into_iter().flatten().filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

fn first_setting(edited: &Edited) -> Option<&str> {
    let all = edited.sweep.parameters().iter().map(|&id| edited.sweep.rules().parameter(id));
    let plottable = all.filter(|parameter| edited.plottable(&parameter.name).is_ok());
    Some(&plottable.min_by_key(|one| (one.default.number().is_none(), one.role == Role::Const))?.name)
}

impl AddedAxis {
    /// For each of `names` that is no axis of the slice.
    pub fn all(chosen: &Slice, names: &[String]) -> Vec<Self> {
        let edited = &chosen.edited;
        let lacking = names.iter().filter(|name| edited.long_axis(name).is_none());
        let axis = |parameter: &Parameter| {
            let usual = edited.version.info(parameter).and_then(|info| info.value);
            let usual = usual.as_ref().unwrap_or(&parameter.default);
            let values = stops::axis(parameter, usual, &chosen.situation.value(parameter.id));
            Self { parameter: parameter.clone(), values, left_out: Vec::new() }
        };
        lacking.filter_map(|name| edited.plottable(name).ok()).map(axis).collect()
    }

    /// Leaves out each value with which a rough play of the slice fails. It fails if the setting's own does.
    pub fn keep_playable(&mut self, chosen: &Slice, watch: Watch<'_>) -> Result<()> {
        let (cells, own) = (chosen.cells_on_show(), chosen.situation.value(self.parameter.id));
        for value in std::mem::take(&mut self.values) {
            let played =
                chosen.sweep.with_values(&[(self.parameter.id, value.clone())]).and_then(|mut sweep| {
                    (sweep.method.engine, sweep.method.effort) =
                        (EngineChoice::Simulate, Effort::Trials(ROUGH_TRIALS));
                    chosen.edited.version.runner.with_sweep(sweep).cells(&cells, watch)
                });
            match unless_cancelled(played)? {
                Ok(_) => self.values.push(value),
                Err(error) if value == own => return Err(error),
                Err(error) => self.left_out.push((value, error)),
            }
        }
        Ok(())
    }
}

/// The chosen slice with these further axes.
pub fn with_axes(chosen: &Rc<Slice>, names: &[String], added: &[AddedAxis]) -> Result<Rc<Slice>> {
    if added.is_empty() {
        return Ok(Rc::clone(chosen));
    }
    // Without their own changes, moving along them finds its odds in the cache.
    let edited = &chosen.edited;
    let mut others = edited.changes.clone();
    others.retain(|(name, _)| added.iter().all(|axis| axis.parameter.name != *name));
    let mut sweep = edited.version.with(&others).unwrap_or_else(|_| edited.sweep.clone());
    let mut at = chosen.place();
    for AddedAxis { parameter, values, .. } in added {
        sweep = sweep.with_axis(parameter.id, values)?;
        at.insert(parameter.name.clone(), chosen.situation.value(parameter.id).to_string());
    }
    let mut slice = Slice::of(Rc::clone(edited), sweep, names, &at)?;
    slice.description.questions.headline = chosen.description.questions.headline;
    Ok(Rc::new(slice))
}
