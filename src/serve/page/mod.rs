//! The page: a shell of empty panes, and what fills them.
//!
//! The script knows no game and works nothing out. It changes the address as the markup tells it to:
//! a field's `data-key` names the part that holds its value, and a button's `data-change` lists parts
//! and their new values.

mod cell;
mod controls;
mod entries;
mod form;
mod notices;
mod one_contest;
mod plots;
mod shown;
mod verdicts;

use maud::{Markup, html};
use serde_json::Value as Json;

pub use form::form;
pub use notices::{failure, notices};
pub use one_contest::one_contest;
pub use shown::Shown;
pub use verdicts::verdicts;

use crate::report::{STYLE, document};

/// An element's id, and its content.
pub type Pane = (&'static str, Markup);

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const LAYOUT: &str = concat!(
    include_str!("style/shell.css"),
    include_str!("style/settings.css"),
    include_str!("style/results.css"),
    include_str!("style/narrow.css"),
);

/// Each file's path, type and text.
pub const ASSETS: [(&str, &str, &str); 7] = [
    ("/report.css", CSS, STYLE),
    ("/workbench.css", CSS, LAYOUT),
    ("/workbench.js", SCRIPT, include_str!("script/workbench.js")),
    ("/address.js", SCRIPT, include_str!("script/address.js")),
    ("/updates.js", SCRIPT, include_str!("script/updates.js")),
    ("/panes.js", SCRIPT, include_str!("script/panes.js")),
    ("/export.js", SCRIPT, include_str!("script/export.js")),
];

pub fn shell() -> String {
    let head = html! {
        link rel="stylesheet" href="report.css";
        link rel="stylesheet" href="workbench.css";
        script type="module" src="workbench.js" {}
    };
    let body = html! {
        body.workbench {
            header {
                div { p.kicker { "Oddsmith · Workbench" } #heading {} }
                p #status role="status" { span #working { "Working…" } span #quality {} span #judging { " Judging…" } }
                #pin {}
                button.button #show-export type="button" popovertarget="export-menu" { "Copy or download" }
                #export-menu popover { #export {} p.note #exported role="status" {} }
            }
            aside aria-label="Settings" {
                .search {
                    a.button.skip href="#results" { "Skip to the results" }
                    input #search type="search" placeholder="Search the settings ( / )" aria-label="Search the settings";
                }
                #controls {}
                p.note #no-match hidden { "No setting matches that." }
            }
            main #results tabindex="-1" {
                .alerts role="alert" {
                    .notice #offline hidden { span #trouble {} " " a href="/" { "Start afresh" } }
                    #notices {}
                    #failure {}
                }
                noscript { "The workbench needs JavaScript." }
                #pickers {}
                #changes {}
                .result #tally {}
                .columns {
                    .column { .result #heatmap {} .result #story {} .result #curves {} .result #verdicts {} }
                    .column { .result #cell {} .result #metrics {} }
                }
            }
        }
    };
    document("Oddsmith workbench", &head, &body)
}

/// For a button's `data-change`. `None` takes a part out of the address.
fn change<'a>(parts: impl IntoIterator<Item = (String, Option<&'a str>)>) -> String {
    Json::from_iter(parts).to_string()
}
