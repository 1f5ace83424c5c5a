//! The page that leads to several reports.

use maud::html;

use super::balance::REPORT_FILE;
use super::page::{footer, masthead, page, prose};
use super::words;
use crate::format::counted;
use crate::results::Description;

/// The index's name in the folder that holds the reports' folders.
pub const INDEX_FILE: &str = "index.html";

/// A report as the index lists it.
pub struct IndexEntry {
    /// The name of its folder, beside the index.
    folder: String,
    title: String,
    introduction: String,
    size: String,
    lead: Option<String>,
}

impl IndexEntry {
    /// `lead` is the report's [`lead`](super::Report::lead).
    pub fn new(folder: &str, description: &Description, lead: Option<String>) -> Self {
        Self {
            folder: folder.to_owned(),
            title: description.title.clone(),
            introduction: words::introduction(description),
            size: format!("{}, {}", description.contest, counted(description.grid.cells(), "situation")),
            lead,
        }
    }
}

pub fn index_page(entries: &[IndexEntry]) -> String {
    const TITLE: &str = "Balance reports";
    let body = html! {
        (masthead(&counted(entries.len(), "sweep"), TITLE, &html! {}))
        main { ul.index {
            @for entry in entries {
                li {
                    h3 { a href={ (in_address(&entry.folder)) "/" (REPORT_FILE) } { (entry.title) } }
                    p { (prose(&entry.introduction)) }
                    p.note { span.tag { (entry.size) } " " (prose(entry.lead.as_deref().unwrap_or_default())) }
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
