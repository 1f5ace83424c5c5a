//! The answer to one state of the page, and perhaps a proposal: an update as soon as there is anything to see,
//! and another each time that the odds are refined.

use std::sync::Arc;

use super::address::{Address, Tab};
use super::edited::Edited;
use super::files::Files;
use super::panes::{self, Pane, Room, Shown};
use super::proposal::Proposal;
use super::scene::{Form, Scene};
use super::update::{Mistake, Stage, Update};
use super::version::Version;
use super::{Request, full_grid, unless_cancelled};
use crate::error::{Error, ErrorKind, Result};
use crate::run::Watch;

struct Answer<'a> {
    files: &'a Files,
    request: &'a Request<'a>,
    address: Address,
    /// Until it is accepted or refused.
    proposal: Option<Proposal>,
    /// Why the present files are not those on show.
    mistake: Option<Error>,
}

pub fn answer(files: &Files, request: &Request<'_>) -> Result<()> {
    let present = files.present();
    let mut answer = Answer {
        files,
        request,
        address: Address::read(request.query),
        proposal: request.get("try").map(Proposal::read).transpose()?,
        mistake: None,
    };
    let version = present.as_ref().ok().map(|version| version.name.clone());
    let good = request.get("good").filter(|&name| Some(name) != version.as_deref());
    (request.send)(Update { version, ..Update::default() });
    if answer.proposal.as_ref().is_some_and(Proposal::clears_all) {
        answer.settle(Address::default(), None);
    }
    let Err(failure) = unless_cancelled(present.clone().and_then(|version| answer.show(&version)))? else {
        return Ok(());
    };
    // If earlier files can play this state, the mistake lies in the present ones.
    let good = good.and_then(|name| files.named(name));
    answer.mistake = Some(failure.clone());
    if let Some(good) = &good
        && unless_cancelled(answer.show(good))?.is_ok()
    {
        return Ok(());
    }
    if let Some(version) = present.ok().or(good) {
        drop(unless_cancelled(answer.show_form_alone(&version, &failure))?);
    }
    Err(failure)
}

