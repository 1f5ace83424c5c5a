//! A strategy for people to read: in the terminal, on a page, as a chart, and as a spreadsheet.

mod blocks;
mod chart;
mod csv;

use std::fmt::Write;

use maud::{Html, html};

use self::blocks::{Block, blocks};
pub use self::chart::chart;
pub use self::csv::write_csv;
use super::charts::Figure;
use super::page::figure;
use crate::format::{Align, TextTable, printable};
use crate::strategy::{Guide, Words};

pub fn text(guide: &Guide) -> String {
    let mut text = String::new();
    for block in blocks(guide, &str::to_owned) {
        let _ = match block {
            Block::Heading(heading) => writeln!(text, "\n{}", printable(&heading)),
            Block::Sentence(sentence) | Block::Note(sentence) => writeln!(text, "{}", printable(&sentence)),
            Block::Table { words, head, rows } => {
                let mut table = TextTable::new(std::iter::repeat_n(Align::Left, words));
                for row in [head].iter().chain(&rows).filter(|row| !row.is_empty()) {
                    table.row(row);
                }
                write!(text, "{table}")
            }
            Block::Findings(all) => {
                all.iter().try_for_each(|(_, finding)| writeln!(text, "  {}", printable(finding)))
            }
            Block::Map(_) => Ok(()),
        };
    }
    text
}

/// Also gives the figures that it shows.
pub fn markup(guide: &Guide, words: Words<'_>) -> (Html, Vec<Figure>) {
    let mut figures = Vec::new();
    let markup = html! {
        @for block in blocks(guide, words) {
            @match block {
                Block::Heading(heading) => h3 { (heading) },
                Block::Sentence(sentence) => p { (sentence) },
                Block::Note(note) => p.note { (note) },
                Block::Table { words, head, rows } => .scroll { table {
                    @if !head.is_empty() { thead { tr { @for (at, name) in head.iter().enumerate() { th.number[at >= words] { (name) } } } } }
                    tbody { @for row in rows { tr { @for (at, entry) in row.iter().enumerate() {
                        @if at == 0 && words > 0 { th { (entry) } } @else { td.number[at >= words] { (entry) } }
                    } } } }
                } },
                Block::Findings(all) => ul.findings { @for (kind, finding) in all { li { span { span.tag { (kind[..1].to_uppercase()) (kind[1..]) } } p { (finding) } } } },
                Block::Map(decision) => @if let Some(chart) = chart(guide, decision, words) {
                    @let name = format!("best-play-{}", decision + 1);
                    (figure(&name, &figures.push_mut(Figure { name: name.clone(), chart }).chart))
                },
            }
        }
    };
    (markup, figures)
}
