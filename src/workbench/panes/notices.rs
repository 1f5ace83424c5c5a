//! What has gone wrong, above whatever can still be shown.

use maud::{Html, html};

use super::{Pane, change_of};
use crate::error::Error;
use crate::report::prose;
use crate::workbench::stale::Stale;

/// `is_pin_lost` says that the pinned version of the files is no longer at hand.
pub fn notices(mistake: Option<&Error>, stale: &[Stale], is_pin_lost: bool) -> [Pane; 2] {
    let notices = html! {
        @if let Some(error) = mistake {
            .notice.mistake {
                p { b { "The files have a mistake. " } "Until it is mended, this shows the last version that worked." }
                (message(error))
            }
        }
        @for Stale { key, what, error } in stale {
            .notice { p {
                b { (what) " is left out: " } (in_a_sentence(error)) " "
                button.link type="button" data-then="results" data-change=(change_of(key, None)) { "Drop it" }
            } }
        }
        @if is_pin_lost {
            .notice { p { "The files that were pinned are gone, so the pinned settings are played with the present ones." } }
        }
    };
    [("notices", notices), ("failure", html! {})]
}

/// Why a proposal has left the state as it was.
pub fn refusal(error: &Error) -> Pane {
    let is_in_a_file = error.place().is_some_and(|place| place.source().name != "--set");
    let notice = html! {
        .notice {
            p { b { "Nothing has changed: " } (in_a_sentence(error)) }
            @if is_in_a_file || !error.notes().is_empty() { details.note { summary { "More" } (message(error)) } }
        }
    };
    ("refusal", notice)
}

pub fn failure(error: &Error) -> [Pane; 2] {
    let notice = html! {
        .notice {
            p {
                b { "This could not be worked out. " } "Any faded results are from before. "
                button.link type="button" data-then="results" data-change=(change_of("all", None)) { "Drop all changes and the pin" }
            }
            (message(error))
        }
    };
    [("failure", notice), ("quality", html! { span.tag.bad { "Stopped" } })]
}

pub fn message(error: &Error) -> Html {
    html! { pre tabindex="0" { (error) } }
}

fn in_a_sentence(error: &Error) -> Html {
    let sentence = match error.remedy_text() {
        Some(remedy) => format!("{}; {remedy}", error.cause()),
        None => error.cause().to_owned(),
    };
    html! { (prose(&sentence)) @if !sentence.ends_with('?') { "." } }
}
