//! The pinned state, played in the same cells as the present one.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::address::Settings;
use super::edited::Edited;
use super::slice::Slice;
use super::version::Version;
use crate::error::Result;
use crate::results::{Origin, TableEdit, TableInfo};
use crate::run::Watch;
use crate::sweep::{Axis, CASE, Sweep};

pub struct Pin {
    pub slice: Rc<Slice>,
    /// For each cell on show, the pinned cell with the same values on every axis, if there is one.
    pub counterparts: FxHashMap<usize, usize>,
    pub since: Since,
}

/// How the present state stands to the pinned one.
pub enum Since {
    /// The same files and the same changes.
    Same,
    /// They differ, but in nothing that the cells on show depend on.
    SameHere,
    /// Each is as `action_penalty -2 → -1`.
    Changed(Vec<String>),
    /// Why no cell has a counterpart.
    Incomparable(String),
}

impl Pin {
    /// `cells` are those that `now` shows.
    pub fn new(
        version: Arc<Version>,
        settings: &Settings,
        now: &Slice,
        cells: &[usize],
        watch: Watch<'_>,
    ) -> Result<Self> {
        let edited = Rc::new(Edited::new(version, &settings.changes, watch)?);
        if let Some(reason) = mismatch(&edited.sweep, now) {
            let sweep = edited.sweep.clone();
            let slice = Rc::new(Slice::of(edited, sweep, &[], &settings.at)?);
            return Ok(Self {
                slice,
                counterparts: FxHashMap::default(),
                since: Since::Incomparable(reason),
            });
        }
        let sweep = aligned(&edited, now, cells)?;
        let mut slice = Slice::of(edited, sweep, &[], &settings.at)?;
        let counterparts = counterparts(&slice, now, cells);
        slice.cell = counterparts.get(&now.cell).copied().unwrap_or(slice.cell);
        slice.sweep.enter(slice.cell, &mut slice.situation)?;
        let causes = causes(&slice, now);
        let since = if counterparts.is_empty() {
            Since::Incomparable("the pinned state has none of these cells".to_owned())
        } else if !causes.is_empty() {
            Since::Changed(causes)
        } else if slice.edited.changes == now.edited.changes {
            Since::Same
        } else {
            Since::SameHere
        };
        Ok(Self { slice: Rc::new(slice), counterparts, since })
    }
}

/// Whether a name is an axis of a sweep, or a parameter that its odds may depend on.
fn knows(sweep: &Sweep, name: &str) -> bool {
    sweep.grid().axis_named(name).is_some()
        || sweep
            .rules()
            .settable(name)
            .is_some_and(|own| sweep.parameters().contains(&sweep.rules().holder(own.id)))
}

fn long_axes(sweep: &Sweep) -> impl Iterator<Item = &Axis> {
    sweep.grid().axes.iter().filter(|axis| axis.count() > 1)
}

/// Why it cannot be told which pinned cell is the same as a present one.
fn mismatch(pinned: &Sweep, now: &Slice) -> Option<String> {
    let is_placed = |axis: &&Axis| {
        now.sweep.grid().axis_named(&axis.name).is_some()
            || now.info(&axis.name).is_some_and(|info| info.value.is_some())
    };
    if let Some(Axis { name, .. }) = long_axes(pinned).find(|axis| !is_placed(axis)) {
        let fate = if knows(&now.sweep, name) { "now depends on the cell" } else { "is gone" };
        return Some(format!("the pinned axis {name} {fate}"));
    }
    // Rules that lacked a parameter gave the same odds all along it, unless they had it by another name.
    let new = long_axes(&now.sweep).find(|axis| !knows(pinned, &axis.name))?;
    if new.is_case() {
        return Some("the pinned sweep had no cases".to_owned());
    }
    let mut names = pinned.parameters().iter().map(|&id| &pinned.rules().parameter(id).name);
    let gone = names.find(|name| !knows(&now.sweep, name))?;
    Some(format!("{} is new, and {gone} is gone", new.name))
}

