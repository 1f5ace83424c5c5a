//! Lists and counts in sentences.

use crate::format;
use crate::sweep::{AverageOver, Grid};

/// A longer list is not read to its end.
const MOST_LISTED: usize = 12;
const MOST_LETTERS: usize = 330;

/// `3 of 20`, or `all 20`.
pub(super) fn so_many(some: usize, all: usize) -> String {
    match (some == all, all) {
        (true, 2) => "both".to_owned(),
        (true, _) => format!("all {}", format::count(all)),
        (false, _) => format!("{} of {}", format::count(some), format::count(all)),
    }
}

/// `a, b and c`. A long list ends with how many it leaves out: `a, b and 20 more`.
pub fn listed(items: &[String], and: &str) -> String {
    let room = if items.len() > MOST_LISTED { MOST_LISTED - 2 } else { items.len() };
    match items {
        _ if let (shown, rest @ [_, _, ..]) = items.split_at(within_a_sentence(&items[..room])) => {
            format!("{} {and} {} more", shown.join(", "), format::count(rest.len()))
        }
        [first @ .., last] if !first.is_empty() => format!("{} {and} {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// How many of some texts, from the first, make a list that can be read. The first always does.
pub(super) fn within_a_sentence(items: &[String]) -> usize {
    let mut letters = 0;
    let fits = |&(at, item): &(usize, &String)| {
        letters += item.chars().count();
        at == 0 || letters <= MOST_LETTERS
    };
    items.iter().enumerate().take_while(fits).count()
}

/// A value in a sentence: in quotes if it would read as several.
pub(super) fn as_name(text: String) -> String {
    if [", ", "; ", " and ", " or "].iter().any(|gap| text.contains(gap)) {
        format!("“{text}”")
    } else {
        text
    }
}

/// A question's name, for its answer to follow.
pub(super) fn as_opening(name: &str) -> String {
    if name.ends_with(['?', '.', '!']) { name.to_owned() } else { format!("{name}:") }
}

/// Each name between backticks.
pub(super) fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    listed(&names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>(), "and")
}

/// What follows a metric's name: `, averaged over enemy,`, or nothing.
pub(super) fn averaged(grid: &Grid, over: &AverageOver) -> String {
    if over.is_empty() { String::new() } else { format!(", averaged over {},", named(over.names(grid))) }
}
