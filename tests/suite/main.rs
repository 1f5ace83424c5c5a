//! The integration tests: one binary, since each link is slow, with a module for each topic.

// Those of the core, which `--no-default-features` runs too.
mod choices;
mod conformance;
mod derived_measures;
mod generated;
mod kernels;
mod lanes;
mod library;
mod neighbours;
mod odds_of;
mod reference;
mod spreadsheets;
mod state_graph;
mod support;

// Those that need the program, or files on disk.
#[cfg(feature = "cli")]
mod answers;
#[cfg(feature = "cli")]
mod baselines;
#[cfg(feature = "cli")]
mod broken_rules;
#[cfg(feature = "cli")]
mod check_rates;
#[cfg(feature = "cli")]
mod checking;
#[cfg(feature = "cli")]
mod distributions_compared;
#[cfg(feature = "cli")]
mod docs;
#[cfg(feature = "cli")]
mod exact_odds;
#[cfg(feature = "cli")]
mod expectations;
#[cfg(feature = "cli")]
mod findings;
#[cfg(feature = "cli")]
mod fuzz;
#[cfg(feature = "cli")]
mod games;
#[cfg(feature = "cli")]
mod getting_started;
#[cfg(feature = "cli")]
mod intervals;
#[cfg(feature = "cli")]
mod limits;
#[cfg(feature = "cli")]
mod nothing_lost;
#[cfg(feature = "cli")]
mod one_situation;
#[cfg(feature = "cli")]
mod other_games;
#[cfg(feature = "cli")]
mod other_systems;
#[cfg(feature = "cli")]
mod published;
#[cfg(feature = "cli")]
mod rankings;
#[cfg(feature = "cli")]
mod readable_reports;
#[cfg(feature = "cli")]
mod reports;
#[cfg(feature = "cli")]
mod rescue;
#[cfg(feature = "cli")]
mod rosters;
#[cfg(feature = "cli")]
mod rules_files;
#[cfg(feature = "cli")]
mod runs;
#[cfg(feature = "cli")]
mod several_rolls;
#[cfg(feature = "cli")]
mod shards;
#[cfg(feature = "cli")]
mod sharing;
#[cfg(feature = "cli")]
mod starter_games;
#[cfg(feature = "cli")]
mod stored_format;
#[cfg(feature = "cli")]
mod strategies;
#[cfg(feature = "cli")]
mod sweep_files;
#[cfg(feature = "cli")]
mod tables;
#[cfg(feature = "cli")]
mod true_sentences;
#[cfg(feature = "cli")]
mod tuning;
#[cfg(feature = "cli")]
mod two_readings;
#[cfg(feature = "cli")]
mod unfollowed;
#[cfg(feature = "cli")]
mod whole_games;
#[cfg(feature = "cli")]
mod workbench;
#[cfg(feature = "cli")]
mod worked_examples;
