//! The integration tests: one binary, since each link is slow, with a module for each topic.

mod odds_of;
mod published;
mod reference;
mod getting_started;
mod intervals;
mod nothing_lost;
mod runs;
mod shards;
mod support;
mod sweep_files;
