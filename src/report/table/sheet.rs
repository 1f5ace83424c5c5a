//! Tables to print or paste, in Markdown or HTML, written one at a time.

use std::io::Write;

use maud::{Html, html};

use super::csv::failed;
use crate::analysis::Pivot;
use crate::error::Result;
use crate::format::printable;
use crate::report::page::{footer, masthead, page, pivot};
use crate::report::words;
use crate::results::{Description, Totals};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// For a spreadsheet
    Csv,
    /// Markdown
    #[cfg_attr(feature = "cli", value(alias = "markdown"))]
    Md,
    /// A page to print
    Html,
}

/// What stands around some tables.
pub struct Sheet<'a> {
    /// For readers.
    pub description: &'a Description,
    pub totals: &'a Totals,
    pub subject: String,
    pub notes: Vec<String>,
}

/// Writes tables, each with a caption, under the sweep's title and the subject, and then the notes and the fixed settings.
pub fn write_sheet(
    Sheet { description, totals, subject, mut notes }: Sheet,
    tables: impl Iterator<Item = Result<(String, Pivot)>>,
    format: Format,
    mut out: impl Write,
) -> Result<()> {
    let settings = words::fixed_settings(description);
    let settings = (!settings.is_empty()).then(|| format!("Fixed: {}.", settings.join(", ")));
    notes.extend(settings.into_iter().chain([words::method(description, totals)]));
    let (head, tail) = if format == Format::Html {
        // A designer's text is escaped, so it cannot hold this.
        const TABLES: &str = "<!--tables-->";
        let body = html! {
            (masthead("Table", &description.title, &html! { p.lead { (subject) } }))
            main { .panels { (Html::from_already_escaped_const(TABLES)) } @for note in &notes { p.note { (note) } } }
            (footer())
        };
        let page = page(&description.title, &body);
        let (head, tail) = page.split_once(TABLES).unwrap_or_default();
        (head.to_owned(), format!("{tail}\n"))
    } else {
        let tail = notes.iter().map(|note| format!("\n{}\n", markdown(note))).collect();
        (format!("# {}\n\n{}\n", markdown(&description.title), markdown(&subject)), tail)
    };
    out.write_all(head.as_bytes()).map_err(failed)?;
    for table in tables {
        let (caption, table) = table?;
        let text = if format == Format::Html {
            pivot(&caption, &table, "").into_string()
        } else {
            markdown_table(&caption, &table)
        };
        out.write_all(text.as_bytes()).map_err(failed)?;
    }
    out.write_all(tail.as_bytes()).and_then(|()| out.flush()).map_err(failed)
}

fn markdown_table(caption: &str, table: &Pivot) -> String {
    let line = |entries: &mut dyn Iterator<Item = &String>| {
        entries.map(|entry| format!("| {} ", markdown(entry))).chain(["|\n".to_owned()]).collect::<String>()
    };
    let mut text =
        if caption.is_empty() { "\n".to_owned() } else { format!("\n## {}\n\n", markdown(caption)) };
    text += &line(&mut table.corner().iter().chain(&table.columns));
    text += &format!("{}{}|\n", "|---".repeat(table.row_axes.len()), "|--:".repeat(table.columns.len()));
    text.extend(table.rows.iter().map(|(headings, entries)| line(&mut headings.iter().chain(entries))));
    text
}

/// Text that Markdown shows as it is. An underscore within a word, a sign before a digit and a
/// backslash before a space mean nothing there, and stay bare.
fn markdown(text: &str) -> String {
    let letters: Vec<char> = printable(text).chars().collect();
    let mut escaped = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let (before, after) = (at.checked_sub(1).map(|before| letters[before]), letters.get(at + 1).copied());
        let is_bare = match letter {
            '_' => [before, after].iter().all(|side| side.is_some_and(char::is_alphanumeric)),
            '<' => after.is_some_and(|after| after.is_ascii_digit()),
            '\\' => after == Some(' '),
            _ => !"|*`[]&~#".contains(letter),
        };
        escaped.extend((!is_bare).then_some('\\').into_iter().chain([letter]));
    }
    escaped
}
