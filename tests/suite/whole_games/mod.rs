//! Games with rosters, spreadsheets and decks, as designers write them.

mod asked_about;
mod house_rules;
mod spreadsheets;
mod stories;

use std::path::Path;

use oddsmith::{Contest, Memory, Rules};

use crate::odds_of::{engine_at, metric, solved};

/// The rules of the first file, which may use the others.
fn rules_of(files: &[(&str, &str)]) -> oddsmith::Result<Rules> {
    Rules::load_from(&files.iter().copied().collect::<Memory>(), files[0].0, Path::new(""))
}

#[track_caller]
fn contest_of(files: &[(&str, &str)]) -> Contest {
    let rules = rules_of(files).unwrap();
    rules.contest(rules.contest_names()[0]).unwrap()
}

#[track_caller]
fn exact(contest: &Contest, settings: &[(&str, &str)], name: &str) -> f64 {
    metric(contest, &solved(&mut engine_at(contest, settings)).unwrap(), name).unwrap()
}
