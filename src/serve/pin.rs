//! The pinned state, laid over the same plot as the present one.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::address::Settings;
use super::edited::Edited;
use super::slice::Slice;
use super::version::Version;
use crate::error::Result;
use crate::run::Watch;
use crate::sweep::{Assignment, Axis, CASE};

pub struct Pin {
    pub slice: Slice,
    /// For each cell on show, the pinned cell at the same place in the plot, if there is one.
    pub under: FxHashMap<usize, usize>,
    /// How the present state differs: `action_penalty -2 → -1`.
    pub causes: Vec<String>,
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
        let edited = Edited::new(version, &settings.changes, watch)?;
        let (grid, mut sweep) = (now.sweep.grid(), edited.sweep.clone());
        let mut alike = Vec::new();
        for &index in &now.plotted {
            let axis = now.axis(index);
            if edited.long_axis(&axis.name).is_some_and(|own| is_written_alike(own, axis)) {
                alike.push(index);
            } else if let Some(parameter) = edited.plottable(&axis.name) {
                let positions: BTreeSet<usize> =
                    cells.iter().map(|&cell| grid.position(cell, index)).collect();
                let values =
                    positions.into_iter().filter_map(|position| parameter.admit(axis.value(position)).ok());
                sweep = sweep.with_axis(parameter.id, &values.collect::<Vec<_>>())?;
            }
        }
        let mut slice = Slice::of(edited, sweep, &[], &settings.at)?;
        let pinned = slice.sweep.grid();
        let under = |cell: usize| {
            now.plotted.iter().try_fold(slice.cell, |under, &index| {
                let (axis, position) = (now.axis(index), grid.position(cell, index));
                // Rules that lacked the parameter gave the same odds all along it.
                let Some(own) = pinned.axis_named(&axis.name) else { return Some(under) };
                let same = || pinned.axes[own].position_of(&axis.value(position));
                Some(pinned.moved(under, own, if alike.contains(&index) { position } else { same()? }))
            })
        };
        let under: FxHashMap<_, _> = cells.iter().filter_map(|&cell| Some((cell, under(cell)?))).collect();
        slice.cell = under.get(&now.cell).copied().unwrap_or(slice.cell);
        slice.sweep.enter(slice.cell, &mut slice.situation)?;
        Ok(Self { causes: causes(&slice, now), slice, under })
    }
}

/// A row named `heavy_material` is the same row when that const has changed.
fn is_written_alike(a: &Axis, b: &Axis) -> bool {
    a == b || a.count() == b.count() && (0..a.count()).all(|position| a.text(position) == b.text(position))
}

fn causes(then: &Slice, now: &Slice) -> Vec<String> {
    let is_plotted = |name: &str| now.plotted.iter().any(|&axis| now.axis(axis).name == name);
    let names = now.description.parameters.iter().map(|parameter| parameter.name.as_str());
    let moved = [CASE].into_iter().chain(names).filter(|name| !is_plotted(name)).filter_map(|name| {
        let (before, after) = (setting(then, name)?, setting(now, name)?);
        (before != after).then(|| format!("{name} {before} → {after}"))
    });
    let is_saved = then.edited.version.name != now.edited.version.name;
    moved.chain(is_saved.then(|| "the files were edited".to_owned())).collect()
}

/// A value in the chosen cell, or its expression if it differs from cell to cell.
fn setting(slice: &Slice, name: &str) -> Option<String> {
    if let Some(axis) = slice.sweep.grid().axis_named(name) {
        return Some(slice.axis(axis).value(slice.sweep.grid().position(slice.cell, axis)).to_string());
    }
    let parameter = slice.sweep.rules().parameter_named(name)?;
    let follows = |fixed: &&Assignment| {
        fixed.parameter() == parameter.id && slice.sweep.varying().contains(&parameter.id)
    };
    let expression = slice.sweep.fixed().iter().find(follows).map(|fixed| fixed.place.text().to_owned());
    Some(expression.unwrap_or_else(|| slice.situation.value(parameter.id).to_string()))
}
