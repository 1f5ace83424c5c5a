//! The page that leads to several reports.
//!
//! Each report carries its own entry, so an index made from the reports in a folder cannot disagree with them.

use maud::html;
use serde::{Deserialize, Serialize};

use super::balance::REPORT_FILE;
use super::page::{footer, masthead, page, prose};
use super::words;
use crate::format::counted;
use crate::results::Description;

/// The index's name in the folder that holds the reports' folders.
pub const INDEX_FILE: &str = "index.html";

const ENTRY_STARTS: &str = "<!--oddsmith.index ";
const ENTRY_ENDS: &str = "-->";

/// A report as the index lists it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct IndexEntry {
    title: String,
    introduction: String,
    size: String,
    lead: Option<String>,
}

impl IndexEntry {
    /// `lead` is the report's [`lead`](super::Report::lead).
    pub fn new(description: &Description, lead: Option<String>) -> Self {
        Self {
            title: description.title.clone(),
            introduction: words::introduction(description),
            size: format!("{}, {}", description.contest, counted(description.grid.cells(), "situation")),
            lead,
        }
    }

    /// As a comment to end its report with.
    pub fn comment(&self) -> String {
        let json = serde_json::to_string(self).expect("an entry is only text");
        format!("\n{ENTRY_STARTS}{}{ENTRY_ENDS}", json.replace('<', "\\u003c").replace('>', "\\u003e"))
    }

    /// The entry of a report's page, or just its title if it has none. `None` if Oddsmith did not make the page.
    pub fn within(page: &str) -> Option<Self> {
        let between = |start: &str, end: &str| Some(page.split_once(start)?.1.split_once(end)?.0);
        between(ENTRY_STARTS, ENTRY_ENDS).and_then(|json| serde_json::from_str(json).ok()).or_else(|| {
            between("<meta name=\"generator\" content=\"Oddsmith ", ">")?;
            let escapes = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
            let title = between("<title>", "</title>")?.to_owned();
            let title = escapes.iter().fold(title, |title, (escape, letter)| title.replace(escape, letter));
            Some(Self { title, ..Self::default() })
        })
    }
}

/// Each entry comes with the name of its report's folder, beside the index.
pub fn index_page(entries: &[(String, IndexEntry)]) -> String {
    const TITLE: &str = "Balance reports";
    let body = html! {
        (masthead(&counted(entries.len(), "sweep"), TITLE, &html! {}))
        main { ul.index {
            @for (folder, entry) in entries {
                li {
                    h3 { a href={ (in_address(folder)) "/" (REPORT_FILE) } { (entry.title) } }
                    @if !entry.size.is_empty() {
                        p { (prose(&entry.introduction)) }
                        p.note { span.tag { (entry.size) } " " (prose(entry.lead.as_deref().unwrap_or_default())) }
                    }
                }
            }
        } }
        (footer())
    };
    page(TITLE, &body)
}

/// A folder's name as a part of an address.
fn in_address(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    name.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") })
        .collect()
}
