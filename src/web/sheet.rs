//! A spreadsheet as the rules read it, for a file that cannot be edited as text.

use maud::{Html, html};

use crate::format::counted;
use crate::report::prose;
use crate::spreadsheet::Spreadsheet;

const MOST_ROWS: usize = 500;

pub fn preview(path: &str, bytes: &[u8], name: Option<&str>) -> Html {
    let sheet = match Spreadsheet::read_cards(path, bytes, name) {
        Ok(sheet) => sheet,
        Err(error) => {
            return html! { p { (prose(error.cause())) @if let Some(remedy) = error.remedy_text() { "; " (prose(remedy)) } "." } };
        }
    };
    html! {
        table {
            @if let Some(name) = name { caption { (name) } }
            thead { tr { @for column in &sheet.columns { th { (column.heading) br; code { (column.field) } } } } }
            tbody {
                @for row in sheet.rows.iter().take(MOST_ROWS) { tr { @for cell in &row.cells { td { (cell.written()) } } } }
            }
        }
        @if sheet.rows.len() > MOST_ROWS {
            p.note { "These are the first " (MOST_ROWS) " of " (counted(sheet.rows.len(), "row")) "." }
        }
    }
}
