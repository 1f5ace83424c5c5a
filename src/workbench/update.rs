//! One message to the script.

use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexMap;
use serde::Serialize;

use super::Request;
use super::panes::{self, Pane};
use crate::error::Error;
use crate::run::Progress;

#[derive(Default, Serialize)]
pub struct Update {
    pub(super) stage: Stage,
    /// New content for some of the page's elements, by their ids.
    pub(super) panes: IndexMap<&'static str, String>,
    /// The name of the present files, if they can be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) version: Option<String>,
    /// Their name again, once they have been played to the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) good: Option<String>,
    /// The state from now on, in the update that accepts or refuses a proposal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) state: Option<Vec<(String, String)>>,
    /// The share of some long work that is done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) progress: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) mistake: Option<Mistake>,
    /// Why a request has failed, as plain text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) file: Option<File>,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// No odds are known yet.
    #[default]
    Begun,
    Rough,
    /// The odds on show are final, and only work on the whole grid is still to come.
    Judging,
    /// It tells only of progress.
    Working,
    Done,
    /// Nothing more will come.
    Failed,
}

/// For an editor to mark. The span is in bytes.
#[derive(Serialize)]
pub struct Mistake {
    file: String,
    start: usize,
    end: usize,
    cause: String,
    remedy: Option<String>,
}

/// To be downloaded.
#[derive(Serialize)]
pub struct File {
    pub name: String,
    pub media_type: &'static str,
    pub text: String,
}

impl Update {
    pub(super) fn new(stage: Stage, panes: impl IntoIterator<Item = Pane>) -> Self {
        let panes = panes.into_iter().map(|(id, markup)| (id, markup.into_string())).collect();
        Self { stage, panes, ..Self::default() }
    }

    pub fn failed(error: &Error) -> Self {
        Self {
            mistake: Mistake::of(error),
            message: Some(error.to_string()),
            ..Self::new(Stage::Failed, panes::failure(error))
        }
    }

    /// Such an update can be left out, since the next one tells all that it does.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn is_only_progress(&self) -> bool {
        matches!(self.stage, Stage::Working) && self.panes.is_empty()
    }

    /// Its JSON, and a line end.
    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("an update has only text keys") + "\n"
    }
}

impl Mistake {
    pub fn of(error: &Error) -> Option<Self> {
        let place = error.place()?;
        Some(Self {
            file: place.source().name.clone(),
            start: place.span().start,
            end: place.span().end,
            cause: error.cause().to_owned(),
            remedy: error.remedy_text().map(str::to_owned),
        })
    }
}

impl Request<'_> {
    /// A listener for one run, which sends an update for each percent of it.
    pub(super) fn progress_listener(&self) -> impl Fn(Progress) + Sync {
        let told = AtomicUsize::new(0);
        move |Progress { cells_done, cells, .. }| {
            let percent = (100.0 * cells_done / cells.max(1) as f64) as usize;
            if told.fetch_max(percent, Ordering::Relaxed) < percent {
                (self.send)(Update {
                    progress: Some(percent as f64 / 100.0),
                    ..Update::new(Stage::Working, [])
                });
            }
        }
    }
}