impl Answer<'_> {
    fn show(&mut self, version: &Arc<Version>) -> Result<()> {
        let (request, watch) = (self.request, self.request.watch);
        let (form, mut scene) = self.open(version)?;
        let (edited, room) = (form.edited(), Room::of(request));
        let is_pin_lost = form.address.get("pin").is_some_and(|name| self.files.named(name).is_none());
        let mut first: Vec<Pane> = panes::form(&form, Some(&scene));
        first.extend(panes::notices(self.mistake.as_ref(), &form.stale, is_pin_lost));
        first.push(panes::one_contest(&form));
        let verdicts = full_grid::known_verdicts(edited);
        let mut left = Vec::from_iter(verdicts.is_none().then_some(Part::Verdicts));
        first.extend(verdicts.into_iter().flat_map(|verdicts| panes::verdicts(edited, &Ok(verdicts))));
        match form.chosen.tab(&form.address) {
            Tab::Answers => left.insert(0, Part::Answers),
            Tab::Strategy => left.insert(0, Part::Strategy),
            Tab::Odds | Tab::Tune => {}
        }
        loop {
            let shown = Shown::panes(&scene, &form.address, room, self.mistake.is_some());
            let stage = if scene.is_final() { Stage::Judging } else { Stage::Rough };
            let mistake = self.mistake.as_ref().and_then(Mistake::of);
            let update = Update { mistake, ..Update::new(stage, first.drain(..).chain(shown)) };
            if scene.is_final() {
                return self.finish(&form, update, left);
            }
            (request.send)(update);
            scene.refine(Watch { progress: Some(&request.progress_listener()), ..watch })?;
        }
    }

    /// Works out the rest. `update` has the final odds, and is not yet sent.
    fn finish(&self, form: &Form, mut update: Update, left: Vec<Part>) -> Result<()> {
        let (request, edited) = (self.request, form.edited());
        let mut fault = None;
        for part in left {
            (request.send)(update);
            let (panes, error) = match part {
                Part::Verdicts => {
                    let verdicts = unless_cancelled(full_grid::verdicts(edited, request))?;
                    (Vec::from(panes::verdicts(edited, &verdicts)), verdicts.err())
                }
                Part::Strategy => (vec![panes::strategy(form)], None),
                Part::Answers => {
                    let answers = unless_cancelled(full_grid::answers(edited, request))?;
                    (vec![panes::answers(&answers)], answers.err())
                }
            };
            fault =
                fault.or(error.filter(|error| matches!(error.kind(), ErrorKind::Play | ErrorKind::Endless)));
            update = Update::new(Stage::Judging, panes);
        }
        update.stage = Stage::Done;
        update.mistake = self.mistake.as_ref().or(fault.as_ref()).and_then(Mistake::of);
        if fault.is_none() {
            self.files.note_good(&edited.version);
            update.good = Some(edited.version.name.clone());
        }
        (request.send)(update);
        Ok(())
    }

    /// The proposed state if it can be played, and else the one before it.
    fn open(&mut self, version: &Arc<Version>) -> Result<(Form, Scene)> {
        let (files, watch) = (self.files, self.request.watch);
        let play = |form: Form| Scene::open(files, &form, watch).map(|scene| (form, scene));
        let mut refusal = None;
        if let Some(proposal) = &self.proposal {
            match unless_cancelled(self.proposed(proposal, version).and_then(play))? {
                Ok((form, scene)) => {
                    self.settle(form.address.clone(), None);
                    return Ok((form, scene));
                }
                Err(error) => refusal = Some(error),
            }
        }
        let form = Form::new(version, self.address.clone(), watch)?;
        // A page that is still empty gets its controls before any play.
        if self.request.get("first").is_some() && refusal.is_none() {
            (self.request.send)(Update::new(Stage::Begun, panes::form(&form, None)));
        }
        let opened = play(form)?;
        if let Some(error) = refusal {
            self.settle(self.address.clone(), Some(&error));
        }
        Ok(opened)
    }

    /// Where nothing can be played, any value that the rules admit is accepted: it may be a step on the way out.
    fn show_form_alone(&mut self, version: &Arc<Version>, failure: &Error) -> Result<()> {
        if let Some(proposal) = &self.proposal {
            let proposed =
                if proposal.pins() { Err(failure.clone()) } else { self.proposed(proposal, version) };
            match unless_cancelled(proposed)? {
                Ok(form) => self.settle(form.address, None),
                Err(error) => self.settle(self.address.clone(), Some(&error)),
            }
        }
        let form = Form::new(version, self.address.clone(), self.request.watch)?;
        let mut panes = panes::form(&form, None);
        panes.extend(panes::notices(None, &form.stale, false));
        (self.request.send)(Update::new(Stage::Begun, panes));
        Ok(())
    }

    fn proposed(&self, proposal: &Proposal, version: &Arc<Version>) -> Result<Form> {
        let (before, watch) = (&self.address, self.request.watch);
        let edited = Edited::new(Arc::clone(version), &before.settings("")?.changes, watch)?;
        let mut form = Form::new(version, proposal.applied(&edited, before)?, watch)?;
        proposal.check(&edited, before, &form.address, &form.stale)?;
        form.forget_stale_places();
        Ok(form)
    }

    /// Tells the script the state from now on.
    fn settle(&mut self, address: Address, refusal: Option<&Error>) {
        let state = address.parts().map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        (self.request.send)(Update {
            state: Some(state),
            ..Update::new(Stage::Begun, refusal.map(panes::refusal))
        });
        (self.address, self.proposal) = (address, None);
    }
}

/// Work that takes longer than the odds.
enum Part {
    Answers,
    Strategy,
    Verdicts,
}
