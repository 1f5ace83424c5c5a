//! The first screen: rolls, one a line, side by side.

use std::cell::RefCell;
use std::rc::Rc;

use maud::{Html, html};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::inspection::mistake;
use crate::error::{Error, Place, Result};
use crate::lang::{Rules, in_words};
use crate::report::odds::{self, Odds, Roll, SideBySide};
use crate::report::prose;
use crate::run::Watch;
use crate::sweep::{Overrides, Sweep};
use crate::value::Kind;

/// As many as a chart has colours for.
const MOST_ROLLS: usize = 7;

thread_local! {
    /// The rolls of the last text. While one line is typed, the others are not played again.
    static PLAYED: RefCell<FxHashMap<String, Rc<Odds>>> = RefCell::default();
}

/// The marks of the lines that have a mistake, and the odds of the others.
pub fn side_by_side(text: &str, is_at_least: bool, width: u32) -> Json {
    let before = PLAYED.take();
    let (mut played, mut mistakes) = (Vec::new(), Vec::new());
    let lines =
        text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with('#'));
    for (number, line) in lines {
        let odds = match before.get(line) {
            _ if played.len() == MOST_ROLLS => {
                Err(Error::new(format!("only {MOST_ROLLS} rolls are set side by side"))
                    .remedy("put `#` before a line to set it aside"))
            }
            Some(odds) => Ok(Rc::clone(odds)),
            None => play(line).map(Rc::new),
        };
        match odds {
            Ok(odds) => played.push((line, odds)),
            Err(error) => mistakes.push(json!({ "line": number + 1, "mistake": mistake(&error) })),
        }
    }
    PLAYED.set(played.iter().map(|(line, odds)| ((*line).to_owned(), Rc::clone(odds))).collect());
    let rolls: Vec<Roll> =
        played.iter().filter_map(|(line, odds)| Some((line.trim(), odds.sections().next()?))).collect();
    let methods =
        played.iter().map(|(line, odds)| (line.trim(), odds.method(", as exact odds would take too long")));
    let method = odds::methods(&methods.collect::<Vec<_>>()).join(" ");
    let readings = html! {
        @for (roll, _) in &rolls {
            @if let Ok(reading) = in_words(&Place::whole("the roll", roll)) { dt { code { (roll) } } dd { (reading) } }
        }
    };
    let has_numbers = rolls.iter().any(is_number);
    let (chart, table) = chart_and_tables(rolls, is_at_least, width, method)
        .unwrap_or_else(|error| (html! { p.page-failure { (prose(error.cause())) "." } }, Html::default()));
    json!({ "mistakes": mistakes, "hasNumbers": has_numbers, "chart": chart.into_string(), "table": table.into_string(), "readings": readings.into_string() })
}

fn play(roll: &str) -> Result<Odds> {
    let contest = Rules::for_roll(&Place::whole("the roll", roll))?.contest(Rules::ROLL)?;
    Odds::play(Sweep::single(&contest, &Overrides::default())?, Watch::default())
}

/// Rolls that have the same share a table. Only the first are charted, since a truth's two tall points would
/// flatten any curve beside them.
fn group((_, roll): &Roll) -> u8 {
    match roll.measure.kind {
        Kind::Distance => 1,
        Kind::Truth => 2,
        Kind::Label => 3,
        _ => 0,
    }
}

fn is_number((_, roll): &Roll) -> bool {
    !matches!(roll.measure.kind, Kind::Truth | Kind::Label)
}

fn chart_and_tables(
    mut rolls: Vec<Roll>,
    is_at_least: bool,
    width: u32,
    method: String,
) -> Result<(Html, Html)> {
    rolls.sort_by_key(group);
    let groups: Vec<&[Roll]> = rolls.chunk_by(|one, other| group(one) == group(other)).collect();
    let Some(first) = groups.first() else { return Ok(Default::default()) };
    let chart = SideBySide::of(first, is_at_least && is_number(&first[0]), true)?.chart(method);
    let figure = html! {
        figcaption {
            h3 { (chart.title) }
            p.note { (chart.subtitle) @if groups.len() > 1 { " Rolls of another kind are only in the tables." } }
        }
        .chart role="img" aria-label=(chart.title) { (Html::from_already_escaped(chart.plot.draw(width).svg())) }
    };
    // The short tables come first, where they are seen.
    let tables =
        html! { @for rolls in groups.iter().rev() { (table(rolls, is_at_least && is_number(&rolls[0]))?) } };
    Ok((figure, tables))
}

fn table(rolls: &[Roll], is_at_least: bool) -> Result<Html> {
    let table = SideBySide::of(rolls, is_at_least, false)?.table();
    let (headings, rows) = table.rows().split_first().expect("it has headings");
    // An empty row parts the chances from the mean and its like.
    Ok(html! {
        table.figures {
            thead { tr { @for heading in headings { th scope="col" { (heading) } } } }
            @for part in rows.split(|row| row.len() == 1).rev() {
                tbody { @for row in part { tr { th scope="row" { (row[0]) } @for entry in &row[1..] { td { (entry) } } } } }
            }
        }
    })
}
