//! The integration tests: one binary, since each link is slow, with a module for each topic.

mod answers;
mod findings;
mod games;
mod generated;
mod getting_started;
mod intervals;
mod nothing_lost;
mod odds_of;
mod published;
mod recipes;
mod reference;
mod reports;
mod runs;
mod shards;
mod stored_format;
mod support;
mod sweep_files;
mod tables;
mod workbench;
