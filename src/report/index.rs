//! The memo of several reports: one page with each sweep's question, verdicts, answers and main chart.
//!
//! Each report carries its own entry, and marks its parts for the memo. So a memo made from the reports in a
//! folder cannot disagree with them.

use maud::{Html, html};
use serde::{Deserialize, Serialize};

use super::balance::REPORT_FILE;
use super::page::{footer, is_empty, masthead, page, prose};
use super::words;
use crate::analysis::Verdict;
use crate::format::counted;
use crate::results::{Description, Totals};

/// The memo's name in the folder that holds the reports' folders.
pub const INDEX_FILE: &str = "index.html";

// A designer's text is escaped, so it cannot hold these.
const ENTRY: (&str, &str) = ("<!--oddsmith.index ", "-->");
const PART: (&str, &str) = ("<!--memo-->", "<!--/memo-->");

/// A report as the memo has it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct IndexEntry {
    title: String,
    introduction: String,
    method: String,
    answers: Vec<String>,
    /// How the expectations stand, in a sentence.
    tally: Option<String>,
    has_failures: bool,
    /// The marked parts of the page.
    #[serde(skip)]
    parts: String,
}

/// Marks a part of a report as one that the memo has too.
pub(super) fn for_memo(part: &Html) -> Html {
    html! { @if !is_empty(part) { (Html::from_already_escaped_const(PART.0)) (part) (Html::from_already_escaped_const(PART.1)) } }
}

impl IndexEntry {
    pub(super) fn new(
        description: &Description,
        totals: &Totals,
        answers: Vec<String>,
        verdicts: &[Verdict],
    ) -> Self {
        let size = counted(description.grid.cells(), "situation");
        Self {
            title: description.title.clone(),
            introduction: words::introduction(description),
            method: format!("{}, in {size}. {}", description.contest, words::method(description, totals)),
            answers,
            tally: Verdict::tally(verdicts),
            has_failures: !verdicts.iter().all(Verdict::holds),
            parts: String::new(),
        }
    }

    /// What a reader meets first.
    pub(super) fn answer(&self) -> Html {
        html! {
            .answer {
                @for answer in &self.answers { p { (answer) } }
                @if let Some(tally) = &self.tally { p.tally.bad[self.has_failures] { (tally) } }
            }
        }
    }

    /// As a comment to end its report with.
    pub(super) fn comment(&self) -> String {
        let json = serde_json::to_string(self).expect("an entry is only text");
        format!("\n{}{}{}", ENTRY.0, json.replace('<', "\\u003c").replace('>', "\\u003e"), ENTRY.1)
    }

    /// The entry of a report's page, or just its title if it has none. `None` if Oddsmith did not make the page.
    pub fn within(page: &str) -> Option<Self> {
        let between = |(start, end): (&str, &str)| Some(page.split_once(start)?.1.split_once(end)?.0);
        if let Some(entry) = between(ENTRY).and_then(|json| serde_json::from_str(json).ok()) {
            let parts: String =
                page.split(PART.0).skip(1).filter_map(|rest| Some(rest.split_once(PART.1)?.0)).collect();
            // Two reports may give their figures the same anchor.
            return Some(Self { parts: parts.replace("<figure id=", "<figure data-name="), ..entry });
        }
        between(("<meta name=\"generator\" content=\"Oddsmith ", ">"))?;
        let escapes = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
        let title = between(("<title>", "</title>"))?.to_owned();
        let title = escapes.iter().fold(title, |title, (escape, letter)| title.replace(escape, letter));
        Some(Self { title, ..Self::default() })
    }
}

/// Each entry comes with the name of its report's folder, beside the memo.
pub fn index_page(entries: &[(String, IndexEntry)]) -> String {
    const TITLE: &str = "Balance memo";
    let body = html! {
        (masthead(&counted(entries.len(), "sweep"), TITLE, &html! {}))
        main {
            ul.index {
                @for (at, (_, entry)) in entries.iter().enumerate() {
                    li { h3 { a href={ "#sweep-" (at + 1) } { (entry.title) } } (entry.answer()) }
                }
            }
            @for (at, (folder, entry)) in entries.iter().enumerate() {
                section.sweep id={ "sweep-" (at + 1) } {
                    h2 { a href={ (in_address(folder)) "/" (REPORT_FILE) } { (entry.title) } }
                    @if entry.method.is_empty() {
                        p.note { "An earlier version made this report. " code { "oddsmith report" } " on its folder brings it into the memo." }
                    } @else {
                        p { (prose(&entry.introduction)) }
                        p.note { (entry.method) }
                        (Html::from_already_escaped(entry.parts.clone()))
                    }
                }
            }
        }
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
