//! What has gone wrong, above whatever can still be shown.

use maud::{Markup, html};

use super::{Pane, change};
use crate::error::Error;
use crate::serve::edited::Edited;

/// `lost_pin` says that the pinned version of the files is no longer at hand.
pub fn notices(mistake: Option<&Error>, edited: &Edited, lost_pin: bool) -> [Pane; 2] {
    let notices = html! {
        @if let Some(error) = mistake {
            .notice.mistake {
                p { b { "The saved files have a mistake. " } "Until it is mended, the page shows the last version that worked." }
                (message(error))
            }
        }
        @for refused in &edited.refused {
            .notice {
                p {
                    b { "The change to " (refused.name) " is left out: " } (refused.error.cause()) ". "
                    button.link type="button" data-then="results" data-change=(change([(format!("set.{}", refused.name), None)])) { "Drop it" }
                }
                details.note { summary { "More" } (message(&refused.error)) }
            }
        }
        @if lost_pin {
            .notice { p { "The files that were pinned are gone, so the pinned settings are played with the present ones." } }
        }
    };
    [("notices", notices), ("failure", html! {})]
}

pub fn failure(error: &Error) -> [Pane; 2] {
    let notice = html! {
        .notice {
            p {
                b { "This could not be worked out. " } "Faded results are from before. "
                a href="/" { "Start afresh" }
            }
            (message(error))
        }
    };
    [("failure", notice), ("quality", html! { span.tag.bad { "Stopped" } })]
}

pub fn message(error: &Error) -> Markup {
    html! { pre tabindex="0" { (error) } }
}