/// The pinned sweep, with the values on show for each parameter that is an axis in either state.
fn aligned(pinned: &Edited, now: &Slice, cells: &[usize]) -> Result<Sweep> {
    let (grid, mut sweep) = (now.sweep.grid(), pinned.sweep.clone());
    let names: BTreeSet<&str> =
        long_axes(&now.sweep).chain(long_axes(&pinned.sweep)).map(|axis| axis.name.as_str()).collect();
    for parameter in names.into_iter().filter_map(|name| pinned.variable(name).ok()) {
        let own = pinned.long_axis(&parameter.name);
        let values: Vec<_> = match grid.axis_named(&parameter.name) {
            Some(index) if own.is_some_and(|own| is_written_alike(own, now.axis(index))) => continue,
            Some(index) => {
                let positions: BTreeSet<_> = cells.iter().map(|&cell| grid.position(cell, index)).collect();
                positions.into_iter().map(|position| now.axis(index).value(position)).collect()
            }
            None => now.info(&parameter.name).and_then(|info| info.value).into_iter().collect(),
        };
        let values: Vec<_> = values.into_iter().filter_map(|value| parameter.admit(value).ok()).collect();
        if !values.is_empty() {
            sweep = sweep.with_axis(parameter.id, &values)?;
        }
    }
    Ok(sweep)
}

/// A row named `heavy_material` is the same row when that const has changed.
fn is_written_alike(a: &Axis, b: &Axis) -> bool {
    a == b || a.count() == b.count() && (0..a.count()).all(|position| a.text(position) == b.text(position))
}

fn counterparts(then: &Slice, now: &Slice, cells: &[usize]) -> FxHashMap<usize, usize> {
    let (grid, pinned) = (now.sweep.grid(), then.sweep.grid());
    // An axis that is still long has none of the present value, or it would have been aligned.
    if long_axes(&then.sweep).any(|axis| grid.axis_named(&axis.name).is_none()) {
        return FxHashMap::default();
    }
    let mut pairs: FxHashMap<usize, usize> = cells.iter().map(|&cell| (cell, then.cell)).collect();
    for (index, axis) in grid.axes.iter().enumerate() {
        let parameter = then.sweep.rules().settable(&axis.name);
        let own = pinned.axis_named(&axis.name);
        // One value against one value is a change of setting, and no move to another cell.
        let is_setting = axis.count() == 1 && own.is_none_or(|own| pinned.axes[own].count() == 1);
        if is_setting || !knows(&then.sweep, &axis.name) {
            continue;
        }
        let is_alike = own.is_some_and(|own| is_written_alike(&pinned.axes[own], axis));
        let moved = |counterpart: usize, position: usize| {
            let value = || match parameter {
                Some(parameter) => parameter.admit(axis.value(position)).ok(),
                None => Some(axis.value(position)),
            };
            match own {
                Some(own) if is_alike => Some(pinned.moved(counterpart, own, position)),
                Some(own) => Some(pinned.moved(counterpart, own, pinned.axes[own].position_of(&value()?)?)),
                None => (then.info(&axis.name)?.value == Some(value()?)).then_some(counterpart),
            }
        };
        pairs.retain(|&cell, counterpart| {
            moved(*counterpart, grid.position(cell, index)).map(|moved| *counterpart = moved).is_some()
        });
    }
    pairs
}

fn causes(then: &Slice, now: &Slice) -> Vec<String> {
    let is_long = |name: &str| long_axes(&now.sweep).any(|axis| axis.name == name);
    // An entry is listed only where it is set.
    let names = [now, then].into_iter().flat_map(|slice| &slice.description.parameters);
    let names: IndexSet<&str> = names.map(|parameter| parameter.name.as_str()).collect();
    let moved = [CASE].into_iter().chain(names).filter(|name| !is_long(name)).filter_map(|name| {
        let (before, after) = (setting(then, name)?, setting(now, name)?);
        (before != after).then(|| format!("{name} {before} → {after}"))
    });
    let is_saved = then.edited.version.name != now.edited.version.name;
    let edits = TableInfo::edits(&then.description.tables, &now.description.tables);
    let [old, new] = [then, now].map(|slice| (&slice.description.sweep, &slice.description.rules));
    let is_saved = is_saved && (edits.is_empty() || old != new);
    let edits = (!edits.is_empty()).then(|| TableEdit::in_brief(&edits));
    moved.chain(edits).chain(is_saved.then(|| "the files were edited".to_owned())).collect()
}

/// A value, or what gives it if it differs from cell to cell: its value in one cell says nothing of the rest.
fn setting(slice: &Slice, name: &str) -> Option<String> {
    if let Some(axis) = slice.sweep.grid().axis_named(name) {
        return Some(slice.axis(axis).value(slice.sweep.grid().position(slice.cell, axis)).to_string());
    }
    let info = slice.info(name)?;
    Some(match &info.value {
        Some(value) => value.to_string(),
        None if info.origin == Origin::Case => "as each case has it".to_owned(),
        None => info.text.clone(),
    })
}
