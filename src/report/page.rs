//! What every page shares: the shell, the masthead, figures and tables.

use maud::{DOCTYPE, Html, html};
use unicode_width::UnicodeWidthStr;

use crate::analysis::Pivot;
use crate::chart::{Chart, NARROW, WIDE};

/// The look of every page.
pub const STYLE: &str = concat!(
    include_str!("style/type.css"),
    include_str!("style/blocks.css"),
    include_str!("style/tables.css"),
    include_str!("style/controls.css"),
    include_str!("style/phone.css"),
    include_str!("style/print.css"),
);

/// The letters of a table that fit across a sheet of paper. A browser cuts off what is wider.
const PAPER_LETTERS: usize = 104;

/// A whole page, which the browser forbids to load anything.
pub fn page(title: &str, body: &Html) -> String {
    const POLICY: &str =
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
    let head = html! {
        meta http-equiv="Content-Security-Policy" content=(POLICY);
        style { (Html::from_already_escaped_const(STYLE)) }
    };
    document(title, &head, &html! { body { (body) } })
}

/// `head` goes into the head, and `body` is that element.
pub fn document(title: &str, head: &Html, body: &Html) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="generator" content={ "Oddsmith " (env!("CARGO_PKG_VERSION")) };
                title { (title) }
                link rel="icon" href="data:,";
                (head)
            }
            (body)
        }
    };
    page.into_string()
}

/// The top of a page: what kind of page it is, its title, and `more` below that.
pub fn masthead(kind: &str, title: &str, more: &Html) -> Html {
    html! {
        header.masthead {
            p.kicker { "Oddsmith · " (kind) }
            h1 { (title) }
            (more)
        }
    }
}

/// The list of contents and the main part of a page. Each section is an anchor, a heading and its
/// content, and the empty ones are left out.
pub fn contents_and_main(sections: &[(&str, &str, Html)]) -> (Html, Html) {
    let sections = || sections.iter().filter(|(.., content)| !is_empty(content));
    (
        html! { nav.contents { @for (anchor, heading, _) in sections() { a href={ "#" (anchor) } { (heading) } } } },
        html! { main { @for (anchor, heading, content) in sections() { section id=(anchor) { h2 { (heading) } (content) } } } },
    )
}

/// A chart with its title and how to read it, laid out once for a desk and once for a phone.
pub fn figure(id: &str, chart: &Chart) -> Html {
    /// A taller chart comes in pieces, each for a sheet of paper, since on one it could not be read.
    const TALLEST_ON_A_SHEET: f64 = 1_150.0;
    let (wide, narrow) =
        (chart.plot.draw(WIDE).svg_pieces(TALLEST_ON_A_SHEET), vec![chart.plot.draw(NARROW).svg()]);
    html! {
        figure id=(id) data-tall[wide.len() > 1] {
            figcaption {
                h3 { (chart.title) }
                @if !chart.subtitle.is_empty() { p.note { (chart.subtitle) } }
            }
            @for (class, pieces) in [("chart wide", &wide), ("chart narrow", &narrow)] {
                div class=(class) role="img" aria-label=(chart.title) { (Html::from_already_escaped(pieces.concat())) }
            }
            p.reading { b { "How to read it. " } (chart.plot.how_to_read()) }
        }
    }
}

/// A look-up table, in pieces if it is wider than paper. `rest` says where to find what it leaves out.
pub fn pivot(caption: &str, table: &Pivot, rest: &str) -> Html {
    html! { @for piece in table.pieces(PAPER_LETTERS) { (piece_of_table(caption, &piece, rest)) } }
}

fn piece_of_table(caption: &str, table: &Pivot, rest: &str) -> Html {
    let is_short = |axis: usize| {
        table.rows.iter().all(|(headings, _)| headings[axis].len() < 4) && table.row_axes[axis].len() < 6
    };
    html! {
        .scroll { table.figures.lookup.stacked[table.row_axes.len() > 1].numbered[table.row_axes.len() > 1 && is_short(0)] {
            @if !caption.is_empty() { caption { (caption) } }
            thead {
                @if let Some(axis) = &table.column_axis {
                    tr { @for _ in &table.row_axes { th.over.words {} } th.over colspan=(table.columns.len()) { (axis) } }
                }
                tr {
                    @for axis in &table.row_axes { th.words { (axis) } }
                    @for column in &table.columns { th class=[column.split(' ').any(is_long).then_some("long")] { (column) } }
                }
            }
            tbody {
                @for (headings, entries) in table.sparse_rows() {
                    tr.continued[headings.first() == Some(&"")] {
                        @for heading in &headings { th class=[is_long(heading).then_some("long")] { (heading) } }
                        @for entry in entries {
                            @let is_open = entry.starts_with("undecided");
                            td.faint[is_open || is_unmet(entry)].long[is_long(entry)].open[is_open || entry.starts_with(char::is_alphabetic) && entry.len() > 12] { (entry) }
                        }
                    }
                }
            }
        } }
        @if let Some(left_out) = &table.left_out { p.note { (left_out) " The rest is in " (rest) "." } }
    }
}

/// Whether a text may be broken within a word.
pub fn is_long(text: &str) -> bool {
    text.width() > Pivot::UNBROKEN
}

/// Whether an entry says that a find has no answer.
fn is_unmet(entry: &str) -> bool {
    entry.starts_with("not by ") || ["none of these", "stalls", "no value"].contains(&entry)
}

pub fn footer() -> Html {
    html! { footer { "Made by Oddsmith " (env!("CARGO_PKG_VERSION")) ", a balance analyzer for dice games." } }
}

/// Text in which names stand between backticks.
pub fn prose(text: &str) -> Html {
    let is_paired = text.matches('`').count().is_multiple_of(2);
    html! {
        @if is_paired {
            @for (at, part) in text.split('`').enumerate() { @if at % 2 == 1 { code { (part) } } @else { (part) } }
        } @else { (text) }
    }
}

pub fn is_empty(html: &Html) -> bool {
    html.clone().into_string().is_empty()
}
