//! What fills the script's empty panes.
//!
//! The script knows no game and works nothing out. It proposes what the markup tells it to: a field's
//! `data-key` names the part that its value is for, and a button's `data-change` lists parts and their values.

mod cell;
mod controls;
mod entries;
mod export;
mod form;
mod notices;
mod one_contest;
mod plots;
mod shown;
mod strategy;
mod tuning;
mod verdicts;
mod widget;

use maud::Html;
use serde_json::Value as Json;

pub use entries::Entries;
pub use export::export;
pub use form::form;
pub use notices::{failure, notices, refusal};
pub use one_contest::one_contest;
pub use shown::Shown;
pub use strategy::strategy;
pub use tuning::{candidates, sensitivity, tuning_progress};
pub use verdicts::{answers, verdicts};

use super::Request;
use crate::chart::{NARROW, WIDE};

/// An element's id, and its content.
pub type Pane = (&'static str, Html);

/// The widths for the main charts and for the chosen cell's, in CSS pixels.
#[derive(Clone, Copy)]
pub struct Room {
    charts: u32,
    cell: u32,
}

impl Room {
    pub fn of(request: &Request<'_>) -> Self {
        let width = |key: &str| request.get(key)?.parse().ok();
        Self { charts: width("width").unwrap_or(WIDE), cell: width("cell_width").unwrap_or(NARROW) }
    }
}

/// A proposal, for a button's `data-change`. `None` takes a part out of the address.
fn change<'a>(parts: impl IntoIterator<Item = (String, Option<&'a str>)>) -> String {
    Json::from_iter(parts).to_string()
}

/// The same for one part.
fn change_of(key: &str, value: Option<&str>) -> String {
    change([(key.to_owned(), value)])
}
