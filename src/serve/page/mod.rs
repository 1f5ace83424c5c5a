//! The page: a shell of empty panes, and what fills them.
//!
//! The script knows no game and works nothing out. It changes the address as the markup tells it to:
//! a field's `data-key` names the part that holds its value, and a button's `data-change` lists parts
//! and their new values.

mod cell;
mod controls;
mod desk;
mod notices;
mod picture;
mod plots;
mod story;
mod verdicts;

use maud::{DOCTYPE, Markup, html};
use serde_json::Value as Json;

pub use desk::desk;
pub use notices::{failure, notices};
pub use picture::Picture;
pub use story::story;
pub use verdicts::verdicts;

use crate::report::STYLE;

/// An element's id, and its content.
pub type Pane = (&'static str, Markup);

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// Each file's path, type and text.
pub const ASSETS: [(&str, &str, &str); 7] = [
    ("/report.css", CSS, STYLE),
    ("/workbench.css", CSS, include_str!("workbench.css")),
    ("/workbench.js", SCRIPT, include_str!("workbench.js")),
    ("/address.js", SCRIPT, include_str!("address.js")),
    ("/feed.js", SCRIPT, include_str!("feed.js")),
    ("/panes.js", SCRIPT, include_str!("panes.js")),
    ("/export.js", SCRIPT, include_str!("export.js")),
];

pub fn shell() -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Oddsmith workbench" }
                link rel="icon" href="data:,";
                link rel="stylesheet" href="report.css";
                link rel="stylesheet" href="workbench.css";
                script type="module" src="workbench.js" {}
            }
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
        }
    };
    page.into_string()
}

/// For a button's `data-change`. `None` takes a part out of the address.
fn change<'a>(parts: impl IntoIterator<Item = (String, Option<&'a str>)>) -> String {
    Json::from_iter(parts).to_string()
}
