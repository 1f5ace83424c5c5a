//! One state of the page on one version of the files: what it shows, and its odds so far.

use std::rc::Rc;
use std::sync::Arc;

use super::address::Address;
use super::edited::Edited;
use super::files::Files;
use super::pin::Pin;
use super::plotted::{AddedAxis, names_to_plot, with_axes};
use super::refinement::Refinement;
use super::slice::Slice;
use super::stale::{Stale, stale_parts};
use super::unless_cancelled;
use super::version::Version;
use crate::error::{Error, Result};
use crate::run::Watch;

/// All that needs no play, and so is there even for a state that cannot be played.
pub struct Form {
    pub address: Address,
    /// Of the sweep with its own axes alone. The controls show its chosen cell.
    pub chosen: Rc<Slice>,
    /// What goes across, and down.
    pub plotted: Vec<String>,
    pub stale: Vec<Stale>,
}

/// The cells that a form plots, each with odds.
pub struct Scene {
    pub slice: Rc<Slice>,
    pub added: Vec<AddedAxis>,
    pub now: Refinement,
    pub pinned: Option<(Pin, Refinement)>,
}

impl Form {
    pub fn new(version: &Arc<Version>, address: Address, watch: Watch<'_>) -> Result<Self> {
        let edited = Edited::new(Arc::clone(version), &address.settings("")?.changes, watch)?;
        let plotted = names_to_plot(&edited, &address);
        let chosen = Rc::new(Slice::chosen(Rc::new(edited), &plotted, &address)?);
        Ok(Self { stale: stale_parts(&chosen, &address), address, chosen, plotted })
    }

    pub fn edited(&self) -> &Edited {
        &self.chosen.edited
    }

    /// Takes out the chosen cell's places on axes that no longer have them.
    pub fn forget_stale_places(&mut self) {
        for stale in self.stale.extract_if(.., |stale| stale.key.starts_with("at.")) {
            self.address.set(&stale.key, None);
        }
    }
}

impl Scene {
    /// Plays the first pass. Values of an added axis that cannot be played are left out of it.
    pub fn open(files: &Files, form: &Form, watch: Watch<'_>) -> Result<Self> {
        let mut added = AddedAxis::all(&form.chosen, &form.plotted);
        let failure = match unless_cancelled(Self::with(files, form, added.clone(), watch))? {
            Ok(scene) => return Ok(scene),
            Err(error) => error,
        };
        added.iter_mut().try_for_each(|axis| axis.keep_playable(&form.chosen, watch))?;
        match added.iter().all(|axis| axis.left_out.is_empty()) {
            true => Err(failure),
            false => Self::with(files, form, added, watch),
        }
    }

    fn with(files: &Files, form: &Form, added: Vec<AddedAxis>, watch: Watch<'_>) -> Result<Self> {
        let slice = with_axes(&form.chosen, &form.plotted, &added)?;
        let cells = slice.cells_on_show();
        let pinned = |name: &str| {
            let version = files.pinned(name).unwrap_or_else(|| Arc::clone(&slice.edited.version));
            let pin = Pin::new(version, &form.address.settings("pin.")?, &slice, &cells, watch)?;
            let odds = Refinement::new(&pin.slice, pin.counterparts.values().copied().collect())?;
            Ok((pin, odds))
        };
        let pinned = form.address.get("pin").map(pinned).transpose().map_err(in_the_pin)?;
        let mut scene = Self { now: Refinement::new(&slice, cells)?, slice, added, pinned };
        scene.refine(watch).map(|()| scene)
    }

    pub fn refine(&mut self, watch: Watch<'_>) -> Result<()> {
        let own = self.now.rough_cells();
        let all = own + self.pinned.as_ref().map_or(0, |(_, odds)| odds.rough_cells());
        self.now.refine(0, all, watch)?;
        self.pinned.iter_mut().try_for_each(|(_, odds)| odds.refine(own, all, watch)).map_err(in_the_pin)
    }

    pub fn is_final(&self) -> bool {
        self.now.is_final() && self.pinned.as_ref().is_none_or(|(_, odds)| odds.is_final())
    }
}

fn in_the_pin(error: Error) -> Error {
    error.note("in the pinned state")
}
